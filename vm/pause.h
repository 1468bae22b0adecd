/* Pauses. The server's clock and the scripts run on, and in each paused frame the game puts off
 * timers, movers and the time limit by the frame's length. */
#ifndef VM_PAUSE_H
#define VM_PAUSE_H

#include "vm/classes.h"

static inline bool ets_pause_holds_move(const ets_actor *actor) {
    return actor->state == ETS_STATE_DEFAULT &&
           (ets_class_of(actor)->traits & (ETS_IS_MOVER | ETS_IS_ITEM));
}

/* The parts of a paused frame, in order. */
void ets_begin_paused_frame(ets_vm *vm, int32_t length);
void ets_hold_actor(ets_vm *vm, ets_actor *actor, int32_t length);
void ets_hold_items(ets_vm *vm, int32_t length);
void ets_end_paused_frame(ets_vm *vm);

#endif
