/* `etscript run`: replays an event log, and tells the story of each of its rounds. */
#include "tools/cli/cli.h"
#include "tools/events/names.h"

static void trace_free(trace_options *trace) {
    conditions_free(&trace->conditions);
}

static bool read_trace(const invocation *call, driver *round, const log_case *events,
                       trace_options *trace) {
    SCOPED text_buffer error = {0};
    trace->only = spelt_as_in(round->loaded, option_text(call, OPTION_ONLY));
    trace->watched_text = option_text(call, OPTION_WATCH);
    if (trace->only) {
        driver_start(round);
        bool is_known = ets_vm_fault(round->vm);
        for (int entity = 0; entity < ets_vm_entity_count(round->vm); entity++) {
            ets_entity facts = ets_vm_entity(round->vm, entity);
            is_known |= same_name(facts.scriptname, trace->only) ||
                        same_name(facts.targetname, trace->only);
        }
        if (!is_known) {
            explain_unknown_scriptname(round->loaded, round->vm, trace->only, &error);
            return fail(sink_errors(), "--only: %s", error.bytes);
        }
    }
    if (trace->watched_text) {
        trace->conditions = conditions_copy(&events->conditions);
        trace->watched = read_condition_for(round, &trace->conditions, trace->watched_text, &error);
    }
    return trace->watched != ETS_NONE || fail(sink_errors(), "--watch: %s", error.bytes);
}

static exit_status tell_round(const invocation *call, const loaded_map *loaded, log_case *events,
                              int32_t from, int32_t until) {
    SCOPED_BY(driver_close) driver round = {0};
    SCOPED_BY(trace_free) trace_options trace = {.from = from};
    if (!driver_open(&round, loaded, NULL, sink_errors()) ||
        !read_trace(call, &round, events, &trace)) {
        return STATUS_UNUSABLE;
    }
    round.reports_progress = true;
    bool traces = option_given(call, OPTION_TRACE) || option_given(call, OPTION_FROM) ||
                  trace.only || trace.watched_text;
    report *page = sink_page();
    recorder *watcher = page && !report_is_full(page) ? recorder_begin(&round) : NULL;
    replay_result result =
        send_replay(&round, events, until == ETS_NONE ? REPLAY_TO_END : REPLAY_TO_TIME, until,
                    traces ? &trace : NULL);
    if (page) {
        report_add_view(page, loaded, events->title ? events->title : "The round",
                        watcher ? recorder_end(watcher, &result) : NULL);
    }
    bool at_fault = (ets_vm_fault(round.vm) && !result.fault_expected) ||
                    result.problems[PROBLEM_EXPECTATION] > 0;
    return at_fault ? STATUS_FAULT : STATUS_OK;
}

exit_status command_run(const invocation *call) {
    const char *script = NULL;
    const char *path = NULL;
    int32_t from = 0;
    int32_t until = ETS_NONE;
    SCOPED_BY(event_log_free) event_log log = {0};
    if (!read_script_and_file(call, ".events", "the event log", &script, &path) ||
        !option_time(call, OPTION_UNTIL, &until) || !option_time(call, OPTION_FROM, &from) ||
        (path && !event_log_load(&log, path, sink_errors()))) {
        return STATUS_UNUSABLE;
    }
    if (until != ETS_NONE && from > until) {
        return complain("--from is later than --until, so there is nothing to show");
    }
    if (path) {
        take_script_beside(&log);
    } else {
        LIST_ADD(log.cases, (log_case){0});
    }
    exit_status worst = STATUS_OK;
    SCOPED_BY(case_loader_free) case_loader cases = {0};
    for (size_t i = 0; i < log.cases.count && worst != STATUS_UNUSABLE; i++) {
        log_case *events = &log.cases.items[i];
        if (!load_for_case(&cases, call, script, &log, i)) {
            return STATUS_UNUSABLE;
        }
        send_title_of_case(events, i == 0);
        send_loaded_map(&cases.loaded);
        say("\n");
        worst = worse_of(worst, tell_round(call, &cases.loaded, events, from, until));
    }
    return worst;
}
