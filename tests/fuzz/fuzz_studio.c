/* An event log that is typed into the studio, and what the page then asks about it. */
#include "tests/fuzz/target.h"
#include "tools/base/shipped.h"
#include "tools/editor/studio_server.h"

static void ask(studio_server *server, json_t *asked) {
    SCOPED text_buffer message = {0};
    add_framed(&message, asked);
    studio_feed(server, message.bytes, message.length);
}

static void hold(const char *path) {
    const shipped_file *file = shipped_find(path);
    file_hold(path, file->bytes, file->length);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static char script[] = "maps/attack_defend.script";
    static char map[] = "maps/attack_defend.ent";
    hold(script);
    hold(map);
    SCOPED char *events = copy_bytes((const char *)data, size);
    SCOPED_BY(studio_free) studio_server server = {&(round_setup){script, map}};
    ask(&server, json_pack("{ss so}", "ask", "round", "events", json_text(events)));
    for (int ms = 0; ms < 200000; ms += 70000) {
        ask(&server, json_pack("{ss si}", "ask", "scene", "ms", ms));
        ask(&server, json_pack("{ss si ss}", "ask", "play", "ms", ms, "step", "pause"));
        ask(&server, json_pack("{ss si}", "ask", "cut", "ms", ms));
    }
    ask(&server, json_pack("{ss ss ss}", "ask", "test", "script", script, "path", "a.events"));
    return 0;
}
