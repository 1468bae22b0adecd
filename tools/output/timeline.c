/* Lays a replay's story out in lines: a time, a mark, and a sentence. The mark is `>` for a line of
 * the log and `!` for something that went wrong. A round with a pause has two times on each line.
 */
#include "tools/base/times.h"
#include "tools/base/words.h"
#include "tools/output/explanation_text.h"
#include "tools/output/folding.h"
#include "tools/output/results.h"
#include "tools/story/story.h"
#include "tools/story/vehicles.h"

#include <inttypes.h>

enum { MOST_DISCARDS_OF_AN_ENTITY = 3 /* that lose no ending */ };

typedef struct {
    story story;
    driver *round;
    const ets_vm *vm;
    log_case *events;
    trace_options trace;
    int explanations_left;
    vehicle_watch *vehicles; /* or NULL */
    uint32_t notices;        /* that it always wants */
    LIST(int) discards;      /* by entity: how many have been told */

    row_folder rows;
    story_row row;
    const log_step *last_step; /* if the last row is of one */

    uint8_t *memory; /* of the condition that is watched */
    int64_t watched_value;
    ets_notice last_line; /* that has run, if no step has come since */
} timeline;

/* ---- Lines ---------------------------------------------------------------------------------- */

static void print_row(timeline *self, story_row *row) {
    row->clock_ms = self->rows.has_two_clocks ? row->ms - ets_vm_round(self->vm).paused_ms : 0;
    self->last_step = NULL;
    if (row->ms >= self->trace.from) {
        fold_row(&self->rows, row);
    }
}

static void print_each_stop(timeline *self, int32_t now, const ets_notice *notice) {
    story_row row = {.mark = ' '};
    for (vehicle_stop stop;
         tell_of_stop(self->vehicles, self->vm, now, notice, &stop, &row.text);) {
        row.ms = stop.ms;
        print_row(self, &row);
        text_clear(&row.text);
    }
    free(row.text.bytes);
}

static inline void print_stops(timeline *self, int32_t now, const ets_notice *notice) {
    if (self->vehicles && is_any_between_legs(self->vehicles)) {
        print_each_stop(self, now, notice);
    }
}

/* Its text is in `row`. */
static void print_line(timeline *self, int32_t ms, char mark, text_style style, int indent) {
    print_stops(self, ms, NULL);
    self->row = (story_row){ms, 0, mark, style, indent, self->row.text};
    print_row(self, &self->row);
}

static void end_repeats(timeline *self) {
    print_stops(self, ets_vm_clock(self->vm), NULL);
    fold_no_further(&self->rows);
    self->last_step = NULL;
}

/* ---- A condition that is watched ------------------------------------------------------------ */

static void tell_of_watched(timeline *self, const ets_vm *vm) {
    const trace_options *trace = &self->trace;
    int64_t value = condition_value(&trace->conditions, trace->watched, vm, self->memory);
    bool is_news = value != self->watched_value;
    self->watched_value = value;
    int32_t ms = self->last_line.ms;
    if (!is_news || ms < trace->from) {
        return;
    }
    const ets_script *script = self->story.loaded->script;
    text_buffer *text = text_clear(&self->row.text);
    text_printf(text,
                reads_a_number(&trace->conditions.nodes.items[trace->watched])
                    ? "`%s` becomes %" PRId64
                : value ? "`%s` becomes true"
                        : "`%s` becomes false",
                trace->watched_text, value);
    if (self->last_line.kind == ETS_NOTICE_ACTION) {
        text_add(text, ", by `");
        add_statement(text, script, self->last_line.statement);
        text_add(text, "` at ");
        add_line_and_handler(text, script, self->last_line.statement);
    }
    send_as("watch", "{si sI si so}", "ms", ms, "value", (json_int_t)value, "line",
            statement_line(script, self->last_line.statement), "message", json_text(text->bytes));
    print_line(self, ms, '*', STYLE_GREEN, 0);
}

