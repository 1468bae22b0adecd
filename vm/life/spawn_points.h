/* Where players appear: the flags that they capture, the places that those stand for, and the pads.
 */
#ifndef VM_LIFE_SPAWN_POINTS_H
#define VM_LIFE_SPAWN_POINTS_H

#include "vm/machine.h"

enum { ETS_CHECKPOINT_SWITCHES_PADS = 1, ETS_CHECKPOINT_NEEDS_USE = 2 };
enum { ETS_PAD_IS_ACTIVE = 2 };

#endif
