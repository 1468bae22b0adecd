#include "tools/server/game_server.h"

#include "tools/base/words.h"

#include <ctype.h>

/* ---- Opening -------------------------------------------------------------------------------- */

static bool add_configs(game_server *server, const string_list *configs, diagnostic_list *errors) {
    static const char *const usual_names[] = {"etl_server.cfg", "server.cfg"};
    server_config *config = &server->config;
    bool read = true;
    for (size_t i = 0; read && i < configs->count; i++) {
        read = server_config_add(config, configs->items[i], errors);
    }
    for (size_t i = 0; read && i < COUNT_OF(usual_names) &&
                       !FIND(each, config->sources, each->kind == CONFIG_CONSOLE);
         i++) {
        found_file file;
        if (files_find(server->files, &file, "%s", usual_names[i]) && !file.pk3) {
            read = server_config_add(config, file.label, errors);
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
    found_file file;
    return files_find(server->files, &file, "maps/%s.bsp", name) ||
           files_find(server->files, &file, "maps/%s.ent", name);
}

static void respell(const game_server *server, const char *name) {
    char **map = find_map(server, name);
    if (map && strcmp(*map, name) != 0 && game_server_can_load(server, name)) {
        free(*map);
        *map = copy_text(name);
    }
}

/* A package ignores letter case, but a loose override on Linux must be spelt as the map was asked
 * for: as the rotation has it, and otherwise, as a rule, in small letters. */
static void spell_maps(game_server *server) {
    SCOPED_BY(cvars_free) cvar_history cvars = {0};
    SCOPED_BY(console_free) console session = {.cvars = &cvars};
    server_config_start(&server->config, NULL, &session);
    for (size_t i = 0; i < server->maps.count; i++) {
        SCOPED char *name = copy_text(server->maps.items[i]);
        found_file file;
        if (!files_find(server->files, &file, "%s/%s.script",
                        overrides_in(server->config.dialect, &cvars), name) ||
            file.pk3) {
            for (char *letter = name; *letter; letter++) {
                *letter = (char)tolower((unsigned char)*letter);
            }
            respell(server, name);
        }
    }
    FOR_EACH (each, session.stops) {
        if (!each->is_campaign) {
            respell(server, each->name);
        }
    }
}

bool game_server_open(game_server *server, const char *path, const string_list *configs,
                      ets_dialect dialect, diagnostic_list *errors) {
    *server = (game_server){.path = copy_text(path), .files = server_open(path, dialect)};
    server->config = (server_config){.dialect = dialect, .server = server->files};
    if (!add_configs(server, configs, errors)) {
        return false;
    }
    list_maps(server);
    spell_maps(server);
    return true;
}

void game_server_close(game_server *server) {
    server_config_free(&server->config);
    files_close(server->files);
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

void explain_missing_map(const game_server *server, const char *name, text_buffer *message) {
    text_printf(message, "the server has no map `%s`", name);
    if (is_stock_and_absent(server, name)) {
        text_add(message, ": it comes with the game, in etmain/pak0.pk3, which is not here");
        return;
    }
    /* The usual slip is another version: frostbite_b2 for frostbite_b3, or plain frostbite. */
    ets_nearest nearest = {.word = name};
    const char *version = NULL;
    for (size_t i = 0; i < server->maps.count; i++) {
        const char *map = server->maps.items[i];
        ets_nearest_offer(&nearest, map);
        version = has_prefix(map, name) || has_prefix(name, map) ? map : version;
    }
    nearest.best = nearest.best ? nearest.best : version;
    add_suggestion(message, &nearest);
}
