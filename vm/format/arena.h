/* Memory that is taken piece by piece and freed all at once.
 *
 * A failure is remembered, so a pass may give up quietly where it happens and let its caller ask
 * once at the end. */
#ifndef VM_FORMAT_ARENA_H
#define VM_FORMAT_ARENA_H

#include "etscript.h"

#include <stdarg.h>

#define ETS_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#if defined(__MINGW32__)
#define ETS_PRINTF(format_at, first) __attribute__((format(gnu_printf, format_at, first)))
#elif defined(__GNUC__)
#define ETS_PRINTF(format_at, first) __attribute__((format(printf, format_at, first)))
#else
#define ETS_PRINTF(format_at, first)
#endif

static inline int32_t ets_min(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static inline int32_t ets_max(int32_t a, int32_t b) {
    return a > b ? a : b;
}

typedef struct ets_chunk ets_chunk;

/* Ready for use when zeroed, with the allocator filled in. */
typedef struct {
    ets_allocator allocator;
    ets_chunk *chunks;
    char *free;
    size_t room; /* 0 once it has failed */
    bool failed;
} ets_arena;

enum { ETS_ALIGNMENT = 8, ETS_LARGEST_PIECE = 4096 /* of a chunk; more gets one of its own */ };

/* False, and the arena has failed, if there is no memory for a chunk to cut pieces from. */
bool ets_arena_refill(ets_arena *arena);
void *ets_arena_take_chunk(ets_arena *arena, size_t count, size_t size, bool zeroed);

/* Room for `count` items, or NULL. Only the second clears it. */
static inline void *ets_arena_take(ets_arena *arena, size_t count, size_t size) {
    if (count > ETS_LARGEST_PIECE / size) {
        return ets_arena_take_chunk(arena, count, size, false);
    }
    size_t bytes = (count * size + ETS_ALIGNMENT - 1) / ETS_ALIGNMENT * ETS_ALIGNMENT;
    if (bytes >= arena->room && !ets_arena_refill(arena)) {
        return NULL;
    }
    arena->free += bytes;
    arena->room -= bytes;
    return arena->free - bytes;
}
void *ets_arena_zeroed(ets_arena *arena, size_t count, size_t size);

/* These return "" when memory runs out. */
const char *ets_arena_copy(ets_arena *arena, const char *text, size_t length);
const char *ets_arena_format(ets_arena *arena, const char *format, ...) ETS_PRINTF(2, 3);
const char *ets_arena_vformat(ets_arena *arena, const char *format, va_list arguments)
    ETS_PRINTF(2, 0);

/* The arena may itself lie in the memory that it frees. */
void ets_arena_free(ets_arena *arena);

/* A list in an arena. */
#define ETS_LIST(type)       \
    struct {                 \
        type *items;         \
        int count, capacity; \
    }

/* Makes room for one more item. False when memory has run out, with the list as it was. */
#define ETS_MAKE_ROOM(arena, list)     \
    ((list).count < (list).capacity || \
     ets_grow_list(arena, &(list).items, (list).count, &(list).capacity, sizeof *(list).items))

/* Adds an item, unless memory has run out. */
#define ETS_APPEND(arena, list, ...) \
    (ETS_MAKE_ROOM(arena, list) ? (void)((list).items[(list).count++] = __VA_ARGS__) : (void)0)

bool ets_grow_list(ets_arena *arena, void *address_of_items, int count, int *capacity, size_t size);

/* A cleared struct of `size` bytes whose first member is the arena that it lies in; or NULL. */
void *ets_arena_owner(ets_allocator allocator, size_t size);

#endif
