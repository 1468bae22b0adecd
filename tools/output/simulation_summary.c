/* Words and tables for what a batch has counted. */
#include "tools/output/simulation_summary.h"

#include "tools/base/times.h"
#include "tools/base/words.h"
#include "tools/output/sink.h"

#include <math.h>

enum { MAX_BAR = 48, NARROWEST_SWEEP_COLUMN = 15 };

const char simulation_caveat[] =
    "Bots go by straight lines on the map, and guess what lies behind a wall or a gate.\n"
    "Compare one setting with another, and do not expect these numbers from real players.";

static const struct {
    const char *word, *title;
    char letter;
} outcome_names[OUTCOME_COUNT] = {
    {"axis", "Axis", 'x'},      {"allies", "Allies", 'A'}, {"draw", "Draw", '='},
    {"endless", "No end", '.'}, {"error", "Error", '!'},
};

const char *const temperament_words[] = {[TEMPERAMENT_STUBBORN] = "stubborn",
                                         [TEMPERAMENT_ROVING] = "roving",
                                         [TEMPERAMENT_GREEDY] = "greedy",
                                         [TEMPERAMENT_MIXED] = "mixed"};

static void add_team(text_buffer *text, const line_up *teams, ets_team team, const char *whose) {
    text_printf(text, "%d %s%s (skill %d, travel %d s, %s)", teams->bots[team], whose,
                teams->bots[team] == 1 ? "" : "s", teams->skill[team], teams->travel[team],
                temperament_words[teams->temperament[team]]);
}

void add_line_up(text_buffer *text, const line_up *teams) {
    add_team(text, teams, ETS_AXIS, "Axis bot");
    text_add(text, " against ");
    add_team(text, teams, ETS_ALLIES, "Allied bot");
}

static double percent(int count, int rounds) {
    return 100.0 * count / rounds;
}

static int32_t to_seconds(int32_t ms) {
    return (ms + 500) / 1000 * 1000;
}

static void add_ending(text_buffer *text, const ets_script *script, const round_end *end) {
    if (end->outcome == OUTCOME_ENDLESS) {
        text_add(text, "The round does not end");
    } else if (end->outcome == OUTCOME_ERROR) {
        text_add(text, "The server stops");
    } else {
        text_printf(text, "%s%s %s",
                    end->outcome == OUTCOME_DRAW ? "A draw" : team_title((ets_team)end->outcome),
                    end->outcome == OUTCOME_DRAW ? "" : " win",
                    end->phase == ETS_ENDED_BY_TIMELIMIT ? "as time runs out"
                    : end->phase == ETS_ENDED_BY_WIPEOUT ? "by killing the whole other team"
                                                         : "as the script ends the round");
    }
    if (end->statement != ETS_NONE && end->phase != ETS_ENDED_BY_WIPEOUT) {
        text_add(text, ": ");
        add_line_and_handler(text, script, end->statement);
    }
}

static int by_worth(const void *a, const void *b) {
    const job *first = a, *second = b;
    if (first->play.team != second->play.team) {
        return first->play.team - second->play.team;
    }
    int order = (second->worth > first->worth) - (second->worth < first->worth);
    return order ? order : strcmp(first->name, second->name);
}

/* The jobs whose worth is clear, team by team and the best first. */
static job_array weighty_jobs(const job_list *jobs) {
    job_array found = {0};
    FOR_EACH (each, jobs->all) {
        if (job_matters(each)) {
            LIST_ADD(found, *each);
        }
    }
    LIST_SORT(found, by_worth);
    return found;
}

/* ---- Text ----------------------------------------------------------------------------------- */

static bool is_shown(const batch *results, outcome kind) {
    return kind <= OUTCOME_ALLIES || results->outcomes[kind] > 0;
}

static void print_shares(const batch *results) {
    say_styled(STYLE_BOLD, "\nWho wins (with the 95%% interval)\n");
    for (outcome kind = 0; kind < OUTCOME_COUNT; kind++) {
        interval range = share_interval(results->outcomes[kind], results->rounds);
        if (is_shown(results, kind)) {
            say("  %-7s %5.1f%%  (%.1f to %.1f)\n", outcome_names[kind].title,
                percent(results->outcomes[kind], results->rounds), 100 * range.low,
                100 * range.high);
        }
    }
}

static int bin_total(const batch *results, int bin) {
    int total = 0;
    for (outcome kind = 0; kind < OUTCOME_COUNT; kind++) {
        total += results->bins[bin][kind];
    }
    return total;
}

static void print_histogram(const batch *results) {
    say_styled(STYLE_BOLD, "\nHow long rounds last (the median is %s",
               format_time(to_seconds(results->median_ms)).text);
    for (outcome kind = 0; kind < OUTCOME_COUNT; kind++) {
        if (results->outcomes[kind] > 0) {
            say_styled(STYLE_BOLD, "; %c %s", outcome_names[kind].letter,
                       outcome_names[kind].title);
        }
    }
    say_styled(STYLE_BOLD, ")\n");
    int fullest = 1;
    int first = results->bin_count;
    for (int bin = results->bin_count - 1; bin >= 0; bin--) {
        first = bin_total(results, bin) > 0 ? bin : first;
        fullest = bin_total(results, bin) > fullest ? bin_total(results, bin) : fullest;
    }
    for (int bin = first; bin < results->bin_count; bin++) {
        char bar[MAX_BAR + OUTCOME_COUNT + 3] = "  ";
        for (outcome kind = 0; kind < OUTCOME_COUNT; kind++) {
            int length = (results->bins[bin][kind] * MAX_BAR + fullest - 1) / fullest;
            memset(bar + strlen(bar), outcome_names[kind].letter, (size_t)length);
        }
        say("  up to %6s %5.1f%%%s\n", format_time((bin + 1) * results->bin_ms).text,
            percent(bin_total(results, bin), results->rounds), bar[2] ? bar : "");
    }
}

