/* etscript lsp: the language server, on standard input and output. */
#include "tools/cli/cli.h"
#include "tools/editor/server.h"
#include "tools/formats/mod_file.h"

static bool feed(void *server, const char *bytes, size_t length) {
    return server_feed(server, bytes, length);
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
    converse(feed, &server, &server.output);
    diagnostics_add_all(sink_errors(), &server.errors);
    /* The protocol asks for status 1 if the editor leaves without `shutdown`. */
    return server.errors.count > 0            ? STATUS_UNUSABLE
           : server.stage == SERVER_SHUT_DOWN ? STATUS_OK
                                              : STATUS_FAULT;
}
