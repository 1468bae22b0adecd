/* The history of a server's variables: every assignment in order, with the line that made it. */
#ifndef TOOLS_SERVER_CVARS_H
#define TOOLS_SERVER_CVARS_H

#include "tools/base/diagnostic.h"

typedef enum {
    CVAR_SET,
    CVAR_LOCKED, /* by `setl` */
    CVAR_RESET,  /* to its default, by the loading of a .config */
} cvar_manner;

typedef struct {
    char *name, *value;
    char *file; /* NULL for the command line or an event log's header */
    int line;
    cvar_manner manner;
} cvar_change;

typedef LIST(cvar_change) cvar_history;

/* A password is not recorded at all, so that nothing can print it. */
void cvar_record(cvar_history *history, const char *name, const char *value, source_place at,
                 cvar_manner manner);

/* Forgets all but the first `count` changes. */
void cvars_truncate(cvar_history *history, size_t count);
void cvars_free(cvar_history *history);

/* The change in force, or NULL. It lives until the next is recorded. */
const cvar_change *cvar_last(const cvar_history *history, const char *name);
const char *cvar_value(const cvar_history *history, const char *name, const char *otherwise);
source_place cvar_place(const cvar_change *change);

/* Whether a text names a password or the like. */
bool mentions_secret(const char *text);

/* The variables that bear on a round. */
typedef struct {
    const char *name;
    const char *reset_to; /* by the loading of a .config; NULL if that leaves it */
} round_cvar;

/* NULL past the last, or if the name is not one of them. */
const round_cvar *round_cvar_at(size_t index);
const round_cvar *round_cvar_named(const char *name);

/* g_gametype, or 0 if nothing sets it. */
int cvars_gametype(const cvar_history *history);

/* As logs have it, such as "Stopwatch"; NULL for a number that is no game type. */
const char *gametype_name(int gametype);

#endif
