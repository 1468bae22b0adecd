/* The language server, as bytes in and bytes out. It reads maps, and writes no file. */
#ifndef TOOLS_EDITOR_SERVER_H
#define TOOLS_EDITOR_SERVER_H

#include "tools/editor/features.h"
#include "tools/editor/framing.h"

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
