/* Packages: a .pk3 is a zip file, and a folder such as NAME.pk3dir counts as one too. As in the
 * game, paths inside ignore case, and `\` equals `/`. */
#ifndef TOOLS_FILES_PK3_H
#define TOOLS_FILES_PK3_H

#include "tools/files/file.h"

typedef struct {
    char *name; /* with `/` */
    uint64_t size;
    uint64_t index;       /* its place in the zip file's directory, or in `loose_files` */
    const char *obstacle; /* why the game cannot unpack it, and what to do; or NULL */
} pk3_entry;

typedef struct {
    char *path;
    bool is_zip; /* and not a folder */
    string_list loose_files;
    LIST(pk3_entry) entries; /* its files, in order of name */
} pk3_file;

/* Whether a path ends in .pk3, .zip or .pk3dir. */
bool is_pk3_path(const char *path);
pk3_file *pk3_open(const char *path, diagnostic_list *errors);
void pk3_close(pk3_file *pk3);
/* NULL if there is none. `name` uses `/`. */
const pk3_entry *pk3_find(const pk3_file *pk3, const char *name);

#endif
