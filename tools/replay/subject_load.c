/* Loads a subject, in the game's order: the map's name decides the config's settings,
 * the game type among them decides the script, and then the entities are read. */
#include "tools/replay/subject.h"

#include "tools/formats/map_file.h"
#include "tools/formats/mod_actions.h"
#include "tools/formats/objective_texts.h"
#include "tools/replay/names.h"
#include "tools/server/overrides.h"

#include <stdlib.h>
#include <string.h>

struct subject_files {
    /* What holds the script, if anything does, while the subject is being opened. */
    pk3_file *package;
    const game_server *server;
    map_file map;
    objective_texts texts;
    mod_actions mod;
    ets_guess *guesses;
};

/* A name that the user gave must be there; one taken from the script's is only a preference. */
static char *choose_map(const subject *self, const pk3_file *package, char **error) {
    const char *asked = self->setup.map_name;
    char *chosen = pk3_choose_map(package, asked ? asked : self->name, error);
    if (chosen && asked && !same_name(chosen, asked)) {
        fail(error, "%s: has no map `%s`, only `%s`", pk3_path(package), asked, chosen);
        free(chosen);
        return NULL;
    }
    return chosen;
}

static bool choose_server_map(subject *self, char **error) {
    const game_server *server = self->files->server;
    const char *asked = self->setup.map_name;
    if (!asked && server->maps.count == 1) {
        asked = server->maps.items[0];
    } else if (!asked) {
        return server->maps.count == 0
                   ? fail(error, "%s: this folder has no map; name a .script or a .pk3",
                          server->path)
                   : fail(error, "%s: this server has %zu maps; say which with --map-name",
                          server->path, server->maps.count);
    }
    const char *known = game_server_map(server, asked);
    self->name = copy_text(known ? known : asked);
    return true;
}

/* What a file is by its name, if that is surely no script; or NULL. */
static const char *other_kind_of(const char *path) {
    static const ets_pair kinds[] = {
        {".events", "an event log"},
        {".rules", "a rules file"},
        {".cfg", "a config"},
        {".config", "a config"},
        {".campaign", "a campaign"},
        {".log", "a server's log"},
        {".actions", "a mod's list of actions"},
        {".objdata", "a map's objective texts"},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (has_suffix(path, kinds[i].key)) {
            return kinds[i].value;
        }
    }
    return NULL;
}

static bool find_name(subject *self, char **error) {
    const char *path = self->setup.script;
    if (self->files->server) {
        return choose_server_map(self, error);
    }
    if (!path) {
        return fail(error, "no script is named: give one on the command line, or a `script` line "
                           "at the top of the log");
    }
    if (is_pk3_path(path)) {
        self->files->package = pk3_open(path, error);
        self->name = self->files->package ? choose_map(self, self->files->package, error) : NULL;
        return self->name != NULL;
    }
    if (is_map_path(path)) {
        return fail(error, "%s: this is a map; name its .script, and give the map with --map",
                    path);
    }
    if (other_kind_of(path)) {
        return fail(error, "%s: this is %s, where a .script or .pk3 is needed", path,
                    other_kind_of(path));
    }
    self->name = self->setup.map_name ? copy_text(self->setup.map_name) : map_name_of_script(path);
    return true;
}

static bool is_last_man_standing(const subject *self) {
    return cvars_gametype(&self->history) == ETS_GAMETYPE_LAST_MAN_STANDING;
}

static void note_override(subject *self, server_folder *files) {
    server_file file;
    if (server_find_override(files, self->name, &self->history, is_last_man_standing(self),
                             self->setup.dialect, &file) &&
        !same_file(file.pk3 ? pk3_path(file.pk3) : file.label, self->setup.script)) {
        problem_add(&self->problems, ETS_NOTE, "script-hidden", (file_line){file.label},
                    "the config's server loads this in place of %s; to use it, name the server's "
                    "folder and add --map-name %s",
                    self->setup.script, self->name);
    }
}

/* The header and --set outrank the configs. */
static bool gather_cvars(subject *self, char **error) {
    const round_setup *setup = &self->setup;
    if (self->files->server) {
        server_config_resolve(&self->files->server->config, self->name, setup->cvars.items,
                              setup->cvars.count, &self->history, &self->problems);
        return true;
    }
    server_config config = {.dialect = setup->dialect};
    bool read = true;
    for (size_t i = 0; read && i < setup->configs.count; i++) {
        read = server_config_add(&config, setup->configs.items[i], error);
    }
    if (read) {
        server_config_resolve(&config, self->name, setup->cvars.items, setup->cvars.count,
                              &self->history, &self->problems);
        note_override(self, server_config_files(&config));
    }
    server_config_free(&config);
    return read;
}

