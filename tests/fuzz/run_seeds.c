/* Takes libFuzzer's place in the ordinary tests: gives a target each file in a folder. */
#include "tests/fuzz/target.h"
#include "tools/base/file.h"
#include "tools/base/terminal.h"

#include <stdlib.h>
#include <string.h>

static bool run_seed(const char *path, char **error) {
    text_buffer seed;
    if (!file_read(path, MEGABYTES(64), &seed, error)) {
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
    path_list seeds = {0};
    char *error = NULL;
    bool passed = (argc == 2 || fail(&error, "give one folder of inputs")) &&
                  folder_walk(argv[1], &seeds, &error) &&
                  (seeds.count > 0 || fail(&error, "%s: there are no inputs", argv[1]));
    for (size_t i = 0; passed && i < seeds.count; i++) {
        passed = run_seed(seeds.items[i], &error);
    }
    if (!passed) {
        print_error("%s", error);
    }
    free(error);
    path_list_free(&seeds);
    return passed ? 0 : 1;
}
