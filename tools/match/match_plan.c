#include "tools/base/words.h"
#include "tools/match/match.h"
#include "tools/server/overrides.h"
#include "tools/settings/round_settings.h"

enum { FEWEST_LMS_ROUNDS = 3 };

/* ---- The files ------------------------------------------------------------------------------ */

static bool add_log(match_plan *plan, const char *path, const char *script,
                    diagnostic_list *errors) {
    event_log *log = allocate(1, sizeof *log);
    LIST_ADD(plan->logs, log);
    if (!event_log_load(log, path, errors)) {
        return false;
    }
    if (plan->rounds.count + log->cases.count > MAX_MATCH_ROUNDS) {
        return fail_at(errors, log->path, 0, "a match has at most %d rounds", MAX_MATCH_ROUNDS);
    }
    FOR_EACH (each, log->cases) {
        LIST_ADD(plan->rounds, (planned_round){log, each, script});
    }
    return true;
}

/* As an event log, an empty games.log would be a round in which nobody plays. */
static bool is_for_server_log(const char *path) {
    return (has_suffix(path, ".log") && !file_has_contents(path)) ||
           (!has_suffix(path, ".events") && is_server_log(path));
}

static bool check_server_log_call(const match_plan *plan, const match_request *request,
                                  diagnostic_list *errors) {
    if (plan->scripts.count + 1 < (size_t)request->path_count || request->campaign_name) {
        return fail_at(
            errors, plan->server_log_path, 0,
            "a server's log has all the rounds, so give no other log or campaign with it");
    }
    return plan->scripts.count > 0 ||
           fail_at(errors, plan->server_log_path, 0,
                   "give the server's folder or the map's script too, as in `etscript match "
                   "supply.pk3 games.log`");
}

static bool read_paths(match_plan *plan, const match_request *request, diagnostic_list *errors) {
    const char *script = NULL;
    for (int i = 0; i < request->path_count; i++) {
        const char *path = request->paths[i];
        if (has_suffix(path, ".campaign")) {
            plan->campaign_path = path;
        } else if (is_config_path(path) || (is_map_path(path) && !is_pk3_path(path))) {
            return fail_at(errors, path, 0, "give this with --%s",
                           is_config_path(path) ? "config" : "map");
        } else if (has_suffix(path, ".script") || is_pk3_path(path) || names_server(path)) {
            script = LIST_ADD(plan->scripts, path);
        } else if (is_for_server_log(path)) {
            plan->server_log_path = path;
        } else if (!add_log(plan, path, script, errors)) {
            return false;
        }
    }
    if (plan->server_log_path) {
        return check_server_log_call(plan, request, errors);
    }
    if (request->numbers.count > 0) {
        return fail(errors, "--round chooses from a server's log, and none is given");
    }
    return (plan->rounds.count > 0 &&
            script == plan->rounds.items[plan->rounds.count - 1].script) ||
           fail(errors,
                "give the script first, and then a server's log or an event log for each round");
}

/* ---- Campaigns ------------------------------------------------------------------------------ */

static bool choose_campaign(match_plan *plan, const char *name, diagnostic_list *errors) {
    const campaign_file *file = &plan->campaigns;
    SCOPED text_buffer names = {0};
    for (size_t i = 0; i < file->campaigns.count; i++) {
        const campaign *list = &file->campaigns.items[i];
        if (name ? same_name(list->shortname, name) : file->campaigns.count == 1) {
            plan->campaign = list;
        }
        text_printf(&names, "%s%s", i > 0 ? ", " : "", list->shortname);
    }
    if (!plan->campaign) {
        return fail_at(errors, plan->campaign_path, 0,
                       "choose one of its campaigns with --campaign: %s", names.bytes);
    }
    return plan->rounds.count <= plan->campaign->maps.count ||
           fail_at(errors, plan->campaign_path, plan->campaign->maps_at.line,
                   "there are logs for %zu rounds, and the campaign has only %zu",
                   plan->rounds.count, plan->campaign->maps.count);
}

