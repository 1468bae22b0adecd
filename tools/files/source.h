/* Files by the names that the game asks for, from folders and packages that are laid over each
 * other. It may be one package, or a server's whole search path. */
#ifndef TOOLS_FILES_SOURCE_H
#define TOOLS_FILES_SOURCE_H

#include "tools/files/reader.h"

/* What is found in it lives as long as it does. */
typedef struct file_source file_source;
typedef LIST(found_file) found_file_list;

file_source *files_new(void);
/* Each is searched after those before it. A package is opened when a search gets as far as it. */
void files_add_folder(file_source *files, const char *path);
void files_add_package(file_source *files, const char *path);
/* Adds a package and opens it now. */
const pk3_file *files_open_package(file_source *files, const char *path, diagnostic_list *errors);
/* The names of loose files must match in letter case, on every system, unless this is called. */
void files_ignore_case(file_source *files);
/* Returns `files`, which then needs one more call to close it. */
file_source *files_share(file_source *files);
void files_close(file_source *files);

/* The file for a name made as by printf. A NULL source has none. */
bool files_find(file_source *files, found_file *found, const char *format, ...) PRINTF_LIKE(3, 4);
/* Adds the files directly in `folder` ("" for the top) whose names end in `suffix`, in the order of
 * search, so that the first of a name hides the others. Letter case is ignored. */
void files_list(file_source *files, const char *folder, const char *suffix, found_file_list *list);
/* The same, but only those that files_find would give for their names. */
void files_list_visible(file_source *files, const char *folder, const char *suffix,
                        found_file_list *list);
/* Adds the names of the loose folders at the top. */
void files_list_folders(file_source *files, string_list *names);
/* Opens every package, and adds why some cannot be. */
void files_open_all(file_source *files, diagnostic_list *errors);
/* The package of that number in the order of search, or NULL past the last that can be opened. */
const pk3_file *files_package(file_source *files, size_t number);

/* The path on disk, to be freed, in a file's label. `inside` is its name in a package, or NULL. */
char *split_label(const char *label, const char **inside);

#endif
