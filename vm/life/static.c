/* func_static: a brush that a use shows and hides, until a gotomarker makes a door of it. */
#include "vm/life/brush_hits.h"
#include "vm/travel.h"

enum { STARTS_ABSENT = 1, TOUGH_HEALTH = 9999 };

static void set_up(ets_vm *vm, ets_actor *actor, const ets_definition *keys) {
    (void)vm;
    (void)keys;
    ets_lay_track(actor, (const float[]){0, 0, 0}, 0, 0, 0);
    actor->health = ets_is_tough_static(actor) ? TOUGH_HEALTH : actor->health;
    ets_mark(actor, ETS_LINKED, !(actor->spawnflags & STARTS_ABSENT));
    ets_mark(actor, ETS_DAMAGEABLE, actor->health != 0);
}

static void use(ets_vm *vm, ets_actor *actor, ets_use how) {
    if (ets_has(actor, ETS_ARRIVES)) {
        actor->bits ^= ETS_LINKED;
    } else {
        ets_push(vm, actor, how.activator);
    }
}

/* clang-format off */
const ets_life_cycle ets_static_life = {
    ETS_ROLE_STATIC, set_up, .think = ets_begin_closing, .use = use, .arrive = ets_arrive,
    .plays = {ETS_BRUSH_HITS},
    .reactions = ETS_REACTIONS(
        {ETS_ON(USE), ETS_PASSES(ITS_TEAMMATES, PUSH)},
        {ETS_ON(TRY) | ETS_HITS, ETS_USES_TARGETS},
        ETS_USES_TARGETS_ON_ARRIVAL,
        {ETS_HITS, ETS_GETS(DEATH)},
        {ETS_HITS, ETS_GETS(PAIN)}),
};
/* clang-format on */
