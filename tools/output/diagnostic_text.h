/* Draws diagnostics in the forms that editors and build tools know from compilers. */
#ifndef TOOLS_OUTPUT_DIAGNOSTIC_TEXT_H
#define TOOLS_OUTPUT_DIAGNOSTIC_TEXT_H

#include <stdio.h>

#include "tools/base/diagnostic.h"

/* With the source line and a caret, and the lines of `count - 1` repeats that follow it. */
void print_diagnostic(FILE *stream, const diagnostic *group, size_t count);
/* FILE:LINE:COLUMN: SEVERITY: MESSAGE [CODE] */
void print_diagnostic_line(FILE *stream, const diagnostic *found);

#endif
