/* Makes a relation of some moves. */
#include "tools/search/nodes.h"

/* ---- Two relations --- */

static uint64_t rank_of(const diagram *self, relation moves, uint32_t level, uint32_t place) {
    const node *at = node_at(self, moves);
    return at->level == level && place < at->count
               ? (uint64_t)value_needed(self, at->edges[place].label) << 32 | at->edges[place].label
               : UINT64_MAX;
}

relation either(diagram *self, relation a, relation b) {
    if (a == b || a == NO_MOVES || b == NO_MOVES) {
        return a ? a : b;
    }
    remembered asked = {a, b, OF_TWO | EITHER};
    if (recall(self, &asked)) {
        return asked.result;
    }
    uint32_t level =
        node_at(self, node_at(self, a)->level < node_at(self, b)->level ? a : b)->level;
    relation otherwise = either(self, below(self, a, level), below(self, b, level));
    size_t first = self->stack.count;
    for (uint32_t i = 0, j = 0;;) {
        uint64_t of_a = rank_of(self, a, level, i);
        uint64_t of_b = rank_of(self, b, level, j);
        if (of_a == UINT64_MAX && of_b == UINT64_MAX) {
            return remember(self, asked, make_node(self, level, first, otherwise));
        }
        relation rest_of_a = of_a <= of_b ? node_at(self, a)->edges[i++].to : NO_MOVES;
        relation rest_of_b = of_b <= of_a ? node_at(self, b)->edges[j++].to : NO_MOVES;
        push_edge(self, (uint32_t)(of_a < of_b ? of_a : of_b), either(self, rest_of_a, rest_of_b));
    }
}

/* A move of each, made as one. They have no level in common. */
static relation both(diagram *self, relation a, relation b) {
    if (node_at(self, a)->level > node_at(self, b)->level) {
        return both(self, b, a);
    }
    if (b == NO_MOVES || b == PATH_END) {
        return b == PATH_END ? a : NO_MOVES;
    }
    remembered asked = {a, b, OF_TWO | BOTH};
    if (recall(self, &asked)) {
        return asked.result;
    }
    relation otherwise = both(self, node_at(self, a)->otherwise, b);
    size_t first = self->stack.count;
    for (uint32_t i = 0; i < node_at(self, a)->count; i++) {
        node_edge taken = node_at(self, a)->edges[i];
        push_edge(self, taken.label, both(self, taken.to, b));
    }
    return remember(self, asked, make_node(self, node_at(self, a)->level, first, otherwise));
}

/* ---- An effect, bit by bit --- */

typedef struct {
    effect does;
    uint32_t needed, written; /* as numbers, if it has them */
    int count;
    uint32_t levels[MAX_BITS_OF_A_VARIABLE];
} spelling;

static void push_bit(diagram *self, const spelling *whole, bool before, bool after, relation rest) {
    push_edge(
        self,
        effect_of(self->effects, (effect){whole->does.variable, before, FOR_ONE_VALUE, after}),
        rest);
}

/* Tries every number that has `number` in the bits above. What becomes of a bit depends on no
 * other, so one `result` stands for all. */
static relation spell(diagram *self, const spelling *whole, int place, uint32_t number,
                      uint32_t *result) {
    const effect *does = &whole->does;
    if (place == whole->count) {
        bool fits = does->kind != BY_CELL_STEPS ||
                    self->effects->take_steps(self->effects->user, does, &number);
        *result = does->written == NO_VALUE ? number : whole->written;
        return fits ? PATH_END : NO_MOVES;
    }
    uint32_t bit = self->levels.items[whole->levels[place]].bit;
    relation rests[2] = {NO_MOVES, NO_MOVES};
    uint32_t results[2] = {0, 0};
    for (int is_set = 0; is_set < 2; is_set++) {
        if (does->kind == FOR_ANY_VALUE && is_set) {
            rests[1] = rests[0];
            results[1] = results[0];
        } else if (does->kind != FOR_ONE_VALUE || ((whole->needed & bit) != 0) == is_set) {
            rests[is_set] =
                spell(self, whole, place + 1, is_set ? number | bit : number, &results[is_set]);
        }
    }
    *result = results[rests[0] == NO_MOVES];
    if (rests[0] == rests[1] && (!rests[0] || (results[1] & ~results[0] & bit))) {
        return rests[0];
    }
    size_t first = self->stack.count;
    push_bit(self, whole, false, results[0] & bit, rests[0]);
    push_bit(self, whole, true, results[1] & bit, rests[1]);
    return make_node(self, whole->levels[place], first, NO_MOVES);
}

