/* Finds the scripts in a file, a package or a folder, and checks each with its map. */
#include "tools/check/checker.h"

typedef struct {
    checker *output;
    nearby_maps *nearby;
} visit;

/* A script whose map cannot be read is still worth checking alone. */
void check_script(checker *self, round_setup *setup, nearby_maps *nearby) {
    SCOPED_BY(loaded_map_free) loaded_map loaded = {0};
    surroundings around = {NULL, nearby, &self->kept};
    bool is_loaded = load_map(&loaded, setup, around, &self->found);
    if (!is_loaded && !setup->no_map && strcmp(setup->script, "-") != 0) {
        setup->no_map = true;
        is_loaded = load_map(&loaded, setup, around, NULL);
    }
    if (is_loaded) {
        check_loaded(self, &loaded, NULL);
        diagnostics_add_all(&self->found, &loaded.problems);
    }
    hand_over(self);
}

static void check_visited(void *user, round_setup *setup, bool last_man_standing) {
    (void)last_man_standing;
    const visit *self = user;
    check_script(self->output, setup, self->nearby);
}

bool audit_package(checker *self, const pk3_file *package) {
    const pk3_entry *needed =
        FIND(each, package->entries,
             each->obstacle && ends_in_one_of(each->name, ".script .bsp .ent .objdata"));
    const pk3_entry *shown = needed ? needed : FIND(each, package->entries, each->obstacle);
    if (shown) {
        begin_file(self, package->path, NULL);
        problem_add(&self->found, ETS_ERROR, "package-unreadable", (source_place){package->path},
                    "the game cannot unpack %s: %s", shown->name, shown->obstacle);
        hand_over(self);
    }
    return !needed;
}

static bool is_worth_reading(checker *self, const char *path) {
    file_source *files = is_pk3_path(path) ? open_package(&self->kept, path, NULL) : NULL;
    bool is_worth = !files || audit_package(self, files_package(files, 0));
    files_close(files);
    return is_worth;
}

void check_file(checker *self, const round_setup *options, const char *path, nearby_maps *nearby) {
    visit each = {self, nearby};
    /* Loading a package without scripts says what it lacks. Among others, it is no fault. */
    if (is_worth_reading(self, path) &&
        visit_scripts(path, options, check_visited, &each, &self->found) == 0 && !nearby) {
        SCOPED_BY(setup_free) round_setup setup = {.script = copy_text(path)};
        setup_override(&setup, options);
        check_script(self, &setup, NULL);
    }
    hand_over(self);
}

/* Notepad adds it, and Windows hides it. */
static void tell_of_text_ending(checker *self, const char *path) {
    SCOPED char *meant = copy_bytes(path, strlen(path) - strlen(".txt"));
    if (!is_file(meant)) {
        begin_file(self, path, NULL);
        problem_add(&self->found, ETS_WARNING, "misnamed-file", (source_place){path},
                    "the game does not look for this file; take .txt from the end of its name");
        hand_over(self);
    }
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
        } else if (has_suffix(files.items[i], ".script.txt")) {
            tell_of_text_ending(self, files.items[i]);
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
        server_options options = setup_server_at(self->options, path);
        bool is_server = !self->options->map && is_server_folder(path, &options);
        (is_server ? check_server : check_folder)(self, path);
    } else if (is_config_path(path)) {
        check_config(self, path, false);
    } else {
        check_file(self, self->options, path, NULL);
    }
    hand_over(self);
}
