#include "tools/diff/product.h"

#include <limits.h>

static const ets_variable *own_variable(const factor *own, int variable) {
    return &ets_model_variables(own->rules.timeless, &(int){0})[variable];
}

/* ---- Variables and clocks ------------------------------------------------------------------- */

value_id number_value(product *self, int variable, int32_t number) {
    return model_add_value(&self->found.rules, variable, &number, sizeof number, 0);
}

value_id value_from(const factor *own, int variable, value_id value) {
    return value == NO_VALUE ? NO_VALUE
                             : model_add_value(&own->in->found.rules, own->variables[variable],
                                               value_of(&own->rules, variable, value),
                                               own->rules.variables.items[variable].size, 0);
}

static void take_variable(factor *own, int variable, bool is_twin) {
    model *rules = &own->in->found.rules;
    search_variable taken = own->rules.variables.items[variable];
    taken.entity = shared_number(own->in->eyes->both, own->of, taken.entity);
    taken.values = (byte_pool){0};
    taken.is_twin = is_twin;
    own->variables[variable] = (int)rules->variables.count;
    LIST_ADD(rules->variables, taken);
}

static int add_number(product *self, int entity) {
    model *rules = &self->found.rules;
    LIST_ADD(rules->variables, (search_variable){OF_A_RULE, entity, ETS_NONE, sizeof(int32_t)});
    number_value(self, (int)rules->variables.count - 1, 0);
    return (int)rules->variables.count - 1;
}

static int old_index_of(const versions *both, const ets_variable *new) {
    int block = new->entity == ETS_NONE ? both->of[NEW].loaded->tree->block_count
                                        : ets_vm_entity(both->of[NEW].idle.vm, new->entity).block;
    bool is_accum = new->kind == ETS_OF_CELL &&block != ETS_NONE &&new->index < ETS_ACCUM_COUNT;
    return is_accum ? both->old_accums[block][new->index] : new->index;
}

/* Takes the next variable of the new version that is of this entity, and like `old` if that is not
 * NULL. Fails if there is none. */
static bool take_new_variable(product *self, int entity, const ets_variable *old) {
    factor *own = &self->of[NEW];
    const versions *both = self->eyes->both;
    for (int i = 0; i < own->rules.vm_variables; i++) {
        const ets_variable *new = own_variable(own, i);
        if (own->variables[i] == ETS_NONE && shared_number(both, NEW, new->entity) == entity &&
            (!old || (new->kind == old->kind &&old_index_of(both, new) == old->index))) {
            take_variable(own, i, old != NULL);
            return true;
        }
    }
    return false;
}

static void pair_clocks_of(product *self, int entity) {
    const model *old = &self->of[OLD].rules;
    const model *new = &self->of[NEW].rules;
    int twin = own_number(self->eyes->both, NEW, entity);
    for (int i = 0; twin != ETS_NONE && i < old->limit; i++) {
        const ets_clock *own = &old->clocks.items[i];
        const ets_clock *other =
            FIND_AMONG(each, new->clocks.items, (size_t) new->limit,
                       own->entity == entity && each->entity == twin && each->kind == own->kind);
        if (other) {
            LIST_ADD(self->pairs,
                     (clock_pair){{i, (int)(other - new->clocks.items)}, add_number(self, entity)});
        }
    }
}

/* Twins stand side by side, and so does all that belongs to one entity. */
static void add_variables(product *self) {
    factor *old = &self->of[OLD];
    factor *new = &self->of[NEW];
    for (int i = 0; i < old->rules.vm_variables; i++) {
        int entity = own_variable(old, i)->entity;
        take_variable(old, i, false);
        take_new_variable(self, entity, own_variable(old, i));
        bool is_last =
            i + 1 == old->rules.vm_variables || own_variable(old, i + 1)->entity != entity;
        while (is_last && entity != ETS_NONE && take_new_variable(self, entity, NULL)) {
        }
        if (is_last && entity != ETS_NONE) {
            pair_clocks_of(self, entity);
        }
    }
    for (int i = 0; i < new->rules.vm_variables; i++) {
        if (new->variables[i] == ETS_NONE) {
            take_variable(new, i, false);
        }
    }
    FOR_EACH (each, self->eyes->topics) {
        LIST_ADD(self->memories,
                 each->is_remembered && each->is_watched ? add_number(self, ETS_NONE) : ETS_NONE);
    }
    model_add_zone(&self->found.rules);
}

/* A new clock has the turns of its twin, and otherwise any. The round's own is shared, as it is a
 * difference in itself if the limits differ. */
