/* Runs the passes that lang/compiler.h lists. */
#include "lang/vocabulary.h"

#include <string.h>

/* Text that the game stops reading early gives no error there, so it needs a word from us. */
static void report_early_end(ets_compiler *compiler, const char *text, size_t length) {
    size_t read = compiler->script->tree.length;
    size_t rest = read;
    while (rest < length && (unsigned char)text[rest] <= ' ') {
        rest++;
    }
    if (rest == length) {
        return;
    }
    bool is_utf16 = read <= 3 && length > 4 && read + 2 < length && text[read + 2] == '\0';
    ets_report(compiler, is_utf16 ? ETS_CODE_UTF16 : ETS_CODE_TEXT_NEVER_READ, ETS_WHEN_NEVER,
               ETS_NONE, (ets_span){(uint32_t)read, (uint32_t)read}, "%s",
               is_utf16 ? "this file is saved as UTF-16 (\"Unicode\"), which the game cannot read; "
                          "save it as ANSI or UTF-8"
                        : "the game stops reading at the NUL byte here, and never sees the rest; "
                          "remove that byte");
}

/* With CR alone between lines, the game sees one long line and nothing makes sense. */
static void report_lone_returns(ets_compiler *compiler) {
    const ets_tree *tree = &compiler->script->tree;
    const char *first = compiler->script->line_count <= 2 ? strchr(tree->text, '\r') : NULL;
    if (first && strchr(first + 1, '\r')) {
        uint32_t at = (uint32_t)(first - tree->text);
        ets_report(compiler, ETS_CODE_LONE_CARRIAGE_RETURN, ETS_WHEN_NEVER, ETS_NONE,
                   (ets_span){at, at},
                   "this file's lines end in CR alone, so the game reads it as one line; save it "
                   "with Windows or Unix line ends");
    }
}

static void publish_tree(ets_compiler *compiler) {
    ets_tree *tree = &compiler->script->tree;
    tree->blocks = compiler->blocks.items;
    tree->block_count = compiler->blocks.count;
    tree->handlers = compiler->handlers.items;
    tree->handler_count = compiler->handlers.count;
    tree->statements = compiler->statements.items;
    tree->statement_count = compiler->statements.count;
    tree->diagnostics = compiler->diagnostics.items;
    tree->diagnostic_count = compiler->diagnostics.count;
    tree->tokens = compiler->tokens.tokens;
    tree->token_count = compiler->tokens.count;
    tree->comments = compiler->tokens.comments.items;
    tree->comment_count = compiler->tokens.comments.count;
    compiler->script->block_faults = compiler->block_faults.items;
}

static ets_status run_passes(ets_compiler *compiler, const char *text, size_t length) {
    ets_script *script = compiler->script;
    const char *nul = length > 0 ? memchr(text, '\0', length) : NULL;
    size_t read = nul ? (size_t)(nul - text) : length;
    script->tree = (ets_tree){.length = read, .dialect = compiler->dialect};
    script->tree.text =
        script->options.borrows_text ? text : ets_arena_copy(compiler->arena, text, read);
    char *buffer = ets_arena_take(compiler->arena, read + ETS_SCAN_PADDING, 1);
    if (!buffer) {
        return ETS_NO_MEMORY;
    }
    memcpy(buffer, text, read);
    ets_status status =
        ets_scan(buffer, read, compiler->dialect, compiler->arena, &compiler->tokens);
    if (status != ETS_OK) {
        return status;
    }
    /* Nearly every statement has a line of its own and every handler a brace. */
    compiler->statements.capacity = compiler->tokens.line_count;
    compiler->statements.items =
        ets_arena_take(compiler->arena, compiler->statements.capacity, sizeof(ets_statement));
    compiler->handlers.capacity = compiler->tokens.open_count;
    compiler->handlers.items =
        ets_arena_take(compiler->arena, compiler->handlers.capacity, sizeof(ets_handler));
    script->line_starts = compiler->tokens.line_starts.items;
    script->line_count = compiler->tokens.line_starts.count;
    ets_symbols_begin(&script->symbols, compiler->tokens.open_count, compiler->arena);
    if (compiler->arena->failed) {
        return ETS_NO_MEMORY;
    }
    report_early_end(compiler, text, length);
    report_lone_returns(compiler);
    ets_index_vocabulary(compiler);
    ets_mark_shapes(compiler);
    ets_read_outline(compiler);
    publish_tree(compiler);
    if (!compiler->arena->failed) {
        ets_link(compiler);
    }
    publish_tree(compiler);
    return compiler->arena->failed || compiler->scratch.failed ? ETS_NO_MEMORY : ETS_OK;
}

ets_status ets_compile(const char *text, size_t length, const ets_compile_options *options,
                       ets_script **result) {
    *result = NULL;
    if (length > ETS_MAX_SCRIPT_BYTES) {
        return ETS_TOO_LARGE;
    }
    ets_compile_options chosen = options ? *options : (ets_compile_options){0};
    if ((unsigned)chosen.dialect >= ETS_DIALECT_COUNT) {
        return ETS_INVALID;
    }
    ets_script *script = ets_arena_owner(chosen.allocator, sizeof *script);
    if (!script) {
        return ETS_NO_MEMORY;
    }
    script->options = chosen;
    ets_compiler compiler = {
        .script = script,
        .arena = &script->arena,
        .scratch.allocator = chosen.allocator,
        .dialect = chosen.dialect,
    };
    ets_status status = run_passes(&compiler, length > 0 ? text : "", length);
    ets_arena_free(&compiler.scratch);
    if (status == ETS_OK) {
        *result = script;
    } else {
        ets_script_free(script);
    }
    return status;
}

void ets_script_free(ets_script *script) {
    if (script) {
        ets_arena_free(&script->arena);
    }
}
