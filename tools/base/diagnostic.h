/* The one type for whatever is wrong: in a script, a map, a config, an event log or the call. A
 * function that can fail takes a list, adds the cause to it, and returns false or NULL. */
#ifndef TOOLS_BASE_DIAGNOSTIC_H
#define TOOLS_BASE_DIAGNOSTIC_H

#include "etscript_analysis.h"
#include "tools/base/string_pool.h"
#include "tools/base/text.h"

typedef struct {
    const char *file;   /* NULL for the command line */
    int line, column;   /* from 1; 0 if unknown */
    const char *source; /* the text of that line, or NULL; never a config's, which has passwords */
    size_t source_length;
    size_t width; /* the bytes to underline */
} source_place;

source_place place_in_script(const char *file, const ets_script *script, ets_span span);
/* A column of 0 stands for the whole line. It counts lines from the start of the text. */
source_place place_in_text(const char *file, const char *text, size_t length, int line, int column);

/* It borrows its text. */
typedef struct {
    ets_severity severity;
    const char *code; /* NULL for an input that cannot be used at all */
    const char *message;
    source_place place;
    const char *note; /* or NULL */
    source_place note_place;
    const char *fix; /* text to put in at `fix_place`, or NULL */
    source_place fix_place;
} diagnostic;

diagnostic locate_diagnostic(const char *file, const ets_script *script,
                             const ets_diagnostic *found);
/* "FILE:LINE: message", or as much of that as it has; to be freed. */
char *diagnostic_as_line(const diagnostic *found);
const char *severity_word(ets_severity severity);

/* It owns its diagnostics' text, and is empty when zeroed. Adding to a NULL list does nothing. */
typedef struct {
    diagnostic *items;
    size_t count, capacity;
    string_list strings;
    string_pool known; /* the place and message of each */
} diagnostic_list;

/* Adds a copy, without a note or a fix, unless the list has it already. */
void diagnostics_add(diagnostic_list *list, const diagnostic *added);
void diagnostics_add_all(diagnostic_list *list, const diagnostic_list *more);
void problem_add(diagnostic_list *list, ets_severity severity, const char *code, source_place at,
                 const char *format, ...) PRINTF_LIKE(5, 6);
/* These add that an input cannot be used, and return false. `line` may be 0. */
bool fail(diagnostic_list *errors, const char *format, ...) PRINTF_LIKE(2, 3);
bool fail_at(diagnostic_list *errors, const char *file, int line, const char *format, ...)
    PRINTF_LIKE(4, 5);
/* For a caller that goes on regardless: gives such errors a code, or makes every error a warning.
 */
void diagnostics_give_code(diagnostic_list *list, const char *code);
void diagnostics_soften(diagnostic_list *list);
void diagnostics_free(diagnostic_list *list);

#endif
