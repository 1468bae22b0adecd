#include "tools/base/words.h"
#include "tools/editor/names.h"
#include "tools/editor/probe.h"

#include <strings.h>

typedef struct {
    const ets_tree *tree;
    const ets_map *map;
    const tree_place *place;
    name_index names;
    offer_list offers;
} finder;

void offers_add(offer_list *offers, offer_kind kind, const char *word, const char *detail,
                const char *help) {
    if (word && *word && !strpbrk(word, STAND_IN "\"\r\n")) {
        size_t order = offers->count;
        LIST_ADD(*offers, (offer){kind, copy_text(word), copy_text(detail), help, order});
    }
}

static void add(finder *self, offer_kind kind, const char *word, const char *detail,
                const char *help) {
    offers_add(&self->offers, kind, word, detail, help);
}

/* Takes a list as help shows it, where words in capitals stand for values. */
static void add_listed(finder *self, offer_kind kind, const char *list) {
    static const char separators[] = " []|(){}.";
    for (const char *at = list; at && *(at += strspn(at, separators));) {
        SCOPED char *word = copy_bytes(at, strcspn(at, separators));
        at += strlen(word);
        if (strpbrk(word, "abcdefghijklmnopqrstuvwxyz")) {
            add(self, kind, word, NULL, NULL);
        }
    }
}

static void add_entity_names(finder *self, ets_argument_kind kind, offer_kind shown) {
    FOR_EACH (entity, self->names.entities) {
        add(self, shown, entity_name(entity, kind), entity->classname, NULL);
    }
}

static bool in_dialect(const finder *self, unsigned dialects) {
    return dialects >> self->tree->dialect & 1U;
}

/* ---- Blocks and handlers -------------------------------------------------------------------- */

static void offer_missing_blocks(finder *self) {
    for (int i = 0; i < self->tree->block_count; i++) {
        add(self, OFFER_NOTHING, self->tree->blocks[i].name, NULL, NULL);
    }
    add_entity_names(self, ETS_ARG_SCRIPT_NAME, OFFER_BLOCK);
    add(self, OFFER_BLOCK, "game_manager", "script_multiplayer", NULL);
}

static void offer_missing_triggers(finder *self) {
    const char *block = self->place->block->name;
    FOR_EACH (named, self->names.mentions) {
        if (named->kind == ETS_ARG_TRIGGER_NAME &&
            (!named->owner || same_name(named->owner, block))) {
            add(self, is_declaration(named) ? OFFER_NOTHING : OFFER_TRIGGER, named->name,
                "sent by the script", NULL);
        }
    }
    FOR_EACH (entity, self->names.entities) {
        if (entity_bears(entity, &(mention){ETS_ARG_TRIGGER_NAME, entity->target, block})) {
            add(self, OFFER_TRIGGER, entity->target, "sent by the map", NULL);
        }
    }
    const char *sent = NULL;
    for (size_t i = 0; (sent = game_trigger_at(&self->names, block, i)); i++) {
        add(self, OFFER_TRIGGER, sent, "sent by the game", NULL);
    }
}

static void offer_events(finder *self) {
    const ets_event *event = NULL;
    for (size_t i = 0; (event = ets_event_at(i)); i++) {
        if (in_dialect(self, event->dialects)) {
            add(self, OFFER_EVENT, event->name, NULL, event->help);
        }
    }
}

/* A header runs on to the next brace, so on a later line the user means a new handler. */
static void offer_event_parameters(finder *self) {
    const ets_handler *handler = self->place->handler;
    const char *after_name = self->tree->text + handler->name_span.end;
    size_t to_stand_in = strcspn(after_name, STAND_IN);
    if (memchr(after_name, '\n', to_stand_in)) {
        offer_events(self);
    } else if (!handler->event || !has_prefix(handler->parameters, STAND_IN)) {
        return;
    } else if (same_name(handler->name, "trigger")) {
        offer_missing_triggers(self);
    } else if (handler->event->match == ETS_MATCH_TEXT) {
        add_listed(self, OFFER_KEYWORD, handler->event->sent_with);
    }
}

/* ---- Actions and arguments ------------------------------------------------------------------ */

static void add_action(finder *self, const ets_action *action) {
    SCOPED char *usage = usage_of_action(action);
    add(self, OFFER_ACTION, action->name, usage, action->help);
}

