/* Triggers that reach nothing, and those that never end. */
#include "analysis/lint/startup.h"

#define DOES_NOTHING "this line does nothing"

/* A handler that nothing else triggers is the likelier aim of a slip, so those are tried first. */
static const char *near_handler(ets_checker *checker, int statement, int block, const char *name) {
    const ets_block *owner = &checker->tree->blocks[block];
    ets_nearest nearest = {.word = name};
    for (int called = 0; called < 2 && !nearest.best; called++) {
        for (int i = owner->first_handler; i < owner->first_handler + owner->handler_count; i++) {
            const ets_handler *handler = &checker->tree->handlers[i];
            if (handler->event == &ets_events[ETS_EVENT_TRIGGER] &&
                ets_is_called(checker, i) == called &&
                i != checker->tree->statements[statement].handler) {
                (called ? ets_compare_name : ets_compare)(checker, &nearest, handler->parameters);
            }
        }
    }
    return nearest.best;
}

static void flag_missing_handler(ets_checker *checker, int statement, int argument, int block) {
    const char *name = checker->tree->statements[statement].arguments[argument].text;
    const char *near = near_handler(checker, statement, block, name);
    ets_draft *draft = ets_flag_line(
        checker, near ? ETS_CODE_MISSPELT_TRIGGER : ETS_CODE_MISSING_HANDLER, statement, argument,
        "'%.60s' has no handler 'trigger %.60s'", checker->tree->blocks[block].name, name);
    draft->effect = DOES_NOTHING;
    ets_propose(checker, draft, near);
    draft->cause = near ? NULL : "";
}

static void flag_missing_block(ets_checker *checker, int statement, int argument) {
    const ets_instruction *instruction = ets_code_of(checker, statement);
    const char *name = checker->tree->statements[statement].arguments[argument].text;
    if (ets_word_index("self global", name) != ETS_NONE) {
        ets_draft *draft =
            ets_flag_line(checker, ETS_CODE_MISSING_BLOCK, statement, argument,
                          "trigger_if_equal reads '%s' as the name of a block", name);
        draft->effect = DOES_NOTHING;
        const char *own = checker->tree->blocks[ets_block_of(checker, statement)].name;
        ets_propose(checker, draft, ets_same_name(name, "self") ? own : NULL);
        return;
    }
    /* A block that has the very handler may differ in a number too. */
    ets_nearest nearest = {.word = name};
    for (int i = 0; i < checker->tree->block_count && checker->comparisons_left > 0; i++) {
        ets_nearest trial = nearest;
        ets_compare(checker, &trial, checker->tree->blocks[i].name);
        if (trial.best != nearest.best && !checker->garbled[i] &&
            ets_select_trigger(checker->script, i,
                               instruction->operands[ETS_TRIGGER_OPERAND].integer) != ETS_NONE) {
            nearest = trial;
        }
    }
    ets_draft *draft = ets_flag_line(checker, ETS_CODE_MISSING_BLOCK, statement, argument,
                                     "there is no block '%.60s'", name);
    draft->effect = DOES_NOTHING;
    ets_propose(checker, draft, nearest.best);
}

static void check_target(ets_checker *checker, int statement) {
    const ets_instruction *instruction = ets_code_of(checker, statement);
    int argument = instruction->op == ETS_OP_TRIGGER_IF_EQUAL ? 3 : 0;
    ets_symbol name = instruction->operands[ETS_NAME_OPERAND].integer;
    if (instruction->op == ETS_OP_TRIGGER_GLOBAL) {
        ets_symbol trigger = instruction->operands[ETS_TRIGGER_OPERAND].integer;
        ets_edges edges = ets_edges_of_line(checker->flow, statement);
        if (edges.at == edges.end && ets_is_complete(checker->flow) && !checker->any_garbled) {
            ets_flag_line(checker, ETS_CODE_MISSING_HANDLER, statement, 1,
                          "no block has a handler 'trigger %.60s', so " DOES_NOTHING,
                          ets_name_of(checker, trigger))
                ->cause = "";
        }
        return;
    }
    int block = instruction->op == ETS_OP_TRIGGER_SELF ? ets_block_of(checker, statement)
                                                       : checker->script->block_written[name];
    if (block != ETS_NONE && !checker->garbled[block]) {
        flag_missing_handler(checker, statement, argument + 1, block);
    } else if (block == ETS_NONE && !checker->any_garbled &&
               !(checker->startup->symbols[name] & ETS_IS_NEW_NAME)) {
        flag_missing_block(checker, statement, argument);
    }
}

