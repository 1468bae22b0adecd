/* The long form of codes, actions and events: as text for `explain`, or as Markdown for the pages
 * in docs/reference. */
#ifndef TOOLS_OUTPUT_REFERENCE_H
#define TOOLS_OUTPUT_REFERENCE_H

#include "etscript_analysis.h"
#include "tools/base/text.h"

typedef struct {
    text_buffer text;
    bool markdown;
} page;

void describe_code(page *out, const ets_code_help *code);
void describe_action(page *out, const ets_action *action);
void describe_event(page *out, const ets_event *event);

/* A whole page in Markdown: "diagnostics", "actions" or "events". False for any other name. */
bool write_reference(text_buffer *text, const char *name);

/* Every code that the program can show: the library's, then those of tool_codes.def. */

/* NULL past the last. */
const ets_code_help *code_at(size_t index);

#endif
