/* Reasons against a play that several classes share. */
#include "vm/plays/plays.h"

const char *ets_against_owner(const ets_attempt *attempt) {
    return attempt->actor->team != attempt->team ? NULL
           : attempt->team == ETS_AXIS           ? "is the Axis team's own"
                                                 : "is the Allied team's own";
}

const char *ets_against_enemy(const ets_attempt *attempt) {
    return attempt->actor->team == attempt->team ? NULL
           : attempt->team == ETS_AXIS           ? "belongs to the Allies"
                                                 : "belongs to the Axis";
}

const char *ets_against_other_teams(const ets_attempt *attempt) {
    const ets_vm *vm = attempt->vm;
    if (ets_allows_user(vm, attempt->actor, ets_player_in(attempt->team, attempt->disguised))) {
        return NULL;
    }
    return attempt->verb == ETS_USE &&
                   ets_allows_user(vm, attempt->actor, ets_player_in(attempt->team, true))
               ? "is for this team only in disguise: add the word `disguised`"
               : "is not for this team";
}

ets_refusal ets_unless_open(const ets_actor *actor) {
    if (ets_is_open(actor)) {
        return ETS_ALLOWED;
    }
    if (actor->job == ETS_JOB_FREE && actor->state == ETS_STATE_DEFAULT) {
        return ets_refuse(actor, "is about to be removed");
    }
    return (ets_refusal){ets_is_present(actor) ? "is marked as under construction" : "is hidden",
                         ets_number_of(actor), true};
}

ets_refusal ets_unless_standing(const ets_actor *actor) {
    if (ets_role_of(actor) == ETS_ROLE_CONSTRUCTIBLE && actor->stage == 0) {
        return ets_refuse(actor, "is not built");
    }
    return ets_is_present(actor) ? ETS_ALLOWED : ets_unless_open(actor);
}

ets_refusal ets_unless_touchable(const ets_attempt *attempt) {
    return ets_unless_open(attempt->actor);
}

ets_refusal ets_unless_player_is_free(const ets_attempt *attempt) {
    const ets_state *state = attempt->vm->state;
    int busy = 0;
    for (int i = 0; i < state->holder_count; i++) {
        busy += state->holders[i].team == attempt->team;
    }
    _Static_assert(ETS_MAX_HOLDERS_PER_TEAM == 31, "the reason names it");
    return ets_unless(busy < ETS_MAX_HOLDERS_PER_TEAM, NULL,
                      "all 31 players of the team already carry an object or use a gun");
}
