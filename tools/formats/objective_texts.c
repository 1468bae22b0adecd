#include "tools/formats/asset_files.h"
#include "tools/formats/map_file.h"

#define LOST "later objectives have no text"

static const char *const keywords[] = {[ETS_AXIS] = "wm_objective_axis_desc",
                                       [ETS_ALLIES] = "wm_objective_allied_desc",
                                       "wm_mapdescription"};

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

static bool read_description(asset_reader *file) {
    static const char *const teams[] = {"axis", "allied", "neutral"};
    if (!asset_next(file, LOST)) {
        return false;
    }
    if (!FIND_ROW(team, teams, same_name(*team, file->tokens.text))) {
        asset_problem(file, ETS_WARNING, file->tokens.line,
                      "the game skips this description: it is for axis, allied or neutral, and not "
                      "for '%.40s'",
                      file->tokens.text);
    }
    return asset_next(file, LOST);
}

static bool read_objective(asset_reader *file, char **texts) {
    int line = file->tokens.line;
    long number =
        asset_next(file, LOST) && !file->tokens.quoted ? strtol(file->tokens.text, NULL, 10) : 0;
    if ((number < 1 || number > ETS_OBJECTIVE_COUNT) && !file->has_stopped) {
        asset_problem(file, ETS_WARNING, line,
                      "this needs the objective's number, from 1 to %d; the game stops reading "
                      "here, and " LOST,
                      ETS_OBJECTIVE_COUNT);
        return false;
    }
    if (!asset_next(file, LOST)) {
        return false;
    }
    if (texts[number - 1]) {
        asset_problem(file, ETS_WARNING, line,
                      "this replaces the team's earlier text for objective %ld; should it have "
                      "another number?",
                      number);
    }
    free(texts[number - 1]);
    texts[number - 1] = as_one_line(file->tokens.text);
    return true;
}

bool objective_texts_check(const found_file *found, objective_texts *texts,
                           diagnostic_list *problems, diagnostic_list *errors) {
    SCOPED_BY(asset_close) asset_reader file = {0};
    bool is_read = asset_open(&file, found, "objdata-fault", problems, errors);
    objective_texts own = {0};
    bool goes_on = true;
    for (int skipped_line = 0, keyword_line = 0; goes_on && asset_next(&file, LOST);) {
        const char *const *keyword = FIND_ROW(each, keywords, same_name(*each, file.tokens.text));
        if (keyword) {
            keyword_line = file.tokens.line;
            goes_on = keyword - keywords > ETS_ALLIES
                          ? read_description(&file)
                          : read_objective(&file, own.objectives[keyword - keywords]);
        } else if (file.tokens.line != skipped_line) {
            bool follows_text = file.tokens.line == keyword_line;
            SCOPED char *suggestion = asset_suggestion(&file, keywords, COUNT_OF(keywords));
            skipped_line = file.tokens.line;
            asset_problem(&file, ETS_WARNING, skipped_line,
                          follows_text ? "the game skips '%.40s'%s and the rest of this line; put "
                                         "the whole text in one pair of straight quotes"
                                       : "the game does not know '%.40s'%s, and skips it",
                          file.tokens.text, suggestion);
        }
    }
    objective_texts_free(texts);
    *texts = own;
    texts->is_flawed = file.problem_count > 0;
    return is_read;
}

bool objective_texts_read(const found_file *file, objective_texts *texts, diagnostic_list *errors) {
    return objective_texts_check(file, texts, NULL, errors);
}

void objective_texts_free(objective_texts *texts) {
    for (int team = ETS_AXIS; team <= ETS_ALLIES; team++) {
        for (int i = 0; i < ETS_OBJECTIVE_COUNT; i++) {
            free(texts->objectives[team][i]);
        }
    }
    *texts = (objective_texts){0};
}
