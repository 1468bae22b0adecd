/* func_button and func_plat, which slide like doors but have no lock. */
#include "vm/life/brush_hits.h"
#include "vm/motion.h"
#include "vm/plays/plays.h"
#include "vm/travel.h"

enum { WORKS_BY_TOUCH = 8 };

static void set_up_button(ets_vm *vm, ets_actor *button, const ets_definition *keys) {
    (void)vm;
    float direction[3];
    float distance = ets_slide_distance(keys, 4, direction);
    float speed = ets_value_of(keys, ETS_KEY_SPEED).real;
    ets_lay_track(button, direction, distance, speed != 0 ? speed : 40,
                  ets_value_of(keys, ETS_KEY_CLOSESPEED).real);
    button->wait = button->wait != 0 ? button->wait : 1;
    ets_mark(button, ETS_DAMAGEABLE, button->health != 0);
    ets_mark(button, ETS_TOUCHABLE, button->health == 0 && (button->spawnflags & WORKS_BY_TOUCH));
}

static void use(ets_vm *vm, ets_actor *actor, ets_use how) {
    ets_push(vm, actor, how.activator);
}

static ets_refusal to_press(const ets_attempt *attempt) {
    const ets_actor *button = attempt->actor;
    return ets_is_open(button) ? ets_unless(!ets_is_in_motion(button) && !ets_has(button, ETS_BUSY),
                                            button, "has been pressed, and is not back yet")
                               : ets_unless_open(button);
}

/* The game does not test `allowteams` here. */
static void press(ets_vm *vm, ets_actor *button, const ets_play *play) {
    ets_mark(button, ETS_BUSY, true);
    ets_push_as_player(vm, button, play);
}

static const char *against_touch(const ets_attempt *attempt) {
    return ets_has(attempt->actor, ETS_TOUCHABLE) ? NULL : "does not work by touch";
}

static ets_refusal to_touch(const ets_attempt *attempt) {
    const ets_actor *actor = attempt->actor;
    return ets_is_open(actor)
               ? ets_unless(actor->stage == ETS_CLOSED, actor, "has moved, and is not back yet")
               : ets_unless_open(actor);
}

static const ets_play_rule pressing = {NULL, to_press, press, true};
static const ets_play_rule touching = {against_touch, to_touch, ets_push_as_player, true};

/* clang-format off */
const ets_life_cycle ets_button_life = {
    ETS_ROLE_BUTTON, set_up_button, .think = ets_begin_closing, .use = use, .arrive = ets_arrive,
    .plays = {ETS_BRUSH_HITS, [ETS_USE] = &pressing, [ETS_ENTER] = &touching},
    .reactions = ETS_REACTIONS(
        ETS_PUSHES_ON(ETS_ON(USE) | ETS_VERB(USE) | ETS_VERB(ENTER) | ETS_HITS),
        {ETS_ON(TRY), ETS_USES_TARGETS},
        ETS_USES_TARGETS_ON_ARRIVAL,
        {ETS_HITS, ETS_GETS(DEATH)},
        {ETS_HITS, ETS_GETS(PAIN)}),
};
/* clang-format on */

/* It stands at the bottom, and rises to where the mapper drew it. */
static void set_up_platform(ets_vm *vm, ets_actor *platform, const ets_definition *keys) {
    (void)vm;
    float height =
        ets_class_real(keys, "height", ets_brush_size(keys, 2) - ets_class_real(keys, "lip", 8));
    platform->motion.base[2] -= height;
    ets_lay_track(platform, (const float[]){0, 0, 1}, height, ets_class_real(keys, "speed", 200),
                  0);
    platform->wait = 1;
    ets_mark(platform, ETS_TOUCHABLE, !platform->targetname);
}

/* To players it is a button that they stand on. */
/* clang-format off */
const ets_life_cycle ets_platform_life = {
    ETS_ROLE_BUTTON, set_up_platform, .think = ets_begin_closing, .use = use, .arrive = ets_arrive,
    .plays = {[ETS_ENTER] = &touching},
    .reactions = ETS_REACTIONS(
        ETS_PUSHES_ON(ETS_ON(USE) | ETS_VERB(ENTER)),
        {ETS_ON(TRY), ETS_USES_TARGETS},
        ETS_USES_TARGETS_ON_ARRIVAL),
};
/* clang-format on */
