/* Loads the script and map that a command is given. */
#include "tools/base/threads.h"
#include "tools/cli/cli.h"

/* Standard input has no name to go by. It is kept in memory, for whoever reads it next. */
static bool peek_at_input(bool *is_log) {
    SCOPED text_buffer bytes = {0};
    if (!file_read("-", MAX_LOG_BYTES, &bytes, sink_errors())) {
        return false;
    }
    file_hold("-", bytes.bytes, bytes.length);
    SCOPED_BY(event_log_free) event_log log = {0};
    event_log_load(&log, "-", NULL);
    const char *script = log.setup.script;
    *is_log = (script && (is_named_like_a_script(script) || is_folder(script))) ||
              FIND(round, log.cases, round->steps.count > 0);
    return true;
}

bool read_script_and_file(const invocation *call, const char *suffix, const char *what,
                          const char **script, const char **file) {
    bool is_alone = call->operand_count == 1 && has_suffix(call->operands[0], suffix);
    if (call->operand_count == 1 && same_name(call->operands[0], "-") &&
        !peek_at_input(&is_alone)) {
        return false;
    }
    *script = is_alone ? NULL : call->operands[0];
    *file = is_alone || call->operand_count > 1 ? call->operands[call->operand_count - 1] : NULL;
    bool is_swapped = *file && (has_suffix(*file, ".script") || is_map_path(*file));
    return !is_swapped ||
           fail(sink_errors(), "the script comes first, and then %s; a map goes with --map", what);
}

static bool load_with_options(loaded_map *loaded, const invocation *call, const char *script,
                              const round_setup *header, surroundings around) {
    SCOPED_BY(setup_free) round_setup setup = {0};
    setup_override(&setup, header ? header : &(round_setup){0});
    setup_override(&setup, &(round_setup){.script = (char *)script});
    setup_override(&setup, &call->setup);
    return load_map(loaded, &setup, around, sink_errors());
}

bool load_quietly(loaded_map *loaded, const invocation *call, const char *script,
                  const round_setup *header) {
    return load_with_options(loaded, call, script, header, (surroundings){0});
}

bool load_and_warn(loaded_map *loaded, const invocation *call, const char *script,
                   const round_setup *header) {
    bool is_loaded = load_quietly(loaded, call, script, header);
    send_warnings(&loaded->problems);
    return is_loaded;
}

bool load_for_case(case_loader *self, const invocation *call, const char *script,
                   const event_log *log, size_t index) {
    const log_case *cases = log->cases.items;
    loaded_map *loaded = &self->loaded;
    if (log->path) {
        report_progress("%s: case %zu of %zu", file_display_name(log->path), index + 1,
                        log->cases.count);
    }
    if (loaded->script && index > 0 && !cases[index].has_setup && !cases[index - 1].has_setup) {
        return true;
    }
    SCOPED_BY(loaded_map_free) loaded_map former = *loaded;
    SCOPED_BY(setup_free) round_setup setup = setup_of_case(log, &cases[index]);
    surroundings around = {.kept = &self->kept, .former = &former};
    bool is_loaded = load_with_options(loaded, call, script, &setup, around);
    send_warnings(&loaded->problems);
    return is_loaded;
}

void case_loader_free(case_loader *self) {
    loaded_map_free(&self->loaded);
    kept_files_free(&self->kept);
}

exit_status start_round(driver *round, const loaded_map *loaded, int32_t ms) {
    if (!driver_open(round, loaded, NULL, sink_errors())) {
        return STATUS_UNUSABLE;
    }
    driver_start(round);
    driver_advance(round, ms);
    if (ets_vm_fault(round->vm)) {
        send_fault(loaded, round->vm);
    }
    return ets_vm_fault(round->vm) ? STATUS_FAULT : STATUS_OK;
}
