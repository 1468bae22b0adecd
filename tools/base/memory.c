#include "tools/base/memory.h"

#include <stdio.h>

void out_of_memory(void) {
    fputs("etscript: out of memory\n", stderr);
    exit(2);
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory) {
        out_of_memory();
    }
    return memory;
}

char *copy_text(const char *text) {
    return text ? copy_bytes(text, strlen(text)) : NULL;
}

char *copy_bytes(const char *bytes, size_t length) {
    char *copy = malloc(length + 1);
    if (!copy) {
        out_of_memory();
    }
    copy[length] = '\0';
    return memcpy(copy, bytes, length);
}

void *enlarge(void *items, size_t *capacity, size_t needed, size_t size) {
    enum {
        LARGE = 64 << 20
    }; /* in bytes; to double such a one may ask for far more than is needed */
    size_t grown = *capacity + (*capacity < LARGE / size ? *capacity : *capacity / 8);
    grown = grown > needed ? grown : needed + 7;
    items = grown <= SIZE_MAX / size ? realloc(items, grown * size) : NULL;
    if (!items) {
        out_of_memory();
    }
    *capacity = grown;
    return items;
}
