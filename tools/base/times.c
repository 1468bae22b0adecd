/* Reads and writes times. */
#include "tools/base/times.h"

#include "etscript_analysis.h"

#include <stdio.h>

enum { SECOND = 1000, MINUTE = 60 * SECOND };

static bool is_digit(const char *at, const char *end) {
    return at < end && *at >= '0' && *at <= '9';
}

/* -1 if there is no number, or one too large for any time. */
static int64_t read_whole(const char **at, const char *end) {
    int64_t value = is_digit(*at, end) ? 0 : -1;
    for (; is_digit(*at, end); ++*at) {
        value = value * 10 + (**at - '0');
        if (value > ETS_MAX_TIME) {
            return -1;
        }
    }
    return value;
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

time_text format_exact_time(int32_t ms) {
    uint32_t time = ms < 0 ? 0 : (uint32_t)ms;
    time_text result;
    snprintf(result.text, sizeof result.text, "%u:%02u.%03u", time / MINUTE, time / SECOND % 60,
             time % SECOND);
    return result;
}

time_text format_time(int32_t ms) {
    if (ms < 0 || ms % SECOND != 0) {
        return format_exact_time(ms);
    }
    time_text result;
    snprintf(result.text, sizeof result.text, "%d:%02d", ms / MINUTE, ms / SECOND % 60);
    return result;
}
