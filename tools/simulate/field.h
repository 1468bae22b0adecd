/* One thread's round in a simulation: a referee with its driver, and what the bots see of it. */
#ifndef TOOLS_SIMULATE_FIELD_H
#define TOOLS_SIMULATE_FIELD_H

#include "tools/rules/finding.h"

typedef struct {
    referee *judge;
    driver *round; /* the referee's, which keeps the steps */
    const ets_vm *vm;
    int handler_count;
    bool *started;   /* by handler, in this round */
    int32_t news_at; /* when a handler last started for the first time in this round */

    const violation *sought; /* if the caller sets it, the round stops at this fault... */
    finding found;           /* ...and then this has its words */
} field;

/* It must not be moved while it is open. `blames_lines` is the referee's. */
void field_open(field *self, const charter *shared, bool blames_lines);
void field_close(field *self);
void field_start(field *self, uint64_t seed);
/* Runs the round on to `ms`, and tells whether it is still going. */
bool field_advance(field *self, int32_t ms);
/* The round has gone on for as long as is worth waiting. */
void field_give_up(field *self);

/* Whether the game and the rules' assumptions allow a step now. */
bool field_allows(const field *self, round_step step);
/* Makes a step if it is allowed. */
bool field_apply(field *self, round_step step);

#endif
