/* Both versions as one model, for the search. Its state is a state of each, and its moves are the
 * same play in both, or a clock that runs out in one or both. A move's `mark` says in which topics
 * the two then differ. It goes no further where they split.
 *
 *   product.c          its variables, clocks, starts and moves
 *   product_moves.c    which outcomes of a move belong together
 *   product_outcome.c  what comes of two of those
 *
 * Without time, each clock could run out before its twin, and so any two scripts would differ. A
 * variable for each such pair therefore holds their lag: how many frames later the new one runs
 * out. Time passes alike for both, so that changes only when one of them is set. */
#ifndef TOOLS_DIFF_PRODUCT_H
#define TOOLS_DIFF_PRODUCT_H

#include "tools/diff/duel.h"
#include "tools/search/space.h"

#define UNKNOWN_LAG INT32_MIN

typedef struct {
    struct product *in;
    side of;
    trial round;
    model rules;
    int *variables; /* the product's number for each */
    int first_clock;
    observation_list pending;
    value_id *state, *after;
} factor;

typedef struct {
    int clocks[SIDES]; /* each in its own version */
    int variable;
} clock_pair;

typedef struct {
    int subjects[SIDES]; /* as each version's own move has it, or ETS_NONE if it takes no part */
    int pair;            /* of the clocks, or ETS_NONE */
} joint_move;

typedef struct product {
    sight *eyes;
    search found;
    referee_input shared; /* the old one's, but with the starts of both */
    factor of[SIDES];
    LIST(clock_pair) pairs;
    LIST(joint_move) moves;
    LIST(int) memories;  /* by topic: the variable that holds its state, or ETS_NONE */
    bool *may_drift;     /* by variable: its twin counts in another way */
    bool *has_come_back; /* from "very many" */
    bool wants_more_memory;
    byte_pool observations, marks;
} product;

/* It must not move once it is open. A topic has its state in it only if it `is_remembered`: a move
 * that sets any other in one version alone counts as a difference, and asks for that. */
void product_open(product *self, sight *eyes, const slices *sliced, duel *rounds,
                  search_bounds bounds);
void product_close(product *self);
/* What it could not hold or try, or NULL. */
const char *product_gap(const product *self);

typedef SPAN_OF(int) topic_span;
topic_span topics_of(const product *self, const transition *step);

/* ---- Between its three files ------------------------------------------------------------------
 */

void add_joint_move(product *self, search_move move, joint_move parts);
value_id number_value(product *self, int variable, int32_t number);
value_id value_from(const factor *own, int variable, value_id value);
/* Whether two ways for the draws to fall are the same luck. */
bool are_coupled(const versions *both, const planned_draw *old, size_t old_count,
                 const planned_draw *new, size_t new_count);
void add_draws_of(side of, const planned_draw *draws, size_t count, draw_plan *plan);
int32_t lag_between(const ets_clock_change *old, const ets_clock_change *new);
/* A change of one version's clock, as the product has it. */
ets_clock_change shared_change(const factor *own, ets_clock_change change);

transition_span learn_joint_move(void *user, int move, const value_id *state);

#endif
