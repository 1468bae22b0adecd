/* Bringing entities into being. */
#ifndef VM_SPAWN_H
#define VM_SPAWN_H

#include "vm/machine.h"

/* Spawns the map's entities, or one for each block, in order. */
void ets_load_map(ets_vm *vm);

void ets_spawn(ets_vm *vm, ets_ref definition);

/* Sets an entity up as the class that `keys` names, gives it its block and sends it `spawn`. */
void ets_take_class(ets_vm *vm, ets_actor *actor, const ets_definition *keys);

/* Gives an entity the block of its script name and sends it `spawn`. */
void ets_begin_script(ets_vm *vm, ets_actor *actor);

/* rewrite.c: writes common keys into an entity. */
void ets_write_keys(ets_vm *vm, ets_actor *actor, const ets_definition *keys, bool findable);

/* Whether its `notteam` key keeps an entity from spawning at all. */
bool ets_is_left_out(const ets_definition *keys);

/* Whether a `delete` with these keys looks for such an entity, and how many there are. */
bool ets_is_sought_by(const ets_vm *vm, ets_actor *actor, const ets_definition *keys);
int ets_count_sought(const ets_vm *vm, const ets_definition *keys);

/* Whether this `delete` would free anything now. */
bool ets_can_delete(const ets_vm *vm, const ets_instruction *at);

#endif
