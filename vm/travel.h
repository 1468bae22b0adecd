/* A mover's travel between its two places, which a push sets off. Doors and buttons live by it, and
 * any other mover does so along its last gotomarker. Movers with one `team` key travel together. */
#ifndef VM_TRAVEL_H
#define VM_TRAVEL_H

#include "vm/classes.h"

/* Kept in ets_actor.stage. */
typedef enum { ETS_CLOSED, ETS_OPENING, ETS_OPEN, ETS_CLOSING } ets_travel_stage;

enum { ETS_PUSH_DELAY_MS = 50, ETS_STAYS_OPEN = -1 /* as its `wait` */ };

/* What a push may start, for the reactions of each class that travels. */
#define ETS_PUSHES_ON(causes) \
    { causes, ETS_PASSES(ITS_TEAM, PUSH) }
#define ETS_USES_TARGETS_ON_ARRIVAL     \
    {ETS_ON(PUSH), ETS_SETS(TIMER)}, {  \
        ETS_ON(TIMER), ETS_USES_TARGETS \
    }

static inline bool ets_is_on_its_way(const ets_actor *actor) {
    return (ets_class_of(actor)->traits & ETS_IS_MOVER) &&
           (actor->stage == ETS_OPENING || actor->stage == ETS_CLOSING);
}

/* The size of an entity's brush along an axis. */
float ets_brush_size(const ets_definition *keys, int axis);
/* How far a brush slides along its `angles`, which `direction` becomes. */
float ets_slide_distance(const ets_definition *keys, float usual_lip, float direction[3]);

/* Makes it a closed mover that opens by going that far. A closing speed of 0 is the same speed. */
void ets_lay_track(ets_actor *actor, const float direction[3], float distance, float speed,
                   float closing_speed);
/* A gotomarker replaces the track, and from then on no arrival is noticed. */
void ets_take_over_track(const ets_vm *vm, ets_actor *actor, const float from[3], const float to[3],
                         float speed);

/* Puts one mover, or its whole team, at a stage; for a move, one that begins at `start`. */
void ets_enter_stage(ets_vm *vm, ets_actor *actor, ets_travel_stage stage, int32_t start);
void ets_send_team(ets_vm *vm, ets_actor *leader, ets_travel_stage stage, int32_t start);
/* Has a mover that is on its way go back. */
void ets_turn_round(ets_vm *vm, ets_actor *actor);

void ets_join_team(ets_actor *follower, ets_actor *leader);
/* Itself if it follows nobody. */
ets_actor *ets_leader_of(const ets_vm *vm, const ets_actor *actor);
ets_actor *ets_next_in_team(const ets_vm *vm, const ets_actor *actor);

void ets_push(ets_vm *vm, ets_actor *actor, ets_user activator);

/* For a life cycle: the usual `arrive`, and the `think` that closes it again. */
void ets_arrive(ets_vm *vm, ets_actor *actor);
void ets_begin_closing(ets_vm *vm, ets_actor *actor);

/* When its travel ends, or ETS_NEVER. It arrives then only if its leader's turn says so. */
int32_t ets_arrival_time(const ets_actor *actor);
/* When the first of a leader's team arrives, or ETS_NEVER; and that part of its turn. */
int32_t ets_team_arrival_time(const ets_vm *vm, const ets_actor *leader);
void ets_run_arrivals(ets_vm *vm, ets_actor *leader);

#endif
