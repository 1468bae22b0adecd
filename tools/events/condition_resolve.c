/* Looks up the names in a condition. A condition that could never be true, or never false, because
 * of a name is refused here, so that a typo cannot make a test pass. */
#include "tools/base/words.h"
#include "tools/events/condition.h"
#include "tools/events/names.h"

#include <ctype.h>

typedef struct {
    const loaded_map *loaded;
    const ets_vm *vm;
    const ets_tree *tree;
    text_buffer *error;
} resolver;

/* A `*` in the pattern stands for any text. */
static bool fits_pattern(const char *pattern, const char *text) {
    const char *after_star = NULL;
    const char *retry = NULL;
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = text;
        } else if (tolower((unsigned char)*pattern) == tolower((unsigned char)*text)) {
            pattern++;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++retry;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

/* ---- Entities ------------------------------------------------------------------------------- */

#define ROLE(name) (1U << ETS_ROLE_##name)
#define BRUSHES_AND_GUNS (ROLE(DOOR) | ROLE(BUTTON) | ROLE(STATIC) | ROLE(GUN))
#define CARRIABLE \
    { ROLE(OBJECT), "an object that players carry" }
#define BUILDABLE \
    { ROLE(CONSTRUCTIBLE), "a constructible" }
#define SWITCHABLE                                                             \
    {                                                                          \
        ROLE(SPAWN_PAD) | ROLE(SWITCH) | ROLE(DOOR) | ROLE(BUTTON),            \
            "a spawn pad, a switch, a door, a button or a timer", "func_timer" \
    }

/* What can have each property. Any entity has those that are left out. */
static const struct {
    unsigned roles;
    const char *words, *other_class;
} holders[] = {
    [PROPERTY_BUILT] = BUILDABLE,
    [PROPERTY_STAGE] = BUILDABLE,
    [PROPERTY_DESTROYED] =
        {ROLE(EXPLOSIVE) | ROLE(MOVER) | ROLE(GUN),
         "an explosive, a mover or a gun (of a constructible, say `is not built`)"},
    [PROPERTY_HEALTH] = {ROLE(EXPLOSIVE) | ROLE(MOVER) | ROLE(CONSTRUCTIBLE) | BRUSHES_AND_GUNS,
                         "anything that can be damaged"},
    [PROPERTY_CARRIED] = CARRIABLE,
    [PROPERTY_DROPPED] = CARRIABLE,
    [PROPERTY_SECURED] = CARRIABLE,
    [PROPERTY_ACTIVE] = SWITCHABLE,
    [PROPERTY_INACTIVE] = SWITCHABLE,
    [PROPERTY_OWNER] = {~(ROLE(NONE) | BRUSHES_AND_GUNS), "anything that a team can own"},
};

static bool has_property(const ets_entity *entity, entity_property property) {
    return !holders[property].roles || (holders[property].roles >> entity->role & 1) ||
           same_name(entity->classname, holders[property].other_class);
}

/* A script name outranks a targetname, that a display name, and a live entity a removed one. */
static int rank_as(const ets_entity *entity, const char *name) {
    const char *names[] = {entity->display_name, entity->targetname, entity->scriptname};
    if (entity->role == ETS_ROLE_NONE && same_name(entity->classname, "misc_mg42")) {
        names[1] = NULL; /* it is about to hand its targetname to its gun */
    }
    for (int i = COUNT_OF(names); i > 0; i--) {
        if (same_name(names[i - 1], name)) {
            return 2 * i + entity->live;
        }
    }
    return 0;
}

/* `is_named` tells whether any entity has the name, with the property or without. */
static int find_holder(const ets_vm *vm, const char *name, entity_property property,
                       bool *is_named) {
    int found = ETS_NONE;
    int best = 0;
    for (int index = 0; index < ets_vm_entity_count(vm); index++) {
        ets_entity entity = ets_vm_entity(vm, index);
        int rank = rank_as(&entity, name);
        *is_named |= rank > 0;
        if (rank > best && has_property(&entity, property)) {
            best = rank;
            found = index;
        }
    }
    return found;
}

const char *name_in_condition(const ets_vm *vm, int entity, entity_property property) {
    ets_entity facts = ets_vm_entity(vm, entity);
    const char *names[] = {facts.scriptname, facts.targetname, facts.display_name};
    const char **name = FIND_ROW(each, names,
                                 *each && !strchr(*each, '"') &&
                                     find_holder(vm, *each, property, &(bool){0}) == entity);
    return name ? *name : NULL;
}

static bool resolve_entity(const resolver *self, condition_node *node) {
    bool named = false;
    node->entity = find_holder(self->vm, node->name, node->property, &named);
    bool is_set_by_setstate = node->property == PROPERTY_VISIBLE ||
                              node->property == PROPERTY_INVISIBLE ||
                              node->property == PROPERTY_UNDER_CONSTRUCTION;
    if (!self->loaded->config.map && is_set_by_setstate) {
        text_printf(self->error, "`%s` needs the map: without one, `setstate` changes nothing",
                    node->source);
        return false;
    }
    if (!named) {
        explain_unknown_entity(self->loaded, self->vm, node->name, self->error);
    } else if (node->entity == ETS_NONE) {
        text_printf(self->error, "`%s` is not %s", node->name, holders[node->property].words);
    }
    return node->entity != ETS_NONE;
}

static bool resolve_accum(const resolver *self, condition_node *node) {
    if (!node->name) {
        return true;
    }
    node->entity = ets_vm_find_ever(self->vm, node->name);
    if (node->entity == ETS_NONE) {
        explain_unknown_scriptname(self->loaded, self->vm, node->name, self->error);
    }
    return node->entity != ETS_NONE;
}

static bool resolve_played(const resolver *self, condition_node *node) {
    node->entity = ets_vm_find_playable(self->vm, node->verb, node->name);
    if (node->entity == ETS_NONE) {
        explain_unplayable(self->loaded, self->vm, node->verb, node->name, self->error);
    }
    return node->entity != ETS_NONE;
}

/* ---- Parts of the script -------------------------------------------------------------------- */

static int resolve_block(const resolver *self, const char *name) {
    int block = ets_script_find_block(self->loaded->script, name);
    if (block == ETS_NONE) {
        explain_unknown_block(self->loaded->script, name, self->error);
    }
    return block;
}

static bool resolve_ran(const resolver *self, condition_node *node) {
    const ets_script *script = self->loaded->script;
    int block = resolve_block(self, node->name);
    if (block == ETS_NONE) {
        return false;
    }
    const ets_event *event = ets_script_find_event(script, node->word);
    if (!event) {
        explain_unknown_event(node->word, self->error);
        return false;
    }
    /* A `pain` handler is named by its threshold, which is not what the event is sent with. */
    bool by_threshold = event->match == ETS_MATCH_THRESHOLD;
    node->handler =
        by_threshold ? ETS_NONE : ets_script_find_handler(script, block, event, node->text);
    const ets_block *owner = &self->tree->blocks[block];
    for (int i = 0; node->handler == ETS_NONE && i < owner->handler_count; i++) {
        const ets_handler *handler = &self->tree->handlers[owner->first_handler + i];
        if (handler->event == event &&
            same_name(handler->parameters, node->text ? node->text : "")) {
            node->handler = owner->first_handler + i;
        }
    }
    if (node->handler == ETS_NONE) {
        explain_unknown_handler(script, block, event, node->text, self->error);
    }
    return node->handler != ETS_NONE;
}

static bool resolve_did(const resolver *self, condition_node *node) {
    int block = resolve_block(self, node->name);
    if (block == ETS_NONE) {
        return false;
    }
    ets_nearest action = {.word = node->word};
    ets_nearest argument = {.word = node->text};
    for (int i = 0; i < self->tree->statement_count; i++) {
        const ets_statement *statement = &self->tree->statements[i];
        if (self->tree->handlers[statement->handler].block != block) {
            continue;
        }
        const char *first = statement->argument_count ? statement->arguments[0].text : "";
        if (!same_name(statement->name, node->word)) {
            ets_nearest_offer(&action, statement->name);
        } else if (!node->text || fits_pattern(node->text, first)) {
            LIST_ADD(node->statements, i);
        } else {
            ets_nearest_offer(&argument, first);
        }
    }
    if (node->statements.count == 0) {
        text_printf(self->error, "`%s` has no line `%s%s%s`", node->name, node->word,
                    node->text ? " " : "", node->text ? node->text : "");
        add_suggestion(self->error, argument.best ? &argument : &action);
    }
    return node->statements.count > 0;
}

const char *text_for_condition(const ets_statement *statement, condition_kind kind) {
    bool announces =
        statement_is(statement, "wm_announce") || statement_is(statement, "wm_announce_icon");
    for (int i = 0; i < statement->argument_count; i++) {
        ets_argument_kind found = statement->arguments[i].kind;
        if (kind == CONDITION_AUTOSPAWN ? found == ETS_ARG_SPAWN_POINT
                                        : announces && found == ETS_ARG_MESSAGE) {
            return statement->arguments[i].text;
        }
    }
    return NULL;
}

static bool resolve_text(const resolver *self, condition_node *node) {
    bool announced = node->kind == CONDITION_ANNOUNCED;
    SCOPED char *wanted = comparable_text(node->text);
    SCOPED_BY(string_list_free) string_list others = {0};
    for (int i = 0; i < self->tree->statement_count; i++) {
        const char *written = text_for_condition(&self->tree->statements[i], node->kind);
        if (written) {
            char *text = comparable_text(written);
            if (announced ? fits_pattern(wanted, text) : same_name(wanted, text)) {
                LIST_ADD(node->statements, i);
            }
            LIST_ADD(others, text);
        }
    }
    if (node->statements.count == 0) {
        ets_nearest nearest = {.word = wanted};
        SCOPED char *pattern = format_text("*%s*", wanted);
        const char *longer = NULL;
        for (size_t i = 0; i < others.count; i++) {
            ets_nearest_offer(&nearest, others.items[i]);
            longer = !longer && fits_pattern(pattern, others.items[i]) ? others.items[i] : longer;
        }
        nearest.best = longer ? longer : nearest.best;
        text_printf(self->error, "no line of the script %s \"%s\"",
                    announced ? "announces" : "sets the default spawn to", node->text);
        add_suggestion(self->error, &nearest);
    }

    return node->statements.count > 0;
}

static bool resolve_names(const resolver *self, condition_node *node) {
    switch (node->kind) {
    case CONDITION_ACCUM:
        return resolve_accum(self, node);
    case CONDITION_ENTITY:
        return resolve_entity(self, node);
    case CONDITION_AUTOSPAWN:
    case CONDITION_ANNOUNCED:
        return resolve_text(self, node);
    case CONDITION_RAN:
        return resolve_ran(self, node);
    case CONDITION_DID:
        return resolve_did(self, node);
    case CONDITION_PLAYED:
        return resolve_played(self, node);
    default:
        return true;
    }
}

static bool resolve(const resolver *self, condition_set *set, int index) {
    if (index == ETS_NONE) {
        return true;
    }
    condition_node *node = &set->nodes.items[index];
    node->statements.count = 0;
    setup_replace(&node->name, spelt_as_in(self->loaded, node->name));
    if (node->kind == CONDITION_RAN || node->kind == CONDITION_DID) {
        setup_replace(&node->text, spelt_as_in(self->loaded, node->text));
    }
    node->resolved = resolve(self, set, node->left) && resolve(self, set, node->right) &&
                     resolve_names(self, node);
    return node->resolved;
}

bool condition_resolve(condition_set *set, int condition, const loaded_map *loaded,
                       const ets_vm *vm, text_buffer *error) {
    resolver self = {loaded, vm, loaded->tree, error};
    return resolve(&self, set, condition);
}

const char *spelt_for_condition(string_list *strings, const char *name) {
    bool is_plain = isalpha((unsigned char)*name) && !strpbrk(name, " \t()=<>!+-*#");
    for (size_t i = 0; is_plain && condition_keyword_at(i); i++) {
        is_plain = !same_name(name, condition_keyword_at(i));
    }
    return is_plain ? name : string_list_keep(strings, format_text("\"%s\"", name));
}
