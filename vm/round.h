/* The rules of the round: its settings, its clock and its end. */
#ifndef VM_ROUND_H
#define VM_ROUND_H

#include "vm/machine.h"

/* The first ms at which a time limit has passed, or ETS_NEVER. */
int32_t ets_limit_in_ms(float minutes);

void ets_begin_round(ets_vm *vm);

/* A change to the time limit counts from the next frame. */
void ets_reread_timelimit(ets_vm *vm);

/* Ends the round if its time is up. The game does this at the end of each frame, and also in the
 * middle of whatever earns a player points. */
void ets_check_round(ets_vm *vm);

/* When that check would next do anything, or ETS_NEVER. It may be in the past. */
int32_t ets_round_due_time(const ets_vm *vm);

#endif
