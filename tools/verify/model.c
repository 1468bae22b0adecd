#include "tools/verify/model.h"

#include "tools/base/words.h"

static bool takes_plays(const ets_vm *vm, int entity) {
    ets_verb verb = 0;
    while (verb < ETS_VERB_COUNT && !verb_fits(vm, verb, entity)) {
        verb++;
    }
    return verb < ETS_VERB_COUNT;
}

void model_open(model *self, const referee_input *shared) {
    const ets_vm *vm = shared->ready;
    *self = (model){.shared = shared, .frame_ms = ets_vm_round(vm).frame_ms};
    self->base = allocate(ets_vm_snapshot_size(vm), 1);
    ets_vm_save(vm, self->base);

    for (int entity = 0; entity < ets_vm_entity_count(vm); entity++) {
        ets_entity facts = ets_vm_entity(vm, entity);
        bool matters = ets_slice_verbs(shared->slice, entity) != 0;
        if (!facts.live) {
            continue;
        }
        if (facts.role != ETS_ROLE_NONE && matters) {
            LIST_ADD(self->playable, entity);
        } else if (takes_plays(vm, entity)) {
            LIST_ADD(self->ignored, entity);
        }
    }
}

void model_close(model *self) {
    free(self->base);
    free(self->playable.items);
    free(self->ignored.items);
}
