#include "tools/debugger/debugger.h"

#include "tools/base/times.h"
#include "tools/base/words.h"

#include <ctype.h>
#include <inttypes.h>

/* ---- The first time through ----------------------------------------------------------------- */

static void note_taken(debugger *self, const ets_vm *vm, const log_step *step) {
    self->taken.items[step - self->events->steps.items] =
        (step_taken){end_of_round(self), ets_vm_clock(vm)};
}

static void on_step(void *user, const ets_vm *vm, const log_step *step, int entity) {
    (void)entity;
    note_taken(user, vm, step);
}

static void on_problem(void *user, const ets_vm *vm, const replay_problem *problem) {
    debugger *self = user;
    if (problem->kind == PROBLEM_REFUSED || problem->kind == PROBLEM_EXPECTATION) {
        note_taken(self, vm, problem->step);
    }
    LIST_ADD(self->problems, (noted_problem){end_of_round(self), problem_message(problem)});
}

static void forget_problems(debugger *self) {
    FOR_EACH (each, self->problems) {
        free(each->message);
    }
    self->problems.count = 0;
}

static void record(debugger *self) {
    forget_problems(self);
    forget_hits(self);
    for (self->taken.count = 0; self->taken.count < self->events->steps.count;) {
        LIST_ADD(self->taken, (step_taken){ETS_NONE});
    }
    self->result = journal_replay(&self->book, &self->round, self->events, REPLAY_TO_END, 0);
}

static bool choose_case(debugger *self, const char *events, const char *title,
                        diagnostic_list *errors) {
    if (!events) {
        LIST_ADD(self->log.cases, (log_case){.file = ""});
    } else if (!event_log_load(&self->log, events, errors)) {
        return false;
    } else {
        take_script_beside(&self->log);
    }
    self->events = FIND(each, self->log.cases, !events || !title || same_name(each->title, title));
    return self->events || fail(errors, "%s has no case \"%s\"", events, title ? title : "");
}

bool debugger_open(debugger *self, const round_setup *setup, const char *events, const char *title,
                   diagnostic_list *errors) {
    *self = (debugger){0};
    if (!choose_case(self, events, title, errors)) {
        return false;
    }
    SCOPED_BY(setup_free) round_setup whole = setup_of_case(&self->log, self->events);
    setup_override(&whole, setup);
    if (!load_map(&self->loaded, &whole, (surroundings){0}, errors) ||
        !driver_open(&self->round, &self->loaded, NULL, errors)) {
        return false;
    }
    self->definitions = conditions_copy(&self->events->conditions);
    driver_open(&self->view, &self->loaded, NULL, NULL);
    driver_open(&self->again, &self->loaded, NULL, NULL);
    journal_open(&self->book, &self->loaded);
    journal_open(&self->second_book, &self->loaded);
    driver_watch(&self->round,
                 (round_observer){self, .on_step = on_step, .on_problem = on_problem});
    record(self);
    driver_start(&self->view);
    return !self->book.is_full || fail(errors,
                                       "more than %d things happen in this round, which is the "
                                       "limit; give it a shorter time limit",
                                       MAX_JOURNAL_ENTRIES);
}

void debugger_close(debugger *self) {
    forget_problems(self);
    forget_hits(self);
    FOR_EACH (each, self->typed) {
        event_log_free(each);
    }
    journal_close(&self->book);
    journal_close(&self->second_book);
    driver_close(&self->round);
    driver_close(&self->view);
    driver_close(&self->again);
    conditions_free(&self->definitions);
    event_log_free(&self->log);
    loaded_map_free(&self->loaded);
    free(self->typed.items);
    free(self->problems.items);
    free(self->taken.items);
    *self = (debugger){0};
}

/* ---- Once more ------------------------------------------------------------------------------ */

typedef struct {
    journal *book;
    int last;
    entry_visitor *visit;
    void *user;
} visitor;

static void on_entry(void *user, const ets_vm *vm, int entry, int earlier_context) {
    (void)earlier_context;
    const visitor *self = user;
    self->visit(self->user, vm, entry, self->book->memory);
    self->book->is_full = entry >= self->last;
}

