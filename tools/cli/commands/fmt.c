/* `etscript fmt`: lays scripts out in one style. */
#include "tools/cli/cli.h"
#include "tools/format/format.h"

static void on_script(void *user, const char *path, format_outcome outcome,
                      const diagnostic_list *remarks) {
    static const char *const words[] = {
        [FORMAT_SAME] = "same", [FORMAT_CHANGED] = "changed", [FORMAT_REFUSED] = "refused"};
    const formatter *job = user;
    if (outcome == FORMAT_CHANGED) {
        say("%s: %s\n", path, job->writes ? "changed" : "would change");
    } else if (outcome == FORMAT_REFUSED && remarks->items->code) {
        say("%s: left as it is, because the game cannot load it\n", path);
    }
    FOR_EACH (each, *remarks) {
        send_diagnostics(each, 1);
    }
    send_as("formatted", "{so ss sb}", "file", json_text(path), "outcome", words[outcome],
            "written", job->writes && outcome == FORMAT_CHANGED);
}

static void say_summary(const formatter *job, exit_status status) {
    const int *counts = job->counts;
    int total = counts[FORMAT_SAME] + counts[FORMAT_CHANGED] + counts[FORMAT_REFUSED];
    if (total == 0) {
        return;
    }
    say_styled(status == STATUS_OK ? STYLE_GREEN : STYLE_RED, "%d of %d script%s %s",
               counts[FORMAT_CHANGED], total, total > 1 ? "s" : "",
               job->writes ? "changed" : "would change");
    if (counts[FORMAT_REFUSED] > 0) {
        say("; %d could not be laid out", counts[FORMAT_REFUSED]);
    }
    say("\n");
}

exit_status command_fmt(const invocation *call) {
    SCOPED_BY(diagnostics_free) diagnostic_list errors = {0};
    SCOPED_BY(formatter_free)
    formatter job = {&call->setup, !option_given(call, OPTION_CHECK), &errors, &job, on_script};
    for (int i = 0; i < call->operand_count; i++) {
        format_path(&job, call->operands[i]);
    }
    diagnostics_add_all(sink_errors(), &errors);
    const int *counts = job.counts;
    bool at_fault = counts[FORMAT_REFUSED] > 0 || (!job.writes && counts[FORMAT_CHANGED] > 0);
    exit_status status = errors.count > 0 ? STATUS_UNUSABLE : at_fault ? STATUS_FAULT : STATUS_OK;
    send_as("summary", "{si si si si}", "same", counts[FORMAT_SAME], "changed",
            counts[FORMAT_CHANGED], "refused", counts[FORMAT_REFUSED], "unusable",
            (int)errors.count);
    say_summary(&job, status);
    return status;
}
