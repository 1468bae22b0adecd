/* Splits text into words and quoted strings the way the game does for its data files: entity text,
 * .objdata, .arena and the like. Comments are as in C. */
#ifndef TOOLS_FORMATS_TOKENS_H
#define TOOLS_FORMATS_TOKENS_H

#include <stdbool.h>
#include <stddef.h>

enum { MAX_TOKEN_BYTES = 1023 };

typedef struct {
    const char *next, *end;
    int next_line;
    bool plain_backslashes; /* `\"` ends a string, as it does for the map compiler */

    /* The token last read. */
    char text[MAX_TOKEN_BYTES + 1]; /* without quotes, and cut short as in the game */
    size_t length;
    int line;
    bool quoted;
    bool is_left_open; /* a string that is not closed on its line */
} token_reader;

/* Borrows `bytes`, and reads them up to the first NUL. */
void tokens_open(token_reader *tokens, const char *bytes, size_t length);

/* False, with an empty token, at the end. */
bool tokens_next(token_reader *tokens);

#endif
