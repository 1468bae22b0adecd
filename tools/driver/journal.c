#include "tools/driver/journal.h"

#define AT(list, index) (*place_in(&(list).items, &(list).count, &(list).capacity, (size_t)(index)))

static void lengthen(int **items, size_t *count, size_t *capacity, size_t length) {
    *items = reserve(*items, capacity, length, sizeof **items);
    while (*count < length) {
        (*items)[(*count)++] = ETS_NONE;
    }
}

/* In a list that grows as needed, with ETS_NONE. */
static inline int *place_in(int **items, size_t *count, size_t *capacity, size_t index) {
    if (index >= *count) {
        lengthen(items, count, capacity, index + 1);
    }
    return &(*items)[index];
}

static inline int add_entry(journal *self, journal_entry made) {
    int number = (int)self->entries.count;
    made.origin = made.cause == ETS_NONE ? number : entry_of(self, made.cause)->origin;
    LIST_ADD(self->entries, made);
    self->is_full = self->entries.count >= MAX_JOURNAL_ENTRIES;
    return number;
}

static void tell_of_last(const journal *self, const ets_vm *vm, int earlier_context) {
    if (self->on_entry) {
        self->on_entry(self->user, vm, (int)self->entries.count - 1, earlier_context);
    }
}

/* ---- Notices -------------------------------------------------------------------------------- */

static int outer_context(journal *self, int depth) {
    return depth > 0 ? AT(self->lines, depth - 1) : self->outermost;
}

static int run_of(const journal *self, int entry) {
    return entry == ETS_NONE ? ETS_NONE : entry_of(self, entry)->run;
}

static int play_behind(const journal *self, const ets_notice *happening) {
    static const ets_verb verbs[] = {[ETS_HAPPENING_BLAST] = ETS_PLANT,
                                     [ETS_HAPPENING_DECAY] = ETS_START,
                                     [ETS_HAPPENING_GOES_HOME] = ETS_DROP};
    for (int i = (int)self->entries.count; (size_t)happening->index < COUNT_OF(verbs) && i-- > 0;) {
        const journal_entry *each = entry_of(self, i);
        if (each->kind == ENTRY_OF_STEP && each->entity == happening->entity &&
            each->previous == (int32_t)verbs[happening->index]) {
            return i;
        }
    }
    return ETS_NONE;
}

/* A timer that sets itself again still comes of whatever started it. */
static void note_set_off(journal *self, int entity) {
    const journal_entry *by = entry_of(self, self->context);
    if (by->kind != ETS_NOTICE_DUE || by->entity != entity) {
        AT(self->set_off_by, entity) = self->context;
    }
}

static void add_line(journal *self, const ets_vm *vm, journal_entry made, int depth) {
    const ets_line_effects *does = effects_at(self, made.statement);
    if (AT(self->stretches, depth) == ETS_NONE) { /* the journal has begun within this handler */
        int start = (int)self->entries.count;
        AT(self->stretches, depth) =
            add_entry(self, (journal_entry){ETS_NOTICE_HANDLER, made.ms, made.entity, made.handler,
                                            ETS_NONE, self->context, .run = start});
    }
    made.cause = AT(self->stretches, depth);
    made.run = run_of(self, made.cause);
    made.value = made.previous =
        does->accum == ETS_NONE
            ? 0
            : ets_vm_accum(vm, does->is_global ? ETS_NONE : made.entity, does->accum);
    self->context = AT(self->lines, depth) = add_entry(self, made);
}

/* One that is lost further out in the chain of triggers is at its trigger line. */
static int discarded_line(journal *self, const ets_notice *notice) {
    if (notice->was_waiting) {
        int line = AT(self->waits, notice->entity);
        AT(self->waits, notice->entity) = ETS_NONE;
        return line;
    }
    int line = self->context;
    while (line != ETS_NONE && (entry_of(self, line)->statement != notice->statement ||
                                entry_of(self, line)->entity != notice->entity)) {
        line = calling_line(self, line);
    }
    return line;
}

