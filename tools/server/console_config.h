/* A server's .cfg: console commands. None is carried out. They are only read for what they would
 * set and which maps they would load, following `exec` within the server's folders, and `vstr`. */
#ifndef TOOLS_SERVER_CONSOLE_CONFIG_H
#define TOOLS_SERVER_CONSOLE_CONFIG_H

#include "tools/server/campaign.h"
#include "tools/server/cvars.h"

/* A `map` or `campaign` command. */
typedef struct {
    char *name;
    bool is_campaign;
    char *file;
    int line;
    bool is_from_variable; /* by `vstr` */
    bool follows_map;      /* and so the game runs, with */
    int running_gametype;
    const campaign *campaign; /* once it has been looked for, and if it was found */
} rotation_stop;

typedef struct {
    int jumps, settings;
    size_t bytes;
} console_costs;

/* The statements of a .config, up to `end`, whose variables are recorded only when they are used.
 */
typedef struct {
    const struct league_config *config; /* or NULL */
    const char *map;
    size_t end;
} left_out_cvars;

typedef struct {
    const char *label; /* NULL if the server has no such file */
    char *text;
} exec_file;

/* The files that `exec` has read on one server. Every load of a map asks for them again. */
typedef struct {
    const file_source *server;
    string_pool names;
    LIST(exec_file) files;
} exec_cache;

void exec_cache_free(exec_cache *cache);

/* Fill in the first three fields of a zeroed one. */
typedef struct {
    file_source *server; /* or NULL */
    cvar_history *cvars;
    diagnostic_list *problems;

    bool wants_only_round; /* so a .config's other variables may be left out */
    exec_cache *cache;     /* or NULL */
    left_out_cvars left_out;
    bool has_map;         /* before the first, the game's own variables and commands are unknown */
    bool is_loading;      /* the commands are those that the loading of a map has queued */
    int running_gametype; /* as cvars_gametype gave it at the last load */
    LIST(rotation_stop) stops;
    int understood, unknown; /* commands */
    int depth, variable_depth;
    console_costs spent; /* since the last map; each has a limit */
    size_t work;         /* in all, in commands or the like */
    bool gave_up;
} console;

void console_read(console *session, const char *name, const char *text);
/* The same for commands that all count as written at one place. */
void console_run(console *session, const char *commands, source_place at);

/* Reads a file of the server's, if it has one of that name. */
bool console_exec(console *session, const char *name);

/* False if reading these commands is sure to do and to say nothing that bears on a round. */
bool may_change_round(const char *commands);

void console_free(console *session);

#endif
