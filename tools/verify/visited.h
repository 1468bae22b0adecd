/* The states that a search has met, and the moves between them. Only a 64-bit hash of each is
 * kept: among ten million, two are mistaken for each other once in some 400,000 searches. */
#ifndef TOOLS_VERIFY_VISITED_H
#define TOOLS_VERIFY_VISITED_H

#include "tools/verify/model.h"

typedef uint32_t node_id;
#define NO_NODE UINT32_MAX

/* Bits of search_node.marks. */
enum {
    NODE_WINS_FOR_AXIS = 1 << ETS_AXIS, /* a move from here ends the round by script */
    NODE_WINS_FOR_ALLIES = 1 << ETS_ALLIES,
    NODE_IS_OPEN = NODE_WINS_FOR_AXIS | NODE_WINS_FOR_ALLIES, /* some move was not followed up */
    NODE_IS_WALKED = 1 << 2,                                  /* time has been let pass from here */
    NODE_IS_AT_REST = 1 << 3,
};

typedef struct {
    uint64_t hash;
    move step; /* from the parent */
    node_id parent;
    uint8_t budget; /* the plays that may still be made before the map is next at rest */
    uint8_t marks;
} search_node;

typedef struct {
    node_id from, to;
} search_edge;

/* Empty when zeroed. */
typedef struct {
    LIST(search_node) nodes;
    LIST(search_edge) edges;
    node_id *table; /* by hash: the latest node of each state, plus 1 */
    size_t table_size, state_count;
} search_graph;

void visited_free(search_graph *graph);
size_t visited_bytes(const search_graph *graph);

/* What it is about to take on top of that, as those of its arrays that are nearly full double. */
size_t visited_coming_bytes(const search_graph *graph);

/* Threads may look things up together, while nobody adds. */
node_id visited_find(const search_graph *graph, uint64_t hash);
node_id visited_add(search_graph *graph, search_node node);

/* The moves that lead to a node. Free the list's items. */
move_list visited_route(const search_graph *graph, node_id node);

/* The first node at rest from which no moves lead to a win of the team's, or NO_NODE. */
node_id visited_find_dead_end(const search_graph *graph, ets_team team);

#endif
