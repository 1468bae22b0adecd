/* The keys of a map entity, or of the body of a set, create or delete, read once when the VM is
 * made. */
#ifndef VM_DEFINITIONS_H
#define VM_DEFINITIONS_H

#include "vm/format/keys.h"
#include "vm/format/symbols.h"

typedef union {
    int32_t integer; /* or a symbol */
    float real;
    float vector[3];
} ets_value;

typedef struct {
    const ets_key *key;
    const char *text;
    ets_value value;
} ets_field;

/* Bits of ets_definition.allowed_teams; with none, all are allowed. */
enum { ETS_ALLOWS_AXIS = 1, ETS_ALLOWS_ALLIES = 2, ETS_ALLOWS_DISGUISED = 4 };
unsigned ets_read_allowed_teams(const char *text);

typedef struct {
    const ets_pair *pairs;
    int pair_count;
    const ets_field *fields; /* the common keys among the pairs, in order */
    int field_count;
    int class_id;
    ets_symbol description;
    unsigned allowed_teams;
    int line;      /* in the map, or 0 */
    int statement; /* or ETS_NONE */
} ets_definition;

/* Fills in the rest from `pairs` and `pair_count`. */
void ets_read_definition(ets_definition *definition, const ets_script *script, ets_symbols *symbols,
                         ets_arena *arena);

/* A common key, of which the last counts; or NULL. */
const ets_field *ets_field_of(const ets_definition *definition, ets_key_field field);

/* Its value or text; all zero, or NULL, if it is absent. */
ets_value ets_value_of(const ets_definition *definition, ets_key_field field);
const char *ets_text_of(const ets_definition *definition, ets_key_field field);

static inline ets_symbol ets_symbol_of(const ets_definition *definition, ets_key_field field) {
    return ets_value_of(definition, field).integer;
}

/* A key that a class reads for itself: in exact case, and the first counts. Or NULL. */
const char *ets_class_key(const ets_definition *definition, const char *key);
float ets_class_real(const ets_definition *definition, const char *key, float absent);
int32_t ets_class_integer(const ets_definition *definition, const char *key, int32_t absent);

#endif
