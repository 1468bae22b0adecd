#include "vm/format/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 32 * 1024, MAX_MESSAGE_BYTES = 400 };

struct ets_chunk {
    union {
        ets_chunk *next;
        char padding[2 * ETS_ALIGNMENT];
    };
};

static ets_chunk *allocate(const ets_allocator *allocator, size_t bytes, bool zeroed) {
    if (!allocator->allocate) {
        /* Fresh pages are zero already, and calloc leaves them untouched. */
        return zeroed ? calloc(1, bytes) : malloc(bytes);
    }
    void *memory = allocator->allocate(allocator->user, bytes);
    return memory && zeroed ? memset(memory, 0, bytes) : memory;
}

void *ets_arena_take_chunk(ets_arena *arena, size_t count, size_t size, bool zeroed) {
    ets_chunk *chunk = arena->failed || count > SIZE_MAX / 2 / size
                           ? NULL
                           : allocate(&arena->allocator, sizeof *chunk + count * size, zeroed);
    if (!chunk) {
        arena->failed = true;
        arena->room = 0;
        return NULL;
    }
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    return chunk + 1;
}

bool ets_arena_refill(ets_arena *arena) {
    arena->free = ets_arena_take_chunk(arena, CHUNK_BYTES, 1, false);
    arena->room = arena->free ? CHUNK_BYTES : 0;
    return arena->free != NULL;
}

void *ets_arena_zeroed(ets_arena *arena, size_t count, size_t size) {
    if (count > ETS_LARGEST_PIECE / size) {
        return ets_arena_take_chunk(arena, count, size, true);
    }
    void *memory = ets_arena_take(arena, count, size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

const char *ets_arena_copy(ets_arena *arena, const char *text, size_t length) {
    char *copy = ets_arena_take(arena, length + 1, 1);
    if (!copy) {
        return "";
    }
    copy[length] = '\0';
    return memcpy(copy, text, length);
}

const char *ets_arena_vformat(ets_arena *arena, const char *format, va_list arguments) {
    char text[MAX_MESSAGE_BYTES];
    vsnprintf(text, sizeof text, format, arguments);
    return ets_arena_copy(arena, text, strlen(text));
}

const char *ets_arena_format(ets_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = ets_arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

void ets_arena_free(ets_arena *arena) {
    ets_allocator allocator = arena->allocator;
    ets_chunk *chunk = arena->chunks;
    while (chunk) {
        ets_chunk *next = chunk->next;
        if (!allocator.allocate) {
            free(chunk);
        } else if (allocator.release) {
            allocator.release(allocator.user, chunk);
        }
        chunk = next;
    }
}

bool ets_grow_list(ets_arena *arena, void *address_of_items, int count, int *capacity,
                   size_t size) {
    int grown = *capacity ? *capacity * 2 : 16;
    void *moved = ets_arena_take(arena, grown, size);
    if (!moved) {
        return false;
    }
    void *items = NULL;
    memcpy(&items, address_of_items, sizeof items);
    if (count > 0) {
        memcpy(moved, items, (size_t)count * size);
    }
    memcpy(address_of_items, &moved, sizeof moved);
    *capacity = grown;
    return true;
}

void *ets_arena_owner(ets_allocator allocator, size_t size) {
    ets_arena arena = {.allocator = allocator};
    ets_arena *owner = ets_arena_zeroed(&arena, 1, size);
    if (owner) {
        *owner = arena;
    }
    return owner;
}