static bool read_server_script(subject *self, text_buffer *text, char **error) {
    const game_server *server = self->files->server;
    bool lms = is_last_man_standing(self);
    server_file file;
    if (game_server_find_script(server, self->name, &self->history, lms, &file)) {
        self->script_file = copy_text(file.label);
        return server_read(&file, ETS_MAX_SCRIPT_BYTES, text, error) &&
               game_server_read_texts(server, self->name, lms, &self->files->texts, error);
    }
    if (!game_server_map(server, self->name)) {
        text_buffer message = {0};
        text_printf(&message, "%s: ", server->path);
        explain_missing_map(server, self->name, &message);
        *error = text_take(&message);
        return false;
    }
    self->script_file = format_text("maps/%s%s.script", self->name, lms ? "_lms" : "");
    problem_add(&self->problems, ETS_WARNING, "script-missing", (file_line){self->script_file},
                "the server has no such file, so it runs %s without any script%s", self->name,
                lms ? " in Last Man Standing" : "");
    text_add(text, "");
    return true;
}

static bool read_packed_script(subject *self, text_buffer *text, char **error) {
    pk3_file *package = self->files->package;
    bool lms = is_last_man_standing(self);
    int entry = pk3_find_script(package, self->name, lms, self->setup.dialect);
    if (entry == ETS_NONE) {
        return fail(error, "%s: has no maps/%s%s.script", pk3_path(package), self->name,
                    lms ? "_lms" : "");
    }
    self->script_file = pk3_entry_label(package, entry);
    return pk3_read(package, entry, ETS_MAX_SCRIPT_BYTES, text, error) &&
           objective_texts_from_pk3(package, self->name, lms, &self->files->texts, error);
}

/* The path, to be freed, of NAME_lms.script beside NAME.script; or NULL. */
static char *find_lms_script(const char *path) {
    char *folder = path_dirname(path);
    char *stem = path_stem(path);
    char *name = format_text("%s_lms.script", stem);
    char *found = folder_find(folder, name);
    free(name);
    free(stem);
    free(folder);
    return found;
}

static bool read_loose_script(subject *self, text_buffer *text, char **error) {
    char *lms_path = is_last_man_standing(self) ? find_lms_script(self->setup.script) : NULL;
    const char *path = lms_path ? lms_path : self->setup.script;
    self->script_file = copy_text(file_display_name(path));
    if (is_last_man_standing(self) && !has_suffix(path, "_lms.script") && strcmp(path, "-") != 0) {
        problem_add(&self->problems, ETS_NOTE, "script-missing", (file_line){self->script_file},
                    "in Last Man Standing a server loads only %s_lms.script, which is not beside "
                    "this script; it is used as if it had that name",
                    self->name);
    }
    bool read = file_read(path, ETS_MAX_SCRIPT_BYTES, text, error) &&
                objective_texts_beside(path, &self->files->texts, error);
    free(lms_path);
    return read;
}

static bool compile_script(subject *self, char **error) {
    if (!mod_actions_read(self->setup.actions, &self->files->mod, error)) {
        return false;
    }
    text_buffer text = {0};
    bool read = self->files->server    ? read_server_script(self, &text, error)
                : self->files->package ? read_packed_script(self, &text, error)
                                       : read_loose_script(self, &text, error);
    ets_compile_options options = mod_compile_options(&self->files->mod, self->setup.dialect);
    ets_status status =
        read ? ets_compile(text.bytes, text.length, &options, &self->script) : ETS_OK;
    free(text.bytes);
    if (status == ETS_TOO_LARGE) {
        return fail(error, "%s: too large; the limit for a script is %d words and line ends",
                    self->script_file, ETS_MAX_SCRIPT_TOKENS);
    }
    return read &&
           (status == ETS_OK || fail(error, "%s: %s", self->script_file, ets_status_text(status)));
}

/* An override script has no objective texts of its own: the original package has them. */
static bool read_packed_map(subject *self, const char *path, char **error) {
    struct subject_files *files = self->files;
    pk3_file *package = pk3_open(path, error);
    char *name = package ? choose_map(self, package, error) : NULL;
    bool read = name && map_file_from_pk3(package, name, self->setup.dialect, &files->map, error);
    if (read && !files->texts.objectives[ETS_AXIS][0] && !files->texts.objectives[ETS_ALLIES][0]) {
        objective_texts_free(&files->texts);
        read = objective_texts_from_pk3(package, name, is_last_man_standing(self), &files->texts,
                                        error);
    }
    free(name);
    if (package) {
        pk3_close(package);
    }
    return read;
}

static bool read_map_at(subject *self, const char *path, char **error) {
    return is_pk3_path(path)
               ? read_packed_map(self, path, error)
               : map_file_read(path, self->name, self->setup.dialect, &self->files->map, error);
}

static bool read_map(subject *self, char **error) {
    const round_setup *setup = &self->setup;
    pk3_file *package = self->files->package;
    if (setup->no_map) {
        return true;
    }
    if (setup->map) {
        return read_map_at(self, setup->map, error);
    }
    if (self->files->server) {
        return game_server_read_entities(self->files->server, self->name, &self->files->map, error);
    }
    if (package) {
        return pk3_find_entities(package, self->name, setup->dialect) == ETS_NONE ||
               map_file_from_pk3(package, self->name, setup->dialect, &self->files->map, error);
    }
    char *beside = strcmp(setup->script, "-") == 0 ? NULL : map_file_beside(setup->script);
    self->map_found = beside != NULL;
    bool read = !beside || read_map_at(self, beside, error);
    free(beside);
    return read;
}

