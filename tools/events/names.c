/* Looks for what a mistyped name was meant to be. */
#include "tools/events/names.h"

#include "tools/base/utf8.h"
#include "tools/base/words.h"
#include "tools/events/playable.h"

enum { MAX_PLAYS_LISTED = 6, MAX_NAMES_LISTED = 6 };

typedef struct {
    const char *word, *found;
} spelling;

/* The very bytes outrank another encoding of them. */
static void offer_spelling(spelling *self, const char *known) {
    if (same_characters(known, self->word) && (!self->found || same_name(known, self->word))) {
        self->found = known;
    }
}

const char *spelt_as_in(const loaded_map *loaded, const char *word) {
    if (!word || is_ascii(word, strlen(word))) {
        return word;
    }
    spelling best = {word};
    const ets_tree *tree = loaded->tree;
    for (int i = 0; i < tree->block_count; i++) {
        offer_spelling(&best, tree->blocks[i].name);
    }
    for (int i = 0; i < tree->handler_count; i++) {
        offer_spelling(&best, tree->handlers[i].parameters);
    }
    for (int i = 0; i < tree->statement_count; i++) {
        for (int j = 0; j < tree->statements[i].argument_count; j++) {
            offer_spelling(&best, tree->statements[i].arguments[j].text);
        }
    }
    const ets_map *map = loaded->config.map;
    for (size_t i = 0; map && i < map->entity_count; i++) {
        for (size_t j = 0; j < map->entities[i].pair_count; j++) {
            offer_spelling(&best, map->entities[i].pairs[j].value);
        }
    }
    return best.found ? best.found : word;
}

static bool answers_to(const ets_entity *entity, const char *name) {
    return same_name(entity->scriptname, name) || same_name(entity->targetname, name) ||
           same_name(entity->target, name) || same_name(entity->model, name) ||
           same_name(entity->classname, name);
}

static bool is_entity_name(const ets_vm *vm, const char *name, bool live) {
    for (int index = 0; index < ets_vm_entity_count(vm); index++) {
        ets_entity entity = ets_vm_entity(vm, index);
        if (entity.live == live && answers_to(&entity, name)) {
            return true;
        }
    }
    return false;
}

bool is_removed_name(const ets_vm *vm, const char *name) {
    return is_entity_name(vm, name, false);
}

void explain_unknown_scriptname(const loaded_map *loaded, const ets_vm *vm, const char *name,
                                text_buffer *message) {
    if (ets_script_find_block(loaded->script, name) != ETS_NONE) {
        text_printf(message, "the script has a block `%s`, but no entity has that scriptname",
                    name);
        return;
    }
    for (int index = 0; index < ets_vm_entity_count(vm); index++) {
        ets_entity entity = ets_vm_entity(vm, index);
        if (entity.scriptname && same_name(entity.targetname, name)) {
            text_printf(message, "`%s` is a targetname; did you mean its scriptname, `%s`?", name,
                        entity.scriptname);
            return;
        }
    }
    explain_unknown_block(loaded->script, name, message);
}

void explain_unknown_entity(const loaded_map *loaded, const ets_vm *vm, const char *name,
                            text_buffer *message) {
    if (!loaded->config.map) {
        explain_unknown_scriptname(loaded, vm, name, message);
        return;
    }
    ets_nearest nearest = {.word = name};
    for (int index = 0; index < ets_vm_entity_count(vm); index++) {
        ets_entity entity = ets_vm_entity(vm, index);
        ets_nearest_offer(&nearest, entity.scriptname);
        ets_nearest_offer(&nearest, entity.targetname);
    }
    text_printf(message, "the map has no entity `%s`", name);
    add_suggestion(message, &nearest);
}

void explain_unknown_event(const char *name, text_buffer *message) {
    ets_nearest nearest = {.word = name};
    for (size_t i = 0; ets_event_at(i); i++) {
        ets_nearest_offer(&nearest, ets_event_at(i)->name);
    }
    text_printf(message, "there is no event `%s`", name);
    add_suggestion(message, &nearest);
}

