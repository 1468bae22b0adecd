/* The rules of the round: its settings, its clock and its end. */
#ifndef VM_ROUND_H
#define VM_ROUND_H

#include "vm/machine.h"

/* The first ms at which a time limit has passed, or ETS_NEVER. */
int32_t ets_limit_in_ms(float minutes);

void ets_begin_round(ets_vm *vm);

static inline bool ets_timelimit_has_changed(const ets_state *state) {
    return state->timelimit != state->timelimit_seen;
}

/* The rare halves of the two functions below. */
void ets_take_new_timelimit(ets_vm *vm);
void ets_settle_round(ets_vm *vm);

/* A change to the time limit counts from the next frame. */
static inline void ets_reread_timelimit(ets_vm *vm) {
    if (ets_timelimit_has_changed(vm->state)) {
        ets_take_new_timelimit(vm);
    }
}

/* Ends the round if its time is up. The game does this at the end of each frame, and also in the
 * middle of whatever earns a player points. */
static inline void ets_check_round(ets_vm *vm) {
    ets_note_look(vm, ETS_LOOK_AT_CLOCK, 0);
    if (vm->state->now >= ets_min(vm->state->wiped_out_at, vm->state->time_is_up_at)) {
        ets_settle_round(vm);
    }
}

/* When that check would next do anything, or ETS_NEVER. It may be in the past. */
int32_t ets_round_due_time(const ets_vm *vm);

#endif
