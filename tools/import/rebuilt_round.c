#include "tools/import/rebuilt_round.h"

/* What things cost, in the matcher's units of work. */
enum { SNAPSHOT_WORK = 20, REPLAY_WORK = 5000, MS_PER_WORK = 200 };
enum { MAX_OUTCOMES = 128 };

static draw_choice on_draw(void *user, const ets_draw *draw, int32_t *value) {
    rebuilt_round *self = user;
    if (self->is_replaying) {
        return DRAW_BY_SEED;
    }
    draw_slot *slot = &self->last_draw;
    *slot = (draw_slot){draw->ms, slot->ms == draw->ms ? slot->ordinal + 1 : 0,
                        (int32_t)draw->outcomes};
    self->has_drawn = true;
    if (draw->statement != ETS_NONE && (draw->only_zero_matters || draw->outcomes > MAX_OUTCOMES)) {
        matcher_leave_to_chance(self->marks, draw->statement);
    } else if (draw->outcomes <= MAX_OUTCOMES && self->draws_made.count < MAX_MARKS) {
        LIST_ADD(self->draws_made, *slot);
    }
    const draw_slot *fixed =
        FIND(each, *self->fixed_draws, each->ms == slot->ms && each->ordinal == slot->ordinal);
    *value = fixed ? fixed->value : *value;
    return fixed ? DRAW_CHOSEN : DRAW_BY_SEED;
}

/* An event log's draws are used up in order, so those before a fixed one are written too. */
static void add_draw_steps(rebuilt_round *self) {
    const draw_list *fixed = self->fixed_draws;
    for (size_t i = 0; i < fixed->count; i++) {
        const draw_slot *draw = &fixed->items[i];
        int next = i > 0 && draw[-1].ms == draw->ms ? draw[-1].ordinal + 1 : 0;
        for (; next <= draw->ordinal; next++) {
            insert_step(self, (log_step){.kind = STEP_DRAW,
                                         .ms = draw->ms,
                                         .number = next == draw->ordinal ? draw->value : 0});
        }
    }
}

/* The end of a pause decides the clock, so the countdown is counted back from that if it is known.
 */
static void add_pause_steps(rebuilt_round *self) {
    const logged_round *round = self->marks->round;
    int32_t countdown_ms = ETS_COUNTDOWN_MS + ets_vm_round(self->vm).frame_ms;
    FOR_EACH (pause, round->pauses) {
        bool has_end = pause->ended != ETS_NONE && !round->has_rough_pauses;
        int32_t unpause = has_end ? pause->ended - countdown_ms : pause->countdown;
        insert_step(self, (log_step){.kind = STEP_PAUSE, .ms = pause->began});
        if (pause->countdown != ETS_NONE) {
            insert_step(self, (log_step){.kind = STEP_UNPAUSE,
                                         .ms = unpause > pause->began ? unpause : pause->began});
        }
    }
    FOR_EACH (step, self->round.steps) {
        if (is_pause_step(step->kind)) {
            LIST_ADD(self->pause_steps, (round_step){step->kind, .ms = step->ms});
        }
    }
}

bool rebuilt_round_open(rebuilt_round *self, const loaded_map *loaded, matcher *marks,
                        const draw_list *fixed_draws, diagnostic_list *errors) {
    *self = (rebuilt_round){.marks = marks, .fixed_draws = fixed_draws, .last_draw.ms = ETS_NONE};
    if (!driver_open(&self->player, loaded, NULL, errors)) {
        return false;
    }
    self->vm = self->player.vm;
    driver_watch(&self->player, matcher_observer(marks));
    driver_watch(&self->player, (round_observer){self, .on_draw = on_draw});
    add_draw_steps(self);
    add_pause_steps(self);
    matcher_rewind(marks, (match_tally){0});
    marks->work += REPLAY_WORK;
    driver_start(&self->player);
    return true;
}

void rebuilt_round_close(rebuilt_round *self) {
    driver_close(&self->player);
    free(self->round.steps.items);
    free(self->pause_steps.items);
    free(self->draws_made.items);
    string_list_free(&self->remarks);
    pool_free(&self->words);
    *self = (rebuilt_round){0};
}

void rebuilt_round_advance(rebuilt_round *self, int32_t ms) {
    int32_t before = ets_vm_clock(self->vm);
    /* A pause comes after the plays of its time, and so only once that time is past. */
    FOR_EACH (step, self->pause_steps) {
        if (step->ms >= self->player.at.now && step->ms < ms) {
            driver_advance(&self->player, step->ms);
            driver_apply(&self->player, step);
        }
    }
    driver_advance(&self->player, ms);
    self->marks->work += (uint64_t)(ets_vm_clock(self->vm) - before) / MS_PER_WORK;
}

void save_point(rebuilt_round *self, import_point *saved) {
    driver_save(&self->player, &saved->round);
    *saved =
        (import_point){saved->round, self->marks->tally, self->last_draw, self->draws_made.count};
    self->marks->work += SNAPSHOT_WORK;
}

void return_to_point(rebuilt_round *self, const import_point *saved) {
    driver_restore(&self->player, &saved->round);
    matcher_rewind(self->marks, saved->tally);
    self->last_draw = saved->last_draw;
    self->draws_made.count = saved->draws_made;
    self->marks->work += SNAPSHOT_WORK;
}

static const char *keep(rebuilt_round *self, const char *word) {
    return word ? pool_text(&self->words, pool_add(&self->words, word)) : NULL;
}

bool step_for_move(rebuilt_round *self, const round_step *made, log_step *step) {
    *step = name_step(self->vm, made);
    step->ms = self->now;
    step->name = keep(self, step->name);
    step->argument = keep(self, step->argument);
    return step->name != NULL;
}

static bool comes_before(const log_step *step, const log_step *other) {
    return step->ms < other->ms ||
           (step->ms == other->ms && other->kind == STEP_PAUSE && !is_pause_step(step->kind));
}

size_t insert_step(rebuilt_round *self, log_step step) {
    step.condition = ETS_NONE;
    LIST_ADD(self->round.steps, step);
    log_step *steps = self->round.steps.items;
    size_t index = self->round.steps.count - 1;
    for (; index > 0 && comes_before(&step, &steps[index - 1]); index--) {
        steps[index] = steps[index - 1];
    }
    steps[index] = step;
    return index;
}

void remove_step(rebuilt_round *self, size_t index) {
    log_step *steps = self->round.steps.items;
    memmove(steps + index, steps + index + 1, (--self->round.steps.count - index) * sizeof *steps);
}

void remark_on(rebuilt_round *self, size_t index, char *remark) {
    log_step *step = &self->round.steps.items[index];
    if (step->line == 0) {
        LIST_ADD(self->remarks, remark);
        step->line = (int)self->remarks.count;
        return;
    }
    SCOPED char *earlier = self->remarks.items[step->line - 1];
    self->remarks.items[step->line - 1] = format_text("%s; %s", earlier, remark);
    free(remark);
}

void rebuilt_round_replay(rebuilt_round *self) {
    matcher_rewind(self->marks, (match_tally){0});
    self->is_replaying = true;
    replay_result result = replay_run(&self->player, &self->round, REPLAY_TO_TIME, self->now);
    self->is_replaying = false;
    self->refusals = result.problems[PROBLEM_REFUSED] + result.problems[PROBLEM_UNKNOWN_NAME];

    self->marks->work += REPLAY_WORK + (uint64_t)self->now / MS_PER_WORK;
}
