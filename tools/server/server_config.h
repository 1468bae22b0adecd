/* What --config names: .cfg files, a league's .config and a campaign, put together in the order in
 * which a server would apply them. */
#ifndef TOOLS_SERVER_SERVER_CONFIG_H
#define TOOLS_SERVER_SERVER_CONFIG_H

#include "tools/server/campaign.h"
#include "tools/server/console_config.h"
#include "tools/server/league_config.h"

typedef enum { CONFIG_CONSOLE, CONFIG_LEAGUE, CONFIG_CAMPAIGN } config_kind;

/* Whether a path ends in .cfg, .config or .campaign. */
bool is_config_path(const char *path);

typedef struct {
    config_kind kind;
    char *name, *text;
    file_source *server; /* the one that it lies in */
    league_config league;
    bool sets_nothing; /* it was refused as a .cfg without a command that matters to a server */
} config_source;

/* Zeroed, it has no file. */
typedef struct {
    ets_dialect dialect;
    file_source *server; /* borrowed; if NULL, each file's own is used */
    LIST(config_source) sources;
} server_config;

/* Adds a file, or fails if it is unreadable or no config. */
bool server_config_add(server_config *config, const char *path, diagnostic_list *errors);
void server_config_drop_last(server_config *config);
void server_config_free(server_config *config);

/* The files that go with the last of the sources, or NULL if there is none. */
file_source *server_config_files(const server_config *config);

/* Reads the .cfg files, and follows their rotation as far as `map`; for NULL, all the way round. */
void server_config_start(const server_config *config, const char *map, console *session);

/* Adds to `cvars` all that has been set when the real round begins on `map`, after warm-up; then
 * the `count` of `stated`, which outrank every file. */
void server_config_resolve(const server_config *config, const char *map, const ets_pair *stated,
                           size_t count, cvar_history *cvars, diagnostic_list *problems);

typedef LIST(ets_pair) cvar_pairs;

/* Adds the changes that a round of `script` can notice, borrowing their text. Nothing else of a
 * config gets as far as a VM or a report. */
void add_cvars_for_script(cvar_pairs *pairs, const cvar_history *cvars, const ets_script *script);

#endif
