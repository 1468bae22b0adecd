/* Makes, lists and walks folders. listing.c searches them. */
#include "tools/files/folder.h"

#include "tools/base/name_pool.h"
#include "tools/files/system.h"

#include <dirent.h>
#include <sys/stat.h>

bool folder_make(const char *path, diagnostic_list *errors) {
    if (is_folder(path)) {
        return true;
    }
    SCOPED char *parent = path_dirname(path);
    bool made = strlen(parent) >= strlen(path) || folder_make(parent, errors);
    return made &&
           (is_folder(path) || system_make_folder(path) || fail_with_errno(errors, path, "create"));
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

bool folder_list(const char *folder, string_list *paths, diagnostic_list *errors) {
    SCOPED string_list found = {0};
    bool is_held = list_held(folder, &found);
    DIR *listing = opendir(*folder ? folder : ".");
    if (!listing && !is_held) {
        return fail_with_errno(errors, folder, "read");
    }
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        if (entry->d_name[0] != '.') {
            LIST_ADD(found, path_join(folder, entry->d_name));
        }
    }
    if (listing) {
        closedir(listing);
    }
    LIST_SORT(found, compare_paths);
    for (size_t i = 0; i < found.count; i++) {
        if (i + 1 < found.count && strcmp(found.items[i], found.items[i + 1]) == 0) {
            free(found.items[i]);
        } else {
            LIST_ADD(*paths, found.items[i]);
        }
    }
    return true;
}

typedef struct {
    string_list *files;
    string_pool seen; /* the folders, by their full paths */
    size_t names_left;
    diagnostic_list *errors;
    bool has_failed;
} folder_walker;

static void walk(folder_walker *walker, const char *folder) {
    SCOPED char *resolved = system_resolve(folder);
    SCOPED_BY(string_list_free) string_list entries = {0};
    if (walker->names_left == 0 || (resolved && !pool_add_new(&walker->seen, resolved))) {
        return;
    }
    walker->has_failed |=
        !folder_list(folder, &entries, walker->has_failed ? NULL : walker->errors);
    walker->names_left -= entries.count < walker->names_left ? entries.count : walker->names_left;
    for (size_t i = 0; i < entries.count; i++) {
        const char *path = entries.items[i];
        struct stat status;
        if (is_folder(path)) {
            walk(walker, path);
        } else if (held_file(path) || (stat(path, &status) == 0 && S_ISREG(status.st_mode))) {
            LIST_ADD(*walker->files, copy_text(path));
        }
    }
}

bool folder_walk_up_to(const char *folder, size_t limit, string_list *paths,
                       diagnostic_list *errors) {
    folder_walker walker = {paths, .names_left = limit, .errors = errors};
    walk(&walker, folder);
    pool_free(&walker.seen);
    return !walker.has_failed;
}

bool folder_walk(const char *folder, string_list *paths, diagnostic_list *errors) {
    return folder_walk_up_to(folder, SIZE_MAX, paths, errors);
}

char *file_identity(const char *path) {
    SCOPED char *resolved = system_resolve(path);
    SCOPED char *name = in_small_letters(path_basename(path));
    return format_text("%s/%s", resolved ? resolved : path, name);
}
