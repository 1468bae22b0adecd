/* Prints the lines of a story. A line, or a few in turn, that come again and again are counted. */
#ifndef TOOLS_OUTPUT_FOLDING_H
#define TOOLS_OUTPUT_FOLDING_H

#include "tools/output/terminal.h"

enum { LONGEST_CYCLE = 12, RING_SIZE = 16 /* a power of two, to spare a division */ };

typedef struct {
    int32_t ms, clock_ms;
    char mark;
    text_style style;
    int indent;
    text_buffer text;
} story_row;

/* Start with all but the first two zeroed. */
typedef struct {
    bool has_two_clocks, folds;
    story_row shown[RING_SIZE]; /* a ring of the last rows */
    size_t shown_count;
    story_row held[RING_SIZE]; /* a repeat of the last `period` of those, as far as it has come */
    size_t period, held_count;
    int repeats;
    int32_t last_repeat_ms;
    text_buffer piece; /* of the line that is being shown */
} row_folder;

/* It takes the row's text, and leaves it another buffer. */
void fold_row(row_folder *self, story_row *row);
/* Counts one more repeat of the last row. Fails if that is not what is being counted. */
bool fold_same_row(row_folder *self, int32_t ms);
/* Prints all that is held back. */
void fold_no_further(row_folder *self);
void row_folder_free(row_folder *self);

#endif
