/* Users' bytes as characters. The game has no encoding, so its files come in UTF-8 and in Latin-1:
 * whatever is valid UTF-8 is read as that, and any other byte as Latin-1. */
#ifndef TOOLS_BASE_UTF8_H
#define TOOLS_BASE_UTF8_H

#include "tools/base/text.h"

/* Reads the character at the start of `bytes`, and returns how many it takes. `length` is not 0. */
size_t utf8_decode(const char *bytes, size_t length, uint32_t *character);

/* As same_name, but one may be in UTF-8 and the other in Latin-1. */
bool same_characters(const char *a, const char *b);

/* Adds the bytes as valid UTF-8. */
void text_add_utf8(text_buffer *text, const char *bytes, size_t length);

/* Likewise, but every control character other than a tab is spelt out, as in "\x1b". */
void text_add_printable(text_buffer *text, const char *bytes, size_t length);

/* How many characters text_add_printable makes of the bytes, for lining up columns. */
size_t printable_width(const char *bytes, size_t length);

bool is_ascii(const char *bytes, size_t length);
/* How many bytes from the start are printable ASCII. */
size_t plain_length(const char *bytes, size_t length);

#endif
