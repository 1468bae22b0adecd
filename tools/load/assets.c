#include "tools/load/assets.h"

#include "tools/formats/map_file.h"

enum { SHARED_START = 4 /* of two names, for one to be a version of the other */ };
enum { MAX_OFFERS = 100 /* "Did you mean" looks at every file of a folder. */ };

static const struct {
    const char *folder, *ending;
} PLACES[ASSET_KIND_COUNT] = {
    [ASSET_TEXTS] = {"maps", ".objdata"},
    [ASSET_ARENA] = {"scripts", ".arena"},
    [ASSET_SOUNDS] = {"sound/scripts", ".sounds"},
    [ASSET_SPEAKERS] = {"sound/maps", ".sps"},
};

/* The package, or the folder that has maps/ in it; or NULL. */
static char *home_of(const char *path) {
    if (!path || is_pk3_path(path)) {
        return copy_text(path);
    }
    SCOPED char *folder = path_dirname(path);
    SCOPED char *name = name_of_folder(folder);
    if (!same_name(name, "maps")) {
        return NULL;
    }
    return same_name(path_basename(folder), name) ? path_dirname(folder) : path_join(folder, "..");
}

static bool is_same_home(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static void open_homes(map_assets *self, asset_origin origin) {
    if (origin.server) {
        file_source *shared = files_share(origin.server);
        files_close(self->files);
        self->files = shared;
        self->is_on_server = true;
        return;
    }
    char *homes[] = {home_of(origin.script_path), home_of(origin.map_path)};
    bool is_open = self->files && !self->is_on_server && is_same_home(homes[0], self->homes[0]) &&
                   is_same_home(homes[1], self->homes[1]);
    if (!is_open) {
        files_close(self->files);
        self->files = files_new();
        self->is_on_server = false;
        memset(self->lone, 0, sizeof self->lone);
        self->map_count = 0;
        files_ignore_case(self->files); /* Players get them in a package. */
    }
    for (size_t i = 0; i < COUNT_OF(homes); i++) {
        if (!is_open && homes[i] && (i == 0 || !is_same_home(homes[0], homes[1]))) {
            (is_pk3_path(homes[i]) ? files_add_package : files_add_folder)(self->files, homes[i]);
        }
    }
    for (size_t i = 0; i < COUNT_OF(homes); i++) {
        free(self->homes[i]);
        self->homes[i] = homes[i];
    }
}

static bool has_map(map_assets *self, const char *name) {
    found_file file;
    return files_find(self->files, &file, "maps/%s.bsp", name) ||
           files_find(self->files, &file, "maps/%s.script", name);
}

static bool has_one_map(map_assets *self) {
    if (self->map_count == 0) {
        SCOPED found_file_list maps = {0};
        files_list(self->files, "maps", ".bsp", &maps);
        if (maps.count == 0) {
            files_list(self->files, "maps", ".ent", &maps);
        }
        self->map_count = maps.count > 0 ? (int)maps.count : ETS_NONE;
    }
    return self->map_count == 1;
}

static bool is_slip_for(const char *written, const char *ending) {
    ets_nearest nearest = {.word = written};
    ets_nearest_offer(&nearest, ending);
    return nearest.best && nearest.distance <= 1;
}

static bool is_version_of(const char *a, const char *b) {
    SCOPED char *start = copy_bytes(a, strnlen(a, SHARED_START));
    return has_prefix(b, start) && (strlen(start) == SHARED_START || b[strlen(start)] == '_');
}

static bool tell_of_stray(map_assets *self, const char *folder, const char *name,
                          const char *ending) {
    static const char *const folders[] = {"maps", "scripts", "sound", "sound/scripts",
                                          "sound/maps"};
    found_file stray;
    bool is_found =
        FIND_ROW(each, folders,
                 files_find(self->files, &stray, "%s/%s%s", *each, name, ending) ||
                     files_find(self->files, &stray, "%s/%s%s.txt", *each, name, ending));
    if (is_found) {
        problem_add(&self->problems, ETS_WARNING, "misnamed-file", (source_place){stray.label},
                    "the game does not look for this file; it must be %s/%s%s", folder, name,
                    ending);
    }
    return is_found;
}

static const found_file *lone_file_of(map_assets *self, asset_kind kind) {
    lone_file *lone = &self->lone[kind];
    if (!lone->was_sought) {
        SCOPED found_file_list all = {0};
        files_list(self->files, PLACES[kind].folder, "", &all);
        LIST_KEEP(each, all, is_slip_for(path_extension(each->name), PLACES[kind].ending));
        *lone = (lone_file){true, all.count == 1 ? *all.items : (found_file){0}};
    }
    return lone->file.label ? &lone->file : NULL;
}

/* If there is none, it tells of one in the wrong place, or with an earlier name of the map. */
static bool find_asset(map_assets *self, found_file *file, asset_kind kind, const char *name) {
    const char *folder = PLACES[kind].folder;
    const char *ending = PLACES[kind].ending;
    if (files_find(self->files, file, "%s/%s%s", folder, name, ending)) {
        return true;
    }
    if (tell_of_stray(self, folder, name, ending)) {
        return false;
    }
    if (self->is_on_server) { /* which has the files of many maps */
        return false;
    }
    const found_file *other = lone_file_of(self, kind);
    SCOPED char *stem = other ? path_stem(other->name) : NULL;
    if (stem && !has_suffix(name, "_lms") && !has_suffix(stem, "_lms") &&
        !has_prefix(stem, "vo_") &&
        (same_name(stem, name) ||
         (!has_map(self, stem) && (is_version_of(name, stem) || has_one_map(self))))) {
        problem_add(&self->problems, ETS_WARNING, "misnamed-file", (source_place){other->label},
                    "the map %s does not use this file; rename it to %s%s", name, name, ending);
    }
    return false;
}

static void read_texts(map_assets *self, asset_origin origin) {
    SCOPED char *name = format_text("%s%s", origin.name, origin.is_last_man_standing ? "_lms" : "");
    SCOPED char *beside = origin.script_path && !origin.server && !self->homes[0]
                              ? file_beside(origin.script_path, ".objdata")
                              : NULL;
    SCOPED_BY(objective_texts_free) objective_texts texts = {0};
    found_file file = {beside, beside};
    if ((!beside && !find_asset(self, &file, ASSET_TEXTS, name)) ||
        !objective_texts_check(&file, &texts, &self->problems, NULL) || texts.is_flawed) {
        return;
    }
    self->known.has_texts = true;
    for (int team = ETS_AXIS; team <= ETS_ALLIES; team++) {
        for (int i = 0; i < ETS_OBJECTIVE_COUNT; i++) {
            self->known.texts[team] |= (uint8_t)((texts.objectives[team][i] != NULL) << i);
        }
    }
}

static void list_folder_of(map_assets *self, const char *path) {
    static const char *const endings[] = {".wav", ".ogg"};
    enum { MOST_FOLDERS = 200 };
    SCOPED char *folder = path_dirname(path);
    if (!strchr(path, '/') || self->folders.count == MOST_FOLDERS ||
        FIND(each, self->folders, same_name(*each, folder))) {
        return;
    }
    LIST_ADD(self->folders, copy_text(folder));
    SCOPED found_file_list files = {0};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        files_list(self->files, folder, endings[i], &files);
    }
    FOR_EACH (each, files) {
        LIST_ADD(self->sound_files, each->name);
    }
}

