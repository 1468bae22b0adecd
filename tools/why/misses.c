/* A miss is a handler that stopped short of a line that leads to the goal, and has not run since.
 */
#include "tools/base/times.h"
#include "tools/base/words.h"
#include "tools/why/approach.h"

typedef struct {
    int entry; /* an abort, a discard, a test that triggers nothing, or a line that still waits */
    int line;  /* the statement that it has missed */
} miss;

/* ---- Distances ------------------------------------------------------------------------------ */

static void mark_line(approach *self, int statement, int distance) {
    int handler = self->tree->statements[statement].handler;
    self->distances[statement] = distance;
    if (self->leads_to[handler] == ETS_NONE) {
        self->leads_to[handler] = statement;
        LIST_ADD(self->handlers, handler);
    }
}

static void measure(approach *self) {
    typedef struct {
        int statement, next;
    } sender;
    SCOPED LIST(sender) senders = {0};
    SCOPED int *first = allocate((size_t)self->tree->handler_count + 1, sizeof *first);
    for (int i = self->tree->statement_count; i-- > 0;) {
        ets_handlers started =
            self->flow ? ets_flow_from_line(self->flow, i, ETS_SOONER_OR_LATER) : (ets_handlers){0};
        self->distances[i] = FAR;
        for (int k = 0; k < started.count; k++) {
            LIST_ADD(senders, (sender){i, first[started.items[k]]});
            first[started.items[k]] = (int)senders.count;
        }
    }
    if (self->wanted.handler != ETS_NONE) {
        self->leads_to[LIST_ADD(self->handlers, self->wanted.handler)] = FAR;
    }
    FOR_EACH (statement, self->wanted.statements) {
        mark_line(self, *statement, 0);
    }
    for (size_t next = 0; next < self->handlers.count; next++) {
        int handler = self->handlers.items[next];
        for (int at = first[handler]; at && senders.items; at = senders.items[at - 1].next) {
            int statement = senders.items[at - 1].statement;
            if (self->distances[statement] == FAR) {
                mark_line(self, statement, distance_of(self, handler) + 1);
                self->starts[statement] = handler;
            }
        }
    }
}

/* ---- The nearest miss ----------------------------------------------------------------------- */

static bool is_branch(const approach *self, int statement) {
    return effects_at(self->book, statement)->is_trigger &&
           effects_at(self->book, statement)->tests;
}

/* Whether a branch of a ladder would be taken as things stand. */
static bool is_open_branch(const approach *self, int entity, int statement) {
    const ets_line_effects *does = effects_at(self->book, statement);
    return is_branch(self, statement) && does->accum != ETS_NONE &&
           ets_vm_accum(self->in->vm, does->is_global ? ETS_NONE : entity, does->accum) ==
               ets_integer_of(self->tree->statements[statement].arguments[2].text);
}

/* A handler that is cut off in a ladder has made its choice, so the other branches are no loss. */
static int nearest_line_after(const approach *self, const journal_entry *stop, bool skips_branches,
                              const bool *has_run) {
    const ets_handler *handler = &self->tree->handlers[stop->handler];
    int nearest = ETS_NONE;
    for (int i = stop->statement + 1; i < handler->first_statement + handler->statement_count;
         i++) {
        int least = nearest == ETS_NONE ? FAR : self->distances[nearest];
        bool is_nearer =
            self->distances[i] < least ||
            (least < FAR && self->distances[i] == least && is_open_branch(self, stop->entity, i));
        nearest = is_nearer && !has_run[i] && !(skips_branches && is_branch(self, i)) ? i : nearest;
    }
    return nearest;
}

static int line_missed_by(const approach *self, int entry, bool *has_run) {
    const journal *book = self->book;
    const journal_entry *each = entry_of(book, entry);
    if (each->statement == ETS_NONE) {
        return ETS_NONE;
    }
    if (each->kind == ETS_NOTICE_FINISHED || each->kind == ETS_NOTICE_DISCARDED) {
        return nearest_line_after(self, each, each->kind == ETS_NOTICE_DISCARDED && !each->value,
                                  has_run);
    }
    if (each->kind != ETS_NOTICE_ACTION) {
        return ETS_NONE;
    }
    accum_wish wish = is_test(book, entry) ? wish_of_test(book, entry) : (accum_wish){0};
    if (is_branch(self, each->statement) && is_test(book, entry) &&
        !wish_holds(&wish, each->previous)) {
        return self->distances[each->statement] < FAR && !has_run[each->statement] ? each->statement
                                                                                   : ETS_NONE;
    }
    has_run[each->statement] = true;
    bool still_waits =
        (size_t)each->entity < book->waits.count && book->waits.items[each->entity] == entry;
    return still_waits ? nearest_line_after(self, each, false, has_run) : ETS_NONE;
}

