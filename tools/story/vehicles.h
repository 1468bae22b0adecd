/* When a vehicle starts and stops, and why. */
#ifndef TOOLS_STORY_VEHICLES_H
#define TOOLS_STORY_VEHICLES_H

#include "tools/driver/driver.h"

#define VEHICLE_NOTICES (ETS_NOTICE_BIT(ETS_NOTICE_BLOCKED) | ETS_NOTICE_BIT(ETS_NOTICE_RESUMED))

typedef struct vehicle_watch vehicle_watch;

vehicle_watch *vehicle_watch_new(const loaded_map *loaded);
void vehicle_watch_free(vehicle_watch *self);

/* Whether a discard is only that of a handler which has sent its vehicle on the next leg. */
bool is_change_of_leg(const vehicle_watch *self, const ets_vm *vm, const ets_notice *discard);

/* Give it every notice of those kinds. It adds a sentence if a vehicle starts. */
bool tell_of_start(vehicle_watch *self, const ets_vm *vm, const ets_notice *notice,
                   text_buffer *text);
/* A stop is known only once no next leg has followed. Ask for those before anything later is told,
 * with its time, until this fails. A notice of the kinds above is given, as a vehicle may well take
 * a breath between two legs; for anything else it is NULL. */
bool tell_of_stop(vehicle_watch *self, const ets_vm *vm, int32_t now, const ets_notice *notice,
                  int32_t *ms, text_buffer *text);

#endif
