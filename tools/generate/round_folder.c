#include "tools/generate/round_folder.h"
#include "tools/base/lines.h"
#include "tools/base/signature.h"
#include "tools/formats/map_file.h"
#include "tools/formats/prefab.h"
#include "tools/generate/generate.h"

#define MAX_FILE_BYTES MEGABYTES(64)

typedef struct {
    const folder_order *order;
    folder_plan *plan;
    diagnostic_list *errors;
} planner;

typedef struct {
    const char *subfolder, *ending, *comment_mark;
    void (*write)(const round_order *order, text_buffer *text); /* if the table is all it needs */
} file_kind;

static const file_kind script_kind = {"", ".script", "//"};
static const file_kind entities_kind = {"", ".ent", "//", write_entities};
static const file_kind prefab_kind = {"", PREFAB_ENDING, "//"};
static const file_kind other_kinds[] = {
    {"", ".objdata", "//", write_objective_texts},
    {"", ".arena", "//", write_arena},
    {"", ".rules", "#", write_rules},
    {"tests/", ".events", "#", write_tests},
};

typedef struct {
    const file_kind *kind;
    file_change change;
    text_buffer own;
} round_file;

static void round_file_free(round_file *file) {
    free(file->change.path);
    free(file->change.before.bytes);
    free(file->change.after.bytes);
    free(file->own.bytes);
}

static text_buffer copy_of(const text_buffer *text) {
    text_buffer copy = {0};
    if (text->bytes) {
        text_add_bytes(&copy, text->bytes, text->length);
    }
    return copy;
}

static bool same_bytes(const text_buffer *a, const text_buffer *b) {
    return a->bytes && b->bytes && a->length == b->length &&
           memcmp(a->bytes, b->bytes, a->length) == 0;
}

static void end_last_line(text_buffer *text) {
    if (text->length > 0 && text->bytes[text->length - 1] != '\n') {
        text_add(text, "\n");
    }
}

/* ---- What is there already ------------------------------------------------------------------ */

static char *path_of(const planner *self, const char *subfolder, const char *ending) {
    SCOPED char *name = format_text("%s%s%s", subfolder, self->order->name, ending);
    return path_join(self->order->folder, name);
}

static bool read_what_is_there(const planner *self, file_change *change) {
    if (self->order->is_new || (!is_file(change->path) && !is_folder(change->path))) {
        return true;
    }
    if (is_folder(change->path) || is_stream(change->path)) {
        return fail_at(self->errors, change->path, 0,
                       "this is no ordinary file, so nothing was written; move it away");
    }
    return file_read(change->path, MAX_FILE_BYTES, &change->before, self->errors);
}

static void plan_backup(const planner *self, const file_change *change) {
    char *path = format_text("%s.bak", change->path);
    for (int number = 2; is_file(path) || is_folder(path); number++) {
        free(path);
        path = format_text("%s.%d.bak", change->path, number);
    }
    LIST_ADD(self->plan->changes, (file_change){.path = path, .after = copy_of(&change->before)});
}

static bool make_way(const planner *self, const file_change *change, int line, const char *trouble,
                     const char *advice) {
    if (!self->order->replaces_edits) {
        return fail_at(self->errors, change->path, line,
                       "%s, so nothing was written; %s, or add --force to replace it and keep a "
                       "backup",
                       trouble, advice);
    }
    plan_backup(self, change);
    return true;
}

static bool open_file(const planner *self, round_file *file, const file_kind *kind) {
    *file = (round_file){.change.path = path_of(self, kind->subfolder, kind->ending), .kind = kind};
    const text_buffer *before = &file->change.before;
    if (!read_what_is_there(self, &file->change)) {
        return false;
    }
    if (before->length == 0) {
        return true;
    }
    found_stamp stamp = find_stamp(before, kind->comment_mark);
    text_add_bytes(&file->own, before->bytes + stamp.own_start, before->length - stamp.own_start);
    if (stamp.line == 0) {
        return make_way(self, &file->change, 0,
                        "this file has no stamp from etscript and may be your own work",
                        "give it another name");
    }
    return stamp.is_intact ||
           make_way(self, &file->change, stamp.line, "this file was edited above this line",
                    "undo that and make the change in the table or below this line");
}

/* ---- What is to be there -------------------------------------------------------------------- */

/* A file that has Windows line ends keeps them, so that it does not get both kinds. */
static void add_new_lines(const round_file *file, text_buffer *text, const char *lines) {
    const char *before = file->change.before.bytes;
    const char *line_end = line_end_of(before ? before : "");
    for (const char *line = lines; *line; line = next_line(line)) {
        text_add_bytes(text, line, strcspn(line, "\n"));
        text_add(text, line_end);
    }
}

static void plan_change(const planner *self, const file_change *change) {
    if (!same_bytes(&change->before, &change->after)) {
        LIST_ADD(self->plan->changes,
                 (file_change){copy_text(change->path), copy_of(&change->before),
                               copy_of(&change->after)});
    }
}

static void finish_file(const planner *self, round_file *file, text_buffer *generated) {
    end_last_line(generated);
    text_add(generated, has_suffix(generated->bytes, "\n\n") ? "" : "\n");
    add_stamp(generated, file->kind->comment_mark);
    add_new_lines(file, &file->change.after, generated->bytes);
    if (file->own.length > 0) {
        text_add_bytes(&file->change.after, file->own.bytes, file->own.length);
    }
    plan_change(self, &file->change);
}

