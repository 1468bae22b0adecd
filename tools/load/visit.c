/* Goes through the scripts that a file holds. */
#include "tools/load/loaded_map.h"

static void visit_one(const char *path, const char *map_name, bool last_man_standing,
                      const round_setup *options, script_visitor *visit, void *user) {
    SCOPED_BY(setup_free) round_setup setup = {0};
    setup_replace(&setup.script, path);
    setup_replace(&setup.map_name, map_name);
    if (last_man_standing) {
        setup_add_cvar(&setup, "g_gametype", "5");
    }
    setup_override(&setup, options);
    visit(user, &setup, last_man_standing);
}

static bool states_game_type(const round_setup *options) {
    return options->configs.count > 0 ||
           FIND(each, options->cvars, same_name(each->key, "g_gametype"));
}

int visit_scripts(const char *path, const round_setup *options, script_visitor *visit, void *user,
                  diagnostic_list *errors) {
    if (!is_pk3_path(path)) {
        visit_one(path, NULL, has_suffix(path, "_lms.script"), options, visit, user);
        return 1;
    }
    file_source *files = open_package(NULL, path, errors);
    const pk3_file *package = files ? files_package(files, 0) : NULL;
    SCOPED_BY(string_list_free) string_list names = {0};
    if (package) {
        pk3_list_maps(package, &names);
    }
    const char *overrides = overrides_in(setup_dialect_at(options, path), &(cvar_history){0});
    int scripts = package ? 0 : ETS_NONE;
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        for (int lms = 0; lms < (states_game_type(options) ? 1 : 2); lms++) {
            if ((!options->map_name || same_name(options->map_name, name)) &&
                find_script(files, overrides, name, lms, &(found_file){0})) {
                visit_one(path, name, lms, options, visit, user);
                scripts++;
            }
        }
    }
    files_close(files);
    return scripts;
}
