/* Applies a .config to one map. */
#include "tools/server/league_config.h"

#include "tools/base/name_pool.h"
#include "tools/server/script_pins.h"

/* A config may be checked without its server, so it tells by itself which mod it is for. */
static const char *override_folder(const cvar_history *cvars) {
    return cvar_value(cvars, "g_mapScriptDirectory",
                      cvar_value(cvars, "b_mapscriptdirectory", "mapscripts"));
}

const char *overrides_in(ets_dialect dialect, const cvar_history *cvars) {
    const ets_dialect_facts *game = ets_facts_of(dialect);
    bool is_off =
        !game->override_cvar ||
        (game->no_override_cvar && ets_integer_of(cvar_value(cvars, game->no_override_cvar, "0")));
    return is_off ? "" : cvar_value(cvars, game->override_cvar, game->override_folder);
}

/* A script that is missing or empty passes, as in the game. */
static bool hash_passes(const league_statement *hash, const char *map, file_source *server,
                        const cvar_history *cvars, diagnostic_list *problems) {
    found_file file;
    if (!hash || !*hash->value || has_prefix(hash->value, "{{")) {
        return true;
    }
    if (!files_find(server, &file, "%s/%s.script", override_folder(cvars), map)) {
        problem_add(problems, ETS_NOTE, "script-hash", hash->at,
                    "there is no %s/%s.script to compare this hash with, so any script passes",
                    override_folder(cvars), map);
        return true;
    }
    SCOPED text_buffer script = {0};

    if (!read_found_file(&file, ETS_MAX_SCRIPT_BYTES, &script, NULL) || script.length == 0 ||
        same_name(hash_of_script(script.bytes).text, hash->value)) {
        return true;
    }
    problem_add(
        problems, ETS_ERROR, "script-hash", hash->at,
        "mapscripthash does not match %s, whose hash is %s%s; the config fails to load on %s",
        file.label, hash_of_script(script.bytes).text,
        matches_with_other_line_ends(script.bytes, hash->value)
            ? " (only its line ends have changed)"
            : "",
        map);
    return false;
}

static void reset_cvars(const league_config *config, cvar_history *cvars) {
    const round_cvar *cvar = NULL;
    for (size_t i = 0; (cvar = round_cvar_at(i)) != NULL; i++) {
        if (cvar->is_reset && cvar_last(cvars, cvar->name)) {
            cvar_record(cvars, cvar->name, cvar->usual, (source_place){config->file}, CVAR_RESET);
        }
    }
}

static void note_undoing(const league_statement *statement, const char *map,
                         const console *session) {
    const cvar_change *own = cvar_last(session->cvars, statement->cvar);
    if (own && same_name(own->map, map) && own->manner != CVAR_SET &&
        !same_name(own->value, statement->value)) {
        problem_add(session->problems, ETS_WARNING, "setting-ignored", cvar_place(own),
                    "%s has no effect on %s: blocks apply in file order, and line %d sets it "
                    "again for every map; move that block up",
                    own->name, map, statement->at.line);
    }
}

typedef struct {
    const league_config *config;
    const char *map;
    console *session;
    league_commands *queued;
    const league_statement *hash; /* the last so far */
    bool is_past_own_block;
} application;

static void record_statement(cvar_history *cvars, const league_statement *statement) {
    cvar_record(cvars, statement->cvar, statement->value, statement->at,
                statement->verb == LEAGUE_SET ? CVAR_CONFIGURED : CVAR_LOCKED);
}

static void apply_block(application *self, const league_block *block) {
    console *session = self->session;
    session->cvars->map = block->map ? self->map : NULL;
    session->work += block->count;
    for (size_t i = block->first; i < block->first + block->count; i++) {
        const league_statement *statement = &self->config->statements.items[i];
        if (statement->verb == LEAGUE_HASH) {
            self->hash = statement;
        } else if (statement->verb == LEAGUE_COMMAND) {
            if (self->queued && statement->bears_on_round) {
                LIST_ADD(*self->queued, statement);
            }
        } else if (statement->bears_on_round || !session->wants_only_round) {
            if (!block->map && self->is_past_own_block && statement->bears_on_round) {
                note_undoing(statement, self->map, session);
            }
            record_statement(session->cvars, statement);
        }
    }
    session->cvars->map = NULL;
    self->is_past_own_block |= block->map != NULL;
    if (session->wants_only_round && block->count > 0) {
        session->left_out = (left_out_cvars){self->config, self->map, block->first + block->count};
    }
}

void league_config_recall(console *session, const char *cvar) {
    left_out_cvars left = session->left_out;
    int number = left.config ? pool_find_name(&left.config->other_cvars, cvar) : ETS_NONE;
    if (number < 0 || pool_find_name(&session->cvars->names, cvar) >= 0) {
        return;
    }
    FOR_EACH (position, left.config->other_sets.items[number]) {
        const league_statement *statement = &left.config->statements.items[*position];
        if (*position < left.end && (!statement->map || same_name(statement->map, left.map))) {
            record_statement(session->cvars, statement);
        }
    }
}

void league_config_apply(const league_config *config, const char *map, file_source *server,
                         console *session, league_commands *queued) {
    reset_cvars(config, session->cvars);
    application self = {config, map, session, queued};
    FOR_EACH (block, config->blocks) {
        if (block->map && !same_name(block->map, map)) {
            continue;
        }
        apply_block(&self, block);
        if (block->fault != ETS_NONE) {
            diagnostics_add(session->problems, &config->problems.items[block->fault]);
            return;
        }
        if (block->map && !hash_passes(self.hash, map, server, session->cvars, session->problems)) {
            return;
        }
    }
}
