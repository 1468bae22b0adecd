/* etscript lsp: the language server, on standard input and output. */
#include "tools/cli/cli.h"
#include "tools/editor/server.h"
#include "tools/formats/mod_file.h"

#include <unistd.h>

/* Unlike fread, read() returns what has come, and does not wait to fill its buffer. */
static void converse(language_server *server) {
    char piece[65536];
    for (bool going_on = true; going_on;) {
        ssize_t length = read(STDIN_FILENO, piece, sizeof piece);
        going_on = length > 0 && server_feed(server, piece, (size_t)length);
        if (server->output.length > 0) {
            print_raw(stdout, server->output.bytes, server->output.length);
            fflush(stdout);
            server->output.length = 0;
        }
    }
}

exit_status command_lsp(const invocation *call) {
    if (is_terminal(stdin)) {
        return complain("`lsp` is for an editor to start; editors.md in the manual says how");
    }
    SCOPED_BY(editor_options_free) editor_options options = {call->setup};
    if (!mod_file_read_for_all(call->setup.actions, options.mods, sink_errors())) {
        return STATUS_UNUSABLE;
    }
    SCOPED_BY(server_free) language_server server = {&options};
    converse(&server);
    diagnostics_add_all(sink_errors(), &server.errors);
    /* The protocol asks for status 1 if the editor leaves without `shutdown`. */
    return server.errors.count > 0            ? STATUS_UNUSABLE
           : server.stage == SERVER_SHUT_DOWN ? STATUS_OK
                                              : STATUS_FAULT;
}
