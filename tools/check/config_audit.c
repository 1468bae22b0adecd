/* Checks a server's .cfg, .config and .campaign files, and the maps that they name. */
#include "tools/base/words.h"
#include "tools/check/checker.h"
#include "tools/server/overrides.h"

void audit_free(audit *self) {

    FOR_EACH (each, self->campaigns) {
        campaign_file_free(each);
    }
    free(self->campaigns.items);
}

/* ---- The maps that a config names ----------------------------------------------------------- */

static ets_severity severity_of_lack(const audit *self, const char *name) {
    return is_stock_and_absent(self->server, name) ? ETS_WARNING : ETS_ERROR;
}

/* A folder without any map, such as a league's repository, tells nothing of what servers have. */
static void require_map(audit *self, const char *name, const char *what, source_place at) {
    const game_server *server = self->server;
    if (server->maps.count == 0 || game_server_can_load(server, name)) {
        return;
    }
    SCOPED text_buffer cause = {0};
    explain_missing_map(server, name, &cause);
    problem_add(&self->output->found, severity_of_lack(self, name), "map-missing", at,
                "the %s stops here, because %s", what, cause.bytes);
}

static void require_maps_of(audit *self, const campaign *list) {
    for (size_t i = 0; i < list->maps.count; i++) {
        require_map(self, list->maps.items[i], "campaign", list->maps_at);
    }
}

static void list_campaigns(audit *self) {
    SCOPED found_file_list files = {0};
    files_list(self->server->files, "scripts", ".campaign", &files);
    files_list(self->server->files, "", ".campaign", &files);
    FOR_EACH (each, files) {
        SCOPED text_buffer text = {0};
        campaign_file file = {0};
        if (config_read(each, &text, NULL)) {
            campaign_file_parse(&file, each->label, text.bytes, NULL, NULL);
        }
        LIST_ADD(self->campaigns, file);
    }
    self->knows_campaigns = true;
}

static void require_campaign(audit *self, const char *name, source_place at) {
    if (!self->knows_campaigns) {
        list_campaigns(self);
    }
    ets_nearest nearest = {.word = name};
    FOR_EACH (file, self->campaigns) {
        FOR_EACH (each, file->campaigns) {
            if (same_name(each->shortname, name)) {
                require_maps_of(self, each);
                return;
            }
            ets_nearest_offer(&nearest, each->shortname);
        }
    }
    if (self->server->maps.count > 0) {
        SCOPED text_buffer message = {0};
        text_printf(&message, "the rotation stops here, because the server has no campaign `%s`",
                    name);
        add_suggestion(&message, &nearest);
        problem_add(&self->output->found, severity_of_lack(self, name), "map-missing", at, "%s",
                    message.bytes);
    }
}

/* ---- Each kind of file ---------------------------------------------------------------------- */

/* The variables as the .cfg files before `source` leave them, which it may rely on. */
static cvar_history starting_cvars(const audit *self, const config_source *source) {
    cvar_history cvars = {0};
    SCOPED_BY(console_free) console session = {self->server->files, &cvars};
    const server_config *config = &self->server->config;
    FOR_EACH (other, config->sources) {
        if (other->kind == CONFIG_CONSOLE && (other < source || source->kind != CONFIG_CONSOLE)) {
            console_read(&session, other->name, other->text);
        }
    }

    return cvars;
}

static void audit_console(audit *self, const config_source *source, cvar_history *cvars) {
    SCOPED_BY(console_free) console session = {self->server->files, cvars, &self->output->found};
    console_read(&session, source->name, source->text);
    console_rotate(&session, NULL);
    note_miswritten_settings(cvars, &self->output->found);
    FOR_EACH (stop, session.stops) {
        source_place at = {stop->file, stop->line};
        if (stop->is_campaign) {
            require_campaign(self, stop->name, at);
        } else {
            require_map(self, stop->name, "rotation", at);
        }
    }
}

static void audit_league_on(audit *self, const league_config *league, const char *map,
                            const char *folder) {
    SCOPED_BY(cvars_free) cvar_history cvars = {0};
    const char *name = ets_facts_of(self->server->config.dialect)->override_cvar;
    cvar_record(&cvars, same_name(name, "b_mapscriptdirectory") ? name : "g_mapScriptDirectory",
                folder, (source_place){0}, CVAR_SET);
    league_config_apply(league, map, self->server->files, &cvars, &self->output->found);
    note_miswritten_settings(&cvars, &self->output->found);
}

static void audit_league(audit *self, const league_config *league, const char *folder) {
    diagnostics_add_all(&self->output->found, &league->problems);
    audit_league_on(self, league, NULL, folder);
    FOR_EACH (each, league->blocks) {
        const char *map = each->map;
        if (map) {
            const char *known = game_server_map(self->server, map);
            audit_league_on(self, league, known ? known : map, folder);
        }
    }
}

static void audit_campaign(audit *self, const config_source *source) {
    SCOPED_BY(campaign_file_free) campaign_file file = {0};
    campaign_file_parse(&file, source->name, source->text, &self->output->found, NULL);
    FOR_EACH (each, file.campaigns) {
        require_maps_of(self, each);
    }
}

void audit_config(audit *self, const config_source *source) {
    begin_file(self->output, source->name, NULL);
    SCOPED_BY(cvars_free) cvar_history cvars = starting_cvars(self, source);
    if (source->kind == CONFIG_CONSOLE) {
        audit_console(self, source, &cvars);
    } else if (source->kind == CONFIG_LEAGUE) {
        audit_league(self, &source->league, override_folder(&cvars));
    } else {
        audit_campaign(self, source);
    }
    hand_over(self->output);
}

void check_config(checker *output, const char *path, bool may_be_other) {
    SCOPED char *folder = server_path_around(path);
    char *name = (char *)path;
    SCOPED_BY(game_server_close) game_server server = {0};
    SCOPED_BY(diagnostics_free) diagnostic_list errors = {0};
    if (game_server_open(&server, folder, &(string_list){&name, 1},
                         setup_dialect_at(output->options, path), &errors)) {
        SCOPED_BY(audit_free) audit self = {output, &server};
        audit_config(&self, &server.config.sources.items[0]);
    } else if (!may_be_other || server.config.sources.count != 1 ||
               !server.config.sources.items[0].sets_nothing) {
        diagnostics_add_all(&output->found, &errors);
        hand_over(output);
    }
}
