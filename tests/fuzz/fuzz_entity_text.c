/* Entity text, as in a .ent file. */
#include "tests/fuzz/map_result.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    map_file file;
    SCOPED_BY(diagnostics_free) diagnostic_list errors = {0};
    bool read = map_file_from_entity_text(INPUT_NAME, (const char *)data, size, &file, &errors);
    check_map_result(read, &file, &errors);
    return 0;
}
