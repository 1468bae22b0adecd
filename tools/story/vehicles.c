/* Listening to every line would slow each round down. So a vehicle's accums are noted at the end of
 * each leg, and only if it then stops is that moment played again on a copy, with a journal. */
#include "tools/story/vehicles.h"

#include "tools/base/words.h"
#include "tools/why/accums.h"

enum { LONGEST_BREATH_MS = 500 };

typedef enum { IS_UNSEEN, IS_NO_LEG, IS_A_LEG } line_kind;

typedef struct {
    int entity;
    char *name;
    bool is_moving;
    int32_t arrived; /* when its last leg ended, if no other has begun; or ETS_NONE */
    int leg;         /* the line of that */
    int32_t accums[ETS_ACCUM_COUNT], globals[ETS_ACCUM_COUNT]; /* just then */
} vehicle;

typedef struct {
    int statement;
    char *name; /* of its accum, or NULL */
} named_test;

struct vehicle_watch {
    const loaded_map *loaded;
    uint8_t *lines; /* by statement: a line_kind */
    bool *follows;  /* by block: it only rides along with another; NULL until it is needed */
    LIST(vehicle) vehicles;
    int between_legs; /* how many of them are */
    driver again;
    journal book;
    LIST(named_test) named_tests;
};

vehicle_watch *vehicle_watch_new(const loaded_map *loaded) {
    vehicle_watch *self = allocate(1, sizeof *self);
    *self = (vehicle_watch){loaded, allocate((size_t)loaded->tree->statement_count + 1, 1)};
    return self;
}

void vehicle_watch_free(vehicle_watch *self) {
    if (self) {
        FOR_EACH (each, self->vehicles) {
            free(each->name);
        }
        FOR_EACH (each, self->named_tests) {
            free(each->name);
        }
        free(self->named_tests.items);
        driver_close(&self->again);
        journal_close(&self->book);
        free(self->vehicles.items);
        free(self->lines);
        free(self->follows);
        free(self);
    }
}

/* ---- Which lines are legs ------------------------------------------------------------------- */

static bool has_travel(const ets_tree *tree, const ets_flow *flow, int handler) {
    const ets_handler *own = &tree->handlers[handler];
    for (int i = own->first_statement; i < own->first_statement + own->statement_count; i++) {
        if (ets_flow_leads(flow, i) & ETS_IS_TRAVEL) {
            return true;
        }
    }
    return false;
}

/* A clip or a load is sent on each leg by the handler that has the vehicle's own. */
static bool *find_followers(const ets_tree *tree, const ets_flow *flow) {
    bool *follows = allocate((size_t)tree->block_count + 1, sizeof *follows);
    for (const ets_statement *line = tree->statements;
         line < tree->statements + tree->statement_count; line++) {
        if (line->callee == ETS_NONE) {
            continue;
        }
        int block = tree->handlers[line->callee].block;
        if (block != tree->handlers[line->handler].block && !follows[block]) {
            follows[block] =
                has_travel(tree, flow, line->callee) && has_travel(tree, flow, line->handler);
        }
    }
    return follows;
}

static bool is_leg(vehicle_watch *self, const ets_vm *vm, int statement) {
    const ets_tree *tree = self->loaded->tree;
    if (self->lines[statement] == IS_UNSEEN) {
        const ets_handler *handler = &tree->handlers[tree->statements[statement].handler];
        bool may_be = !same_name(handler->name, "spawn");
        const ets_flow *flow = may_be ? flow_of(self->loaded, vm) : NULL;
        bool travels = flow && (ets_flow_leads(flow, statement) & ETS_IS_TRAVEL);
        self->follows = travels && !self->follows ? find_followers(tree, flow) : self->follows;
        self->lines[statement] = travels && !self->follows[handler->block] ? IS_A_LEG : IS_NO_LEG;
    }
    return self->lines[statement] == IS_A_LEG;
}

bool is_change_of_leg(const vehicle_watch *self, const ets_vm *vm, const ets_notice *discard) {
    const ets_flow *flow =
        discard->was_waiting || discard->cause == ETS_NONE ? NULL : flow_of(self->loaded, vm);
    return flow && has_travel(self->loaded->tree, flow, discard->cause);
}

static vehicle *vehicle_of(vehicle_watch *self, const ets_vm *vm, int entity) {
    vehicle *known = FIND(each, self->vehicles, each->entity == entity);
    if (known) {
        return known;
    }
    LIST_ADD(self->vehicles,
             (vehicle){entity, copy_text(entity_label(vm, entity)), .arrived = ETS_NONE});
    return &self->vehicles.items[self->vehicles.count - 1];
}

/* ---- Starts and stops ----------------------------------------------------------------------- */

static bool is_between_legs(const vehicle *own) {
    return own->is_moving && own->arrived != ETS_NONE;
}

static void set_course(vehicle_watch *self, vehicle *own, bool is_moving, int32_t arrived) {
    self->between_legs -= is_between_legs(own);
    own->is_moving = is_moving;
    own->arrived = arrived;
    self->between_legs += is_between_legs(own);
}

static void copy_accums(int32_t *copy, const ets_vm *vm, int entity) {
    static const int32_t zeros[ETS_ACCUM_COUNT];
    const int32_t *accums = ets_vm_accums(vm, entity);
    memcpy(copy, accums ? accums : zeros, sizeof zeros);
}

