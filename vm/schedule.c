/* The game gives every entity a turn in every frame. Here each entity has a time at which its turn
 * would next do anything, the few that have one are kept in a bit set, and the clock jumps to the
 * first such frame. The outcome is the same, since a turn before that time changes nothing. */
#include "vm/schedule.h"

#include "vm/entities.h"
#include "vm/life/icon.h"
#include "vm/life/items.h"
#include "vm/motion.h"
#include "vm/notices.h"
#include "vm/pause.h"
#include "vm/round.h"
#include "vm/travel.h"
#include "vm/waits.h"

#include <string.h>

/* A handler that waits for a value, not a time, is looked at afresh whenever turns are sought. */
enum { WATCHING = INT32_MIN };

int32_t ets_frame_at_or_after(const ets_vm *vm, int32_t time) {
    int32_t length = vm->frame_ms;
    int32_t from = vm->config.frame_ms ? 0 : ETS_REGULAR_FRAMES_FROM;
    if (time > ETS_MAX_TIME || time <= 0) {
        return time <= 0 ? 0 : ETS_NEVER;
    }
    if (from > 0 && time <= ETS_LAST_START_UP_FRAME) {
        return (time + ETS_TICK_MS - 1) / ETS_TICK_MS * ETS_TICK_MS;
    }
    return ets_later(from, (time <= from ? 1 : (time - from - 1) / length + 1) * (int64_t)length);
}

static int32_t frame_at_or_before(const ets_vm *vm, int32_t time) {
    int32_t from = vm->config.frame_ms ? 0 : ETS_REGULAR_FRAMES_FROM;
    if (from > 0 && time < from + vm->frame_ms) {
        return time < ETS_LAST_START_UP_FRAME ? time / ETS_TICK_MS * ETS_TICK_MS
                                              : ETS_LAST_START_UP_FRAME;
    }
    return from + (time - from) / vm->frame_ms * vm->frame_ms;
}

int32_t ets_whole_frames(const ets_vm *vm, int32_t ms) {
    return (ms + vm->frame_ms - 1) / vm->frame_ms * vm->frame_ms;
}

int32_t ets_time_to_tick(const ets_vm *vm, int32_t first, int32_t period, int32_t ms) {
    int64_t step = ets_whole_frames(vm, period);
    int64_t to_first = (int64_t)first - vm->state->now;
    int64_t left = ms > to_first ? ms - to_first : 0;
    return (int32_t)(to_first + (left + step - 1) / step * step);
}

bool ets_timer_runs(const ets_actor *actor) {
    return actor->state == ETS_STATE_DEFAULT ||
           (ets_role_of(actor) == ETS_ROLE_CONSTRUCTIBLE && ets_has(actor, ETS_READY));
}

/* When the entity's next turn would do anything, or ETS_NEVER. It may be in the past. */
__attribute__((always_inline)) static inline int32_t due_time(const ets_vm *vm,
                                                              const ets_actor *actor) {
    int32_t due = actor->address == ETS_NONE ? ETS_NEVER : ets_ready_time(vm, actor);
    if (actor->motion.in_background) {
        due = ets_min(due, ets_move_end(actor));
    }
    if (actor->job != ETS_JOB_NONE && ets_timer_runs(actor)) {
        due = ets_min(due, actor->timer_at);
    }
    if (ets_is_in_motion(actor)) {
        due = ets_is_paused(vm) && ets_pause_holds_move(actor)
                  ? 0
                  : ets_min(due, ets_team_arrival_time(vm, actor));
    }
    return ets_has(actor, ETS_FOLLOWER) ? ETS_NEVER : due;
}

static bool is_watching(const ets_vm *vm, const ets_actor *actor) {
    ets_opcode op = actor->address == ETS_NONE ? ETS_OP_END : vm->code[actor->address].op;
    return op == ETS_OP_WAIT_WHILE_EQUAL || op == ETS_OP_SET_AUTOSPAWN ||
           op == ETS_OP_DELETE_OR_WAIT;
}

void ets_reschedule(ets_vm *vm, const ets_actor *actor) {
    int place = vm->place_of[actor->slot - 1];
    uint64_t bit = UINT64_C(1) << (place % 64);
    int32_t due = is_watching(vm, actor) ? WATCHING : due_time(vm, actor);
    vm->due[place] = due;
    vm->active[place / 64] =
        due == ETS_NEVER ? vm->active[place / 64] & ~bit : vm->active[place / 64] | bit;
}

