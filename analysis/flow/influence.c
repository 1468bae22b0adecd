/* Spreads "may go another way" forwards from some lines: to the rest of a handler that they may cut
 * short or hold up, to what they start, to the tests of what they write, and to the handlers that
 * they may discard. Wherever it cannot tell, it marks. */
#include "analysis/flow/flow.h"

typedef struct {
    bool moves_in_background;
    bool may_discard;                 /* a marked line of it may wait, or end a move */
    uint32_t accums[ETS_ACCUM_COUNT]; /* the bits that a marked line writes */
} block_marks;

typedef struct {
    ets_flow *flow;
    const ets_script *script;
    bool *lines;
    bool *nodes, *definitions, *followed; /* the last by statement */
    bool *discards;                       /* by handler: as `may_discard` */
    block_marks *blocks;
    uint32_t globals[ETS_ACCUM_COUNT], *cvars;
    bool has_grown;
} influence;

static void mark(influence *self, bool *flag) {
    self->has_grown |= !*flag;
    *flag = true;
}

static int block_of(const influence *self, const ets_instruction *at) {
    return self->script->tree.handlers[at->handler].block;
}

static uint32_t *cell_of(influence *self, const ets_instruction *at) {
    uint32_t *cells = at->scope == ETS_OWN_ACCUM      ? self->blocks[block_of(self, at)].accums
                      : at->scope == ETS_GLOBAL_ACCUM ? self->globals
                                                      : self->cvars;
    return &cells[at->operands[0].integer];
}

static bool may_block(const ets_instruction *at) {
    ets_waiting waits = ets_effects_of(at)->waits;
    return (waits != ETS_NEVER_WAITS && waits != ETS_RARELY_WAITS) || ets_awaits_move(at);
}

static void mark_rest(influence *self, const ets_instruction *at) {
    for (; at->op != ETS_OP_END; at++) {
        mark(self, &self->lines[at->statement]);
    }
}

static void mark_nodes(influence *self, ets_edges edges) {
    ETS_FOR_EDGES (edge, edges) {
        mark(self, &self->nodes[edge->to]);
    }
}

static void mark_entities(influence *self, ets_wire_kind kind, int value) {
    for (const ets_wire *wire = self->flow->by_value[kind][value]; wire;
         wire = wire->next_of_value) {
        self->definitions[wire->entity] = true;
    }
}

static void mark_what_is_written(influence *self, const ets_instruction *at) {
    if (ets_writes(at, ETS_CELL) && ets_has_cell(at)) {
        *cell_of(self, at) |= ets_bits_of(at);
    }
    if (ets_writes(at, ETS_NAMED)) {
        mark_entities(self, ETS_WIRE_TARGETNAME, at->operands[0].integer);
    }
    if (ets_writes(at, ETS_OWN_LIFE | ETS_OWN_KEYS)) {
        mark_entities(self, ETS_WIRE_BLOCK, block_of(self, at));
    }
    for (int i = 0; ets_has_trait(at, ETS_DELETES) && i < self->flow->entity_count; i++) {
        self->definitions[i] = true;
    }
}

static void follow_line(influence *self, const ets_instruction *at) {
    block_marks *block = &self->blocks[block_of(self, at)];
    bool is_first = at == ets_first_of(self->script, at->handler);
    mark(self, &self->followed[at->statement]);
    if (ets_effects_of(at) == &ets_any_opcode) {
        for (int node = 0; node < self->flow->nodes.count; node++) {
            self->nodes[node] = true;
        }
        return;
    }
    if (ets_may_abort(at) || may_block(at)) {
        mark_rest(self, at);
    }
    if (may_block(at) || ets_writes(at, ETS_OWN_MOVE | ETS_OWN_TURN | ETS_OWN_KEYS) ||
        (is_first && block->moves_in_background)) {
        block->may_discard = self->discards[at->handler] = true;
    }
    mark_nodes(self, ets_edges_of_line(self->flow, at->statement));
    mark_what_is_written(self, at);
}

