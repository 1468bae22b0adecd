/* Orders the levels of a diagram. An entity's variables stay together, with those that have most
 * values first. So does what only follows one or two entities: an objective's status, a rule's
 * memory, a flag in an accum. lineup.c then finds a place for each such group. */
#include "tools/search/lineup.h"
#include "tools/search/space.h"

#include <math.h>

enum { MAX_LEADERS = 2, MANY_VALUES = 40, MANY_WAITS = 20, TRANSITIONS_BETWEEN_ASKING = 16 };

typedef struct {
    digit holds;
    size_t values;
    int group;
    int leader_count, leaders[MAX_LEADERS]; /* the groups of the entities whose moves it follows */
} level_facts;

typedef struct {
    const model *rules;
    LIST(level_facts) levels; /* in the order of the variables */
    int *first_level;         /* by variable, and one more */
    lineup line;
    permit to_go_on;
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
    return twin ? twin->group : self->line.count++;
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
    int entity = mover_of(rules, step);
    const level_facts *level =
        FIND(each, self->levels,
             entity != ETS_NONE && !each->holds.bit &&
                 rules->variables.items[each->holds.variable].entity == entity);
    return level ? level->group : ETS_NONE;
}

static bool may_look_at(const layout *self, const transition *step) {
    return (step - self->rules->transitions.items) % TRANSITIONS_BETWEEN_ASKING != 0 ||
           is_permitted(self->to_go_on);
}

