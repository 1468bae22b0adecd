/* The winner, the defender and the end of the round. */
#include "analysis/lint/startup.h"

/* The first statement that writes one of the parts, from `at` to the end of its handler, or
 * ETS_NONE. */
static int next_of(const ets_checker *checker, const ets_handler *handler, int at, uint32_t parts) {
    for (; at < ets_end_of(handler); at++) {
        if (ets_opcodes[ets_code_of(checker, at)->op].writes & parts) {
            return at;
        }
    }
    return ETS_NONE;
}

static bool decides_itself(const ets_checker *checker, const ets_handler *handler) {
    return next_of(checker, handler, handler->first_statement, ETS_WINNER | ETS_ENDING) != ETS_NONE;
}

bool ets_rest_decides_round(const ets_checker *checker, int first) {
    const ets_handler *handler = &checker->tree->handlers[checker->tree->statements[first].handler];
    for (int at = first; at < ets_end_of(handler); at++) {
        int callee = checker->callees[at];
        if (callee != ETS_NONE && decides_itself(checker, &checker->tree->handlers[callee])) {
            return true;
        }
    }
    return next_of(checker, handler, first, ETS_WINNER | ETS_ENDING) != ETS_NONE;
}

bool ets_decides_round(const ets_checker *checker, const ets_handler *handler) {
    return handler->statement_count > 0 &&
           ets_rest_decides_round(checker, handler->first_statement);
}

static int timelimit_handler(const ets_checker *checker) {
    int block = checker->script->block_written[ETS_WORD_GAME_MANAGER];
    int handler = ets_select_trigger(checker->script, block, ETS_WORD_TIMELIMIT_HIT);
    return handler != ETS_NONE && *checker->tree->handlers[handler].parameters ? handler : ETS_NONE;
}

static void check_timelimit_handler(ets_checker *checker, int index) {
    const ets_handler *handler = &checker->tree->handlers[index];
    int wait = checker->facts[index].first_wait;
    int end = next_of(checker, handler, handler->first_statement, ETS_ENDING);
    if (end != ETS_NONE) {
        bool twice = checker->tree->dialect != ETS_LEGACY && end < wait;
        ets_draft *draft =
            ets_flag_line(checker, ETS_CODE_ENDROUND_AT_TIMELIMIT, end, ETS_NONE,
                          "the game ends the round itself after timelimit_hit; %s%s",
                          twice ? ets_title_of(checker) : "",
                          twice ? " ends and scores it twice, so remove this line"
                                : "this ends it a second time, which ET: Legacy ignores");
        ets_set_severity(draft, twice ? ETS_WARNING : ETS_NOTE);
        ets_add_fix(draft, draft->finding.diagnostic.span, "");
    }
    int late = next_of(checker, handler, wait, ETS_WINNER);
    if (late != ETS_NONE) {
        ets_add_note(ets_flag_line(checker, ETS_CODE_WINNER_TOO_LATE, late, ETS_NONE,
                                   "the round ends as soon as timelimit_hit waits, so this winner "
                                   "does not count; move it above the wait"),
                     checker->tree->statements[wait].span, "it waits here");
    }
}

static void check_order(ets_checker *checker, const ets_handler *handler) {
    int end = next_of(checker, handler, handler->first_statement, ETS_ENDING);
    int late = end == ETS_NONE ? ETS_NONE : next_of(checker, handler, end, ETS_WINNER);
    if (late != ETS_NONE) {
        ets_add_note(ets_flag_line(checker, ETS_CODE_WINNER_TOO_LATE, late, ETS_NONE,
                                   "this winner is set after wm_endround, so it does not count; "
                                   "move it above wm_endround"),
                     checker->tree->statements[end].span, "the round ends here");
    }
}

/* Whether play can change the winner or the defender other than in ending the round. */
static bool changes_in_play(const ets_checker *checker, ets_opcode op, bool at_timelimit) {
    int on_time = timelimit_handler(checker);
    for (int i = 0; i < checker->tree->statement_count; i++) {
        const ets_instruction *instruction = ets_code_of(checker, i);
        if (instruction->op == op && instruction->operands[0].integer != ETS_NO_TEAM &&
            !(checker->startup->lines[i] & ETS_LINE_RAN) &&
            (at_timelimit || instruction->handler != on_time) &&
            (instruction->handler == on_time ||
             next_of(checker, &checker->tree->handlers[instruction->handler], i, ETS_ENDING) ==
                 ETS_NONE)) {
            return true;
        }
    }
    return false;
}

static void flag_no_winner(ets_checker *checker, int statement) {
    bool changes = changes_in_play(checker, ETS_OP_SET_WINNER, false);
    ets_draft *draft = ets_flag_line(checker, ETS_CODE_NO_DEFAULT_WINNER, statement, ETS_NONE,
                                     "while the winner is -1, the time limit does not end the "
                                     "round and timelimit_hit does not run; %s",
                                     changes ? "the round goes on until the script sets a winner"
                                             : "set the team that wins when time runs out");
    ets_set_severity(draft, changes ? ETS_NOTE : ETS_WARNING);
}

static int last_that_ran(const ets_checker *checker, ets_opcode op) {
    for (int i = checker->tree->statement_count; i-- > 0;) {
        if (ets_code_of(checker, i)->op == op && (checker->startup->lines[i] & ETS_LINE_RAN)) {
            return i;
        }
    }
    return ETS_NONE;
}

