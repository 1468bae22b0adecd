/* Ties a book's rules to a script and its map. */
#include "tools/base/words.h"
#include "tools/events/names.h"
#include "tools/rules/rules.h"

static bool resolve_event(rule *item, const loaded_map *loaded, const ets_vm *vm,
                          text_buffer *error) {
    item->play.entity = ets_vm_find(vm, item->name);
    int block = ets_vm_entity(vm, item->play.entity).block;
    const ets_event *event = ets_script_find_event(loaded->script, item->event);
    item->handler = block != ETS_NONE && event
                        ? ets_script_find_handler(loaded->script, block, event, item->parameter)
                        : ETS_NONE;
    if (item->play.entity == ETS_NONE) {
        explain_unknown_scriptname(loaded, vm, item->name, error);
    } else if (block == ETS_NONE) {
        explain_unknown_block(loaded->script, item->name, error);
    } else if (!event) {
        explain_unknown_event(item->event, error);
    } else if (item->handler == ETS_NONE) {
        explain_unknown_handler(loaded->script, block, event, item->parameter, error);
    }
    return item->handler != ETS_NONE;
}

/* Those that have the name in the same way as the play's entity has it. */
static void find_namesakes(rule *item, const ets_vm *vm) {
    ets_entity first = ets_vm_entity(vm, item->play.entity);
    item->namesakes.count = 0;
    for (int entity = 0; entity < ets_vm_entity_count(vm); entity++) {
        ets_entity other = ets_vm_entity(vm, entity);
        const char *name = same_name(first.scriptname, item->name)   ? other.scriptname
                           : same_name(first.targetname, item->name) ? other.targetname
                           : same_name(first.target, item->name)     ? other.target
                                                                     : other.classname;
        if (entity != item->play.entity && other.role == first.role &&
            same_name(name, item->name)) {
            LIST_ADD(item->namesakes, entity);
        }
    }
}

static bool resolve_play(rule *item, const loaded_map *loaded, const ets_vm *vm,
                         text_buffer *error) {
    if (item->kind == ASSUME_EVENT) {
        return resolve_event(item, loaded, vm, error);
    }
    if (item->kind == ASSUME_DELIVERIES) {
        item->play.entity = ets_vm_find_goal(vm, item->name);
        if (item->play.entity == ETS_NONE && loaded->config.map) {
            explain_unknown_goal(vm, item->name, error);
        } else if (item->play.entity == ETS_NONE) {
            explain_unknown_block(loaded->script, item->name, error);
        }
    } else {
        item->play.entity = ets_vm_find_playable(vm, item->play.verb, item->name);
        if (item->play.entity == ETS_NONE) {
            explain_unplayable(loaded, vm, item->play.verb, item->name, error);
        } else {
            find_namesakes(item, vm);
        }
    }
    return item->play.entity != ETS_NONE;
}

static bool resolve_rule(condition_set *set, rule *item, const loaded_map *loaded, const ets_vm *vm,
                         text_buffer *error) {
    item->name = spelt_as_in(loaded, item->name);
    item->parameter = spelt_as_in(loaded, item->parameter);
    return (!item->name || resolve_play(item, loaded, vm, error)) &&
           (item->condition == ETS_NONE ||
            condition_resolve(set, item->condition, loaded, vm, error)) &&
           (item->second == ETS_NONE || condition_resolve(set, item->second, loaded, vm, error));
}

static bool resolve_rules(rulebook *book, const loaded_map *loaded, const ets_vm *vm,
                          diagnostic_list *errors) {
    bool resolved = true;
    FOR_EACH (item, book->rules) {
        SCOPED text_buffer error = {0};
        if (!resolve_rule(&book->file.cases.items[0].conditions, item, loaded, vm, &error)) {
            problem_add(errors, ETS_ERROR, "unknown-name", place_of_rule(book, item), "%s",
                        error.bytes);
            resolved = false;
        }
    }
    return resolved;
}

bool rules_resolve(rulebook *book, driver *round, diagnostic_list *errors) {
    driver_start(round);
    bool is_resolved = resolve_rules(book, round->loaded, round->vm, NULL);
    driver_advance(round, ETS_FIRST_PLAY_MS);
    /* A gun appears only as the map starts. */
    return is_resolved || resolve_rules(book, round->loaded, round->vm, errors);
}

