/* Finds all the states that a round can reach, and with them all the cases of its moves.
 *
 * Most cases are met by going from state to state for as long as that shows something new. Then the
 * known moves are followed as sets, and any state among those that fits no case of a move is where
 * that goes on. A case that is missing leaves holes in the sets, which make them far larger, so it
 * pays to meet many early. */
#include "tools/search/space.h"

enum {
    FIRST_SAMPLES = 32,
    MAX_SAMPLES = 1 << 14,
    IDLE_SAMPLES = 100,
    IDLE_WALKS = 30,
    IDLE_WALKS_OF_A_HARD_SEARCH = 500,
    WORK_NOT_TO_BE_REDONE = 2000000,
    WORK_OF_A_LARGE_SEARCH = 2000000,
    WORK_OF_A_HARD_SEARCH = 16000000,
    STEPS_OF_A_WALK = 200,
    MORE_STEPS_FOR_EACH_MOVE = 10,
    LATEST_STATES = 32,
    ODDS_AGAINST_TIME_UP = 8,
    /* By which the known transitions have grown, in percent. */
    GROWTH_WORTH_NEW_SETS = 3,
    GROWTH_WORTH_A_NEW_ORDER = 50,
};

typedef struct {
    size_t cases; /* that the relation has */
    relation guards;
} move_guards;

typedef struct {
    search *in;
    model *rules;
    size_t state_size;
    LIST(char) waiting; /* states */
    size_t visited, lessons;
    size_t ordered_for; /* how many transitions were known when the diagram was begun */
    value_id *state, *next;
    LIST(move_guards) guards; /* by move */
} learner;

static void put_off(learner *self, const value_id *state) {
    self->waiting.items = reserve(self->waiting.items, &self->waiting.capacity,
                                  self->waiting.count + self->state_size, 1);
    memcpy(self->waiting.items + self->waiting.count, state, self->state_size);
    self->waiting.count += self->state_size;
    self->in->other_bytes = self->waiting.capacity;
}

static void follow(learner *self, const value_id *state, transition_span outcomes,
                   size_t first_new) {
    FOR_EACH (id, outcomes) {
        const transition *step = &self->rules->transitions.items[*id];
        if (*id >= first_new && step->goes_on) {
            memcpy(self->next, state, self->state_size);
            if (take_transition(self->rules, step, self->next) &&
                memcmp(self->next, state, self->state_size) != 0) {
                put_off(self, self->next);
            }
        }
    }
}

/* Not whether an attempt is given up: a state that has been visited must have all its cases. */
static bool may_learn(learner *self) {
    return may_take_turn(self->in, ++self->lessons) || self->in->stop == GOES_ON;
}

static transition_span try_move(learner *self, int move, const value_id *state) {
    transition_span outcomes;
    if (!find_case(self->rules, move, state, &outcomes) && may_learn(self)) {
        size_t first_new = self->rules->transitions.count;
        outcomes = model_learn(self->rules, move, state);
        follow(self, state, outcomes, first_new);
    }
    return outcomes;
}

static void try_every_move(learner *self, const value_id *state) {
    for (int move = 0; move < (int)self->rules->moves.count; move++) {
        try_move(self, move, state);
    }
}

static value_id *state_at(const learner *self, size_t index) {
    return memcpy(self->state, self->waiting.items + index * self->state_size, self->state_size);
}

static void follow_what_is_new(learner *self) {
    for (; self->visited * self->state_size < self->waiting.count; self->visited++) {
        if (!may_take_turn(self->in, self->visited)) {
            return;
        }
        try_every_move(self, state_at(self, self->visited));
    }
}

