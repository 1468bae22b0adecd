/* A baseline, and a message to list in one. What is written must be known when it is read again. */
#include "tests/fuzz/target.h"
#include "tools/load/baseline.h"

#include <assert.h>

#define INPUT_NAME "input.baseline"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    SCOPED char *message = copy_bytes(size ? (const char *)data : "", size);
    diagnostic found = {ETS_WARNING, "odd-value", message, {"server.cfg"}};
    file_hold(INPUT_NAME, message, size);
    SCOPED_BY(diagnostics_free) diagnostic_list errors = {0};
    SCOPED_BY(baseline_close) baseline *first = NULL;
    if (!baseline_open(&first, "check", INPUT_NAME, INPUT_NAME, &errors)) {
        check_refusal(&errors, INPUT_NAME);
        return 0;
    }
    baseline_knows(first, NULL, &found, NULL);
    SCOPED text_buffer written = {0};
    baseline_write(first, &written);
    file_hold(INPUT_NAME, written.bytes, written.length);
    SCOPED_BY(baseline_close) baseline *second = NULL;
    assert(baseline_open(&second, "check", INPUT_NAME, NULL, NULL));
    assert(baseline_knows(second, NULL, &found, NULL));
    assert(!baseline_knows(second, NULL, &found, NULL));
    return 0;
}
