/* A checkout without Git LFS has a few lines of text in place of each large file. */
#ifndef TOOLS_FILES_LFS_H
#define TOOLS_FILES_LFS_H

#include "tools/files/reader.h"

/* Fails if a file on disk is only such a pointer. */
bool require_fetched(const char *path, diagnostic_list *errors);

#endif
