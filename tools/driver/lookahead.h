/* Whether a handler is on its way to an ending is not reasoned out but tried, on a copy of the
 * round. */
#ifndef TOOLS_DRIVER_LOOKAHEAD_H
#define TOOLS_DRIVER_LOOKAHEAD_H

#include "etscript_analysis.h"

/* What a handler would go on to do. */
typedef struct {
    int winner_statement,
        end_statement; /* ETS_NONE if it would not change the winner, or not end */
    ets_team winner;
    int depth; /* of triggers, at the first of those */
    int32_t takes_ms;
    int32_t draw;          /* what each `accum random` on the way draws */
    bool loops_or_travels; /* it would go round a loop, or set off on a journey */
    int last_leg;          /* the last wait of those that leads to the ending, or ETS_NONE */
} future;

enum { MAX_LOOKAHEAD_MS = 3600000 };

typedef struct lookahead lookahead;

/* A VM has been made from `config` before. Without a `flow`, no handler `loops_or_travels`. */
lookahead *lookahead_new(const ets_vm_config *config, const ets_flow *flow);
void lookahead_free(lookahead *self);
ets_vm *lookahead_vm(const lookahead *self);

/* A copy of a round to play with, until the next call. Each `accum random` in it draws `draw`, and
 * every other draw is 0. */
ets_vm *lookahead_copy(lookahead *self, const ets_vm *vm, int32_t draw);

/* In that copy, if only for a moment. */
bool lookahead_has_had_winner(const lookahead *self, ets_team team);

/* Lets `entity` go on alone from the line after `statement`, or with ETS_NONE from its timer, for
 * `horizon` ms at most. If that comes to no ending but draws numbers, it is tried again with higher
 * ones. It stops at a loop or a journey. */
future look_ahead_from(lookahead *self, const ets_vm *vm, int entity, int statement,
                       int32_t horizon);
/* The same for an hour, and through loops and journeys. */
future look_far_ahead_from(lookahead *self, const ets_vm *vm, int entity, int statement);

/* The first of its winner_statement and end_statement that it has, or ETS_NONE. */
int future_ending(const future *seen);

/* The time that a `wait` is for, up to an hour; other lines that block count as short. */
int32_t length_of_wait(const ets_script *script, int statement);

#endif
