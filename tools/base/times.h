/* Times as people write them: MS, [H:]M:SS[.mmm], 90s or 2m. */
#ifndef TOOLS_BASE_TIMES_H
#define TOOLS_BASE_TIMES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* For messages. */
#define TIME_FORMS "1:30, 1:30.250, 90s, 2m or 90000 (milliseconds)"

/* Fails if the text is no time, or is past ETS_MAX_TIME. */
bool parse_time(const char *text, size_t length, int32_t *ms);

/* `delay` after `ms`, but not past ETS_MAX_TIME. */
int32_t later_by(int32_t ms, int32_t delay);

/* A value, so that `format_time(ms).text` can stand among a call's arguments. */
typedef struct {
    char text[16];
} time_text;

/* M:SS, with .mmm unless that is .000 */
time_text format_time(int32_t ms);
/* Always M:SS.mmm, for columns. */
time_text format_exact_time(int32_t ms);

#endif
