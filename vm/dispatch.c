/* Each instruction ends by jumping straight to the code for the next, through a table of labels (an
 * extension that gcc and clang share). The compiler has picked each one's place in that table: its
 * route. Tracing swaps the table for one whose every entry is the tracer, so it costs nothing when
 * it is off.
 *
 * A plain trigger is made and returned from here too: one with a single target, which runs the
 * block of its own name and is not moving. Its frame is marked plain until anything makes that
 * untrue. */
#include "vm/dispatch.h"

#include "vm/format/numbers.h"
#include "vm/interpreter.h"
#include "vm/notices.h"

#pragma GCC diagnostic ignored "-Wpedantic"

/* What each instruction on a cell does with it, given its second operand. */
/* clang-format off */
#define ON_CELLS(DO)                                            \
    DO(SET, *cell = operand)                                    \
    DO(ADD, *cell = ets_wrapping_sum(*cell, operand))           \
    DO(SET_BIT, *cell |= operand)                               \
    DO(CLEAR_BIT, *cell &= ~operand)                            \
    DO(ABORT_IF_LESS, if (*cell < operand) goto finish)         \
    DO(ABORT_IF_GREATER, if (*cell > operand) goto finish)      \
    DO(ABORT_IF_EQUAL, if (*cell == operand) goto finish)       \
    DO(ABORT_IF_UNEQUAL, if (*cell != operand) goto finish)     \
    DO(ABORT_IF_BIT, if (*cell & operand) goto finish)          \
    DO(ABORT_IF_NO_BIT, if (!(*cell & operand)) goto finish)    \
    DO(TRIGGER_IF_EQUAL, if (*cell == operand) goto trigger)
/* clang-format on */

