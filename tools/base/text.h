/* Text that grows, and small helpers for strings. */
#ifndef TOOLS_BASE_TEXT_H
#define TOOLS_BASE_TEXT_H

#include "tools/base/memory.h"
#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

#ifdef __MINGW32__
#define PRINTF_LIKE(format_at, first) \
    __attribute__((format(__MINGW_PRINTF_FORMAT, format_at, first)))
#else
#define PRINTF_LIKE(format_at, first) __attribute__((format(printf, format_at, first)))
#endif

/* Empty when zeroed. Once anything has been added, `bytes` ends in a NUL. */
typedef struct {
    char *bytes;
    size_t length, capacity;
} text_buffer;

void text_add_bytes(text_buffer *text, const char *bytes, size_t length);

static inline void text_add(text_buffer *text, const char *string) {
    text_add_bytes(text, string, strlen(string));
}

/* Empties it, keeps its memory, and returns it. */
static inline text_buffer *text_clear(text_buffer *text) {
    text->bytes = reserve(text->bytes, &text->capacity, 1, 1);
    text->bytes[text->length = 0] = '\0';
    return text;
}

void text_add_number(text_buffer *text, int64_t number);
void text_printf(text_buffer *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_vprintf(text_buffer *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* text_vprintf, in a function whose parameters end in `format, ...`. */
#define TEXT_ADD_FORMATTED(text, format)       \
    do {                                       \
        va_list arguments;                     \
        va_start(arguments, format);           \
        text_vprintf(text, format, arguments); \
        va_end(arguments);                     \
    } while (0)
/* The text after its first line. */
const char *next_line(const char *line);
/* Puts a blank in place of each line end from `start` on. */
void text_join_lines(text_buffer *text, size_t start);

/* Adds the words and a line end, in lines of at most `width` bytes. Each line but the first starts
 * with `margin`; the first is taken to have as much before it already. */
void text_add_wrapped(text_buffer *text, const char *words, const char *margin, size_t width);

/* Hands the string over, to be freed with free(), and leaves the buffer empty. Never NULL. */
char *text_take(text_buffer *text);

/* A new string, to be freed with free(). */
char *format_text(const char *format, ...) PRINTF_LIKE(1, 2);

/* A quick test that tells most names apart. */
static inline bool may_begin_alike(const char *a, const char *b) {
    return ((*a ^ *b) & ~('a' - 'A')) == 0;
}

/* These ignore ASCII case, as the game does. NULL equals nothing. */
static inline bool same_name(const char *a, const char *b) {
    return a && b && may_begin_alike(a, b) && strcasecmp(a, b) == 0;
}

static inline bool has_prefix(const char *text, const char *prefix) {
    return text && (!*prefix || (may_begin_alike(text, prefix) &&
                                 strncasecmp(text, prefix, strlen(prefix)) == 0));
}

bool has_suffix(const char *text, const char *suffix);
/* `choices` has blanks between them, as in ".cfg .config". */
bool is_one_of(const char *word, const char *choices);
bool ends_in_one_of(const char *text, const char *choices);

/* For qsort and bsearch on an array of strings. It ignores ASCII case too. */
int order_by_name(const void *a, const void *b);

/* It owns its strings. string_list_keep takes one over, and returns it. */
typedef LIST(char *) string_list;
const char *string_list_keep(string_list *list, char *text);
void string_list_free(string_list *list);

#endif
