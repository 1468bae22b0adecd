#include "tools/base/text.h"

/* Room for so many more bytes and a NUL. Returns their place. */
static char *make_room(text_buffer *text, size_t length) {
    enum { FIRST_ROOM = 48 }; /* most texts are a few words, added one by one */
    size_t needed = text->length + length + 1;
    if (needed > text->capacity) {
        text->bytes =
            enlarge(text->bytes, &text->capacity, needed > FIRST_ROOM ? needed : FIRST_ROOM, 1);
    }
    return text->bytes + text->length;
}

void text_add_bytes(text_buffer *text, const char *bytes, size_t length) {
    char *place = make_room(text, length);
    text->length += length;
    if (length > 0) {
        memcpy(place, bytes, length);
    }
    place[length] = '\0';
}

void text_add_number(text_buffer *text, int64_t number) {
    char digits[sizeof "-9223372036854775808"];
    char *first = digits + sizeof digits;
    uint64_t rest = number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
    do {
        *--first = (char)('0' + rest % 10);
    } while (rest /= 10);
    if (number < 0) {
        *--first = '-';
    }
    text_add_bytes(text, first, (size_t)(digits + sizeof digits - first));
}

static void add_by_library(text_buffer *text, const char *format, va_list arguments) {
    enum { USUAL_LENGTH = 32 };
    va_list again;
    va_copy(again, arguments);
    char *place = make_room(text, USUAL_LENGTH);
    int length = vsnprintf(place, text->capacity - text->length, format, arguments);
    if (length < 0) {
        out_of_memory();
    }
    if (text->length + length >= text->capacity) {
        vsnprintf(make_room(text, length), (size_t)length + 1, format, again);
    }
    va_end(again);
    text->length += length;
}

/* Most formats have only %s and %d, for which the C library's machinery is many times too slow. */
void text_vprintf(text_buffer *text, const char *format, va_list arguments) {
    const char *mark = strchr(format, '%');
    for (; mark && (mark[1] == 's' || mark[1] == 'd'); mark = strchr(format = mark + 2, '%')) {
        if (mark > format) {
            text_add_bytes(text, format, (size_t)(mark - format));
        }
        if (mark[1] == 'd') {
            text_add_number(text, va_arg(arguments, int));
        } else {
            const char *string = va_arg(arguments, const char *);
            text_add(text, string ? string : "(null)");
        }
    }
    if (mark) {
        add_by_library(text, format, arguments);
    } else {
        text_add(text, format);
    }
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
