/* Runs handlers. */
#ifndef VM_INTERPRETER_H
#define VM_INTERPRETER_H

#include "vm/machine.h"

typedef enum { ETS_DONE, ETS_BLOCKS, ETS_ENDS_HANDLER } ets_outcome;

/* One try of an action. */
typedef struct {
    ets_vm *vm;
    ets_actor *self;
    const ets_instruction *at;
    int32_t started; /* the time of its first try */
} ets_act;

#define INLINE_OP(...)
#define OP(id, name, ...) ets_outcome ets_do_##name(const ets_act *act);
#include "vm/format/opcodes.def"

static inline int32_t ets_integer_operand(const ets_act *act, int index) {
    return act->at->operands[index].integer;
}

void ets_write_cell(const ets_act *act, int32_t value);

/* Delivers an event, and runs the handler that takes it up to its first wait. Returns that handler,
 * or ETS_NONE. `actor` may be NULL or freed; `text` is the parameters, for a notice. */
int ets_deliver(ets_vm *vm, ets_actor *actor, const ets_message *message, const char *text);
void ets_send(ets_vm *vm, ets_actor *actor, ets_event_id event, ets_symbol parameters);

/* Tries the action at which an entity's handler waits, once its ready time has come, and goes on if
 * it completes. */
void ets_resume(ets_vm *vm, ets_actor *actor);

/* Tries one action that has a function, outside any handler. */
void ets_perform(ets_vm *vm, ets_actor *self, const ets_instruction *at);

/* Runs a handler from an instruction on, with all that it triggers. Returns whether it finished. */
bool ets_run_from(ets_vm *vm, ets_actor *actor, const ets_instruction *at);

/* Ends every handler of an entity, waiting or running. `cause` is the one that replaces them. */
void ets_discard_handlers(ets_vm *vm, ets_actor *actor, int cause);

/* Call before a frame, an event, a play or an entity's spawning. */
static inline void ets_begin_step(ets_vm *vm) {
    enum {
        /* More than this in every frame would take the game longer than the frame lasts. */
        REGAINED_PER_STEP = 20000,
        /* Enough for each entity to trigger all that the game has room for. */
        REGAINED_PER_SPAWN = 1000,
    };
    if (vm->top == vm->frames) {
        int32_t most = vm->config.max_work;
        int32_t regained = vm->state->loading ? REGAINED_PER_SPAWN : REGAINED_PER_STEP;
        vm->work = vm->work > most - regained ? most : vm->work + regained;
    }
}

/* Counts work against the bound. False once the round has faulted, for that or any reason. */
bool ets_spend(ets_vm *vm, int32_t work);

/* Counts the work of looking through all the frames of a deep chain. */
static inline void ets_spend_on_frames(ets_vm *vm) {
    enum { FRAMES_PER_WORK = 64 };
    if (vm->top - vm->frames >= FRAMES_PER_WORK) {
        ets_spend(vm, (int32_t)(vm->top - vm->frames) / FRAMES_PER_WORK);
    }
}

/* The VM's own functions call each other when entities use entities. These bound that. */
bool ets_enter(ets_vm *vm);
static inline void ets_leave(ets_vm *vm) {
    vm->nesting--;
}

#endif
