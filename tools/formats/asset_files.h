/* The small text files that ship with a map, read as the game reads them. Each reader adds what is
 * wrong to `problems`, which may be NULL. */
#ifndef TOOLS_FORMATS_ASSET_FILES_H
#define TOOLS_FORMATS_ASSET_FILES_H

#include "tools/files/reader.h"
#include "tools/formats/tokens.h"

typedef struct {
    const char *label;
    text_buffer text;
    token_reader tokens;
    const char *code; /* of its problems */
    diagnostic_list *problems;
    int problem_count;
    bool has_stopped; /* at a text that is left open */
} asset_reader;

/* asset_reader.c */
bool asset_open(asset_reader *self, const found_file *file, const char *code,
                diagnostic_list *problems, diagnostic_list *errors);
void asset_close(asset_reader *self);
void asset_problem(asset_reader *self, ets_severity severity, int line, const char *format, ...)
    PRINTF_LIKE(4, 5);
/* The next token. At a text that is left open it says so, with what is `lost`, and fails as at the
 * end. */
bool asset_next(asset_reader *self, const char *lost);
/* " (did you mean 'WORD'?)" for the nearest of some words to the last token, or ""; to be freed. */
char *asset_suggestion(const asset_reader *self, const char *const *words, size_t count);

static inline bool is_mark(const token_reader *tokens, const char *mark) {
    return !tokens->quoted && strcmp(tokens->text, mark) == 0;
}

/* A sound file that one of these files names. */
typedef struct {
    char *path;
    const char *label;
    int line;
} named_sound;

/* Empty when zeroed. Both readers also list what comes after a fault, as it is meant to be there.
 */
typedef struct {
    LIST(ets_pair) scripts; /* a name, and its first file or "" */
    LIST(const char *) speakers;
    LIST(named_sound) files;
    string_list strings;
} map_sounds;

void sound_scripts_read(const found_file *file, map_sounds *sounds, diagnostic_list *problems);
void speakers_read(const found_file *found, map_sounds *sounds, diagnostic_list *problems);
/* Returns its own copy of the path. */
const char *map_sounds_add(map_sounds *sounds, const char *path, const char *label, int line);
void map_sounds_free(map_sounds *sounds);

void arena_check(const found_file *found, const char *map, diagnostic_list *problems);

#endif
