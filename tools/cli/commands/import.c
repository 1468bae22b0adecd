/* `etscript import`: turns a round of a server's log into an event log, on standard output. */
#include "tools/import/import.h"
#include "tools/base/times.h"
#include "tools/base/words.h"
#include "tools/cli/cli.h"
#include "tools/import/server_log.h"

enum { LOADS_IN_COMMENT = 12 };

typedef struct {
    const invocation *call;
    const char *name; /* the log's */

    server_log log;
    text_buffer events;
} import_job;

/* ---- The list of rounds --------------------------------------------------------------------- */

static bool is_chosen(const server_log *log, const load_summary *load) {
    return log->has_chosen && load->first_line == log->chosen.summary.first_line;
}

static void send_loads(const server_log *log) {
    static const char *const kinds[] = {"warmup", "idle", "round"};
    FOR_EACH (load, log->loads) {
        send_as("load", "{ss so si so so si sb sb}", "kind", kinds[load->kind], "round",
                load->number ? json_integer(load->number) : json_null(), "line", load->first_line,
                "map", json_text(*load->map ? load->map : NULL), "gametype",
                json_text(gametype_name(load->gametype)), "ms", load->length_ms, "finished",
                load->ending != ENDING_NONE, "chosen", is_chosen(log, load));
    }
}

static void add_load_list(text_buffer *out, const server_log *log, const char *lead, size_t most) {
    size_t shown = log->loads.count < most ? log->loads.count : most;
    text_printf(out, "%sThe log has %d load%s and %d round%s", lead, log->load_count,
                log->load_count == 1 ? "" : "s", log->round_count,
                log->round_count == 1 ? "" : "s");
    if (log->finished_count < log->round_count) {
        text_printf(out, " (%d finished)", log->finished_count);
    }
    if (shown < (size_t)log->load_count) {
        text_printf(out, ". The last %zu loads", shown);
    }
    text_add(out, ":\n");
    for (size_t i = log->loads.count - shown; i < log->loads.count; i++) {
        text_printf(out, "%s  ", lead);
        describe_load(out, &log->loads.items[i]);
        text_add(out, "\n");
    }
}

/* ---- Remarks -------------------------------------------------------------------------------- */

static void tell(import_job *job, ets_severity severity, const char *code, int line,
                 const char *format, ...) PRINTF_LIKE(5, 6);

/* The user sees it now, and whoever opens the event log sees it later. */
static void tell(import_job *job, ets_severity severity, const char *code, int line,
                 const char *format, ...) {
    SCOPED text_buffer message = {0};
    TEXT_ADD_FORMATTED(&message, format);
    send_aside(&(diagnostic){severity, code, message.bytes, {job->name, line}});
    text_printf(&job->events, "# %s: ", severity_word(severity));
    add_anonymous(&job->events, NULL, message.bytes);
    text_add(&job->events, "\n");
}

static void tell_of_cut(import_job *job) {
    if (job->log.cut_line) {
        tell(job, ETS_WARNING, "log-incomplete", job->log.cut_line,
             "the last line of the log is not complete, so it is not used");
    }
}

static void tell_of_gaps(import_job *job, const loaded_map *loaded) {
    const logged_round *round = &job->log.chosen;
    const load_summary *summary = &round->summary;
    tell_of_cut(job);
    if (*summary->map && !same_name(summary->map, loaded->name)) {
        tell(job, ETS_WARNING, "log-other-map", summary->first_line,
             "this round is on %s, but the script seems to be for %s; check --script, or choose "
             "another round with --round",
             summary->map, loaded->name);
    }
    if (summary->kind == LOAD_WARM_UP && round->has_start &&
        !option_given(job->call, OPTION_LINE)) {
        tell(job, ETS_WARNING, "log-incomplete", summary->first_line,
             "the log has no round that follows a restart or comes to an end, so this may be "
             "warm-up");
    }
    if (summary->kind == LOAD_IDLE && !option_given(job->call, OPTION_LINE)) {
        tell(
            job, ETS_WARNING, "log-incomplete", summary->first_line,
            "nothing happens in this part of the log, and the log has no better round on this map");
    }
    if (!round->has_start) {
        tell(
            job, ETS_WARNING, "log-incomplete", summary->first_line,
            "the start of the round is not in the log; times count from a second before this line");
    }
    if (round->has_rough_pauses) {
        tell(job, ETS_WARNING, "log-incomplete", round->pauses.items[0].line,
             "the round has a pause, but its lines have no times, so its length is a guess; "
             "correct the times of `pause` and `unpause`");
    }
    if (round->cut_at_line) {
        tell(job, ETS_WARNING, "log-incomplete", round->cut_at_line,
             "the round has more than %d hours or %d events; the rest is not imported",
             MAX_ROUND_HOURS, MAX_MARKS);
    }
}

