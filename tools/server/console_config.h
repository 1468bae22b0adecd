/* A server's .cfg: console commands. None is carried out. They are only read for what they would
 * set and which maps they would load, following `exec` within the server's folders, and `vstr`. */
#ifndef TOOLS_SERVER_CONSOLE_CONFIG_H
#define TOOLS_SERVER_CONSOLE_CONFIG_H

#include "tools/server/cvars.h"
#include "tools/server/search_path.h"

/* A `map` or `campaign` command. */
typedef struct {
    char *name;
    bool is_campaign;
    char *file;
    int line;
} rotation_stop;

/* Fill in the first three fields of a zeroed one. */
typedef struct {
    file_source *server; /* or NULL */
    cvar_history *cvars;
    diagnostic_list *problems;

    LIST(rotation_stop) stops;
    int understood, unknown; /* commands */
    int jumps, depth;
    size_t bytes_read;
    bool gave_up;
} console;

void console_read(console *session, const char *name, const char *text);

/* Reads a file of the server's, if it has one of that name. */
bool console_exec(console *session, const char *name);

/* Follows `nextmap` as the server would at the end of each map, until `map` has been loaded or the
 * rotation comes round. Returns whether it was; NULL follows the whole rotation. */
bool console_rotate(console *session, const char *map);

void console_free(console *session);

#endif