static bool read_campaign(match_plan *plan, const char *name, diagnostic_list *errors) {
    const round_setup *options = plan->options;
    char **named = FIND(each, options->configs, has_suffix(*each, ".campaign"));
    plan->campaign_path = named && !plan->campaign_path ? *named : plan->campaign_path;
    if (!plan->campaign_path) {
        return !name || fail(errors, "--campaign chooses from a .campaign file, and none is given");
    }
    const char *path = plan->campaign_path;
    SCOPED text_buffer text = {0};
    bool read = config_read(&(found_file){path, path}, &text, errors) &&
                campaign_file_parse(&plan->campaigns, path, text.bytes, &plan->problems, errors);
    return read && choose_campaign(plan, name, errors);
}

/* A mapper has the scripts beside the campaign, and an admin has a server around it. */
static void find_campaign_script(const match_plan *plan, const char *map, round_setup *setup) {
    SCOPED char *folder = path_dirname(plan->campaign_path);
    SCOPED char *name = format_text("%s.script", map);
    setup->script = folder_find(folder, name);
    setup->script = setup->script ? setup->script : server_path_around(plan->campaign_path);
}

/* ---- Each round's script -------------------------------------------------------------------- */

/* The name, to be freed, of the map that a round's log says it is for; or NULL. */
static char *map_in_header(const planned_round *round) {
    SCOPED_BY(setup_free) round_setup header = setup_of_case(round->log, round->events);
    return header.map_name                                 ? copy_text(header.map_name)
           : header.script && !names_server(header.script) ? map_name_of_script(header.script)
                                                           : NULL;
}

static bool headers_name_several_maps(const match_plan *plan) {
    SCOPED char *first = map_in_header(&plan->rounds.items[0]);
    bool several = false;
    for (size_t i = 1; i < plan->rounds.count; i++) {
        SCOPED char *name = map_in_header(&plan->rounds.items[i]);
        several |= name && !same_name(name, first);
    }
    return several;
}

/* The command line's script outranks a log's, as ever, unless the logs are for different maps. */
static round_setup setup_for(const match_plan *plan, size_t index, bool headers_differ) {
    const planned_round *round = &plan->rounds.items[index];
    const char *listed = plan->campaign ? plan->campaign->maps.items[index] : NULL;
    round_setup setup = setup_of_case(round->log, round->events);
    bool is_own = index == 0 || round[-1].script != round->script;
    if (round->script &&
        (names_server(round->script) || !setup.script || !headers_differ || is_own)) {
        setup_replace(&setup.script, round->script);
    } else if (!setup.script && listed) {
        find_campaign_script(plan, listed, &setup);
    }
    if (names_server(setup.script)) {
        SCOPED char *name = map_in_header(round);
        setup_replace(&setup.map_name, name ? name : listed);
    }
    if (listed) {
        setup_add_cvar(&setup, "g_gametype", "4");
    }
    return setup;
}

static bool open_rounds(match_plan *plan, diagnostic_list *errors) {
    bool headers_differ = headers_name_several_maps(plan);
    bool is_loaded = true;
    for (size_t i = 0; is_loaded && i < plan->rounds.count; i++) {
        loaded_map *loaded = &plan->rounds.items[i].loaded;
        SCOPED_BY(setup_free) round_setup setup = setup_for(plan, i, headers_differ);
        setup_override(&setup, plan->options);
        is_loaded = load_map(loaded, &setup, (surroundings){.kept = &plan->kept}, errors);
        diagnostics_add_all(&plan->problems, &loaded->problems);
    }
    return is_loaded;
}

/* ---- The kind of match ---------------------------------------------------------------------- */

/* The first round that is the second of a pair, and on another map; or 0. */
static size_t unpaired_round(const match_plan *plan) {
    const planned_round *rounds = plan->rounds.items;
    for (size_t i = 1; i < plan->rounds.count; i += 2) {
        if (!same_name(rounds[i].loaded.name, rounds[i - 1].loaded.name)) {
            return i;
        }
    }
    return 0;
}

