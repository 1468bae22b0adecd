/* `etscript check`: finds faults without running. */
#include "tools/check/checker.h"
#include "tools/check/fixer.h"
#include "tools/cli/cli.h"

/* A script and its map are named only if there is something to say about them. */
static void say_heading(char **heading) {
    if (*heading) {
        say_styled(STYLE_DIM, "%s\n", *heading);
    }
    setup_replace(heading, NULL);
}

static void on_file(void *user, const loaded_map *script) {
    char **heading = user;
    setup_replace(heading, NULL);
    if (script && wants_records()) {
        send_loaded_map(script);
    } else if (script) {
        bool is_implied = script->dialect_is_implied;
        *heading = format_text("%s, %s%s%s%s", script->script_file,
                               script->map_file ? "with the map " : "without a map",
                               script->map_file ? script->map_file : "", is_implied ? ", for " : "",
                               is_implied ? ets_facts_of(script->setup.dialect)->title : "");
    }
}

static void on_diagnostics(void *user, const diagnostic *group, size_t count) {
    if (group->code) {
        say_heading(user);
    }
    send_diagnostics(group, count);
    say("%s", group->code ? "\n" : "");
}

static void say_summary(const check_totals *totals, char **heading, exit_status status) {
    SCOPED text_buffer counts = {0};
    for (ets_severity severity = ETS_ERROR; severity <= ETS_NOTE; severity++) {
        int count = totals->counts[severity];
        if (count > 0) {
            text_printf(&counts, "%s%d %s%s", counts.length ? ", " : "", count,
                        severity_word(severity), count > 1 ? "s" : "");
        }
    }
    if (totals->files == 1) {
        say_heading(heading);
    } else {
        say("%d files, %d with a map: ", totals->files, totals->files_with_map);
    }
    say_styled(status == STATUS_OK ? STYLE_GREEN : STYLE_RED, "%s",
               counts.length   ? counts.bytes
               : totals->known ? "nothing new"
                               : "nothing found");
    if (totals->known > 0) {
        say(" (%d known, in the baseline)", totals->known);
    }
    if (totals->silenced > 0) {
        say(" (%d hidden by `etscript: ignore` comments)", totals->silenced);
    }
    if (totals->files > 1 && totals->files_with_errors > 0) {
        say("; errors in %d file%s", totals->files_with_errors,
            totals->files_with_errors > 1 ? "s" : "");
    }
    if (totals->unusable > 0) {
        say("; %d could not be read", totals->unusable);
    }
    say("%s\n", counts.length ? ". `etscript explain CODE` says more about a [code]." : "");
}

exit_status command_check(const invocation *call) {
    SCOPED char *heading = NULL;
    SCOPED_BY(baseline_close) baseline *known = NULL;
    SCOPED_BY(diagnostics_free) diagnostic_list unfixed = {0};
    if (!open_baseline(call, &known)) {
        return STATUS_UNUSABLE;
    }
    int fixed =
        option_given(call, OPTION_FIX)
            ? fix_scripts(&call->setup, call->operands, call->operand_count, send_fixed, &unfixed)
            : 0;
    diagnostics_add_all(sink_errors(), &unfixed);
    say("%s", fixed > 0 ? "\n" : "");
    SCOPED_BY(checker_free)
    checker check = {&call->setup,     option_given(call, OPTION_NO_NOTES),
                     (void *)&heading, on_file,
                     on_diagnostics,   .known = known};
    for (int i = 0; i < call->operand_count; i++) {
        check_path(&check, call->operands[i]);
    }
    const check_totals *totals = &check.totals;
    const int *counts = totals->counts;
    bool at_fault =
        counts[ETS_ERROR] > 0 || (option_given(call, OPTION_STRICT) && counts[ETS_WARNING] > 0);
    exit_status status = totals->unusable || unfixed.count > 0 ? STATUS_UNUSABLE
                         : at_fault                            ? STATUS_FAULT
                                                               : STATUS_OK;
    send_as("summary", "{si si si si si si si si}", "files", totals->files, "errors",
            counts[ETS_ERROR], "warnings", counts[ETS_WARNING], "notes", counts[ETS_NOTE],
            "silenced", totals->silenced, "unusable", totals->unusable, "known", totals->known,
            "fixed", fixed);
    if (totals->files > 0) {
        say_summary(totals, &heading, status);
    }
    return save_baseline(call, known, status);
}
