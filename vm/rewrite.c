/* set, create and delete: the actions with which a script rewrites its map. */
#include "vm/entities.h"
#include "vm/life/objective.h"
#include "vm/motion.h"
#include "vm/notices.h"
#include "vm/spawn.h"

#include <string.h>

/* The place in an entity that holds a field, or NULL if only its definitions do. */
static void *place_of(ets_actor *actor, ets_key_field field) {
    void *const places[ETS_KEY_FIELD_COUNT] = {
        [ETS_KEY_CLASSNAME] = &actor->classname,
        [ETS_KEY_SCRIPTNAME] = &actor->scriptname,
        [ETS_KEY_TARGETNAME] = &actor->targetname,
        [ETS_KEY_TARGET] = &actor->target,
        [ETS_KEY_MESSAGE] = &actor->message,
        [ETS_KEY_SPAWNFLAGS] = &actor->spawnflags,
        [ETS_KEY_HEALTH] = &actor->health,
        [ETS_KEY_COUNT] = &actor->count,
        [ETS_KEY_WAIT] = &actor->wait,
        [ETS_KEY_DELAY] = &actor->delay,
        [ETS_KEY_RANDOM] = &actor->random,
        [ETS_KEY_ORIGIN] = actor->motion.base,
    };
    return places[field];
}

static size_t size_of(const ets_key *key) {
    return key->type == ETS_VECTOR_KEY || key->type == ETS_YAW_KEY ? sizeof(ets_value)
                                                                   : sizeof(int32_t);
}

void ets_write_keys(ets_vm *vm, ets_actor *actor, const ets_definition *keys, bool findable) {
    for (const ets_field *field = keys->fields; field < keys->fields + keys->field_count; field++) {
        void *place = place_of(actor, field->key->field);
        if (field->key->field == ETS_KEY_SCRIPTNAME) {
            ets_set_scriptname(vm, actor, field->value.integer);
        } else if (field->key->field == ETS_KEY_TARGETNAME) {
            ets_set_targetname(vm, actor, field->value.integer,
                               findable || (field->value.integer == actor->targetname &&
                                            !ets_has(actor, ETS_UNFINDABLE)));
        } else if (place) {
            memcpy(place, &field->value, size_of(field->key));
        }
    }
}

static ets_ref body_of(const ets_act *act) {
    return (ets_ref)(ets_integer_operand(act, 0) + 1);
}

static void change_class(ets_vm *vm, ets_actor *actor, const ets_definition *keys) {
    if (!ets_is_legacy(vm) && vm->state->spawning_over) {
        ets_stop(vm, "spawning-is-over", ETS_STOPS, NULL,
                 "%s lets 'set' change a classname only while the map loads",
                 ets_dialect_of(vm)->facts.title);
        return;
    }
    vm->state->spawning_over = vm->state->spawning_over || ets_is_legacy(vm);
    if (keys->class_id == ETS_CLASS_UNKNOWN) {
        ets_begin_script(vm, actor);
    } else if (ets_classes[keys->class_id].traits & ETS_GONE) {
        ets_free_actor(vm, actor);
    } else {
        ets_take_class(vm, actor, keys);
    }
}

ets_outcome ets_do_set_keys(const ets_act *act) {
    ets_vm *vm = act->vm;
    ets_actor *self = act->self;
    const ets_definition *keys = ets_definition_at(vm, body_of(act));
    if (ets_plays_by(vm, ETS_SETS_OBJECTIVES_UP_AGAIN) && ets_has_map(vm) &&
        ets_role_of(self) == ETS_ROLE_OBJECTIVE && vm->state->spawning_over &&
        keys->pair_count > 0) {
        ets_reject(vm, "spawning-is-over", ETS_STOPS, self,
                   "allows 'set' only while the map loads");
        return ETS_DONE;
    }
    ets_symbol classname = self->classname;
    ets_write_keys(vm, self, keys, !ets_is_legacy(vm));
    self->last_set = body_of(act);
    if (ets_role_of(self) == ETS_ROLE_OBJECTIVE) {
        ets_read_objective_owner(self);
    }
    ets_put_back_at_origin(vm, self);
    const char *quiet_name = ets_plays_by(vm, ETS_HAS_CLASSNAME_NOSPAWN)
                                 ? ets_class_key(keys, "classname_nospawn")
                                 : NULL;
    if (quiet_name) {
        self->classname = ets_symbols_find(&vm->symbols, quiet_name);
    } else if (self->classname != classname && (classname || self->class_id != keys->class_id)) {
        change_class(vm, self, keys);
    }
    return ETS_DONE;
}

