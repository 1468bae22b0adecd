/* The actions that look for entities by targetname. Without a map none has one, and what would be
 * fatal for want of an entity is let pass. */
#include "vm/entities.h"
#include "vm/interpreter.h"
#include "vm/life/constructible.h"
#include "vm/life/dynamite.h"
#include "vm/notices.h"

static ets_symbol name_of(const ets_act *act) {
    return ets_integer_operand(act, 0);
}

static ets_actor *first_named(const ets_act *act) {
    return ets_has_map(act->vm) ? ets_first_targeted(act->vm, name_of(act)) : NULL;
}

static ets_actor *required(const ets_act *act) {
    return ets_has_map(act->vm) ? ets_require(act->vm, name_of(act)) : NULL;
}

static ets_actor *next_named(const ets_act *act, const ets_actor *visited) {
    return ets_spend(act->vm, 1) ? ets_next_targeted(act->vm, name_of(act), visited) : NULL;
}

ets_outcome ets_do_alert(const ets_act *act) {
    for (ets_actor *actor = required(act); actor; actor = next_named(act, actor)) {
        if (!ets_is_usable(actor)) {
            ets_reject(act->vm, "unusable-entity", ETS_STOPS, actor,
                       "cannot be used by alertentity%s",
                       ets_life_of(actor)->use ? " at this time" : "");
        } else if (ets_class_of(actor)->traits & ETS_NEEDS_USER) {
            ets_reject(act->vm, "needs-activator", ETS_CRASHES, actor,
                       "cannot be used directly by alertentity: put a target_relay between them");
        } else {
            ets_use_actor(act->vm, actor, (ets_use){ETS_NOBODY, ETS_NOBODY});
        }
    }
    return ETS_DONE;
}

ets_outcome ets_do_set_state(const ets_act *act) {
    for (ets_actor *actor = first_named(act); actor; actor = next_named(act, actor)) {
        ets_set_state(act->vm, actor, (ets_entity_state)ets_integer_operand(act, 1));
    }
    return ETS_DONE;
}

ets_outcome ets_do_set_damageable(const ets_act *act) {
    for (ets_actor *actor = first_named(act); actor; actor = next_named(act, actor)) {
        ets_mark(actor, ETS_DAMAGEABLE, ets_integer_operand(act, 1) == 1);
    }
    return ETS_DONE;
}

ets_outcome ets_do_kill(const ets_act *act) {
    if (ets_has_map(act->vm)) {
        ets_kill_named(act->vm, name_of(act), ETS_NOBODY, act->self);
    }
    return ETS_DONE;
}

ets_outcome ets_do_construct(const ets_act *act) {
    ets_actor *actor = required(act);
    if (actor) {
        ets_construct(act->vm, actor);
    }
    return ETS_DONE;
}

ets_outcome ets_do_remove(const ets_act *act) {
    ets_free_soon(act->vm, act->self);
    return ETS_DONE;
}

static ets_outcome have_effect(const ets_act *act) {
    ets_notify_at(act->vm, ETS_NOTICE_EFFECT, act->self, act->at);
    return ETS_DONE;
}

ets_outcome ets_do_need_entity(const ets_act *act) {
    required(act);
    return have_effect(act);
}

ets_outcome ets_do_need_mover(const ets_act *act) {
    const ets_actor *actor = required(act);
    if (actor && !(ets_class_of(actor)->traits & ETS_IS_MOVER)) {
        ets_reject(act->vm, "wrong-class", ETS_STOPS, actor, "is not a mover");
    }
    return have_effect(act);
}

ets_outcome ets_do_need_brush_model(const ets_act *act) {
    if (ets_has_map(act->vm) && !(act->vm->names[name_of(act)].marks & ETS_IS_BRUSH_MODEL)) {
        ets_stop_missing(act->vm, "func_brushmodel with the targetname", name_of(act));
    }
    return have_effect(act);
}

ets_outcome ets_do_attach(const ets_act *act) {
    enum { MAX_ATTACHMENTS = 63 };
    ets_vm *vm = act->vm;
    ets_do_stop_turning(act);
    if (!ets_has_map(vm)) {
        return ETS_DONE;
    }
    const ets_actor *parent = first_named(act);
    parent = parent ? parent : ets_actor_at(vm, vm->names[name_of(act)].first_scripted);
    if (!parent) {
        ets_stop_missing(vm, "entity with the targetname or scriptname", name_of(act));
    } else if (act->self->parent != parent->slot) {
        act->self->parent = parent->slot;
        vm->order_is_stale = true;
        int attached = 0;
        for (int entity = 0; entity < vm->state->actor_count; entity++) {
            attached += vm->actors[entity].parent != 0 && ets_has(&vm->actors[entity], ETS_LIVE);
        }
        if (attached > MAX_ATTACHMENTS) {
            ets_stop(vm, "table-full", ETS_STOPS, NULL,
                     "too many entities use attachtotag: the limit is %d", MAX_ATTACHMENTS);
        }
    }
    return ETS_DONE;
}

ets_outcome ets_do_set_main_objective(const ets_act *act) {
    ets_vm *vm = act->vm;
    for (int entity = 0; ets_has_map(vm) && entity < vm->state->actor_count; entity++) {
        const ets_actor *actor = &vm->actors[entity];
        if (actor->target == name_of(act) && ets_live_actor(vm, entity)) {
            if (ets_role_of(actor) == ETS_ROLE_OBJECTIVE) {
                ets_stop(vm, "missing-argument", ETS_STOPS, NULL,
                         "wm_set_main_objective is missing its argument TEAM");
            }
            break;
        }
    }
    return ETS_DONE;
}

ets_outcome ets_do_count_dynamite(const ets_act *act) {
    const ets_actor *trigger =
        ets_has_map(act->vm) ? ets_require(act->vm, ets_integer_operand(act, 1)) : NULL;
    ets_write_cell(act, trigger ? ets_count_announced(act->vm, trigger) : 0);
    return ETS_DONE;
}
