#include "tools/editor/names.h"

#include "tools/base/words.h"
#include "tools/editor/source.h"

/* ---- Entities ------------------------------------------------------------------------------- */

static void read_key(known_entity *entity, const char *key, const char *value) {
    const char **field = same_name(key, "classname")     ? &entity->classname
                         : same_name(key, "scriptname")  ? &entity->scriptname
                         : same_name(key, "targetname")  ? &entity->targetname
                         : same_name(key, "target")      ? &entity->target
                         : same_name(key, "description") ? &entity->description
                                                         : NULL;
    if (field && *value) {
        *field = value;
    }
}

static void add_entity(name_index *names, known_entity entity) {
    if (same_name(entity.classname, "script_multiplayer")) {
        entity.scriptname = "game_manager";
    }
    if (entity.classname) {
        LIST_ADD(names->entities, entity);
    }
}

static known_entity entity_in_body(const ets_tree *tree, int statement) {
    const ets_statement *line = &tree->statements[statement];
    known_entity entity = {.statement = statement};
    for (int i = 0; i + 1 < line->argument_count; i += 2) {
        read_key(&entity, line->arguments[i].text, line->arguments[i + 1].text);
    }
    return entity;
}

static void gather_entities(name_index *names, const ets_tree *tree, const ets_map *map) {
    for (size_t i = 1; i < map->entity_count; i++) {
        const ets_map_entity *keys = &map->entities[i];
        known_entity entity = {.map_line = keys->line, .statement = ETS_NONE};
        for (size_t pair = 0; pair < keys->pair_count; pair++) {
            read_key(&entity, keys->pairs[pair].key, keys->pairs[pair].value);
        }
        add_entity(names, entity);
    }
    for (int i = 0; i < tree->statement_count; i++) {
        if (statement_is(&tree->statements[i], "create")) {
            add_entity(names, entity_in_body(tree, i));
        }
    }
}

const char *entity_name(const known_entity *entity, ets_argument_kind kind) {
    bool is_spline = same_name(entity->classname, "info_train_spline_main");
    bool is_point = is_spline || same_name(entity->classname, "path_corner_2") ||
                    same_name(entity->classname, "info_train_spline_control");
    switch (kind) {
    case ETS_ARG_SCRIPT_NAME:
        return is_point ? NULL : entity->scriptname;
    case ETS_ARG_TARGET_NAME:
        return is_point ? NULL : entity->targetname;
    case ETS_ARG_PARENT:
        return is_point ? NULL : entity->targetname ? entity->targetname : entity->scriptname;
    case ETS_ARG_MARKER:
        return is_spline ? NULL : entity->targetname;
    case ETS_ARG_SPLINE:
        return is_spline ? entity->targetname : NULL;
    case ETS_ARG_SPAWN_POINT:
        return same_name(entity->classname, "team_WOLF_objective") ? entity->description : NULL;
    default:
        return NULL;
    }
}

static bool sends_its_target(const known_entity *entity) {
    return same_name(entity->classname, "target_script_trigger") && entity->scriptname;
}

bool entity_bears(const known_entity *entity, const mention *named) {
    if (named->kind == ETS_ARG_TRIGGER_NAME) {
        return sends_its_target(entity) && same_name(entity->target, named->name) &&
               (!named->owner || same_name(entity->scriptname, named->owner));
    }
    bool by_targetname = named->kind == ETS_ARG_TARGET_NAME;
    return same_name(by_targetname ? entity->targetname : entity_name(entity, named->kind),
                     named->name);
}

/* Without a map, any block but the manager's may be of any class. */
static bool may_have_class(const name_index *names, const char *block, const char *class_prefix) {
    if (same_name(block, "game_manager")) {
        return has_prefix("script_multiplayer", class_prefix);
    }
    bool has_entity = false;
    FOR_EACH (entity, names->entities) {
        if (same_name(entity->scriptname, block)) {
            if (has_prefix(entity->classname, class_prefix)) {
                return true;
            }
            has_entity = true;
        }
    }
    return !has_entity && !names->has_map && !has_prefix("script_multiplayer", class_prefix);
}

