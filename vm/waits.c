#include "vm/waits.h"

#include "vm/entities.h"
#include "vm/motion.h"
#include "vm/notices.h"
#include "vm/spawn.h"

static ets_outcome until(const ets_act *act, int32_t time) {
    return act->vm->state->now >= time ? ETS_DONE : ETS_BLOCKS;
}

ets_outcome ets_do_wait(const ets_act *act) {
    return until(act, ets_wait_end(act->vm, act->at, act->started));
}

ets_outcome ets_do_wait_random(const ets_act *act) {
    ets_vm *vm = act->vm;
    int32_t shortest = ets_integer_operand(act, 0);
    int32_t longest = ets_integer_operand(act, 1);
    if (vm->state->now < ets_wait_deadline(vm, act->started, shortest)) {
        return ETS_BLOCKS;
    }
    if (vm->state->now > ets_wait_deadline(vm, act->started, longest)) {
        return ETS_DONE;
    }
    int64_t chances = ((int64_t)ets_adjusted_wait(vm, longest) - ets_adjusted_wait(vm, shortest)) /
                      ETS_STANDARD_FRAME_MS;
    if (chances == 0) {
        ets_stop(vm, "wait-random-crash", ETS_CRASHES, NULL,
                 "wait random divides by zero: make MAX at least 50 more than MIN");
        return ETS_DONE;
    }
    uint32_t outcomes = (uint32_t)(chances < 0 ? -chances : chances);
    return (uint32_t)ets_draw_number(vm, act->self, act->at, outcomes) % outcomes == 0 ? ETS_DONE
                                                                                       : ETS_BLOCKS;
}

ets_outcome ets_do_wait_while_equal(const ets_act *act) {
    return *ets_cell(act->vm, act->self, act->at) == ets_integer_operand(act, 1) ? ETS_BLOCKS
                                                                                 : ETS_DONE;
}

ets_outcome ets_do_pause(const ets_act *act) {
    return until(act, ets_later(act->started, ets_integer_operand(act, 0)));
}

ets_outcome ets_do_pause_for_move(const ets_act *act) {
    return until(act, ets_move_end(act->self));
}

int32_t ets_ready_time_of_action(const ets_vm *vm, const ets_actor *actor) {
    const ets_instruction *at = &vm->code[actor->address];
    int32_t started = actor->started;
    switch (at->op) {
    case ETS_OP_WAIT_RANDOM:
        return ets_wait_deadline(vm, started, at->operands[0].integer);
    case ETS_OP_WAIT_WHILE_EQUAL:
        return *ets_cell(vm, actor, at) == at->operands[1].integer ? ETS_NEVER : 0;
    case ETS_OP_PAUSE:
        return ets_later(started, at->operands[0].integer);
    case ETS_OP_SET_AUTOSPAWN: {
        const ets_actor *point = ets_with_message(vm, at->operands[0].integer);
        return point && point->count == 0 ? ETS_NEVER : 0;
    }
    case ETS_OP_DELETE_OR_WAIT:
        return ets_can_delete(vm, at) ? 0 : ETS_NEVER;
    case ETS_OP_HOST:
        return actor->retry_at;
    case ETS_OP_CREATE:
        return 0;

    case ETS_OP_TURN: /* one that is stopped at the clock at which it began is begun afresh */
        return actor->motion.turn_end ? ets_max(started + 1, actor->motion.turn_end) : started;
    case ETS_OP_PAUSE_FOR_MOVE:
    case ETS_OP_FINISH_MOVE:
        return ets_move_end(actor);
    default:
        if (!ets_awaits_move(at)) {
            return started + 1; /* it is tried in every frame */
        }
        if (actor->motion.in_background) {
            return ETS_NEVER;
        }
        return ets_has(actor, ETS_MOVE_IS_NEW) ? started
                                               : ets_max(started + 1, ets_move_end(actor));
    }
}
