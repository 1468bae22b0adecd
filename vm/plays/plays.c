#include "vm/plays/plays.h"

#include "vm/guesses.h"
#include "vm/interpreter.h"
#include "vm/notices.h"

static const struct {
    const char *name;
    ets_side side;
} verbs[ETS_VERB_COUNT] = {
    [ETS_PLANT] = {"plant", ETS_BY_ENEMY},     [ETS_DEFUSE] = {"defuse", ETS_BY_ANYONE},
    [ETS_DESTROY] = {"destroy", ETS_BY_ENEMY}, [ETS_DAMAGE] = {"damage", ETS_BY_ENEMY},
    [ETS_START] = {"start", ETS_BY_OWNER},     [ETS_BUILD] = {"build", ETS_BY_OWNER},
    [ETS_STEAL] = {"steal", ETS_BY_ENEMY},     [ETS_DROP] = {"drop", ETS_BY_ENEMY},
    [ETS_PICKUP] = {"pickup", ETS_BY_ENEMY},   [ETS_RETURN] = {"return", ETS_BY_OWNER},
    [ETS_SECURE] = {"secure", ETS_BY_ENEMY},   [ETS_CAPTURE] = {"capture", ETS_BY_ANYONE},
    [ETS_ENTER] = {"enter", ETS_BY_ANYONE},    [ETS_USE] = {"use", ETS_BY_ANYONE},
    [ETS_MOUNT] = {"mount", ETS_BY_ANYONE},    [ETS_UNMOUNT] = {"unmount", ETS_BY_ANYONE},
    [ETS_REPAIR] = {"repair", ETS_BY_ANYONE},
};

const char *ets_verb_name(ets_verb verb) {
    return verbs[verb].name;
}

ets_side ets_side_of(ets_verb verb) {
    return verbs[verb].side;
}

void ets_use_as_player(ets_vm *vm, ets_actor *actor, const ets_play *play) {
    ets_user player = ets_player_in(play->team, play->disguised);
    ets_life_of(actor)->use(vm, actor, (ets_use){player, player});
}

/* Without a map, the first play that only one side can make settles whose an entity is. Either
 * team may hit a vehicle. */
static void settle_side(ets_actor *actor, const ets_play *play) {
    ets_side side = verbs[play->verb].side;
    if (ets_has(actor, ETS_SIDE_IS_GUESS) && side != ETS_BY_ANYONE &&
        ets_role_of(actor) != ETS_ROLE_MOVER) {
        actor->team = (int8_t)(side == ETS_BY_OWNER ? play->team : ets_enemy_of(play->team));
        ets_mark(actor, ETS_SIDE_IS_GUESS, false);
    }
}

static bool rests_on_unmatched_guess(const ets_vm *vm, const ets_actor *actor) {
    return ets_has(actor, ETS_GUESSED) && vm->guesses->is_unmatched;
}

static ets_refusal judge(const ets_vm *vm, const ets_play *play, bool for_now) {
    const ets_actor *actor = ets_live_actor(vm, play->entity);
    if ((play->team != ETS_AXIS && play->team != ETS_ALLIES) ||
        (unsigned)play->verb >= ETS_VERB_COUNT || (play->disguised && play->verb != ETS_USE)) {
        return ets_refuse(NULL, "there is no such play");
    }
    if (!actor) {
        return ets_refuse(NULL, "there is no such entity");
    }
    const ets_play_rule *rule = ets_rule_for(actor, play->verb);
    if (!rule) {
        return ets_refuse(actor, "is the wrong kind of entity for this play");
    }
    ets_actor settled;
    if (ets_has(actor, ETS_SIDE_IS_GUESS)) {
        settled = *actor;
        settle_side(&settled, play);
        actor = &settled;
    }
    ets_attempt attempt = {vm, actor, play->team, play->verb, play->goal, play->disguised};
    const char *why_never = rule->why_never ? rule->why_never(&attempt) : NULL;
    if (why_never || !for_now) {
        return ets_refuse(actor, why_never);
    }
    /* A refusal might be wrong, so the play is let through, to stop the round. */
    return rests_on_unmatched_guess(vm, actor) ? ETS_ALLOWED : rule->why_not_now(&attempt);
}

bool ets_vm_play_fits(const ets_vm *vm, const ets_play *play) {
    return !judge(vm, play, false).reason;
}

bool ets_vm_can_play(const ets_vm *vm, const ets_play *play, ets_refusal *refusal) {
    const char *reason = NULL;
    if (vm->state->phase != ETS_RUNNING) {
        reason = "the round is over";
    } else if (vm->state->now < ETS_FIRST_PLAY_MS || vm->top != vm->frames) {
        reason = "nobody can play before the map has started, at 0:00.600";
    } else if (ets_is_paused(vm)) {
        reason = "nobody can play in a pause, which lasts until 10 seconds after `unpause`";
    } else if (play->verb == ETS_DAMAGE && (play->amount < 1 || play->amount > ETS_MAX_DAMAGE)) {
        reason = "damage must be from 1 to 1000000";
    }
    ets_refusal found = reason ? ets_refuse(NULL, reason) : judge(vm, play, true);
    if (refusal && found.reason) {
        *refusal = found;
    }
    return !found.reason;
}

bool ets_vm_play(ets_vm *vm, const ets_play *play, ets_refusal *refusal) {
    if (!ets_vm_can_play(vm, play, refusal)) {
        return false;
    }
    ets_actor *actor = &vm->actors[play->entity];
    if (rests_on_unmatched_guess(vm, actor)) {
        ets_stop_at_limit(vm, ETS_MAX_MATCHED_BLOCKS,
                          "blocks, many of them objectives, without its map");
        return true;
    }
    settle_side(actor, play);
    ets_begin_step(vm);
    ets_rule_for(actor, play->verb)->make(vm, actor, play);
    return true;
}
