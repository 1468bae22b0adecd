/* Entity text, `{ "key" "value" ... }` repeated: the first lump of a BSP, and the whole of a .ent.
 */
#include "tools/formats/map_builder.h"

static bool read_entity(map_builder *builder) {
    while (tokens_next(&builder->tokens)) {
        if (builder->tokens.text[0] == '}') {
            return map_keep_entity(builder);
        }
        if (!map_read_pair(builder)) {
            return false;
        }
    }
    return map_fail_unclosed(builder);
}

bool map_file_from_entity_text(const char *name, const char *bytes, size_t length, map_file *file,
                               diagnostic_list *errors) {
    map_builder builder = {.file = file, .errors = errors};
    return map_build(&builder, name, bytes, length, read_entity);
}
