#include "tools/search/concern.h"

static bool changes_what_is_read(const concern *self, const transition *step) {
    FOR_EACH (id, step->effects) {
        const effect *does = effect_at(&self->rules->effects, *id);
        if (self->is_read[does->variable] && !is_only_a_guard(does)) {
            return true;
        }
    }
    return false;
}

static bool has_entity(const concern *self, int entity) {
    return FIND(each, self->entities, *each == entity);
}

concern concern_of(const model *rules, const transition *sought) {
    concern made = {rules, allocate(rules->variables.count, sizeof(bool))};
    FOR_EACH (id, sought->effects) {
        const effect *does = effect_at(&rules->effects, *id);
        made.is_read[does->variable] = does->kind != FOR_ANY_VALUE;
    }
    FOR_EACH (step, rules->transitions) {
        int entity = mover_of(rules, step);
        if (entity != ETS_NONE && !has_entity(&made, entity) &&
            (step == sought || (step->goes_on && changes_what_is_read(&made, step)))) {
            LIST_ADD(made.entities, entity);
        }
    }
    return made;
}

void concern_free(concern *self) {
    free(self->is_read);
    free(self->entities.items);
}

bool is_of_concern(const void *user, const transition *step) {
    const concern *self = user;
    int entity = mover_of(self->rules, step);
    return entity == ETS_NONE ? changes_what_is_read(self, step) : has_entity(self, entity);
}
