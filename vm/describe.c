/* An entity as a host sees it. */
#include "vm/entities.h"
#include "vm/format/numbers.h"
#include "vm/motion.h"
#include "vm/pause.h"
#include "vm/schedule.h"
#include "vm/travel.h"

static const char *text_or_null(const ets_vm *vm, ets_symbol symbol) {
    return symbol ? ets_spelling(vm, symbol) : NULL;
}

static const char *display_name_of(const ets_vm *vm, const ets_actor *actor) {
    const ets_actor *trigger =
        ets_role_of(actor) == ETS_ROLE_OBJECTIVE ? actor : ets_unwatched_actor(vm, actor->trigger);
    const char *track = trigger ? ets_text_of(ets_keys_of(vm, trigger), ETS_KEY_TRACK) : NULL;
    if (track || actor->message) {
        return track ? track : ets_spelling(vm, actor->message);
    }
    return text_or_null(vm, ets_keys_of(vm, actor)->description);
}

static bool is_active(const ets_actor *actor) {
    switch (ets_role_of(actor)) {
    case ETS_ROLE_SPAWN_PAD:
        return actor->spawnflags & ETS_PAD_IS_ACTIVE;
    case ETS_ROLE_SWITCH:
        return ets_has(actor, ETS_LIVE) && !(actor->spawnflags & ETS_SWITCH_IS_OFF);
    case ETS_ROLE_DOOR:
    case ETS_ROLE_BUTTON:
        return actor->stage != ETS_CLOSED;
    default:
        return ets_life_of(actor) == &ets_timer_life && actor->job == ETS_JOB_THINK;
    }
}

static int32_t end_of_held_move(const ets_actor *actor) {
    const ets_motion *motion = &actor->motion;
    if (!ets_is_in_motion(actor) || !ets_pause_holds_move(actor) || motion->course == ETS_ENDLESS) {
        return ETS_NEVER;
    }
    return motion->course == ETS_AT_REST ? motion->turn_end : ets_move_end(actor);
}

static void count_loose_things(const ets_vm *vm, const ets_actor *actor, ets_entity *entity) {
    const ets_state *state = vm->state;
    for (const ets_item *item = state->items; item < state->items + state->item_count; item++) {
        if (item->subject == actor->slot && item->kind == ETS_ARMED) {
            entity->charges++;
            entity->blast_ms = ets_min(entity->blast_ms, item->due);
        }
        entity->dropped += item->subject == actor->slot && item->kind == ETS_DROPPED_OBJECT;
    }
    for (int i = 0; i < state->holder_count; i++) {
        entity->carried += state->holders[i].subject == actor->slot && !state->holders[i].is_gunner;
    }
}

int ets_vm_entity_count(const ets_vm *vm) {
    return vm->state->actor_count;
}

ets_entity ets_vm_entity(const ets_vm *vm, int entity) {
    if (entity < 0 || entity >= vm->state->actor_count) {
        return (ets_entity){.block = ETS_NONE,
                            .owner = ETS_NO_TEAM,
                            .waiting_at = ETS_NONE,
                            .blast_ms = ETS_NEVER,
                            .arrival_ms = ETS_NEVER};
    }
    const ets_actor *actor = ets_actor_at(vm, (ets_ref)(entity + 1));
    const ets_definition *keys = ets_keys_of(vm, actor);
    const char *classname = ets_class_of(actor)->name;
    ets_role role = ets_role_of(actor);
    bool builds = role == ETS_ROLE_CONSTRUCTIBLE;
    bool is_delay = actor->class_id == ETS_CLASS_TARGET_DELAY;
    ets_entity facts = {
        .live = ets_has(actor, ETS_LIVE),
        .classname = actor->classname ? ets_spelling(vm, actor->classname)
                     : *classname     ? classname
                                      : NULL,
        .scriptname = text_or_null(vm, actor->scriptname),
        .targetname = text_or_null(vm, actor->targetname),
        .target = text_or_null(vm, actor->target),
        .model =
            ets_class_of(actor)->traits & ETS_IS_PART ? NULL : ets_text_of(keys, ETS_KEY_MODEL),
        .display_name = display_name_of(vm, actor),
        .spawnflags = actor->spawnflags,
        .block = actor->block,
        .map_line = keys->line,
        .role = role,
        .guessed = ets_has(actor, ETS_GUESSED),
        .state = (ets_entity_state)actor->state,
        .present = ets_is_present(actor) && (role != ETS_ROLE_OBJECT || ets_has(actor, ETS_SHOWN)),
        .active = is_active(actor),
        .owner = (ets_team)actor->team,
        .health = actor->health,
        .destroyed = !builds && ets_has(actor, ETS_DESTROYED),
        .stage = builds ? actor->stage - (actor->stage > 0 && ets_has(actor, ETS_BUILDING)) : 0,
        .stage_count = builds ? actor->stage_count : 0,
        .building = ets_has(actor, ETS_BUILDING),
        .secured = role == ETS_ROLE_OBJECT ? actor->stage : 0,
        .waiting_at =
            actor->address == ETS_NONE ? ETS_NONE : vm->script->code[actor->address].statement,
        .blast_ms = ETS_NEVER,
        .arrival_ms = end_of_held_move(actor),
        .move_ms = ets_is_in_motion(actor) ? actor->motion.ms : 0,
        .delay_ms = is_delay && actor->job == ETS_JOB_THINK && ets_timer_runs(actor)
                        ? ets_max(ets_truncate(actor->wait * 1000), 1)
                        : 0,
        .is_delay = is_delay,
        .has_no_play = ets_class_of(actor)->traits & ETS_HAS_NO_PLAY,
    };
    count_loose_things(vm, actor, &facts);
    return facts;
}
