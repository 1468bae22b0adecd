/* The interpreter's inner loop, which runs lines for as long as they need nothing of the rest. */
#ifndef VM_DISPATCH_H
#define VM_DISPATCH_H

#include "vm/machine.h"

/* Where the interpreter is. */
typedef struct {
    const ets_instruction *at;
    ets_actor *self;
} ets_cursor;

/* Why the loop has stopped at an instruction. */
typedef enum {
    ETS_FINISHES, /* the handler */
    ETS_TRIGGERS, /* in a way that is not plain */
    ETS_CALLS,    /* a function of its own */
} ets_halt;

ets_halt ets_dispatch(ets_vm *vm, ets_cursor *cursor);

/* What one of the loop's own instructions does to a cell. Returns whether it aborts or triggers. */
bool ets_step_cell(ets_opcode op, int32_t operand, int32_t *cell);

#endif
