#include "tools/server/config_tokens.h"

#include "tools/base/lines.h"
#include "tools/files/lfs.h"
#include "tools/server/config_scanner.h"

enum { MAX_TOKENS = 50000, MAX_MACROS = 256, MAX_LINE_TOKENS = 256, MAX_INCLUDES = 32 };

typedef LIST(config_token) token_list;

typedef struct {
    const char *name;
    token_list body;
} macro;

typedef struct {
    bool is_skipped, is_past_else;
} branch;

typedef struct {
    config_tokens *tokens;
    file_source *server;
    LIST(macro) macros;
    LIST(branch) branches; /* of the #if lines that are open */
    int skipped_branches, includes, definitions;
} expansion;

/* ---- Macros --------------------------------------------------------------------------------- */

static macro *macro_for(const expansion *state, const config_token *token) {
    return token->kind == CONFIG_NAME
               ? FIND(each, state->macros, strcmp(each->name, token->text) == 0)
               : NULL;
}

/* Adds a token, or what it is defined as, to the output or to the words of a directive. */
static void emit(expansion *state, token_list *line, const config_token *token) {
    const macro *known = macro_for(state, token);
    size_t count = known ? known->body.count : 1;
    if (count > (line ? MAX_LINE_TOKENS - line->count : MAX_TOKENS - state->tokens->list.count)) {
        stop_tokens_at_limit(state->tokens, token->at,
                             line ? "too large to read: a # line has over 256 words"
                                  : "too large to read: there are over 50,000 words");
        return;
    }
    for (size_t i = 0; i < count; i++) {
        config_token part = known ? known->body.items[i] : *token;
        part.at = token->at;
        if (line) {
            LIST_ADD(*line, part);
        } else {
            LIST_ADD(state->tokens->list, part);
        }
    }
}

static void undefine(expansion *state, const config_token *name) {
    macro *known = macro_for(state, name);
    if (known) {
        free(known->body.items);
        macro *end = state->macros.items + state->macros.count--;
        memmove(known, known + 1, (size_t)(end - known - 1) * sizeof *known);
    }
}

static void define(expansion *state, const token_list *words) {
    const config_token *name = words->items;
    if (words->count > 1 && name[1].glued && strcmp(name[1].text, "(") == 0) {
        stop_tokens_at_limit(state->tokens, name->at,
                             "etscript cannot read a #define with parameters; write it out");
    } else if (++state->definitions > MAX_MACROS) {
        stop_tokens_at_limit(state->tokens, name->at,
                             "too large to read: there are over 256 #define lines");
    } else {
        undefine(state, name);
        macro defined = {.name = name->text};
        for (size_t i = 1; i < words->count; i++) {
            emit(state, &defined.body, &words->items[i]);
        }
        LIST_ADD(state->macros, defined);
    }
}

/* ---- Conditions ----------------------------------------------------------------------------- */

static bool is_true(expansion *state, const token_list *words, source_place at) {
    SCOPED token_list plain = {0};
    bool asks_if_defined = false;
    FOR_EACH (word, *words) {
        if (word->kind == CONFIG_NAME && asks_if_defined) {
            LIST_ADD(plain, (config_token){CONFIG_NUMBER, macro_for(state, word) ? "1" : "0"});
            asks_if_defined = false;
        } else if (word->kind == CONFIG_NAME && strcmp(word->text, "defined") == 0) {
            asks_if_defined = true;
        } else {
            emit(state, &plain, word);
        }
    }
    bool holds = false;
    if (!evaluate_condition(plain.items, plain.count, &holds)) {
        stop_tokens(state->tokens, at,
                    "this condition cannot be worked out; it may have only numbers, and names "
                    "that have a #define");
    }
    return holds;
}

static void open_branch(expansion *state, branch opened) {
    LIST_ADD(state->branches, opened);
    state->skipped_branches += opened.is_skipped;
}

/* Unlike in C, #elif and #else look only at the branch just before them. */
static void close_branch(expansion *state, const char *directive, const token_list *words,
                         source_place at) {
    bool is_end = strcmp(directive, "endif") == 0;
    if (state->branches.count == 0 ||
        (!is_end && state->branches.items[state->branches.count - 1].is_past_else)) {
        stop_tokens(state->tokens, at, "this line has no #if to belong to");
        return;
    }
    branch closed = state->branches.items[--state->branches.count];
    state->skipped_branches -= closed.is_skipped;
    if (strcmp(directive, "else") == 0) {
        open_branch(state, (branch){!closed.is_skipped, true});
    } else if (!is_end) {
        open_branch(state, (branch){!is_true(state, words, at)});
    }
}

