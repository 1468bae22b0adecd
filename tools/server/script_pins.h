/* A league's config can pin one version of a script by its hash, and does not load with another. */
#ifndef TOOLS_SERVER_SCRIPT_PINS_H
#define TOOLS_SERVER_SCRIPT_PINS_H

#include "tools/base/diagnostic.h"

typedef struct {
    char text[41];
} script_hash;

script_hash hash_of_script(const char *text);

/* A checkout that converts line ends is the usual cause of a wrong hash, and is hard to see. */
bool matches_with_other_line_ends(const char *text, const char *hash);

typedef struct {
    const char *hash, *config;
    int line;
    int file; /* the config's number among the `files` of its folder */
} script_pin;

typedef struct {
    char *path;
    string_pool files; /* its configs, by file_identity */
    LIST(script_pin) all;
    string_list strings;
} pins_in_folder;

/* Those around the last script, kept for its neighbours. Empty when zeroed. */
typedef struct {
    pins_in_folder server, repository;
} script_pins;

/* Warns of each config that pins the old text of a script: beside it, or in the server or the
 * repository around it. */
void warn_of_pins(script_pins *pins, const char *path, const char *old_text, const char *new_text,
                  diagnostic_list *warnings);
void script_pins_free(script_pins *pins);

#endif
