/* Sends what a comparison has come to: as text, Markdown, records, or pages of a report. */
#ifndef TOOLS_OUTPUT_COMPARISON_TEXT_H
#define TOOLS_OUTPUT_COMPARISON_TEXT_H

#include "tools/diff/comparison.h"

/* `name` is NULL, or that of the map if it is one of many. */
void send_comparison(const comparison *self, const loaded_map *const loaded[SIDES],
                     const char *name);
/* For a map of two folders that only one of them has. */
void send_lone_map(side of, const char *name, const char *script);
/* `cells` has a map's name and its verdict, in turn. */
void send_comparison_of_folders(const string_list *cells, comparison_verdict result);

/* Adds a case for each round that shows a difference. It holds for the new version. */
void add_examples_as_cases(const comparison *self, text_buffer *cases);

#endif
