/* The game's events, which the compiler looks up by name and the VM sends by number. */
#ifndef VM_FORMAT_EVENTS_H
#define VM_FORMAT_EVENTS_H

#include "etscript.h"

typedef enum {
#define EVENT(id, ...) ETS_EVENT_##id,
#include "vm/format/events.def"
    ETS_EVENT_COUNT
} ets_event_id;

extern const ets_event ets_events[ETS_EVENT_COUNT];

#endif
