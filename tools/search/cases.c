/* The cases of a move lie in a tree, with an effect on each branch, in the order of the variables.
 */
#include "tools/search/model.h"

static uint32_t add_node(model *self, effect_id does, uint32_t next) {
    if (self->cases.count == 0) {
        LIST_ADD(self->cases, (case_node){0});
    }
    LIST_ADD(self->cases, (case_node){does, 0, next});
    return (uint32_t)self->cases.count - 1;
}

void add_move(model *self, search_move move) {
    move.cases = add_node(self, 0, 0);
    LIST_ADD(self->moves, move);
}

transition_id add_transition(model *self, int move, const transition *made) {
    const ets_play *play = &made->step.play;
    uintptr_t key[] = {(uintptr_t)move,
                       (uintptr_t)made->effects.items,
                       (uintptr_t)made->changes.items,
                       (uintptr_t)made->draws.items,
                       (uintptr_t)play->team,
                       (uintptr_t)play->amount,
                       (uintptr_t)play->goal,
                       play->disguised,
                       made->winners_set,
                       made->mark};
    transition_id id = byte_pool_add(&self->known_transitions, key, sizeof key);
    if (id == self->transitions.count) {
        LIST_ADD(self->transitions, *made);
    }
    return id;
}

static transition_span outcomes_at(const model *self, uint32_t node) {
    const pooled_bytes *run = &self->spans.runs.items[self->cases.items[node].outcomes - 1];
    return (transition_span){run->bytes, run->size / sizeof(transition_id)};
}

transition_span add_case(model *self, int move, effect_list guard, transition_span outcomes) {
    uint32_t at = self->moves.items[move].cases;
    FOR_EACH (does, guard) {
        uint32_t child = self->cases.items[at].first_child;
        while (child && self->cases.items[child].does != *does) {
            child = self->cases.items[child].next;
        }
        if (!child) {
            child = add_node(self, *does, self->cases.items[at].first_child);
            self->cases.items[at].first_child = child;
        }
        at = child;
    }
    self->cases.items[at].outcomes =
        1 + byte_pool_add(&self->spans, outcomes.items, outcomes.count * sizeof(transition_id));
    LIST_ADD(self->moves.items[move].guards, guard);
    return outcomes_at(self, at);
}

static uint32_t find_below(model *self, uint32_t at, const value_id *state) {
    if (self->cases.items[at].outcomes) {
        return at;
    }
    for (uint32_t child = self->cases.items[at].first_child; child;
         child = self->cases.items[child].next) {
        effect_id does = self->cases.items[child].does;
        value_id value = state[effect_at(&self->effects, does)->variable];
        uint32_t found = apply_effect(&self->effects, does, value) == NO_VALUE
                             ? 0
                             : find_below(self, child, state);
        if (found) {
            return found;
        }
    }
    return 0;
}

bool find_case(model *self, int move, const value_id *state, transition_span *outcomes) {
    uint32_t found = find_below(self, self->moves.items[move].cases, state);
    *outcomes = found ? outcomes_at(self, found) : (transition_span){0};
    return found != 0;
}

bool take_transition(model *self, const transition *step, value_id *state) {
    FOR_EACH (does, step->effects) {
        value_id *value = &state[effect_at(&self->effects, *does)->variable];
        *value = apply_effect(&self->effects, *does, *value);
        if (*value == NO_VALUE) {
            return false;
        }
    }
    return true;
}
