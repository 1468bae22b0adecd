/* Checks a server's .cfg, .config and .campaign files, and the maps and folders that they name. */
#include "tools/base/name_pool.h"
#include "tools/base/words.h"
#include "tools/check/checker.h"
#include "tools/server/overrides.h"

typedef struct {
    const game_server *server;
    const cvar_pairs *stated;
    diagnostic_list *found;
    string_pool *folders;
} audit;

/* ---- The maps that a config names ----------------------------------------------------------- */

static ets_severity severity_of_lack(const audit *self, const char *name) {
    return is_stock_and_absent(self->server, name) ? ETS_WARNING : ETS_ERROR;
}

/* A folder without any map, such as a league's repository, tells nothing of what servers have. */
static bool require_map(audit *self, const char *name, const char *what, source_place at) {
    const game_server *server = self->server;
    if (server->maps.count == 0 || game_server_can_load(server, name)) {
        return true;
    }
    SCOPED text_buffer cause = {0};
    explain_missing_map(server, name, &cause);
    problem_add(self->found, severity_of_lack(self, name), "map-missing", at,
                "the %s stops here, because %s", what, cause.bytes);
    return false;
}

static bool require_maps_of(audit *self, const campaign *list) {
    bool has_all = true;
    FOR_EACH (map, list->maps) {
        has_all &= require_map(self, *map, "campaign", list->maps_at);
    }
    return has_all;
}

static void note_unstartable(audit *self, const campaign *list, ets_severity severity) {
    problem_add(self->found, severity, "map-missing", list->at,
                "the server cannot start the campaign `%s`; give it the line `type \"wolfmp\"`",
                list->shortname);
}

static bool explain_misplaced_campaign(const audit *self, const char *name, text_buffer *message) {
    SCOPED found_file_list files = {0};
    files_list(self->server->files, "", ".campaign", &files);
    files_list(self->server->files, "campaigns", ".campaign", &files);
    FOR_EACH (each, files) {
        SCOPED_BY(campaign_file_free) campaign_file file = campaign_file_at(each);
        if (FIND(list, file.campaigns, same_name(list->shortname, name))) {
            text_printf(message, "; move %s to scripts/, or name it in g_campaignFile",
                        each->label);
            return true;
        }
    }
    return false;
}

static void note_missing_campaign(audit *self, const char *name, source_place at) {
    SCOPED text_buffer message = {0};
    text_printf(&message, "the rotation stops here, because the server has no campaign `%s`", name);
    if (!explain_misplaced_campaign(self, name, &message)) {
        ets_nearest nearest = {.word = name};
        FOR_EACH (file, self->server->config.cache->campaigns.files) {
            FOR_EACH (each, file->campaigns) {
                ets_nearest_offer(&nearest, each->shortname);
            }
        }
        add_suggestion(&message, &nearest);
    }
    problem_add(self->found, severity_of_lack(self, name), "map-missing", at, "%s", message.bytes);
}

/* The command belongs to the mod, which reads the campaigns only as it loads a map for one. */
static bool knows_campaigns_at(const rotation_stop *stop) {
    return stop->follows_map &&
           (stop->running_gametype == 0 || stop->running_gametype == ETS_GAMETYPE_CAMPAIGN);
}

static void audit_stop(audit *self, const rotation_stop *stop) {
    source_place at = {stop->file, stop->line};
    const campaign *list = stop->campaign;
    bool has_maps = list ? require_maps_of(self, list)
                         : stop->is_campaign || require_map(self, stop->name, "rotation", at);
    if (!stop->is_campaign || !has_maps || self->server->maps.count == 0) {
        return;
    }
    if (!list) {
        note_missing_campaign(self, stop->name, at);
    } else if (!campaign_can_start(list)) {
        note_unstartable(self, list, ETS_ERROR);
    } else if (!knows_campaigns_at(stop)) {
        problem_add(self->found, ETS_WARNING, "rotation-broken", at,
                    "`campaign` works only while a map runs in the game type Campaign; start it "
                    "with `set g_gametype 4; map NAME`, where NAME is its first map");
    }
}

/* The length of a map's name without an ending such as 2, _b3 or _final. */
static size_t length_without_version(const char *map) {
    size_t length = strlen(map);
    while (length > 0 && strchr("0123456789", map[length - 1])) {
        length--;
    }
    SCOPED char *plain = copy_bytes(map, length);
    const char *ending = strrchr(plain, '_');
    bool is_version =
        ending && (strlen(ending) <= strlen("_rc") || is_one_of(ending, "_beta _final"));
    return is_version ? (size_t)(ending - plain) : length;
}

