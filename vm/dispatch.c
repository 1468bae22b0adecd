/* Each instruction ends by jumping straight to the code for the next, through a table of labels (an
 * extension that gcc and clang share). The compiler has picked each one's place in that table: its
 * route. Tracing swaps the table for one whose every entry is the tracer, so it costs nothing when
 * it is off. A write and a test of accums that stand together have one route for both.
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
#define WRITES(DO, ...)                                                 \
    DO(SET, *cell = operand, __VA_ARGS__)                               \
    DO(ADD, *cell = ets_wrapping_sum(*cell, operand), __VA_ARGS__)      \
    DO(SET_BIT, *cell |= operand, __VA_ARGS__)                          \
    DO(CLEAR_BIT, *cell &= ~operand, __VA_ARGS__)
#define TESTS(DO, ...)                                                  \
    DO(ABORT_IF_LESS, if (*cell < operand) goto finish, __VA_ARGS__)    \
    DO(ABORT_IF_GREATER, if (*cell > operand) goto finish, __VA_ARGS__) \
    DO(ABORT_IF_EQUAL, if (*cell == operand) goto finish, __VA_ARGS__)  \
    DO(ABORT_IF_UNEQUAL, if (*cell != operand) goto finish, __VA_ARGS__)\
    DO(ABORT_IF_BIT, if (*cell & operand) goto finish, __VA_ARGS__)     \
    DO(ABORT_IF_NO_BIT, if (!(*cell & operand)) goto finish, __VA_ARGS__) \
    DO(TRIGGER_IF_EQUAL, if (*cell == operand) goto trigger, __VA_ARGS__)

/* DO(op, effect, scope) for each of those in each scope. */
#define SINGLES(DO)                                   \
    WRITES(DO, OWN_ACCUM)    TESTS(DO, OWN_ACCUM)     \
    WRITES(DO, GLOBAL_ACCUM) TESTS(DO, GLOBAL_ACCUM)  \
    WRITES(DO, CVAR)         TESTS(DO, CVAR)

/* DO(op, effect, scope, first op, first effect, first scope) for each pair that has a route. */
#define PAIRS(DO)                                                             \
    WRITES(THEN_TEST, OWN_ACCUM, DO)    TESTS(THEN_WRITE, OWN_ACCUM, DO)      \
    WRITES(THEN_TEST, GLOBAL_ACCUM, DO) TESTS(THEN_WRITE, GLOBAL_ACCUM, DO)
#define THEN_TEST(op, effect, scope, DO) \
    TESTS(DO, OWN_ACCUM, op, effect, scope) TESTS(DO, GLOBAL_ACCUM, op, effect, scope)
#define THEN_WRITE(op, effect, scope, DO) \
    WRITES(DO, OWN_ACCUM, op, effect, scope) WRITES(DO, GLOBAL_ACCUM, op, effect, scope)

/* NOLINTBEGIN(bugprone-macro-parentheses): these are labels and statements. */
#define GO_TO(next) goto *routes[(at = (next))->route]

#define CELLS_OWN_ACCUM    self->accums
#define CELLS_GLOBAL_ACCUM state->globals
#define CELLS_CVAR         vm->cvars
#define RUN(effect, scope)                                       \
    {                                                            \
        int32_t *cell = &CELLS_##scope[at->operands[0].integer]; \
        int32_t operand = at->operands[1].integer;               \
        effect;                                                  \
    }

#define SINGLE_ROUTE(op, effect, scope) [ETS_ROUTE(ETS_OP_##op, ETS_##scope)] = &&op##_##scope,
#define SINGLE_CODE(op, effect, scope)  op##_##scope: RUN(effect, scope) GO_TO(at + 1);

