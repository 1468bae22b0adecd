/* A league's .config: `init`, `map default` and `map NAME` blocks, which apply in file order.
 *
 * The game skips the blocks of other maps unread, so a fault inside one stops the reading on that
 * map alone, and a fault between blocks stops it on all. What was set before stays set. */
#ifndef TOOLS_SERVER_LEAGUE_CONFIG_H
#define TOOLS_SERVER_LEAGUE_CONFIG_H

#include "tools/server/config_tokens.h"
#include "tools/server/console_config.h"

typedef enum { LEAGUE_SET, LEAGUE_SET_LOCKED, LEAGUE_COMMAND, LEAGUE_HASH } league_verb;

typedef struct {
    league_verb verb;
    const char *cvar; /* NULL unless it sets one */
    const char *value;
    source_place at;
    const char *map; /* of its block */
    bool bears_on_round;
} league_statement;

typedef LIST(const league_statement *) league_commands;

typedef struct {
    const char *map; /* NULL for `init` and `map default` */
    source_place at;
    size_t first, count; /* its statements */
    int fault;           /* which of the problems ends it, or ETS_NONE */
} league_block;

typedef struct league_config {
    char *file;
    LIST(league_block) blocks;
    LIST(league_statement) statements;
    diagnostic_list problems;
    string_pool other_cvars;         /* those that do not bear on a round */
    LIST(cvar_positions) other_sets; /* for each of them, the statements that set it */
    bool for_etpro;                  /* it names its script folder as that mod does */
    config_tokens tokens;
} league_config;

/* Fails only if the text is no config at all. Free the config either way. */
bool league_config_parse(league_config *config, const char *name, const char *text,
                         file_source *server, diagnostic_list *errors);
void league_config_free(league_config *config);

/* Whether a text starts as a .config does. */
bool looks_like_league_config(const char *text);

/* Does to the session's variables what loading `map` under the config does; NULL stands for a map
 * that has no block. Hashes are compared with the scripts of `server`, which may be NULL. Unless
 * `queued` is NULL, it gets the commands that then wait to run and may change the round. */
void league_config_apply(const league_config *config, const char *map, file_source *server,
                         console *session, league_commands *queued);

/* Records what the last config would have set a variable to, if the session had not left it out. */
void league_config_recall(console *session, const char *cvar);

/* The folder of override scripts that the variables name; empty if there is none. */
const char *overrides_in(ets_dialect dialect, const cvar_history *cvars);

#endif
