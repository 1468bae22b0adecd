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

/* The triggers that such an entity sets off can be sent all the same. */
static void add_triggers_behind(referee_input *self, const char *target) {
    for (int entity = 0; entity < ets_vm_entity_count(self->ready); entity++) {
        if (same_name(ets_vm_entity(self->ready, entity).targetname, target)) {
            add_triggers_of_use(self, entity);
        }
    }
}

bool is_declared_event(const ets_event *event) {
    size_t index = 0;
    while (ets_event_at(index) && ets_event_at(index) != event) {
        index++;
    }
    return event && !ets_event_at(index);
}

/* A mod's file does not say when its events come. */
static void add_declared_events(referee_input *self) {
    const ets_tree *tree = self->loaded->tree;
    for (int i = 0; i < tree->handler_count; i++) {
        const ets_handler *handler = &tree->handlers[i];
        if (is_declared_event(handler->event)) {
            add_event(self, ets_vm_find(self->ready, tree->blocks[handler->block].name), i);
        }
    }
}

void find_outside_events(referee_input *self) {
    FOR_EACH (item, self->book->rules) {
        if (item->kind == ASSUME_EVENT) {
            add_event(self, item->play.entity, item->handler);
        }
    }
    add_declared_events(self);
    for (int entity = 0; entity < ets_vm_entity_count(self->ready); entity++) {
        ets_entity facts = ets_vm_entity(self->ready, entity);
        if (facts.live && !self->loaded->config.map) {
            add_unsent_triggers(self, entity, &facts);
        } else if (facts.live && facts.target && facts.has_no_play) {
            size_t known = self->events.count;
            add_triggers_behind(self, facts.target);
            if (self->events.count > known || ets_slice_verbs(self->slice, entity) != 0) {
                LIST_ADD(self->unplayed, entity);
            }
        }
    }
}
