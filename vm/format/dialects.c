#include "vm/format/dialects.h"

const ets_dialect_row ets_dialects[ETS_DIALECT_COUNT] = {
#define UNPACK(...) __VA_ARGS__
#define DIALECT(id, facts, ...) [ETS_##id] = {{UNPACK facts}, __VA_ARGS__},
#include "vm/format/dialects.def"
};

const ets_dialect_facts *ets_facts_of(ets_dialect dialect) {
    return &ets_dialects[dialect].facts;
}
