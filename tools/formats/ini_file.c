/* inih gets one line at a time. Given a whole file, it would take an indented line for the rest of
 * the value above, split a long line in two, and pass over a section that has no keys. */
#include "tools/formats/ini_file.h"
#include "tools/base/lines.h"
#include "tools/base/name_pool.h"

#include <ini.h>

#define BLANKS " \t"

/* inih's buffer also holds a line end and a NUL. */
enum { MAX_LINE_BYTES = INI_MAX_LINE - 3 };

typedef struct {
    ini_file *file;
    const char *name;
    int line;
    diagnostic_list *errors;
} ini_reading;

static int add_section(void *shared, const char *section, const char *key, const char *value) {
    ini_reading *self = shared;
    (void)key, (void)value;
    char *name = in_small_letters(section + strspn(section, BLANKS));
    for (size_t end = strlen(name); end > 0 && strchr(BLANKS, name[end - 1]); end--) {
        name[end - 1] = '\0';
    }
    LIST_ADD(*self->file, (ini_section){.name = name, .line = self->line});
    return true;
}

static int add_entry(void *shared, const char *section, const char *key, const char *value) {
    ini_reading *self = shared;
    (void)section;
    ini_section *last = &self->file->items[self->file->count - 1];
    LIST_ADD(last->entries, (ini_entry){in_small_letters(key), copy_text(value), self->line});
    return true;
}

/* A comment may be of any length, so it goes before inih sees the line. */
static void cut_comment(char *line) {
    for (char *mark = line; (mark = strpbrk(mark, ";#")); mark++) {
        if (mark == line || (*mark == ';' && strchr(BLANKS "]", mark[-1]))) {
            *mark = '\0';
            return;
        }
    }
}

static bool read_heading(ini_reading *self, const char *line) {
    const char *end = strchr(line, ']');
    if (end && end[1 + strspn(end + 1, BLANKS)]) {
        return fail_at(self->errors, self->name, self->line,
                       "there is more text after `]`; put it on a new line, or put `;` before it "
                       "to make it a comment");
    }
    /* inih tells of a section only with a key. */
    SCOPED char *with_key = format_text("%s\nkey =", line);
    return (end && ini_parse_string(with_key, add_section, self) == 0) ||
           fail_at(self->errors, self->name, self->line, "put `]` after the section's name");
}

static bool read_line(ini_reading *self, char *line) {
    /* Files that were joined together have a byte order mark in the middle. */
    line += byte_order_mark_length(line, strlen(line));
    line += strspn(line, BLANKS "\f\v");
    cut_comment(line);
    for (size_t end = strlen(line); end > 0 && strchr(BLANKS, line[end - 1]); end--) {
        line[end - 1] = '\0';
    }
    if (!*line) {
        return true;
    }
    if (has_prefix(line, "//")) {
        return fail_at(self->errors, self->name, self->line,
                       "in this file a comment starts with `;`, not with `//`");
    }
    if (strlen(line) > MAX_LINE_BYTES) {
        return fail_at(self->errors, self->name, self->line,
                       "this line has %zu bytes, and the limit is %d; make it shorter",
                       strlen(line), MAX_LINE_BYTES);
    }
    if (*line == '[') {
        return read_heading(self, line);
    }
    if (self->file->count == 0) {
        return fail_at(self->errors, self->name, self->line,
                       "this line is in no section; put a `[section]` line above it, or put `;` "
                       "before it to make it a comment");
    }
    return (*line != '=' && ini_parse_string(line, add_entry, self) == 0) ||
           fail_at(self->errors, self->name, self->line,
                   "write `key = value` or `[section]` here; a value must stay on one line");
}

bool ini_file_parse(ini_file *self, const char *name, const char *bytes, size_t length,
                    diagnostic_list *errors) {
    SCOPED_BY(lines_close) line_reader lines = {0};
    if (!lines_open(&lines, name, bytes, length, errors)) {
        return false;
    }
    for (char *line = NULL; (line = lines_next(&lines));) {
        if (!read_line(&(ini_reading){self, name, lines.number, errors}, line)) {
            return false;
        }
    }
    return true;
}

void ini_file_free(ini_file *self) {
    FOR_EACH (section, *self) {
        FOR_EACH (entry, section->entries) {
            free(entry->key);
            free(entry->value);
        }
        free(section->entries.items);
        free(section->name);
    }
    free(self->items);
    *self = (ini_file){0};
}

const ini_entry *ini_find(const ini_section *section, const char *key) {
    return FIND(entry, section->entries, same_name(entry->key, key));
}
