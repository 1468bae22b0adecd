/* Making a VM, starting its round, and snapshots. */
#include "vm/machine.h"

#include "vm/classes.h"
#include "vm/notices.h"
#include "vm/round.h"
#include "vm/schedule.h"
#include "vm/spawn.h"

#include <string.h>

void ets_vm_defaults(ets_vm_config *config) {
    *config = (ets_vm_config){
        .seed = 1,
        .spawn_blocks = true,
        .max_depth = 10000,
        .max_work = 1000000,
    };
}

/* Returns whether any of them is a `create`. */
static bool define_bodies(ets_vm *vm) {
    const ets_script *script = vm->script;
    bool creates = false;
    for (int body = 0; body < script->body_count; body++) {
        const ets_instruction *instruction = ets_instruction_of(script, script->bodies[body]);
        if (!ets_has_body(instruction)) {
            continue; /* it has become a trap */
        }
        const ets_statement *statement = &script->tree.statements[instruction->statement];
        int count = statement->argument_count / 2;
        ets_pair *pairs = ets_arena_take(&vm->arena, count, sizeof *pairs);
        if (!pairs) {
            return false;
        }
        for (size_t i = 0; i < (size_t)count; i++) {
            pairs[i] =
                (ets_pair){statement->arguments[2 * i].text, statement->arguments[2 * i + 1].text};
        }
        ets_definition *definition = &vm->definitions[body];
        *definition = (ets_definition){pairs, count, .statement = instruction->statement};
        ets_read_definition(definition, script, &vm->symbols, &vm->arena);
        creates = creates || instruction->op == ETS_OP_CREATE;
    }
    return creates;
}

static void define_map(ets_vm *vm, const ets_map *map) {
    for (size_t i = 1; i < map->entity_count; i++) { /* the world takes no slot */
        const ets_map_entity *entity = &map->entities[i];
        ets_definition *definition = &vm->definitions[vm->definition_count++];
        *definition = (ets_definition){entity->pairs, (int)entity->pair_count, .line = entity->line,
                                       .statement = ETS_NONE};
        ets_read_definition(definition, vm->script, &vm->symbols, &vm->arena);
        vm->capacity += ets_slots_for(definition->class_id);
    }
}

static void define_bare_entity(ets_vm *vm, const ets_key *key, ets_symbol scriptname,
                               ets_field *field) {
    *field = (ets_field){key, ets_spelling(vm, scriptname), {.integer = scriptname}};
    vm->definitions[vm->definition_count++] = (ets_definition){
        .fields = field,
        .field_count = 1,
        .class_id = scriptname == ETS_WORD_GAME_MANAGER ? ETS_CLASS_MANAGER : ETS_CLASS_INERT,
        .statement = ETS_NONE,
    };
    vm->capacity++;
}

/* Without a map, a script that has a block for the mod's stand-in is taken to get one. */
static void define_stand_in(ets_vm *vm) {
    ets_symbol name = ets_symbols_find(&vm->symbols, ets_dialect_of(vm)->stand_in);
    if (!ets_dialect_of(vm)->stand_in || ets_block_named(vm->script, name) == ETS_NONE) {
        return;
    }
    for (int i = vm->script->body_count; vm->config.map && i < vm->definition_count; i++) {
        const ets_definition *keys = &vm->definitions[i];
        if (keys->class_id == ETS_CLASS_MANAGER ||
            (ets_symbol_of(keys, ETS_KEY_SCRIPTNAME) &&
             !ets_plays_by(vm, ETS_STAND_IN_REPLACES_MANAGER))) {
            return;
        }
    }
    ets_field *field = vm->config.map ? ets_arena_take(&vm->arena, 1, sizeof *field) : NULL;
    if (field) {
        define_bare_entity(vm, ets_find_key(ETS_LEGACY, "scriptname"), name, field);
    }
    vm->stand_in_manager = ets_plays_by(vm, ETS_STAND_IN_REPLACES_MANAGER) ? name : ETS_NO_SYMBOL;
}

