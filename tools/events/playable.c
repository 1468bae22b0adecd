/* Finds what players can act on, and which verbs suit each team there. */
#include "tools/events/playable.h"

#include "tools/base/words.h"

typedef struct {
    const ets_script *script;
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
    if (entity->role != ETS_ROLE_AREA || !has_handlers(self, entity)) {
        return false;
    }
    const ets_tree *tree = self->tree;
    int first = tree->handlers[tree->blocks[entity->block].first_handler].first_statement;
    for (int i = first; i < tree->statement_count &&
                        tree->handlers[tree->statements[i].handler].block == entity->block;
         i++) {
        if (statement_is(&tree->statements[i], "attachtotag")) {
            return true;
        }
    }
    return false;
}

/* A guessed entity takes either team's plays, and both ways to activate it. */
static bool is_likely(const survey *self, const ets_entity *entity, const ets_play *play) {
    if (play->verb == ETS_ENTER || play->verb == ETS_USE) {
        const ets_event *activate = ets_script_find_event(self->script, "activate");
        return (play->verb == ETS_USE) == (entity->role == ETS_ROLE_SWITCH) &&
               ets_script_find_handler(self->script, entity->block, activate,
                                       team_word(play->team)) != ETS_NONE;
    }
    uint32_t for_owners = ETS_VERB(START) | ETS_VERB(BUILD) | ETS_VERB(RETURN);
    uint32_t for_all = ETS_VERB(CAPTURE) | ETS_VERB(DEFUSE) | ETS_VERB(MOUNT) | ETS_VERB(UNMOUNT);
    return for_all & ETS_VERB_BIT(play->verb) ||
           (play->team == entity->owner) == ((for_owners & ETS_VERB_BIT(play->verb)) != 0);
}

ets_play plainest_play(const ets_vm *vm, ets_team team, ets_verb verb, int entity) {
    ets_play play = {team, verb, entity, 1, ETS_NONE};
    play.disguised = verb == ETS_USE && !ets_vm_play_fits(vm, &play);
    return play;
}

static uint32_t verbs_for(const survey *self, int number, const ets_entity *entity, ets_team team) {
    uint32_t verbs = 0;
    for (ets_verb verb = 0; verb < ETS_VERB_COUNT; verb++) {
        ets_play play = plainest_play(self->vm, team, verb, number);
        if (ets_vm_play_fits(self->vm, &play) &&
            (!entity->guessed || is_likely(self, entity, &play)) &&
            ets_vm_play_name(self->vm, verb, number)) {
            verbs |= ETS_VERB_BIT(verb);
        }
    }
    return verbs;
}

playable_list find_playables(const loaded_map *loaded, const ets_vm *vm) {
    survey self = {loaded->script, loaded->tree, vm, flow_of(loaded, vm)};
    playable_list found = {0};
    for (int i = 0; i < ets_vm_entity_count(vm); i++) {
        ets_entity entity = ets_vm_entity(vm, i);
        if (!entity.live || !is_for_players(entity.role)) {
            continue;
        }
        playable one = {i, entity, {0}, find_started(&self, i, &entity), is_escort(&self, &entity)};
        if (entity.display_name || has_handlers(&self, &entity) || entity.role == ETS_ROLE_OBJECT ||
            one.started != ETS_NONE) {
            one.verbs[ETS_AXIS] = verbs_for(&self, i, &entity, ETS_AXIS);
            one.verbs[ETS_ALLIES] = verbs_for(&self, i, &entity, ETS_ALLIES);
        }
        if (one.verbs[ETS_AXIS] | one.verbs[ETS_ALLIES]) {
            LIST_ADD(found, one);
        }
    }
    return found;
}

bool is_unsent_trigger(const loaded_map *loaded, const ets_vm *vm, int handler) {
    const ets_handler *header = &loaded->tree->handlers[handler];
    const ets_flow *flow = flow_of(loaded, vm);
    return flow && header->event && !ets_flow_senders(flow, handler) &&
           ets_script_find_handler(loaded->script, header->block, header->event,
                                   header->parameters) == handler;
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
