#include "tools/base/string_pool.h"

#define uthash_fatal(message) out_of_memory()
#include <uthash.h>

typedef struct pooled_string {
    UT_hash_handle hh;
    int number;
    char text[];
} pooled_string;

/* NOLINTBEGIN(readability-function-size): uthash's macros are long. */
int pool_find(const string_pool *pool, const char *text) {
    pooled_string *found = NULL;
    HASH_FIND(hh, pool->table, text, (unsigned)strlen(text), found);
    return found ? found->number : -1;
}

int pool_add(string_pool *pool, const char *text) {
    int number = pool_find(pool, text);
    if (number >= 0) {
        return number;
    }
    size_t length = strlen(text);
    pooled_string *added = allocate(1, sizeof *added + length + 1);
    memcpy(added->text, text, length + 1);
    added->number = (int)pool->strings.count;
    HASH_ADD_KEYPTR(hh, pool->table, added->text, (unsigned)length, added);
    LIST_ADD(pool->strings, added);
    pool->bytes += sizeof *added + length;
    return added->number;
}
/* NOLINTEND(readability-function-size) */

const char *pool_text(const string_pool *pool, int number) {
    return pool->strings.items[number]->text;
}

void pool_free(string_pool *pool) {
    HASH_CLEAR(hh, pool->table);
    for (size_t i = 0; i < pool->strings.count; i++) {
        free(pool->strings.items[i]);
    }
    free((void *)pool->strings.items);
    *pool = (string_pool){0};
}

bool pool_add_new(string_pool *pool, const char *text) {
    size_t before = pool->strings.count;
    return (size_t)pool_add(pool, text) == before;
}
