/* `etscript diff`: says what a change to a script does to the round. */
#include "tools/base/threads.h"
#include "tools/cli/cli.h"
#include "tools/diff/folders.h"
#include "tools/output/comparison_text.h"

static exit_status status_of(comparison_verdict result) {
    return result == ARE_THE_SAME    ? STATUS_OK
           : result == ARE_UNDECIDED ? STATUS_INCOMPLETE
                                     : STATUS_FAULT;
}

static bool save_examples(const comparison *compared, const loaded_map *new, const char *path) {
    SCOPED text_buffer cases = {0};
    add_examples_as_cases(compared, &cases);
    return save_cases(
        new, "Rounds that a change has made different. Each expects what the new version does.",
        NULL, &cases, path);
}

/* `name` is as for send_comparison. */
static bool compare_and_tell(const invocation *call, const version_source sources[SIDES],
                             const search_limits *limits, const char *name,
                             comparison_verdict *result) {
    loaded_map loaded[SIDES];
    const loaded_map *const both[] = {&loaded[OLD], &loaded[NEW]};
    SCOPED_BY(comparison_free) comparison compared = {0};
    bool is_done = load_versions(loaded, sources, sink_errors()) &&
                   compare_versions(&compared, both, limits, sink_errors());
    if (is_done) {
        send_warnings(&loaded[NEW].problems);
        send_comparison(&compared, both, name);
        *result = verdict_of(&compared);
        is_done = !option_given(call, OPTION_SAVE) ||
                  save_examples(&compared, &loaded[NEW], option_text(call, OPTION_SAVE));
    }
    loaded_map_free(&loaded[OLD]);
    loaded_map_free(&loaded[NEW]);
    return is_done;
}

/* A change of gameplay outweighs a doubt, and a doubt outweighs a change of looks. */
static comparison_verdict graver_of(comparison_verdict a, comparison_verdict b) {
    return a == DIFFER_IN_GAMEPLAY || b == DIFFER_IN_GAMEPLAY ? DIFFER_IN_GAMEPLAY : a > b ? a : b;
}

static exit_status compare_folders(const invocation *call, const search_limits *limits) {
    if (option_given(call, OPTION_SAVE) || option_given(call, OPTION_REPORT)) {
        return complain("--save and --report are for one map; name its scripts, or add --map-name");
    }
    SCOPED_BY(folder_pair_close) folder_pair folders;
    SCOPED_BY(diagnostics_free) diagnostic_list errors = {0};
    SCOPED_BY(string_list_free) string_list cells = {0};
    folder_pair_open(&folders, call->operands, &call->setup, &errors);
    diagnostics_add_all(sink_errors(), &errors);
    bool is_usable = errors.count == 0;
    comparison_verdict overall = ARE_THE_SAME;
    FOR_EACH (pair, folders.pairs) {
        const version_source sources[] = {{pair->setups[OLD], folders.of[OLD].around},
                                          {pair->setups[NEW], folders.of[NEW].around}};
        side there = pair->setups[OLD] ? OLD : NEW;
        comparison_verdict result = ARE_UNDECIDED;
        report_progress("%s", pair->name);
        if (!pair->setups[other_side(there)]) {
            send_lone_map(there, pair->name, pair->setups[there]->script);
            result = DIFFER_IN_GAMEPLAY;
        } else if (!interrupted()) {
            is_usable &= compare_and_tell(call, sources, limits, pair->name, &result);
        }
        LIST_ADD(cells, copy_text(pair->name));
        LIST_ADD(cells, copy_text(comparison_word(result)));
        overall = graver_of(overall, result);
    }
    send_comparison_of_folders(&cells, is_usable ? overall : graver_of(overall, ARE_UNDECIDED));
    return is_usable ? status_of(overall) : STATUS_UNUSABLE;
}

exit_status command_diff(const invocation *call) {
    search_limits limits;
    if (!option_search_limits(call, &limits, &(int){0})) {
        return STATUS_UNUSABLE;
    }
    catch_interrupt();
    if (names_server(call->operands[OLD]) && names_server(call->operands[NEW]) &&
        !call->setup.map_name) {
        limits.is_one_of_many = true;
        return compare_folders(call, &limits);
    }
    round_setup setups[] = {call->setup, call->setup};
    setups[OLD].script = call->operands[OLD];
    setups[NEW].script = call->operands[NEW];
    comparison_verdict result = ARE_UNDECIDED;
    return compare_and_tell(call, (version_source[]){{&setups[OLD]}, {&setups[NEW]}}, &limits, NULL,
                            &result)
               ? status_of(result)
               : STATUS_UNUSABLE;
}
