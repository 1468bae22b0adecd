/* A package: its list of maps, and the first one's script, entities and objective texts. */
#include "tests/fuzz/map_result.h"
#include "tools/formats/map_file.h"
#include "tools/load/loaded_map.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char name[] = INPUT_NAME ".pk3";
    file_hold(name, size ? (const char *)data : "", size);
    SCOPED_BY(diagnostics_free) diagnostic_list errors = {0};
    SCOPED_BY(loaded_map_free) loaded_map loaded = {0};
    if (!load_map(&loaded, &(round_setup){name}, (surroundings){0}, &errors)) {
        check_refusal(&errors, name);
    }
    /* As the map of another script, it needs no script of its own. */
    SCOPED_BY(found_map_free) found_map found = {0};
    if (find_map_of_script(&found, &(round_setup){.map = name}, "yard", NULL, NULL, NULL)) {
        map_file file;
        diagnostics_free(&errors);
        check_map_result(map_file_read(&found.file, &file, &errors), &file, &errors);
    }
    return 0;
}
