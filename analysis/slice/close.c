/* Spreads "kept" backwards: to the tests and waits before a kept line, to the lines that trigger
 * its handler, to those that write what it reads, and to the waits that could discard it. */
#include "analysis/slice/slice.h"

enum { MAX_PASSES = 200 };

static ets_block_facts *block_of(const ets_slice *slice, const ets_instruction *at) {
    return &slice->blocks[slice->script->tree.handlers[at->handler].block];
}

ets_cell_use *ets_use_of_cell(ets_slice *slice, const ets_instruction *at) {
    ets_cell_use *cells = at->scope == ETS_OWN_ACCUM      ? block_of(slice, at)->accums
                          : at->scope == ETS_GLOBAL_ACCUM ? slice->globals
                                                          : slice->cvars;
    return &cells[at->operands[0].integer];
}

static void keep_what_it_reads(ets_slice *slice, const ets_instruction *at) {
    uint32_t reads = ets_reads(at);
    int32_t operand = at->operands[1].integer;
    if (ets_effects_of(at) == &ets_any_opcode) {
        ets_set_flag(slice, &slice->keeps_everything);
        return;
    }
    if (ets_has_trait(at, ETS_TESTS) ? ets_bits_of(at) == UINT32_MAX
                                     : at->op == ETS_OP_TRAP && (reads & ETS_CELL)) {
        ets_compare_cell(ets_use_of_cell(slice, at), operand);
    } else if ((reads & ETS_CELL) && !ets_has_trait(at, ETS_ADDS) && !ets_writes(at, ETS_WORDS)) {
        ets_use_of_cell(slice, at)->tested_bits |= ets_bits_of(at);
    }
    if (reads & ETS_OTHER_CELL) {
        ets_instruction other = ets_with_other_cell(at);
        ets_use_of_cell(slice, &other)->tested_bits = UINT32_MAX;
    }
    if (reads & ETS_DYNAMITE_COUNT) {
        slice->counts_dynamite = true;
        ets_slice_keep_entity(slice, ets_number_of(ets_first_targeted(slice->vm, operand)), 0);
    }
}

void ets_keep_line(ets_slice *slice, const ets_instruction *at) {
    ets_line_facts *line = &slice->lines[ets_address_of(slice, at)];
    ets_block_facts *block = block_of(slice, at);
    if (line->kept || at->op == ETS_OP_END || !block->has_entity) {
        return;
    }
    ets_set_flag(slice, &line->kept);
    ets_slice_keep_handler(slice, at->handler);
    keep_what_it_reads(slice, at);
}

static bool leads_to_kept(const ets_slice *slice, const ets_instruction *at) {
    ETS_FOR_EDGES (edge, ets_edges_of_line(slice->flow, at->statement)) {
        int node = edge->to;
        if (ets_is_handler_node(slice->flow, node) ? slice->handlers[node]
                                                   : ets_matters_at(slice, node)) {
            return true;
        }
    }
    return false;
}

static bool names_a_kept_life(const ets_slice *slice, const ets_instruction *at) {
    const ets_vm *vm = slice->vm;
    ets_symbol name = at->operands[0].integer;
    ETS_FOR_TARGETED (actor, vm, name) {
        const ets_entity_facts *entity = &slice->entities[ets_number_of(actor)];
        /* Hiding an entity also holds up its removal. */
        if (entity->life_matters || (entity->is_kept && entity->may_vanish)) {
            return true;
        }
    }
    return false;
}

static bool writes_what_is_read(ets_slice *slice, const ets_instruction *at) {
    const ets_cell_use *use = ets_use_of_cell(slice, at);
    uint32_t written = use->is_added_to ? UINT32_MAX : ets_bits_of(at);
    return use->compared || (use->tested_bits & written) ||
           (at->scope == ETS_CVAR && at->operands[0].integer < ETS_KNOWN_CVAR_COUNT);
}

static bool changes_what_is_kept(ets_slice *slice, const ets_instruction *at) {
    const ets_block_facts *block = block_of(slice, at);
    uint32_t kept = ETS_WINNER | ETS_ENDING | ETS_TIMELIMIT | ETS_ANY_ENTITY |
                    (slice->keeps_settings ? ETS_SETTINGS : 0) | (slice->has_guns ? ETS_GUNS : 0) |
                    (block->is_kept ? ETS_OWN_KEYS : 0) | (block->life_matters ? ETS_OWN_LIFE : 0) |
                    (block->moves_matter ? ETS_OWN_MOVE | ETS_OWN_TURN : 0);
    return ets_writes(at, kept) ||
           (slice->keeps_default_spawns && at->op == ETS_OP_SET_AUTOSPAWN) ||
           leads_to_kept(slice, at) ||
           (ets_writes(at, ETS_CELL) && writes_what_is_read(slice, at)) ||
           (ets_writes(at, ETS_NAMED) && names_a_kept_life(slice, at));
}

