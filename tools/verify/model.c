#include "tools/verify/model.h"

#include "tools/base/words.h"

static bool takes_plays(const ets_vm *vm, int entity) {
    ets_verb verb = 0;
    while (verb < ETS_VERB_COUNT && !verb_fits(vm, verb, entity)) {
        verb++;
    }
    return verb < ETS_VERB_COUNT;
}

/* An event log can address only the first entity of a name. */
static char *find_unreachable_namesake(const referee_input *shared) {
    FOR_EACH (each, shared->events) {
        const ets_handler *handler = &shared->loaded->tree->handlers[each->handler];
        bool counts = is_declared_event(handler->event) &&
                      ets_slice_has_handler(shared->slice, each->handler);
        for (int other = 0; counts && other < ets_vm_entity_count(shared->ready); other++) {
            ets_entity facts = ets_vm_entity(shared->ready, other);
            if (other != each->entity && facts.live && facts.block == handler->block) {
                return format_text("`%s` was tried only on the first entity called `%s`",
                                   handler->name, facts.scriptname);
            }
        }
    }
    return NULL;
}

/* Why a search cannot try all that a mod may do, to be freed; or NULL. */
static char *find_gap(const referee_input *shared) {
    const ets_script *script = shared->loaded->script;
    const ets_tree *tree = shared->loaded->tree;
    for (int i = 0; i < tree->statement_count; i++) {
        const ets_statement *line = &tree->statements[i];
        unsigned traits = line->action ? line->action->traits : 0;
        if ((traits & ETS_IS_UNKNOWN) ||
            ((traits & ETS_MAY_DELAY) && ets_slice_has_handler(shared->slice, line->handler))) {
            return format_text("`%s` at line %d may %s", line->name, statement_line(script, i),
                               traits & ETS_IS_UNKNOWN ? "do anything"
                                                       : "wait for any length of time");
        }
    }
    const ets_draw *first =
        FIND(each, shared->first_choices, ets_slice_has_draw(shared->slice, each));
    if (!first) {
        return find_unreachable_namesake(shared);
    }
    SCOPED char *what =
        first->statement == ETS_NONE
            ? format_text("`%s`", entity_label(shared->ready, first->entity))
            : format_text("`%s` at line %d", tree->statements[first->statement].name,
                          statement_line(script, first->statement));
    return format_text("%s may go more than one way while the map starts, and only one was tried",
                       what);
}

void model_open(model *self, const referee_input *shared) {
    const ets_vm *vm = shared->ready;
    *self = (model){.shared = shared, .frame_ms = ets_vm_round(vm).frame_ms};
    self->base = allocate(ets_vm_snapshot_size(vm), 1);
    ets_vm_save(vm, self->base);
    self->gap = find_gap(shared);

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
    free(self->gap);
    free(self->playable.items);
    free(self->ignored.items);
}
