/* Hits, and what it takes to hurt each class. */
#ifndef VM_LIFE_DAMAGE_H
#define VM_LIFE_DAMAGE_H

#include "vm/classes.h"

/* The number of each explosive is the highest weapon class that it can hurt. */
typedef enum {
    ETS_BULLET = 0,
    ETS_GRENADE = 1,
    ETS_SATCHEL = 2,
    ETS_DYNAMITE = 3,
    ETS_FLAME,
    ETS_NO_WEAPON,
} ets_weapon;

/* The plays `damage` and, where no dynamite is needed, `destroy`. */
extern const ets_play_rule ets_hitting;

static inline bool ets_is_exposed(const ets_actor *actor) {
    return ets_has(actor, ETS_DAMAGEABLE) && actor->state == ETS_STATE_DEFAULT;
}

/* What one of those plays does. */
static inline int32_t ets_damage_of(const ets_actor *actor, const ets_play *play) {
    return play->verb == ETS_DAMAGE ? play->amount : ets_max(actor->health, 1);
}

/* The two halves of a hit. The first returns whether it has no health left. */
bool ets_lose_health(ets_actor *actor, ets_weapon weapon, ets_team team, int32_t damage);
void ets_send_pain(ets_vm *vm, ets_actor *actor, int32_t damage);

/* Does nothing unless the entity is exposed and the weapon hurts it. `team` may be none. */
void ets_hit(ets_vm *vm, ets_actor *actor, ets_weapon weapon, ets_team team, int32_t damage);

/* Reads the constructible_* keys, which explosives have too. */
void ets_read_strength(ets_actor *actor, const ets_definition *keys);

/* The causes that hit an entity. */
#define ETS_HITS (ETS_VERB(DESTROY) | ETS_VERB(DAMAGE) | ETS_ON(FUSE))

/* explosive.c: its destruction by a team's damage. */
void ets_destroy_explosive(ets_vm *vm, ets_actor *actor, ets_team team);

#endif
