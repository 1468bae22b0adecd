/* One thread's round in a simulation: a referee with its driver, and what the bots see of it. */
#ifndef TOOLS_SIMULATE_BOT_ROUND_H
#define TOOLS_SIMULATE_BOT_ROUND_H

#include "tools/rules/finding.h"

typedef struct {
    referee *judge;
    driver *round; /* the referee's, which keeps the steps */
    const ets_vm *vm;
    int handler_count;
    bool *started;   /* by handler, in this round */
    int32_t news_at; /* when a handler last started for the first time in this round */
    int changes;     /* counts the plays and first starts that may make something else work */

    driver side; /* for tries that do not count */
    bool *started_aside;
    int news_aside; /* the handlers that have started for the first time in this try */
    int tries;      /* in this round */

    const violation *sought; /* if the caller sets it, the round stops at this fault... */
    finding found;           /* ...and then this has its words */
} bot_round;

/* It must not be moved while it is open. `blames_lines` is the referee's. */
void bot_round_open(bot_round *self, const referee_input *shared, bool blames_lines);
void bot_round_close(bot_round *self);
void bot_round_start(bot_round *self, uint64_t seed);
/* Runs the round on to `ms`, and tells whether it is still going. */
bool bot_round_advance(bot_round *self, int32_t ms);
/* The round has gone on for as long as is worth waiting. */
void bot_round_give_up(bot_round *self);

/* Whether the game and the rules' assumptions allow a step now. */
bool bot_round_allows(const bot_round *self, round_step step);
/* Whether a step would soon start a handler for the first time. The round stays as it is. */
bool bot_round_would_bring_news(bot_round *self, round_step step);
/* Makes a step if it is allowed. */
bool bot_round_apply(bot_round *self, round_step step);

#endif
