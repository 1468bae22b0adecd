/* What an editor sends to the language server. Nearly any change to a message spoils its length or
 * its JSON, so by its first byte an input is a raw stream, a message a line, or a log or a script
 * to ask about. */
#include "tests/fuzz/target.h"
#include "tools/editor/server.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#define URI "untitled:fuzz"

/* With a map named, no URI in the input leads to a file. */
static char map_path[] = "tests/fuzz/seeds/entity_text/yard.ent";
static const editor_options options = {.setup.map = map_path};

static void send(language_server *server, json_t *message) {
    text_buffer framed = {0};
    add_framed(&framed, message);
    server_feed(server, framed.bytes, framed.length);
    free(framed.bytes);
}

/* All that the server says must be well-formed messages. */
static void finish(language_server *server) {
    inbox said = {.pending = server->output};
    json_t *message = NULL;
    SCOPED_BY(diagnostics_free) diagnostic_list errors = {0};
    while (said.taken < said.pending.length) {
        assert(inbox_take(&said, &message, &errors));
        assert(json_object_get(message, "method") || json_object_get(message, "id"));
        json_decref(message);
    }
    server_free(server);
}

static void serve_in_pieces(const char *bytes, size_t size) {
    language_server server = {.options = &options};
    if (server_feed(&server, bytes, size / 2)) {
        server_feed(&server, bytes + size / 2, size - size / 2);
    }
    finish(&server);
}

static void serve_lines(const char *bytes, size_t size) {
    language_server server = {.options = &options};
    for (const char *line = bytes, *end; (end = memchr(line, '\n', size - (size_t)(line - bytes)));
         line = end + 1) {
        char *header = format_text("Content-Length: %d\r\n\r\n", (int)(end - line));
        server_feed(&server, header, strlen(header));
        server_feed(&server, line, (size_t)(end - line));
        free(header);
    }
    finish(&server);
}

static void serve_as_document(const char *uri, const char *bytes, size_t size) {
    static const char *const methods[] = {
        "codeAction",    "completion", "signatureHelp",     "hover",
        "definition",    "references", "documentHighlight", "documentSymbol",
        "prepareRename", "rename",     "formatting",
    };
    bool able = size % 2;
    language_server server = {&options, .stage = SERVER_SERVING,
                              .client = {able, able, able, able, .code_actions = true}};
    send(&server, json_pack("{ss s{s{ss so}}}", "method", "textDocument/didOpen", "params",
                            "textDocument", "uri", uri, "text", json_bytes(bytes, size)));
    source *text = &server.documents.items[0]->source;
    for (size_t offset = size % 7; offset <= size; offset += size / 3 + 1) {
        json_t *range = source_range(text, (ets_span){(uint32_t)offset, (uint32_t)offset});
        for (size_t i = 0; i < COUNT_OF(methods); i++) {
            send(&server,
                 json_pack("{si ss+ s{s{ss} sO sO ss}}", "id", 1, "method", "textDocument/",
                           methods[i], "params", "textDocument", "uri", uri, "range", range,
                           "position", json_object_get(range, "start"), "newName", "other"));
        }
        json_decref(range);
    }
    finish(&server);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *bytes = (const char *)data;
    if (size > 0 && (*bytes | ' ') == 'c') {
        serve_in_pieces(bytes, size);
    } else if (size > 0 && *bytes == '{') {
        serve_lines(bytes, size);
    } else if (size > 0 && *bytes == '#') {
        serve_as_document(size % 4 < 2 ? URI ".events" : URI ".rules", bytes, size);
    } else {
        serve_as_document(URI, bytes, size);
    }
    return 0;
}
