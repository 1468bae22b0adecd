/* Random draws: SplitMix64, so a seed gives the same round on every platform. */
#include "vm/format/numbers.h"
#include "vm/machine.h"

enum { SPREAD_STEPS = 32768 };

void ets_vm_reseed(ets_vm *vm, uint64_t seed) {
    vm->config.seed = seed;
    vm->state->random = seed;
}

/* The host's number, or ETS_NONE. */
static int32_t ask_host(ets_vm *vm, const ets_actor *actor, const ets_instruction *at,
                        uint32_t outcomes, bool is_choice) {
    ets_draw draw = {
        .ms = vm->state->now,
        .entity = ets_number_of(actor),
        .statement = at ? at->statement : ETS_NONE,
        .outcomes = outcomes,
        .only_zero_matters = at && at->op == ETS_OP_WAIT_RANDOM,
        .is_choice = is_choice,
    };
    int32_t value = 0;
    return vm->config.on_draw && vm->config.on_draw(vm->config.user, &draw, &value)
               ? value & INT32_MAX
               : ETS_NONE;
}

int32_t ets_draw_choice(ets_vm *vm, const ets_actor *actor, const ets_instruction *at,
                        int32_t outcomes) {
    int32_t answer = ask_host(vm, actor, at, (uint32_t)outcomes, true);
    return answer == ETS_NONE ? 0 : answer % outcomes;
}

int32_t ets_draw_number(ets_vm *vm, const ets_actor *actor, const ets_instruction *at,
                        uint32_t outcomes) {
    int32_t answer = ask_host(vm, actor, at, outcomes, false);
    if (answer != ETS_NONE) {
        return answer;
    }
    if (vm->config.zero_draws) {
        return 0;
    }
    uint64_t mixed = vm->state->random += UINT64_C(0x9E3779B97F4A7C15);
    mixed = (mixed ^ (mixed >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    mixed = (mixed ^ (mixed >> 27)) * UINT64_C(0x94D049BB133111EB);
    return (int32_t)((mixed ^ (mixed >> 31)) >> 33);
}

int32_t ets_draw_delay(ets_vm *vm, const ets_actor *actor, float seconds, float spread) {
    if (spread != 0) {
        int32_t step = ets_draw_number(vm, actor, NULL, SPREAD_STEPS) % SPREAD_STEPS;
        seconds += spread * (2 * ((float)step / (SPREAD_STEPS - 1) - 0.5F));
    }
    return ets_truncate(seconds * 1000);
}