/* Each walk does without up to a quarter of the moves, or all would soon come to like states. */
static void walk(learner *self, value_id *state) {
    model *rules = self->rules;
    uint64_t *seed = &self->in->seed;
    SCOPED LIST(int) moves = {0};
    size_t eighths_left_out = roll(seed, 3);
    for (int move = 0; move < (int)rules->moves.count; move++) {
        if (roll(seed, 8) >= eighths_left_out) {
            LIST_ADD(moves, move);
        }
    }
    size_t steps = STEPS_OF_A_WALK + MORE_STEPS_FOR_EACH_MOVE * moves.count;
    for (size_t tries = 0; tries < steps && moves.count > 0; tries++) {
        transition_span outcomes = try_move(self, moves.items[roll(seed, moves.count)], state);
        const transition *step =
            outcomes.count > 0
                ? &rules->transitions.items[outcomes.items[roll(seed, outcomes.count)]]
                : NULL;
        if (step && step->goes_on && !step->ends &&
            (step->kind != MOVE_TIME_UP || roll(seed, ODDS_AGAINST_TIME_UP) == 0)) {
            take_transition(rules, step, state);
        }
    }
}

/* In turn from a start, from any state that has shown something new, and from one of the latest. */
static void wander(learner *self, size_t idle_walks) {
    model *rules = self->rules;
    uint64_t *seed = &self->in->seed;
    for (size_t idle = 0, walks = 0;
         idle < idle_walks && self->visited > 0 && may_take_turn(self->in, ++walks); idle++) {
        size_t known = rules->transitions.count;
        size_t recent = self->visited < LATEST_STATES ? self->visited : LATEST_STATES;
        size_t from = walks % 3 == 0   ? roll(seed, rules->starts.count)
                      : walks % 3 == 1 ? roll(seed, self->visited)
                                       : self->visited - 1 - roll(seed, recent);
        walk(self, state_at(self, from));
        if (rules->transitions.count > known) {
            idle = 0;
            follow_what_is_new(self);
        }
    }
}

static relation guards_of_move(learner *self, int move) {
    while (self->guards.count <= (size_t)move) {
        LIST_ADD(self->guards, (move_guards){0});
    }
    const search_move *known = &self->rules->moves.items[move];
    move_guards *made = &self->guards.items[move];
    if (made->cases < known->guards.count) {
        *made = (move_guards){known->guards.count, relation_of(self->in->sets, known->guards.items,
                                                               known->guards.count)};
    }
    return made->guards;
}

static void learn_all_cases(learner *self, int move, state_set states) {
    search *in = self->in;
    state_set left = set_unmoved(in->sets, states, guards_of_move(self, move));
    for (size_t samples = FIRST_SAMPLES; left != NO_STATES && search_may_go_on(in);) {
        size_t known = self->rules->moves.items[move].guards.count;
        for (size_t i = 0; i < samples && search_has_time(in); i++) {
            set_pick(in->sets, left, &in->seed, self->state);
            try_move(self, move, self->state);
        }
        const search_move *tried = &self->rules->moves.items[move];
        size_t added = tried->guards.count - known;
        samples *= 2 * added > samples && samples < MAX_SAMPLES ? 2 : 1;
        left =
            set_unmoved(in->sets, left, relation_of(in->sets, tried->guards.items + known, added));
    }
}

/* Far quicker than to seek the states that fit no case, as long as there are many of those. */
static void try_samples(learner *self, state_set states) {
    search *in = self->in;
    for (size_t idle = 0, tries = 0;
         idle < IDLE_SAMPLES && states != NO_STATES && may_take_turn(in, ++tries); idle++) {
        size_t known = self->rules->transitions.count;
        set_pick(in->sets, states, &in->seed, self->state);
        try_every_move(self, self->state);
        idle = self->rules->transitions.count > known ? 0 : idle;
    }
    follow_what_is_new(self);
}

static bool has_grown(const learner *self, size_t known, size_t percent) {
    return 100 * self->rules->transitions.count > (100 + percent) * known;
}

static void order_afresh(learner *self) {
    self->guards.count = 0;
    self->ordered_for = self->rules->transitions.count;
    begin_diagram(self->in);
}

static bool reach_within(search *in, uint64_t work, space *all) {
    begin_attempt(in, work);
    *all = narrow_space(in, NULL, (transition_filter){0});
    return end_attempt(in);
}

