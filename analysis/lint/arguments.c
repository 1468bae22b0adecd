/* Arguments that the game accepts, but not as they were meant. These lints go by the kinds in the
 * table of actions, so they hold for a host's actions too. */
#include "analysis/lint/startup.h"
#include "lang/actions.h"
#include "lang/vocabulary.h"
#include "vm/format/numbers.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

static bool check_team_name(ets_checker *checker, int statement, int index, const char *text) {
    int word = ets_word_index("axis allies allied ally", text);
    if (word == ETS_NONE) {
        return false;
    }
    ets_draft *draft = ets_flag_line(
        checker, ETS_CODE_TEAM_BY_NAME, statement, index,
        word > 0 ? "a team is a number, and '%s' reads as 0, which is Axis; write 1 for the Allies"
                 : "a team is a number; '%s' works only because any word reads as 0, so write 0",
        text);
    ets_set_severity(draft, word > 0 ? ETS_WARNING : ETS_NOTE);
    ets_add_sure_fix(draft, draft->finding.diagnostic.span, word > 0 ? "1" : "0");
    return true;
}

/* Whether what follows a number could only be meant as a comment, a full stop or the unit. */
static bool is_idle_tail(const char *tail) {
    return *tail == '/' || !tail[strspn(tail, ";,.)}\"'")] || ets_same_name(tail, "ms");
}

static void check_number(ets_checker *checker, int statement, int index) {
    const ets_argument *argument = &checker->tree->statements[statement].arguments[index];
    const char *text = argument->text;
    const char *digits = text + (*text == '-' || *text == '+');
    size_t whole = strspn(digits, DIGITS);
    const char *fraction = digits + whole + (digits[whole] == '.');
    size_t places = strspn(fraction, DIGITS);
    bool is_real = argument->kind == ETS_ARG_REAL;
    long long number = whole < 10 ? 0 : strtoll(text, NULL, 10);
    bool fits = is_real || (number >= INT32_MIN && number <= INT32_MAX);
    bool loses_fraction = !is_real && strspn(fraction, "0") < places;
    bool well_formed = whole + places > 0 && is_idle_tail(fraction + places) && fits;
    if ((well_formed && !loses_fraction) ||
        (argument->kind == ETS_ARG_TEAM && check_team_name(checker, statement, index, text))) {
        return;
    }
    const char *value = is_real
                            ? ets_arena_format(&checker->scratch, "%g", (double)ets_real_of(text))
                            : ets_arena_format(&checker->scratch, "%d",
                                               (int)ets_integer_in(checker->tree->dialect, text));
    ets_draft *draft = ets_flag_line(checker, ETS_CODE_MISREAD_NUMBER, statement, index,
                                     "the game reads '%.40s' as %s, because it %s", text, value,
                                     !fits         ? "does not fit in 32 bits"
                                     : well_formed ? "needs a whole number here"
                                                   : "needs a number here");
    /* Half a degree or unit is lost on nobody, but `wait 1.5` was meant in seconds. */
    const ets_instruction *instruction = ets_code_of(checker, statement);
    if (well_formed && !ets_has_cell(instruction) && !ets_has_trait(instruction, ETS_IS_WAIT)) {
        ets_set_severity(draft, ETS_NOTE);
        draft->cause = "fraction";
    }
}

static void check_respawn(ets_checker *checker, int statement) {
    const char *text = checker->tree->statements[statement].arguments[0].text;
    int32_t ms = ets_code_of(checker, statement)->operands[1].integer;
    if (ms < 1000 || ms % 1000 != 0) {
        ets_flag_line(checker, ETS_CODE_MISREAD_NUMBER, statement, 0,
                      "the game writes 000 after '%.40s' and reads that as %d ms between respawns; "
                      "write whole seconds",
                      text, (int)ms);
    }
}