bool tell_of_start(vehicle_watch *self, const ets_vm *vm, const ets_notice *notice,
                   text_buffer *text) {
    if (!(MOVE_NOTICES & ETS_NOTICE_BIT(notice->kind)) || !is_leg(self, vm, notice->statement)) {
        return false;
    }
    vehicle *own = vehicle_of(self, vm, notice->entity);
    if (notice->kind == ETS_NOTICE_ARRIVES) {
        copy_accums(own->accums, vm, own->entity);
        copy_accums(own->globals, vm, ETS_NONE);
        set_course(self, own, own->is_moving, notice->ms);
        own->leg = notice->statement;
        return false;
    }
    bool starts = !own->is_moving;
    set_course(self, own, true, ETS_NONE);
    const ets_tree *tree = self->loaded->tree;
    if (starts) {
        text_printf(text_clear(text), "`%s` starts to move (line %d)", own->name,
                    statement_line(self->loaded->script, notice->statement));
    }
    if (starts && notice->cause != ETS_NONE && notice->cause != notice->handler &&
        tree->handlers[notice->cause].block == tree->handlers[notice->handler].block) {
        text_add(text, ", by `");
        add_handler_name(text, self->loaded->script, notice->cause);
        text_add(text, "`");
    }
    return starts;
}

bool is_any_between_legs(const vehicle_watch *self) {
    return self->between_legs > 0;
}

static bool has_lines_of_use_left(const vehicle_watch *self, int statement) {
    const ets_tree *tree = self->loaded->tree;
    const ets_handler *handler = &tree->handlers[tree->statements[statement].handler];
    for (int i = statement + 1; i < handler->first_statement + handler->statement_count; i++) {
        const ets_line_effects *does = effects_at(&self->book, i);
        if (does->starts_move ||
            (does->is_trigger &&
             (ets_flow_leads(flow_of(self->loaded, self->again.vm), i) & ETS_CLOSES_LOOP))) {
            return true;
        }
    }
    return false;
}

/* The test that has kept its loop from going on, or ETS_NONE. */
static int find_reason(vehicle_watch *self, const ets_vm *vm, const vehicle *own) {
    if (!self->again.vm) {
        driver_open(&self->again, self->loaded, NULL, NULL);
        journal_open(&self->book, self->loaded);
    }
    journal *book = &self->book;
    ets_vm_copy_at_rest(self->again.vm, vm, ETS_NONE);
    for (int i = 0; i < ETS_ACCUM_COUNT; i++) {
        ets_vm_set_accum(self->again.vm, own->entity, i, own->accums[i]);
        ets_vm_set_accum(self->again.vm, ETS_NONE, i, own->globals[i]);
    }
    journal_watch(book, &self->again);
    ets_vm_go_on_after(self->again.vm, own->entity, own->leg);
    driver_drop_last_observer(&self->again);
    for (int entry = (int)book->entries.count; entry-- > 0;) {
        const journal_entry *each = entry_of(book, entry);
        bool is_cut = each->entity == own->entity && each->statement != ETS_NONE &&
                      (each->kind == ETS_NOTICE_DISCARDED || each->kind == ETS_NOTICE_FINISHED) &&
                      has_lines_of_use_left(self, each->statement);
        if (is_cut && (each->kind == ETS_NOTICE_DISCARDED || is_test(book, each->cause))) {
            int test = each->kind == ETS_NOTICE_DISCARDED ? test_behind_discard(book, entry)
                                                          : deciding_test(book, each->cause);
            int owner = test == ETS_NONE ? ETS_NONE : wish_of_test(book, test).entity;
            return owner == ETS_NONE || owner == own->entity
                       ? test
                       : ETS_NONE; /* another's may have changed */
        }
    }
    return ETS_NONE;
}

/* Finding a name means reading comments, and a vehicle stops at the same few tests again and again.
 */
static const char *name_of_accum(vehicle_watch *self, int test) {
    int statement = entry_of(&self->book, test)->statement;
    const named_test *known = FIND(each, self->named_tests, each->statement == statement);
    if (known) {
        return known->name;
    }
    return LIST_ADD(self->named_tests,
                    (named_test){statement, name_of_tested_accum(&self->book, test)})
        .name;
}

bool tell_of_stop(vehicle_watch *self, const ets_vm *vm, int32_t now, const ets_notice *notice,
                  vehicle_stop *stop, text_buffer *text) {
    vehicle *first = NULL;
    FOR_EACH (each, self->vehicles) {
        bool has_stopped =
            is_between_legs(each) && now - each->arrived > (notice ? LONGEST_BREATH_MS : 0);
        first = has_stopped && (!first || each->arrived < first->arrived) ? each : first;
    }
    if (!first) {
        return false;
    }
    set_course(self, first, false, first->arrived);
    *stop = (vehicle_stop){first->arrived, first->entity};
    int test = find_reason(self, vm, first);
    text_printf(text, "`%s` stops", first->name);
    if (test == ETS_NONE) {
        text_printf(text, " at the end of its move (line %d)",
                    statement_line(self->loaded->script, first->leg));
    } else {
        text_add(text, ", because ");
        add_named_accum_fact(text, &self->book, test, name_of_accum(self, test));
        text_printf(text, " (line %d)",
                    statement_line(self->loaded->script, entry_of(&self->book, test)->statement));
    }
    return true;
}
