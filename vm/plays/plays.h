/* What players do. Each class's life cycle has a rule for each play that it takes. */
#ifndef VM_PLAYS_PLAYS_H
#define VM_PLAYS_PLAYS_H

#include "vm/entities.h"

/* Who makes a play on an entity that belongs to a team. */
typedef enum { ETS_BY_ENEMY, ETS_BY_OWNER, ETS_BY_ANYONE } ets_side;

ets_side ets_side_of(ets_verb verb);

/* life/switches.c: without a map, `enter` and `use` only send `activate`. */
extern const ets_play_rule ets_guessed_activation;

/* NULL if the entity does not take the verb. */
static inline const ets_play_rule *ets_rule_for(const ets_actor *actor, ets_verb verb) {
    return ets_has(actor, ETS_ACTIVATES) && (verb == ETS_ENTER || verb == ETS_USE)
               ? &ets_guessed_activation
               : ets_life_of(actor)->plays[verb];
}

#define ETS_ALLOWED ((ets_refusal){NULL, ETS_NONE, false})

static inline ets_refusal ets_refuse(const ets_actor *actor, const char *reason) {
    return (ets_refusal){reason, ets_number_of(actor), false};
}

static inline ets_refusal ets_unless(bool holds, const ets_actor *actor, const char *reason) {
    return holds ? ETS_ALLOWED : ets_refuse(actor, reason);
}

/* A play that is a use by the player. */
void ets_use_as_player(ets_vm *vm, ets_actor *actor, const ets_play *play);

/* refusals.c. The first three bar a play on the team's own entity, on the enemy's, and by the key
 * `allowteams`. */
const char *ets_against_owner(const ets_attempt *attempt);
const char *ets_against_enemy(const ets_attempt *attempt);
const char *ets_against_other_teams(const ets_attempt *attempt);
ets_refusal ets_unless_open(const ets_actor *actor);
ets_refusal ets_unless_standing(const ets_actor *actor);
ets_refusal ets_unless_touchable(const ets_attempt *attempt);
ets_refusal ets_unless_player_is_free(const ets_attempt *attempt);

#endif
