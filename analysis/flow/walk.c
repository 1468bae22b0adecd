#include "analysis/flow/flow.h"

ets_walk ets_begin_walk(ets_flow *flow, unsigned when, bool passes_handlers) {
    flow->walk_number++;
    return (ets_walk){flow, when, passes_handlers};
}

void ets_walk_to(ets_walk *walk, int node) {
    ets_flow *flow = walk->flow;
    if (node != ETS_NONE && flow->seen[node] != flow->walk_number) {
        flow->seen[node] = flow->walk_number;
        flow->queue[walk->added++] = node;
    }
}

void ets_walk_from_line(ets_walk *walk, int statement) {
    ETS_FOR_EDGES (edge, ets_edges_of_line(walk->flow, statement)) {
        ets_walk_to(walk, edge->to);
    }
}

int ets_walk_on(ets_walk *walk) {
    if (walk->taken == walk->added) {
        return ETS_NONE;
    }
    int node = walk->flow->queue[walk->taken++];
    if (walk->passes_handlers || !ets_is_handler_node(walk->flow, node)) {
        ETS_FOR_EDGES (edge, ets_edges_of_node(walk->flow, node)) {
            ets_walk_to(walk, edge->when & walk->when ? edge->to : ETS_NONE);
        }
    }
    return node;
}

void ets_visit_nearby(ets_flow *flow, int handler, ets_line_visitor *visit, void *user) {
    enum { MAX_HANDLERS = 12, MAX_LINES = 200 };
    ets_walk walk = ets_begin_walk(flow, ETS_SOONER_OR_LATER, true);
    ets_walk_to(&walk, handler);
    int lines_left = MAX_LINES;
    for (int node = ets_walk_on(&walk); node != ETS_NONE && walk.taken <= MAX_HANDLERS;
         node = ets_walk_on(&walk)) {
        for (const ets_instruction *at =
                 ets_is_handler_node(flow, node) ? ets_first_of(flow->script, node) : NULL;
             at && at->op != ETS_OP_END && lines_left-- > 0; at++) {
            visit(user, at);
        }
    }
}

static ets_handlers handlers_in(ets_walk *walk) {
    ets_flow *flow = walk->flow;
    int count = 0;
    for (int node = ets_walk_on(walk); node != ETS_NONE; node = ets_walk_on(walk)) {
        flow->found[count] = node;
        count += ets_is_handler_node(flow, node);
    }
    return (ets_handlers){flow->found, count};
}

ets_handlers ets_flow_from_line(ets_flow *flow, int statement, unsigned when) {
    ets_walk walk = ets_begin_walk(flow, when, false);
    ets_walk_from_line(&walk, statement);
    return handlers_in(&walk);
}

static ets_handlers from_causes(ets_flow *flow, const ets_actor *actor, uint32_t causes,
                                unsigned when) {
    ets_walk walk = ets_begin_walk(flow, when, false);
    for (int cause = 0; actor && cause < ETS_CAUSE_COUNT; cause++) {
        int node = flow->entities[actor->definition - 1].nodes[cause];
        ets_walk_to(&walk, node && (causes >> cause & 1) ? node : ETS_NONE);
    }
    return handlers_in(&walk);
}

ets_handlers ets_flow_from_plays(ets_flow *flow, const ets_vm *vm, int entity, uint32_t verbs,
                                 unsigned when) {
    return from_causes(flow, ets_live_actor(vm, entity), verbs & (ETS_VERB_BIT(ETS_VERB_COUNT) - 1),
                       when);
}

ets_handlers ets_flow_from_use(ets_flow *flow, const ets_vm *vm, int entity, unsigned when) {
    return from_causes(flow, ets_live_actor(vm, entity), ETS_ON(USE), when);
}

ets_handlers ets_flow_from_load(ets_flow *flow, unsigned when) {
    ets_walk walk = ets_begin_walk(flow, when, false);
    ets_walk_to(&walk, ets_load_node(flow));
    return handlers_in(&walk);
}