static void add_clocks(product *self) {
    model *rules = &self->found.rules;
    const model *old = &self->of[OLD].rules;
    ets_clock limit = old->clocks.items[old->limit];
    for (side of = OLD; of < SIDES; of++) {
        factor *own = &self->of[of];
        own->first_clock = (int)rules->clocks.count;
        for (int i = 0; i < own->rules.limit; i++) {
            ets_clock clock = own->rules.clocks.items[i];
            const clock_pair *pair = FIND(each, self->pairs, each->clocks[of] == i);
            const ets_clock *turns = pair ? &old->clocks.items[pair->clocks[OLD]] : NULL;
            if (of == NEW) {
                clock.first_turn = turns ? turns->first_turn : 0;
                clock.last_turn = turns ? turns->last_turn : limit.first_turn - 1;
                clock.entity += NEW_ONLY;
            }
            clock.variable = own->variables[clock.variable];
            LIST_ADD(rules->clocks, clock);
            LIST_ADD(rules->usual_turns, pair ? old->usual_turns.items[pair->clocks[OLD]]
                                              : own->rules.usual_turns.items[i]);
        }
    }
    limit.variable = self->of[OLD].variables[limit.variable];
    rules->limit = (int)rules->clocks.count;
    LIST_ADD(rules->clocks, limit);
    LIST_ADD(rules->usual_turns, INT_MAX);
}

/* Twin clocks run out as one, which is right only if their entities take turns in one order. */
static void check_turns(product *self) {
    int last = ETS_NONE;
    FOR_EACH (pair, self->pairs) {
        int entity = self->of[NEW].rules.clocks.items[pair->clocks[NEW]].entity;
        if (entity < last && self->shared.loaded->config.map) {
            model_note_gap(&self->found.rules, "the entities spawn in another order");
        }
        last = entity;
    }
}

ets_clock_change shared_change(const factor *own, ets_clock_change change) {
    change.clock = change.clock == own->rules.limit ? own->in->found.rules.limit
                                                    : own->first_clock + change.clock;
    return change;
}

/* Two spans of time that are not known exactly come of the same cause, or it would have been seen.
 */
int32_t lag_between(const ets_clock_change *old, const ets_clock_change *new) {
    if (old->kind != ETS_CLOCK_STARTS || new->kind != ETS_CLOCK_STARTS) {
        return old->kind == new->kind ? 0 : UNKNOWN_LAG;
    }
    return old->least == new->least && old->most == new->most  ? 0
           : old->least == old->most &&new->least == new->most ? new->least - old->least
                                                               : UNKNOWN_LAG;
}

/* ---- Draws ---------------------------------------------------------------------------------- */

/* Draws of changed lines all count as made at one place. */
static planned_draw place_of(const versions *both, side of, planned_draw draw) {
    int twin = draw.statement == ETS_NONE ? ETS_NONE : both->of[of].line_twins[draw.statement];
    return draw.statement != ETS_NONE && twin == ETS_NONE
               ? (planned_draw){ETS_NONE, ETS_NONE, draw.value}
               : (planned_draw){shared_number(both, of, draw.entity),
                                of == OLD ? draw.statement : twin, draw.value};
}

bool are_coupled(const versions *both, const planned_draw *old, size_t old_count,
                 const planned_draw *new, size_t new_count) {
    SCOPED draw_plan left = {0};
    for (size_t i = 0; i < new_count; i++) {
        LIST_ADD(left, place_of(both, NEW, new[i]));
    }
    for (size_t i = 0; i < old_count; i++) {
        planned_draw own = place_of(both, OLD, old[i]);
        int32_t value = 0;
        if (take_planned_draw(&left, &(ets_draw){.entity = own.entity, own.statement}, &value) &&
            value != own.value) {
            return false;
        }
    }
    return true;
}

void add_draws_of(side of, const planned_draw *draws, size_t count, draw_plan *plan) {
    for (size_t i = 0; i < count; i++) {
        LIST_ADD(*plan, draws[i]);
        plan->items[plan->count - 1].entity += of == NEW ? NEW_ONLY : 0;
    }
}

/* ---- Starts --------------------------------------------------------------------------------- */

static ets_clock_change time_left_at(const round_start *start, int clock) {
    const ets_clock_change *left = FIND(each, start->clocks, each->clock == clock);
    return left ? *left : (ets_clock_change){clock, ETS_CLOCK_STOPS};
}

