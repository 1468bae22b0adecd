#include "tools/files/source.h"

#include "tools/base/name_pool.h"
#include "tools/base/threads.h"
#include "tools/files/folder.h"

typedef struct {
    const char *path;
    bool is_package, was_tried;
    pk3_file *pk3;
} layer;

/* Entries of a package that follow each other and lie directly in one folder. */
typedef struct {
    size_t layer, first, count;
} entry_run;

typedef LIST(entry_run) run_list;

struct file_source {
    LIST(layer) layers;
    LIST(size_t) folders; /* which of the layers they are */
    /* The names in the first `indexed` layers' packages, and for each the first layer with it. */
    size_t indexed;
    string_pool packed_names;
    LIST(size_t) first_layers;
    LIST(const pk3_file *) packages; /* of those layers */
    string_pool packed_folders;      /* in them, each with its last `/` */
    LIST(run_list) runs;             /* for each of those, in the order of search */
    bool ignores_case;
    int other_owners;
    string_list strings;
    diagnostic_list broken;
};

static const char *keep(file_source *files, char *text) {
    return string_list_keep(&files->strings, text);
}

file_source *files_new(void) {
    return allocate(1, sizeof(file_source));
}

void files_add_folder(file_source *files, const char *path) {
    LIST_ADD(files->folders, files->layers.count);
    LIST_ADD(files->layers, (layer){keep(files, copy_text(path))});
}

void files_add_package(file_source *files, const char *path) {
    LIST_ADD(files->layers, (layer){keep(files, copy_text(path)), true});
}

static const pk3_file *package_of(layer *from, diagnostic_list *errors) {
    if (from->is_package && !from->was_tried) {
        from->was_tried = true;
        report_progress("%s", from->path);
        from->pk3 = pk3_open(from->path, errors);
    }
    return from->pk3;
}

const pk3_file *files_open_package(file_source *files, const char *path, diagnostic_list *errors) {
    files_add_package(files, path);
    return package_of(&files->layers.items[files->layers.count - 1], errors);
}

static size_t folder_length(const char *name) {
    const char *slash = strrchr(name, '/');
    return slash ? (size_t)(slash + 1 - name) : 0;
}

static void index_folders(file_source *files, const pk3_file *pk3) {
    const pk3_entry *entries = pk3->entries.items;
    for (size_t first = 0, end = 0; first < pk3->entries.count; first = end) {
        size_t length = folder_length(entries[first].name);
        SCOPED char *folder = copy_bytes(entries[first].name, length);
        while (end < pk3->entries.count && folder_length(entries[end].name) == length &&
               has_prefix(entries[end].name, folder)) {
            end++;
        }
        size_t number = (size_t)pool_add_name(&files->packed_folders, folder);
        if (number == files->runs.count) {
            LIST_ADD(files->runs, (run_list){0});
        }
        LIST_ADD(files->runs.items[number], (entry_run){files->indexed, first, end - first});
    }
}

static void index_next_layer(file_source *files) {
    const pk3_file *pk3 = package_of(&files->layers.items[files->indexed], &files->broken);
    if (pk3) {
        LIST_ADD(files->packages, pk3);
        index_folders(files, pk3);
        FOR_EACH (each, pk3->entries) {
            if ((size_t)pool_add_name(&files->packed_names, each->name) ==
                files->first_layers.count) {
                LIST_ADD(files->first_layers, files->indexed);
            }
        }
    }
    files->indexed++;
}

const pk3_file *files_package(file_source *files, size_t number) {
    while (number >= files->packages.count && files->indexed < files->layers.count) {
        index_next_layer(files);
    }
    return number < files->packages.count ? files->packages.items[number] : NULL;
}

void files_open_all(file_source *files, diagnostic_list *errors) {
    files_package(files, SIZE_MAX);
    diagnostics_add_all(errors, &files->broken);
}

void files_ignore_case(file_source *files) {
    files->ignores_case = true;
}

file_source *files_share(file_source *files) {
    files->other_owners++;
    return files;
}

void files_close(file_source *files) {
    if (files && files->other_owners-- == 0) {
        FOR_EACH (each, files->layers) {
            pk3_close(each->pk3);
        }
        FOR_EACH (each, files->runs) {
            free(each->items);
        }
        free(files->runs.items);
        pool_free(&files->packed_folders);
        free(files->layers.items);
        free(files->folders.items);
        pool_free(&files->packed_names);
        free(files->first_layers.items);
        free((void *)files->packages.items);
        string_list_free(&files->strings);
        diagnostics_free(&files->broken);
        free(files);
    }
}

static found_file packed_file(file_source *files, const pk3_file *pk3, const pk3_entry *entry) {
    const char *label = pk3->is_zip ? keep(files, format_text("%s:%s", pk3->path, entry->name))
                                    : pk3->loose_files.items[entry->index];
    return (found_file){entry->name, label, pk3, entry};
}