static void add_assumptions(import_job *job, const imported_round *imported) {
    const assumptions *assumed = &imported->assumed;
    if (assumed->fps) {
        text_printf(&job->events, "# The log's times fit sv_fps %d.\n", assumed->fps);
    }
    if (same_name(assumed->limit_cvar, "g_nextTimeLimit")) {
        tell(job, ETS_NOTE, "log-time-limit", job->log.chosen.summary.first_line,
             "this seems to be the second round of stopwatch, with %s as the time to beat",
             format_time(played_ms(&job->log.chosen)).text);
    } else if (assumed->limit_cvar) {
        tell(job, ETS_WARNING, "log-time-limit", job->log.chosen.summary.last_line,
             "the round's length does not fit the script's time limit, so %s %g is assumed; give "
             "the server's config with --config",
             assumed->limit_cvar, (double)assumed->limit);
    }
    if (imported->rebuilt.has_drawn && imported->variant.config.zero_draws) {
        text_add(&job->events, "# The map uses random numbers. Each is 0 unless the log shows "
                               "another value, and random waits are not compared.\n");
    }
}

/* ---- The event log -------------------------------------------------------------------------- */

static void add_header(import_job *job, const loaded_map *loaded, const imported_round *imported) {
    SCOPED_BY(setup_free) round_setup header = {0};
    setup_override(&header, &loaded->setup);
    setup_override(&header, &imported->assumed_setup);
    if (imported->rebuilt.has_drawn && imported->variant.config.zero_draws) {
        header.has_random = header.zero_draws = true;
    }
    log_write_header(&job->events, &header, option_text(job->call, OPTION_OUTPUT));
    text_add(&job->events, "\n");
}

static void add_outcome(text_buffer *out, const imported_round *imported) {
    ets_round round = ets_vm_round(imported->rebuilt.vm);
    size_t compared = imported->marks.tally.ticked;
    if (imported->result.count == 0 && compared == 0) {
        text_add(out, "The log has no line to compare the replay with. ");
    } else if (imported->result.count == 0) {
        text_printf(out, "The replay agrees with the log in all %zu line%s compared", compared,
                    compared == 1 ? "" : "s");
        bool is_rough = FIND_AMONG(state, imported->marks.states,
                                   imported->marks.round->marks.count, state->rough);
        if (is_rough || imported->assumed.tolerance > 0) {
            text_printf(out, ", to within %d ms",
                        imported->assumed.tolerance + (is_rough ? ROUGH_MS : 0));
        }
        bool has_winner = imported->marks.round->summary.winner_line && round.phase != ETS_RUNNING;
        text_add(out, has_winner ? ", and on the winner. " : ". ");
    }
    if (round.phase == ETS_RUNNING) {
        text_printf(out, "The replay is still going when the log ends, at %s.",
                    format_time(imported->marks.round->summary.length_ms).text);
    } else if (round.phase == ETS_FAULTED) {
        text_printf(out, "In the replay the server stops at %s.", format_time(round.ms).text);
    } else {
        text_printf(out, "In the replay %s win%s at %s.", team_title(round.winner),
                    round.winner == ETS_NO_TEAM ? "s" : "", format_time(clock_of(&round)).text);
        if (round.paused_ms > 0) {
            text_printf(out, " That is by the round's clock, which stood still for %s.",
                        format_time(round.paused_ms).text);
        }
    }
}

static void tell_of_disagreement(import_job *job, const loaded_map *loaded,
                                 const imported_round *imported) {
    SCOPED text_buffer where = {0};
    int line = describe_disagreement(&where, imported, loaded);
    tell(job, ETS_ERROR, "log-disagrees", line, "%s", where.bytes);
    if (imported->was_cut_short) {
        tell(job, ETS_WARNING, "log-incomplete", line,
             "the round is too long to try every explanation for its later lines");
    }
}

static exit_status deliver(import_job *job, const imported_round *imported, const char *outcome) {
    const char *output = option_text(job->call, OPTION_OUTPUT);
    if (!send_file(output, &job->events)) {
        return STATUS_UNUSABLE;
    }
    const disagreement *result = &imported->result;
    send_as("import", "{so sb sI so}", "events", json_text(job->events.bytes), "agrees",
            result->count == 0, "compared", (json_int_t)imported->marks.tally.ticked,
            "disagrees_ms", result->count ? json_integer(result->ms) : json_null());
    if (output || !is_terminal(stdout)) {
        say("%s\n", outcome);
    }
    return result->count > 0 || ets_vm_fault(imported->rebuilt.vm) ? STATUS_FAULT : STATUS_OK;
}

