#include "vm/round.h"

#include "vm/entities.h"
#include "vm/format/numbers.h"
#include "vm/interpreter.h"
#include "vm/life/dynamite.h"
#include "vm/notices.h"
#include "vm/schedule.h"

#include <string.h>

enum { MAX_TIMELIMIT = 35791, MIN_LMS_TIMELIMIT = 3 };

void ets_begin_round(ets_vm *vm) {
    ets_state *state = vm->state;
    memcpy(vm->cvars, vm->initial_cvars, (size_t)vm->script->cvar_count * sizeof *vm->cvars);
    state->timelimit = vm->initial_timelimit;
    state->time_is_up_at = state->wiped_out_at = ETS_NEVER;
    state->winner =
        (int8_t)(vm->gametype == ETS_GAMETYPE_LAST_MAN_STANDING ? ETS_NO_TEAM : ETS_AXIS);
    state->winner_statement = state->end_statement = ETS_NONE;
    state->wiped_out = state->first_blood = state->most_survivors = ETS_NO_TEAM;
}

/* The game compares in single precision. */
int32_t ets_limit_in_ms(float minutes) {
    float limit = minutes * 60000;
    if (minutes == 0 || !(limit < (float)ETS_MAX_TIME)) {
        return ETS_NEVER;
    }
    int32_t ms = limit > 0 ? (int32_t)limit : 0;
    while ((float)ms < limit) {
        ms++;
    }
    while (ms > 0 && (float)(ms - 1) >= limit) {
        ms--;
    }
    return ms;
}

/* The same by the server's clock. */
static int32_t time_is_up_at(const ets_state *state) {
    return ets_later(ets_limit_in_ms(state->timelimit), state->pause.total_ms);
}

void ets_take_new_timelimit(ets_vm *vm) {
    ets_state *state = vm->state;
    int32_t minutes = vm->cvars[ETS_CVAR_TIMELIMIT];
    bool is_number = state->timelimit <= 0 || state->timelimit > 0;
    if (!is_number || (ets_is_legacy(vm) && (minutes < 0 || minutes > MAX_TIMELIMIT))) {
        state->timelimit = 0;
        vm->cvars[ETS_CVAR_TIMELIMIT] = 0;
    }
    state->timelimit_seen = state->timelimit;
    state->time_is_up_at = time_is_up_at(state);
}

static void end_round(ets_vm *vm, ets_phase phase, const ets_act *act) {
    ets_state *state = vm->state;
    if (state->phase != ETS_RUNNING) {
        return;
    }
    state->phase = (uint8_t)phase;
    state->end_statement = act ? act->at->statement : ETS_NONE;
    ets_notice notice =
        ets_notice_at(vm, ETS_NOTICE_ROUND_END, act ? act->self : NULL, act ? act->at : NULL);
    notice.team = (ets_team)state->winner;
    ets_notify(vm, &notice);
}

static void award_round(ets_vm *vm, ets_phase phase, ets_team winner) {
    vm->state->winner = (int8_t)winner;
    vm->state->winner_statement = ETS_NONE;
    end_round(vm, phase, NULL);
}

static ets_team leader_in_lms(const ets_state *state) {
    return (ets_team)(state->most_survivors != ETS_NO_TEAM ? state->most_survivors
                                                           : state->first_blood);
}

/* Whether the clock has nobody to give the round to. */
static bool is_tied(const ets_vm *vm) {
    return (vm->gametype == ETS_GAMETYPE_LAST_MAN_STANDING ? leader_in_lms(vm->state)
                                                           : vm->state->winner) == ETS_NO_TEAM;
}

static bool dynamite_keeps_it_going(const ets_vm *vm) {
    return ((uint32_t)vm->cvars[vm->sudden_death_cvar] &
            ets_dialect_of(vm)->facts.sudden_death_bits) &&
           vm->gametype != ETS_GAMETYPE_STOPWATCH &&
           vm->gametype != ETS_GAMETYPE_LAST_MAN_STANDING &&
           ets_team_has_dynamite(vm, ets_enemy_of(vm->state->winner));
}

