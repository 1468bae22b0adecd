#include "tools/files/source.h"

typedef struct {
    const char *path;
    bool is_package, was_tried;
    pk3_file *pk3;
} layer;

struct file_source {
    LIST(layer) layers;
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

void files_open_all(file_source *files, diagnostic_list *errors) {
    FOR_EACH (each, files->layers) {
        package_of(each, &files->broken);
    }
    diagnostics_add_all(errors, &files->broken);
}

void files_close(file_source *files) {
    if (files) {
        FOR_EACH (each, files->layers) {
            pk3_close(each->pk3);
        }
        free(files->layers.items);
        string_list_free(&files->strings);
        diagnostics_free(&files->broken);
        free(files);
    }
}

static found_file packed_file(file_source *files, const pk3_file *pk3, const pk3_entry *entry) {
    const char *label = pk3->zip ? keep(files, format_text("%s:%s", pk3->path, entry->name))
                                 : pk3->loose_files.items[entry->index];
    return (found_file){entry->name, label, pk3, entry};
}

static bool find_in(file_source *files, layer *from, const char *name, found_file *found) {
    const pk3_file *pk3 = package_of(from, &files->broken);
    const pk3_entry *entry = pk3 ? pk3_find(pk3, name) : NULL;
    SCOPED char *path = from->is_package ? NULL : path_join(from->path, name);
    if (entry) {
        *found = packed_file(files, pk3, entry);
    } else if (path && is_file(path)) {
        *found = (found_file){keep(files, copy_text(name)), keep(files, copy_text(path))};
    } else {
        return false;
    }
    return true;
}

/* As in the game, no name leads out of the folders. */
static bool is_inside(const char *name) {
    return !strstr(name, "..") && !path_is_absolute(name);
}

bool files_find(file_source *files, found_file *found, const char *format, ...) {
    SCOPED text_buffer name = {0};
    TEXT_ADD_FORMATTED(&name, format);
    use_forward_slashes(name.bytes);
    for (size_t i = 0; files && is_inside(name.bytes) && i < files->layers.count; i++) {
        if (find_in(files, &files->layers.items[i], name.bytes, found)) {
            return true;
        }
    }
    return false;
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
    for (size_t i = 0; is_inside(folder) && i < files->layers.count; i++) {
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
