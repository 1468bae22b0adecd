/* Radiant's .map source. */
#include "tests/fuzz/map_result.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    map_file file;
    char *error = NULL;
    bool read = map_file_from_radiant(INPUT_NAME, (const char *)data, size, &file, &error);
    check_map_result(read, &file, error);
    return 0;
}
