/* Two teams of bots play a round. docs/simulate.md states the model, with its figures. */
#ifndef TOOLS_SIMULATE_BOTS_H
#define TOOLS_SIMULATE_BOTS_H

#include "tools/simulate/bot_round.h"
#include "tools/simulate/dice.h"
#include "tools/simulate/jobs.h"

enum {
    MAX_BOTS_A_TEAM = 31,
    MAX_SKILL = 10,
    USUAL_TRAVEL_S = 25,
    MIN_TRAVEL_S = 2,
    MAX_TRAVEL_S = 600
};

typedef enum {
    TEMPERAMENT_STUBBORN, /* keeps to one job until it is done */
    TEMPERAMENT_ROVING,   /* takes the open jobs in turn */
    TEMPERAMENT_GREEDY,   /* goes for the one that is worth most */
    TEMPERAMENT_MIXED,    /* a team only: its bots have those three in turn */
} temperament;

/* Each is by team. */
typedef struct {
    int bots[2];
    int skill[2];
    int travel[2]; /* the seconds that a trip takes on average */
    int temperament[2];
} line_up;

/* Plays a round in a round that has just been started, until it ends or clearly will not. The bots
 * leave alone each job for which `skipped` is true. */
void bots_play_round(bot_round *game, const job_list *jobs, const bool *skipped,
                     const line_up *teams, dice luck);

#endif
