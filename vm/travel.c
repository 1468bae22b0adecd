#include "vm/travel.h"

#include "vm/entities.h"
#include "vm/format/numbers.h"
#include "vm/motion.h"
#include "vm/notices.h"
#include "vm/schedule.h"

#include <math.h>
#include <string.h>

enum { TOGGLES = 2, CRUSHES = 4, USUAL_SPEED = 100 };

/* ---- The track ------------------------------------------------------------------------------ */

float ets_brush_size(const ets_definition *keys, int axis) {
    const char *lowest = ets_class_key(keys, "_mins");
    const char *highest = ets_class_key(keys, "_maxs");
    float mins[3] = {0, 0, 0};
    float maxs[3] = {0, 0, 0};
    ets_vector_of(lowest ? lowest : "", mins);
    ets_vector_of(highest ? highest : "", maxs);
    return maxs[axis] - mins[axis];
}

float ets_slide_distance(const ets_definition *keys, float usual_lip, float direction[3]) {
    enum { UP = -1, DOWN = -2 };
    const double radians_per_degree = 3.14159265358979323846 / 180;
    ets_value angles = ets_value_of(keys, ETS_KEY_ANGLES);
    float pitch = (float)(angles.vector[0] * radians_per_degree);
    float yaw = (float)(angles.vector[1] * radians_per_degree);
    bool is_upright = angles.vector[0] == 0 && angles.vector[2] == 0 &&
                      (angles.vector[1] == UP || angles.vector[1] == DOWN);
    direction[0] = is_upright ? 0 : cosf(pitch) * cosf(yaw);
    direction[1] = is_upright ? 0 : cosf(pitch) * sinf(yaw);
    direction[2] = !is_upright ? -sinf(pitch) : angles.vector[1] == UP ? 1.0F : -1.0F;
    float size = 0;
    for (int axis = 0; axis < 3; axis++) {
        size += fabsf(direction[axis]) * ets_brush_size(keys, axis);
    }
    return size - ets_class_real(keys, "lip", usual_lip);
}

static void time_track(ets_track *track, float distance, float speed, float closing_speed) {
    speed = speed != 0 ? speed : USUAL_SPEED;
    track->opening_ms = ets_max(ets_truncate(distance * 1000 / speed), 1);
    track->closing_ms = closing_speed != 0
                            ? ets_max(ets_truncate(distance * 1000 / closing_speed), 1)
                            : track->opening_ms;
}

void ets_lay_track(ets_actor *actor, const float direction[3], float distance, float speed,
                   float closing_speed) {
    ets_track *track = &actor->track;
    for (int axis = 0; axis < 3; axis++) {
        track->closed[axis] = actor->motion.base[axis];
        track->open[axis] = track->closed[axis] + distance * direction[axis];
    }
    time_track(track, fabsf(distance), speed, closing_speed);
    actor->stage = ETS_CLOSED;
    actor->motion.ms = track->opening_ms; /* which `untilreachmarker` waits for */
    ets_mark(actor, ETS_ARRIVES, ets_life_of(actor)->arrive != NULL);
}

void ets_take_over_track(const ets_vm *vm, ets_actor *actor, const float from[3], const float to[3],
                         float speed) {
    ets_track *track = &actor->track;
    memcpy(track->closed, from, sizeof track->closed);
    memcpy(track->open, to, sizeof track->open);
    float way[3] = {to[0] - from[0], to[1] - from[1], to[2] - from[2]};
    time_track(track, ets_length_of(way), speed,
               ets_value_of(ets_keys_of(vm, actor), ETS_KEY_CLOSESPEED).real);
    actor->stage = ETS_OPENING;
    ets_mark(actor, ETS_ARRIVES | ETS_SWINGS | ETS_TURNS_EVENLY, false);
}

/* ---- One mover ------------------------------------------------------------------------------ */

