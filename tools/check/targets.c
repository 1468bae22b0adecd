/* Finds the scripts in a file, a package or a folder, and checks each with its map. */
#include "tools/check/checker.h"

typedef struct {
    checker *output;
    nearby_maps *nearby;
} visit;

/* A script whose map cannot be read is still worth checking alone. */
static void check_setup(void *user, round_setup *setup, bool last_man_standing) {
    (void)last_man_standing;
    const visit *self = user;
    SCOPED_BY(loaded_map_free) loaded_map loaded = {0};
    bool is_loaded =
        load_map(&loaded, setup, (surroundings){NULL, self->nearby}, &self->output->found);
    if (!is_loaded && !setup->no_map && strcmp(setup->script, "-") != 0) {
        setup->no_map = true;
        is_loaded = load_map(&loaded, setup, (surroundings){0}, NULL);
    }
    if (is_loaded) {
        check_loaded(self->output, &loaded);
        diagnostics_add_all(&self->output->found, &loaded.problems);
    }
    hand_over(self->output);
}

void check_file(checker *self, const round_setup *options, const char *path, nearby_maps *nearby) {
    /* Loading a package without scripts says what it lacks. Among others, it is no fault. */
    if (visit_scripts(path, options, check_setup, &(visit){self, nearby}, &self->found) == 0 &&
        !nearby) {
        SCOPED_BY(setup_free) round_setup setup = {.script = copy_text(path)};
        setup_override(&setup, options);
        check_setup(&(visit){self}, &setup, false);
    }
    hand_over(self);
}

static void check_folder(checker *self, const char *path) {
    SCOPED_BY(nearby_maps_free) nearby_maps nearby = {path, SIZE_MAX};
    SCOPED_BY(string_list_free) string_list files = {0};
    int before = self->totals.files + self->totals.unusable;
    folder_walk(path, &files, &self->found);
    hand_over(self);
    for (size_t i = 0; i < files.count; i++) {
        if (is_map_script(files.items[i]) || has_suffix(files.items[i], ".pk3")) {
            check_file(self, self->options, files.items[i], &nearby);
        } else if (is_config_path(files.items[i])) {
            check_config(self, files.items[i], true);
        }
    }
    if (self->totals.files + self->totals.unusable == before) {
        fail_at(&self->found, path, 0, "there is no script in this folder");
    }
}

void check_path(checker *self, const char *path) {
    if (names_server(path)) {
        (!self->options->map && is_server_folder(path) ? check_server : check_folder)(self, path);
    } else if (is_config_path(path)) {
        check_config(self, path, false);
    } else {
        check_file(self, self->options, path, NULL);
    }
    hand_over(self);
}
