#include "vm/life/icon.h"

#include "vm/entities.h"
#include "vm/life/constructible.h"
#include "vm/schedule.h"

static bool does_any_ride(const ets_vm *vm) {
    for (int i = 0; i < vm->state->trigger_count; i++) {
        if (ets_unwatched_actor(vm, vm->state->triggers[i])->parent) {
            return true;
        }
    }
    return false;
}

/* Until a trigger rides on something, only the icons of the start can come to matter. */
void ets_add_icon(ets_vm *vm, const ets_actor *trigger, const ets_actor *subject) {
    bool matters = vm->state->now < ETS_FIRST_PLAY_MS || does_any_ride(vm);
    ets_actor *icon = matters ? ets_fill_gap(vm) : NULL;
    if (icon) {
        icon->parent = trigger->parent;
        icon->partner = subject->slot;
        icon->ready_at = ets_max(vm->state->now, ETS_FIRST_PLAY_MS); /* its ticks count from here */
        vm->order_is_stale = vm->order_is_stale || icon->parent;
    }
}

void ets_review_icons(ets_vm *vm, ets_actor *subject) {
    ets_actor *end = vm->actors + (does_any_ride(vm) ? vm->state->actor_count : 0);
    for (ets_actor *icon = vm->actors; icon < end; icon++) {
        if (ets_has(icon, ETS_TAKEN) && icon->partner == subject->slot) {
            int32_t first_tick = ets_frame_at_or_after(vm, ets_later(icon->ready_at, ETS_TICK_MS));
            ets_set_timer(vm, icon, ETS_JOB_ICON, ets_time_to_tick(vm, first_tick, ETS_TICK_MS, 1));
        }
    }
}

static bool is_wanted(const ets_vm *vm, const ets_actor *subject) {
    const ets_actor *site = ets_role_of(subject) == ETS_ROLE_OBJECTIVE
                                ? ets_live_actor_at(vm, subject->partner)
                                : subject;
    if (!site || !ets_is_set_up_construction(site)) {
        return true;
    }
    return ets_is_present(subject) && (site == subject || !ets_is_finished(site));
}

void ets_tick_icon(ets_vm *vm, ets_actor *icon) {
    const ets_actor *subject = ets_live_actor_at(vm, icon->partner);
    if (!subject || !is_wanted(vm, subject)) {
        vm->order_is_stale = vm->order_is_stale || icon->parent;
        icon->parent = icon->partner = 0;
        icon->ready_at = 0;
        ets_mark(icon, ETS_TAKEN, false);
        vm->taken_below = 0;
    }
}