/* In a broken script a block may well be missing, and the script's own errors say more. */
static bool check_hints(const subject *self, char **error) {
    const ets_tree *tree = ets_script_tree(self->script);
    for (int i = 0; i < tree->diagnostic_count; i++) {
        if (tree->diagnostics[i].severity == ETS_ERROR) {
            return true;
        }
    }
    for (size_t i = 0; i < self->setup.hints.count; i++) {
        const char *name = self->setup.hints.items[i].scriptname;
        if (ets_script_find_block(self->script, name) == ETS_NONE) {
            text_buffer message = {0};
            text_printf(&message, "`class %s`: ", name);
            explain_unknown_block(self->script, name, &message);
            *error = text_take(&message);
            return false;
        }
    }
    return true;
}

static bool guess_classes(subject *self, char **error) {
    ets_status status = self->files->map.name
                            ? ETS_OK
                            : ets_guess_classes(self->script, self->setup.hints.items,
                                                self->setup.hints.count, &self->files->guesses);
    return status == ETS_OK || fail(error, "%s: %s", self->script_file, ets_status_text(status));
}

/* A server has hundreds of cvars, so only a near miss of one that counts is taken for a typo. */
static void note_misspelt_cvars(subject *self) {
    for (size_t i = 0; i < self->setup.cvars.count; i++) {
        ets_nearest nearest = {.word = self->setup.cvars.items[i].key};
        bool counts = false;
        for (size_t known = 0; known < self->cvars.count; known++) {
            counts |= same_name(self->cvars.items[known].key, nearest.word);
        }
        for (size_t known = 0; !counts && round_cvar_at(known); known++) {
            ets_nearest_offer(&nearest, round_cvar_at(known)->name);
        }
        if (nearest.best && !same_name(nearest.best, nearest.word)) {
            problem_add(&self->problems, ETS_WARNING, "setting-ignored", (file_line){0},
                        "%s has no effect on a round; did you mean %s?", nearest.word,
                        nearest.best);
        }
    }
}

static void configure(subject *self) {
    const round_setup *setup = &self->setup;
    self->map_file = self->files->map.name;
    memcpy(self->objective_texts, self->files->texts.objectives, sizeof self->objective_texts);

    add_cvars_for_script(&self->cvars, &self->history, self->script);
    note_misspelt_cvars(self);
    note_unheard_overrides(self->script, self->script_file, &self->history, &self->problems);

    ets_vm_config *config = &self->config;
    ets_vm_defaults(config);
    config->script = self->script;
    config->map = self->map_file ? &self->files->map.map : NULL;
    config->cvars = self->cvars.items;
    config->cvar_count = self->cvars.count;
    config->guesses = self->files->guesses;
    config->seed = setup->has_random && !setup->zero_draws ? setup->seed : 1;
    config->zero_draws = setup->zero_draws;
}

bool subject_load_on(subject *opened, const game_server *server, const round_setup *setup,
                     char **error) {
    *opened = (subject){.files = allocate(1, sizeof *opened->files)};
    opened->files->server = server;
    setup_override(&opened->setup, setup);
    bool usable = find_name(opened, error) && gather_cvars(opened, error) &&
                  compile_script(opened, error) && read_map(opened, error) &&
                  check_hints(opened, error) && guess_classes(opened, error);
    if (opened->files->package) {
        pk3_close(opened->files->package);
    }
    if (usable) {
        configure(opened);
    } else {
        subject_close(opened);
    }
    return usable;
}

bool names_server(const char *path) {
    return path && is_folder(path) && !is_pk3_path(path);
}

bool subject_load(subject *opened, const round_setup *setup, char **error) {
    if (!names_server(setup->script)) {
        return subject_load_on(opened, NULL, setup, error);
    }
    *opened = (subject){0};
    game_server server;
    bool usable =
        game_server_open(&server, setup->script, &setup->configs, setup->dialect, error) &&
        subject_load_on(opened, &server, setup, error);
    game_server_close(&server);
    return usable;
}

void subject_close(subject *opened) {
    if (opened->files) {
        map_file_free(&opened->files->map);
        objective_texts_free(&opened->files->texts);
        mod_actions_free(&opened->files->mod);
        ets_guesses_free(opened->files->guesses);
    }
    if (opened->script) {
        ets_script_free(opened->script);
    }
    setup_free(&opened->setup);
    free(opened->files);
    free(opened->cvars.items);
    cvars_free(&opened->history);
    problems_free(&opened->problems);
    free(opened->script_file);
    free(opened->name);
    *opened = (subject){0};
}
