/* Nodes, and sets of states. */
#include "tools/search/nodes.h"

enum {
    FIRST_NODE = 2 * NODE_WORDS,
    FIRST_TABLE_SIZE = 1 << 12,
    LARGEST_MEMORY = 1 << 22,
    MAX_WORDS = 1 << 29,
    WORDS_WORTH_FORGETTING = 1 << 23
};

static void resize_table(diagram *self, size_t size) {
    free(self->table);
    self->table = allocate(size, sizeof *self->table);
    self->table_size = size;
    self->node_count = 0;
    for (node_id id = FIRST_NODE; id < self->words.count;
         id += NODE_WORDS + 2 * node_at(self, id)->count) {
        size_t place = node_at(self, id)->hash & (size - 1);
        while (self->table[place]) {
            place = (place + 1) & (size - 1);
        }
        self->table[place] = id;
        self->node_count++;
    }
}

void grow_memory(diagram *self) {
    remembered *old = self->memory;
    size_t old_size = self->memory_size;
    if (old_size == LARGEST_MEMORY) {
        return;
    }
    self->memory_size = old_size ? 4 * old_size : FIRST_TABLE_SIZE;
    self->memory = allocate(self->memory_size, sizeof *self->memory);
    for (size_t i = 0; i < old_size; i++) {
        if (old[i].a) {
            *slot_for(self, old[i].a, old[i].b, old[i].c) = old[i];
        }
    }
    free(old);
}

diagram *diagram_new(effect_table *effects, digit_list order, bool looks_past_guards,
                     bool (*may_go_on)(void *user), void *user) {
    diagram *self = allocate(1, sizeof *self);
    *self = (diagram){effects,
                      order,
                      allocate(order.count, sizeof(int)),
                      .looks_past_guards = looks_past_guards,
                      .may_go_on = may_go_on,
                      .user = user};
    FOR_EACH (level, order) {
        self->level_of[level->variable] = level->bit ? IN_BITS : (int)(level - order.items);
    }
    /* Neither the empty set nor the end of a path has an edge, and both lie below all levels. */
    for (int word = 0; word < FIRST_NODE; word++) {
        LIST_ADD(self->words, word % NODE_WORDS == 0 ? (uint32_t)order.count : 0);
    }
    resize_table(self, FIRST_TABLE_SIZE);
    grow_memory(self);
    return self;
}

void diagram_free(diagram *self) {
    if (self) {
        free(self->levels.items);
        free(self->spelt.items);
        free(self->level_of);
        free(self->words.items);
        free(self->table);
        free(self->memory);
        free(self->stack.items);
        free(self);
    }
}

void diagram_go_on(diagram *self) {
    self->is_spent = false;
}

size_t diagram_mark(const diagram *self) {
    return self->words.count;
}

void diagram_forget(diagram *self, size_t mark) {
    if (self->words.count - mark > WORDS_WORTH_FORGETTING) {
        self->words.count = mark;
        self->spelt.count = 0;
        memset(self->memory, 0, self->memory_size * sizeof *self->memory);
        resize_table(self, self->table_size);
    }
}

/* The copy's place is left in the `otherwise` of the original, for which a set has no use. */
static state_set copy_set(diagram *self, uint32_t *old_words, state_set set) {
    node *original = (node *)(old_words + set);
    if (set > PATH_END && !original->otherwise) {
        size_t first = self->stack.count;
        for (uint32_t i = 0; i < original->count; i++) {
            push_edge(self, original->edges[i].label,
                      copy_set(self, old_words, original->edges[i].to));
        }
        original->otherwise = make_node(self, original->level, first, NO_MOVES);
    }
    return set > PATH_END ? original->otherwise : set;
}

bool diagram_keep_only(diagram *self, state_set *first, state_set *second) {
    if (self->words.count <= WORDS_WORTH_FORGETTING + FIRST_NODE || self->is_spent) {
        return false;
    }
    SCOPED uint32_t *old_words = self->words.items;
    self->words.capacity = FIRST_NODE;
    self->words.items =
        memcpy(allocate(FIRST_NODE, sizeof *old_words), old_words, FIRST_NODE * sizeof *old_words);
    diagram_forget(self, FIRST_NODE);
    *first = copy_set(self, old_words, *first);
    *second = copy_set(self, old_words, *second);
    return true;
}

size_t diagram_bytes(const diagram *self) {
    return self->words.count >= MAX_WORDS
               ? SIZE_MAX / 2
               : (self->words.count + self->table_size) * sizeof(uint32_t) +
                     self->memory_size * sizeof *self->memory;
}

uint64_t diagram_work(const diagram *self) {
    return self->results + self->edges_made / EDGES_WORTH_A_RESULT;
}

node_id make_node(diagram *self, uint32_t level, size_t first, relation otherwise) {
    uint32_t count = (uint32_t)(self->stack.count - first);
    self->stack.count = first;
    if (count == 0 || self->is_spent) {
        return otherwise;
    }
    self->edges_made += count;
    const node_edge *edges = self->stack.items + first;
    uint64_t mixed = level + ((uint64_t)otherwise << 20);
    for (uint32_t i = 0; i < count; i++) {
        mixed = (mixed ^ mixed >> 29 ^ edges[i].to ^ (uint64_t)edges[i].label << 32) *
                UINT64_C(0x9E3779B97F4A7C15);
    }
    uint32_t hash = (uint32_t)(mixed >> 32);
    size_t place = hash & (self->table_size - 1);
    for (; self->table[place]; place = (place + 1) & (self->table_size - 1)) {
        const node *known = node_at(self, self->table[place]);
        if (known->hash == hash && known->level == level && known->count == count &&
            known->otherwise == otherwise &&
            memcmp(known->edges, edges, count * sizeof *edges) == 0) {
            return self->table[place];
        }
    }
    node_id id = (node_id)self->words.count;
    self->words.count += NODE_WORDS + 2 * (size_t)count;
    self->words.items =
        reserve(self->words.items, &self->words.capacity, self->words.count, sizeof(uint32_t));
    node *made = (node *)(self->words.items + id);
    *made = (node){level, count, hash, otherwise};
    memcpy(made->edges, edges, count * sizeof *edges);
    self->table[place] = id;
    if (2 * ++self->node_count > self->table_size) {
        resize_table(self, 2 * self->table_size);
    }
    return id;
}