static void print_endings(const ets_script *script, const batch *results) {
    say_styled(STYLE_BOLD, "\nHow rounds are decided\n");
    FOR_EACH (way, results->endings) {
        SCOPED text_buffer text = {0};
        add_ending(&text, script, &way->end);
        say("  %5.1f%%  %s (--round %d)\n", percent(way->rounds, results->rounds), text.bytes,
            way->example);
    }
}

static void print_worth(const job_list *jobs) {
    SCOPED job_array weighty = weighty_jobs(jobs);
    if (weighty.count > 0) {
        say_styled(STYLE_BOLD, "\nWhat mattered in the bots' practice (a win is 100)\n");
    }
    FOR_EACH (work, weighty) {
        say("  %6ld  %s%s\n", lround(work->worth), work->name,
            work->worth < 0 ? " (the bots avoid it)" : "");
    }
}

void print_batch(const simulation *played, const batch *results) {
    print_shares(results);
    print_histogram(results);
    print_endings(played->loaded->script, results);
    print_worth(&played->jobs);
}

static int sweep_column(const char *setting) {
    size_t width = strlen(setting);
    return width > NARROWEST_SWEEP_COLUMN ? (int)width : NARROWEST_SWEEP_COLUMN;
}

void print_sweep_heading(const char *setting) {
    say_styled(STYLE_BOLD, "\n%*s  %-24s%-24s%7s  %s\n", sweep_column(setting), setting, "Axis win",
               "Allies win", "Other", "Median length");
}

void print_sweep_row(const char *setting, const char *value, const batch *results) {
    say("%*s  ", sweep_column(setting), value);
    int others = results->rounds;
    for (outcome kind = OUTCOME_AXIS; kind <= OUTCOME_ALLIES; kind++) {
        interval range = share_interval(results->outcomes[kind], results->rounds);
        SCOPED char *cell =
            format_text("%5.1f%% (%.1f to %.1f)", percent(results->outcomes[kind], results->rounds),
                        100 * range.low, 100 * range.high);
        say("%-24s", cell);
        others -= results->outcomes[kind];
    }
    say("%6.1f%%  %s\n", percent(others, results->rounds),
        format_time(to_seconds(results->median_ms)).text);
}

/* ---- JSON ----------------------------------------------------------------------------------- */

static json_t *outcomes_record(const batch *results) {
    json_t *list = json_array();
    for (outcome kind = 0; kind < OUTCOME_COUNT; kind++) {
        interval range = share_interval(results->outcomes[kind], results->rounds);
        json_add(list, "{ss si sf sf}", "outcome", outcome_names[kind].word, "rounds",
                 results->outcomes[kind], "low", range.low, "high", range.high);
    }
    return list;
}

static json_t *histogram_record(const batch *results) {
    json_t *list = json_array();
    for (int bin = 0; bin < results->bin_count; bin++) {
        json_t *counts = json_object();
        for (outcome kind = 0; kind < OUTCOME_COUNT; kind++) {
            json_object_set_new(counts, outcome_names[kind].word,
                                json_integer(results->bins[bin][kind]));
        }
        json_array_append_new(list, counts);
    }
    return list;
}

static json_t *endings_record(const ets_script *script, const batch *results) {
    json_t *list = json_array();
    FOR_EACH (way, results->endings) {
        SCOPED text_buffer text = {0};
        add_ending(&text, script, &way->end);
        int line = statement_line(script, way->end.statement);
        json_add(list, "{ss ss si si si so}", "outcome", outcome_names[way->end.outcome].word,
                 "reason", phase_word(way->end.phase), "line", line, "rounds", way->rounds,
                 "example", way->example, "message", json_text(text.bytes));
    }
    return list;
}

static json_t *worth_record(const job_list *jobs) {
    SCOPED job_array weighty = weighty_jobs(jobs);
    return JSON_EACH(work, weighty,
                     json_pack("{ss so si sb}", "team", team_word(work->play.team), "play",
                               json_text(work->name), "worth", (int)lround(work->worth), "avoided",
                               work->worth < 0));
}

json_t *batch_record(const simulation *played, const batch *results, const char *value) {
    SCOPED text_buffer teams = {0};
    add_line_up(&teams, &played->teams);
    return json_pack("{ss so ss si so si si so so so}", "type", "batch", "value", json_text(value),
                     "line_up", teams.bytes, "rounds", results->rounds, "outcomes",
                     outcomes_record(results), "median_ms", results->median_ms, "bin_ms",
                     results->bin_ms, "histogram", histogram_record(results), "endings",
                     endings_record(played->loaded->script, results), "worth",
                     worth_record(&played->jobs));
}
