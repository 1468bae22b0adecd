#include "vm/life/damage.h"

#include "vm/interpreter.h"
#include "vm/life/constructible.h"
#include "vm/life/mover.h"
#include "vm/plays/plays.h"

#include <stdio.h>

enum { LOWEST_HEALTH = -174, LOWEST_HEALTH_AFTER_BLAST = -999 };

static bool is_explosive(ets_weapon weapon) {
    return weapon != ETS_BULLET && weapon != ETS_FLAME;
}

/* Whether the entity's class and keys let this weapon of this team hurt it, whatever its state. */
static bool weapon_hurts(const ets_actor *actor, ets_weapon weapon, ets_team team) {
    bool is_strong_enough = (is_explosive(weapon) ? (int)weapon : 0) >= actor->weapon_class;
    switch (ets_role_of(actor)) {
    case ETS_ROLE_EXPLOSIVE: /* one that has a trigger leaves dynamite to that */
        return is_strong_enough && !(weapon == ETS_DYNAMITE && actor->trigger);
    case ETS_ROLE_CONSTRUCTIBLE:
        return is_strong_enough && team != actor->team;
    case ETS_ROLE_MOVER:
        if (actor->spawnflags & ETS_MOVER_ONLY_BURNS) {
            return weapon == ETS_FLAME && team != actor->team;
        }
        return !(actor->spawnflags & ETS_MOVER_IS_ARMOURED) ||
               (is_explosive(weapon) && team != actor->team);
    default:
        return false;
    }
}

static ets_weapon first_weapon_against(const ets_actor *actor, ets_team team) {
    ets_weapon weapon = ETS_BULLET;
    while (weapon != ETS_NO_WEAPON && !weapon_hurts(actor, weapon, team)) {
        weapon++;
    }
    return weapon;
}

void ets_send_pain(ets_vm *vm, ets_actor *actor, int32_t damage) {
    int64_t before = (int64_t)actor->health + damage;
    ets_message message = {&ets_events[ETS_EVENT_PAIN], ETS_NO_SYMBOL, actor->health,
                           before < INT32_MAX ? (int32_t)before : INT32_MAX};
    char text[32] = "";
    if (vm->notices) {
        snprintf(text, sizeof text, "%d %d", (int)message.health, (int)message.health_before);
    }
    ets_deliver(vm, actor, &message, text);
}

bool ets_lose_health(ets_actor *actor, ets_weapon weapon, ets_team team, int32_t damage) {
    int64_t health = (int64_t)actor->health - damage;
    int32_t lowest = is_explosive(weapon) ? LOWEST_HEALTH_AFTER_BLAST : LOWEST_HEALTH;
    actor->health = health > lowest ? (int32_t)health : lowest;
    if (actor->health <= 0) {
        actor->destroyer = (int8_t)team;
    }
    return actor->health <= 0;
}

void ets_hit(ets_vm *vm, ets_actor *actor, ets_weapon weapon, ets_team team, int32_t damage) {
    if (!ets_is_exposed(actor) || !weapon_hurts(actor, weapon, team)) {
        return;
    }
    if (ets_lose_health(actor, weapon, team, damage)) {
        if (ets_role_of(actor) == ETS_ROLE_MOVER) {
            ets_destroy_mover(vm, actor);
            return;
        }
        if (ets_role_of(actor) == ETS_ROLE_EXPLOSIVE) {
            ets_destroy_explosive(vm, actor, team);
        } else {
            ets_destroy_constructible(vm, actor);
        }
    }
    ets_send_pain(vm, actor, damage);
}

static void take_class(ets_actor *actor, int strength) {
    static const struct {
        int32_t health, work_ms;
        float charge;
    } classes[] = {{350, 2500, 0.5F}, {100, 5000, 1}, {100, 7500, 1.5F}};
    actor->weapon_class = (uint8_t)strength;
    actor->health = actor->full_health = classes[strength - 1].health;
    actor->work_ms = classes[strength - 1].work_ms;
    actor->build_charge = classes[strength - 1].charge;
}