/* A line of the log may lie between two frames, and the entries of both have the time of the first.
 */
void revisit(debugger *self, int last, const condition_set *set, entry_visitor *visit, void *user) {
    journal *book = &self->second_book;
    SCOPED uint8_t *memory = allocate((set ? conditions_memory_size(set) : 0) + 1, 1);
    int32_t end = ets_vm_clock(self->round.vm);
    int32_t until =
        last < end_of_round(self) ? later_by(entry_of(&self->book, last)->ms, 1000) : end;
    visitor asked = {book, last, visit, user};
    book->conditions = set;
    book->memory = memory;
    book->user = &asked;
    book->on_entry = on_entry;
    journal_replay(book, &self->again, self->events, until < end ? REPLAY_TO_TIME : REPLAY_TO_END,
                   until);
    if (last == end_of_round(self)) {
        visit(user, self->again.vm, last, memory);
    }
}

static void copy_to_view(void *user, const ets_vm *vm, int entry, const uint8_t *memory) {
    (void)memory;
    debugger *self = user;
    if (entry == self->cursor) {
        driver_take_state(&self->view, ets_vm_state(vm, &(size_t){0}));
    }
}

void go_to(debugger *self, int entry) {
    self->cursor = entry;
    if (entry == end_of_round(self)) {
        copy_to_view(self, self->round.vm, entry, NULL);
    } else {
        revisit(self, entry, NULL, copy_to_view, self);
    }
}

/* ---- Conditions ----------------------------------------------------------------------------- */

char *with_block_names(const debugger *self, const char *text, int block) {
    text_buffer whole = {0};
    text_add(&whole, "");
    for (const char *at = text; *at; at++) {
        text_add_bytes(&whole, at, 1);
        bool ends_accum =
            has_suffix(whole.bytes, "accum ") && !has_suffix(whole.bytes, "globalaccum ");
        if (ends_accum && block != ETS_NONE && isdigit((unsigned char)at[strspn(at, " ")])) {
            text_printf(&whole, "\"%s\" ", self->loaded.tree->blocks[block].name);
        }
    }
    return text_take(&whole);
}

int read_own_condition(debugger *self, condition_set *set, const char *text, int block,
                       text_buffer *error) {
    SCOPED char *whole = with_block_names(self, text, block);
    return read_condition_for(&self->again, set, whole, error);
}

typedef struct {
    const condition_set *set;
    int condition, entry;
    int64_t value;
} evaluation;

static void evaluate_at(void *user, const ets_vm *vm, int entry, const uint8_t *memory) {
    evaluation *self = user;
    if (entry == self->entry) {
        self->value = condition_value(self->set, self->condition, vm, memory);
    }
}

bool evaluate(debugger *self, const char *condition, int block, text_buffer *answer) {
    SCOPED_BY(conditions_free) condition_set set = conditions_copy(&self->definitions);
    evaluation asked = {&set, read_own_condition(self, &set, condition, block, answer),
                        self->cursor};
    if (asked.condition == ETS_NONE) {
        return false;
    }
    if (set.remembered.count > 0) {
        revisit(self, self->cursor, &set, evaluate_at, &asked);
    } else {
        evaluate_at(&asked, self->view.vm, self->cursor, NULL);
    }
    const condition_node *node = &set.nodes.items[asked.condition];
    text_clear(answer);
    if (node->kind == CONDITION_CLOCK || node->kind == CONDITION_TIMELIMIT) {
        text_add(answer, format_time((int32_t)asked.value).text);
    } else if (node->kind == CONDITION_RESPAWN) {
        text_printf(answer, "%g s", (double)asked.value / 1000);
    } else if (reads_a_number(node)) {
        text_printf(answer, "%" PRId64, asked.value);
    } else {
        text_add(answer, asked.value ? "true" : "false");
    }
    return true;
}

/* ---- Plays that are typed ------------------------------------------------------------------- */