static exit_status import_chosen(import_job *job, const loaded_map *loaded) {
    const logged_round *round = &job->log.chosen;
    SCOPED_BY(imported_round_free) imported_round imported = {0};
    if (!import_round(&imported, round, loaded, !loaded->setup.has_random, sink_errors())) {
        return STATUS_UNUSABLE;
    }
    if (job->log.load_count > 1) {
        add_load_list(&job->events, &job->log, "# ", LOADS_IN_COMMENT);
    }
    text_add(&job->events, "# Imported:\n#   ");
    describe_load(&job->events, &round->summary);
    text_add(&job->events, "\n");
    tell_of_gaps(job, loaded);
    add_assumptions(job, &imported);
    add_header(job, loaded, &imported);
    write_steps(&job->events, &imported);
    text_add(&job->events, "\n");
    SCOPED text_buffer lack = {0};
    if (imported.result.count > 0) {
        tell_of_disagreement(job, loaded, &imported);
    } else if (describe_lack_of_result(&lack, &imported)) {
        text_printf(&job->events, LOG_NO_RESULT "%s\n", lack.bytes);
    }
    SCOPED text_buffer outcome = {0};
    add_outcome(&outcome, &imported);
    text_printf(&job->events, "# %s\n", outcome.bytes);
    return deliver(job, &imported, outcome.bytes);
}

static exit_status import_with_script(import_job *job, const char *script) {
    const logged_round *round = &job->log.chosen;
    SCOPED_BY(setup_free) round_setup setup = {0};
    if (!setup_of_logged(&setup, round, job->name, script, sink_errors())) {
        return STATUS_UNUSABLE;
    }
    SCOPED_BY(loaded_map_free) loaded_map loaded = {0};
    if (!load_and_warn(&loaded, job->call, script, &setup)) {
        if (names_server(script)) {
            complain("%s:%d: this round cannot be imported; --round or --map-name chooses another",
                     job->name, round->summary.first_line);
        }
        return STATUS_UNUSABLE;
    }
    SCOPED_BY(driver_close) driver started_round = {0};
    exit_status status = start_round(&started_round, &loaded, ETS_NONE);
    return status == STATUS_OK ? import_chosen(job, &loaded) : status;
}

/* ---- The command ---------------------------------------------------------------------------- */

/* Opens the script once beforehand, so that a slip in its name does not cost the reading of a large
 * log. Returns the map's name, to be freed, or NULL. */
static char *name_of_map(const invocation *call, const char *script) {
    SCOPED_BY(loaded_map_free) loaded_map loaded = {0};
    if (strcmp(script, "-") == 0) {
        complain("--script takes a file; only the log can be standard input");
        return NULL;
    }
    return load_quietly(&loaded, call, script, NULL) ? copy_text(loaded.name) : NULL;
}

static bool read_log(import_job *job, const char *map) {
    int64_t round = 0;
    int64_t line = 0;
    return option_number(job->call, OPTION_ROUND, 1, INT_MAX, &round) &&
           option_number(job->call, OPTION_LINE, 1, INT_MAX, &line) &&
           server_log_read(&job->log, job->call->operands[0],
                           (round_choice){(int)round, (int)line, map}, sink_errors());
}

static exit_status list_loads(import_job *job) {
    add_load_list(&job->events, &job->log, "", MAX_LISTED_LOADS);
    say("%s", job->events.bytes);
    tell_of_cut(job);
    return STATUS_OK;
}

exit_status command_import(const invocation *call) {
    import_job job = {call, file_display_name(call->operands[0])};
    const char *script = option_text(call, OPTION_SCRIPT);
    const char *output = option_text(call, OPTION_OUTPUT);
    if (output && !script) {
        return complain("--output needs the map's script: give it with --script");
    }
    if (script) {
        sink_make_way_for_file();
    }
    bool log_names_map = !script || (names_server(script) && !option_given(call, OPTION_MAP_NAME));
    SCOPED char *map = log_names_map ? NULL : name_of_map(call, script);
    exit_status status = STATUS_UNUSABLE;
    if ((map || log_names_map) && read_log(&job, map)) {
        send_loads(&job.log);
        if (!script) {
            status = list_loads(&job);
        } else if (job.log.has_chosen) {
            status = import_with_script(&job, script);
        } else {
            complain("%s: there is no such round", job.name);
            list_loads(&job);
        }
    }
    free(job.events.bytes);
    server_log_free(&job.log);
    return status;
}