ets_outcome ets_do_create(const ets_act *act) {
    ets_vm *vm = act->vm;
    if (vm->state->spawning_over) {
        ets_stop(vm, "spawning-is-over", ETS_STOPS, NULL,
                 "create works only while the map loads: in a spawn handler, before any wait");
        return ETS_DONE;
    }
    if (ets_is_left_out(ets_definition_at(vm, body_of(act)))) {
        return ETS_BLOCKS; /* and the next try is too late */
    }
    ets_spawn(vm, body_of(act));
    return ETS_DONE;
}

static const ets_field *last_of(const ets_definition *keys, const ets_key *key) {
    for (int i = keys->field_count - 1; i >= 0; i--) {
        if (ets_same_field(keys->fields[i].key, key)) {
            return &keys->fields[i];
        }
    }
    return NULL;
}

static bool matches(const ets_vm *vm, ets_actor *actor, const ets_field *wanted) {
    ets_value value = {.vector = {0, 0, 0}};
    const void *place = place_of(actor, wanted->key->field);
    if (place) {
        memcpy(&value, place, size_of(wanted->key));
    } else {
        const ets_field *field =
            actor->last_set ? last_of(ets_definition_at(vm, actor->last_set), wanted->key) : NULL;
        field = field ? field : last_of(ets_keys_of(vm, actor), wanted->key);
        value = field ? field->value : value;
    }
    if (wanted->key->type == ETS_TEXT_KEY || wanted->key->type == ETS_INTEGER_KEY) {
        return value.integer == wanted->value.integer && wanted->key->field != ETS_KEY_LIGHT;
    }
    const float *vector = wanted->value.vector;
    return value.vector[0] == vector[0] && value.vector[1] == vector[1] &&
           value.vector[2] == vector[2];
}

bool ets_is_sought_by(const ets_vm *vm, ets_actor *actor, const ets_definition *keys) {
    const ets_dialect_row *rules = ets_dialect_of(vm);
    bool needs_all = rules->deletion == ETS_DELETES_ALL_THAT_MATCH ||
                     rules->deletion == ETS_DELETES_THE_ONLY_MATCH;
    bool has_one = false;
    for (const ets_field *field = keys->fields; field < keys->fields + keys->field_count; field++) {
        if (rules->delete_keys &&
            ets_word_index(rules->delete_keys, field->key->name) == ETS_NONE) {
            continue;
        }
        bool has_it = matches(vm, actor, field);
        if (needs_all && !has_it) {
            return false;
        }
        has_one |= has_it;
    }
    return has_one;
}

int ets_count_sought(const ets_vm *vm, const ets_definition *keys) {
    int count = 0;
    ETS_FOR_LIVE (actor, vm) {
        count += ets_is_sought_by(vm, actor, keys);
    }
    return count;
}

bool ets_can_delete(const ets_vm *vm, const ets_instruction *at) {
    int count = ets_count_sought(vm, &vm->definitions[at->operands[0].integer]);
    return ets_dialect_of(vm)->deletion == ETS_DELETES_THE_ONLY_MATCH ? count == 1 : count > 0;
}

static void delete_first_with(ets_vm *vm, const ets_field *field) {
    ETS_FOR_LIVE (actor, vm) {
        if (matches(vm, actor, field)) {
            ets_free_soon(vm, actor);
            return;
        }
    }
}

ets_outcome ets_do_delete(const ets_act *act) {
    ets_vm *vm = act->vm;
    const ets_definition *keys = ets_definition_at(vm, body_of(act));
    ets_spend(vm, vm->state->actor_count / 4);
    if (ets_dialect_of(vm)->deletion == ETS_DELETES_FIRST_OF_EACH_KEY) {
        for (int i = 0; i < keys->field_count; i++) {
            delete_first_with(vm, &keys->fields[i]);
        }
        return ETS_DONE;
    }
    ETS_FOR_LIVE (actor, vm) {
        if (ets_is_sought_by(vm, actor, keys)) {
            ets_free_actor(vm, actor);
        }
    }
    return ETS_DONE;
}

/* Without a map, what it seeks is taken to be there. */
ets_outcome ets_do_delete_or_wait(const ets_act *act) {
    return !ets_has_map(act->vm) || ets_can_delete(act->vm, act->at) ? ets_do_delete(act)
                                                                     : ETS_BLOCKS;
}
