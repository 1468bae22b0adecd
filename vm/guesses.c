/* Sets entities up as the classes that were guessed for them. They get no timers, so a round
 * without plays goes exactly as it would without the guesses. */
#include "vm/guesses.h"
#include "vm/entities.h"
#include "vm/life/constructible.h"
#include "vm/life/damage.h"
#include "vm/life/mover.h"
#include "vm/life/object.h"

enum { VEHICLE_HEALTH = 1000 };

static void adopt_strength(ets_actor *actor, const ets_guess *guess) {
    if (actor->weapon_class == 0 &&
        (guess->events & (ETS_HANDLES(DYNAMITED) | ETS_HANDLES(DEFUSED)))) {
        actor->weapon_class = ETS_DYNAMITE;
    }
    if (actor->health <= 0) {
        actor->health = ets_max(guess->health, ETS_USUAL_HEALTH);
    }
}

static void adopt_constructible(ets_actor *actor, const ets_guess *guess) {
    adopt_strength(actor, guess);
    bool starts_built =
        (guess->events & ETS_HANDLES(DEATH)) && !(guess->events & ETS_HANDLES(BUILT));
    actor->team = (int8_t)guess->actor;
    actor->work_ms = actor->work_ms ? actor->work_ms : ETS_USUAL_WORK_MS;
    actor->stage_count = (uint8_t)guess->stages;
    actor->stage = starts_built ? actor->stage_count : 0;
    ets_mark(actor, ETS_READY, true);
    ets_mark(actor, ETS_HAS_DESSTAGES,
             guess->stages > 1 && (guess->events & ETS_HANDLES(DESTROYED)));
    ets_mark(actor, ETS_SHOWN | ETS_LINKED | ETS_DAMAGEABLE, starts_built);
}

static void adopt_mover(ets_actor *actor, const ets_guess *guess) {
    bool has_gun = guess->events & ETS_HANDLES(MG42);
    bool is_repairable = (guess->events & ETS_HANDLES(REBIRTH)) || guess->survives;
    bool is_hurt = guess->events & (ETS_HANDLES(REBIRTH) | ETS_HANDLES(DEATH) | ETS_HANDLES(PAIN));
    actor->spawnflags = ETS_MOVER_IS_SOLID | (is_repairable ? ETS_MOVER_IS_REPAIRABLE : 0) |
                        (has_gun ? ETS_MOVER_HAS_GUN : 0);
    actor->health = guess->health > VEHICLE_HEALTH ? guess->health : VEHICLE_HEALTH;
    actor->count = is_hurt ? actor->health : 0;
    ets_mark(actor, ETS_DAMAGEABLE, is_hurt);
}

int ets_guessed_class(const ets_guess *guess) {
    static const uint8_t classes[ETS_ROLE_COUNT] = {
        [ETS_ROLE_NONE] = ETS_CLASS_INERT,
        [ETS_ROLE_EXPLOSIVE] = ETS_CLASS_EXPLOSIVE,
        [ETS_ROLE_CONSTRUCTIBLE] = ETS_CLASS_CONSTRUCTIBLE,
        [ETS_ROLE_OBJECT] = ETS_CLASS_RED_FLAG,
        [ETS_ROLE_GOAL] = ETS_CLASS_GOAL,
        [ETS_ROLE_CHECKPOINT] = ETS_CLASS_CHECKPOINT,
        [ETS_ROLE_MOVER] = ETS_CLASS_SCRIPT_MOVER,
        [ETS_ROLE_AREA] = ETS_CLASS_AREA,
        [ETS_ROLE_SWITCH] = ETS_CLASS_SWITCH,
    };
    return classes[guess->role];
}

bool ets_guessed_to_activate(const ets_guess *guess) {
    return (guess->events & ETS_HANDLES(ACTIVATE)) || guess->role == ETS_ROLE_AREA ||
           guess->role == ETS_ROLE_SWITCH;
}

static void adopt(ets_vm *vm, ets_actor *actor, const ets_guess *guess) {
    actor->class_id = (uint8_t)ets_guessed_class(guess);
    actor->spawnflags = 0;
    actor->team = (int8_t)ets_enemy_of(guess->actor);
    ets_mark(actor, ETS_GUESSED | ETS_SHOWN, true);
    ets_mark(actor, ETS_ACTIVATES, ets_guessed_to_activate(guess));
    ets_mark(actor, ETS_SIDE_IS_GUESS, !guess->actor_is_certain);
    if (guess->partner != ETS_NONE) {
        const char *name = vm->script->tree.blocks[guess->partner].name;
        actor->partner = vm->names[ets_symbols_find(&vm->symbols, name)].first_scripted;
    }
    switch (guess->role) {
    case ETS_ROLE_EXPLOSIVE:
        adopt_strength(actor, guess);
        ets_mark(actor, ETS_DAMAGEABLE, true);
        ets_mark(actor, ETS_SURVIVES, guess->survives);
        break;
    case ETS_ROLE_CONSTRUCTIBLE:
        adopt_constructible(actor, guess);
        if (guess->partner != ETS_NONE && vm->guesses[guess->partner].role == ETS_ROLE_MOVER) {
            actor->spawnflags = ETS_IS_INDESTRUCTIBLE; /* a repair falls only with its vehicle */
        }
        break;
    case ETS_ROLE_OBJECT:
        actor->class_id = actor->team == ETS_AXIS ? ETS_CLASS_RED_FLAG : ETS_CLASS_BLUE_FLAG;
        actor->count = guess->copies;
        break;
    case ETS_ROLE_GOAL:
        actor->spawnflags = actor->team == ETS_AXIS ? ETS_GOAL_TAKES_RED : ETS_GOAL_TAKES_BLUE;
        actor->team = (int8_t)guess->actor;
        break;
    case ETS_ROLE_MOVER:
        adopt_mover(actor, guess);
        break;
    default:
        actor->team = ETS_NO_TEAM;
    }
}

void ets_adopt_guesses(ets_vm *vm) {
    ETS_FOR_LIVE (actor, vm) {
        if (actor->block != ETS_NONE && actor->class_id == ETS_CLASS_INERT &&
            vm->guesses[actor->block].role != ETS_ROLE_NONE) {
            adopt(vm, actor, &vm->guesses[actor->block]);
        }
    }
}
