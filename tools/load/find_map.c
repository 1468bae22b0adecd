#include "tools/load/find_map.h"

#include "tools/base/name_pool.h"
#include "tools/files/lfs.h"

static void add_nearby(nearby_maps *nearby, const char *name, const char *path) {
    size_t number = (size_t)pool_add_name(&nearby->names, name);
    if (number == nearby->paths.count) {
        LIST_ADD(nearby->paths, (string_list){0});
    }
    LIST_ADD(nearby->paths.items[number], copy_text(path));
}

static void list_packed_maps(nearby_maps *nearby, const char *path, ets_dialect dialect) {
    file_source *files = files_new();
    const pk3_file *package = files_open_package(files, path, NULL);
    SCOPED_BY(string_list_free) string_list names = {0};
    if (package) {
        pk3_list_maps(package, &names);
    }
    for (size_t i = 0; i < names.count; i++) {
        if (find_entities(files, names.items[i], dialect, &(found_file){0})) {
            add_nearby(nearby, names.items[i], path);
        }
    }
    files_close(files);
}

static void list_nearby(nearby_maps *nearby, ets_dialect dialect) {
    if (nearby->is_listed || !nearby->folder) {
        return;
    }
    SCOPED_BY(string_list_free) string_list paths = {0};
    folder_walk_up_to(nearby->folder, nearby->max_names, &paths, NULL);
    for (size_t kind = 0; kind < COUNT_OF(map_extensions); kind++) {
        for (size_t i = 0; i < paths.count; i++) {
            const char *path = paths.items[i];
            if (has_suffix(path, map_extensions[kind]) && is_pk3_path(path)) {
                list_packed_maps(nearby, path, dialect);
            } else if (has_suffix(path, map_extensions[kind])) {
                SCOPED char *name = path_stem(path);
                add_nearby(nearby, name, path);
            }
        }
    }
    nearby->is_listed = true;
}

bool has_nearby_maps(nearby_maps *nearby, ets_dialect dialect) {
    list_nearby(nearby, dialect);
    return nearby->paths.count > 0;
}

void nearby_maps_free(nearby_maps *nearby) {
    FOR_EACH (each, nearby->paths) {
        string_list_free(each);
    }
    free(nearby->paths.items);
    pool_free(&nearby->names);
    *nearby = (nearby_maps){nearby->folder, nearby->max_names};
}

static size_t shared_folders(const char *a, const char *b) {
    size_t count = 0;
    for (; *a && *a == *b; a++, b++) {
        count += *a == '/' || *a == '\\';
    }
    return count;
}

static char *find_nearest(nearby_maps *nearby, const round_setup *setup, const char *name) {
    list_nearby(nearby, setup->dialect);
    int number = pool_find_name(&nearby->names, name);
    if (number < 0) {
        return NULL;
    }
    const char *best = NULL;
    FOR_EACH (path, nearby->paths.items[number]) {
        if (!best || shared_folders(*path, setup->script) > shared_folders(best, setup->script)) {
            best = *path;
        }
    }
    return copy_text(best);
}

/* The question is which map the script was written for, so letter case does not stand in the way.
 */
static bool find_on_server(found_map *found, const round_setup *setup, const char *name,
                           kept_files *kept) {
    SCOPED char *server = server_path_around(setup->script);
    server_options options = {setup->dialect, true, setup->home, setup->mod, .ignores_case = true};
    file_source *files = open_server_files(kept, server, &options, NULL);
    if (!find_entities(files, name, setup->dialect, &found->file)) {
        files_close(files);
        return false;
    }
    found->files = files;
    found->name = copy_text(name);
    return true;
}

char *choose_packed_map(const pk3_file *package, const round_setup *setup, const char *preferred,
                        diagnostic_list *errors) {
    const char *asked = setup->map_name;
    static const char *const places[][2] = {
        {"maps", ".bsp"}, {"maps", ".script"}, {"mapscripts", ".script"}, {"maps", "_lms.script"}};
    for (size_t i = 0; asked && i < COUNT_OF(places); i++) {
        SCOPED char *name = format_text("%s/%s%s", places[i][0], asked, places[i][1]);
        const pk3_entry *entry = pk3_find(package, name);
        if (entry && !has_suffix(asked, "_lms")) {
            return map_name_of_script(entry->name);
        }
    }
    char *chosen = pk3_choose_map(package, asked ? asked : preferred, errors);
    if (chosen && asked && !same_name(chosen, asked)) {
        fail_at(errors, package->path, 0, "has no map `%s`, only `%s`", asked, chosen);
        free(chosen);
        return NULL;
    }
    return chosen;
}

bool find_map_of_script(found_map *found, const round_setup *setup, const char *name,
                        nearby_maps *nearby, kept_files *kept, diagnostic_list *errors) {
    *found = (found_map){.path = setup->map && !setup->no_map ? copy_text(setup->map) : NULL};
    if (!setup->map && !setup->no_map && setup->script && strcmp(setup->script, "-") != 0) {
        bool is_loose = !is_pk3_path(setup->script);
        found->path = is_loose ? map_file_beside(setup->script) : NULL;
        found->is_beside = found->path != NULL;
        if (!found->path && is_loose && is_in_script_folder(setup->script) &&
            find_on_server(found, setup, name, kept)) {
            return true;
        }
        found->path = found->path || !nearby ? found->path : find_nearest(nearby, setup, name);
    }
    if (!found->path || !is_pk3_path(found->path)) {
        found->file = (found_file){found->path, found->path};
        return true;
    }
    found->files = open_package(kept, found->path, errors);
    const pk3_file *package = found->files ? files_package(found->files, 0) : NULL;
    found->name = package ? choose_packed_map(package, setup, name, errors) : NULL;
    return found->name && (find_entities(found->files, found->name, setup->dialect, &found->file) ||
                           fail_at(errors, found->path, 0,
                                   "it has no maps/%s.bsp to read the entities from", found->name));
}

char *map_name_in(ets_dialect dialect, const char *script_path) {
    char *name = map_name_of_script(script_path);
    const char *suffix = ets_facts_of(dialect)->script_suffix;
    if (suffix && has_suffix(name, suffix)) {
        name[strlen(name) - strlen(suffix)] = '\0';
    }
    return name;
}

bool read_entities(const found_file *file, file_source *source, const char *name, map_file *map,
                   int *sizeless_line, diagnostic_list *errors) {
    if (!require_fetched(file->label, errors) || !map_file_read(file, map, errors)) {
        return false;
    }
    if (!has_suffix(file->name, ".ent") || !map_file_without_size(map, false)) {
        return true;
    }
    SCOPED char *beside = source ? NULL : file_beside(file->label, ".bsp");
    found_file bsp = {beside, beside};
    if (beside || (source && files_find(source, &bsp, "maps/%s.bsp", name))) {
        return map_file_take_sizes(map, &bsp, errors);
    }
    const ets_map_entity *wired = map_file_without_size(map, true);
    *sizeless_line = wired ? wired->line : 0;
    return true;
}

void found_map_free(found_map *found) {
    files_close(found->files);
    free(found->name);
    free(found->path);
    *found = (found_map){0};
}
