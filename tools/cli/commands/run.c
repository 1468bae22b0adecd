/* `etscript run`: replays an event log, and tells the story of each of its rounds. */
#include "tools/cli/cli.h"

static exit_status tell_round(const invocation *call, const loaded_map *loaded, log_case *events,
                              int32_t until) {
    SCOPED_BY(driver_close) driver round = {0};
    if (!driver_open(&round, loaded, NULL, sink_errors())) {
        return STATUS_UNUSABLE;
    }
    report *page = sink_page();
    recorder *watcher = page && !report_is_full(page) ? recorder_begin(&round) : NULL;
    replay_result result =
        send_replay(&round, events, until == ETS_NONE ? REPLAY_TO_END : REPLAY_TO_TIME, until,
                    option_given(call, OPTION_TRACE));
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
    int32_t until = ETS_NONE;
    SCOPED_BY(event_log_free) event_log log = {0};
    if (!read_script_and_file(call, ".events", "the event log", &script, &path) ||
        !option_time(call, OPTION_UNTIL, &until) ||
        (path && !event_log_load(&log, path, sink_errors()))) {
        return STATUS_UNUSABLE;
    }
    if (!path) {
        LIST_ADD(log.cases, (log_case){0});
    }
    exit_status worst = STATUS_OK;
    SCOPED_BY(loaded_map_free) loaded_map loaded = {0};
    for (size_t i = 0; i < log.cases.count && worst != STATUS_UNUSABLE; i++) {
        log_case *events = &log.cases.items[i];
        if (!load_for_case(&loaded, call, script, &log, i)) {
            return STATUS_UNUSABLE;
        }
        if (events->title) {
            send_as("case", "{so si}", "title", json_text(events->title), "log_line", events->line);
            say_styled(STYLE_BOLD, "%sCase: %s\n", i == 0 ? "" : "\n", events->title);
        }
        send_loaded_map(&loaded);
        say("\n");
        worst = worse_of(worst, tell_round(call, &loaded, events, until));
    }
    return worst;
}
