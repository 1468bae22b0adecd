#include "tools/formats/tokens.h"

#include <string.h>

void tokens_open(token_reader *tokens, const char *bytes, size_t length) {
    const char *start = length > 0 ? bytes : "";
    const char *nul = memchr(start, '\0', length);
    *tokens = (token_reader){.next = start, .end = nul ? nul : start + length, .next_line = 1};
}

/* The game compares signed bytes, so those from 128 up separate words too. */
static bool is_space(char c) {
    return (signed char)c <= ' ';
}

static bool looking_at(const token_reader *tokens, const char *pair) {
    return tokens->end - tokens->next >= 2 && tokens->next[0] == pair[0] &&
           tokens->next[1] == pair[1];
}

static char take(token_reader *tokens) {
    char c = *tokens->next;
    tokens->next_line += c == '\n' || (c == '\r' && !looking_at(tokens, "\r\n"));
    tokens->next++;
    return c;
}

static void keep(token_reader *tokens, char c) {
    if (tokens->length < MAX_TOKEN_BYTES) {
        tokens->text[tokens->length++] = c;
    }
}

static void skip_space_and_comments(token_reader *tokens) {
    while (tokens->next < tokens->end) {
        if (is_space(*tokens->next)) {
            take(tokens);
        } else if (looking_at(tokens, "//")) {
            while (tokens->next < tokens->end && *tokens->next != '\n' && *tokens->next != '\r') {
                tokens->next++;
            }
        } else if (looking_at(tokens, "/*")) {
            tokens->next += 2;
            while (tokens->next < tokens->end && !looking_at(tokens, "*/")) {
                take(tokens);
            }
            tokens->next += tokens->next < tokens->end ? 2 : 0;
        } else {
            return;
        }
    }
}

/* Between one `\"` and the next, a bare quote does not end the string. */
static void read_string(token_reader *tokens) {
    bool inner = false;
    while (tokens->next < tokens->end) {
        if (looking_at(tokens, "\\\"") && !tokens->plain_backslashes) {
            tokens->next += 2;
            keep(tokens, '"');
            inner = !inner;
            if (inner || tokens->next == tokens->end) {
                continue;
            }
        }
        char c = take(tokens);
        if (c == '"' && !inner) {
            tokens->is_left_open = tokens->next_line > tokens->line;
            return;
        }
        keep(tokens, c);
    }
}

bool tokens_next(token_reader *tokens) {
    skip_space_and_comments(tokens);
    bool found = tokens->next < tokens->end;
    tokens->length = 0;
    tokens->line = tokens->next_line;
    tokens->quoted = found && *tokens->next == '"';
    tokens->is_left_open = tokens->quoted;
    if (tokens->quoted) {
        tokens->next++;
        read_string(tokens);
    } else {
        while (tokens->next < tokens->end && !is_space(*tokens->next)) {
            keep(tokens, *tokens->next++);
        }
    }
    tokens->text[tokens->length] = '\0';
    return found;
}
