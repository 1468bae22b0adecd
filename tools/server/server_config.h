/* A server's configs: .cfg files, a league's .config and a campaign, put together in the order in
 * which it would apply them. server_config.c reads them, rotation.c plays through the rotation
 * once, and map_load.c goes on from there to the settings of any one map. */
#ifndef TOOLS_SERVER_SERVER_CONFIG_H
#define TOOLS_SERVER_SERVER_CONFIG_H

#include "tools/server/league_config.h"
#include "tools/server/search_path.h"

typedef enum { CONFIG_CONSOLE, CONFIG_LEAGUE, CONFIG_CAMPAIGN } config_kind;

/* Whether a path ends in .cfg, .config or .campaign. */
bool is_config_path(const char *path);

typedef struct {
    config_kind kind;
    char *name, *text;
    file_source *server; /* the one that it lies in */
    league_config league;
    bool is_packed;
    bool sets_nothing; /* it was refused as a .cfg without a command that matters to a server */
} config_source;

typedef LIST(ets_pair) cvar_pairs;

/* Where in the rotation's history the commands that lead to a map begin, and where it loads. */
typedef struct {
    size_t since, loads_at;
} map_arrival;

/* A server's variables from its start and through its rotation. It must not move. */
typedef struct {
    cvar_history cvars;
    diagnostic_list problems;
    console session;
    size_t startup_count; /* of changes, before the first map loads */
    string_pool maps;
    LIST(map_arrival) arrivals; /* the first at each of those */
} rotation;

/* A .config that g_customConfig has named. */
typedef struct {
    bool is_there, is_read;
    league_config league;
    diagnostic_list errors;
} chosen_config;

/* What has been read on demand. */
typedef struct {
    string_pool config_names;
    LIST(chosen_config *) configs;
    campaign_catalog campaigns;
    exec_cache executed;
} server_cache;

/* Fill in the first two fields of a zeroed one, add files, and then start it. */
typedef struct {
    server_options options;
    file_source *server; /* borrowed; if NULL, each file's own is used */
    LIST(config_source) sources;
    size_t started_count; /* of the sources; any later one stands for a vote */
    rotation *start;
    server_cache *cache;
    const start_options *started; /* or NULL, if the user has named a .cfg in their place */
} server_config;

/* Adds a file, or fails if it is unreadable or no config. */
bool server_config_add(server_config *config, const found_file *file, diagnostic_list *errors);
void server_config_drop_last(server_config *config);
void server_config_free(server_config *config);

/* Reads the .cfg files, and follows their rotation. `stated` outranks every file. */
void server_config_start(server_config *config, const cvar_pairs *stated);

/* The files that go with a source; and with the last, or NULL if there are none. */
file_source *server_of(const server_config *config, const config_source *source);
file_source *server_config_files(const server_config *config);

/* ---- rotation.c ----------------------------------------------------------------------------- */

/* A rotation in which nothing has been read yet. It goes on from the start of `base`, if any. */
rotation *rotation_new(file_source *server, const rotation *base);
/* Goes on from what its session has read, from map to map, until it has come round twice. */
void rotation_follow(rotation *self, const server_config *config, const cvar_pairs *stated);
void rotation_free(rotation *self);

/* ---- map_load.c ----------------------------------------------------------------------------- */

typedef struct {
    const char *map; /* NULL for one that has no settings of its own */
    const cvar_pairs *stated;
    const config_source *league; /* in place of the server's, or NULL */
    bool wants_only_round;       /* the variables that bear on every round */
} map_request;

/* Does what loading a map does, up to the start of the round that follows warm-up; and what the
 * server does just after that start. */
void load_for_round(const server_config *config, const map_request *request, console *session);
void finish_load(const server_config *config, const map_request *request, console *session);

/* The variables when the real round begins. The history is a branch of the config's. */
cvar_history server_config_resolve(const server_config *config, const map_request *request,
                                   diagnostic_list *problems);

/* Makes such a branch a history of its own, with only what a round of `script` can notice. Nothing
 * else of a config gets as far as a VM or a report. `pairs` gets the values in force, borrowed. */
void narrow_to_round(const server_config *config, const char *map, const ets_script *script,
                     cvar_history *cvars, cvar_pairs *pairs);

#endif
