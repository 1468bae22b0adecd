/* The flow graph says what may happen. This adds what must: where a handler is certain to wait, and
 * which are certain to run. Lints act only on that, so every doubt counts as "may". */
#include "analysis/lint/lint.h"

/* Calls are followed no deeper, which bounds the C stack. */
enum { MAX_CALL_DEPTH = 200 };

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
    bool certain = !ets_has_trait(ets_code_of(checker, statement), ETS_TESTS);
    return certain && calls_own_block(checker, statement) ? checker->callees[statement] : ETS_NONE;
}

bool ets_call_returns(const ets_checker *checker, int statement) {
    int callee = checker->callees[statement];
    if (callee == ETS_NONE) {
        return true;
    }
    const ets_handler_facts *facts = &checker->facts[callee];
    return !facts->may_end_caller &&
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

/* For `trigger global`, the one in the sender's own block. */
static int callee_of(const ets_checker *checker, int statement) {
    const ets_handler *handlers = checker->tree->handlers;
    int callee = checker->tree->statements[statement].callee;
    ets_edges edges = ets_edges_of_line(checker->flow, statement);
    for (; ets_code_of(checker, statement)->op == ETS_OP_TRIGGER_GLOBAL && edges.at < edges.end;
         edges.at++) {
        callee = handlers[edges.at->to].block == ets_block_of(checker, statement) ? edges.at->to
                                                                                  : callee;
    }
    return callee == ETS_NONE || checker->garbled[handlers[callee].block] ? ETS_NONE : callee;
}

/* Until it is done a handler keeps the facts that promise nothing, which is right for a cycle. */
static void summarise(ets_checker *checker, int index, bool *visited, int depth) {
    if (visited[index] || depth > MAX_CALL_DEPTH) {
        return;
    }
    visited[index] = true;
    const ets_handler *handler = &checker->tree->handlers[index];
    ets_blocking waiting = ETS_NEVER_BLOCKS;
    bool may_end_caller = false;
    bool may_abort = false;
    int at = handler->first_statement;
    for (; at < ets_end_of(handler); at++) {
        ets_blocking here = ets_waiting_of(checker, at);
        int callee = checker->callees[at];
        if (callee != ETS_NONE) {
            summarise(checker, callee, visited, depth + 1);
            const ets_handler_facts *called = &checker->facts[callee];
            may_end_caller =
                may_end_caller || called->may_end_caller || called->waiting != ETS_NEVER_BLOCKS;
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
    checker->facts[index] = (ets_handler_facts){waiting, may_end_caller, at};
}

/* Adds the handlers that one is certain to call, from the statement `from` on. */
static void add_certain_calls(const ets_checker *checker, ets_walk *walk, int handler, int from) {
    const ets_handler *caller = &checker->tree->handlers[handler];
    for (int at = caller->first_statement; at < ets_end_of(caller); at++) {
        const ets_instruction *instruction = ets_code_of(checker, at);
        if (at >= from && !ets_has_trait(instruction, ETS_TESTS)) {
            ets_walk_to(walk, checker->callees[at]);
        }
        if (ets_may_abort(instruction) || !ets_call_returns(checker, at)) {
            return;
        }
    }
}

static void find_times_of_starting(ets_checker *checker) {
    ets_flow *flow = checker->flow;
    ets_walk walk = ets_begin_walk(flow, ETS_AT_ONCE, true);
    ets_walk_to(&walk, ets_load_node(flow));
    for (int node = ets_walk_on(&walk); node != ETS_NONE; node = ets_walk_on(&walk)) {
        if (ets_is_handler_node(flow, node)) {
            checker->facts[node].at_load = true;
        }
    }

    walk = ets_begin_walk(flow, 0, false);
    for (int i = 0; i < checker->tree->handler_count; i++) {
        checker->facts[i].at_load |= !ets_is_complete(flow);
        if (ets_handles(checker->script, i, ETS_EVENT_SPAWN)) {
            add_certain_calls(checker, &walk, i, checker->facts[i].first_wait + 1);
        } else if (!ets_handles(checker->script, i, ETS_EVENT_TRIGGER)) {
            ets_walk_to(&walk, i);
        }
    }
    for (int handler = ets_walk_on(&walk); handler != ETS_NONE; handler = ets_walk_on(&walk)) {
        checker->facts[handler].after_load = true;
        add_certain_calls(checker, &walk, handler, 0);
    }
}

void ets_find_certainties(ets_checker *checker) {
    const ets_tree *tree = checker->tree;
    ets_arena *scratch = &checker->scratch;
    checker->callees = ets_arena_take(scratch, tree->statement_count, sizeof(int32_t));
    checker->facts = ets_arena_take(scratch, tree->handler_count, sizeof *checker->facts);
    bool *visited = ets_arena_zeroed(scratch, tree->handler_count, sizeof(bool));
    if (scratch->failed) {
        return;
    }
    for (int i = 0; i < tree->statement_count; i++) {
        checker->callees[i] = callee_of(checker, i);
    }
    for (int i = 0; i < tree->handler_count; i++) {
        checker->facts[i] = (ets_handler_facts){ETS_MAY_BLOCK, true};
    }
    for (int i = 0; i < tree->handler_count; i++) {
        summarise(checker, i, visited, 0);
    }
    find_times_of_starting(checker);
}
