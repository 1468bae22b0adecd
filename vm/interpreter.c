/* The interpreter.
 *
 * In the game, starting a handler saves the entity's script state, runs the handler inside its
 * sender, and restores the state if the handler finishes; if it blocks, the saved state is lost.
 * Here the stored state is simply left alone until a handler blocks. That overwrites it, and marks
 * every frame of the same entity further out as dead, so that those run nothing more when they get
 * control.
 *
 * Triggers nest on a stack of frames, not on C's, so thousands of levels are safe anywhere. The
 * common lines and triggers are run by dispatch.c, and the rest here. */
#include "vm/interpreter.h"

#include "vm/dispatch.h"
#include "vm/entities.h"
#include "vm/motion.h"
#include "vm/notices.h"
#include "vm/schedule.h"
#include "vm/waits.h"

enum { MAX_NESTING = 1000 };

static ets_outcome (*const called_ops[ETS_OPCODE_COUNT])(const ets_act *) = {
#define INLINE_OP(...)
#define OP(id, name, ...) [ETS_OP_##id] = ets_do_##name,
#include "vm/format/opcodes.def"
};

static void stop_storm(ets_vm *vm) {
    ets_stop(vm, "trigger-storm", ETS_HANGS, NULL, "handlers keep starting each other: add a wait");
}

static void stop_recursion(ets_vm *vm) {
    ets_stop(vm, "endless-recursion", ETS_CRASHES, NULL,
             "this loop of triggers or entities never ends: add a wait to it");
}

bool ets_spend(ets_vm *vm, int32_t work) {
    if (!ets_has_faulted(vm) && (vm->work -= work) < 0) {
        stop_storm(vm);
    }
    return !ets_has_faulted(vm);
}

bool ets_enter(ets_vm *vm) {
    if (vm->nesting == MAX_NESTING || vm->top > vm->frames_end) {
        stop_recursion(vm);
    }
    bool entered = ets_spend(vm, 1);
    vm->nesting += entered;
    return entered;
}

void ets_write_cell(const ets_act *act, int32_t value) {
    int32_t *cell = ets_cell(act->vm, act->self, act->at);
    int32_t previous = *cell;
    *cell = value;
    ets_notify_write(act->vm, act->self, act->at, previous);
}

static void notify_discarded(ets_vm *vm, const ets_actor *actor, const ets_instruction *at,
                             int cause, bool was_waiting) {
    if (ets_wants(vm, ETS_NOTICE_DISCARDED)) {
        ets_notice notice = ets_notice_at(vm, ETS_NOTICE_DISCARDED, actor, at);
        notice.cause = cause;
        notice.was_waiting = was_waiting;
        ets_notify(vm, &notice);
    }
}

__attribute__((always_inline)) static inline void discard_handlers(ets_vm *vm, ets_actor *actor,
                                                                   int cause) {
    ets_note_look(vm, ETS_LOOK_AT_WAIT, actor->slot - 1);
    ets_spend_on_frames(vm);
    for (ets_frame *frame = vm->top; frame > vm->frames;) {
        if ((--frame)->self != actor) {
            continue;
        }
        if (frame->standing & ETS_DEAD) {
            break; /* and so are all further out */
        }
        frame->standing = ETS_DEAD | (frame->standing & ETS_CALLEE_WAS_MOVING);
        if (frame->at[1].op != ETS_OP_END) {
            notify_discarded(vm, actor, frame->at, cause, false);
        } else if (ets_wants(vm, ETS_NOTICE_FINISHED)) { /* it had nothing left to do */
            ets_notify_at(vm, ETS_NOTICE_FINISHED, actor, frame->at + 1);
        }
    }
    if (actor->address != ETS_NONE) {
        notify_discarded(vm, actor, &vm->code[actor->address], cause, true);
    }
    actor->address = ETS_NONE;
    actor->started = 0;
}

void ets_discard_handlers(ets_vm *vm, ets_actor *actor, int cause) {
    discard_handlers(vm, actor, cause);
}

__attribute__((always_inline)) static inline void
block_at(ets_vm *vm, ets_actor *self, const ets_instruction *at, int32_t started) {
    discard_handlers(vm, self, at->handler);
    self->address = (int32_t)(at - vm->code);
    self->started = started;
    if (at->op != ETS_OP_HOST) {
        self->retry_at = 0; /* that of a host's action which this one discards */
    }
    ets_reschedule(vm, self);
}

typedef enum { GO_ON, BLOCKED, ABORTED, STOPPED } progress;

