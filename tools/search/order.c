/* Orders the variables of a diagram. An entity's stay together, with those that have most values
 * first. Each such group is then tried in every place, and left where the moves that use it cost
 * least. */
#include "tools/search/space.h"

#include <math.h>

enum { MOST_PASSES = 4, MOST_WORK = 40000000 };

typedef struct {
    const model *rules;
    int count;
    int *group_of;  /* by variable */
    double *bits;   /* by group: about how much it holds */
    byte_pool ties; /* each a list of the groups that a move uses */
    LIST(double) weights;
    int *order;    /* of the groups */
    double *depth; /* by group: the bits above it */
    size_t tie_words;
} layout;

static size_t values_of(const model *rules, int variable) {
    return rules->variables.items[variable].values.runs.count;
}

static void find_groups(layout *self, int variables) {
    int entity = ETS_NONE;
    for (int i = 0; i < variables; i++) {
        int own = self->rules->variables.items[i].entity;
        self->count += own == ETS_NONE || own != entity;
        self->group_of[i] = self->count - 1;
        self->bits[self->count - 1] += log2((double)values_of(self->rules, i));
        entity = own;
    }
}

static void find_ties(layout *self, int variables) {
    const model *rules = self->rules;
    SCOPED LIST(int) groups = {0};
    FOR_EACH (step, rules->transitions) {
        groups.count = 0;
        FOR_EACH (id, step->effects) {
            int variable = (int)effect_at(&rules->effects, *id)->variable;
            if (variable < variables && values_of(rules, variable) > 1 &&
                (groups.count == 0 || groups.items[groups.count - 1] != self->group_of[variable])) {
                LIST_ADD(groups, self->group_of[variable]);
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
        for (size_t i = 0; i < self->ties.runs.items[tie].size / sizeof(int); i++) {
            top = fmin(top, self->depth[groups[i]]);
            bottom = fmax(bottom, self->depth[groups[i]] + self->bits[groups[i]]);
        }
        cost += self->weights.items[tie] * ((bottom - top) / 2 + (total - top));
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

static void sift(layout *self) {
    double least = cost_of(self);
    int64_t work_left = MOST_WORK;
    bool has_moved = true;
    for (int pass = 0; has_moved && pass < MOST_PASSES; pass++) {
        has_moved = false;
        for (int group = 0; group < self->count && work_left > 0; group++) {
            if (self->bits[group] > 0) {
                has_moved |= place_group(self, group, &least);
                work_left -=
                    (int64_t)self->count * (int64_t)(self->tie_words + (size_t)self->count);
            }
        }
    }
}

int *order_variables(const model *rules) {
    size_t count = rules->variables.count;
    int movable = rules->stage == ETS_NONE ? rules->zone : rules->stage;
    layout self = {rules,
                   0,
                   allocate(count, sizeof(int)),
                   allocate(count, sizeof(double)),
                   .order = allocate(count, sizeof(int)),
                   .depth = allocate(count, sizeof(double))};
    find_groups(&self, movable);
    find_ties(&self, movable);
    for (int group = 0; group < self.count; group++) {
        self.order[group] = group;
    }
    sift(&self);
    int *order = allocate(count, sizeof *order);
    int placed = 0;
    for (int place = 0; place < self.count; place++) {
        for (int variable = 0, first = placed; variable < movable; variable++) {
            if (self.group_of[variable] != self.order[place]) {
                continue;
            }
            int at = placed++;
            for (; at > first && values_of(rules, order[at - 1]) < values_of(rules, variable);
                 at--) {
                order[at] = order[at - 1];
            }
            order[at] = variable;
        }
    }
    for (; placed < (int)count; placed++) {
        order[placed] = placed;
    }
    void *lists[] = {self.group_of, self.bits, self.weights.items, self.order, self.depth};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        free(lists[i]);
    }
    byte_pool_free(&self.ties);
    return order;
}
