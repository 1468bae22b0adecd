/* The names, blocks and classes that each entity may have in any round: those of its own keys, and
 * those that a `set` in one of its blocks may write. */
#include <string.h>

#include "analysis/flow/flow.h"
#include "vm/guesses.h"

typedef struct {
    ets_flow *flow;
    const ets_vm *vm;
    int *first_set, *next_set; /* by block, and by body: 1 + the body of a `set` */
    int added;
} wiring;

static void add_wire(wiring *self, int entity, ets_wire_kind kind, int value) {
    ets_flow *flow = self->flow;
    const ets_wire **first = &flow->entities[entity].wires[kind];
    if (value == (kind == ETS_WIRE_BLOCK ? ETS_NONE : ETS_NO_SYMBOL)) {
        return;
    }
    for (const ets_wire *known = *first; known; known = known->next_of_entity) {
        if (known->value == value || !ets_may_work(flow, 1)) {
            return;
        }
    }
    ets_wire *wire = ets_arena_take(&flow->arena, 1, sizeof *wire);
    if (wire) {
        *wire = (ets_wire){entity, value, *first, flow->by_value[kind][value]};
        *first = flow->by_value[kind][value] = wire;
        self->added++;
    }
}

static ets_symbol scriptname_of(const ets_definition *keys) {
    return keys->class_id == ETS_CLASS_MANAGER ? ETS_WORD_GAME_MANAGER
                                               : ets_symbol_of(keys, ETS_KEY_SCRIPTNAME);
}

static void add_keys(wiring *self, int entity, const ets_definition *keys) {
    add_wire(self, entity, ETS_WIRE_SCRIPTNAME, scriptname_of(keys));
    add_wire(self, entity, ETS_WIRE_TARGETNAME, ets_symbol_of(keys, ETS_KEY_TARGETNAME));
    add_wire(self, entity, ETS_WIRE_TARGET, ets_symbol_of(keys, ETS_KEY_TARGET));
    if (ets_has_map(self->vm)) {
        add_wire(self, entity, ETS_WIRE_CLASS, keys->class_id);
    }
}

static void add_sets_of(wiring *self, int entity, int block) {
    const ets_definition *definitions = self->vm->definitions;
    ets_symbol classname = ets_symbol_of(&definitions[entity], ETS_KEY_CLASSNAME);
    for (int set = self->first_set[block]; set && ets_may_work(self->flow, 1);
         set = self->next_set[set - 1]) {
        const ets_definition *body = &definitions[set - 1];
        const ets_field *new_class = ets_field_of(body, ETS_KEY_CLASSNAME);
        bool spawns = (new_class && new_class->value.integer != classname) ||
                      ets_class_key(body, "classname_nospawn");
        self->flow->entities[entity].may_spawn_again |= spawns;
        self->flow->has_renames |= spawns || scriptname_of(body);
        add_keys(self, entity, body);
    }
}

/* An entity that spawns again reads the block of the name that it has by then. */
static void follow_sets(wiring *self, int entity) {
    const ets_flow_entity *found = &self->flow->entities[entity];
    for (int known = ETS_NONE; known != self->added && ets_may_work(self->flow, 1);) {
        known = self->added;
        ETS_FOR_WIRES (block, self->flow, entity, BLOCK) {
            add_sets_of(self, entity, block->value);
        }
        for (const ets_wire *name = found->wires[ETS_WIRE_SCRIPTNAME];
             name && found->may_spawn_again; name = name->next_of_entity) {
            add_wire(self, entity, ETS_WIRE_BLOCK, ets_block_named(self->vm->script, name->value));
        }
    }
}

