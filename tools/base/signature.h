/* Tells what etscript wrote from somebody's work, by a comment line that has a checksum of the text
 * above it. Line ends and a byte order mark do not count, as Git and editors change those. */
#ifndef TOOLS_BASE_SIGNATURE_H
#define TOOLS_BASE_SIGNATURE_H

#include "tools/base/text.h"

/* For a file with `#` comments that is replaced as a whole, such as an event log. */
void sign_whole_text(text_buffer *text);
bool is_signed_and_unedited(const text_buffer *text);

/* For a file in which the lines below the stamp are the user's. `mark` starts a comment. */
void add_stamp(text_buffer *text, const char *mark);

typedef struct {
    int line;         /* of the stamp; 0 if there is none */
    bool is_intact;   /* nothing down to there has been edited */
    size_t own_start; /* of what follows it; the text's length if there is none */
} found_stamp;

found_stamp find_stamp(const text_buffer *text, const char *mark);

#endif
