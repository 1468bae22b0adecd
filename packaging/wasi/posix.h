/* What the program calls and WASI lacks. Every source file gets this header first. */
#ifndef PACKAGING_WASI_POSIX_H
#define PACKAGING_WASI_POSIX_H

#include <sys/stat.h>

#define chmod(path, mode) (void)(mode)

/* Only for a `resolved` of NULL. */
char *realpath(const char *path, char *resolved);

#endif