static bool plan_file(const planner *self, round_file *file, const file_kind *kind) {
    if (!open_file(self, file, kind)) {
        return false;
    }
    SCOPED text_buffer generated = {0};
    kind->write(&(round_order){self->order->table, self->order->name, NULL}, &generated);
    finish_file(self, file, &generated);
    return true;
}

/* `generated` may be NULL. False if the own part is too large to compile. */
static bool write_around(const planner *self, const text_buffer *own, text_buffer *generated,
                         text_buffer *missing_blocks) {
    ets_script *compiled = NULL;
    bool is_blank = own->length == 0 || strspn(own->bytes, " \t\r\n") == own->length;
    if (!is_blank && ets_compile(own->bytes, own->length, NULL, &compiled) != ETS_OK) {
        return false;
    }
    round_order order = {self->order->table, self->order->name, compiled};
    if (generated) {
        write_script(&order, generated);
    }
    write_own_blocks(&order, missing_blocks);
    ets_script_free(compiled);
    return true;
}

/* A renamed or removed objective leaves its effects behind. */
static void find_idle_handlers(const planner *self, const round_file *file, const char *generated) {
    ets_script *own = NULL;
    const char *before = file->change.before.bytes;
    if (!before || ets_compile(file->own.bytes, file->own.length, NULL, &own) != ETS_OK) {
        return;
    }
    const ets_tree *tree = ets_script_tree(own);
    for (const ets_handler *each = tree->handlers; each < tree->handlers + tree->handler_count;
         each++) {
        const char *block = tree->blocks[each->block].name;
        SCOPED char *call = format_text(" %s %s", block, each->parameters);
        if (each->statement_count > 0 && has_suffix(block, "_effects") && strstr(before, call) &&
            !strstr(generated, call) && !strstr(file->own.bytes, call)) {
            LIST_ADD(self->plan->idle_handlers,
                     format_text("%s trigger %s", block, each->parameters));
        }
    }
    ets_script_free(own);
}

static bool plan_script(const planner *self) {
    SCOPED_BY(round_file_free) round_file file = {0};
    if (!open_file(self, &file, &script_kind)) {
        return false;
    }
    SCOPED text_buffer generated = {0};
    SCOPED text_buffer blocks = {0};
    if (write_around(self, &file.own, NULL, &blocks) && blocks.length > 0) {
        bool ends_its_line = file.own.length == 0 || file.own.bytes[file.own.length - 1] == '\n';
        add_new_lines(&file, &file.own, ends_its_line ? "" : "\n");
        add_new_lines(&file, &file.own, blocks.bytes);
    }
    /* Behind a block that is never closed they would not be seen, and be added again each time. */
    if (!write_around(self, &file.own, &generated, text_clear(&blocks)) || blocks.length > 0) {
        return fail_at(self->errors, file.change.path, 0,
                       "your own part of this script cannot be read, so nothing was written; "
                       "`etscript check` shows what to correct");
    }
    find_idle_handlers(self, &file, generated.bytes);
    finish_file(self, &file, &generated);
    return true;
}

static bool plan_entities_and_prefab(const planner *self) {
    SCOPED_BY(round_file_free) round_file entities = {0};
    SCOPED_BY(round_file_free) round_file prefab = {0};
    bool may_write = plan_file(self, &entities, &entities_kind);
    if (!open_file(self, &prefab, &prefab_kind) || !may_write) {
        return false;
    }
    SCOPED_BY(map_file_free) map_file map = {0};
    const file_change *source = &entities.change;
    if (!map_file_from_entity_text(source->path, source->after.bytes, source->after.length, &map,
                                   NULL)) {
        return fail_at(self->errors, source->path, 0,
                       "your own entities in this file cannot be read, so nothing was written; "
                       "`etscript check` shows what to correct");
    }
    SCOPED text_buffer generated = {0};
    write_prefab(&map.map, &generated);
    finish_file(self, &prefab, &generated);
    return true;
}

/* The copy is signed, so that a later table from elsewhere replaces it only if it is unedited. */
static bool plan_copy_of_table(const planner *self) {
    SCOPED_BY(round_file_free) round_file file = {.change.path = path_of(self, "", ".ini")};
    file_change *change = &file.change;
    const char *table_path = self->order->table_path;
    const text_buffer *source = &self->order->table->source;
    if (table_path && same_file(table_path, change->path)) {
        return true;
    }
    if (!read_what_is_there(self, change)) {
        return false;
    }
    if (same_bytes(&change->before, source)) {
        return true;
    }
    if (change->before.length > 0 && !is_signed_and_unedited(&change->before) &&
        !make_way(self, change, 0, "this table has edits of its own and is not the one you named",
                  "name this one after --from")) {
        return false;
    }
    change->after = copy_of(source);
    if (!is_signed_and_unedited(source)) {
        end_last_line(&change->after);
        text_add(&change->after, "\n");
        sign_whole_text(&change->after);
    }
    plan_change(self, change);
    return true;
}

bool plan_round_folder(const folder_order *order, folder_plan *plan, diagnostic_list *errors) {
    /* It goes on after a refusal, to name every file that is in the way. */
    planner self = {order, plan, errors};
    bool may_write = plan_copy_of_table(&self);
    may_write &= plan_script(&self);
    may_write &= plan_entities_and_prefab(&self);
    for (size_t i = 0; i < COUNT_OF(other_kinds); i++) {
        SCOPED_BY(round_file_free) round_file file = {0};
        may_write &= plan_file(&self, &file, &other_kinds[i]);
    }
    return may_write;
}

void folder_plan_free(folder_plan *plan) {
    file_changes_free(&plan->changes);
    string_list_free(&plan->idle_handlers);
}
