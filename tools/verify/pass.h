/* One pass of a search, at one thoroughness. */
#ifndef TOOLS_VERIFY_PASS_H
#define TOOLS_VERIFY_PASS_H

#include "tools/verify/search.h"

typedef struct {
    node_id node;
    packed_round *round;
} waiting_round;

typedef struct {
    const model *rules;
    const search_limits *limits;
    search_result *result;
    double deadline;
    explorer *explorers;
    uint64_t last_move; /* the search gives up once `result->moves` is past it */

    search_graph graph;
    bool keeps_edges;
    bool left_lines_open; /* after a fault, or at the time limit */
    LIST(waiting_round) queue;
    size_t queue_start, queued_bytes;
} search_pass;

/* Returns SEARCH_DONE if it was finished. The graph stays until the next pass, or pass_clear. */
search_stop pass_run(search_pass *self, search_depth depth);
void pass_clear(search_pass *self);

/* search.c: takes up a fault that the last move of a route shows, unless it is known already. */
bool is_worth_a_witness(const search_result *result, const violation *fault);
void take_up_fault(search_pass *self, const move_list *route, const violation *fault);

#endif
