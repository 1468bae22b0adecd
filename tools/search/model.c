#include "tools/search/model.h"

#include <stdlib.h>

ets_play play_of(const move *step) {
    bool secures = step->verb == ETS_SECURE;
    return (ets_play){(ets_team)step->team, (ets_verb)step->verb, step->entity,
                      secures ? 0 : step->argument, secures ? step->argument : ETS_NONE};
}

static void add_event(model *self, int entity, int handler) {
    const ets_vm *vm = self->shared->ready;
    /* An event log can address only the first entity of a name. */
    bool is_new =
        handler != ETS_NONE && ets_vm_find(vm, ets_vm_entity(vm, entity).scriptname) == entity;
    for (size_t i = 0; is_new && i < self->events.count; i++) {
        is_new = self->events.items[i].handler != handler;
    }
    if (is_new) {
        LIST_ADD(self->events, (outside_event){entity, handler});
    }
}

/* Without a map, a block that is nothing to players and has a trigger that no line sends is likely
 * a target_script_trigger. In any other block such a trigger is likelier dead code. */
static void add_unsent_triggers(model *self, int entity, const ets_entity *facts) {
    const ets_script *script = self->shared->config.script;
    const ets_tree *tree = ets_script_tree(script);
    if (facts->role != ETS_ROLE_NONE || facts->block == ETS_NONE ||
        same_name(facts->scriptname, "game_manager")) {
        return;
    }
    const ets_block *block = &tree->blocks[facts->block];
    for (int handler = block->first_handler; handler < block->first_handler + block->handler_count;
         handler++) {
        const ets_handler *header = &tree->handlers[handler];
        if (header->event && !ets_flow_senders(self->shared->flow, handler) &&
            ets_script_find_handler(script, facts->block, header->event, header->parameters) ==
                handler) {
            add_event(self, entity, handler);
        }
    }
}

static bool is_worked_by_hand(const ets_entity *facts) {
    return same_name(facts->classname, "func_button") || same_name(facts->classname, "misc_mg42") ||
           (facts->classname && has_prefix(facts->classname, "func_door") && !facts->targetname);
}

/* No play presses a button or opens a door, but the triggers that those set off can be sent. */
static void add_triggers_behind(model *self, const ets_entity *user) {
    const ets_vm *vm = self->shared->ready;
    const ets_script *script = self->shared->config.script;
    for (int entity = 0; entity < ets_vm_entity_count(vm); entity++) {
        ets_entity used = ets_vm_entity(vm, entity);
        if (used.live && used.block != ETS_NONE && same_name(used.targetname, user->target) &&
            same_name(used.classname, "target_script_trigger")) {
            add_event(self, entity,
                      ets_script_find_handler(script, used.block,
                                              ets_script_find_event(script, "trigger"),
                                              used.target));
        }
    }
}

static bool takes_plays(const ets_vm *vm, int entity) {
    for (ets_verb verb = 0; verb < ETS_VERB_COUNT; verb++) {
        for (ets_team team = ETS_AXIS; team <= ETS_ALLIES; team++) {
            if (ets_vm_play_fits(vm, &(ets_play){team, verb, entity, 1, ETS_NONE})) {
                return true;
            }
        }
    }
    return false;
}

void model_open(model *opened, const charter *shared) {
    const ets_vm *vm = shared->ready;
    *opened = (model){.shared = shared, .frame_ms = ets_vm_round(vm).frame_ms};
    opened->base = allocate(ets_vm_snapshot_size(vm), 1);
    ets_vm_save(vm, opened->base);
    for (size_t i = 0; i < shared->book->rules.count; i++) {
        const rule *item = &shared->book->rules.items[i];
        if (item->kind == ASSUME_EVENT) {
            add_event(opened, item->play.entity, item->handler);
        }
    }
    for (int entity = 0; entity < ets_vm_entity_count(vm); entity++) {
        ets_entity facts = ets_vm_entity(vm, entity);
        bool matters = ets_slice_verbs(shared->slice, entity) != 0;
        if (!facts.live) {
            continue;
        }
        if (facts.role != ETS_ROLE_NONE && matters) {
            LIST_ADD(opened->playable, entity);
        } else if (takes_plays(vm, entity)) {
            LIST_ADD(opened->ignored, entity);
        }
        if (!shared->config.map) {
            add_unsent_triggers(opened, entity, &facts);
        } else if (facts.target && is_worked_by_hand(&facts)) {
            add_triggers_behind(opened, &facts);
            if (matters) {
                LIST_ADD(opened->unplayed, entity);
            }
        }
    }
}

void model_close(model *opened) {
    free(opened->base);
    free(opened->playable.items);
    free(opened->ignored.items);
    free(opened->events.items);
    free(opened->unplayed.items);
}
