/* The names by which an event log finds what a play is made on. */
#include "vm/plays/plays.h"

/* In the order in which they are tried. */
enum { BY_SCRIPTNAME, BY_TARGETNAME, BY_TARGET, BY_MODEL, BY_CLASSNAME, WAY_COUNT };
enum { AS_GOAL = ETS_VERB_COUNT };

static ets_symbol name_of(const ets_vm *vm, const ets_actor *actor, int way) {
    if (way == BY_MODEL) {
        return ets_class_of(actor)->traits & ETS_IS_PART
                   ? ETS_NO_SYMBOL
                   : ets_symbol_of(ets_keys_of(vm, actor), ETS_KEY_MODEL);
    }
    return way == BY_SCRIPTNAME   ? actor->scriptname
           : way == BY_TARGETNAME ? actor->targetname
           : way == BY_TARGET     ? actor->target
                                  : actor->classname;
}

static bool suits(const ets_actor *actor, int verb, bool is_last_search) {
    if (verb == AS_GOAL) {
        return ets_role_of(actor) == ETS_ROLE_GOAL;
    }
    const ets_play_rule *rule = ets_rule_for(actor, (ets_verb)verb);
    return rule && rule->is_sought_last == is_last_search;
}

static int search(const ets_vm *vm, int verb, ets_symbol name, bool is_last) {
    for (ets_ref slot = vm->names[name].first_scripted; slot;
         slot = vm->actors[slot - 1].next_scripted) {
        if (suits(&vm->actors[slot - 1], verb, is_last)) {
            return slot - 1;
        }
    }
    for (int way = BY_TARGETNAME; way < WAY_COUNT; way++) {
        ETS_FOR_LIVE (actor, vm) {
            if (ets_role_of(actor) && suits(actor, verb, is_last) &&
                name_of(vm, actor, way) == name) {
                return ets_number_of(actor);
            }
        }
    }
    return ETS_NONE;
}

static int find(const ets_vm *vm, int verb, ets_symbol name) {
    if (name <= ETS_NO_SYMBOL) {
        return ETS_NONE;
    }
    int found = search(vm, verb, name, false);
    return found != ETS_NONE ? found : search(vm, verb, name, true);
}

int ets_vm_find_playable(const ets_vm *vm, ets_verb verb, const char *name) {
    return (unsigned)verb < ETS_VERB_COUNT ? find(vm, verb, ets_symbols_find(&vm->symbols, name))
                                           : ETS_NONE;
}

int ets_vm_find_goal(const ets_vm *vm, const char *name) {
    return find(vm, AS_GOAL, ets_symbols_find(&vm->symbols, name));
}

const char *ets_vm_play_name(const ets_vm *vm, ets_verb verb, int entity) {
    const ets_actor *actor = ets_live_actor(vm, entity);
    for (int way = 0; actor && way < WAY_COUNT; way++) {
        /* A brush's number is short, but a model's path says less than its class does. */
        bool is_path = *ets_spelling(vm, name_of(vm, actor, BY_MODEL)) != '*';
        int swapped = way == BY_MODEL ? BY_CLASSNAME : way == BY_CLASSNAME ? BY_MODEL : way;
        ets_symbol name = name_of(vm, actor, is_path ? swapped : way);
        if (find(vm, ets_role_of(actor) == ETS_ROLE_GOAL ? AS_GOAL : (int)verb, name) == entity) {
            return ets_spelling(vm, name);
        }
    }
    return NULL;
}
