/* States that are no fault in passing, but are one if the round goes on in them. */
#include "tools/base/times.h"
#include "tools/base/words.h"
#include "tools/verify/verifier.h"

enum { MAX_FRAMES_AT_REST = 40000 };

typedef struct {
    verifier *of;
    violation fault;
    state_set stuck; /* without time */
} lasting_fault;

static bool is_wrong(const lasting_fault *self, const ets_vm *vm) {
    const violation *fault = &self->fault;
    const spawn_layout *spawns = &self->of->shared->spawns;
    switch (fault->kind) {
    case FAULT_NO_SPAWN:
        return lacks_spawn(spawns, vm, fault->team);
    case FAULT_WRONG_SPAWN:
        return fault->team == ETS_NO_TEAM ? is_marker_wrong(spawns, vm, fault->entity)
                                          : find_wrong_default(spawns, vm, fault->team) != ETS_NONE;
    default:
        return fault->kind == FAULT_DEAD_END || ets_vm_round(vm).timelimit_ms == ETS_NEVER;
    }
}

static int64_t tests_wrong(void *user, model *in, referee *judge) {
    const lasting_fault *self = user;
    if (self->fault.kind == FAULT_ENDLESS_ROUND) {
        ets_model_note_read(in->timeless, ETS_OF_LIMIT, 0);
    }
    for (int team = ETS_AXIS; team <= ETS_ALLIES && self->fault.kind == FAULT_WRONG_SPAWN &&
                              self->fault.team != ETS_NO_TEAM;
         team++) {
        ets_model_note_read(in->timeless, ETS_OF_DEFAULT_SPAWN, team);
    }
    return is_wrong(self, referee_driver(judge)->vm);
}

/* Whether a round that is left alone stays wrong for as long as it lasts, up to an hour. */
static bool stays_wrong(const lasting_fault *self, trial *round) {
    SCOPED_BY(checkpoint_free) checkpoint present = {0};
    driver_save(round->round, &present);
    driver_listen_alone(round->round, &(round_observer){0});
    int32_t until = later_by(ets_vm_clock(round->vm), MAX_LOOKAHEAD_MS);
    bool stays = true;
    for (int frames = 0;
         stays && frames < MAX_FRAMES_AT_REST && ets_vm_next_activity(round->vm) < until;
         frames++) {
        driver_advance(round->round, ets_vm_next_activity(round->vm));
        stays = is_wrong(self, round->vm) &&
                (is_running(round->round) || ets_vm_phase(round->vm) == ETS_ENDED_BY_TIMELIMIT);
    }
    driver_restore(round->round, &present);
    driver_listen_alone(round->round, NULL);
    return stays;
}

static bool shows(void *user, trial *round, bool is_through) {
    lasting_fault *self = user;
    if (!is_through || !is_running(round->round) || !is_wrong(self, round->vm)) {
        return false;
    }
    bool is_stuck = stands_in(&self->of->found, round->judge, self->stuck);
    bool lasts = self->fault.kind == FAULT_DEAD_END ? is_stuck && stays_wrong(self, round)
                                                    : is_stuck || stays_wrong(self, round);
    if (lasts && self->fault.kind == FAULT_ENDLESS_ROUND) {
        referee_give_up(round->judge);
    }
    return lasts;
}

/* Those that nothing can mend come first, as they are easier to show. */
static target aim_at_lasting(void *user, space *in) {
    lasting_fault *self = user;
    diagram *sets = in->in->sets;
    state_set running =
        running_states(in->in, in->tracked.clocks.count > 0 ? in->reached : self->of->all.reached);
    state_set wrong = states_where(in->in, running, (state_test){tests_wrong, self});
    if (wrong == NO_STATES) {
        return (target){NO_STATES};
    }
    game mending = {
        {comes_by_itself}, {ends_by_script}, set_without(sets, running, wrong), .ms = ETS_NEVER};
    state_set stuck = hopeless_states(in, running, &mending);
    self->stuck = in->tracked.clocks.count > 0 ? self->stuck : stuck;
    target aimed = target_of_states(in, set_common(sets, stuck, in->reached), stuck == wrong);
    return aimed.states
               ? aimed
               : target_of_states(
                     in, set_common(sets, unsure_states(in, running, &mending), in->reached), true);
}

