/* More questions about folders than file.h has. Like folder_find, they do not read a large folder
 * again each time. */
#ifndef TOOLS_FILES_FOLDER_H
#define TOOLS_FILES_FOLDER_H

#include "tools/files/file.h"

/* Whether each part of `name`, which exists in `folder`, has the letter case that it has on disk.
 * Only on some systems does that follow from its existence. */
bool folder_spells(const char *folder, const char *name);

/* Whether the name of anything directly in `folder`, which may be NULL, ends in `suffix`. */
bool folder_holds(const char *folder, const char *suffix);

/* A text, to be freed, that is the same for all paths to one name of a file. */
char *file_identity(const char *path);

#endif
