/* A compiled map. */
#include "tests/fuzz/map_result.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    file_hold(INPUT_NAME, size ? (const char *)data : "", size);
    map_file file;
    SCOPED_BY(diagnostics_free) diagnostic_list errors = {0};
    bool read = map_file_read(&(found_file){"input.bsp", INPUT_NAME}, &file, &errors);
    check_map_result(read, &file, &errors);
    return 0;
}
