/* Lines that never take effect, because of a wait before them or a move that is under way. */
#include "analysis/lint/startup.h"

enum { REMOVAL_MS = 100, CALLS_FOLLOWED = 8 };

/* The first statement from `at` on whose loss would show, or ETS_NONE. */
static int first_that_matters(const ets_checker *checker, int at, const ets_handler *handler) {
    for (; at < ets_end_of(handler); at++) {
        const ets_instruction *instruction = ets_code_of(checker, at);
        bool reaches_nothing = ets_is_trigger(instruction) &&
                               instruction->op != ETS_OP_TRIGGER_GLOBAL &&
                               checker->callees[at] == ETS_NONE;
        bool only_waits =
            !ets_writes(instruction, ~(uint32_t)ETS_NO_PART) && !ets_affects_flow(instruction);
        if (!reaches_nothing && !only_waits && instruction->op != ETS_OP_REMOVE) {
            return at;
        }
    }
    return ETS_NONE;
}

static void check_self_triggers(ets_checker *checker, const ets_handler *handler) {
    for (int at = handler->first_statement; at < ets_end_of(handler); at++) {
        int callee = ets_own_callee(checker, at);
        if (callee == ETS_NONE || checker->facts[callee].waiting != ETS_ALWAYS_BLOCKS) {
            continue;
        }
        int lost = first_that_matters(checker, at + 1, handler);
        if (lost != ETS_NONE) {
            const ets_statement *call = &checker->tree->statements[at];
            ets_draft *draft = ets_flag_line(checker, ETS_CODE_UNREACHABLE_CODE, lost, ETS_NONE,
                                             "this never runs: 'trigger %.60s %.60s' always waits, "
                                             "which ends this handler; move the trigger to the end",
                                             call->arguments[0].text, call->arguments[1].text);
            ets_add_note(draft, checker->tree->statements[checker->facts[callee].first_wait].span,
                         "it waits here, and an entity runs only one handler at a time");
            draft->cause = checker->tree->blocks[handler->block].name;
        }
        return;
    }
}

/* The least time that a statement takes. */
static int64_t least_duration(const ets_checker *checker, int statement) {
    const ets_instruction *instruction = ets_code_of(checker, statement);
    int64_t ms = instruction->operands[0].integer;
    if (ets_waiting_of(checker, statement) != ETS_ALWAYS_BLOCKS) {
        return 0;
    }
    ets_waiting waits = ets_effects_of(instruction)->waits;
    return waits == ETS_WAITS_PAST_MS  ? (ms / ETS_STANDARD_FRAME_MS + 1) * ETS_STANDARD_FRAME_MS
           : waits == ETS_WAITS_FOR_MS ? ms
                                       : 1;
}

/* The wait from `at` on that lasts past the entity's end, if anything of note follows; or ETS_NONE.
 * A handler that the entity starts on itself carries on in its place. */
static int fatal_wait(const ets_checker *checker, const ets_handler *handler, int at,
                      int64_t time_left) {
    ets_symbol own_name = checker->startup->blocks[handler->block].targetname;
    for (int calls = 0; at < ets_end_of(handler) && calls < CALLS_FOLLOWED;) {
        int callee = ets_own_callee(checker, at);
        if (callee != ETS_NONE && checker->facts[callee].waiting == ETS_ALWAYS_BLOCKS) {
            handler = &checker->tree->handlers[callee];
            at = handler->first_statement;
            calls++;
            continue;
        }
        const ets_instruction *instruction = ets_code_of(checker, at);
        if (instruction->op == ETS_OP_SET_STATE && instruction->operands[0].integer == own_name &&
            instruction->operands[1].integer != ETS_STATE_DEFAULT && time_left > 0) {
            break; /* a hidden entity's timer stands still */
        }
        time_left -= least_duration(checker, at);
        if (time_left < 0) {
            return first_that_matters(checker, at + 1, handler) == ETS_NONE ? ETS_NONE : at;
        }
        at++;
    }
    return ETS_NONE;
}

static void check_death(ets_checker *checker, const ets_handler *handler) {
    const ets_block_use *use = &checker->startup->blocks[handler->block];
    int wait = use->freed_class && !use->survives
                   ? fatal_wait(checker, handler, handler->first_statement, use->ms_after_death)
                   : ETS_NONE;
    if (wait == ETS_NONE) {
        return;
    }
    bool guessed = !checker->config->map;
    ets_draft *draft =
        ets_flag_line(checker, ETS_CODE_WAIT_AFTER_DEATH, wait, ETS_NONE,
                      guessed ? "if this entity is a %s, it is removed %s its death, and nothing "
                                "after this wait runs; wait in a handler of game_manager instead"
                              : "a %s is removed %s its death, so nothing after this wait runs; "
                                "wait in a handler of game_manager instead",
                      use->freed_class, use->ms_after_death > 0 ? "100 ms after" : "at");
    /* A construction that starts built has just the same handlers, and stays. */
    if (guessed && !ets_decides_round(checker, handler)) {
        ets_set_severity(draft, ETS_NOTE);
    }
}

static void check_removal(ets_checker *checker, const ets_handler *handler) {
    for (int at = ets_end_of(handler); at-- > handler->first_statement;) {
        if (ets_code_of(checker, at)->op != ETS_OP_REMOVE) {
            continue;
        }
        int wait = fatal_wait(checker, handler, at, REMOVAL_MS);
        if (wait != ETS_NONE) {
            ets_add_note(ets_flag_line(checker, ETS_CODE_WAIT_AFTER_REMOVE, wait, ETS_NONE,
                                       "this entity is gone 100 ms after 'remove', so nothing "
                                       "after this wait runs; put 'remove' last"),
                         checker->tree->statements[at].span, "it is removed here");
        }
        return;
    }
}

static void check_moves(ets_checker *checker, const ets_handler *handler) {
    int under_way = ETS_NONE;
    for (int at = handler->first_statement; at < ets_end_of(handler); at++) {
        const ets_instruction *instruction = ets_code_of(checker, at);
        if (ets_starts_move(instruction) && under_way != ETS_NONE) {
            ets_draft *draft = ets_flag_line(checker, ETS_CODE_MOVE_HELD_UP, at, ETS_NONE,
                                             "this move never happens: it only waits until the one "
                                             "before it is over; add 'wait' to that one");
            ets_add_note(draft, checker->tree->statements[under_way].span,
                         "this move has not finished");
        }
        if (ets_starts_move(instruction)) {
            under_way =
                under_way != ETS_NONE || instruction->flags & ETS_MOVE_WAITS ? ETS_NONE : at;
        } else if (ets_waiting_of(checker, at) != ETS_NEVER_BLOCKS ||
                   ets_writes(instruction, ETS_OWN_MOVE)) {
            under_way = ETS_NONE;
        }
    }
}

void ets_lint_lost_lines(ets_checker *checker) {
    for (int i = 0; i < checker->tree->handler_count; i++) {
        const ets_handler *handler = &checker->tree->handlers[i];
        check_self_triggers(checker, handler);
        check_moves(checker, handler);
        if (checker->config->frame_ms > 0) {
            continue; /* another game keeps its own time and frees its own entities */
        }
        check_removal(checker, handler);
        if (handler->event == &ets_events[ETS_EVENT_DEATH]) {
            check_death(checker, handler);
        }
    }
}