const char *game_trigger_at(const name_index *names, const char *block, size_t index) {
    static const struct {
        const char *class_prefix, *triggers[8];
    } senders[] = {
        {"script_multiplayer",
         {"timelimit_hit", "axis_object_stolen", "axis_object_dropped", "axis_object_returned",
          "allied_object_stolen", "allied_object_dropped", "allied_object_returned"}},
        {"team_CTF_", {"stolen", "dropped", "returned", "captured"}},
        {"team_WOLF_checkpoint", {"axis_capture", "allied_capture"}},
    };
    for (size_t i = 0; i < COUNT_OF(senders); i++) {
        bool fits = may_have_class(names, block, senders[i].class_prefix);
        for (const char *const *trigger = senders[i].triggers; fits && *trigger; trigger++) {
            if (index-- == 0) {
                return *trigger;
            }
        }
    }
    return NULL;
}

/* ---- Mentions ------------------------------------------------------------------------------- */

typedef struct {
    name_index *names;
    const ets_tree *tree;
    const char **targetnames; /* sorted; NULL until a parent is looked up */
    size_t targetname_count;
} gatherer;

static void add_mention(gatherer *self, mention named) {
    const char *written = self->tree->text + named.span.start;
    if (*written == '"' && named.span.end - named.span.start == strlen(named.name) + 2) {
        named.span = (ets_span){named.span.start + 1, named.span.end - 1};
    }
    LIST_ADD(self->names->mentions, named);
}

static bool is_targetname(gatherer *self, const char *name) {
    if (!self->targetnames) {
        self->targetnames = allocate(self->names->entities.count, sizeof name);
        FOR_EACH (each, self->names->entities) {
            const char *targetname = each->targetname;
            self->targetnames[self->targetname_count] = targetname;
            self->targetname_count += targetname != NULL;
        }
        qsort((void *)self->targetnames, self->targetname_count, sizeof name, order_by_name);
    }
    return bsearch(&name, self->targetnames, self->targetname_count, sizeof name, order_by_name);
}

static const char *block_name_of(const ets_tree *tree, const ets_statement *line) {
    return tree->blocks[tree->handlers[line->handler].block].name;
}

/* Only the action `trigger` has these keywords; to trigger_if_equal they are names. */
static bool is_trigger_keyword(const ets_statement *line, const char *word) {
    return statement_is(line, "trigger") && is_one_of(word, "self global player activator");
}

const char *trigger_owner(const ets_tree *tree, const ets_statement *line, int argument) {
    const char *word = line->arguments[argument - 1].text;
    if (!is_trigger_keyword(line, word)) {
        return word;
    }
    return same_name(word, "self")     ? block_name_of(tree, line)
           : same_name(word, "global") ? NULL
                                       : "";
}

/* `07` and `7` are one accum. */
static const char *digit_of_accum(const char *written) {
    static const char *const digits[ETS_ACCUM_COUNT] = {"0", "1", "2", "3", "4",
                                                        "5", "6", "7", "8", "9"};
    int32_t index = ets_integer_of(written);
    return index >= 0 && index < ETS_ACCUM_COUNT ? digits[index] : written;
}

/* False if the value names nothing. */
static bool read_value(const gatherer *self, int statement, const char *key, mention *named) {
    const ets_statement *line = &self->tree->statements[statement];
    bool creates = statement_is(line, "create");
    if (same_name(key, "scriptname")) {
        named->kind = ETS_ARG_SCRIPT_NAME;
        return true;
    }
    if (same_name(key, "targetname") || (creates && same_name(key, "description"))) {
        named->kind = same_name(key, "targetname") ? ETS_ARG_TARGET_NAME : ETS_ARG_SPAWN_POINT;
        named->declared = statement_is(line, "delete") ? (ets_span){0} : line->span;
        return true;
    }
    if (!same_name(key, "target")) {
        return false;
    }
    known_entity entity = entity_in_body(self->tree, statement);
    named->kind = sends_its_target(&entity) ? ETS_ARG_TRIGGER_NAME : ETS_ARG_TARGET_NAME;
    named->owner = sends_its_target(&entity) ? entity.scriptname : NULL;
    return true;
}

