/* The flow graph. Its nodes are the handlers, the load, the clock, and each cause on each entity.
 * An entity here is one of the VM's definitions, so the graph does not change as slots do.
 *
 *   wiring.c     the names, blocks and classes that each entity has, or that `set` may give it
 *   edges.c      the edges, from the table of opcodes and each class's reactions
 *   walk.c       following them
 *   cycles.c     which nodes lead to each other
 *   leads.c      which lines lead to an ending, or round in a loop
 *   influence.c  which lines may go another way once some do */
#ifndef ANALYSIS_FLOW_FLOW_H
#define ANALYSIS_FLOW_FLOW_H

#include "etscript_analysis.h"
#include "vm/classes.h"

typedef enum {
    ETS_WIRE_CLASS,
    ETS_WIRE_BLOCK,
    ETS_WIRE_SCRIPTNAME,
    ETS_WIRE_TARGETNAME,
    ETS_WIRE_TARGET,
    ETS_WIRE_KIND_COUNT,
} ets_wire_kind;

/* One value that an entity may have. It stands in two lists: the entity's, and the value's. */
typedef struct ets_wire {
    int entity, value;
    const struct ets_wire *next_of_entity, *next_of_value;
} ets_wire;

typedef struct {
    const ets_wire *wires[ETS_WIRE_KIND_COUNT];
    int nodes[ETS_CAUSE_COUNT]; /* 0 for a cause that nothing comes of and that nothing passes on */
    int next_in_team;           /* a ring of those with one `team` key; itself if it is alone */
    bool may_spawn_again;
} ets_flow_entity;

typedef struct {
    int to;
    unsigned when; /* a line's edges count from the start of its handler */
} ets_edge;

typedef struct {
    const ets_edge *at, *end;
} ets_edges;

typedef struct {
    int entity; /* or ETS_NONE */
    int cause;
    int first_edge;
} ets_node;

typedef struct {
    int first_edge;
    uint8_t when, leads;
} ets_flow_line;

struct ets_flow {
    ets_arena arena;
    const ets_script *script;
    const ets_vm *vm; /* while it is built; NULL for a graph of the script alone */
    int work;

    ets_flow_entity *entities;
    int entity_count;
    const ets_wire **by_value[ETS_WIRE_KIND_COUNT];
    bool has_renames; /* a script name may come to mean another block */

    ETS_LIST(ets_node) nodes; /* and one more, for the end of the last one's edges */
    ETS_LIST(ets_edge) edges;
    ets_flow_line *lines; /* by statement, and one more */
    uint8_t *senders;     /* by handler */

    /* Room for one walk. */
    int *queue, *seen, *found;
    int walk_number;
};

/* The handlers come first, under their own numbers. */
static inline bool ets_is_handler_node(const ets_flow *flow, int node) {
    return node < flow->script->tree.handler_count;
}

static inline int ets_load_node(const ets_flow *flow) {
    return flow->script->tree.handler_count;
}

static inline int ets_clock_node(const ets_flow *flow) {
    return ets_load_node(flow) + 1;
}

static inline ets_edges ets_edges_of_line(const ets_flow *flow, int statement) {
    const ets_flow_line *line = &flow->lines[statement];
    return (ets_edges){flow->edges.items + line[0].first_edge,
                       flow->edges.items + line[1].first_edge};
}

static inline ets_edges ets_edges_of_node(const ets_flow *flow, int node) {
    const ets_node *from = &flow->nodes.items[node];
    return (ets_edges){flow->edges.items + from[0].first_edge,
                       flow->edges.items + from[1].first_edge};
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument names the loop's variable. */
#define ETS_FOR_EDGES(edge, edges)                                                              \
    for (const ets_edge *edge = (edges).at, *end_of_##edge = (edges).end; edge < end_of_##edge; \
         edge++)
#define ETS_FOR_WIRES(wire, flow, entity, kind)                                        \
    for (const ets_wire *wire = (flow)->entities[entity].wires[ETS_WIRE_##kind]; wire; \
         wire = wire->next_of_entity)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline bool ets_has_edge_to(ets_edges edges, int node) {
    ETS_FOR_EDGES (edge, edges) {
        if (edge->to == node) {
            return true;
        }
    }
    return false;
}

/* False once the work has passed its limit. The graph then lacks the later edges. */
static inline bool ets_is_complete(const ets_flow *flow) {
    return flow->work <= ETS_MAX_FLOW_WORK;
}

/* Counts work. False once that has passed its limit, or memory has run out. */
static inline bool ets_may_work(ets_flow *flow, int work) {
    flow->work += ets_is_complete(flow) ? work : 0;
    return ets_is_complete(flow) && !flow->arena.failed;
}

/* A graph without `leads`, complete or not; NULL if memory runs out. Without `vm` it has only the
 * triggers, which is enough for guessing what the entities are. */
ets_flow *ets_build_flow(const ets_script *script, const ets_vm *vm);

void ets_find_wiring(ets_flow *flow);
void ets_find_edges(ets_flow *flow);
void ets_find_leads(ets_flow *flow);

/* A walk, nearest first. Add nodes to it, then take them until ETS_NONE comes. */
typedef struct {
    ets_flow *flow;
    unsigned when;
    bool passes_handlers;
    int taken, added;
} ets_walk;

ets_walk ets_begin_walk(ets_flow *flow, unsigned when, bool passes_handlers);
void ets_walk_to(ets_walk *walk, int node);
void ets_walk_from_line(ets_walk *walk, int statement);
int ets_walk_on(ets_walk *walk);

/* Calls `visit` for a handler's lines and those of the handlers that it starts, nearest first, up
 * to a small bound. `handler` may be ETS_NONE. */
typedef void ets_line_visitor(void *user, const ets_instruction *at);
void ets_visit_nearby(ets_flow *flow, int handler, ets_line_visitor *visit, void *user);

typedef struct {
    int *of_node; /* two nodes share a number if each leads to the other */
    int *order;   /* of the nodes: a cycle's stand together, after all those that they lead to */
} ets_cycles;

/* Both are NULL if memory runs out. */
ets_cycles ets_find_cycles(ets_flow *flow, unsigned when, bool passes_entities);

/* Whether one of the edges stays in the cycle of `node`. */
bool ets_stays_in_cycle(ets_edges edges, unsigned when, const ets_cycles *cycles, int node);

#endif
