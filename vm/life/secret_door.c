/* func_secret: a door that slides back, rests a second, and then slides aside. Both legs take the
 * time of the first. `count` says which leg it is on. */
#include "vm/entities.h"
#include "vm/schedule.h"
#include "vm/travel.h"

enum { FIRST_LEG, SECOND_LEG };
enum { REST_MS = 1000 };

static void set_up(ets_vm *vm, ets_actor *door, const ets_definition *keys) {
    (void)vm;
    float direction[3];
    float distance = ets_slide_distance(keys, 8, direction);
    ets_lay_track(door, direction, distance, ets_value_of(keys, ETS_KEY_SPEED).real, 0);
    door->wait = door->wait != 0 ? door->wait : 2;
    door->count = FIRST_LEG;
}

static void arrive(ets_vm *vm, ets_actor *door) {
    bool opens = door->stage == ETS_OPENING;
    if (opens == (door->count == SECOND_LEG)) {
        ets_arrive(vm, door);
        return;
    }
    door->count = opens ? SECOND_LEG : FIRST_LEG;
    ets_enter_stage(vm, door, opens ? ETS_CLOSED : ETS_OPEN, vm->state->now);
    ets_set_timer(vm, door, ETS_JOB_THINK, REST_MS);
}

static void go_on(ets_vm *vm, ets_actor *door) {
    bool opens = door->count == SECOND_LEG && door->stage != ETS_OPEN;
    ets_send_team(vm, door, opens ? ETS_OPENING : ETS_CLOSING, vm->state->now);
}

/* Between the legs, a push always sends it on to the second. */
static void use(ets_vm *vm, ets_actor *door, ets_use how) {
    if (door->count == FIRST_LEG && door->stage == ETS_OPEN) {
        door->count = SECOND_LEG;
        door->stage = ETS_CLOSED;
    }
    ets_push(vm, door, how.activator);
}

/* clang-format off */
const ets_life_cycle ets_secret_door_life = {
    .set_up = set_up, .think = go_on, .use = use, .arrive = arrive,
    .reactions = ETS_REACTIONS(
        ETS_PUSHES_ON(ETS_ON(USE)),
        {ETS_ON(TRY), ETS_USES_TARGETS},
        ETS_USES_TARGETS_ON_ARRIVAL),
};
/* clang-format on */
