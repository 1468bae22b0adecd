/* What the tools need to know of a round, and a game does not. */
#include "etscript_analysis.h"

#include "vm/entities.h"
#include "vm/motion.h"
#include "vm/schedule.h"

int32_t ets_vm_frame_number(const ets_vm *vm, int32_t ms) {
    int32_t from = vm->config.frame_ms ? 0 : ETS_REGULAR_FRAMES_FROM;
    return (ets_frame_at_or_after(vm, ets_min(ms, ETS_MAX_TIME - vm->frame_ms)) - from) /
           vm->frame_ms;
}

int32_t ets_vm_frame_time(const ets_vm *vm, int32_t number) {
    int32_t from = vm->config.frame_ms ? 0 : ETS_REGULAR_FRAMES_FROM;
    return number > 0 || from == 0 ? ets_later(from, (int64_t)number * vm->frame_ms)
                                   : ETS_LAST_START_UP_FRAME;
}

void ets_vm_position(const ets_vm *vm, int entity, float position[3]) {
    ets_position_of(vm, &vm->actors[entity], position);
}

int ets_vm_default_spawn(const ets_vm *vm, ets_team team) {
    ets_symbol description = vm->state->autospawn[team];
    return description ? ets_number_of(ets_with_message(vm, description)) : ETS_NONE;
}
