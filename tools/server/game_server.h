/* A server as it would start: its files, its configs, its maps, and what it loads for each map. */
#ifndef TOOLS_SERVER_GAME_SERVER_H
#define TOOLS_SERVER_GAME_SERVER_H

#include "tools/server/server_config.h"

/* Empty when zeroed. */
typedef struct {
    char *path;
    file_source *files;
    server_config config;
    start_options started;
    string_list maps; /* sorted, and spelt as the server would be asked for them */
} game_server;

/* Unless `configs` has a .cfg, the server starts with the one that its start script names, or that
 * it has under a usual name. It takes over `files`, which are from server_open, and fails if they
 * are NULL. It borrows the strings of `options`. Close the server even if this fails. */
bool game_server_open(game_server *server, const char *path, file_source *files,
                      const string_list *configs, const cvar_pairs *stated,
                      const server_options *options, diagnostic_list *errors);
void game_server_close(game_server *server);

/* The server's own spelling of a map's name, or NULL if it has no such map. */
const char *game_server_map(const game_server *server, const char *name);

/* Whether `map NAME` finds a map. */
bool game_server_can_load(const game_server *server, const char *name);

/* The server's map that a name was most likely meant for, or NULL. */
const char *nearest_map(const game_server *server, const char *name);

/* Adds why a map is not there, with the nearest name that is. */
void explain_missing_map(const game_server *server, const char *name, text_buffer *message);

/* Whether a map or campaign comes with the game, in a package that the folder lacks. */
bool is_stock_and_absent(const game_server *server, const char *name);

#endif
