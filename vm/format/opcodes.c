#include "vm/format/program.h"

const ets_opcode_row ets_opcodes[ETS_OPCODE_COUNT] = {
#define OP(id, name, ...) [ETS_OP_##id] = {#name, __VA_ARGS__},
#define INLINE_OP OP
#include "vm/format/opcodes.def"
};

const ets_opcode_row ets_any_opcode = {
    .operands = "",
    .reads = ETS_EVERY_PART,
    .writes = ETS_EVERY_PART,
    .starts = ETS_STARTS_ANYTHING,
    .waits = ETS_MAY_WAIT,
    .traits = ETS_ABORTS | ETS_MAY_STOP,
};

uint32_t ets_reads(const ets_instruction *at) {
    bool reads_cell = at->op == ETS_OP_TRAP
                          ? at->flags & ETS_TRAP_NEEDS_EQUAL
                          : ets_starts_move(at) && (at->flags & ETS_DIRECTION_IN_CELL);
    bool lasts_the_move = at->op == ETS_OP_TURN && (at->flags & ETS_TURN_LASTS_THE_MOVE);
    return ets_effects_of(at)->reads | (reads_cell ? ETS_CELL : 0) |
           (at->flags & ETS_OPERAND_IS_CELL ? ETS_OTHER_CELL : 0) |
           (lasts_the_move || ets_awaits_move(at) ? ETS_OWN_MOVE : 0);
}

ets_blocking ets_blocking_of(const ets_script *script, const ets_instruction *at) {
    int32_t ms = at->operands[0].integer;
    bool is_certain = false;
    switch (ets_effects_of(at)->waits) {
    case ETS_NEVER_WAITS:
        return ETS_NEVER_BLOCKS;
    case ETS_WAITS_AS_DECLARED:
        return script->tree.statements[at->statement].action->blocking;
    case ETS_WAITS_IF_ASKED:
        is_certain = at->flags & ETS_MOVE_WAITS;
        break;
    case ETS_WAITS_FOR_MS:
        is_certain = ms > 0;
        break;
    case ETS_WAITS_PAST_MS: /* one that overflows the clock ends at once */
        is_certain = ms >= 0 && ms < ETS_MAX_TIME / 2;
        break;
    default:
        is_certain = ets_effects_of(at)->waits == ETS_ALWAYS_WAITS;
    }
    return is_certain ? ETS_ALWAYS_BLOCKS : ETS_MAY_BLOCK;
}
