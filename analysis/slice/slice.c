/* Making a slice, saying what to keep in it, and asking what it has. */
#include "analysis/slice/slice.h"

static void take_memory(ets_slice *slice) {
    const ets_script *script = slice->script;
    ets_arena *arena = &slice->arena;
    slice->slot_of = ets_arena_zeroed(arena, slice->vm->definition_count, sizeof(int));
    slice->lines = ets_arena_zeroed(arena, script->code_length, sizeof *slice->lines);
    slice->handlers = ets_arena_zeroed(arena, script->tree.handler_count, sizeof(bool));
    slice->blocks = ets_arena_zeroed(arena, script->tree.block_count, sizeof *slice->blocks);
    slice->entities = ets_arena_zeroed(arena, slice->entity_count, sizeof *slice->entities);
    slice->cvars = ets_arena_zeroed(arena, script->cvar_count, sizeof *slice->cvars);
}

static void note_write(ets_cell_use *use, const ets_instruction *at) {
    int32_t operand = at->op == ETS_OP_BUMP_CVAR ? 1 : at->operands[1].integer;
    use->settable_bits |= ets_bits_set_by(at);
    if (ets_has_trait(at, ETS_ADDS)) {
        use->is_added_to = true;
        use->rises |= operand > 0;
        use->falls |= operand < 0;
        use->all_steps += operand < 0 ? -(int64_t)operand : operand;
    } else if (at->op == ETS_OP_SET || at->op == ETS_OP_RANDOM) {
        use->lowest_set = ets_min(use->lowest_set, operand);
        use->highest_set = ets_max(use->highest_set, operand);
    } else {
        use->is_rewritten |= at->op != ETS_OP_COUNT_DYNAMITE;
    }
}

static void study_lines(ets_slice *slice) {
    const ets_script *script = slice->script;
    for (const ets_instruction *at = script->code; at < script->code + script->code_length; at++) {
        if (ets_writes(at, ETS_CELL) && ets_has_cell(at)) {
            note_write(ets_use_of_cell(slice, at), at);
        }
        slice->lines[ets_address_of(slice, at)].leads_to_ending =
            at->op != ETS_OP_END &&
            (ets_flow_leads(slice->flow, at->statement) & (ETS_LEADS_TO_WINNER | ETS_LEADS_TO_END));
    }
}

/* An entity that some starts have and others lack is part of the state, as if it could vanish. */
static void note_entity(ets_slice *slice, const ets_actor *actor) {
    ets_entity_facts *facts = &slice->entities[ets_number_of(actor)];
    if (!ets_has(actor, ETS_LIVE)) {
        facts->is_missing_at_times = true;
    } else if (!facts->original.slot) {
        facts->original = *actor;
        slice->changed = true;
        slice->slot_of[actor->definition - 1] = actor->slot;
        if (actor->block != ETS_NONE) {
            slice->blocks[actor->block].has_entity = true;
        }
    } else if (facts->original.definition != actor->definition && !slice->keeps_start_up) {
        ets_set_flag(slice, &slice->keeps_everything);
    }
    if (facts->is_missing_at_times && facts->original.slot) {
        facts->may_vanish = true;
        ets_keep_existence(slice, &facts->original);
    }
}

bool ets_slice_add_start(ets_slice *slice, const ets_vm *vm) {
    slice->vm = vm;
    for (int entity = 0; entity < slice->entity_count && entity < vm->state->actor_count;
         entity++) {
        note_entity(slice, &vm->actors[entity]);
    }
    ets_keep_fatal_lines(slice);
    bool has_grown = slice->changed;
    return ets_spread(slice) || has_grown;
}

static bool may_have_sudden_death(const ets_vm *vm) {
    const ets_script *script = vm->script;
    uint32_t bits = (uint32_t)vm->cvars[vm->sudden_death_cvar];
    for (const ets_instruction *at = script->code; at < script->code + script->code_length; at++) {
        bool sets_it = ets_writes(at, ETS_CELL) && at->scope == ETS_CVAR &&
                       at->operands[0].integer == vm->sudden_death_cvar;
        bits |= !sets_it               ? 0
                : at->op == ETS_OP_SET ? (uint32_t)at->operands[1].integer
                                       : UINT32_MAX;
    }
    return bits & ets_dialect_of(vm)->facts.sudden_death_bits;
}

