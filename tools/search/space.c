#include "tools/search/space.h"

#include "tools/base/threads.h"

enum { MAX_VAGUE_STATES = 256 };

/* ---- A search ------------------------------------------------------------------------------- */

void search_open(search *self, const referee_input *shared, search_bounds bounds) {
    *self = (search){.bounds = bounds, .seed = 1};
    trial_open(&self->round, shared, NULL, false);
    model_open(&self->rules, shared, &self->round, search_permit(self));
}

void search_close(search *self) {
    diagram_free(self->sets);
    model_close(&self->rules);
    trial_close(&self->round);
}

static uint64_t work_done(const search *self) {
    return self->sets ? diagram_work(self->sets) : 0;
}

bool search_has_time(search *self) {
    if (self->stop == GOES_ON) {
        self->stop = interrupted()                             ? INTERRUPTED
                     : clock_seconds() > self->bounds.deadline ? OUT_OF_TIME
                                                               : GOES_ON;
    }
    return self->stop == GOES_ON;
}

static bool has_time(void *user) {
    return search_has_time(user);
}

permit search_permit(search *self) {
    return (permit){has_time, self};
}

bool search_may_go_on(search *self) {
    size_t bytes = model_bytes(&self->rules) + self->other_bytes +
                   (self->sets ? diagram_bytes(self->sets) : 0);
    self->peak_bytes = bytes > self->peak_bytes ? bytes : self->peak_bytes;
    if (search_has_time(self) && bytes > self->bounds.bytes) {
        self->stop = OUT_OF_MEMORY;
    }
    if (self->bounds.reports_progress) {
        report_progress("%d kinds of move are known; %d MB", (int)self->rules.transitions.count,
                        (int)(bytes >> 20));
    }
    self->has_given_up |=
        self->work_limit && (work_done(self) > self->work_limit || self->rules.has_too_many_zones);
    return self->stop == GOES_ON && !self->has_given_up;
}

static bool may_go_on(void *user) {
    return search_may_go_on(user);
}

static void replace_diagram(search *self, permit to_order) {
    diagram_free(self->sets);
    self->sets = diagram_new(&self->rules.effects, order_variables(&self->rules, to_order),
                             !has_long_script(&self->rules), may_go_on, self);
}

void begin_diagram(search *self) {
    replace_diagram(self, search_permit(self));
}

void begin_attempt(search *self, uint64_t work) {
    self->work_limit = work_done(self) + work;
}

bool end_attempt(search *self) {
    bool is_finished =
        !self->has_given_up && self->stop == GOES_ON && !self->rules.has_too_many_zones;
    self->work_limit = 0;
    self->has_given_up = false;
    if (self->stop == GOES_ON) {
        diagram_go_on(self->sets);
    }
    return is_finished;
}

/* ---- Relations ------------------------------------------------------------------------------ */

enum { MUST_GO_ON = 1 << 0, WHILE_RUNNING = 1 << 1 };

static relation relation_by(space *self, transition_filter first, transition_filter second,
                            unsigned how) {
    model *rules = &self->in->rules;
    SCOPED LIST(effect_list) lists = {0};
    SCOPED_BY(byte_pool_free) byte_pool timed = {0};
    SCOPED LIST(effect_id) effects = {0};
    for (transition_id id = 0; id < rules->transitions.count && self->in->stop == GOES_ON; id++) {
        const transition *step = &rules->transitions.items[id];
        if (((how & MUST_GO_ON) && !step->goes_on) || ((how & WHILE_RUNNING) && step->is_late) ||
            !filter_takes(first, step) || !filter_takes(second, step)) {
            continue;
        }
        effect_list list = step->effects;
        if ((how & WHILE_RUNNING) && !step->ends && list.count > 0 &&
            (int)effect_at(&rules->effects, list.items[list.count - 1])->variable == rules->stage) {
            list.count--;
        }
        effect_id on_zone =
            self->tracked.clocks.count > 0 ? zone_effect(rules, &self->tracked, id) : NO_EFFECT;
        if (on_zone != NO_EFFECT) {
            effects.count = 0;
            FOR_EACH (does, list) {
                LIST_ADD(effects, *does);
            }
            LIST_ADD(effects, on_zone);
            list =
                (effect_list){byte_pool_copy(&timed, effects.items, effects.count * sizeof on_zone),
                              effects.count};
        }
        LIST_ADD(lists, list);
    }
    return relation_of(self->in->sets, lists.items, lists.count);
}

relation moves_of(space *self, transition_filter filter) {
    return relation_by(self, filter, (transition_filter){0}, MUST_GO_ON);
}

relation guards_of(space *self, transition_filter filter) {
    return relation_by(self, filter, (transition_filter){0}, 0);
}

relation allowed_guards(space *self, transition_filter filter) {
    return relation_by(self, filter, self->allowed, 0);
}

relation allowed_moves(space *self, transition_filter filter) {
    return relation_by(self, filter, self->allowed, MUST_GO_ON);
}

relation running_moves(space *self, transition_filter first, transition_filter second) {
    return relation_by(self, first, second, MUST_GO_ON | WHILE_RUNNING);
}

/* ---- Spaces --------------------------------------------------------------------------------- */

