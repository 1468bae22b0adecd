/* A move that discards an ending is only suspect. The round may come to that ending all the same;
 * and players may be able to start a loop, a vehicle or a countdown again. Overtime is suspect
 * likewise. */
#include "tools/search/concern.h"
#include "tools/verify/verifier.h"

/* All the suspicions that the same future would clear. */
typedef struct {
    verifier *of;
    suspicion kind;
    state_set cannot_restart; /* without time */
} suspect;

static bool are_alike(const suspicion *a, const suspicion *b) {
    return a->fault.kind == b->fault.kind && a->fault.ending == b->fault.ending &&
           a->fault.restart == b->fault.restart && a->lost.winner == b->lost.winner &&
           a->lost.draw == b->lost.draw &&
           (a->lost.end_statement == ETS_NONE) == (b->lost.end_statement == ETS_NONE);
}

static bool wants_only_winner(const suspect *self) {
    return self->kind.fault.kind == FAULT_LOST_ENDING && self->kind.lost.end_statement == ETS_NONE;
}

static bool raises_it(const void *user, const transition *step) {
    const suspect *self = user;
    return FIND(each, step->suspicions, are_alike(each, &self->kind)) && !step->is_left_out;
}

/* As the referee lets the round go on: with one number for every draw, and in overtime with the
 * clock. */
static bool follows_it(const void *user, const transition *step) {
    const suspect *self = user;
    bool is_overtime = self->kind.fault.kind == FAULT_ENDLESS_ROUND;
    return (is_timer(step) || (is_overtime && step->kind == MOVE_TIME_UP)) &&
           (step->die == ANY_DIE || step->die == self->kind.lost.draw);
}

static bool stops_the_server(const void *user, const transition *step) {
    (void)user;
    return FIND(each, step->faults, each->kind == FAULT_FATAL);
}

static bool makes_up_for_it(const void *user, const transition *step) {
    const suspect *self = user;
    return step->ends ||
           (wants_only_winner(self) && step->winners_set >> (self->kind.lost.winner + 1) & 1);
}

static int64_t has_lost_winner(void *user, model *in, referee *judge) {
    const suspect *self = user;
    ets_model_note_read(in->timeless, ETS_OF_OUTCOME, 0);
    return ets_vm_round(referee_driver(judge)->vm).winner == self->kind.lost.winner;
}

static bool restarts_it(const void *user, const transition *step) {
    return step->resumed == ((const suspect *)user)->kind.fault.restart;
}

static bool restarts_or_ends(const void *user, const transition *step) {
    return restarts_it(user, step) || (step->ends && is_timer(step));
}

/* Of some states that follow the suspect move, those that it may not be made up for in. */
static target aim_at_not_made_up(suspect *self, space *in, state_set after) {
    search *found = in->in;
    diagram *sets = found->sets;
    game making_up = {{follows_it, self},
                      {makes_up_for_it, self},
                      .ms = self->kind.lost.takes_ms + GRACE_MS,
                      .spoils = stops_the_server};
    relation timers = moves_of(in, making_up.timers);
    state_set later = running_states(found, set_reached(sets, after, timers));
    if (wants_only_winner(self)) {
        making_up.goal = states_where(found, later, (state_test){has_lost_winner, self});
    }
    state_set hopeless = hopeless_states(in, later, &making_up);
    state_set unsure =
        set_without(sets, after, hopeless) ? unsure_states(in, later, &making_up) : hopeless;
    state_set on_the_way = set_reaching(sets, hopeless, unsure, timers);
    bool has_way = set_common(sets, after, on_the_way) != NO_STATES;
    state_set sought = set_common(sets, after, has_way ? on_the_way : unsure);
    if (sought == NO_STATES) {
        return (target){NO_STATES};
    }
    target aimed = target_of_step(in, (transition_filter){raises_it, self}, sought);
    if (has_way) {
        aimed.after = on_the_way;
        aimed.finally = hopeless;
        aimed.timers = making_up.timers;
        aimed.is_whole = false;
    }
    return aimed;
}

