/* Finds the scripts in a path, and writes each again if its layout changes. */
#include "tools/base/threads.h"
#include "tools/files/folder.h"
#include "tools/format/format.h"

/* The map only tells which blocks are read, so one that is unreadable does not stand in the way. */
static bool load_script(formatter *self, const char *path, nearby_maps *nearby,
                        loaded_map *loaded) {
    SCOPED_BY(setup_free) round_setup setup = {.script = copy_text(path)};
    setup_override(&setup, self->options);
    surroundings around = {NULL, nearby, &self->kept};
    if (!setup.map && load_map(loaded, &setup, around, NULL)) {
        return true;
    }
    setup.no_map = !setup.map;
    return load_map(loaded, &setup, around, self->errors);
}

static bool lay_out(const loaded_map *loaded, text_buffer *text, diagnostic_list *remarks) {
    const ets_diagnostic *obstacle = find_load_obstacle(loaded);
    if (obstacle) {
        problem_add(remarks, ETS_ERROR, obstacle->code,
                    place_in_script(loaded->script_file, loaded->script, obstacle->span), "%s",
                    obstacle->message);
        return false;
    }
    ets_compile_options language = language_of(loaded);
    return format_script(loaded->script, &language, text) ||
           fail_at(remarks, loaded->script_file, 0, CANNOT_KEEP_MEANING);
}

/* The tree ends at the first NUL, but the file may not. */
static bool add_unread_rest(const loaded_map *loaded, text_buffer *text, diagnostic_list *errors) {
    const char *path = loaded->script_origin;
    size_t read = loaded->tree->length;
    SCOPED text_buffer whole = {0};
    if (is_stream(path)) {
        return fail_at(errors, loaded->script_file, 0,
                       "fmt changes a file in place, so name a saved .script file");
    }
    if (!file_read(path, ETS_MAX_SCRIPT_BYTES, &whole, errors)) {
        return false;
    }
    if (strcmp(whole.bytes, loaded->tree->text) != 0) {
        return fail_at(errors, path, 0, "this file has just changed; try again");
    }
    text_add_bytes(text, whole.bytes + read, whole.length - read);
    return true;
}

static void format_file(formatter *self, const char *path, nearby_maps *nearby) {
    report_progress("%s", path);
    SCOPED char *identity = file_identity(path);
    SCOPED_BY(loaded_map_free) loaded_map loaded = {0};
    if (!pool_add_new(&self->seen, identity) || !load_script(self, path, nearby, &loaded)) {
        return;
    }
    SCOPED text_buffer text = {0};
    SCOPED_BY(diagnostics_free) diagnostic_list remarks = {0};
    format_outcome outcome = !lay_out(&loaded, &text, &remarks)           ? FORMAT_REFUSED
                             : strcmp(text.bytes, loaded.tree->text) == 0 ? FORMAT_SAME
                                                                          : FORMAT_CHANGED;
    if (outcome == FORMAT_CHANGED) {
        if (!add_unread_rest(&loaded, &text, self->errors) ||
            (self->writes && !file_write(path, text.bytes, text.length, self->errors))) {
            return;
        }
        warn_of_pins(&self->pins, path, loaded.tree->text, text.bytes, &remarks);
    }
    self->counts[outcome]++;
    self->on_script(self->user, loaded.script_file, outcome, &remarks);
}

static void format_folder(formatter *self, const char *path) {
    SCOPED_BY(nearby_maps_free) nearby_maps nearby = {path, SIZE_MAX};
    SCOPED_BY(string_list_free) string_list files = {0};
    folder_walk(path, &files, self->errors);
    if (!FIND(each, files, is_map_script(*each))) {
        fail_at(self->errors, path, 0, "there is no .script file in this folder");
    }
    FOR_EACH (each, files) {
        if (is_map_script(*each)) {
            format_file(self, *each, &nearby);
        }
    }
}

void format_path(formatter *self, const char *path) {
    if (is_folder(path)) {
        format_folder(self, path);
    } else if (is_pk3_path(path)) {
        fail_at(self->errors, path, 0,
                "fmt does not change a package; unpack the script, and name that");
    } else {
        format_file(self, path, NULL);
    }
}

void formatter_free(formatter *self) {
    pool_free(&self->seen);
    script_pins_free(&self->pins);
    kept_files_free(&self->kept);
}
