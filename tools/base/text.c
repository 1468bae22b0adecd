#include "tools/base/text.h"

#include <strings.h>

text_buffer *text_clear(text_buffer *text) {
    text->length = 0;
    text_add(text, "");
    return text;
}

void text_add(text_buffer *text, const char *string) {
    text_add_bytes(text, string, strlen(string));
}

void text_add_bytes(text_buffer *text, const char *bytes, size_t length) {
    text->bytes = reserve(text->bytes, &text->capacity, text->length + length + 1, 1);
    if (length > 0) {
        memcpy(text->bytes + text->length, bytes, length);
    }
    text->length += length;
    text->bytes[text->length] = '\0';
}

void text_vprintf(text_buffer *text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length < 0) {
        out_of_memory();
    }
    text->bytes = reserve(text->bytes, &text->capacity, text->length + length + 1, 1);
    vsnprintf(text->bytes + text->length, (size_t)length + 1, format, arguments);
    text->length += length;
}

void text_printf(text_buffer *text, const char *format, ...) {
    TEXT_ADD_FORMATTED(text, format);
}

void text_add_wrapped(text_buffer *text, const char *words, const char *margin, size_t width) {
    size_t indent = strlen(margin);
    for (size_t column = indent; *words; words += strspn(words, " ")) {
        size_t length = strcspn(words, " ");
        if (column > indent && column + 1 + length > width) {
            text_printf(text, "\n%s", margin);
            column = indent;
        }
        text_printf(text, "%s%.*s", column > indent ? " " : "", (int)length, words);
        column += length + (column > indent);
        words += length;
    }
    text_add(text, "\n");
}

char *text_take(text_buffer *text) {
    char *string = text->bytes ? text->bytes : copy_text("");
    *text = (text_buffer){0};
    return string;
}

char *format_text(const char *format, ...) {
    text_buffer text = {0};
    TEXT_ADD_FORMATTED(&text, format);
    return text_take(&text);
}

bool same_name(const char *a, const char *b) {
    return a && b && strcasecmp(a, b) == 0;
}

bool has_prefix(const char *text, const char *prefix) {
    return text && strncasecmp(text, prefix, strlen(prefix)) == 0;
}

bool has_suffix(const char *text, const char *suffix) {
    return text && strlen(text) >= strlen(suffix) &&
           same_name(text + strlen(text) - strlen(suffix), suffix);
}

static bool fits_one_of(const char *text, const char *choices, bool as_ending) {
    for (size_t length = text ? strlen(text) : 0; text && *choices;) {
        size_t size = strcspn(choices, " ");
        if ((as_ending ? length >= size : length == size) &&
            strncasecmp(text + length - size, choices, size) == 0) {
            return true;
        }
        choices += size + (choices[size] == ' ');
    }
    return false;
}

bool is_one_of(const char *word, const char *choices) {
    return fits_one_of(word, choices, false);
}

bool ends_in_one_of(const char *text, const char *choices) {
    return fits_one_of(text, choices, true);
}

int order_by_name(const void *a, const void *b) {
    return strcasecmp(*(const char *const *)a, *(const char *const *)b);
}

void text_join_lines(text_buffer *text, size_t start) {
    for (size_t i = start; i < text->length; i++) {
        if (text->bytes[i] == '\n' || text->bytes[i] == '\r') {
            text->bytes[i] = ' ';
        }
    }
}

const char *next_line(const char *line) {
    size_t length = strcspn(line, "\n");
    return line + length + (line[length] == '\n');
}

const char *string_list_keep(string_list *list, char *text) {
    return LIST_ADD(*list, text);
}

void string_list_free(string_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i]);
    }
    free(list->items);
    *list = (string_list){0};
}
