/* Loads a map, in the game's order: the map's name decides the config's settings,
 * the game type among them decides the script, and then the entities are read. */
#include "tools/load/loaded_map.h"

#include "tools/base/utf8.h"
#include "tools/base/words.h"
#include "tools/files/lfs.h"
#include "tools/formats/mod_file.h"
#include "tools/server/overrides.h"

#include <stdatomic.h>

/* Several loads of one map have these in common, and may be freed on any thread. */
typedef struct {
    map_file map;
    int sizeless_line;
    atomic_int other_owners;
} shared_entities;

struct loaded_files {
    surroundings around;
    file_source *source; /* of the script while it is loaded: a server's, a package's, or NULL */
    const server_config *config; /* likewise: the server's, or one for the setup's configs */
    shared_entities *entities;   /* NULL without a map */
    objective_texts texts;
    char *script_text; /* which the script borrows */
    mod_file mod;
    ets_guess *guesses;
    ets_flow *flow;
    bool has_tried_flow;
};

static bool choose_server_map(loaded_map *self, diagnostic_list *errors) {
    const game_server *server = self->files->around.server;
    const char *asked = self->setup.map_name;
    if (!asked && server->maps.count == 1) {
        asked = server->maps.items[0];
    } else if (!asked) {
        return server->maps.count == 0
                   ? fail_at(errors, server->path, 0,
                             "this folder has no map; name a .script or a .pk3")
                   : fail_at(errors, server->path, 0,
                             "this server has %zu maps; choose one with --map-name",
                             server->maps.count);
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
    const ets_pair *kind = FIND_ROW(row, kinds, has_suffix(path, row->key));
    return kind ? kind->value : NULL;
}

static bool find_name(loaded_map *self, diagnostic_list *errors) {
    const char *path = self->setup.script;
    if (self->files->around.server) {
        return choose_server_map(self, errors);
    }
    if (!path) {
        return fail(errors, "no script is named: give one on the command line, or a `script` line "
                            "at the top of the log");
    }
    if (is_pk3_path(path)) {
        self->files->source = open_package(self->files->around.kept, path, errors);
        const pk3_file *package =
            self->files->source ? files_package(self->files->source, 0) : NULL;
        self->name = package ? choose_packed_map(package, &self->setup, NULL, errors) : NULL;
        return self->name != NULL;
    }
    if (is_map_path(path)) {
        return fail_at(errors, path, 0,
                       "this is a map; name its .script, and give the map with --map");
    }
    if (other_kind_of(path)) {
        return fail_at(errors, path, 0, "this is %s, where a .script or .pk3 is needed",
                       other_kind_of(path));
    }
    self->name = self->setup.map_name ? copy_text(self->setup.map_name)
                                      : map_name_in(self->setup.dialect, path);
    return true;
}

static bool is_last_man_standing(const loaded_map *self) {
    return cvars_gametype(&self->history) == ETS_GAMETYPE_LAST_MAN_STANDING;
}

static void note_override(loaded_map *self, file_source *files) {
    found_file file;
    if (find_override(files, overrides_in(self->setup.dialect, &self->history), self->name,
                      is_last_man_standing(self), &file) &&
        !same_file(file.pk3 ? file.pk3->path : file.label, self->setup.script)) {
        problem_add(&self->problems, ETS_NOTE, "script-hidden", (source_place){file.label},
                    "the config's server loads this in place of %s; to use it, name the server's "
                    "folder and add --map-name %s",
                    self->setup.script, self->name);
    }
}

/* The header and --set outrank the configs. */
static bool gather_cvars(loaded_map *self, server_config *own, diagnostic_list *errors) {
    const round_setup *setup = &self->setup;
    const game_server *server = self->files->around.server;
    if (!server) {
        FOR_EACH (path, setup->configs) {
            if (!server_config_add(own, &(found_file){*path, *path}, errors)) {
                return false;
            }
        }
        server_config_start(own, &setup->cvars);
    }
    const server_config *config = self->files->config = server ? &server->config : own;
    diagnostics_add_all(&self->problems, &config->start->problems);
    self->history =
        server_config_resolve(config, &(map_request){self->name, &setup->cvars}, &self->problems);
    if (!server) {
        note_override(self, server_config_files(own));
    }
    return true;
}

static bool do_without_script(loaded_map *self, diagnostic_list *errors) {
    const game_server *server = self->files->around.server;
    bool lms = is_last_man_standing(self);
    self->script_file = format_text("maps/%s%s.script", self->name, lms ? "_lms" : "");
    if (!server) {
        return fail_at(errors, self->setup.script, 0, "has no %s", self->script_file);
    }
    if (!game_server_map(server, self->name)) {
        SCOPED text_buffer message = {0};
        explain_missing_map(server, self->name, &message);
        return fail_at(errors, server->path, 0, "%s", message.bytes);
    }
    problem_add(&self->problems, ETS_WARNING, "script-missing", (source_place){self->script_file},
                "the server has no such file, so it runs %s without any script%s", self->name,
                lms ? " in Last Man Standing" : "");
    return true;
}

static bool read_texts(loaded_map *self, file_source *source, const char *map,
                       diagnostic_list *errors) {
    found_file file;
    return !files_find(source, &file, "maps/%s%s.objdata", map,
                       is_last_man_standing(self) ? "_lms" : "") ||
           objective_texts_read(&file, &self->files->texts, errors);
}

static bool read_script_from_source(loaded_map *self, text_buffer *text, diagnostic_list *errors) {
    const cvar_history *cvars = self->files->around.server ? &self->history : &(cvar_history){0};
    found_file file;
    if (!find_script(self->files->source, overrides_in(self->setup.dialect, cvars), self->name,
                     is_last_man_standing(self), &file)) {
        text_add(text, "");
        return do_without_script(self, errors);
    }
    self->script_file = copy_text(file.label);
    self->script_origin = copy_text(path_on_disk(&file));
    return require_fetched(file.label, errors) &&
           read_found_file(&file, ETS_MAX_SCRIPT_BYTES, text, errors) &&
           read_texts(self, self->files->source, self->name, errors);
}

static bool read_loose_script(loaded_map *self, text_buffer *text, diagnostic_list *errors) {
    SCOPED char *lms_path =
        is_last_man_standing(self) ? file_beside(self->setup.script, "_lms.script") : NULL;
    const char *path = lms_path ? lms_path : self->setup.script;
    self->script_file = copy_text(file_display_name(path));
    self->script_origin = copy_text(path);
    if (is_last_man_standing(self) && !has_suffix(path, "_lms.script") && strcmp(path, "-") != 0) {
        problem_add(&self->problems, ETS_NOTE, "script-missing", (source_place){self->script_file},
                    "in Last Man Standing a server loads only %s_lms.script, and there is no such "
                    "file beside this script; this script is used here instead",
                    self->name);
    }
    SCOPED char *texts = file_beside(path, ".objdata");
    return require_fetched(path, errors) && file_read(path, ETS_MAX_SCRIPT_BYTES, text, errors) &&
           (!texts ||
            objective_texts_read(&(found_file){texts, texts}, &self->files->texts, errors));
}

ets_compile_options language_of(const loaded_map *loaded) {
    return mod_compile_options(&loaded->files->mod);
}

/* The cases of a log mostly differ in no more than a seed or a setting. */
static bool take_over_script(loaded_map *self, const text_buffer *text) {
    loaded_map *former = self->files->around.former;
    if (!former || !former->script || former->setup.actions || self->setup.actions ||
        former->setup.dialect != self->setup.dialect || former->tree->length != text->length ||
        memcmp(former->tree->text, text->bytes, text->length) != 0) {
        return false;
    }
    mod_file unused = self->files->mod;
    self->files->mod = former->files->mod;
    former->files->mod = unused;
    self->script = former->script;
    former->script = NULL;
    self->files->script_text = former->files->script_text;
    former->files->script_text = NULL;
    return true;
}

static bool compile_script(loaded_map *self, diagnostic_list *errors) {
    if (!mod_file_read(self->setup.actions, self->setup.dialect, &self->files->mod, errors)) {
        return false;
    }
    SCOPED text_buffer text = {0};
    bool read =
        (self->files->source ? read_script_from_source : read_loose_script)(self, &text, errors);
    if (!read || take_over_script(self, &text)) {
        return read;
    }
    ets_compile_options options = language_of(self);
    options.borrows_text = true;
    size_t length = text.length;
    self->files->script_text = text_take(&text);
    ets_status status = ets_compile(self->files->script_text, length, &options, &self->script);
    return status == ETS_OK ||
           fail_at(errors, self->script_file, 0, "%s", explain_compile_status(status));
}

static shared_entities *share_entities(shared_entities *entities) {
    entities->other_owners++;
    return entities;
}

static void release_entities(void *thing) {
    shared_entities *entities = thing;
    if (entities && entities->other_owners-- == 0) {
        map_file_free(&entities->map);
        free(entities);
    }
}

/* `source` and `name` are as for read_entities. */
static bool take_entities(loaded_map *self, const found_file *file, file_source *source,
                          const char *name, diagnostic_list *errors) {
    const surroundings *around = &self->files->around;
    const loaded_map *former = around->former;
    /* With a source, entity text may get its sizes from another file. */
    SCOPED char *key = format_text("entities %d %s", source != NULL, file->label);
    shared_entities *known =
        former && former->map_file && strcmp(former->map_file, file->label) == 0
            ? former->files->entities
            : kept_find(around->kept, key);
    shared_entities *own = known ? share_entities(known) : allocate(1, sizeof *own);
    self->files->entities = own;
    if (!known) {
        if (!read_entities(file, source, name, &own->map, &own->sizeless_line, errors)) {
            return false;
        }
        if (around->kept) {
            kept_add(around->kept, key, share_entities(own), release_entities);
        }
    }
    self->sizeless_line = own->sizeless_line;
    self->map_file = own->map.name;
    return true;
}

static bool read_map(loaded_map *self, diagnostic_list *errors) {
    struct loaded_files *files = self->files;
    const round_setup *setup = &self->setup;
    found_file own;
    if (!setup->no_map && !setup->map &&
        find_entities(files->source, self->name, setup->dialect, &own)) {
        self->map_origin = copy_text(path_on_disk(&own));
        return take_entities(self, &own, files->source, self->name, errors);
    }
    SCOPED_BY(found_map_free) found_map found = {0};
    if ((setup->map || !files->around.server) &&
        !find_map_of_script(&found, setup, self->name, files->around.nearby, files->around.kept,
                            errors)) {
        return false;
    }
    self->map_found = found.is_beside;
    self->map_origin = found.file.label ? copy_text(path_on_disk(&found.file)) : NULL;
    /* An override script has no objective texts of its own: the original package has them. */
    bool has_texts = files->texts.objectives[ETS_AXIS][0] || files->texts.objectives[ETS_ALLIES][0];
    return !found.file.label ||
           (take_entities(self, &found.file, found.files, found.name, errors) &&
            (has_texts || !found.files || read_texts(self, found.files, found.name, errors)));
}

/* In a broken script a block may well be missing, and the script's own errors say more. */
static bool check_hints(const loaded_map *self, diagnostic_list *errors) {
    const ets_tree *tree = ets_script_tree(self->script);
    if (FIND_AMONG(each, tree->diagnostics, tree->diagnostic_count, each->severity == ETS_ERROR)) {
        return true;
    }
    FOR_EACH (each, self->setup.hints) {
        const ets_block *named = FIND_AMONG(block, tree->blocks, tree->block_count,
                                            same_characters(block->name, each->scriptname));
        if (named) { /* perhaps in another encoding */
            setup_replace((char **)&each->scriptname, named->name);
        }
        const char *name = each->scriptname;
        if (ets_script_find_block(self->script, name) == ETS_NONE) {
            SCOPED text_buffer message = {0};
            explain_unknown_block(self->script, name, &message);
            return fail(errors, "`class %s`: %s", name, message.bytes);
        }
    }
    return true;
}

static bool guess_classes(loaded_map *self, diagnostic_list *errors) {
    return self->map_file ||
           is_ok(ets_guess_classes(self->script, self->setup.hints.items, self->setup.hints.count,
                                   &self->files->guesses),
                 self, errors);
}

/* A server has hundreds of cvars, so only a near miss of one that counts is taken for a typo. */
static void note_misspelt_cvars(loaded_map *self) {
    for (size_t i = 0; i < self->setup.cvars.count; i++) {
        ets_nearest nearest = {.word = self->setup.cvars.items[i].key};
        bool counts = FIND(cvar, self->cvars, same_name(cvar->key, nearest.word));
        for (size_t known = 0; !counts && round_cvar_at(known); known++) {
            ets_nearest_offer(&nearest, round_cvar_at(known)->name);
        }
        if (nearest.best && !same_name(nearest.best, nearest.word)) {
            problem_add(&self->problems, ETS_WARNING, "setting-ignored", (source_place){0},
                        "%s has no effect on a round; did you mean %s?", nearest.word,
                        nearest.best);
        }
    }
}

static void configure(loaded_map *self) {
    const round_setup *setup = &self->setup;
    memcpy(self->objective_texts, self->files->texts.objectives, sizeof self->objective_texts);

    narrow_to_round(self->files->config, self->name, self->script, &self->history, &self->cvars);
    note_misspelt_cvars(self);
    note_unheard_overrides(self->script, self->script_file, &self->history, &self->problems);

    ets_vm_config *config = &self->config;
    ets_vm_defaults(config);
    config->script = self->script;
    self->tree = ets_script_tree(self->script);
    config->map = self->map_file ? &self->files->entities->map.map : NULL;
    config->cvars = self->cvars.items;
    config->cvar_count = self->cvars.count;
    config->guesses = self->files->guesses;
    config->seed = setup->has_random && !setup->zero_draws ? setup->seed : 1;
    config->zero_draws = setup->zero_draws;
}

loaded_map with_cvars(const loaded_map *loaded, const round_setup *more, cvar_pairs *all) {
    all->count = 0;
    FOR_EACH (each, loaded->cvars) {
        LIST_ADD(*all, *each);
    }
    FOR_EACH (each, more->cvars) {
        LIST_ADD(*all, *each);
    }
    loaded_map variant = *loaded;
    variant.config.cvars = all->items;
    variant.config.cvar_count = all->count;
    return variant;
}

bool names_server(const char *path) {
    return path && is_folder(path) && !is_pk3_path(path);
}

bool load_map(loaded_map *loaded, const round_setup *setup, surroundings around,
              diagnostic_list *errors) {
    SCOPED_BY(kept_files_free) kept_files for_now = {0};
    *loaded = (loaded_map){0};
    SCOPED_BY(server_config_free)
    server_config own = {around.server ? around.server->config.options
                                       : setup_server_at(setup, setup->script)};
    ets_dialect dialect = own.options.dialect;
    if (!around.server && names_server(setup->script)) {
        around.server = kept_server(around.kept ? around.kept : &for_now, setup, errors);
        if (!around.server) {
            return false;
        }
    }
    loaded->files = allocate(1, sizeof *loaded->files);
    *loaded->files = (struct loaded_files){around, around.server ? around.server->files : NULL};
    setup_override(&loaded->setup, setup);
    loaded->dialect_is_implied = !setup->has_dialect && dialect != ETS_LEGACY;
    loaded->setup.has_dialect |= loaded->dialect_is_implied;
    loaded->setup.dialect = dialect;
    bool usable = find_name(loaded, errors) && gather_cvars(loaded, &own, errors) &&
                  compile_script(loaded, errors) && read_map(loaded, errors) &&
                  check_hints(loaded, errors) && guess_classes(loaded, errors);
    files_close(around.server ? NULL : loaded->files->source);
    (usable ? configure : loaded_map_free)(loaded);
    return usable;
}

void loaded_map_free(loaded_map *loaded) {
    if (loaded->files) {
        release_entities(loaded->files->entities);
        objective_texts_free(&loaded->files->texts);
        free(loaded->files->script_text);
        mod_file_free(&loaded->files->mod);
        ets_guesses_free(loaded->files->guesses);
        ets_flow_free(loaded->files->flow);
    }
    ets_script_free(loaded->script);
    setup_free(&loaded->setup);
    free(loaded->files);
    free(loaded->cvars.items);
    cvars_free(&loaded->history);
    diagnostics_free(&loaded->problems);
    free(loaded->script_file);
    free(loaded->script_origin);
    free(loaded->map_origin);
    free(loaded->name);
    *loaded = (loaded_map){0};
}

const box_list *models_of(const loaded_map *loaded) {
    static const box_list none;
    return loaded->files->entities ? &loaded->files->entities->map.models : &none;
}

ets_flow *flow_of(const loaded_map *loaded, const ets_vm *vm) {
    struct loaded_files *files = loaded->files;
    if (!files->has_tried_flow) {
        files->has_tried_flow = true;
        if (ets_flow_new(vm, &files->flow) == ETS_NO_MEMORY) {
            out_of_memory();
        }
    }
    return files->flow;
}
