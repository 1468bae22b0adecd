/* Where a server looks for files: loose ones and packages, of a mod and of etmain. */
#ifndef TOOLS_SERVER_SEARCH_PATH_H
#define TOOLS_SERVER_SEARCH_PATH_H

#include "tools/files/source.h"
#include "tools/server/start_scripts.h"

/* What the user says of a server. It borrows its strings. */
typedef struct {
    ets_dialect dialect;
    bool has_dialect;       /* and it was not found from the folders */
    const char *home, *mod; /* or NULL */
    bool ignores_case;
} server_options;

/* `path` holds etmain and a mod's folder, or is itself such a folder. It fails if the mod or the
 * home path is in doubt; but with `errors` NULL it takes the likeliest. */
file_source *server_open(const char *path, const server_options *options, diagnostic_list *errors);
start_options start_options_at(const char *path, const server_options *options);

/* That of the mod whose folder this is, holds, or lies in; otherwise ET: Legacy. `path` may be
 * NULL. */
ets_dialect dialect_at(const char *path, const server_options *options);
/* The path, to be freed, of the server that a file belongs to: its folder, or the one above
 * configs/, scripts/, maps/ or a folder of overrides. */
char *server_path_around(const char *file);
/* Whether a folder is laid out as a server's, and not as a mapper's. */
bool is_server_folder(const char *path, const server_options *options);
/* Whether a file is in maps/, or in a folder with `mapscripts` in its name. */
bool is_in_script_folder(const char *file);

#endif
