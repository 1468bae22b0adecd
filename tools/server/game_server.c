#include "tools/server/game_server.h"

#include "tools/base/name_pool.h"
#include "tools/base/words.h"

/* ---- Opening -------------------------------------------------------------------------------- */

static bool add_configs(game_server *server, const string_list *configs, diagnostic_list *errors) {
    const char *const names[] = {server->started.config, "etl_server.cfg", "server.cfg"};
    server_config *config = &server->config;
    bool read = true;
    for (size_t i = 0; read && i < configs->count; i++) {
        read =
            server_config_add(config, &(found_file){configs->items[i], configs->items[i]}, errors);
    }
    if (!FIND(each, config->sources, each->kind == CONFIG_CONSOLE)) {
        config->started = &server->started;
    }
    for (size_t i = 0;
         read && i < COUNT_OF(names) && !FIND(each, config->sources, each->kind == CONFIG_CONSOLE);
         i++) {
        found_file file;
        if (names[i] && files_find(server->files, &file, "%s", names[i]) && !file.pk3) {
            read = server_config_add(config, &file, errors);
        }
    }
    return read;
}

static void list_maps(game_server *server) {
    SCOPED found_file_list files = {0};
    files_list(server->files, "maps", ".bsp", &files);
    files_list(server->files, "maps", ".ent", &files);
    string_list *maps = &server->maps;
    FOR_EACH (each, files) {
        LIST_ADD(*maps, path_stem(each->name));
    }
    LIST_SORT(*maps, order_by_name);
    size_t kept = 0;
    for (size_t i = 0; i < maps->count; i++) {
        if (kept > 0 && same_name(maps->items[i], maps->items[kept - 1])) {
            free(maps->items[i]);
        } else {
            maps->items[kept++] = maps->items[i];
        }
    }
    maps->count = kept;
}

static char **find_map(const game_server *server, const char *name) {
    const string_list *maps = &server->maps;
    return maps->count > 0 ? bsearch(&name, maps->items, maps->count, sizeof name, order_by_name)
                           : NULL;
}

bool game_server_can_load(const game_server *server, const char *name) {
    bool is_legacy = server->config.options.dialect == ETS_LEGACY;
    SCOPED char *asked = is_legacy ? in_small_letters(name) : copy_text(name);
    found_file file;
    return files_find(server->files, &file, "maps/%s.bsp", asked) ||
           files_find(server->files, &file, "maps/%s.ent", asked);
}

static void respell(const game_server *server, const char *name) {
    char **map = find_map(server, name);
    if (map && strcmp(*map, name) != 0 && game_server_can_load(server, name)) {
        free(*map);
        *map = copy_text(name);
    }
}

/* A package ignores letter case, but a loose override on Linux must be spelt as the map was asked
 * for. ET: Legacy always asks in small letters. ET 2.60 asks as the rotation has it, and otherwise,
 * as a rule, in small letters too. */
static void spell_maps(game_server *server) {
    const rotation *start = server->config.start;
    ets_dialect dialect = server->config.options.dialect;
    FOR_EACH (map, server->maps) {
        SCOPED char *small = in_small_letters(*map);
        found_file file;
        if (dialect == ETS_LEGACY ||
            !files_find(server->files, &file, "%s/%s.script", overrides_in(dialect, &start->cvars),
                        *map) ||
            file.pk3) {
            respell(server, small);
        }
    }
    FOR_EACH (each, start->session.stops) {
        if (dialect != ETS_LEGACY && !each->is_campaign) {
            respell(server, each->name);
        }
    }
}

static void note_absent_home(game_server *server) {
    const start_options *started = &server->started;
    if (started->home && !server->config.options.home && !is_folder(started->home)) {
        problem_add(&server->config.start->problems, ETS_WARNING, "config-missing",
                    (source_place){started->home_named_in},
                    "the server's home path (fs_homepath) is not here, so the files in it are not "
                    "read; give it with --home");
    }
}

bool game_server_open(game_server *server, const char *path, file_source *files,
                      const string_list *configs, const cvar_pairs *stated,
                      const server_options *options, diagnostic_list *errors) {
    *server = (game_server){
        .path = copy_text(path), .files = files, .started = start_options_at(path, options)};
    server->config = (server_config){*options, server->files};
    if (!server->files || !add_configs(server, configs, errors)) {
        return false;
    }
    server_config_start(&server->config, stated);
    note_absent_home(server);
    list_maps(server);
    spell_maps(server);
    return true;
}

void game_server_close(game_server *server) {
    server_config_free(&server->config);
    files_close(server->files);
    start_options_free(&server->started);
    string_list_free(&server->maps);
    free(server->path);
    *server = (game_server){0};
}

/* ---- Maps ----------------------------------------------------------------------------------- */

const char *game_server_map(const game_server *server, const char *name) {
    char **map = find_map(server, name);
    return map ? *map : NULL;
}

bool is_stock_and_absent(const game_server *server, const char *name) {
    return is_one_of(name, "battery fueldump goldrush oasis radar railgun cmpgn_centraleurope "
                           "cmpgn_northafrica") &&
           !files_find(server->files, &(found_file){0}, "pak0.pk3");
}

static bool is_version_of(const char *name, const char *plain) {
    return has_prefix(name, plain) && name[strlen(plain)] == '_';
}

/* The usual slip is another version: frostbite_b2 for frostbite_b3, or plain frostbite. */
const char *nearest_map(const game_server *server, const char *name) {
    ets_nearest nearest = {.word = name};
    const char *version = NULL;
    FOR_EACH (map, server->maps) {
        ets_nearest_offer(&nearest, *map);
        version = is_version_of(*map, name) || is_version_of(name, *map) ? *map : version;
    }
    return nearest.best ? nearest.best : version;
}

void explain_missing_map(const game_server *server, const char *name, text_buffer *message) {
    text_printf(message, "the server has no map `%s`", name);
    if (game_server_map(server, name)) {
        text_add(message, ": on Linux capital and small letters must match; write the names of "
                          "the map and of its files in maps/ in small letters");
    } else if (is_stock_and_absent(server, name)) {
        text_add(message, ": it comes with the game, in etmain/pak0.pk3, which is not here");
    } else {
        add_suggestion(message, &(ets_nearest){.word = name, .best = nearest_map(server, name)});
    }
}
