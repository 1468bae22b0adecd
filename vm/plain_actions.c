/* The actions that touch no other entity and no rule of the round: they compute, print or fail. */
#include "vm/format/numbers.h"
#include "vm/motion.h"
#include "vm/notices.h"

#include <stdio.h>
#include <string.h>

enum { MAX_LINE_BYTES = 1200 };

ets_outcome ets_do_trap(const ets_act *act) {
    const ets_state *state = act->vm->state;
    unsigned flags = act->at->flags;
    if ((flags & ETS_TRAP_IS_MOVE) && !ets_move_may_begin(act)) {
        return ets_await_move(act);
    }
    bool spared = ((flags & ETS_TRAP_NEEDS_MANAGER) && !state->manager) ||
                  ((flags & ETS_TRAP_IS_WAIT) && state->sudden_death) ||
                  ((flags & ETS_TRAP_NEEDS_EQUAL) &&
                   *ets_cell(act->vm, act->self, act->at) != ets_integer_operand(act, 1));
    if (!spared) {
        ets_stop_at_diagnostic(act->vm, act->at->link, act->self);
    }
    return ETS_DONE;
}

ets_outcome ets_do_random(const ets_act *act) {
    int64_t bound = ets_integer_operand(act, 1);
    uint32_t outcomes = (uint32_t)(bound < 0 ? -bound : bound);
    uint32_t draw = (uint32_t)ets_draw_number(act->vm, act->self, act->at, outcomes);
    ets_write_cell(act, (int32_t)(draw % outcomes));
    return ETS_DONE;
}

ets_outcome ets_do_bump_cvar(const ets_act *act) {
    int32_t *cvar = ets_cell(act->vm, act->self, act->at);
    *cvar = ets_wrapping_sum(*cvar, 1);
    if (ets_integer_operand(act, 0) == ETS_CVAR_TIMELIMIT) {
        act->vm->state->timelimit = (float)*cvar;
    }
    return ETS_DONE;
}

static const ets_statement *statement_of(const ets_act *act) {
    return &act->vm->script->tree.statements[act->at->statement];
}

static void say(const ets_act *act, ets_notice_kind kind, const char *text) {
    ets_notice notice = ets_notice_at(act->vm, kind, act->self, act->at);
    notice.text = text;
    ets_notify(act->vm, &notice);
}

ets_outcome ets_do_announce(const ets_act *act) {
    if (ets_wants(act->vm, ETS_NOTICE_ANNOUNCE)) {
        const ets_argument *argument = statement_of(act)->arguments;
        say(act, ETS_NOTICE_ANNOUNCE, argument[argument->kind != ETS_ARG_MESSAGE].text);
    }
    return ETS_DONE;
}

ets_outcome ets_do_print(const ets_act *act) {
    const ets_vm *vm = act->vm;
    if (!ets_wants(vm, ETS_NOTICE_PRINT) ||
        vm->cvars[ETS_CVAR_DEBUG_LEVEL] < ets_integer_operand(act, 0)) {
        return ETS_DONE;
    }
    const ets_statement *statement = statement_of(act);
    char line[MAX_LINE_BYTES];
    snprintf(line, sizeof line, "%.63s->", ets_spelling(vm, act->self->scriptname));
    for (int i = *statement->arguments[0].text == '/'; i < statement->argument_count; i++) {
        size_t length = strlen(line);
        snprintf(line + length, sizeof line - length, " %s", statement->arguments[i].text);
    }
    say(act, ETS_NOTICE_PRINT, line);
    return ETS_DONE;
}

ets_outcome ets_do_print_cell(const ets_act *act) {
    if (ets_wants(act->vm, ETS_NOTICE_PRINT)) {
        bool own = act->at->scope == ETS_OWN_ACCUM;
        char line[MAX_LINE_BYTES];
        snprintf(line, sizeof line, "%s%sAccum[%d] = %d",
                 own ? ets_spelling(act->vm, act->self->scriptname) : "", own ? ": " : "Global",
                 (int)ets_integer_operand(act, 0), (int)*ets_cell(act->vm, act->self, act->at));
        say(act, ETS_NOTICE_PRINT, line);
    }
    return ETS_DONE;
}
