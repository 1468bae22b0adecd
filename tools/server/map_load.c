/* What the loading of a map does to a server's variables. The game applies the .config, and queues
 * its commands and the per-map files. It does all that again when warm-up ends, so the round
 * begins with the .config on top. */
#include "tools/base/name_pool.h"
#include "tools/server/server_config.h"

/* ---- Which .config -------------------------------------------------------------------------- */

typedef struct {
    const league_config *league; /* or NULL */
    file_source *server;
} config_in_use;

static const chosen_config *read_chosen(server_cache *cache, file_source *server,
                                        const char *name) {
    size_t number = (size_t)pool_add(&cache->config_names, name);
    if (number == cache->configs.count) {
        chosen_config *chosen = LIST_ADD(cache->configs, allocate(1, sizeof(chosen_config)));
        found_file file;
        SCOPED text_buffer text = {0};
        chosen->is_there = files_find(server, &file, "configs/%s.config", name);
        chosen->is_read =
            chosen->is_there && config_read(&file, &text, &chosen->errors) &&
            league_config_parse(&chosen->league, file.label, text.bytes, server, &chosen->errors);
        diagnostics_give_code(&chosen->errors, "config-syntax");
    }
    return cache->configs.items[number];
}

/* The default comes in the mod's own package, which is often not at hand. */
static void note_default_config(const console *session) {
    for (size_t i = 0; session->problems && round_cvar_at(i); i++) {
        const round_cvar *cvar = round_cvar_at(i);
        const cvar_change *change = cvar->is_reset ? cvar_last(session->cvars, cvar->name) : NULL;
        if (change && change->file && !same_name(change->value, cvar->usual)) {
            problem_add(session->problems, ETS_NOTE, "config-missing", cvar_place(change),
                        "%s works only on a server without a .config; ET: Legacy loads its own "
                        "defaultpublic, which resets it, unless g_customConfig is set to \"\"",
                        change->name);
        }
    }
}

/* The one that g_customConfig names, or that ET: Legacy takes by default. */
static const league_config *servers_choice(const server_config *config, const console *session) {
    const cvar_change *choice = cvar_last(session->cvars, "g_customConfig");
    const char *name = choice ? choice->value : "defaultpublic";
    const chosen_config *chosen = read_chosen(config->cache, session->server, name);
    diagnostics_add_all(session->problems, &chosen->errors);
    if (!chosen->is_there && !choice) {
        note_default_config(session);
    } else if (!chosen->is_there && *name) {
        problem_add(session->problems, ETS_WARNING, "config-missing", cvar_place(choice),
                    "configs/%s.config is not on the server, so its settings are not used", name);
    }
    return chosen->is_read ? &chosen->league : NULL;
}

static config_in_use choose_config(const server_config *config, const map_request *request,
                                   const console *session) {
    const config_source *given = request->league;
    for (size_t i = config->sources.count; !given && i-- > 0;) {
        given = config->sources.items[i].kind == CONFIG_LEAGUE ? &config->sources.items[i] : NULL;
    }
    if (given) {
        return (config_in_use){&given->league, server_of(config, given)};
    }
    bool has_configs = config->options.dialect == ETS_LEGACY;
    return (config_in_use){has_configs ? servers_choice(config, session) : NULL, session->server};
}

/* ---- A load --------------------------------------------------------------------------------- */

static void record_stated(const map_request *request, console *session) {
    for (size_t i = 0; request->stated && i < request->stated->count; i++) {
        const ets_pair *stated = &request->stated->items[i];
        cvar_record(session->cvars, stated->key, stated->value, (source_place){0}, CVAR_SET);
    }
}

static void apply_config(const server_config *config, const map_request *request, console *session,
                         league_commands *queued) {
    record_stated(request, session);
    config_in_use used = choose_config(config, request, session);
    if (used.league) {
        /* Whoever names a config goes through its problems once, and not for each map. */
        for (size_t i = 0; session->problems && !request->league && i < used.league->problems.count;
             i++) {
            const diagnostic *problem = &used.league->problems.items[i];
            diagnostics_add(problem->severity == ETS_WARNING ? session->problems : NULL, problem);
        }
        session->server = session->server ? session->server : used.server;
        league_config_apply(used.league, request->map, used.server, session, queued);
        record_stated(request, session);
    }
}

static void read_map_configs(console *session, const char *folder, const char *map) {
    SCOPED char *for_all = format_text("%s/default.cfg", folder);
    console_exec(session, for_all);
    if (map) {
        SCOPED char *for_map = format_text("%s/%s.cfg", folder, map);
        session->cvars->map = map;
        console_exec(session, for_map);
        session->cvars->map = NULL;
    }
}