/* False if the argument names nothing. */
static bool read_argument(gatherer *self, int statement, int index, mention *named) {
    const ets_statement *line = &self->tree->statements[statement];
    switch (named->kind) {
    case ETS_ARG_SCRIPT_NAME:
        return !is_trigger_keyword(line, named->name);
    case ETS_ARG_TRIGGER_NAME:
        named->owner = trigger_owner(self->tree, line, index);
        return true;
    case ETS_ARG_ACCUM:
    case ETS_ARG_GLOBAL_ACCUM:
        named->owner = named->kind == ETS_ARG_ACCUM ? block_name_of(self->tree, line) : NULL;
        named->name = digit_of_accum(named->name);
        return true;
    case ETS_ARG_PARENT:
        named->kind = self->names->has_map && !is_targetname(self, named->name)
                          ? ETS_ARG_SCRIPT_NAME
                          : ETS_ARG_TARGET_NAME;
        return true;
    case ETS_ARG_MARKER:
    case ETS_ARG_SPLINE:
        named->kind = ETS_ARG_TARGET_NAME;
        return true;
    case ETS_ARG_VALUE:
        return read_value(self, statement, line->arguments[index - 1].text, named);
    case ETS_ARG_TARGET_NAME:
    case ETS_ARG_SPAWN_POINT:
    case ETS_ARG_CVAR:
    case ETS_ARG_SOUND:
    case ETS_ARG_MODEL:
    case ETS_ARG_SHADER:
        return true;
    default:
        return false;
    }
}

static void gather_handler(gatherer *self, const ets_handler *handler) {
    if (handler->event && same_name(handler->event->name, "trigger") && *handler->parameters) {
        add_mention(self, (mention){ETS_ARG_TRIGGER_NAME, handler->parameters,
                                    self->tree->blocks[handler->block].name,
                                    handler->parameter_span, handler->span});
    }
    for (int i = 0; i < handler->statement_count; i++) {
        int statement = handler->first_statement + i;
        const ets_statement *line = &self->tree->statements[statement];
        for (int index = 0; index < line->argument_count; index++) {
            const ets_argument *argument = &line->arguments[index];
            mention named = {argument->kind, argument->text, .span = argument->span};
            /* A quoted text that the game splits again has one span for all its pieces. */
            bool is_piece = index > 0 && argument[-1].span.start == argument->span.start;
            if (!is_piece && read_argument(self, statement, index, &named)) {
                add_mention(self, named);
            }
        }
    }
}

name_index names_gather(const ets_script *script, const ets_map *map) {
    const ets_tree *tree = ets_script_tree(script);
    name_index names = {.has_map = map->entity_count > 0};
    gatherer self = {&names, tree};
    gather_entities(&names, tree, map);
    for (int index = 0; index < tree->block_count; index++) {
        const ets_block *block = &tree->blocks[index];
        add_mention(&self, (mention){ETS_ARG_SCRIPT_NAME, block->name, NULL, block->name_span,
                                     block->span});
        for (int i = 0; i < block->handler_count; i++) {
            gather_handler(&self, &tree->handlers[block->first_handler + i]);
        }
    }
    free((void *)self.targetnames);
    return names;
}

void names_free(name_index *names) {
    free(names->mentions.items);
    free(names->entities.items);
}

const mention *mention_at(const name_index *names, size_t cursor) {
    return FIND(each, names->mentions, span_touches(each->span, cursor));
}

bool is_declaration(const mention *named) {
    return named->declared.end > named->declared.start;
}

bool same_thing(const mention *a, const mention *b) {
    return a->kind == b->kind && same_name(a->name, b->name) &&
           (!a->owner || !b->owner || same_name(a->owner, b->owner));
}
