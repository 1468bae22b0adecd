/* Lays a replay's story out in lines: a time, a mark, and a sentence. The mark is `>` for a line of
 * the log and `!` for something that went wrong. A round with a pause has two times on each line.
 */
#include "tools/base/times.h"
#include "tools/output/results.h"
#include "tools/story/story.h"

enum { TIME_WIDTH = 10, INDENT = 2, DEEPEST_INDENT = 20 };

typedef struct {
    story story;
    const ets_vm *vm;
    bool has_two_clocks;
    text_buffer line;

    /* A line that comes again and again is counted, not printed. */
    text_buffer last_line;
    const log_step *last_step;
    int repeats;
    int32_t last_repeat_ms;
} timeline;

/* ---- Lines ---------------------------------------------------------------------------------- */

static void end_repeats(timeline *self) {
    if (self->repeats > 0) {
        say_styled(STYLE_DIM, "%*s(%d more time%s, up to %s)\n",
                   (1 + self->has_two_clocks) * TIME_WIDTH + 2, "", self->repeats,
                   self->repeats == 1 ? "" : "s", format_time(self->last_repeat_ms).text);
    }
    self->repeats = 0;
    self->last_line.length = 0;
    self->last_step = NULL;
}

static void count_repeat(timeline *self, int32_t ms) {
    self->repeats++;
    self->last_repeat_ms = ms;
}

static void print_line(timeline *self, int32_t ms, char mark, text_style style, int indent) {
    text_buffer line = self->line;
    if (!self->story.everything && line.length == self->last_line.length &&
        strcmp(line.bytes, self->last_line.bytes) == 0) {
        count_repeat(self, ms);
        return;
    }
    end_repeats(self);
    say_styled(STYLE_DIM, "%9s ", format_exact_time(ms).text);
    if (self->has_two_clocks) {
        say_styled(STYLE_DIM, "%9s ",
                   format_exact_time(ms - ets_vm_round(self->vm).paused_ms).text);
    }
    say_styled(style, "%c %*s%s\n", mark,
               INDENT * (indent < DEEPEST_INDENT ? indent : DEEPEST_INDENT), "", line.bytes);
    self->line = self->last_line;
    self->last_line = line;
}

/* ---- What the replay tells ------------------------------------------------------------------ */

static text_style style_of(ets_notice_kind kind) {
    switch (kind) {
    case ETS_NOTICE_DISCARDED:
    case ETS_NOTICE_TIME_UP:
        return STYLE_YELLOW;
    case ETS_NOTICE_ANNOUNCE:
        return STYLE_CYAN;
    case ETS_NOTICE_WINNER:
        return STYLE_GREEN;
    case ETS_NOTICE_ACTION:
    case ETS_NOTICE_ACCUM:
        return STYLE_DIM;
    default:
        return STYLE_PLAIN;
    }
}

/* In a trace an action stands under its handler, and what it brings about under the action. */
static int indent_of(const ets_notice *notice) {
    if (notice->kind == ETS_NOTICE_HANDLER || notice->kind == ETS_NOTICE_RESUMED) {
        return 2 * notice->depth;
    }
    if (notice->kind == ETS_NOTICE_DISCARDED || notice->statement == ETS_NONE) {
        return 0;
    }
    return 2 * notice->depth + (notice->kind == ETS_NOTICE_ACTION ? 1 : 2);
}

static void on_notice(void *user, const ets_vm *vm, const ets_notice *notice) {
    timeline *self = user;
    if (!story_tell(&self->story, vm, notice, text_clear(&self->line))) {
        return;
    }
    if (!wants_records()) {
        print_line(self, notice->ms, style_of(notice->kind) == STYLE_YELLOW ? '!' : ' ',
                   style_of(notice->kind), self->story.everything ? indent_of(notice) : 0);
        return;
    }
    json_t *record = notice_record(self->story.loaded->script, vm, notice, self->line.bytes);
    if (record && self->has_two_clocks) {
        json_put(record, "{si}", "clock_ms", notice->ms - ets_vm_round(vm).paused_ms);
    }
    if (record) {
        send_record(record);
    }
}

