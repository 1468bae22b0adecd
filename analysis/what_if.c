/* Changes to a round that the game never makes, for asking what would happen if. */
#include "etscript_analysis.h"

#include <string.h>

#include "vm/interpreter.h"
#include "vm/motion.h"
#include "vm/round.h"
#include "vm/schedule.h"

void ets_vm_set_time_up(ets_vm *vm, int32_t ms) {
    ets_reread_timelimit(vm);
    vm->state->time_is_up_at = ms;
}

void ets_vm_go_on_alone(ets_vm *vm, int entity, int statement) {
    ets_state *state = vm->state;
    for (ets_actor *actor = vm->actors; actor < vm->actors + state->actor_count; actor++) {
        actor->address = ETS_NONE;
        actor->started = 0;
        if (statement != ETS_NONE || ets_number_of(actor) != entity) {
            actor->timer_at = 0;
            actor->job = ETS_JOB_NONE;
        } else {
            actor->timer_at = ets_min(actor->timer_at, state->now);
        }
        actor->ready_at = 0;
        actor->motion.in_background = false;
        actor->motion.ms = ets_min(actor->motion.ms, ets_max(state->now - actor->motion.start, 0));
        actor->motion.start = ets_min(actor->motion.start, state->now);
        ets_mark(actor, ETS_ARRIVES, ets_has(actor, ETS_ARRIVES) && !ets_is_in_motion(actor));
    }
    memset(state->items, 0, sizeof state->items);
    state->item_count = 0;
    ets_vm_set_time_up(vm, ETS_NEVER);
    ets_reorder(vm);
    ets_actor *actor = ets_live_actor(vm, entity);
    if (actor && statement >= 0 && statement < vm->script->tree.statement_count) {
        ets_run_from(vm, actor, ets_instruction_of(vm->script, statement) + 1);
    }
}

const void *ets_vm_state(const ets_vm *vm, size_t *size) {
    *size = ets_used_size(vm, vm->state);
    return vm->state;
}
