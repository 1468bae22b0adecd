#include "tools/base/name_pool.h"

char *in_small_letters(const char *name) {
    char *copy = copy_text(name);
    for (char *letter = copy; *letter; letter++) {
        *letter = (char)(*letter >= 'A' && *letter <= 'Z' ? *letter - 'A' + 'a' : *letter);
    }
    return copy;
}

int pool_add_name(string_pool *pool, const char *name) {
    SCOPED char *key = in_small_letters(name);
    return pool_add(pool, key);
}

int pool_find_name(const string_pool *pool, const char *name) {
    SCOPED char *key = in_small_letters(name);
    return pool_find(pool, key);
}