/* Without a map there is an entity for each block, unless the script creates that one itself. */
static void define_blocks(ets_vm *vm) {
    const ets_script *script = vm->script;
    bool *created = ets_arena_zeroed(&vm->arena, vm->symbols.count, sizeof *created);
    ets_field *fields = ets_arena_take(&vm->arena, script->outer_name_count, sizeof *fields);
    if (!created || !fields) {
        return;
    }
    for (const ets_definition *body = vm->definitions; body < vm->definitions + script->body_count;
         body++) {
        if (body->pairs && ets_instruction_of(script, body->statement)->op == ETS_OP_CREATE) {
            created[ets_value_of(body, ETS_KEY_SCRIPTNAME).integer] = true;
        }
    }
    const ets_key *key = ets_find_key(ETS_LEGACY, "scriptname");
    for (int i = 0; i < script->outer_name_count; i++) {
        if (!created[script->outer_names[i]]) {
            define_bare_entity(vm, key, script->outer_names[i], &fields[i]);
        }
    }
}

static ets_status define_entities(ets_vm *vm) {
    const ets_script *script = vm->script;
    const ets_map *map = vm->config.map;
    size_t outside = map ? map->entity_count : (size_t)script->outer_name_count;
    size_t most = outside + (size_t)script->body_count + 2; /* a stand-in, and a blank one */
    if (most > ETS_MAX_ENTITIES || vm->config.spare_entities > ETS_MAX_ENTITIES) {
        return ETS_TOO_LARGE;
    }
    vm->definitions = ets_arena_zeroed(&vm->arena, most, sizeof *vm->definitions);
    if (!vm->definitions) {
        return ETS_NO_MEMORY;
    }
    vm->definition_count = script->body_count;
    vm->capacity = define_bodies(vm) ? ETS_GAME_SLOTS : 0;
    if (map) {
        define_map(vm, map);
        define_stand_in(vm);
        vm->capacity = vm->capacity < ETS_GAME_SLOTS ? vm->capacity : ETS_GAME_SLOTS;
    } else if (vm->config.spawn_blocks) {
        define_blocks(vm);
        define_stand_in(vm);
        vm->guesses = vm->config.guesses;
    }
    for (const ets_definition *keys = vm->definitions;
         keys < vm->definitions + vm->definition_count; keys++) {
        vm->has_doors_for_spies |=
            (keys->allowed_teams & ETS_ALLOWS_DISGUISED) && ets_symbol_of(keys, ETS_KEY_TARGETNAME);
    }
    vm->definitions[vm->definition_count++] =
        (ets_definition){.class_id = ETS_CLASS_INERT, .statement = ETS_NONE};
    vm->capacity += vm->config.spare_entities;
    return vm->capacity > ETS_MAX_ENTITIES ? ETS_TOO_LARGE : ETS_OK;
}

static size_t aligned(size_t bytes) {
    return (bytes + 7) / 8 * 8;
}

static void take_memory(ets_vm *vm) {
    ets_arena *arena = &vm->arena;
    size_t capacity = (size_t)vm->capacity;
    size_t names_at = sizeof(ets_state) + aligned((size_t)vm->script->cvar_count * sizeof(int32_t));
    size_t actors_at = names_at + aligned((size_t)vm->symbols.count * sizeof(ets_name));
    vm->state_size = actors_at + capacity * sizeof(ets_actor);
    char *block = ets_arena_zeroed(arena, vm->state_size, 1);
    vm->order = ets_arena_take(arena, capacity, sizeof *vm->order);
    vm->place_of = ets_arena_take(arena, capacity, sizeof *vm->place_of);
    vm->ordered_parents = ets_arena_zeroed(arena, capacity, sizeof *vm->ordered_parents);
    vm->due = ets_arena_take(arena, capacity, sizeof *vm->due);
    vm->active = ets_arena_zeroed(arena, capacity / 64 + 1, sizeof *vm->active);
    vm->spline_lengths = ets_arena_zeroed(arena, 2 * (size_t)vm->definition_count, sizeof(float));
    vm->frames = ets_arena_take(arena, (size_t)vm->config.max_depth + 2, sizeof *vm->frames);
    if (arena->failed || !vm->frames) {
        return;
    }
    vm->state = (ets_state *)block;
    vm->cvars = (int32_t *)(block + sizeof(ets_state));
    vm->names = (ets_name *)(block + names_at);
    vm->actors = (ets_actor *)(block + actors_at);
    vm->ordered_count = ETS_NONE;
    *vm->frames++ = (ets_frame){0};
    vm->top = vm->frames;
    vm->frames_end = vm->frames + vm->config.max_depth;
}

