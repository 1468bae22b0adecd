/* Areas that players stand in (trigger_multiple, trigger_once), and switches that they press
 * (func_invisible_user). */
#ifndef VM_LIFE_SWITCHES_H
#define VM_LIFE_SWITCHES_H

#include "vm/machine.h"

enum {
    ETS_AREA_FOR_AXIS = 1,
    ETS_AREA_FOR_ALLIES = 2,
    ETS_AREA_HUMANS_AND_BOTS = 4 | 8,
    ETS_AREA_CLASSES = 16 | 32 | 64 | 128 | 256,
    ETS_AREA_FOR_CARRIERS = 1024,
};

enum { ETS_SWITCH_IS_OFF = 1 };

#endif