void ets_settle_round(ets_vm *vm) {
    ets_state *state = vm->state;
    if (state->phase == ETS_RUNNING && state->now >= state->wiped_out_at) {
        award_round(vm, ETS_ENDED_BY_WIPEOUT, ets_enemy_of(state->wiped_out));
    }
    if (state->phase != ETS_RUNNING || state->now < state->time_is_up_at) {
        return;
    }
    if (is_tied(vm)) {
        if (!state->overtime) {
            state->overtime = true;
            ets_notify_happening(vm, ETS_HAPPENING_OVERTIME, NULL, ETS_NO_TEAM);
        }
    } else if (vm->gametype == ETS_GAMETYPE_LAST_MAN_STANDING) {
        award_round(vm, ETS_ENDED_BY_TIMELIMIT, leader_in_lms(state));
    } else if (dynamite_keeps_it_going(vm)) {
        if (!state->sudden_death) {
            state->sudden_death = true;
            ets_notify_happening(vm, ETS_HAPPENING_SUDDEN_DEATH, NULL, ets_enemy_of(state->winner));
            for (int entity = 0; entity < state->actor_count; entity++) {
                ets_reschedule(vm, &vm->actors[entity]); /* every wait is over */
            }
        }
    } else {
        ets_notify_at(vm, ETS_NOTICE_TIME_UP, NULL, NULL);
        ets_tell_manager(vm, ETS_WORD_TIMELIMIT_HIT);
        end_round(vm, ETS_ENDED_BY_TIMELIMIT, NULL);
    }
}

int32_t ets_round_due_time(const ets_vm *vm) {
    const ets_state *state = vm->state;
    if (ets_timelimit_has_changed(state) || ets_is_paused(vm)) {
        return 0;
    }
    bool put_off =
        (state->overtime && is_tied(vm)) || (state->sudden_death && dynamite_keeps_it_going(vm));
    return put_off || state->wiped_out_at < state->time_is_up_at ? state->wiped_out_at
                                                                 : state->time_is_up_at;
}

ets_outcome ets_do_end_round(const ets_act *act) {
    end_round(act->vm, ETS_ENDED_BY_SCRIPT, act);
    return ETS_DONE;
}

ets_outcome ets_do_set_winner(const ets_act *act) {
    ets_state *state = act->vm->state;
    ets_notice notice = ets_notice_at(act->vm, ETS_NOTICE_WINNER, act->self, act->at);
    notice.team = (ets_team)ets_integer_operand(act, 0);
    notice.previous = (ets_team)state->winner;
    if (state->phase == ETS_RUNNING) { /* the result is the winner at the instant of the end */
        state->winner = (int8_t)notice.team;
        state->winner_statement = act->at->statement;
    }
    ets_notify(act->vm, &notice);
    return ETS_DONE;
}

/* `overriding` is the cvar whose value was taken in place of the script's, or ETS_NONE. */
static ets_outcome notify_setting(const ets_act *act, int setting, int overriding) {
    ets_notice notice = ets_notice_at(act->vm, ETS_NOTICE_SETTING, act->self, act->at);
    notice.index = setting;
    notice.text = overriding == ETS_NONE ? NULL : ets_known_cvar_name(overriding);
    ets_notify(act->vm, &notice);
    return ETS_DONE;
}

ets_outcome ets_do_set_timelimit(const ets_act *act) {
    ets_vm *vm = act->vm;
    float minutes = act->at->operands[0].real;
    int32_t whole = ets_integer_operand(act, 1);
    int overriding = ETS_NONE;
    if (vm->gametype == ETS_GAMETYPE_STOPWATCH && vm->next_timelimit != 0) {
        overriding = ETS_CVAR_NEXT_TIMELIMIT;
        minutes = vm->next_timelimit;
        whole = ets_truncate(minutes);
    } else if (vm->cvars[ETS_CVAR_USER_TIMELIMIT] != 0) {
        overriding = ETS_CVAR_USER_TIMELIMIT;
        whole = vm->cvars[overriding];
        if (vm->gametype == ETS_GAMETYPE_LAST_MAN_STANDING && whole < MIN_LMS_TIMELIMIT) {
            whole = MIN_LMS_TIMELIMIT;
        }
        minutes = (float)whole;
    }
    vm->state->timelimit = minutes;
    vm->cvars[ETS_CVAR_TIMELIMIT] = whole;
    return notify_setting(act, ETS_SETTING_TIMELIMIT, overriding);
}

ets_outcome ets_do_set_respawn(const ets_act *act) {
    int32_t *cvars = act->vm->cvars;
    int team = ets_integer_operand(act, 0);
    int users = ets_by_team(team, ETS_CVAR_USER_AXIS_RESPAWN, ETS_CVAR_USER_ALLIES_RESPAWN);
    int32_t seconds = cvars[users];
    cvars[ets_respawn_cvar(team)] =
        seconds ? (int32_t)((uint32_t)seconds * 1000) : ets_integer_operand(act, 1);
    return notify_setting(act,
                          ets_by_team(team, ETS_SETTING_AXIS_RESPAWN, ETS_SETTING_ALLIES_RESPAWN),
                          seconds ? users : ETS_NONE);
}

