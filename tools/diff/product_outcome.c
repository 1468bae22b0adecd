/* Two outcomes become one: their clocks are joined, and what players see of them is compared. */
#include "tools/diff/joiner.h"

static void write_number(joiner *self, int variable, int32_t number) {
    self->effects[variable] =
        (effect){(uint32_t)variable, 0, FOR_ANY_VALUE, number_value(self->in, variable, number)};
}

effect shared_effect(const factor *own, effect_id id) {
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

/* ---- Clocks --------------------------------------------------------------------------------- */

static const ets_clock_change *last_change(const transition *step, int clock) {
    const ets_clock_change *last = NULL;
    for (size_t i = 0; step && i < step->changes.count; i++) {
        const ets_clock_change *each = &step->changes.items[i];
        last = each->clock == clock && each->kind != ETS_CLOCK_IS_BELOW ? each : last;
    }
    return last;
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

typedef SPAN_OF(observation) observation_span;

static observation_span observations_of(const joiner *self, side of) {
    const pooled_bytes *run =
        &self->in->observations.runs.items[self->steps[of] ? self->steps[of]->mark : 0];
    return (observation_span){run->bytes, run->size / sizeof(observation)};
}

static void compare_observation(joiner *self, side of, const observation *seen) {
    observation_span others = observations_of(self, other_side(of));
    const observation *other = FIND(each, others, each->topic == seen->topic);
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
    if (endings[OLD] != endings[NEW] && self->steps[first]) {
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
        FOR_EACH (seen, observations_of(self, of)) {
            compare_observation(self, of, seen);
        }
        compare_looks(self, of);
    }
    if (added_frames(self, OLD) != added_frames(self, NEW)) {
        differ_in(self, TOPIC_OF_LIMIT);
    }
    compare_endings(self);
    compare_counts(self);
    const topic_facts *topics = self->in->eyes->topics.items;
    sight_level gravest = UNSEEN; /* of all but order, which follows from those */
    FOR_EACH (each, self->topics) {
        gravest = !topics[*each].is_order && topics[*each].level > gravest ? topics[*each].level
                                                                           : gravest;
    }
    LIST_KEEP(each, self->topics, !topics[*each].is_order || topics[*each].level > gravest);
}

/* ---- One outcome ---------------------------------------------------------------------------- */

void join_outcomes(joiner *self, const outcome_pair *pair) {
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

effect_list keep_joint_effects(joiner *self, const effect *effects) {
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

transition_id keep_outcome(joiner *self) {
    product *in = self->in;
    side lead = self->steps[OLD] && (runs_out(self, OLD) || !runs_out(self, NEW)) ? OLD : NEW;
    const transition *led = self->steps[lead];
    transition made = {led->kind,      ETS_NONE,
                       led->step,      keep_joint_effects(self, self->effects),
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