ets_status ets_slice_new(const ets_vm *vm, ets_slice **slice) {
    *slice = NULL;
    ets_slice *made = ets_arena_owner(vm->config.allocator, sizeof *made);
    if (!made) {
        return ETS_NO_MEMORY;
    }
    made->script = vm->script;
    made->vm = vm;
    made->entity_count = vm->state->actor_count;
    made->sudden_death = may_have_sudden_death(vm);
    made->at_once = ETS_AT_ONCE | (made->sudden_death ? ETS_AT_ONCE_IN_SUDDEN_DEATH : 0);
    take_memory(made);
    ets_status status = made->arena.failed ? ETS_NO_MEMORY : ets_flow_new(vm, &made->flow);
    if (status == ETS_OK) {
        study_lines(made);
        *slice = made;
    } else {
        ets_slice_free(made);
    }
    return status;
}

void ets_slice_free(ets_slice *slice) {
    if (slice) {
        ets_flow_free(slice->flow);
        ets_arena_free(&slice->arena);
    }
}

void ets_slice_keep_statement(ets_slice *slice, int statement) {
    ets_keep_line(slice, ets_instruction_of(slice->script, statement));
}

void ets_slice_keep_handler(ets_slice *slice, int handler) {
    ets_set_flag(slice, &slice->handlers[handler]);
    ets_set_flag(slice, &slice->blocks[slice->script->tree.handlers[handler].block].is_kept);
}

/* NULL for an entity that has no accums to change. */
static ets_cell_use *kept_accum(ets_slice *slice, int entity, int index) {
    const ets_actor *actor = ets_live_actor(slice->vm, entity);
    if (!actor || actor->block == ETS_NONE) {
        return entity == ETS_NONE ? &slice->globals[index] : NULL;
    }
    ets_keep_existence(slice, actor);
    return &slice->blocks[actor->block].accums[index];
}

void ets_slice_keep_bits(ets_slice *slice, int entity, int index, uint32_t bits) {
    ets_cell_use *use = kept_accum(slice, entity, index);
    if (use) {
        use->tested_bits |= bits;
    }
}

void ets_slice_keep_accum(ets_slice *slice, int entity, int index, int32_t highest) {
    ets_cell_use *use = kept_accum(slice, entity, index);
    if (use) {
        ets_compare_cell(use, 0);
        ets_compare_cell(use, highest);
    }
}

void ets_slice_keep_settings(ets_slice *slice) {
    slice->keeps_settings = true;
}

void ets_slice_keep_default_spawns(ets_slice *slice) {
    slice->keeps_default_spawns = true;
}

void ets_slice_keep_charges(ets_slice *slice) {
    slice->keeps_charges = true;
}

void ets_slice_keep_health(ets_slice *slice, int entity) {
    ets_slice_keep_entity(slice, entity, ETS_VERB(DAMAGE));
    if (ets_live_actor(slice->vm, entity)) {
        slice->entities[entity].health_is_read = true;
    }
}

void ets_slice_keep_start_up(ets_slice *slice) {
    slice->keeps_start_up = true;
}

ets_status ets_slice_status(const ets_slice *slice) {
    return slice->flow->arena.failed ? ETS_NO_MEMORY : ETS_OK;
}

bool ets_slice_has_sudden_death(const ets_slice *slice) {
    return slice->sudden_death;
}

void ets_slice_keep_everything(ets_slice *slice) {
    slice->keeps_everything = true;
}

uint32_t ets_slice_verbs(const ets_slice *slice, int entity) {
    return entity < slice->entity_count ? slice->entities[entity].verbs : 0;
}

bool ets_slice_has_handler(const ets_slice *slice, int handler) {
    return slice->handlers[handler];
}

static const ets_line_facts *line_of(const ets_slice *slice, int statement) {
    return &slice->lines[ets_address_of(slice, ets_instruction_of(slice->script, statement))];
}

bool ets_slice_has_statement(const ets_slice *slice, int statement) {
    return line_of(slice, statement)->kept;
}

bool ets_slice_has_draw(const ets_slice *slice, const ets_draw *draw) {
    if (draw->statement == ETS_NONE) {
        return draw->entity < slice->entity_count && slice->entities[draw->entity].passes_on;
    }
    const ets_line_facts *line = line_of(slice, draw->statement);
    return draw->only_zero_matters ? line->has_kept_rest : line->kept;
}
