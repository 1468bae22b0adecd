/* `etscript simulate`: lets bots play a batch of rounds, or one batch for each value of a sweep. */
#include "tools/base/threads.h"
#include "tools/base/words.h"
#include "tools/cli/simulation_plan.h"
#include "tools/events/playable.h"
#include "tools/output/simulation_summary.h"

#include <inttypes.h>

typedef struct {
    const invocation *call;
    simulation_plan plan;
    const char *script, *rules; /* either may be NULL */
    const char *save_path;      /* or NULL */

    loaded_map maps[MAX_SWEEP_VALUES]; /* by value; the findings need them until the end */
    finding_list findings;
    bool *was_possible; /* by rule: it is no `possible` rule, or some round has met it */
    rulebook book;      /* as last read */
    coverage reached;

    json_t *charts; /* the report's first view, which gains a batch at a time */
} simulate_job;

static bool bears_on_round(const loaded_map *loaded, const char *cvar) {
    if (FIND(each, loaded->cvars, same_name(each->key, cvar))) {
        return true;
    }
    ets_nearest nearest = {.word = cvar};
    for (size_t i = 0; round_cvar_at(i); i++) {
        ets_nearest_offer(&nearest, round_cvar_at(i)->name);
    }
    SCOPED text_buffer hint = {0};
    add_suggestion(&hint, &nearest);
    complain("--sweep: neither the game's rules nor the script read `%s`%s", cvar,
             hint.bytes ? hint.bytes : "; try timelimit, bots, skill, travel or temperament");
    return false;
}

/* The rules are read afresh, since their names are resolved for one loaded map. */
static bool open_for_value(simulate_job *task, size_t value, line_up *teams) {
    loaded_map *loaded = &task->maps[value];
    rules_free(&task->book);
    if (task->rules && !rules_load(&task->book, task->rules, sink_errors())) {
        return false;
    }
    SCOPED_BY(setup_free) round_setup setup = {0};
    setup_override(&setup, &task->book.file.setup);
    setup_override(&setup, &(round_setup){.script = (char *)task->script});
    setup_override(&setup, &task->call->setup);
    *teams = task->plan.teams;
    if (task->plan.swept) {
        plan_apply_value(&task->plan, value, teams, &setup);
    }

    const char *cvar = plan_swept_cvar(&task->plan);
    bool usable = load_map(loaded, &setup, (surroundings){0}, sink_errors()) &&
                  (!cvar || bears_on_round(loaded, cvar));
    if (usable && value == 0) {
        send_warnings(&loaded->problems);
    }
    return usable;
}

static void print_heading(const simulate_job *task, const simulation *played) {
    const loaded_map *loaded = played->loaded;
    send_loaded_map(loaded);
    send_guesses(played->rules.ready);
    send_as("model", "{ss}", "message", simulation_caveat);
    SCOPED text_buffer teams = {0};
    add_line_up(&teams, &task->plan.teams);
    say("%s\n%d rounds%s from seed %" PRIu64 "\n\n", teams.bytes, task->plan.rounds,
        task->plan.swept ? " at each value," : "", loaded->config.seed);
    say_styled(STYLE_YELLOW, "This is only a model of a real round.\n");
    say("%s\n", simulation_caveat);
    if (played->jobs.all.count == 0) {
        say("The bots find nothing to do here; see `etscript objectives`.\n");
    }
    if (task->plan.swept) {
        print_sweep_heading(task->plan.swept);
    }
}

/* A game type is only a name, and 0 in a `g_user` variable leaves the script's own value. */
static bool is_off_scale(const char *cvar, const char *value) {
    return cvar && (same_name(cvar, "g_gametype") ||
                    (has_prefix(cvar, "g_user") && strtod(value, NULL) == 0));
}

static void add_to_charts(simulate_job *task, const simulation *played, const batch *results,
                          const char *value) {
    int handlers = played->games[0].handler_count;
    if (!task->charts) {
        json_t *runs = JSON_RANGE(i, handlers, json_integer(0));
        task->charts =
            json_pack("{ss ss so s[] so}", "type", "simulation", "caveat", simulation_caveat,
                      "sweep", json_text(task->plan.swept), "batches", "handlerRuns", runs);
        report_add_view(sink_page(), played->loaded, "Simulation", task->charts);
    }
    json_array_append_new(json_object_get(task->charts, "batches"),
                          batch_record(played, results, value));
    if (is_off_scale(plan_swept_cvar(&task->plan), value)) {
        json_put(task->charts, "{sb}", "offScale", true);
    }
    /* A sweep of the game type may come to another script. */
    json_t *runs = json_object_get(task->charts, "handlerRuns");
    for (int i = 0; i < handlers && json_array_size(runs) == (size_t)handlers; i++) {
        json_t *count = json_array_get(runs, (size_t)i);
        json_integer_set(count, json_integer_value(count) + results->handler_rounds[i]);
    }
}

static void note_possible(simulate_job *task, const simulation *played) {
    size_t count = task->book.rules.count;
    if (!task->was_possible) {
        task->was_possible = allocate(count + 1, sizeof(bool));
    }
    for (size_t i = 0; i < count; i++) {
        task->was_possible[i] |= task->book.rules.items[i].kind != RULE_POSSIBLE;
        task->was_possible[i] |= FIND_AMONG(game, played->games, played->thread_count,
                                            referee_has_seen(game->judge, i)) != NULL;
    }
}

