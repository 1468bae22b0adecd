#include "tools/simulate/bot_round.h"

static void on_first_start(void *user, const ets_vm *vm, const ets_notice *notice) {
    (void)vm;
    bot_round *self = user;
    self->news_at = notice->ms;
    self->changes++;
}

static void on_first_start_aside(void *user, const ets_vm *vm, const ets_notice *notice) {
    (void)vm;
    (void)notice;
    ((bot_round *)user)->news_aside++;
}

void bot_round_open(bot_round *self, const referee_input *shared, bool blames_lines) {
    int handlers = shared->loaded->tree->handler_count;
    *self =
        (bot_round){.handler_count = handlers, .started = allocate((size_t)handlers, sizeof(bool))};
    self->judge = referee_new(shared, self->started, blames_lines);
    self->round = referee_driver(self->judge);
    self->round->keeps_steps = true;
    self->vm = self->round->vm;
    self->started_aside = allocate((size_t)handlers, sizeof(bool));
    driver_open(&self->side, shared->loaded, self->started_aside, NULL);
    driver_watch(self->round,
                 (round_observer){self, ETS_NOTICE_BIT(ETS_NOTICE_FIRST_START), on_first_start});
    driver_watch(&self->side, (round_observer){self, ETS_NOTICE_BIT(ETS_NOTICE_FIRST_START),
                                               on_first_start_aside});
}

void bot_round_close(bot_round *self) {
    referee_free(self->judge);
    finding_free(&self->found);
    driver_close(&self->side);
    free(self->started_aside);
    free(self->started);
}

void bot_round_start(bot_round *self, uint64_t seed) {
    memset(self->started, 0, (size_t)self->handler_count * sizeof *self->started);
    finding_free(&self->found);
    self->news_at = self->changes = self->tries = 0;
    ets_vm_reseed(self->round->vm, seed);
    referee_start(self->judge);
}

/* A violation must be put into words before the round moves on. */
static bool has_found(bot_round *self) {
    const violation *fault =
        self->sought && !self->found.title ? referee_find(self->judge, self->sought) : NULL;
    if (fault) {
        self->found = describe_violation(self->judge, fault);
    }
    return self->found.title != NULL;
}

bool bot_round_advance(bot_round *self, int32_t ms) {
    while (self->sought && !has_found(self) && ets_vm_next_activity(self->vm) < ms) {
        driver_advance(self->round, ets_vm_next_activity(self->vm));
    }
    if (!self->found.title) {
        driver_advance(self->round, ms);
    }
    return !has_found(self) && ets_vm_phase(self->vm) == ETS_RUNNING;
}

void bot_round_give_up(bot_round *self) {
    referee_give_up(self->judge);
    has_found(self);
}

static bool rules_allow(const bot_round *self, const round_step *step) {
    if (step->kind != STEP_EVENT) {
        return step->kind != STEP_PLAY || referee_allows(self->judge, &step->play);
    }
    ets_entity facts = ets_vm_entity(self->vm, step->play.entity);
    return is_running(self->round) && facts.live &&
           facts.block == self->round->loaded->tree->handlers[step->handler].block &&
           referee_allows_event(self->judge, step->handler);
}

bool bot_round_allows(const bot_round *self, round_step step) {
    return (step.kind != STEP_PLAY || ets_vm_can_play(self->vm, &step.play, NULL)) &&
           rules_allow(self, &step);
}

/* Counts the handlers that would have started a little later, with a step or without one. */
static int started_soon(bot_round *self, const round_step *step) {
    enum { SOON_MS = 3000 };
    size_t size = 0;
    driver_take_state(&self->side, ets_vm_state(self->vm, &size));
    self->side.at = self->round->at;
    driver_forget_draws(&self->side);
    memcpy(self->started_aside, self->started, (size_t)self->handler_count * sizeof(bool));
    self->news_aside = 0;
    self->tries++;
    if (step) {
        driver_apply(&self->side, step);
    }
    driver_advance(&self->side, self->round->at.now + SOON_MS);
    return self->news_aside;
}

bool bot_round_would_bring_news(bot_round *self, round_step step) {
    int count = started_soon(self, &step);
    return count > 0 && count > started_soon(self, NULL);
}

bool bot_round_apply(bot_round *self, round_step step) {
    self->changes += step.kind == STEP_PLAY && step.play.verb != ETS_ENTER;
    return rules_allow(self, &step) && driver_apply(self->round, &step);
}