static void offer_actions(finder *self, const ets_compile_options *language) {
    for (size_t i = 0; i < language->action_count; i++) {
        add_action(self, &language->actions[i]);
    }
    for (size_t i = 0; ets_action_at(i); i++) {
        if (in_dialect(self, ets_action_at(i)->dialects)) {
            add_action(self, ets_action_at(i));
        }
    }
}

static void offer_blocks(finder *self) {
    add_entity_names(self, ETS_ARG_SCRIPT_NAME, OFFER_BLOCK);
    for (int i = 0; i < self->tree->block_count; i++) {
        add(self, OFFER_BLOCK, self->tree->blocks[i].name, NULL, NULL);
    }
}

static void offer_triggers(finder *self) {
    const char *owner = trigger_owner(self->tree, self->place->statement, self->place->argument);
    FOR_EACH (named, self->names.mentions) {
        if (named->kind == ETS_ARG_TRIGGER_NAME && is_declaration(named) &&
            (!owner || same_name(named->owner, owner))) {
            add(self, OFFER_TRIGGER, named->name, named->owner, NULL);
        }
    }
}

/* What other lines give for this kind of argument, or for this key. */
static void offer_used(finder *self, ets_argument_kind kind, const char *key) {
    for (int i = 0; i < self->tree->statement_count; i++) {
        const ets_statement *line = &self->tree->statements[i];
        for (int index = 0; index < line->argument_count; index++) {
            const ets_argument *argument = &line->arguments[index];
            if (argument->kind == kind && (!key || same_name(argument[-1].text, key))) {
                add(self, kind == ETS_ARG_KEY ? OFFER_KEY : OFFER_NAME, argument->text, NULL, NULL);
            }
        }
    }
}

static void offer_entities(finder *self, ets_argument_kind kind) {
    add_entity_names(self, kind, OFFER_NAME);
    if (!self->names.has_map) {
        offer_used(self, kind, NULL);
    }
}

/* The map's keys, or its values for one of them. */
static void offer_pairs(finder *self, const char *key) {
    for (size_t i = 1; i < self->map->entity_count; i++) {
        const ets_map_entity *entity = &self->map->entities[i];
        for (const ets_pair *pair = entity->pairs; pair < entity->pairs + entity->pair_count;
             pair++) {
            if (!key || same_name(pair->key, key)) {
                add(self, key ? OFFER_NAME : OFFER_KEY, key ? pair->value : pair->key, NULL, NULL);
            }
        }
    }
    offer_used(self, key ? ETS_ARG_VALUE : ETS_ARG_KEY, key);
}

static void offer_values(finder *self, const char *key) {
    if (same_name(key, "scriptname")) {
        offer_blocks(self);
    } else {
        offer_pairs(self, same_name(key, "target") ? "targetname" : key);
    }
}

static void add_number(finder *self, int number, const char *meaning) {
    SCOPED char *word = format_text("%d", number);
    add(self, OFFER_NUMBER, word, meaning, NULL);
}

static void offer_numbers(finder *self, ets_argument_kind kind, const ets_parameter *parameter) {
    if (kind == ETS_ARG_TEAM) {
        for (int team = parameter->minimum < 0 ? ETS_NO_TEAM : ETS_AXIS; team <= ETS_ALLIES;
             team++) {
            add_number(self, team, team_title((ets_team)team));
        }
    } else if (same_name(parameter->name, "STATUS")) {
        for (int status = parameter->minimum; status <= parameter->maximum; status++) {
            add_number(self, status, objective_word(status));
        }
    }
}

static void offer_accum_commands(finder *self) {
    bool counts_dynamite = statement_is(self->place->statement, "accum");
    const char *command = NULL;
    for (size_t i = 0; (command = ets_accum_command_at(i)); i++) {
        if (counts_dynamite || !same_name(command, "set_to_dynamitecount")) {
            add(self, OFFER_KEYWORD, command, NULL, NULL);
        }
    }
}

