/* A joint move is made in each version's own model. Each two outcomes that are the same play and
 * the same luck are paired. */
#include "tools/diff/joiner.h"

/* ---- In each version ------------------------------------------------------------------------ */

static void load(const joiner *self, factor *own) {
    for (int i = 0; i < own->rules.vm_variables; i++) {
        int shared = own->variables[i];
        own->state[i] =
            model_add_value(&own->rules, i, value_of(self->rules, shared, self->state[shared]),
                            own->rules.variables.items[i].size, 0);
    }
}

static search_move *own_move(const joiner *self, side of) {
    return FIND(each, self->in->of[of].rules.moves,
                each->kind == self->kind.kind && each->subject == self->parts.subjects[of] &&
                    each->verb == self->kind.verb && each->decider == ETS_NONE);
}

static void try_in(joiner *self, side of, const ets_play *only) {
    factor *own = &self->in->of[of];
    const search_move *move = own_move(self, of);
    effect_list guard = {0};
    transition_span outcomes = move ? model_try(&own->rules, (int)(move - own->rules.moves.items),
                                                only, own->state, &guard)
                                    : (transition_span){0};
    FOR_EACH (id, outcomes) {
        LIST_ADD(self->outcomes[of], *id);
    }
    FOR_EACH (id, guard) {
        effect needs = shared_effect(own, *id);
        effect *known = &self->guard[needs.variable];
        self->is_exact[needs.variable] |=
            is_effect(known) && (known->kind != needs.kind || known->operand != needs.operand);
        *known = needs;
    }
}

static ets_play play_for(const joiner *self, side from, side to, ets_play play) {
    const versions *both = self->in->eyes->both;
    play.entity = own_number(both, to, shared_number(both, from, play.entity));
    play.goal = own_number(both, to, shared_number(both, from, play.goal));
    return play;
}

static bool is_same_play(const ets_play *a, const ets_play *b) {
    return a->team == b->team && a->amount == b->amount && a->disguised == b->disguised &&
           (a->verb != ETS_SECURE || a->goal == b->goal);
}

/* Each version lists only the hits that its own handlers tell apart. */
static void try_plays_of_the_other(joiner *self, side of) {
    side other = other_side(of);
    for (size_t i = 0, count = self->outcomes[other].count; i < count; i++) {
        ets_play play = play_for(self, other, of,
                                 step_of(self, other, self->outcomes[other].items[i])->step.play);
        if (!FIND(id, self->outcomes[of],
                  is_same_play(&step_of(self, of, *id)->step.play, &play))) {
            try_in(self, of, &play);
        }
    }
}

/* ---- Pairs of outcomes ---------------------------------------------------------------------- */

static bool is_same_step(const joiner *self, const transition *old, const transition *new) {
    if (self->kind.kind == MOVE_PLAY) {
        ets_play play = play_for(self, NEW, OLD, new->step.play);
        return is_same_play(&old->step.play, &play);
    }
    return true;
}

static bool is_same_luck(const joiner *self, const transition *old, const transition *new) {
    if (self->kind.kind != MOVE_LOOSEN) {
        return are_coupled(self->in->eyes->both, old->draws.items, old->draws.count,
                           new->draws.items, new->draws.count);
    }
    const model *first = &self->in->of[OLD].rules;
    const model *second = &self->in->of[NEW].rules;
    const effect *was = effect_at(&first->effects, *old->effects.items);
    const effect *is = effect_at(&second->effects, *new->effects.items);
    return first->variables.items[was->variable].size != sizeof(int32_t)
               ? FIND(id, self->outcomes[OLD], step_of(self, OLD, *id) == old) -
                         self->outcomes[OLD].items ==
                     FIND(id, self->outcomes[NEW], step_of(self, NEW, *id) == new) -
                         self->outcomes[NEW].items
               : memcmp(value_of(first, (int)was->variable, was->written),
                        value_of(second, (int)is->variable, is->written), sizeof(int32_t)) == 0;
}

/* Without a map, an entity that one script has no block for takes any play, and does nothing. */
static bool can_refuse(const joiner *self, side of) {
    return self->kind.kind == MOVE_PLAY &&
           (self->parts.subjects[of] != ETS_NONE || self->rules->shared->loaded->config.map);
}

