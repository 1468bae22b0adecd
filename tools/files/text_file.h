/* Files that people save for etscript itself. Windows PowerShell's `>` and Notepad's "Unicode"
 * write UTF-16 with a byte order mark, which is read as UTF-8. Any other bytes are left as they
 * are. The game's own files do not come this way, as the game decodes nothing. */
#ifndef TOOLS_FILES_TEXT_FILE_H
#define TOOLS_FILES_TEXT_FILE_H

#include "tools/files/reader.h"

/* As file_read. */
bool file_read_text(const char *path, size_t limit, text_buffer *contents, diagnostic_list *errors);

/* For a file that may be too large to hold. Open and close `file`; the rest starts zeroed. */
typedef struct {
    file_reader file;
    char mark[2]; /* the first bytes */
} text_reader;

/* Puts the next piece, of about `count` bytes, in place of `piece`. It is empty at the end. */
void text_reader_take(text_reader *self, text_buffer *piece, size_t count);

#endif
