#include "tools/rules/charter.h"

#include <stdlib.h>

enum { PLAYERS_ARRIVE_MS = 1000 };

bool charter_is_deciding(const charter *self, int statement) {
    const ets_tree *tree = ets_script_tree(self->config.script);
    const ets_statement *line = &tree->statements[statement];
    unsigned leads = ets_flow_leads(self->flow, statement);
    return (leads & (ETS_LEADS_TO_WINNER | ETS_LEADS_AROUND | ETS_IS_TRAVEL)) ==
               ETS_LEADS_TO_WINNER &&
           line->action && line->action->blocking != ETS_NEVER_BLOCKS &&
           !same_name(tree->handlers[line->handler].name, "spawn");
}

static void find_deciders(charter *self) {
    const ets_tree *tree = ets_script_tree(self->config.script);
    bool *decides = allocate((size_t)tree->block_count + 1, sizeof *decides);
    for (int statement = 0; statement < tree->statement_count; statement++) {
        decides[tree->handlers[tree->statements[statement].handler].block] |=
            charter_is_deciding(self, statement);
    }
    for (int entity = 0; entity < ets_vm_entity_count(self->ready); entity++) {
        int block = ets_vm_entity(self->ready, entity).block;
        if (block != ETS_NONE && decides[block]) {
            LIST_ADD(self->deciders, entity);
        }
    }
    free(decides);
}

static void study_the_clock(charter *self) {
    const ets_script *script = self->config.script;
    for (size_t i = 0; i < self->config.cvar_count; i++) {
        if (same_name(self->config.cvars[i].key, "g_suddenDeath")) {
            self->sudden_death = ets_integer_of(self->config.cvars[i].value) != 0;
        }
    }
    int handler =
        ets_script_find_handler(script, ets_script_find_block(script, "game_manager"),
                                ets_script_find_event(script, "trigger"), "timelimit_hit");
    self->time_up_runs_lines =
        self->sudden_death || (handler != ETS_NONE && ets_slice_has_handler(self->slice, handler));
}

charter_result charter_open(charter *opened, const ets_vm_config *config, rulebook *book,
                            bool unsliced, bool json, ets_status *status) {
    *opened = (charter){.config = *config, .book = book};
    *status = ets_vm_new(config, &opened->ready);
    if (*status != ETS_OK) {
        return CHARTER_NO_VM;
    }
    ets_vm *vm = opened->ready;
    ets_vm_start(vm);
    if (ets_vm_phase(vm) == ETS_FAULTED) {
        return CHARTER_NO_LOAD;
    }
    if (!rules_resolve(book, config, vm, json)) {
        return CHARTER_BAD_NAMES;
    }
    ets_vm_advance(vm, PLAYERS_ARRIVE_MS - 1 + ets_vm_round(vm).frame_ms);
    opened->first_play_ms = ets_vm_phase(vm) == ETS_RUNNING ? ets_vm_clock(vm) : PLAYERS_ARRIVE_MS;
    *status = ets_flow_new(vm, &opened->flow);
    *status = *status == ETS_OK ? ets_slice_new(vm, &opened->slice) : *status;
    if (*status != ETS_OK) {
        return CHARTER_NO_VM;
    }
    rules_keep(book, opened->slice);
    if (unsliced) {
        ets_slice_keep_everything(opened->slice);
    }
    ets_slice_close(opened->slice, vm);
    find_deciders(opened);
    study_the_clock(opened);
    return CHARTER_OPEN;
}

void charter_close(charter *opened) {
    ets_slice_free(opened->slice);
    ets_flow_free(opened->flow);
    ets_vm_free(opened->ready);
    free(opened->deciders.items);
    *opened = (charter){0};
}
