/* JSON Lines records, built with Jansson. Pass users' text through json_text, as in
 *
 *     send_as("announce", "{si so}", "ms", ms, "text", json_text(text));
 *
 * since Jansson's own strings refuse anything that is not UTF-8. */
#ifndef TOOLS_OUTPUT_JSON_H
#define TOOLS_OUTPUT_JSON_H

#include "tools/base/text.h"

#include <jansson.h>

/* A JSON string of any bytes (see utf8.h), or JSON's null for NULL. */
json_t *json_text(const char *text);
json_t *json_bytes(const char *bytes, size_t length);

/* Adds a value as one line of ASCII, without a line end, and releases it. */
void text_add_json(text_buffer *text, json_t *value);

/* The same for a string that it frees. */
json_t *json_taken(char *text);

/* json_pack, and then: append that to a list, or put its keys into an object, which may be NULL. */
#define json_add(list, ...) json_array_append_new(list, json_pack(__VA_ARGS__))
#define json_put(object, ...) json_object_update_new(object, json_pack(__VA_ARGS__))

/* A list of `value` for each index below `count`, or each item of a LIST. NULLs are left out. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `index` and `item` are declared here. */
#define JSON_RANGE(index, count, value)                      \
    __extension__({                                          \
        json_t *index##_list = json_array();                 \
        for (int index = 0; index < (int)(count); index++) { \
            json_array_append_new(index##_list, value);      \
        }                                                    \
        index##_list;                                        \
    })
#define JSON_EACH(item, list, value)                   \
    __extension__({                                    \
        json_t *item##_list = json_array();            \
        FOR_EACH (item, list) {                        \
            json_array_append_new(item##_list, value); \
        }                                              \
        item##_list;                                   \
    })
/* NOLINTEND(bugprone-macro-parentheses) */

/* A record whose first key is `type`. It takes `keys` over. */
json_t *record_of(const char *type, json_t *keys);

#endif
