/* trigger_objective_info: the volume in which an objective is built or dynamited. */
#ifndef VM_LIFE_OBJECTIVE_H
#define VM_LIFE_OBJECTIVE_H

#include "vm/classes.h"

enum {
    ETS_OBJECTIVE_OF_AXIS = 1,
    ETS_OBJECTIVE_OF_ALLIES = 2,
    ETS_OBJECTIVE_IS_VEHICLE = 8,
    ETS_OBJECTIVE_TAKES_NO_DYNAMITE = 128,
};

/* A trigger's owner goes by its spawnflags as they are now, so call this when they change. */
void ets_read_objective_owner(ets_actor *trigger);

/* The trigger after `visited`, or the first if that is NULL, whose `target` names the entity. */
ets_actor *ets_next_trigger_for(const ets_vm *vm, const ets_actor *actor, const ets_actor *visited);

/* The first of those that players can be in now, or NULL. Without a map, an entity is its own. */
ets_actor *ets_trigger_for(const ets_vm *vm, const ets_actor *actor);

/* Binds it to the first entity of its `target`: at the start, and whenever its construction falls.
 */
void ets_bind_trigger(ets_vm *vm, ets_actor *trigger);

/* The entity that a trigger is bound to, or NULL. */
ets_actor *ets_bound_to(const ets_vm *vm, const ets_actor *trigger);

/* Refuses a play unless players can be in one of its entity's triggers. */
ets_refusal ets_unless_trigger_is_open(const ets_attempt *attempt);

#endif
