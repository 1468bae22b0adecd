#include "tools/server/search_path.h"

#include <ctype.h>

static char *find_subfolder(const char *path, const char *name) {
    SCOPED char *found = folder_find(path, name);
    return found && is_folder(found) ? copy_text(found) : NULL;
}

static int last_name_first(const void *left, const void *right) {
    const unsigned char *a = *(const unsigned char *const *)left;
    const unsigned char *b = *(const unsigned char *const *)right;
    while (*a && toupper(*a) == toupper(*b)) {
        a++;
        b++;
    }
    return toupper(*b) - toupper(*a);
}

static void add_packages(file_source *server, const char *root) {
    SCOPED_BY(string_list_free) string_list paths = {0};
    folder_list(root, &paths, NULL);
    LIST_SORT(paths, last_name_first);
    for (size_t i = 0; i < paths.count; i++) {
        if (has_suffix(paths.items[i], ".pk3") || has_suffix(paths.items[i], ".pk3dir")) {
            files_add_package(server, paths.items[i]);
        }
    }
}

static char *folder_above(const char *path) {
    const char *name = path_basename(path);
    bool is_plain = *name && strcmp(name, ".") != 0 && strcmp(name, "..") != 0;
    return is_plain ? path_dirname(path) : path_join(path, "..");
}

/* Whether `path` is the folder `name` of `above`, however it is spelt. */
static bool is_called(const char *path, const char *above, const char *name) {
    SCOPED char *named = path_join(above, name);
    return same_file(path, named);
}

static bool holds(const char *folder, const char *suffix) {
    SCOPED_BY(string_list_free) string_list paths = {0};
    return folder && folder_list(folder, &paths, NULL) &&
           FIND(path, paths, has_suffix(*path, suffix));
}

static bool subfolder_holds(const char *path, const char *name, const char *suffix) {
    SCOPED char *folder = find_subfolder(path, name);
    return holds(folder, suffix);
}

static bool has_server_files(const char *path) {
    return subfolder_holds(path, "mapscripts", "") || subfolder_holds(path, "configs", ".config") ||
           (holds(path, "server.cfg") && subfolder_holds(path, "maps", "")) ||
           ((holds(path, ".pk3") || holds(path, ".pk3dir")) && !holds(path, ".script"));
}

/* The dialect whose folder has this name, or ETS_NONE. */
static int dialect_named(const char *name) {
    for (ets_dialect dialect = 0; dialect < ETS_DIALECT_COUNT; dialect++) {
        if (ets_facts_of(dialect)->folders && is_one_of(name, ets_facts_of(dialect)->folders)) {
            return (int)dialect;
        }
    }
    return ETS_NONE;
}

/* The folder that is taken to lie over etmain: that of `wanted`, or else of the first dialect that
 * has one here. Or NULL. */
static char *find_mod_folder(const char *path, ets_dialect wanted) {
    SCOPED_BY(string_list_free) string_list paths = {0};
    folder_list(path, &paths, NULL);
    const char *best = NULL;
    int best_rank = ETS_DIALECT_COUNT;
    FOR_EACH (each, paths) {
        int dialect = dialect_named(path_basename(*each));
        int rank = dialect == (int)wanted ? -1 : dialect;
        if (dialect != ETS_NONE && rank < best_rank && is_folder(*each)) {
            best = *each;
            best_rank = rank;
        }
    }
    return best ? copy_text(best) : NULL;
}

static void find_roots(const char *path, ets_dialect dialect, string_list *roots) {
    char *mod = find_mod_folder(path, dialect);
    char *base = find_subfolder(path, "etmain");
    if (mod) {
        LIST_ADD(*roots, mod);
    }
    if (base) {
        LIST_ADD(*roots, base);
        return;
    }
    LIST_ADD(*roots, copy_text(path));
    SCOPED char *above = folder_above(path);
    SCOPED char *name = name_of_folder(path);
    bool is_mod = has_server_files(path) || holds(path, ".cfg") || dialect_named(name) != ETS_NONE;
    base = is_mod && !is_called(path, above, "etmain") ? find_subfolder(above, "etmain") : NULL;
    if (base) {
        LIST_ADD(*roots, base);
    }
}

file_source *server_open(const char *path, ets_dialect dialect) {
    file_source *server = files_new();
    SCOPED_BY(string_list_free) string_list roots = {0};
    find_roots(path, dialect, &roots);
    /* ET: Legacy looks at every loose file first; 2.60 at a folder's packages, then its files. */
    for (size_t i = 0; i < roots.count; i++) {
        if (dialect != ETS_LEGACY) {
            add_packages(server, roots.items[i]);
        }
        files_add_folder(server, roots.items[i]);
    }
    for (size_t i = 0; dialect == ETS_LEGACY && i < roots.count; i++) {
        add_packages(server, roots.items[i]);
    }
    return server;
}

bool is_in_script_folder(const char *file) {
    SCOPED char *folder = path_dirname(file);
    SCOPED char *name = name_of_folder(folder);
    return is_one_of(name, "maps mapscripts") || strstr(name, "mapscripts");
}

char *server_path_around(const char *file) {
    SCOPED char *folder = path_dirname(file);
    SCOPED char *above = folder_above(folder);
    bool is_nested = is_called(folder, above, "configs") || is_called(folder, above, "scripts") ||
                     (has_suffix(file, ".script") && is_in_script_folder(file));
    const char *root = is_nested ? above : folder;
    SCOPED char *install = folder_above(root);
    return copy_text(is_called(root, install, "etmain") ? install : root);
}

/* A mere pile of scripts may be named after a mod too, so the name alone is not enough. */
static int dialect_of_folder(const char *folder) {
    SCOPED char *name = name_of_folder(folder);
    int dialect = dialect_named(name);
    if (dialect == ETS_NONE) {
        return ETS_NONE;
    }
    SCOPED char *above = folder_above(folder);
    SCOPED char *base = find_subfolder(above, "etmain");
    return base || subfolder_holds(folder, "maps", "") || has_server_files(folder) ||
                   holds(folder, ".cfg")
               ? dialect
               : ETS_NONE;
}

ets_dialect dialect_at(const char *path) {
    if (!path || strcmp(path, "-") == 0) {
        return ETS_LEGACY;
    }
    bool is_server = is_folder(path) && !is_pk3_path(path);
    SCOPED char *mod = is_server ? find_mod_folder(path, ETS_LEGACY) : NULL;
    SCOPED char *folder = mod ? copy_text(mod) : is_server ? copy_text(path) : path_dirname(path);
    SCOPED char *above = folder_above(folder); /* a mod keeps its scripts and configs in folders */
    int dialect = dialect_of_folder(folder);
    dialect = dialect == ETS_NONE ? dialect_of_folder(above) : dialect;
    return dialect == ETS_NONE ? ETS_LEGACY : (ets_dialect)dialect;
}

bool is_server_folder(const char *path) {
    SCOPED_BY(string_list_free) string_list roots = {0};
    find_roots(path, ETS_LEGACY, &roots);
    SCOPED char *base = find_subfolder(path, "etmain");
    return (base && roots.count > 1) || FIND(root, roots, has_server_files(*root));
}
