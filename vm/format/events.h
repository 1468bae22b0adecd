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

/* A host's own event, and NULL, count as `spawn`, which no play sends either. */
static inline ets_event_id ets_event_id_of(const ets_event *event) {
    uintptr_t index = ((uintptr_t)event - (uintptr_t)ets_events) / sizeof *event;
    return index < ETS_EVENT_COUNT ? (ets_event_id)index : ETS_EVENT_SPAWN;
}

#endif