size_t ets_used_size(const ets_vm *vm, const void *state) {
    int32_t actor_count = 0;
    memcpy(&actor_count, (const char *)state + offsetof(ets_state, actor_count),
           sizeof actor_count);
    return (size_t)((char *)(vm->actors + actor_count) - (char *)vm->state);
}

static void clear_round(ets_vm *vm) {
    memset(vm->state, 0, ets_used_size(vm, vm->state));
    if (vm->script_made_curves) {
        memset(vm->spline_lengths, 0, 2 * (size_t)vm->definition_count * sizeof(float));
    }
    vm->state->random = vm->config.seed;
    vm->work = vm->config.max_work;
    vm->taken_below = 0;
    vm->last_wait = NULL;
    ets_begin_round(vm);
    ets_reorder(vm);
}

static ets_status prepare(ets_vm *vm) {
    vm->symbols = ets_symbols_after(&vm->script->symbols);
    ets_read_cvars(vm);
    if (vm->arena.failed) {
        return ETS_NO_MEMORY;
    }
    ets_status status = vm->frame_ms > 0 ? define_entities(vm) : ETS_INVALID;
    if (status != ETS_OK) {
        return status;
    }
    take_memory(vm);
    if (vm->arena.failed) {
        return ETS_NO_MEMORY;
    }
    ets_vm_listen(vm, vm->config.notices);
    clear_round(vm);
    return ETS_OK;
}

ets_status ets_vm_new(const ets_vm_config *config, ets_vm **result) {
    *result = NULL;
    if (!config->script || config->max_depth < 1 || config->max_work < 1 ||
        config->spare_entities < 0 || config->frame_ms < 0) {
        return ETS_INVALID;
    }
    ets_vm *vm = ets_arena_owner(config->allocator, sizeof *vm);
    if (!vm) {
        return ETS_NO_MEMORY;
    }
    vm->config = *config;
    vm->script = config->script;
    vm->code = config->script->code;
    ets_status status = prepare(vm);
    if (status == ETS_OK) {
        *result = vm;
    } else {
        ets_vm_free(vm);
    }
    return status;
}

void ets_vm_free(ets_vm *vm) {
    if (vm) {
        ets_arena_free(&vm->arena);
    }
}

void ets_vm_start(ets_vm *vm) {
    clear_round(vm);
    ets_load_map(vm);
}

size_t ets_vm_snapshot_size(const ets_vm *vm) {
    return vm->state_size;
}

void ets_vm_save(const ets_vm *vm, void *snapshot) {
    memcpy(snapshot, vm->state, vm->state_size);
}

void ets_adopt_state(ets_vm *vm, size_t used_before) {
    size_t used = ets_used_size(vm, vm->state);
    memset((char *)vm->state + used, 0, used_before > used ? used_before - used : 0);
    vm->work = vm->config.max_work;
    vm->taken_below = 0;
    vm->last_wait = NULL;
    ets_forget_fault(vm);
    ets_reorder(vm);
}

void ets_vm_restore(ets_vm *vm, const void *snapshot) {
    size_t used_before = ets_used_size(vm, vm->state);
    memcpy(vm->state, snapshot, ets_used_size(vm, snapshot));
    ets_adopt_state(vm, used_before);
}
