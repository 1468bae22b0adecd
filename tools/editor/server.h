/* The language server, as bytes in and bytes out. It reads maps, and writes no file. */
#ifndef TOOLS_EDITOR_SERVER_H
#define TOOLS_EDITOR_SERVER_H

#include "tools/editor/features.h"

/* The protocol's envelope: each message is JSON after a header that gives its length. */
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
void add_framed_bytes(text_buffer *output, const text_buffer *body);

typedef enum { SERVER_NEW, SERVER_SERVING, SERVER_SHUT_DOWN } server_stage;

/* Start with all but `options` zeroed. */
typedef struct {
    const editor_options *options;
    text_buffer output; /* for the caller to send, and then to empty */
    server_stage stage;
    diagnostic_list errors; /* why the input cannot be read any further */

    inbox input;
    client_abilities client;
    LIST(document *) documents;
    nearby_maps workspace; /* the folder that the editor has open, if any */
} language_server;

/* Takes any piece of the input, and answers the messages that it completes. False once the editor
 * has said `exit`, or there are `errors`. */
bool server_feed(language_server *server, const char *bytes, size_t length);

void server_free(language_server *server);

#endif
