/* The protocol's envelope: each message is JSON after a header that gives its length. */
#ifndef TOOLS_EDITOR_FRAMING_H
#define TOOLS_EDITOR_FRAMING_H

#include "tools/files/file.h"
#include "tools/output/json.h"

#define MAX_MESSAGE_BYTES MEGABYTES(64)
enum { MAX_HEADER_BYTES = 4096 };

/* What has come in and is not yet taken. Empty when zeroed; free `pending.bytes`. */
typedef struct {
    text_buffer pending;
    size_t taken;
} inbox;

void inbox_add(inbox *box, const char *bytes, size_t length);

/* Takes the next message if all of it is there. `*message` is NULL if it is not JSON. Once a header
 * is unusable, nobody can tell where the next begins; `errors` then says why.
 */
bool inbox_take(inbox *box, json_t **message, diagnostic_list *errors);

/* Adds a message with its header, and releases it. */
void add_framed(text_buffer *output, json_t *message);

#endif
