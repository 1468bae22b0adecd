#include "vm/life/object.h"

#include "vm/interpreter.h"
#include "vm/life/items.h"
#include "vm/motion.h"
#include "vm/notices.h"
#include "vm/plays/plays.h"
#include "vm/round.h"
#include "vm/schedule.h"

#include <string.h>

enum { NEXT_COPY_MS = 1000, LIES_FOR_MS = 30000, GOAL_KEEPS_OBJECT = 4 };

static void set_up(ets_vm *vm, ets_actor *actor, const ets_definition *keys) {
    actor->team = (int8_t)(actor->class_id == ETS_CLASS_RED_FLAG ? ETS_AXIS : ETS_ALLIES);
    actor->count = ets_class_integer(keys, "count", 1);
    actor->count = actor->count != 0 ? actor->count : 1;
    const char *written = ets_text_of(keys, ETS_KEY_CLASSNAME);
    const char *proper = ets_class_of(actor)->name;
    ets_mark(actor, ETS_SPENT, ets_same_name(written, proper) && strcmp(written, proper) != 0);
    ets_mark(actor, ETS_LINKED, false);
    ets_mark(actor, ETS_UNUSABLE, true);
    ets_set_timer(vm, actor, ETS_JOB_SET_UP, 2 * ETS_TICK_MS);
}

static void appear(ets_vm *vm, ets_actor *actor) {
    ets_mark(actor, ETS_SHOWN | ETS_LINKED, ets_has(actor, ETS_LIVE));
    ets_clear_timer(vm, actor);
}

static void finish_set_up(ets_vm *vm, ets_actor *actor) {
    ets_put_back_at_origin(vm, actor);
    ets_mark(actor, ETS_UNUSABLE, false);
    if (!actor->targetname) {
        appear(vm, actor);
    }
}

static void use(ets_vm *vm, ets_actor *actor, ets_use how) {
    (void)how;
    appear(vm, actor);
}

const ets_life_cycle ets_goal_life = {ETS_ROLE_GOAL, .reactions = ETS_NO_REACTIONS};

static void take(ets_vm *vm, const ets_actor *object) {
    ets_add_holder(vm, (ets_holder){object->slot, (int8_t)ets_enemy_of(object->team), false});
    ets_tell_manager(
        vm, ets_by_team(object->team, ETS_WORD_AXIS_OBJECT_STOLEN, ETS_WORD_ALLIED_OBJECT_STOLEN));
}

static void let_go(ets_vm *vm, const ets_actor *object) {
    ets_remove_holder(vm, ets_find_holder(vm, object, ETS_NO_TEAM));
}

static void steal(ets_vm *vm, ets_actor *object, const ets_play *play) {
    (void)play;
    object->count--;
    take(vm, object);
    ets_send(vm, object, ETS_EVENT_TRIGGER, ETS_WORD_STOLEN);
    ets_check_round(vm);
    ets_use_targets(vm, object, ets_player_user(ets_enemy_of(object->team)));
    ets_mark(object, ETS_SHOWN, false);
    ets_set_timer(vm, object, object->count > 0 ? ETS_JOB_THINK : ETS_JOB_NONE, NEXT_COPY_MS);
}

static void drop(ets_vm *vm, ets_actor *object, const ets_play *play) {
    (void)play;
    let_go(vm, object);
    ets_add_item(vm, (ets_item){.due = ets_later(vm->state->now, LIES_FOR_MS),
                                .subject = object->slot,
                                .kind = ETS_DROPPED_OBJECT,
                                .team = object->team});
    /* Unlike the others, this event is named for the carrier's team. */
    ets_tell_manager(vm, ets_by_team(ets_enemy_of(object->team), ETS_WORD_AXIS_OBJECT_DROPPED,
                                     ETS_WORD_ALLIED_OBJECT_DROPPED));
    ets_send(vm, object, ETS_EVENT_TRIGGER, ETS_WORD_DROPPED);
}

static void pick_up(ets_vm *vm, ets_actor *object, const ets_play *play) {
    (void)play;
    ets_remove_item(vm, ets_find_item(vm, object, ETS_DROPPED_OBJECT));
    take(vm, object);
    ets_check_round(vm);
}

static void put_back(ets_vm *vm, ets_actor *object) {
    if (ets_has(object, ETS_LIVE) && ++object->count == 1) {
        appear(vm, object);
    }
}