static void add_sounds_of_entities(map_assets *self, asset_origin origin) {
    for (size_t i = 0; origin.map && i < origin.map->entity_count; i++) {
        const ets_map_entity *entity = &origin.map->entities[i];
        const ets_pair *noise =
            FIND_AMONG(each, entity->pairs, entity->pair_count,
                       same_name(each->key, "noise") && ets_is_sound_file(each->value));
        if (noise) {
            map_sounds_add(&self->sounds, noise->value, origin.map_file, entity->line);
        }
    }
}

static void read_sounds(map_assets *self, asset_origin origin, const ets_tree *script) {
    const char *name = origin.name;
    add_sounds_of_entities(self, origin);
    ets_assets *known = &self->known;
    found_file file;
    known->has_sound_scripts = find_asset(self, &file, ASSET_SOUNDS, name);
    if (known->has_sound_scripts) {
        sound_scripts_read(&file, &self->sounds, &self->problems);
    }
    known->has_speakers = find_asset(self, &file, ASSET_SPEAKERS, name);
    if (known->has_speakers) {
        speakers_read(&file, &self->sounds, &self->problems);
    }
    FOR_EACH (each, self->sounds.files) {
        list_folder_of(self, each->path);
    }
    for (const ets_statement *line = script->statements;
         line && line < script->statements + script->statement_count; line++) {
        const ets_argument *sound = FIND_AMONG(each, line->arguments, (size_t)line->argument_count,
                                               each->kind == ETS_ARG_SOUND);
        if (sound) {
            list_folder_of(self, sound->text);
        }
    }
    known->sound_scripts = self->sounds.scripts.items;
    known->sound_script_count = self->sounds.scripts.count;
    known->speakers = self->sounds.speakers.items;
    known->speaker_count = self->sounds.speakers.count;
    known->sound_files = self->sound_files.items;
    known->sound_file_count = self->sound_files.count;
    int offers_left = MAX_OFFERS;
    FOR_EACH (each, self->sounds.files) {
        const char *nearest = NULL;
        if (ets_lacks_sound_file(known, each->path, offers_left > 0 ? &nearest : NULL)) {
            offers_left--;
            problem_add(&self->problems, ETS_WARNING, "missing-sound",
                        (source_place){each->label, each->line},
                        "the map has no file '%.100s'%s%s%s, so nobody hears it", each->path,
                        nearest ? " (did you mean '" : "", nearest ? nearest : "",
                        nearest ? "'?)" : "");
        }
    }
}

static void forget(map_assets *self) {
    self->known = (ets_assets){0};
    self->sound_files.count = 0;
    diagnostics_free(&self->problems);
    map_sounds_free(&self->sounds);
    string_list_free(&self->folders);
}

/* Beside the map's .arena, it is no folder of overrides that happens to have this name. */
static void check_folder_of_script(map_assets *self, asset_origin origin) {
    SCOPED char *folder = origin.script_path ? path_dirname(origin.script_path) : NULL;
    SCOPED char *arena = folder && same_name(path_basename(folder), "scripts")
                             ? file_beside(origin.script_path, ".arena")
                             : NULL;
    found_file used;
    if (arena && !files_find(self->files, &used, "maps/%s.script", origin.name)) {
        problem_add(&self->problems, ETS_WARNING, "misnamed-file",
                    (source_place){origin.script_path},
                    "the game does not look for this file; it must be maps/%s.script", origin.name);
    }
}

void assets_read(map_assets *self, asset_origin origin, const ets_tree *script) {
    forget(self);
    open_homes(self, origin);
    check_folder_of_script(self, origin);
    read_texts(self, origin);
    found_file arena;
    if (find_asset(self, &arena, ASSET_ARENA, origin.name)) {
        arena_check(&arena, origin.name, &self->problems);
    }
    read_sounds(self, origin, script);
}

void assets_free(map_assets *self) {
    forget(self);
    files_close(self->files);
    free(self->homes[0]);
    free(self->homes[1]);
    free((void *)self->sound_files.items);
    *self = (map_assets){0};
}
