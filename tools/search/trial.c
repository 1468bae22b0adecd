#include "tools/search/trial.h"

#include "tools/base/times.h"

enum { LONGEST_REST_MS = 2000 /* that a play may have to sit out, unknown to the plan */ };

round_plan round_plan_copy(const round_plan *plan) {
    round_plan copy = {.end_ms = plan->end_ms};
    FOR_EACH (step, plan->steps) {
        LIST_ADD(copy.steps, *step);
    }
    FOR_EACH (wait, plan->waits) {
        LIST_ADD(copy.waits, *wait);
    }
    add_planned_draws(&copy.draws, plan->draws.items, plan->draws.count);
    return copy;
}

void put_plan_off(round_plan *plan, size_t first, int32_t ms) {
    int32_t from = first < plan->steps.count ? plan->steps.items[first].ms : plan->end_ms;
    for (size_t i = first; i < plan->steps.count; i++) {
        plan->steps.items[i].ms = later_by(plan->steps.items[i].ms, ms);
    }
    FOR_EACH (wait, plan->waits) {
        if (wait->from >= from) {
            *wait =
                (planned_wait){wait->entity, later_by(wait->from, ms), later_by(wait->until, ms)};
        }
    }
    plan->end_ms = later_by(plan->end_ms, ms);
}

void round_plan_free(round_plan *plan) {
    free(plan->steps.items);
    free(plan->draws.items);
    free(plan->waits.items);
    *plan = (round_plan){0};
}

static draw_choice on_draw(void *user, const ets_draw *draw, int32_t *value) {
    trial *self = user;
    *value = 0;
    if (self->past_draws) {
        *value = self->past_draws->value;
        return self->past_draws++->choice;
    }
    if (self->shared->loaded->config.zero_draws && !draw->is_choice) {
        return DRAW_BY_SEED;
    }
    if (take_planned_draw(&self->draws_left, draw, value)) {
        return DRAW_CHOSEN;
    }
    if (!ets_slice_has_draw(self->shared->slice, draw)) {
        return DRAW_NO_MATTER;
    }
    if (self->choices) {
        *value = choose_draw(self->choices, draw);
    } else if (draw->only_zero_matters && self->plan) {
        *value = FIND(wait, self->plan->waits,
                      wait->entity == draw->entity && wait->from < draw->ms &&
                          draw->ms < wait->until) != NULL;
    }
    return DRAW_CHOSEN;
}

void trial_open(trial *self, const referee_input *shared, bool *started, bool keeps_record) {
    *self = (trial){shared, referee_new(shared, started, keeps_record)};
    self->round = referee_driver(self->judge);
    self->round->keeps_log = keeps_record;
    self->vm = self->round->vm;
    referee_count_called_off(self->judge);
    driver_watch(self->round, (round_observer){self, .on_draw = on_draw});
}

void trial_close(trial *self) {
    referee_free(self->judge);
    free(self->draws_left.items);
}

static bool shows(trial *self, trial_aim aim, bool is_through) {
    return aim.shows && aim.shows(aim.user, self, is_through);
}

/* Frame by frame, so as to stop where the aim shows. Returns whether it does. */
static bool wait_until(trial *self, int32_t ms, trial_aim aim) {
    while (is_running(self->round) && self->round->at.now < ms) {
        int32_t next = ets_vm_next_activity(self->vm);
        driver_advance(self->round, next < ms ? next : ms);
        if (shows(self, aim, false)) {
            return true;
        }
    }
    return false;
}

static void play_the_past(trial *self, const driver *past) {
    self->past_draws = past->draws.items;
    referee_start(self->judge);
    FOR_EACH (step, past->steps) {
        driver_advance(self->round, step->ms);
        driver_apply(self->round, step);
    }
    driver_advance(self->round, past->at.now);
    self->past_draws = NULL;
}

static bool begin(trial *self, const round_plan *plan, trial_aim aim) {
    self->plan = plan;
    self->draws_left.count = 0;
    add_planned_draws(&self->draws_left, plan->draws.items, plan->draws.count);
    if (self->shared->past) {
        play_the_past(self, self->shared->past);
    } else {
        referee_start(self->judge);
        driver_advance(self->round, 0);
    }
    return shows(self, aim, false) || wait_until(self, ETS_FIRST_PLAY_MS, aim);
}

static bool make_step(trial *self, const round_step *step) {
    bool is_allowed = step->kind == STEP_PLAY ? referee_allows(self->judge, &step->play)
                                              : referee_allows_event(self->judge, step->handler);
    return is_running(self->round) && is_allowed && driver_apply(self->round, step);
}

static bool finish(trial *self, int32_t end_ms, trial_aim aim) {
    bool is_shown = wait_until(self, end_ms, aim) || shows(self, aim, true);
    self->plan = NULL;
    return is_shown;
}

bool trial_run(trial *self, const round_plan *plan, trial_aim aim) {
    if (begin(self, plan, aim)) {
        return true;
    }
    FOR_EACH (each, plan->steps) {
        if (wait_until(self, each->ms, aim)) {
            return true;
        }
        if (!make_step(self, &each->step)) {
            return false;
        }
        if (shows(self, aim, false)) {
            return true;
        }
    }
    return finish(self, plan->end_ms, aim);
}

/* Returns how much later than planned the step was made, or ETS_NEVER if it could not be. */
static int32_t make_when_possible(trial *self, const round_step *step) {
    int32_t frame_ms = ets_vm_round(self->vm).frame_ms;
    int32_t delay = 0;
    while (!make_step(self, step)) {
        delay += frame_ms;
        if (delay > LONGEST_REST_MS || !is_running(self->round)) {
            return ETS_NEVER;
        }
        driver_advance(self->round, later_by(self->round->at.now, frame_ms));
    }
    return delay;
}

bool trial_fit(trial *self, round_plan *plan, const ets_model *timeless, trial_aim aim) {
    bool is_shown = begin(self, plan, aim);
    int32_t delay = 0;
    size_t made = 0;
    for (size_t i = 0; !is_shown && i < plan->steps.count; i++) {
        plan_step next = plan->steps.items[i];
        int32_t due =
            next.clock == ETS_NONE ? ETS_NEVER : ets_model_due(timeless, self->vm, next.clock);
        if (due != ETS_NEVER) {
            due = due > self->round->at.now ? due : self->round->at.now + 1;
            delay = ets_vm_frame_time(self->vm, ets_vm_frame_number(self->vm, due)) - next.ms;
        }
        is_shown = wait_until(self, later_by(next.ms, delay), aim);
        if (is_shown || next.clock != ETS_NONE) {
            continue;
        }
        int32_t further = make_when_possible(self, &next.step);
        if (further == ETS_NEVER) {
            return false;
        }
        delay += further;
        next.ms = self->round->at.now;
        plan->steps.items[made++] = next;
        is_shown = shows(self, aim, false);
    }
    plan->steps.count = made;
    plan->end_ms = later_by(plan->end_ms, delay);
    return is_shown || finish(self, plan->end_ms, aim);
}
