/* What can be told about handlers without running them: where they wait, and who starts them. The
 * lints act only on what is certain here, so every doubt counts as "may". */
#include "analysis/lint/lint.h"

/* Calls are followed no deeper, which bounds the C stack. */
enum { DEEPEST_CALL = 200 };

ets_blocking ets_waiting_of(const ets_checker *checker, int statement) {
    return checker->tree->statements[statement].action
               ? ets_blocking_of(checker->script, ets_code_of(checker, statement))
               : ETS_MAY_BLOCK;
}

static bool calls_own_block(const ets_checker *checker, int statement) {
    int callee = checker->callees[statement];
    return callee != ETS_NONE &&
           checker->tree->handlers[callee].block == ets_block_of(checker, statement);
}

int ets_own_callee(const ets_checker *checker, int statement) {
    bool certain = ets_code_of(checker, statement)->op != ETS_OP_TRIGGER_IF_EQUAL;
    return certain && calls_own_block(checker, statement) ? checker->callees[statement] : ETS_NONE;
}

bool ets_call_returns(const ets_checker *checker, int statement) {
    int callee = checker->callees[statement];
    if (callee == ETS_NONE) {
        return true;
    }
    const ets_handler_facts *facts = &checker->facts[callee];
    return !facts->entangled &&
           (facts->waiting == ETS_NEVER_BLOCKS || !calls_own_block(checker, statement));
}

bool ets_surely_runs_late(const ets_checker *checker, int statement) {
    int handler = checker->tree->statements[statement].handler;
    if (!checker->facts[handler].after_load) {
        return false;
    }
    for (int at = checker->tree->handlers[handler].first_statement; at < statement; at++) {
        if (ets_may_abort(ets_code_of(checker, at))) {
            return false;
        }
    }
    return true;
}

/* `trigger global` is resolved for the sender's own block, which is among those that it visits. */
static int resolve(const ets_checker *checker, int statement) {
    const ets_instruction *instruction = ets_code_of(checker, statement);
    if (!ets_is_trigger(instruction)) {
        return ETS_NONE;
    }
    int block = instruction->op >= ETS_OP_TRIGGER_SELF
                    ? ets_block_of(checker, statement)
                    : checker->block_named[instruction->operands[ETS_NAME_OPERAND].integer];
    if (block == ETS_NONE || checker->garbled[block]) {
        return ETS_NONE;
    }
    return ets_select_trigger(checker->script, block,
                              instruction->operands[ETS_TRIGGER_OPERAND].integer);
}

/* Until it is done a handler keeps the facts that promise nothing, which is right for a cycle. */
static void summarise(ets_checker *checker, int index, bool *visited, int depth) {
    if (visited[index] || depth > DEEPEST_CALL) {
        return;
    }
    visited[index] = true;
    const ets_handler *handler = &checker->tree->handlers[index];
    ets_blocking waiting = ETS_NEVER_BLOCKS;
    bool entangled = false;
    bool may_abort = false;
    int at = handler->first_statement;
    for (; at < ets_end_of(handler); at++) {
        ets_blocking here = ets_waiting_of(checker, at);
        int callee = checker->callees[at];
        if (callee != ETS_NONE) {
            summarise(checker, callee, visited, depth + 1);
            const ets_handler_facts *called = &checker->facts[callee];
            entangled = entangled || called->entangled || called->waiting != ETS_NEVER_BLOCKS;
            here = ets_own_callee(checker, at) != ETS_NONE ? called->waiting
                   : ets_call_returns(checker, at)         ? ETS_NEVER_BLOCKS
                                                           : ETS_MAY_BLOCK;
        }
        may_abort = may_abort || ets_may_abort(ets_code_of(checker, at));
        if (here != ETS_NEVER_BLOCKS) {
            waiting = may_abort ? ETS_MAY_BLOCK : here;
        }
        if (here == ETS_ALWAYS_BLOCKS) {
            break;
        }
    }
    checker->facts[index] = (ets_handler_facts){waiting, entangled, at};
}

typedef struct {
    ets_checker *checker;
    int *pending;
    int count;
} spread;

static void reach(spread *s, int handler, bool *mark) {
    if (!*mark) {
        *mark = true;
        s->pending[s->count++] = handler;
    }
}

static bool is_event(const ets_handler *handler, ets_event_id event) {
    return handler->event == &ets_events[event];
}

