/* A search looks millions of runs up, and keeps them; so the table is open, and they lie in chunks.
 */
#include "tools/base/byte_pool.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { FIRST_TABLE_SIZE = 8, SMALLEST_CHUNK = 256, LARGEST_CHUNK = 1 << 20, ALIGNMENT = 8 };

static void grow_table(byte_pool *pool) {
    size_t size = pool->table_size ? 4 * pool->table_size : FIRST_TABLE_SIZE;
    pool->bytes += (size - pool->table_size) * (sizeof *pool->table + sizeof(pooled_bytes) / 2);
    free(pool->table);
    pool->table = allocate(size, sizeof *pool->table);
    pool->table_size = size;
    for (size_t i = 0; i < pool->runs.count; i++) {
        size_t place = pool->runs.items[i].hash & (size - 1);
        while (pool->table[place]) {
            place = (place + 1) & (size - 1);
        }
        pool->table[place] = (uint32_t)i + 1;
    }
}

static void *store(byte_pool *pool, const void *bytes, size_t size) {
    size_t taken = (size / ALIGNMENT + 1) * ALIGNMENT;
    if (taken > pool->room) {
        pool->room =
            taken + SMALLEST_CHUNK + (pool->bytes < LARGEST_CHUNK ? pool->bytes : LARGEST_CHUNK);
        pool->free = allocate(pool->room, 1);
        pool->bytes += pool->room;
        LIST_ADD(pool->chunks, pool->free);
    }
    char *place = pool->free;
    pool->free += taken;
    pool->room -= taken;
    return memcpy(place, bytes, size);
}

uint32_t byte_pool_add(byte_pool *pool, const void *bytes, size_t size) {
    bytes = size > 0 ? bytes : "";
    if (2 * pool->runs.count >= pool->table_size) {
        grow_table(pool);
    }
    uint32_t hash = (uint32_t)XXH3_64bits(bytes, size);
    size_t place = hash & (pool->table_size - 1);
    for (; pool->table[place]; place = (place + 1) & (pool->table_size - 1)) {
        const pooled_bytes *run = &pool->runs.items[pool->table[place] - 1];
        if (run->hash == hash && run->size == size && memcmp(run->bytes, bytes, size) == 0) {
            return pool->table[place] - 1;
        }
    }
    LIST_ADD(pool->runs, (pooled_bytes){store(pool, bytes, size), (uint32_t)size, hash});
    pool->table[place] = (uint32_t)pool->runs.count;
    return pool->table[place] - 1;
}

void byte_pool_free(byte_pool *pool) {
    FOR_EACH (chunk, pool->chunks) {
        free(*chunk);
    }
    free((void *)pool->chunks.items);
    free(pool->runs.items);
    free(pool->table);
    *pool = (byte_pool){0};
}
