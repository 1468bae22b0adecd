/* When a vehicle starts and stops, and why. */
#ifndef TOOLS_STORY_VEHICLES_H
#define TOOLS_STORY_VEHICLES_H

#include "tools/driver/driver.h"

/* Those of waits only show that time has passed, which matters only between legs. */
#define MOVE_NOTICES (ETS_NOTICE_BIT(ETS_NOTICE_SETS_OUT) | ETS_NOTICE_BIT(ETS_NOTICE_ARRIVES))
#define WAIT_NOTICES (ETS_NOTICE_BIT(ETS_NOTICE_BLOCKED) | ETS_NOTICE_BIT(ETS_NOTICE_RESUMED))
#define VEHICLE_NOTICES (MOVE_NOTICES | WAIT_NOTICES)

typedef struct vehicle_watch vehicle_watch;

typedef struct {
    int32_t ms;
    int entity;
} vehicle_stop;

vehicle_watch *vehicle_watch_new(const loaded_map *loaded);
void vehicle_watch_free(vehicle_watch *self);

/* Whether a discard is only that of a handler which has sent its vehicle on the next leg. */
bool is_change_of_leg(const vehicle_watch *self, const ets_vm *vm, const ets_notice *discard);

/* Give it every notice of those kinds. If a vehicle starts, `text` becomes a sentence. */
bool tell_of_start(vehicle_watch *self, const ets_vm *vm, const ets_notice *notice,
                   text_buffer *text);
/* Whether a vehicle has ended a leg, and not begun another. Until then there is no stop to tell. */
bool is_any_between_legs(const vehicle_watch *self);
/* A stop is known only once no next leg has followed. Ask for those before anything later is told,
 * with its time, until this fails. A notice of the kinds above is given, as a vehicle may well take
 * a breath between two legs; for anything else it is NULL. */
bool tell_of_stop(vehicle_watch *self, const ets_vm *vm, int32_t now, const ets_notice *notice,
                  vehicle_stop *stop, text_buffer *text);

#endif
