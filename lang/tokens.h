/* A script as a list of tokens, which the grammar and the brace counter both read. */
#ifndef LANG_TOKENS_H
#define LANG_TOKENS_H

#include "vm/format/arena.h"

enum { ETS_MAX_TOKEN_BYTES = 1023 };

/* What a word looks like from the tokens around it. The grammar recovers from lost braces by it. */
typedef enum {
    ETS_SHAPE_PLAIN,
    ETS_SHAPE_PAIRS,         /* set, create or delete */
    ETS_SHAPE_HEADER,        /* begins a handler, and would be fatal as an action */
    ETS_SHAPE_TRIGGER_BRACE, /* `trigger X {`: begins a handler, yet passes for an action */
    ETS_SHAPE_BLOCK,         /* begins a block */
} ets_token_shape;

typedef struct {
    ets_token *tokens;
    int count, capacity;
    ets_dialect dialect;
    int line_count; /* the NEWLINEs */
    int open_count; /* the OPENs */
    ETS_LIST(ets_span) comments;
    ETS_LIST(uint32_t) line_starts;
} ets_tokens;

enum { ETS_SCAN_PADDING = 2 };

/* Scans `buffer`, which has no NUL among its `length` bytes and room for the padding after them,
 * and rewrites it to hold each token's text. Fails with ETS_NO_MEMORY or, past
 * ETS_MAX_SCRIPT_TOKENS, with ETS_TOO_LARGE. */
ets_status ets_scan(char *buffer, size_t length, ets_dialect dialect, ets_arena *arena,
                    ets_tokens *tokens);

/* The first token from `token` on that is not a line end. */
static inline int ets_skip_newline(const ets_token *tokens, int token) {
    return token + (tokens[token].kind == ETS_TOKEN_NEWLINE);
}

/* Of a token that has a text. */
static inline bool ets_ends_in_brace(const ets_token *token) {
    char last = token->text[token->length - 1];
    return last >= '{' && (last == '{' || last == '}');
}

/* The first token from `token` on that is neither a word nor a line end. */
static inline const ets_token *ets_skip_words(const ets_token *token) {
    while (token->kind == ETS_TOKEN_WORD || token->kind == ETS_TOKEN_NEWLINE) {
        token++;
    }
    return token;
}

static inline bool ets_begins_handler(const ets_token *token) {
    return token->shape == ETS_SHAPE_HEADER || token->shape == ETS_SHAPE_TRIGGER_BRACE;
}

#endif