static void bring_back(ets_vm *vm, ets_actor *object, const ets_play *play) {
    (void)play;
    ets_remove_item(vm, ets_find_item(vm, object, ETS_DROPPED_OBJECT));
    ets_tell_manager(vm, ets_by_team(object->team, ETS_WORD_AXIS_OBJECT_RETURNED,
                                     ETS_WORD_ALLIED_OBJECT_RETURNED));
    ets_send(vm, object, ETS_EVENT_TRIGGER, ETS_WORD_RETURNED);
    ets_check_round(vm);
    put_back(vm, object);
}

void ets_go_home(ets_vm *vm, ets_actor *object) {
    ets_notify_happening(vm, ETS_HAPPENING_GOES_HOME, object, object->team);
    ets_send(vm, object, ETS_EVENT_TRIGGER, ETS_WORD_RETURNED);
    if (!ets_has(object, ETS_LIVE) && !ets_has(object, ETS_GUESSED)) {
        ets_reject(vm, "removed-too-soon", ETS_CRASHES, object,
                   "has been removed, and now its dropped copy returns to it");
    }
    put_back(vm, object);
    ets_tell_manager(vm, ets_by_team(object->team, ETS_WORD_AXIS_OBJECT_RETURNED,
                                     ETS_WORD_ALLIED_OBJECT_RETURNED));
}

static ets_refusal to_steal(const ets_attempt *attempt) {
    const ets_actor *actor = attempt->actor;
    if (actor->count <= 0) {
        return ets_refuse(actor, "has been taken already");
    }
    if (ets_has(actor, ETS_SPENT)) {
        return ets_refuse(
            actor, "cannot be picked up, because the capital letters in its classname are wrong");
    }
    if (ets_is_open(actor) && !ets_has(actor, ETS_SHOWN)) {
        return actor->job == ETS_JOB_THINK
                   ? ets_refuse(actor, "shows its next copy only after one second")
                   : (ets_refusal){"is hidden", ets_number_of(actor), true};
    }
    return ets_is_open(actor) ? ets_unless_player_is_free(attempt) : ets_unless_open(actor);
}

static bool is_goal_for(const ets_actor *goal, const ets_actor *object) {
    return goal && ets_role_of(goal) == ETS_ROLE_GOAL &&
           ((goal->spawnflags &
             (object->team == ETS_AXIS ? ETS_GOAL_TAKES_RED : ETS_GOAL_TAKES_BLUE)) ||
            ets_has(goal, ETS_SIDE_IS_GUESS));
}

/* With `open` false, the first goal of the object's colour in any state. */
static ets_actor *first_goal(const ets_attempt *attempt, bool open) {
    const ets_vm *vm = attempt->vm;
    for (int entity = 0; entity < vm->state->actor_count; entity++) {
        ets_actor *goal =
            ets_role_of(&vm->actors[entity]) == ETS_ROLE_GOAL ? ets_live_actor(vm, entity) : NULL;
        if (is_goal_for(goal, attempt->actor) &&
            (!open || (ets_is_open(goal) && !ets_has(goal, ETS_SPENT)))) {
            return goal;
        }
    }
    return NULL;
}

/* The goal that a `secure` goes to. Without a map it may be NULL. */
static ets_actor *goal_of(const ets_attempt *attempt) {
    if (attempt->goal != ETS_NONE) {
        return ets_live_actor(attempt->vm, attempt->goal);
    }
    return ets_has(attempt->actor, ETS_GUESSED)
               ? ets_live_actor_at(attempt->vm, attempt->actor->partner)
               : first_goal(attempt, true);
}

static ets_refusal to_secure(const ets_attempt *attempt) {
    const ets_actor *goal = goal_of(attempt);
    if (!goal && attempt->goal == ETS_NONE) {
        if (ets_has(attempt->actor, ETS_GUESSED)) {
            return ETS_ALLOWED;
        }
        goal = first_goal(attempt, false);
    }
    if (!is_goal_for(goal, attempt->actor)) {
        return goal ? ets_refuse(goal, "does not accept this object")
                    : ets_refuse(attempt->actor, "has no goal to be taken to");
    }
    return ets_has(goal, ETS_SPENT) ? ets_refuse(goal, "works only once") : ets_unless_open(goal);
}

