/* Finds the events that no play stands for, and that a search or a bot may send all the same. */
#include "tools/events/playable.h"
#include "tools/rules/referee_input.h"

static void add_event(referee_input *self, int entity, int handler) {
    /* An event log can address only the first entity of a name. */
    bool is_new = entity != ETS_NONE &&
                  ets_vm_find(self->ready, ets_vm_entity(self->ready, entity).scriptname) == entity;
    if (is_new && !FIND(each, self->events, each->handler == handler)) {
        LIST_ADD(self->events, (outside_event){entity, handler});
    }
}

/* Without a map, a block that is nothing to players and has a trigger that no line sends is likely
 * a target_script_trigger. In any other block such a trigger is likelier dead code. */
static void add_unsent_triggers(referee_input *self, int entity, const ets_entity *facts) {
    if (facts->role != ETS_ROLE_NONE || facts->block == ETS_NONE ||
        same_name(facts->scriptname, "game_manager")) {
        return;
    }
    const ets_block *block = &self->loaded->tree->blocks[facts->block];
    for (int i = block->first_handler; i < block->first_handler + block->handler_count; i++) {
        if (is_unsent_trigger(self->loaded, self->ready, i)) {
            add_event(self, entity, i);
        }
    }
}

static bool is_worked_by_hand(const ets_entity *facts) {
    return same_name(facts->classname, "func_button") || same_name(facts->classname, "misc_mg42") ||
           (facts->classname && has_prefix(facts->classname, "func_door") && !facts->targetname);
}

static void add_triggers_of_use(referee_input *self, int used) {
    const ets_tree *tree = self->loaded->tree;
    ets_handlers started = ets_flow_from_use(flow_of(self->loaded, self->ready), self->ready, used,
                                             ETS_SOONER_OR_LATER);
    for (int i = 0; i < started.count; i++) {
        const ets_handler *handler = &tree->handlers[started.items[i]];
        if (same_name(handler->name, "trigger")) {
            add_event(self, ets_vm_find(self->ready, tree->blocks[handler->block].name),
                      started.items[i]);
        }
    }
}

/* No play presses a button or opens a door, but the triggers that those set off can be sent. */
static void add_triggers_behind(referee_input *self, const char *target) {
    for (int entity = 0; entity < ets_vm_entity_count(self->ready); entity++) {
        if (same_name(ets_vm_entity(self->ready, entity).targetname, target)) {
            add_triggers_of_use(self, entity);
        }
    }
}

void find_outside_events(referee_input *self) {
    FOR_EACH (item, self->book->rules) {
        if (item->kind == ASSUME_EVENT) {
            add_event(self, item->play.entity, item->handler);
        }
    }
    for (int entity = 0; entity < ets_vm_entity_count(self->ready); entity++) {
        ets_entity facts = ets_vm_entity(self->ready, entity);
        if (facts.live && !self->loaded->config.map) {
            add_unsent_triggers(self, entity, &facts);
        } else if (facts.live && facts.target && is_worked_by_hand(&facts)) {
            add_triggers_behind(self, facts.target);
            if (ets_slice_verbs(self->slice, entity) != 0) {
                LIST_ADD(self->unplayed, entity);
            }
        }
    }
}
