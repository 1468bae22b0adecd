/* Orders the levels of a diagram. An entity's variables stay together, with those that have most
 * values first. So does what only follows one or two entities: an objective's status, a rule's
 * memory, a flag in an accum. Each such group is then tried in every place, and left where the
 * moves that use it cost least. */
#include "tools/search/space.h"

#include <math.h>

enum {
    MOST_PASSES = 4,
    MOST_WORK = 40000000,
    MOST_LEADERS = 2,
    MANY_VALUES = 40,
    COST_OF_A_LOW_COUNTER = 4
};

typedef struct {
    digit holds;
    size_t values;
    int group;
    int leader_count, leaders[MOST_LEADERS]; /* the groups of the entities whose moves it follows */
} level_facts;

typedef struct {
    const model *rules;
    LIST(level_facts) levels; /* in the order of the variables */
    int *first_level;         /* by variable, and one more */
    int count;
    double *bits;   /* by group: about how much it holds */
    byte_pool ties; /* each a list of the groups that a move uses */
    LIST(double) weights;
    bool *counts;  /* by group: it has a counter of many values that a timer drives */
    int *order;    /* of the groups */
    double *depth; /* by group: the bits above it */
    size_t tie_words;
} layout;

/* ---- Groups --- */

static bool may_follow(const layout *self, const level_facts *level) {
    const search_variable *variable = &self->rules->variables.items[level->holds.variable];
    return level->holds.bit ||
           (variable->timeless
                ? ets_model_variables(variable->timeless, &(int){0})[variable->own].kind ==
                      ETS_OF_OBJECTIVE
                : variable->entity == ETS_NONE);
}

/* That of the same bit of the variable before, for its twin; or else a new one. */
static int group_for(layout *self, int variable, uint32_t bit) {
    const level_facts *twin =
        self->rules->variables.items[variable].is_twin && self->levels.items
            ? FIND_AMONG(each, self->levels.items + self->first_level[variable - 1],
                         (size_t)(self->first_level[variable] - self->first_level[variable - 1]),
                         each->holds.bit == bit)
            : NULL;
    return twin ? twin->group : self->count++;
}

static void list_levels(layout *self, int variables) {
    int entity = ETS_NONE;
    int own_group = 0;
    for (int i = 0; i < variables; i++) {
        const search_variable *variable = &self->rules->variables.items[i];
        bool is_split =
            variable->flags && __builtin_popcount(variable->flags) <= MAX_BITS_OF_A_VARIABLE;
        for (uint32_t bits = is_split ? variable->flags : 0; bits; bits &= bits - 1) {
            int group = group_for(self, i, bits & -bits);
            LIST_ADD(self->levels, (level_facts){{i, bits & -bits}, 2, group});
        }
        if (!is_split) {
            own_group = variable->entity == ETS_NONE || variable->entity != entity
                            ? group_for(self, i, 0)
                            : own_group;
            entity = variable->entity;
            LIST_ADD(self->levels, (level_facts){{i}, variable->values.runs.count, own_group});
        }
        self->first_level[i + 1] = (int)self->levels.count;
    }
    for (size_t i = (size_t)variables; i < self->rules->variables.count; i++) {
        self->first_level[i + 1] = (int)self->levels.count;
    }
}

/* Whether the effect is about the level, and does not only look at it among others. */
static bool concerns(const layout *self, const effect *does, const level_facts *level) {
    const model *rules = self->rules;
    uint32_t bit = level->holds.bit;
    if (bit && does->kind == BY_CELL_STEPS) {
        cell_steps steps = steps_of_effect(rules, does);
        return FIND(step, steps, step->bits & bit);
    }
    if (bit && does->kind == FOR_ONE_VALUE) {
        const uint32_t *before = value_of(rules, level->holds.variable, (value_id)does->operand);
        const uint32_t *after = value_of(rules, level->holds.variable, does->written);
        return (*before ^ *after) & bit;
    }
    return !bit && level->values > 1;
}

typedef struct {
    level_facts *items;
    size_t count;
} level_span;

static level_span levels_of(const layout *self, const effect *does) {
    const int *first = &self->first_level[does->variable];
    return (level_span){self->levels.items + first[0], (size_t)(first[1] - first[0])};
}

