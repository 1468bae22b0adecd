/* Files and folders by their paths, on disk or held in memory. Paths are UTF-8 on Windows too. */
#ifndef TOOLS_FILES_FILE_H
#define TOOLS_FILES_FILE_H

#include "tools/base/diagnostic.h"
#include "tools/base/path.h"

/* Adds "cannot VERB it" with the cause in errno, and returns false. */
bool fail_with_errno(diagnostic_list *errors, const char *path, const char *verb);

/* How a message names a path: "-" is "standard input". */
const char *file_display_name(const char *path);

/* Both follow symbolic links. A file is anything that is there and is no folder. */
bool is_file(const char *path);
bool is_folder(const char *path);

/* Whether a path leads to an ordinary file that is not empty. Unlike a pipe's or a device's, its
 * bytes can be read twice, and would be lost if it were written. */
bool file_has_contents(const char *path);

/* Whether a path is "-", or leads to a pipe or a device. */
bool is_stream(const char *path);

/* It changes when a file is written. All zero for a file that is not there. */
typedef struct {
    long long size, written;
} file_stamp;

file_stamp stamp_of(const char *path);

static inline bool same_stamp(file_stamp a, file_stamp b) {
    return a.size == b.size && a.written == b.written;
}

/* The path from the root, to be freed. */
char *path_made_absolute(const char *path);

/* The name of a folder, even if its path ends in a slash, `.` or `..`. */
char *name_of_folder(const char *path);

/* Whether two paths lead to one existing file or folder. */
bool same_file(const char *a, const char *b);

/* How to write `path` inside `file`, so that path_beside leads back to it; to be freed. */
char *path_seen_from(const char *file, const char *path);

/* The path, to be freed, of the file beside `path` that has its stem and this ending; or NULL. */
char *file_beside(const char *path, const char *ending);

/* Has `path` stand for bytes in memory, which it copies, in place of any file on disk. Every reader
 * then sees the file, and the folders above it. NULL bytes let go of it. */
void file_hold(const char *path, const char *bytes, size_t length);

/* Says that `path`, which is borrowed, is to be written later. Should that file be read meanwhile,
 * under any name, file_write will refuse to replace it. */
void file_declare_output(const char *path);
/* Adds a text in which each path that has been read since then is cut down to the file's name. */
void text_add_without_folders(text_buffer *text, const char *words);

/* Writes a whole file. If it fails, what was there is left as it was. Ctrl-C waits until it is
 * done. Devices and pipes are written to, not replaced, and so are the targets of symbolic links.
 */
bool file_write(const char *path, const char *bytes, size_t length, diagnostic_list *errors);

typedef struct {
    char *path;
    text_buffer before; /* without bytes if there is no such file yet */
    text_buffer after;
} file_change;

typedef LIST(file_change) file_change_list;

/* Writes ordinary files, in order, and makes their folders. If one fails, none is changed.
 * Ctrl-C waits here too. */
bool file_write_all(const file_change *changes, size_t count, diagnostic_list *errors);
void file_changes_free(file_change_list *changes);

/* Makes a folder, with any that are missing above it. */
bool folder_make(const char *path, diagnostic_list *errors);

/* Adds the path of each file and folder in `folder`, sorted, leaving out names that start with a
 * dot. */
bool folder_list(const char *folder, string_list *paths, diagnostic_list *errors);

/* Likewise adds each ordinary file at any depth. A folder that links lead to twice is read once.
 * It goes on past a folder that it cannot read, and then fails, naming the first. */
bool folder_walk(const char *folder, string_list *paths, diagnostic_list *errors);
/* The same, but it enters no further folder once it has seen `limit` names. */
bool folder_walk_up_to(const char *folder, size_t limit, string_list *paths,
                       diagnostic_list *errors);

/* The path, to be freed, of `name` in `folder`, ignoring ASCII case as the game does; or NULL.
 * `name` may have several parts, as in "maps/oasis.bsp". */
char *folder_find(const char *folder, const char *name);

#endif
