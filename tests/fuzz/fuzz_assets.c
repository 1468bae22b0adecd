/* The small files that ship with a map. The same bytes are read as each of them. */
#include "tests/fuzz/target.h"
#include "tools/formats/asset_files.h"
#include "tools/formats/map_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char name[] = "input.txt";
    file_hold(name, size ? (const char *)data : "", size);
    found_file file = {name, name};
    SCOPED_BY(diagnostics_free) diagnostic_list problems = {0};
    SCOPED_BY(objective_texts_free) objective_texts texts = {0};
    SCOPED_BY(map_sounds_free) map_sounds sounds = {0};
    objective_texts_check(&file, &texts, &problems, &problems);
    arena_check(&file, "yard", &problems);
    sound_scripts_read(&file, &sounds, &problems);
    speakers_read(&file, &sounds, &problems);
    return 0;
}
