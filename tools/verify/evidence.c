/* Turns a plan into a finding: how wide its race is, and an event log that has been seen to show
 * it. */
#include "tools/base/times.h"
#include "tools/base/words.h"
#include "tools/driver/replay.h"
#include "tools/verify/verifier.h"

enum { WIDEST_RACE_MS = 120000, PLAYS_TRIED_FOR_A_RACE = 3 };

bool shows_violation(void *user, trial *round, bool is_through) {
    (void)is_through;
    return referee_find(round->judge, user);
}

/* ---- A race --------------------------------------------------------------------------------- */

typedef struct {
    trial *round;
    const round_plan *plan;
    trial_aim aim;
    size_t play; /* that is moved, with all that follows it */
    int32_t frame_ms;
    bool is_against_clock;
} race;

/* The last play may also come before others. */
static round_plan moved_plan(const race *self, int32_t frames) {
    round_plan moved = round_plan_copy(self->plan);
    put_plan_off(&moved, self->play, frames * self->frame_ms);
    moved.end_ms = frames > 0 ? moved.end_ms : self->plan->end_ms;
    for (plan_step *step = moved.steps.items + self->play;
         step > moved.steps.items && step[-1].ms > step->ms; step--) {
        plan_step earlier = *step;
        *step = step[-1];
        step[-1] = earlier;
    }
    return moved;
}

static bool shows_when_moved(const race *self, int32_t frames) {
    SCOPED_BY(round_plan_free) round_plan moved = moved_plan(self, frames);
    return trial_run(self->round, &moved, self->aim);
}

typedef struct {
    trial_aim aim;
    int32_t from, to;
} moved_limit;

static bool shows_with_moved_limit(void *user, trial *round, bool is_through) {
    const moved_limit *self = user;
    if (ets_vm_round(round->vm).timelimit_ms == self->from) {
        ets_vm_set_time_up(round->vm, self->to);
    }
    return self->aim.shows(self->aim.user, round, is_through);
}

/* Against the clock it is the limit that is moved, so that the plays keep in step with the map's
 * loops. */
static bool would_show(const race *self, int32_t frames) {
    if (!self->is_against_clock) {
        return shows_when_moved(self, frames);
    }
    round_plan longer = *self->plan;
    moved_limit limit = {self->aim, longer.end_ms, longer.end_ms - frames * self->frame_ms};
    longer.end_ms = limit.to > limit.from ? limit.to : limit.from;
    return trial_run(self->round, &longer, (trial_aim){shows_with_moved_limit, &limit});
}

/* How many frames, up to `most`, the play can be moved one way before the fault is gone. */
static int32_t find_edge(const race *self, int direction, int32_t most) {
    int32_t good = 0;
    int32_t bad = 1;
    for (; good < most && would_show(self, direction * bad);
         bad = 4 * bad < most ? 4 * bad : most) {
        good = bad;
    }
    while (bad - good > 1) {
        int32_t middle = (good + bad) / 2;
        *(would_show(self, direction * middle) ? &good : &bad) = middle;
    }
    return good;
}

/* Gives the time in which a play must come, or 0 if it may come as early or as late as it likes;
 * and moves it to about the middle of that. */
static int32_t center_play(race *self, round_plan *plan, int32_t widest) {
    int32_t ms = plan->steps.items[self->play].ms;
    bool is_last = self->play + 1 == plan->steps.count;
    int32_t previous =
        self->play > 0 && !is_last ? plan->steps.items[self->play - 1].ms : ETS_FIRST_PLAY_MS;
    int32_t room = (ms - previous) / self->frame_ms;
    int32_t later = find_edge(self, 1, widest);
    int32_t earlier = later < widest ? find_edge(self, -1, room < widest ? room : widest) : widest;
    if (earlier == widest) {
        return 0;
    }
    int32_t width = (earlier + later + 1) * self->frame_ms;
    int32_t unit = width > 1000 ? 1000 : width > 100 ? 100 : 1;
    int32_t middle = (ms + (later - earlier) * self->frame_ms / 2 + unit / 2) / unit * unit;
    int32_t frames = (middle - ms) / self->frame_ms;
    if (frames != 0 && shows_when_moved(self, frames)) {
        round_plan moved = moved_plan(self, frames);
        round_plan_free(plan);
        *plan = moved;
    }
    return width;
}

/* The window of a race is that of one of its last plays, or of them all if it is against the clock.
 * Otherwise, that each play must come before the time limit makes no race. */
static int32_t measure_race(verifier *self, round_plan *plan, trial_aim aim, fault_kind kind) {
    bool is_against_clock = kind == FAULT_WRONG_WINNER;
    race trying = {&self->found.round,
                   plan,
                   aim,
                   is_against_clock && plan->steps.count > 0 ? 1 : plan->steps.count,
                   self->found.rules.frame_ms,
                   is_against_clock};
    int32_t limit = self->settled.timelimit_ms;
    int32_t room = is_against_clock || limit <= plan->end_ms ? ETS_NEVER : limit - plan->end_ms;
    int32_t widest = (room < WIDEST_RACE_MS ? room - 1 : WIDEST_RACE_MS) / trying.frame_ms;
    int32_t width = 0;
    for (int tries = 0; width == 0 && trying.play > 0 && tries < PLAYS_TRIED_FOR_A_RACE &&
                        search_may_go_on(&self->found);
         tries++) {
        trying.play--;
        width = center_play(&trying, plan, widest);
    }
    return self->found.stop == GOES_ON ? width : 0;
}

