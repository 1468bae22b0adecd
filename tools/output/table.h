/* Prints text in columns. */
#ifndef TOOLS_OUTPUT_TABLE_H
#define TOOLS_OUTPUT_TABLE_H

#include "tools/base/text.h"

/* `cells` has the rows one after another. The last column is not padded, so it may be long. */
void say_table(const char *const *headings, size_t columns, const string_list *cells);

#endif
