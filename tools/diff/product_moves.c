/* A joint move is made in each version's own model. Each two outcomes that are the same play and
 * the same luck become one, and are compared. */
#include "tools/diff/product.h"

#define NO_OUTCOME UINT32_MAX

typedef struct {
    transition_id of[SIDES];
    bool is_refused; /* by the version that has no outcome */
} outcome_pair;

typedef struct {
    product *in;
    model *rules;
    int move;
    search_move kind;
    joint_move parts;
    const value_id *state;

    LIST(transition_id) outcomes[SIDES];
    LIST(outcome_pair) pairs;
    effect *guard;  /* by variable */
    bool *is_exact; /* by variable: the case holds only for its present value */

    /* The outcome that is being put together. */
    const transition *steps[SIDES]; /* or NULL */
    effect *effects;                /* by variable */
    LIST(ets_clock_change) changes;
    LIST(int) topics;
} joiner;

static const effect no_effect = {.kind = FOR_ANY_VALUE, .written = NO_VALUE};

static bool is_effect(const effect *does) {
    return does->kind != FOR_ANY_VALUE || does->written != NO_VALUE;
}

static int32_t read_number(joiner *self, int variable) {
    self->is_exact[variable] = true;
    return *(const int32_t *)value_of(self->rules, variable, self->state[variable]);
}

static void write_number(joiner *self, int variable, int32_t number) {
    self->effects[variable] =
        (effect){(uint32_t)variable, 0, FOR_ANY_VALUE, number_value(self->in, variable, number)};
}

static effect shared_effect(const factor *own, effect_id id) {
    effect does = *effect_at(&own->rules.effects, id);
    int variable = (int)does.variable;
    if (does.kind == FOR_ONE_VALUE) {
        does.operand = value_from(own, variable, (value_id)does.operand);
    } else if (does.kind == BY_CELL_STEPS) {
        const pooled_bytes *steps = &own->rules.effects.operands.runs.items[does.operand];
        does.operand =
            byte_pool_add(&own->in->found.rules.effects.operands, steps->bytes, steps->size);
    }
    does.written = value_from(own, variable, does.written);
    does.variable = (uint32_t)own->variables[variable];
    return does;
}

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

