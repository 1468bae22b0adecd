/* Players can vote for any league config, and each may name a folder of overrides of its own. So
 * the maps are gone through once as the server starts, and then once for each config. Whatever
 * script is left over after that is one that no map loads. */
#include "tools/base/threads.h"
#include "tools/check/checker.h"
#include "tools/files/folder.h"
#include "tools/settings/round_settings.h"

typedef struct {
    game_server server;
    checker *output;
    const round_setup *options;
    round_setup loose_options; /* for a script that is checked apart from the server */
    nearby_maps nearby;        /* for those */
    string_pool seen;          /* the scripts that have been dealt with, by file_identity */
    string_pool searches;      /* for the scripts of a map, that have been made */
    string_pool folders;       /* of overrides, that some config names */
} server_audit;

/* Returns whether the script is new. */
static bool see(server_audit *self, const char *label) {
    SCOPED char *identity = file_identity(label);
    return pool_add_new(&self->seen, identity);
}

/* Returns the folder of overrides, which lives as long as `cvars`. */
static const char *resolve(server_audit *self, const char *map, cvar_history *cvars,
                           diagnostic_list *problems) {
    map_request request = {map, &self->options->cvars, .wants_only_round = true};
    *cvars = server_config_resolve(&self->server.config, &request, problems);
    const char *overrides = overrides_in(self->server.config.options.dialect, cvars);
    if (*overrides) {
        pool_add(&self->folders, overrides);
    }
    return overrides;
}

/* ---- The scripts that maps load ------------------------------------------------------------- */

/* `gametype` is NULL for the one that the configs set, and only then do their settings count. */
static void check_map(server_audit *self, const char *map, const char *gametype) {
    SCOPED_BY(setup_free) round_setup setup = {0};
    setup_override(&setup, self->options);
    setup_replace(&setup.script, self->server.path);
    setup_replace(&setup.map_name, map);
    if (gametype) {
        setup_add_cvar(&setup, "g_gametype", gametype);
    }
    SCOPED_BY(loaded_map_free) loaded_map loaded = {0};
    surroundings around = {&self->server, .kept = &self->output->kept};
    if (!load_map(&loaded, &setup, around, &self->output->found)) {
        return;
    }
    check_loaded(self->output, &loaded, self->server.files);
    if (!gametype) {
        SCOPED_BY(round_settings_free) round_settings found = {0};
        SCOPED_BY(diagnostics_free) diagnostic_list told_already = {0};
        round_settings_find(&found, &loaded, &told_already);
        diagnostics_add_all(&self->output->found, &loaded.problems);
    }
}

/* That an override replaces a map's own script is its purpose. That one package's script replaces
 * another's is often news. */
static void note_rival_package(server_audit *self, const char *map, const found_file *script) {
    found_file compiled;
    if (script->pk3 && has_prefix(script->name, "maps/") &&
        files_find(self->server.files, &compiled, "maps/%s.bsp", map) && compiled.pk3 &&
        compiled.pk3 != script->pk3 && pk3_find(compiled.pk3, script->name)) {
        problem_add(&self->output->found, ETS_NOTE, "script-hidden", (source_place){script->label},
                    "the server loads this in place of the script that comes with the map, in %s",
                    compiled.pk3->path);
    }
}

static void check_scripts_of(server_audit *self, const char *map, bool is_at_start) {
    SCOPED_BY(cvars_free) cvar_history cvars = {0};

    const char *overrides = resolve(self, map, &cvars, NULL);
    SCOPED char *search = format_text("%s/%s", overrides, map);
    if (!pool_add_new(&self->searches, search)) {
        return;
    }
    bool plays_lms = cvars_gametype(&cvars) == ETS_GAMETYPE_LAST_MAN_STANDING;
    for (int lms = 0; lms < 2; lms++) {
        bool is_played = lms == plays_lms;
        found_file script;
        bool has_script = find_script(self->server.files, overrides, map, lms, &script);
        if (has_script && see(self, script.label)) {
            check_map(self, map, is_played ? NULL : lms ? "5" : "2");
            note_rival_package(self, map, &script);
        } else if (!has_script && is_at_start && is_played) {
            check_map(self, map, NULL);
        }
        hand_over(self->output);
    }
}

/* `config` is the name of one that players have voted for, or NULL. */
static void check_maps(server_audit *self, const char *config) {
    bool is_at_start = !config;
    SCOPED_BY(cvars_free) cvar_history cvars = {0};

    resolve(self, NULL, &cvars, is_at_start ? &self->output->found : NULL);

    hand_over(self->output);
    for (size_t i = 0; i < self->server.maps.count; i++) {
        const char *map = self->server.maps.items[i];
        report_progress("%s: map %zu of %zu", config ? config : self->server.path, i + 1,
                        self->server.maps.count);
        if (!self->options->map_name || same_name(self->options->map_name, map)) {
            check_scripts_of(self, map, is_at_start);
        }
    }
}

