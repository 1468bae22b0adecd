/* The load. Each entity is set up, reads its block and runs `spawn` before the next exists. */
#include "vm/spawn.h"

#include "vm/entities.h"
#include "vm/guesses.h"
#include "vm/interpreter.h"
#include "vm/notices.h"
#include "vm/schedule.h"
#include "vm/travel.h"

#include <string.h>

enum { MAX_MARKERS = 512, CAMERA_FOR_LMS = 1, CAMERA_FOR_ALL = 2 };

bool ets_is_left_out(const ets_definition *keys) {
    return ets_class_integer(keys, "notteam", 0) != 0;
}

static bool is_gone_at_once(const ets_vm *vm, const ets_definition *keys) {
    unsigned traits = ets_classes[keys->class_id].traits;
    if (!traits) {
        return false;
    }
    bool is_lms = vm->gametype == ETS_GAMETYPE_LAST_MAN_STANDING;
    int32_t flags = ets_value_of(keys, ETS_KEY_SPAWNFLAGS).integer;
    bool named = ets_symbol_of(keys, ETS_KEY_TARGETNAME) != ETS_NO_SYMBOL;
    if (keys->class_id == ETS_CLASS_LIMBO_CAMERA) {
        return !(flags & CAMERA_FOR_ALL) && is_lms != ((flags & CAMERA_FOR_LMS) != 0);
    }
    if (traits & ETS_GONE_WITHOUT_PURPOSE) {
        return !named && !flags && !ets_symbol_of(keys, ETS_KEY_SCRIPTNAME) &&
               (ets_is_legacy(vm) || keys->class_id != ETS_CLASS_CORONA);
    }
    return (traits & ETS_GONE) || ((traits & ETS_GONE_WITHOUT_NAME) && !named) ||
           ((traits & ETS_GONE_WITHOUT_TARGET) && !ets_symbol_of(keys, ETS_KEY_TARGET)) ||
           ((traits & ETS_IS_ITEM) && is_lms);
}

static void stop_for_key(ets_vm *vm, const ets_definition *keys, const char *key, size_t length) {
    ets_stop(vm, "bad-map-entity", ETS_NO_LOAD, keys, "a %s has no '%.*s' key",
             ets_classes[keys->class_id].name, (int)length, key);
}

static bool has_key(const ets_definition *keys, const char *key, size_t length) {
    for (int i = 0; i < keys->pair_count; i++) {
        if (strlen(keys->pairs[i].key) == length && ets_name_begins(key, keys->pairs[i].key)) {
            return true;
        }
    }
    return false;
}

static void check_keys(ets_vm *vm, const ets_definition *keys, const ets_actor *actor) {
    const ets_class *kind = &ets_classes[keys->class_id];
    for (const char *key = kind->needed_keys; key && *key;) {
        size_t length = strcspn(key, " ");
        if (!has_key(keys, key, length) &&
            !(actor && has_key(ets_keys_of(vm, actor), key, length))) {
            stop_for_key(vm, keys, key, length);
        }
        key += length + (key[length] == ' ');
    }
    if ((kind->traits & ETS_NEEDS_SCRIPTNAME) && actor && !actor->scriptname) {
        stop_for_key(vm, keys, "scriptname", strlen("scriptname"));
    }
    if ((kind->traits & ETS_NEEDS_BRUSH) && actor && actor->classname) {
        const char *model = ets_text_of(keys, ETS_KEY_MODEL);
        model = model ? model : ets_text_of(ets_keys_of(vm, actor), ETS_KEY_MODEL);
        bool is_stand_in = !model && ets_keys_of(vm, actor)->pair_count == 0;
        if (!is_stand_in && (!model || *model != '*')) {
            ets_reject(vm, "bad-map-entity", ETS_NO_LOAD, actor,
                       "must be a brush, with a 'model' such as *12");
        }
    }
}

/* Some of the classes that take no slot leave their name and place behind. */
static void remember(ets_vm *vm, ets_ref definition) {
    const ets_definition *keys = ets_definition_at(vm, definition);
    unsigned traits = ets_classes[keys->class_id].traits;
    ets_symbol symbol = ets_symbol_of(keys, ETS_KEY_TARGETNAME);
    ets_name *name = &vm->names[symbol];
    if (keys->statement != ETS_NONE && (traits & (ETS_IS_MARKER | ETS_IS_SPLINE))) {
        vm->script_made_curves = true;
    }
    if (symbol && (traits & ETS_IS_MARKER)) {
        name->marker = name->marker ? name->marker : definition;
        if (++vm->state->marker_count > MAX_MARKERS) {
            ets_stop(vm, "table-full", ETS_NO_LOAD, keys,
                     "there are too many markers: the limit is %d", MAX_MARKERS);
        }
    } else if (symbol && (traits & ETS_IS_SPLINE)) {
        name->spline = name->spline ? name->spline : definition;
    }
}

