/* Loads a script and its entities from memory. */
#ifndef TESTS_FUZZ_LOAD_H
#define TESTS_FUZZ_LOAD_H

#include <assert.h>

#include "tools/load/loaded_map.h"

/* Without `entities` there is no map. Of `header`, only the cvars and the classes count. */
static inline bool load_texts(loaded_map *loaded, const char *script, const char *entities,
                              round_setup header) {
    char name[] = "input.script";
    file_hold(name, script, strlen(script));
    file_hold("input.ent", entities, entities ? strlen(entities) : 0);
    round_setup setup = {name,
                         .no_map = !entities,
                         .cvars = {header.cvars.items, header.cvars.count},
                         .hints = {header.hints.items, header.hints.count},
                         .has_dialect = true,
                         .dialect = header.dialect};
    return load_map(loaded, &setup, (surroundings){0}, NULL);
}

#endif
