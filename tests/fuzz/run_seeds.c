/* Takes libFuzzer's place in the ordinary tests: gives a target each file in a folder. */
#include "tests/fuzz/target.h"
#include "tools/files/reader.h"
#include "tools/output/terminal.h"

#include <stdlib.h>
#include <string.h>

static bool run_seed(const char *path, diagnostic_list *errors) {
    text_buffer seed;
    if (!file_read(path, MEGABYTES(64), &seed, errors)) {
        return false;
    }
    print(stderr, "%s\n", path);
    /* No NUL follows this copy, so that a sanitizer sees a read past its end. */
    uint8_t *data = memcpy(allocate(seed.length, 1), seed.bytes, seed.length);
    LLVMFuzzerTestOneInput(data, seed.length);
    free(data);
    free(seed.bytes);
    return true;
}

int main(int argc, char **argv) {
    string_list seeds = {0};
    SCOPED_BY(diagnostics_free) diagnostic_list errors = {0};
    bool passed = (argc == 2 || fail(&errors, "give one folder of inputs")) &&
                  folder_walk(argv[1], &seeds, &errors) &&
                  (seeds.count > 0 || fail_at(&errors, argv[1], 0, "there are no inputs"));
    for (size_t i = 0; passed && i < seeds.count; i++) {
        passed = run_seed(seeds.items[i], &errors);
    }
    if (!passed) {
        print(stderr, "%s\n", errors.items->message);
    }
    string_list_free(&seeds);
    return passed ? 0 : 1;
}
