/* Loads the script and map that a command is given. */
#include "tools/cli/cli.h"

bool read_script_and_file(const invocation *call, const char *suffix, const char *what,
                          const char **script, const char **file) {
    bool is_alone = call->operand_count == 1 && has_suffix(call->operands[0], suffix);
    *script = is_alone ? NULL : call->operands[0];
    *file = is_alone || call->operand_count > 1 ? call->operands[call->operand_count - 1] : NULL;
    bool is_swapped = *file && (has_suffix(*file, ".script") || is_map_path(*file));
    return !is_swapped ||
           fail(sink_errors(), "the script comes first, and then %s; a map goes with --map", what);
}

bool load_quietly(loaded_map *loaded, const invocation *call, const char *script,
                  const round_setup *header) {
    SCOPED_BY(setup_free) round_setup setup = {0};
    setup_override(&setup, header ? header : &(round_setup){0});
    setup_override(&setup, &(round_setup){.script = (char *)script});
    setup_override(&setup, &call->setup);
    return load_map(loaded, &setup, (surroundings){0}, sink_errors());
}

bool load_and_warn(loaded_map *loaded, const invocation *call, const char *script,
                   const round_setup *header) {
    bool is_loaded = load_quietly(loaded, call, script, header);
    send_warnings(&loaded->problems);
    return is_loaded;
}

bool load_for_case(loaded_map *loaded, const invocation *call, const char *script,
                   const event_log *log, size_t index) {
    const log_case *cases = log->cases.items;
    if (loaded->script && index > 0 && !cases[index].has_setup && !cases[index - 1].has_setup) {
        return true;
    }
    loaded_map_free(loaded);
    SCOPED_BY(setup_free) round_setup setup = setup_of_case(log, &cases[index]);
    return load_and_warn(loaded, call, script, &setup);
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
