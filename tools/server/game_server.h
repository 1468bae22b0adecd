/* A server as it would start: its files, its configs, its maps, and what it loads for each map. */
#ifndef TOOLS_SERVER_GAME_SERVER_H
#define TOOLS_SERVER_GAME_SERVER_H

#include "tools/server/server_config.h"

/* Empty when zeroed. */
typedef struct {
    char *path;
    file_source *files;
    server_config config;
    string_list maps; /* sorted, and spelt as the server would be asked for them */
} game_server;

/* Unless `configs` has a .cfg, the server starts with the one that it has under a usual name. Fails
 * as in file.h; close the server either way. */
bool game_server_open(game_server *server, const char *path, const string_list *configs,
                      ets_dialect dialect, diagnostic_list *errors);
void game_server_close(game_server *server);

/* The server's own spelling of a map's name, or NULL if it has no such map. */
const char *game_server_map(const game_server *server, const char *name);

/* Whether `map NAME` finds a map, with the name spelt just so. */
bool game_server_can_load(const game_server *server, const char *name);

/* Adds why a map is not there, with the nearest name that is. */
void explain_missing_map(const game_server *server, const char *name, text_buffer *message);

/* Whether a map or campaign comes with the game, in a package that the folder lacks. */
bool is_stock_and_absent(const game_server *server, const char *name);

#endif
