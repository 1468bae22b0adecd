/* Tells the files that etscript wrote from those that hold somebody's work. An event log is meant
 * to be edited, so its last line has a checksum of the rest. */
#ifndef TOOLS_OUTPUT_SIGNATURE_H
#define TOOLS_OUTPUT_SIGNATURE_H

#include "tools/base/text.h"

/* Adds that line. */
void sign_event_log(text_buffer *log);

/* Whether a text is a signed event log as it was written, with any line ends. */
bool is_unedited_log(const text_buffer *text);

#endif
