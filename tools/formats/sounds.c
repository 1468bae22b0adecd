/* sound/scripts/NAME.sounds and sound/maps/NAME.sps. */
#include "tools/formats/asset_files.h"

enum { MAX_SPEAKERS = 256, MAX_SPEAKER_NAME_BYTES = 31 };

static const char *keep_token(map_sounds *sounds, const asset_reader *file) {
    return string_list_keep(&sounds->strings, copy_text(file->tokens.text));
}

const char *map_sounds_add(map_sounds *sounds, const char *path, const char *label, int line) {
    char *own = (char *)string_list_keep(&sounds->strings, copy_text(path));
    use_forward_slashes(own);
    LIST_ADD(sounds->files,
             (named_sound){own, string_list_keep(&sounds->strings, copy_text(label)), line});
    return own;
}

static const char *add_file(map_sounds *sounds, const asset_reader *file) {
    return map_sounds_add(sounds, file->tokens.text, file->label, file->tokens.line);
}

void map_sounds_free(map_sounds *sounds) {
    free(sounds->scripts.items);
    free((void *)sounds->speakers.items);
    free(sounds->files.items);
    string_list_free(&sounds->strings);
    *sounds = (map_sounds){0};
}

/* ---- Sound scripts --- */

#define DROPS "; every player is dropped as the map loads"

typedef struct {
    asset_reader file;
    map_sounds *sounds;
    char word[MAX_TOKEN_BYTES + 1]; /* the one before, if it may be a name; or "" */
    int word_line;
    int open_line; /* of the entry that is being read, or 0 */
} script_reader;

static ets_pair *last_entry(const script_reader *self) {
    return &self->sounds->scripts.items[self->sounds->scripts.count - 1];
}

static void fail_once(script_reader *self, int line, const char *fault, const char *name) {
    if (self->file.problem_count == 0) {
        asset_problem(&self->file, ETS_ERROR, line, "'%.60s' %s in %s" DROPS, name, fault,
                      path_basename(self->file.label));
    }
}

static void open_entry(script_reader *self) {
    if (self->open_line) {
        fail_once(self, self->open_line, "has no '}'", last_entry(self)->key);
    } else if (!*self->word) {
        fail_once(self, self->file.tokens.line, "has no name before it", "{");
    }
    self->open_line = self->word_line;
    LIST_ADD(self->sounds->scripts,
             (ets_pair){string_list_keep(&self->sounds->strings, copy_text(self->word)), ""});
}

static void close_entry(script_reader *self) {
    if (!self->open_line) {
        fail_once(self, self->file.tokens.line, "closes nothing", "}");
    } else if (!*last_entry(self)->value) {
        asset_problem(
            &self->file, ETS_WARNING, self->open_line,
            "'%.60s' has no line 'sound FILE', so a player's game crashes when it is played",
            last_entry(self)->key);
    }
    self->open_line = 0;
}

void sound_scripts_read(const found_file *file, map_sounds *sounds, diagnostic_list *problems) {
    script_reader self = {.sounds = sounds, .word_line = 1};
    token_reader *tokens = &self.file.tokens;
    asset_open(&self.file, file, "sounds-fault", problems, problems);
    while (tokens_next(tokens)) {
        bool is_word = !is_mark(tokens, "{") && !is_mark(tokens, "}");
        if (!is_word) {
            (*tokens->text == '{' ? open_entry : close_entry)(&self);
        } else if (self.open_line && same_name(self.word, "sound")) {
            const char *path = add_file(sounds, &self.file);
            last_entry(&self)->value = *last_entry(&self)->value ? last_entry(&self)->value : path;
        } else if (!self.open_line && *self.word) {
            fail_once(&self, self.word_line, "has no '{' after it", self.word);
        }
        memcpy(self.word, is_word ? tokens->text : "", is_word ? tokens->length + 1 : 1);
        self.word_line = tokens->line;
    }
    if (self.open_line) {
        fail_once(&self, self.open_line, "has no '}'", last_entry(&self)->key);
    }
    asset_close(&self.file);
}

/* ---- Speakers --- */

#define LOST "this speaker and all after it are missing"