/* The game draws only at a try between MIN and MAX, and divides by the fifties between them. */
static void check_random_wait(ets_checker *checker, int statement) {
    const ets_instruction *instruction = ets_code_of(checker, statement);
    int64_t least = instruction->operands[0].integer;
    int64_t most = instruction->operands[1].integer;
    if (most < least) {
        ets_flag_line(checker, ETS_CODE_ODD_VALUE, statement, 2,
                      "MAX is less than MIN, so this wait always lasts %d ms", (int)least);
    } else if (most - least < ETS_STANDARD_FRAME_MS && most >= 0 &&
               !(checker->startup->lines[statement] & ETS_LINE_FAULTED)) {
        /* The first frames of a round are twice as long, so there the load has the last word. */
        bool meets_a_frame = most / ETS_STANDARD_FRAME_MS * ETS_STANDARD_FRAME_MS >= least;
        bool certain = meets_a_frame && !checker->facts[instruction->handler].at_load;
        ets_draft *draft =
            ets_flag_line(checker, ETS_CODE_WAIT_RANDOM_CRASH, statement, ETS_NONE,
                          "wait random %s by zero: make MAX at least 50 more than MIN",
                          certain ? "divides" : "can divide");
        draft->failure = ETS_CRASHES;
        draft->ending = certain ? NULL : " at some values of sv_fps";
        ets_set_severity(draft, certain ? ETS_ERROR : ETS_WARNING);
    }
}

static void check_charge_time(ets_checker *checker, int statement) {
    static const char classes[] = "soldier medic engineer fieldops lieutenant covertops";
    const ets_operand *operands = ets_code_of(checker, statement)->operands;
    const char *class = checker->tree->statements[statement].arguments[1].text;
    if (ets_word_index(classes, class) == ETS_NONE) {
        ets_draft *draft = ets_flag_line(checker, ETS_CODE_ODD_VALUE, statement, 1,
                                         "'%.40s' is not a player class", class);
        draft->effect = "this line does nothing";
        ets_propose(checker, draft, ets_nearest_listed(checker, classes, class));
    } else if (operands[0].integer != ETS_AXIS && operands[0].integer != ETS_ALLIES) {
        ets_flag_line(
            checker, ETS_CODE_STRAY_WRITE, statement, 0,
            "the game does not check this team, and writes over other data; it must be 0 or 1");
    } else if (operands[2].real < 0 || operands[2].real > 1) {
        ets_flag_line(checker, ETS_CODE_ODD_VALUE, statement, 2,
                      "the game limits this factor to the range from 0 to 1");
    }
}

static void check_team(ets_checker *checker, int statement, int index) {
    const char *text = checker->tree->statements[statement].arguments[index].text;
    int32_t team = ets_integer_of(text);
    if (team != ETS_AXIS && team != ETS_ALLIES &&
        ets_code_of(checker, statement)->op != ETS_OP_SET_WINNER &&
        !ets_is_action(checker, statement, "wm_set_main_objective") &&
        !ets_is_action(checker, statement, "setchargetimefactor")) {
        ets_flag_line(checker, ETS_CODE_ODD_VALUE, statement, index,
                      "the teams are 0 (Axis) and 1 (Allies); the game reads %d as Allies",
                      (int)team);
    }
}

static void check_values(ets_checker *checker, int statement) {
    const ets_instruction *instruction = ets_code_of(checker, statement);
    const ets_statement *line = &checker->tree->statements[statement];
    if (instruction->op == ETS_OP_WAIT_RANDOM) {
        check_random_wait(checker, statement);
    } else if (instruction->op == ETS_OP_WAIT && instruction->operands[0].integer > 2000000000) {
        ets_flag_line(checker, ETS_CODE_ODD_VALUE, statement, 0,
                      "this wait is too long for the server's clock, so it ends at once");
    } else if (ets_starts_move(instruction) &&
               instruction->operands[instruction->op == ETS_OP_GO_TO_MARKER ? 1 : 2].real <= 0) {
        ets_flag_line(
            checker, ETS_CODE_ODD_VALUE, statement, ETS_NONE,
            "a move needs a speed greater than 0; nobody can say how long this one takes");
    } else if (instruction->op == ETS_OP_FINISH_MOVE) {
        ets_flag_line(checker, ETS_CODE_ODD_VALUE, statement, ETS_NONE,
                      "%s without arguments moves nothing", line->action->name);
    } else if (instruction->op == ETS_OP_NOTHING && *line->action->name == 'w') {
        ets_flag_line(
            checker, ETS_CODE_MISREAD_NUMBER, statement, ETS_NONE,
            "the game ignores a value that contains ';', '\\' or '\"', so this %s does nothing",
            line->action->name);
    } else if (instruction->op == ETS_OP_EFFECT &&
               ets_is_action(checker, statement, "setchargetimefactor")) {
        check_charge_time(checker, statement);
    }
}

