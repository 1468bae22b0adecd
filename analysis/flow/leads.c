/* Works out the ETS_LEADS bits of every line. */
#include "analysis/flow/flow.h"

enum { ENDINGS = ETS_LEADS_TO_WINNER | ETS_LEADS_TO_END };

static unsigned ending_of(const ets_instruction *at) {
    uint32_t writes = ets_effects_of(at)->writes;
    return (writes & ETS_WINNER ? ETS_LEADS_TO_WINNER | ETS_LEADS_NEARBY : 0) |
           (writes & ETS_ENDING ? ETS_LEADS_TO_END | ETS_LEADS_NEARBY : 0);
}

/* For each node, the endings that it may lead to, and ETS_LEADS_NEARBY if it has one itself. On
 * the way it notes which handlers have a move. */
static uint8_t *find_endings(ets_flow *flow, bool *moves) {
    const ets_script *script = flow->script;
    ets_cycles cycles = ets_find_cycles(flow, ETS_SOONER_OR_LATER, true);
    uint8_t *of_node = ets_arena_zeroed(&flow->arena, flow->nodes.count, 1);
    uint8_t *of_cycle = ets_arena_zeroed(&flow->arena, (size_t)flow->nodes.count + 1, 1);
    if (flow->arena.failed) {
        return NULL;
    }
    for (const ets_instruction *at = script->code, *end = at + script->code_length; at < end;
         at++) {
        if (!ets_is_inline(at)) {
            of_node[at->handler] |= (uint8_t)ending_of(at);
            moves[at->handler] |= ets_awaits_move(at);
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

static void mark_handler(ets_flow *flow, int handler, const uint8_t *endings,
                         const ets_cycles *loops) {
    const ets_handler *own = &flow->script->tree.handlers[handler];
    bool is_loop =
        ets_stays_in_cycle(ets_edges_of_node(flow, handler), ETS_SOONER_OR_LATER, loops, handler);
    bool has_ending = endings[handler] & ETS_LEADS_NEARBY;
    unsigned leads = is_loop ? ETS_IS_IN_LOOP : 0;
    ets_flow_line *lines = flow->lines;
    for (int first = own->first_statement, i = first + own->statement_count; i-- > first;) {
        lines[i].leads = (uint8_t)leads;
        if (lines[i].first_edge == lines[i + 1].first_edge && !has_ending) {
            continue;
        }
        ets_edges edges = ets_edges_of_line(flow, i);
        if (is_loop && ets_stays_in_cycle(edges, ETS_SOONER_OR_LATER, loops, handler)) {
            lines[i].leads |= ETS_CLOSES_LOOP;
            leads |= ETS_LEADS_AROUND;
        } else if (has_ending) {
            leads |= ending_of(ets_instruction_of(flow->script, i));
        }
        for (; edges.at < edges.end; edges.at++) {
            leads |= endings[edges.at->to];
        }
    }
}

static void mark_travel(ets_flow *flow, int handler) {
    for (const ets_instruction *at = ets_first_of(flow->script, handler); at->op != ETS_OP_END;
         at++) {
        flow->lines[at->statement].leads |= ets_awaits_move(at) ? ETS_IS_TRAVEL : 0;
    }
}

void ets_find_leads(ets_flow *flow) {
    const ets_script *script = flow->script;
    bool *moves = ets_arena_zeroed(&flow->arena, script->tree.handler_count, sizeof *moves);
    const uint8_t *endings = find_endings(flow, moves);
    ets_cycles loops = ets_find_cycles(flow, ETS_SOONER_OR_LATER, false);
    for (int index = 0; !flow->arena.failed && index < script->tree.block_count; index++) {
        const ets_block *block = &script->tree.blocks[index];
        int end = block->first_handler + block->handler_count;
        int legs = 0;
        for (int handler = block->first_handler; handler < end; handler++) {
            mark_handler(flow, handler, endings, &loops);
            legs += moves[handler] && !ets_handles(script, handler, ETS_EVENT_SPAWN);
        }
        /* A vehicle has a handler for each leg of its way. One move alone is part of a show. */
        for (int handler = block->first_handler; legs > 1 && handler < end; handler++) {
            if (moves[handler]) {
                mark_travel(flow, handler);
            }
        }
    }
}
