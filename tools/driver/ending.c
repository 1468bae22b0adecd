/* Plays a round on to its end. Where the clock cannot end it, a silent look ahead from a checkpoint
 * finds how far it is worth going, so that a weather loop is not reported for ever. */
#include "tools/driver/replayer.h"

static bool clock_may_end(const ets_vm *vm) {
    ets_round round = ets_vm_round(vm);
    return round.timelimit_ms > round.ms && round.timelimit_ms <= ETS_MAX_TIME;
}

typedef struct {
    bool *has_run;   /* by statement */
    int32_t last_ms; /* at which one ran for the first time */
} novelties;

static void note_action(void *user, const ets_vm *vm, const ets_notice *notice) {
    (void)vm;
    novelties *seen = user;
    seen->last_ms = seen->has_run[notice->statement] ? seen->last_ms : notice->ms;
    seen->has_run[notice->statement] = true;
}

/* Returns the time to go on to. Unless it sets `endless`, the round is over by then, or the clock
 * may end it. */
static int32_t explore(replayer *self, const novelties *seen) {
    const ets_vm *vm = self->vm;
    int64_t horizon = (int64_t)ets_vm_clock(vm) + REPLAY_HORIZON_MS;

    while (ets_vm_phase(vm) == ETS_RUNNING && !clock_may_end(vm)) {
        int32_t next = ets_vm_next_activity(vm);
        if (next > ETS_MAX_TIME) {
            self->result.endless = ENDLESS_AT_REST;
            break;
        }
        if (next > horizon) {
            self->result.endless = ENDLESS_LOOPING;
            return seen->last_ms;
        }
        driver_advance(self->round, next);
    }
    return ets_vm_clock(vm);
}

static int32_t look_ahead(replayer *self) {
    SCOPED_BY(checkpoint_free) checkpoint present = {0};
    SCOPED bool *has_run = allocate((size_t)self->loaded->tree->statement_count, sizeof(bool));
    novelties seen = {has_run, ets_vm_clock(self->vm)};
    driver_save(self->round, &present);
    driver_listen_alone(self->round,
                        &(round_observer){&seen, ETS_NOTICE_BIT(ETS_NOTICE_ACTION), note_action});
    int32_t stop = explore(self, &seen);
    driver_restore(self->round, &present);
    driver_listen_alone(self->round, NULL);
    return stop;
}

void play_to_end(replayer *self) {
    const ets_vm *vm = self->vm;
    driver_advance(self->round, self->now);
    while (ets_vm_phase(vm) == ETS_RUNNING && self->result.endless == ENDLESS_NO) {
        driver_advance(self->round,
                       clock_may_end(vm) ? ets_vm_round(vm).timelimit_ms : look_ahead(self));
    }
}
