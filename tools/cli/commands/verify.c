/* `etscript verify`: searches the orders in which players can act for one that breaks the round. */
#include "tools/base/threads.h"
#include "tools/cli/cli.h"
#include "tools/output/survey_table.h"

static bool save_result(const referee_input *shared, const search_result *result,
                        const char *path) {
    SCOPED text_buffer cases = {0};
    add_findings_as_cases(&result->findings, &cases);
    add_ways_as_cases(shared, result, &cases);
    return save_cases(shared->loaded, TITLE_OF_FINDINGS, shared->book, &cases, path);
}

static exit_status search_and_tell(const invocation *call, const referee_input *shared,
                                   const search_limits *limits, baseline *known) {
    static const exit_status statuses[] = {[VERDICT_VERIFIED] = STATUS_OK,
                                           [VERDICT_VIOLATED] = STATUS_FAULT,
                                           [VERDICT_INCOMPLETE] = STATUS_INCOMPLETE};
    SCOPED_BY(search_result_free) search_result result = {0};
    catch_interrupt();
    verify_round(shared, limits, &result);
    reach_more_handlers(shared, limits, &result);
    apply_baseline(known, shared, &result);
    verdict outcome = {shared, limits, &result};
    send_verdict(&outcome, option_given(call, OPTION_COVERAGE));
    return !option_given(call, OPTION_SAVE) ||
                   save_result(shared, &result, option_text(call, OPTION_SAVE))
               ? statuses[news_in_verdict(&outcome)]
               : STATUS_UNUSABLE;
}

static exit_status verify_folder(const invocation *call, baseline *known) {
    static const option_id for_one_map[] = {OPTION_SAVE, OPTION_REPORT, OPTION_COVERAGE,
                                            OPTION_UNSLICED};
    const option_id *misplaced = FIND_ROW(each, for_one_map, option_given(call, *each));
    if (misplaced || call->operand_count > 1) {
        return complain("%s%s is for one map; name its script, or add --map-name",
                        misplaced ? "--" : "",
                        misplaced ? option_at(*misplaced)->name : "a rules file");
    }
    search_limits limits;
    int threads = 0;
    if (!option_search_limits(call, &limits, &threads)) {
        return STATUS_UNUSABLE;
    }
    SCOPED_BY(folder_maps_close) folder_maps all = {0};
    SCOPED_BY(diagnostics_free) diagnostic_list errors = {0};
    folder_maps_open(&all, call->operands[0], &call->setup, &errors);
    diagnostics_add_all(sink_errors(), &errors);
    catch_interrupt();
    SCOPED_BY(survey_free) survey done = survey_maps(&all, &limits, known, threads);
    send_survey(&done, all.maps.count);
    if (errors.count > 0 || FIND(each, done, !each->headline)) {
        return STATUS_UNUSABLE;
    }
    bool is_open =
        done.count < all.maps.count || FIND(each, done, each->news == VERDICT_INCOMPLETE);
    return FIND(each, done, each->news == VERDICT_VIOLATED) ? STATUS_FAULT
           : is_open                                        ? STATUS_INCOMPLETE
                                                            : STATUS_OK;
}

static exit_status tell_of_no_load(const loaded_map *loaded, const ets_vm *vm, baseline *known) {
    diagnostic cause = locate_fault(loaded, ets_vm_fault(vm));
    bool is_known = baseline_knows(known, loaded, &cause, NULL);
    if (!is_known) {
        send_fault(loaded, vm);
    }
    send_as("verdict", "{ss si si}", "verdict", "violated", "states", 0, "known", is_known);
    say_styled(STYLE_RED, "\n%s%s\n", HEADLINE_OF_NO_LOAD, is_known ? " That is known." : "");
    return is_known ? STATUS_OK : STATUS_FAULT;
}

static exit_status verify_script(const invocation *call, baseline *known) {
    const char *script = NULL;
    const char *rules = NULL;
    search_limits limits;
    int threads = 0;
    SCOPED_BY(rules_free) rulebook book = {0};
    SCOPED_BY(loaded_map_free) loaded_map loaded = {0};
    if (!read_script_and_file(call, ".rules", "the rules", &script, &rules) ||
        !option_search_limits(call, &limits, &threads) ||
        (rules && !rules_load(&book, rules, sink_errors())) ||
        !load_and_warn(&loaded, call, script, &book.file.setup)) {
        return STATUS_UNUSABLE;
    }
    double started = clock_seconds();
    send_loaded_map(&loaded);
    SCOPED_BY(driver_close) driver round = {0};
    SCOPED_BY(referee_input_close) referee_input shared = {0};
    if (!driver_open(&round, &loaded, NULL, sink_errors())) {
        return STATUS_UNUSABLE;
    }
    driver_start(&round);
    if (ets_vm_fault(round.vm)) {
        return tell_of_no_load(&loaded, round.vm, known);
    }
    if (!referee_input_open(&shared, &loaded, &book,
                            option_given(call, OPTION_UNSLICED) ? FOR_UNSLICED_SEARCH : FOR_SEARCH,
                            sink_errors())) {
        return STATUS_UNUSABLE;
    }
    send_guesses(shared.ready);
    limits.spent = clock_seconds() - started;
    return search_and_tell(call, &shared, &limits, known);
}

exit_status command_verify(const invocation *call) {
    SCOPED_BY(baseline_close) baseline *known = NULL;
    if (!open_baseline(call, &known)) {
        return STATUS_UNUSABLE;
    }
    bool is_folder = names_server(call->operands[0]) && !call->setup.map_name;
    return save_baseline(call, known, (is_folder ? verify_folder : verify_script)(call, known));
}
