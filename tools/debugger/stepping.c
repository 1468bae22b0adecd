/* Where each kind of step leads, and which breakpoint lies on the way. */
#include "tools/base/words.h"
#include "tools/debugger/debugger.h"
#include "tools/story/story.h"

static const journal_entry *at(const debugger *self, int entry) {
    return entry_of(&self->book, entry);
}

static bool is_line(const debugger *self, int entry) {
    return entry != ETS_NONE && at(self, entry)->kind == ETS_NOTICE_ACTION;
}

int line_at_entry(const debugger *self, int entry) {
    if (entry == end_of_round(self)) {
        return ets_vm_fault(self->round.vm) && is_line(self, self->book.context)
                   ? self->book.context
                   : ETS_NONE;
    }
    return is_line(self, entry)                    ? entry
           : is_line(self, at(self, entry)->cause) ? at(self, entry)->cause
                                                   : ETS_NONE;
}

/* Once a handler has waited, its caller has long gone on. */
int caller_of(const debugger *self, int line) {
    return at(self, at(self, line)->cause)->kind == ETS_NOTICE_HANDLER
               ? calling_line(&self->book, line)
               : ETS_NONE;
}

/* ---- Breakpoints ---------------------------------------------------------------------------- */

void forget_line_breakpoints(breakpoint_set *self) {
    FOR_EACH (each, self->lines) {
        free(each->condition);
    }
    self->lines.count = 0;
}

int statement_for_breakpoint(const ets_script *script, int line) {
    const ets_tree *tree = ets_script_tree(script);
    for (int i = 0; i < tree->statement_count; i++) {
        if (ets_script_position(script, tree->statements[i].span.end).line >= line) {
            return handler_line(script, tree->statements[i].handler) <= line ? i : ETS_NONE;
        }
    }
    return ETS_NONE;
}

void forget_hits(debugger *self) {
    free(self->meets_line_breakpoint);
    self->meets_line_breakpoint = NULL;
}

enum { NEVER_STOPS = ETS_NONE, ALWAYS_STOPS = -2 };

typedef struct {
    debugger *in;
    condition_set set;
    int *conditions; /* by statement; or one of the two above */
} hit_finder;

static void test_breakpoint(void *user, const ets_vm *vm, int entry, const uint8_t *memory) {
    hit_finder *self = user;
    int condition = entry < end_of_round(self->in) && is_line(self->in, entry)
                        ? self->conditions[at(self->in, entry)->statement]
                        : NEVER_STOPS;
    self->in->meets_line_breakpoint[entry] =
        condition == ALWAYS_STOPS ||
        (condition != NEVER_STOPS && condition_value(&self->set, condition, vm, memory));
}

static void find_hits(debugger *self, const breakpoint_set *breaks) {
    const ets_tree *tree = self->loaded.tree;
    size_t size = ((size_t)tree->statement_count + 1) * sizeof(int);
    hit_finder finder = {self, conditions_copy(&self->definitions),
                         memset(allocate(size, 1), NEVER_STOPS, size)};
    SCOPED text_buffer error = {0};
    FOR_EACH (each, breaks->lines) {
        int statement = statement_for_breakpoint(self->loaded.script, each->line);
        if (statement != ETS_NONE) {
            int block = tree->handlers[tree->statements[statement].handler].block;
            finder.conditions[statement] =
                each->condition
                    ? read_own_condition(self, &finder.set, each->condition, block, &error)
                    : ALWAYS_STOPS;
        }
    }
    self->meets_line_breakpoint = allocate((size_t)end_of_round(self) + 1, sizeof(bool));
    revisit(self, end_of_round(self), &finder.set, test_breakpoint, &finder);
    conditions_free(&finder.set);
    free(finder.conditions);
}

/* A vehicle loses the rest of a ladder at every leg, and is meant to. */
static bool is_loss(const debugger *self, const journal_entry *discard) {
    ets_notice notice = {.statement = discard->statement,
                         .cause = at(self, discard->cause)->handler};
    return discard->statement != ETS_NONE &&
           (discard->value ||
            weigh_discard(&self->loaded, self->round.vm, &notice) != DISCARD_HARMLESS);
}

static stop_reason reason_to_stop(const debugger *self, int entry, const breakpoint_set *breaks) {
    const journal_entry *each = at(self, entry);
    if (each->kind == ETS_NOTICE_ACCUM && each->statement != ETS_NONE) {
        const ets_line_effects *does = effects_at(&self->book, each->statement);
        return FIND(point, breaks->accums,
                    point->index == does->accum &&
                        point->entity == (does->is_global ? ETS_NONE : each->entity) &&
                        ((uint32_t)(each->value ^ each->previous) & point->bits))
                   ? AT_ACCUM
                   : AFTER_STEP;
    }
    if (each->kind == ENTRY_OF_PROBLEM) {
        bool fails = fails_a_test((problem_kind)each->value, each->step);
        return breaks->on_problem && fails ? AT_PROBLEM : AFTER_STEP;
    }
    return self->meets_line_breakpoint[entry] ? AT_BREAKPOINT
           : each->kind == ETS_NOTICE_DISCARDED && breaks->on_discard && is_loss(self, each)
               ? AT_DISCARD
               : AFTER_STEP;
}