/* ---- Single states -------------------------------------------------------------------------- */

static uint32_t label_at(const diagram *self, const digit *level, const value_id *state) {
    const effect_table *table = self->effects;
    value_id value = state[level->variable];
    return level->bit ? (table->number_of(table->user, level->variable, value) & level->bit) != 0
                      : value;
}

state_set set_of_state(diagram *self, const value_id *state) {
    state_set set = PATH_END;
    for (size_t level = self->levels.count; level-- > 0;) {
        size_t first = self->stack.count;
        push_edge(self, label_at(self, &self->levels.items[level], state), set);
        set = make_node(self, (uint32_t)level, first, NO_MOVES);
    }
    return set;
}

state_set set_below(diagram *self, const value_id *ends) {
    state_set set = PATH_END;
    for (size_t level = self->levels.count; level-- > 0;) {
        const digit *holds = &self->levels.items[level];
        size_t first = self->stack.count;
        for (uint32_t label = 0; label < (holds->bit ? 2U : ends[holds->variable]); label++) {
            push_edge(self, label, set);
        }
        set = make_node(self, (uint32_t)level, first, NO_MOVES);
    }
    return set;
}

bool set_has(const diagram *self, state_set set, const value_id *state) {
    for (const digit *level = self->levels.items; set != NO_STATES && set != PATH_END; level++) {
        set = child_of(self, set, label_at(self, level, state));
    }
    return set != NO_STATES;
}

size_t roll(uint64_t *seed, size_t bound) {
    *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (size_t)((*seed >> 32) * bound >> 32);
}

void set_pick(const diagram *self, state_set set, uint64_t *seed, value_id *state) {
    SCOPED uint32_t *numbers = NULL; /* by variable */
    FOR_EACH (level, self->levels) {
        const node *at = node_at(self, set);
        const node_edge *taken = &at->edges[roll(seed, at->count)];
        state[level->variable] = level->bit ? NO_VALUE : (value_id)taken->label;
        if (level->bit) {
            numbers = numbers ? numbers : allocate(self->levels.count, sizeof *numbers);
            numbers[level->variable] |= taken->label ? level->bit : 0;
        }
        set = taken->to;
    }
    for (size_t i = 0; numbers && i < self->levels.count; i++) {
        int variable = self->levels.items[i].variable;
        if (state[variable] == NO_VALUE) {
            state[variable] =
                self->effects->value_for(self->effects->user, variable, numbers[variable]);
        }
    }
}

typedef struct {
    byte_pool nodes;
    LIST(double) sizes;
} counted_sets;

static double count_states(const diagram *self, state_set set, counted_sets *counted) {
    uint32_t number = byte_pool_add(&counted->nodes, &set, sizeof set);
    if (number == counted->sizes.count) {
        LIST_ADD(counted->sizes, 0);
        double size = set == PATH_END;
        for (uint32_t i = 0; i < node_at(self, set)->count; i++) {
            size += count_states(self, node_at(self, set)->edges[i].to, counted);
        }
        counted->sizes.items[number] = size;
    }
    return counted->sizes.items[number];
}

double set_size(const diagram *self, state_set set) {
    counted_sets counted = {0};
    double size = count_states(self, set, &counted);
    byte_pool_free(&counted.nodes);
    free(counted.sizes.items);
    return size;
}

/* ---- Two sets ------------------------------------------------------------------------------- */

static state_set combine(diagram *self, uint32_t how, state_set a, state_set b) {
    if (a == b || a == NO_STATES || b == NO_STATES) {
        return how == UNION ? (a ? a : b) : (how == COMMON) == (a == b) ? a : NO_STATES;
    }
    bool swaps = how != WITHOUT && a > b;
    remembered asked = {swaps ? b : a, swaps ? a : b, OF_TWO | how};
    if (recall(self, &asked)) {
        return asked.result;
    }
    static const node_edge past_the_last = {UINT32_MAX, NO_STATES};
    size_t first = self->stack.count;
    uint32_t count_a = node_at(self, a)->count;
    uint32_t count_b = node_at(self, b)->count;
    for (uint32_t i = 0, j = 0; i < count_a || (how == UNION && j < count_b);) {
        node_edge of_a = i < count_a ? node_at(self, a)->edges[i] : past_the_last;
        node_edge of_b = j < count_b ? node_at(self, b)->edges[j] : past_the_last;
        i += of_a.label <= of_b.label;
        j += of_b.label <= of_a.label;
        if (of_a.label == of_b.label) {
            push_edge(self, of_a.label, combine(self, how, of_a.to, of_b.to));
        } else if (of_a.label < of_b.label ? how != COMMON : how == UNION) {
            node_edge alone = of_a.label < of_b.label ? of_a : of_b;
            push_edge(self, alone.label, alone.to);
        }
    }
    return remember(self, asked, make_set(self, first, a));
}

state_set set_union(diagram *self, state_set a, state_set b) {
    return combine(self, UNION, a, b);
}

state_set set_common(diagram *self, state_set a, state_set b) {
    return combine(self, COMMON, a, b);
}

state_set set_without(diagram *self, state_set a, state_set b) {
    return combine(self, WITHOUT, a, b);
}
