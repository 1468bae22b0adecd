#include "tools/story/standings.h"

enum { MAX_STANDINGS = 10000 };

static void on_time_up(void *user, const ets_vm *vm, const ets_notice *notice) {
    (void)vm;
    standings *self = user;
    self->is_time_up |= notice->kind == ETS_NOTICE_TIME_UP;
}

static draw_choice on_draw(void *user, const ets_draw *draw, int32_t *value) {
    standings *self = user;
    self->has_drawn |= self->is_time_up && draw->outcomes > 1;
    *value = 0;
    return self->is_time_up ? DRAW_CHOSEN : DRAW_BY_SEED;
}

static standing try_limit(standings *self, int32_t ms) {
    size_t size = 0;
    self->is_time_up = self->has_drawn = false;
    driver_take_state(&self->copy, ets_vm_state(self->round->vm, &size));
    ets_vm_set_time_up(self->copy.vm, ms);
    int32_t frame = ets_vm_round(self->copy.vm).timelimit_ms;
    driver_advance(&self->copy, frame);
    ets_round end = ets_vm_round(self->copy.vm);
    standing_kind kind = end.phase == ETS_RUNNING      ? STANDING_GOES_ON
                         : self->has_drawn             ? STANDING_BY_CHANCE
                         : ets_vm_fault(self->copy.vm) ? STANDING_ERROR
                                                       : STANDING_ENDS;
    return kind == STANDING_ENDS ? (standing){frame, kind, end.winner, end.winner_statement}
                                 : (standing){frame, kind, ETS_NO_TEAM, ETS_NONE};
}

static void add_if_new(standings *self, standing next) {
    const standing *last = self->list.count > 0 ? &self->list.items[self->list.count - 1] : NULL;
    if (self->list.count >= MAX_STANDINGS) {
        next = (standing){next.ms, STANDING_UNKNOWN, ETS_NO_TEAM, ETS_NONE};
    }
    if (!last || last->kind != next.kind || last->winner != next.winner ||
        last->statement != next.statement) {
        LIST_ADD(self->list, next);
    }
}

/* The next frame stands for all the idle ones. The first busy one is tried beforehand, since it
 * is too late once it has run; a play that comes sooner takes that back. */
static void on_settled(void *user, int32_t ms, bool is_alarm) {
    (void)is_alarm;
    standings *self = user;
    self->is_stale = false;
    while (self->list.count > 0 && self->list.items[self->list.count - 1].ms > ms) {
        self->list.count--;
    }
    if (!is_running(self->round) || ms >= ETS_MAX_TIME) {
        return;
    }
    standing next = try_limit(self, ms + 1);
    add_if_new(self, next);
    int32_t busy = ets_vm_next_activity(self->round->vm);
    if (busy > next.ms && busy <= ETS_MAX_TIME) {
        add_if_new(self, try_limit(self, busy));
    }
}

static int32_t next_alarm(void *user) {
    const standings *self = user;
    return self->is_stale ? ets_vm_clock(self->round->vm) : ETS_NEVER;
}

void standings_note_step(standings *self) {
    self->is_stale = true;
}

void standings_open(standings *self, driver *round) {
    *self = (standings){.round = round};
    driver_open(&self->copy, round->loaded, NULL, NULL);
    driver_watch(&self->copy,
                 (round_observer){self, ETS_NOTICE_BIT(ETS_NOTICE_TIME_UP), on_time_up,
                                  .on_draw = round->loaded->config.zero_draws ? NULL : on_draw});
    round->judge = (round_judge){self, next_alarm, on_settled};
}

void standings_close(standings *self) {
    self->round->judge = (round_judge){0};
    driver_close(&self->copy);
    free(self->list.items);
}

standing standing_now(driver *round) {
    SCOPED_BY(standings_close) standings self;
    standings_open(&self, round);
    return try_limit(&self, ets_vm_clock(round->vm) + 1);
}
