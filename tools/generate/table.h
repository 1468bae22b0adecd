/* A round as a mapper states it. docs/maps.md has the format. */
#ifndef TOOLS_GENERATE_TABLE_H
#define TOOLS_GENERATE_TABLE_H

#include "tools/base/diagnostic.h"

typedef enum { TO_DESTROY, TO_SECURE, TO_BUILD, TO_CAPTURE, TO_ESCORT } objective_verb;

typedef struct {
    char *name; /* of its section, in small letters */
    int line;
    objective_verb verb;
    bool is_for[2]; /* by team: who does it */
    int weight;
    char *text;       /* for the limbo menu, or NULL */
    char *title;      /* in announcements, such as "radio"; never NULL */
    unsigned after;   /* a bit for each objective that the team must have done first */
    bool is_optional; /* it is neither needed for the win nor scored */

    char *spawn;          /* of a capture: the spawn point that goes with the flag, or NULL */
    bool is_command_post; /* of a build */
    int blocks; /* of a build by one team: the enemy's escort that it holds up, or ETS_NONE */
} table_objective;

typedef struct {
    int minutes;
    ets_team defender; /* or no team, for a dual-objective round */
    int respawn_seconds[2];
    char *summary; /* one line about the round, or NULL */
    table_objective objectives[ETS_OBJECTIVE_COUNT];
    int count;
    text_buffer source; /* the text that it was read from */
} round_table;

/* A table that has been read can be generated. Free it whether or not this succeeds. */
bool table_read(round_table *self, const char *path, diagnostic_list *errors);
/* The same for a text in memory, which messages call `name`. */
bool table_parse(round_table *self, const char *name, const char *bytes, size_t length,
                 diagnostic_list *errors);
void table_free(round_table *self);

#endif
