/* Moves. Nothing collides, so a position matters only for how long the next move takes. */
#ifndef VM_MOTION_H
#define VM_MOTION_H

#include "vm/interpreter.h"

static inline int32_t ets_move_end(const ets_actor *actor) {
    return ets_later(actor->motion.start, actor->motion.ms);
}

/* A move that has run its time still counts until something ends it. */
static inline bool ets_is_in_motion(const ets_actor *actor) {
    return actor->motion.course != ETS_AT_REST || actor->motion.turn_end != 0 ||
           ets_has(actor, ETS_TURNS_EVENLY);
}

static inline void ets_end_turn(ets_actor *actor) {
    actor->motion.turn_end = 0;
    ets_mark(actor, ETS_TURNS_EVENLY, false);
}

/* Ends the entity's move, and clears its background mark, if the move's time is up. */
bool ets_try_arrival(ets_vm *vm, ets_actor *actor);

/* A move that may not begin is held up by another, or is already under way, and awaits its end. */
bool ets_move_may_begin(const ets_act *act);
ets_outcome ets_await_move(const ets_act *act);

void ets_position_of(const ets_vm *vm, const ets_actor *actor, float position[3]);
void ets_rest_at(ets_vm *vm, ets_actor *actor, const float position[3]);
/* Ends a move where it began. */
static inline void ets_put_back_at_origin(ets_vm *vm, ets_actor *actor) {
    ets_rest_at(vm, actor, actor->motion.base);
}

/* splines.c. A spline is given by its definition. */
float ets_length_of(const float vector[3]);
float ets_spline_length(ets_vm *vm, ets_ref spline, bool in_sixteenths);
void ets_spline_point(const ets_vm *vm, ets_ref spline, float t, float point[3]);

#endif
