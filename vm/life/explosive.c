/* func_explosive: hidden, intact, destroyed; once only. */
#include "vm/entities.h"
#include "vm/interpreter.h"
#include "vm/life/damage.h"
#include "vm/life/dynamite.h"
#include "vm/plays/plays.h"
#include "vm/round.h"

enum { STARTS_HIDDEN = 1, BREAKS_BY_TOUCH = 2, FAKE_BRUSH = 65536 /* of its eflags */ };

static void set_up(ets_vm *vm, ets_actor *actor, const ets_definition *keys) {
    ets_read_strength(actor, keys);
    actor->health = ets_class_integer(keys, "health", ETS_USUAL_HEALTH);
    ets_mark(actor, ETS_DAMAGEABLE, actor->health != 0);
    ets_mark(actor, ETS_SHOWN | ETS_LINKED, !(actor->spawnflags & STARTS_HIDDEN));
    if ((ets_value_of(keys, ETS_KEY_EFLAGS).integer & FAKE_BRUSH) &&
        ets_plays_by(vm, ETS_FAKE_BRUSHES_START_SHOWN)) {
        ets_mark(actor, ETS_SHOWN, true);
    }
}

static void explode(ets_vm *vm, ets_actor *actor, ets_user user, bool earns_points) {
    if (!ets_has(actor, ETS_LIVE)) {
        return;
    }
    ets_mark(actor, ETS_DAMAGEABLE, false);
    ets_mark(actor, ETS_DESTROYED, true);
    if (!ets_has(actor, ETS_SURVIVES)) {
        ets_free_soon(vm, actor);
    }
    ets_use_targets(vm, actor, user);
    if (earns_points) {
        ets_check_round(vm);
    }
}

/* Damage sends no `death`. But a guessed explosive has that handler, so something must send it. */
void ets_destroy_explosive(ets_vm *vm, ets_actor *actor, ets_team team) {
    if (ets_has(actor, ETS_GUESSED)) {
        ets_send(vm, actor, ETS_EVENT_DEATH, ETS_NO_SYMBOL);
    }
    explode(vm, actor, ets_player_user(team), true);
}

static void use(ets_vm *vm, ets_actor *actor, ets_use how) {
    if (!ets_has(actor, ETS_SHOWN)) {
        ets_mark(actor, ETS_SHOWN | ETS_LINKED, true);
        return;
    }
    ets_send(vm, actor, ETS_EVENT_DEATH, ETS_NO_SYMBOL);
    ets_actor *trigger = ets_live_actor_at(vm, actor->trigger);
    if (trigger && ets_has(actor, ETS_LIVE) && trigger->scriptname != actor->scriptname &&
        ets_is_legacy(vm)) {
        ets_send(vm, trigger, ETS_EVENT_DEATH, ETS_NO_SYMBOL);
    }
    explode(vm, actor, how.other, actor->weapon_class == 0);
}

static const char *against_touch(const ets_attempt *attempt) {
    return attempt->actor->spawnflags & BREAKS_BY_TOUCH ? NULL : "does not break by touch";
}

static void touch(ets_vm *vm, ets_actor *actor, const ets_play *play) {
    explode(vm, actor, ets_player_user(play->team), actor->weapon_class == 0);
}

static const ets_play_rule touching = {against_touch, ets_unless_touchable, touch, true};

#define BREAKING (ETS_ON(USE) | ETS_HITS | ETS_VERB(ENTER))

/* clang-format off */
const ets_life_cycle ets_explosive_life = {
    ETS_ROLE_EXPLOSIVE, set_up, .use = use,
    .plays = {ETS_DEMOLITION_PLAYS, [ETS_ENTER] = &touching},
    .reactions = ETS_REACTIONS(
        {ETS_ON(USE), ETS_GETS(DEATH)},
        {ETS_ON(USE), ETS_PASSES(ITS_TRIGGERS, LOSS)},
        {BREAKING, ETS_USES_TARGETS},
        {BREAKING | ETS_VERB(DEFUSE), ETS_TESTS_CLOCK},
        {ETS_HITS, ETS_GETS(PAIN)},
        {ETS_HITS, ETS_SENDS(ITSELF_IF_GUESSED, DEATH, ANY_WORD)},
        {ETS_VERB(PLANT), ETS_SETS(FUSE)},
        {ETS_VERB(PLANT), ETS_PASSES(ITS_TRIGGERS, ARMING)},
        {ETS_VERB(DEFUSE), ETS_PASSES(ITS_TRIGGERS, DISARMING)},
        {ETS_VERB(DESTROY) | ETS_ON(FUSE), ETS_PASSES(ITS_TRIGGERS, BLAST)},
        {ETS_ON(ARMING), ETS_GETS(DYNAMITED)},
        {ETS_ON(DISARMING), ETS_GETS(DEFUSED)},
        {ETS_ON(BLAST), ETS_SENDS(ITSELF, DESTROYED, NO_SYMBOL)}),
};
/* clang-format on */