/* In a new diagram. If that takes long, it may be for want of cases. */
static space reach_afresh(learner *self) {
    search *in = self->in;
    order_afresh(self);
    space all;
    if (in->on_large) {
        if (reach_within(in, WORK_OF_A_LARGE_SEARCH, &all)) {
            return all;
        }
        in->on_large(in->user);
        in->on_large = NULL;
    }
    if (!is_in_attempt(in)) {
        if (reach_within(in, WORK_OF_A_HARD_SEARCH, &all)) {
            return all;
        }
        wander(self, IDLE_WALKS_OF_A_HARD_SEARCH);
        if (has_grown(self, self->ordered_for, GROWTH_WORTH_NEW_SETS)) {
            order_afresh(self);
        }
    }
    return narrow_space(in, NULL, (transition_filter){0});
}

static void keep_only(learner *self, space *all) {
    if (diagram_keep_only(self->in->sets, &all->starts, &all->reached)) {
        self->guards.count = 0;
    }
}

static bool is_from(const void *user, const transition *step) {
    return step >= (const transition *)user;
}

/* Returns whether the transitions from `first_new` on lead to any new state. */
static bool widen_by(learner *self, space *all, size_t first_new) {
    diagram *sets = self->in->sets;
    relation moves =
        moves_of(all, (transition_filter){is_from, &self->rules->transitions.items[first_new]});
    state_set found = set_without(sets, set_after(sets, all->reached, moves), all->reached);
    if (found != NO_STATES) {
        (running_states(self->in, found) != NO_STATES ? widen_space : widen_by_endings)(all);
    }
    return found != NO_STATES;
}

static void learn_by_sets(learner *self, space *all) {
    search *in = self->in;
    model *rules = self->rules;
    for (bool is_complete = false; !is_complete && search_may_go_on(in); keep_only(self, all)) {
        size_t known = rules->transitions.count;
        size_t moves = rules->moves.count;
        in->states_so_far = set_size(in->sets, all->reached);
        state_set running = running_states(in, all->reached);
        try_samples(self, running);
        try_samples(self, set_without(in->sets, all->reached, running));
        for (int move = 0; move < (int)rules->moves.count && search_has_time(in); move++) {
            learn_all_cases(self, move, all->reached);
        }
        follow_what_is_new(self);
        if (known == rules->transitions.count) {
            is_complete = true;
            continue;
        }
        wander(self, IDLE_WALKS);
        if (has_grown(self, self->ordered_for, GROWTH_WORTH_A_NEW_ORDER) &&
            diagram_work(in->sets) < WORK_NOT_TO_BE_REDONE) {
            *all = reach_afresh(self);
        } else {
            is_complete = !widen_by(self, all, known) && moves == rules->moves.count;
        }
    }
}

static learner learner_for(search *in) {
    model *rules = &in->rules;
    return (learner){in, rules, rules->variables.count * sizeof(value_id),
                     .state = new_state(rules), .next = new_state(rules)};
}

static void learner_free(learner *self) {
    self->in->other_bytes = 0;
    free(self->waiting.items);
    free(self->state);
    free(self->next);
    free(self->guards.items);
}

void explore_one_move(space *near) {
    SCOPED_BY(learner_free) learner pupil = learner_for(near->in);
    diagram *sets = near->in->sets;
    for (int move = 0; move < (int)pupil.rules->moves.count && search_has_time(near->in); move++) {
        learn_all_cases(&pupil, move, near->reached);
    }
    near->reached =
        set_union(sets, near->reached,
                  set_after(sets, near->reached, moves_of(near, (transition_filter){0})));
}

space explore(search *self) {
    SCOPED_BY(learner_free) learner pupil = learner_for(self);
    FOR_EACH (start, self->rules.starts) {
        put_off(&pupil, start->state);
    }
    follow_what_is_new(&pupil);
    wander(&pupil, IDLE_WALKS);
    space all = reach_afresh(&pupil);
    learn_by_sets(&pupil, &all);
    return all;
}
