/* An explorer takes one state and lets time pass from it until the map is at rest, trying every
 * move at each point on the way. It changes nothing that it shares: it writes down what it sees,
 * and the search enters that in the graph, in a fixed order. So the answer does not depend on
 * threads. */
#ifndef TOOLS_VERIFY_EXPLORER_H
#define TOOLS_VERIFY_EXPLORER_H

#include "tools/verify/packed_round.h"
#include "tools/verify/visited.h"

#include <stdatomic.h>

/* How thoroughly one pass of a search interleaves plays. */
typedef struct {
    int bound;        /* plays that may be made while the map is busy with an earlier one */
    bool late;        /* plays are also tried in the last frame before each thing happens */
    bool every_frame; /* and in all the frames between */
} search_depth;

/* A map that is busy for longer than this is taken to be at rest. */
enum { BUSY_MS = 60000 };

/* Each is about the state that the walk has got to. */
typedef enum {
    SEEN_STEP,      /* the walk goes on to `hash` */
    SEEN_BRANCH,    /* a move leads to `hash`; `round` is NULL if the graph had that already */
    SEEN_ENDING,    /* a move ends the round: `ending` */
    SEEN_VIOLATION, /* a move breaks a rule: `fault` */
    SEEN_REST,
    SEEN_CUT, /* the time limit came before the walk was through */
} walk_entry_kind;

typedef struct {
    ets_team winner;
    bool by_clock;
    int statement; /* the wm_endround, or ETS_NONE */
} round_ending;

typedef struct {
    walk_entry_kind kind;
    move step;
    uint8_t budget;
    union {
        struct {
            uint64_t hash;
            packed_round *round;
        };
        round_ending ending;
        violation fault;
    };
} walk_entry;

typedef LIST(walk_entry) walk_entry_list;

/* Whether the search goes no further along a line of play that has this fault. */
bool is_final(fault_kind kind);

/* What explorers that work side by side may use up between them. Once it is spent they break off,
 * and what they have seen is of no use. */
typedef struct {
    double deadline;
    atomic_llong bytes_left;
    atomic_bool is_spent;
} shared_limits;

typedef struct {
    search_round game;
    const search_graph *graph;
    search_depth depth;
    shared_limits *allowed;
    walk_entry_list *seen;
    long long bytes_taken; /* and not yet counted against `allowed` */
    uint64_t moves_made;
    bool withheld; /* plays, for want of budget */

    checkpoint point;
    bool is_at_point;
    uint32_t *room;
    move_list moves;
    LIST(uint64_t) trail; /* the states of this walk since its budget was last filled */
} explorer;

/* It must not move once it is open. */
void explorer_open(explorer *self, const model *rules, const search_graph *graph);
void explorer_close(explorer *self);

/* These add to `seen`. The first gives a branch for each way in which the round can start. */
void explore_start(explorer *self);
void explore(explorer *self, const search_node *from, const packed_round *round);

/* Counts what the explorer has taken, and looks at the clock. Fails if the limits are spent. */
bool explorer_may_go_on(explorer *self);

/* Whether a node makes it needless to go on from its state with this budget: as the next step
 * of a walk, or else as a branch. */
bool node_covers(const search_node *node, int budget, bool as_step);

#endif