/* What players have set off is what they ask about, and a handler of the clock is cut off by
 * design. */
static int remoteness(const approach *self, int entry, int line) {
    enum { FOR_THE_MAP = 3, FOR_THE_CLOCK = 1000 };
    int run = entry_of(self->book, entry)->run;
    int origin =
        entry_of(self->book, entry_of(self->book, run == ETS_NONE ? entry : run)->origin)->kind;
    return self->distances[line] + (origin == ENTRY_OF_STEP        ? 0
                                    : origin == ETS_NOTICE_TIME_UP ? FOR_THE_CLOCK
                                                                   : FOR_THE_MAP);
}

/* Of those that are as near, the last. */
static miss find_nearest_miss(const approach *self) {
    SCOPED bool *has_run = allocate((size_t)self->tree->statement_count + 1, sizeof *has_run);
    miss nearest = {ETS_NONE, ETS_NONE};
    int least = FAR;
    for (int entry = (int)self->book->entries.count; entry-- > self->wanted.since;) {
        int line = line_missed_by(self, entry, has_run);
        if (line != ETS_NONE && remoteness(self, entry, line) < least) {
            nearest = (miss){entry, line};
            least = remoteness(self, entry, line);
        }
    }
    return nearest;
}

/* ---- Telling of it -------------------------------------------------------------------------- */

void go_deeper(inquest *self, goal wanted) {
    if (self->depth == DEEPEST) {
        free(wanted.statements.items);
        return;
    }
    self->depth++;
    tell_miss(self, wanted);
    self->depth--;
}

cause_rank rank_at(const inquest *self, cause_rank rank) {
    return self->depth == 0                           ? rank
           : self->depth == 1 && rank == IS_THE_POINT ? IS_NEEDED
                                                      : IS_HELPFUL;
}

/* `told` is the test that has been told of already, or ETS_NONE. */
static void tell_where_value_came_from(inquest *self, int test, int told) {
    const journal *book = &self->book;
    const journal_entry *line = entry_of(book, test);
    accum_wish wish = wish_of_test(book, test);
    if (test != told) {
        SCOPED text_buffer text = {0};
        add_accum_fact(&text, book, test);
        SCOPED char *handler = handler_name(self->loaded->script, line->handler);
        tell_of_entry(self, test, rank_at(self, IS_THE_POINT), "`%s` finds that %s", handler,
                      text.bytes);
    }
    int last_write = tell_writes(self, &wish, test, rank_at(self, IS_NEEDED));
    wish.outcome ^= wish_holds(&wish, line->previous);
    bool holds_now = wish_holds(&wish, ets_vm_accum(self->vm, wish.entity, wish.index));
    int test_line = statement_line(self->loaded->script, line->statement);
    SCOPED entry_list writes = {0};
    find_writes(book, &wish, (int)book->entries.count, &writes);
    int latest = writes.count > 0 ? writes.items[writes.count - 1] : 0;
    if (latest > test) {
        const journal_entry *write = entry_of(book, latest);
        SCOPED char *text = statement_text(self->loaded->script, write->statement);
        tell_origin(self, latest, rank_at(self, IS_HELPFUL));
        tell_of_entry(self, latest, rank_at(self, IS_NEEDED),
                      holds_now ? "`%s` comes too late for line %d" : "`%s` then makes it %d", text,
                      holds_now ? test_line : write->value);
    }
    if (!holds_now) {
        int outer_line = self->test_line;
        self->test_line = test_line;
        go_deeper(self, goal_of_wish(self, &wish, (latest > test ? latest : last_write) + 1));
        self->test_line = outer_line;
    }
}

static void tell_of_test(inquest *self, int test, const char *handler, const char *loss) {
    const journal_entry *line = entry_of(&self->book, test);
    SCOPED char *text = statement_text(self->loaded->script, line->statement);
    SCOPED text_buffer fact = {0};
    if (is_test(&self->book, test)) {
        text_add(&fact, ": ");
        add_accum_fact(&fact, &self->book, test);
    }
    tell_of_entry(self, test, rank_at(self, IS_THE_POINT), "`%s` %s `%s`%s%s", handler,
                  effects_at(&self->book, line->statement)->is_trigger ? "triggers nothing at"
                                                                       : "aborts at",
                  text, loss, fact.bytes ? fact.bytes : "");
    if (is_test(&self->book, test)) {
        tell_where_value_came_from(self, deciding_test(&self->book, test), test);
    }
}

