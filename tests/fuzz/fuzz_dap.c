/* What an editor sends to the debugger, a message a line, once a round is launched. */
#include "tests/fuzz/target.h"
#include "tools/editor/debug_adapter.h"

#include <assert.h>

static const char script[] =
    "game_manager { spawn { wm_set_round_timelimit 1\n} trigger win { wait 500\nwm_endround\n} }\n"
    "gate { death { accum 0 bitset 1\ntrigger game_manager win\ntrigger self rest\n}\n"
    "trigger rest { globalaccum 1 inc 1\nwait 100\n} }\n";
static const char events[] = "5s gate death\n+200 gate death\n+1s expect ended\n";
static const char launch[] = "{\"type\": \"request\", \"command\": \"launch\", \"arguments\": "
                             "{\"events\": \"fuzz.events\"}}";

static void send(debug_adapter *adapter, const char *message, size_t length) {
    SCOPED char *header = format_text("Content-Length: %zu\r\n\r\n", length);
    adapter_feed(adapter, header, strlen(header));
    adapter_feed(adapter, message, length);
}

/* As the round is launched first, no path in the input leads to a file. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static char script_path[] = "fuzz.script";
    file_hold(script_path, script, strlen(script));
    file_hold("fuzz.events", events, strlen(events));
    SCOPED_BY(adapter_free) debug_adapter adapter = {&(round_setup){script_path, .no_map = true}};
    send(&adapter, launch, strlen(launch));
    assert(adapter.is_launched);
    const char *bytes = (const char *)data;
    for (const char *line = bytes, *end; (end = memchr(line, '\n', size - (size_t)(line - bytes)));
         line = end + 1) {
        send(&adapter, line, (size_t)(end - line));
    }
    return 0;
}
