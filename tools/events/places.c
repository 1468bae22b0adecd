#include "tools/events/places.h"

#include "tools/base/words.h"

enum { MAX_ANCHORS_IN_A_CHAIN = 4 };

static int next_anchor(const loaded_map *loaded, const ets_vm *vm, int entity) {
    ets_entity own = ets_vm_entity(vm, entity);
    const char *carrier = name_of_carrier(loaded->tree, own.block);
    int trigger = entity;
    for (int i = 0; i < ets_vm_entity_count(vm); i++) {
        ets_entity other = ets_vm_entity(vm, i);
        if (!other.live || i == entity) {
            continue;
        }
        if (same_name(other.targetname, carrier) || same_name(other.scriptname, carrier)) {
            return i;
        }
        if (trigger == entity && other.role == ETS_ROLE_OBJECTIVE &&
            same_name(other.target, own.targetname)) {
            trigger = i;
        }
    }
    return trigger;
}

int anchor_of(const loaded_map *loaded, const ets_vm *vm, int entity) {
    for (int links = 0; links < MAX_ANCHORS_IN_A_CHAIN; links++) {
        int next = next_anchor(loaded, vm, entity);
        if (next == entity) {
            break;
        }
        entity = next;
    }
    return entity;
}

static bool own_place(const ets_vm *vm, const box_list *models, int entity, float place[3]) {
    ets_vm_position(vm, entity, place);
    if (place[0] != 0 || place[1] != 0 || place[2] != 0) {
        return true;
    }
    const brush_box *box = box_of_model(ets_vm_entity(vm, entity).model, models);
    for (int axis = 0; box && axis < 3; axis++) {
        place[axis] = (float)((box->low.at[axis] + box->high.at[axis]) / 2);
    }
    return box != NULL;
}

static bool belongs_with(const ets_entity *own, const ets_entity *other) {
    return same_name(own->targetname, other->targetname) ||
           same_name(own->scriptname, other->scriptname) ||
           (own->role == ETS_ROLE_OBJECTIVE && (same_name(own->target, other->targetname) ||
                                                same_name(own->targetname, other->target)));
}

bool place_of(const ets_vm *vm, const box_list *models, int entity, float place[3]) {
    if (own_place(vm, models, entity, place)) {
        return true;
    }
    ets_entity own = ets_vm_entity(vm, entity);
    for (int i = 0; i < ets_vm_entity_count(vm); i++) {
        ets_entity other = ets_vm_entity(vm, i);
        if (belongs_with(&own, &other) && own_place(vm, models, i, place)) {
            return true;
        }
    }
    return false;
}
