/* Makes, lists and searches folders, as file.h declares. */
#include "tools/base/string_pool.h"
#include "tools/files/system.h"

#include <dirent.h>
#include <search.h>
#include <sys/stat.h>
#include <unistd.h>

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

static char *find_entry(const char *folder, const char *name) {
    char *found = path_join(folder, name);
    if (access(found, F_OK) == 0 || held_file(found) || list_held(found, NULL)) {
        return found;
    }
    free(found);
    found = NULL;
    SCOPED_BY(string_list_free) string_list held = {0};
    list_held(folder, &held);
    char **match = FIND(each, held, same_name(path_basename(*each), name));
    if (match) {
        return copy_text(*match);
    }
    DIR *listing = opendir(folder[0] ? folder : ".");
    if (!listing) {
        return NULL;
    }
    for (const struct dirent *entry; !found && (entry = readdir(listing));) {
        if (same_name(entry->d_name, name)) {
            found = path_join(folder, entry->d_name);
        }
    }
    closedir(listing);
    return found;
}

char *folder_find(const char *folder, const char *name) {
    size_t length = strcspn(name, "/");
    SCOPED char *first = copy_bytes(name, length);
    SCOPED char *found = find_entry(folder, first);
    return found && name[length] ? folder_find(found, name + length + 1) : copy_text(found);
}
