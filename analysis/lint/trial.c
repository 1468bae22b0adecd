/* What the checker asks of a VM beyond what a host may. A VM that has been through this no longer
 * plays as the game does. */
#include "analysis/lint/startup.h"

#include "vm/entities.h"
#include "vm/interpreter.h"
#include "vm/life/mover.h"
#include "vm/notices.h"
#include "vm/schedule.h"

enum { MAX_TRIAL_WORK = 5000 };

bool ets_finds(const ets_vm *vm, ets_argument_kind kind, ets_symbol name) {
    const ets_name *named = &vm->names[name];
    switch (kind) {
    case ETS_ARG_SCRIPT_NAME:
        return named->first_scripted;
    case ETS_ARG_MARKER:
        return named->marker || named->first_targeted;
    case ETS_ARG_SPLINE:
        return named->spline;
    case ETS_ARG_PARENT:
        return named->first_targeted || named->first_scripted;
    case ETS_ARG_SPAWN_POINT:
        return name != ETS_NO_SYMBOL && ets_with_message(vm, name);
    default:
        return named->first_targeted || (named->marks & ETS_IS_BRUSH_MODEL);
    }
}

const char *ets_next_name(const ets_vm *vm, ets_argument_kind kind, int *cursor) {
    if (kind == ETS_ARG_SPAWN_POINT) {
        while (*cursor < vm->state->actor_count) {
            const ets_actor *actor = ets_live_actor(vm, (*cursor)++);
            if (actor && ets_role_of(actor) == ETS_ROLE_SPAWN_POINT) {
                return ets_spelling(vm, actor->message);
            }
        }
        return NULL;
    }
    while (++*cursor < vm->symbols.count) {
        if (ets_finds(vm, kind, *cursor)) {
            return ets_spelling(vm, *cursor);
        }
    }
    return NULL;
}

int32_t ets_life_after_death(const ets_vm *vm, int entity) {
    const ets_actor *actor = &vm->actors[entity];
    switch (actor->class_id) {
    case ETS_CLASS_EXPLOSIVE:
    case ETS_CLASS_SINGLE_GOAL:
        return ETS_TICK_MS;
    case ETS_CLASS_SCRIPT_MOVER:
        return ets_has(actor, ETS_GUESSED) || (actor->spawnflags & ETS_MOVER_IS_REPAIRABLE)
                   ? ETS_NEVER
                   : 0;
    case ETS_CLASS_OBJECTIVE:
        return ETS_NONE;
    default:
        return ETS_NEVER;
    }
}

ets_team ets_lasting_owner(const ets_vm *vm, ets_symbol description) {
    const ets_actor *point = ets_with_message(vm, description);
    if (!point || ets_role_of(point) != ETS_ROLE_SPAWN_POINT) {
        return ETS_NO_TEAM;
    }
    ets_symbol name = point->targetname;
    bool used = name && name < vm->script->symbols.count; /* the script may alert it */
    for (int entity = 0; name && entity < vm->state->actor_count; entity++) {
        used = used || vm->actors[entity].target == name;
    }
    return used ? ETS_NO_TEAM : (ets_team)point->team;
}

void ets_reveal_entities(ets_vm *vm) {
    const ets_script *script = vm->script;
    vm->state->phase = ETS_RUNNING;
    for (const ets_instruction *at = script->code; at < script->code + script->code_length; at++) {
        if (at->op != ETS_OP_SET_STATE || at->operands[1].integer != ETS_STATE_DEFAULT) {
            continue;
        }
        ETS_FOR_TARGETED (actor, vm, at->operands[0].integer) {
            ets_set_state(vm, actor, ETS_STATE_DEFAULT);
        }
    }
    /* The triggers come last, as they do at the load. */
    for (int triggers = 0; triggers < 2; triggers++) {
        ETS_FOR_LIVE (actor, vm) {
            if (actor->job == ETS_JOB_SET_UP && actor->state == ETS_STATE_DEFAULT &&
                (actor->class_id == ETS_CLASS_OBJECTIVE) == triggers) {
                ets_run_timer(vm, actor);
                ets_recover(vm);
            }
        }
    }
}

void ets_try_action(ets_vm *vm, int entity, int statement, const void *snapshot) {
    const ets_instruction *at = ets_instruction_of(vm->script, statement);
    ets_actor *self =
        entity == ETS_NONE ? ets_next_with_script(vm, NULL) : ets_live_actor(vm, entity);
    if (!self) {
        return;
    }
    self->motion.in_background = false;
    vm->state->spawning_over = at->op != ETS_OP_CREATE;
    vm->work = MAX_TRIAL_WORK;
    ets_perform(vm, self, at);
    ets_recover(vm);
    /* The others change nothing that a later trial could notice. */
    if (ets_writes(at, ETS_NAMED | ETS_OWN_KEYS | ETS_OWN_PARENT | ETS_ANY_ENTITY)) {
        ets_vm_restore(vm, snapshot);
    }
}
