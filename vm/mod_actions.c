/* The actions that only mods have: more arithmetic, and those of which a mod's file says only what
 * they may do. Each of the latter is a draw, whose 0 is the likeliest way. */
#include "vm/entities.h"
#include "vm/interpreter.h"
#include "vm/notices.h"

enum { USUAL_PLAYERS = 12, MAX_PLAYERS = 64 };

static int32_t operand_of(const ets_act *act) {
    ets_instruction other = ets_with_other_cell(act->at);
    return act->at->flags & ETS_OPERAND_IS_CELL ? *ets_cell(act->vm, act->self, &other)
                                                : ets_integer_operand(act, 1);
}

static int64_t result_of(const ets_act *act, int64_t cell, int64_t operand) {
    ets_vm *vm = act->vm;
    switch ((ets_operation)ets_integer_operand(act, 2)) {
    case ETS_ASSIGN:
        return operand;
    case ETS_PLUS:
        return cell + operand;
    case ETS_MINUS:
        return cell - operand;
    case ETS_TIMES:
        return cell * operand;
    case ETS_DIVIDED_BY:
        return operand ? cell / operand : cell;
    case ETS_DRAW_BELOW:
        if (operand == 0) {
            ets_stop(vm, "bad-argument", ETS_CRASHES, NULL, "random needs a number other than 0");
            return cell;
        }
        return ets_draw_number(vm, act->self, act->at,
                               (uint32_t)(operand < 0 ? -operand : operand)) %
               operand;
    case ETS_COUNT_PLAYERS:
        return (USUAL_PLAYERS + ets_draw_choice(vm, act->self, act->at, MAX_PLAYERS + 1)) %
               (MAX_PLAYERS + 1);
    case ETS_IS_EQUAL:
        return cell == operand;
    case ETS_IS_UNEQUAL:
        return cell != operand;
    case ETS_IS_LESS:
        return cell < operand;
    case ETS_IS_GREATER:
        return cell > operand;
    }
    return cell;
}

static int32_t calculate(const ets_act *act) {
    return (int32_t)(uint32_t)result_of(act, *ets_cell(act->vm, act->self, act->at),
                                        operand_of(act));
}

ets_outcome ets_do_compute(const ets_act *act) {
    int32_t result = calculate(act);
    ets_write_cell(act, result);
    if (act->at->scope == ETS_CVAR && ets_integer_operand(act, 0) == ETS_CVAR_TIMELIMIT) {
        act->vm->state->timelimit = (float)result;
    }
    return ETS_DONE;
}

ets_outcome ets_do_compare(const ets_act *act) {
    return calculate(act) ? ETS_ENDS_HANDLER : ETS_DONE;
}

static bool does(const ets_act *act, unsigned trait) {
    return ((unsigned)ets_integer_operand(act, 1) & trait) &&
           ets_draw_choice(act->vm, act->self, act->at, 2);
}

static bool is_first_try(const ets_act *act) {
    return act->vm->state->now == act->started;
}

ets_outcome ets_do_unsure(const ets_act *act) {
    if (!is_first_try(act)) {
        return ETS_DONE;
    }
    ets_notify_at(act->vm, ETS_NOTICE_EFFECT, act->self, act->at);
    return does(act, ETS_MAY_ABORT)   ? ETS_ENDS_HANDLER
           : does(act, ETS_MAY_DELAY) ? ETS_BLOCKS
                                      : ETS_DONE;
}

ets_outcome ets_do_unsure_use(const ets_act *act) {
    static const ets_team users[] = {ETS_ALLIES, ETS_AXIS, ETS_NO_TEAM};
    ets_vm *vm = act->vm;
    ets_symbol name = ets_integer_operand(act, 0);
    ets_actor *actor = is_first_try(act) && ets_has_map(vm) ? ets_first_targeted(vm, name) : NULL;
    ets_team team =
        actor ? users[ets_draw_choice(vm, act->self, act->at, ETS_COUNT_OF(users))] : ETS_NO_TEAM;
    for (; actor && team != ETS_NO_TEAM && ets_spend(vm, 1);
         actor = ets_next_targeted(vm, name, actor)) {
        if (ets_is_usable(actor)) {
            ets_use_actor(vm, actor, (ets_use){ets_entity_user(act->self), ets_player_user(team)});
        }
    }
    return ets_do_unsure(act);
}
