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
    slice->keyed = ets_arena_take(arena, slice->entity_count, sizeof(int));
}

static void note_writes(ets_slice *slice) {
    const ets_script *script = slice->script;
    for (const ets_instruction *at = script->code; at < script->code + script->code_length; at++) {
        if (ets_has_trait(at, ETS_ADDS)) {
            ets_cell_use *use = ets_use_of_cell(slice, at);
            use->is_added_to = true;
            use->may_fall |= at->op == ETS_OP_ADD && at->operands[1].integer < 0;
        } else if (ets_writes(at, ETS_CELL) && ets_bits_of(at) != UINT32_MAX) {
            ets_use_of_cell(slice, at)->may_fall = true;
        }
    }
}

static void study(ets_slice *slice) {
    ETS_FOR_LIVE (actor, slice->vm) {
        slice->slot_of[actor->definition - 1] = ets_number_of(actor) + 1;
        if (actor->block != ETS_NONE) {
            slice->blocks[actor->block].has_entity = true;
        }
    }
    note_writes(slice);
    ets_keep_fatal_lines(slice);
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
    made->sudden_death = vm->cvars[ETS_CVAR_SUDDEN_DEATH] != 0;
    made->at_once = ETS_AT_ONCE | (made->sudden_death ? ETS_AT_ONCE_IN_SUDDEN_DEATH : 0);
    take_memory(made);
    ets_status status = made->arena.failed ? ETS_NO_MEMORY : ets_flow_new(vm, &made->flow);
    if (status == ETS_OK) {
        study(made);
        status = made->flow->arena.failed ? ETS_NO_MEMORY : ETS_OK;
    }
    if (status == ETS_OK) {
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
        ets_compare_cell(use, highest);
    }
}

void ets_slice_keep_settings(ets_slice *slice) {
    slice->keeps_settings = true;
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

bool ets_slice_has_draw(const ets_slice *slice, const ets_draw *draw) {
    if (draw->statement == ETS_NONE) {
        return draw->entity < slice->entity_count && slice->entities[draw->entity].passes_on;
    }
    const ets_line_facts *line = line_of(slice, draw->statement);
    return draw->only_zero_matters ? line->has_kept_rest : line->kept;
}
