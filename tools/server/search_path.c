#include "tools/server/search_path.h"

#include "tools/files/folder.h"

#include <ctype.h>

static char *find_subfolder(const char *path, const char *name) {
    SCOPED char *found = path ? folder_find(path, name) : NULL;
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

static bool subfolder_holds(const char *path, const char *name, const char *suffix) {
    SCOPED char *folder = find_subfolder(path, name);
    return folder_holds(folder, suffix);
}

static bool has_server_files(const char *path) {
    return subfolder_holds(path, "mapscripts", "") || subfolder_holds(path, "configs", ".config") ||
           (folder_holds(path, "server.cfg") && subfolder_holds(path, "maps", "")) ||
           ((folder_holds(path, ".pk3") || folder_holds(path, ".pk3dir")) &&
            !folder_holds(path, ".script"));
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

/* ---- The folders of a server ---------------------------------------------------------------- */

typedef struct {
    start_options started;
    char *home;
    string_list mods;  /* the names of those that it may run */
    string_list roots; /* in the order of search */
    bool has_etmain;
} layout;

static void layout_free(layout *self) {
    start_options_free(&self->started);
    free(self->home);
    string_list_free(&self->mods);
    string_list_free(&self->roots);
}

/* The game keeps it in the user's own folder, where it is often installed too. */
static char *find_usual_home(const char *install) {
    static const ets_pair usual[] = {{".etlegacy", "etlded"}, {".etwolf", "etded"}};
    SCOPED char *above = folder_above(install);
    char *home = NULL;
    for (size_t i = 0; !home && i < COUNT_OF(usual); i++) {
        home = find_subfolder(install, usual[i].key);
        SCOPED char *beside = home ? NULL : find_subfolder(above, usual[i].key);
        SCOPED_BY(string_list_free) string_list paths = {0};
        if (beside && folder_list(install, &paths, NULL) &&
            FIND(path, paths, has_prefix(path_basename(*path), usual[i].value))) {
            home = copy_text(beside);
        }
    }
    return home;
}

static void find_home(layout *self, const char *install, const server_options *options) {
    if (self->has_etmain) {
        self->started = read_start_scripts(install);
    }
    const char *named = options->home ? options->home : self->started.home;
    SCOPED char *home = named || !self->has_etmain ? copy_text(named) : find_usual_home(install);
    self->home = home && is_folder(home) && !same_file(home, install) ? copy_text(home) : NULL;
}

static bool holds_game_code(const char *folder) {
    SCOPED_BY(string_list_free) string_list paths = {0};
    return !same_name(path_basename(folder), "etmain") &&
           (folder_holds(folder, ".so") || folder_holds(folder, ".dll")) &&
           folder_list(folder, &paths, NULL) &&
           FIND(path, paths, has_prefix(path_basename(*path), "qagame"));
}

static void add_mods_in(layout *self, const char *folder) {
    SCOPED_BY(string_list_free) string_list paths = {0};
    if (folder) {
        folder_list(folder, &paths, NULL);
    }
    FOR_EACH (path, paths) {
        const char *name = path_basename(*path);
        bool is_mod = dialect_named(name) != ETS_NONE
                          ? is_folder(*path)
                          : self->has_etmain && is_folder(*path) && holds_game_code(*path);
        if (is_mod && !FIND(known, self->mods, same_name(*known, name))) {
            LIST_ADD(self->mods, copy_text(name));
        }
    }
}

/* Keeps the mods that have this name, or else this dialect, if there are any. */
static void prefer_mods(layout *self, const char *name, int dialect) {
    string_list preferred = {0};
    FOR_EACH (mod, self->mods) {
        if (name ? same_name(*mod, name) : dialect != ETS_NONE && dialect_named(*mod) == dialect) {
            LIST_ADD(preferred, copy_text(*mod));
        }
    }
    if (preferred.count > 0) {
        string_list_free(&self->mods);
        self->mods = preferred;
    }
}

static int order_by_dialect(const void *a, const void *b) {
    unsigned first = (unsigned)dialect_named(*(char *const *)a);
    unsigned second = (unsigned)dialect_named(*(char *const *)b);
    return first == second ? order_by_name(a, b) : first < second ? -1 : 1;
}

static void find_mods(layout *self, const char *install, const server_options *options) {
    if (options->mod) {
        LIST_ADD(self->mods, copy_text(options->mod));
        return;
    }
    add_mods_in(self, install);
    add_mods_in(self, self->has_etmain ? self->home : NULL);
    LIST_SORT(self->mods, order_by_dialect);
    prefer_mods(self, NULL, options->has_dialect ? (int)options->dialect : ETS_NONE);
    prefer_mods(self, self->started.mod, ETS_NONE);
}

static void add_root(layout *self, const char *parent, const char *name) {
    char *root = find_subfolder(parent, name);
    if (root) {
        LIST_ADD(self->roots, root);
    }
}

static bool has_etmain(const char *path) {
    SCOPED char *base = find_subfolder(path, "etmain");
    return base != NULL;
}

/* `path` is the folder of a mod, etmain itself, or a repository that is laid out like them. */
static void lay_out_around(layout *self, const char *path, const server_options *options) {
    SCOPED char *above = folder_above(path);
    SCOPED char *name = name_of_folder(path);
    bool is_base = is_called(path, above, "etmain");
    self->has_etmain =
        is_base || (has_etmain(above) && (has_server_files(path) || folder_holds(path, ".cfg") ||
                                          dialect_named(name) != ETS_NONE));
    find_home(self, above, options);
    add_root(self, self->home, name);
    LIST_ADD(self->roots, copy_text(path));
    if (!is_base) {
        add_root(self, self->home, "etmain");
        add_root(self, self->has_etmain ? above : NULL, "etmain");
    }
}

/* Of several mods, it takes the first. */
static layout find_layout(const char *path, const server_options *options) {
    layout self = {.has_etmain = has_etmain(path)};
    find_home(&self, path, options);
    find_mods(&self, path, options);
    if (self.mods.count > 0 && !same_name(self.mods.items[0], "etmain")) {
        add_root(&self, self.has_etmain ? self.home : NULL, self.mods.items[0]);
        add_root(&self, path, self.mods.items[0]);
    }
    if (self.has_etmain) {
        add_root(&self, self.home, "etmain");
        add_root(&self, path, "etmain");
    } else {
        free(self.home);
        lay_out_around(&self, path, options);
    }
    return self;
}

static bool is_certain(const layout *self, const char *path, const server_options *options,
                       diagnostic_list *errors) {
    if (options->home && !is_folder(options->home)) {
        return fail_at(errors, options->home, 0, "--home must name a folder, and this is not one");
    }
    if (!has_etmain(path)) {
        return true;
    }
    SCOPED char *installed = options->mod ? find_subfolder(path, options->mod) : NULL;
    SCOPED char *at_home = options->mod ? find_subfolder(self->home, options->mod) : NULL;
    if (options->mod && !installed && !at_home) {
        return fail_at(errors, path, 0, "this server has no folder `%s`; correct --mod",
                       options->mod);
    }
    SCOPED text_buffer names = {0};
    FOR_EACH (mod, self->mods) {
        text_printf(&names, "%s%s", names.length ? ", " : "", *mod);
    }
    return self->mods.count < 2 ||
           fail_at(errors, path, 0, "this server has %zu mods; choose one with --mod: %s",
                   self->mods.count, names.bytes);
}

file_source *server_open(const char *path, const server_options *options, diagnostic_list *errors) {
    SCOPED_BY(layout_free) layout found = find_layout(path, options);
    if (errors && !is_certain(&found, path, options, errors)) {
        return NULL;
    }
    file_source *server = files_new();
    if (options->ignores_case) {
        files_ignore_case(server);
    }
    /* ET: Legacy looks at every loose file first; 2.60 at a folder's packages, then its files. */
    bool is_legacy = options->dialect == ETS_LEGACY;
    FOR_EACH (root, found.roots) {
        if (!is_legacy) {
            add_packages(server, *root);
        }
        files_add_folder(server, *root);
    }
    for (size_t i = 0; is_legacy && i < found.roots.count; i++) {
        add_packages(server, found.roots.items[i]);
    }
    /* No server would look there, but a repository may keep its maps' packages in maps/. */
    SCOPED char *maps = found.has_etmain ? NULL : find_subfolder(path, "maps");
    if (maps) {
        add_packages(server, maps);
    }
    return server;
}

start_options start_options_at(const char *path, const server_options *options) {
    SCOPED_BY(layout_free) layout found = find_layout(path, options);
    start_options started = found.started;
    found.started = (start_options){0};
    return started;
}

/* ---- What a path is ------------------------------------------------------------------------- */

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
                   folder_holds(folder, ".cfg")
               ? dialect
               : ETS_NONE;
}

/* That of the mod which the server in `path` runs, or ETS_NONE. */
static int dialect_of_mod(const char *path, const server_options *options) {
    SCOPED_BY(layout_free) layout found = find_layout(path, options);
    if (found.mods.count == 0) {
        return dialect_of_folder(path);
    }
    return found.has_etmain ? dialect_named(found.mods.items[0])
                            : dialect_of_folder(found.roots.items[0]);
}

ets_dialect dialect_at(const char *path, const server_options *options) {
    int dialect = options->mod ? dialect_named(options->mod) : ETS_NONE;
    if (dialect == ETS_NONE && path && strcmp(path, "-") != 0) {
        bool is_server = is_folder(path) && !is_pk3_path(path);
        SCOPED char *folder = is_server ? copy_text(path) : path_dirname(path);
        /* A mod keeps its scripts and configs in folders. */
        SCOPED char *above = folder_above(folder);
        dialect = is_server ? dialect_of_mod(path, options) : dialect_of_folder(folder);
        dialect = dialect == ETS_NONE ? dialect_of_folder(above) : dialect;
    }
    return dialect == ETS_NONE ? ETS_LEGACY : (ets_dialect)dialect;
}

bool is_server_folder(const char *path, const server_options *options) {
    SCOPED_BY(layout_free) layout found = find_layout(path, options);
    return options->home || (has_etmain(path) && found.roots.count > 1) ||
           FIND(root, found.roots,
                has_server_files(*root) || (has_etmain(path) && folder_holds(*root, ".cfg")));
}
