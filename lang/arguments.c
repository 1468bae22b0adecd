/* The game splits a line's arguments twice. At load it joins them into one text, with quotes only
 * around those that hold a space; the action splits that text again when it runs. Nearly always
 * that gives the same words back, so the second split is made only where it could differ. */
#include "lang/parser.h"

#include <string.h>

typedef struct {
    char bytes[ETS_MAX_TOKEN_BYTES + 1];
    size_t length;
} stored_text;

static void append(stored_text *stored, const char *text) {
    for (; *text && stored->length < ETS_MAX_TOKEN_BYTES; text++) {
        stored->bytes[stored->length++] = *text;
    }
}

static void append_argument(stored_text *stored, const char *text) {
    const char *quote = strchr(text, ' ') ? "\"" : "";
    append(stored, stored->length > 0 ? " " : "");
    append(stored, quote);
    append(stored, text);
    append(stored, quote);
}

const char *ets_stored_text(ets_compiler *compiler, const ets_statement *statement) {
    stored_text stored;
    stored.length = 0;
    for (int i = 0; i < statement->argument_count; i++) {
        append_argument(&stored, statement->arguments[i].text);
    }
    return stored.length ? ets_arena_copy(compiler->arena, stored.bytes, stored.length) : "";
}

static bool survives_second_split(const char *quoted, size_t length) {
    if (memchr(quoted, '"', length) || quoted[length - 1] == '\\') {
        return false;
    }
    if (memchr(quoted, ' ', length)) {
        return true;
    }
    size_t plain = 0;
    while ((signed char)quoted[plain] > ' ') {
        plain++;
    }
    return plain == length && quoted[0] != '/';
}

/* Each new argument keeps the span of the one that it came from. */
static void split_again(ets_compiler *compiler, ets_statement *statement, bool across_lines) {
    stored_text stored = {.length = 0};
    uint16_t origins[sizeof stored.bytes] = {0};
    for (int i = 0; i < statement->argument_count && stored.length < ETS_MAX_TOKEN_BYTES; i++) {
        size_t start = stored.length;
        append_argument(&stored, statement->arguments[i].text);
        while (start < stored.length) {
            origins[start++] = (uint16_t)i;
        }
    }
    char *buffer = ets_arena_take(compiler->arena, stored.length + ETS_SCAN_PADDING, 1);
    ets_tokens tokens;
    if (!buffer || ets_scan(memcpy(buffer, stored.bytes, stored.length), stored.length,
                            compiler->dialect, compiler->arena, &tokens) != ETS_OK) {
        return;
    }
    ets_argument *arguments = ets_arena_take(compiler->arena, tokens.count, sizeof *arguments);
    int count = 0;
    for (int i = 0; arguments && i < tokens.count; i++) {
        const ets_token *token = &tokens.tokens[i];
        if (token->length > 0) {
            ets_span span = statement->arguments[origins[token->span.start]].span;
            arguments[count++] = (ets_argument){token->text, span, ETS_ARG_SURPLUS};
        } else if (token->kind != ETS_TOKEN_NEWLINE || !across_lines) {
            break;
        }
    }
    statement->arguments = arguments;
    statement->argument_count = count;
}

void ets_split_as_run(ets_compiler *compiler, ets_statement *statement, const ets_token *first,
                      const ets_token *end) {
    size_t stored_length = 0;
    bool same = true;
    for (const ets_token *token = first; token < end; token++) {
        if (token->length > 0) {
            stored_length += token->length + sizeof "\"\"";
            same = same && (!token->is_quoted || survives_second_split(token->text, token->length));
        }
    }
    if (!same || stored_length > ETS_MAX_TOKEN_BYTES) {
        split_again(compiler, statement, end->kind == ETS_TOKEN_CLOSE);
    }
}