static const transition *step_of(const joiner *self, side of, transition_id id) {
    return id == NO_OUTCOME ? NULL : &self->in->of[of].rules.transitions.items[id];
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

/* ---- Clocks --------------------------------------------------------------------------------- */

static const ets_clock_change *last_change(const transition *step, int clock) {
    const ets_clock_change *last = NULL;
    for (size_t i = 0; step && i < step->changes.count; i++) {
        const ets_clock_change *each = &step->changes.items[i];
        last = each->clock == clock && each->kind != ETS_CLOCK_IS_BELOW ? each : last;
    }
    return last;
}

static bool runs_out(const joiner *self, side of) {
    return self->parts.subjects[of] != ETS_NONE &&
           self->parts.subjects[of] != self->in->of[of].rules.limit;
}

static bool is_its_turn(joiner *self) {
    int32_t lag = read_number(self, self->in->pairs.items[self->parts.pair].variable);
    return runs_out(self, OLD) && runs_out(self, NEW)
               ? lag == 0
               : lag == UNKNOWN_LAG || (runs_out(self, OLD) ? lag > 0 : lag < 0);
}

/* When one runs out, its twin has just their lag left. */
static int32_t lag_after(joiner *self, const clock_pair *pair, const ets_clock_change *old,
                         const ets_clock_change *new) {
    if (old && new) {
        return old->kind == ETS_CLOCK_HURRIES &&
                       new->kind == ETS_CLOCK_HURRIES &&read_number(self, pair->variable) != 0
                   ? UNKNOWN_LAG
                   : lag_between(old, new);
    }
    bool has_run_out = pair - self->in->pairs.items == self->parts.pair;
    int32_t lag = has_run_out ? read_number(self, pair->variable) : UNKNOWN_LAG;
    if (lag == UNKNOWN_LAG || lag == 0) {
        return UNKNOWN_LAG;
    }
    ets_clock_change left = {ETS_NONE, ETS_CLOCK_STARTS, abs(lag), abs(lag)};
    return lag_between(old ? old : &left, new ? new : &left);
}

/* While twins keep in step, the old clock stands for both. */
static void join_clocks(joiner *self) {
    for (side of = OLD; of < SIDES; of++) {
        const factor *own = &self->in->of[of];
        for (size_t i = 0; self->steps[of] && i < self->steps[of]->changes.count; i++) {
            ets_clock_change change = self->steps[of]->changes.items[i];
            if (of == OLD || change.clock != own->rules.limit) {
                LIST_ADD(self->changes, shared_change(own, change));
            }
        }
    }
    FOR_EACH (pair, self->in->pairs) {
        const ets_clock_change *old = last_change(self->steps[OLD], pair->clocks[OLD]);
        const ets_clock_change *new = last_change(self->steps[NEW], pair->clocks[NEW]);
        if (!old && !new) {
            continue;
        }
        int32_t lag = lag_after(self, pair, old, new);
        write_number(self, pair->variable, lag);
        FOR_EACH (change, self->changes) {
            if (lag == 0 && change->clock == self->in->of[NEW].first_clock + pair->clocks[NEW]) {
                *change = (ets_clock_change){change->clock, ETS_CLOCK_STOPS};
            }
        }
    }
}

/* ---- What players see ----------------------------------------------------------------------- */

static void differ_in(joiner *self, int topic) {
    if (!FIND(each, self->topics, *each == topic)) {
        LIST_ADD(self->topics, topic);
    }
}

typedef SPAN_OF(sighting) sighting_span;

static sighting_span sightings_of(const joiner *self, side of) {
    const pooled_bytes *run =
        &self->in->sightings.runs.items[self->steps[of] ? self->steps[of]->mark : 0];
    return (sighting_span){run->bytes, run->size / sizeof(sighting)};
}

static void compare_sighting(joiner *self, side of, const sighting *seen) {
    sighting_span others = sightings_of(self, other_side(of));
    const sighting *other = FIND(each, others, each->topic == seen->topic);
    topic_facts *about = &self->in->eyes->topics.items[seen->topic];
    int memory = self->in->memories.items[seen->topic];
    if (other ? !look_alike(seen, other)
              : seen->form != SETS || memory == ETS_NONE ||
                    read_number(self, memory) != seen->state) {
        differ_in(self, seen->topic);
    }
    if (!other && seen->form == SETS && memory == ETS_NONE && !about->is_settled) {
        about->is_remembered = self->in->wants_more_memory = true;
    }
    if (memory != ETS_NONE && (of == OLD || !other)) {
        write_number(self, memory, seen->state);
    }
}

static int64_t look_in_model(void *user, model *in, referee *judge) {
    (void)in;
    return look_at(referee_driver(judge)->vm, *(const int *)user);
}

/* What the look depends on is part of the case, unless the move has just set it. */
static int64_t look_after(joiner *self, side of, int entity) {
    factor *own = &self->in->of[of];
    effect_list reads = {0};
    int64_t look =
        model_test(&own->rules, (state_test){look_in_model, &entity}, own->after, &reads);
    FOR_EACH (id, reads) {
        int variable = own->variables[effect_at(&own->rules.effects, *id)->variable];
        self->is_exact[variable] |= self->effects[variable].written == NO_VALUE;
    }
    return look;
}

static void compare_looks(joiner *self, side of) {
    const factor *own = &self->in->of[of];
    const sight *eyes = self->in->eyes;
    const ets_variable *variables = ets_model_variables(own->rules.timeless, &(int){0});
    for (size_t i = 0; self->steps[of] && i < self->steps[of]->effects.count; i++) {
        const effect *does = effect_at(&own->rules.effects, self->steps[of]->effects.items[i]);
        int entity = variables[does->variable].entity;
        bool may_change = variables[does->variable].kind == ETS_OF_LIFE &&
                          does->written != NO_VALUE &&
                          (does->kind != FOR_ONE_VALUE || does->written != does->operand);
        int topic = may_change ? eyes->looks[of][entity] : ETS_NONE;
        int twin = may_change ? eyes->both->of[of].entity_twins[entity] : ETS_NONE;
        if (is_watched(eyes, topic) && !eyes->topics.items[topic].is_settled && twin != ETS_NONE &&
            look_after(self, of, entity) != look_after(self, other_side(of), twin)) {
            differ_in(self, topic);
        }
    }
}

static int32_t added_frames(const joiner *self, side of) {
    int32_t frames = 0;
    for (size_t i = 0; self->steps[of] && i < self->steps[of]->changes.count; i++) {
        const ets_clock_change *change = &self->steps[of]->changes.items[i];
        frames += change->kind == ETS_CLOCK_SHIFTS ? change->least : 0;
    }
    return frames;
}

static void compare_endings(joiner *self) {
    int endings[SIDES];
    for (side of = OLD; of < SIDES; of++) {
        const transition *step = self->steps[of];
        ets_phase phase = !step || step->goes_on ? ETS_RUNNING
                          : step->ends           ? ETS_ENDED_BY_SCRIPT
                                                 : ETS_FAULTED;
        endings[of] = ending_of(self->in->eyes, phase, step ? step->ending.winner : ETS_NO_TEAM);
    }
    side first = endings[OLD] == AS_AT_START ? NEW : OLD;
    if (endings[OLD] != endings[NEW]) {
        differ_in(self,
                  topic_of_ending(self->in->eyes, first, self->steps[first]->ending.statement));
    }
}

/* Counts that stand at "very many" come back together, which is right only if they count alike. */
static void compare_counts(joiner *self) {
    const search_variable *variables = self->rules->variables.items;
    for (size_t i = 1; i < self->rules->variables.count; i++) {
        if (!variables[i].is_twin) {
            continue;
        }
        const effect *old = &self->effects[i - 1];
        const effect *new = &self->effects[i];
        cell_steps first =
            old->kind == BY_CELL_STEPS ? steps_of_effect(self->rules, old) : (cell_steps){0};
        cell_steps second =
            new->kind == BY_CELL_STEPS ? steps_of_effect(self->rules, new) : (cell_steps){0};
        bool are_alike = old->kind == new->kind &&is_effect(old) == is_effect(new) &&
                         first.count == second.count;
        for (size_t at = 0; are_alike && at < first.count; at++) {
            are_alike = first.items[at].op == second.items[at].op &&
                        first.items[at].operand == second.items[at].operand;
        }
        bool is_count = variables[i].size == sizeof(int32_t);
        self->in->may_drift[i] |= is_count && !are_alike;
        self->in->has_come_back[i] |=
            self->kind.kind == MOVE_LOOSEN && is_effect(old) && is_effect(new);
    }
}

static void compare(joiner *self, const outcome_pair *pair) {
    if (pair->is_refused) {
        side of = self->steps[OLD] ? OLD : NEW;
        differ_in(self, topic_of_plays(self->in->eyes, shared_number(self->in->eyes->both, of,
                                                                     self->parts.subjects[of])));
        return;
    }
    for (side of = OLD; of < SIDES; of++) {
        FOR_EACH (seen, sightings_of(self, of)) {
            compare_sighting(self, of, seen);
        }
        compare_looks(self, of);
    }
    if (added_frames(self, OLD) != added_frames(self, NEW)) {
        differ_in(self, TOPIC_OF_LIMIT);
    }
    compare_endings(self);
    compare_counts(self);
    LIST_KEEP(each, self->topics, *each != TOPIC_OF_ORDER || self->topics.count == 1);
}

/* ---- One outcome ---------------------------------------------------------------------------- */

static void join(joiner *self, const outcome_pair *pair) {
    self->changes.count = self->topics.count = 0;
    for (size_t i = 0; i < self->rules->variables.count; i++) {
        self->effects[i] = no_effect;
    }
    for (side of = OLD; of < SIDES; of++) {
        factor *own = &self->in->of[of];
        const transition *step = self->steps[of] = step_of(self, of, pair->of[of]);
        memcpy(own->after, own->state, own->rules.variables.count * sizeof *own->after);
        for (size_t i = 0; step && i < step->effects.count; i++) {
            effect does = shared_effect(own, step->effects.items[i]);
            self->effects[does.variable] = does;
        }
        if (step) {
            take_transition(&own->rules, step, own->after);
        }
    }
    join_clocks(self);
    compare(self, pair);
}

static effect_list keep_list(joiner *self, const effect *effects) {
    SCOPED LIST(effect_id) ids = {0};
    effect_table *table = &self->rules->effects;
    for (uint32_t variable = 0; variable < self->rules->variables.count; variable++) {
        effect does = effects[variable];
        value_id before = self->state[variable];
        if (self->is_exact[variable]) {
            bool changes = effects == self->effects && is_effect(&does);
            does = (effect){variable, before, FOR_ONE_VALUE,
                            changes ? apply_effect(table, effect_of(table, does), before) : before};
        }
        if (is_effect(&does)) {
            LIST_ADD(ids, effect_of(table, does));
        }
    }
    effect_list kept;
    KEEP_SPAN(self->rules, kept, ids);
    return kept;
}

static transition_id keep(joiner *self) {
    product *in = self->in;
    side lead = self->steps[OLD] && (runs_out(self, OLD) || !runs_out(self, NEW)) ? OLD : NEW;
    const transition *led = self->steps[lead];
    transition made = {led->kind,      ETS_NONE,
                       led->step,      keep_list(self, self->effects),
                       .die = ANY_DIE, .resumed = ETS_NONE,
                       .goes_on = true};
    if (led->clock != ETS_NONE) {
        made.clock = shared_change(&in->of[lead], (ets_clock_change){led->clock}).clock;
    }
    made.step.play.entity = shared_number(in->eyes->both, lead, led->step.play.entity);
    made.step.play.goal = led->step.play.verb == ETS_SECURE
                              ? shared_number(in->eyes->both, lead, led->step.play.goal)
                              : ETS_NONE;
    SCOPED draw_plan draws = {0};
    for (side of = OLD; of < SIDES; of++) {
        if (self->steps[of]) {
            add_draws_of(of, self->steps[of]->draws.items, self->steps[of]->draws.count, &draws);
            made.ends |= self->steps[of]->ends;
            made.goes_on &= self->steps[of]->goes_on;
        }
    }
    made.goes_on &= !FIND(each, self->topics, in->eyes->topics.items[*each].splits);
    made.mark = self->topics.count == 0 ? 0
                                        : byte_pool_add(&in->marks, self->topics.items,
                                                        self->topics.count * sizeof(int));
    KEEP_SPAN(self->rules, made.changes, self->changes);
    KEEP_SPAN(self->rules, made.draws, draws);
    return add_transition(self->rules, self->move, &made);
}

/* ---- The move ------------------------------------------------------------------------------- */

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
        join(&self, &self.pairs.items[i]);
    }
    SCOPED LIST(transition_id) outcomes = {0};
    FOR_EACH (pair, self.pairs) {
        join(&self, pair);
        LIST_ADD(outcomes, keep(&self));
    }
    transition_span known = add_case(rules, move, keep_list(&self, self.guard),
                                     (transition_span){outcomes.items, outcomes.count});
    void *lists[] = {self.outcomes[OLD].items, self.outcomes[NEW].items, self.pairs.items,
                     self.changes.items, self.topics.items};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        free(lists[i]);
    }
    return known;
}
