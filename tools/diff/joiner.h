/* The making of one joint move in one state. */
#ifndef TOOLS_DIFF_JOINER_H
#define TOOLS_DIFF_JOINER_H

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

static inline bool is_effect(const effect *does) {
    return does->kind != FOR_ANY_VALUE || does->written != NO_VALUE;
}

static inline int32_t read_number(joiner *self, int variable) {
    self->is_exact[variable] = true;
    return *(const int32_t *)value_of(self->rules, variable, self->state[variable]);
}

static inline const transition *step_of(const joiner *self, side of, transition_id id) {
    return id == NO_OUTCOME ? NULL : &self->in->of[of].rules.transitions.items[id];
}

static inline bool runs_out(const joiner *self, side of) {
    return (self->kind.kind == MOVE_TIMER || self->kind.kind == MOVE_TIME_UP) &&
           self->parts.subjects[of] != ETS_NONE &&
           self->parts.subjects[of] != self->in->of[of].rules.limit;
}

/* An effect of one version, in the numbers of the product. */
effect shared_effect(const factor *own, effect_id id);
/* Puts two outcomes together and compares them. The next function keeps the result. */
void join_outcomes(joiner *self, const outcome_pair *pair);
transition_id keep_outcome(joiner *self);
/* `effects` is the guard, or the effects of the outcome. */
effect_list keep_joint_effects(joiner *self, const effect *effects);

#endif