static inline void look_at_watched(timeline *self, const ets_vm *vm) {
    if (self->trace.watched_text) {
        tell_of_watched(self, vm);
    }
}

/* A state changes after the notice of its line, and a happening with it. */
static void watch_notice(timeline *self, const ets_vm *vm, const ets_notice *notice) {
    look_at_watched(self, vm);
    if (notice->kind == ETS_NOTICE_ACTION || notice->ms != self->last_line.ms ||
        notice->kind == ETS_NOTICE_FINISHED || notice->kind == ETS_NOTICE_BLOCKED) {
        self->last_line = *notice;
    }
    conditions_note(&self->trace.conditions, self->memory, notice, NULL);
    look_at_watched(self, vm);
}

static void watch_step(void *user, const ets_vm *vm, const round_step *step) {
    timeline *self = user;
    look_at_watched(self, vm);
    self->last_line = (ets_notice){ETS_NOTICE_EVENT, ets_vm_clock(vm), .statement = ETS_NONE};
    if (step->kind == STEP_PLAY) {
        conditions_note(&self->trace.conditions, self->memory, NULL, &step->play);
    }
}

static bool is_asked_for(const timeline *self, const ets_vm *vm, const ets_notice *notice) {
    const trace_options *trace = &self->trace;
    if (notice->ms < trace->from || !trace->only) {
        return notice->ms >= trace->from && !trace->watched_text;
    }
    ets_entity facts =
        notice->entity == ETS_NONE ? (ets_entity){0} : ets_vm_entity(vm, notice->entity);
    return same_name(facts.scriptname, trace->only) || same_name(facts.targetname, trace->only);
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

static bool is_tiresome_discard(timeline *self, const ets_notice *notice) {
    if (notice->kind != ETS_NOTICE_DISCARDED || self->story.lost_ending != ETS_NONE ||
        self->story.everything) {
        return false;
    }
    if (is_change_of_leg(self->vehicles, self->vm, notice)) {
        return true;
    }
    while (self->discards.count <= (size_t)notice->entity) {
        LIST_ADD(self->discards, 0);
    }
    int told = self->discards.items[notice->entity]++;
    if (told == MOST_DISCARDS_OF_AN_ENTITY) {
        text_printf(text_clear(&self->row.text),
                    "More handlers of `%s` are discarded from here on; --trace shows them",
                    entity_label(self->vm, notice->entity));
    }
    return told > MOST_DISCARDS_OF_AN_ENTITY;
}

__attribute__((noinline)) static void tell_of_notice(timeline *self, const ets_vm *vm,
                                                     const ets_notice *notice) {
    if (!story_tell(&self->story, vm, notice, text_clear(&self->row.text)) ||
        !is_asked_for(self, vm, notice)) {
        return;
    }
    if (!wants_records()) {
        if (!is_tiresome_discard(self, notice)) {
            print_line(self, notice->ms, style_of(notice->kind) == STYLE_YELLOW ? '!' : ' ',
                       style_of(notice->kind), self->story.everything ? indent_of(notice) : 0);
        }
        return;
    }
    json_t *record = notice_record(self->story.loaded->script, vm, notice, self->row.text.bytes);
    if (record && self->rows.has_two_clocks) {
        json_put(record, "{si}", "clock_ms", notice->ms - ets_vm_round(vm).paused_ms);
    }
    if (record) {
        send_record(record);
    }
}

static void on_notice(void *user, const ets_vm *vm, const ets_notice *notice) {
    timeline *self = user;
    if (self->trace.watched_text) {
        watch_notice(self, vm, notice);
    }
    if (!self->vehicles || !(VEHICLE_NOTICES & ETS_NOTICE_BIT(notice->kind))) {
        tell_of_notice(self, vm, notice);
        return;
    }
    print_stops(self, notice->ms, notice);
    if (tell_of_start(self->vehicles, vm, notice, &self->row.text)) {
        print_line(self, notice->ms, ' ', STYLE_PLAIN, 0);
    }
    driver_change_notices(self->round, self,
                          self->notices | (is_any_between_legs(self->vehicles) ? WAIT_NOTICES : 0));
}

static bool same_event(const log_step *a, const log_step *b) {
    return a->kind == STEP_EVENT && b->kind == STEP_EVENT && share_their_words(a, b);
}

static void on_step(void *user, const ets_vm *vm, const log_step *step, int entity) {
    timeline *self = user;
    int32_t now = ets_vm_clock(vm);
    look_at_watched(self, vm);
    print_stops(self, now + 1, NULL); /* its frame is over */
    if (self->last_step && same_event(step, self->last_step) && fold_same_row(&self->rows, now)) {
        return;
    }
    story_tell_step(vm, step, entity, text_clear(&self->row.text));
    print_line(self, now, '>', STYLE_BOLD, 0);
    self->last_step = step;
}

static void on_step_end(void *user, const ets_vm *vm, const log_step *step) {
    timeline *self = user;
    text_printf(text_clear(&self->row.text), "the %s is over",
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
        log_add_step(text_clear(&self->row.text), step);
        text_printf(&self->row.text, "%s: %s", step->expects_refusal ? "" : " is refused",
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
    if (problem->kind == PROBLEM_REFUSED && !problem->step->expects_refusal &&
        self->explanations_left > 0) {
        end_repeats(self);
    }
    send_causes_of_problem(self->story.loaded, self->events, problem, &self->explanations_left,
                           NULL);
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
    story_tell_result(loaded->script, result, text_clear(&self->row.text));
    int headline = (int)strcspn(self->row.text.bytes, "\n");
    say_styled(STYLE_BOLD, "\n%.*s", headline, self->row.text.bytes);
    say("%s", self->row.text.bytes + headline);
}

void send_title_of_case(const log_case *events, bool is_first) {
    if (events->title) {
        send_as("case", "{so si}", "title", json_text(events->title), "log_line", events->line);
        say_styled(STYLE_BOLD, "%sCase: %s\n", is_first ? "" : "\n", events->title);
    }
}

replay_result send_replay(driver *round, log_case *events, replay_extent extent, int32_t until,
                          const trace_options *trace) {
    timeline self = {story_begin(round->loaded, trace),
                     round,
                     round->vm,
                     events,
                     trace ? *trace : (trace_options){0},
                     MOST_PROBLEMS_EXPLAINED,
                     trace || wants_records() ? NULL : vehicle_watch_new(round->loaded),
                     .rows = {has_pause(events), !trace},
                     .last_line = {.statement = ETS_NONE}};
    self.memory = allocate(conditions_memory_size(&self.trace.conditions) + 1, 1);
    if (self.rows.has_two_clocks) {
        say_styled(STYLE_DIM, "%9s %9s\n", "Server", "Round");
    }
    self.notices = story_notices(&self.story) | (self.vehicles ? MOVE_NOTICES : 0) |
                   (self.trace.watched_text
                        ? ETS_NOTICE_BIT(ETS_NOTICE_FINISHED) | ETS_NOTICE_BIT(ETS_NOTICE_BLOCKED) |
                              ETS_NOTICE_BIT(ETS_NOTICE_DUE)
                        : 0);
    driver_watch(round, (round_observer){&self, self.notices, on_notice,
                                         self.trace.watched_text ? watch_step : NULL,
                                         .on_step = wants_records() ? NULL : on_step,
                                         .on_step_end = on_step_end, .on_problem = on_problem});
    replay_result result = replay_run(round, events, extent, until);
    driver_drop_last_observer(round);
    look_at_watched(&self, round->vm);
    end_repeats(&self);
    send_result(&self, events, &result);
    story_end(&self.story);
    vehicle_watch_free(self.vehicles);
    row_folder_free(&self.rows);
    free(self.row.text.bytes);
    free(self.discards.items);
    free(self.memory);
    return result;
}
