/* Takes a case's steps in order, running the VM up to each one's time. Escorts go on in the
 * background meanwhile, with a touch after every frame. */
#include "tools/base/times.h"
#include "tools/driver/replayer.h"
#include "tools/events/names.h"

const char *problem_code(problem_kind kind) {
    static const char *const codes[] = {
        [PROBLEM_UNKNOWN_NAME] = "unknown-name",
        [PROBLEM_REFUSED] = "refused-play",
        [PROBLEM_EXPECTATION] = "failed-expectation",
        [PROBLEM_TIMING] = "missed-time",
        [PROBLEM_TOO_LATE] = "too-late",
        [PROBLEM_WAIT_AHEAD] = "wait-ahead",
        [PROBLEM_NEEDS_MAP] = "play-needs-map",
    };
    return codes[kind];
}

bool fails_a_test(problem_kind kind, const log_step *step) {
    return kind == PROBLEM_UNKNOWN_NAME || kind == PROBLEM_EXPECTATION || kind == PROBLEM_TIMING ||
           (kind == PROBLEM_REFUSED && !step->expects_refusal);
}

char *problem_message(const replay_problem *problem) {
    return format_text("%s%s", problem->kind == PROBLEM_REFUSED ? "refused: " : "",
                       problem->said.message);
}

/* ---- Telling observers ---------------------------------------------------------------------- */

#define TELL_OBSERVERS(self, callback, ...)                                             \
    for (size_t i = 0; i < (self)->round->observer_count; i++) {                        \
        const round_observer *each = &(self)->round->observers[i];                      \
        each->callback ? each->callback(each->user, (self)->vm, __VA_ARGS__) : (void)0; \
    }

void report_problem(replayer *self, problem_kind kind, const log_step *step, const char *format,
                    ...) {
    SCOPED text_buffer message = {0};
    TEXT_ADD_FORMATTED(&message, format);
    self->result.problems[kind] += !(kind == PROBLEM_REFUSED && step->expects_refusal);
    replay_problem problem = {kind,
                              step,
                              {kind == PROBLEM_EXPECTATION ? ETS_ERROR : ETS_WARNING,
                               problem_code(kind), message.bytes,
                               place_of_step(self->events, step)},
                              self->now,
                              self->refused,
                              self->refusal};
    TELL_OBSERVERS(self, on_problem, &problem);
}

void report_step(const replayer *self, const log_step *step, int entity) {
    TELL_OBSERVERS(self, on_step, step, entity);
}

static void on_notice(void *user, const ets_vm *vm, const ets_notice *notice) {
    (void)vm;
    const replayer *self = user;
    conditions_note(&self->events->conditions, self->memory, notice, NULL);
}

static void on_apply(void *user, const ets_vm *vm, const round_step *step) {
    (void)vm;
    const replayer *self = user;
    if (step->kind == STEP_PLAY) {
        conditions_note(&self->events->conditions, self->memory, NULL, &step->play);
    }
}

/* ---- Conditions ----------------------------------------------------------------------------- */

static const condition_set *conditions_of(const replayer *self) {
    return &self->events->conditions;
}

static bool is_resolved(const replayer *self, const log_step *step) {
    return step->condition == ETS_NONE ||
           conditions_of(self)->nodes.items[step->condition].resolved;
}

static bool holds(const replayer *self, const log_step *step) {
    return condition_value(conditions_of(self), step->condition, self->vm, self->memory) != 0;
}

/* The names are those of a started VM, but happenings count from before the start. So a case with
 * conditions starts twice, the first time in silence. */
static void resolve_conditions(replayer *self) {
    log_case *round = self->events;
    driver_listen_alone(self->round, &(round_observer){0});
    driver_start(self->round);
    bool loads = ets_vm_phase(self->vm) != ETS_FAULTED;
    SCOPED LIST(const log_step *) left = {0};
    FOR_EACH (step, round->steps) {
        SCOPED text_buffer error = {0};
        if (step->condition != ETS_NONE &&
            !condition_resolve(&round->conditions, step->condition, self->loaded, self->vm,
                               &error) &&
            loads) {
            LIST_ADD(left, step);
        }
    }
    if (left.count > 0) {
        driver_advance(self->round, ETS_FIRST_PLAY_MS); /* a gun appears only as the map starts */
    }
    FOR_EACH (step, left) {
        SCOPED text_buffer error = {0};
        if (!condition_resolve(&round->conditions, (*step)->condition, self->loaded, self->vm,
                               &error)) {
            report_problem(self, PROBLEM_UNKNOWN_NAME, *step, "%s", error.bytes);
        }
    }
    driver_listen_alone(self->round, NULL);
}