/* Tries an action that has a function. It gets a frame, since it may start handlers. */
static progress perform(ets_vm *vm, ets_actor *self, const ets_instruction *at, int32_t started) {
    ets_frame *frame = vm->top++;
    frame[-1].standing &= ~ETS_PLAIN; /* the action may leave a move in the background */
    *frame = (ets_frame){.at = at, .self = self};
    ets_act act = {vm, self, at, started};
    ets_outcome outcome = called_ops[at->op](&act);
    vm->top = frame;
    if (ets_has_faulted(vm)) {
        return ets_recover(vm) && !(frame->standing & ETS_DEAD) ? GO_ON : STOPPED;
    }
    static const progress after[] = {
        [ETS_DONE] = GO_ON, [ETS_BLOCKS] = BLOCKED, [ETS_ENDS_HANDLER] = ABORTED};
    return frame->standing & ETS_DEAD ? STOPPED : after[outcome];
}

void ets_perform(ets_vm *vm, ets_actor *self, const ets_instruction *at) {
    perform(vm, self, at, vm->state->now);
}

static void notify_event(ets_vm *vm, const ets_actor *actor, const ets_event *event,
                         const char *text, int handler) {
    ets_notice notice = ets_notice_at(vm, ETS_NOTICE_EVENT, actor, NULL);
    notice.event = event;
    notice.text = text ? text : "";
    notice.handler = handler;
    ets_notify(vm, &notice);
    if (handler != ETS_NONE) {
        notice.kind = ETS_NOTICE_HANDLER;
        ets_notify(vm, &notice);
    }
}

/* The entity that a trigger visits after `visited`, or first if that is NULL. */
static inline ets_actor *next_target(const ets_vm *vm, const ets_frame *frame,
                                     const ets_actor *visited) {
    const ets_instruction *at = frame->at;
    ets_symbol name = at->operands[ETS_NAME_OPERAND].integer;
    if (at->op == ETS_OP_TRIGGER_SELF) {
        return visited ? NULL : frame->self;
    }
    if (at->op == ETS_OP_TRIGGER_GLOBAL) {
        return ets_next_with_script(vm, visited);
    }
    return visited ? ets_next_scripted(vm, name, visited)
                   : ets_unwatched_actor(vm, vm->names[name].first_scripted);
}

/* The address that a trigger starts in a target, or ETS_NONE. */
static int32_t entry_for(const ets_vm *vm, const ets_instruction *at, const ets_actor *target) {
    if (at->op != ETS_OP_TRIGGER_GLOBAL && !ets_has(target, ETS_RENAMED)) {
        return at->link;
    }
    int handler =
        ets_select_trigger(vm->script, target->block, at->operands[ETS_TRIGGER_OPERAND].integer);
    return handler == ETS_NONE ? ETS_NONE : vm->script->entry_points[handler].address;
}

static void restore_mark(ets_vm *vm, ets_actor *actor, bool was_moving) {
    if (actor->motion.in_background != was_moving) {
        actor->motion.in_background = was_moving;
        ets_reschedule(vm, actor);
    }
}

/* Starts the top frame's trigger in `target` or, if that has no handler for it, in a later target.
 * False if there is none, or the round has faulted. */
static bool visit(ets_vm *vm, ets_cursor *cursor, ets_frame *frame, ets_actor *target) {
    for (; target; target = next_target(vm, frame, target)) {
        int32_t address = entry_for(vm, frame->at, target);
        if (--vm->work < 0 || frame == vm->frames_end) {
            (vm->work < 0 ? stop_storm : stop_recursion)(vm);
            return false;
        }
        if (vm->notices & ETS_HANDLER_NOTICES) {
            notify_event(vm, target, &ets_events[ETS_EVENT_TRIGGER],
                         ets_spelling(vm, frame->at->operands[ETS_TRIGGER_OPERAND].integer),
                         address == ETS_NONE ? ETS_NONE : vm->code[address].handler);
        }
        if (address != ETS_NONE) {
            ets_mark_start(vm, target, vm->code[address].handler);
            frame->standing = (frame->standing & ETS_DEAD) |
                              (target->motion.in_background ? ETS_CALLEE_WAS_MOVING : 0);
            if (target->motion.in_background) {
                ets_try_arrival(vm, target);
            }
            *cursor = (ets_cursor){&vm->code[address], target};
            return true;
        }
    }
    return false;
}

/* Has the top frame's trigger go on from its target `visited`, or begin if that is NULL. When it
 * has no more, control goes back to the nearest handler that can go on. False if none above `base`
 * can. */
static bool go_on_from_trigger(ets_vm *vm, ets_cursor *cursor, const ets_frame *base,
                               const ets_actor *visited) {
    for (ets_frame *frame = vm->top - 1;; visited = frame->self, frame--) {
        ets_actor *target = next_target(vm, frame, visited);
        frame->standing &= ~ETS_PLAIN;
        if (target && (visit(vm, cursor, frame, target) || ets_has_faulted(vm))) {
            return !ets_has_faulted(vm);
        }
        vm->top = frame;
        if (!(frame->standing & ETS_DEAD)) {
            *cursor = (ets_cursor){frame->at + 1, frame->self};
            return true;
        }
        if (frame == base) {
            return false;
        }
    }
}