static int group_of_mover(const layout *self, const transition *step) {
    const model *rules = self->rules;
    int entity = step->kind == MOVE_PLAY ? step->step.play.entity
                 : step->clock != ETS_NONE && step->clock < rules->limit
                     ? rules->clocks.items[step->clock].entity
                     : ETS_NONE;
    const level_facts *level =
        FIND(each, self->levels,
             entity != ETS_NONE && !each->holds.bit &&
                 rules->variables.items[each->holds.variable].entity == entity);
    return level ? level->group : ETS_NONE;
}

static void find_leaders(layout *self) {
    const model *rules = self->rules;
    FOR_EACH (step, rules->transitions) {
        FOR_EACH (id, step->effects) {
            const effect *does = effect_at(&rules->effects, *id);
            FOR_EACH (level, levels_of(self, does)) {
                bool may_be_new = may_follow(self, level) && level->leader_count <= MOST_LEADERS &&
                                  concerns(self, does, level);
                int mover = may_be_new ? group_of_mover(self, step) : ETS_NONE;
                if (mover != ETS_NONE &&
                    !FIND_AMONG(known, level->leaders, (size_t)level->leader_count,
                                *known == mover) &&
                    level->leader_count++ < MOST_LEADERS) {
                    level->leaders[level->leader_count - 1] = mover;
                }
            }
        }
    }
}

/* Two entities that have a follower in common become one group; no more, as nothing sorts its
 * inside. */
static void join_groups(layout *self) {
    /* Each has 1 + a group: that of its pair, and its new number. */
    SCOPED int *joined = allocate((size_t)self->count, sizeof *joined);
    FOR_EACH (level, self->levels) {
        const int *leaders = level->leaders;
        if (level->leader_count == MOST_LEADERS && !joined[leaders[0]] && !joined[leaders[1]]) {
            joined[leaders[0]] = joined[leaders[1]] = 1 + leaders[0];
        }
    }
    SCOPED int *number_of = allocate((size_t)self->count, sizeof *number_of);
    self->count = 0;
    FOR_EACH (level, self->levels) {
        bool follows = level->leader_count > 0 && level->leader_count <= MOST_LEADERS;
        int group = follows ? level->leaders[0] : level->group;
        int *number = &number_of[joined[group] ? joined[group] - 1 : group];
        *number = *number ? *number : ++self->count;
        level->group = *number - 1;
        self->bits[level->group] += log2((double)level->values);
    }
}

/* ---- Their order --- */

static void find_ties(layout *self) {
    const model *rules = self->rules;
    SCOPED LIST(int) groups = {0};
    FOR_EACH (step, rules->transitions) {
        groups.count = 0;
        FOR_EACH (id, step->effects) {
            const effect *does = effect_at(&rules->effects, *id);
            FOR_EACH (level, levels_of(self, does)) {
                if (concerns(self, does, level) && !FIND(known, groups, *known == level->group)) {
                    LIST_ADD(groups, level->group);
                }
                self->counts[level->group] |=
                    level->values >= MANY_VALUES && does->kind == BY_CELL_STEPS &&
                    step->clock != ETS_NONE &&
                    rules->clocks.items[step->clock].kind <= ETS_CLOCK_OF_TIMER;
            }
        }
        if (groups.count > 0 && step->goes_on) {
            uint32_t tie = byte_pool_add(&self->ties, groups.items, groups.count * sizeof(int));
            if (tie == self->weights.count) {
                LIST_ADD(self->weights, 0);
                self->tie_words += groups.count;
            }
            self->weights.items[tie]++;
        }
    }
    FOR_EACH (weight, self->weights) {
        *weight = pow(*weight, 0.25);
    }
}

