#include "vm/motion.h"

#include "vm/entities.h"
#include "vm/format/numbers.h"
#include "vm/schedule.h"
#include "vm/travel.h"

#include <string.h>

enum {
    MOVE_MS_WITHOUT_MAP = 1000,
    BACKGROUND_STEP_MS = 50, /* a move that nobody waits for is stretched to a multiple of this */
};

void ets_position_of(const ets_vm *vm, const ets_actor *actor, float position[3]) {
    const ets_motion *motion = &actor->motion;
    int32_t elapsed = ets_max(vm->state->now - motion->start, 0);
    if (motion->course != ETS_ENDLESS && elapsed > motion->ms) {
        elapsed = motion->ms;
    }
    if (motion->course == ETS_FORWARD || motion->course == ETS_BACKWARD) {
        float t = motion->ms > 0 ? (float)elapsed / (float)motion->ms : 0;
        ets_spline_point(vm, motion->spline, motion->course == ETS_FORWARD ? t : 1 - t, position);
        return;
    }
    float seconds = motion->course == ETS_AT_REST ? 0 : (float)elapsed * 0.001F;
    for (int axis = 0; axis < 3; axis++) {
        position[axis] = motion->base[axis] + seconds * motion->velocity[axis];
    }
}

void ets_rest_at(ets_vm *vm, ets_actor *actor, const float position[3]) {
    ets_motion *motion = &actor->motion;
    memmove(motion->base, position, sizeof motion->base);
    motion->course = ETS_AT_REST;
    motion->start = motion->ms = 0;
    motion->spline = 0;
    ets_reschedule(vm, actor);
}

/* The game puts an entity into the world afresh whenever a script moves it, even a hidden one. */
static void show(ets_actor *actor) {
    ets_mark(actor, ETS_LINKED, true);
}

/* Stops moving and turning, wherever the entity has got to. */
static void stop(ets_vm *vm, ets_actor *actor) {
    float position[3];
    ets_position_of(vm, actor, position);
    actor->motion.in_background = false;
    ets_end_turn(actor);
    ets_rest_at(vm, actor, position);
    if (ets_is_on_its_way(actor)) { /* a push would turn it round, counting from this time */
        actor->motion.start = vm->state->now;
    }
}

bool ets_try_arrival(ets_vm *vm, ets_actor *actor) {
    bool arrived = ets_move_end(actor) <= vm->state->now;
    if (arrived) {
        show(actor);
        stop(vm, actor);
    }
    return arrived;
}

bool ets_move_may_begin(const ets_act *act) {
    return !act->self->motion.in_background && act->started == act->vm->state->now;
}

static ets_outcome block_on_move(const ets_act *act) {
    const ets_vm *vm = act->vm;
    ets_mark(act->self, ETS_MOVE_IS_NEW, vm->in_frame || !vm->state->first_frame_run);
    return ETS_BLOCKS;
}

ets_outcome ets_await_move(const ets_act *act) {
    return !act->self->motion.in_background && ets_try_arrival(act->vm, act->self)
               ? ETS_DONE
               : block_on_move(act);
}

ets_outcome ets_do_finish_move(const ets_act *act) {
    return ets_try_arrival(act->vm, act->self) ? ETS_DONE : ETS_BLOCKS;
}

/* Sets off from where the entity is. The caller has filled in what else the course needs. */
static ets_outcome set_off(const ets_act *act, ets_course course, int32_t ms) {
    ets_motion *motion = &act->self->motion;
    bool waits = act->at->flags & ETS_MOVE_WAITS;
    motion->course = (uint8_t)course;
    motion->start = act->vm->state->now;
    motion->ms = ms > 0 ? ms : 0;
    int32_t stretch = BACKGROUND_STEP_MS - motion->ms % BACKGROUND_STEP_MS;
    if (!waits && stretch < BACKGROUND_STEP_MS && stretch < ms && ms < ETS_MAX_TIME) {
        float slower = 1 / (1 + (float)stretch / (float)ms);
        for (int axis = 0; axis < 3; axis++) {
            motion->velocity[axis] *= slower;
        }
        motion->ms += stretch;
    }
    motion->in_background = !waits;
    show(act->self);
    ets_reschedule(act->vm, act->self);
    return waits ? block_on_move(act) : ETS_DONE;
}

