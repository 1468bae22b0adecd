/* The search: breadth first over plays, in passes that interleave them more and more closely. */
#ifndef TOOLS_VERIFY_SEARCH_H
#define TOOLS_VERIFY_SEARCH_H

#include "tools/verify/explorer.h"
#include "tools/verify/witness.h"

enum { MAX_BOUND = 100 };

typedef struct {
    double seconds;
    size_t bytes;
    int threads;
    int bound;        /* that must be searched in full; 0 raises it for as long as that is quick */
    bool every_frame; /* with a `bound` */
    double spent;     /* of the seconds, in getting ready */
    bool is_one_of_many; /* so it leaves reports of progress to its caller */
} search_limits;

typedef enum {
    SEARCH_DONE,
    SEARCH_HAS_ENOUGH, /* it has findings, and the rest would be slow */
    SEARCH_OUT_OF_TIME,
    SEARCH_OUT_OF_MEMORY,
    SEARCH_INTERRUPTED,
    SEARCH_LEFT_DRAWS_OUT,
    SEARCH_HAS_A_GAP,
} search_stop;

typedef struct {
    round_ending ending;
    move_list route;    /* a shortest */
    bool is_in_passing; /* the clock runs out while the map is busy */
} way_to_end;

/* A fault that the search met, but that no log has been found to show. */
typedef struct {
    violation fault;
    int tries;
} doubt;

typedef struct {
    finding_list findings;
    LIST(doubt) doubts;
    LIST(way_to_end) ways;
    bool *reached; /* by handler */

    search_stop stop;
    bool is_complete;     /* at the thoroughness below, which is at least what was asked for */
    search_depth covered; /* by the last pass that was finished; a bound of -1 for none */
    bool is_unbounded;    /* no higher bound would add anything */
    bool was_cut;         /* some line of play ran into the time limit */
    bool sought_dead_ends;

    uint64_t states, moves; /* over all passes */
    size_t bytes;           /* at the peak */
    double seconds;
} search_result;

void search_run(const model *rules, const search_limits *limits, search_result *result);
void search_result_free(search_result *result);

/* reach.c: tries every play, whether it matters or not, to see which further handlers it reaches.
 */
void reach_more_handlers(const model *rules, const search_limits *limits, search_result *result);

#endif