/* Luck that only one version can have goes with any of the other's. */
static void pair_lone_outcomes(joiner *self, side of) {
    side other = other_side(of);
    FOR_EACH (id, self->outcomes[of]) {
        if (FIND(pair, self->pairs, pair->of[of] == *id)) {
            continue;
        }
        outcome_pair lone = {.is_refused = can_refuse(self, other)};
        lone.of[of] = *id;
        const transition_id *partner = FIND(
            each, self->outcomes[other],
            self->kind.kind != MOVE_LOOSEN &&
                (of == OLD
                     ? is_same_step(self, step_of(self, OLD, *id), step_of(self, NEW, *each))
                     : is_same_step(self, step_of(self, OLD, *each), step_of(self, NEW, *id))));
        lone.of[other] = partner ? *partner : NO_OUTCOME;
        lone.is_refused &= !partner;
        LIST_ADD(self->pairs, lone);
    }
}

static void pair_outcomes(joiner *self) {
    FOR_EACH (old, self->outcomes[OLD]) {
        FOR_EACH (new, self->outcomes[NEW]) {
            const transition *first = step_of(self, OLD, *old);
            const transition *second = step_of(self, NEW, *new);
            if (is_same_step(self, first, second) && is_same_luck(self, first, second)) {
                LIST_ADD(self->pairs, (outcome_pair){{*old, *new}});
            }
        }
    }
    pair_lone_outcomes(self, OLD);
    pair_lone_outcomes(self, NEW);
}

/* ---- The move ------------------------------------------------------------------------------- */

static bool is_its_turn(joiner *self) {
    int32_t lag = read_number(self, self->in->pairs.items[self->parts.pair].variable);
    return runs_out(self, OLD) && runs_out(self, NEW)
               ? lag == 0
               : lag == UNKNOWN_LAG || (runs_out(self, OLD) ? lag > 0 : lag < 0);
}

/* A clock's handler may go another way in the frame in which time is up. */
static void add_last_frame(joiner *self) {
    bool tests_clock = false;
    joint_move parts = self->parts;
    for (side of = OLD; of < SIDES; of++) {
        const search_move *move = own_move(self, of);
        tests_clock |= move && move->has_last_frame;
        parts.subjects[of] = runs_out(self, of) ? parts.subjects[of] : self->in->of[of].rules.limit;
    }
    if (tests_clock && !self->kind.has_last_frame) {
        self->rules->moves.items[self->move].has_last_frame = true;
        add_joint_move(self->in, (search_move){MOVE_TIME_UP}, parts);
    }
}

static void find_pairs(joiner *self) {
    for (side of = OLD; of < SIDES; of++) {
        load(self, &self->in->of[of]);
        try_in(self, of, NULL);
    }
    if (self->kind.kind == MOVE_PLAY) {
        try_plays_of_the_other(self, OLD);
        try_plays_of_the_other(self, NEW);
    } else if (self->kind.kind == MOVE_TIMER) {
        add_last_frame(self);
    } else if (self->kind.kind == MOVE_TIME_UP) {
        bool has_old = runs_out(self, OLD) && self->outcomes[OLD].count > 0;
        bool has_new = runs_out(self, NEW) && self->outcomes[NEW].count > 0;
        if (runs_out(self, OLD) && runs_out(self, NEW) && has_old != has_new) {
            model_note_gap(self->rules,
                           "only one version tests the clock at the end of a wait, and "
                           "that was not tried just as time runs out");
        }
        if (has_old != runs_out(self, OLD) || has_new != runs_out(self, NEW)) {
            return;
        }
    }
    pair_outcomes(self);
}

transition_span learn_joint_move(void *user, int move, const value_id *state) {
    product *in = user;
    model *rules = &in->found.rules;
    size_t count = rules->variables.count;
    SCOPED effect *effects = allocate(2 * count, sizeof *effects);
    SCOPED bool *is_exact = allocate(count, sizeof *is_exact);
    joiner self = {in,
                   rules,
                   move,
                   rules->moves.items[move],
                   in->moves.items[move],
                   state,
                   .guard = effects + count,
                   .is_exact = is_exact,
                   .effects = effects};
    for (size_t i = 0; i < count; i++) {
        self.guard[i] = no_effect;
    }
    if (self.parts.pair == ETS_NONE || is_its_turn(&self)) {
        find_pairs(&self);
    }
    /* All of them together say which variables the case depends on. */
    for (size_t i = 1; i < self.pairs.count; i++) {
        join_outcomes(&self, &self.pairs.items[i]);
    }
    SCOPED LIST(transition_id) outcomes = {0};
    FOR_EACH (pair, self.pairs) {
        join_outcomes(&self, pair);
        LIST_ADD(outcomes, keep_outcome(&self));
    }
    transition_span known = add_case(rules, move, keep_joint_effects(&self, self.guard),
                                     (transition_span){outcomes.items, outcomes.count});
    void *lists[] = {self.outcomes[OLD].items, self.outcomes[NEW].items, self.pairs.items,
                     self.changes.items, self.topics.items};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        free(lists[i]);
    }
    return known;
}
