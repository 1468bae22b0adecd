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

static bool accepts(const ets_entry_point *entry, const ets_message *message) {
    if (entry->parameters == ETS_NO_SYMBOL) {
        return true;
    }
    if (entry->event->match == ETS_MATCH_THRESHOLD) {
        return message->health < entry->threshold && entry->threshold <= message->health_before;
    }
    return entry->parameters == message->parameters;
}

int ets_select_handler(const ets_script *script, int block, const ets_message *message) {
    if (block == ETS_NONE) {
        return ETS_NONE;
    }
    int first = script->tree.blocks[block].first_handler;
    int end = first + script->tree.blocks[block].handler_count;
    for (int handler = first; handler < end; handler++) {
        const ets_entry_point *entry = &script->entry_points[handler];
        if (entry->event == message->event && accepts(entry, message)) {
            return handler;
        }
    }
    return ETS_NONE;
}

int ets_select_trigger(const ets_script *script, int block, ets_symbol name) {
    ets_message message = {&ets_events[ETS_EVENT_TRIGGER], name, 0, 0};
    return ets_select_handler(script, block, &message);
}