static void add_end(journal *self, journal_entry made, const ets_notice *notice) {
    int line = AT(self->lines, notice->depth);
    int stretch = AT(self->stretches, notice->depth);
    if (stretch == ETS_NONE || entry_of(self, stretch)->handler != notice->handler) {
        return; /* of a caller that had nothing left to do as it was discarded */
    }
    made.cause = line > stretch ? line : stretch;
    made.run = run_of(self, stretch);
    add_entry(self, made);
    if (notice->kind == ETS_NOTICE_BLOCKED) {
        AT(self->waits, notice->entity) = line;
    }
    self->context = outer_context(self, notice->depth);
}

static void add_notice(journal *self, const ets_vm *vm, const ets_notice *notice) {
    journal_entry made = {notice->kind,    notice->ms,        notice->entity,
                          notice->handler, notice->statement, self->context,
                          .run = ETS_NONE, notice->previous,  notice->value};
    switch (notice->kind) {
    case ETS_NOTICE_HANDLER:
        made.cause = outer_context(self, notice->depth);
        made.run = (int)self->entries.count;
        AT(self->stretches, notice->depth) = add_entry(self, made);
        break;
    case ETS_NOTICE_ACTION:
        add_line(self, vm, made, notice->depth);
        break;
    case ETS_NOTICE_RESUMED:
        made.cause = AT(self->waits, notice->entity);
        made.run = run_of(self, made.cause);
        AT(self->waits, notice->entity) = ETS_NONE;
        self->context = self->outermost = AT(self->stretches, notice->depth) =
            add_entry(self, made);
        break;
    case ETS_NOTICE_BLOCKED:
    case ETS_NOTICE_FINISHED:
        add_end(self, made, notice);
        break;
    case ETS_NOTICE_DISCARDED:
        made.run = run_of(self, discarded_line(self, notice));
        made.value = notice->was_waiting;
        add_entry(self, made);
        break;
    case ETS_NOTICE_DUE:
    case ETS_NOTICE_WORLD:
    case ETS_NOTICE_TIME_UP:
        made.cause = notice->kind == ETS_NOTICE_DUE     ? AT(self->set_off_by, notice->entity)
                     : notice->kind == ETS_NOTICE_WORLD ? play_behind(self, notice)
                                                        : ETS_NONE;
        made.previous = notice->index;
        made.value = notice->team;
        self->context = add_entry(self, made);
        self->outermost = notice->depth == 0 ? self->context : self->outermost;
        break;
    default:
        if (notice->kind == ETS_NOTICE_ACCUM &&
            entry_of(self, self->context)->kind == ETS_NOTICE_ACTION) {
            self->entries.items[self->context].value = notice->value;
        }
        made.run = run_of(self, self->context);
        add_entry(self, made);
    }
}

static void on_notice(void *user, const ets_vm *vm, const ets_notice *notice) {
    journal *self = user;
    int earlier_context = self->context;
    size_t count = self->entries.count;
    if (self->is_full) {
        return;
    }
    if (notice->kind == ETS_NOTICE_SET_OFF) {
        note_set_off(self, notice->entity);
        return;
    }
    if (self->conditions) {
        conditions_note(self->conditions, self->memory, notice, NULL);
    }
    add_notice(self, vm, notice);
    if (self->entries.count > count) {
        tell_of_last(self, vm, earlier_context);
    }
}

/* ---- The log -------------------------------------------------------------------------------- */

static void add_step(journal *self, const ets_vm *vm, const log_step *step, int entity) {
    int earlier_context = self->context;
    self->context = self->outermost = add_entry(
        self, (journal_entry){ENTRY_OF_STEP, ets_vm_clock(vm), entity, ETS_NONE, ETS_NONE, ETS_NONE,
                              .run = ETS_NONE,
                              step && step->kind == STEP_PLAY ? (int32_t)step->verb : ETS_NONE,
                              .step = step});
    tell_of_last(self, vm, earlier_context);
}

static void on_step(void *user, const ets_vm *vm, const log_step *step, int entity) {
    journal *self = user;
    if (step->kind == STEP_PLAY || step->kind == STEP_EVENT) {
        self->announced = step;
    } else if (step->kind == STEP_ESCORT) {
        while (self->escorts.count <= (size_t)entity) {
            LIST_ADD(self->escorts, NULL);
        }
        self->escorts.items[entity] = step;
    } else if (step->kind != STEP_EXPECT && step->kind != STEP_WAIT && !self->is_full) {
        add_step(self, vm, step, ETS_NONE);
    }
}

