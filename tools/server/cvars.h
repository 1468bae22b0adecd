/* The history of a server's variables: every assignment in order, with the line that made it. */
#ifndef TOOLS_SERVER_CVARS_H
#define TOOLS_SERVER_CVARS_H

#include "tools/base/diagnostic.h"

/* The variables that bear on a round. */
typedef struct {
    const char *name;
    const char *usual; /* the game's default; NULL if mods differ in it */
    bool is_reset;     /* to that, by the loading of a .config */
} round_cvar;

/* NULL past the last, or if the name is not one of them. */
const round_cvar *round_cvar_at(size_t index);
const round_cvar *round_cvar_named(const char *name);

typedef enum {
    CVAR_SET,
    CVAR_CONFIGURED, /* by `set` in a .config */
    CVAR_LOCKED,     /* by `setl` */
    CVAR_RESET,      /* by the game, as it loads a map or a .config */
    CVAR_CLEARED,    /* by `reset` or `unset`: from here on it is as if nothing had set it */
} cvar_manner;

typedef struct {
    const char *name, *value;
    const char *file; /* NULL for the command line or an event log's header */
    int line;
    cvar_manner manner;
    const char *map;         /* whose own block or file made it, or NULL */
    const round_cvar *round; /* or NULL */
} cvar_change;

typedef LIST(size_t) cvar_positions;

/* Empty when zeroed. It owns the text of its changes. */
typedef struct cvar_history {
    cvar_change *items;
    size_t count, capacity;
    /* A branch goes on from the first `base_count` changes of another history. */
    const struct cvar_history *base;
    size_t base_count;
    const char *map; /* for the changes that are recorded now */
    string_pool texts, names;
    LIST(cvar_positions) by_name;
} cvar_history;

/* A password is not recorded at all, so that nothing can print it. Nor is a change that only
 * repeats the one in force. */
void cvar_record(cvar_history *history, const char *name, const char *value, source_place at,
                 cvar_manner manner);
void cvars_free(cvar_history *history);

/* The change in force, or NULL. It lives until the next is recorded. */
const cvar_change *cvar_last(const cvar_history *history, const char *name);
/* The same, after only the first `count` changes. */
const cvar_change *cvar_before(const cvar_history *history, const char *name, size_t count);
/* The first change that a variable ever had, or NULL. */
const cvar_change *cvar_first(const cvar_history *history, const char *name);
const char *cvar_value(const cvar_history *history, const char *name, const char *otherwise);
source_place cvar_place(const cvar_change *change);

/* Whether a text names a password or the like. */
bool mentions_secret(const char *text);

/* g_gametype, or 0 if nothing sets it. */
int cvars_gametype(const cvar_history *history);

/* As logs have it, such as "Stopwatch"; NULL for a number that is no game type. */
const char *gametype_name(int gametype);

#endif