static void flag_unquoted(ets_checker *checker, int statement, int first) {
    const ets_statement *line = &checker->tree->statements[statement];
    const ets_argument *message = &line->arguments[first];
    ets_span span = {message->span.start, line->span.end};
    ets_draft *draft =
        ets_flag(checker, ETS_CODE_UNQUOTED_MESSAGE, ets_block_of(checker, statement), span,
                 "players see only '%.60s': put the whole message in one pair of straight quotes",
                 message->text);
    draft->cause = "";
    const char *text = checker->tree->text + span.start;
    int length = (int)(span.end - span.start);
    if (!memchr(text, '"', (size_t)length)) {
        ets_add_fix(draft, span, ets_arena_format(checker->arena, "\"%.*s\"", length, text));
    }
}

bool ets_names_an_action(const char *word) {
    for (size_t i = 0; ets_action_at(i); i++) {
        if (strcmp(ets_action_at(i)->name, word) == 0) {
            return true;
        }
    }
    return false;
}

static void check_surplus(ets_checker *checker, int statement, int index) {
    const ets_statement *line = &checker->tree->statements[statement];
    const char *action = line->action->name;
    const char *word = line->arguments[index].text;
    bool is_word = ets_lower(*word) >= 'a' && ets_lower(*word) <= 'z';
    if (index > 0 && line->arguments[index - 1].kind == ETS_ARG_MESSAGE &&
        (is_word || !strchr(line->arguments[index - 1].text, ' '))) {
        flag_unquoted(checker, statement, index - 1);
        return;
    }
    const ets_action_row *row = ets_row_of(checker->script, line->action);
    if (row && row->refine == ets_refine_whole_name) {
        ets_flag_line(checker, ETS_CODE_SURPLUS_ARGUMENT, statement, index,
                      "%s reads the rest of its line as one name, and that includes '%.40s'",
                      action, word);
        return;
    }
    if (ets_names_an_action(word) &&
        (index + 1 < line->argument_count || strcmp(word, "wait") != 0)) {
        ets_flag_line(
            checker, ETS_CODE_SURPLUS_ARGUMENT, statement, index,
            "'%s' is read as an argument of %s and never runs; each action needs a line of its own",
            word, action);
        return;
    }
    if (index > 0 && ets_same_name(line->arguments[index - 1].text, "looping") &&
        ets_same_name(word, "forever")) {
        return; /* the sound does just that */
    }
    const char *options = line->action->options;
    const char *near = options && is_word ? ets_nearest_listed(checker, options, word) : NULL;
    near = near && *near >= 'a' && !ets_same_name(near, word) ? near : NULL;
    ets_draft *draft = ets_flag_line(
        checker, near ? ETS_CODE_SURPLUS_ARGUMENT : ETS_CODE_IGNORED_ARGUMENT, statement, index,
        "%s ignores '%.40s'%s", action, word,
        ets_code_of(checker, statement)->op == ETS_OP_REMOVE ? ": it always removes its own entity"
                                                             : "");
    draft->cause = near ? NULL : action;
    ets_propose(checker, draft, near);
}

void ets_lint_arguments(ets_checker *checker, int statement) {
    const ets_statement *line = &checker->tree->statements[statement];
    const ets_instruction *instruction = ets_code_of(checker, statement);
    bool reads_own_options = ets_has_trait(instruction, ETS_IS_DECLARED) && line->action->options;
    for (int i = 0; i < line->argument_count; i++) {
        const ets_argument *argument = &line->arguments[i];
        if (argument->kind == ETS_ARG_SURPLUS) {
            bool split_off = i > 0 && argument->span.start == argument[-1].span.start;
            bool in_comment = i > 0 && strstr(argument[-1].text, "//");
            if (!reads_own_options && !split_off && !in_comment) {
                check_surplus(checker, statement, i);
            }
            break;
        }
        if (instruction->op == ETS_OP_SET_RESPAWN) {
            check_respawn(checker, statement);
        } else if (ets_is_among(argument->kind, ETS_NUMBERS)) {
            check_number(checker, statement, i);
        }
        if (argument->kind == ETS_ARG_TEAM && !ets_has_trait(instruction, ETS_IS_DECLARED)) {
            check_team(checker, statement, i);
        }
    }
    check_values(checker, statement);
}
