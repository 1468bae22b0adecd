/* Makes diagnostics of the library's statuses and faults. */
#include "tools/load/loaded_map.h"

_Static_assert(ETS_MAX_SCRIPT_BYTES == MEGABYTES(8) && ETS_MAX_SCRIPT_TOKENS == 1048576,
               "the message names the limits");

const char *explain_compile_status(ets_status status) {
    return status == ETS_TOO_LARGE
               ? "too large; the limits for a script are 8 MB, and 1048576 words and line ends"
               : ets_status_text(status);
}

const char *explain_status(ets_status status) {
    return status == ETS_INVALID     ? "sv_fps must be from 1 to 1000"
           : status == ETS_TOO_LARGE ? "too large; the limits are 60,000 blocks or entities, and "
                                       "8,000,000 links between lines"
                                     : ets_status_text(status);
}

bool is_ok(ets_status status, const loaded_map *loaded, diagnostic_list *errors) {
    const char *file =
        loaded->map_file && status != ETS_INVALID ? loaded->map_file : loaded->script_file;
    return status == ETS_OK || fail_at(errors, file, 0, "%s", explain_status(status));
}

bool is_met_at_load(const ets_diagnostic *found) {
    return found->when != ETS_WHEN_RUN && found->when != ETS_WHEN_NEVER;
}

bool is_load_error(const ets_fault *fault) {
    return fault->diagnostic && is_met_at_load(fault->diagnostic);
}

diagnostic locate_finding(const loaded_map *loaded, const ets_finding *found) {
    diagnostic located = locate_diagnostic(loaded->script_file, loaded->script, &found->diagnostic);
    located.place =
        found->map_line > 0 ? (source_place){loaded->map_file, found->map_line} : located.place;
    return located;
}

diagnostic locate_fault(const loaded_map *loaded, const ets_fault *fault) {
    const ets_script *script = loaded->script;
    diagnostic located = {
        .place = {loaded->map_file ? loaded->map_file : loaded->script_file, fault->map_line}};
    if (fault->diagnostic) {
        located = locate_diagnostic(loaded->script_file, script, fault->diagnostic);
    } else if (fault->statement != ETS_NONE) {
        located.place = place_in_script(loaded->script_file, script,
                                        ets_script_tree(script)->statements[fault->statement].span);
    }
    located.severity = ETS_ERROR;
    located.code = fault->code;
    located.message = fault->message;
    return located;
}