/* Each of those has three routes, one for each scope. */
#define ROUTES(op, effect)                                                              \
    [ETS_ROUTE(ETS_OP_##op, ETS_OWN_ACCUM)] = &&own_##op,                               \
                            [ETS_ROUTE(ETS_OP_##op, ETS_GLOBAL_ACCUM)] = &&global_##op, \
                            [ETS_ROUTE(ETS_OP_##op, ETS_CVAR)] = &&cvar_##op,

/* NOLINTBEGIN(bugprone-macro-parentheses): these are labels and statements. */
#define ON_CELL(label, cells, effect)                      \
    label : {                                              \
        int32_t *cell = &(cells)[at->operands[0].integer]; \
        int32_t operand = at->operands[1].integer;         \
        effect;                                            \
        GO_TO(at + 1);                                     \
    }

#define LABELS(op, effect)                       \
    ON_CELL(own_##op, self->accums, effect)      \
    ON_CELL(global_##op, state->globals, effect) \
    ON_CELL(cvar_##op, vm->cvars, effect)

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it is a statement. */
#define GO_TO(next) goto *routes[(at = (next))->route]

#define CASE(op, effect) \
    case ETS_OP_##op:    \
        effect;          \
        return false;
/* NOLINTEND(bugprone-macro-parentheses) */

bool ets_step_cell(ets_opcode op, int32_t operand, int32_t *cell) {
    switch (op) {
        ON_CELLS(CASE)
    default:
        return false;
    }
finish:
trigger:
    return true;
}

/* A write is told when the next instruction comes to be traced. */
typedef struct {
    const ets_instruction *at; /* or NULL */
    int32_t previous;
} traced_write;

static void trace(ets_vm *vm, const ets_actor *self, const ets_instruction *at,
                  traced_write *write) {
    if (write->at) {
        ets_notify_write(vm, self, write->at, write->previous);
    }
    if (vm->watcher) {
        vm->watcher->on_line(vm->watcher, vm, self, at);
    }
    if (at->op != ETS_OP_END) {
        ets_notify_at(vm, ETS_NOTICE_ACTION, self, at);
    }
    if (at->op == ETS_OP_EFFECT) {
        ets_notify_at(vm, ETS_NOTICE_EFFECT, self, at);
    }
    bool writes = ets_is_inline(at) && ets_writes(at, ETS_CELL);
    *write = (traced_write){writes ? at : NULL, writes ? *ets_cell(vm, self, at) : 0};
}

/* Steps over the rungs of a ladder that do not fire: to the one that does, or past the last. */
static inline const ets_instruction *climb(const ets_instruction *at, int32_t value) {
    uint32_t rung = (uint32_t)value - (uint32_t)at->operands[1].integer;
    return at + (rung < at->flags ? rung : at->flags);
}

/* Whether a trigger is watched only for its handler's first start, which is over. */
static inline bool has_started_before(const ets_vm *vm, const ets_frame *top,
                                      const ets_instruction *at) {
    return top < vm->frames_end && !(vm->notices & (ETS_LINE_NOTICES | ETS_HANDLER_NOTICES)) &&
           vm->config.started[vm->code[at->link].handler];
}

ets_halt ets_dispatch(ets_vm *vm, ets_cursor *cursor) {
    /* clang-format off */
    static const void *const quick_routes[ETS_ROUTE_COUNT] = {
        ON_CELLS(ROUTES)
        [ETS_ROUTE(ETS_OP_END, 0)] = &&finish,
        [ETS_ROUTE(ETS_OP_ABORT, 0)] = &&finish,
        [ETS_ROUTE(ETS_OP_NOTHING, 0)] = &&skip,
        [ETS_ROUTE(ETS_OP_EFFECT, 0)] = &&skip,
        [ETS_ROUTE(ETS_OP_TRIGGER, 0)] = &&trigger,
        [ETS_ROUTE(ETS_OP_TRIGGER_SELF, 0)] = &&trigger_self,
        [ETS_ROUTE_TO_SEARCH] = &&search,
        [ETS_ROUTE_TO_FUNCTION] = &&leave_for_function,
        [ETS_ROUTE_TO_LADDER] = &&ladder,
    };
    static const void *const traced_routes[] = {[0 ... ETS_ROUTE_COUNT - 1] = &&traced};
    /* clang-format on */
    const void *const *routes = vm->notices & ETS_LINE_NOTICES ? traced_routes : quick_routes;
    ets_state *const state = vm->state;
    const ets_instruction *at = NULL;
    ets_actor *self = cursor->self;
    ets_actor *target = NULL;
    size_t only = 0;
    ets_frame *top = vm->top;
    traced_write write = {NULL, 0};
    ets_halt reason = ETS_CALLS;
    GO_TO(cursor->at);

    ON_CELLS(LABELS)

skip:
    GO_TO(at + 1);

ladder : {
    const ets_instruction *rung = climb(at, *ets_cell(vm, self, at));
    if (rung == at) {
        goto trigger;
    }
    GO_TO(rung);
}

search:
    if (at->op != ETS_OP_TRIGGER_IF_EQUAL || *ets_cell(vm, self, at) == at->operands[1].integer) {
        goto leave_for_trigger;
    }
    GO_TO(at + 1);

trigger:
    only = vm->names[at->operands[ETS_NAME_OPERAND].integer].only;
    if (!only) {
        goto leave_for_trigger;
    }
    target = &vm->actors[only - 1];
    goto call;

trigger_self:
    if (ets_has(self, ETS_RENAMED)) {
        goto leave_for_trigger;
    }
    target = self;
call:
    if (target->motion.in_background ||
        (top >= vm->plain_frames_end && !has_started_before(vm, top, at)) || --vm->work < 0) {
        goto leave_for_trigger;
    }
    *top++ = (ets_frame){at, self, ETS_PLAIN};
    self = target;
    GO_TO(&vm->code[at->link]);

finish:
    if (top[-1].standing == ETS_PLAIN) {
        top--;
        self = top->self;
        GO_TO(top->at + 1);
    }
    reason = ETS_FINISHES;
    goto leave_for_function;

traced:
    trace(vm, self, at, &write);
    goto *quick_routes[at->route == ETS_ROUTE_TO_LADDER ? ETS_ROUTE(at->op, at->scope) : at->route];

leave_for_trigger:
    reason = ETS_TRIGGERS;
leave_for_function:
    vm->top = top;
    *cursor = (ets_cursor){at, self};
    return reason;
}
