/* The states that a round can reach. Without time they are more than it really can; each clock that
 * is tracked takes some of those away, and never a real one. */
#ifndef TOOLS_SEARCH_SPACE_H
#define TOOLS_SEARCH_SPACE_H

#include "tools/search/zone.h"

typedef enum { GOES_ON, OUT_OF_TIME, OUT_OF_MEMORY, INTERRUPTED } search_stop;

typedef struct {
    double deadline; /* by clock_seconds */
    size_t bytes;
    bool reports_progress;
} search_bounds;

enum { EFFORTS = 4 };

/* A model, with all that has been learnt of it. */
typedef struct {
    model rules;
    diagram *sets;
    trial round; /* for trying things out */
    search_bounds bounds;
    search_stop stop; /* once it has stopped, no set means anything */
    size_t peak_bytes, other_bytes;

    int effort;          /* how hard questions are tried, from 0 to below EFFORTS */
    uint64_t work_limit; /* of the diagram, for something that may be given up; or 0 */
    bool has_given_up;
    uint64_t seed;
    double states_so_far;

    /* `explore` calls this once, if the states prove to be very many. It may be NULL. */
    void (*on_large)(void *user);
    void *user;
} search;

/* It must not move once it is open. */
void search_open(search *self, const referee_input *shared, search_bounds bounds);
void search_close(search *self);
bool search_may_go_on(search *self);
/* Far cheaper, as it minds only the deadline and Ctrl-C. */
bool search_has_time(search *self);
permit search_permit(search *self);

/* For a loop whose turns are short: only some of them ask about more than the time. */
static inline bool may_take_turn(search *self, size_t turn) {
    enum { TURNS_BETWEEN_ASKING = 64 };
    return turn % TURNS_BETWEEN_ASKING ? search_has_time(self) : search_may_go_on(self);
}

/* In the order that suits the moves known by now. All earlier sets are gone. */
void begin_diagram(search *self);

/* What comes between these two may take so much work, and no more. The second tells whether it was
 * finished; if not, the sets that it made mean nothing. They do not nest. */
void begin_attempt(search *self, uint64_t work);
bool end_attempt(search *self);

static inline bool is_in_attempt(const search *self) {
    return self->work_limit != 0;
}

typedef struct {
    bool (*takes)(const void *user, const transition *step);
    const void *user;
} transition_filter;

static inline bool filter_takes(transition_filter filter, const transition *step) {
    return !filter.takes || filter.takes(filter.user, step);
}

typedef struct {
    search *in;
    tracking tracked;
    transition_filter allowed; /* on the way to the states */
    state_set starts, reached;
    bool is_guess; /* it has every thinkable state, and only the moves that are known so far */
} space;

/* learn.c: learns every case that the round can meet, and returns its space without time. */
space explore(search *self);
/* Learns the cases of a space's states, and adds the states that are one move away. */
void explore_one_move(space *near);
/* order.c: the variables, with those that are used together near each other for as long as it is
 * permitted to work that out. */
digit_list order_variables(const model *rules, permit to_go_on);
/* Whether an entity has many waits, as on a long track. Its nodes are then so wide that it matters
 * less how many there are than how often they are made anew. */
bool has_long_script(const model *rules);

/* The space that is left with some moves only, or with some clocks. It has its own copy of those.
 */
space narrow_space(search *in, const tracking *tracked, transition_filter allowed);
/* The same before any move is made. */
space space_of_starts(search *in, const tracking *tracked, transition_filter allowed);
/* Adds the states that moves learnt since then lead to. */
void widen_space(space *self);
/* The same, if the round has ended in all of those. */
void widen_by_endings(space *self);
void space_free(space *self);

/* Those that lead to a state; and all, for asking where they can be made. */
relation moves_of(space *self, transition_filter filter);
relation guards_of(space *self, transition_filter filter);
/* The same, of those that the space allows. */
relation allowed_moves(space *self, transition_filter filter);
relation allowed_guards(space *self, transition_filter filter);
/* The moves that two filters take, only for states in which the round runs. They need not look at
 * the stage, which lies at the bottom of the diagram, and so are much quicker. */
relation running_moves(space *self, transition_filter first, transition_filter second);

/* All that can be put together from the values that are known. */
state_set thinkable_states(search *self);
/* For going from state to state, when there are too many for sets. */
space guessed_space(search *self);
/* The same in a new diagram. All earlier sets are gone. */
space begin_guessing(search *self);
/* Whether a real round is in a set without time. */
bool stands_in(search *self, referee *judge, state_set states);
/* Of those in which the round has not ended. */
state_set running_states(search *self, state_set within);

/* partition.c: those for which a test, or a condition of the rules, is not 0. */
state_set states_where(search *self, state_set within, state_test test);
state_set states_meeting(search *self, state_set within, int condition);

#endif