int read_condition_for(driver *round, condition_set *set, const char *text, text_buffer *error) {
    int condition = condition_parse(set, &text, error);
    text += strspn(text, " \t");
    if (condition == ETS_NONE || *text) {
        if (condition != ETS_NONE) {
            text_printf(error, "the condition cannot go on with `%s`", text);
        }
        return ETS_NONE;
    }
    bool is_known = false;
    driver_listen_alone(round, &(round_observer){0});
    driver_start(round);
    for (int tries = 0; tries < 2 && !is_known; tries++) {
        is_known = condition_resolve(set, condition, round->loaded, round->vm, text_clear(error));
        driver_advance(round, is_known ? ETS_NONE : ETS_FIRST_PLAY_MS);
    }
    driver_listen_alone(round, NULL);
    return is_known ? condition : ETS_NONE;
}

static void report_unmet(replayer *self, problem_kind kind, const log_step *step,
                         const char *opening) {
    SCOPED text_buffer actual = {0};
    condition_describe_actual(conditions_of(self), step->condition, self->vm, self->memory,
                              &actual);
    report_problem(self, kind, step, "%s `%s`, but %s", opening, step->condition_text,
                   actual.bytes);
}

static bool reads_fault(const condition_set *set, int condition) {
    if (condition == ETS_NONE) {
        return false;
    }
    const condition_node *node = &set->nodes.items[condition];
    return (node->kind == CONDITION_PHASE && node->number == ETS_FAULTED) ||
           reads_fault(set, node->left) || reads_fault(set, node->right);
}

static void test_expectation(replayer *self, const log_step *step) {
    replay_result *result = &self->result;
    if (ets_vm_phase(self->vm) == ETS_FAULTED && !result->fault_expected) {
        /* After a fault that nobody expected, other failures would only hide the cause. */
        result->fault_expected = !is_past_limit(self->vm) &&
                                 reads_fault(conditions_of(self), step->condition) &&
                                 holds(self, step);
        if (!result->fault_expected) {
            return;
        }
    }
    result->expectations++;
    if (!holds(self, step)) {
        report_unmet(self, PROBLEM_EXPECTATION, step, "expected");
    } else if (step->timing == TIME_END && is_running(self->round) &&
               condition_reads(conditions_of(self), step->condition, CONDITION_WINNER) &&
               !condition_reads(conditions_of(self), step->condition, CONDITION_PHASE)) {
        report_problem(self, PROBLEM_EXPECTATION, step,
                       "expected `%s` at the end, but the round does not end",
                       step->condition_text);
    } else {
        report_step(self, step, ETS_NONE);
    }
}

/* ---- Escorts and waits ---------------------------------------------------------------------- */

static void finish_ongoing(replayer *self, const ongoing_step *ongoing, bool in_vain) {
    log_step *step = self->events->steps.items + (ongoing->step - self->events->steps.items);
    step->over_ms = ets_vm_clock(self->vm);
    if (ets_vm_phase(self->vm) == ETS_FAULTED) {
        return;
    }
    if (step->kind == STEP_ESCORT && !ongoing->touched && (in_vain || !step->condition_text)) {
        report_refusal(self, step);
    } else if (in_vain) {
        SCOPED char *opening = format_text("waited until %s%s for",
                                           is_running(self->round) ? "" : "the round ended at ",
                                           format_time(ets_vm_clock(self->vm)).text);
        report_unmet(self, PROBLEM_TIMING, step, opening);
    } else if (is_running(self->round)) {
        TELL_OBSERVERS(self, on_step_end, step);
    }
}

/* Gives an escort or a wait its turn at `ms`, and tells whether it goes on. */
static bool take_turn(replayer *self, ongoing_step *ongoing, int32_t ms) {
    const log_step *step = ongoing->step;
    bool has_goal = step->condition != ETS_NONE;
    bool reached = has_goal && holds(self, step);
    if (!reached && ms < ongoing->deadline && is_running(self->round)) {
        ongoing->touched |= step->kind == STEP_ESCORT && try_play(self, step);
        reached = has_goal && holds(self, step);
        if (!reached && is_running(self->round)) {
            return true;
        }
    }
    finish_ongoing(self, ongoing, has_goal && !reached);
    return false;
}

