/* Texts with blanks to fill in, such as "The <Team> win". */
#ifndef TOOLS_BASE_BLANKS_H
#define TOOLS_BASE_BLANKS_H

#include "tools/base/text.h"

/* Adds what stands for the words between `<` and `>`. It fails, and adds nothing, if it does not
 * know them. */
typedef bool blank_filler(void *user, const char *blank, text_buffer *text);

/* What is filled in is not searched again, and what is not known stays as it is. */
void fill_blanks(text_buffer *text, const char *pattern, blank_filler *fill, void *user);

/* A thing's name for players, where "the" is put before it: blanks in place of `_`, and no "the"
 * of its own. To be freed. */
char *title_from(const char *name);

#endif