static void seek_lasting(verifier *self, fault_kind kind, ets_team team, int entity) {
    lasting_fault sought = {self, violation_of(kind, 0)};
    sought.fault.team = team;
    sought.fault.entity = entity;
    if (is_worth_asking(self, &sought.fault)) {
        seek_fault(self, &self->sound, &(question){aim_at_lasting, shows, &sought}, sought.fault,
                   kind == FAULT_ENDLESS_ROUND ? blame_for_no_limit : blame_for_spawns);
    }
}

void seek_faults_at_rest(verifier *self) {
    if (needs_time_limit(self->shared)) {
        seek_lasting(self, FAULT_ENDLESS_ROUND, ETS_NO_TEAM, ETS_NONE);
    }
    for (ets_team team = ETS_AXIS; team <= ETS_ALLIES && self->shared->spawns.pads.count > 0;
         team++) {
        seek_lasting(self, FAULT_NO_SPAWN, team, ETS_NONE);
    }
    FOR_EACH (marker, self->shared->spawns.markers) {
        seek_lasting(self, FAULT_WRONG_SPAWN, ETS_NO_TEAM, *marker);
    }
    for (ets_team team = ETS_AXIS; team <= ETS_ALLIES && self->shared->spawns.markers.count > 0;
         team++) {
        seek_lasting(self, FAULT_WRONG_SPAWN, team, ETS_NONE);
    }
}

/* ---- Dead ends ------------------------------------------------------------------------------ */

static bool wins_by_script(const void *user, const transition *step) {
    return ends_by_script(NULL, step) &&
           step->ending.winner == ((const lasting_fault *)user)->fault.team;
}

static bool wins_or_ends(const void *user, const transition *step) {
    return wins_by_script(user, step) || (step->ends && is_timer(step)) || step->is_left_out;
}

static int64_t has_time_left(void *user, model *in, referee *judge) {
    (void)user;
    ets_round round = ets_vm_round(referee_driver(judge)->vm);
    ets_model_note_read(in->timeless, ETS_OF_LIMIT, 0);
    return round.ms < round.timelimit_ms;
}

/* A round that is about to end by itself is no dead end. */
static target aim_at_dead_end(void *user, space *in) {
    lasting_fault *self = user;
    diagram *sets = in->in->sets;
    bool is_timeless = in->tracked.clocks.count == 0;
    state_set running = states_where(
        in->in, running_states(in->in, is_timeless ? self->of->all.reached : in->reached),
        (state_test){has_time_left});
    game winning = {{comes_by_itself}, {wins_by_script, self}, .has_plays = true, .ms = ETS_NEVER};
    state_set hopeless = hopeless_states(in, running, &winning);
    self->stuck = is_timeless ? hopeless : self->stuck;
    game ending = {{comes_by_itself}, {ends_by_script}, .ms = ETS_NEVER};
    state_set stuck = set_common(sets, hopeless_states(in, hopeless, &ending), in->reached);
    target aimed = target_of_states(in, stuck, false);
    if (aimed.states != NO_STATES) {
        return aimed;
    }
    winning.wins.takes = wins_or_ends;
    return target_of_states(in, set_common(sets, unsure_states(in, running, &winning), in->reached),
                            true);
}

void seek_dead_ends(verifier *self) {
    for (ets_team team = ETS_AXIS; team <= ETS_ALLIES && self->result->sought_dead_ends; team++) {
        const way_to_end *win = scripted_win(self->result, team);
        lasting_fault sought = {self, violation_of(FAULT_DEAD_END, 0)};
        sought.fault.team = team;
        sought.fault.ending = sought.fault.statement = win ? win->ending.statement : ETS_NONE;
        bool is_stray = FIND(each, self->result->findings,
                             each->fault.kind == FAULT_STRAY_ENDING && each->fault.team == team);
        if (win && !is_stray && is_worth_asking(self, &sought.fault)) {
            seek_fault(self, &self->sound, &(question){aim_at_dead_end, shows, &sought},
                       sought.fault, blame_for_dead_end);
        }
    }
}
