/* Which handler an event starts. */
#include "vm/format/program.h"

#include <string.h>

const ets_event ets_events[ETS_EVENT_COUNT] = {
#define EVENT(id, name, match, sent_with, dialects, help, ...) \
    {name, ETS_MATCH_##match, sent_with, help, dialects, __VA_ARGS__},
#include "vm/format/events.def"
};

const ets_event *ets_event_at(size_t index) {
    return index < ETS_EVENT_COUNT ? &ets_events[index] : NULL;
}

ets_message ets_message_of(const ets_script *script, const ets_event *event,
                           const char *parameters) {
    ets_message message = {event, ets_symbols_find(&script->symbols, parameters), 0, 0};
    if (event->match == ETS_MATCH_THRESHOLD && parameters) {
        message.health = ets_integer_of(parameters);
        message.health_before = ets_integer_of(strchr(parameters, ' '));
    }
    return message;
}

static inline bool accepts(const ets_entry_point *entry, ets_message message, ets_match match) {
    bool fits = match == ETS_MATCH_THRESHOLD
                    ? message.health < entry->threshold && entry->threshold <= message.health_before
                    : entry->parameters == message.parameters;
    return (fits || entry->parameters == ETS_NO_SYMBOL) && entry->event == message.event;
}

static inline int first_to_accept(const ets_script *script, int block, ets_message message,
                                  ets_match match) {
    if (block == ETS_NONE) {
        return ETS_NONE;
    }
    const ets_entry_point *entry = &script->entry_points[script->tree.blocks[block].first_handler];
    const ets_entry_point *end = entry + script->tree.blocks[block].handler_count;
    for (; entry < end; entry++) {
        if (accepts(entry, message, match)) {
            return (int)(entry - script->entry_points);
        }
    }
    return ETS_NONE;
}

int ets_select_handler(const ets_script *script, int block, const ets_message *message) {
    return message->event->match == ETS_MATCH_THRESHOLD
               ? first_to_accept(script, block, *message, ETS_MATCH_THRESHOLD)
               : first_to_accept(script, block, *message, ETS_MATCH_TEXT);
}

int ets_select_trigger(const ets_script *script, int block, ets_symbol name) {
    ets_message message = {&ets_events[ETS_EVENT_TRIGGER], name, 0, 0};
    return ets_select_handler(script, block, &message);
}
