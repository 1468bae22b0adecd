/* Users' bytes on their way in, as lines, and on their way out, to a terminal or into JSON. */
#include "tests/tools/scratch.h"
#include "tools/base/lines.h"
#include "tools/output/json.h"
#include "tools/output/terminal.h"

#define BYTES(literal) literal, sizeof(literal) - 1

/* The lines as "1[first]2[second]", or the error. */
static char *lines_of(const char *bytes, size_t length) {
    line_reader reader;
    if (!lines_open(&reader, "a.events", bytes, length, &errors)) {
        return take_error();
    }
    text_buffer text = {0};
    for (const char *line; (line = lines_next(&reader));) {
        text_printf(&text, "%d[%s]", reader.number, line);
    }
    lines_close(&reader);
    return text_take(&text);
}

static char *printed(const char *bytes, size_t length) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    print_bytes(stream, STYLE_RED, bytes, length);
    fclose(stream);
    return text;
}

static char *as_json(const char *bytes, size_t length) {
    text_buffer text = {0};
    text_add_json(&text, json_bytes(bytes, length));
    return text_take(&text);
}

static void every_kind_of_line_end_gives_the_same_lines(void **state) {
    (void)state;
    assert_text(lines_of(BYTES("a\n\nb\n")), "1[a]2[]3[b]");
    assert_text(lines_of(BYTES("\xEF\xBB\xBF"
                               "a\r\n\r\nb")),
                "1[a]2[]3[b]");
    assert_text(lines_of(BYTES("a\r\rb\r")), "1[a]2[]3[b]");
    assert_text(lines_of(BYTES("")), "");
}

static void what_is_not_text_is_refused_with_the_cause(void **state) {
    (void)state;
    const char *utf16 = "a.events:1: this file is saved as UTF-16";
    assert_starts(lines_of(BYTES("\xFF\xFEx\0")), utf16);
    assert_starts(lines_of(BYTES("\xFE\xFF\0x")), utf16);
    assert_starts(lines_of(BYTES("x\0y\0")), utf16);
    assert_starts(lines_of(BYTES("one\r\ntwo\0")), "a.events:2: this is not a text file");
}

static void control_characters_are_spelt_out(void **state) {
    (void)state;
    assert_text(printed(BYTES("\033[2J\r\a\0\x7F\tok\n")), "\\x1b[2J\\x0d\\x07\\x00\\x7f\tok\n");
    assert_text(printed(BYTES("\x9B \xC2\x9B")), "\\x9b \\x9b");
    assert_int_equal(printable_width(BYTES("é\033")), 5);
    assert_text(as_json(BYTES("\033\x7F\x9B\"")), "\"\\u001B\\u007F\\u009B\\\"\"");
}

static void latin1_and_utf8_both_show_their_letters(void **state) {
    (void)state;
    assert_text(printed(BYTES("Br\xFCke, Brüke, 橋 🌉")), "Brüke, Brüke, 橋 🌉");
    assert_text(as_json(BYTES("\xFC ü")), "\"\\u00FC \\u00FC\"");
}

/* Jansson is the judge of what is valid UTF-8. */
static void any_bytes_come_out_as_valid_text(void **state) {
    (void)state;
    static const char awkward[] = "\0\033a\x80\x8F\x90\x9F\xA0\xBF\xC0\xC2\xE0\xED\xF0\xF4\xFF";
    uint32_t seed = 1;
    for (int round = 0; round < 20000; round++) {
        char bytes[5];
        for (size_t i = 0; i < sizeof bytes; i++) {
            seed = seed * 1664525 + 1013904223;
            bytes[i] = awkward[seed >> 28];
        }
        char *shown = printed(bytes, sizeof bytes);
        json_t *checked = json_string(shown);
        assert_non_null(checked);
        assert_null(strchr(shown, '\033'));
        json_decref(checked);
        free(shown);

        char *json = as_json(bytes, sizeof bytes);
        checked = json_loads(json, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
        assert_true(json_is_string(checked));
        json_decref(checked);
        free(json);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_line_end_gives_the_same_lines),
        cmocka_unit_test(what_is_not_text_is_refused_with_the_cause),
        cmocka_unit_test(control_characters_are_spelt_out),
        cmocka_unit_test(latin1_and_utf8_both_show_their_letters),
        cmocka_unit_test(any_bytes_come_out_as_valid_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
