/* The actions that a mod adds to the game's, declared in a text file. docs/mods.md has the format.
 * */
#ifndef TOOLS_FORMATS_MOD_ACTIONS_H
#define TOOLS_FORMATS_MOD_ACTIONS_H

#include "tools/files/file.h"

#define MAX_MOD_ACTIONS_BYTES MEGABYTES(1)
enum { MAX_MOD_ACTIONS = 500 };

/* Empty when zeroed, and after a failure. It must outlive any script compiled with it. */
typedef struct {
    LIST(ets_action) actions;
    string_list lines; /* the actions' text lies in these */
} mod_actions;

/* Whether `source` is the name of a mod whose file is built in, such as "etjump". */
bool is_shipped_mod(const char *source);

/* Reads a shipped mod's file, or else the file at that path. A NULL `source` declares nothing. */
bool mod_actions_read(const char *source, mod_actions *mod, diagnostic_list *errors);

/* `name` is for messages. */
bool mod_actions_parse(const char *name, const char *bytes, size_t length, mod_actions *mod,
                       diagnostic_list *errors);

ets_compile_options mod_compile_options(const mod_actions *mod, ets_dialect dialect);

void mod_actions_free(mod_actions *mod);

#endif
