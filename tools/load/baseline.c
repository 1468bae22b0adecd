#include "tools/load/baseline.h"

#include "tools/base/lines.h"
#include "tools/files/text_file.h"

#include <ctype.h>
#include <pthread.h>

#define TITLE "etscript baseline "
#define VERSION "1"
#define MAX_FILE_BYTES MEGABYTES(64)

enum { MAX_QUOTED_BYTES = 200 };

struct baseline {
    const char *command, *to_read, *to_write;
    string_pool entries;
    LIST(int) unused; /* by entry: how many findings it may still stand for */
    string_list comments, to_be_written;
    size_t noted;
    pthread_mutex_t lock;
};

/* ---- Entries -------------------------------------------------------------------------------- */

/* With single blanks, so that an entry outlasts new indentation. */
static void add_words(text_buffer *entry, const char *words, size_t length) {
    bool has_gap = true;
    for (const char *at = words; at < words + length; at++) {
        if ((unsigned char)*at <= ' ') {
            has_gap = true;
            continue;
        }
        text_add(entry, has_gap && entry->length > 0 ? " " : "");
        text_add_bytes(entry, at, 1);
        has_gap = false;
    }
}

/* In small letters and ASCII, so that it outlasts another encoding too. */
static void add_field(text_buffer *entry, const char *words, size_t length) {
    char plain[MAX_QUOTED_BYTES];
    size_t kept = 0;
    for (size_t i = 0; i < length && kept < sizeof plain; i++) {
        unsigned char byte = (unsigned char)words[i];
        bool is_idle = byte >= 127 || (byte <= ' ' && (kept == 0 || plain[kept - 1] <= ' '));
        plain[kept] = (char)tolower(byte);
        kept += !is_idle;
    }
    text_add(entry, " |");
    add_words(entry, plain, kept);
}