/* ---- A log ---------------------------------------------------------------------------------- */

static bool write_log(trial *recorder, text_buffer *log) {
    text_add(log, "");
    return driver_write_log(recorder->round, log);
}

/* Whether the log's text, replayed as `run` would, brings the round to where the recorder's is. */
static bool replays_alike(verifier *self, const text_buffer *text) {
    model *rules = &self->found.rules;
    SCOPED_BY(event_log_free) event_log log = {0};
    SCOPED_BY(driver_close) driver plain = {0};
    if (!event_log_parse(&log, "-", text->bytes, text->length, NULL)) {
        return false;
    }
    driver_open(&plain, self->shared->loaded, NULL, NULL);
    replay_result result =
        replay_run(&plain, log.cases.items, REPLAY_TO_TIME, self->recorder.round->at.now);
    bool is_alike = result.problems[PROBLEM_REFUSED] + result.problems[PROBLEM_UNKNOWN_NAME] == 0;
    for (int variable = 0; is_alike && variable < rules->vm_variables; variable++) {
        uint64_t values[2][ETS_MAX_VALUE_SIZE / sizeof(uint64_t)];
        ets_model_read(rules->timeless, plain.vm, variable, values[0]);
        ets_model_read(rules->timeless, self->recorder.vm, variable, values[1]);
        is_alike = memcmp(values[0], values[1], rules->variables.items[variable].size) == 0;
    }
    return is_alike;
}

bool add_finding(verifier *self, const round_plan *plan, trial_aim aim, violation fault) {
    SCOPED text_buffer log = {0};
    if (!self->recorder.judge) {
        trial_open(&self->recorder, self->shared, NULL, true);
    }
    if (!trial_run(&self->recorder, plan, aim) || !write_log(&self->recorder, &log) ||
        !replays_alike(self, &log)) {
        return false;
    }
    const violation *recorded = referee_find(self->recorder.judge, &fault);
    fault.ms = ets_vm_clock(self->recorder.vm);
    fault = recorded && fault.skipped == ETS_NONE ? *recorded : fault;
    if (FIND(each, self->result->findings, same_fault(&each->fault, &fault))) {
        return true;
    }
    finding found = describe_violation(self->recorder.judge, &fault);
    found.events = text_take(&log);
    LIST_ADD(self->result->findings, found);
    return true;
}

void add_finding_without_log(verifier *self, violation fault) {
    if (is_worth_asking(self, &fault)) {
        LIST_ADD(self->result->findings, describe_violation(self->found.round.judge, &fault));
    }
}

answer seek_fault(verifier *self, space *in, const question *asked, violation fault,
                  culprit_finder *name_culprit) {
    SCOPED_BY(round_plan_free) round_plan plan = {0};
    answer found = ask(in, asked, &plan);
    trial_aim aim = {asked->shows, asked->user};
    if (found == IS_SHOWN && fault.kind == FAULT_WRONG_WINNER) {
        plan.end_ms = ets_vm_clock(self->found.round.vm);
    }
    int32_t window_ms = found == IS_SHOWN ? measure_race(self, &plan, aim, fault.kind) : 0;
    size_t known = self->result->findings.count;
    if (found == IS_SHOWN && name_culprit) {
        name_culprit(self, &plan, &fault);
    }
    if (found == IS_SHOWN && !add_finding(self, &plan, aim, fault)) {
        found = IS_OPEN;
    }
    if (self->result->findings.count > known) {
        self->result->findings.items[known].window_ms = window_ms;
    }
    if (found == IS_OPEN) {
        add_doubt(self, &fault);
    }
    return found;
}

/* ---- Endings as tests ----------------------------------------------------------------------- */

void add_ways_as_cases(const referee_input *shared, const search_result *result, text_buffer *log) {
    SCOPED_BY(trial_close) trial recorder = {0};
    trial_open(&recorder, shared, NULL, true);
    FOR_EACH (way, result->ways) {
        const round_ending *ending = &way->ending;
        SCOPED text_buffer events = {0};
        trial_run(&recorder, &way->plan, (trial_aim){0});
        /* A way through a fault would fail once that is mended. */
        if (referee_violations(recorder.judge)->count > 0 || !write_log(&recorder, &events)) {
            continue;
        }
        text_printf(log,
                    ending->winner == ETS_NO_TEAM ? "\ncase \"A draw%.0s" : "\ncase \"The %s win",
                    team_title(ending->winner));
        text_add(log, ending->by_clock ? " when time is up" : "");
        if (ending->statement != ETS_NONE) {
            text_printf(log, " at line %d",
                        statement_line(shared->loaded->script, ending->statement));
        }
        text_printf(log, "\"\n%send expect winner %s and ended by %s\n", events.bytes,
                    team_word(ending->winner), phase_word(ets_vm_phase(recorder.vm)));
    }
}
