/* Reads and writes times. */
#include "tools/base/times.h"

#include "etscript_analysis.h"

enum { SECOND = 1000, MINUTE = 60 * SECOND };

static bool is_digit(const char *at, const char *end) {
    return at < end && *at >= '0' && *at <= '9';
}

/* -1 if there is no number, or one too large for any time. */
static int64_t read_whole(const char **at, const char *end) {
    const char *next = *at;
    int64_t value = 0;
    for (; is_digit(next, end) && value <= ETS_MAX_TIME; next++) {
        value = value * 10 + (*next - '0');
    }
    bool is_number = next > *at && value <= ETS_MAX_TIME;
    *at = next;
    return is_number ? value : -1;
}

/* Up to three decimals, as thousandths. */
static int64_t read_fraction(const char **at, const char *end) {
    int64_t thousandths = 0;
    if (*at < end && **at == '.' && is_digit(*at + 1, end)) {
        ++*at;
        for (int64_t worth = 100; worth > 0 && is_digit(*at, end); worth /= 10) {
            thousandths += worth * (*(*at)++ - '0');
        }
    }
    return thousandths;
}

/* What follows the first number in 1:30, 1:30.250 or 1:01:30; or -1. */
static int64_t read_clock(int64_t whole, const char *at, const char *end) {
    for (int colons = 0; colons < 2 && at < end && *at == ':'; colons++) {
        const char *start = ++at;
        int64_t sixtieths = read_whole(&at, end);
        if (at - start != 2 || sixtieths < 0 || sixtieths >= 60) {
            return -1;
        }
        whole = whole * 60 + sixtieths;
    }
    int64_t ms = whole * SECOND + read_fraction(&at, end);
    return at == end ? ms : -1;
}

/* What follows the whole number in 90s, 1.5m or 250ms; or -1. */
static int64_t read_with_unit(int64_t whole, const char *at, const char *end) {
    if (end - at == 2 && (at[0] | ' ') == 'm' && (at[1] | ' ') == 's') {
        return whole;
    }
    int64_t thousandths = whole * 1000 + read_fraction(&at, end);
    if (end - at != 1) {
        return -1;
    }
    if (*at == 's' || *at == 'S') {
        return thousandths;
    }
    return *at == 'm' || *at == 'M' ? thousandths * 60 : -1;
}

bool parse_time(const char *text, size_t length, int32_t *ms) {
    const char *end = text + length;
    int64_t value = read_whole(&text, end);
    if (value >= 0 && text < end) {
        value = (*text == ':' ? read_clock : read_with_unit)(value, text, end);
    }
    if (value < 0 || value > ETS_MAX_TIME) {
        return false;
    }
    *ms = (int32_t)value;
    return true;
}

int32_t later_by(int32_t ms, int32_t delay) {
    return delay > ETS_MAX_TIME - ms ? ETS_MAX_TIME : ms + delay;
}

/* Writes the last `count` digits, and returns their end. */
static inline char *put_digits(char *at, uint32_t number, int count) {
    for (int i = count; i-- > 0; number /= 10) {
        at[i] = (char)('0' + number % 10);
    }
    return at + count;
}

static time_text write_time(uint32_t ms, bool is_exact) {
    time_text result = {0};
    int digits = 1;
    for (uint32_t minutes = ms / MINUTE; minutes >= 10; minutes /= 10) {
        digits++;
    }
    char *at = put_digits(result.text, ms / MINUTE, digits);
    *at = ':';
    at = put_digits(at + 1, ms / SECOND % 60, 2);
    if (is_exact) {
        *at = '.';
        put_digits(at + 1, ms % SECOND, 3);
    }
    return result;
}

time_text format_exact_time(int32_t ms) {
    return write_time(ms < 0 ? 0 : (uint32_t)ms, true);
}

time_text format_time(int32_t ms) {
    return ms < 0 || ms % SECOND != 0 ? format_exact_time(ms) : write_time((uint32_t)ms, false);
}
