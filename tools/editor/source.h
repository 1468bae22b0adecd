/* The text of an open file, and places in it. The compiler counts bytes, whereas the protocol
 * counts lines, which may also end in a lone CR, and UTF-16 units within a line. */
#ifndef TOOLS_EDITOR_SOURCE_H
#define TOOLS_EDITOR_SOURCE_H

#include "etscript_analysis.h"
#include "tools/output/json.h"

/* The end of a character that is not ASCII. Between two of these, a byte is a unit. */
typedef struct {
    size_t offset, units;
} wide_mark;

/* Empty when zeroed, and usable after the first source_change. */
typedef struct {
    text_buffer text;
    /* These cover the text before `indexed`, and are extended when a later place is asked for. */
    LIST(size_t) line_starts;
    LIST(wide_mark) marks;
    size_t indexed;
} source;

/* Puts UTF-8 text in place of a Range, or of everything if `range` is NULL. */
void source_change(source *text, const json_t *range, const char *bytes, size_t length);
void source_free(source *text);

/* A Position past the end of its line or of the text stands for that end. */
size_t source_offset(source *text, const json_t *position);

/* The line, from 0, that holds an offset; and its bytes, without the line end. */
size_t source_line(source *text, size_t offset);
ets_span source_line_span(source *text, size_t offset);
/* The same for a line from 0, or for the last if there are fewer. */
ets_span source_span_of_line(source *text, size_t line);

/* The blanks with which that line begins. */
ets_span source_indentation(source *text, size_t offset);

/* A new Range, and a new TextEdit. The edit gets the line ends that the text has. */
json_t *source_range(source *text, ets_span span);
json_t *source_edit(source *text, ets_span span, const char *replacement);

/* A new Range at the start of a line, from 0, in any file. */
json_t *range_at_line(int line);

/* A cursor just after a word is still on it. */
static inline bool span_touches(ets_span span, size_t offset) {
    return span.start <= offset && offset <= span.end;
}

#endif
