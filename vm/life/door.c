/* func_door and func_door_rotating. A script pushes a door; a player, or an entity that hands on an
 * activator, only tries it, and may find it locked. */
#include "vm/format/numbers.h"
#include "vm/life/brush_hits.h"
#include "vm/motion.h"
#include "vm/plays/plays.h"
#include "vm/schedule.h"
#include "vm/travel.h"

enum { STARTS_OPEN = 1, OPENS_BY_TOUCH = 8, NEVER_ARRIVES = 64 };
enum { NO_KEY = -2, HIGHEST_KEY = 18 };

static void lay_sliding_track(ets_actor *door, const ets_definition *keys, float speed) {
    float direction[3];
    float distance = ets_slide_distance(keys, 8, direction);
    float closing_speed = ets_value_of(keys, ETS_KEY_CLOSESPEED).real;
    speed = speed != 0 ? speed : 400;
    if (!(door->spawnflags & STARTS_OPEN)) {
        ets_lay_track(door, direction, distance, speed, closing_speed);
        return;
    }
    /* It stands at the far end, and that counts as closed. */
    for (int axis = 0; axis < 3; axis++) {
        door->motion.base[axis] += distance * direction[axis];
    }
    ets_lay_track(door, direction, -distance, closing_speed != 0 ? closing_speed : speed,
                  closing_speed != 0 ? (float)ets_truncate(speed) : 0);
}

static void set_up(ets_vm *vm, ets_actor *door, const ets_definition *keys) {
    float speed = ets_value_of(keys, ETS_KEY_SPEED).real;
    if (door->class_id == ETS_CLASS_ROTATING_DOOR) { /* its speed is a time */
        door->track.opening_ms = door->track.closing_ms = speed != 0 ? ets_truncate(speed) : 1000;
        ets_mark(door, ETS_SWINGS, true);
        ets_mark(door, ETS_ARRIVES, !(door->spawnflags & NEVER_ARRIVES));
    } else {
        lay_sliding_track(door, keys, speed);
    }
    door->wait = door->wait != 0 ? door->wait : 2;
    int32_t key = ets_class_integer(keys, "key", NO_KEY);
    if (key < NO_KEY || key > HIGHEST_KEY) {
        ets_reject(vm, "bad-map-entity", ETS_NO_LOAD, door,
                   "has the key %d: use -1 to lock it, or 0 to leave it open", (int)key);
    }
    ets_mark(door, ETS_LOCKED, key < 0);
    ets_mark(door, ETS_DAMAGEABLE, door->health != 0);
    ets_set_timer(vm, door, ETS_JOB_SET_UP, ETS_TICK_MS);
}

static bool is_worked_by_an_entity(const ets_vm *vm, const ets_actor *door) {
    ETS_FOR_LIVE (other, vm) {
        if (other->target && other->target == door->targetname &&
            ets_role_of(other) != ETS_ROLE_SWITCH) {
            return true;
        }
    }
    return false;
}

static void settle_lock(ets_vm *vm, ets_actor *door) {
    bool is_locked = ets_class_integer(ets_keys_of(vm, door), "key", NO_KEY) == NO_KEY
                         ? is_worked_by_an_entity(vm, door)
                         : ets_has(door, ETS_LOCKED);
    for (ets_actor *leaf = door; leaf; leaf = ets_next_in_team(vm, leaf)) {
        ets_mark(leaf, ETS_LOCKED, is_locked);
    }
}

static bool opens_by_touch(const ets_actor *door) {
    return door->class_id != ETS_CLASS_ROTATING_DOOR && (door->spawnflags & OPENS_BY_TOUCH);
}

/* It takes two jobs, a tick apart. */
static void finish_set_up(ets_vm *vm, ets_actor *door) {
    if (!ets_has(door, ETS_READY)) {
        settle_lock(vm, door);
        ets_mark(door, ETS_READY, true);
        ets_set_timer(vm, door, ETS_JOB_SET_UP, ETS_TICK_MS);
        return;
    }
    if (opens_by_touch(door) && !door->targetname && !ets_has(door, ETS_DAMAGEABLE)) {
        ets_fill_gap(vm);
        ets_mark(door, ETS_TOUCHABLE, true);
        for (ets_actor *leaf = door; leaf; leaf = ets_next_in_team(vm, leaf)) {
            ets_mark(leaf, ETS_DAMAGEABLE, true);
        }
    }
    ets_send_team(vm, door, door->stage, vm->state->now);
}

/* Why a try would do nothing, or NULL. */
static const char *against_try(const ets_actor *door) {
    return ets_has(door, ETS_LOCKED) ? "is locked"
           : ets_is_in_motion(door)  ? "is moving"
           : ets_has(door, ETS_BUSY) ? "is open already"
                                     : NULL;
}

static void use(ets_vm *vm, ets_actor *door, ets_use how) {
    if (how.activator == ETS_NOBODY) {
        ets_push(vm, door, ETS_NOBODY);
    } else if (!against_try(door)) {
        ets_actor *leader = ets_leader_of(vm, door);
        ets_mark(leader, ETS_BUSY, true);
        ets_push(vm, leader, how.activator);
        ets_use_targets(vm, leader, how.activator);
    }
}

static ets_refusal to_open(const ets_attempt *attempt) {
    const ets_actor *door = attempt->actor;
    return ets_is_open(door) ? ets_refuse(door, against_try(door)) : ets_unless_open(door);
}

static const char *against_touch(const ets_attempt *attempt) {
    return ets_has(attempt->actor, ETS_TOUCHABLE) ? NULL : "does not open by touch: write `use`";
}

static ets_refusal to_touch(const ets_attempt *attempt) {
    return ets_unless(attempt->actor->stage != ETS_OPENING, attempt->actor, "is opening already");
}

static const ets_play_rule opening = {ets_against_other_teams, to_open, ets_use_as_player, true};
static const ets_play_rule touching = {against_touch, to_touch, ets_push_as_player, true};

#define TRIES (ETS_ON(USE) | ETS_VERB(USE))

/* clang-format off */
const ets_life_cycle ets_door_life = {
    ETS_ROLE_DOOR, set_up, finish_set_up, ets_begin_closing, use, ets_arrive,
    .plays = {ETS_BRUSH_HITS, [ETS_USE] = &opening, [ETS_ENTER] = &touching},
    .reactions = ETS_REACTIONS(
        {TRIES, ETS_PASSES(ITS_TEAM, TRY)},
        {ETS_ON(TRY), ETS_USES_TARGETS},
        ETS_PUSHES_ON(TRIES | ETS_VERB(ENTER) | ETS_HITS),
        ETS_USES_TARGETS_ON_ARRIVAL,
        {ETS_HITS, ETS_GETS(DEATH)},
        {ETS_HITS, ETS_GETS(PAIN)}),
};
/* clang-format on */
