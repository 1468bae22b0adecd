/* The lines of a text file as people really save it: with or without a byte order mark, and with
 * LF, CRLF or CR at the ends. */
#ifndef TOOLS_BASE_LINES_H
#define TOOLS_BASE_LINES_H

#include "tools/base/diagnostic.h"

typedef struct {
    const char *next, *end;
    const char *line_feed, *carriage_return; /* the next of each, or `end` */
    int number;                              /* of the line last returned, from 1 */
    text_buffer line;
} line_reader;

/* Borrows `bytes`. Refuses UTF-16, and anything else with a NUL in it, calling the file `name`. */
bool lines_open(line_reader *reader, const char *name, const char *bytes, size_t length,
                diagnostic_list *errors);

/* The next line without its end, or NULL after the last. The caller may change it, until the next
 * call. */
char *lines_next(line_reader *reader);

/* The same without a copy, and so without a NUL at its end. */
const char *lines_next_in_place(line_reader *reader, size_t *length);

/* Safe after a failed lines_open too. */
void lines_close(line_reader *reader);

/* The line end, LF or CRLF, that most lines of a text have. */
const char *line_end_of(const char *text);

/* The length of the UTF-8 byte order mark at the start: 3, or 0 if there is none. */
size_t byte_order_mark_length(const char *bytes, size_t length);

/* Whether the bytes start as UTF-16 does, with or without a byte order mark. */
bool is_utf16(const char *bytes, size_t length);
bool fail_as_utf16(diagnostic_list *errors, const char *name);

#endif