static void add_start(product *self, const round_start *const parts[SIDES], duel *rounds) {
    model *rules = &self->found.rules;
    round_start start = {new_state(rules), .draws = self->shared.starts.count, .ms = parts[OLD]->ms,
                         .is_settled = parts[OLD]->is_settled};
    draw_plan draws = {0};
    for (side of = OLD; of < SIDES; of++) {
        const factor *own = &self->of[of];
        const draw_plan *drawn = &own->rules.shared->starts.items[parts[of]->draws];
        add_draws_of(of, drawn->items, drawn->count, &draws);
        for (int i = 0; i < own->rules.vm_variables; i++) {
            start.state[own->variables[i]] = value_from(own, i, parts[of]->state[i]);
        }
        FOR_EACH (left, parts[of]->clocks) {
            if (of == OLD || left->clock != own->rules.limit) {
                LIST_ADD(start.clocks, shared_change(own, *left));
            }
        }
    }
    FOR_EACH (pair, self->pairs) {
        ets_clock_change old = time_left_at(parts[OLD], pair->clocks[OLD]);
        ets_clock_change new = time_left_at(parts[NEW], pair->clocks[NEW]);
        int32_t lag = lag_between(&old, &new);
        start.state[pair->variable] = number_value(self, pair->variable, lag);
        LIST_KEEP(left, start.clocks,
                  lag != 0 || left->clock != shared_change(&self->of[NEW], new).clock);
    }
    duel_play(rounds, &(round_plan){.draws = draws}, 0, start.ms);
    FOR_EACH (variable, self->memories) {
        if (*variable != ETS_NONE) {
            start.state[*variable] =
                number_value(self, *variable,
                             state_of(&rounds->of[OLD], (int)(variable - self->memories.items)));
        }
    }
    LIST_ADD(self->shared.starts, draws);
    LIST_ADD(rules->starts, start);
}

static bool start_alike(const product *self, const round_start *old, const round_start *new) {
    const draw_plan *first = &self->of[OLD].rules.shared->starts.items[old->draws];
    const draw_plan *second = &self->of[NEW].rules.shared->starts.items[new->draws];
    return old->is_settled == new->is_settled &&are_coupled(self->eyes->both, first->items,
                                                            first->count, second->items,
                                                            second->count);
}

/* Luck that only one version can have goes with the other's first. */
static void add_starts(product *self, duel *rounds) {
    const model *old = &self->of[OLD].rules;
    const model *new = &self->of[NEW].rules;
    FOR_EACH (first, old->starts) {
        FOR_EACH (second, new->starts) {
            bool is_lone = !first->is_settled && !second->is_settled &&
                           ((second == new->starts.items &&
                             !FIND(other, new->starts, start_alike(self, first, other))) ||
                            (first == old->starts.items &&
                             !FIND(other, old->starts, start_alike(self, other, second))));
            if (is_lone || start_alike(self, first, second)) {
                add_start(self, (const round_start *[]){first, second}, rounds);
            }
        }
    }
}

/* ---- Moves ---------------------------------------------------------------------------------- */

void add_joint_move(product *self, search_move move, joint_move parts) {
    add_move(&self->found.rules, move);
    LIST_ADD(self->moves, parts);
}

/* What the same move is about in the other version, or ETS_NONE. */
static int twin_subject(const product *self, side of, const search_move *move) {
    const version *own = &self->eyes->both->of[of];
    const factor *other = &self->of[other_side(of)];
    if (move->kind == MOVE_PLAY) {
        return own->entity_twins[move->subject];
    }
    if (move->kind == MOVE_EVENT) {
        int handler = self->of[of].rules.shared->events.items[move->subject].handler;
        const outside_event *event =
            FIND(each, other->rules.shared->events, each->handler == own->handler_twins[handler]);
        return event ? (int)(event - other->rules.shared->events.items) : ETS_NONE;
    }
    const search_variable *variables = self->found.rules.variables.items;
    int shared = self->of[of].variables[move->subject];
    const search_variable *twin = &variables[of == OLD ? shared + 1 : shared];
    return !twin->is_twin ? ETS_NONE : of == OLD ? twin->own : twin[-1].own;
}

static void add_timers(product *self, side of, const search_move *move) {
    const clock_pair *pair = FIND(each, self->pairs, each->clocks[of] == move->subject);
    joint_move alone = {{ETS_NONE, ETS_NONE}, pair ? (int)(pair - self->pairs.items) : ETS_NONE};
    alone.subjects[of] = move->subject;
    if (pair && of == OLD) {
        add_joint_move(self, (search_move){MOVE_TIMER},
                       (joint_move){{pair->clocks[OLD], pair->clocks[NEW]}, alone.pair});
    }
    add_joint_move(self, (search_move){MOVE_TIMER}, alone);
}

