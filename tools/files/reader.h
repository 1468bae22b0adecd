/* Reads a file, wherever it is: on disk, in memory, in a package, or on standard input. */
#ifndef TOOLS_FILES_READER_H
#define TOOLS_FILES_READER_H

#include "tools/files/pk3.h"

/* No file in a zip that unpacks to more is read, even a piece at a time. */
#define MAX_PK3_ENTRY_BYTES MEGABYTES(512)
#define UNKNOWN_SIZE UINT64_MAX

/* For a plain path, or "-" for standard input, it is `{path, path}`. */
typedef struct {
    const char *name;    /* as the game would ask for it, such as "maps/oasis.bsp" */
    const char *label;   /* its path, or such as "supply.pk3:maps/supply.script" */
    const pk3_file *pk3; /* or NULL */
    const pk3_entry *entry;
} found_file;

/* These read a whole file, and refuse one of over `limit` bytes. The caller frees
 * `contents->bytes`, which ends in an extra NUL, and is NULL after a failure. */
bool read_found_file(const found_file *file, size_t limit, text_buffer *contents,
                     diagnostic_list *errors);
bool file_read(const char *path, size_t limit, text_buffer *contents, diagnostic_list *errors);
bool is_empty_file(const found_file *file);
/* The path of the file itself, or of its package. */
const char *path_on_disk(const found_file *file);

/* For a file that may be too large to hold. */
typedef struct {
    const char *name; /* for messages */
    uint64_t size, position;
    FILE *stream; /* It has one of these three. */
    const char *held;
    struct zip_reader *packed;
} file_reader;

/* It refuses a file that is known to have over `limit` bytes. */
bool reader_open(file_reader *self, const found_file *file, size_t limit, diagnostic_list *errors);
/* Returns fewer than `count` only at the end, or after a fault. */
size_t reader_take(file_reader *self, char *bytes, size_t count);
/* Goes on to a position, or to the end if that comes first. */
void reader_skip_to(file_reader *self, uint64_t position);
/* Fails if anything could not be read. */
bool reader_close(file_reader *self, diagnostic_list *errors);

#endif
