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

    return campaign_file_parse(&file, source->name, source->text, NULL, errors);
}

static file_source *server_of(const server_config *config, const config_source *source) {
    return config->server ? config->server : source->server;
}

bool server_config_add(server_config *config, const char *path, diagnostic_list *errors) {
    const char *name = file_display_name(path);
    SCOPED char *around = server_path_around(path);
    SCOPED text_buffer contents = {0};
    if (!config_read(&(found_file){path, path}, &contents, errors)) {
        return false;
    }
    LIST_ADD(config->sources,
             (config_source){config_kind_of(name, contents.bytes), copy_text(name),
                             copy_text(contents.bytes),
                             config->server ? NULL : server_open(around, config->dialect)});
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

void server_config_free(server_config *config) {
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

/* A rotation may set things for each map on its way, so it is followed as far as this one. */
void server_config_start(const server_config *config, const char *map, console *session) {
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
    size_t at_start = session->cvars->count;
    if (!console_rotate(session, map)) {
        cvars_truncate(session->cvars, at_start);
    }
}

/* Reads the .config that a .cfg chooses, or that ET: Legacy takes by default. */
static bool read_chosen_config(const console *session, league_config *league) {
    const cvar_change *choice = cvar_last(session->cvars, "g_customConfig");
    const char *name = choice ? choice->value : "defaultpublic";
    found_file file;
    if (!files_find(session->server, &file, "configs/%s.config", name)) {
        if (choice && *name) {
            problem_add(session->problems, ETS_WARNING, "config-missing", cvar_place(choice),
                        "configs/%s.config is not on the server, so its settings are not used",
                        name);
        }
        return false;
    }
    SCOPED text_buffer contents = {0};
    bool read =
        config_read(&file, &contents, session->problems) &&
        league_config_parse(league, file.label, contents.bytes, session->server, session->problems);
    diagnostics_give_code(session->problems, "config-syntax");
    return read;
}

/* The default comes in the mod's own package, which is often not at hand. */
static void note_default_config(const cvar_history *cvars, diagnostic_list *problems) {
    for (size_t i = 0; round_cvar_at(i) && !cvar_last(cvars, "g_customConfig"); i++) {
        const round_cvar *cvar = round_cvar_at(i);
        const cvar_change *change = cvar->reset_to ? cvar_last(cvars, cvar->name) : NULL;
        if (change && change->file && !same_name(change->value, cvar->reset_to)) {
            problem_add(problems, ETS_NOTE, "config-missing", cvar_place(change),
                        "%s works only on a server without a .config; ET: Legacy loads its own "
                        "defaultpublic, which resets it, unless g_customConfig is set to \"\"",
                        change->name);
        }
    }
}

static void read_map_configs(console *session, const char *folder, const char *map) {
    SCOPED char *for_all = format_text("%s/default.cfg", folder);
    SCOPED char *for_map = format_text("%s/%s.cfg", folder, map ? map : "");
    if (*folder) {
        console_exec(session, for_all);
        console_exec(session, for_map);
    }
}

static void record_stated(cvar_history *cvars, const ets_pair *stated, size_t count) {
    for (size_t i = 0; i < count; i++) {
        cvar_record(cvars, stated[i].key, stated[i].value, (source_place){0}, CVAR_SET);
    }
}

void server_config_resolve(const server_config *config, const char *map, const ets_pair *stated,
                           size_t count, cvar_history *cvars, diagnostic_list *problems) {
    SCOPED_BY(console_free) console session = {config->server, cvars, problems};
    server_config_start(config, map, &session);

    SCOPED_BY(league_config_free) league_config chosen = {0};
    const league_config *league = NULL;
    file_source *server = session.server;
    FOR_EACH (each, config->sources) {
        if (each->kind == CONFIG_LEAGUE) {
            league = &each->league;
            server = server_of(config, each);
        }
    }
    size_t before = cvars->count;
    if (!league && config->dialect == ETS_LEGACY) {
        record_stated(cvars, stated, count); /* for g_customConfig */
        league = read_chosen_config(&session, &chosen) ? &chosen : NULL;
        if (!league) {
            note_default_config(cvars, problems);
        }
        cvars_truncate(cvars, before);
    }

    /* The .config applies at every load, and the per-map files after it; so for the round that
     * follows warm-up, they come first. */
    if (league) {
        league_config_apply(league, map, server, cvars, problems);
    }
    SCOPED char *folder = copy_text(cvar_value(cvars, "g_mapConfigs", ""));
    cvars_truncate(cvars, before);
    session.server = session.server ? session.server : server;
    read_map_configs(&session, folder, map);
    if (league) {
        league_config_apply(league, map, server, cvars, problems);
    }
    record_stated(cvars, stated, count);
}

static void add_last(cvar_pairs *pairs, const cvar_history *cvars, const char *name) {
    const cvar_change *change = cvar_last(cvars, name);
    if (change && !FIND(pair, *pairs, pair->key == change->name)) {
        LIST_ADD(*pairs, (ets_pair){change->name, change->value});
    }
}

void add_cvars_for_script(cvar_pairs *pairs, const cvar_history *cvars, const ets_script *script) {
    if (cvars->count == 0) {
        return;
    }
    for (size_t i = 0; round_cvar_at(i); i++) {
        add_last(pairs, cvars, round_cvar_at(i)->name);
    }
    const ets_tree *tree = ets_script_tree(script);
    for (int i = 0; i < tree->statement_count; i++) {
        const ets_statement *statement = &tree->statements[i];
        if (statement->argument_count > 0 && statement->arguments[0].kind == ETS_ARG_CVAR) {
            add_last(pairs, cvars, statement->arguments[0].text);
        }
    }
}
