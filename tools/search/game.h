/* What is sure to come about. Without time a round can do more than it really can, so that a way to
 * a goal proves nothing. Here an opponent lets the clocks run out in the worst order, and only
 * cannot hold one back for ever. */
#ifndef TOOLS_SEARCH_GAME_H
#define TOOLS_SEARCH_GAME_H

#include "tools/search/space.h"

typedef struct {
    transition_filter timers; /* the opponent's moves */
    transition_filter wins;   /* those moves, and plays, that reach the goal */
    state_set goal;           /* or these states do */
    bool has_plays;           /* players help, with luck on their side */
    int32_t ms;               /* that it may take, or ETS_NEVER */
    /* Which of the opponent's moves that lead to no state put the goal out of reach; or NULL. */
    bool (*spoils)(const void *user, const transition *step);
} game;

/* `within` has every state to which the game's moves lead from it, but for those in which the round
 * is over. The first gives those from which the goal is not sure; the second, from which there is
 * no way to it at all. */
state_set unsure_states(space *in, state_set within, const game *rules);
state_set hopeless_states(space *in, state_set within, const game *rules);

#endif
