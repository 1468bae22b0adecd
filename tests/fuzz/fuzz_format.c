/* Any text is laid out without harm. One that has no fault at load is never refused, and a second
 * run changes nothing. */
#include "tests/fuzz/target.h"
#include "tools/format/format.h"

/* Fails if the script has such a fault. */
static bool lay_out(const char *text, size_t length, ets_dialect dialect, text_buffer *result) {
    const ets_compile_options language = {.dialect = dialect};
    ets_script *script = NULL;
    if (ets_compile(text, length, &language, &script) != ETS_OK) {
        return false;
    }
    const ets_tree *tree = ets_script_tree(script);
    bool is_sound =
        !FIND_AMONG(each, tree->diagnostics, tree->diagnostic_count, each->when != ETS_WHEN_RUN);
    bool is_laid_out = format_script(script, &language, result);
    assert(is_laid_out || !is_sound);
    ets_script_free(script);
    return is_sound;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ets_dialect dialect = size % 2 ? ETS_LEGACY : ETS_ET260;
    SCOPED text_buffer once = {0};
    SCOPED text_buffer twice = {0};
    if (lay_out((const char *)data, size, dialect, &once)) {
        lay_out(once.bytes, once.length, dialect, &twice);
        assert(twice.bytes && strcmp(once.bytes, twice.bytes) == 0);
    }
    return 0;
}
