/* `etscript why`: says why a condition holds in a round, or why not. */
#include "tools/base/threads.h"
#include "tools/cli/cli.h"
#include "tools/output/explanation_text.h"

enum { SECONDS_FOR_FURTHER_PLAYS = 3 };

static exit_status answer_case(const loaded_map *loaded, const event_log *log, log_case *events,
                               why_question asked, const search_limits *limits) {
    SCOPED_BY(driver_close) driver round = {0};
    exit_status status = start_round(&round, loaded, ETS_NONE);
    SCOPED_BY(explanation_free) explanation told = {0};
    SCOPED_BY(diagnostics_free) diagnostic_list warnings = {0};
    if (status != STATUS_OK ||
        !explain_condition(&told, loaded, events, asked, &warnings, sink_errors())) {
        return status == STATUS_OK ? STATUS_UNUSABLE : status;
    }
    send_warnings(&warnings);
    send_explanation(&told, asked.condition);
    SCOPED_BY(further_plays_free)
    further_plays way =
        told.holds ? (further_plays){0} : find_further_plays(loaded, log, events, asked, limits);
    send_answer(&told, asked.condition, &way);
    return STATUS_OK;
}

exit_status command_why(const invocation *call) {
    invocation files = *call;
    files.operand_count--;
    why_question asked = {call->operands[files.operand_count], ETS_NONE};
    const char *script = NULL;
    const char *path = NULL;
    search_limits limits;
    SCOPED_BY(event_log_free) event_log log = {0};
    if (has_suffix(asked.condition, ".events") || files.operand_count > 2) {
        return complain("the last word must be the condition, in quotes, as in \"winner allies\"");
    }
    if (!read_script_and_file(&files, ".events", "the event log", &script, &path) ||
        !option_time(call, OPTION_AT, &asked.ms) ||
        !option_search_limits(call, &limits, &(int){0}) ||
        (path && !event_log_load(&log, path, sink_errors()))) {
        return STATUS_UNUSABLE;
    }
    limits.seconds =
        option_given(call, OPTION_MAX_SECONDS) ? limits.seconds : SECONDS_FOR_FURTHER_PLAYS;
    if (path) {
        take_script_beside(&log);
    } else {
        LIST_ADD(log.cases, (log_case){0});
    }
    catch_interrupt();
    exit_status worst = STATUS_OK;
    SCOPED_BY(case_loader_free) case_loader cases = {0};
    for (size_t i = 0; i < log.cases.count && worst != STATUS_UNUSABLE; i++) {
        if (interrupted()) {
            return worse_of(worst, STATUS_INCOMPLETE);
        }
        if (!load_for_case(&cases, call, script, &log, i)) {
            return STATUS_UNUSABLE;
        }
        send_title_of_case(&log.cases.items[i], i == 0);
        worst =
            worse_of(worst, answer_case(&cases.loaded, &log, &log.cases.items[i], asked, &limits));
    }
    return worst;
}