static void find_leaders(layout *self) {
    const model *rules = self->rules;
    FOR_EACH (step, rules->transitions) {
        if (!may_look_at(self, step)) {
            break;
        }
        FOR_EACH (id, step->effects) {
            const effect *does = effect_at(&rules->effects, *id);
            FOR_EACH (level, levels_of(self, does)) {
                bool may_be_new = may_follow(self, level) && level->leader_count <= MAX_LEADERS &&
                                  concerns(self, does, level);
                int mover = may_be_new ? group_of_mover(self, step) : ETS_NONE;
                if (mover != ETS_NONE &&
                    !FIND_AMONG(known, level->leaders, (size_t)level->leader_count,
                                *known == mover) &&
                    level->leader_count++ < MAX_LEADERS) {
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
    SCOPED int *joined = allocate((size_t)self->line.count, sizeof *joined);
    FOR_EACH (level, self->levels) {
        const int *leaders = level->leaders;
        if (level->leader_count == MAX_LEADERS && !joined[leaders[0]] && !joined[leaders[1]]) {
            joined[leaders[0]] = joined[leaders[1]] = 1 + leaders[0];
        }
    }
    SCOPED int *number_of = allocate((size_t)self->line.count, sizeof *number_of);
    self->line.count = 0;
    FOR_EACH (level, self->levels) {
        bool follows = level->leader_count > 0 && level->leader_count <= MAX_LEADERS;
        int group = follows ? level->leaders[0] : level->group;
        int *number = &number_of[joined[group] ? joined[group] - 1 : group];
        *number = *number ? *number : ++self->line.count;
        level->group = *number - 1;
        self->line.bits[level->group] += log2((double)level->values);
    }
}

/* ---- What holds them together --- */

static void find_ties(layout *self) {
    const model *rules = self->rules;
    SCOPED LIST(int) groups = {0};
    FOR_EACH (step, rules->transitions) {
        if (!may_look_at(self, step)) {
            break;
        }
        groups.count = 0;
        FOR_EACH (id, step->effects) {
            const effect *does = effect_at(&rules->effects, *id);
            FOR_EACH (level, levels_of(self, does)) {
                if (concerns(self, does, level) && !FIND(known, groups, *known == level->group)) {
                    LIST_ADD(groups, level->group);
                }
                self->line.counts[level->group] |=
                    level->values >= MANY_VALUES && does->kind == BY_CELL_STEPS &&
                    step->clock != ETS_NONE &&
                    ets_is_clock_of_entity(rules->clocks.items[step->clock].kind);
            }
        }
        if (groups.count > 0 && step->goes_on) {
            ++*weight_of(&self->line.ties, groups.items, groups.count);
        }
    }
    FOR_EACH (weight, self->line.ties.weights) {
        *weight = pow(*weight, 0.25);
    }
}

static void add_bond(layout *self, int a, int b, double bits) {
    if (a == b) {
        return;
    }
    int pair[] = {a < b ? a : b, a < b ? b : a};
    double *weight = weight_of(&self->line.bonds, pair, COUNT_OF(pair));
    *weight = fmax(*weight, bits);
}

typedef LIST(int) group_list;

/* By level: the groups of the entities whose moves change it. */
static group_list *find_changers(const layout *self) {
    const model *rules = self->rules;
    group_list *changers = allocate(self->levels.count, sizeof *changers);
    FOR_EACH (step, rules->transitions) {
        if (!may_look_at(self, step)) {
            break;
        }
        int mover = step->goes_on ? group_of_mover(self, step) : ETS_NONE;
        FOR_EACH (id, step->effects) {
            const effect *does = effect_at(&rules->effects, *id);
            FOR_EACH (level, levels_of(self, does)) {
                group_list *known = &changers[level - self->levels.items];
                if (mover != ETS_NONE && mover != level->group && !is_only_a_guard(does) &&
                    concerns(self, does, level) && !FIND(each, *known, *each == mover)) {
                    LIST_ADD(*known, mover);
                }
            }
        }
    }
    return changers;
}

static bool are_mostly_the_same(const group_list *a, const group_list *b) {
    size_t common = 0;
    FOR_EACH (group, *a) {
        common += FIND(each, *b, *each == *group) != NULL;
    }
    return common > MAX_LEADERS && 2 * common > a->count + b->count - common;
}

/* A level tells of those who change it, and the less of each the more they are. Two that the same
 * entities change, such as a score and the winner, tell of each other. */
static void find_bonds(layout *self) {
    SCOPED group_list *changers = find_changers(self);
    for (size_t i = 0; i < self->levels.count && is_permitted(self->to_go_on); i++) {
        const level_facts *level = &self->levels.items[i];
        double bits = log2((double)level->values);
        FOR_EACH (changer, changers[i]) {
            add_bond(self, level->group, *changer,
                     fmin(bits, self->line.bits[*changer]) / sqrt((double)changers[i].count));
        }
        for (size_t j = 0; j < i; j++) {
            const level_facts *other = &self->levels.items[j];
            if (are_mostly_the_same(&changers[i], &changers[j])) {
                add_bond(self, level->group, other->group, fmin(bits, log2((double)other->values)));
            }
        }
    }
    for (size_t i = 0; i < self->levels.count; i++) {
        free(changers[i].items);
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
    for (int place = 0; place < self->line.count; place++) {
        size_t first = sorted.count;
        FOR_EACH (level, self->levels) {
            if (level->group != self->line.order[place]) {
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

bool has_long_script(const model *rules) {
    return FIND(clock, rules->clocks,
                clock->kind == ETS_CLOCK_OF_WAIT &&
                    rules->variables.items[clock->variable].values.runs.count >= MANY_WAITS);
}

digit_list order_variables(const model *rules, permit to_go_on) {
    int movable = rules->stage == ETS_NONE ? rules->zone : rules->stage;
    layout self = {rules, .first_level = allocate(rules->variables.count + 1, sizeof(int)),
                   .to_go_on = to_go_on};
    list_levels(&self, movable);
    self.line.bits = allocate((size_t)self.line.count, sizeof *self.line.bits);
    self.line.counts = allocate((size_t)self.line.count, sizeof *self.line.counts);
    find_leaders(&self);
    join_groups(&self);
    find_ties(&self);
    if (!has_long_script(rules)) {
        find_bonds(&self);
    }
    line_up_groups(&self.line, to_go_on);
    digit_list order = levels_in_order(&self, movable);
    free(self.levels.items);
    free(self.first_level);
    lineup_free(&self.line);
    return order;
}
