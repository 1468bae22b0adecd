/* Looks and sound. Their arguments matter here only where they block or stop the server. */
#include "lang/actions.h"

#include <string.h>

enum { ANIMATION_FRAME_MS = 50 };

/* Whether help's text for the options, such as "[looping] [volume N]", has this keyword. */
static bool has_option(const char *options, const char *word) {
    size_t length = strlen(word);
    for (const char *at = options; (at = strpbrk(at, "[|")) != NULL; at++) {
        if (ets_name_begins(at + 1, word) && strchr("]| ", at[length + 1])) {
            return true;
        }
    }
    return false;
}

void ets_refine_options(ets_line *line) {
    for (; line->taken < line->count; line->taken++) {
        if (has_option(line->statement->action->options, ets_peek(line))) {
            line->arguments[line->taken].kind = ETS_ARG_KEYWORD;
        }
    }
}

static void pause_for(ets_line *line, int32_t ms) {
    line->instruction->op = ETS_OP_PAUSE;
    line->instruction->operands[0].integer = ms;
}

void ets_refine_playanim(ets_line *line) {
    static const ets_parameter time = {"MS", ETS_ARG_INTEGER};
    static const ets_parameter rate = {"FPS, after 'rate'", ETS_ARG_INTEGER};
    if (line->count < 2) {
        line->instruction->op = ETS_OP_NOTHING;
        return;
    }
    int64_t frames =
        (int64_t)line->instruction->operands[1].integer - line->instruction->operands[0].integer;
    bool looping = ets_take_keyword(line, "looping");
    if (line->compiler->dialect == ETS_LEGACY ? frames <= 0 : frames == 0 && looping) {
        ets_fail(line, ETS_CODE_BAD_ARGUMENT, 1, "playanim needs LAST to be greater than FIRST");
    }
    if (!looping && line->count > 2) {
        pause_for(line, (int32_t)(uint32_t)(frames * ANIMATION_FRAME_MS));
    } else if (looping && ets_take_keyword(line, "untilreachmarker")) {
        line->instruction->op = ETS_OP_PAUSE_FOR_MOVE;
    } else if (looping && !ets_take_keyword(line, "forever") && line->taken < line->count) {
        pause_for(line, ets_take(line, &time).integer);
    }
    if (ets_take_keyword(line, "rate")) {
        ets_take(line, &rate);
    }
}

void ets_refine_startanimation(ets_line *line) {
    bool starts_at_random = true;
    for (int i = line->taken; i < line->count; i++) {
        starts_at_random = starts_at_random && !ets_same_name(line->arguments[i].text, "norandom");
    }
    if (starts_at_random && line->instruction->operands[1].integer == 0) {
        ets_fail(line, ETS_CODE_BAD_ARGUMENT, 1,
                 "startanimation with 0 frames and without 'norandom' divides by zero");
    }
    ets_refine_options(line);
}

static void load_at_start(ets_line *line, unsigned flag, int count) {
    line->instruction->flags |= flag;
    for (int i = 0; i < count; i++) {
        line->instruction->operands[i].integer =
            ets_intern(line->compiler, line->arguments[i].text);
    }
}

void ets_refine_playsound(ets_line *line) {
    static const ets_parameter volume = {"VOLUME", ETS_ARG_INTEGER, true};
    load_at_start(line, ETS_LOADS_SOUND, 1);
    bool loops = false;
    int private_at = ETS_NONE;
    while (line->taken < line->count) {
        if (ets_take_keyword(line, "volume")) {
            ets_take(line, &volume);
        } else if (ets_take_keyword(line, "looping")) {
            loops = true;
        } else if ((ets_rules_of(line)->traits & ETS_HAS_PRIVATE_SOUNDS) &&
                   ets_take_keyword(line, "private")) {
            private_at = line->taken - 1;
        } else {
            line->taken++;
        }
    }
    if (loops && private_at != ETS_NONE) {
        ets_fail(line, ETS_CODE_BAD_ARGUMENT, private_at,
                 "a sound cannot be both private and looping");
    } else if (private_at != ETS_NONE &&
               line->compiler->handlers.items[line->statement->handler].event ==
                   &ets_events[ETS_EVENT_SPAWN]) {
        ets_fail(line, ETS_CODE_BAD_ARGUMENT, private_at,
                 "a private sound needs a player, and none sets off spawn");
    }
}

void ets_refine_changemodel(ets_line *line) {
    load_at_start(line, ETS_LOADS_MODEL, 1);
}

void ets_refine_remapshader(ets_line *line) {
    load_at_start(line, ETS_LOADS_SHADERS, 2);
}

void ets_refine_fog(ets_line *line) {
    static const ets_parameter colour[] = {
        {"bracket", ETS_ARG_KEYWORD, .words = "("},
        {"RED", ETS_ARG_REAL},
        {"GREEN", ETS_ARG_REAL},
        {"BLUE", ETS_ARG_REAL},
        {"bracket", ETS_ARG_KEYWORD, .words = ")"},
        {"DEPTH", ETS_ARG_REAL},
    };
    for (size_t i = 0; line->instruction->operands[0].integer == 0 && i < ETS_COUNT_OF(colour);
         i++) {
        const char *word = ets_peek(line);
        if (strpbrk(word, "()") && word[1]) {
            ets_fail(line, ETS_CODE_BAD_ARGUMENT, line->taken,
                     "setglobalfog needs a space on both sides of each bracket");
        }
        ets_take(line, &colour[i]);
    }
}

void ets_refine_fade_sounds(ets_line *line) {
    if (line->instruction->operands[1].integer == 0) {
        ets_fail(line, ETS_CODE_BAD_ARGUMENT, 1, "fadeallsounds needs a time other than 0");
    }
}

void ets_refine_fade_music(ets_line *line) {
    float volume = line->instruction->operands[0].real;
    char initial = *line->arguments[1].text;
    if (volume < 0 || volume >= 1) {
        ets_fail(line, ETS_CODE_BAD_ARGUMENT, 0,
                 "mu_fade needs VOLUME to be at least 0 and below 1, such as 0.99");
    } else if (initial < '0' || initial > '9') {
        ets_fail(line, ETS_CODE_BAD_ARGUMENT, 1, "mu_fade needs MS to begin with a digit");
    }
}

void ets_refine_bot_goal(ets_line *line) {
    static const ets_parameter level = {"N, after 'level'", ETS_ARG_INTEGER};
    while (line->taken < line->count && line->fault == ETS_NONE) {
        const char *word = ets_peek(line);
        if (!has_option(line->statement->action->options, word)) {
            ets_fail(line, ETS_CODE_BAD_ARGUMENT, line->taken, "%s does not know the word '%.40s'",
                     line->statement->action->name, word);
        } else if (ets_take_keyword(line, word) && ets_same_name(word, "level")) {
            ets_take(line, &level);
        }
    }
}
