/* Whether a handler is on its way to an ending is not reasoned out but tried, on a copy of the
 * round. */
#ifndef TOOLS_DRIVER_FORESIGHT_H
#define TOOLS_DRIVER_FORESIGHT_H

#include "etscript_analysis.h"

/* What a handler would go on to do. */
typedef struct {
    int winner_statement,
        end_statement; /* ETS_NONE if it would not change the winner, or not end */
    ets_team winner;
    int depth; /* of triggers, at the first of those */
    int32_t takes_ms;
    int32_t luck;    /* what each `accum random` on the way draws */
    bool turns_away; /* it would go round a loop, or set off on a journey */
} prospect;

enum { LONGEST_PROSPECT_MS = 3600000 };

typedef struct foresight foresight;

/* A VM has been made from `config` before. Without a `flow`, no handler `turns_away`. */
foresight *foresight_new(const ets_vm_config *config, const ets_flow *flow);
void foresight_free(foresight *self);

/* A copy of a round to play with, until the next call. Each `accum random` in it draws `luck`, and
 * every other draw is 0. */
ets_vm *foresight_copy(foresight *self, const ets_vm *vm, int32_t luck);

/* Lets `entity` go on alone from the line after `statement`, for `horizon` ms at most. If that
 * comes to no ending but draws numbers, it is tried again with higher ones. */
prospect foresee(foresight *self, const ets_vm *vm, int entity, int statement, int32_t horizon);

/* The first of its winner_statement and end_statement that it has, or ETS_NONE. */
int prospect_ending(const prospect *seen);

/* The time that a `wait` is for, up to an hour; other lines that block count as short. */
int32_t length_of_wait(const ets_script *script, int statement);

#endif
