/* Without a map, what each block's entity is to players is guessed from its handlers. */
#ifndef ANALYSIS_GUESS_GUESS_H
#define ANALYSIS_GUESS_GUESS_H

#include "analysis/flow/flow.h"
#include "vm/guesses.h"

typedef struct {
    const ets_script *script;
    ets_flow *flow;     /* of the script alone */
    ets_guess *guesses; /* by block */
} ets_guesser;

/* partners.c: fills in each guess's partner, and an object's copies. */
void ets_find_partners(const ets_guesser *self);

/* How a handler scores, if it does. */
typedef struct {
    bool counts, ends;
    int32_t wanted; /* the number that a count is compared with */
} ets_scoring;

ets_scoring ets_scoring_of(ets_flow *flow, int handler);

/* teams.c: who is likeliest to set off a handler, or ETS_NO_TEAM if nothing tells. `builds`
 * says that what is announced with a team's name is that team's own work. */
ets_team ets_team_behind(ets_flow *flow, int handler, bool builds);
ets_team ets_team_in_name(const char *name);
ets_team ets_attackers(ets_flow *flow);

#endif