/* ---- Configs -------------------------------------------------------------------------------- */

static void check_config_file(server_audit *self, const found_file *file) {
    server_config *config = &self->server.config;
    size_t index = config->sources.count;
    SCOPED_BY(diagnostics_free) diagnostic_list errors = {0};
    if (server_config_add(config, file, &errors)) {
        audit_config(self->output, &self->server, &config->sources.items[index]);
        if (config->sources.items[index].kind == CONFIG_LEAGUE) {
            check_maps(self, file->label);
        }
    } else if (config->sources.count == index || !config->sources.items[index].sets_nothing) {
        begin_file(self->output, file->label, NULL);
        diagnostics_give_code(&errors, "config-syntax");
        diagnostics_add_all(&self->output->found, &errors);
        hand_over(self->output);
    }
    if (config->sources.count > index) {
        server_config_drop_last(config);
    }
}

/* Of those in packages, only the ones that players can vote for are checked. The others are for
 * any server, and count when this one chooses them. */
static void check_other_configs(server_audit *self) {
    static const char *const places[][2] = {{"", ".cfg"},        {"", ".config"},
                                            {"", ".campaign"},   {"configs", ".config"},
                                            {"configs", ".cfg"}, {"scripts", ".campaign"}};
    SCOPED found_file_list files = {0};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        files_list(self->server.files, places[i][0], places[i][1], &files);
    }
    LIST_KEEP(each, files, !each->pk3);
    SCOPED found_file_list votable = {0};
    files_list_visible(self->server.files, "configs", ".config", &votable);
    FOR_EACH (each, votable) {
        if (each->pk3) {
            LIST_ADD(files, *each);
        }
    }
    FOR_EACH (each, files) {
        if (!FIND(source, self->server.config.sources, same_file(source->name, each->label))) {
            check_config_file(self, each);
        }
    }
}

/* ---- The scripts that no map loads ---------------------------------------------------------- */

/* It adds nothing if that cannot be told. */
static void explain_unloaded(const server_audit *self, const char *folder, const found_file *file,
                             const char *name, text_buffer *why) {
    const game_server *server = &self->server;
    const char *map = game_server_map(server, name);
    const char *ending = has_suffix(file->name, "_lms.script") ? "_lms.script" : ".script";
    found_file winner;
    const ets_dialect_facts *game = ets_facts_of(server->config.options.dialect);
    if (!game->override_cvar) {
        text_printf(why, "%s has no override scripts", game->title);
    } else if (pool_find(&self->folders, folder) < 0) {
        text_printf(why, "%s does not name `%s`", game->override_cvar, folder);
    } else if (game->script_suffix && has_suffix(name, game->script_suffix)) {
        return; /* it is for a game type of the mod's own */
    } else if (!has_suffix(file->name, ".script")) {
        text_add(why, "its name must end in .script");
    } else if (is_empty_file(file)) {
        text_add(why, "it is empty");
    } else if (!map) {
        if (server->maps.count > 0) {
            explain_missing_map(server, name, why);
        }
    } else if (!files_find(server->files, &winner, "%s/%s%s", folder, map, ending) ||
               (winner.pk3 && !file->pk3)) {
        text_printf(why,
                    "the server looks for %s/%s%s, and on Linux capital and small letters must "
                    "match; rename this file",
                    folder, map, ending);
    } else if (strcmp(winner.label, file->label) != 0) {
        text_printf(why, "the server finds %s first", winner.label);
    } else {
        text_printf(why, "no config names `%s` for %s", folder, map);
    }
}

/* A script in another mod's folder is that mod's. */
static void check_loose_file(server_audit *self, const char *path) {
    ets_dialect own =
        self->options->has_dialect ? ETS_LEGACY : dialect_at(path, &(server_options){0});
    self->loose_options.has_dialect = own == ETS_LEGACY;
    check_file(self->output, &self->loose_options, path, &self->nearby);
}

/* A mod's own package has overrides for many maps that a server need not have. */
static void check_unloaded(server_audit *self, const char *folder, const found_file *file) {
    SCOPED char *name = map_name_of_script(file->name);
    SCOPED text_buffer why = {0};
    explain_unloaded(self, folder, file, name, &why);
    if (!file->pk3 && has_suffix(file->name, ".script") && !is_empty_file(file)) {
        check_loose_file(self, file->label);
    } else if (why.length > 0) {
        begin_file(self->output, file->label, NULL);
    }
    if (why.length > 0) {
        problem_add(&self->output->found, file->pk3 ? ETS_NOTE : ETS_WARNING, "override-unused",
                    (source_place){file->label}, "no map loads this override: %s", why.bytes);
        hand_over(self->output);
    }
}

static void check_overrides_in(server_audit *self, const char *folder) {
    SCOPED found_file_list files = {0};
    files_list(self->server.files, folder, "", &files);
    FOR_EACH (file, files) {
        bool is_script = has_suffix(file->name, ".script") || has_suffix(file->name, ".script.txt");
        if (is_script && see(self, file->label)) {
            check_unloaded(self, folder, file);
        }
    }
}