/* Looks in the packages among the first `count` layers. */
static bool find_packed(file_source *files, size_t count, const char *name, found_file *found) {
    int number = pool_find_name(&files->packed_names, name);
    while (number < 0 && files->indexed < count) {
        index_next_layer(files);
        number = pool_find_name(&files->packed_names, name);
    }
    if (number < 0 || files->first_layers.items[number] >= count) {
        return false;
    }
    const pk3_file *pk3 = files->layers.items[files->first_layers.items[number]].pk3;
    *found = packed_file(files, pk3, pk3_find(pk3, name));
    return true;
}

static bool find_loose(file_source *files, const char *root, const char *name, found_file *found) {
    SCOPED char *path = files->ignores_case ? folder_find(root, name) : path_join(root, name);
    if (!path || !is_file(path) || (!files->ignores_case && !folder_spells(root, name))) {
        return false;
    }
    *found = (found_file){keep(files, copy_text(name)), keep(files, copy_text(path))};
    return true;
}

/* As in the game, no name leads out of the folders. */
static bool is_inside(const char *name) {
    return !strstr(name, "..") && !path_is_absolute(name);
}

bool files_find(file_source *files, found_file *found, const char *format, ...) {
    SCOPED text_buffer asked = {0};
    TEXT_ADD_FORMATTED(&asked, format);
    use_forward_slashes(asked.bytes);
    const char *name = asked.bytes + (*asked.bytes == '/'); /* The game drops it. */
    if (!files || !is_inside(name)) {
        return false;
    }
    FOR_EACH (folder, files->folders) {
        if (find_packed(files, *folder, name, found) ||
            find_loose(files, files->layers.items[*folder].path, name, found)) {
            return true;
        }
    }
    return find_packed(files, files->layers.count, name, found);
}

static void list_loose(file_source *files, const char *root, const char *folder, const char *suffix,
                       found_file_list *list) {
    SCOPED char *path = *folder ? folder_find(root, folder) : copy_text(root);
    SCOPED_BY(string_list_free) string_list paths = {0};
    if (path) {
        folder_list(path, &paths, NULL);
    }
    for (size_t i = 0; i < paths.count; i++) {
        if (has_suffix(paths.items[i], suffix) && is_file(paths.items[i])) {
            const char *name = keep(files, path_join(folder, path_basename(paths.items[i])));
            LIST_ADD(*list, (found_file){name, keep(files, copy_text(paths.items[i]))});
        }
    }
}

static void list_run(file_source *files, const entry_run *run, const char *suffix,
                     found_file_list *list) {
    const pk3_file *pk3 = files->layers.items[run->layer].pk3;
    for (size_t i = run->first; i < run->first + run->count; i++) {
        if (has_suffix(pk3->entries.items[i].name, suffix)) {
            LIST_ADD(*list, packed_file(files, pk3, &pk3->entries.items[i]));
        }
    }
}

void files_list(file_source *files, const char *folder, const char *suffix, found_file_list *list) {
    if (!files || !is_inside(folder)) {
        return;
    }
    files_open_all(files, NULL);
    SCOPED char *prefix = format_text("%s%s", folder, *folder ? "/" : "");
    int number = pool_find_name(&files->packed_folders, prefix);
    run_list runs = number < 0 ? (run_list){0} : files->runs.items[number];
    size_t next = 0;
    FOR_EACH (loose, files->folders) {
        for (; next < runs.count && runs.items[next].layer < *loose; next++) {
            list_run(files, &runs.items[next], suffix, list);
        }
        list_loose(files, files->layers.items[*loose].path, folder, suffix, list);
    }
    for (; next < runs.count; next++) {
        list_run(files, &runs.items[next], suffix, list);
    }
}

void files_list_visible(file_source *files, const char *folder, const char *suffix,
                        found_file_list *list) {
    SCOPED found_file_list all = {0};
    files_list(files, folder, suffix, &all);
    FOR_EACH (each, all) {
        found_file first;
        if (files_find(files, &first, "%s", each->name) && same_name(first.label, each->label)) {
            LIST_ADD(*list, *each);
        }
    }
}

void files_list_folders(file_source *files, string_list *names) {
    FOR_EACH (folder, files->folders) {
        SCOPED_BY(string_list_free) string_list paths = {0};
        folder_list(files->layers.items[*folder].path, &paths, NULL);
        FOR_EACH (path, paths) {
            if (!is_pk3_path(*path) && is_folder(*path)) {
                LIST_ADD(*names, copy_text(path_basename(*path)));
            }
        }
    }
}

char *split_label(const char *label, const char **inside) {
    for (const char *colon = strchr(label, ':'); colon; colon = strchr(colon + 1, ':')) {
        char *path = copy_bytes(label, (size_t)(colon - label));
        if (is_pk3_path(path)) {
            *inside = colon + 1;
            return path;
        }
        free(path);
    }
    *inside = NULL;
    return copy_text(label);
}