/* The trigger from which a handler is sure not to come back unharmed, if it surely gets there. */
static int last_sure_call(const ets_checker *checker, int index) {
    const ets_handler *handler = &checker->tree->handlers[index];
    for (int at = handler->first_statement; at < ets_end_of(handler); at++) {
        const ets_instruction *instruction = ets_code_of(checker, at);
        if (ets_may_abort(instruction) || ets_waiting_of(checker, at) != ETS_NEVER_BLOCKS ||
            ets_has_body(instruction)) {
            break;
        }
        if (!ets_call_returns(checker, at)) {
            int block = checker->tree->handlers[checker->callees[at]].block;
            bool certain = !ets_has_trait(instruction, ETS_TESTS) &&
                           (checker->startup->blocks[block].has_entity || block == handler->block);
            return certain ? at : ETS_NONE;
        }
    }
    return ETS_NONE;
}

static void flag_cycle(ets_checker *checker, int closing_call) {
    if (checker->startup->gave_up && (checker->startup->lines[closing_call] & ETS_LINE_RAN)) {
        return; /* the start-up has run into it */
    }
    int callee = checker->callees[closing_call];

    bool direct = checker->tree->statements[closing_call].handler == callee;
    ets_draft *draft =
        ets_flag_line(checker, ETS_CODE_ENDLESS_RECURSION, closing_call, ETS_NONE,
                      "this trigger starts %s again and again: add a wait or an abort before it",
                      direct ? "its own handler" : "the handler that led here");
    draft->failure = ETS_STOPS;
    if (!direct) {
        ets_add_note(draft, ets_header_of(&checker->tree->handlers[callee]),
                     "the loop begins here");
    }
}

/* Whether a line can do nothing to accums but write one itself, and may let the handler go on. */
static bool is_self_contained(const ets_checker *checker, int statement) {
    const ets_instruction *at = ets_code_of(checker, statement);
    ets_edges edges = ets_edges_of_line(checker->flow, statement);
    bool starts = ets_is_trigger(at) && ets_is_complete(checker->flow)
                      ? edges.at < edges.end
                      : ets_effects_of(at)->starts != ETS_STARTS_NOTHING;
    return !starts && ets_waiting_of(checker, statement) == ETS_NEVER_BLOCKS && !ets_has_body(at) &&
           !ets_has_trait(at, ETS_IS_DECLARED) && at->op != ETS_OP_ABORT;
}

/* Two cases of one switch: trigger_if_equal on one cell, with different numbers. */
static bool exclude_each_other(const ets_instruction *a, const ets_instruction *b) {
    return a->op == ETS_OP_TRIGGER_IF_EQUAL && b->op == a->op && a->scope == b->scope &&
           a->operands[0].integer == b->operands[0].integer &&
           a->operands[1].integer != b->operands[1].integer;
}

/* Tests that have let a handler reach its own trigger do so again, unless something has changed. */
static void check_guards(ets_checker *checker, int index) {
    const ets_handler *handler = &checker->tree->handlers[index];
    int at = handler->first_statement;
    while (at < ets_end_of(handler) && checker->callees[at] != index) {
        at++;
    }
    if (at == ets_end_of(handler)) {
        return;
    }
    for (int before = handler->first_statement; before < at; before++) {
        if (!is_self_contained(checker, before) &&
            !exclude_each_other(ets_code_of(checker, before), ets_code_of(checker, at))) {
            return;
        }
    }
    if (last_sure_call(checker, index) != at && !(checker->startup->lines[at] & ETS_LINE_RAN) &&
        ets_tests_stay_the_same(checker, handler->first_statement, at)) {
        ets_flag_line(checker, ETS_CODE_ENDLESS_RECURSION, at, ETS_NONE,
                      "this trigger starts its own handler again and again, because the tested "
                      "values never change: add a wait before it")
            ->failure = ETS_STOPS;
    }
}

/* Each handler has one such call at most, so a walk from any of them ends or closes a cycle. */
static void find_cycles(ets_checker *checker) {
    int count = checker->tree->handler_count;
    int *walk_of = ets_arena_zeroed(&checker->scratch, count, sizeof *walk_of);
    for (int first = 0; walk_of && first < count; first++) {
        for (int handler = first; walk_of[handler] == 0;) {
            walk_of[handler] = first + 1;
            int call = last_sure_call(checker, handler);
            if (call == ETS_NONE) {
                break;
            }
            handler = checker->callees[call];
            if (walk_of[handler] == first + 1) {
                flag_cycle(checker, call);
            }
        }
    }
}

void ets_lint_triggers(ets_checker *checker) {
    const ets_tree *tree = checker->tree;

    for (int i = 0; i < tree->statement_count; i++) {
        if (ets_is_trigger(ets_code_of(checker, i)) && checker->callees[i] == ETS_NONE) {
            check_target(checker, i);
        }
    }
    find_cycles(checker);
    for (int i = 0; i < tree->handler_count; i++) {
        check_guards(checker, i);
    }
}
