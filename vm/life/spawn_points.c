/* Where players appear: the flags that they capture, the places that those stand for, and the pads.
 */
#include "vm/entities.h"
#include "vm/interpreter.h"
#include "vm/notices.h"
#include "vm/plays/plays.h"
#include "vm/round.h"
#include "vm/schedule.h"

enum { AXIS_ONLY = 4, ALLIES_ONLY = 8 };
enum { CAPTURE_REST_MS = 1000, MAX_SPAWN_POINTS = 16 };

static void switch_pads(ets_vm *vm, const ets_actor *checkpoint, ets_team team) {
    ETS_FOR_TARGETED (pad, vm, checkpoint->target) {
        if (ets_role_of(pad) == ETS_ROLE_SPAWN_PAD) {
            pad->spawnflags &= ~ETS_PAD_IS_ACTIVE;
            pad->spawnflags |= pad->team == team ? ETS_PAD_IS_ACTIVE : 0;
        }
    }
}

static void capture(ets_vm *vm, ets_actor *checkpoint, ets_team team) {
    bool switches_pads = checkpoint->spawnflags & ETS_CHECKPOINT_SWITCHES_PADS;
    bool is_silent = switches_pads && checkpoint->team == ETS_NO_TEAM &&
                     (checkpoint->spawnflags & ets_by_team(team, ALLIES_ONLY, AXIS_ONLY));
    checkpoint->team = (int8_t)team;
    if (is_silent) {
        return;
    }
    if (switches_pads) {
        ets_check_round(vm);
    }
    ets_send(vm, checkpoint, ETS_EVENT_TRIGGER,
             ets_by_team(team, ETS_WORD_AXIS_CAPTURE, ETS_WORD_ALLIED_CAPTURE));
    ets_mark(checkpoint, ETS_SPENT, ets_has(checkpoint, ETS_LIVE));
    ets_set_timer(vm, checkpoint, ETS_JOB_THINK, CAPTURE_REST_MS);
    if (switches_pads) {
        switch_pads(vm, checkpoint, team);
    }
}

static void set_up_checkpoint(ets_vm *vm, ets_actor *actor, const ets_definition *keys) {
    (void)vm;
    (void)keys;
    ets_mark(actor, ETS_UNUSABLE, !ets_is_hold_flag(actor));
}

static void end_rest(ets_vm *vm, ets_actor *actor) {
    (void)vm;
    ets_mark(actor, ETS_SPENT, false);
}

static void use_checkpoint(ets_vm *vm, ets_actor *actor, ets_use use) {
    ets_team team = ets_team_of_user(use.activator);
    if (team == ETS_NO_TEAM || team == actor->team) {
        return;
    }
    if (actor->team == ETS_NO_TEAM) {
        capture(vm, actor, team);
    } else { /* the game takes the entity that uses it for the player */
        ets_reject(vm, "flag-retaken", ETS_CRASHES, actor,
                   "is used by one team while the other team holds it");
    }
}

static const char *against_capture(const ets_attempt *attempt) {
    return ets_is_hold_flag(attempt->actor) ? "is captured through a switch, not by touch" : NULL;
}

static ets_refusal to_capture(const ets_attempt *attempt) {
    const ets_actor *actor = attempt->actor;
    if (actor->team == attempt->team) {
        return ets_refuse(actor, "is held by this team already");
    }
    return ets_is_open(actor) ? ets_unless(!ets_has(actor, ETS_SPENT), actor,
                                           "was captured less than a second ago")
                              : ets_unless_open(actor);
}

static void touch(ets_vm *vm, ets_actor *actor, const ets_play *play) {
    capture(vm, actor, play->team);
}

#define TAKING (ETS_VERB(CAPTURE) | ETS_ON(USE))

/* clang-format off */
const ets_life_cycle ets_checkpoint_life = {
    ETS_ROLE_CHECKPOINT, set_up_checkpoint, .think = end_rest, .use = use_checkpoint,
    .plays = {[ETS_CAPTURE] = &(const ets_play_rule){against_capture, to_capture, touch}},
    .reactions = ETS_REACTIONS(
        {TAKING, ETS_SENDS(ITSELF, TRIGGER, WORD_AXIS_CAPTURE)},
        {TAKING, ETS_SENDS(ITSELF, TRIGGER, WORD_ALLIED_CAPTURE)},
        {TAKING, ETS_PASSES(ITS_TARGETS, CHANGE)},
        {TAKING, ETS_TESTS_CLOCK}),
};
/* clang-format on */

static void read_owner(ets_actor *point) {
    enum { OF_AXIS = 1, OF_ALLIES = 2 };
    point->team = (int8_t)ets_team_in_flags(point->spawnflags, OF_AXIS, OF_ALLIES);
}

static void set_up_spawn_point(ets_vm *vm, ets_actor *actor, const ets_definition *keys) {
    actor->message = keys->description;
    actor->count = 0;
    read_owner(actor);
    ets_mark(actor, ETS_UNUSABLE, true);
    ets_set_timer(vm, actor, ETS_JOB_SET_UP, ETS_TICK_MS);
}

static void register_spawn_point(ets_vm *vm, ets_actor *actor) {
    ets_mark(actor, ETS_UNUSABLE, false);
    read_owner(actor); /* a `set` may have changed it */
    actor->count = ++vm->state->spawn_points;
    if (actor->count > MAX_SPAWN_POINTS) {
        ets_stop(vm, "table-full", ETS_STOPS, ets_keys_of(vm, actor),
                 "there are too many team_WOLF_objective entities: the limit is %d",
                 MAX_SPAWN_POINTS);
    }
}

static void swap_owner(ets_vm *vm, ets_actor *actor, ets_use use) {
    (void)vm;
    (void)use;
    actor->team = (int8_t)ets_enemy_of(actor->team);
}

const ets_life_cycle ets_spawn_point_life = {ETS_ROLE_SPAWN_POINT, set_up_spawn_point,
                                             register_spawn_point, .use = swap_owner,
                                             .reactions = ETS_NO_REACTIONS};

static void set_up_pad(ets_vm *vm, ets_actor *actor, const ets_definition *keys) {
    (void)vm;
    (void)keys;
    actor->team = (int8_t)(actor->class_id == ETS_CLASS_RED_PAD ? ETS_AXIS : ETS_ALLIES);
}

static void toggle_pad(ets_vm *vm, ets_actor *actor, ets_use use) {
    (void)vm;
    (void)use;
    actor->spawnflags ^= ETS_PAD_IS_ACTIVE;
}

const ets_life_cycle ets_pad_life = {ETS_ROLE_SPAWN_PAD, set_up_pad, .use = toggle_pad,
                                     .reactions = ETS_NO_REACTIONS};
