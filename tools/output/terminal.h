/* Everything that the program prints goes through here, so that users' text cannot control the
 * terminal, and so that output which cannot be written ends the program with status 2. */
#ifndef TOOLS_OUTPUT_TERMINAL_H
#define TOOLS_OUTPUT_TERMINAL_H

#include "tools/base/utf8.h"

/* main() calls this first. It puts the standard streams in binary mode and the console in UTF-8. */
void terminal_start(void);

/* main() returns this: `status`, or 2 with a message if the output could not be written. */
int terminal_finish(int status);

bool is_terminal(FILE *stream);
/* True for a terminal, unless NO_COLOR is set or the terminal is dumb. */
bool uses_colour(FILE *stream);

typedef enum {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_DIM,
    STYLE_RED,
    STYLE_GREEN,
    STYLE_YELLOW,

    STYLE_CYAN,
} text_style;

/* Like fprintf, and safe with any bytes in the arguments: they come out as UTF-8, with control
 * characters other than tabs and line feeds spelt out. The style shows only on a terminal that
 * is not dumb, and not with NO_COLOR set. */
void print(FILE *stream, const char *format, ...) PRINTF_LIKE(2, 3);
void print_styled(FILE *stream, text_style style, const char *format, ...) PRINTF_LIKE(3, 4);
void print_bytes(FILE *stream, text_style style, const char *bytes, size_t length);

/* Writes bytes unchanged, for formats that have their own escapes. */
void print_raw(FILE *stream, const char *bytes, size_t length);

/* A line on standard error, which must be a terminal. Any other printing clears it. */
void show_progress(const char *line);

#endif