static bool find_marker(ets_vm *vm, ets_symbol name, float position[3]) {
    const ets_actor *entity = ets_first_targeted(vm, name);
    if (vm->names[name].marker) {
        ets_value origin =
            ets_value_of(ets_definition_at(vm, vm->names[name].marker), ETS_KEY_ORIGIN);
        memcpy(position, origin.vector, sizeof origin.vector);
    } else if (entity) {
        ets_position_of(vm, entity, position);
    } else {
        ets_stop_missing(vm, "marker or entity with the targetname", name);
        return false;
    }
    return true;
}

/* These two turn the way to go into a velocity, and return the time that it takes. */
static int32_t plan_mover(const ets_act *act, const float from[3], float way[3]) {
    float speed = act->at->operands[1].real;
    float given_distance = ets_length_of(way);
    float to[3];
    for (int axis = 0; axis < 3; axis++) {
        to[axis] = from[axis] + way[axis];
        way[axis] = to[axis] - from[axis];
    }
    ets_take_over_track(act->vm, act->self, from, to, speed * act->vm->mover_scale);
    int32_t ms = act->self->track.opening_ms;
    float rate = 1000 / (float)ms;
    if (act->at->flags & ETS_MOVE_EASES) {
        rate /= 2; /* on average */
        ms = ets_truncate(1000 * given_distance / (speed / 2));
    }
    for (int axis = 0; axis < 3; axis++) {
        way[axis] *= rate;
    }
    return ms;
}

static int32_t plan_other(const ets_act *act, float way[3]) {
    float speed = act->at->operands[1].real;
    float distance = ets_length_of(way);
    for (int axis = 0; axis < 3 && distance > 0; axis++) {
        way[axis] = way[axis] * (1 / distance) * speed;
    }
    return speed != 0 ? ets_truncate(1000 * (distance / speed)) : 0;
}

ets_outcome ets_do_go_to_marker(const ets_act *act) {
    ets_vm *vm = act->vm;
    ets_motion *motion = &act->self->motion;
    if (!ets_move_may_begin(act)) {
        return ets_await_move(act);
    }
    if (!ets_has_map(vm)) {
        return set_off(act, ETS_LINEAR, MOVE_MS_WITHOUT_MAP);
    }
    float here[3];
    float from[3];
    float way[3];
    ets_position_of(vm, act->self, here);
    memcpy(from, here, sizeof from);
    ets_symbol relative = ets_integer_operand(act, 2);
    if (!find_marker(vm, ets_integer_operand(act, 0), way) ||
        (relative && !find_marker(vm, relative, from))) {
        return ETS_DONE;
    }
    for (int axis = 0; axis < 3; axis++) {
        way[axis] -= from[axis];
    }
    int32_t ms = ets_class_of(act->self)->traits & ETS_IS_MOVER ? plan_mover(act, here, way)
                                                                : plan_other(act, way);
    memcpy(motion->base, here, sizeof here);
    memcpy(motion->velocity, way, sizeof way);
    motion->spline = 0;
    return set_off(act, ETS_LINEAR, ms);
}

/* The `faceangles` that the running handler has interrupted, or NULL. */
static const ets_instruction *waiting_turn(const ets_act *act) {
    int32_t address = act->self->address;
    bool turns = address != ETS_NONE && act->vm->code[address].op == ETS_OP_TURN;
    return turns ? &act->vm->code[address] : NULL;
}

static void restart_turn(const ets_act *act, int32_t ms) {
    act->self->motion.turn_end = ets_later(act->vm->state->now, ms);
    ets_reschedule(act->vm, act->self);
}

