/* A package: its list of maps, and the first one's script, entities and objective texts. */
#include "tests/fuzz/map_result.h"
#include "tests/fuzz/target.h"
#include "tools/formats/objective_texts.h"

static void read_map(pk3_file *pk3, const char *map) {
    map_file file;
    char *error = NULL;
    bool read = map_file_from_pk3(pk3, map, ETS_LEGACY, &file, &error);
    check_map_result(read, &file, error);

    int entry = pk3_find_script(pk3, map, false, ETS_LEGACY);
    text_buffer script = {0};
    if (entry != ETS_NONE && !pk3_read(pk3, entry, MEGABYTES(1), &script, &error)) {
        free(error);
    }
    assert(script.length <= MEGABYTES(1));
    free(script.bytes);

    objective_texts texts;
    if (!objective_texts_from_pk3(pk3, map, false, &texts, &error)) {
        free(error);
    }
    objective_texts_free(&texts);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *error = NULL;
    pk3_file *pk3 = pk3_open_bytes(INPUT_NAME, (const char *)data, size, &error);
    char *map = pk3 ? pk3_choose_map(pk3, "yard", &error) : NULL;
    if (map) {
        read_map(pk3, map);
    }
    assert(map || has_prefix(error, INPUT_NAME ":"));
    free(map);
    free(error);
    pk3_close(pk3);

    /* Checksums keep nearly every change to a packed .objdata from reaching its reader. */
    objective_texts texts;
    objective_texts_parse((const char *)data, size, &texts);
    objective_texts_free(&texts);
    return 0;
}
