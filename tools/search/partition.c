/* Sorts states by a number. What a condition reads is asked of the VM, and its arithmetic is done
 * on whole sets: a sum of twelve objectives has few values, and millions of ways to come by them.
 */
#include "tools/search/space.h"

enum { FIRST_SAMPLES = 4, MAX_SAMPLES = 1 << 16 };

#define FAR_OUT (INT64_C(1) << 48)

/* The values that have to be told apart. Any other counts as the nearest that is outside. */
typedef struct {
    int64_t low, high;
} window;

static const window all_values = {INT64_MIN, INT64_MAX};
static const window only_zero = {0, 0};

static int64_t seen_through(window wanted, int64_t value) {
    return value < wanted.low ? wanted.low - 1 : value > wanted.high ? wanted.high + 1 : value;
}

typedef struct {
    int64_t value;
    state_set states;
} part;

typedef struct {
    LIST(part) parts;
    byte_pool values;
} partition;

static void partition_free(partition *self) {
    free(self->parts.items);
    byte_pool_free(&self->values);
}

static void add_states(search *in, partition *self, int64_t value, state_set states) {
    if (states != NO_STATES) {
        uint32_t place = byte_pool_add(&self->values, &value, sizeof value);
        if (place == self->parts.count) {
            LIST_ADD(self->parts, (part){value});
        }
        self->parts.items[place].states =
            set_union(in->sets, self->parts.items[place].states, states);
    }
}

/* ---- By a test --- */

typedef struct {
    int64_t value;
    effect_list guard;
} sample;

static int compare_samples(const void *a, const void *b) {
    const sample *first = a;
    const sample *second = b;
    return (first->value > second->value) - (first->value < second->value);
}

/* Returns the states that no sample stands for. */
static state_set sort_by_samples(search *in, partition *sorted, state_set states, sample *samples,
                                 size_t count) {
    SCOPED LIST(effect_list) guards = {0};
    qsort(samples, count, sizeof *samples, compare_samples);
    for (size_t i = 0; i < count; i++) {
        LIST_ADD(guards, samples[i].guard);
        if (i + 1 == count || samples[i + 1].value != samples[i].value) {
            state_set rest =
                set_unmoved(in->sets, states, relation_of(in->sets, guards.items, guards.count));
            add_states(in, sorted, samples[i].value, set_without(in->sets, states, rest));
            states = rest;
            guards.count = 0;
        }
    }
    return states;
}

/* Each answer holds for all the states that agree in what was read for it. */
static partition sort_by_test(search *in, state_set states, state_test test, window wanted) {
    SCOPED value_id *state = new_state(&in->rules);
    partition sorted = {0};
    for (size_t count = FIRST_SAMPLES; states != NO_STATES && search_may_go_on(in);) {
        SCOPED sample *samples = allocate(count, sizeof *samples);
        size_t known = in->rules.spans.runs.count;
        for (size_t i = 0; i < count; i++) {
            set_pick(in->sets, states, &in->seed, state);
            samples[i].value =
                seen_through(wanted, model_test(&in->rules, test, state, &samples[i].guard));
        }
        states = sort_by_samples(in, &sorted, states, samples, count);
        count *= 2 * (in->rules.spans.runs.count - known) > count && count < MAX_SAMPLES ? 2 : 1;
    }
    return sorted;
}

static state_set all_but_zero(search *in, partition sorted) {
    state_set found = NO_STATES;
    FOR_EACH (each, sorted.parts) {
        found = each->value ? set_union(in->sets, found, each->states) : found;
    }
    partition_free(&sorted);
    return found;
}

state_set states_where(search *self, state_set within, state_test test) {
    return all_but_zero(self, sort_by_test(self, within, test, only_zero));
}

/* ---- By a condition --- */

static int64_t read_condition(void *user, model *in, referee *judge) {
    (void)in;
    return referee_value(judge, *(const int *)user);
}

static bool is_logical(const condition_node *node) {
    return node->kind == CONDITION_NOT || node->kind == CONDITION_AND || node->kind == CONDITION_OR;
}

static bool is_far_out(window values) {
    return values.low < -FAR_OUT || values.high > FAR_OUT;
}

static window span_of(const partition *sorted) {
    window span = {INT64_MAX, INT64_MIN};
    FOR_EACH (each, sorted->parts) {
        span = (window){each->value < span.low ? each->value : span.low,
                        each->value > span.high ? each->value : span.high};
    }
    return span;
}

