/* The function that every fuzz target defines. It returns 0, and aborts on a fault. */
#ifndef FUZZ_TARGET_H
#define FUZZ_TARGET_H

#include "tools/files/file.h"
#include <assert.h>
#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A refusal must name the file. */
static inline void check_refusal(const diagnostic_list *errors, const char *name) {
    if (errors->count == 0 || !has_prefix(errors->items->place.file, name) ||
        !*errors->items->message) {
        abort();
    }
}

#endif