static void check_defender(ets_checker *checker, const ets_round *round) {
    int stated = last_that_ran(checker, ETS_OP_SET_DEFENDER);
    int place = round->winner_statement != ETS_NONE ? round->winner_statement : stated;
    if (round->winner == round->defender || place == ETS_NONE ||
        changes_in_play(checker, ETS_OP_SET_DEFENDER, true) ||
        changes_in_play(checker, ETS_OP_SET_WINNER, true)) {
        return;
    }
    const char *winner = ets_team_title(round->winner);
    const char *defender = ets_team_title(round->defender);
    ets_draft *draft = ets_flag_line(
        checker, ETS_CODE_DEFENDER_MISMATCH, place, ETS_NONE,
        "%s win when time runs out, but %s; in stopwatch, a win by %s then sets no time to beat",
        winner,
        stated == ETS_NONE
            ? "without 'wm_set_defending_team 1' Axis are the defenders"
            : ets_arena_format(&checker->scratch, "%s are set as the defenders", defender),
        defender);
    if (stated != ETS_NONE && stated != place) {
        ets_add_note(draft, checker->tree->statements[stated].span, "they are set here");
    }
}

/* The lines that name a winner in play, and whether any others make up for what the start lacks. */
typedef struct {
    int first_for[2]; /* by team, or ETS_NONE */
    bool has_ending, is_set_by_itself, is_unsure;
} winner_lines;

static winner_lines find_winner_lines(const ets_checker *checker) {
    winner_lines found = {{ETS_NONE, ETS_NONE}};
    int on_time = timelimit_handler(checker);
    found.is_set_by_itself = on_time != ETS_NONE &&
                             ets_decides_round(checker, &checker->tree->handlers[on_time]) &&
                             !decides_itself(checker, &checker->tree->handlers[on_time]);
    for (int i = checker->tree->statement_count; i-- > 0;) {
        const ets_instruction *at = ets_code_of(checker, i);
        found.is_unsure |= at->op == ETS_OP_TRAP || ets_effects_of(at) == &ets_any_opcode;
        found.has_ending |= (ets_opcodes[at->op].writes & ETS_ENDING) && at->handler != on_time;
        if (at->op != ETS_OP_SET_WINNER) {
            continue;
        }
        if (at->handler == on_time || ets_handles(checker->script, at->handler, ETS_EVENT_SPAWN) ||
            (checker->startup->lines[i] & ETS_LINE_RAN)) {
            found.is_set_by_itself = true;
        } else if (at->operands[0].integer != ETS_NO_TEAM) {
            found.first_for[at->operands[0].integer] = i;
        }
    }
    return found;
}

static void check_winner_lines(ets_checker *checker, ets_team on_time) {
    winner_lines found = find_winner_lines(checker);
    int change = found.first_for[ets_enemy_of(on_time)];
    if (change == ETS_NONE || found.is_unsure || checker->any_garbled) {
        return;
    }
    if (!found.is_set_by_itself) {
        ets_flag_line(checker, ETS_CODE_NO_DEFAULT_WINNER, change, ETS_NONE,
                      "no spawn handler has a wm_setwinner, and this winner is kept over a "
                      "restart, so the %s then also win when time runs out; "
                      "write 'wm_setwinner 0' in the spawn handler of game_manager",
                      ets_team_title(ets_enemy_of(on_time)));
    }
    if (!found.has_ending && found.first_for[on_time] == ETS_NONE) {
        ets_flag_line(checker, ETS_CODE_NO_ENDROUND, change, ETS_NONE,
                      "this makes the %s the winner for good, but no wm_endround follows, so the "
                      "round goes on to the time limit; add one",
                      ets_team_title(ets_enemy_of(on_time)));
    }
}

void ets_lint_round(ets_checker *checker) {
    if (ets_facts_of(checker->tree->dialect)->has_no_winner) {
        return;
    }
    for (int i = 0; i < checker->tree->handler_count; i++) {
        check_order(checker, &checker->tree->handlers[i]);
    }
    int on_time = timelimit_handler(checker);
    if (on_time != ETS_NONE) {
        check_timelimit_handler(checker, on_time);
    }
    const ets_round *round = &checker->startup->round;
    if (checker->startup->faulted || checker->config->frame_ms > 0 ||
        round->gametype == ETS_GAMETYPE_LAST_MAN_STANDING) {
        return;
    }
    if (round->phase == ETS_ENDED_BY_SCRIPT && round->ms == 0) {
        ets_flag_line(checker, ETS_CODE_ENDROUND_AT_LOAD, round->end_statement, ETS_NONE,
                      "this ends the round while the map loads; on a newly started server the "
                      "intermission then never begins");
    } else if (round->phase != ETS_RUNNING || round->timelimit <= 0) {
        return;
    } else if (round->winner != ETS_NO_TEAM) {
        check_defender(checker, round);
        if (last_that_ran(checker, ETS_OP_SET_TIMELIMIT) != ETS_NONE) {
            check_winner_lines(checker, round->winner);
        }
    } else if (round->winner_statement != ETS_NONE) {
        flag_no_winner(checker, round->winner_statement);
    }
}
