/* etscript studio: answers the studio's page, on standard input and output. */
#include "tools/cli/cli.h"
#include "tools/editor/studio_server.h"

static bool feed(void *server, const char *bytes, size_t length) {
    return studio_feed(server, bytes, length);
}

exit_status command_studio(const invocation *call) {
    if (is_terminal(stdin) || call->operand_count == 0) {
        return complain("to use the studio, open studio.html in a browser; this command is only "
                        "for that page to start");
    }
    round_setup options = call->setup;
    options.script = call->operands[0];
    SCOPED_BY(studio_free) studio_server server = {&options};
    converse(feed, &server, &server.output);
    diagnostics_add_all(sink_errors(), &server.errors);
    return server.errors.count > 0 ? STATUS_UNUSABLE : STATUS_OK;
}