#define PLACE_OF_PAIR(op, scope, first, first_scope)                    \
    ETS_PAIR_ROUTE(ETS_ON_ACCUM(ETS_OP_##first, ETS_##first_scope),     \
                   ETS_ON_ACCUM(ETS_OP_##op, ETS_##scope))
#define PAIR_ROUTE(op, effect, scope, first, first_effect, first_scope) \
    [PLACE_OF_PAIR(op, scope, first, first_scope)] = &&first##_##first_scope##_##op##_##scope,
#define TRACED_PAIR(op, effect, scope, first, first_effect, first_scope) \
    [PLACE_OF_PAIR(op, scope, first, first_scope)] = &&traced,
#define PAIR_CODE(op, effect, scope, first, first_effect, first_scope)  \
    first##_##first_scope##_##op##_##scope:                             \
        RUN(first_effect, first_scope) at++; RUN(effect, scope) GO_TO(at + 1);

#define CASE(op, effect, scope) case ETS_OP_##op: effect; return false;

/* Starts the handler that a plain trigger names, unless the call needs more care. */
#define CALL(target)                                                                    \
    if ((target)->motion.in_background ||                                               \
        (__builtin_expect(--paid_calls < 0, 0) && (paid_calls = 0, !pay_for_call(vm, top, at)))) { \
        goto leave_for_trigger;                                                         \
    }                                                                                   \
    *top++ = (ets_frame){at, self, ETS_PLAIN};                                          \
    self = (target);                                                                    \
    GO_TO(at->callee)
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

bool ets_step_cell(ets_opcode op, int32_t operand, int32_t *cell) {
    switch (op) {
        WRITES(CASE, ANY)
        TESTS(CASE, ANY)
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
           vm->config.started[at->callee->handler];
}

/* Counts one call against the bounds on depth and work. */
static inline bool pay_for_call(ets_vm *vm, const ets_frame *top, const ets_instruction *at) {
    return (top < vm->plain_frames_end || has_started_before(vm, top, at)) && --vm->work >= 0;
}

/* The same for as many calls as could pass neither bound, so that each needs only one test. */
static inline int32_t pay_for_calls(ets_vm *vm) {
    int32_t calls = ets_max(0, ets_min(vm->work, (int32_t)(vm->plain_frames_end - vm->top)));
    vm->work -= calls;
    return calls;
}

/* NOLINTNEXTLINE(readability-function-size): the macros write most of it. */
ets_halt ets_dispatch(ets_vm *vm, ets_cursor *cursor) {
    /* clang-format off */
    static const void *const quick_routes[ETS_ROUTE_COUNT] = {
        SINGLES(SINGLE_ROUTE)
        PAIRS(PAIR_ROUTE)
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
    static const void *const traced_routes[ETS_ROUTE_COUNT] = {
        [0 ... ETS_FIRST_PAIR_ROUTE - 1] = &&traced,
        PAIRS(TRACED_PAIR)
    };
    /* clang-format on */
    const void *const *routes = vm->notices & ETS_LINE_NOTICES ? traced_routes : quick_routes;
    ets_state *const state = vm->state;
    const ets_instruction *at = NULL;
    ets_actor *self = cursor->self;
    const ets_name *const names = vm->names;
    ets_actor *const actors = vm->actors;
    int32_t paid_calls = pay_for_calls(vm);
    size_t only = 0;
    ets_frame *top = vm->top;
    traced_write write = {NULL, 0};
    ets_halt reason = ETS_CALLS;
    GO_TO(cursor->at);

    SINGLES(SINGLE_CODE)
    PAIRS(PAIR_CODE)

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
    only = names[at->operands[ETS_NAME_OPERAND].integer].only;
    if (!only) {
        goto leave_for_trigger;
    }
    CALL(&actors[only - 1]);

trigger_self:
    if (ets_has(self, ETS_RENAMED)) {
        goto leave_for_trigger;
    }
    CALL(self);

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
    goto *quick_routes[at->route >= ETS_ROUTE_TO_LADDER ? ETS_ROUTE(at->op, at->scope) : at->route];

leave_for_trigger:
    reason = ETS_TRIGGERS;
leave_for_function:
    vm->top = top;
    vm->work += paid_calls;
    *cursor = (ets_cursor){at, self};
    return reason;
}