/* `broadcast` marks, by symbol, the names that `trigger global` sends. */
static void reach_listeners(spread *s, const bool *broadcast) {
    ets_checker *checker = s->checker;
    for (int i = 0; i < checker->tree->handler_count; i++) {
        if (is_event(&checker->tree->handlers[i], ETS_EVENT_TRIGGER) &&
            broadcast[checker->script->entry_points[i].parameters]) {
            checker->facts[i].called = true;
            reach(s, i, &checker->facts[i].at_load);
        }
    }
}

static void spread_load(spread *s) {
    ets_checker *checker = s->checker;
    while (s->count > 0) {
        int handler = s->pending[--s->count];
        int end = ets_end_of(&checker->tree->handlers[handler]);
        for (int at = checker->tree->handlers[handler].first_statement;
             at < end && at <= checker->facts[handler].first_wait; at++) {
            if (checker->callees[at] != ETS_NONE) {
                reach(s, checker->callees[at], &checker->facts[checker->callees[at]].at_load);
            }
        }
    }
}

/* Marks the handlers that one is bound to call, from the statement `from` on. */
static void reach_late(spread *s, int handler, int from) {
    ets_checker *checker = s->checker;
    const ets_handler *caller = &checker->tree->handlers[handler];
    for (int at = caller->first_statement; at < ets_end_of(caller); at++) {
        const ets_instruction *instruction = ets_code_of(checker, at);
        int callee = checker->callees[at];
        if (at >= from && callee != ETS_NONE && instruction->op != ETS_OP_TRIGGER_IF_EQUAL) {
            reach(s, callee, &checker->facts[callee].after_load);
        }
        if (ets_may_abort(instruction) || !ets_call_returns(checker, at)) {
            return;
        }
    }
}

static void find_times_of_starting(ets_checker *checker, const bool *broadcast) {
    const ets_tree *tree = checker->tree;
    spread s = {checker};
    s.pending = ets_arena_take(&checker->scratch, (size_t)tree->handler_count, sizeof *s.pending);
    if (!s.pending) {
        return;
    }
    reach_listeners(&s, broadcast);
    for (int i = 0; i < tree->handler_count; i++) {
        if (is_event(&tree->handlers[i], ETS_EVENT_SPAWN)) {
            reach(&s, i, &checker->facts[i].at_load);
        }
    }
    spread_load(&s);
    for (int i = 0; i < tree->handler_count; i++) {
        if (is_event(&tree->handlers[i], ETS_EVENT_SPAWN)) {
            reach_late(&s, i, checker->facts[i].first_wait + 1);
        } else if (!is_event(&tree->handlers[i], ETS_EVENT_TRIGGER)) {
            reach(&s, i, &checker->facts[i].after_load);
        }
    }
    while (s.count > 0) {
        reach_late(&s, s.pending[--s.count], 0);
    }
}

void ets_trace_flow(ets_checker *checker) {
    const ets_tree *tree = checker->tree;
    ets_arena *scratch = &checker->scratch;
    checker->callees = ets_arena_take(scratch, (size_t)tree->statement_count, sizeof(int32_t));
    checker->facts = ets_arena_take(scratch, (size_t)tree->handler_count, sizeof *checker->facts);
    bool *visited = ets_arena_zeroed(scratch, (size_t)tree->handler_count, sizeof(bool));
    bool *broadcast =
        ets_arena_zeroed(scratch, (size_t)checker->script->symbols.count, sizeof(bool));
    if (scratch->failed) {
        return;
    }
    for (int i = 0; i < tree->statement_count; i++) {
        checker->callees[i] = resolve(checker, i);
        const ets_instruction *instruction = ets_code_of(checker, i);
        if (instruction->op == ETS_OP_TRIGGER_GLOBAL) {
            broadcast[instruction->operands[ETS_TRIGGER_OPERAND].integer] = true;
        }
    }
    for (int i = 0; i < tree->handler_count; i++) {
        checker->facts[i] = (ets_handler_facts){ETS_MAY_BLOCK, true};
    }
    for (int i = 0; i < tree->handler_count; i++) {
        summarise(checker, i, visited, 0);
    }
    for (int i = 0; i < tree->statement_count; i++) {
        if (checker->callees[i] != ETS_NONE) {
            checker->facts[checker->callees[i]].called = true;
        }
    }
    find_times_of_starting(checker, broadcast);
}