static bool is_ongoing(const replayer *self, const log_step *step) {
    size_t count = self->ongoing.count;
    return count > 0 && self->ongoing.items[count - 1].step == step;
}

/* Runs a frame and lets each ongoing step take its turn, unless that would pass `ms`. */
static bool run_ongoing(replayer *self, int32_t ms) {
    int32_t next = later_by(self->last_touch, ets_vm_round(self->vm).frame_ms);
    if (next > ms) {
        return false;
    }
    self->last_touch = next;
    driver_advance(self->round, next);
    LIST_KEEP(each, self->ongoing, take_turn(self, each, next));
    return true;
}

static void advance_to(replayer *self, int32_t ms) {
    while (self->ongoing.count > 0 && run_ongoing(self, ms)) {
    }
    driver_advance(self->round, ms);
}

/* Runs on until the latest escort or wait is over. Fails if the replay's limit comes first. */
static bool see_out(replayer *self, const log_step *step) {
    int32_t deadline =
        is_ongoing(self, step) ? self->ongoing.items[self->ongoing.count - 1].deadline : self->now;
    while (is_ongoing(self, step)) {
        if (!run_ongoing(self, self->limit)) {
            return false;
        }
        int32_t reached = self->last_touch < deadline ? self->last_touch : deadline;
        self->now = reached > self->now ? reached : self->now;
    }
    return true;
}

static void begin_ongoing(replayer *self, const log_step *step) {
    int entity = ETS_NONE;
    if (step->kind == STEP_ESCORT) {
        entity = ets_vm_find_playable(self->vm, ETS_ENTER, spelt_as_in(self->loaded, step->name));
        if (entity == ETS_NONE) {
            report_refusal(self, step);
            return;
        }
    }
    if (self->ongoing.count == MAX_ESCORTS_AT_ONCE) {
        report_problem(self, PROBLEM_TIMING, step, "at most %d escorts can go on at once",
                       MAX_ESCORTS_AT_ONCE);
        return;
    }
    report_step(self, step, entity);
    int32_t duration = step->condition == ETS_NONE ? step->number : REPLAY_HORIZON_MS;
    ongoing_step ongoing = {step, later_by(self->now, duration), false};
    if (self->ongoing.count == 0) {
        self->last_touch = self->now;
    }
    if (take_turn(self, &ongoing, self->now)) {
        LIST_ADD(self->ongoing, ongoing);
    }
}

/* ---- Steps ---------------------------------------------------------------------------------- */

static void tell_of_survivors(replayer *self, const log_step *step) {
    if (ets_vm_round(self->vm).gametype != ETS_GAMETYPE_LAST_MAN_STANDING) {
        report_problem(self, PROBLEM_TIMING, step,
                       "this counts only in Last Man Standing; put `set g_gametype 5` at the top");
        return;
    }
    report_step(self, step, ETS_NONE);
    driver_apply(self->round, &(round_step){step->kind,
                                            {step->team},
                                            .survivors = {step->survivors[0], step->survivors[1]}});
}

static void pass_over(replayer *self, const log_step *step) {
    bool faulted = ets_vm_phase(self->vm) == ETS_FAULTED;
    if (step->expects_refusal) {
        self->result.expectations += !faulted;
    } else if (step->kind == STEP_WAIT && !faulted) {
        finish_ongoing(self, &(ongoing_step){.step = step}, !holds(self, step));
    } else if (!self->told_too_late && !faulted) {
        self->told_too_late = true;
        report_problem(self, PROBLEM_TOO_LATE, step,
                       "the round ended at %s, so nothing happens from this line on",
                       format_time(ets_vm_clock(self->vm)).text);
    }
}

static void carry_out(replayer *self, const log_step *step) {
    if (!is_resolved(self, step)) {
        return;
    }
    if (step->kind == STEP_EXPECT) {
        test_expectation(self, step);
    } else if (!is_running(self->round)) {
        pass_over(self, step);
    } else if (step->kind == STEP_EVENT) {
        deliver_event(self, step);
    } else if (step->kind == STEP_PLAY) {
        deliver_play(self, step);
    } else if (is_pause_step(step->kind)) {
        deliver_pause(self, step);
    } else if (step->kind == STEP_ESCORT || step->kind == STEP_WAIT) {
        begin_ongoing(self, step);
    } else {
        tell_of_survivors(self, step);
    }
}

