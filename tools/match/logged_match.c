/* Plans a match from a server's log. Its rounds are those that come to an end, on the maps that
 * there are scripts for: warm-up and rounds that were restarted do not count. */
#include "tools/base/words.h"
#include "tools/match/match.h"

typedef struct {
    const char *path;
    char *map; /* NULL for a server's folder, which has any map */
} given_script;

typedef struct {
    const round_numbers *numbers;
    LIST(given_script) scripts;
} round_filter;

bool round_numbers_read(round_numbers *numbers, const char *text) {
    for (char *end = NULL; *text >= '1' && *text <= '9'; text = end + 1) {
        long first = strtol(text, &end, 10);
        long last = *end == '-' ? strtol(end + 1, &end, 10) : first;
        if (last < first || last > INT32_MAX || last - first >= MAX_MATCH_ROUNDS - numbers->count) {
            return false;
        }
        while (first <= last) {
            numbers->items[numbers->count++] = (int)first++;
        }
        if (*end != ',') {
            return *end == '\0';
        }
    }
    return false;
}

/* A round that is asked for by its number takes the only script, whatever the log calls the map. */
static const given_script *script_for(const round_filter *filter, const load_summary *load) {
    const given_script *fitting =
        FIND(each, filter->scripts, !each->map || !*load->map || same_name(each->map, load->map));
    bool is_asked_for = filter->numbers->count > 0 && filter->scripts.count == 1;
    return !fitting && is_asked_for ? filter->scripts.items : fitting;
}

static bool is_wanted(const void *user, const load_summary *load) {
    const round_filter *filter = user;
    const round_numbers *numbers = filter->numbers;
    bool counts = numbers->count > 0 ? FIND_AMONG(each, numbers->items, (size_t)numbers->count,
                                                  *each == load->number) != NULL
                                     : load->ending != ENDING_NONE;
    return counts && script_for(filter, load);
}

static bool name_maps(match_plan *plan, round_filter *filter, diagnostic_list *errors) {
    FOR_EACH (path, plan->scripts) {
        SCOPED_BY(setup_free) round_setup setup = {.script = copy_text(*path)};
        SCOPED_BY(loaded_map_free) loaded_map loaded = {0};
        setup_override(&setup, plan->options);
        bool has_any_map = names_server(*path) && !setup.map_name;
        if (!has_any_map &&
            !load_map(&loaded, &setup, (surroundings){.kept = &plan->kept}, errors)) {
            return false;
        }
        LIST_ADD(filter->scripts, (given_script){*path, copy_text(loaded.name)});
    }
    return true;
}

static bool check_choice(const match_plan *plan, const round_numbers *numbers,
                         diagnostic_list *errors) {
    const server_log *log = &plan->server_log;
    const int *missing = FIND_AMONG(number, numbers->items, (size_t)numbers->count,
                                    !FIND(each, log->kept, each->summary.number == *number));
    if (missing) {
        return fail_at(errors, plan->server_log_path, 0, "there is no round %d%s", *missing,
                       *missing > log->round_count ? "" : " on the map of a script that is given");
    }
    if (log->kept.count > MAX_MATCH_ROUNDS) {
        return fail_at(errors, plan->server_log_path, 0,
                       "a match has at most %d rounds; choose them, as in --round 3-6",
                       MAX_MATCH_ROUNDS);
    }
    return log->kept.count > 0 ||
           fail_at(errors, plan->server_log_path, 0, "%s",
                   log->finished_count == 0
                       ? "no round comes to an end in this log, so there is no result"
                       : "no finished round is on this map; give the script of the log's map, or "
                         "choose the rounds, as in --round 1-2");
}

/* A server may be open to all between matches, so the last round says which game type counts. */
static void add_rounds(match_plan *plan, const round_filter *filter) {
    const server_log *log = &plan->server_log;
    int gametype = log->kept.items[log->kept.count - 1].summary.gametype;
    FOR_EACH (each, log->kept) {
        if (each->summary.gametype == gametype || filter->numbers->count > 0) {
            LIST_ADD(plan->rounds,
                     (planned_round){.logged = each,
                                     .script = script_for(filter, &each->summary)->path});
        }
    }
}

static bool open_round(match_plan *plan, planned_round *round, diagnostic_list *errors) {
    const load_summary *summary = &round->logged->summary;
    SCOPED_BY(setup_free) round_setup setup = {0};
    if (!setup_of_logged(&setup, round->logged, plan->server_log_path, round->script, errors)) {
        return false;
    }
    setup_override(&setup, plan->options);
    if (!load_map(&round->loaded, &setup, (surroundings){.kept = &plan->kept}, errors)) {
        return fail_at(errors, plan->server_log_path, summary->first_line,
                       "round %d cannot be replayed; --round or --map-name chooses others",
                       summary->number);
    }
    diagnostics_add_all(&plan->problems, &round->loaded.problems);
    if (*summary->map && !same_name(summary->map, round->loaded.name)) {
        problem_add(&plan->problems, ETS_WARNING, "log-other-map",
                    (source_place){plan->server_log_path, summary->first_line},
                    "this round is on %s, but the script seems to be for %s", summary->map,
                    round->loaded.name);
    }
    return true;
}

/* Each round is compared with the latest whose sides are known, as players come and go. Rounds
 * that the user has chosen are of one match, whoever plays them. */
static void follow_players(match_plan *plan, bool are_chosen) {
    const planned_round *known = plan->rounds.items;
    plan->rounds.items[0].sides = SIDES_SAME;
    for (size_t i = 1; i < plan->rounds.count; i++) {
        planned_round *round = &plan->rounds.items[i];
        round->sides = compare_sides(known->logged, round->logged);
        if (round->sides == SIDES_SAME || round->sides == SIDES_SWAPPED) {
            round->sides = round->sides == known->sides ? SIDES_SAME : SIDES_SWAPPED;
            known = round;
        } else if (are_chosen) {
            round->sides = SIDES_UNKNOWN;
        }
    }
}

bool plan_logged_rounds(match_plan *plan, const round_numbers *numbers, diagnostic_list *errors) {
    round_filter filter = {numbers};
    round_choice choice = {.keeps = is_wanted, .user = &filter, .most_kept = MAX_MATCH_ROUNDS + 1};
    bool usable = name_maps(plan, &filter, errors) &&
                  server_log_read(&plan->server_log, plan->server_log_path, choice, errors) &&
                  check_choice(plan, numbers, errors);
    if (usable) {
        add_rounds(plan, &filter);
        follow_players(plan, numbers->count > 0);
    }
    FOR_EACH (each, plan->rounds) {
        usable = usable && open_round(plan, each, errors);
    }
    FOR_EACH (each, filter.scripts) {
        free(each->map);
    }
    free(filter.scripts.items);
    return usable;
}
