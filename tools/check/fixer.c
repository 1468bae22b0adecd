#include "tools/check/fixer.h"

#include "tools/base/lines.h"
#include "tools/check/checker.h"

enum { MAX_PASSES = 8 /* One fix may uncover the next. */ };

typedef struct {
    fix_listener *on_fixed;
    diagnostic_list *errors;
    int made;
    string_pool unwritable;
} fixer;

static size_t offset_of(const ets_tree *tree, const diagnostic *found) {
    return (size_t)(found->fix_place.source - tree->text) + (size_t)found->fix_place.column - 1;
}

static int order_by_place(const void *a, const void *b) {
    const source_place *first = &((const diagnostic *)a)->fix_place;
    const source_place *second = &((const diagnostic *)b)->fix_place;
    return first->line != second->line ? first->line - second->line
                                       : first->column - second->column;
}

/* A new line gets the file's line end, and the indentation of the line that it was part of. */
static void add_fix(text_buffer *text, const diagnostic *found, const char *line_end) {
    if (strcmp(found->fix, "\n") == 0) {
        const char *line = found->fix_place.source;
        text_printf(text, "%s%.*s", line_end, (int)strspn(line, " \t"), line);
    } else {
        text_add(text, found->fix);
    }
}

/* Of two fixes at one place, the second is left for the next pass. */
static void fix_script(void *user, const loaded_map *loaded, const ets_findings *findings) {
    fixer *self = user;
    const ets_tree *tree = loaded->tree;
    const char *path = loaded->script_origin;
    if (!path || is_pk3_path(path) || !file_has_contents(path) ||
        pool_find(&self->unwritable, path) >= 0) {
        return;
    }
    SCOPED LIST(diagnostic) sure = {0};
    for (int i = 0; i < findings->count; i++) {
        if (findings->items[i].diagnostic.fix_is_sure) {
            LIST_ADD(sure, locate_finding(loaded, &findings->items[i]));
        }
    }
    if (sure.count == 0) {
        return;
    }
    qsort(sure.items, sure.count, sizeof *sure.items, order_by_place);
    const char *line_end = line_end_of(tree->text);
    SCOPED text_buffer whole = {0}; /* with what follows a NUL, where the game stops reading */
    if (!file_read(path, ETS_MAX_SCRIPT_BYTES, &whole, self->errors) ||
        strcmp(whole.bytes, tree->text) != 0) {
        return;
    }
    SCOPED text_buffer text = {0};
    SCOPED LIST(const diagnostic *) made = {0};
    size_t copied = 0;
    FOR_EACH (each, sure) {
        size_t start = offset_of(tree, each);
        if (made.count == 0 || start > copied) {
            text_add_bytes(&text, tree->text + copied, start - copied);
            add_fix(&text, each, line_end);
            copied = start + each->fix_place.width;
            LIST_ADD(made, each);
        }
    }
    text_add_bytes(&text, whole.bytes + copied, whole.length - copied);
    if (!file_write(path, text.bytes, text.length, self->errors)) {
        pool_add(&self->unwritable, path);
        return;
    }
    self->made += (int)made.count;
    FOR_EACH (each, made) {
        self->on_fixed(*each);
    }
}

int fix_scripts(const round_setup *options, char *const *paths, int count, fix_listener *on_fixed,
                diagnostic_list *errors) {
    fixer self = {on_fixed, errors};
    for (int pass = 0, before = ETS_NONE; pass < MAX_PASSES && self.made != before; pass++) {
        SCOPED_BY(checker_free) checker check = {options, .user = &self, .on_findings = fix_script};
        before = self.made;
        for (int i = 0; i < count; i++) {
            if (strcmp(paths[i], "-") != 0) {
                check_path(&check, paths[i]);
            }
        }
    }
    pool_free(&self.unwritable);
    return self.made;
}
