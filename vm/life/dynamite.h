/* Dynamite at an objective. A charge that is spent or defused lingers a moment, and still counts.
 */
#ifndef VM_LIFE_DYNAMITE_H
#define VM_LIFE_DYNAMITE_H

#include "vm/classes.h"

enum {
    ETS_SPENT_LINGERS_MS = 301,
    ETS_BLAST_DAMAGE = 400,
};

/* The time from which a charge can be defused. It may be in the past. */
static inline int32_t ets_defusable_from(const ets_item *charge) {
    return charge->was_paused ? 0 : charge->due - ETS_FUSE_MS + ETS_ARMING_MS;
}

void ets_plant(ets_vm *vm, ets_actor *objective, const ets_play *play);
void ets_defuse(ets_vm *vm, ets_actor *objective, const ets_play *play);
void ets_detonate(ets_vm *vm, ets_item *charge);

/* A charge that nobody announces, which goes off at once and is strong enough. */
void ets_blow_up(ets_vm *vm, ets_actor *objective, const ets_play *play);

/* Whether a blast makes the trigger use its targets. */
bool ets_blast_sets_off(const ets_vm *vm, const ets_actor *trigger);

bool ets_team_has_dynamite(const ets_vm *vm, ets_team team);
int32_t ets_count_announced(const ets_vm *vm, const ets_actor *trigger);

/* demolition.c */
extern const ets_play_rule ets_planting, ets_defusing, ets_destroying;
#define ETS_DEMOLITION_PLAYS                                                                    \
    [ETS_PLANT] = &ets_planting, [ETS_DEFUSE] = &ets_defusing, [ETS_DESTROY] = &ets_destroying, \
    [ETS_DAMAGE] = &ets_hitting

/* Whether `destroy` means a charge of dynamite here, not a hit. */
bool ets_takes_dynamite(const ets_vm *vm, const ets_actor *actor);

#endif
