/* Where the moves of a relation lead.
 *
 * To follow moves for as long as they lead anywhere new, a set is saturated from the bottom up: a
 * node is finished once the moves that begin at its level or below add nothing to it. So what
 * happens among a few entities is worked out once, whatever the others do.
 *
 * With `looks_past_guards`, a move that only looks at a level counts as beginning below it, under
 * the values that let it pass. Otherwise every move that asks "are all done?" would begin at the
 * top. The price is that a set must be saturated again when the moves that it may make change. */
#include "tools/search/nodes.h"

/* ---- The moves that fit a value ------------------------------------------------------------- */

typedef struct {
    relation moves;
    uint32_t next;
    value_id value, result;
    relation rest;
} fitting_moves;

static fitting_moves moves_at(const diagram *self, relation moves, uint32_t level, uint32_t value) {
    return (fitting_moves){node_at(self, moves)->level == level ? moves : NO_MOVES, 0,
                           (value_id)value};
}

static bool next_move(diagram *self, fitting_moves *each) {
    const node *at = node_at(self, each->moves);
    while (each->next < at->count) {
        uint32_t needed = value_needed(self, at->edges[each->next].label);
        if (needed > each->value + 1U) {
            return false;
        }
        if (needed > 0 && needed <= each->value) {
            for (uint32_t end = at->count; each->next < end;) {
                uint32_t middle = (each->next + end) / 2;
                bool is_before = value_needed(self, at->edges[middle].label) <= each->value;
                *(is_before ? &each->next : &end) = middle + is_before;
            }
            continue;
        }
        node_edge taken = at->edges[each->next++];
        each->result = apply_effect(self->effects, taken.label, each->value);
        each->rest = taken.to;
        if (each->result != NO_VALUE) {
            return true;
        }
    }
    return false;
}

/* The same, but only those that count as beginning at the level. */
static bool next_beginning(diagram *self, fitting_moves *each) {
    while (next_move(self, each)) {
        if (each->result != each->value || !self->looks_past_guards) {
            return true;
        }
    }
    return false;
}

/* Without those that plainly change nothing. */
static relation changing_moves(diagram *self, relation moves) {
    if (moves == NO_MOVES || moves == PATH_END) {
        return NO_MOVES;
    }
    remembered asked = {moves, 0, OF_TWO | CHANGING};
    if (recall(self, &asked)) {
        return asked.result;
    }
    relation otherwise = changing_moves(self, node_at(self, moves)->otherwise);
    size_t first = self->stack.count;
    for (uint32_t i = 0; i < node_at(self, moves)->count; i++) {
        node_edge taken = node_at(self, moves)->edges[i];
        bool only_looks = is_only_a_guard(effect_at(self->effects, taken.label));
        push_edge(self, taken.label, only_looks ? changing_moves(self, taken.to) : taken.to);
    }
    return remember(self, asked, make_node(self, node_at(self, moves)->level, first, otherwise));
}

/* The other moves, as far as they lie below the level. Each relation that this gives
 * has results of its own to work out, so it has only those that may change anything. */
static relation staying_at(diagram *self, relation moves, uint32_t level, uint32_t value) {
    if (node_at(self, moves)->level != level || !self->looks_past_guards) {
        return below(self, moves, level);
    }
    remembered asked = {moves, value, OF_TWO | STAYING};
    if (recall(self, &asked)) {
        return asked.result;
    }
    relation rest = below(self, moves, level);
    for (fitting_moves each = moves_at(self, moves, level, value); next_move(self, &each);) {
        rest = each.result == value ? either(self, rest, changing_moves(self, each.rest)) : rest;
    }
    return remember(self, asked, rest);
}

state_set set_unmoved(diagram *self, state_set set, relation moves) {
    if (set == NO_STATES || moves == NO_MOVES || moves == PATH_END) {
        return moves == NO_MOVES ? set : NO_STATES;
    }
    remembered asked = {set, moves, OF_TWO | UNMOVED};
    if (recall(self, &asked)) {
        return asked.result;
    }
    uint32_t level = node_at(self, set)->level;
    size_t first = self->stack.count;
    for (uint32_t i = 0; i < node_at(self, set)->count; i++) {
        node_edge left = node_at(self, set)->edges[i];
        relation rest = below(self, moves, level);
        for (fitting_moves each = moves_at(self, moves, level, left.label);
             next_move(self, &each);) {
            rest = either(self, rest, each.rest);
        }
        push_edge(self, left.label, set_unmoved(self, left.to, rest));
    }
    return remember(self, asked, make_set(self, first, set));
}