/* ---- Directives ----------------------------------------------------------------------------- */

static void read_text(expansion *state, const char *name, const char *text);

static void include(expansion *state, const config_token *path) {
    found_file file;
    SCOPED text_buffer contents = {0};
    if (++state->includes > MAX_INCLUDES) {
        stop_tokens_at_limit(
            state->tokens, path->at,
            "too large to read: there are over 32 #include lines, or one includes itself");
    } else if (files_find(state->server, &file, "%s", path->text) &&
               config_read(&file, &contents, NULL)) {
        read_text(state, file.label, contents.bytes);
    } else {
        stop_tokens(state->tokens, path->at,
                    "the file to include cannot be read; write its path from the mod's folder");
    }
}

static void obey_directive(expansion *state, const char *word, const token_list *words,
                           source_place at) {
    bool has_name = words->count > 0 && words->items->kind == CONFIG_NAME;
    if (strcmp(word, "if") == 0) {
        open_branch(state, (branch){!is_true(state, words, at)});
    } else if (has_name && is_one_of(word, "ifdef ifndef")) {
        bool is_defined = macro_for(state, words->items);
        open_branch(state, (branch){is_defined != same_name(word, "ifdef")});
    } else if (is_one_of(word, "elif else endif")) {
        close_branch(state, word, words, at);
    } else if (is_one_of(word, "define undef include pragma") && state->skipped_branches > 0) {
        return;
    } else if (has_name && strcmp(word, "define") == 0) {
        define(state, words);
    } else if (has_name && strcmp(word, "undef") == 0) {
        undefine(state, words->items);
    } else if (words->count > 0 && strcmp(word, "include") == 0) {
        include(state, words->items);
    } else if (is_one_of(word, "eval evalfloat")) {
        stop_tokens_at_limit(state->tokens, at, "etscript cannot read #eval; write the number");
    } else if (strcmp(word, "pragma") != 0) {
        stop_tokens(state->tokens, at, "`#` does not start a comment here: write `//`");
    }
}

static void read_directive(expansion *state, config_scanner *in, source_place at) {
    int line = at.line;
    config_token word;
    const char *name = scan_token_on_line(in, &line, &word) ? word.text : "";
    SCOPED token_list words = {0};
    bool takes_rest_of_line = !is_one_of(name, "else endif");
    for (config_token token; takes_rest_of_line && scan_token_on_line(in, &line, &token);) {
        LIST_ADD(words, token);
    }
    obey_directive(state, name, &words, at);
}

static void read_text(expansion *state, const char *name, const char *text) {
    config_scanner in = {
        state->tokens, text, {string_list_keep(&state->tokens->strings, copy_text(name)), 1}};
    for (config_token token; scan_token(&in, &token);) {
        if (token.kind == CONFIG_MARK && *token.text == '#') {
            read_directive(state, &in, token.at);
        } else if (token.kind == CONFIG_MARK && has_prefix(in.next - 1, "$eval")) {
            stop_tokens_at_limit(state->tokens, token.at,
                                 "etscript cannot read $evalint or $evalfloat; write the number");
        } else if (state->skipped_branches == 0) {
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
    free(state.branches.items);
}

void config_tokens_free(config_tokens *tokens) {
    free(tokens->list.items);
    string_list_free(&tokens->strings);
    *tokens = (config_tokens){0};
}

bool config_tokens_fit(const config_tokens *tokens, diagnostic_list *errors) {
    return !tokens->is_our_limit ||
           fail_at(errors, tokens->fault_at.file, tokens->fault_at.line, "%s", tokens->fault);
}

bool config_read(const found_file *file, text_buffer *contents, diagnostic_list *errors) {
    SCOPED_BY(lines_close) line_reader lines = {0};
    return require_fetched(file->label, errors) &&
           read_found_file(file, MAX_CONFIG_BYTES, contents, errors) &&
           lines_open(&lines, file_display_name(file->label), contents->bytes, contents->length,
                      errors);
}
