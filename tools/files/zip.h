/* Zip files, read with minizip as the game reads them, so that both take and refuse the same ones.
 * No file stays open between reads: a server may have more packages than a program may open. */
#ifndef TOOLS_FILES_ZIP_H
#define TOOLS_FILES_ZIP_H

#include "tools/files/pk3.h"

/* Adds the entries of the file `pk3->path`, as they are stored. */
bool zip_list(pk3_file *pk3, diagnostic_list *errors);

typedef struct zip_reader zip_reader;

/* `label` names the entry in messages. */
zip_reader *zip_reader_open(const pk3_file *pk3, const pk3_entry *entry, const char *label,
                            diagnostic_list *errors);
/* Returns fewer than `count` only at the end, or after a fault. */
size_t zip_reader_take(zip_reader *self, char *bytes, size_t count);
/* After a reading to the end, it returns what is wrong with the entry, or NULL. */
const char *zip_reader_close(zip_reader *self);

#endif
