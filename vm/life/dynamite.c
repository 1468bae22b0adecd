#include "vm/life/dynamite.h"

#include "vm/entities.h"
#include "vm/interpreter.h"
#include "vm/life/damage.h"
#include "vm/life/items.h"
#include "vm/life/objective.h"
#include "vm/notices.h"
#include "vm/round.h"

enum { SCORE_THAT_DISABLES = 3 };

static ets_item *arm(ets_vm *vm, const ets_actor *objective, ets_team team) {
    bool needs_trigger = ets_role_of(objective) == ETS_ROLE_EXPLOSIVE;
    return ets_add_item(vm, (ets_item){
                                .due = ets_later(vm->state->now, ETS_FUSE_MS),
                                .subject = objective->slot,
                                .trigger = needs_trigger ? ets_trigger_for(vm, objective)->slot : 0,
                                .kind = ETS_ARMED,
                                .team = (int8_t)team,
                            });
}

void ets_plant(ets_vm *vm, ets_actor *objective, const ets_play *play) {
    ets_team team = play->team;
    ets_item *charge = arm(vm, objective, team);
    ets_actor *announcer = charge->trigger ? ets_actor_at(vm, charge->trigger) : objective;
    ets_send(vm, announcer, ETS_EVENT_DYNAMITED, ets_team_word(vm, team));
    charge->counted = charge->trigger != 0; /* no handler can move an item */
    if (charge->trigger && !ets_has(announcer, ETS_LIVE)) {
        ets_reject(vm, "removed-too-soon", ETS_CRASHES, announcer,
                   "is deleted by its own `dynamited` handler: use `remove` there");
    }
}

static void linger(const ets_vm *vm, ets_item *charge, ets_item_kind kind) {
    charge->kind = (uint8_t)kind;
    charge->due =
        ets_later(vm->state->now, kind == ETS_DEFUSED ? ETS_TICK_MS : ETS_SPENT_LINGERS_MS);
}

void ets_defuse(ets_vm *vm, ets_actor *objective, const ets_play *play) {
    ets_team team = play->team;
    ets_item *charge = ets_find_item(vm, objective, ETS_ARMED);
    linger(vm, charge, ETS_DEFUSED);
    ets_actor *told = NULL;
    if (charge->trigger) {
        const ets_actor *trigger = ets_live_actor_at(vm, charge->trigger);
        told = trigger && ets_is_open(trigger) ? ets_bound_to(vm, trigger) : NULL;
    } else if (ets_is_present(objective) && objective->weapon_class >= ETS_SATCHEL) {
        told = objective;
    }
    if (told && charge->team != team) {
        ets_check_round(vm);
        ets_send(vm, told, ETS_EVENT_DEFUSED, ets_team_word(vm, team));
    }
}

static void remove_other_charges(ets_vm *vm, ets_item spent) {
    const ets_actor *objective = ets_live_actor_at(vm, spent.subject);
    if (objective && !spent.trigger && ets_is_present(objective) && objective->stage > 1) {
        return;
    }
    if (spent.trigger) {
        ets_note_look(vm, ETS_LOOK_AT_NAMESAKES, ets_unwatched_actor(vm, spent.trigger)->target);
    }
    for (int i = vm->state->item_count - 1; i >= 0; i--) {
        ets_item *other = &vm->state->items[i];
        if (other->kind == ETS_ARMED &&
            (spent.trigger ? other->trigger == spent.trigger : other->subject == spent.subject)) {
            ets_remove_item(vm, other);
        }
    }
}

static int32_t score_of(const ets_vm *vm, const ets_actor *trigger) {
    int32_t score = ets_class_integer(ets_keys_of(vm, trigger), "score", 0);
    return trigger->last_set && ets_plays_by(vm, ETS_SETS_OBJECTIVES_UP_AGAIN)
               ? ets_class_integer(ets_definition_at(vm, trigger->last_set), "score", score)
               : score;
}

bool ets_blast_sets_off(const ets_vm *vm, const ets_actor *trigger) {
    const ets_actor *bound = ets_bound_to(vm, trigger);
    return bound && ets_is_present(trigger) && ets_role_of(bound) == ETS_ROLE_EXPLOSIVE &&
           (bound->weapon_class >= ETS_SATCHEL || ets_has(bound, ETS_GUESSED)) &&
           score_of(vm, trigger) != SCORE_THAT_DISABLES;
}

static void set_off(ets_vm *vm, ets_actor *trigger) {
    ets_user user = ets_entity_user(trigger);
    ets_check_round(vm);
    if (ets_has(trigger, ETS_GUESSED)) {
        ets_use_actor(vm, trigger, (ets_use){user, user});
    } else {
        ets_use_targets(vm, trigger, user);
        ets_free_soon(vm, trigger);
    }
    if (ets_is_legacy(vm)) {
        ets_send(vm, trigger, ETS_EVENT_DESTROYED, ETS_NO_SYMBOL);
    }
}

static void blast(ets_vm *vm, ets_item *charge, int32_t damage) {
    linger(vm, charge, ETS_EXPLODED);
    ets_item spent = *charge;
    remove_other_charges(vm, spent);
    ets_actor *objective = ets_live_actor_at(vm, spent.subject);
    if (objective && ets_is_present(objective) && spent.trigger != spent.subject) {
        ets_hit(vm, objective, ETS_DYNAMITE, (ets_team)spent.team, damage);
    }
    ets_actor *trigger = ets_live_actor_at(vm, spent.trigger);
    if (trigger && ets_blast_sets_off(vm, trigger)) {
        set_off(vm, trigger);
    }
}

void ets_detonate(ets_vm *vm, ets_item *charge) {
    ets_notify_happening(vm, ETS_HAPPENING_BLAST, ets_actor_at(vm, charge->subject), charge->team);
    blast(vm, charge, ETS_BLAST_DAMAGE);
}

void ets_blow_up(ets_vm *vm, ets_actor *objective, const ets_play *play) {
    ets_item *charge = arm(vm, objective, play->team);
    charge->counted = charge->trigger != 0;
    blast(vm, charge, objective->health > ETS_BLAST_DAMAGE ? objective->health : ETS_BLAST_DAMAGE);
}

bool ets_team_has_dynamite(const ets_vm *vm, ets_team team) {
    for (int i = 0; i < vm->state->item_count; i++) {
        if (vm->state->items[i].kind != ETS_DROPPED_OBJECT && vm->state->items[i].team == team) {
            ets_note_look(vm, ETS_LOOK_AT_ENTITY, vm->state->items[i].subject - 1);
            return true;
        }
    }
    ets_note_look(vm, ETS_LOOK_AT_LOOSE_THINGS, 0);
    return false;
}

int32_t ets_count_announced(const ets_vm *vm, const ets_actor *trigger) {
    int32_t count = 0;
    ets_note_look(vm, ETS_LOOK_AT_NAMESAKES, trigger->target);
    for (int i = 0; i < vm->state->item_count; i++) {
        count += vm->state->items[i].counted && vm->state->items[i].trigger == trigger->slot;
    }
    return count;
}