/* The plays that change a property, beyond those that are tried on any entity that matters. */
static uint32_t verbs_behind(entity_property property) {
    switch (property) {
    case PROPERTY_VISIBLE:
    case PROPERTY_INVISIBLE:
    case PROPERTY_UNDER_CONSTRUCTION:
        return ETS_VERB(START) | ETS_VERB(DROP);
    case PROPERTY_CARRIED:
    case PROPERTY_DROPPED:
        return ETS_VERB(DROP);
    default:
        return 0;
    }
}

static void keep_node(const condition_node *node, ets_slice *slice) {
    switch (node->kind) {
    case CONDITION_ENTITY:
        ets_slice_keep_entity(slice, node->entity, verbs_behind(node->property));
        if (node->property == PROPERTY_HEALTH) {
            ets_slice_keep_health(slice, node->entity);
        }
        break;
    case CONDITION_PLAYED:
        ets_slice_keep_entity(slice, node->entity, ETS_VERB_BIT(node->verb));
        break;
    case CONDITION_RAN:
        ets_slice_keep_handler(slice, node->handler);
        break;
    case CONDITION_OBJECTIVE:
    case CONDITION_AUTOSPAWN:
    case CONDITION_TIMELIMIT:
    case CONDITION_RESPAWN:
        ets_slice_keep_settings(slice);
        break;
    default:
        for (size_t i = 0; i < node->statements.count; i++) {
            ets_slice_keep_statement(slice, node->statements.items[i]);
        }
    }
}

/* Keeps as much of an accum as its reader looks at: a counter that is only compared with a number
 * may then rise for ever without making new states. A `reader` of NULL takes it as a truth. */
static void keep_accum(const condition_set *set, int index, const condition_node *reader,
                       ets_slice *slice) {
    const condition_node *accum = index == ETS_NONE ? NULL : &set->nodes.items[index];
    if (!accum || accum->kind != CONDITION_ACCUM) {
        return;
    }
    if (reader && reader->kind == CONDITION_BIT) {
        ets_slice_keep_bits(slice, accum->entity, (int)accum->number,
                            UINT32_C(1) << reader->number);
        return;
    }
    int64_t highest = reader ? INT32_MAX : 0;
    if (reader && is_comparison(reader)) {
        const condition_node *other =
            &set->nodes.items[reader->left == index ? reader->right : reader->left];
        highest = other->kind == CONDITION_NUMBER && other->number >= 0 && other->number < highest
                      ? other->number
                      : highest;
    }
    ets_slice_keep_accum(slice, accum->entity, (int)accum->number, (int32_t)highest);
}

void rules_keep(const rulebook *book, ets_slice *slice) {
    const condition_set *set = conditions_of_rules(book);
    FOR_EACH (node, set->nodes) {
        if (node->resolved) {
            keep_node(node, slice);
            keep_accum(set, node->left, node, slice);
            keep_accum(set, node->right, node, slice);
        }
    }
    FOR_EACH (each, book->rules) {
        /* A charge may go off when an assumption forbids planting, or in the round's last frame. */
        if (!is_assumption(each->kind) || each->kind == ASSUME_ONLY_IF) {
            ets_slice_keep_charges(slice);
        }
        keep_accum(set, each->condition, NULL, slice);
        keep_accum(set, each->second, NULL, slice);
    }
}

bool assumption_covers(const rule *assumption, const ets_play *play) {
    static const uint32_t families[] = {
        ETS_VERB(PLANT) | ETS_VERB(DESTROY) | ETS_VERB(DAMAGE),
        ETS_VERB(START) | ETS_VERB(BUILD),
        ETS_VERB(ENTER) | ETS_VERB(USE),
    };
    if (assumption->kind == ASSUME_EVENT) { /* an assumed death takes the place of destroying it */
        return play->entity == assumption->play.entity && same_name(assumption->event, "death") &&
               (families[0] >> play->verb & 1);
    }
    uint32_t covered = ETS_VERB_BIT(assumption->play.verb);
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        covered |= covered & families[i] ? families[i] : 0;
    }
    return play->team == assumption->play.team && (covered >> play->verb & 1) &&
           (play->entity == assumption->play.entity ||
            FIND(each, assumption->namesakes, *each == play->entity));
}
