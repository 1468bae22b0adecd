/* The actions, events and classes that a mod adds to the game's, declared in a text file.
 * docs/mods.md has the format. */
#ifndef TOOLS_FORMATS_MOD_FILE_H
#define TOOLS_FORMATS_MOD_FILE_H

#include "tools/files/file.h"

#define MAX_MOD_FILE_BYTES MEGABYTES(1)
enum { MAX_MOD_DECLARATIONS = 500 }; /* of each kind */

/* Empty when zeroed, and after a failure. It must outlive any script compiled with it. */
typedef struct {
    ets_dialect dialect;
    LIST(ets_action) actions;
    LIST(ets_event) events;
    LIST(ets_mod_class) classes;
    string_list lines; /* the text of all three lies in these */
} mod_file;

/* Whether `source` is the name of a mod whose file is built in, such as "etjump". */
bool is_shipped_mod(const char *source);

/* Reads a shipped mod's file, or else the file at that path; and then the dialect's own, if it has
 * one. `source` may be NULL. */
bool mod_file_read(const char *source, ets_dialect dialect, mod_file *mod, diagnostic_list *errors);
/* The same for each dialect. The file is opened once. */
bool mod_file_read_for_all(const char *source, mod_file mods[ETS_DIALECT_COUNT],
                           diagnostic_list *errors);

/* Adds to `mod`, in which what is declared already stays. `name` is for messages. */
bool mod_file_parse(const char *name, const char *bytes, size_t length, mod_file *mod,
                    diagnostic_list *errors);

ets_compile_options mod_compile_options(const mod_file *mod);

void mod_file_free(mod_file *mod);

#endif