static bool has_compiled_map(const pk3_file *package) {
    return FIND(each, package->entries,
                has_prefix(each->name, "maps/") && has_suffix(each->name, ".bsp"));
}

static void check_packed_script(server_audit *self, const found_file *file, const char *map) {
    SCOPED_BY(setup_free) round_setup setup = {0};
    setup_override(&setup, &self->loose_options);
    setup_replace(&setup.script, file->pk3->path);
    setup_replace(&setup.map_name, map);
    setup.has_dialect = true;
    if (has_suffix(file->name, "_lms.script")) {
        setup_add_cvar(&setup, "g_gametype", "5");
    }
    check_script(self->output, &setup, &self->nearby);
}

/* A script beside other compiled maps is a leftover. Any other may be waiting for its map. */
static void check_unloaded_in_maps(server_audit *self, const found_file *file, bool is_by_maps) {
    SCOPED char *name = map_name_of_script(file->name);
    const char *map = game_server_map(&self->server, name);
    source_place at = {file->label};
    if (!map && is_by_maps) {
        problem_add(&self->output->found, ETS_NOTE, "override-unused", at,
                    "no map loads this script: the server has no map `%s`", name);
    } else if (!map && file->pk3) {
        check_packed_script(self, file, name);
    } else if (!map) {
        check_loose_file(self, file->label);
    } else if (!file->pk3 && !self->options->is_on_windows && strcmp(name, map) != 0) {
        check_loose_file(self, file->label);
        problem_add(&self->output->found, ETS_WARNING, "override-unused", at,
                    "no map loads this script: on Linux capital and small letters must match, and "
                    "the server calls the map `%s`; rename this file",
                    map);
    }
    hand_over(self->output);
}

static void check_scripts_in_maps(server_audit *self) {
    SCOPED found_file_list files = {0};
    files_list(self->server.files, "maps", ".script", &files);
    const pk3_file *package = NULL;
    bool is_by_maps = false;
    FOR_EACH (file, files) {
        if (file->pk3 != package) {
            package = file->pk3;
            is_by_maps = package && has_compiled_map(package);
        }
        if (see(self, file->label)) {
            check_unloaded_in_maps(self, file, is_by_maps);
        }
    }
}

/* A script in a folder that the server never looks in is still worth checking. */
static void check_scripts_elsewhere(server_audit *self) {
    SCOPED_BY(string_list_free) string_list files = {0};
    folder_walk(self->server.path, &files, &self->output->found);
    for (size_t i = 0; i < files.count; i++) {
        const char *path = files.items[i];
        if (is_map_script(path) && !strstr(path, ".pk3dir") && see(self, path)) {
            check_loose_file(self, path);
        }
    }
}

static void check_leftovers(server_audit *self) {
    for (size_t i = 0; i < self->folders.strings.count; i++) {
        check_overrides_in(self, pool_text(&self->folders, (int)i));
    }
    check_overrides_in(self, "mapscripts");
    check_scripts_in_maps(self);
    check_scripts_elsewhere(self);
}

/* ---- The whole ------------------------------------------------------------------------------ */

static void check_packages(server_audit *self) {
    files_open_all(self->server.files, &self->output->found);
    for (size_t i = 0; files_package(self->server.files, i); i++) {
        audit_package(self->output, files_package(self->server.files, i));
    }
    if (self->server.maps.count == 0 &&
        !has_nearby_maps(&self->nearby, self->loose_options.dialect)) {
        problem_add(&self->output->found, ETS_NOTE, "map-missing",
                    (source_place){self->server.path},
                    "this folder has no map, so scripts are checked alone, and the map names in "
                    "overrides, rotations and campaigns are not checked");
        hand_over(self->output);
    }
}

void check_server(checker *output, const char *path) {
    const round_setup *options = output->options;
    server_audit self = {.output = output, .options = options, .nearby = {path, SIZE_MAX}};
    setup_override(&self.loose_options, options);
    string_list_free(&self.loose_options.configs);
    self.loose_options.dialect = setup_dialect_at(options, path);

    if (open_server(&output->kept, options, path, &self.server, &output->found)) {
        check_packages(&self);
        FOR_EACH (each, self.server.config.sources) {
            audit_config(output, &self.server, each);
        }
        if (!FIND(each, self.server.config.sources, each->kind == CONFIG_CONSOLE)) {
            diagnostics_add_all(&output->found, &self.server.config.start->problems);
        }
        check_maps(&self, NULL);
        check_other_configs(&self);
        if (!options->map_name) {
            check_leftovers(&self);
        }
    }
    game_server_close(&self.server);
    setup_free(&self.loose_options);
    pool_free(&self.seen);
    pool_free(&self.folders);
    pool_free(&self.searches);
    nearby_maps_free(&self.nearby);
}