static bool leaves_it_running(const void *user, const transition *step) {
    (void)user;
    return !step->ends;
}

static bool ends_it(const void *user, const transition *step) {
    (void)user;
    return step->ends;
}

static bool is_late(const void *user, const transition *step) {
    (void)user;
    return step->is_late;
}

/* After the end, a clock may as well let its turn pass. That leads nowhere new. But without it a
 * diagram has a node for each set of clocks that may have been the last, and not just for the
 * first. */
static relation passing_turns(search *self) {
    model *rules = &self->rules;
    SCOPED effect_id *passes = allocate(rules->clocks.count, sizeof *passes);
    SCOPED LIST(effect_list) lists = {0};
    for (int clock = 0; clock < rules->limit; clock++) {
        const ets_clock *own = &rules->clocks.items[clock];
        if (own->first_turn == own->last_turn &&
            FIND(step, rules->transitions, step->is_late && step->clock == clock)) {
            passes[clock] = effect_of(&rules->effects, passing_of_turn(rules, clock));
            LIST_ADD(lists, (effect_list){&passes[clock], 1});
        }
    }
    return relation_of(self->sets, lists.items, lists.count);
}

void widen_by_endings(space *self) {
    diagram *sets = self->in->sets;
    state_set running = running_states(self->in, self->reached);
    state_set ended = set_after(sets, running, allowed_moves(self, (transition_filter){ends_it}));
    relation late =
        either(sets, allowed_moves(self, (transition_filter){is_late}), passing_turns(self->in));
    self->reached = set_union(sets, running, set_reached(sets, ended, late));
}

/* The end of the round is left for last, so that it is worked out only once. */
void widen_space(space *self) {
    self->reached =
        set_reached(self->in->sets, running_states(self->in, self->reached),
                    running_moves(self, (transition_filter){leaves_it_running}, self->allowed));
    widen_by_endings(self);
}

space space_of_starts(search *in, const tracking *tracked, transition_filter allowed) {
    model *rules = &in->rules;
    space made = {in, .allowed = allowed};
    for (size_t i = 0; tracked && i < tracked->clocks.count; i++) {
        track_clock(&made.tracked, tracked->clocks.items[i]);
    }
    SCOPED value_id *state = new_state(rules);
    FOR_EACH (start, rules->starts) {
        memcpy(state, start->state, rules->variables.count * sizeof *state);
        state[rules->zone] = zone_of_start(rules, &made.tracked, start);
        if (!start->is_settled && state[rules->zone] != NO_VALUE) {
            made.starts = set_union(in->sets, made.starts, set_of_state(in->sets, state));
        }
    }
    made.reached = made.starts;
    return made;
}

space narrow_space(search *in, const tracking *tracked, transition_filter allowed) {
    space made = space_of_starts(in, tracked, allowed);
    widen_space(&made);
    return made;
}

void space_free(space *self) {
    tracking_free(&self->tracked);
}

/* Each variable from `first` on may also be as vague as the model can make it. */
static bool has_alike(search *self, state_set states, value_id *state, int first, int *tries_left) {
    model *rules = &self->rules;
    bool has_it = set_has(self->sets, states, state);
    for (int variable = first; !has_it && variable<rules->vm_variables && * tries_left> 0;
         variable++) {
        uint64_t value[ETS_MAX_VALUE_SIZE / sizeof(uint64_t)];
        size_t size = rules->variables.items[variable].size;
        value_id exact = state[variable];
        if (ets_model_blur(rules->timeless, variable,
                           memcpy(value, value_of(rules, variable, exact), size))) {
            --*tries_left;
            state[variable] = model_add_value(rules, variable, value, size, exact);
            has_it = has_alike(self, states, state, variable + 1, tries_left);
            state[variable] = exact;
        }
    }
    return has_it;
}

bool stands_in(search *self, referee *judge, state_set states) {
    SCOPED value_id *state = new_state(&self->rules);
    int tries_left = MAX_VAGUE_STATES;
    model_read(&self->rules, judge, state);
    return has_alike(self, states, state, 0, &tries_left);
}

state_set running_states(search *self, state_set within) {
    model *rules = &self->rules;
    if (rules->stage == ETS_NONE) {
        return within;
    }
    effect_id runs = effect_of(
        &rules->effects, (effect){(uint32_t)rules->stage, IS_RUNNING, FOR_ONE_VALUE, IS_RUNNING});
    return set_moved(self->sets, within, relation_of(self->sets, &(effect_list){&runs, 1}, 1));
}

state_set thinkable_states(search *self) {
    SCOPED value_id *ends = new_state(&self->rules);
    FOR_EACH (variable, self->rules.variables) {
        size_t known = variable->values.runs.count;
        ends[variable - self->rules.variables.items] =
            (value_id)(known < MAX_VALUES ? known : MAX_VALUES);
    }
    return set_below(self->sets, ends);
}

space guessed_space(search *self) {
    return (space){self, .reached = thinkable_states(self), .is_guess = true};
}

static bool never(void *user) {
    (void)user;
    return false;
}

/* Such a set is small in any order. */
space begin_guessing(search *self) {
    replace_diagram(self, (permit){never});
    return guessed_space(self);
}
