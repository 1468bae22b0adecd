/* Decides whether a script may be laid out, and whether the result is still the same script. */
#include "tools/format/format.h"

#include "tools/driver/driver.h"
#include "tools/format/pieces.h"

static bool makes_file_unreadable(const ets_diagnostic *found) {
    return is_one_of(found->code, "utf-16 lone-carriage-return");
}

const ets_diagnostic *find_load_obstacle(const loaded_map *loaded) {
    const ets_tree *tree = loaded->tree;
    const ets_diagnostic *obstacle =
        FIND_AMONG(each, tree->diagnostics, tree->diagnostic_count, makes_file_unreadable(each));
    if (obstacle) {
        return obstacle;
    }
    obstacle = FIND_AMONG(each, tree->diagnostics, tree->diagnostic_count, is_met_at_load(each));
    SCOPED_BY(driver_close) driver round = {0};
    SCOPED_BY(diagnostics_free) diagnostic_list errors = {0};
    if (obstacle && driver_open(&round, loaded, NULL, &errors)) {
        driver_start(&round);
        const ets_fault *fault = ets_vm_fault(round.vm);
        obstacle = !fault ? NULL : is_load_error(fault) ? fault->diagnostic : obstacle;
    }
    return obstacle;
}

static bool differ_only_in_white_space(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, WHITE_SPACE);
        b += strspn(b, WHITE_SPACE);
        if (*a != *b || !*a) {
            return *a == *b;
        }
    }
}

static bool have_same_tokens(const ets_token *a, const ets_token *b) {
    for (;; a++, b++) {
        bool has_lost_line_end = a->kind == ETS_TOKEN_NEWLINE && b->kind != ETS_TOKEN_NEWLINE;
        a += a->kind == ETS_TOKEN_NEWLINE;
        b += b->kind == ETS_TOKEN_NEWLINE;
        if (has_lost_line_end || a->kind != b->kind || strcmp(a->text, b->text) != 0) {
            return false;
        }
        if (a->kind == ETS_TOKEN_END) {
            return true;
        }
    }
}

/* With the same tokens, it is enough that the parts have the same sizes. */
static bool have_same_parts(const ets_tree *a, const ets_tree *b) {
    bool is_same = a->block_count == b->block_count && a->handler_count == b->handler_count &&
                   a->statement_count == b->statement_count && a->comment_count == b->comment_count;
    for (int i = 0; is_same && i < a->block_count; i++) {
        is_same = a->blocks[i].standing == b->blocks[i].standing &&
                  a->blocks[i].handler_count == b->blocks[i].handler_count;
    }
    for (int i = 0; is_same && i < a->handler_count; i++) {
        is_same = strcmp(a->handlers[i].parameters, b->handlers[i].parameters) == 0 &&
                  a->handlers[i].statement_count == b->handlers[i].statement_count;
    }
    for (int i = 0; is_same && i < a->statement_count; i++) {
        is_same = strcmp(a->statements[i].name, b->statements[i].name) == 0 &&
                  a->statements[i].argument_count == b->statements[i].argument_count;
    }
    return is_same;
}

static const ets_token *past_empty_lines(const ets_tree *tree) {
    return tree->tokens + (tree->tokens->kind == ETS_TOKEN_NEWLINE);
}

bool format_script(const ets_script *script, const ets_compile_options *language,
                   text_buffer *result) {
    const ets_tree *before = ets_script_tree(script);
    size_t start = result->length;
    add_laid_out(result, before);
    ets_script *again = NULL;
    if (ets_compile(result->bytes + start, result->length - start, language, &again) != ETS_OK) {
        return false;
    }
    const ets_tree *after = ets_script_tree(again);
    bool is_same = differ_only_in_white_space(before->text, after->text) &&
                   have_same_tokens(past_empty_lines(before), past_empty_lines(after)) &&
                   have_same_parts(before, after);
    ets_script_free(again);
    return is_same;
}