static int32_t present_time(const debugger *self) {
    int32_t ms = ets_vm_clock(self->view.vm);
    for (size_t i = 0; i < self->taken.count; i++) {
        const log_step *step = &self->events->steps.items[i];
        bool is_past =
            self->taken.items[i].entry != ETS_NONE && self->taken.items[i].entry <= self->cursor;
        ms = is_past && step->timing == TIME_ABSOLUTE && step->ms > ms ? step->ms : ms;
    }
    return ms < ETS_FIRST_PLAY_MS ? ETS_FIRST_PLAY_MS : ms;
}

/* After all that lies before the cursor, or before the play's own time. */
static size_t place_for(const debugger *self, int32_t ms) {
    size_t place = 0;
    for (size_t i = 0; i < self->taken.count; i++) {
        const log_step *step = &self->events->steps.items[i];
        const step_taken *taken = &self->taken.items[i];
        bool is_earlier = taken->entry == ETS_NONE ? step->timing == TIME_ABSOLUTE && step->ms <= ms
                                                   : taken->entry <= self->cursor || taken->ms < ms;
        place = is_earlier && step->timing != TIME_END ? i + 1 : place;
    }
    return place;
}

static bool read_play(debugger *self, const char *line, log_step *play, text_buffer *answer) {
    line += strspn(line, " \t");
    SCOPED char *timed =
        format_text("%s%s", isdigit((unsigned char)*line) || *line == '+' ? "" : "+0 ", line);
    SCOPED_BY(diagnostics_free) diagnostic_list errors = {0};
    LIST_ADD(self->typed, (event_log){0});
    event_log *log = &self->typed.items[self->typed.count - 1];
    if (!event_log_parse(log, "the console", timed, strlen(timed), &errors)) {
        text_add(answer, errors.items->message);
        return false;
    }
    const log_case *only = log->cases.items;
    if (log->cases.count != 1 || only->steps.count != 1 ||
        only->steps.items->condition != ETS_NONE || only->steps.items->kind == STEP_DRAW) {
        text_add(answer, "type one play, such as `allies destroy gate`, or a condition");
        return false;
    }
    *play = *only->steps.items;
    int32_t now = present_time(self);
    play->ms = play->timing == TIME_RELATIVE ? later_by(now, play->ms) : play->ms;
    play->timing = TIME_ABSOLUTE;
    play->line = 0;
    play->source = NULL;
    if (play->ms < now) {
        text_printf(answer, "it is %s already; step back first", format_time(now).text);
    }
    return play->ms >= now;
}

bool add_play(debugger *self, const char *line, text_buffer *answer) {
    log_step play;
    if (!read_play(self, line, &play, answer)) {
        return false;
    }
    log_case *events = self->events;
    size_t place = place_for(self, play.ms);
    LIST_ADD(events->steps, play);
    log_step *added = events->steps.items + place;
    size_t later = events->steps.count - 1 - place;
    memmove(added + 1, added, later * sizeof *added);
    *added = play;
    if (later > 0 && added[1].timing == TIME_RELATIVE &&
        self->taken.items[place].entry != ETS_NONE) {
        added[1].timing = TIME_ABSOLUTE; /* so that it keeps its time */
        added[1].ms = self->taken.items[place].ms > play.ms ? self->taken.items[place].ms : play.ms;
    }
    bool was_at_end = self->cursor == end_of_round(self);
    record(self);
    const noted_problem *problem =
        FIND(each, self->problems, entry_of(&self->book, each->entry)->step == added);
    int32_t kind = problem ? entry_of(&self->book, problem->entry)->value : 0;
    bool is_made =
        !self->book.is_full && (problem ? kind == PROBLEM_WAIT_AHEAD || kind == PROBLEM_NEEDS_MAP
                                        : self->taken.items[place].entry != ETS_NONE);
    if (is_made) {
        text_printf(answer, "At %s: ", format_exact_time(play.ms).text);
        log_add_step(answer, added);
    } else {
        text_add(answer, problem ? problem->message : "the round is over by then; step back first");
        memmove(added, added + 1, later * sizeof *added);
        events->steps.count--;
        record(self);
    }
    go_to(self, was_at_end && !is_made ? end_of_round(self) : self->cursor);
    return is_made;
}