static const struct {
    const char *name;
    int values;
    const char *words[3]; /* that it may be, if not any */
} speaker_keys[] = {
    {"noise", 1},
    {"origin", 3},
    {"targetname", 1},
    {"looped", 1, {"no", "on", "off"}},
    {"broadcast", 1, {"no", "global", "nopvs"}},
    {"wait", 1},
    {"random", 1},
    {"volume", 1},
    {"range", 1},
};

static bool expect(asset_reader *file, const char *word) {
    if (asset_next(file, LOST) && same_name(file->tokens.text, word)) {
        return true;
    }
    if (!file->has_stopped) {
        asset_problem(file, ETS_WARNING, file->tokens.line, "the game needs '%s' here, so " LOST,
                      word);
    }
    return false;
}

static bool read_speaker_key(asset_reader *file) {
    const char *names[COUNT_OF(speaker_keys)];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        names[i] = speaker_keys[i].name;
    }
    const __typeof__(*speaker_keys) *key =
        FIND_ROW(each, speaker_keys, same_name(each->name, file->tokens.text));
    if (!key) {
        SCOPED char *suggestion = asset_suggestion(file, names, COUNT_OF(names));
        asset_problem(file, ETS_WARNING, file->tokens.line,
                      same_name(file->tokens.text, "speakerDef")
                          ? "a '}' is missing before '%.40s'%s, so " LOST
                          : "a speaker has no key '%.40s'%s, so " LOST,
                      file->tokens.text, suggestion);
        return false;
    }
    for (int i = 0; i < key->values; i++) {
        if (!asset_next(file, LOST)) {
            return false;
        }
        if (file->tokens.quoted ? key->values > 1 : strchr(file->tokens.text, '/') != NULL) {
            asset_problem(file, ETS_WARNING, file->tokens.line, "%s needs %s, so " LOST, key->name,
                          key->values > 1 ? "three numbers without quotes" : "its path in quotes");
            return false;
        }
    }
    if (same_name(key->name, "targetname") && file->tokens.length > MAX_SPEAKER_NAME_BYTES) {
        asset_problem(
            file, ETS_WARNING, file->tokens.line,
            "the game cuts this name to %d letters, so a script cannot switch the speaker",
            MAX_SPEAKER_NAME_BYTES);
    }
    if (key->words[0] && !FIND_ROW(word, key->words, same_name(*word, file->tokens.text))) {
        asset_problem(file, ETS_WARNING, file->tokens.line,
                      "%s takes %s, %s or %s, and not '%.40s', so " LOST, key->name, key->words[0],
                      key->words[1], key->words[2], file->tokens.text);
        return false;
    }
    return true;
}

static void check_speakers(asset_reader *file) {
    bool goes_on = expect(file, "speakerScript") && expect(file, "{");
    for (int count = 1; goes_on && asset_next(file, LOST) && !is_mark(&file->tokens, "}");
         count++) {
        if (count > MAX_SPEAKERS || !same_name(file->tokens.text, "speakerDef")) {
            asset_problem(file, ETS_WARNING, file->tokens.line,
                          count > MAX_SPEAKERS ? "the game has room for 256 speakers, so " LOST
                                               : "the game needs 'speakerDef' here, so " LOST);
            return;
        }
        int line = file->tokens.line;
        bool has_noise = false;
        goes_on = expect(file, "{");
        while (goes_on && asset_next(file, LOST) && !is_mark(&file->tokens, "}")) {
            has_noise |= same_name(file->tokens.text, "noise");
            goes_on = read_speaker_key(file);
        }
        if (goes_on && !has_noise && !file->has_stopped) {
            asset_problem(file, ETS_WARNING, line,
                          "this speaker is silent; give it a line noise \"FILE\"");
        }
    }
}

void speakers_read(const found_file *found, map_sounds *sounds, diagnostic_list *problems) {
    SCOPED_BY(asset_close) asset_reader file = {0};
    if (!asset_open(&file, found, "speakers-fault", problems, problems)) {
        return;
    }
    check_speakers(&file);
    tokens_open(&file.tokens, file.text.bytes, file.text.length);
    while (tokens_next(&file.tokens)) {
        if (same_name(file.tokens.text, "noise") && tokens_next(&file.tokens)) {
            add_file(sounds, &file);
        } else if (same_name(file.tokens.text, "targetname") && tokens_next(&file.tokens)) {
            LIST_ADD(sounds->speakers, keep_token(sounds, &file));
        }
    }
}
