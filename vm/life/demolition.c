/* The plays that need dynamite: when a team may plant, defuse and destroy. */
#include "vm/life/constructible.h"
#include "vm/life/damage.h"
#include "vm/life/dynamite.h"
#include "vm/life/items.h"
#include "vm/life/objective.h"
#include "vm/plays/plays.h"

static bool is_for_dynamite(const ets_actor *trigger) {
    return trigger->team != ETS_NO_TEAM && !(trigger->spawnflags & ETS_OBJECTIVE_TAKES_NO_DYNAMITE);
}

static const ets_actor *dynamite_trigger_of(const ets_vm *vm, const ets_actor *explosive) {
    const ets_actor *trigger = ets_next_trigger_for(vm, explosive, NULL);
    while (trigger && !is_for_dynamite(trigger)) {
        trigger = ets_next_trigger_for(vm, explosive, trigger);
    }
    return trigger;
}

static bool is_vehicle_repair(const ets_vm *vm, const ets_actor *actor) {
    const ets_actor *trigger = ets_actor_at(vm, actor->trigger);
    return trigger && (trigger->spawnflags & ETS_OBJECTIVE_IS_VEHICLE);
}

bool ets_takes_dynamite(const ets_vm *vm, const ets_actor *actor) {
    if (actor->weapon_class < ETS_SATCHEL) {
        return false;
    }
    if (ets_has(actor, ETS_GUESSED)) {
        return true;
    }
    return ets_role_of(actor) == ETS_ROLE_EXPLOSIVE
               ? dynamite_trigger_of(vm, actor) != NULL
               : actor->trigger && !is_vehicle_repair(vm, actor);
}

static const char *against_dynamite(const ets_vm *vm, const ets_actor *actor) {
    if (ets_role_of(actor) == ETS_ROLE_EXPLOSIVE) {
        return ets_has(actor, ETS_GUESSED) || dynamite_trigger_of(vm, actor)
                   ? NULL
                   : "has no trigger_objective_info that allows dynamite";
    }
    if (actor->spawnflags & ETS_IS_INDESTRUCTIBLE) {
        return "cannot be destroyed";
    }
    if (actor->weapon_class < ETS_SATCHEL) {
        return "is not a dynamite objective: its constructible_class is not 2 or 3";
    }
    return ets_takes_dynamite(vm, actor) ? NULL
           : is_vehicle_repair(vm, actor)
               ? "is for repairing a vehicle, and does not allow dynamite"
               : "has no trigger_objective_info";
}

static const char *against_plant(const ets_attempt *attempt) {
    const ets_actor *actor = attempt->actor;
    const char *reason = against_dynamite(attempt->vm, actor);
    if (reason || ets_role_of(actor) != ETS_ROLE_EXPLOSIVE || ets_has(actor, ETS_GUESSED)) {
        return reason ? reason : ets_against_owner(attempt);
    }
    /* The triggers say whose an explosive is, and it may have one for each team. */
    const ets_actor *trigger = ets_next_trigger_for(attempt->vm, actor, NULL);
    while (trigger && !(is_for_dynamite(trigger) && trigger->team != attempt->team)) {
        trigger = ets_next_trigger_for(attempt->vm, actor, trigger);
    }
    return trigger ? NULL : "is this team's own";
}

static bool takes_dynamite_from(const ets_actor *trigger, ets_team team) {
    enum {
        RELEVANT = ETS_OBJECTIVE_OF_AXIS | ETS_OBJECTIVE_OF_ALLIES | ETS_OBJECTIVE_TAKES_NO_DYNAMITE
    };
    return (trigger->spawnflags & RELEVANT) ==
           (team == ETS_AXIS ? ETS_OBJECTIVE_OF_ALLIES : ETS_OBJECTIVE_OF_AXIS);
}

static ets_refusal unless_trigger_takes_it(const ets_attempt *attempt, const ets_actor *trigger) {
    const ets_actor *bound = ets_bound_to(attempt->vm, trigger);
    if (trigger->partner && (!bound || ets_role_of(bound) != ETS_ROLE_EXPLOSIVE)) {
        return ets_refuse(trigger, "belongs to another entity of the same name");
    }
    return ets_unless(takes_dynamite_from(trigger, attempt->team), trigger,
                      "does not allow dynamite from this team");
}

static ets_refusal to_plant(const ets_attempt *attempt) {
    const ets_actor *actor = attempt->actor;
    if (attempt->vm->state->sudden_death) {
        return ets_refuse(NULL, "nobody can arm dynamite in sudden death");
    }
    ets_refusal refusal;
    if (ets_role_of(actor) == ETS_ROLE_CONSTRUCTIBLE) {
        refusal = actor->stage_count == 1 && ets_has(actor, ETS_BUILDING)
                      ? ets_refuse(actor, "is not finished")
                      : ets_unless_standing(actor);
    } else if (ets_has(actor, ETS_GUESSED)) {
        refusal = ets_unless(!ets_has(actor, ETS_DESTROYED), actor, "is destroyed already");
    } else {
        const ets_actor *trigger = ets_trigger_for(attempt->vm, actor);
        refusal = trigger ? unless_trigger_takes_it(attempt, trigger)
                          : ets_unless_trigger_is_open(attempt);
    }
    return refusal;
}

const ets_play_rule ets_planting = {against_plant, to_plant, ets_plant};

/* A charge outlasts whatever let it be planted. */
static const char *against_defuse(const ets_attempt *attempt) {
    return ets_find_item(attempt->vm, attempt->actor, ETS_ARMED)
               ? NULL
               : against_dynamite(attempt->vm, attempt->actor);
}

static ets_refusal to_defuse(const ets_attempt *attempt) {
    const ets_item *charge = ets_find_item(attempt->vm, attempt->actor, ETS_ARMED);
    if (!charge) {
        return ets_refuse(attempt->actor, "has no armed dynamite");
    }
    return ets_unless(ets_defusable_from(charge) <= attempt->vm->state->now, attempt->actor,
                      "has dynamite that cannot be defused in its first second");
}

const ets_play_rule ets_defusing = {against_defuse, to_defuse, ets_defuse};

static const char *against_destroy(const ets_attempt *attempt) {
    return (ets_takes_dynamite(attempt->vm, attempt->actor) ? against_plant
                                                            : ets_hitting.why_never)(attempt);
}

static ets_refusal to_destroy(const ets_attempt *attempt) {
    const ets_actor *actor = attempt->actor;
    if (!ets_takes_dynamite(attempt->vm, actor)) {
        return ets_hitting.why_not_now(attempt);
    }
    ets_refusal refusal = to_plant(attempt);
    if (refusal.reason || ets_role_of(actor) == ETS_ROLE_CONSTRUCTIBLE) {
        return refusal.reason ? refusal : ets_hitting.why_not_now(attempt);
    }
    const ets_actor *trigger = ets_trigger_for(attempt->vm, actor);
    return ets_unless(ets_blast_sets_off(attempt->vm, trigger), trigger,
                      "does nothing when dynamite explodes");
}

static void destroy(ets_vm *vm, ets_actor *actor, const ets_play *play) {
    (ets_takes_dynamite(vm, actor) ? ets_blow_up : ets_hitting.make)(vm, actor, play);
}

const ets_play_rule ets_destroying = {against_destroy, to_destroy, destroy};
