/* A file of `[section]` and `key = value` lines, with `;` before comments. */
#ifndef TOOLS_FORMATS_INI_FILE_H
#define TOOLS_FORMATS_INI_FILE_H

#include "tools/base/diagnostic.h"

typedef struct {
    char *key; /* in small letters */
    char *value;
    int line;
} ini_entry;

typedef struct {
    char *name; /* in small letters */
    int line;
    LIST(ini_entry) entries;
} ini_section;

/* Sections and keys are in the file's order, and may be repeated. Empty when zeroed. */
typedef LIST(ini_section) ini_file;

/* Messages call the file `name`. Free it whether or not this succeeds. */
bool ini_file_parse(ini_file *self, const char *name, const char *bytes, size_t length,
                    diagnostic_list *errors);
void ini_file_free(ini_file *self);

/* The first entry for a key, or NULL. */
const ini_entry *ini_find(const ini_section *section, const char *key);

#endif