static target aim(void *user, space *in) {
    suspect *self = user;
    if (in->is_guess) {
        return target_of_step(in, (transition_filter){raises_it, self}, NO_STATES);
    }
    search *found = in->in;
    diagram *sets = found->sets;
    state_set after = running_states(
        found, set_after(sets, in->reached, moves_of(in, (transition_filter){raises_it, self})));
    if (self->kind.fault.restart == ETS_NONE || after == NO_STATES) {
        return after ? aim_at_not_made_up(self, in, after) : (target){NO_STATES};
    }
    bool is_timeless = in->tracked.clocks.count == 0;
    state_set running = running_states(found, is_timeless ? self->of->all.reached : in->reached);
    game restarting = {{comes_by_itself}, {restarts_it, self}, .has_plays = true, .ms = ETS_NEVER};
    state_set hopeless = hopeless_states(in, running, &restarting);
    self->cannot_restart = is_timeless ? hopeless : self->cannot_restart;
    state_set lost = set_common(sets, after, hopeless);
    target aimed = lost ? aim_at_not_made_up(self, in, lost) : (target){NO_STATES};
    if (aimed.states != NO_STATES) {
        aimed.is_whole = false;
        return aimed;
    }
    restarting.wins.takes = restarts_or_ends;
    lost = set_common(sets, set_without(sets, after, hopeless),
                      unsure_states(in, running, &restarting));
    aimed = lost ? aim_at_not_made_up(self, in, lost) : aimed;
    return aimed;
}

static bool shows(void *user, trial *round, bool is_through) {
    (void)is_through;
    suspect *self = user;
    const violation *recorded = referee_find(round->judge, &self->kind.fault);
    return recorded && (recorded->restart == ETS_NONE ||
                        (recorded->ms == ets_vm_clock(round->vm) &&
                         stands_in(&self->of->found, round->judge, self->cannot_restart)));
}

static bool is_sound(const void *user, const transition *step) {
    (void)user;
    return !step->is_left_out;
}

/* What follows a lost ending is no fault of its own. */
static void leave_out(verifier *self, const suspect *guilty) {
    FOR_EACH (step, self->found.rules.transitions) {
        step->is_left_out |= raises_it(guilty, step);
    }
    self->sound = narrow_space(&self->found, NULL, (transition_filter){is_sound});
}

static bool is_shown_in(space *in, suspect *sought) {
    return seek_fault(sought->of, in, &(question){aim, shows, sought}, sought->kind.fault, NULL) ==
           IS_SHOWN;
}

static bool is_shown(verifier *self, suspect *sought) {
    if (!self->sound.is_guess) {
        return is_shown_in(&self->sound, sought);
    }
    const model *rules = &self->found.rules;
    const transition *first = FIND(step, rules->transitions, raises_it(sought, step));
    if (!first || sought->kind.fault.restart != ETS_NONE) { /* only sets can tell that */
        return false;
    }
    SCOPED_BY(concern_free) concern near = concern_of(rules, first);
    space few = self->sound;
    few.allowed = (transition_filter){is_of_concern, &near};
    return is_shown_in(&few, sought) || is_shown_in(&self->sound, sought);
}

void seek_lost_endings(verifier *self) {
    SCOPED LIST(suspect) suspects = {0};
    FOR_EACH (step, self->found.rules.transitions) {
        FOR_EACH (each, step->suspicions) {
            suspect *known = FIND(other, suspects, are_alike(&other->kind, each));
            if (!known) {
                LIST_ADD(suspects, (suspect){self, *each});
            } else if (each->lost.takes_ms < known->kind.lost.takes_ms) {
                known->kind.lost.takes_ms = each->lost.takes_ms;
            }
        }
    }
    /* Those that need no players to be cleared come first: they are plainer, and quicker to settle.
     */
    for (int may_restart = 0; may_restart < 2; may_restart++) {
        FOR_EACH (each, suspects) {
            const violation *fault = &each->kind.fault;
            if ((fault->restart != ETS_NONE) != may_restart) {
                continue;
            }
            bool is_guilty = FIND(known, self->result->findings, same_fault(&known->fault, fault))
                                 ? !may_restart && self->found.effort == 0
                                 : is_worth_asking(self, fault) && is_shown(self, each);
            if (is_guilty && fault->kind == FAULT_LOST_ENDING && !self->sound.is_guess) {
                leave_out(self, each);
            }
        }
    }
}
