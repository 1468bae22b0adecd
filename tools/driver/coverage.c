#include "tools/driver/coverage.h"

#include "tools/base/words.h"
#include "tools/files/folder.h"

bool *coverage_flags(coverage *self, const loaded_map *loaded) {
    size_t count = (size_t)loaded->tree->handler_count;
    SCOPED char *file = file_identity(loaded->script_file);
    SCOPED char *key = format_text("%zu %s", count, file);
    size_t known = (size_t)pool_add(&self->keys, key);
    if (known < self->count) {
        return self->items[known].reached;
    }
    covered_script added = {copy_text(loaded->script_file), .lines = allocate(count, sizeof(int)),
                            .reached = allocate(count, sizeof(bool))};
    for (int i = 0; i < (int)count; i++) {
        LIST_ADD(added.names, handler_name(loaded->script, i));
        added.lines[i] = handler_line(loaded->script, i);
    }
    return LIST_ADD(*self, added).reached;
}

void coverage_free(coverage *self) {
    FOR_EACH (each, *self) {
        string_list_free(&each->names);
        free(each->file);
        free(each->lines);
        free(each->reached);
    }
    free(self->items);
    pool_free(&self->keys);
}
