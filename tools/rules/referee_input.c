#include "tools/rules/referee_input.h"
#include "tools/base/words.h"

bool is_deciding_line(const referee_input *self, int statement) {
    const ets_tree *tree = self->loaded->tree;
    const ets_statement *line = &tree->statements[statement];
    unsigned leads = ets_flow_leads(self->flow, statement);
    return (leads & (ETS_LEADS_TO_WINNER | ETS_LEADS_AROUND | ETS_IS_TRAVEL)) ==
               ETS_LEADS_TO_WINNER &&
           line->action && line->action->blocking != ETS_NEVER_BLOCKS &&
           !same_name(tree->handlers[line->handler].name, "spawn");
}

/* Whether it is a target_delay that starts a handler which can bear on the ending. */
static bool is_deciding_delay(const referee_input *self, int entity) {
    if (!ets_vm_entity(self->ready, entity).is_delay) {
        return false;
    }
    ets_handlers started = ets_flow_from_use(flow_of(self->loaded, self->ready), self->ready,
                                             entity, ETS_SOONER_OR_LATER);
    return FIND_AMONG(each, started.items, started.count,
                      ets_slice_has_handler(self->slice, *each));
}

static void find_deciders(referee_input *self) {
    const ets_tree *tree = self->loaded->tree;
    SCOPED bool *decides = allocate((size_t)tree->block_count + 1, sizeof *decides);
    for (int statement = 0; statement < tree->statement_count; statement++) {
        decides[tree->handlers[tree->statements[statement].handler].block] |=
            is_deciding_line(self, statement);
    }
    for (int entity = 0; entity < ets_vm_entity_count(self->ready); entity++) {
        int block = ets_vm_entity(self->ready, entity).block;
        if ((block != ETS_NONE && decides[block]) || is_deciding_delay(self, entity)) {
            LIST_ADD(self->deciders, entity);
        }
    }
}

static void study_the_clock(referee_input *self) {
    int handler = find_handler(self->loaded->script, "game_manager", "trigger", "timelimit_hit");
    self->time_up_runs_lines = ets_slice_has_sudden_death(self->slice) ||
                               (handler != ETS_NONE && ets_slice_has_handler(self->slice, handler));
}

bool referee_input_open(referee_input *self, const loaded_map *loaded, rulebook *book,
                        referee_purpose purpose, diagnostic_list *errors) {
    return referee_input_open_with(self, loaded, book, purpose, (slice_wish){0}, errors);
}

bool referee_input_open_with(referee_input *self, const loaded_map *loaded, rulebook *book,
                             referee_purpose purpose, slice_wish wish, diagnostic_list *errors) {
    *self = (referee_input){loaded, book, purpose, wish};
    if (!driver_open(&self->idle, loaded, NULL, errors)) {
        return false;
    }
    const ets_vm *vm = self->ready = self->idle.vm;
    if (!rules_resolve(book, &self->idle, errors)) {
        return false;
    }
    if (purpose != FOR_SIMULATION &&
        !(book->ignores[FAULT_NO_SPAWN] && book->ignores[FAULT_WRONG_SPAWN])) {
        self->spawns = spawns_of(vm);
    }
    self->flow = flow_of(loaded, vm);
    if (!is_ok(self->flow ? slice_every_start(self) : ETS_TOO_LARGE, loaded, errors)) {
        return false;
    }
    find_deciders(self);
    find_outside_events(self);
    study_the_clock(self);
    return true;
}

void referee_input_close(referee_input *self) {
    ets_slice_free(self->slice);
    driver_close(&self->idle);
    starts_free(self);
    spawns_free(&self->spawns);
    free(self->deciders.items);
    free(self->events.items);
    free(self->unplayed.items);
}
