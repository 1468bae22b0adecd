/* A string_pool for names in which letter case does not matter. It keeps them in small letters. */
#ifndef TOOLS_BASE_NAME_POOL_H
#define TOOLS_BASE_NAME_POOL_H

#include "tools/base/string_pool.h"

/* A copy, to be freed, with small ASCII letters in place of capitals. */
char *in_small_letters(const char *name);

int pool_add_name(string_pool *pool, const char *name);
int pool_find_name(const string_pool *pool, const char *name);

#endif