void explain_unknown_handler(const ets_script *script, int block, const ets_event *event,
                             const char *parameters, text_buffer *message) {
    const ets_tree *tree = ets_script_tree(script);
    const ets_block *owner = &tree->blocks[block];
    ets_nearest nearest = {.word = parameters ? parameters : ""};
    const char *last = NULL;
    int count = 0;
    for (int i = 0; i < owner->handler_count; i++) {
        const ets_handler *handler = &tree->handlers[owner->first_handler + i];
        if (handler->event == event) {
            ets_nearest_offer(&nearest, handler->parameters);
            last = handler->parameters;
            count++;
        }
    }
    text_printf(message, "`%s` has no handler `%s%s%s`", owner->name, event->name,
                parameters ? " " : "", nearest.word);
    if (nearest.best || count == 1) {
        text_printf(message, "; did you mean `%s %s`?", event->name,
                    nearest.best ? nearest.best : last);
    }
}

void explain_unknown_goal(const ets_vm *vm, const char *name, text_buffer *message) {
    ets_nearest nearest = {.word = name};
    for (int index = 0; index < ets_vm_entity_count(vm); index++) {
        if (ets_vm_entity(vm, index).role == ETS_ROLE_GOAL) {
            ets_nearest_offer(&nearest, ets_vm_play_name(vm, ETS_SECURE, index));
        }
    }
    text_printf(message, "there is no goal called `%s`", name);
    add_suggestion(message, &nearest);
}

/* For a name that is right, with a verb that is not. */
static void add_verbs_that_fit(const ets_vm *vm, const char *name, text_buffer *message) {
    int listed = 0;
    for (ets_verb verb = 0; verb < ETS_VERB_COUNT && listed < MAX_PLAYS_LISTED; verb++) {
        int entity = ets_vm_find_playable(vm, verb, name);
        if (entity != ETS_NONE && verb_fits(vm, verb, entity)) {
            text_printf(message, "%s`%s`",
                        listed++ ? ", " : "; possible plays: ", ets_verb_name(verb));
        }
    }
}

/* For a name that is like no other. */
static void add_names_that_fit(const loaded_map *loaded, const ets_vm *vm, ets_verb verb,
                               text_buffer *message) {
    SCOPED playable_list found = find_playables(loaded, vm);
    int fitting = 0;
    FOR_EACH (one, found) {
        if ((one->verbs[ETS_AXIS] | one->verbs[ETS_ALLIES]) & ETS_VERB_BIT(verb) &&
            fitting++ < MAX_NAMES_LISTED) {
            text_printf(message, "%s`%s`", fitting == 1 ? "; try " : ", ",
                        ets_vm_play_name(vm, verb, one->number));
        }
    }
    text_add(message, fitting == 0                 ? "; `etscript objectives` lists the plays"
                      : fitting > MAX_NAMES_LISTED ? ", or see `etscript objectives`"
                                                   : "");
}

void explain_unplayable(const loaded_map *loaded, const ets_vm *vm, ets_verb verb, const char *name,
                        text_buffer *message) {
    ets_nearest nearest = {.word = name};
    const char *by_display_name = NULL;
    for (int index = 0; index < ets_vm_entity_count(vm); index++) {
        const char *play_name =
            verb_fits(vm, verb, index) ? ets_vm_play_name(vm, verb, index) : NULL;
        if (play_name) {
            ets_entity entity = ets_vm_entity(vm, index);
            ets_nearest_offer(&nearest, play_name);
            ets_nearest_offer(&nearest, entity.targetname);
            by_display_name = same_name(entity.display_name, name) ? play_name : by_display_name;
        }
    }
    nearest.best = by_display_name ? by_display_name : nearest.best;
    bool exists = is_entity_name(vm, name, true);
    if (exists) {
        text_printf(message, "`%s` is not something that players can %s", name,
                    verb == ETS_ENTER ? "stand in" : ets_verb_name(verb));
    } else {
        text_printf(message, "the %s has nothing called `%s` to %s",
                    loaded->config.map ? "map" : "script", name, ets_verb_name(verb));
    }
    size_t length = message->length;
    add_verbs_that_fit(vm, name, message);
    if (exists && !loaded->config.map) {
        text_add(message, "; without a map its class is a guess, which a `class` line can correct");
    }
    if (message->length == length) {
        add_suggestion(message, &nearest);
    }
    if (message->length == length) {
        add_names_that_fit(loaded, vm, verb, message);
    }
}
