#include "vm/notices.h"

#include <stdio.h>

void ets_vm_listen(ets_vm *vm, uint32_t notices) {
    vm->notices =
        (vm->config.on_notice ? notices & ~ETS_WATCHED : 0) | (vm->watcher ? ETS_WATCHED : 0);
    vm->plain_frames_end =
        (vm->notices & (ETS_LINE_NOTICES | ETS_HANDLER_NOTICES)) || vm->config.started
            ? vm->frames
            : vm->frames_end;
}

static inline ets_notice notice_at(const ets_vm *vm, ets_notice_kind kind, const ets_actor *actor,
                                   const ets_instruction *at) {
    /* An action has a frame of its own while it is carried out. Before and after that, such a frame
     * belongs to the same line further out in the chain. */
    const uint32_t before_or_after =
        ETS_NOTICE_BIT(ETS_NOTICE_ACTION) | ETS_NOTICE_BIT(ETS_NOTICE_BLOCKED) |
        ETS_NOTICE_BIT(ETS_NOTICE_RESUMED) | ETS_NOTICE_BIT(ETS_NOTICE_SETS_OUT) |
        ETS_NOTICE_BIT(ETS_NOTICE_ARRIVES);
    bool is_during = !(before_or_after & ETS_NOTICE_BIT(kind));
    bool framed = is_during && at && at == ets_current_instruction(vm) && !ets_is_inline(at);
    return (ets_notice){
        .kind = kind,
        .ms = vm->state->now,
        .entity = ets_number_of(actor),
        .handler = at ? at->handler : ETS_NONE,
        .statement = at ? at->statement : ETS_NONE,
        .depth = (int)(vm->top - vm->frames) - framed,
        .team = ETS_NO_TEAM,
        .cause = ETS_NONE,
    };
}

ets_notice ets_notice_at(const ets_vm *vm, ets_notice_kind kind, const ets_actor *actor,
                         const ets_instruction *at) {
    return notice_at(vm, kind, actor, at);
}

void ets_notify(const ets_vm *vm, const ets_notice *notice) {
    if (ets_wants(vm, notice->kind) && !ets_has_faulted(vm)) {
        vm->config.on_notice(vm->config.user, notice);
    }
}

void ets_notify_place(const ets_vm *vm, ets_notice_kind kind, const ets_actor *actor,
                      const ets_instruction *at) {
    if (!ets_has_faulted(vm)) {
        ets_notice notice = notice_at(vm, kind, actor, at);
        vm->config.on_notice(vm->config.user, &notice);
    }
}

void ets_notify_write(const ets_vm *vm, const ets_actor *actor, const ets_instruction *at,
                      int32_t previous) {
    int32_t value = *ets_cell(vm, actor, at);
    if (ets_wants(vm, ETS_NOTICE_ACCUM) && value != previous && at->scope != ETS_CVAR) {
        ets_notice notice = ets_notice_at(vm, ETS_NOTICE_ACCUM, actor, at);
        notice.index = at->operands[0].integer;
        notice.value = value;
        notice.previous = previous;
        notice.global = at->scope == ETS_GLOBAL_ACCUM;
        ets_notify(vm, &notice);
    }
}

void ets_mark_first_start(const ets_vm *vm, const ets_actor *actor, int handler) {
    ets_notice notice = ets_notice_at(vm, ETS_NOTICE_FIRST_START, actor, NULL);
    notice.handler = handler;
    vm->config.started[handler] = true;
    ets_notify(vm, &notice);
}

void ets_notify_happening(const ets_vm *vm, ets_happening happening, const ets_actor *actor,
                          int team) {
    ets_notice notice = ets_notice_at(vm, ETS_NOTICE_WORLD, actor, NULL);
    notice.index = happening;
    notice.team = (ets_team)team;
    ets_notify(vm, &notice);
}

static void record_fault(ets_vm *vm, const char *code, const char *message) {
    int depth = (int)(vm->top - vm->frames);
    int length = depth < ETS_MAX_CHAIN ? depth : ETS_MAX_CHAIN;
    for (int i = 0; i < length; i++) {
        const ets_frame *frame = vm->top - 1 - i;
        vm->chain[i] = (ets_chain_link){ets_number_of(frame->self), frame->at->statement};
    }
    vm->fault = (ets_fault){
        .code = code,
        .message = message,
        .statement = depth > 0 ? vm->chain[0].statement : ETS_NONE,
        .entity = depth > 0 ? vm->chain[0].entity : ETS_NONE,
        .chain = vm->chain,
        .chain_length = length,
        .depth = depth,
    };
    vm->state->phase = ETS_FAULTED;
}

void ets_stop(ets_vm *vm, const char *code, ets_failure failure, const ets_definition *culprit,
              const char *format, ...) {
    if (ets_has_faulted(vm)) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(vm->fault_problem, sizeof vm->fault_problem, format, arguments);
    va_end(arguments);
    snprintf(vm->fault_text, sizeof vm->fault_text, "%s%s", vm->fault_problem,
             ets_failure_text(failure, false, true));
    vm->failure = failure;
    record_fault(vm, code, vm->fault_text);
    if (culprit) {
        vm->fault.map_line = culprit->line;
        vm->fault.statement = vm->fault.depth > 0 ? vm->fault.statement : culprit->statement;
    }
}

void ets_stop_at_limit(ets_vm *vm, int limit, const char *what) {
    ets_stop(vm, ETS_PAST_LIMIT, ETS_NO_FAILURE, NULL,
             "etscript cannot follow a round with more than %d %s; the game may go on", limit,
             what);
}

void ets_blame(ets_vm *vm, const ets_actor *actor, int statement) {
    vm->fault.entity = ets_number_of(actor);
    vm->fault.statement = statement;
}

void ets_stop_at_diagnostic(ets_vm *vm, int diagnostic, const ets_actor *actor) {
    if (ets_has_faulted(vm)) {
        return;
    }
    const ets_diagnostic *cause = &vm->script->tree.diagnostics[diagnostic];
    record_fault(vm, cause->code, cause->message);
    vm->fault.diagnostic = cause;
    vm->fault.entity = ets_number_of(actor);
    if (cause->when != ETS_WHEN_RUN) {
        vm->fault.statement = ETS_NONE;
    }
}

void ets_forget_fault(ets_vm *vm) {
    if (ets_has_faulted(vm)) {
        record_fault(vm, "restored-fault", "the round had stopped when this snapshot was taken");
    }
}

const ets_fault *ets_vm_fault(const ets_vm *vm) {
    return ets_has_faulted(vm) ? &vm->fault : NULL;
}

bool ets_recover(ets_vm *vm) {
    if (!vm->on_fault || !ets_has_faulted(vm)) {
        return false;
    }
    /* A chain without end is given up whole, or each of its links would start it again. */
    bool endless = vm->work < 0 || vm->fault.depth > ETS_MAX_CHAIN;
    if (endless && (vm->top > vm->frames || vm->nesting > 0)) {
        return false;
    }
    vm->state->phase = ETS_RUNNING;
    vm->on_fault(vm->config.user, &vm->fault);
    return true;
}