static void add_moves(product *self) {
    for (side of = OLD; of < SIDES; of++) {
        FOR_EACH (move, self->of[of].rules.moves) {
            if (move->kind == MOVE_TIMER) {
                add_timers(self, of, move);
            } else if (move->kind != MOVE_TIME_UP) {
                joint_move parts = {.pair = ETS_NONE};
                parts.subjects[of] = move->subject;
                parts.subjects[other_side(of)] = twin_subject(self, of, move);
                bool is_listed =
                    of == NEW && FIND(each, self->of[OLD].rules.moves,
                                      each->kind == move->kind && each->verb == move->verb &&
                                          each->subject == parts.subjects[OLD]);
                if (!is_listed) {
                    add_joint_move(self, (search_move){move->kind, .verb = move->verb}, parts);
                }
            }
        }
    }
    add_joint_move(self, (search_move){MOVE_TIME_UP},
                   (joint_move){{self->of[OLD].rules.limit, self->of[NEW].rules.limit}, ETS_NONE});
}

/* ---- The whole ------------------------------------------------------------------------------ */

static void on_notice(void *user, const ets_vm *vm, const ets_notice *notice) {
    (void)vm;
    factor *own = user;
    see_line(own->in->eyes, own->of, notice->statement, &own->pending);
}

static uint32_t mark_move(void *user) {
    factor *own = user;
    sum_up(own->in->eyes, &own->pending);
    size_t size = own->pending.count * sizeof *own->pending.items;
    own->pending.count = 0;
    return size == 0 ? 0 : byte_pool_add(&own->in->observations, own->pending.items, size);
}

static void factor_open(factor *own, const referee_input *input) {
    trial_open(&own->round, input, NULL, false);
    model_open(&own->rules, input, &own->round, search_permit(&own->in->found));
    own->rules.owner = (model_owner){own, mark_move};
    model_watch_only(&own->rules,
                     (round_observer){own, ETS_NOTICE_BIT(ETS_NOTICE_ACTION), on_notice});
    size_t size = own->rules.variables.count * sizeof *own->variables;
    own->variables = memset(allocate(size, 1), ETS_NONE, size);
    own->state = new_state(&own->rules);
    own->after = new_state(&own->rules);
}

void product_open(product *self, sight *eyes, const slices *sliced, duel *rounds,
                  search_bounds bounds) {
    *self = (product){eyes, {.bounds = bounds, .seed = 1}, sliced->of[OLD]};
    memset(&self->shared.starts, 0, sizeof self->shared.starts);
    byte_pool_add(&self->observations, "", 0);
    byte_pool_add(&self->marks, "", 0);
    for (side of = OLD; of < SIDES; of++) {
        self->of[of] = (factor){self, of};
        factor_open(&self->of[of], &sliced->of[of]);
    }
    model *rules = &self->found.rules;
    trial_open(&self->found.round, &sliced->of[OLD], NULL, false);
    model_open_empty(rules, &self->shared, (model_owner){self, .learn = learn_joint_move});
    rules->timeless = self->of[OLD].rules.timeless;
    add_variables(self);
    add_clocks(self);
    check_turns(self);
    self->may_drift = allocate(rules->variables.count, sizeof(bool));
    self->has_come_back = allocate(rules->variables.count, sizeof(bool));
    add_starts(self, rounds);
    add_moves(self);
}

void product_close(product *self) {
    search_close(&self->found);
    starts_free(&self->shared);
    for (factor *own = self->of; own < self->of + SIDES; own++) {
        model_close(&own->rules);
        trial_close(&own->round);
        free(own->variables);
        free(own->pending.items);
        free(own->state);
        free(own->after);
    }
    void *lists[] = {self->pairs.items, self->moves.items, self->memories.items, self->may_drift,
                     self->has_come_back};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        free(lists[i]);
    }
    byte_pool_free(&self->observations);
    byte_pool_free(&self->marks);
}

const char *product_gap(const product *self) {
    const char *gaps[] = {self->of[OLD].rules.gap, self->of[NEW].rules.gap, self->found.rules.gap};
    const char **gap = FIND_ROW(each, gaps, *each);
    for (size_t i = 0; !gap && i < self->found.rules.variables.count; i++) {
        if (self->may_drift[i] && self->has_come_back[i]) {
            return "a counter goes up and down without end, and the two versions count differently";
        }
    }
    return gap ? *gap : NULL;
}

topic_span topics_of(const product *self, const transition *step) {
    const pooled_bytes *run = &self->marks.runs.items[step->mark];
    return (topic_span){run->bytes, run->size / sizeof(int)};
}
