/* What the checker asks of a VM beyond what a host may. A VM that has been through this no longer
 * plays as the game does. */
#ifndef ANALYSIS_LINT_REHEARSAL_H
#define ANALYSIS_LINT_REHEARSAL_H

#include "vm/classes.h"

/* Whether an action would now find a name of this kind: a script name, targetname, marker, spline,
 * parent or spawn point. */
bool ets_finds(const ets_vm *vm, ets_argument_kind kind, ets_symbol name);

/* The names of a kind, one at each call from a `cursor` of 0; then NULL. */
const char *ets_next_name(const ets_vm *vm, ets_argument_kind kind, int *cursor);

/* How long an entity outlives its `death`: ETS_NEVER if it stays, and ETS_NONE if that depends. */
int32_t ets_life_after_death(const ets_vm *vm, int entity);

/* The team that holds the spawn point of this description, if nothing can change that. */
ets_team ets_lasting_owner(const ets_vm *vm, ets_symbol description);

/* Shows the hidden entities that the script may show, and finishes their set-up. */
void ets_reveal_entities(ets_vm *vm);

/* Runs one action that is no accum command or trigger as `entity`, or as any entity for ETS_NONE.
 * `snapshot` holds the state as it is, and is put back afterwards. */
void ets_rehearse(ets_vm *vm, int entity, int statement, const void *snapshot);

#endif