static void note_misfits(match_plan *plan, size_t index) {
    const loaded_map *loaded = &plan->rounds.items[index].loaded;
    int gametype = plan->score.gametype;
    note_forbidden_gametype(loaded->config.map, gametype, (source_place){loaded->map_file},
                            &plan->problems);
    const char *action = OVERRIDABLES[ETS_SETTING_TIMELIMIT].action;
    if (gametype == ETS_GAMETYPE_STOPWATCH && find_action(loaded->script, action) == ETS_NONE) {
        problem_add(&plan->problems, ETS_WARNING, "setting-ignored",
                    (source_place){loaded->script_file},
                    "there is no time to beat: the game sets it only through `%s`, and this script "
                    "does not have that action; add it",
                    action);
    }
    if (plan->campaign && !same_name(plan->campaign->maps.items[index], loaded->name)) {
        problem_add(&plan->problems, ETS_WARNING, "log-other-map", plan->campaign->maps_at,
                    "map %zu of the campaign is %s, and round %zu is played on %s", index + 1,
                    plan->campaign->maps.items[index], index + 1, loaded->name);
    }
}

static bool choose_rules(match_plan *plan, diagnostic_list *errors) {
    const planned_round *rounds = plan->rounds.items;
    const cvar_history *cvars = &rounds[0].loaded.history;
    size_t unpaired = unpaired_round(plan);
    int count = (int)plan->rounds.count;
    match_score *score = &plan->score;
    score->gametype = cvars_gametype(cvars);
    if (!gametype_name(score->gametype)) {
        score->gametype = unpaired ? ETS_GAMETYPE_CAMPAIGN : ETS_GAMETYPE_STOPWATCH;
    }
    score->length = plan->campaign ? (int)plan->campaign->maps.count : count;
    score->alternates = ets_integer_of(cvar_value(cvars, "g_altStopwatchMode", "0")) != 0;
    if (score->gametype == ETS_GAMETYPE_LAST_MAN_STANDING) {
        int32_t limit = ets_integer_of(cvar_value(cvars, "g_lms_roundlimit", "0"));
        score->length = limit > FEWEST_LMS_ROUNDS ? limit : FEWEST_LMS_ROUNDS;
    } else if (score->gametype == ETS_GAMETYPE_STOPWATCH) {
        score->length = count + count % 2;
    }
    for (size_t i = 0; i < plan->rounds.count; i++) {
        note_misfits(plan, i);
    }
    const logged_round *logged = rounds[unpaired].logged;
    return score->gametype != ETS_GAMETYPE_STOPWATCH || !unpaired ||
           fail_at(errors, file_of_round(plan, &rounds[unpaired]),
                   logged ? logged->summary.first_line : 0,
                   "stopwatch has two rounds on each map, but this one is on %s and the one before "
                   "on %s; %s",
                   rounds[unpaired].loaded.name, rounds[unpaired - 1].loaded.name,
                   logged ? "choose the rounds of the match, as in --round 2-3"
                          : "for a campaign add --set g_gametype=4");
}

bool match_plan_make(match_plan *plan, const match_request *request, diagnostic_list *errors) {
    *plan = (match_plan){request->options};
    return read_paths(plan, request, errors) &&
           (plan->server_log_path ? plan_logged_rounds(plan, &request->numbers, errors)
                                  : read_campaign(plan, request->campaign_name, errors) &&
                                        open_rounds(plan, errors)) &&
           choose_rules(plan, errors);
}

void match_plan_free(match_plan *plan) {
    FOR_EACH (each, plan->rounds) {
        loaded_map_free(&each->loaded);
    }
    for (size_t i = 0; i < plan->logs.count; i++) {
        event_log_free(plan->logs.items[i]);
        free(plan->logs.items[i]);
    }
    free(plan->rounds.items);
    free((void *)plan->logs.items);
    free((void *)plan->scripts.items);
    server_log_free(&plan->server_log);
    diagnostics_free(&plan->problems);
    campaign_file_free(&plan->campaigns);
    kept_files_free(&plan->kept);
}