/* A counter below the top of its moves has its wide node made anew for each step that it takes. */
static double cost_of(layout *self) {
    double total = 0;
    for (int place = 0; place < self->count; place++) {
        self->depth[self->order[place]] = total;
        total += self->bits[self->order[place]];
    }
    double cost = 0;
    for (size_t tie = 0; tie < self->weights.count; tie++) {
        const int *groups = self->ties.runs.items[tie].bytes;
        double top = total;
        double bottom = 0;
        double counter = 0;
        for (size_t i = 0; i < self->ties.runs.items[tie].size / sizeof(int); i++) {
            top = fmin(top, self->depth[groups[i]]);
            bottom = fmax(bottom, self->depth[groups[i]] + self->bits[groups[i]]);
            counter = self->counts[groups[i]] ? fmax(counter, self->depth[groups[i]]) : counter;
        }
        cost += self->weights.items[tie] * ((bottom - top) / 2 + (total - top) +
                                            COST_OF_A_LOW_COUNTER * fmax(counter - top, 0));
    }
    return cost;
}

static void move_group(layout *self, int from, int to) {
    int group = self->order[from];
    for (int step = from < to ? 1 : -1; from != to; from += step) {
        self->order[from] = self->order[from + step];
    }
    self->order[to] = group;
}

static bool place_group(layout *self, int group, double *least) {
    int from =
        (int)(FIND_AMONG(each, self->order, (size_t)self->count, *each == group) - self->order);
    int best = from;
    move_group(self, from, 0);
    for (int place = 0; place < self->count; place++) {
        move_group(self, place > 0 ? place - 1 : 0, place);
        double cost = cost_of(self);
        if (cost < *least - 1e-6) {
            *least = cost;
            best = place;
        }
    }
    move_group(self, self->count - 1, best);
    return best != from;
}

/* The groups that have flags stay in the order of those, which a comparison goes by. */
static void sift(layout *self) {
    double least = cost_of(self);
    int64_t work_left = MOST_WORK;
    bool has_moved = true;
    for (int pass = 0; has_moved && pass < MOST_PASSES; pass++) {
        has_moved = false;
        for (int group = 0; group < self->count && work_left > 0; group++) {
            if (self->bits[group] > 0 &&
                !FIND(level, self->levels, level->group == group && level->holds.bit)) {
                has_moved |= place_group(self, group, &least);
                work_left -=
                    (int64_t)self->count * (int64_t)(self->tie_words + (size_t)self->count);
            }
        }
    }
}

/* The bits of two twins take turns. */
static bool goes_above(const layout *self, const level_facts *level, const level_facts *earlier) {
    bool are_twins = self->rules->variables.items[level->holds.variable].is_twin &&
                     earlier->holds.variable + 1 == level->holds.variable;
    return earlier->values < level->values || (are_twins && level->holds.bit < earlier->holds.bit);
}

static digit_list levels_in_order(const layout *self, int movable) {
    SCOPED LIST(level_facts) sorted = {0};
    for (int place = 0; place < self->count; place++) {
        size_t first = sorted.count;
        FOR_EACH (level, self->levels) {
            if (level->group != self->order[place]) {
                continue;
            }
            size_t at = sorted.count;
            LIST_ADD(sorted, *level);
            for (; at > first && goes_above(self, level, &sorted.items[at - 1]); at--) {
                sorted.items[at] = sorted.items[at - 1];
            }
            sorted.items[at] = *level;
        }
    }
    digit_list order = {0};
    FOR_EACH (level, sorted) {
        LIST_ADD(order, level->holds);
    }
    for (int variable = movable; variable < (int)self->rules->variables.count; variable++) {
        LIST_ADD(order, (digit){variable});
    }
    return order;
}

digit_list order_variables(const model *rules) {
    int movable = rules->stage == ETS_NONE ? rules->zone : rules->stage;
    layout self = {rules, .first_level = allocate(rules->variables.count + 1, sizeof(int))};
    list_levels(&self, movable);
    self.bits = allocate((size_t)self.count, sizeof *self.bits);
    self.order = allocate((size_t)self.count, sizeof *self.order);
    self.depth = allocate((size_t)self.count, sizeof *self.depth);
    self.counts = allocate((size_t)self.count, sizeof *self.counts);
    find_leaders(&self);
    join_groups(&self);
    find_ties(&self);
    for (int group = 0; group < self.count; group++) {
        self.order[group] = group;
    }
    sift(&self);
    digit_list order = levels_in_order(&self, movable);
    void *lists[] = {self.levels.items,  self.first_level, self.counts, self.bits,
                     self.weights.items, self.order,       self.depth};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        free(lists[i]);
    }
    byte_pool_free(&self.ties);
    return order;
}