static ets_refusal to_carry_on(const ets_attempt *attempt) {
    if (!ets_find_holder(attempt->vm, attempt->actor, attempt->team)) {
        return ets_refuse(attempt->actor, "is not being carried");
    }
    return attempt->verb == ETS_DROP ? ETS_ALLOWED : to_secure(attempt);
}

static ets_refusal to_touch_dropped(const ets_attempt *attempt) {
    return ets_find_item(attempt->vm, attempt->actor, ETS_DROPPED_OBJECT)
               ? ets_unless_player_is_free(attempt)
               : ets_refuse(attempt->actor, "is not on the ground");
}

static void secure(ets_vm *vm, ets_actor *object, const ets_play *play) {
    ets_actor *goal = goal_of(&(ets_attempt){vm, object, play->team, play->verb, play->goal});
    bool works_once = goal && goal->class_id == ETS_CLASS_SINGLE_GOAL;
    if (!works_once || (goal->spawnflags & GOAL_KEEPS_OBJECT)) {
        let_go(vm, object);
    }
    object->stage = (uint8_t)(object->stage + (object->stage < UINT8_MAX));
    ets_send(vm, goal, ETS_EVENT_DEATH, ETS_NO_SYMBOL);
    ets_send(vm, object, ETS_EVENT_TRIGGER, ETS_WORD_CAPTURED);
    if (works_once) {
        ets_mark(goal, ETS_SPENT, ets_has(goal, ETS_LIVE));
        ets_free_soon(vm, goal);
    } else {
        ets_check_round(vm);
    }
}

static const ets_play_rule stealing = {ets_against_owner, to_steal, steal};
static const ets_play_rule dropping = {ets_against_owner, to_carry_on, drop};
static const ets_play_rule picking_up = {ets_against_owner, to_touch_dropped, pick_up};
static const ets_play_rule returning = {ets_against_enemy, to_touch_dropped, bring_back};
static const ets_play_rule securing = {ets_against_owner, to_carry_on, secure};

#define TAKING (ETS_VERB(STEAL) | ETS_VERB(PICKUP))
#define GOING_HOME (ETS_VERB(RETURN) | ETS_ON(TIMER))

/* clang-format off */
const ets_life_cycle ets_object_life = {
    ETS_ROLE_OBJECT, set_up, finish_set_up, appear, use,
    .plays = {[ETS_STEAL] = &stealing, [ETS_DROP] = &dropping, [ETS_PICKUP] = &picking_up,
              [ETS_RETURN] = &returning, [ETS_SECURE] = &securing},
    .reactions = ETS_REACTIONS(
        {TAKING, ETS_SENDS(THE_MANAGER, TRIGGER, WORD_AXIS_OBJECT_STOLEN)},
        {TAKING, ETS_SENDS(THE_MANAGER, TRIGGER, WORD_ALLIED_OBJECT_STOLEN)},
        {ETS_VERB(STEAL), ETS_SENDS(ITSELF, TRIGGER, WORD_STOLEN)},
        {ETS_VERB(STEAL), ETS_USES_TARGETS},
        {ETS_VERB(DROP), ETS_SENDS(THE_MANAGER, TRIGGER, WORD_AXIS_OBJECT_DROPPED)},
        {ETS_VERB(DROP), ETS_SENDS(THE_MANAGER, TRIGGER, WORD_ALLIED_OBJECT_DROPPED)},
        {ETS_VERB(DROP), ETS_SENDS(ITSELF, TRIGGER, WORD_DROPPED)},
        {ETS_VERB(DROP), ETS_SETS(TIMER)},
        {GOING_HOME, ETS_SENDS(THE_MANAGER, TRIGGER, WORD_AXIS_OBJECT_RETURNED)},
        {GOING_HOME, ETS_SENDS(THE_MANAGER, TRIGGER, WORD_ALLIED_OBJECT_RETURNED)},
        {GOING_HOME, ETS_SENDS(ITSELF, TRIGGER, WORD_RETURNED)},
        {ETS_VERB(SECURE), ETS_SENDS(THE_GOALS, DEATH, ANY_WORD)},
        {ETS_VERB(SECURE), ETS_SENDS(ITSELF, TRIGGER, WORD_CAPTURED)},
        {TAKING | ETS_VERB(RETURN) | ETS_VERB(SECURE), ETS_TESTS_CLOCK}),
};
/* clang-format on */
