/* What the targets for maps ask of a reader's result, before they free it. */
#ifndef FUZZ_MAP_RESULT_H
#define FUZZ_MAP_RESULT_H

#include "tests/fuzz/target.h"
#include "tools/formats/map_file.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#define INPUT_NAME "input"

/* A refusal names the file. Each entity of a map has a line, and fits the game. A size
 * is a usable number. */
static inline void check_map_result(bool read, map_file *file, const diagnostic_list *errors) {
    if (!read) {
        check_refusal(errors, INPUT_NAME);
        assert(file->map.entity_count == 0);
        return;
    }
    assert(file->map.entity_count > 0);
    for (size_t i = 0; i < file->map.entity_count; i++) {
        const ets_map_entity *entity = &file->map.entities[i];
        size_t bytes = 0;
        for (size_t j = 0; j < entity->pair_count; j++) {
            bytes += strlen(entity->pairs[j].key) + strlen(entity->pairs[j].value) + 2;
        }
        assert(entity->line > 0 && bytes <= 2048);
    }
    FOR_EACH (box, file->models) {
        assert(!box->has_points || (is_in_range(box->low) && is_in_range(box->high)));
    }
    map_file_free(file);
}

#endif
