/* What a round is played with, as a log's header or the command line states it. */
#ifndef TOOLS_LOAD_SETUP_H
#define TOOLS_LOAD_SETUP_H

#include "tools/server/game_server.h"

/* It owns its strings. Zeroed, it states nothing. */
typedef struct {
    char *script, *map; /* paths, or NULL */
    string_list configs;
    char *map_name;     /* which map of a .pk3, or NULL */
    char *actions;      /* a mod's: a path, a shipped mod's name, or NULL */
    char *home, *mod;   /* of a server: its home path, and its mod's folder; or NULL */
    bool is_on_windows; /* the server, so that the letter case of its files does not matter */
    bool no_map;
    cvar_pairs cvars; /* in order; the last of a name counts */
    LIST(ets_class_hint) hints;
    bool has_dialect;
    ets_dialect dialect;
    bool has_random, zero_draws;
    uint64_t seed;
} round_setup;

void setup_free(round_setup *setup);

/* Frees the text in `field` and puts a copy of `text` there. */
void setup_replace(char **field, const char *text);
void setup_add_cvar(round_setup *setup, const char *name, const char *value);
void setup_add_number(round_setup *setup, const char *name, double value);
void setup_add_hint(round_setup *setup, ets_class_hint hint);

/* These fail on a word that is not a seed or `min`, or not a dialect. */
bool setup_read_random(round_setup *setup, const char *word);
bool setup_read_dialect(round_setup *setup, const char *word);

/* The dialect that is stated, or else that of the mod in whose folder `path` or a config lies.
 * `path` may be NULL. */
ets_dialect setup_dialect_at(const round_setup *setup, const char *path);

/* What the setup says of the server at `path`. It borrows from the setup. */
server_options setup_server_at(const round_setup *setup, const char *path);

/* Copies what `stronger` states over `setup`. */
void setup_override(round_setup *setup, const round_setup *stronger);

#endif