static void play_batch(simulate_job *task, const simulation *played, const char *value) {
    SCOPED_BY(batch_free) batch results = batch_play(played, task->plan.rounds);
    if (results.rounds < task->plan.rounds) {
        complain("stopped after %d rounds", results.rounds);
    }
    if (results.rounds > 0) {
        send_record(batch_record(played, &results, value));
        if (value) {
            print_sweep_row(task->plan.swept, value, &results);
        } else {
            print_batch(played, &results);
        }
        bool *reached = coverage_flags(&task->reached, played->loaded);
        for (int i = 0; i < played->games[0].handler_count; i++) {
            reached[i] |= results.handler_rounds[i] > 0;
        }
        gather_findings(&task->findings, played, &results, task->plan.swept,
                        plan_swept_cvar(&task->plan), value);
        note_possible(task, played);
        if (sink_page()) {
            add_to_charts(task, played, &results, value);
        }
    }
}

static exit_status write_one_round(simulate_job *task, const simulation *played) {
    SCOPED text_buffer log = {0};
    simulation_write_round(played, task->plan.one_round, task->save_path, &log);
    if (!task->save_path) {
        send_as("round", "{si so}", "number", task->plan.one_round, "events", json_text(log.bytes));
    }
    if (sink_page()) {
        SCOPED char *title = format_text("Round %d", task->plan.one_round);
        report_add_round(sink_page(), played->loaded, title, NULL, log.bytes, 0);
    }
    return send_file(task->save_path, &log) ? STATUS_OK : STATUS_UNUSABLE;
}

static exit_status simulate_value(simulate_job *task, size_t value) {
    const simulation_plan *plan = &task->plan;
    line_up teams;
    if (!open_for_value(task, value, &teams)) {
        return STATUS_UNUSABLE;
    }
    SCOPED_BY(driver_close) driver settled = {0};
    SCOPED_BY(simulation_close) simulation played = {0};
    exit_status status = start_round(&settled, &task->maps[value], SETTLED_MS);
    if (status != STATUS_OK ||
        !simulation_open(&played, &settled, &task->book, &teams, plan->threads, sink_errors())) {
        return status == STATUS_OK ? STATUS_UNUSABLE : status;
    }
    if (plan->one_round) {
        return write_one_round(task, &played);
    }
    if (value == 0) {
        print_heading(task, &played);
    }
    play_batch(task, &played, plan->swept ? plan->values.items[value] : NULL);
    return STATUS_OK;
}

/* Bots try only some orders of play, so what they never did may still be possible. */
static void print_conclusion(const simulate_job *task) {
    say("\n");
    send_coverage(&task->reached, "the bots", option_given(task->call, OPTION_COVERAGE));
    for (size_t i = 0; i < task->book.rules.count; i++) {
        if (!task->was_possible[i]) {
            diagnostic message = {
                ETS_WARNING, "not-seen",
                "this was never true in these rounds; `etscript verify` can tell if it is possible",
                place_of_rule(&task->book, &task->book.rules.items[i])};
            send_diagnostics(&message, 1);
        }
    }
    send_findings(&task->findings, &task->book);
    if (task->findings.count == 0) {
        say("No round broke a rule. `etscript verify` looks for rarer orders of play.\n");
    }
}

static exit_status simulate_all(simulate_job *task) {
    size_t values = task->plan.swept ? task->plan.values.count : 1;
    if (values > 1 && (same_name(task->script, "-") || same_name(task->rules, "-"))) {
        return complain("--sweep reads its files several times, so it cannot use standard input; "
                        "give a file in place of `-`");
    }
    if (task->plan.one_round) {
        sink_make_way_for_file();
    } else {
        catch_interrupt();
    }
    exit_status status = STATUS_OK;
    for (size_t i = 0; i < values && status == STATUS_OK && !interrupted(); i++) {
        status = simulate_value(task, i);
    }
    if (task->was_possible && status != STATUS_UNUSABLE) {
        print_conclusion(task);
        SCOPED text_buffer cases = {0};
        add_findings_as_cases(&task->findings, &cases);
        const loaded_map *loaded = task->findings.count > 0 ? task->findings.items->loaded : NULL;
        bool is_saved = !task->save_path ||
                        save_cases(loaded, TITLE_OF_FINDINGS, &task->book, &cases, task->save_path);
        status = is_saved ? status : STATUS_UNUSABLE;
    }

    if (status != STATUS_OK) {
        return status;
    }
    return task->findings.count > 0 ? STATUS_FAULT : interrupted() ? STATUS_INCOMPLETE : STATUS_OK;
}

exit_status command_simulate(const invocation *call) {
    SCOPED simulate_job *task = allocate(1, sizeof *task);
    task->call = call;
    task->save_path = option_text(call, OPTION_SAVE);
    exit_status status =
        read_script_and_file(call, ".rules", "the rules", &task->script, &task->rules) &&
                plan_read(&task->plan, call)
            ? simulate_all(task)
            : STATUS_UNUSABLE;
    findings_free(&task->findings);
    for (size_t i = 0; i < COUNT_OF(task->maps); i++) {
        loaded_map_free(&task->maps[i]);
    }
    rules_free(&task->book);

    coverage_free(&task->reached);
    plan_free(&task->plan);
    free(task->was_possible);
    return status;
}