/* An escort's touches have no line of their own. */
static void on_apply(void *user, const ets_vm *vm, const round_step *step) {
    journal *self = user;
    int entity = step->play.entity;
    const log_step *line = self->announced                        ? self->announced
                           : (size_t)entity < self->escorts.count ? self->escorts.items[entity]
                                                                  : NULL;
    self->announced = NULL;
    if (self->is_full) {
        return;
    }
    if (self->conditions && step->kind == STEP_PLAY) {
        conditions_note(self->conditions, self->memory, NULL, &step->play);
    }
    add_step(self, vm, line, entity);
    AT(self->set_off_by, entity) = self->context;
}

static void on_problem(void *user, const ets_vm *vm, const replay_problem *problem) {
    journal *self = user;
    if (self->is_full) {
        return;
    }
    add_entry(self, (journal_entry){ENTRY_OF_PROBLEM, ets_vm_clock(vm), ETS_NONE, ETS_NONE,
                                    ETS_NONE, ETS_NONE, .run = ETS_NONE, .value = problem->kind,
                                    .step = problem->step});
    tell_of_last(self, vm, self->context);
    if (self->on_problem) {
        self->on_problem(self->user, problem);
    }
}

/* ---- The whole ------------------------------------------------------------------------------ */

void journal_open(journal *self, const loaded_map *loaded) {
    size_t lines = (size_t)loaded->tree->statement_count + 1;
    *self = (journal){loaded, .effects = reserve(NULL, &(size_t){0}, lines, sizeof *self->effects),
                      .knows_effects = allocate(lines, sizeof(bool))};
}

void journal_close(journal *self) {
    void *lists[] = {self->entries.items,         self->effects,      self->waits.items,
                     self->stretches.items,       self->lines.items,  self->set_off_by.items,
                     (void *)self->escorts.items, self->knows_effects};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        free(lists[i]);
    }
    *self = (journal){0};
}

void journal_watch(journal *self, driver *round) {
    static const ets_notice_kind kinds[] = {
        ETS_NOTICE_HANDLER, ETS_NOTICE_ACTION,   ETS_NOTICE_ACCUM,     ETS_NOTICE_BLOCKED,
        ETS_NOTICE_RESUMED, ETS_NOTICE_FINISHED, ETS_NOTICE_DISCARDED, ETS_NOTICE_ANNOUNCE,
        ETS_NOTICE_STATE,   ETS_NOTICE_REMOVED,  ETS_NOTICE_WORLD,     ETS_NOTICE_ROUND_END,
        ETS_NOTICE_TIME_UP, ETS_NOTICE_SET_OFF,  ETS_NOTICE_DUE};
    uint32_t notices = 0;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        notices |= ETS_NOTICE_BIT(kinds[i]);
    }
    self->entries.count = self->waits.count = self->stretches.count = self->lines.count = 0;
    self->set_off_by.count = self->escorts.count = 0;
    self->announced = NULL;
    self->is_full = false;
    self->context = self->outermost =
        add_entry(self, (journal_entry){ENTRY_OF_LOAD, 0, ETS_NONE, ETS_NONE, ETS_NONE, ETS_NONE,
                                        .run = ETS_NONE});
    if (self->conditions) {
        memset(self->memory, 0, conditions_memory_size(self->conditions));
    }
    driver_watch(round, (round_observer){self, notices, on_notice, on_apply, .on_step = on_step,
                                         .on_problem = on_problem});
}

replay_result journal_replay(journal *self, driver *round, log_case *events, replay_extent extent,
                             int32_t until) {
    journal_watch(self, round);
    replay_result result = replay_run(round, events, extent, until);
    driver_drop_last_observer(round);
    return result;
}

int calling_line(const journal *self, int entry) {
    int run = entry_of(self, entry)->run;
    int cause = run == ETS_NONE ? ETS_NONE : entry_of(self, run)->cause;
    return cause != ETS_NONE && entry_of(self, cause)->kind == ETS_NOTICE_ACTION ? cause : ETS_NONE;
}
