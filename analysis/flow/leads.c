/* Works out the ETS_LEADS bits of every line. */
#include "analysis/flow/flow.h"

enum { ENDINGS = ETS_LEADS_TO_WINNER | ETS_LEADS_TO_END };

static unsigned ending_of(const ets_instruction *at) {
    uint32_t writes = ets_effects_of(at)->writes;
    return (writes & ETS_WINNER ? ETS_LEADS_TO_WINNER | ETS_LEADS_NEARBY : 0) |
           (writes & ETS_ENDING ? ETS_LEADS_TO_END | ETS_LEADS_NEARBY : 0);
}

/* For each node, the endings that it may lead to, and ETS_LEADS_NEARBY if it has one itself. */
static uint8_t *find_endings(ets_flow *flow) {
    const ets_script *script = flow->script;
    ets_cycles cycles = ets_find_cycles(flow, ETS_SOONER_OR_LATER, true);
    uint8_t *of_node = ets_arena_zeroed(&flow->arena, flow->nodes.count, 1);
    uint8_t *of_cycle = ets_arena_zeroed(&flow->arena, (size_t)flow->nodes.count + 1, 1);
    if (flow->arena.failed) {
        return NULL;
    }
    for (const ets_instruction *at = script->code; at < script->code + script->code_length; at++) {
        if (ets_writes(at, ETS_WINNER | ETS_ENDING)) {
            of_node[at->handler] |= (uint8_t)ending_of(at);
        }
    }
    for (const int *node = cycles.order; node < cycles.order + flow->nodes.count; node++) {
        uint8_t *endings = &of_cycle[cycles.of_node[*node]];
        *endings |= of_node[*node] & ENDINGS;
        ETS_FOR_EDGES (edge, ets_edges_of_node(flow, *node)) {
            *endings |= edge->when & ETS_SOONER_OR_LATER ? of_cycle[cycles.of_node[edge->to]] : 0;
        }
    }
    for (int node = 0; node < flow->nodes.count; node++) {
        of_node[node] |= of_cycle[cycles.of_node[node]];
    }
    return of_node;
}

/* Returns whether the handler has a move. */
static bool mark_handler(ets_flow *flow, int handler, const uint8_t *endings,
                         const ets_cycles *loops) {
    const ets_instruction *first = ets_first_of(flow->script, handler);
    bool is_loop =
        ets_stays_in_cycle(ets_edges_of_node(flow, handler), ETS_SOONER_OR_LATER, loops, handler);
    unsigned leads = is_loop ? ETS_IS_IN_LOOP : 0;
    bool moves = false;
    for (int i = flow->script->tree.handlers[handler].statement_count - 1; i >= 0; i--) {
        const ets_instruction *at = &first[i];
        ets_edges edges = ets_edges_of_line(flow, at->statement);
        bool closes = is_loop && ets_stays_in_cycle(edges, ETS_SOONER_OR_LATER, loops, handler);
        flow->lines[at->statement].leads = (uint8_t)(leads | (closes ? ETS_CLOSES_LOOP : 0));
        for (; edges.at < edges.end; edges.at++) {
            leads |= endings[edges.at->to];
        }
        leads |= closes                                ? ETS_LEADS_AROUND
                 : endings[handler] & ETS_LEADS_NEARBY ? ending_of(at)
                                                       : 0;
        moves |= ets_awaits_move(at);
    }
    return moves;
}

static void mark_travel(ets_flow *flow, int handler) {
    for (const ets_instruction *at = ets_first_of(flow->script, handler); at->op != ETS_OP_END;
         at++) {
        flow->lines[at->statement].leads |= ets_awaits_move(at) ? ETS_IS_TRAVEL : 0;
    }
}

void ets_find_leads(ets_flow *flow) {
    const ets_script *script = flow->script;
    const uint8_t *endings = find_endings(flow);
    ets_cycles loops = ets_find_cycles(flow, ETS_SOONER_OR_LATER, false);
    for (int index = 0; !flow->arena.failed && index < script->tree.block_count; index++) {
        const ets_block *block = &script->tree.blocks[index];
        int end = block->first_handler + block->handler_count;
        int legs = 0;
        for (int handler = block->first_handler; handler < end; handler++) {
            legs += mark_handler(flow, handler, endings, &loops) &&
                    !ets_handles(script, handler, ETS_EVENT_SPAWN);
        }
        /* A vehicle has a handler for each leg of its way. One move alone is part of a show. */
        for (int handler = block->first_handler; legs > 1 && handler < end; handler++) {
            mark_travel(flow, handler);
        }
    }
}