/* ---- Steps ---------------------------------------------------------------------------------- */

/* The next line of a handler, or its being discarded; or ETS_NONE. */
static int next_in_run(const debugger *self, int run) {
    for (int entry = self->cursor + 1; entry < end_of_round(self); entry++) {
        const journal_entry *each = at(self, entry);
        if (each->run == run && each->kind == ETS_NOTICE_FINISHED) {
            break;
        }
        if (each->run == run &&
            (each->kind == ETS_NOTICE_ACTION || each->kind == ETS_NOTICE_DISCARDED)) {
            return entry;
        }
    }
    return ETS_NONE;
}

static bool lies_within(const debugger *self, int line, int run) {
    while (line != ETS_NONE && at(self, line)->run != run) {
        line = caller_of(self, line);
    }
    return line != ETS_NONE;
}

/* `run` may be ETS_NONE. */
static int next_line_outside(const debugger *self, int run) {
    int entry = self->cursor + 1;
    while (entry < end_of_round(self) &&
           (!is_line(self, entry) || (run != ETS_NONE && lies_within(self, entry, run)))) {
        entry++;
    }
    return entry;
}

/* The next line of the handler of `line`, or else of one that has called it. */
static int step_over(const debugger *self, int line, int outermost) {
    for (; line != ETS_NONE; line = caller_of(self, line)) {
        int next = next_in_run(self, at(self, line)->run);
        if (next != ETS_NONE) {
            return next;
        }
        outermost = at(self, line)->run;
    }
    return next_line_outside(self, outermost);
}

static int step_back(const debugger *self, int line) {
    bool is_at_line = line == self->cursor;
    for (int entry = self->cursor - 1; is_at_line && entry > at(self, line)->run; entry--) {
        if (is_line(self, entry) && at(self, entry)->run == at(self, line)->run) {
            return entry;
        }
    }
    int entry = !is_at_line ? line : caller_of(self, line);
    for (int earlier = self->cursor - 1; entry == ETS_NONE && earlier > 0; earlier--) {
        entry = is_line(self, earlier) ? earlier : ETS_NONE;
    }
    return entry == ETS_NONE ? 0 : entry;
}

static int waiting_line(const debugger *self, int entity) {
    int entry = self->cursor - 1;
    while (entry > 0 &&
           (at(self, entry)->kind != ETS_NOTICE_BLOCKED || at(self, entry)->entity != entity)) {
        entry--;
    }
    return entry > 0 ? at(self, entry)->cause : ETS_NONE;
}

static int aim_of(const debugger *self, motion_kind how, int entity) {
    int line = entity == ETS_NONE ? line_at_entry(self, self->cursor) : waiting_line(self, entity);
    if (how == RUN_BACK || how == STEP_BACK) {
        return how == RUN_BACK                          ? 0
               : entity != ETS_NONE && line != ETS_NONE ? line
                                                        : step_back(self, line);
    }
    if (how == RUN_ON || self->cursor == end_of_round(self)) {
        return end_of_round(self);
    }
    int next = next_line_outside(self, ETS_NONE);
    if (line == ETS_NONE ||
        (how == STEP_IN && next < end_of_round(self) && caller_of(self, next) == line)) {
        return next;
    }
    return step_over(self, how == STEP_OUT && entity == ETS_NONE ? caller_of(self, line) : line,
                     at(self, line)->run);
}

stop_reason move_cursor(debugger *self, motion_kind how, int entity, const breakpoint_set *breaks) {
    int aim = aim_of(self, how, entity);
    int direction = aim < self->cursor ? -1 : 1;
    if (!self->meets_line_breakpoint) {
        find_hits(self, breaks);
    }
    for (int entry = self->cursor + direction;
         how != STEP_BACK && aim != self->cursor && entry != aim; entry += direction) {
        stop_reason reason = reason_to_stop(self, entry, breaks);
        if (reason != AFTER_STEP) {
            go_to(self, entry);
            return reason;
        }
    }
    bool was_at_end = self->cursor == end_of_round(self);
    if (aim == 0) {
        self->cursor = 0;
        go_to(self, next_line_outside(self, ETS_NONE));
        return AT_START;
    }
    go_to(self, aim);
    return aim < end_of_round(self)                                          ? AFTER_STEP
           : ets_vm_fault(self->round.vm) && breaks->on_fault && !was_at_end ? AT_FAULT
                                                                             : AT_END;
}
