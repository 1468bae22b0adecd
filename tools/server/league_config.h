/* A league's .config: `init`, `map default` and `map NAME` blocks, which apply in file order.
 *
 * The game skips the blocks of other maps unread, so a fault inside one stops the reading on that
 * map alone, and a fault between blocks stops it on all. What was set before stays set. */
#ifndef TOOLS_SERVER_LEAGUE_CONFIG_H
#define TOOLS_SERVER_LEAGUE_CONFIG_H

#include "tools/server/config_tokens.h"
#include "tools/server/cvars.h"

typedef enum { LEAGUE_SET, LEAGUE_SET_LOCKED, LEAGUE_COMMAND, LEAGUE_HASH } league_verb;

typedef struct {
    league_verb verb;
    const char *cvar; /* NULL unless it sets one */
    const char *value;
    source_place at;
} league_statement;

typedef struct {
    const char *map; /* NULL for `init` and `map default` */
    source_place at;
    size_t first, count; /* its statements */
    int fault;           /* which of the problems ends it, or ETS_NONE */
} league_block;

typedef struct {
    char *file;
    LIST(league_block) blocks;
    LIST(league_statement) statements;
    diagnostic_list problems;
    bool for_etpro; /* it names its script folder as that mod does */
    config_tokens tokens;
} league_config;

/* Fails only if the text is no config at all. Free the config either way. */
bool league_config_parse(league_config *config, const char *name, const char *text,
                         file_source *server, diagnostic_list *errors);
void league_config_free(league_config *config);

/* Whether a text starts as a .config does. */
bool looks_like_league_config(const char *text);

/* Does to `cvars` what loading `map` under the config does; NULL stands for a map that has no
 * block. Hashes are compared with the scripts of `server`, which may be NULL. What goes wrong on
 * this map is added to `problems`. */
void league_config_apply(const league_config *config, const char *map, file_source *server,
                         cvar_history *cvars, diagnostic_list *problems);

/* The folder of override scripts that the variables name; empty if there is none. */
const char *override_folder(const cvar_history *cvars);

/* The same, but empty in a game that has no overrides. */
const char *overrides_in(ets_dialect dialect, const cvar_history *cvars);

#endif