enum { SOUNDS, MODELS, SHADERS };

static void fill_table(ets_vm *vm, int table, ets_symbol entry, const ets_instruction *at) {
    static const struct {
        const char *what;
        int most;
        uint16_t mark;
    } tables[] = {
        [SOUNDS] = {"sounds", 255, ETS_IS_SOUND},
        [MODELS] = {"models", 255, ETS_IS_MODEL},
        [SHADERS] = {"shaders", 31, ETS_IS_SHADER},
    };
    uint16_t *marks = &vm->names[entry].marks;
    if (*marks & tables[table].mark) {
        return;
    }
    *marks |= tables[table].mark;
    if (++vm->state->table_sizes[table] > tables[table].most && !ets_has_faulted(vm)) {
        ets_stop(vm, "table-full", ETS_NO_LOAD, NULL,
                 "there are too many different %s: the limit is %d", tables[table].what,
                 tables[table].most);
        vm->fault.statement = at->statement;
    }
}

/* Reading a block registers the sounds, models and shaders that it names. */
static void fill_tables(ets_vm *vm, const ets_block *block) {
    const ets_script *script = vm->script;
    if (block->handler_count == 0) {
        return;
    }
    int last = block->first_handler + block->handler_count - 1;
    const ets_instruction *end =
        ets_first_of(script, last) + script->tree.handlers[last].statement_count;
    for (const ets_instruction *at = ets_first_of(script, block->first_handler); at < end; at++) {
        if (at->flags & (ETS_LOADS_SOUND | ETS_LOADS_MODEL)) {
            fill_table(vm, at->flags & ETS_LOADS_SOUND ? SOUNDS : MODELS, at->operands[0].integer,
                       at);
        } else if (at->flags & ETS_LOADS_SHADERS) {
            fill_table(vm, SHADERS, at->operands[0].integer, at);
            fill_table(vm, SHADERS, at->operands[1].integer, at);
        }
    }
}

/* Each entity keeps a copy of its block, with room for the longest handler in every handler. */
static void take_memory(ets_vm *vm, const ets_actor *actor, const ets_block *block) {
    int most = ets_most_handlers(vm->script->tree.dialect);
    bool had_room = vm->state->handlers_read <= most;
    bool is_another_game = vm->config.frame_ms > 0;
    vm->state->handlers_read += had_room && !is_another_game ? block->handler_count : 0;
    if (had_room && vm->state->handlers_read > most) {
        ets_stop(vm, "out-of-memory", ETS_NO_LOAD, ets_keys_of(vm, actor),
                 "%s has memory for about %d handlers, counted once for each entity that has them, "
                 "and those of '%.60s' are too many",
                 ets_dialect_of(vm)->facts.title, most / 100 * 100, block->name);
        vm->fault.entity = ets_number_of(actor);
    }
}

void ets_begin_script(ets_vm *vm, ets_actor *actor) {
    const ets_script *script = vm->script;
    if (!actor->scriptname || !ets_has(actor, ETS_LIVE) || ets_has_faulted(vm)) {
        return;
    }
    ets_set_block(vm, actor, ets_block_named(script, actor->scriptname));
    int fault =
        actor->block == ETS_NONE ? script->search_fault : script->block_faults[actor->block];
    if (fault != ETS_NONE) {
        ets_stop_at_diagnostic(vm, fault, actor);
        if (!ets_recover(vm)) {
            return;
        }
    }
    if (actor->block != ETS_NONE && vm->state->loading) {
        fill_tables(vm, &script->tree.blocks[actor->block]);
        ets_recover(vm);
        take_memory(vm, actor, &script->tree.blocks[actor->block]);
        ets_recover(vm);
    }
    ets_send(vm, actor,
             actor->scriptname == vm->stand_in_manager ? ETS_EVENT_TRIGGER : ETS_EVENT_SPAWN,
             ETS_NO_SYMBOL);
}

