/* `etscript test`: runs event logs that hold expectations. Each case of a log is one test. */
#include "tools/cli/cli.h"
#include "tools/output/explanation_text.h"

typedef struct {
    const invocation *call;
    const char *script; /* from the command line, or NULL */

    case_loader cases;
    coverage reached;
    int counts[TEST_UNUSABLE + 1];
    int passed_over; /* logs in folders that expect nothing */
} test_job;

typedef struct {
    const event_log *log;
    log_case *round;
    text_buffer failures;
    const loaded_map *loaded;
    int explanations_left;
} test_case;

static const char *title_of(const test_case *self) {
    return self->round->title ? self->round->title : path_basename(self->log->path);
}

static void print_verdict(const test_case *self, bool passed) {
    say_styled(passed ? STYLE_GREEN : STYLE_RED, passed ? "ok    " : "FAIL  ");
    say("%s%s%s\n", file_display_name(self->log->path), self->round->title ? ": " : "",
        self->round->title ? self->round->title : "");
}

/* The verdict heads the first failure's details. */
static void note_failure(test_case *self, source_place place, const char *message) {
    if (self->failures.length == 0) {
        print_verdict(self, false);
    }
    text_printf(&self->failures, "%s:%d: %s\n", place.file, place.line, message);
}

static void on_problem(void *user, const ets_vm *vm, const replay_problem *problem) {
    (void)vm;
    test_case *self = user;
    if (problem->kind == PROBLEM_REFUSED && problem->step->expects_refusal) {
        return;
    }
    bool fails = fails_a_test(problem->kind, problem->step);
    if (fails) {
        note_failure(self, problem->said.place, problem->said.message);
    }
    send_problem(problem, fails ? ETS_ERROR : ETS_WARNING);
    send_causes_of_problem(self->loaded, self->round, problem, &self->explanations_left,
                           &self->failures);
}

/* The errors that the sink has yet to print, a line each. */
static char *why_unusable(void) {
    text_buffer reasons = {0};
    FOR_EACH (error, *sink_errors()) {
        SCOPED char *line = diagnostic_as_line(error);
        text_printf(&reasons, "%s\n", line);
    }
    return text_take(&reasons);
}

static void record_outcome(test_job *job, const test_case *self, test_outcome outcome) {
    const char *file = file_display_name(self->log->path);
    int line = self->round->line ? self->round->line : 1;
    SCOPED char *details =
        outcome == TEST_UNUSABLE ? why_unusable() : copy_text(self->failures.bytes);
    job->counts[outcome]++;
    send_test(file, line, title_of(self), outcome, details);
    if (outcome != TEST_FAILED) {
        print_verdict(self, outcome == TEST_PASSED);
    }
}

static void judge_result(test_case *self, const loaded_map *loaded, const replay_result *result) {
    const ets_fault *fault = ets_vm_fault(result->vm);
    if (fault && !result->fault_expected) {
        note_failure(self, locate_fault(loaded, fault).place, fault->message);
        send_fault(loaded, result->vm);
    } else if (result->expectations == 0 && self->failures.length == 0) {
        diagnostic message = {
            ETS_ERROR, "no-expectation",
            "this tests nothing, because it has no `expect` line; add one, such as `end expect "
            "winner allies`",
            .place = {.file = file_display_name(self->log->path), .line = self->round->line}};
        note_failure(self, message.place, message.message);
        send_diagnostics(&message, 1);
    }
}

static void run_case(test_job *job, const event_log *log, const loaded_map *loaded,
                     log_case *round) {
    test_case self = {log, round, .loaded = loaded, MOST_PROBLEMS_EXPLAINED};
    SCOPED_BY(driver_close) driver played = {0};
    if (!driver_open(&played, loaded, coverage_flags(&job->reached, loaded), sink_errors())) {
        record_outcome(job, &self, TEST_UNUSABLE);
        return;
    }
    played.reports_progress = true;
    driver_watch(&played, (round_observer){&self, .on_problem = on_problem});
    replay_result result = replay_run(&played, round, REPLAY_TO_LAST_LINE, 0);
    judge_result(&self, loaded, &result);
    record_outcome(job, &self, self.failures.length ? TEST_FAILED : TEST_PASSED);
    free(self.failures.bytes);
}

static bool expects_anything(const event_log *log) {
    return FIND(round, log->cases,
                FIND(step, round->steps, step->kind == STEP_EXPECT || step->expects_refusal));
}

static void run_cases(test_job *job, event_log *log) {
    take_script_beside(log);
    for (size_t i = 0; i < log->cases.count; i++) {
        log_case *round = &log->cases.items[i];
        if (load_for_case(&job->cases, job->call, job->script, log, i)) {
            run_case(job, log, &job->cases.loaded, round);
        } else {
            record_outcome(job, &(test_case){log, round}, TEST_UNUSABLE);
        }
    }
}

static void record_unusable_file(test_job *job, const char *path) {
    record_outcome(job, &(test_case){&(event_log){.path = (char *)path}, &(log_case){0}},
                   TEST_UNUSABLE);
}

static void run_file(test_job *job, const char *path, bool was_named) {
    SCOPED_BY(event_log_free) event_log log = {0};
    if (!event_log_load(&log, path, sink_errors())) {
        record_unusable_file(job, path);
    } else if (was_named || expects_anything(&log)) {
        run_cases(job, &log);
    } else {
        job->passed_over++;
    }
}

static void run_path(test_job *job, const char *path) {
    if (!is_folder(path)) {
        run_file(job, path, true);
        return;
    }
    SCOPED_BY(string_list_free) string_list files = {0};
    if (!folder_walk(path, &files, sink_errors())) {
        record_unusable_file(job, path);
    }
    for (size_t i = 0; i < files.count; i++) {
        if (has_suffix(files.items[i], ".events")) {
            run_file(job, files.items[i], false);
        }
    }
}

static exit_status sum_up(const test_job *job) {
    const int *counts = job->counts;
    int failed = counts[TEST_FAILED] + counts[TEST_UNUSABLE];
    if (counts[TEST_PASSED] + failed == 0) {
        return complain("found no tests: they are files named *.events that have `expect` lines");
    }
    say("\n");
    send_coverage(&job->reached, "the tests", option_given(job->call, OPTION_COVERAGE));
    send_as("summary", "{si si si}", "passed", counts[TEST_PASSED], "failed", failed, "passed_over",
            job->passed_over);
    if (job->passed_over > 0) {
        say("Not run, because there is no `expect` line: %d log%s.\n", job->passed_over,
            job->passed_over == 1 ? "" : "s");
    }
    say_styled(failed ? STYLE_RED : STYLE_GREEN, "%d passed, %d failed\n", counts[TEST_PASSED],
               failed);
    return counts[TEST_UNUSABLE] ? STATUS_UNUSABLE : failed ? STATUS_FAULT : STATUS_OK;
}

exit_status command_test(const invocation *call) {
    test_job job = {call};
    int first = 0;
    for (int i = 0; i < call->operand_count; i++) {
        if (is_named_like_a_script(call->operands[i])) {
            if (i > 0) {
                return complain("one script may come first, and then the event logs");
            }
            job.script = call->operands[first++];
        }
    }
    if (first == call->operand_count) {
        run_path(&job, ".");
    }
    for (int i = first; i < call->operand_count; i++) {
        run_path(&job, call->operands[i]);
    }
    exit_status status = sum_up(&job);
    coverage_free(&job.reached);
    case_loader_free(&job.cases);
    return status;
}
