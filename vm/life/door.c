/* Doors, buttons and platforms, which use their targets once they have opened. Brushes have no size
 * here, so a sliding one travels only its `lip`. */
#include "vm/entities.h"
#include "vm/format/numbers.h"
#include "vm/schedule.h"

#include <math.h>

/* Kept in ets_actor.stage. */
enum { CLOSED, OPENING, OPEN, CLOSING };

enum { START_DELAY_MS = 50 };

static void set_up(ets_vm *vm, ets_actor *actor, const ets_definition *keys) {
    (void)vm;
    bool is_button = actor->class_id == ETS_CLASS_BUTTON;
    float speed = ets_value_of(keys, ETS_KEY_SPEED).real;
    float lip = fabsf(ets_class_real(keys, "lip", is_button ? 4 : 8));
    float ms = speed != 0 ? lip * 1000 / speed : lip * 1000 / (is_button ? 40.0F : 400.0F);
    if (actor->class_id == ETS_CLASS_ROTATING_DOOR) { /* its speed is a time */
        ms = speed != 0 ? speed : 1000;
    }
    actor->work_ms = ms >= 1 ? ets_truncate(ms) : 1;
    if (actor->wait == 0) {
        actor->wait = is_button ? 1 : 2;
    }
}

static void enter_stage(ets_vm *vm, ets_actor *actor, int stage, int32_t lasts) {
    actor->stage = (uint8_t)stage;
    ets_set_timer(vm, actor, lasts >= 0 ? ETS_JOB_THINK : ETS_JOB_NONE, lasts);
}

static void think(ets_vm *vm, ets_actor *actor) {
    if (actor->stage == OPENING) {
        ets_user activator = actor->activator ? actor->activator : ets_entity_user(actor);
        actor->activator = ETS_NOBODY;
        enter_stage(vm, actor, OPEN, ets_truncate(actor->wait * 1000));
        ets_use_targets(vm, actor, activator);
    } else if (actor->stage == OPEN) {
        enter_stage(vm, actor, CLOSING, actor->work_ms);
    } else {
        actor->stage = CLOSED;
    }
}

static bool is_locked(const ets_vm *vm, const ets_actor *door) {
    const ets_field *key = ets_field_of(ets_keys_of(vm, door), ETS_KEY_KEY);
    for (int entity = 0; !key && entity < vm->state->actor_count; entity++) {
        const ets_actor *other = ets_live_actor(vm, entity);
        if (other && other->target == door->targetname && ets_role_of(other) != ETS_ROLE_SWITCH) {
            return true;
        }
    }
    return key && key->value.integer == -1;
}

static void use(ets_vm *vm, ets_actor *actor, ets_use how) {
    bool is_tried = (ets_class_of(actor)->traits & ETS_IS_DOOR) && how.activator != ETS_NOBODY;
    if (is_tried && (actor->stage != CLOSED || is_locked(vm, actor))) {
        return;
    }
    if (actor->stage == CLOSED || actor->stage == CLOSING) {
        actor->activator = how.activator;
        enter_stage(vm, actor, OPENING, ets_wrapping_sum(START_DELAY_MS, actor->work_ms));
    } else if (actor->stage == OPEN && actor->wait > 0) {
        enter_stage(vm, actor, OPEN, ets_truncate(actor->wait * 1000));
    } else if (actor->stage == OPENING) {
        actor->activator = ETS_NOBODY;
        enter_stage(vm, actor, CLOSING, actor->work_ms);
    }
    if (is_tried) {
        ets_use_targets(vm, actor, how.activator);
    }
}

const ets_life_cycle ets_door_life = {
    .set_up = set_up,
    .think = think,
    .use = use,
    .reactions = ETS_REACTIONS({ETS_ON(USE), ETS_SETS(TIMER)},
                               {ETS_ON(USE) | ETS_ON(TIMER), ETS_USES_TARGETS}),
};