static bool reads_marked_cell(influence *self, const ets_instruction *at) {
    uint32_t reads = ets_reads(at);
    ets_instruction other = ets_with_other_cell(at);
    return ((reads & ETS_CELL) && ets_has_cell(at) && (*cell_of(self, at) & ets_bits_of(at))) ||
           ((reads & ETS_OTHER_CELL) && *cell_of(self, &other));
}

/* A handler is lost if something that it starts makes the same entity wait. */
static bool may_discard_its_caller(influence *self, const ets_instruction *at) {
    ets_walk walk = ets_begin_walk(
        self->flow, ETS_AT_ONCE | ETS_AT_ONCE_IN_SUDDEN_DEATH | ETS_IF_TIME_IS_UP, true);
    bool found = false;
    ets_walk_from_line(&walk, at->statement);
    for (int node = ets_walk_on(&walk); node != ETS_NONE; node = ets_walk_on(&walk)) {
        found |= ets_is_handler_node(self->flow, node) && self->discards[node] &&
                 self->script->tree.handlers[node].block == block_of(self, at);
    }
    return found;
}

static void spread_over_lines(influence *self) {
    const ets_script *script = self->script;
    for (const ets_instruction *at = script->code; at < script->code + script->code_length; at++) {
        if (at->op == ETS_OP_END) {
            continue;
        }
        if (self->nodes[at->handler] || reads_marked_cell(self, at)) {
            mark(self, &self->lines[at->statement]);
        }
        if (self->lines[at->statement] && !self->followed[at->statement]) {
            follow_line(self, at);
        }
        bool has_rest = at[1].op != ETS_OP_END;
        if (has_rest && self->blocks[block_of(self, at)].may_discard &&
            (may_block(at) || may_discard_its_caller(self, at))) {
            mark_rest(self, at + 1);
        }
    }
}

static void spread_over_entities(influence *self) {
    const ets_flow *flow = self->flow;
    for (int node = ets_load_node(flow); node < flow->nodes.count; node++) {
        if (self->nodes[node]) {
            mark_nodes(self, ets_edges_of_node(flow, node));
        }
        if (self->nodes[node] && flow->nodes.items[node].entity != ETS_NONE) {
            self->definitions[flow->nodes.items[node].entity] = true;
        }
    }
}

ets_status ets_flow_influence(ets_flow *flow, const ets_vm *vm, bool *lines, bool *entities) {
    const ets_script *script = flow->script;
    ets_arena arena = {.allocator = vm->config.allocator};
    influence self = {flow,
                      script,
                      NULL,
                      ets_arena_zeroed(&arena, flow->nodes.count, sizeof(bool)),
                      ets_arena_zeroed(&arena, flow->entity_count, sizeof(bool)),
                      ets_arena_zeroed(&arena, script->tree.statement_count, sizeof(bool)),
                      ets_arena_zeroed(&arena, script->tree.handler_count, sizeof(bool)),
                      ets_arena_zeroed(&arena, script->tree.block_count, sizeof(block_marks)),
                      .cvars = ets_arena_zeroed(&arena, script->cvar_count, sizeof(uint32_t)),
                      .has_grown = true};
    self.lines = lines;
    bool has_failed = arena.failed;
    for (int i = 0; !has_failed && i < script->code_length; i++) {
        const ets_instruction *at = &script->code[i];
        self.blocks[block_of(&self, at)].moves_in_background |=
            ets_has_trait(at, ETS_STARTS_MOVE) && !(at->flags & ETS_MOVE_WAITS);
    }
    while (!has_failed && self.has_grown) {
        self.has_grown = false;
        spread_over_lines(&self);
        spread_over_entities(&self);
    }
    for (int entity = 0; !has_failed && entity < vm->state->actor_count; entity++) {
        int definition = vm->actors[entity].definition;
        entities[entity] |= definition > 0 && self.definitions[definition - 1];
    }
    ets_arena_free(&arena);
    return has_failed ? ETS_NO_MEMORY : ETS_OK;
}
