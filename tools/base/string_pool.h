/* Strings that are each stored once and known by a number. */
#ifndef TOOLS_BASE_STRING_POOL_H
#define TOOLS_BASE_STRING_POOL_H

#include "tools/base/memory.h"

/* Empty when zeroed. */
typedef struct {
    struct pooled_string *table;
    LIST(struct pooled_string *) strings;
    size_t bytes; /* all that it takes */
} string_pool;

/* Strings are numbered from 0, in the order in which they first come. */
int pool_add(string_pool *pool, const char *text);

/* Adds a string, and tells whether it is new. */
bool pool_add_new(string_pool *pool, const char *text);
/* The number of a string, or -1. */
int pool_find(const string_pool *pool, const char *text);
const char *pool_text(const string_pool *pool, int number);
void pool_free(string_pool *pool);

#endif