static void add_entity(wiring *self, int entity) {
    const ets_vm *vm = self->vm;
    const ets_script *script = vm->script;
    const ets_definition *keys = &vm->definitions[entity];
    bool is_body = entity < script->body_count;
    if ((ets_classes[keys->class_id].traits & ETS_GONE) ||
        (is_body && ets_instruction_of(script, keys->statement)->op != ETS_OP_CREATE)) {
        return;
    }
    add_keys(self, entity, keys);
    add_wire(self, entity, ETS_WIRE_BLOCK, ets_block_named(script, scriptname_of(keys)));
    /* What a host spawns has the blank definition, and any block. */
    bool is_hosts = entity == ets_blank_definition(vm) - 1 && vm->config.spare_entities > 0;
    for (int block = 0; is_hosts && block < script->tree.block_count; block++) {
        add_wire(self, entity, ETS_WIRE_BLOCK, self->first_set[block] ? block : ETS_NONE);
    }
    follow_sets(self, entity);
    for (const ets_wire *block = self->flow->entities[entity].wires[ETS_WIRE_BLOCK];
         block && vm->guesses; block = block->next_of_entity) {
        add_wire(self, entity, ETS_WIRE_CLASS, ets_guessed_class(&vm->guesses[block->value]));
    }
}

static void join_team(wiring *self, int entity) {
    const ets_definition *definitions = self->vm->definitions;
    ets_flow_entity *entities = self->flow->entities;
    const char *team = ets_text_of(&definitions[entity], ETS_KEY_TEAM);
    entities[entity].next_in_team = entity;
    for (int other = entity - 1; team && other >= 0 && ets_may_work(self->flow, 1); other--) {
        const char *its = ets_text_of(&definitions[other], ETS_KEY_TEAM);
        if (its && strcmp(its, team) == 0) {
            entities[entity].next_in_team = entities[other].next_in_team;
            entities[other].next_in_team = entity;
            return;
        }
    }
}

/* The first entity of a `team` takes the targetname of those that follow it. */
static void hand_name_to_team(wiring *self, int follower) {
    const ets_flow_entity *entities = self->flow->entities;
    for (int other = entities[follower].next_in_team;
         other != follower && ets_may_work(self->flow, 1); other = entities[other].next_in_team) {
        ETS_FOR_WIRES (name, self->flow, follower, TARGETNAME) {
            add_wire(self, other, ETS_WIRE_TARGETNAME, name->value);
        }
    }
}

void ets_find_wiring(ets_flow *flow) {
    const ets_vm *vm = flow->vm;
    const ets_script *script = flow->script;
    ets_arena *arena = &flow->arena;
    flow->entity_count = vm->definition_count;
    flow->entities = ets_arena_zeroed(arena, flow->entity_count, sizeof *flow->entities);
    for (int kind = 0; kind < ETS_WIRE_KIND_COUNT; kind++) {
        int values = kind == ETS_WIRE_CLASS   ? ETS_CLASS_COUNT
                     : kind == ETS_WIRE_BLOCK ? script->tree.block_count
                                              : vm->symbols.count;
        flow->by_value[kind] = ets_arena_zeroed(arena, values, sizeof(const ets_wire *));
    }
    wiring self = {flow, vm, ets_arena_zeroed(arena, script->tree.block_count, sizeof(int)),
                   ets_arena_take(arena, script->body_count, sizeof(int))};
    if (arena->failed) {
        return;
    }
    for (int body = 0; body < script->body_count; body++) {
        const ets_definition *keys = &vm->definitions[body];
        const ets_instruction *at =
            keys->pairs ? ets_instruction_of(script, keys->statement) : NULL;
        if (at && at->op == ETS_OP_SET_KEYS) {
            int *first = &self.first_set[script->tree.handlers[at->handler].block];
            self.next_set[body] = *first;
            *first = body + 1;
        }
    }
    /* Backwards, so that each list of namesakes is in the map's order. */
    for (int entity = flow->entity_count - 1; entity >= 0; entity--) {
        add_entity(&self, entity);
    }
    for (int entity = 0; entity < flow->entity_count; entity++) {
        join_team(&self, entity);
    }
    for (int entity = 0; entity < flow->entity_count; entity++) {
        hand_name_to_team(&self, entity);
    }
}