static ets_outcome follow(const ets_act *act, bool in_sixteenths) {
    ets_vm *vm = act->vm;
    if (!ets_move_may_begin(act)) {
        return ets_await_move(act);
    }
    if (!ets_has_map(vm)) {
        return set_off(act, ETS_LINEAR, MOVE_MS_WITHOUT_MAP);
    }
    ets_ref spline = vm->names[ets_integer_operand(act, 1)].spline;
    if (!spline) {
        ets_stop_missing(vm, "info_train_spline_main with the targetname",
                         ets_integer_operand(act, 1));
        return ETS_DONE;
    }
    int32_t direction = act->at->flags & ETS_DIRECTION_IN_CELL ? *ets_cell(vm, act->self, act->at)
                                                               : ets_integer_operand(act, 0);
    float speed = act->at->operands[2].real * (in_sixteenths ? 1 : vm->mover_scale);
    float length = ets_spline_length(vm, spline, in_sixteenths);
    act->self->motion.spline = spline;
    ets_mark(act->self, ETS_TURNS_EVENLY, false);
    ets_outcome outcome = set_off(act, direction ? ETS_BACKWARD : ETS_FORWARD,
                                  speed != 0 ? ets_truncate(1000 * (length / speed)) : 0);
    if (outcome == ETS_DONE && waiting_turn(act)) { /* a curve takes over the turning too */
        restart_turn(act, act->self->motion.ms);
    }
    return outcome;
}

ets_outcome ets_do_follow_spline(const ets_act *act) {
    return follow(act, false);
}

ets_outcome ets_do_follow_path(const ets_act *act) {
    return follow(act, true);
}

static int32_t length_of_turn(const ets_actor *actor, const ets_instruction *turn) {
    return turn->flags & ETS_TURN_LASTS_THE_MOVE ? actor->motion.ms : turn->operands[3].integer;
}

ets_outcome ets_do_turn(const ets_act *act) {
    ets_motion *motion = &act->self->motion;
    int32_t now = act->vm->state->now;
    if (act->started == now) {
        motion->turn_end = ets_later(now, length_of_turn(act->self, act->at));
        ets_mark(act->self, ETS_TURNS_EVENLY,
                 ets_has(act->self, ETS_ARRIVES) && !(act->at->flags & ETS_MOVE_EASES));
    }
    show(act->self);
    if (act->started == now || motion->turn_end > now) {
        return ETS_BLOCKS;
    }
    ets_end_turn(act->self);
    return ETS_DONE;
}

/* The turn's length stays as it was, so its clock starts again. */
ets_outcome ets_do_spin(const ets_act *act) {
    const ets_instruction *turn = waiting_turn(act);
    ets_mark(act->self, ETS_TURNS_EVENLY, false);
    if (turn && act->self->motion.turn_end > 0) {
        restart_turn(act, length_of_turn(act->self, turn));
    }
    return ETS_DONE;
}

ets_outcome ets_do_stop_turning(const ets_act *act) {
    if (ets_is_in_motion(act->self)) {
        ets_end_turn(act->self);
        ets_reschedule(act->vm, act->self);
    }
    return ETS_DONE;
}

ets_outcome ets_do_halt(const ets_act *act) {
    if (act->started < act->vm->state->now) {
        return ETS_DONE;
    }
    stop(act->vm, act->self);
    return ETS_BLOCKS;
}

ets_outcome ets_do_abort_move(const ets_act *act) {
    stop(act->vm, act->self);
    return ETS_DONE;
}

ets_outcome ets_do_set_position(const ets_act *act) {
    float position[3] = {0, 0, 0};
    if (!ets_has_map(act->vm) || find_marker(act->vm, ets_integer_operand(act, 0), position)) {
        ets_rest_at(act->vm, act->self, position);
    }
    return ETS_DONE;
}

/* The move's length stays as it was, so its clock starts again. */
ets_outcome ets_do_set_speed(const ets_act *act) {
    ets_motion *motion = &act->self->motion;
    float here[3];
    ets_position_of(act->vm, act->self, here);
    bool moves = false;
    for (int axis = 0; axis < 3 && ets_has_map(act->vm); axis++) {
        motion->base[axis] = here[axis];
        motion->velocity[axis] = (float)ets_integer_operand(act, axis);
        moves = moves || motion->velocity[axis] != 0;
    }
    show(act->self);
    motion->course = moves ? ETS_ENDLESS : ETS_AT_REST;
    motion->start = moves || motion->ms ? act->vm->state->now : 0;
    motion->spline = 0;
    ets_reschedule(act->vm, act->self);
    return ETS_DONE;
}