state_set set_moved(diagram *self, state_set set, relation moves) {
    return set_without(self, set, set_unmoved(self, set, moves));
}

/* ---- Forwards ------------------------------------------------------------------------------- */

/* On the stack, it marks an edge whose moves have been followed since it last grew. */
#define IS_FOLLOWED (UINT32_C(1) << 31)

/* Adds to the edges from `first` on. Returns whether they have grown. */
static bool add_edge(diagram *self, size_t first, uint32_t value, state_set set) {
    if (set == NO_STATES) {
        return false;
    }
    if (self->stack.count == first || self->stack.items[self->stack.count - 1].label < value) {
        push_edge(self, value, set);
        return true;
    }
    size_t place = first + place_of_label(self->stack.items + first,
                                          (uint32_t)(self->stack.count - first), value);
    if (self->stack.items[place].label == value) {
        state_set known = self->stack.items[place].to & ~IS_FOLLOWED;
        set = set_union(self, known, set);
        self->stack.items[place].to = set == known ? self->stack.items[place].to : set;
        return set != known;
    }
    push_edge(self, value, set);
    node_edge *edges = self->stack.items;
    memmove(edges + place + 1, edges + place, (self->stack.count - 1 - place) * sizeof *edges);
    edges[place] = (node_edge){value, set};
    return true;
}

static state_set step_forward(diagram *self, state_set set, relation moves, relation all,
                              bool is_saturated);

/* Adds where the rest of some moves lead from an edge, which they leave with `value`. */
static inline bool follow_edge(diagram *self, size_t first, uint32_t level, node_edge from,
                               uint32_t value, relation rest, relation all, bool is_saturated) {
    if (rest == NO_MOVES) {
        return false;
    }
    relation lower = staying_at(self, all, level, value);
    is_saturated =
        is_saturated && (value == from.label || lower == staying_at(self, all, level, from.label));
    return add_edge(self, first, value, step_forward(self, from.to, rest, lower, is_saturated));
}

/* Makes a node of the edges from `first` on, which are saturated, by saturating it in its turn. */
static state_set saturate_edges(diagram *self, state_set origin, size_t first, relation all) {
    uint32_t level = node_at(self, origin)->level;
    for (bool has_grown = node_at(self, all)->level == level; has_grown && !self->is_spent;) {
        has_grown = false;
        for (size_t i = first; i < self->stack.count; i++) {
            node_edge from = self->stack.items[i];
            self->stack.items[i].to |= IS_FOLLOWED;
            for (fitting_moves each = moves_at(self, all, level, from.label);
                 !(from.to & IS_FOLLOWED) && next_beginning(self, &each);) {
                has_grown |=
                    follow_edge(self, first, level, from, each.result, each.rest, all, true);
            }
        }
    }
    for (size_t i = first; i < self->stack.count; i++) {
        self->stack.items[i].to &= ~IS_FOLLOWED;
    }
    return make_set(self, first, origin);
}

/* Makes one of `moves` in a set, and saturates the result with `all`. That is quicker if the set is
 * known to be saturated. */
static state_set step_forward(diagram *self, state_set set, relation moves, relation all,
                              bool is_saturated) {
    if (set == NO_STATES || moves == NO_MOVES) {
        return NO_STATES;
    }
    if (moves == PATH_END) {
        return is_saturated ? set : set_reached(self, set, all);
    }
    remembered asked = {set, moves, OF_FORWARD | all};
    if (recall(self, &asked)) {
        return asked.result;
    }
    uint32_t level = node_at(self, set)->level;
    size_t first = self->stack.count;
    for (uint32_t i = 0; i < node_at(self, set)->count; i++) {
        node_edge from = node_at(self, set)->edges[i];
        for (fitting_moves each = moves_at(self, moves, level, from.label);
             next_move(self, &each);) {
            follow_edge(self, first, level, from, each.result, each.rest, all, is_saturated);
        }
        follow_edge(self, first, level, from, from.label, below(self, moves, level), all,
                    is_saturated);
    }
    return remember(self, asked, saturate_edges(self, set, first, all));
}