void finish_load(const server_config *config, const map_request *request, console *session) {
    SCOPED league_commands queued = {0};
    apply_config(config, request, session, &queued);
    const char *folder = cvar_value(session->cvars, "g_mapConfigs", "");
    session->has_map = session->is_loading = true;
    FOR_EACH (each, queued) {
        session->cvars->map = (*each)->map ? request->map : NULL;
        console_run(session, (*each)->value, (*each)->at);
    }
    session->cvars->map = NULL;
    if (*folder) {
        read_map_configs(session, folder, request->map);
    }
    session->is_loading = false;
}

void load_for_round(const server_config *config, const map_request *request, console *session) {
    finish_load(config, request, session);
    apply_config(config, request, session, NULL);
}

/* ---- One map's variables -------------------------------------------------------------------- */

/* A map outside the rotation is taken to be loaded just after the start. */
static map_arrival arrival_at(const rotation *start, const char *map) {
    int number = map ? pool_find_name(&start->maps, map) : -1;
    return number < 0 ? (map_arrival){0, start->startup_count} : start->arrivals.items[number];
}

cvar_history server_config_resolve(const server_config *config, const map_request *request,
                                   diagnostic_list *problems) {
    const rotation *start = config->start;
    cvar_history cvars = {.base = &start->cvars,
                          .base_count = arrival_at(start, request->map).loads_at};
    SCOPED_BY(console_free)
    console session = {start->session.server, &cvars, problems, request->wants_only_round,
                       start->session.cache};
    load_for_round(config, request, &session);
    return cvars;
}

typedef LIST(const cvar_change *) change_list;

static void add_round_changes(change_list *list, const cvar_history *cvars, size_t from,
                              size_t to) {
    for (size_t i = from; i < to; i++) {
        if (cvars->items[i].round) {
            LIST_ADD(*list, &cvars->items[i]);
        }
    }
}

/* Those of the start, what the maps before have left, and all since. */
static void list_round_changes(change_list *list, const rotation *start, map_arrival arrival,
                               const cvar_history *branch) {
    if (arrival.since > 0) {
        add_round_changes(list, &start->cvars, 0, start->startup_count);
        for (size_t i = 0; round_cvar_at(i); i++) {
            const cvar_change *left =
                cvar_before(&start->cvars, round_cvar_at(i)->name, arrival.since);
            if (left) {
                LIST_ADD(*list, left);
            } else {
                LIST_KEEP(each, *list, (*each)->round != round_cvar_at(i));
            }
        }
    }
    add_round_changes(list, &start->cvars, arrival.since, arrival.loads_at);
    add_round_changes(list, branch, 0, branch->count);
}

/* Leaves a NULL in place of each that is made again later, or cleared. */
static void drop_spent_changes(change_list *list) {
    SCOPED_BY(pool_free) string_pool later = {0};
    for (size_t i = list->count; i-- > 0;) {
        const cvar_change *change = list->items[i];
        SCOPED char *key =
            format_text("%s\n%s\n%d\n%s", change->round->name, change->file ? change->file : "",
                        change->line, change->value);
        if (change->manner == CVAR_CLEARED) {
            pool_add(&later, change->round->name);
        }
        if (pool_find(&later, change->round->name) >= 0 || !pool_add_new(&later, key)) {
            list->items[i] = NULL;
        }
    }
}

static void add_in_force(cvar_pairs *pairs, const cvar_history *cvars) {
    FOR_EACH (each, *cvars) {
        if (cvar_last(cvars, each->name) == each) {
            LIST_ADD(*pairs, (ets_pair){each->name, each->value});
        }
    }
}

void narrow_to_round(const server_config *config, const char *map, const ets_script *script,
                     cvar_history *cvars, cvar_pairs *pairs) {
    SCOPED change_list changes = {0};
    list_round_changes(&changes, config->start, arrival_at(config->start, map), cvars);
    drop_spent_changes(&changes);
    const ets_tree *tree = ets_script_tree(script);
    for (int i = 0; i < tree->statement_count; i++) {
        const ets_statement *statement = &tree->statements[i];
        if (statement->argument_count > 0 && statement->arguments[0].kind == ETS_ARG_CVAR) {
            LIST_ADD(changes, cvar_last(cvars, statement->arguments[0].text));
        }
    }
    cvar_history narrowed = {0};
    FOR_EACH (each, changes) {
        const cvar_change *change = *each;
        if (change) {
            cvar_record(&narrowed, change->name, change->value, cvar_place(change), change->manner);
        }
    }
    cvars_free(cvars);
    *cvars = narrowed;
    add_in_force(pairs, cvars);
}