/* Another version of a map matters little until the rotation plays it. */
static ets_severity severity_of_near_miss(const audit *self, const char *map, const char *meant) {
    SCOPED char *plain = copy_bytes(map, length_without_version(map));
    bool is_version = length_without_version(meant) == strlen(plain) && has_prefix(meant, plain);
    bool is_played = pool_find_name(&self->server->config.start->maps, meant) >= 0;
    return is_version && !is_played ? ETS_NOTE : ETS_WARNING;
}

/* A league's config has blocks for many maps that one server lacks. Only a near miss of a map that
 * has no block is taken for a slip. */
static void audit_block_names(audit *self, const league_config *league) {
    SCOPED_BY(pool_free) string_pool named = {0};
    FOR_EACH (block, league->blocks) {
        pool_add_name(&named, block->map ? block->map : "");
    }
    FOR_EACH (block, league->blocks) {
        const char *map = block->map;
        bool is_unknown =
            map && !game_server_map(self->server, map) && !is_stock_and_absent(self->server, map);
        const char *meant = is_unknown ? nearest_map(self->server, map) : NULL;
        if (meant && pool_find_name(&named, meant) < 0) {
            problem_add(self->found, severity_of_near_miss(self, map, meant), "map-missing",
                        block->at,
                        "this block is never used, because the server has no map `%s`; did you "
                        "mean `%s`?",
                        map, meant);
        }
    }
}

/* ---- The folders that a config names -------------------------------------------------------- */

static bool has_files_in(const audit *self, const char *folder, const char *suffix) {
    SCOPED char *name = copy_text(folder + strspn(folder, "/"));
    use_forward_slashes(name);
    for (size_t length = strlen(name); length > 0 && name[length - 1] == '/';) {
        name[--length] = '\0';
    }
    SCOPED found_file_list files = {0};
    files_list(self->server->files, name, suffix, &files);
    return FIND(each, files, files_find(self->server->files, &(found_file){0}, "%s", each->name));
}

/* Without maps the folder may be just a part of a server, and then only a near miss tells. */
static void require_folder(audit *self, const cvar_change *change, const char *suffix) {
    SCOPED char *key =
        change && change->file && *change->value
            ? format_text("%s\n%s\n%d\n%s", self->server->path ? self->server->path : "",
                          change->file, change->line, change->value)
            : NULL;
    if (!key || !pool_add_new(self->folders, key) || has_files_in(self, change->value, suffix)) {
        return;
    }
    SCOPED_BY(string_list_free) string_list names = {0};
    files_list_folders(self->server->files, &names);
    if (FIND(name, names, strcmp(*name, change->value) == 0)) {
        return;
    }
    ets_nearest nearest = {.word = change->value};
    FOR_EACH (name, names) {
        ets_nearest_offer(&nearest, *name);
    }
    char **in_other_case = FIND(name, names, same_name(*name, change->value));
    nearest.best = in_other_case ? *in_other_case : nearest.best;
    if (nearest.best || self->server->maps.count > 0) {
        SCOPED text_buffer message = {0};
        text_printf(&message, "the server has no folder `%s`, so %s finds no %s file",
                    change->value, change->name, suffix);
        add_suggestion(&message, &nearest);
        problem_add(self->found, ETS_WARNING, "config-missing", cvar_place(change), "%s",
                    message.bytes);
    }
}

static void audit_values(audit *self, const cvar_history *cvars) {
    const ets_dialect_facts *game = ets_facts_of(self->server->config.options.dialect);
    const cvar_change *overrides =
        game->override_cvar ? cvar_last(cvars, game->override_cvar) : NULL;
    /* The usual folder comes in the mod's own package, which is often not at hand. */
    if (overrides && strcmp(overrides->value, game->override_folder) != 0) {
        require_folder(self, overrides, ".script");
    }
    require_folder(self, cvar_last(cvars, "g_mapConfigs"), ".cfg");
    note_fractions(cvars, self->found);
    note_lua_modules(cvars, self->found);
}

/* ---- Each kind of file ---------------------------------------------------------------------- */

static void audit_rotation(audit *self, const rotation *played) {
    diagnostics_add_all(self->found, &played->problems);
    audit_values(self,
                 &(cvar_history){.base = &played->cvars, .base_count = played->startup_count});
    FOR_EACH (stop, played->session.stops) {
        audit_stop(self, stop);
    }
    const cvar_change *campaigns = cvar_last(&played->cvars, "g_campaignFile");
    if (campaigns && *campaigns->value && self->server->maps.count > 0 &&
        !files_find(self->server->files, &(found_file){0}, "%s", campaigns->value)) {
        problem_add(self->found, ETS_WARNING, "config-missing", cvar_place(campaigns),
                    "%s is not on the server, so its campaigns are not used", campaigns->value);
    }
}