static void slide(ets_actor *actor, const float from[3], const float to[3], int32_t start,
                  int32_t ms) {
    ets_motion *motion = &actor->motion;
    for (int axis = 0; axis < 3; axis++) {
        motion->base[axis] = from[axis];
        motion->velocity[axis] = (to[axis] - from[axis]) * (1000 / (float)ms);
    }
    motion->course = ETS_LINEAR;
    motion->spline = 0;
    motion->start = start;
    motion->ms = ms;
}

void ets_enter_stage(ets_vm *vm, ets_actor *actor, ets_travel_stage stage, int32_t start) {
    const ets_track *track = &actor->track;
    bool swings = ets_has(actor, ETS_SWINGS);
    bool opens = stage == ETS_OPENING;
    int32_t ms = ets_max(opens ? track->opening_ms : track->closing_ms, 1);
    actor->stage = (uint8_t)stage;
    if (stage == (swings ? ETS_CLOSING : ETS_CLOSED)) {
        ets_mark(actor, ETS_BUSY, false);
    }
    bool moves = ets_is_on_its_way(actor);
    if (swings) {
        actor->motion.turn_end = moves ? ets_later(start, ms) : 0;
        ets_mark(actor, ETS_TURNS_EVENLY, moves);
    } else if (moves) {
        slide(actor, opens ? track->closed : track->open, opens ? track->open : track->closed,
              start, ms);
    } else {
        ets_rest_at(vm, actor, stage == ETS_OPEN ? track->open : track->closed);
    }
    ets_reschedule(vm, actor);
}

/* With one speed, the way back takes as long as it has moved. */
void ets_turn_round(ets_vm *vm, ets_actor *actor) {
    int32_t now = vm->state->now;
    int32_t end = ets_has(actor, ETS_SWINGS) ? actor->motion.turn_end : ets_move_end(actor);
    int64_t start = 2 * (int64_t)now - end;
    ets_enter_stage(vm, actor, actor->stage == ETS_OPENING ? ETS_CLOSING : ETS_OPENING,
                    start > ETS_MAX_TIME ? ETS_MAX_TIME : (int32_t)start);
}

/* ---- Teams ---------------------------------------------------------------------------------- */

/* Each newcomer goes right behind the leader. */
void ets_join_team(ets_actor *follower, ets_actor *leader) {
    if (ets_class_of(follower)->traits & ets_class_of(leader)->traits & ETS_IS_MOVER) {
        follower->leader = leader->slot;
        follower->next_in_team = leader->next_in_team;
        leader->next_in_team = follower->slot;
    }
}

ets_actor *ets_leader_of(const ets_vm *vm, const ets_actor *actor) {
    ets_actor *leader = ets_live_actor_at(vm, actor->leader);
    return leader && leader->next_in_team ? leader : ets_actor_at(vm, actor->slot);
}

ets_actor *ets_next_in_team(const ets_vm *vm, const ets_actor *actor) {
    ets_actor *next = ets_actor_at(vm, actor->next_in_team);
    return next && next->leader ? next : NULL;
}

void ets_send_team(ets_vm *vm, ets_actor *leader, ets_travel_stage stage, int32_t start) {
    for (ets_actor *member = leader; member; member = ets_next_in_team(vm, member)) {
        ets_enter_stage(vm, member, stage, start);
    }
    ets_reschedule(vm, leader);
}

/* ---- Opening and closing -------------------------------------------------------------------- */

static bool toggles(const ets_actor *actor) {
    return ets_role_of(actor) == ETS_ROLE_DOOR && (actor->spawnflags & TOGGLES);
}

static void wait_open(ets_vm *vm, ets_actor *actor) {
    if (actor->wait != ETS_STAYS_OPEN || ets_has(actor, ETS_SWINGS)) {
        int32_t ms = ets_truncate(actor->wait * 1000);
        ets_set_timer(vm, actor, ETS_JOB_THINK, ets_max(ms, 0));
    }
}

