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

static void bring_to_rest(ets_actor *actor, int32_t now, bool keeps_timer) {
    actor->address = ETS_NONE;
    actor->started = actor->ready_at = 0;
    actor->timer_at = keeps_timer ? ets_min(actor->timer_at, now) : 0;
    actor->job = keeps_timer ? actor->job : ETS_JOB_NONE;
    actor->motion.in_background = false;
    actor->motion.ms = ets_min(actor->motion.ms, ets_max(now - actor->motion.start, 0));
    actor->motion.start = ets_min(actor->motion.start, now);
    ets_mark(actor, ETS_ARRIVES, ets_has(actor, ETS_ARRIVES) && !ets_is_in_motion(actor));
}

void ets_vm_copy_at_rest(ets_vm *vm, const ets_vm *original, int due_entity) {
    ets_state *state = vm->state;
    size_t used_before = ets_used_size(vm, state);
    memcpy(state, original->state, (size_t)((char *)vm->actors - (char *)state));
    for (int entity = 0; entity < state->actor_count; entity++) {
        vm->actors[entity] = original->actors[entity];
        bring_to_rest(&vm->actors[entity], state->now, entity == due_entity);
    }
    memset(state->items, 0, (size_t)state->item_count * sizeof *state->items);
    state->item_count = 0;
    ets_vm_set_time_up(vm, ETS_NEVER);
    ets_adopt_state(vm, used_before);
}

void ets_vm_go_on_after(ets_vm *vm, int entity, int statement) {
    ets_actor *actor = ets_live_actor(vm, entity);
    if (actor && statement >= 0 && statement < vm->script->tree.statement_count) {
        ets_run_from(vm, actor, ets_instruction_of(vm->script, statement) + 1);
    }
}

const void *ets_vm_state(const ets_vm *vm, size_t *size) {
    *size = ets_used_size(vm, vm->state);
    return vm->state;
}
