#include "vm/life/items.h"

#include "vm/life/dynamite.h"
#include "vm/life/object.h"
#include "vm/notices.h"

#include <string.h>

ets_item *ets_add_item(ets_vm *vm, ets_item item) {
    if (vm->state->item_count == ETS_MAX_ITEMS) {
        ets_stop_at_limit(vm, ETS_MAX_ITEMS, "charges and dropped objects at a time");
        vm->state->item_count--; /* the caller still needs a place */
    }
    ets_item *place = &vm->state->items[vm->state->item_count++];
    *place = item;
    return place;
}

void ets_add_holder(ets_vm *vm, ets_holder holder) {
    vm->state->holders[vm->state->holder_count++] = holder;
}

void ets_remove_item(ets_vm *vm, ets_item *item) {
    ets_item *last = &vm->state->items[--vm->state->item_count];
    memmove(item, item + 1, (size_t)(last - item) * sizeof *item);
    *last = (ets_item){0};
}

void ets_remove_holder(ets_vm *vm, ets_holder *holder) {
    ets_holder *last = &vm->state->holders[--vm->state->holder_count];
    memmove(holder, holder + 1, (size_t)(last - holder) * sizeof *holder);
    *last = (ets_holder){0};
}

ets_item *ets_find_item(const ets_vm *vm, const ets_actor *subject, ets_item_kind kind) {
    ets_state *state = vm->state;
    for (ets_item *item = state->items; item < state->items + state->item_count; item++) {
        if (item->subject == subject->slot && item->kind == kind) {
            return item;
        }
    }
    return NULL;
}

ets_holder *ets_find_holder(const ets_vm *vm, const ets_actor *subject, ets_team team) {
    ets_state *state = vm->state;
    for (ets_holder *holder = state->holders; holder < state->holders + state->holder_count;
         holder++) {
        if ((subject ? holder->subject == subject->slot : !holder->is_gunner) &&
            (team == ETS_NO_TEAM || holder->team == team)) {
            ets_note_look(vm, ETS_LOOK_AT_ENTITY, holder->subject - 1);
            return holder;
        }
    }
    if (!subject) {
        ets_note_look(vm, ETS_LOOK_AT_LOOSE_THINGS, 0);
    }
    return NULL;
}

/* A turn may remove other items, so the search begins afresh after each. */
static ets_item *first_due(ets_state *state) {
    for (ets_item *item = state->items; item < state->items + state->item_count; item++) {
        if (item->due <= state->now) {
            return item;
        }
    }
    return NULL;
}

void ets_run_items(ets_vm *vm) {
    for (ets_item *item = first_due(vm->state); item && !ets_has_faulted(vm);
         item = first_due(vm->state)) {
        ets_item due = *item;
        if (due.kind == ETS_ARMED) {
            ets_detonate(vm, item);
            continue;
        }
        ets_remove_item(vm, item);
        if (due.kind == ETS_DROPPED_OBJECT) {
            ets_go_home(vm, ets_actor_at(vm, due.subject));
        }
    }
}