void ets_push(ets_vm *vm, ets_actor *actor, ets_user activator) {
    ets_actor *leader = ets_leader_of(vm, actor);
    leader->activator = ets_has(leader, ETS_ARRIVES) ? activator : ETS_NOBODY;
    if (leader->stage == ETS_CLOSED) {
        ets_send_team(vm, leader, ETS_OPENING, ets_later(vm->state->now, ETS_PUSH_DELAY_MS));
    } else if (leader->stage == ETS_OPEN && toggles(leader)) {
        ets_set_timer(vm, leader, ETS_JOB_THINK, ETS_PUSH_DELAY_MS);
    } else if (leader->stage == ETS_OPEN) {
        wait_open(vm, leader);
    } else if (ets_has(leader, ETS_SWINGS) || !(leader->spawnflags & CRUSHES)) {
        for (ets_actor *member = leader; member; member = ets_next_in_team(vm, member)) {
            ets_turn_round(vm, member);
        }
        ets_reschedule(vm, leader);
    }
}

void ets_arrive(ets_vm *vm, ets_actor *actor) {
    bool opens = actor->stage == ETS_OPENING;
    ets_user activator = actor->activator ? actor->activator : ets_entity_user(actor);
    actor->activator = ETS_NOBODY;
    ets_enter_stage(vm, actor, opens ? ETS_OPEN : ETS_CLOSED, vm->state->now);
    if (!opens) {
        return;
    }
    ets_use_targets(vm, actor, activator);
    if (toggles(actor)) {
        ets_clear_timer(vm, actor);
    } else {
        wait_open(vm, actor);
    }
}

void ets_begin_closing(ets_vm *vm, ets_actor *actor) {
    ets_send_team(vm, actor, ETS_CLOSING, vm->state->now);
}

/* ---- Arrivals ------------------------------------------------------------------------------- */

int32_t ets_arrival_time(const ets_actor *actor) {
    if (!ets_has(actor, ETS_ARRIVES)) {
        return ETS_NEVER;
    }
    return actor->motion.course == ETS_LINEAR ? ets_move_end(actor)
           : ets_has(actor, ETS_TURNS_EVENLY) ? actor->motion.turn_end
                                              : ETS_NEVER;
}

int32_t ets_team_arrival_time(const ets_vm *vm, const ets_actor *leader) {
    int32_t first = ETS_NEVER;
    bool travels = leader->state == ETS_STATE_DEFAULT && ets_is_in_motion(leader) &&
                   !ets_has(leader, ETS_FOLLOWER);
    for (const ets_actor *member = leader; travels && member;
         member = ets_next_in_team(vm, member)) {
        first = ets_min(first, ets_arrival_time(member));
    }
    return first;
}

/* The game takes the end of a plain faceangles for an arrival, and knows of none from rest. */
static void reject_arrival(ets_vm *vm, ets_actor *actor) {
    bool waits_for_it = actor->address != ETS_NONE && vm->code[actor->address].op == ETS_OP_TURN;
    ets_end_turn(actor);
    ets_reject(vm, "cannot-turn", ETS_STOPS, actor,
               "cannot turn with faceangles: make it a script_mover");
    if (waits_for_it) {
        ets_blame(vm, actor, vm->code[actor->address].statement);
    }
}

void ets_run_arrivals(ets_vm *vm, ets_actor *leader) {
    int32_t now = vm->state->now;
    if (ets_team_arrival_time(vm, leader) > now) {
        return;
    }
    for (ets_actor *member = leader; member && !ets_has_faulted(vm);
         member = ets_next_in_team(vm, member)) {
        if (ets_arrival_time(member) <= now) {
            ets_notify_at(vm, ETS_NOTICE_DUE, member, NULL);
            (ets_is_on_its_way(member) ? ets_life_of(member)->arrive : reject_arrival)(vm, member);
        }
    }
}
