/* func_constructible. Its `stage` counts the one under construction too. */
#ifndef VM_LIFE_CONSTRUCTIBLE_H
#define VM_LIFE_CONSTRUCTIBLE_H

#include "vm/classes.h"

enum { ETS_STARTS_BUILT = 1, ETS_IS_INDESTRUCTIBLE = 2 };

static inline bool ets_is_set_up_construction(const ets_actor *actor) {
    return ets_role_of(actor) == ETS_ROLE_CONSTRUCTIBLE && ets_has(actor, ETS_READY);
}

static inline bool ets_is_finished(const ets_actor *actor) {
    return actor->stage == actor->stage_count && !ets_has(actor, ETS_BUILDING);
}

/* What a pause does to it besides holding its timer: as the first paused frame begins, and after
 * the last. */
void ets_pause_site(ets_vm *vm, ets_actor *actor);
void ets_unpause_site(ets_vm *vm, ets_actor *actor);

/* It loses a step to a team's damage, or to `kill`, for which a team may get the credit. */
void ets_destroy_constructible(ets_vm *vm, ets_actor *actor);
void ets_kill_constructible(ets_vm *vm, ets_actor *actor, ets_team team);

/* The `construct` action, on an entity of any class. */
void ets_construct(ets_vm *vm, ets_actor *actor);

#endif
