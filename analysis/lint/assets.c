/* Sounds, speakers and objective texts that a script names, and that the map's files lack. */
#include "analysis/lint/startup.h"

#include <string.h>

/* ---- Sounds --- */

bool ets_is_sound_file(const char *name) {
    return ets_name_contains(name, ".wav") || ets_name_contains(name, ".ogg");
}

static size_t folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) + 1 : 0;
}

static size_t stem_length(const char *path) {
    const char *dot = strrchr(path + folder_length(path), '.');
    return dot ? (size_t)(dot - path) : strlen(path);
}

static bool begin_alike(const char *a, const char *b, size_t length) {
    for (; length > 0 && ets_lower(*a) == ets_lower(*b); length--, a++) {
        b++;
    }
    return length == 0;
}

/* The game's own files lie in these, and cannot be seen from the map. */
static bool is_stock_folder(const char *path) {
    static const char *const folders[] = {"sound/chat/",    "sound/items/",    "sound/menu/",
                                          "sound/misc/",    "sound/movers/",   "sound/music/",
                                          "sound/player/",  "sound/vehicles/", "sound/vo/general/",
                                          "sound/weapons/", "sound/world/"};
    for (size_t i = 0; i < ETS_COUNT_OF(folders); i++) {
        if (ets_name_begins(path, folders[i])) {
            return true;
        }
    }
    return false;
}

static bool is_beside(const char *file, const char *path, size_t folder) {
    return begin_alike(file, path, folder) && folder_length(file) == folder;
}

/* The game tries .ogg for .wav, and the reverse. */
static bool has_sound_file(const ets_assets *assets, const char *path) {
    size_t stem = stem_length(path);
    bool is_tried = ets_is_sound_file(path) || !path[stem];
    for (size_t i = 0; is_tried && i < assets->sound_file_count; i++) {
        const char *file = assets->sound_files[i];
        if (begin_alike(file, path, stem) && stem_length(file) == stem) {
            return true;
        }
    }
    return false;
}

bool ets_lacks_sound_file(const ets_assets *assets, const char *path, const char **nearest) {
    if (is_stock_folder(path) || has_sound_file(assets, path)) {
        return false;
    }
    size_t folder = folder_length(path);
    ets_nearest near = {.word = path + folder};
    bool ships_folder = false;
    for (size_t i = 0; i < assets->sound_file_count && (nearest || !ships_folder); i++) {
        if (is_beside(assets->sound_files[i], path, folder)) {
            ships_folder = true;
            ets_nearest_offer(&near, assets->sound_files[i] + folder);
        }
    }
    if (nearest) {
        *nearest = near.best ? near.best - folder : NULL;
    }
    return ships_folder;
}

static const ets_pair *find_sound_script(const ets_assets *assets, const char *name) {
    for (size_t i = 0; i < assets->sound_script_count; i++) {
        if (ets_same_name(assets->sound_scripts[i].key, name)) {
            return &assets->sound_scripts[i];
        }
    }
    return NULL;
}

static bool loops(const ets_statement *line) {
    for (int i = 1; i < line->argument_count; i++) {
        if (ets_same_name(line->arguments[i].text, "looping")) {
            return true;
        }
    }
    return false;
}

static void check_sound_script(ets_checker *checker, int statement, int argument) {
    const ets_assets *assets = checker->assets;
    const ets_statement *line = &checker->tree->statements[statement];
    ets_nearest nearest = {.word = line->arguments[argument].text};
    const ets_pair *found = find_sound_script(assets, nearest.word);
    if (ets_is_action(checker, statement, "playsound") && loops(line)) {
        ets_draft *draft = ets_flag_line(
            checker, ETS_CODE_LOOPING_SOUND_SCRIPT, statement, argument,
            "a looping sound must be a .wav or .ogg file, and '%.80s' is not", nearest.word);
        draft->effect = "nobody hears it";
        ets_propose(checker, draft,
                    found && *found->value ? ets_arena_format(checker->arena, "%s", found->value)
                                           : NULL);
        return;
    }
    if (found || !assets->has_sound_scripts || ets_name_begins(nearest.word, "axis_hq_") ||
        ets_name_begins(nearest.word, "allies_hq_")) {
        return;
    }
    for (size_t i = 0; i < assets->sound_script_count && checker->comparisons_left > 0; i++) {
        ets_compare_name(checker, &nearest, assets->sound_scripts[i].key);
    }
    ets_draft *draft = ets_flag_line(checker, ETS_CODE_MISSING_SOUND, statement, argument,
                                     "the map's .sounds file has no '%.80s'", nearest.word);
    draft->effect = "nobody hears it";
    draft->cause = nearest.best ? NULL : "";
    ets_propose(checker, draft, nearest.best);
}

static void check_sound(ets_checker *checker, int statement, int argument) {
    const char *name = checker->tree->statements[statement].arguments[argument].text;
    const char *nearest = NULL;
    if (!ets_is_sound_file(name) && !strpbrk(name, "/\\")) {
        check_sound_script(checker, statement, argument);
    } else if (name[0] && name[1] == ':') {
        ets_flag_line(checker, ETS_CODE_MISSING_SOUND, statement, argument,
                      "the game cannot open '%.100s'; write the path from sound/ on", name);
    } else if (ets_lacks_sound_file(checker->assets, name,
                                    checker->comparisons_left > 0 ? &nearest : NULL)) {
        checker->comparisons_left =
            ets_max(checker->comparisons_left - (int)checker->assets->sound_file_count, 0);
        ets_draft *draft = ets_flag_line(checker, ETS_CODE_MISSING_SOUND, statement, argument,
                                         "the map has no file '%.100s'", name);
        draft->effect = "nobody hears it";
        ets_propose(checker, draft, nearest);
    }
}