state_set set_after(diagram *self, state_set set, relation moves) {
    return step_forward(self, set, moves, NO_MOVES, true);
}

state_set set_reached(diagram *self, state_set set, relation moves) {
    if (set == NO_STATES || moves == NO_MOVES || moves == PATH_END) {
        return set;
    }
    remembered asked = {set, moves, OF_TWO | REACHED};
    if (recall(self, &asked)) {
        return asked.result;
    }
    uint32_t level = node_at(self, set)->level;
    size_t first = self->stack.count;
    for (uint32_t i = 0; i < node_at(self, set)->count; i++) {
        node_edge from = node_at(self, set)->edges[i];
        push_edge(self, from.label,
                  set_reached(self, from.to, staying_at(self, moves, level, from.label)));
    }
    return remember(self, asked, saturate_edges(self, set, first, moves));
}

/* ---- Backwards ------------------------------------------------------------------------------ */

state_set set_before(diagram *self, state_set set, state_set within, relation moves) {
    if (set == NO_STATES || within == NO_STATES || moves == NO_MOVES || moves == PATH_END) {
        return moves == PATH_END ? set_common(self, set, within) : NO_STATES;
    }
    remembered asked = {set, within, OF_BEFORE | moves};
    if (recall(self, &asked)) {
        return asked.result;
    }
    uint32_t level = node_at(self, set)->level;
    size_t first = self->stack.count;
    for (uint32_t i = 0; i < node_at(self, within)->count; i++) {
        node_edge from = node_at(self, within)->edges[i];
        state_set found =
            set_before(self, child_of(self, set, from.label), from.to, below(self, moves, level));
        for (fitting_moves each = moves_at(self, moves, level, from.label);
             found != from.to && next_move(self, &each);) {
            found =
                set_union(self, found,
                          set_before(self, child_of(self, set, each.result), from.to, each.rest));
        }
        push_edge(self, from.label, found);
    }
    return remember(self, asked, make_set(self, first, within));
}

/* The stack has an edge for each of `within`, from `first` on, with what is known to reach the set.
 * Returns whether that of one value has grown. */
static bool step_back(diagram *self, size_t first, state_set within, uint32_t place,
                      relation moves) {
    uint32_t level = node_at(self, within)->level;
    uint32_t count = node_at(self, within)->count;
    node_edge from = node_at(self, within)->edges[place];
    state_set known = self->stack.items[first + place].to;
    state_set found = known;
    for (fitting_moves each = moves_at(self, moves, level, from.label);
         found != from.to && next_beginning(self, &each);) {
        size_t target = first + place_of_label(self->stack.items + first, count, each.result);
        if (target < first + count && self->stack.items[target].label == each.result) {
            found = set_union(self, found,
                              set_before(self, self->stack.items[target].to, from.to, each.rest));
        }
    }
    if (found != known) {
        found = set_reaching(self, found, from.to, staying_at(self, moves, level, from.label));
        self->stack.items[first + place].to = found;
    }
    return found != known;
}

state_set set_reaching(diagram *self, state_set set, state_set within, relation moves) {
    if (set == NO_STATES || set == within || moves == NO_MOVES || moves == PATH_END) {
        return set;
    }
    remembered asked = {set, within, OF_REACHING | moves};
    if (recall(self, &asked)) {
        return asked.result;
    }
    uint32_t level = node_at(self, within)->level;
    uint32_t count = node_at(self, within)->count;
    size_t first = self->stack.count;
    for (uint32_t i = 0; i < count; i++) {
        node_edge from = node_at(self, within)->edges[i];
        state_set found = set_reaching(self, child_of(self, set, from.label), from.to,
                                       staying_at(self, moves, level, from.label));
        LIST_ADD(self->stack, (node_edge){from.label, found});
    }
    /* Later values tend to come later in a round, so the first sweep goes from the last. */
    for (bool has_grown = node_at(self, moves)->level == level, is_backwards = true;
         has_grown && !self->is_spent; is_backwards = !is_backwards) {
        has_grown = false;
        for (uint32_t i = 0; i < count; i++) {
            has_grown |= step_back(self, first, within, is_backwards ? count - 1 - i : i, moves);
        }
    }
    self->stack.count = first;
    for (uint32_t i = 0; i < count; i++) {
        push_edge(self, self->stack.items[first + i].label, self->stack.items[first + i].to);
    }
    return remember(self, asked, make_set(self, first, within));
}
