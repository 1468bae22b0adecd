#include "tools/search/effects.h"

effect_id effect_of(effect_table *table, effect does) {
    effect_id id = byte_pool_add(&table->index, &does, sizeof does);
    if (id == table->known.count) {
        LIST_ADD(table->known, (known_effect){does});
    }
    return id;
}

value_id work_out_effect(effect_table *table, effect_id id, value_id value) {
    known_effect *known = &table->known.items[id];
    value_id result = table->work_out(table->user, &known->does, value);
    while (known->results.count <= value) {
        LIST_ADD(known->results, UNKNOWN_VALUE);
        table->operands.bytes += sizeof(value_id);
    }
    bool is_replaced = result != NO_VALUE && known->does.written != NO_VALUE;
    return known->results.items[value] = is_replaced ? known->does.written : result;
}

void effects_free(effect_table *table) {
    FOR_EACH (known, table->known) {
        free(known->results.items);
    }
    free(table->known.items);
    byte_pool_free(&table->index);
    byte_pool_free(&table->operands);
}
