/* A way through the states, from a start to something that is sought. */
#ifndef TOOLS_SEARCH_ROUTE_H
#define TOOLS_SEARCH_ROUTE_H

#include "tools/search/space.h"

/* A step that is taken in certain states. Nothing is sought if there are none. */
typedef struct {
    state_set states;
    transition_filter step;
    state_set after;   /* if it has any, the step must lead there */
    state_set finally; /* if it has any, `timers` must then lead here, by way of `after` */
    transition_filter timers;
    state_test test; /* if it has a function, that must hold in those states as well */
    bool is_whole;   /* if no round comes to this, the question is answered */
} target;

/* To be in some states, once a frame is over. */
target target_of_states(space *in, state_set states, bool is_whole);
/* `after` is as above. */
target target_of_step(space *in, transition_filter step, state_set after);

/* The states that are so many plays away from a target, or fewer. The last has all that lead there.
 */
typedef struct {
    space *in;
    target sought;
    LIST(state_set) layers;
} route_guide;

route_guide guide_to(space *in, target sought);
void guide_free(route_guide *self);

typedef struct {
    const round_start *start;
    LIST(transition_id) steps;
} route;

typedef enum { ROUTE_IS_FOUND, THERE_IS_NO_ROUTE, ROUTE_IS_TOO_HARD } route_outcome;

/* Goes from state to state, with the time that some clocks have left, and looks at `effort` of them
 * at most. A guide whose space tracks clocks must track the same. */
route_outcome find_route(const route_guide *guide, tracking *tracked, bool from_settled,
                         size_t effort, route *found);

/* ---- Times for it (schedule.c) -------------------------------------------------------------- */

/* Which of the clocks that a route leaves running must really not have run out. */
typedef enum { HOLDS_NO_CLOCK, HOLDS_THOSE_READ, HOLDS_EVERY_CLOCK } strictness;

typedef struct {
    strictness holds;
    bool is_slow; /* it spaces the plays as in a real round, where it can */
    bool
        is_careful; /* it does not count on an order in a frame, or a length, that is not certain */
    bool has_free_limit; /* time may be up early: the caller will put the whole plan off */
} pace;

/* Finds the frames for a route's steps. If there are none, the clocks that are in each other's way
 * are added to `culprits`. */
bool schedule_route(const model *rules, const route *way, pace how, round_plan *plan,
                    tracking *culprits);

#endif
