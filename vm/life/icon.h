/* An objective's icon on the players' compass. It rides on whatever its trigger rides on, and so
 * from an early slot it brings a vehicle's turn forward. Nothing else about it shows in a round. */
#ifndef VM_LIFE_ICON_H
#define VM_LIFE_ICON_H

#include "vm/machine.h"

/* `subject` is a standing construction, or else the trigger itself. */
void ets_add_icon(ets_vm *vm, const ets_actor *trigger, const ets_actor *subject);

/* Has the icons of an entity that has changed look, at their next tick, whether they must go. */
void ets_review_icons(ets_vm *vm, ets_actor *subject);
void ets_tick_icon(ets_vm *vm, ets_actor *icon);

#endif
