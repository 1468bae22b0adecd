/* Two teams of bots play a round. docs/simulate.md states the model, with its figures. */
#ifndef TOOLS_SIMULATE_BOTS_H
#define TOOLS_SIMULATE_BOTS_H

#include "tools/simulate/bot_round.h"
#include "tools/simulate/jobs.h"

/* The bots' random numbers: SplitMix64, which is the same on every platform. */
typedef struct {
    uint64_t state;
} dice;

static inline uint64_t dice_next(dice *self) {
    uint64_t bits = self->state += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

/* Dice of their own for each `stream` of a seed. */
static inline dice dice_for(uint64_t seed, uint64_t stream) {
    dice mixer = {dice_next(&(dice){seed}) ^ stream};
    return (dice){dice_next(&mixer)};
}

/* From 0 to `count` - 1. */
static inline int32_t dice_below(dice *self, int32_t count) {
    return (int32_t)((dice_next(self) >> 32) * (uint64_t)count >> 32);
}

enum {
    MAX_BOTS_A_TEAM = 31,
    MAX_SKILL = 10,
    USUAL_TRAVEL_S = 32,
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
    int travel[2]; /* the seconds that a trip of USUAL_DISTANCE takes on average */
    int temperament[2];
} line_up;

/* Plays a round in a round that has just been started, until it ends or clearly will not. The bots
 * leave alone each job for which `skipped` is true. */
void bots_play_round(bot_round *game, const job_list *jobs, const bool *skipped,
                     const line_up *teams, dice luck);

#endif
