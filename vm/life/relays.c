/* The classes that pass a use on. Some hand on the activator that they were given; the others hand
 * on the entity that used them, so that a player's team is lost there. */
#include "vm/entities.h"
#include "vm/interpreter.h"
#include "vm/schedule.h"

static const ets_reaction passing[] = {{ETS_ON(USE), ETS_USES_TARGETS}, {0}};

static void pass_on_user(ets_vm *vm, ets_actor *actor, ets_use use) {
    ets_use_targets(vm, actor, use.other);
}

static void pass_on_activator(ets_vm *vm, ets_actor *actor, ets_use use) {
    ets_use_targets(vm, actor, use.activator);
}

const ets_life_cycle ets_passing_life = {.use = pass_on_user, .reactions = passing};
const ets_life_cycle ets_explosion_life = {.use = pass_on_activator, .reactions = passing};

static void use_script_trigger(ets_vm *vm, ets_actor *actor, ets_use use) {
    if (actor->target) {
        ets_send(vm, actor, ETS_EVENT_TRIGGER, actor->target);
    }
    pass_on_user(vm, actor, use);
}

const ets_life_cycle ets_script_trigger_life = {
    .use = use_script_trigger,
    .reactions = ETS_REACTIONS({ETS_ON(USE), ETS_SENDS(ITSELF, TRIGGER, WORD_OF_TARGET)},
                               {ETS_ON(USE), ETS_USES_TARGETS}),
};

static void use_random_target(ets_vm *vm, const ets_actor *actor, ets_user activator) {
    enum { MAX_CHOICES = 32 };
    ets_actor *choices[MAX_CHOICES];
    uint32_t count = 0;
    for (ets_actor *target = ets_first_targeted(vm, actor->target); target && count < MAX_CHOICES;
         target = ets_next_targeted(vm, actor->target, target)) {
        choices[count++] = target;
    }
    if (count == 0) {
        return;
    }
    ets_actor *chosen = choices[(uint32_t)ets_draw_number(vm, actor, NULL, count) % count];
    if (ets_is_usable(chosen)) {
        ets_use_actor(vm, chosen, (ets_use){ets_entity_user(actor), activator});
    }
}

static void use_relay(ets_vm *vm, ets_actor *actor, ets_use use) {
    enum { AXIS_ONLY = 1, PICKS_ONE = 4, LOCKED = -1 };
    ets_team enemy = ets_enemy_of(ets_team_of_user(use.activator));
    if (enemy != ETS_NO_TEAM && (actor->spawnflags & AXIS_ONLY << enemy)) {
        return;
    }
    if (actor->spawnflags & PICKS_ONE) {
        use_random_target(vm, actor, use.activator);
    } else if (use.activator == ETS_NOBODY ||
               ets_value_of(ets_keys_of(vm, actor), ETS_KEY_KEY).integer != LOCKED) {
        pass_on_activator(vm, actor, use);
    }
}

const ets_life_cycle ets_relay_life = {.use = use_relay, .reactions = passing};

static void restart_timer(ets_vm *vm, ets_actor *actor) {
    ets_set_timer(vm, actor, ETS_JOB_THINK, ets_draw_delay(vm, actor, actor->wait, actor->random));
}

static void set_up_delay(ets_vm *vm, ets_actor *actor, const ets_definition *keys) {
    (void)vm;
    float seconds = ets_class_real(keys, "delay", ets_class_real(keys, "wait", 1));
    actor->wait = seconds != 0 ? seconds : 1;
}

static void use_delay(ets_vm *vm, ets_actor *actor, ets_use use) {
    actor->activator = use.activator;
    restart_timer(vm, actor);
}

static void end_delay(ets_vm *vm, ets_actor *actor) {
    ets_user activator = actor->activator;
    actor->activator = ETS_NOBODY;
    ets_use_targets(vm, actor, activator);
}

const ets_life_cycle ets_delay_life = {
    .set_up = set_up_delay,
    .think = end_delay,
    .use = use_delay,
    .reactions = ETS_REACTIONS({ETS_ON(USE), ETS_SETS(TIMER)}, {ETS_ON(TIMER), ETS_USES_TARGETS}),
};

static void set_up_timer(ets_vm *vm, ets_actor *actor, const ets_definition *keys) {
    enum { STARTS_ON = 1 };
    actor->wait = ets_class_real(keys, "wait", 1);
    actor->random = ets_class_real(keys, "random", 0);
    if (actor->random >= actor->wait) {
        actor->random = actor->wait - 0.1F;
    }
    if (actor->spawnflags & STARTS_ON) {
        actor->activator = ets_entity_user(actor);
        ets_set_timer(vm, actor, ETS_JOB_THINK, ETS_TICK_MS);
    }
}

static void tick(ets_vm *vm, ets_actor *actor) {
    ets_use_targets(vm, actor, actor->activator);
    restart_timer(vm, actor);
}

static void use_timer(ets_vm *vm, ets_actor *actor, ets_use use) {
    bool running = actor->job != ETS_JOB_NONE;
    actor->activator = running ? ETS_NOBODY : use.activator;
    (running ? ets_clear_timer : tick)(vm, actor);
}

const ets_life_cycle ets_timer_life = {
    .set_up = set_up_timer,
    .think = tick,
    .use = use_timer,
    .reactions = ETS_REACTIONS({ETS_ON(USE) | ETS_ON(SPAWN), ETS_SETS(TIMER)},
                               {ETS_ON(USE) | ETS_ON(TIMER), ETS_USES_TARGETS}),
};

static void use_counter(ets_vm *vm, ets_actor *actor, ets_use use) {
    if (actor->count > 0 && --actor->count == 0) {
        pass_on_user(vm, actor, use);
    }
}

const ets_life_cycle ets_counter_life = {.use = use_counter, .reactions = passing};

static void use_killer(ets_vm *vm, ets_actor *actor, ets_use use) {
    ets_kill_named(vm, actor->target, use.activator, NULL);
}

const ets_life_cycle ets_killer_life = {
    .use = use_killer, .reactions = ETS_REACTIONS({ETS_ON(USE), ETS_PASSES(ITS_TARGETS, KILL)})};

static void set_up_always(ets_vm *vm, ets_actor *actor, const ets_definition *keys) {
    (void)keys;
    ets_set_timer(vm, actor, ETS_JOB_THINK, 3 * ETS_TICK_MS);
}

static void fire_once(ets_vm *vm, ets_actor *actor) {
    ets_use_targets(vm, actor, ets_entity_user(actor));
    ets_free_actor(vm, actor);
}

const ets_life_cycle ets_always_life = {
    .set_up = set_up_always,
    .think = fire_once,
    .reactions = ETS_REACTIONS({ETS_ON(SPAWN), ETS_SETS(TIMER)}, {ETS_ON(TIMER), ETS_USES_TARGETS}),
};
