/* The Debug Adapter Protocol, as bytes in and bytes out. debug_adapter.c has the requests that move
 * through the round, and debug_views.c those that look at it. */
#ifndef TOOLS_EDITOR_DEBUG_ADAPTER_H
#define TOOLS_EDITOR_DEBUG_ADAPTER_H

#include "tools/debugger/debugger.h"
#include "tools/editor/server.h"

/* Any other thread is the waiting handler of the entity whose number is two less. */
enum { ROUND_THREAD = 1, FIRST_WAITING_THREAD };

typedef struct {
    char *path;
    breakpoint_set points; /* only its lines */
} source_breakpoints;

/* Start with all but `options` zeroed. */
typedef struct {
    const round_setup *options;
    text_buffer output;     /* for the caller to send, and then to empty */
    diagnostic_list errors; /* why the input cannot be read any further */
    inbox input;
    int messages_sent;
    bool counts_lines_from_0, counts_columns_from_0, wants_uris;

    LIST(source_breakpoints) sources; /* which may come before the launch */
    breakpoint_set breaks;
    bool is_configured, is_launched, has_begun;
    bool stops_on_entry, stops_at_end, never_stops;
    debugger session;
    stop_reason last_stop;
    LIST(int) frames; /* by number, from 1: their entities, since the last stop */

    /* Of the request that is being served. */
    text_buffer refusal;
    json_t *events; /* that are to follow its response */
} debug_adapter;

/* Takes any piece of the input, and answers the requests that it completes. False once the editor
 * has said `disconnect`, or there are `errors`. */
bool adapter_feed(debug_adapter *self, const char *bytes, size_t length);
void adapter_free(debug_adapter *self);

/* debug_views.c. Each returns the body of a response, or else adds to `refusal`. */
json_t *list_threads(debug_adapter *self, const json_t *arguments);
json_t *list_frames(debug_adapter *self, const json_t *arguments);
json_t *list_scopes(debug_adapter *self, const json_t *arguments);
json_t *list_variables(debug_adapter *self, const json_t *arguments);
json_t *give_source(debug_adapter *self, const json_t *arguments);
json_t *evaluate_text(debug_adapter *self, const json_t *arguments);
json_t *describe_data(debug_adapter *self, const json_t *arguments);
bool read_data_id(const char *id, accum_breakpoint *point);
/* Why the round stands where it does, in words; to be freed. */
char *describe_stop(const debug_adapter *self);

static inline int integer_at(const json_t *object, const char *key) {
    json_int_t number = json_integer_value(json_object_get(object, key));
    return number < 0 || number > INT32_MAX / 2 ? 0 : (int)number;
}

static inline const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text && *text ? text : NULL;
}

#endif
