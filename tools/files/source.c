#include "tools/files/source.h"

#include "tools/base/name_pool.h"
#include "tools/files/folder.h"

typedef struct {
    const char *path;
    bool is_package, was_tried;
    pk3_file *pk3;
} layer;

struct file_source {
    LIST(layer) layers;
    LIST(size_t) folders; /* which of the layers they are */
    /* The names in the first `indexed` layers' packages, and for each the first layer with it. */
    size_t indexed;
    string_pool packed_names;
    LIST(size_t) first_layers;
    LIST(const pk3_file *) packages; /* of those layers */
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
        from->pk3 = pk3_open(from->path, errors);
    }
    return from->pk3;
}

const pk3_file *files_open_package(file_source *files, const char *path, diagnostic_list *errors) {
    files_add_package(files, path);
    return package_of(&files->layers.items[files->layers.count - 1], errors);
}

static void index_next_layer(file_source *files) {
    const pk3_file *pk3 = package_of(&files->layers.items[files->indexed], &files->broken);
    if (pk3) {
        LIST_ADD(files->packages, pk3);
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

void files_list(file_source *files, const char *folder, const char *suffix, found_file_list *list) {
    SCOPED char *prefix = format_text("%s%s", folder, *folder ? "/" : "");
    for (size_t i = 0; files && is_inside(folder) && i < files->layers.count; i++) {
        layer *from = &files->layers.items[i];
        if (!from->is_package) {
            list_loose(files, from->path, folder, suffix, list);
        }
        const pk3_file *pk3 = package_of(from, &files->broken);
        for (size_t k = 0; pk3 && k < pk3->entries.count; k++) {
            const char *name = pk3->entries.items[k].name;
            if (has_prefix(name, prefix) && has_suffix(name, suffix) &&
                !strchr(name + strlen(prefix), '/')) {
                LIST_ADD(*list, packed_file(files, pk3, &pk3->entries.items[k]));
            }
        }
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
