/* Paths as text: nothing here touches the disk. On Windows `\` separates too, and drives count. */
#ifndef TOOLS_BASE_PATH_H
#define TOOLS_BASE_PATH_H

#include <stdbool.h>

#ifdef _WIN32
#define ON_WINDOWS true
#else
#define ON_WINDOWS false
#endif

bool path_is_absolute(const char *path);

/* These point into `path`. For "maps/oasis.script": "oasis.script" and ".script" (or ""). */
const char *path_basename(const char *path);
const char *path_extension(const char *path);

/* The rest return a new string, to be freed with free(). */

/* For "maps/oasis.script": "maps" (or "." for a bare name), and "oasis". */
char *path_dirname(const char *path);
char *path_stem(const char *path);

/* `name` inside `folder`; just `name` if that is absolute or the folder is "" or ".". */
char *path_join(const char *folder, const char *name);

/* Where a path that is written inside `file` leads: it is relative to that file's folder (the
 * working directory for "-"), and may use `\` on any system, as files travel between them. */
char *path_beside(const char *file, const char *written);

/* Puts `/` in place of each `\`. */
void use_forward_slashes(char *path);

#endif
