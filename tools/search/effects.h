/* The values that each variable has been seen to take, and what moves do to them. */
#ifndef TOOLS_SEARCH_EFFECTS_H
#define TOOLS_SEARCH_EFFECTS_H

#include "tools/base/byte_pool.h"

/* A variable's values are numbered as they come. A state is one for each variable. */
typedef uint16_t value_id;
enum { NO_VALUE = UINT16_MAX, UNKNOWN_VALUE = UINT16_MAX - 1, MAX_VALUES = UINT16_MAX - 1 };

typedef enum {
    FOR_ANY_VALUE,
    FOR_ONE_VALUE, /* operand: that value */
    FOR_A_CLASS,   /* operand: from ets_model_class or guard_on_stage */
    BY_CELL_STEPS, /* operand: an array of ets_cell_step */
    BY_ZONE_STEP,  /* operand: a zone_step */
} effect_kind;

/* What a move needs of one variable, and what it leaves there. */
typedef struct {
    uint32_t variable, operand;
    uint16_t kind;
    value_id written; /* or NO_VALUE, for what the steps leave */
} effect;

/* Whether it plainly leaves the value as it is. */
static inline bool is_only_a_guard(const effect *does) {
    return does->kind == FOR_ONE_VALUE ? does->written == does->operand
                                       : does->kind == FOR_A_CLASS && does->written == NO_VALUE;
}

typedef uint32_t effect_id;

typedef struct {
    effect does;
    LIST(value_id) results; /* by value, as far as they have been asked for */
} known_effect;

typedef struct {
    LIST(known_effect) known;
    byte_pool index, operands;
    /* What one of the last three kinds makes of a value, before any write; or NO_VALUE. */
    value_id (*work_out)(void *user, const effect *does, value_id value);
    /* These are for a variable whose values are numbers. The last fails as the first does. */
    uint32_t (*number_of)(void *user, int variable, value_id value);
    value_id (*value_for)(void *user, int variable, uint32_t number);
    bool (*take_steps)(void *user, const effect *does, uint32_t *number);
    void *user;
} effect_table;

effect_id effect_of(effect_table *table, effect does);
void effects_free(effect_table *table);
value_id work_out_effect(effect_table *table, effect_id id, value_id value);

static inline const effect *effect_at(const effect_table *table, effect_id id) {
    return &table->known.items[id].does;
}

/* The new value, or NO_VALUE if the move needs another. */
static inline value_id apply_effect(effect_table *table, effect_id id, value_id value) {
    const known_effect *known = &table->known.items[id];
    if (known->does.kind == FOR_ONE_VALUE) {
        return value == known->does.operand ? known->does.written : NO_VALUE;
    }
    if (known->does.kind == FOR_ANY_VALUE) {
        return known->does.written;
    }
    return value < known->results.count && known->results.items[value] != UNKNOWN_VALUE
               ? known->results.items[value]
               : work_out_effect(table, id, value);
}

#endif
