/* etscript dap: the debugger, on standard input and output. */
#include "tools/cli/cli.h"
#include "tools/editor/debug_adapter.h"

static bool feed(void *adapter, const char *bytes, size_t length) {
    return adapter_feed(adapter, bytes, length);
}

exit_status command_dap(const invocation *call) {
    if (is_terminal(stdin)) {
        return complain("`dap` is for an editor to start; editors.md in the manual says how");
    }
    SCOPED_BY(adapter_free) debug_adapter adapter = {&call->setup};
    converse(feed, &adapter, &adapter.output);
    diagnostics_add_all(sink_errors(), &adapter.errors);
    return adapter.errors.count > 0 ? STATUS_UNUSABLE : STATUS_OK;
}
