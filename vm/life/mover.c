#include "vm/life/mover.h"

#include "vm/interpreter.h"
#include "vm/life/constructible.h"
#include "vm/life/damage.h"
#include "vm/life/items.h"
#include "vm/plays/plays.h"
#include "vm/schedule.h"
#include "vm/travel.h"

enum { OF_ALLIES = 32, OF_AXIS = 64, KILL_DAMAGE = 99999 };

static void set_up(ets_vm *vm, ets_actor *actor, const ets_definition *keys) {
    (void)vm;
    ets_lay_track(actor, (const float[]){0, 0, 0}, 0, 0, 0);
    if (actor->spawnflags & ETS_MOVER_STARTS_HIDDEN) {
        ets_mark(actor, ETS_LINKED, false);
        ets_mark(actor, ETS_SPENT, true);
        return;
    }
    actor->team = (int8_t)(actor->spawnflags & OF_ALLIES
                               ? ETS_ALLIES
                               : ets_team_in_flags(actor->spawnflags, OF_AXIS, OF_ALLIES));
    actor->health = ets_class_integer(keys, "health", 0);
    actor->count = actor->health != 0 ? actor->health : actor->count;
    ets_mark(actor, ETS_DAMAGEABLE, actor->health != 0);
}

static void appear(ets_vm *vm, ets_actor *actor) {
    (void)vm;
    ets_mark(actor, ETS_LINKED, true);
}

static void revive(ets_vm *vm, ets_actor *actor) {
    actor->health = ets_health_at_rebirth(actor);
    ets_mark(actor, ETS_DESTROYED, false);
    ets_send(vm, actor, ETS_EVENT_REBIRTH, ETS_NO_SYMBOL);
    ets_mark(actor, ETS_SPENT, false);
    /* The game has it appear again, which replaces whatever its timer held. */
    ets_set_timer(vm, actor, ets_has(actor, ETS_LINKED) ? ETS_JOB_NONE : ETS_JOB_SET_UP,
                  ETS_TICK_MS);
}

static void use(ets_vm *vm, ets_actor *actor, ets_use how) {
    if (actor->spawnflags & ETS_MOVER_IS_REPAIRABLE) {
        if (ets_health_at_rebirth(actor) != 0) {
            revive(vm, actor);
        }
    } else if ((actor->spawnflags & ETS_MOVER_STARTS_HIDDEN) && !ets_is_on_its_way(actor)) {
        appear(vm, actor);
    } else {
        ets_push(vm, actor, how.activator);
    }
}

static void unmount(ets_vm *vm, ets_actor *actor) {
    ets_holder *gunner = ets_find_holder(vm, actor, ETS_NO_TEAM);
    if (gunner) {
        ets_remove_holder(vm, gunner);
        ets_send(vm, actor, ETS_EVENT_MG42, ETS_WORD_UNMOUNT);
    }
}

void ets_destroy_mover(ets_vm *vm, ets_actor *actor) {
    if (!ets_mover_can_die(actor)) {
        return;
    }
    ets_mark(actor, ETS_DESTROYED, true);
    ets_send(vm, actor, ETS_EVENT_DEATH, ETS_NO_SYMBOL);
    if (!(actor->spawnflags & ETS_MOVER_IS_REPAIRABLE)) {
        ets_free_actor(vm, actor);
    }
    unmount(vm, actor);
    ets_mark(actor, ETS_SPENT, ets_has(actor, ETS_LIVE));
    /* Without a map the script's own `kill` cannot make the repair possible again. */
    ets_actor *repair = ets_has(actor, ETS_GUESSED) ? ets_live_actor_at(vm, actor->partner) : NULL;
    if (repair && repair->stage > 0) {
        ets_kill_constructible(vm, repair, ETS_NO_TEAM);
    }
}

void ets_kill_mover(ets_vm *vm, ets_actor *actor, ets_team team) {
    ets_hit(vm, actor, ets_is_legacy(vm) ? ETS_GRENADE : ETS_BULLET, team, KILL_DAMAGE);
}

ets_outcome ets_do_allow_guns(const ets_act *act) {
    act->vm->state->guns_locked[ets_integer_operand(act, 0)] = !ets_integer_operand(act, 1);
    return ETS_DONE;
}

static const char *against_gun(const ets_attempt *attempt) {
    enum { GUN = ETS_MOVER_HAS_GUN | ETS_MOVER_IS_SOLID };
    return (attempt->actor->spawnflags & GUN) == GUN ? NULL : "has no gun";
}

static ets_refusal to_mount(const ets_attempt *attempt) {
    const ets_actor *actor = attempt->actor;
    const char *reason = actor->health <= 0 ? "is broken"
                         : ets_find_holder(attempt->vm, actor, ETS_NO_TEAM)
                             ? "has a player on its gun already"
                         : attempt->vm->state->guns_locked[0] ? "is locked by allowtankenter"
                                                              : NULL;
    if (reason || !ets_is_open(actor)) {
        return ets_is_open(actor) ? ets_refuse(actor, reason) : ets_unless_open(actor);
    }
    return ets_unless_player_is_free(attempt);
}

static ets_refusal to_unmount(const ets_attempt *attempt) {
    if (!ets_find_holder(attempt->vm, attempt->actor, attempt->team)) {
        return ets_refuse(attempt->actor, "has no player of this team on its gun");
    }
    return ets_unless(!attempt->vm->state->guns_locked[1], attempt->actor,
                      "is locked by allowtankexit");
}

static void change_gunner(ets_vm *vm, ets_actor *actor, const ets_play *play) {
    if (play->verb == ETS_UNMOUNT) {
        unmount(vm, actor);
    } else {
        ets_add_holder(vm, (ets_holder){actor->slot, (int8_t)play->team, true});
        ets_send(vm, actor, ETS_EVENT_MG42, ETS_WORD_MOUNT);
    }
}

static const ets_play_rule mounting = {against_gun, to_mount, change_gunner};
static const ets_play_rule unmounting = {against_gun, to_unmount, change_gunner};

#define HITS (ETS_HITS | ETS_ON(KILL))

/* clang-format off */
const ets_life_cycle ets_mover_life = {
    ETS_ROLE_MOVER, set_up, appear, .use = use,
    .plays = {[ETS_DESTROY] = &ets_hitting, [ETS_DAMAGE] = &ets_hitting,
              [ETS_MOUNT] = &mounting, [ETS_UNMOUNT] = &unmounting},
    .reactions = ETS_REACTIONS(
        {ETS_ON(USE), ETS_GETS(REBIRTH)},
        {ETS_ON(USE), ETS_PASSES(ITS_TEAMMATES, PUSH)},
        {ETS_ON(TRY), ETS_USES_TARGETS},
        {HITS, ETS_GETS(DEATH)},
        {HITS, ETS_GETS(PAIN)},
        {HITS, ETS_PASSES(ITS_GUESSED_PARTNER, KILL)},
        {HITS | ETS_VERB(UNMOUNT), ETS_SENDS(ITSELF, MG42, WORD_UNMOUNT)},
        {ETS_VERB(MOUNT), ETS_SENDS(ITSELF, MG42, WORD_MOUNT)}),
};
/* clang-format on */
