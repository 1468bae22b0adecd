/* The actions that name other entities, write an entity's keys, or move it. */
#include "lang/actions.h"
#include "lang/parser.h"
#include "vm/format/keys.h"

#include <string.h>

enum { MAX_PAIRS = 64 };

static const ets_parameter length_parameter = {"N, after 'length'", ETS_ARG_INTEGER};

/* The name is the whole rest of the line, so a surplus word spoils it. */
void ets_refine_whole_name(ets_line *line) {
    if (line->count > 1 || (line->count == 1 && strchr(line->arguments[0].text, ' '))) {
        line->instruction->operands[0].integer =
            ets_intern(line->compiler, ets_stored_text(line->compiler, line->statement));
    }
}

void ets_refine_short_name(ets_line *line) {
    line->instruction->operands[0].integer = ets_short_name(line, 0);
}

void ets_refine_pairs(ets_line *line) {
    for (int i = 0; i < line->count; i++) {
        line->arguments[i].kind = i % 2 == 0 ? ETS_ARG_KEY : ETS_ARG_VALUE;
    }
    const char *action = line->statement->action->name;
    if (line->count % 2 != 0) {
        ets_fail(line, ETS_CODE_MISSING_ARGUMENT, line->count - 1,
                 "%s has no value for the key '%.40s'", action,
                 line->arguments[line->count - 1].text);
    } else if (line->count > 2 * MAX_PAIRS && line->instruction->op != ETS_OP_DELETE) {
        ets_fail(line, ETS_CODE_BAD_ARGUMENT, 2 * MAX_PAIRS, "%s takes at most %d keys", action,
                 MAX_PAIRS);
    }
    line->instruction->operands[0].integer = line->compiler->bodies.count;
    ETS_APPEND(line->compiler->arena, line->compiler->bodies, line->instruction->statement);
}

void ets_refine_delete(ets_line *line) {
    const ets_dialect_row *rules = ets_rules_of(line);
    ets_dialect dialect = line->compiler->dialect;
    ets_refine_pairs(line);
    if (rules->traits & ETS_DELETE_WAITS) {
        line->instruction->op = ETS_OP_DELETE_OR_WAIT;
    }
    for (int i = 0; i < line->count && line->fault == ETS_NONE; i += 2) {
        const char *key = line->arguments[i].text;
        if (ets_delete_compares(dialect, key) || (rules->traits & ETS_DELETE_IGNORES_OTHER_KEYS)) {
            continue;
        }
        ets_fail(line, ETS_CODE_BAD_ARGUMENT, i, "delete cannot compare the key '%.40s'%s%s", key,
                 rules->delete_keys ? "; use one of: " : "",
                 rules->delete_keys ? rules->delete_keys : "");
        ets_nearest nearest = {.word = key};
        for (size_t k = 0; ets_key_at(k) && !ets_is_flooded(line->compiler); k++) {
            const char *name = ets_key_at(k)->name;
            ets_nearest_offer(&nearest, ets_delete_compares(dialect, name) ? name : NULL);
        }
        ets_suggest(line->compiler, line->fault, line->arguments[i].span, nearest);
    }
}

/* Reads the next argument as one of the options of a move, or passes over it. */
static bool take_option(ets_line *line, const char *keyword, unsigned flag) {
    bool found = ets_take_keyword(line, keyword);
    line->instruction->flags |= found ? flag : 0;
    return found;
}

void ets_refine_gotomarker(ets_line *line) {
    static const ets_parameter relative = {"MARKER, after 'relative'", ETS_ARG_MARKER};
    while (line->taken < line->count) {
        if (ets_take_keyword(line, "relative")) {
            line->instruction->operands[2] = ets_take(line, &relative);
        } else if (!take_option(line, "wait", ETS_MOVE_WAITS) &&
                   !take_option(line, "accel", ETS_MOVE_EASES) &&
                   !take_option(line, "deccel", ETS_MOVE_EASES) &&
                   !ets_take_keyword(line, "turntotarget")) {
            line->taken++;
        }
    }
}

/* The row has no parameters of its own, since the direction may be one word or two. */
void ets_refine_followspline(ets_line *line) {
    static const ets_parameter direction = {"DIRECTION", ETS_ARG_INTEGER};
    static const ets_parameter spline = {"SPLINE", ETS_ARG_SPLINE};
    static const ets_parameter speed = {"SPEED", ETS_ARG_REAL};
    static const ets_parameter angle = {"FROM or TO, after 'roll'", ETS_ARG_INTEGER};
    ets_instruction *instruction = line->instruction;
    const ets_parameter *first = &direction;
    if (take_option(line, "accum", ETS_DIRECTION_IN_CELL)) {
        first = &ets_accum_indexes[ETS_OWN_ACCUM];
    } else if (take_option(line, "globalaccum", ETS_DIRECTION_IN_CELL)) {
        first = &ets_accum_indexes[ETS_GLOBAL_ACCUM];
        instruction->scope = ETS_GLOBAL_ACCUM;
    }
    instruction->operands[0] = ets_take(line, first);
    instruction->operands[1] = ets_take(line, &spline);
    instruction->operands[2] = ets_take(line, &speed);
    while (line->taken < line->count) {
        if (ets_take_keyword(line, "length")) {
            ets_take(line, &length_parameter);
        } else if (ets_take_keyword(line, "roll")) {
            ets_take(line, &angle);
            ets_take(line, &angle);
        } else if (!take_option(line, "wait", ETS_MOVE_WAITS) &&
                   !ets_take_keyword(line, "dampin") && !ets_take_keyword(line, "dampout")) {
            line->taken++;
        }
    }
}

void ets_refine_followpath(ets_line *line) {
    while (line->taken < line->count) {
        if (ets_take_keyword(line, "length")) {
            ets_take(line, &length_parameter);
        } else if (!take_option(line, "wait", ETS_MOVE_WAITS)) {
            line->taken++;
        }
    }
}

void ets_refine_faceangles(ets_line *line) {
    line->taken--;
    if (!take_option(line, "gototime", ETS_TURN_LASTS_THE_MOVE)) {
        line->taken++;
    }
    if (!take_option(line, "accel", ETS_MOVE_EASES)) {
        take_option(line, "deccel", ETS_MOVE_EASES);
    }
}

/* Some dialects also take a brush model's number, which only the compiled map could refute. */
void ets_refine_brush_model(ets_line *line) {
    if ((ets_rules_of(line)->traits & ETS_NUMBERS_BRUSH_MODELS) &&
        *line->arguments[0].text == '*') {
        line->arguments[0].kind = ETS_ARG_MODEL;
        line->instruction->op = ETS_OP_EFFECT;
    }
    ets_refine_options(line);
}

void ets_refine_disablemessage(ets_line *line) {
    if (line->compiler->dialect != ETS_LEGACY && line->count == 0) {
        ets_fail(line, ETS_CODE_MISSING_ARGUMENT, ETS_NONE,
                 "disablemessage is missing its argument NAME");
    }
}
