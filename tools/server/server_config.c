#include "tools/server/server_config.h"

bool is_config_path(const char *path) {
    return ends_in_one_of(path, ".cfg .config .campaign");
}

/* A league's file is known by its text too, whatever it is called. */
static config_kind config_kind_of(const char *path, const char *text) {
    if (has_suffix(path, ".campaign")) {
        return CONFIG_CAMPAIGN;
    }
    return has_suffix(path, ".config") || looks_like_league_config(text) ? CONFIG_LEAGUE
                                                                         : CONFIG_CONSOLE;
}

/* The game takes any text for commands, so what tells a .cfg is that some of them make sense. */
static bool check_console(config_source *source, diagnostic_list *errors) {
    SCOPED_BY(cvars_free) cvar_history cvars = {0};
    SCOPED_BY(console_free) console session = {.cvars = &cvars};
    console_read(&session, source->name, source->text);
    source->sets_nothing = session.understood == 0 && session.unknown > 0;

    return !source->sets_nothing ||
           fail_at(errors, source->name, 1,
                   "this is not a config: no line sets a variable or loads a map");
}

static bool check_campaign(const config_source *source, diagnostic_list *errors) {
    SCOPED_BY(campaign_file_free) campaign_file file = {0};
    SCOPED_BY(diagnostics_free) diagnostic_list refusal = {0};
    if (campaign_file_parse(&file, source->name, source->text, NULL, &refusal) || file.is_blank) {
        return true;
    }
    diagnostics_add_all(errors, &refusal);
    return false;
}

file_source *server_of(const server_config *config, const config_source *source) {
    return config->server ? config->server : source->server;
}

bool server_config_add(server_config *config, const found_file *file, diagnostic_list *errors) {
    const char *name = file_display_name(file->label);
    SCOPED text_buffer contents = {0};
    if (!config_read(file, &contents, errors)) {
        return false;
    }
    SCOPED char *around = config->server ? NULL : server_path_around(file->label);
    file_source *own_server = around ? server_open(around, &config->options, errors) : NULL;
    if (around && !own_server) {
        return false;
    }
    LIST_ADD(config->sources,
             (config_source){config_kind_of(name, contents.bytes), copy_text(name),
                             copy_text(contents.bytes), own_server, .is_packed = file->pk3});
    config_source *source = &config->sources.items[config->sources.count - 1];
    if (source->kind == CONFIG_LEAGUE) {
        return league_config_parse(&source->league, name, source->text, server_of(config, source),
                                   errors);
    }
    return source->kind == CONFIG_CONSOLE ? check_console(source, errors)
                                          : check_campaign(source, errors);
}

void server_config_drop_last(server_config *config) {
    config_source *source = &config->sources.items[--config->sources.count];
    league_config_free(&source->league);
    files_close(source->server);
    free(source->name);
    free(source->text);
}

static void cache_free(server_cache *cache) {
    FOR_EACH (each, cache->configs) {
        league_config_free(&(*each)->league);
        diagnostics_free(&(*each)->errors);
        free(*each);
    }
    free((void *)cache->configs.items);
    pool_free(&cache->config_names);
    campaign_catalog_free(&cache->campaigns);
    exec_cache_free(&cache->executed);
    free(cache);
}

void server_config_free(server_config *config) {
    if (config->start) {
        rotation_free(config->start);
        cache_free(config->cache);
    }
    while (config->sources.count > 0) {
        server_config_drop_last(config);
    }
    free(config->sources.items);
    *config = (server_config){0};
}

file_source *server_config_files(const server_config *config) {
    size_t count = config->sources.count;
    return count > 0 ? server_of(config, &config->sources.items[count - 1]) : config->server;
}

/* Every server runs these by itself before any other, and never from a package. */
static void read_own_files(const server_config *config, console *session) {
    static const char *const names[] = {"etconfig_server.cfg", "autoexec.cfg"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        found_file file;
        if (files_find(session->server, &file, "%s", names[i]) && !file.pk3 &&
            !FIND(source, config->sources, same_file(source->name, file.label))) {
            console_exec(session, names[i]);
        }
    }
}

static void run_start_commands(const start_options *started, console *session, bool is_after) {
    const char *commands = !started ? NULL : is_after ? started->after : started->before;
    if (commands) {
        console_run(session, commands, (source_place){started->commands_named_in});
    }
    if (started && is_after && started->has_unknown_commands) {
        problem_add(session->problems, ETS_WARNING, "command-not-followed",
                    (source_place){started->commands_named_in},
                    "some `+` commands may change the round, but have a variable in them or differ "
                    "between start scripts; put them in a .cfg, and name that with --config");
    }
}

void server_config_start(server_config *config, const cvar_pairs *stated) {
    const config_source *first = FIND(each, config->sources, each->kind == CONFIG_CONSOLE);
    config->started_count = config->sources.count;
    config->cache = allocate(1, sizeof *config->cache);
    config->start = rotation_new(first ? server_of(config, first) : config->server, NULL);
    console *session = &config->start->session;
    read_own_files(config, session);
    run_start_commands(config->started, session, false);
    FOR_EACH (source, config->sources) {
        if (source->kind == CONFIG_CONSOLE) {
            if (!*source->text) {
                problem_add(session->problems, ETS_WARNING, "config-syntax",
                            (source_place){source->name, 1}, "this config is empty");
            }
            session->server = server_of(config, source);
            console_read(session, source->name, source->text);
        } else if (source->kind == CONFIG_CAMPAIGN) {
            cvar_record(session->cvars, "g_gametype", "4", (source_place){source->name}, CVAR_SET);
        }
    }
    run_start_commands(config->started, session, true);
    session->cache = &config->cache->executed;
    session->cache->server = session->server;
    rotation_follow(config->start, config, stated);
}
