/* Waits, triggers, the console, and the actions that set up and decide a round. */
#include "lang/actions.h"
#include "vm/format/numbers.h"

#include <string.h>

void ets_refine_wait(ets_line *line) {
    static const ets_parameter shortest = {"MIN", ETS_ARG_INTEGER};
    static const ets_parameter longest = {"MAX", ETS_ARG_INTEGER};
    line->taken = 0;
    if (ets_take_keyword(line, "random")) {
        line->instruction->op = ETS_OP_WAIT_RANDOM;
        line->instruction->operands[0] = ets_take(line, &shortest);
        line->instruction->operands[1] = ets_take(line, &longest);
    }
}

void ets_refine_trigger(ets_line *line) {
    const char *target = line->arguments[0].text;
    ets_instruction *instruction = line->instruction;
    if (ets_same_name(target, "self")) {
        instruction->op = ETS_OP_TRIGGER_SELF;
    } else if (ets_same_name(target, "global")) {
        instruction->op = ETS_OP_TRIGGER_GLOBAL;
    } else if (ets_same_name(target, "player") || ets_same_name(target, "activator")) {
        instruction->op = ETS_OP_NOTHING;
    }
    if (instruction->op == ETS_OP_TRIGGER) {
        instruction->operands[ETS_NAME_OPERAND].integer = ets_short_name(line, 0);
    } else {
        line->arguments[0].kind = ETS_ARG_KEYWORD;
    }
    instruction->operands[ETS_TRIGGER_OPERAND].integer = ets_short_name(line, 1);
}

void ets_refine_one_frame(ets_line *line) {
    line->instruction->operands[0].integer = 1;
}

/* Cameras are for players. Any other entity waits for ever, without reading its arguments. */
void ets_refine_camera(ets_line *line) {
    line->instruction->operands[0].integer = INT32_MAX;
}

void ets_refine_print(ets_line *line) {
    const char *first = line->arguments[0].text;
    line->instruction->operands[0].integer = *first == '/' ? ets_integer_of(first + 1) : 0;
    for (int i = 0; i < line->count; i++) {
        line->arguments[i].kind = ETS_ARG_TEXT;
    }
}

/* The game stores the last argument's text in a string that cannot hold these characters. */
void ets_refine_stored_text(ets_line *line) {
    if (strpbrk(line->arguments[line->taken - 1].text, "\\;\"")) {
        line->instruction->op = ETS_OP_NOTHING;
    }
}

void ets_refine_timelimit(ets_line *line) {
    line->instruction->operands[1].integer =
        ets_integer_in(line->compiler->dialect, line->arguments[0].text);
}

/* The game makes milliseconds by writing 000 after the text, so 2.5 seconds become 2 ms. */
static void read_respawn(ets_line *line, ets_team team) {
    ets_compiler *compiler = line->compiler;
    const char *text = ets_arena_format(&compiler->scratch, "%s000", line->arguments[0].text);
    line->instruction->operands[0].integer = team;
    line->instruction->operands[1].integer = ets_integer_in(compiler->dialect, text);
}

void ets_refine_axis_respawn(ets_line *line) {
    read_respawn(line, ETS_AXIS);
}

void ets_refine_allied_respawn(ets_line *line) {
    read_respawn(line, ETS_ALLIES);
}

/* It matters to players only, unless the team is missing: that is fatal if the name is found. */
void ets_refine_main_objective(ets_line *line) {
    if (line->compiler->dialect != ETS_LEGACY) {
        return;
    }
    if (line->count == 0) {
        ets_fail(line, ETS_CODE_MISSING_ARGUMENT, ETS_NONE,
                 "wm_set_main_objective is missing its argument NAME");
    } else if (line->count == 1) {
        line->instruction->op = ETS_OP_SET_MAIN_OBJECTIVE;
        line->instruction->operands[0].integer =
            ets_intern(line->compiler, line->arguments[0].text);
    }
}

/* False if the first argument is at fault. */
static bool require_team(ets_line *line) {
    int32_t team = line->instruction->operands[0].integer;
    bool is_team = team == ETS_AXIS || team == ETS_ALLIES;
    if (!is_team) {
        ets_fail(line, ETS_CODE_BAD_ARGUMENT, 0, "%s needs TEAM to be 0 or 1, not '%.40s'",
                 line->statement->action->name, line->arguments[0].text);
    }
    return is_team;
}

void ets_refine_hq_status(ets_line *line) {
    if (!require_team(line)) {
        line->instruction->flags |= ETS_TRAP_NEEDS_MANAGER;
    }
}

void ets_refine_icon(ets_line *line) {
    if (line->compiler->dialect != ETS_LEGACY && line->instruction->operands[0].integer > 7) {
        ets_fail(line, ETS_CODE_BAD_ARGUMENT, 0, "%s has only the icons 0 to 7",
                 ets_rules_of(line)->facts.title);
    }
}

void ets_refine_team_voice(ets_line *line) {
    if (ets_rules_of(line)->traits & ETS_CHECKS_VOICE_TEAM) {
        require_team(line);
    }
}

void ets_refine_voice(ets_line *line) {
    bool legacy = line->compiler->dialect == ETS_LEGACY;
    const char *ours = legacy ? "SYS_NeedFieldops" : "SYS_NeedLT";
    const char *theirs = legacy ? "SYS_NeedLT" : "SYS_NeedFieldops";
    if (ets_same_name(line->arguments[1].text, theirs)) {
        ets_fail(line, ETS_CODE_BAD_ARGUMENT, 1, "this version of the game has no message %s",
                 theirs);
        ets_suggest(line->compiler, line->fault, line->arguments[1].span,
                    (ets_nearest){theirs, ours, 1, .has_rival = true});
    }
}

static void read_gun_rule(ets_line *line, bool leaving) {
    const char *flag = line->arguments[0].text;
    line->instruction->operands[0].integer = leaving;
    line->instruction->operands[1].integer =
        ets_word_index("yes on", flag) != ETS_NONE || ets_integer_of(flag) != 0;
}

void ets_refine_gun_entry(ets_line *line) {
    read_gun_rule(line, false);
}

void ets_refine_gun_exit(ets_line *line) {
    read_gun_rule(line, true);
}