static relation relation_on_bits(diagram *self, effect_id id) {
    while (self->spelt.count <= id) {
        LIST_ADD(self->spelt, 0);
    }
    if (self->spelt.items[id]) {
        return self->spelt.items[id] - 1;
    }
    const effect_table *table = self->effects;
    effect does = *effect_at(table, id);
    int variable = (int)does.variable;
    spelling whole = {
        does,
        does.kind == FOR_ONE_VALUE ? table->number_of(table->user, variable, (value_id)does.operand)
                                   : 0,
        does.written == NO_VALUE ? 0 : table->number_of(table->user, variable, does.written)};
    FOR_EACH (level, self->levels) {
        if (level->variable == variable) {
            whole.levels[whole.count++] = (uint32_t)(level - self->levels.items);
        }
    }
    relation made = spell(self, &whole, 0, 0, &(uint32_t){0});
    self->spelt.items[id] = self->is_spent ? 0 : made + 1;
    return made;
}

/* ---- Many moves ----------------------------------------------------------------------------- */

/* An effect, in a number that sorts as a relation's nodes and edges do. Those on bits come first.
 * Lists end with END_OF_KEYS. */
typedef uint64_t effect_key;
#define END_OF_KEYS UINT64_MAX
enum { LEVEL_SHIFT = 46, VALUE_SHIFT = 29, OF_BITS = 0, FIRST_LEVEL = 1 };

static effect_key key_of(const diagram *self, effect_id id) {
    int level = self->level_of[effect_at(self->effects, id)->variable];
    return (uint64_t)(level == IN_BITS ? OF_BITS : FIRST_LEVEL + level) << LEVEL_SHIFT |
           (uint64_t)value_needed(self, id) << VALUE_SHIFT | id;
}

static int compare_lists(const void *a, const void *b) {
    const effect_key *first = *(const effect_key *const *)a;
    const effect_key *second = *(const effect_key *const *)b;
    for (; *first == *second && *first != END_OF_KEYS; first++) {
        second++;
    }
    return (*first > *second) - (*first < *second);
}

/* The lists are sorted, and alike up to `depth`. */
static relation build(diagram *self, const effect_key *const *lists, size_t count, size_t depth) {
    relation built = NO_MOVES;
    for (; count > 0 && lists[count - 1][depth] == END_OF_KEYS; count--) {
        built = PATH_END;
    }
    while (count > 0) {
        uint64_t level = lists[count - 1][depth] >> LEVEL_SHIFT;
        size_t from = count;
        while (from > 0 && lists[from - 1][depth] >> LEVEL_SHIFT == level) {
            from--;
        }
        size_t first = self->stack.count;
        for (size_t i = from, end = from; i < count; i = end) {
            effect_key key = lists[i][depth];
            while (end < count && lists[end][depth] == key) {
                end++;
            }
            effect_id id = (effect_id)(key & ((UINT64_C(1) << VALUE_SHIFT) - 1));
            relation rest = build(self, lists + i, end - i, depth + 1);
            if (level == OF_BITS) {
                built = either(self, built, both(self, relation_on_bits(self, id), rest));
            } else {
                push_edge(self, id, rest);
            }
        }
        built = make_node(self, (uint32_t)level - FIRST_LEVEL, first, built);
        count = from;
    }
    return built;
}

/* Returns where the list ends. */
static effect_key *write_keys(const diagram *self, effect_list move, effect_key *list) {
    size_t count = 0;
    FOR_EACH (id, move) {
        effect_key key = key_of(self, *id);
        size_t place = count++;
        for (; place > 0 && list[place - 1] > key; place--) {
            list[place] = list[place - 1];
        }
        list[place] = key;
    }
    list[count] = END_OF_KEYS;
    return list + count + 1;
}

relation relation_of(diagram *self, const effect_list *moves, size_t count) {
    size_t total = 1;
    for (size_t i = 0; i < count; i++) {
        total += moves[i].count + 1;
    }
    SCOPED effect_key *keys = allocate(total, sizeof *keys);
    SCOPED const effect_key **lists = allocate(count + 1, sizeof *lists);
    effect_key *list = keys;
    for (size_t i = 0; i < count; i++) {
        lists[i] = list;
        list = write_keys(self, moves[i], list);
    }
    qsort((void *)lists, count, sizeof *lists, compare_lists);
    return build(self, lists, count, 0);
}