/* Words that the table of actions does not list, as the game lets others pass in their place. */
static void offer_unlisted_words(finder *self) {
    static const struct {
        const char *action;
        int argument;
        const char *words;
    } unlisted[] = {
        {"trigger", 0, "self global"},
        {"wait", 0, "random"},
        {"followspline", 0, "accum globalaccum"},
        {"faceangles", 3, "gototime"},
        {"allowtankenter", 0, "yes no"},
        {"allowtankexit", 0, "yes no"},
        {"setchargetimefactor", 1, "soldier medic engineer fieldops covertops"},
    };
    for (size_t i = 0; i < COUNT_OF(unlisted); i++) {
        if (statement_is(self->place->statement, unlisted[i].action) &&
            self->place->argument == unlisted[i].argument) {
            add_listed(self, OFFER_KEYWORD, unlisted[i].words);
        }
    }
}

static void offer_arguments(finder *self) {
    static const ets_parameter past_the_last = {0};
    const ets_statement *line = self->place->statement;
    int index = self->place->argument;
    const ets_parameter *parameter =
        index < ETS_MAX_PARAMETERS ? &line->action->parameters[index] : &past_the_last;
    ets_argument_kind kind = line->arguments[index].kind;
    offer_unlisted_words(self);
    switch (kind) {
    case ETS_ARG_SURPLUS:
        add_listed(self, OFFER_KEYWORD, line->action->options);
        break;
    case ETS_ARG_KEYWORD:
        add_listed(self, OFFER_KEYWORD, parameter->words);
        if (same_name(parameter->name, "COMMAND")) {
            offer_accum_commands(self);
        }
        break;
    case ETS_ARG_SCRIPT_NAME:
        offer_blocks(self);
        break;
    case ETS_ARG_TRIGGER_NAME:
        offer_triggers(self);
        break;
    case ETS_ARG_TARGET_NAME:
    case ETS_ARG_MARKER:
    case ETS_ARG_SPLINE:
    case ETS_ARG_PARENT:
    case ETS_ARG_SPAWN_POINT:
        offer_entities(self, kind);
        break;
    case ETS_ARG_CVAR:
    case ETS_ARG_SOUND:
    case ETS_ARG_MODEL:
    case ETS_ARG_SHADER:
        offer_used(self, kind, NULL);
        break;
    case ETS_ARG_KEY:
        add_listed(self, OFFER_KEY,
                   "classname scriptname targetname target origin angles spawnflags model");
        offer_pairs(self, NULL);
        break;
    case ETS_ARG_VALUE:
        offer_values(self, line->arguments[index - 1].text);
        break;
    default:
        offer_numbers(self, kind, parameter);
        break;
    }
}

/* ---- The list ------------------------------------------------------------------------------- */

static int compare_offers(const void *first, const void *second) {
    const offer *a = first;
    const offer *b = second;
    int by_word = strcasecmp(a->word, b->word);
    int by_refusal = (b->kind == OFFER_NOTHING) - (a->kind == OFFER_NOTHING);
    return by_word      ? by_word
           : by_refusal ? by_refusal
                        : (a->order > b->order) - (a->order < b->order);
}

offer_list offers_sorted(offer_list *all) {
    offer_list kept = {0};
    LIST_SORT(*all, compare_offers);
    const char *previous = NULL;
    FOR_EACH (candidate, *all) {
        bool is_repeat = same_name(candidate->word, previous);
        previous = candidate->word;
        if (candidate->kind != OFFER_NOTHING && !is_repeat) {
            LIST_ADD(kept, *candidate);
            *candidate = (offer){0};
        }
    }
    offers_free(all);
    return kept;
}

offer_list offers_at(const probe *found, const document *file) {
    const tree_place *place = &found->place;
    const ets_map *map = &file->map.map;
    finder self = {ets_script_tree(found->script), map, place, names_gather(found->script, map)};
    if (place->kind == AT_BLOCK_NAME) {
        offer_missing_blocks(&self);
    } else if (place->kind == AT_EVENT) {
        offer_events(&self);
    } else if (place->kind == AT_EVENT_PARAMETER) {
        offer_event_parameters(&self);
    } else if (place->kind == AT_ACTION) {
        offer_actions(&self, &file->language);
    } else if (place->statement->action) {
        offer_arguments(&self);
    }
    names_free(&self.names);
    return offers_sorted(&self.offers);
}

void offers_free(offer_list *offers) {
    FOR_EACH (each, *offers) {
        free(each->word);
        free(each->detail);
    }
    free(offers->items);
}
