/* Runs of bytes that are each stored once and known by a number. */
#ifndef TOOLS_BASE_BYTE_POOL_H
#define TOOLS_BASE_BYTE_POOL_H

#include "tools/base/memory.h"

typedef struct {
    const void *bytes; /* aligned for any number, and never moved */
    uint32_t size, hash;
} pooled_bytes;

/* Empty when zeroed. */
typedef struct {
    LIST(pooled_bytes) runs; /* numbered from 0, in the order in which they first came */
    size_t bytes;            /* all that it takes */

    uint32_t *table;
    size_t table_size, room;
    LIST(char *) chunks;
    char *free;
} byte_pool;

uint32_t byte_pool_add(byte_pool *pool, const void *bytes, size_t size);
void byte_pool_free(byte_pool *pool);

/* Adds a run, and returns the pool's copy. */
static inline const void *byte_pool_copy(byte_pool *pool, const void *bytes, size_t size) {
    uint32_t number = byte_pool_add(pool, bytes, size);
    return pool->runs.items[number].bytes;
}

#endif
