/* Test results as JUnit XML, which CI servers read. */
#ifndef TOOLS_OUTPUT_JUNIT_H
#define TOOLS_OUTPUT_JUNIT_H

#include "tools/base/text.h"

typedef enum { TEST_PASSED, TEST_FAILED, TEST_UNUSABLE } test_outcome;

/* Empty when zeroed. */
typedef struct {
    text_buffer cases;
    int counts[TEST_UNUSABLE + 1];
} junit_report;

/* `details` has a line for each failure. */
void junit_add(junit_report *report, const char *file, int line, const char *title,
               test_outcome outcome, const char *details);

void junit_write(const junit_report *report, text_buffer *xml);

#endif
