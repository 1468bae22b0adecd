#include "vm/life/objective.h"

#include "vm/life/constructible.h"
#include "vm/life/icon.h"
#include "vm/notices.h"
#include "vm/plays/plays.h"
#include "vm/schedule.h"

enum { OVERRIDES_NAME = 4 };

void ets_read_objective_owner(ets_actor *trigger) {
    trigger->team = (int8_t)ets_team_in_flags(trigger->spawnflags, ETS_OBJECTIVE_OF_AXIS,
                                              ETS_OBJECTIVE_OF_ALLIES);
}

static void set_up(ets_vm *vm, ets_actor *actor, const ets_definition *keys) {
    ets_state *state = vm->state;
    if ((actor->spawnflags & OVERRIDES_NAME) && !ets_text_of(keys, ETS_KEY_OVERRIDE)) {
        ets_reject(vm, "bad-map-entity", ETS_NO_LOAD, actor,
                   "has spawnflag 4 but no 'override' key");
    }
    if (state->trigger_count == ETS_MAX_TRIGGERS) {
        ets_stop(vm, "table-full", ETS_NO_LOAD, keys,
                 "there are too many trigger_objective_info entities: the limit is %d",
                 ETS_MAX_TRIGGERS);
        return;
    }
    int place = state->trigger_count++;
    for (; place > 0 && state->triggers[place - 1] > actor->slot; place--) {
        state->triggers[place] = state->triggers[place - 1];
    }
    state->triggers[place] = actor->slot;
    ets_read_objective_owner(actor);
    if (actor->target) {
        ets_set_timer(vm, actor, ETS_JOB_SET_UP, 3 * ETS_TICK_MS);
    }
}

/* A second construction of the same name is the other team's half of a command post. */
static void bind_constructions(ets_vm *vm, ets_actor *trigger, ets_actor *first) {
    ets_actor *second = ets_next_targeted(vm, trigger->target, first);
    if (second && !ets_is_set_up_construction(second)) {
        ets_reject(vm, "bad-map-entity", ETS_STOPS, second,
                   ets_role_of(second) == ETS_ROLE_CONSTRUCTIBLE
                       ? "is half of a command post, and is hidden before the game has set it up: "
                         "wait 200 ms first"
                       : "has the targetname of an earlier func_constructible: give it another");
        return;
    }
    if (second && second->team == first->team) {
        ets_reject(vm, "bad-map-entity", ETS_STOPS, trigger,
                   "targets two constructions of the same team");
    }
    first->trigger = trigger->slot;
    first->partner = second ? second->slot : 0;
    ets_mark(trigger, ETS_READY | (second ? ETS_HAD_PAIR : 0), true);
    if (second) {
        second->trigger = trigger->slot;
        second->partner = first->slot;
    }
    if (!ets_is_finished(first)) {
        ets_add_icon(vm, trigger, trigger);
    }
}

void ets_bind_trigger(ets_vm *vm, ets_actor *trigger) {
    ets_actor *target = ets_first_targeted(vm, trigger->target);
    if (!target) {
        ets_reject_target(vm, trigger);
        return;
    }
    trigger->partner = target->slot;
    if (ets_is_set_up_construction(target)) {
        bind_constructions(vm, trigger, target);
    } else if (ets_role_of(target) == ETS_ROLE_EXPLOSIVE && trigger->team != ETS_NO_TEAM) {
        target->trigger = trigger->slot;
        target->team = trigger->team;
        ets_add_icon(vm, trigger, trigger);
    }
}

/* clang-format off */
const ets_life_cycle ets_objective_life = {
    ETS_ROLE_OBJECTIVE, set_up, ets_bind_trigger, .hide = ets_review_icons,
    .reactions = ETS_REACTIONS(
        {ETS_ON(ARMING), ETS_GETS(DYNAMITED)},
        {ETS_ON(DISARMING), ETS_SENDS(ITS_TARGETS, DEFUSED, ANY_WORD)},
        {ETS_ON(BLAST), ETS_USES_TARGETS},
        {ETS_ON(BLAST), ETS_SENDS(ITSELF, DESTROYED, NO_SYMBOL)},
        {ETS_ON(LOSS), ETS_GETS(DEATH)}),
};
/* clang-format on */

ets_actor *ets_next_trigger_for(const ets_vm *vm, const ets_actor *actor,
                                const ets_actor *visited) {
    for (int i = 0; actor->targetname && i < vm->state->trigger_count; i++) {
        ets_actor *trigger = &vm->actors[vm->state->triggers[i] - 1];
        if (trigger->target == actor->targetname && (!visited || trigger > visited) &&
            ets_live_actor_at(vm, trigger->slot) && ets_role_of(trigger) == ETS_ROLE_OBJECTIVE) {
            return trigger;
        }
    }
    return NULL;
}

ets_actor *ets_trigger_for(const ets_vm *vm, const ets_actor *actor) {
    if (ets_has(actor, ETS_GUESSED)) {
        return ets_actor_at(vm, actor->slot);
    }
    ets_actor *trigger = ets_next_trigger_for(vm, actor, NULL);
    while (trigger && !ets_is_open(trigger)) {
        trigger = ets_next_trigger_for(vm, actor, trigger);
    }
    return trigger;
}

ets_actor *ets_bound_to(const ets_vm *vm, const ets_actor *trigger) {
    return ets_live_actor_at(vm, ets_has(trigger, ETS_GUESSED) ? trigger->slot : trigger->partner);
}

ets_refusal ets_unless_trigger_is_open(const ets_attempt *attempt) {
    if (ets_has(attempt->actor, ETS_GUESSED) || ets_trigger_for(attempt->vm, attempt->actor)) {
        return ETS_ALLOWED;
    }
    const ets_actor *trigger = ets_next_trigger_for(attempt->vm, attempt->actor, NULL);
    return trigger ? ets_unless_open(trigger)
                   : ets_refuse(attempt->actor, "has no trigger_objective_info");
}
