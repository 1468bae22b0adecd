/* Finds what players can act on, and which verbs suit each team there. */
#include "tools/events/playable.h"

#include "tools/base/words.h"

enum { EXAMPLE_DAMAGE = 100 };

typedef struct {
    const ets_tree *tree;
    const ets_vm *vm;
    ets_flow *flow;
} survey;

static bool has_handlers(const survey *self, const ets_entity *entity) {
    return entity->block != ETS_NONE && self->tree->blocks[entity->block].handler_count > 0;
}

static int find_started(const survey *self, int number, const ets_entity *entity) {
    ets_handlers started = self->flow ? ets_flow_from_plays(self->flow, self->vm, number,
                                                            UINT32_MAX, ETS_SOONER_OR_LATER)
                                      : (ets_handlers){0};
    const int *first = FIND_AMONG(each, started.items, started.count,
                                  self->tree->handlers[*each].block != entity->block);
    return first ? *first : ETS_NONE;
}

static bool is_escort(const survey *self, const ets_entity *entity) {
    return entity->role == ETS_ROLE_AREA && name_of_carrier(self->tree, entity->block);
}

ets_play plainest_play(const ets_vm *vm, ets_team team, ets_verb verb, int entity) {
    ets_play play = {team, verb, entity, 1, ETS_NONE};
    play.disguised = verb == ETS_USE && !ets_vm_play_fits(vm, &play);
    return play;
}

static uint32_t verbs_for(const survey *self, int number, ets_team team) {
    uint32_t verbs = 0;
    for (ets_verb verb = 0; verb < ETS_VERB_COUNT; verb++) {
        ets_play play = plainest_play(self->vm, team, verb, number);
        if (ets_vm_play_fits(self->vm, &play) && ets_vm_play_is_likely(self->vm, &play) &&
            ets_vm_play_name(self->vm, verb, number)) {
            verbs |= ETS_VERB_BIT(verb);
        }
    }
    return verbs;
}

playable_list find_playables(const loaded_map *loaded, const ets_vm *vm) {
    survey self = {loaded->tree, vm, flow_of(loaded, vm)};
    playable_list found = {0};
    for (int i = 0; i < ets_vm_entity_count(vm); i++) {
        ets_entity entity = ets_vm_entity(vm, i);
        if (!entity.live || !is_for_players(entity.role)) {
            continue;
        }
        playable one = {i, entity, {0}, find_started(&self, i, &entity), is_escort(&self, &entity)};
        if (entity.display_name || has_handlers(&self, &entity) || entity.role == ETS_ROLE_OBJECT ||
            one.started != ETS_NONE) {
            one.verbs[ETS_AXIS] = verbs_for(&self, i, ETS_AXIS);
            one.verbs[ETS_ALLIES] = verbs_for(&self, i, ETS_ALLIES);
        }
        if (one.verbs[ETS_AXIS] | one.verbs[ETS_ALLIES]) {
            LIST_ADD(found, one);
        }
    }
    return found;
}

play_list plays_on(const ets_vm *vm, const playable *target) {
    play_list plays = {0};
    for (ets_verb verb = 0; verb < ETS_VERB_COUNT; verb++) {
        for (ets_team team = ETS_ALLIES; team >= ETS_AXIS; team--) {
            if (target->verbs[team] & ETS_VERB_BIT(verb)) {
                LIST_ADD(plays, plainest_play(vm, team, verb, target->number));
                plays.items[plays.count - 1].amount = EXAMPLE_DAMAGE;
            }
        }
    }
    return plays;
}

bool is_unsent_trigger(const loaded_map *loaded, const ets_vm *vm, int handler) {
    const ets_handler *header = &loaded->tree->handlers[handler];
    const ets_flow *flow = flow_of(loaded, vm);
    return flow && header->event && !ets_flow_senders(flow, handler) &&
           ets_script_find_handler(loaded->script, header->block, header->event,
                                   header->parameters) == handler;
}

log_step outside_trigger(const loaded_map *loaded, const ets_vm *vm, int handler) {
    const ets_handler *header = &loaded->tree->handlers[handler];
    const char *name = loaded->tree->blocks[header->block].name;
    bool is_outside = header->statement_count > 0 && is_unsent_trigger(loaded, vm, handler) &&
                      ets_vm_entity(vm, ets_vm_find(vm, name)).block == header->block;
    return is_outside ? (log_step){STEP_EVENT, .name = name, .event = header->event->name,
                                   .argument = header->parameters}
                      : (log_step){0};
}

/* Mappers name the parts of one thing alike, as `truck_trigger` and `truck_enabler`. An enabler
 * goes before the disabler beside it. */
static int likeliest_target(const loaded_map *loaded, const ets_vm *vm, const char *name) {
    const ets_tree *tree = loaded->tree;
    int best = ETS_NONE;
    size_t best_likeness = 0;
    for (int i = 0; i < tree->handler_count; i++) {
        const char *block = tree->blocks[tree->handlers[i].block].name;
        size_t likeness = 0;
        while (name[likeness] && (name[likeness] | ' ') == (block[likeness] | ' ')) {
            likeness++;
        }
        likeness = 2 * likeness + has_suffix(block, "enabler");
        if (likeness > best_likeness && tree->handlers[i].statement_count > 0 &&
            is_unsent_trigger(loaded, vm, i)) {
            best = i;
            best_likeness = likeness;
        }
    }
    return best;
}

bool explain_idle_play(const loaded_map *loaded, const ets_vm *vm, const ets_play *play,
                       text_buffer *message) {
    if (loaded->config.map || (play->verb != ETS_ENTER && play->verb != ETS_USE)) {
        return false;
    }
    const char *name = entity_label(vm, play->entity);
    int handler = find_handler(loaded->script, name, "activate", team_word(play->team));
    if (handler != ETS_NONE && loaded->tree->handlers[handler].statement_count > 0) {
        return false;
    }
    text_printf(message,
                "this runs no line, because only the map says what `%s` starts; give the map with "
                "--map",
                name);
    int target = likeliest_target(loaded, vm, name);
    if (target != ETS_NONE) {
        SCOPED char *event = handler_name(loaded->script, target);
        text_printf(message, ", or write a raw event such as `%s`", event);
    }
    return true;
}
