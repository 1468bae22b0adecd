/* What the VM tells its host: notices as the round goes, and the fault that stops it. */
#ifndef VM_NOTICES_H
#define VM_NOTICES_H

#include "vm/machine.h"

/* The notices that slow the interpreter: those about each line, and about each handler. A watcher
 * has a bit among the first. */
#define ETS_WATCHED (UINT32_C(1) << 31)
#define ETS_LINE_NOTICES                                                    \
    (ETS_NOTICE_BIT(ETS_NOTICE_ACTION) | ETS_NOTICE_BIT(ETS_NOTICE_ACCUM) | \
     ETS_NOTICE_BIT(ETS_NOTICE_EFFECT) | ETS_WATCHED)
#define ETS_HANDLER_NOTICES                                                  \
    (ETS_NOTICE_BIT(ETS_NOTICE_EVENT) | ETS_NOTICE_BIT(ETS_NOTICE_HANDLER) | \
     ETS_NOTICE_BIT(ETS_NOTICE_FINISHED))

static inline bool ets_wants(const ets_vm *vm, ets_notice_kind kind) {
    return (vm->notices & ETS_NOTICE_BIT(kind)) != 0;
}

void ets_mark_first_start(const ets_vm *vm, const ets_actor *actor, int handler);

static inline void ets_mark_start(const ets_vm *vm, const ets_actor *actor, int handler) {
    if (vm->config.started && !vm->config.started[handler]) {
        ets_mark_first_start(vm, actor, handler);
    }
}

/* A notice with its kind, time and place filled in. `actor` and `at` may be NULL. */
ets_notice ets_notice_at(const ets_vm *vm, ets_notice_kind kind, const ets_actor *actor,
                         const ets_instruction *at);

/* Passes a notice on if it is wanted. */
void ets_notify(const ets_vm *vm, const ets_notice *notice);
/* For one that is known to be wanted, and has only a place. */
void ets_notify_place(const ets_vm *vm, ets_notice_kind kind, const ets_actor *actor,
                      const ets_instruction *at);

/* The same for one that may not be wanted, at no more cost than a test. */
static inline void ets_notify_at(const ets_vm *vm, ets_notice_kind kind, const ets_actor *actor,
                                 const ets_instruction *at) {
    if (ets_wants(vm, kind)) {
        ets_notify_place(vm, kind, actor, at);
    }
}

void ets_notify_write(const ets_vm *vm, const ets_actor *actor, const ets_instruction *at,
                      int32_t previous);
void ets_notify_happening(const ets_vm *vm, ets_happening happening, const ets_actor *actor,
                          int team);

/* The instruction that is being carried out, or NULL. */
static inline const ets_instruction *ets_current_instruction(const ets_vm *vm) {
    return vm->top > vm->frames ? vm->top[-1].at : NULL;
}

/* Stops the round at the current instruction, unless it has stopped already. `culprit` is the
 * entity at fault, or NULL. */
void ets_stop(ets_vm *vm, const char *code, ets_failure failure, const ets_definition *culprit,
              const char *format, ...) ETS_PRINTF(5, 6);
/* The same where the game would go on, but this VM cannot follow it. `what` there is too much of.
 */
void ets_stop_at_limit(ets_vm *vm, int limit, const char *what);
/* Puts the fault that has just stopped the round down to a line that is not running. */
void ets_blame(ets_vm *vm, const ets_actor *actor, int statement);
void ets_stop_at_diagnostic(ets_vm *vm, int diagnostic, const ets_actor *actor);

/* Hands a fault to the VM's `on_fault`, and lets the round go on. False if there is no fault, or it
 * stands. */
bool ets_recover(ets_vm *vm);

/* A snapshot holds that a round has faulted, but not why. */
void ets_forget_fault(ets_vm *vm);

#endif
