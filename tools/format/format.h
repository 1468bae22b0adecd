/* Lays a script out in the one style of docs/commands.md. Only white space changes. */
#ifndef TOOLS_FORMAT_FORMAT_H
#define TOOLS_FORMAT_FORMAT_H

#include "tools/load/loaded_map.h"
#include "tools/server/script_pins.h"

/* What may be changed. The game skips other bytes too, but to people those are letters. */
#define WHITE_SPACE " \t\r\n\v\f"

/* Why the game could not load a script, which must then be left alone; or NULL. With
 * a map, a block that no entity reads may be broken. */
const ets_diagnostic *find_load_obstacle(const loaded_map *loaded);

/* Adds the new text of a script that was compiled with `language`, as far as its first NUL. It
 * compiles that again, and fails if the game would read it in any other way. */
bool format_script(const ets_script *script, const ets_compile_options *language,
                   text_buffer *result);

/* What to tell the user then. */
#define CANNOT_KEEP_MEANING \
    "this script is left as it is: a new layout might change how the game reads it"

/* ---- Files (format_files.c) ----------------------------------------------------------------- */

typedef enum { FORMAT_SAME, FORMAT_CHANGED, FORMAT_REFUSED, FORMAT_OUTCOME_COUNT } format_outcome;

/* Fill in the fields before `counts` in a zeroed one. */
typedef struct {
    const round_setup *options; /* without a script */
    bool writes;
    diagnostic_list *errors; /* files that cannot be read or written */
    void *user;
    /* `remarks` says why a script is refused, or which configs pin the old text of one. */
    void (*on_script)(void *user, const char *path, format_outcome outcome,
                      const diagnostic_list *remarks);

    int counts[FORMAT_OUTCOME_COUNT];
    string_pool seen;
    script_pins pins;
    kept_files kept;
} formatter;

/* A script, or every script in a folder. */
void format_path(formatter *self, const char *path);
void formatter_free(formatter *self);

#endif