static void tell_of_discard(inquest *self, int discard, const char *handler, const char *loss) {
    const journal *book = &self->book;
    const journal_entry *lost = entry_of(book, discard);
    const journal_entry *cause = entry_of(book, lost->cause);
    SCOPED char *text = statement_text(self->loaded->script, lost->statement);
    SCOPED char *other = cause->kind == ETS_NOTICE_ACTION
                             ? handler_name(self->loaded->script, cause->handler)
                             : NULL;
    bool is_replaced = other && cause->entity == lost->entity &&
                       effects_at(book, cause->statement)->blocking != ETS_NEVER_BLOCKS;
    SCOPED char *reason =
        is_replaced
            ? format_text(
                  "`%s` begins to wait at line %d, and an entity keeps only one waiting handler",
                  other, statement_line(self->loaded->script, cause->statement))
            : format_text("`%s` is removed", entity_label(self->vm, lost->entity));
    tell_of_entry(self, discard, rank_at(self, IS_THE_POINT), "`%s` is discarded at `%s`%s: %s",
                  handler, text, loss, reason);
    tell_origin(self, lost->cause, rank_at(self, IS_NEEDED));
    int test = test_behind_discard(book, discard);
    if (test != ETS_NONE) {
        tell_where_value_came_from(self, test, ETS_NONE);
    } else if (is_replaced) {
        SCOPED char *wait = statement_text(self->loaded->script, cause->statement);
        tell_of_entry(self, lost->cause, rank_at(self, IS_HELPFUL), "`%s` runs `%s`", other, wait);
    }
}

static void tell_of_wait(inquest *self, int wait, const char *handler, const char *loss) {
    SCOPED char *text =
        statement_text(self->loaded->script, entry_of(&self->book, wait)->statement);
    tell_of_entry(self, wait, rank_at(self, IS_THE_POINT), "`%s` waits at `%s`%s, and %s at %s",
                  handler, text, loss,
                  ets_vm_phase(self->vm) == ETS_RUNNING ? "is still waiting" : "the round ends",
                  format_time(self->ms).text);
    if (is_test(&self->book, wait)) {
        tell_where_value_came_from(self, wait, ETS_NONE);
    }
}

static void tell_nearest_miss(const approach *self, miss found) {
    const ets_script *script = self->in->loaded->script;
    const journal_entry *stop = entry_of(self->book, found.entry);
    SCOPED char *handler = handler_name(script, stop->handler);
    SCOPED char *missed = statement_text(script, found.line);
    SCOPED char *loss =
        found.line == stop->statement
            ? copy_text("")
            : format_text(", before `%s` (line %d)", missed, statement_line(script, found.line));
    tell_origin(self->in, stop->run == ETS_NONE ? found.entry : stop->run,
                rank_at(self->in, IS_NEEDED));
    if (stop->kind == ETS_NOTICE_DISCARDED) {
        tell_of_discard(self->in, found.entry, handler, loss);
    } else if (stop->kind == ETS_NOTICE_FINISHED || found.line == stop->statement) {
        tell_of_test(self->in, stop->kind == ETS_NOTICE_FINISHED ? stop->cause : found.entry,
                     handler, loss);
    } else {
        tell_of_wait(self->in, found.entry, handler, loss);
    }
}

/* A debugger may ask in the middle of a handler that is on its way there. */
static bool tell_of_running_handler(const approach *self) {
    inquest *in = self->in;
    SCOPED bool *has_run = allocate((size_t)self->tree->statement_count + 1, sizeof *has_run);
    for (int entry = in->next_line; entry > 0; entry = calling_line(self->book, entry)) {
        journal_entry last = *entry_of(self->book, entry);
        last.statement -= entry == in->next_line;
        int line = nearest_line_after(self, &last, false, has_run);
        if (line != ETS_NONE) {
            SCOPED char *handler = handler_name(in->loaded->script, last.handler);
            SCOPED char *text = statement_text(in->loaded->script, line);
            tell_origin(in, entry, rank_at(in, IS_NEEDED));
            tell_of_state(in, statement_line(in->loaded->script, line),
                          "`%s` has started, but has not yet run `%s`", handler, text);
            return true;
        }
    }
    return false;
}

void tell_miss(inquest *self, goal wanted) {
    const ets_tree *tree = self->loaded->tree;
    size_t lines = (size_t)tree->statement_count + 1;
    size_t handlers = ((size_t)tree->handler_count + 1) * sizeof(int);
    approach way = {self,
                    &self->book,
                    tree,
                    flow_of(self->loaded, self->vm),
                    wanted,
                    allocate(lines, sizeof(int)),
                    memset(allocate(handlers, 1), ETS_NONE, handlers),
                    .starts = allocate(lines, sizeof(int))};
    measure(&way);
    if (!tell_of_running_handler(&way)) {
        miss nearest = find_nearest_miss(&way);
        nearest.entry == ETS_NONE ? tell_why_none_came_near(&way)
                                  : tell_nearest_miss(&way, nearest);
    }
    void *lists[] = {way.distances, way.leads_to, way.handlers.items, way.starts,
                     wanted.statements.items};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        free(lists[i]);
    }
}