/* Fails if the step lies past the replay's limit. */
static bool take_timed_step(replayer *self, log_step *step, const log_step *previous) {
    bool relative = step->timing == TIME_RELATIVE;
    if (previous && (relative || previous->kind == STEP_WAIT) && !see_out(self, previous)) {
        return false;
    }
    int32_t ms = relative ? later_by(self->now, step->ms) : step->ms;
    if (ms < self->now && is_running(self->round)) {
        report_problem(self, PROBLEM_TIMING, step,
                       "the lines before this one end at %s, which is after its time; give it a "
                       "time with `+`, such as +5s",
                       format_time(self->now).text);
    }
    if (ms > self->limit) {
        return false;
    }
    self->now = step->played_ms = ms > self->now ? ms : self->now;
    if (step->kind != STEP_DRAW) {
        advance_to(self, self->now);
        carry_out(self, step);
        return true;
    }
    /* The frame at the draw's own time must find it waiting. */
    if (self->now > 0) {
        advance_to(self, self->now - 1);
    }
    driver_apply(self->round, &(round_step){STEP_DRAW, .number = step->number});
    return true;
}

/* Draws at the very start are for the entities' spawning. Returns how many steps they are. */
static size_t queue_first_draws(replayer *self) {
    const log_case *round = self->events;
    size_t count = 0;
    for (; count < round->steps.count; count++) {
        const log_step *step = &round->steps.items[count];
        if (step->kind != STEP_DRAW || step->ms > 0) {
            break;
        }
        driver_apply(self->round, &(round_step){STEP_DRAW, .number = step->number});
    }
    return count;
}

static void take_steps(replayer *self, size_t next, replay_extent extent) {
    log_step *steps = self->events->steps.items;
    size_t count = self->events->steps.count;
    for (size_t i = 0; i < count; i++) {
        steps[i].played_ms = i < next ? 0 : ETS_NEVER;
        steps[i].over_ms = ETS_NEVER;
    }
    while (next < count && steps[next].timing != TIME_END &&
           take_timed_step(self, &steps[next], next ? &steps[next - 1] : NULL)) {
        next++;
    }
    while (self->ongoing.count > 0 &&
           see_out(self, self->ongoing.items[self->ongoing.count - 1].step)) {
    }
    if (extent == REPLAY_TO_TIME) {
        advance_to(self, self->limit);
    } else if (extent == REPLAY_TO_END || next < count) {
        play_to_end(self);
    } else {
        advance_to(self, self->now);
    }
    for (; next < count && (extent != REPLAY_TO_TIME || !is_running(self->round)); next++) {
        if (steps[next].timing == TIME_END) {
            carry_out(self, &steps[next]);
        }
    }
}

replay_result replay_run(driver *round, log_case *events, replay_extent extent, int32_t until) {
    const condition_set *conditions = &events->conditions;
    SCOPED uint8_t *memory = allocate(conditions_memory_size(conditions) + 1, 1);
    replayer self = {round,
                     round->loaded,
                     round->vm,
                     events,
                     {round->vm},
                     memory,
                     .limit = extent == REPLAY_TO_TIME ? until : ETS_MAX_TIME};
    driver_watch(round, (round_observer){&self, conditions_notices(conditions), on_notice,
                                         conditions->remembered.count > 0 ? on_apply : NULL});
    size_t first_step = queue_first_draws(&self);
    if (conditions->nodes.count > 0) {
        resolve_conditions(&self);
    }
    pause_watch *watch = has_pause(events) ? pause_watch_begin(&self) : NULL;
    driver_start(round);
    take_steps(&self, first_step, extent);
    if (watch) {
        pause_watch_end(watch);
    }
    driver_drop_last_observer(round);
    driver_forget_draws(round);
    free(self.ongoing.items);
    free(self.told_idle.items);
    return self.result;
}

void replay_look_up_names(driver *round, log_case *events) {
    replayer self = {round, round->loaded, round->vm, events};
    resolve_conditions(&self);
    driver_start(round);
    driver_advance(round, ETS_FIRST_PLAY_MS);
    FOR_EACH (step, events->steps) {
        look_up_names(&self, step);
    }
}
