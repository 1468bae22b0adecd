#include "tools/files/pk3.h"

#include "tools/files/lfs.h"
#include "tools/files/zip.h"

#include <strings.h>

bool is_pk3_path(const char *path) {
    return ends_in_one_of(path, ".pk3 .zip .pk3dir .pk3dir/ .pk3dir\\");
}

static bool can_be_found(const char *name) {
    return *name && !has_suffix(name, "/") && !strstr(name, "..");
}

static int compare_names(const void *a, const void *b) {
    return strcasecmp(((const pk3_entry *)a)->name, ((const pk3_entry *)b)->name);
}

static int compare_entries(const void *a, const void *b) {
    int order = compare_names(a, b);
    return order ? order : ((const pk3_entry *)a)->index < ((const pk3_entry *)b)->index ? -1 : 1;
}

/* Of several entries with one name, the game finds the one that was stored last. */
static void sort_entries(pk3_file *pk3) {
    FOR_EACH (each, pk3->entries) {
        use_forward_slashes(each->name);
    }
    LIST_SORT(pk3->entries, compare_entries);
    pk3_entry *entries = pk3->entries.items;
    size_t kept = 0;
    for (size_t i = 0; i < pk3->entries.count; i++) {
        if (!can_be_found(entries[i].name) ||
            (i + 1 < pk3->entries.count && compare_names(&entries[i], &entries[i + 1]) == 0)) {
            free(entries[i].name);
        } else {
            entries[kept++] = entries[i];
        }
    }
    pk3->entries.count = kept;
}

static bool list_folder(pk3_file *pk3, diagnostic_list *errors) {
    if (!folder_walk(pk3->path, &pk3->loose_files, errors)) {
        return false;
    }
    SCOPED char *prefix = path_join(pk3->path, "");
    for (size_t i = 0; i < pk3->loose_files.count; i++) {
        LIST_ADD(pk3->entries,
                 (pk3_entry){copy_text(pk3->loose_files.items[i] + strlen(prefix)), .index = i});
    }
    return true;
}

pk3_file *pk3_open(const char *path, diagnostic_list *errors) {
    pk3_file *pk3 = allocate(1, sizeof *pk3);
    *pk3 = (pk3_file){copy_text(path), .is_zip = !is_folder(path)};
    if (pk3->is_zip ? require_fetched(path, errors) && zip_list(pk3, errors)
                    : list_folder(pk3, errors)) {
        sort_entries(pk3);
        return pk3;
    }
    pk3_close(pk3);
    return NULL;
}

void pk3_close(pk3_file *pk3) {
    if (!pk3) {
        return;
    }
    FOR_EACH (each, pk3->entries) {
        free(each->name);
    }
    free(pk3->entries.items);
    string_list_free(&pk3->loose_files);
    free(pk3->path);
    free(pk3);
}

const pk3_entry *pk3_find(const pk3_file *pk3, const char *name) {
    return pk3->entries.count == 0 ? NULL
                                   : bsearch(&(pk3_entry){.name = (char *)name}, pk3->entries.items,
                                             pk3->entries.count, sizeof(pk3_entry), compare_names);
}
