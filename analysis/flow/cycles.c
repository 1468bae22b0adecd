/* Tarjan's strongly connected components, with a stack of its own in place of recursion. */
#include "analysis/flow/flow.h"

typedef struct {
    int node;
    ets_edges edges;
} visit;

typedef struct {
    const ets_flow *flow;
    ets_cycles found;   /* a number of 0 is not known yet */
    int *rank, *lowest; /* by node; a rank of 0 is unvisited */
    visit *path;
    int depth, open, visited, finished;
} search;

static inline void settle(search *self, int member, int root) {
    self->found.of_node[member] = self->rank[root];
    self->found.order[self->finished++] = member;
}

static inline void enter(search *self, int node) {
    self->rank[node] = self->lowest[node] = ++self->visited;
    ets_edges edges = ets_edges_of_node(self->flow, node);
    if (edges.at == edges.end) { /* as is so for most */
        settle(self, node, node);
        return;
    }
    self->flow->queue[self->open++] = node;
    self->path[self->depth++] = (visit){node, edges};
}

static void lower(search *self, int node, int to) {
    self->lowest[node] = ets_min(to, self->lowest[node]);
}

static void leave(search *self) {
    int node = self->path[--self->depth].node;
    while (self->lowest[node] == self->rank[node] && !self->found.of_node[node]) {
        settle(self, self->flow->queue[--self->open], node);
    }
    if (self->depth > 0) {
        lower(self, self->path[self->depth - 1].node, self->lowest[node]);
    }
}

ets_cycles ets_find_cycles(ets_flow *flow, unsigned when, bool passes_entities) {
    int count = passes_entities ? flow->nodes.count : ets_load_node(flow);
    size_t room = (size_t)flow->nodes.count;
    search self = {
        .flow = flow,
        .found = {ets_arena_zeroed(&flow->arena, room, sizeof(int)),
                  ets_arena_take(&flow->arena, room, sizeof(int))},
        .rank = ets_arena_zeroed(&flow->arena, room, sizeof(int)),
        .lowest = ets_arena_take(&flow->arena, room, sizeof(int)),
        .path = ets_arena_take(&flow->arena, room, sizeof(visit)),
    };
    if (!self.found.of_node || !self.found.order || !self.rank || !self.lowest || !self.path) {
        return (ets_cycles){NULL, NULL};
    }
    for (int root = 0; root < count; root++) {
        if (!self.rank[root]) {
            enter(&self, root);
        }
        while (self.depth > 0) {
            visit *top = &self.path[self.depth - 1];
            const ets_edge *edge = top->edges.at < top->edges.end ? top->edges.at++ : NULL;
            if (!edge) {
                leave(&self);
            } else if (!(edge->when & when) || edge->to >= count) {
                continue;
            } else if (!self.rank[edge->to]) {
                enter(&self, edge->to);
            } else if (!self.found.of_node[edge->to]) {
                lower(&self, top->node, self.rank[edge->to]);
            }
        }
    }
    return self.found;
}

bool ets_stays_in_cycle(ets_edges edges, unsigned when, const ets_cycles *cycles, int node) {
    for (; edges.at < edges.end; edges.at++) {
        if ((edges.at->when & when) && cycles->of_node[edges.at->to] == cycles->of_node[node]) {
            return true;
        }
    }
    return false;
}
