/* The inside of a diagram. Nodes lie in one array that may move, and are known by their place in
 * it. A node is built from the edges on top of a stack. */
#ifndef TOOLS_SEARCH_NODES_H
#define TOOLS_SEARCH_NODES_H

#include "tools/search/diagram.h"

typedef uint32_t node_id;

typedef struct {
    uint32_t label; /* a value, or an effect */
    node_id to;
} node_edge;

typedef struct {
    uint32_t level, count, hash;
    relation otherwise;
    node_edge edges[]; /* by value; in a relation, first the effects that are not for one value */
} node;

enum {
    NODE_WORDS = sizeof(node) / sizeof(uint32_t),
    PATH_END = NODE_WORDS,
    IN_BITS = -1,
    EDGES_WORTH_A_RESULT = 8
};

/* The third number of a remembered result has one of these in its top bits. */
#define OF_FORWARD (UINT32_C(0) << 30)
#define OF_BEFORE (UINT32_C(1) << 30)
#define OF_REACHING (UINT32_C(2) << 30)
#define OF_TWO (UINT32_C(3) << 30)
enum { UNION, COMMON, WITHOUT, UNMOVED, REACHED, EITHER, BOTH, STAYING, CHANGING };

typedef struct {
    uint32_t a, b, c;
    node_id result;
} remembered;

struct diagram {
    effect_table *effects;
    digit_list levels;
    int *level_of; /* by variable; IN_BITS if it has several */
    LIST(relation)
    spelt; /* by effect on such a one: 1 + what it does to them, once that is known */

    LIST(uint32_t) words;
    node_id *table;
    size_t table_size, node_count;
    remembered *memory; /* forgets at will */
    size_t memory_size;
    LIST(node_edge) stack;

    uint64_t results, edges_made, next_asking;
    bool looks_past_guards, is_spent;
    bool (*may_go_on)(void *user);
    void *user;
};

static inline const node *node_at(const diagram *self, node_id id) {
    return (const node *)(self->words.items + id);
}

static inline void push_edge(diagram *self, uint32_t label, node_id to) {
    if (to != NO_STATES) {
        if (self->stack.count == self->stack.capacity) {
            self->stack.items = reserve(self->stack.items, &self->stack.capacity,
                                        self->stack.count + 1, sizeof(node_edge));
        }
        self->stack.items[self->stack.count++] = (node_edge){label, to};
    }
}

/* Takes the edges from `first` on off the stack. */
node_id make_node(diagram *self, uint32_t level, size_t first, relation otherwise);

/* The same for a set. Often that is `likely`, and then it need not be looked up. */
static inline state_set make_set(diagram *self, size_t first, state_set likely) {
    const node *at = node_at(self, likely);
    if (at->count == self->stack.count - first &&
        memcmp(at->edges, self->stack.items + first, at->count * sizeof *at->edges) == 0) {
        self->stack.count = first;
        return likely;
    }
    return make_node(self, at->level, first, NO_MOVES);
}

/* The place of the first edge whose label is at least `label`. */
static inline uint32_t place_of_label(const node_edge *edges, uint32_t count, uint32_t label) {
    uint32_t low = 0;
    while (low < count) {
        uint32_t middle = (low + count) / 2;
        *(edges[middle].label < label ? &low : &count) = middle + (edges[middle].label < label);
    }
    return low;
}

static inline state_set child_of(const diagram *self, state_set set, uint32_t value) {
    const node *at = node_at(self, set);
    uint32_t place = place_of_label(at->edges, at->count, value);
    return place < at->count && at->edges[place].label == value ? at->edges[place].to : NO_STATES;
}

/* A relation's edges are sorted by this, and then by their effect. */
static inline uint32_t value_needed(const diagram *self, effect_id id) {
    const effect *does = effect_at(self->effects, id);
    return does->kind == FOR_ONE_VALUE ? does->operand + 1 : 0;
}

/* The moves that leave the variable of a level alone. */
static inline relation below(const diagram *self, relation moves, uint32_t level) {
    return node_at(self, moves)->level == level ? node_at(self, moves)->otherwise : moves;
}

static inline remembered *slot_for(const diagram *self, uint32_t a, uint32_t b, uint32_t c) {
    uint64_t mixed = (a * UINT64_C(0x9E3779B97F4A7C15) + b) * UINT64_C(0xBF58476D1CE4E5B9);
    mixed = (mixed + c) * UINT64_C(0x94D049BB133111EB);
    return &self->memory[(mixed >> 32) & (self->memory_size - 1)];
}

void grow_memory(diagram *self);

/* Gives the result if it is known, or if there is no going on. */
static inline bool recall(diagram *self, remembered *asked) {
    enum { WORK_BETWEEN_ASKING = 1 << 12 };
    const remembered *slot = slot_for(self, asked->a, asked->b, asked->c);
    if (slot->a == asked->a && slot->b == asked->b && slot->c == asked->c) {
        asked->result = slot->result;
        return true;
    }
    if (++self->results + self->edges_made / EDGES_WORTH_A_RESULT >= self->next_asking &&
        !self->is_spent) {
        self->next_asking = diagram_work(self) + WORK_BETWEEN_ASKING;
        self->is_spent = !self->may_go_on(self->user);
        if (self->results > self->memory_size) {
            grow_memory(self);
        }
    }
    return self->is_spent;
}

static inline node_id remember(diagram *self, remembered asked, node_id result) {
    asked.result = result;
    if (!self->is_spent) {
        *slot_for(self, asked.a, asked.b, asked.c) = asked;
    }
    return result;
}

#endif
