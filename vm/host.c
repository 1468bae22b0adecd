/* What a host does to a round from outside, and the host's own actions. */
#include "vm/entities.h"
#include "vm/interpreter.h"
#include "vm/notices.h"
#include "vm/spawn.h"

ets_letter ets_vm_write_letter(const ets_vm *vm, const char *scriptname, const ets_event *event,
                               const char *parameters) {
    ets_message message = event ? ets_message_of(vm->script, event, parameters) : (ets_message){0};
    return (ets_letter){event,
                        parameters,
                        ets_symbols_find(&vm->symbols, scriptname),
                        message.parameters,
                        message.health,
                        message.health_before};
}

int ets_vm_send_letter(ets_vm *vm, int entity, const ets_letter *letter) {
    if (!letter->event || vm->state->phase != ETS_RUNNING) {
        return ETS_NONE;
    }
    ets_message message = {letter->event, letter->word, letter->health, letter->health_before};
    ets_begin_step(vm);
    return ets_deliver(vm, ets_live_actor(vm, entity), &message, letter->parameters);
}

int ets_vm_send(ets_vm *vm, int entity, const ets_event *event, const char *parameters) {
    ets_letter letter = ets_vm_write_letter(vm, NULL, event, parameters);
    return ets_vm_send_letter(vm, entity, &letter);
}

static int first_named(const ets_vm *vm, ets_symbol name) {
    return name == ETS_NONE ? ETS_NONE : vm->names[name].first_scripted - 1;
}

int ets_vm_find_receiver(const ets_vm *vm, const ets_letter *letter) {
    return first_named(vm, letter->receiver);
}

int ets_vm_find(const ets_vm *vm, const char *scriptname) {
    return first_named(vm, ets_symbols_find(&vm->symbols, scriptname));
}

int ets_vm_find_ever(const ets_vm *vm, const char *scriptname) {
    ets_symbol name = ets_symbols_find(&vm->symbols, scriptname);
    int found = first_named(vm, name);
    for (int slot = 1; found == ETS_NONE && name > 0 && slot <= vm->state->actor_count; slot++) {
        found = ets_actor_at(vm, (ets_ref)slot)->scriptname == name ? slot - 1 : ETS_NONE;
    }
    return found;
}

static inline int32_t *accums_at(const ets_vm *vm, int entity, int first, int count) {
    if (first < 0 || first > ETS_ACCUM_COUNT - count || entity < ETS_NONE ||
        entity >= vm->state->actor_count) {
        return NULL;
    }
    for (int index = first; vm->watcher && index < first + count; index++) {
        ets_note_look(vm, ETS_LOOK_AT_ACCUM, (entity + 1) * ETS_ACCUM_COUNT + index);
    }
    return entity == ETS_NONE                       ? &vm->state->globals[first]
           : ets_has(&vm->actors[entity], ETS_LIVE) ? &vm->actors[entity].accums[first]
                                                    : NULL;
}

const int32_t *ets_vm_accums(const ets_vm *vm, int entity) {
    return accums_at(vm, entity, 0, ETS_ACCUM_COUNT);
}

int32_t ets_vm_accum(const ets_vm *vm, int entity, int index) {
    const int32_t *accum = accums_at(vm, entity, index, 1);
    return accum ? *accum : 0;
}

void ets_vm_set_accum(ets_vm *vm, int entity, int index, int32_t value) {
    int32_t *accum = accums_at(vm, entity, index, 1);
    if (accum) {
        *accum = value;
    }
}

ets_status ets_vm_spawn(ets_vm *vm, const char *scriptname, int *entity) {
    *entity = ETS_NONE;
    ets_symbol name = ets_symbols_find(&vm->symbols, scriptname);
    if (ets_block_named(vm->script, name) == ETS_NONE) {
        return ETS_NOT_FOUND;
    }
    ets_actor *actor = ets_new_actor(vm, ets_blank_definition(vm), ETS_CLASS_INERT);
    if (!actor) {
        return ETS_TOO_LARGE;
    }
    *entity = ets_number_of(actor);
    if (name == ETS_WORD_GAME_MANAGER && !ets_live_actor_at(vm, vm->state->manager)) {
        vm->state->manager = actor->slot;
    }
    ets_set_scriptname(vm, actor, name);
    ets_begin_step(vm);
    ets_begin_script(vm, actor);
    return ETS_OK;
}

void ets_vm_remove(ets_vm *vm, int entity) {
    ets_actor *actor = ets_live_actor(vm, entity);
    if (actor) {
        ets_free_actor(vm, actor);
    }
}

/* Without a function to call, a host's action is just an effect. */
ets_outcome ets_do_host(const ets_act *act) {
    ets_vm *vm = act->vm;
    if (!vm->config.on_action) {
        ets_notify_at(vm, ETS_NOTICE_EFFECT, act->self, act->at);
        return ETS_DONE;
    }
    const ets_statement *statement = &vm->script->tree.statements[act->at->statement];
    ets_call call = {
        .action = statement->action,
        .statement = statement,
        .entity = ets_number_of(act->self),
        .ms = vm->state->now,
        .started = act->started,
        .retry_at = vm->state->now + 1,
    };
    ets_action_result result = vm->config.on_action(vm->config.user, vm, &call);
    if (result == ETS_ACTION_FAILS) {
        ets_stop(vm, "host-action-failed", ETS_NO_FAILURE, NULL, "%s: %s", statement->action->name,
                 call.failure ? call.failure : "it failed");
    }
    /* An entity may have another handler waiting, whose time must stand if this one is through. */
    if (result == ETS_ACTION_BLOCKS && !(vm->top[-1].standing & ETS_DEAD)) {
        act->self->retry_at = call.retry_at > 0 ? call.retry_at : 0;
    } else if (act->self->address == ETS_NONE) {
        act->self->retry_at = 0;
    }
    return result == ETS_ACTION_BLOCKS ? ETS_BLOCKS : ETS_DONE;
}