/* Of `count` things in the order of the text, how many start at `offset` or before. */
static int count_up_to(const ets_span *first, size_t stride, int count, size_t offset) {
    int low = 0;
    while (low < count) {
        int middle = low + (count - low) / 2;
        if (((const ets_span *)((const char *)first + (size_t)middle * stride))->start <= offset) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

static void add_handler(text_buffer *entry, const ets_tree *tree, size_t offset) {
    SCOPED text_buffer name = {0};
    int blocks = tree->block_count ? count_up_to(&tree->blocks->name_span, sizeof(ets_block),
                                                 tree->block_count, offset)
                                   : 0;
    const ets_block *block = blocks ? &tree->blocks[blocks - 1] : NULL;
    text_add(&name, block ? block->name : "");
    if (block && block->handler_count > 0) {
        const ets_handler *first = &tree->handlers[block->first_handler];
        int handlers = count_up_to(&first->name_span, sizeof *first, block->handler_count, offset);
        if (handlers > 0) {
            text_printf(&name, " %s %s", first[handlers - 1].name, first[handlers - 1].parameters);
        }
    }
    add_field(entry, name.bytes, name.length);
}

/* A `set`, `create` or `delete` is all of its body. */
static void add_line(text_buffer *entry, const source_place *place) {
    const char *at = place->source + (place->column > MAX_QUOTED_BYTES ? place->column - 1 : 0);
    const char *word = place->source + (place->column > 0 ? place->column - 1 : 0);
    SCOPED char *name = copy_bytes(word, strcspn(word, " \t\r\n{") % MAX_QUOTED_BYTES);
    const char *ends = is_one_of(name, "set create delete") ? "}" : "\r\n";
    SCOPED text_buffer words = {0};
    text_add(&words, "");
    for (; *at && !strchr(ends, *at) && words.length < (size_t)MAX_QUOTED_BYTES * 8; at++) {
        if (strncmp(at, "//", 2) == 0) {
            at += strcspn(at, "\r\n") - 1;
        } else {
            text_add_bytes(&words, at, 1);
        }
    }
    add_field(entry, words.bytes, words.length);
}

/* What a message names: whatever is in quotes or is no plain word, but no line number, no folder,
 * and no name that it offers. */
static void add_names(text_buffer *entry, const char *message) {
    SCOPED text_buffer names = {0};
    const char *offer = strstr(message, "did you mean");
    bool is_line_number = false;
    text_add(&names, "");
    for (const char *at = message; *at && (!offer || at < offer); at += strspn(at, " ,;()")) {
        const char *closing = strchr("'`", *at) ? strchr(at + 1, *at) : NULL;
        size_t length = closing ? (size_t)(closing + 1 - at) : strcspn(at, " ,;()");
        SCOPED char *word = copy_bytes(at, length);
        const char *name = path_basename(word);
        if (closing || (strpbrk(word, "0123456789_/") && !is_line_number)) {
            text_printf(&names, " %.*s", (int)strcspn(name, closing ? "" : ":"), name);
        }
        is_line_number = is_one_of(word, "line lines");
        at += length;
    }
    add_field(entry, names.bytes, names.length);
}

char *identity_of_finding(const loaded_map *loaded, const diagnostic *found, const char *subject) {
    const source_place *place = &found->place;
    text_buffer entry = {0};
    text_printf(&entry, "%s %s", severity_word(found->severity), found->code);
    bool is_in_script = loaded && place->source && same_name(place->file, loaded->script_file);
    if (is_in_script) {
        const char *source = place->source + (place->column > 0 ? place->column - 1 : 0);
        add_handler(&entry, loaded->tree, (size_t)(source - loaded->tree->text));
        add_line(&entry, place);
    }
    if (subject && *subject) {
        add_field(&entry, subject, strlen(subject));
    } else if (!subject && !is_in_script) {
        add_names(&entry, found->message);
    }
    return text_take(&entry);
}

static char *entry_for(const baseline *self, const char *seen_from, const loaded_map *loaded,
                       const diagnostic *found, const char *subject) {
    const char *inside = NULL;
    SCOPED char *on_disk = split_label(found->place.file ? found->place.file : "-", &inside);
    SCOPED char *path = path_seen_from(seen_from, on_disk);
    SCOPED char *identity = identity_of_finding(loaded, found, subject);
    SCOPED char *words = format_text("%s | %s%s%s | %s", self->command, path, inside ? ":" : "",
                                     inside ? inside : "", identity);
    text_buffer entry = {0};
    add_words(&entry, words, strlen(words));
    return text_take(&entry);
}

bool baseline_knows(baseline *self, const loaded_map *loaded, const diagnostic *found,
                    const char *subject) {
    if (!self || !found->code) {
        return false;
    }
    pthread_mutex_lock(&self->lock);
    bool is_known = true;
    if (self->to_write) {
        LIST_ADD(self->to_be_written, entry_for(self, self->to_write, loaded, found, subject));
        self->noted++;
    }
    if (self->to_read) {
        SCOPED char *entry = entry_for(self, self->to_read, loaded, found, subject);
        int number = pool_find(&self->entries, entry);
        is_known = number >= 0 && self->unused.items[number]-- > 0;
    }
    pthread_mutex_unlock(&self->lock);
    return is_known;
}

/* ---- The file ------------------------------------------------------------------------------- */

bool is_baseline(const text_buffer *file) {
    return file->length > 0 &&
           has_prefix(file->bytes + byte_order_mark_length(file->bytes, file->length), TITLE);
}

static bool read_title(const char *line, const char *path, int number, diagnostic_list *errors) {
    if (!has_prefix(line, TITLE)) {
        return fail_at(errors, path, number,
                       "this is not a baseline; make one with --write-baseline");
    }
    return same_name(line, TITLE VERSION) ||
           fail_at(errors, path, number, "this baseline needs a newer etscript");
}

/* Without the title and blank lines. */
static bool read_lines(const char *path, string_list *kept, diagnostic_list *errors) {
    SCOPED text_buffer text = {0};
    SCOPED_BY(lines_close) line_reader lines = {0};
    if (!file_read_text(path, MAX_FILE_BYTES, &text, errors) ||
        !lines_open(&lines, path, text.bytes, text.length, errors)) {
        return false;
    }
    bool has_title = false;
    SCOPED text_buffer words = {0};
    for (const char *line = lines_next(&lines); line; line = lines_next(&lines)) {
        add_words(text_clear(&words), line, strlen(line));
        if (words.length == 0) {
            continue;
        }
        if (*words.bytes != '#' && !has_title) {
            has_title = read_title(words.bytes, path, lines.number, errors);
            if (!has_title) {
                return false;
            }
        } else if (*words.bytes == '#' || has_prefix(words.bytes, "check | ") ||
                   has_prefix(words.bytes, "verify | ")) {
            LIST_ADD(*kept, copy_text(words.bytes));
        } else {
            return fail_at(errors, path, lines.number,
                           "this line is no entry of a baseline; remove it, or start it with #");
        }
    }
    return has_title || read_title("", path, 0, errors);
}

static bool read_known(baseline *self, diagnostic_list *errors) {
    SCOPED_BY(string_list_free) string_list lines = {0};
    bool is_read = read_lines(self->to_read, &lines, errors);
    FOR_EACH (line, lines) {
        size_t number = (size_t)pool_add(&self->entries, *line);
        if (number == self->unused.count) {
            LIST_ADD(self->unused, 0);
        }
        self->unused.items[number]++;
    }
    return is_read;
}

/* A file that is damaged, as by a merge, is simply made anew. */
static void keep_what_is_not_ours(baseline *self) {
    SCOPED_BY(string_list_free) string_list lines = {0};
    if (file_has_contents(self->to_write)) {
        read_lines(self->to_write, &lines, NULL);
    }
    FOR_EACH (line, lines) {
        if (**line == '#') {
            LIST_ADD(self->comments, copy_text(*line));
        } else if (!has_prefix(*line, self->command)) {
            LIST_ADD(self->to_be_written, copy_text(*line));
        }
    }
}

bool baseline_open(baseline **opened, const char *command, const char *to_read,
                   const char *to_write, diagnostic_list *errors) {
    *opened = NULL;
    if (!to_read && !to_write) {
        return true;
    }
    baseline *self = *opened = allocate(1, sizeof *self);
    *self = (baseline){command, to_read, to_write, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (to_write) {
        keep_what_is_not_ours(self);
    }
    return !to_read || read_known(self, errors);
}

static int order_by_bytes(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

size_t baseline_write(baseline *self, text_buffer *file) {
    text_add(file, TITLE VERSION "\n");
    if (self->comments.count == 0) {
        text_add(file, "# Known findings. Remove a line to hear of that one again.\n");
    }
    FOR_EACH (line, self->comments) {
        text_printf(file, "%s\n", *line);
    }
    if (self->to_be_written.count > 1) {
        qsort((void *)self->to_be_written.items, self->to_be_written.count, sizeof(char *),
              order_by_bytes);
    }
    FOR_EACH (line, self->to_be_written) {
        text_printf(file, "%s\n", *line);
    }
    return self->noted;
}

void baseline_close(baseline **self) {
    if (*self) {
        pool_free(&(*self)->entries);
        free((*self)->unused.items);
        string_list_free(&(*self)->comments);
        string_list_free(&(*self)->to_be_written);
        free(*self);
    }
    *self = NULL;
}