/* The slice begins once the map has started, and keeps each line that is at fault anyway. */
static bool may_block(const ets_instruction *at) {
    ets_waiting waits = ets_effects_of(at)->waits;
    return waits == ETS_RARELY_WAITS ? ets_awaits_move(at) : waits != ETS_NEVER_WAITS;
}

/* A line that a kept one follows. */
static void keep_what_may_hold_up(ets_slice *slice, const ets_instruction *at) {
    ets_block_facts *block = block_of(slice, at);
    ets_edges edges = ets_edges_of_line(slice->flow, at->statement);
    ets_set_flag(slice, &slice->lines[ets_address_of(slice, at)].has_kept_rest);
    if (ets_may_abort(at) || may_block(at)) {
        ets_keep_line(slice, at);
    }
    if (may_block(at)) {
        ets_set_flag(slice, &block->has_kept_wait);
    }
    if (ets_reads(at) & ETS_OWN_MOVE) {
        ets_set_flag(slice, &block->moves_matter);
    }
    block->has_kept_call |= edges.at < edges.end;
}

static void spread_over_lines(ets_slice *slice) {
    const ets_script *script = slice->script;
    bool has_kept_rest = false;
    for (int address = script->code_length - 1; address >= 0; address--) {
        const ets_instruction *at = &script->code[address];
        const ets_line_facts *line = &slice->lines[address];
        ets_block_facts *block = block_of(slice, at);
        has_kept_rest = line->has_kept_rest || (has_kept_rest && at->op != ETS_OP_END);
        if (at->op == ETS_OP_END) {
            continue;
        }
        has_kept_rest |=
            block->may_be_pushed &&
            (ets_awaits_move(at) || at->op == ETS_OP_TURN); /* its end does something */
        if (has_kept_rest) {
            keep_what_may_hold_up(slice, at);
        }
        bool discards = block->has_kept_wait && ets_is_immediate(slice, at) && may_block(at);
        if (!line->kept &&
            (slice->keeps_everything || discards || changes_what_is_kept(slice, at))) {
            ets_keep_line(slice, at);
        }
        block->position_matters |= block->moves_matter && at->op == ETS_OP_GO_TO_MARKER;
        has_kept_rest = has_kept_rest || line->kept;
    }
}

/* A handler is also lost if something that it triggers makes the same entity wait. */
static void keep_nested_waits(ets_slice *slice, int block) {
    const ets_script *script = slice->script;
    const ets_block *source = &script->tree.blocks[block];
    ets_walk walk = ets_begin_walk(slice->flow, slice->at_once, true);
    for (int i = 0; i < source->handler_count; i++) {
        for (const ets_instruction *at = ets_first_of(script, source->first_handler + i);
             slice->lines[ets_address_of(slice, at)].has_kept_rest; at++) {
            ets_walk_from_line(&walk, at->statement);
        }
    }
    for (int node = ets_walk_on(&walk); node != ETS_NONE; node = ets_walk_on(&walk)) {
        if (!ets_is_handler_node(slice->flow, node) || script->tree.handlers[node].block != block) {
            continue;
        }
        for (const ets_instruction *at = ets_first_of(script, node); ets_is_immediate(slice, at);
             at++) {
            if (may_block(at)) {
                ets_keep_line(slice, at);
                slice->blocks[block].moves_matter |=
                    ets_awaits_move(at) && !(at->flags & ETS_MOVE_WAITS);
            }
        }
    }
}

bool ets_spread(ets_slice *slice) {
    int pass = 0;
    do {
        slice->keeps_everything |= ++pass == MAX_PASSES;
        slice->keeps_settings |= slice->keeps_everything;
        slice->changed = false;
        spread_over_lines(slice);
        ets_spread_among_entities(slice);
        bool is_settled = !slice->changed;
        for (int block = 0; is_settled && block < slice->script->tree.block_count; block++) {
            if (slice->blocks[block].has_kept_call && !slice->keeps_everything) {
                keep_nested_waits(slice, block);
            }
        }
    } while (slice->changed);
    return pass > 1;
}