static void notify_setting_out(const ets_vm *vm, ets_cursor cursor) {
    ets_notice notice = ets_notice_at(vm, ETS_NOTICE_SETS_OUT, cursor.self, cursor.at);
    if (vm->last_wait && vm->last_wait_ended == notice.ms) {
        notice.cause = vm->last_wait->handler;
    }
    ets_notify(vm, &notice);
}

/* Tries an action for the first time. A plain wait, the commonest by far, needs no frame. */
static progress begin_action(ets_vm *vm, ets_cursor cursor) {
    int32_t now = vm->state->now;
    progress result = cursor.at->op == ETS_OP_WAIT && now < ets_wait_end(vm, cursor.at, now)
                          ? BLOCKED
                          : perform(vm, cursor.self, cursor.at, now);
    if (result == BLOCKED) {
        block_at(vm, cursor.self, cursor.at, now);
        ets_notify_at(vm, ETS_NOTICE_BLOCKED, cursor.self, cursor.at);
        if (ets_wants(vm, ETS_NOTICE_SETS_OUT) && ets_starts_move(cursor.at)) {
            notify_setting_out(vm, cursor);
        }
    }
    return result;
}

bool ets_run_from(ets_vm *vm, ets_actor *actor, const ets_instruction *at) {
    ets_frame *const base = vm->top;
    ets_cursor cursor = {at, actor};
    for (bool goes_on = true; goes_on;) {
        ets_halt reason = ets_dispatch(vm, &cursor);
        const ets_actor *visited = cursor.self;
        if (reason != ETS_TRIGGERS && reason != ETS_FINISHES) {
            progress result = begin_action(vm, cursor);
            if (result == GO_ON) {
                cursor.at++;
                continue;
            }
            reason = result == ABORTED ? ETS_FINISHES : reason;
        }
        if (reason == ETS_TRIGGERS) {
            *vm->top++ = (ets_frame){.at = cursor.at, .self = cursor.self};
            visited = NULL;
        } else if (reason == ETS_FINISHES) {
            ets_notify_at(vm, ETS_NOTICE_FINISHED, cursor.self, cursor.at);
            if (vm->top == base) {
                return true;
            }
            restore_mark(vm, cursor.self, vm->top[-1].standing & ETS_CALLEE_WAS_MOVING);
        }
        goes_on = vm->top > base && !ets_has_faulted(vm) &&
                  go_on_from_trigger(vm, &cursor, base, visited);
    }
    vm->top = base;
    return false;
}

int ets_deliver(ets_vm *vm, ets_actor *actor, const ets_message *message, const char *text) {
    if (!actor || !ets_has(actor, ETS_LIVE) || !ets_enter(vm)) {
        return ETS_NONE;
    }
    const ets_script *script = vm->script;
    int handler = ets_select_handler(script, actor->block, message);
    if (vm->notices & ETS_HANDLER_NOTICES) {
        notify_event(vm, actor, message->event, text, handler);
    }
    if (handler != ETS_NONE) {
        ets_mark_start(vm, actor, handler);
        const ets_instruction *first = &script->code[script->entry_points[handler].address];
        vm->argument_reads +=
            first->op != ETS_OP_END && script->tree.statements[first->statement].argument_count > 0;
        bool was_moving = actor->motion.in_background;
        if (was_moving) {
            ets_try_arrival(vm, actor);
        }
        if (ets_run_from(vm, actor, first)) {
            restore_mark(vm, actor, was_moving);
        }
    }
    ets_leave(vm);
    return handler;
}

void ets_send(ets_vm *vm, ets_actor *actor, ets_event_id event, ets_symbol parameters) {
    ets_message message = {&ets_events[event], parameters, 0, 0};
    ets_deliver(vm, actor, &message, ets_spelling(vm, parameters));
}

void ets_resume(ets_vm *vm, ets_actor *actor) {
    const ets_instruction *at = &vm->code[actor->address];
    int32_t started = actor->started;
    actor->address = ETS_NONE;
    actor->started = 0;
    progress result = at->op == ETS_OP_WAIT ? GO_ON : perform(vm, actor, at, started);
    if (result == BLOCKED) {
        block_at(vm, actor, at, started);
    } else if (result == GO_ON) {
        vm->last_wait = at;
        vm->last_wait_ended = vm->state->now;
        ets_notify_at(vm, ETS_NOTICE_RESUMED, actor, at);
        if (ets_wants(vm, ETS_NOTICE_ARRIVES) && ets_starts_move(at)) {
            ets_notify_place(vm, ETS_NOTICE_ARRIVES, actor, at);
        }
        ets_run_from(vm, actor, at + 1);
    }
}