static void check_speaker(ets_checker *checker, int statement) {
    const ets_assets *assets = checker->assets;
    ets_nearest nearest = {.word = checker->tree->statements[statement].arguments->text};
    for (size_t i = 0; i < assets->speaker_count; i++) {
        if (ets_same_name(assets->speakers[i], nearest.word)) {
            return;
        }
    }
    for (size_t i = 0; i < assets->speaker_count; i++) {
        ets_compare_name(checker, &nearest, assets->speakers[i]);
    }
    ets_draft *draft =
        ets_flag_line(checker, ETS_CODE_MISSING_SPEAKER, statement, 0,
                      "no speaker in the map's .sps file has the targetname '%.60s'", nearest.word);
    draft->effect = "this line does nothing";
    draft->cause = nearest.word;
    ets_propose(checker, draft, nearest.best);
}

/* ---- Objective texts --- */

static void check_texts(ets_checker *checker, int statement, int count) {
    const uint8_t *texts = checker->assets->texts;
    for (int number = 1; number <= ETS_OBJECTIVE_COUNT; number++) {
        bool axis_has = texts[ETS_AXIS] >> (number - 1) & 1;
        bool allies_have = texts[ETS_ALLIES] >> (number - 1) & 1;
        if (number <= count && !(axis_has && allies_have)) {
            ets_draft *draft =
                ets_flag_line(checker, ETS_CODE_MISSING_TEXT, statement, 0,
                              "the map's .objdata has no text for objective %d%s", number,
                              axis_has      ? " of the Allies"
                              : allies_have ? " of the Axis"
                                            : "");
            draft->effect = "players see \"No Information Supplied\"";
            draft->cause = "";
            return;
        }
        if (number > count && (axis_has || allies_have)) {
            ets_flag_line(checker, ETS_CODE_OBJECTIVE_COUNT, statement, 0,
                          "the map's .objdata has a text for objective %d, but the limbo menu "
                          "shows only these %d",
                          number, count);
            return;
        }
    }
}

static void check_status(ets_checker *checker, int statement, int count) {
    const ets_assets *assets = checker->assets;
    int number = ets_code_of(checker, statement)->operands[0].integer;
    if (number > count) {
        bool has_text = (assets->texts[ETS_AXIS] | assets->texts[ETS_ALLIES]) >> (number - 1) & 1;
        ets_draft *draft = ets_flag_line(checker, ETS_CODE_OBJECTIVE_COUNT, statement, 0,
                                         "there are only %d objectives", count);
        draft->effect =
            ets_arena_format(&checker->scratch, "the limbo menu never shows number %d", number);
        draft->cause = "status";
        ets_set_severity(draft, assets->has_texts && !has_text ? ETS_WARNING : ETS_NOTE);
    }
}

static void check_objectives(ets_checker *checker) {
    const ets_assets *assets = checker->assets;
    int counting = ETS_NONE;
    int count = 0;
    for (int i = 0; i < checker->tree->statement_count; i++) {
        const ets_instruction *at = ets_code_of(checker, i);
        if (ets_is_action(checker, i, "wm_number_of_objectives")) {
            int number = at->op == ETS_OP_SET_OBJECTIVE_COUNT ? at->operands[0].integer
                                                              : ETS_OBJECTIVE_COUNT;
            counting = number > count ? i : counting;
            count = ets_max(count, number);
        }
    }
    int manager = checker->script->block_written[ETS_WORD_GAME_MANAGER];
    if (counting == ETS_NONE && manager != ETS_NONE && !checker->any_garbled &&
        (assets->texts[ETS_AXIS] || assets->texts[ETS_ALLIES])) {
        ets_flag(checker, ETS_CODE_OBJECTIVE_COUNT, manager,
                 checker->tree->blocks[manager].name_span,
                 "there is no wm_number_of_objectives, so the limbo menu shows none of the texts "
                 "in the map's .objdata; add it to the spawn handler");
    }
    if (counting != ETS_NONE && assets->has_texts &&
        ets_code_of(checker, counting)->op == ETS_OP_SET_OBJECTIVE_COUNT) {
        check_texts(checker, counting, count);
    }
    for (int i = 0; counting != ETS_NONE && i < checker->tree->statement_count; i++) {
        if (ets_code_of(checker, i)->op == ETS_OP_SET_OBJECTIVE) {
            check_status(checker, i, count);
        }
    }
}

void ets_lint_assets(ets_checker *checker) {
    for (int i = 0; i < checker->tree->statement_count; i++) {
        const ets_statement *line = &checker->tree->statements[i];
        if (ets_code_of(checker, i)->op == ETS_OP_TRAP || !line->action ||
            line->argument_count == 0 || ets_is_action(checker, i, "wm_removeteamvoiceannounce")) {
            continue;
        }
        for (int argument = 0; argument < line->argument_count; argument++) {
            if (line->arguments[argument].kind == ETS_ARG_SOUND) {
                check_sound(checker, i, argument);
            }
        }
        if (checker->assets->has_speakers &&
            ets_word_index("togglespeaker enablespeaker disablespeaker", line->action->name) !=
                ETS_NONE) {
            check_speaker(checker, i);
        }
    }
    check_objectives(checker);
}
