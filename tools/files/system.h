/* What lies under the other files of this folder: memory, and the calls that differ on Windows.
 * A failure sets errno. */
#ifndef TOOLS_FILES_SYSTEM_H
#define TOOLS_FILES_SYSTEM_H

#include "tools/files/file.h"

/* The full path of something that exists, through any links, to be freed; or NULL. */
char *system_resolve(const char *path);

/* Whether a path is a device or a pipe, which must be written to and not replaced. */
bool system_is_stream(const char *path);

bool system_make_folder(const char *path);
bool system_move_over(const char *from, const char *to);

/* Opens a file to write bytes. NULL if it is there already. */
FILE *system_create_new(const char *path);

bool system_is_folder(const char *path);

/* Writes `units` of UTF-16, which it may change, as UTF-8. Returns how many bytes that makes. */
size_t system_decode_utf16(char *wide, size_t units, bool is_big_endian, char *out, size_t room);

/* held.c: the bytes that file_hold has for a path, or NULL. */
const text_buffer *held_file(const char *path);
/* Whether any held file is under a folder. Unless `paths` is NULL, adds what is directly in it. */
bool list_held(const char *folder, string_list *paths);
/* listing.c: a folder had the stamp `before`, and has been written since, but has the same names.
 */
void keep_listing(const char *folder, file_stamp before);
/* file.c: notes that a file is read, for file_declare_output. */
void note_input(const char *path);

#endif
