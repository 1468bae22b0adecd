/* Memory for the program. Unlike the library, it gives up when there is none: these functions print
 * a message and exit with status 2, so they never return NULL. It also brings the headers of the C
 * library that all the tools use. */
#ifndef TOOLS_BASE_MEMORY_H
#define TOOLS_BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MEGABYTES(count) ((size_t)(count)*1024 * 1024)

_Noreturn void out_of_memory(void);

/* Zeroed room for `count` items. Free it with free(), like all the results here. */
void *allocate(size_t count, size_t size);
char *copy_text(const char *text); /* NULL for NULL */
char *copy_bytes(const char *bytes, size_t length);

void *enlarge(void *items, size_t *capacity, size_t needed, size_t size);

/* Returns `items` with room for at least `needed` of them, and updates `capacity`. */
static inline void *reserve(void *items, size_t *capacity, size_t needed, size_t size) {
    return needed <= *capacity ? items : enlarge(items, capacity, needed, size);
}

/* A growing array, empty when zeroed: `LIST(int) numbers = {0}; LIST_ADD(numbers, 7);` */
#define LIST(type)              \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

/* NOLINTBEGIN(bugprone-sizeof-expression): the items may well be pointers. */
#define LIST_ADD(list, ...)                                                                       \
    ((list).items =                                                                               \
         reserve((void *)(list).items, &(list).capacity, (list).count + 1, sizeof *(list).items), \
     (list).items[(list).count++] = (__VA_ARGS__))
/* Points `item` at each in turn. The list must not grow meanwhile. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is declared here. */
#define FOR_EACH(item, list)                             \
    for (__typeof__(*(list).items) *item = (list).items; \
         item && item < (list).items + (list).count; item++)
/* Drops the items that do not meet a condition. */
#define LIST_KEEP(item, list, condition)      \
    do {                                      \
        size_t kept = 0;                      \
        FOR_EACH (item, list) {               \
            if (condition) {                  \
                (list).items[kept++] = *item; \
            }                                 \
        }                                     \
        (list).count = kept;                  \
    } while (0)
/* The first item that meets a condition, or NULL: `FIND(each, rules, each->line == 7)`. */
#define FIND(item, list, condition) FIND_AMONG(item, (list).items, (list).count, condition)
#define FIND_ROW(item, table, condition) FIND_AMONG(item, table, COUNT_OF(table), condition)
#define FIND_AMONG(item, first, count, condition)                \
    __extension__({                                              \
        __typeof__(*(first)) *item = (first);                    \
        size_t item##_left = (count);                            \
        for (; item##_left > 0 && !(condition); item##_left--) { \
            item++;                                              \
        }                                                        \
        item##_left > 0 ? item : NULL;                           \
    })
/* NOLINTEND(bugprone-macro-parentheses) */
#define LIST_SORT(list, compare)                                                                 \
    ((list).count > 1 ? qsort((void *)(list).items, (list).count, sizeof *(list).items, compare) \
                      : (void)0)
/* NOLINTEND(bugprone-sizeof-expression) */

/* Marks a local variable to be freed when its block ends, by whatever way. SCOPED is for a pointer,
 * a text_buffer or a LIST, which all begin with their memory. SCOPED_BY is for a struct. */
#define SCOPED SCOPED_BY(free_first_pointer)
#define SCOPED_BY(function) __attribute__((cleanup(function)))
static inline void free_first_pointer(void *variable) {
    void *memory;
    memcpy((void *)&memory, variable, sizeof memory);
    free(memory);
}

#endif
