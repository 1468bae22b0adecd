/* func_constructible. Its `stage` counts the one under construction too. */
#ifndef VM_LIFE_CONSTRUCTIBLE_H
#define VM_LIFE_CONSTRUCTIBLE_H

#include "vm/machine.h"

enum { ETS_STARTS_BUILT = 1, ETS_IS_INDESTRUCTIBLE = 2 };

/* It loses a step to a team's damage, or to `kill`, for which a team may get the credit. */
void ets_destroy_constructible(ets_vm *vm, ets_actor *actor);
void ets_kill_constructible(ets_vm *vm, ets_actor *actor, ets_team team);

/* The `construct` action, on an entity of any class. */
void ets_construct(ets_vm *vm, ets_actor *actor);

#endif