/* `span` is that of the right side. */
static window window_of_left(const condition_node *node, window wanted, window span) {
    if (span.low > span.high) { /* there are no states */
        return all_values;
    }
    if (is_logical(node) || is_comparison(node)) {
        return is_logical(node) ? only_zero : span;
    }
    if (is_far_out(wanted) || is_far_out(span)) {
        return all_values;
    }
    return node->kind == CONDITION_ADD ? (window){wanted.low - span.high, wanted.high - span.low}
           : node->kind == CONDITION_SUBTRACT
               ? (window){wanted.low + span.low, wanted.high + span.high}
               : all_values;
}

static window window_of_right(const condition_set *set, const condition_node *node, window wanted) {
    const condition_node *left = &set->nodes.items[node->left];
    if (node->kind == CONDITION_MULTIPLY && left->kind == CONDITION_NUMBER && left->number > 0 &&
        !is_far_out(wanted)) {
        return (window){wanted.low / left->number, wanted.high / left->number};
    }
    return is_logical(node) ? only_zero : all_values;
}

/* All states that could be put together from known values make a far smaller diagram than the real
 * ones, so those are sorted instead. But the bits of an accum could be put together in too many
 * ways. */
typedef struct {
    state_set real, thinkable;
} domain;

static partition sort_by_both(search *in, const condition_node *node, const partition *left,
                              const partition *right, window wanted) {
    partition sorted = {0};
    for (size_t i = 0; i < left->parts.count && search_may_go_on(in); i++) {
        const part *first = &left->parts.items[i];
        SCOPED_BY(partition_free) partition by_result = {0};
        FOR_EACH (second, right->parts) {
            add_states(in, &by_result,
                       seen_through(wanted, condition_combine(node, first->value, second->value)),
                       second->states);
        }
        FOR_EACH (result, by_result.parts) {
            add_states(in, &sorted, result->value,
                       set_common(in->sets, first->states, result->states));
        }
    }
    return sorted;
}

/* The right side of an operator. A sum of many terms has several. */
typedef struct {
    partition sorted;
    window wanted; /* of the result so far */
} operand;

static uint64_t width_of(const operand *self) {
    window span = span_of(&self->sorted);
    return (uint64_t)span.high - (uint64_t)span.low;
}

/* A sum takes its widest terms first: what the rest cannot outweigh then needs no telling apart. */
static partition sort_by_condition(search *in, domain states, int condition, window wanted) {
    const condition_set *set = conditions_of_rules(in->rules.shared->book);
    const condition_node *node = &set->nodes.items[condition];
    if (node->left == ETS_NONE || node->bit != ETS_NONE) {
        return sort_by_test(in, node->kind == CONDITION_ACCUM ? states.real : states.thinkable,
                            (state_test){read_condition, &condition}, wanted);
    }
    SCOPED LIST(operand) rights = {0}; /* the narrowest first */
    do {
        const condition_node *link = &set->nodes.items[condition];
        operand next = {0};
        if (link->right == ETS_NONE) {
            add_states(in, &next.sorted, 0, states.thinkable);
        } else {
            next.sorted =
                sort_by_condition(in, states, link->right, window_of_right(set, link, wanted));
        }
        size_t place = rights.count;
        LIST_ADD(rights, next);
        for (; place > 0 && width_of(&rights.items[place - 1]) > width_of(&next); place--) {
            rights.items[place] = rights.items[place - 1];
        }
        rights.items[place] = next;
        condition = link->left;
    } while (node->kind == CONDITION_ADD && set->nodes.items[condition].kind == CONDITION_ADD);
    FOR_EACH (right, rights) {
        right->wanted = wanted;
        wanted = window_of_left(node, wanted, span_of(&right->sorted));
    }
    partition sorted = sort_by_condition(in, states, condition, wanted);
    while (rights.count > 0) {
        operand *right = &rights.items[--rights.count];
        SCOPED_BY(partition_free) partition left = sorted;
        sorted = sort_by_both(in, node, &left, &right->sorted, right->wanted);
        partition_free(&right->sorted);
    }
    return sorted;
}

state_set states_meeting(search *self, state_set within, int condition) {
    domain states = {within, thinkable_states(self)};
    return set_common(self->sets, within,
                      all_but_zero(self, sort_by_condition(self, states, condition, only_zero)));
}
