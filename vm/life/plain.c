/* The classes that do little or nothing that a script can see, beyond coming and going. */
#include "vm/entities.h"
#include "vm/motion.h"
#include "vm/notices.h"
#include "vm/schedule.h"

static void ignore_use(ets_vm *vm, ets_actor *actor, ets_use use) {
    (void)vm;
    (void)actor;
    (void)use;
}

const ets_life_cycle ets_inert_life = {.reactions = ETS_NO_REACTIONS};
const ets_life_cycle ets_quiet_life = {.use = ignore_use, .reactions = ETS_NO_REACTIONS};

static void set_up_brief(ets_vm *vm, ets_actor *actor, const ets_definition *keys) {
    (void)keys;
    if (actor->class_id == ETS_CLASS_BRUSH_MODEL && actor->targetname) {
        vm->names[actor->targetname].marks |= ETS_IS_BRUSH_MODEL;
    }
    ets_set_timer(vm, actor, ETS_JOB_FREE, ets_class_of(actor)->delay);
}

const ets_life_cycle ets_brief_life = {.set_up = set_up_brief, .reactions = ETS_NO_REACTIONS};

static void set_up_later(ets_vm *vm, ets_actor *actor, const ets_definition *keys) {
    (void)keys;
    ets_mark(actor, ETS_UNUSABLE, !(ets_class_of(actor)->traits & ETS_NEEDS_ACTIVATOR));
    ets_set_timer(vm, actor, ETS_JOB_SET_UP, ets_class_of(actor)->delay);
}

static void become_usable(ets_vm *vm, ets_actor *actor) {
    if (ets_class_of(actor)->traits & ETS_IS_ITEM) {
        ets_put_back_at_origin(vm, actor);
    }
    ets_mark(actor, ETS_UNUSABLE, false);
}

const ets_life_cycle ets_late_life = {.set_up = set_up_later,
                                      .finish_set_up = become_usable,
                                      .use = ignore_use,
                                      .reactions = ETS_NO_REACTIONS};

static void find_target(ets_vm *vm, ets_actor *actor) {
    unsigned traits = ets_class_of(actor)->traits;
    bool needs_none = !actor->target && (traits & (ETS_NEEDS_TARGET_FOUND | ETS_NEEDS_ACTIVATOR));
    bool misses = !needs_none && !ets_first_targeted(vm, actor->target);
    if (misses && (traits & ETS_NEEDS_TARGET_FOUND)) {
        ets_reject_target(vm, actor);
    } else if (misses || actor->class_id == ETS_CLASS_LIMBO_CAMERA) {
        ets_free_actor(vm, actor);
    }
}

const ets_life_cycle ets_aimed_life = {.set_up = set_up_later,
                                       .finish_set_up = find_target,
                                       .use = ignore_use,
                                       .reactions = ETS_NO_REACTIONS};

/* A script_model_med can be used if it starts hidden, a misc_spawner if it has an item. */
static void set_up_optional(ets_vm *vm, ets_actor *actor, const ets_definition *keys) {
    (void)vm;
    bool is_model = ets_class_of(actor)->traits & ETS_NEEDS_SCRIPTNAME;
    ets_mark(actor, ETS_UNUSABLE,
             is_model ? !(actor->spawnflags & 1) : !ets_text_of(keys, ETS_KEY_SPAWNITEM));
}

const ets_life_cycle ets_optional_life = {
    .set_up = set_up_optional, .use = ignore_use, .reactions = ETS_NO_REACTIONS};

static void set_up_manager(ets_vm *vm, ets_actor *actor, const ets_definition *keys) {
    if (vm->state->manager) {
        ets_stop(vm, "bad-map-entity", ETS_NO_LOAD, keys,
                 "this is the map's second script_multiplayer");
    }
    vm->state->manager = actor->slot;
    ets_set_scriptname(vm, actor, ETS_WORD_GAME_MANAGER);
}

const ets_life_cycle ets_manager_life = {.set_up = set_up_manager, .reactions = ETS_NO_REACTIONS};
