/* The classes of which a mod's file says only that they may pass a use on, and whether players set
 * them off. */
#include "vm/entities.h"
#include "vm/interpreter.h"
#include "vm/plays/plays.h"

static void maybe_pass_on(ets_vm *vm, ets_actor *actor, ets_use use) {
    if (actor->target && ets_draw_choice(vm, actor, NULL, 2) == 0) {
        ets_use_targets(vm, actor, use.activator);
    }
}

const ets_life_cycle ets_mod_relay_life = {
    .use = maybe_pass_on, .reactions = ETS_REACTIONS({ETS_ON(USE), ETS_USES_TARGETS})};

static void touch(ets_vm *vm, ets_actor *actor, const ets_play *play) {
    ets_user player = ets_player_user(play->team);
    ets_send(vm, actor, ETS_EVENT_ACTIVATE, ets_team_word(vm, play->team));
    maybe_pass_on(vm, actor, (ets_use){player, player});
}

const ets_life_cycle ets_mod_area_life = {
    ETS_ROLE_AREA,
    .use = maybe_pass_on,
    .plays = {[ETS_ENTER] = &(const ets_play_rule){NULL, ets_unless_touchable, touch}},
    .reactions = ETS_REACTIONS({ETS_VERB(ENTER), ETS_GETS(ACTIVATE)},
                               {ETS_VERB(ENTER) | ETS_ON(USE), ETS_USES_TARGETS}),
};