/* An entity that rides on another makes that one take its turn first. */
static void order_parents_first(ets_vm *vm) {
    enum { UNPLACED = UINT16_MAX, ON_THE_WAY = UINT16_MAX - 1 };
    int used = vm->state->actor_count;
    for (int slot = used; slot < vm->capacity; slot++) {
        vm->place_of[slot] = vm->order[slot] = (uint16_t)slot;
    }
    memset(vm->place_of, 0xFF, (size_t)used * sizeof *vm->place_of);
    int placed = 0;
    for (int slot = 0; slot < used; slot++) {
        int ancestors = 0;
        for (int at = slot; at >= 0 && vm->place_of[at] == UNPLACED;
             at = vm->actors[at].parent - 1) {
            vm->place_of[at] = ON_THE_WAY;
            ancestors++;
        }
        placed += ancestors;
        for (int at = slot, i = 1; i <= ancestors; at = vm->actors[at].parent - 1, i++) {
            vm->place_of[at] = (uint16_t)(placed - i);
            vm->order[placed - i] = (uint16_t)at;
        }
    }
}

void ets_reorder(ets_vm *vm) {
    const ets_actor *end = vm->actors + vm->state->actor_count;
    int count = ets_max(vm->state->actor_count, vm->ordered_count);
    bool changed = vm->ordered_count == ETS_NONE;
    for (int slot = 0; slot < count; slot++) {
        changed |= vm->ordered_parents[slot] != vm->actors[slot].parent;
        vm->ordered_parents[slot] = vm->actors[slot].parent;
    }
    if (changed) {
        order_parents_first(vm);
    }
    vm->ordered_count = vm->state->actor_count;
    vm->order_is_stale = false;
    ets_watcher *watcher = vm->watcher; /* nothing that happens depends on these looks */
    vm->watcher = NULL;
    memset(vm->active, 0, ((size_t)vm->capacity / 64 + 1) * sizeof *vm->active);
    for (const ets_actor *actor = vm->actors; actor < end; actor++) {
        if (actor->address != ETS_NONE || actor->job || actor->motion.in_background ||
            ets_is_in_motion(actor)) {
            ets_reschedule(vm, actor);
        }
    }
    vm->watcher = watcher;
}

void ets_set_timer(ets_vm *vm, ets_actor *actor, ets_job job, int32_t delay) {
    int32_t at = ets_later(vm->state->now, delay);
    if (!ets_has(actor, job == ETS_JOB_ICON ? ETS_TAKEN : ETS_LIVE)) {
        return;
    }
    bool set = at > 0 && job != ETS_JOB_NONE; /* 0 means unset */
    actor->job = (uint8_t)(set ? job : ETS_JOB_NONE);
    actor->timer_at = set ? at : 0;
    ets_notify_at(vm, ETS_NOTICE_SET_OFF, actor, NULL);
    ets_reschedule(vm, actor);
}

void ets_clear_timer(ets_vm *vm, ets_actor *actor) {
    ets_set_timer(vm, actor, ETS_JOB_NONE, 0);
}

void ets_run_timer(ets_vm *vm, ets_actor *actor) {
    ets_job job = actor->job;
    actor->job = ETS_JOB_NONE;
    actor->timer_at = 0;
    const ets_life_cycle *life = ets_life_of(actor);
    void (*work)(ets_vm *, ets_actor *) = job == ETS_JOB_FREE     ? ets_free_actor
                                          : job == ETS_JOB_SET_UP ? life->finish_set_up
                                          : job == ETS_JOB_ICON   ? ets_tick_icon
                                                                  : life->think;
    if (work) {
        ets_notify_at(vm, ETS_NOTICE_DUE, actor, NULL);
        work(vm, actor);
    }
}

static void take_turn(ets_vm *vm, ets_actor *actor) {
    int32_t now = vm->state->now;
    bool timer_was_running = ets_timer_runs(actor);
    bool travels = ets_is_in_motion(actor) && (ets_has(actor, ETS_ARRIVES) || actor->next_in_team);
    if (travels && !ets_is_paused(vm)) {
        ets_run_arrivals(vm, actor);
    }
    bool only_waits = actor->job == ETS_JOB_NONE && !actor->motion.in_background && !travels;
    if (actor->motion.in_background) {
        ets_try_arrival(vm, actor);
    }
    if (actor->address != ETS_NONE &&
        (only_waits || (ets_ready_time(vm, actor) <= now && !ets_has_faulted(vm)))) {
        ets_resume(vm, actor);
    }
    if (actor->job != ETS_JOB_NONE && timer_was_running && actor->timer_at <= now &&
        !ets_has_faulted(vm)) {
        ets_run_timer(vm, actor);
    }
    if (ets_has_faulted(vm)) {
        ets_recover(vm);
    }
    /* A handler that has blocked again has seen to its next turn. */
    if (!only_waits || actor->address == ETS_NONE || (actor->bits & ETS_MOVE_IS_NEW) ||
        actor->job) {
        ets_mark(actor, ETS_MOVE_IS_NEW, false);
        ets_reschedule(vm, actor);
    }
}