void ets_read_strength(ets_actor *actor, const ets_definition *keys) {
    int32_t strength = ets_class_integer(keys, "constructible_class", 0);
    actor->weapon_class = 0;
    actor->full_health = ETS_USUAL_HEALTH;
    actor->work_ms = ETS_USUAL_WORK_MS;
    actor->build_charge = 1;
    if (strength == 2 || strength == 3) { /* the game overlooks a class 1 that is given as a key */
        take_class(actor, strength);
    }
    int32_t weapon_class =
        ets_class_integer(keys, "constructible_weaponclass", actor->weapon_class);
    actor->weapon_class = (uint8_t)(weapon_class < 0 ? 0 : weapon_class > 4 ? 4 : weapon_class);
    actor->health = actor->full_health =
        ets_class_integer(keys, "constructible_health", actor->full_health);
    actor->work_ms = ets_class_integer(keys, "constructible_duration", actor->work_ms);
    actor->build_charge = ets_class_real(keys, "constructible_chargebarreq", actor->build_charge);
}

ets_outcome ets_do_set_class(const ets_act *act) {
    take_class(act->self, ets_integer_operand(act, 0));
    return ETS_DONE;
}

ets_outcome ets_do_set_charge(const ets_act *act) {
    act->self->build_charge = act->at->operands[0].real;
    return ETS_DONE;
}

ets_outcome ets_do_set_health(const ets_act *act) {
    act->self->health = act->self->full_health = ets_integer_operand(act, 0);
    return ETS_DONE;
}

ets_outcome ets_do_set_weapon_class(const ets_act *act) {
    act->self->weapon_class = (uint8_t)ets_integer_operand(act, 0);
    return ETS_DONE;
}

ets_outcome ets_do_set_duration(const ets_act *act) {
    act->self->work_ms = ets_integer_operand(act, 0);
    return ETS_DONE;
}

static const char *against_damage(const ets_attempt *attempt) {
    const ets_actor *actor = attempt->actor;
    bool is_mover = ets_role_of(actor) == ETS_ROLE_MOVER;
    if (is_mover ? ets_health_at_rebirth(actor) == 0
                 : ets_role_of(actor) == ETS_ROLE_CONSTRUCTIBLE &&
                       (actor->spawnflags & ETS_IS_INDESTRUCTIBLE)) {
        /* A script can still expose it, with setdamagable. */
        return ets_has(actor, ETS_DAMAGEABLE) ? NULL : "cannot be damaged";
    }
    if (first_weapon_against(actor, attempt->team) != ETS_NO_WEAPON) {
        return NULL;
    }
    return first_weapon_against(actor, ets_enemy_of(attempt->team)) != ETS_NO_WEAPON
               ? ets_against_owner(attempt)
               : "can be damaged only by dynamite: use `plant` or `destroy`";
}

static ets_refusal to_damage(const ets_attempt *attempt) {
    const ets_actor *actor = attempt->actor;
    ets_role role = ets_role_of(actor);
    if (role == ETS_ROLE_MOVER ? actor->health <= 0 && !ets_mover_can_die(actor)
                               : role == ETS_ROLE_EXPLOSIVE && ets_has(actor, ETS_DESTROYED)) {
        return ets_refuse(actor, "is destroyed already");
    }
    if (ets_has(actor, ETS_BUILDING)) {
        return ets_refuse(actor, "cannot be damaged while it is being built");
    }
    /* `construct` can expose a construction that has no stage. */
    ets_refusal refusal = ets_is_exposed(actor) ? ETS_ALLOWED : ets_unless_standing(actor);
    refusal = refusal.reason ? refusal : ets_unless_open(actor);
    return refusal.reason
               ? refusal
               : ets_unless(ets_has(actor, ETS_DAMAGEABLE), actor, "cannot be damaged now");
}

static void damage(ets_vm *vm, ets_actor *actor, const ets_play *play) {
    ets_hit(vm, actor, first_weapon_against(actor, play->team), play->team,
            ets_damage_of(actor, play));
}

const ets_play_rule ets_hitting = {against_damage, to_damage, damage};
