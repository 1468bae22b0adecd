/* The forms in which the sink writes what it is sent. */
#ifndef TOOLS_OUTPUT_FORMS_H
#define TOOLS_OUTPUT_FORMS_H

#include "tools/driver/replay.h"
#include "tools/output/json.h"

/* Draws diagnostics in the forms that editors and build tools know from compilers. */

/* With the source line and a caret, and the lines of `count - 1` repeats that follow it. */
void print_diagnostic(FILE *stream, const diagnostic *group, size_t count);
/* FILE:LINE:COLUMN: SEVERITY: MESSAGE [CODE] */
/* Its fix in words, to be freed. */
char *describe_fix(const diagnostic *found);
void print_diagnostic_line(FILE *stream, const diagnostic *found);

/* The JSON records that several commands share. docs/commands.md lists their keys. */

/* With the `count - 1` repeats that follow it. */
json_t *diagnostic_record(const diagnostic *message, size_t count);

/* `message` is the story's sentence about the notice. NULL for a kind that has no record. */
json_t *notice_record(const ets_script *script, const ets_vm *vm, const ets_notice *notice,
                      const char *message);

/* A time limit as the user wrote it, without the digits that widening a float would add. */
json_t *minutes_record(float timelimit);

json_t *result_record(const ets_script *script, const replay_result *result);

/* SARIF 2.1.0, the form in which code hosts take the results of a static check. */
typedef struct {
    text_buffer results;  /* as JSON text: there may be too many to hold as a tree */
    string_list failures; /* about files that could not be read */
    char *file;           /* with `line`: where `columns` has the column of each byte */
    int line;
    LIST(int) columns;
} sarif_log;

void sarif_add(sarif_log *log, const diagnostic *found);
void sarif_write(const sarif_log *log, text_buffer *document);
void sarif_free(sarif_log *log);

/* Test results as JUnit XML, which CI servers read. */
typedef enum { TEST_PASSED, TEST_FAILED, TEST_UNUSABLE } test_outcome;

/* Empty when zeroed. */
typedef struct {
    text_buffer cases;
    int counts[TEST_UNUSABLE + 1];
} junit_report;

/* `details` has a line for each failure. */
void junit_add(junit_report *report, const char *file, const char *title, double seconds,
               test_outcome outcome, const char *details);

void junit_write(const junit_report *report, text_buffer *xml);
/* Whether a text is what junit_write makes. */
bool is_own_junit(const text_buffer *text);

#endif