static int32_t due_at(const ets_vm *vm, int place) {
    int32_t due = vm->due[place];
    return due == WATCHING ? due_time(vm, &vm->actors[vm->order[place]]) : due;
}

/* In a pause every frame is run, and each turn begins by putting off what the pause holds. */
static void take_paused_turn(ets_vm *vm, ets_actor *actor, int32_t frame_length) {
    if (ets_has(actor, ETS_FOLLOWER)) {
        return;
    }
    ets_hold_actor(vm, actor, frame_length);
    int32_t now = vm->state->now;
    if (actor->job || actor->motion.in_background ||
        (actor->address != ETS_NONE && ets_ready_time(vm, actor) <= now)) {
        take_turn(vm, actor);
    }
    ets_reschedule(vm, actor);
}

static void run_frame(ets_vm *vm, int32_t now) {
    ets_state *state = vm->state;
    int32_t length = now - state->now;
    bool is_paused = ets_is_paused(vm);
    state->now = now;
    vm->in_frame = true;
    ets_begin_step(vm);
    ets_reread_timelimit(vm);
    if (is_paused) {
        ets_begin_paused_frame(vm, length);
    }
    if (vm->order_is_stale) {
        ets_reorder(vm);
    }
    /* A turn may wake later entities, so the set is read again after each. */
    for (int word = 0; word * 64 < state->actor_count; word++) {
        for (uint64_t ahead = ~UINT64_C(0); vm->active[word] & ahead;) {
            int bit = __builtin_ctzll(vm->active[word] & ahead);
            ahead = ~UINT64_C(1) << bit;
            if ((is_paused || due_at(vm, word * 64 + bit) <= now) && !ets_has_faulted(vm)) {
                ets_actor *actor = &vm->actors[vm->order[word * 64 + bit]];
                is_paused ? take_paused_turn(vm, actor, length) : take_turn(vm, actor);
            }
        }
    }
    vm->in_frame = false;
    state->first_frame_run = true;
    if (is_paused) {
        ets_hold_items(vm, length);
    }
    if (state->item_count > 0) {
        ets_run_items(vm);
    }
    if (is_paused) {
        ets_end_paused_frame(vm);
    }
    ets_check_round(vm);
}

int32_t ets_vm_next_activity(const ets_vm *vm) {
    const ets_state *state = vm->state;
    if (state->phase != ETS_RUNNING || !state->first_frame_run) {
        return state->phase == ETS_RUNNING ? 0 : ETS_NEVER;
    }
    int32_t due = ets_round_due_time(vm);
    for (int i = 0; i < state->item_count; i++) {
        due = ets_min(due, state->items[i].due);
    }
    for (int word = 0; word * 64 < state->actor_count; word++) {
        for (uint64_t bits = vm->active[word]; bits; bits &= bits - 1) {
            due = ets_min(due, due_at(vm, word * 64 + __builtin_ctzll(bits)));
        }
    }
    return ets_frame_at_or_after(vm, due > state->now ? due : state->now + 1);
}

bool ets_vm_step(ets_vm *vm, int32_t ms) {
    ets_state *state = vm->state;
    if (ms < 0 || (ms <= state->now && state->first_frame_run) || vm->top != vm->frames) {
        return false;
    }
    int32_t next = ets_vm_next_activity(vm);
    if (next <= ms && next != ETS_NEVER) {
        run_frame(vm, next);
        return true;
    }
    if (state->phase == ETS_RUNNING) {
        state->now = frame_at_or_before(vm, ets_min(ms, ETS_MAX_TIME));
    }
    return false;
}

__attribute__((flatten)) void ets_vm_advance(ets_vm *vm, int32_t ms) {
    while (ets_vm_step(vm, ms)) {
    }
}

int32_t ets_vm_clock(const ets_vm *vm) {
    return vm->state->now;
}
