/* Areas that players stand in (trigger_multiple, trigger_once), and switches that they press
 * (func_invisible_user). */
#include "vm/entities.h"
#include "vm/format/numbers.h"
#include "vm/interpreter.h"
#include "vm/life/items.h"
#include "vm/plays/plays.h"
#include "vm/schedule.h"

enum {
    AREA_HUMANS_AND_BOTS = 4 | 8,
    AREA_CLASSES = 16 | 32 | 64 | 128 | 256,
    AREA_FOR_SPIES = 512,
};

/* `team` is that of the player behind it, or none. */
static void send_activate(ets_vm *vm, ets_actor *actor, ets_team team) {
    /* In ET 2.60 a switch says who pressed it, but an area does not. */
    bool names_team = team != ETS_NO_TEAM && ets_role_of(actor) == ETS_ROLE_SWITCH;
    ets_send(vm, actor, ETS_EVENT_ACTIVATE,
             names_team ? ets_by_team(team, ETS_WORD_AXIS, ETS_WORD_ALLIES)
                        : ets_team_word(vm, team));
}

static ets_refusal at_any_time(const ets_attempt *attempt) {
    (void)attempt;
    return ETS_ALLOWED;
}

static void only_activate(ets_vm *vm, ets_actor *actor, const ets_play *play) {
    send_activate(vm, actor, play->team);
}

static const char *against_guessed(const ets_attempt *attempt) {
    return attempt->verb == ETS_ENTER ? NULL : ets_against_other_teams(attempt);
}

const ets_play_rule ets_guessed_activation = {against_guessed, at_any_time, only_activate};

#define ACTIVATION (ETS_VERB(ENTER) | ETS_VERB(USE) | ETS_ON(USE))

static const ets_reaction activation[] = {
    {ACTIVATION, ETS_GETS(ACTIVATE)}, {ACTIVATION, ETS_USES_TARGETS}, {0}};

static void set_up_area(ets_vm *vm, ets_actor *actor, const ets_definition *keys) {
    (void)vm;
    actor->wait = actor->class_id == ETS_CLASS_AREA ? ets_class_real(keys, "wait", 0.5F) : -1;
    actor->random = ets_class_real(keys, "random", 0);
    if (actor->wait >= 0 && actor->random >= actor->wait) {
        actor->random = actor->wait - 0.1F;
    }
}

static void use_area(ets_vm *vm, ets_actor *actor, ets_use use) {
    /* Only a play brings along the crowd that an area may ask for. */
    if (ets_team_of_user(use.other) == ETS_NO_TEAM &&
        ets_value_of(ets_keys_of(vm, actor), ETS_KEY_NUMPLAYERS).integer > 1) {
        return;
    }
    send_activate(vm, actor, ets_team_of_user(use.activator));
    if (actor->job != ETS_JOB_NONE || !ets_has(actor, ETS_LIVE)) {
        return;
    }
    ets_use_targets(vm, actor, use.activator);
    if (actor->wait > 0) {
        ets_set_timer(vm, actor, ETS_JOB_THINK,
                      ets_draw_delay(vm, actor, actor->wait, actor->random));
    } else if (ets_has(actor, ETS_LIVE)) {
        ets_mark(actor, ETS_SPENT, true);
        ets_free_soon(vm, actor);
    }
}

static const char *against_entering(const ets_attempt *attempt) {
    enum { MAX_PLAYERS = 64 };
    int32_t flags = attempt->actor->spawnflags;
    int32_t classes = flags & AREA_CLASSES;
    ets_team only = ets_team_in_flags(flags, ETS_AREA_FOR_AXIS, ETS_AREA_FOR_ALLIES);
    if (only != ETS_NO_TEAM && only != attempt->team) {
        return only == ETS_AXIS ? "reacts only to the Axis" : "reacts only to the Allies";
    }
    const ets_definition *keys = ets_keys_of(attempt->vm, attempt->actor);
    bool is_impossible = (classes & (classes - 1)) ||
                         (flags & AREA_HUMANS_AND_BOTS) == AREA_HUMANS_AND_BOTS ||
                         ets_value_of(keys, ETS_KEY_NUMPLAYERS).integer > MAX_PLAYERS;
    return is_impossible ? "asks for an impossible kind or number of players" : NULL;
}

static ets_refusal to_enter(const ets_attempt *attempt) {
    const ets_actor *actor = attempt->actor;
    if (!ets_is_open(actor)) {
        return ets_unless_open(actor);
    }
    if (ets_has(actor, ETS_SPENT)) {
        return ets_refuse(actor, "works only once");
    }
    return ets_unless(!(actor->spawnflags & ETS_AREA_FOR_CARRIERS) ||
                          ets_find_holder(attempt->vm, NULL, attempt->team),
                      actor, "reacts only to a player who carries an object");
}

static void enter(ets_vm *vm, ets_actor *area, const ets_play *play) {
    ets_user player = ets_player_in(play->team, area->spawnflags & AREA_FOR_SPIES);
    use_area(vm, area, (ets_use){player, player});
}

const ets_life_cycle ets_area_life = {
    ETS_ROLE_AREA,
    set_up_area,
    .use = use_area,
    .plays = {[ETS_ENTER] = &(const ets_play_rule){against_entering, to_enter, enter}},
    .reactions = activation,
};

static void use_switch(ets_vm *vm, ets_actor *actor, ets_use use) {
    enum { FIRES_ON_GOING_ON = 2 };
    if (vm->state->now <= actor->ready_at) {
        return;
    }
    actor->ready_at = ets_later(vm->state->now, ets_truncate(actor->delay * 1000));
    if (use.other == ETS_NOBODY) {
        ets_reject(vm, "needs-activator", ETS_CRASHES, actor,
                   "cannot be used directly by alertentity: put a target_relay between them");
        return;
    }
    if (ets_team_of_user(use.other) == ETS_NO_TEAM) {
        actor->spawnflags ^= ETS_SWITCH_IS_OFF;
        if ((actor->spawnflags & (ETS_SWITCH_IS_OFF | FIRES_ON_GOING_ON)) != FIRES_ON_GOING_ON) {
            return;
        }
    }
    send_activate(vm, actor, ets_team_of_user(use.other));
    ets_use_targets(vm, actor, use.other);
}

static ets_refusal to_press(const ets_attempt *attempt) {
    const ets_actor *actor = attempt->actor;
    if (!ets_is_open(actor)) {
        return ets_unless_open(actor);
    }
    return actor->spawnflags & ETS_SWITCH_IS_OFF
               ? ets_refuse(actor, "is switched off")
               : ets_unless(attempt->vm->state->now > actor->ready_at, actor,
                            "cannot be used again so soon");
}

const ets_life_cycle ets_switch_life = {
    ETS_ROLE_SWITCH,
    .use = use_switch,
    .plays = {[ETS_USE] =
                  &(const ets_play_rule){ets_against_other_teams, to_press, ets_use_as_player}},
    .reactions = activation,
};