/* A .cfg that the server does not start with may rely on the one that it does. */
static void audit_console(audit *self, const config_source *source) {
    const server_config *config = &self->server->config;
    if (source < config->sources.items + config->started_count) {
        audit_rotation(self, config->start);
        return;
    }
    rotation *later = rotation_new(self->server->files, config->start);
    console_read(&later->session, source->name, source->text);
    rotation_follow(later, config, self->stated);
    audit_rotation(self, later);
    rotation_free(later);
}

static cvar_history audit_league_on(audit *self, const config_source *source, const char *map) {
    map_request request = {map, self->stated, source, .wants_only_round = true};
    cvar_history cvars = server_config_resolve(&self->server->config, &request, self->found);
    audit_values(self, &cvars);
    return cvars;
}

/* Any map may follow another by a vote. `general` is a load of one that has no block. */
static void note_what_stays(audit *self, const cvar_history *own, const cvar_history *general) {
    for (size_t i = 0; round_cvar_at(i); i++) {
        const round_cvar *cvar = round_cvar_at(i);
        const cvar_change *change = cvar->is_reset ? NULL : cvar_last(own, cvar->name);
        if (change && change->map && change->manner != CVAR_SET &&
            pool_find_name(&general->names, cvar->name) < 0) {
            note_carry_over(change, cvar_last(general, cvar->name), self->found);
        }
    }
}

static void audit_league(audit *self, const config_source *source) {
    const league_config *league = &source->league;
    diagnostics_add_all(self->found, &league->problems);
    SCOPED_BY(cvars_free) cvar_history general = audit_league_on(self, source, NULL);
    FOR_EACH (each, league->blocks) {
        if (each->map) {
            const char *known = game_server_map(self->server, each->map);
            SCOPED char *small = in_small_letters(each->map);
            SCOPED_BY(cvars_free)
            cvar_history own = audit_league_on(self, source, known ? known : small);
            note_what_stays(self, &own, &general);
        }
    }
    if (!source->is_packed) {
        audit_block_names(self, league);
    }
}

static void audit_campaign(audit *self, const config_source *source) {
    SCOPED_BY(campaign_file_free) campaign_file file = {0};
    size_t known = self->found->count;
    campaign_file_parse(&file, source->name, source->text, self->found, NULL);
    bool is_well_formed = self->found->count == known;
    FOR_EACH (each, file.campaigns) {
        if (require_maps_of(self, each) && is_well_formed && !each->type) {
            note_unstartable(self, each, ETS_WARNING);
        }
    }
}

void audit_config(checker *output, const game_server *server, const config_source *source) {
    begin_file(output, source->name, NULL);
    audit self = {server, &output->options->cvars, &output->found, &output->named_folders};
    if (source->kind == CONFIG_CONSOLE) {
        audit_console(&self, source);
    } else if (source->kind == CONFIG_LEAGUE) {
        audit_league(&self, source);
    } else {
        audit_campaign(&self, source);
    }
    hand_over(output);
}

/* As if players voted for it, so that the server's rotation is followed once for all such files. */
static void check_on_running_server(checker *output, char *folder, const char *path) {
    round_setup setup = *output->options;
    setup.script = folder;
    setup.configs = (string_list){0};
    game_server *server = kept_server(&output->kept, &setup, &output->found);
    size_t index = server ? server->config.sources.count : 0;
    if (server && server_config_add(&server->config, &(found_file){path, path}, &output->found)) {
        audit_config(output, server, &server->config.sources.items[index]);
    }
    if (server && server->config.sources.count > index) {
        server_config_drop_last(&server->config);
    }
    hand_over(output);
}

void check_config(checker *output, const char *path, bool may_be_other) {
    SCOPED char *folder = server_path_around(path);
    if (folder && !has_suffix(path, ".cfg")) {
        check_on_running_server(output, folder, path);
        return;
    }
    char *name = (char *)path;
    round_setup setup = *output->options;
    setup.configs = (string_list){&name, 1};
    SCOPED_BY(game_server_close) game_server server = {0};
    SCOPED_BY(diagnostics_free) diagnostic_list errors = {0};
    if (open_server(&output->kept, &setup, folder, &server, &errors)) {
        audit_config(output, &server, &server.config.sources.items[0]);
    } else if (!may_be_other || server.config.sources.count != 1 ||
               !server.config.sources.items[0].sets_nothing) {
        diagnostics_add_all(&output->found, &errors);
        hand_over(output);
    }
}
