#include "vm/pause.h"

#include "vm/entities.h"
#include "vm/life/constructible.h"
#include "vm/motion.h"
#include "vm/notices.h"
#include "vm/schedule.h"

enum { FIRST_TICK_MS = 10, SECOND_MS = 1000, CHECK_MS = 15000 };

/* ---- The commands --------------------------------------------------------------------------- */

static void remove_check(ets_pause *pause, int index) {
    pause->checks[index] = pause->checks[--pause->check_count];
    pause->checks[pause->check_count] = (ets_pause_check){0, 0};
}

static bool takes_commands(const ets_vm *vm) {
    return vm->state->phase == ETS_RUNNING && vm->top == vm->frames && !vm->in_frame;
}

bool ets_vm_pause(ets_vm *vm) {
    ets_pause *pause = &vm->state->pause;
    int32_t now = vm->state->now;
    if (!takes_commands(vm) || pause->phase != ETS_NOT_PAUSED) {
        return false;
    }
    /* A check that has found no pause was its last. */
    for (int i = pause->check_count - 1; i >= 0; i--) {
        if (pause->checks[i].due <= now) {
            remove_check(pause, i);
        }
    }
    if (pause->check_count == ETS_MAX_PAUSE_CHECKS) {
        ets_stop_at_limit(vm, ETS_MAX_PAUSE_CHECKS, "pauses that follow close on each other");
        return true;
    }
    int64_t longest = (int64_t)vm->cvars[ETS_CVAR_PAUSE_LENGTH] * SECOND_MS;
    pause->checks[pause->check_count++] =
        (ets_pause_check){ets_later(now, CHECK_MS), ets_later(now, longest)};
    pause->phase = ETS_PAUSED;
    pause->began = now;
    ets_reorder(vm); /* whatever moves now needs a turn in every frame */
    return true;
}

/* Each tick comes in the first frame a second after the one before. */
static void begin_countdown(ets_vm *vm) {
    int32_t now = vm->state->now;
    int32_t tick = ets_frame_at_or_after(vm, ets_later(now, FIRST_TICK_MS));
    while (tick != ETS_NEVER && tick - now < ETS_COUNTDOWN_MS) {
        tick = ets_frame_at_or_after(vm, ets_later(tick, SECOND_MS));
    }
    vm->state->pause.phase = ETS_COUNTING_DOWN;
    vm->state->pause.ends = tick;
}

bool ets_vm_unpause(ets_vm *vm) {
    bool is_possible = takes_commands(vm) && vm->state->pause.phase == ETS_PAUSED;
    if (is_possible) {
        begin_countdown(vm);
    }
    return is_possible;
}

/* ---- A paused frame ------------------------------------------------------------------------- */

static void tell_sites(ets_vm *vm, void (*tell)(ets_vm *, ets_actor *)) {
    ETS_FOR_LIVE (actor, vm) {
        if (ets_is_set_up_construction(actor)) {
            tell(vm, actor);
        }
    }
}

void ets_begin_paused_frame(ets_vm *vm, int32_t length) {
    ets_state *state = vm->state;
    state->pause.total_ms += length;
    state->time_is_up_at = ets_later(state->time_is_up_at, length);
    if (state->now - length == state->pause.began) {
        tell_sites(vm, ets_pause_site);
    }
}

void ets_hold_actor(ets_vm *vm, ets_actor *actor, int32_t length) {
    int32_t now = vm->state->now;
    ets_motion *motion = &actor->motion;
    if (actor->job != ETS_JOB_NONE && ets_timer_runs(actor) && actor->timer_at > now) {
        actor->timer_at = ets_later(actor->timer_at, length);
    }
    if (!ets_is_in_motion(actor) || !ets_pause_holds_move(actor)) {
        return;
    }
    if (motion->course != ETS_AT_REST) {
        motion->start = ets_later(motion->start, length);
    }
    /* A turn that began earlier in this frame is begun afresh now, and so is not put off. */
    bool turn_is_new = actor->address != ETS_NONE && actor->started == now &&
                       vm->code[actor->address].op == ETS_OP_TURN;
    if (motion->turn_end != 0 && !turn_is_new) {
        motion->turn_end = ets_later(motion->turn_end, length);
    }
}

void ets_hold_items(ets_vm *vm, int32_t length) {
    ets_state *state = vm->state;
    for (ets_item *item = state->items; item < state->items + state->item_count; item++) {
        if (item->due > state->now && item->kind != ETS_EXPLODED) {
            item->due = ets_later(item->due, length);
            item->was_paused = true;
        }
    }
}

static void run_checks(ets_vm *vm) {
    ets_pause *pause = &vm->state->pause;
    int32_t now = vm->state->now;
    for (int i = pause->check_count - 1; i >= 0; i--) {
        ets_pause_check *check = &pause->checks[i];
        if (check->due > now) {
            continue;
        }
        if (pause->phase == ETS_PAUSED && (int64_t)check->expires - now <= SECOND_MS) {
            begin_countdown(vm);
            ets_notify_happening(vm, ETS_HAPPENING_PAUSE_EXPIRES, NULL, ETS_NO_TEAM);
        }
        check->due = ets_later(now, CHECK_MS);
        if (pause->phase != ETS_PAUSED) {
            remove_check(pause, i);
        }
    }
}

void ets_end_paused_frame(ets_vm *vm) {
    ets_pause *pause = &vm->state->pause;
    run_checks(vm);
    if (pause->phase == ETS_COUNTING_DOWN && vm->state->now >= pause->ends) {
        tell_sites(vm, ets_unpause_site);
        pause->phase = ETS_NOT_PAUSED;
        pause->began = pause->ends = 0;
        ets_reorder(vm);
        ets_notify_happening(vm, ETS_HAPPENING_PAUSE_ENDS, NULL, ETS_NO_TEAM);
    }
}
