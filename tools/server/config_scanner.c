#include "tools/server/config_scanner.h"

#include <ctype.h>

enum { MAX_STRING_BYTES = 1024 };

bool stop_tokens(config_tokens *tokens, source_place at, const char *fault) {
    if (!tokens->fault) {
        tokens->fault = fault;
        tokens->fault_at = at;
    }
    return false;
}

bool stop_tokens_at_limit(config_tokens *tokens, source_place at, const char *limit) {
    tokens->is_our_limit |= !tokens->fault;
    return stop_tokens(tokens, at, limit);
}

static void step(config_scanner *in) {
    in->at.line += in->next[0] == '\n' || (in->next[0] == '\r' && in->next[1] != '\n');
    in->next++;
}

static void skip_blanks(config_scanner *in) {
    while (*in->next) {
        if ((signed char)*in->next <= ' ') {
            step(in);
        } else if (in->next[0] == '/' && in->next[1] == '/') {
            in->next += strcspn(in->next, "\r\n");
        } else if (in->next[0] == '/' && in->next[1] == '*') {
            const char *close = strstr(in->next + 2, "*/");
            if (!close) {
                stop_tokens(in->tokens, in->at, "this comment is never closed");
            }
            while (*in->next && (!close || in->next < close + 2)) {
                step(in);
            }
        } else {
            return;
        }
    }
}

static bool scan_string(config_scanner *in, text_buffer *text) {
    static const char escapes[] = "\\\"'?nrtvbfax0123456789";
    static const char meanings[] = "\\\"'?\n\r\t\v\b\f\ax0123456789";
    for (in->next++; *in->next != '"'; in->next++) {
        const char *c = in->next;
        if (!*c || *c == '\n' || *c == '\r') {
            return stop_tokens(in->tokens, in->at, "this line has a quote that is never closed");
        }
        if (*c == '\\') {
            const char *escape = c[1] ? strchr(escapes, c[1]) : NULL;
            if (!escape) {
                return stop_tokens(in->tokens, in->at,
                                   "a backslash in quotes must be written `\\\\`");
            }
            c = &meanings[escape - escapes];
            in->next++;
        }
        text_add_bytes(text, c, 1);
        if (text->length >= MAX_STRING_BYTES) {
            return stop_tokens(in->tokens, in->at,
                               "this text is longer than the game's 1023 bytes");
        }
    }
    in->next++;
    return true;
}

/* Strings with only blanks between them are one, even across lines. */
static bool scan_strings(config_scanner *in, config_token *token) {
    text_buffer text = {0};
    bool closed = scan_string(in, &text);
    while (closed) {
        config_scanner ahead = *in;
        skip_blanks(&ahead);
        if (*ahead.next != '"') {
            break;
        }
        *in = ahead;
        token->joined = true;
        closed = scan_string(in, &text);
    }
    token->kind = CONFIG_STRING;
    token->text = string_list_keep(&in->tokens->strings, text_take(&text));
    return closed;
}

static size_t placeholder_length(const char *text) {
    if (text[0] != '{' || text[1] != '{') {
        return 0;
    }
    size_t inside = strcspn(text + 2, "{}\r\n");
    return strncmp(text + 2 + inside, "}}", 2) == 0 ? inside + 4 : 0;
}

/* Decimal, hexadecimal or binary, and a whole number may end as in C. */
static size_t number_length(const char *text) {
    size_t length = has_prefix(text, "0x")   ? 2 + strspn(text + 2, "0123456789abcdefABCDEF")
                    : has_prefix(text, "0b") ? 2 + strspn(text + 2, "01")
                                             : strspn(text, "0123456789.");
    return length + strspn(text + length, "lLuU");
}

static size_t mark_length(const char *text) {
    static const char *const pairs[] = {"&&", "||", "<=", ">=", "==", "!=", "<<", ">>"};
    return FIND_ROW(pair, pairs, has_prefix(text, *pair)) ? 2 : 1;
}

bool scan_token(config_scanner *in, config_token *token) {
    const char *before = in->next;
    skip_blanks(in);
    const char *start = in->next;
    *token = (config_token){.kind = CONFIG_MARK, .at = in->at, .glued = start == before};
    if (!*start || in->tokens->fault) {
        return false;
    }
    if (*start == '"') {
        return scan_strings(in, token);
    }
    size_t length = placeholder_length(start);
    if (length > 0) {
        token->kind = CONFIG_PLACEHOLDER;
    } else if (isalpha((unsigned char)*start) || *start == '_') {
        token->kind = CONFIG_NAME;
        while (isalnum((unsigned char)start[length]) || start[length] == '_') {
            length++;
        }
    } else if (isdigit((unsigned char)start[*start == '.'])) {
        token->kind = CONFIG_NUMBER;
        length = number_length(start);
    } else {
        length = mark_length(start);
    }
    in->next += length;
    token->text = string_list_keep(&in->tokens->strings, copy_bytes(start, length));
    return true;
}

bool scan_token_on_line(config_scanner *in, int *line, config_token *token) {
    for (;;) {
        config_scanner ahead = *in;
        skip_blanks(&ahead);
        if (ahead.at.line != *line || !scan_token(in, token)) {
            return false;
        }
        if (token->kind != CONFIG_MARK || *token->text != '\\') {
            return true;
        }
        ++*line;
    }
}
