#include "tools/diff/versions.h"

#include "tools/base/name_pool.h"

int shared_number(const versions *self, side of, int entity) {
    if (of == OLD || entity == ETS_NONE) {
        return entity;
    }
    int twin = entity < self->of[NEW].entity_count ? self->of[NEW].entity_twins[entity] : ETS_NONE;
    return twin == ETS_NONE ? NEW_ONLY + entity : twin;
}

int own_number(const versions *self, side of, int shared) {
    side home = shared >= NEW_ONLY ? NEW : OLD;
    int entity = shared >= NEW_ONLY ? shared - NEW_ONLY : shared;
    return of == home || entity == ETS_NONE       ? entity
           : entity < self->of[home].entity_count ? self->of[home].entity_twins[entity]
                                                  : ETS_NONE;
}

/* Namesakes pair in their order. Without a map, a class is only a guess. */
static void pair_entities(versions *self) {
    SCOPED_BY(pool_free) string_pool names = {0};
    for (side of = OLD; of < SIDES; of++) {
        version *own = &self->of[of];
        SCOPED_BY(pool_free) string_pool kinds = {0};
        SCOPED int *seen = allocate((size_t)own->entity_count + 1, sizeof *seen);
        for (int entity = 0; entity < own->entity_count; entity++) {
            ets_entity facts = ets_vm_entity(own->idle.vm, entity);
            bool goes_by_block = !own->loaded->config.map && facts.scriptname;
            SCOPED char *written =
                format_text("%s\n%s\n%s", facts.scriptname ? facts.scriptname : "",
                            facts.classname && !goes_by_block ? facts.classname : "",
                            facts.targetname && !goes_by_block ? facts.targetname : "");
            SCOPED char *kind = in_small_letters(written);
            SCOPED char *name = format_text("%s\n%d", kind, seen[pool_add(&kinds, kind)]++);
            int twin = of == OLD ? ETS_NONE : pool_find(&names, name);
            own->entity_twins[entity] = twin;
            if (of == OLD) {
                pool_add(&names, name);
            } else if (twin != ETS_NONE) {
                self->of[OLD].entity_twins[twin] = entity;
            }
        }
    }
}

static bool touch_twins(const bool *touched, const int *twins, int count, bool *theirs) {
    bool has_grown = false;
    for (int i = 0; i < count; i++) {
        if (touched[i] && twins[i] != ETS_NONE) {
            has_grown |= !theirs[twins[i]];
            theirs[twins[i]] = true;
        }
    }
    return has_grown;
}

static bool spread_change(versions *self, diagnostic_list *errors) {
    for (int quiet = 0, turn = 0; quiet < SIDES; turn++) {
        version *own = &self->of[turn % SIDES];
        version *other = &self->of[(turn + 1) % SIDES];
        ets_flow *flow = flow_of(own->loaded, own->idle.vm);
        if (!is_ok(flow ? ets_flow_influence(flow, own->idle.vm, own->touched_lines,
                                             own->touched_entities)
                        : ETS_TOO_LARGE,
                   own->loaded, errors)) {
            return false;
        }
        touch_twins(own->touched_entities, own->entity_twins, own->entity_count,
                    other->touched_entities);
        bool has_grown = touch_twins(own->touched_lines, own->line_twins,
                                     own->loaded->tree->statement_count, other->touched_lines);
        quiet = has_grown ? 1 : quiet + 1;
    }
    return true;
}

bool versions_open(versions *self, const loaded_map *const loaded[SIDES], bool touches_all,
                   diagnostic_list *errors) {
    *self = (versions){0};
    for (side of = OLD; of < SIDES; of++) {
        version *own = &self->of[of];
        own->loaded = loaded[of];
        if (!driver_open(&own->idle, own->loaded, NULL, errors)) {
            return false;
        }
        driver_start(&own->idle);
        driver_advance(&own->idle, ETS_FIRST_PLAY_MS);
        size_t entities = (size_t)(own->entity_count = ets_vm_entity_count(own->idle.vm)) + 1;
        size_t lines = (size_t)own->loaded->tree->statement_count + 1;
        own->entity_twins = allocate(entities, sizeof(int));
        own->touched_entities = memset(allocate(entities, 1), touches_all, entities);
        own->touched_lines = memset(allocate(lines, 1), touches_all, lines);
    }
    pair_entities(self);
    pair_lines(self);
    for (side of = OLD; of < SIDES; of++) {
        self->has_change |= touches_all || memchr(self->of[of].touched_lines, true,
                                                  (size_t)loaded[of]->tree->statement_count);
    }
    return !self->has_change || spread_change(self, errors);
}

void versions_close(versions *self) {
    for (side of = OLD; of < SIDES; of++) {
        version *own = &self->of[of];
        driver_close(&own->idle);
        void *lists[] = {own->line_twins, own->handler_twins, own->entity_twins, own->touched_lines,
                         own->touched_entities};
        for (size_t i = 0; i < COUNT_OF(lists); i++) {
            free(lists[i]);
        }
    }
    free(self->old_accums);
}