void ets_take_class(ets_vm *vm, ets_actor *actor, const ets_definition *keys) {
    actor->class_id = (uint8_t)keys->class_id;
    ets_mark(actor, ETS_ARRIVES | ETS_SWINGS, false); /* of a class that `set` has replaced */
    check_keys(vm, keys, actor);
    const ets_life_cycle *life = ets_life_of(actor);
    if (life->set_up && !ets_has_faulted(vm)) {
        life->set_up(vm, actor, keys);
    }
    if (!ets_has_map(vm)) { /* a class means nothing here, once it has let the entity spawn */
        actor->class_id =
            actor->class_id == ETS_CLASS_MANAGER ? ETS_CLASS_MANAGER : ETS_CLASS_INERT;
        ets_mark(actor, ETS_LINKED, true);
        ets_mark(actor, ETS_UNUSABLE | ETS_ARRIVES, false);
        ets_clear_timer(vm, actor);
    }
    ets_begin_script(vm, actor);
}

void ets_spawn(ets_vm *vm, ets_ref definition) {
    const ets_definition *keys = ets_definition_at(vm, definition);
    if (ets_is_left_out(keys)) {
        return;
    }
    if (is_gone_at_once(vm, keys)) {
        if (keys->class_id == ETS_CLASS_DEBRIS) {
            check_keys(vm, keys, NULL);
        }
        remember(vm, definition);
        return;
    }
    ets_actor *actor = ets_new_actor(vm, definition, keys->class_id);
    if (!actor) {
        ets_stop_without_slot(vm, keys);
        return;
    }
    ets_write_keys(vm, actor, keys, true);
    ets_take_class(vm, actor, keys);
}

/* Later entities with the same `team` follow the first, and hand it their targetname. */
static void form_teams(ets_vm *vm) {
    ETS_FOR_LIVE (follower, vm) {
        const char *team = ets_text_of(ets_keys_of(vm, follower), ETS_KEY_TEAM);
        for (ets_actor *leader = ets_next_live(vm, NULL); team && leader != follower;
             leader = ets_next_live(vm, leader)) {
            const char *its = ets_text_of(ets_keys_of(vm, leader), ETS_KEY_TEAM);
            if (!its || strcmp(its, team) != 0) {
                continue;
            }
            if (follower->targetname) {
                ets_set_targetname(vm, leader, follower->targetname, true);
            }
            if (follower->class_id != ETS_CLASS_ROTATING_DOOR) {
                ets_set_targetname(vm, follower, ETS_NO_SYMBOL, true);
            }
            ets_mark(follower, ETS_FOLLOWER, ets_class_of(follower)->traits & ETS_IS_MOVER);
            ets_join_team(follower, leader);
            ets_reschedule(vm, follower);
            break;
        }
    }
}

static void check_links(ets_vm *vm, const ets_definition *keys) {
    ets_symbol parent = ets_symbol_of(keys, ETS_KEY_DAMAGEPARENT);
    if (parent && !is_gone_at_once(vm, keys) && !ets_first_targeted(vm, parent) &&
        !ets_is_left_out(keys)) {
        ets_stop(vm, "bad-map-entity", ETS_NO_LOAD, keys,
                 "this entity's damageparent is '%.80s', but no entity has that targetname",
                 ets_spelling(vm, parent));
    }
    ets_symbol target = ets_symbol_of(keys, ETS_KEY_TARGET);
    if (keys->class_id == ETS_CLASS_DEBRIS && !ets_first_targeted(vm, target) &&
        !ets_is_left_out(keys)) {
        ets_stop(vm, "bad-map-entity", ETS_NO_LOAD, keys,
                 "this func_debris targets '%.80s', but no entity has that targetname",
                 ets_spelling(vm, target));
    }
}

void ets_load_map(ets_vm *vm) {
    ets_state *state = vm->state;
    int first = vm->script->body_count;
    int end = vm->definition_count - 1;
    state->loading = true;
    for (int index = first; index < end && !ets_has_faulted(vm); index++) {
        if (state->spawning_over) {
            ets_stop(vm, "spawning-is-over", ETS_NO_LOAD, &vm->definitions[index],
                     "this entity cannot spawn after a 'set' has changed a classname: use "
                     "classname_nospawn there");
            state->spawning_over = !ets_recover(vm);
        }
        ets_begin_step(vm);
        ets_spawn(vm, (ets_ref)(index + 1));
        ets_recover(vm);
    }
    state->loading = false;
    state->spawning_over = !vm->stand_in_manager;
    if (ets_has_map(vm)) {
        form_teams(vm);
        for (int index = first; index < end; index++) {
            check_links(vm, &vm->definitions[index]);
            ets_recover(vm);
        }
    } else if (vm->guesses) {
        ets_adopt_guesses(vm);
    }
}
