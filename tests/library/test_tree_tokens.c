/* The tree keeps all that a formatter needs to print a script again. */
#include "random_round.h"
#include "small_host.h"

#include <string.h>

static const ets_tree *compile(ets_script **script, const char *text, size_t length) {
    assert_int_equal(ets_compile(text, length, NULL, script), ETS_OK);
    return ets_script_tree(*script);
}

static void assert_written(const ets_tree *tree, ets_span span, const char *text) {
    assert_int_equal(span.end - span.start, strlen(text));
    assert_memory_equal(tree->text + span.start, text, strlen(text));
}

static void tokens_and_comments_keep_their_places(void **state) {
    (void)state;
    static const char text[] = "gate /* a\n**/ {// b\n\n // c\r\n\"x \\\"y\\\"\" \"\" } /*/";
    static const struct {
        ets_token_kind kind;
        const char *written, *read;
    } tokens[] = {
        {ETS_TOKEN_WORD, "gate", "gate"},
        {ETS_TOKEN_OPEN, "{//", "{//"},
        {ETS_TOKEN_WORD, "b", "b"},
        {ETS_TOKEN_NEWLINE, "", ""},
        {ETS_TOKEN_WORD, "\"x \\\"y\\\"\"", "x \"y\""},
        {ETS_TOKEN_EMPTY, "\"\"", ""},
        {ETS_TOKEN_CLOSE, "}", "}"},
        {ETS_TOKEN_NEWLINE, "", ""},
        {ETS_TOKEN_END, "", ""},
    };
    ets_script *script = NULL;
    const ets_tree *tree = compile(&script, text, sizeof text - 1);
    assert_int_equal(tree->token_count, sizeof tokens / sizeof *tokens);
    for (int i = 0; i < tree->token_count; i++) {
        assert_int_equal(tree->tokens[i].kind, tokens[i].kind);
        assert_written(tree, tree->tokens[i].span, tokens[i].written);
        assert_string_equal(tree->tokens[i].text, tokens[i].read);
        assert_int_equal(tree->tokens[i].is_quoted, *tokens[i].written == '"');
    }
    assert_int_equal(tree->comment_count, 3);
    assert_written(tree, tree->comments[0], "/* a\n**/");
    assert_written(tree, tree->comments[1], "// c\r");
    assert_written(tree, tree->comments[2], "/*/");
    ets_script_free(script);
}

/* Takes the tokens and comments in the order of the text. They must not overlap. */
static void assert_only_white_space_is_left(const ets_tree *tree) {
    uint32_t at = 0;
    for (int token = 0, comment = 0; token < tree->token_count;) {
        bool is_comment = comment < tree->comment_count &&
                          tree->comments[comment].start < tree->tokens[token].span.start;
        ets_span span = is_comment ? tree->comments[comment++] : tree->tokens[token++].span;
        assert_in_range(span.start, at, span.end);
        for (; at < span.start; at++) {
            assert_true((signed char)tree->text[at] <= ' ');
        }
        assert_true(!is_comment || (tree->text[at] == '/' && strchr("/*", tree->text[at + 1])));
        at = span.end;
    }
    assert_int_equal(at, tree->length);
}

static void tokens_comments_and_white_space_cover_any_text(void **state) {
    (void)state;
    static const char *const pieces[] = {"gate", "spawn", "set", " ",  " ",  "\t",
                                         "\n",   "\r",    "{",   "}",  "/",  "*",
                                         "//",   "/*",    "*/",  "\"", "\\", "\xe9"};
    dice with = {1};
    for (int round = 0; round < 20000; round++) {
        char text[200];
        size_t length = 0;
        for (int left = roll(&with, 30); left > 0; left--) {
            for (const char *piece = pieces[roll(&with, sizeof pieces / sizeof *pieces)]; *piece;
                 piece++) {
                text[length++] = *piece;
            }
        }
        ets_script *script = NULL;
        assert_only_white_space_is_left(compile(&script, text, length));
        ets_script_free(script);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tokens_and_comments_keep_their_places),
        cmocka_unit_test(tokens_comments_and_white_space_cover_any_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
