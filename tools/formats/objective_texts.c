#include "tools/formats/map_file.h"
#include "tools/formats/tokens.h"

#define MAX_OBJDATA_BYTES MEGABYTES(1)

/* A `*` breaks the line in the game's menus. */
static char *as_one_line(const char *text) {
    text_buffer line = {0};
    bool gap = false;
    for (; *text; text++) {
        if (*text == '*' || (unsigned char)*text <= ' ') {
            gap = line.length > 0;
        } else {
            text_add(&line, gap ? " " : "");
            text_add_bytes(&line, text, 1);
            gap = false;
        }
    }
    return text_take(&line);
}

/* Reads the word after a keyword, and returns where the text that follows belongs, or NULL. */
static char **read_place(token_reader *tokens, objective_texts *texts) {

    ets_team team = same_name(tokens->text, "wm_objective_axis_desc")     ? ETS_AXIS
                    : same_name(tokens->text, "wm_objective_allied_desc") ? ETS_ALLIES
                                                                          : ETS_NO_TEAM;
    if (team == ETS_NO_TEAM || !tokens_next(tokens)) {
        return NULL;
    }
    long number = strtol(tokens->text, NULL, 10);
    return number >= 1 && number <= ETS_OBJECTIVE_COUNT ? &texts->objectives[team][number - 1]
                                                        : NULL;
}

bool objective_texts_read(const found_file *file, objective_texts *texts, diagnostic_list *errors) {
    SCOPED text_buffer text = {0};
    bool read = read_found_file(file, MAX_OBJDATA_BYTES, &text, errors);
    token_reader tokens;
    tokens_open(&tokens, text.bytes, text.length);
    while (tokens_next(&tokens)) {
        char **place = read_place(&tokens, texts);
        if (place && tokens_next(&tokens)) {
            free(*place);
            *place = as_one_line(tokens.text);
        }
    }
    return read;
}

void objective_texts_free(objective_texts *texts) {
    for (int team = ETS_AXIS; team <= ETS_ALLIES; team++) {
        for (int i = 0; i < ETS_OBJECTIVE_COUNT; i++) {
            free(texts->objectives[team][i]);
        }
    }

    *texts = (objective_texts){0};
}
