/* Finds all the states that a round can reach, and with them all the cases of its moves.
 *
 * Most cases are met by going from state to state for as long as that shows something new. Then the
 * known moves are followed as sets, and any state among those that fits no case of a move is where
 * that goes on. */
#include "tools/search/space.h"

enum {
    FIRST_SAMPLES = 4,
    MOST_SAMPLES = 1 << 14,
    STATES_BETWEEN_ASKING = 64,
    IDLE_WALKS = 30,
    STEPS_OF_A_WALK = 200,
    LATEST_STATES = 32,
    ODDS_AGAINST_AN_END = 8,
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
    size_t visited;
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

static transition_span try_move(learner *self, int move, const value_id *state) {
    transition_span outcomes;
    if (!find_case(self->rules, move, state, &outcomes)) {
        size_t first_new = self->rules->transitions.count;
        outcomes = model_learn(self->rules, move, state);
        follow(self, state, outcomes, first_new);
    }
    return outcomes;
}

static value_id *state_at(const learner *self, size_t index) {
    return memcpy(self->state, self->waiting.items + index * self->state_size, self->state_size);
}

static void follow_what_is_new(learner *self) {
    for (; self->visited * self->state_size < self->waiting.count; self->visited++) {
        if (self->visited % STATES_BETWEEN_ASKING == 0 && !search_may_go_on(self->in)) {
            return;
        }
        state_at(self, self->visited);
        for (int move = 0; move < (int)self->rules->moves.count; move++) {
            try_move(self, move, self->state);
        }
    }
}

static void walk(learner *self, value_id *state) {
    model *rules = self->rules;
    uint64_t *seed = &self->in->seed;
    for (size_t tries = 0; tries < STEPS_OF_A_WALK; tries++) {
        transition_span outcomes = try_move(self, (int)roll(seed, rules->moves.count), state);
        const transition *step =
            outcomes.count > 0
                ? &rules->transitions.items[outcomes.items[roll(seed, outcomes.count)]]
                : NULL;
        if (step && step->goes_on && (!step->ends || roll(seed, ODDS_AGAINST_AN_END) == 0) &&
            (step->kind != MOVE_TIME_UP || roll(seed, ODDS_AGAINST_AN_END) == 0)) {
            take_transition(rules, step, state);
        }
    }
}

/* From the states that have shown something new, and half of the time from the latest. */
static void wander(learner *self) {
    model *rules = self->rules;
    uint64_t *seed = &self->in->seed;
    for (size_t idle = 0, walks = 0;
         idle < IDLE_WALKS && self->visited > 0 && rules->moves.count > 0 &&
         (++walks % STATES_BETWEEN_ASKING || search_may_go_on(self->in));
         idle++) {
        size_t known = rules->transitions.count;
        size_t recent = self->visited < LATEST_STATES ? self->visited : LATEST_STATES;
        walk(self, state_at(self, walks % 2 ? roll(seed, self->visited)
                                            : self->visited - 1 - roll(seed, recent)));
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
        for (size_t i = 0; i < samples; i++) {
            set_pick(in->sets, left, &in->seed, self->state);
            try_move(self, move, self->state);
        }
        const search_move *tried = &self->rules->moves.items[move];
        size_t added = tried->guards.count - known;
        samples *= 2 * added > samples && samples < MOST_SAMPLES ? 2 : 1;
        left =
            set_unmoved(in->sets, left, relation_of(in->sets, tried->guards.items + known, added));
    }
}

static bool is_from(const void *user, const transition *step) {
    return step >= (const transition *)user;
}

static void learn_by_sets(learner *self, space *all) {
    search *in = self->in;
    model *rules = self->rules;
    while (search_may_go_on(in)) {
        size_t known = rules->transitions.count;
        size_t moves = rules->moves.count;
        in->states_so_far = set_size(in->sets, all->reached);
        for (int move = 0; move < (int)rules->moves.count; move++) {
            learn_all_cases(self, move, all->reached);
        }
        follow_what_is_new(self);
        if (known == rules->transitions.count) {
            return;
        }
        wander(self);
        relation new_moves =
            moves_of(all, (transition_filter){is_from, &rules->transitions.items[known]});
        if (moves == rules->moves.count &&
            !set_without(in->sets, set_after(in->sets, all->reached, new_moves), all->reached)) {
            return;
        }
        widen_space(all);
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
    for (int move = 0; move < (int)pupil.rules->moves.count; move++) {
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
    wander(&pupil);
    begin_diagram(self);
    space all = narrow_space(self, NULL, (transition_filter){0});
    learn_by_sets(&pupil, &all);
    return all;
}
