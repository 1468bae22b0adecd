/* script_mover: a vehicle, or any other brush that a script moves. */
#ifndef VM_LIFE_MOVER_H
#define VM_LIFE_MOVER_H

#include "vm/machine.h"

enum {
    ETS_MOVER_STARTS_HIDDEN = 1,
    ETS_MOVER_IS_SOLID = 2,
    ETS_MOVER_IS_ARMOURED = 4, /* only the enemy's explosives hurt it */
    ETS_MOVER_IS_REPAIRABLE = 8,
    ETS_MOVER_HAS_GUN = 128,
    ETS_MOVER_ONLY_BURNS = 1024,
};

/* The game keeps it in `count`, which `set` can write. */
static inline int32_t ets_health_at_rebirth(const ets_actor *actor) {
    return actor->count;
}

static inline bool ets_mover_can_die(const ets_actor *actor) {
    return !ets_has(actor, ETS_SPENT);
}

/* Its health has run out. */
void ets_destroy_mover(ets_vm *vm, ets_actor *actor);

/* `team` is that of the player who gets the credit, or none. */
void ets_kill_mover(ets_vm *vm, ets_actor *actor, ets_team team);

#endif