ets_outcome ets_do_set_defender(const ets_act *act) {
    act->vm->state->defender = (int8_t)ets_integer_operand(act, 0);
    return notify_setting(act, ETS_SETTING_DEFENDER, ETS_NONE);
}

ets_outcome ets_do_set_objective_count(const ets_act *act) {
    act->vm->state->objective_count = (uint8_t)ets_integer_operand(act, 0);
    return ETS_DONE;
}

/* Any team but 0 is the Allies. */
static ets_team team_operand(const ets_act *act) {
    return ets_integer_operand(act, 1) ? ETS_ALLIES : ETS_AXIS;
}

ets_outcome ets_do_set_objective(const ets_act *act) {
    ets_notice notice = ets_notice_at(act->vm, ETS_NOTICE_OBJECTIVE, act->self, act->at);
    notice.index = ets_integer_operand(act, 0);
    notice.team = team_operand(act);
    notice.value = ets_integer_operand(act, 2);
    uint8_t *status = &act->vm->state->objectives[notice.team][notice.index - 1];
    notice.previous = *status;
    *status = (uint8_t)notice.value;
    ets_notify(act->vm, &notice);
    return ETS_DONE;
}

ets_outcome ets_do_set_autospawn(const ets_act *act) {
    ets_vm *vm = act->vm;
    ets_symbol description = ets_integer_operand(act, 0);
    if (ets_has_map(vm)) {
        const ets_actor *point = ets_with_message(vm, description);
        if (!point) {
            ets_stop_missing(vm, "team_WOLF_objective with the description", description);
        } else if (point->count == 0) {
            return ETS_BLOCKS; /* until it has registered */
        }
    }
    ets_notice notice = ets_notice_at(vm, ETS_NOTICE_AUTOSPAWN, act->self, act->at);
    notice.team = team_operand(act);
    notice.text = ets_spelling(vm, description);
    vm->state->autospawn[notice.team] = description;
    ets_notify(vm, &notice);
    return ETS_DONE;
}

void ets_vm_wipe_out(ets_vm *vm, ets_team team) {
    ets_state *state = vm->state;
    if (vm->gametype == ETS_GAMETYPE_LAST_MAN_STANDING && team != ETS_NO_TEAM &&
        state->wiped_out == ETS_NO_TEAM) {
        state->wiped_out = (int8_t)team;
        state->most_survivors = (int8_t)ets_enemy_of(team);
        state->wiped_out_at = ets_later(state->now, ETS_WIPEOUT_DELAY_MS);
    }
}

void ets_vm_set_lead(ets_vm *vm, ets_team first_blood, ets_team most_survivors) {
    vm->state->first_blood = (int8_t)first_blood;
    vm->state->most_survivors = (int8_t)most_survivors;
}

ets_phase ets_vm_phase(const ets_vm *vm) {
    return (ets_phase)vm->state->phase;
}

ets_round ets_vm_round(const ets_vm *vm) {
    const ets_state *state = vm->state;
    int32_t limit = ets_timelimit_has_changed(state) ? time_is_up_at(state) : state->time_is_up_at;
    ets_round round = {
        .phase = (ets_phase)state->phase,
        .ms = state->now,
        .frame_ms = vm->frame_ms,
        .gametype = vm->gametype,
        .winner = (ets_team)state->winner,
        .winner_statement = state->winner_statement,
        .end_statement = state->end_statement,
        .defender = (ets_team)state->defender,
        .timelimit = state->timelimit,
        .timelimit_ms = ets_frame_at_or_after(vm, limit),
        .sudden_death = state->sudden_death,
        .objective_count = state->objective_count,
        .pause = (ets_pause_phase)state->pause.phase,
        .paused_ms = state->pause.total_ms,
    };
    memcpy(round.objectives, state->objectives, sizeof round.objectives);
    for (int team = ETS_AXIS; team <= ETS_ALLIES; team++) {
        round.respawn_ms[team] = vm->cvars[ets_respawn_cvar(team)];
        round.autospawn[team] =
            state->autospawn[team] ? ets_spelling(vm, state->autospawn[team]) : NULL;
    }
    return round;
}
