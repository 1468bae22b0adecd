/* Every code that the program can show: the library's, then those of tool_codes.def. */
#ifndef TOOLS_OUTPUT_CODES_H
#define TOOLS_OUTPUT_CODES_H

#include "etscript_analysis.h"

/* NULL past the last. */
const ets_code_help *code_at(size_t index);

#endif
