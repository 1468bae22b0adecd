/* Packages: a .pk3 is a zip file, and a folder such as NAME.pk3dir counts as one too. As in the
 * game, paths inside ignore case, and `\` equals `/`.
 *
 * Errors are as in file.h. A message names an entry as "supply.pk3:maps/supply.script". */
#ifndef TOOLS_FORMATS_PK3_H
#define TOOLS_FORMATS_PK3_H

#include "etscript_analysis.h"
#include "tools/base/file.h"

/* No entry that unpacks to more is read, even a piece at a time. */
#define MAX_PK3_ENTRY_BYTES MEGABYTES(512)

typedef struct pk3_file pk3_file;

/* Whether a path ends in .pk3, .zip or .pk3dir. */
bool is_pk3_path(const char *path);

/* These return NULL on failure. The second borrows `bytes` until the package is closed. */
pk3_file *pk3_open(const char *path, char **error);
pk3_file *pk3_open_bytes(const char *name, const char *bytes, size_t length, char **error);
void pk3_close(pk3_file *pk3);

const char *pk3_path(const pk3_file *pk3);

/* Entries are files, never folders, numbered from 0 in order of name. Names use `/`. */
int pk3_entry_count(const pk3_file *pk3);
const char *pk3_entry_name(const pk3_file *pk3, int entry);

/* How messages name an entry; to be freed. */
char *pk3_entry_label(const pk3_file *pk3, int entry);

/* The entry with a path made as by printf, or ETS_NONE. */
int pk3_find(const pk3_file *pk3, const char *format, ...) PRINTF_LIKE(2, 3);

/* Like file_read. */
bool pk3_read(pk3_file *pk3, int entry, size_t limit, text_buffer *contents, char **error);

/* Hands an entry to `take` piece by piece, for one that is too large to hold. */
bool pk3_stream(pk3_file *pk3, int entry,
                void (*take)(void *user, const char *bytes, size_t length), void *user,
                char **error);

/* Adds the names of the package's maps, in order: those with a maps/NAME.bsp or, if there is none,
 * those with a script or entity text. */
void pk3_list_maps(const pk3_file *pk3, path_list *names);

/* The name, to be freed, of the map to use: `preferred` (which may be NULL) if the package has it,
 * or else its only map. Otherwise NULL, with a message that lists the maps. */
char *pk3_choose_map(const pk3_file *pk3, const char *preferred, char **error);

/* The script that the game would load for a map if it had only this package, or ETS_NONE. */
int pk3_find_script(const pk3_file *pk3, const char *map, bool last_man_standing,
                    ets_dialect dialect);

/* Where the game would find a map's entities: its .ent or .bsp, or ETS_NONE. */
int pk3_find_entities(const pk3_file *pk3, const char *map, ets_dialect dialect);

#endif