static bool same_text(const char *a, const char *b) {
    return a == b || (a && b && strcmp(a, b) == 0);
}

static bool same_event(const log_step *a, const log_step *b) {
    return a->kind == STEP_EVENT && b->kind == STEP_EVENT && same_text(a->name, b->name) &&
           same_text(a->event, b->event) && same_text(a->argument, b->argument);
}

static void on_step(void *user, const ets_vm *vm, const log_step *step, int entity) {
    timeline *self = user;
    if (!self->story.everything && self->last_step && same_event(step, self->last_step)) {
        count_repeat(self, ets_vm_clock(vm));
        return;
    }
    story_tell_step(vm, step, entity, text_clear(&self->line));
    print_line(self, ets_vm_clock(vm), '>', STYLE_BOLD, 0);
    self->last_step = step;
}

static void on_step_end(void *user, const ets_vm *vm, const log_step *step) {
    timeline *self = user;
    text_printf(text_clear(&self->line), "the %s is over",
                step->kind == STEP_WAIT ? "wait" : "escort");
    print_line(self, ets_vm_clock(vm), '>', STYLE_PLAIN, 0);
}

void send_problem(const replay_problem *problem, ets_severity severity) {
    SCOPED char *text = problem_message(problem);
    send_diagnostics(&(diagnostic){severity, problem->said.code, text, problem->said.place}, 1);
}

static void print_refusal(timeline *self, const ets_vm *vm, const replay_problem *problem) {
    const log_step *step = problem->step;
    if (wants_records()) {
        send_as("refused", "{si si sb so}", "ms", ets_vm_clock(vm), "log_line", step->line,
                "expected", step->expects_refusal, "message", json_text(problem->said.message));
    } else if (problem->kind == PROBLEM_REFUSED) {
        log_add_step(text_clear(&self->line), step);
        text_printf(&self->line, "%s: %s", step->expects_refusal ? "" : " is refused",
                    problem->said.message);
        print_line(self, ets_vm_clock(vm), step->expects_refusal ? '>' : '!',
                   step->expects_refusal ? STYLE_BOLD : STYLE_YELLOW, 0);
    }
}

static void on_problem(void *user, const ets_vm *vm, const replay_problem *problem) {
    timeline *self = user;
    if (problem->kind == PROBLEM_REFUSED ||
        (problem->kind == PROBLEM_UNKNOWN_NAME && problem->step->kind == STEP_PLAY)) {
        print_refusal(self, vm, problem);
    }
    if (problem->kind != PROBLEM_REFUSED) {
        end_repeats(self);
        send_problem(problem, problem->said.severity);
    }
}

static void send_result(timeline *self, const log_case *events, const replay_result *result) {
    const loaded_map *loaded = self->story.loaded;
    if (ets_vm_fault(result->vm)) {
        send_fault(loaded, result->vm);
    } else if (!loaded->config.map &&
               FIND(step, events->steps, step->kind == STEP_PLAY || step->kind == STEP_ESCORT)) {
        say("\n");
        send_guesses(result->vm);
    }
    if (wants_records()) {
        send_record(result_record(loaded->script, result));
    }
    story_tell_result(loaded->script, result, text_clear(&self->line));
    int headline = (int)strcspn(self->line.bytes, "\n");
    say_styled(STYLE_BOLD, "\n%.*s", headline, self->line.bytes);
    say("%s", self->line.bytes + headline);
}

replay_result send_replay(driver *round, log_case *events, replay_extent extent, int32_t until,
                          bool trace) {
    timeline self = {story_begin(round->loaded, trace), round->vm, has_pause(events)};
    if (self.has_two_clocks) {
        say_styled(STYLE_DIM, "%9s %9s\n", "Server", "Round");
    }
    driver_watch(round, (round_observer){&self, story_notices(&self.story), on_notice,
                                         .on_step = wants_records() ? NULL : on_step,
                                         .on_step_end = on_step_end, .on_problem = on_problem});
    replay_result result = replay_run(round, events, extent, until);
    driver_drop_last_observer(round);
    end_repeats(&self);
    send_result(&self, events, &result);
    story_end(&self.story);
    free(self.line.bytes);
    free(self.last_line.bytes);
    return result;
}
