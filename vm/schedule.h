/* Frames and turns. */
#ifndef VM_SCHEDULE_H
#define VM_SCHEDULE_H

#include "vm/machine.h"

/* The first frames come 100 ms apart; the regular ones count from 700, which is itself no frame. */
enum { ETS_LAST_START_UP_FRAME = 600, ETS_REGULAR_FRAMES_FROM = 700 };

int32_t ets_frame_at_or_after(const ets_vm *vm, int32_t time);

/* A span, rounded up to whole frames. */
int32_t ets_whole_frames(const ets_vm *vm, int32_t ms);

/* For a timer of the game's that sets itself again `period` after each tick: how long it is from
 * now to its first tick that is at least `ms` away. `first` is the frame of any tick before that.
 */
int32_t ets_time_to_tick(const ets_vm *vm, int32_t first, int32_t period, int32_t ms);

/* Call after any change to an entity's handler, move, timer or state. */
void ets_reschedule(ets_vm *vm, const ets_actor *actor);

/* Works out the order of turns, and when each is due, from the state alone. */
void ets_reorder(ets_vm *vm);

/* Sets an entity's one timer, in place of whatever it held. */
void ets_set_timer(ets_vm *vm, ets_actor *actor, ets_job job, int32_t delay);
void ets_clear_timer(ets_vm *vm, ets_actor *actor);
void ets_run_timer(ets_vm *vm, ets_actor *actor);

/* Hidden entities' timers stand still. */
bool ets_timer_runs(const ets_actor *actor);

#endif
