#include "vm/format/numbers.h"

#include <locale.h>
#include <stdlib.h>

static const char *skip_blanks(const char *text) {
    while (*text == ' ' || (*text >= '\t' && *text <= '\r')) {
        text++;
    }
    return text;
}

static bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

/* Nearly every number is a few digits alone, which mean the same to all readers. Else ETS_NONE. */
static inline int32_t small_number(const char *text) {
    enum { LARGEST = 1000000 };
    int32_t number = 0;
    for (; is_digit(*text) && number < LARGEST; text++) {
        number = number * 10 + (*text - '0');
    }
    return *text ? ETS_NONE : number;
}

int32_t ets_integer_in(ets_dialect dialect, const char *text) {
    int32_t small = small_number(text);
    if (small != ETS_NONE) {
        return small;
    }
    text = skip_blanks(text);
    bool negative = *text == '-';
    text += negative || *text == '+';
    uint64_t limit = (dialect == ETS_LEGACY ? (uint64_t)INT64_MAX : (uint64_t)INT32_MAX) + negative;
    uint64_t size = 0;
    for (; is_digit(*text); text++) {
        size = size > INT64_MAX / 10 ? limit : size * 10 + (uint64_t)(*text - '0');
        size = size > limit ? limit : size;
    }
    return (int32_t)(uint32_t)(negative ? 0 - size : size);
}

int32_t ets_integer_of(const char *text) {
    return text ? ets_integer_in(ETS_LEGACY, text) : 0;
}

/* Reads one real and moves past it. A host's locale may want a decimal comma; scripts do not. */
static float read_real(const char **text) {
    const char *start = skip_blanks(*text);
    char point = *localeconv()->decimal_point;
    char number[64];
    size_t length = 0;
    for (; length < sizeof number - 1 && start[length] > ' ' && start[length] != ','; length++) {
        number[length] = (char)(start[length] == '.' ? point : start[length]);
    }
    number[length] = '\0';
    char *end = NULL;
    float real = (float)strtod(number, &end);
    *text = start + (end - number);
    return real;
}

float ets_real_of(const char *text) {
    int32_t small = text ? small_number(text) : 0;
    return small != ETS_NONE ? (float)small : read_real(&text);
}

void ets_vector_of(const char *text, float vector[3]) {
    for (int axis = 0; axis < 3; axis++) {
        vector[axis] = read_real(&text);
    }
}

int32_t ets_truncate(float real) {
    return real >= -2147483648.0F && real < 2147483648.0F ? (int32_t)real : INT32_MIN;
}
