#include "tools/server/config_tokens.h"

#include "tools/base/lines.h"

#include <ctype.h>

enum { MAX_TOKENS = 50000, MAX_MACROS = 256, MAX_INCLUDES = 32, MAX_STRING_BYTES = 1024 };

typedef struct {
    const char *name;
    LIST(config_token) body;
} macro;

typedef struct {
    config_tokens *tokens;
    file_source *server;
    LIST(macro) macros;
    int includes;
} expansion;

typedef struct {
    config_tokens *tokens;
    const char *next;
    source_place at;
} scanner;

static bool stop(config_tokens *tokens, source_place at, const char *fault) {
    if (!tokens->fault) {
        tokens->fault = fault;
        tokens->fault_at = at;
    }
    return false;
}

static void stop_at_limit(config_tokens *tokens, source_place at, const char *limit) {
    tokens->is_too_large |= !tokens->fault;
    stop(tokens, at, limit);
}

static void step(scanner *in) {
    in->at.line += in->next[0] == '\n' || (in->next[0] == '\r' && in->next[1] != '\n');
    in->next++;
}

static void skip_blanks(scanner *in) {
    while (*in->next) {
        if ((signed char)*in->next <= ' ') {
            step(in);
        } else if (in->next[0] == '/' && in->next[1] == '/') {
            in->next += strcspn(in->next, "\r\n");
        } else if (in->next[0] == '/' && in->next[1] == '*') {
            const char *close = strstr(in->next + 2, "*/");
            if (!close) {
                stop(in->tokens, in->at, "this comment is never closed");
            }
            while (*in->next && (!close || in->next < close + 2)) {
                step(in);
            }
        } else {
            return;
        }
    }
}

static bool scan_string(scanner *in, text_buffer *text) {
    static const char escapes[] = "\\\"'?nrtvbfax0123456789";
    static const char meanings[] = "\\\"'?\n\r\t\v\b\f\ax0123456789";
    for (in->next++; *in->next != '"'; in->next++) {
        const char *c = in->next;
        if (!*c || *c == '\n' || *c == '\r') {
            return stop(in->tokens, in->at, "this line has a quote that is never closed");
        }
        if (*c == '\\') {
            const char *escape = c[1] ? strchr(escapes, c[1]) : NULL;
            if (!escape) {
                return stop(in->tokens, in->at, "a backslash in quotes must be written `\\\\`");
            }
            c = &meanings[escape - escapes];
            in->next++;
        }
        text_add_bytes(text, c, 1);
        if (text->length >= MAX_STRING_BYTES) {
            return stop(in->tokens, in->at, "this text is longer than the game's 1023 bytes");
        }
    }
    in->next++;
    return true;
}

/* Strings with only blanks between them are one, even across lines. */
static bool scan_strings(scanner *in, config_token *token) {
    text_buffer text = {0};
    bool closed = scan_string(in, &text);
    while (closed) {
        scanner ahead = *in;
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

static bool scan(scanner *in, config_token *token) {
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
        length = strspn(start, "0123456789.");
    } else {
        length = 1;
    }
    in->next += length;
    token->text = string_list_keep(&in->tokens->strings, copy_bytes(start, length));
    return true;
}

static bool scan_on_line(scanner *in, int line, config_token *token) {
    scanner ahead = *in;
    skip_blanks(&ahead);
    return ahead.at.line == line && scan(in, token);
}

static const macro *macro_for(const expansion *state, const config_token *token) {
    for (size_t i = state->macros.count; token->kind == CONFIG_NAME && i-- > 0;) {
        if (strcmp(state->macros.items[i].name, token->text) == 0) {
            return &state->macros.items[i];
        }
    }
    return NULL;
}

/* Adds a token, or what it is defined as, to the macro being defined or else to the output. */
static void emit(expansion *state, macro *defining, const config_token *token) {
    const macro *known = macro_for(state, token);
    size_t count = known ? known->body.count : 1;
    size_t room =
        defining ? MAX_MACROS - defining->body.count : MAX_TOKENS - state->tokens->list.count;
    if (count > room) {
        stop_at_limit(state->tokens, token->at,
                      defining ? "a #define has over 256 words" : "there are over 50,000 words");
        return;
    }
    for (size_t i = 0; i < count; i++) {
        config_token part = known ? known->body.items[i] : *token;
        part.at = token->at;
        if (defining) {
            LIST_ADD(defining->body, part);
        } else {
            LIST_ADD(state->tokens->list, part);
        }
    }
}

static void read_text(expansion *state, const char *name, const char *text);

static void include(expansion *state, const config_token *path) {
    found_file file;
    SCOPED text_buffer contents = {0};
    if (++state->includes > MAX_INCLUDES) {
        stop_at_limit(state->tokens, path->at,
                      "there are over 32 #include lines, or one includes itself");
    } else if (files_find(state->server, &file, "%s", path->text) &&
               config_read(&file, &contents, NULL)) {
        read_text(state, file.label, contents.bytes);
    } else {
        stop(state->tokens, path->at,
             "the file to include cannot be read; write its path from the mod's folder");
    }
}

static void read_directive(expansion *state, scanner *in, source_place at) {
    config_token word;
    config_token directive_name;
    bool complete = scan_on_line(in, at.line, &word) && scan_on_line(in, at.line, &directive_name);
    if (complete && strcmp(word.text, "include") == 0) {
        include(state, &directive_name);
    } else if (!complete || strcmp(word.text, "define") != 0) {
        stop(state->tokens, at, "`#` does not start a comment here: write `//`");
    } else if (state->macros.count == MAX_MACROS) {
        stop_at_limit(state->tokens, at, "there are over 256 #define lines");
    } else {
        macro defined = {.name = directive_name.text};
        for (config_token token; scan_on_line(in, at.line, &token);) {
            emit(state, &defined, &token);
        }
        LIST_ADD(state->macros, defined);
    }
}

static void read_text(expansion *state, const char *name, const char *text) {
    scanner in = {
        state->tokens, text, {string_list_keep(&state->tokens->strings, copy_text(name)), 1}};
    for (config_token token; scan(&in, &token);) {
        if (token.kind == CONFIG_MARK && *token.text == '#') {
            read_directive(state, &in, token.at);
        } else {
            emit(state, NULL, &token);
        }
    }
}

void config_tokens_read(config_tokens *tokens, const char *name, const char *text,
                        file_source *server) {
    *tokens = (config_tokens){0};
    expansion state = {.tokens = tokens, .server = server};
    read_text(&state, name, text);
    FOR_EACH (each, state.macros) {
        free(each->body.items);
    }
    free(state.macros.items);
}

void config_tokens_free(config_tokens *tokens) {
    free(tokens->list.items);
    string_list_free(&tokens->strings);
    *tokens = (config_tokens){0};
}

bool config_tokens_fit(const config_tokens *tokens, diagnostic_list *errors) {
    return !tokens->is_too_large || fail_at(errors, tokens->fault_at.file, tokens->fault_at.line,
                                            "too large to read: %s", tokens->fault);
}

bool config_read(const found_file *file, text_buffer *contents, diagnostic_list *errors) {
    SCOPED_BY(lines_close) line_reader lines = {0};
    return read_found_file(file, MAX_CONFIG_BYTES, contents, errors) &&
           lines_open(&lines, file_display_name(file->label), contents->bytes, contents->length,
                      errors);
}
