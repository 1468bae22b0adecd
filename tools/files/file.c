/* Tells what a path leads to, and writes files whole or not at all. */
#include "tools/files/file.h"

#include "tools/base/string_pool.h"
#include "tools/files/system.h"

#include <errno.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

bool fail_with_errno(diagnostic_list *errors, const char *path, const char *verb) {
    return fail_at(errors, file_display_name(path), 0, "cannot %s it: %s", verb, strerror(errno));
}

static bool is_dash(const char *path) {
    return strcmp(path, "-") == 0;
}

const char *file_display_name(const char *path) {
    return is_dash(path) ? "standard input" : path;
}

bool is_folder(const char *path) {
    return system_is_folder(path) || (*path && list_held(path, NULL));
}

bool is_file(const char *path) {
    return held_file(path) || (access(path, F_OK) == 0 && !system_is_folder(path));
}

bool is_stream(const char *path) {
    return strcmp(path, "-") == 0 || system_is_stream(path);
}

bool file_has_contents(const char *path) {
    return !system_is_stream(path) && !system_is_folder(path) && stamp_of(path).size > 0;
}

char *file_beside(const char *path, const char *ending) {
    SCOPED char *folder = path_dirname(path);
    SCOPED char *stem = path_stem(path);
    SCOPED char *name = format_text("%s%s", stem, ending);
    return folder_find(folder, name);
}

bool same_file(const char *a, const char *b) {
    SCOPED char *first = system_resolve(a);
    SCOPED char *second = system_resolve(b);
    return first && second ? strcmp(first, second) == 0
                           : strcmp(a, b) == 0 && (is_file(a) || is_folder(a));
}

/* A full path with `/` after each part, or NULL. */
static char *resolve_folder_of(const char *path) {
    SCOPED char *folder = path_dirname(path);
    SCOPED char *full = system_resolve(folder);
    char *ended = full ? format_text("%s%s", full, *path_basename(full) ? "/" : "") : NULL;
    use_forward_slashes(ended);
    return ended;
}

char *path_made_absolute(const char *path) {
    if (path_is_absolute(path)) {
        return copy_text(path);
    }
    SCOPED char *here = getcwd(NULL, 0);
    return path_join(here ? here : "", path);
}

char *name_of_folder(const char *path) {
    SCOPED char *ended = path_join(path, "x");
    SCOPED char *bare = path_dirname(ended);
    bool is_plain = *path_basename(bare) && !is_one_of(path_basename(bare), ". ..");
    SCOPED char *full = is_plain ? NULL : system_resolve(bare);
    return copy_text(path_basename(full ? full : bare));
}

char *path_seen_from(const char *file, const char *path) {
    SCOPED char *from = resolve_folder_of(file);
    SCOPED char *to = resolve_folder_of(path);
    size_t shared = 0;
    for (size_t i = 0; from && to && from[i] && from[i] == to[i]; i++) {
        shared = from[i] == '/' ? i + 1 : shared;
    }
    text_buffer seen = {0};
    for (size_t i = shared; shared > 0 && from[i]; i++) {
        text_add(&seen, from[i] == '/' ? "../" : "");
    }
    text_printf(&seen, "%s%s", to ? to + shared : "", to ? path_basename(path) : path);
    return text_take(&seen);
}

enum { MAX_OUTPUTS = 4 };

static struct {
    const char *path;
    bool was_read;
} outputs[MAX_OUTPUTS];
static size_t output_count;
static string_pool inputs; /* those read since an output was declared */

void file_declare_output(const char *path) {
    if (output_count < MAX_OUTPUTS) {
        outputs[output_count++].path = path;
    }
}

void note_input(const char *path) {
    for (size_t i = 0; i < output_count; i++) {
        outputs[i].was_read |= same_file(outputs[i].path, is_dash(path) ? "/dev/stdin" : path);
        pool_add(&inputs, path);
    }
}

void text_add_without_folders(text_buffer *text, const char *words) {
    text_add(text, "");
    for (const char *at = words; *at;) {
        size_t longest = 0;
        for (size_t i = 0; i < inputs.strings.count; i++) {
            const char *path = pool_text(&inputs, (int)i);
            size_t folder = (size_t)(path_basename(path) - path);
            longest = folder > longest && strncmp(at, path, strlen(path)) == 0 ? folder : longest;
        }
        at += longest;
        text_add_bytes(text, at++, 1);
    }
}

static bool write_and_close(FILE *stream, const char *bytes, size_t length) {
    if (!stream) {
        return false;
    }
    bool written = length == 0 || fwrite(bytes, 1, length, stream) == length;
    return fclose(stream) == 0 && written;
}

typedef void (*signal_handler)(int number);

static volatile sig_atomic_t is_interrupt_due;

static void note_interrupt(int number) {
    signal(number, note_interrupt);
    is_interrupt_due = true;
}

/* Ctrl-C would leave a temporary file behind, or half of a set of changes. */
static signal_handler put_off_interrupt(void) {
    return signal(SIGINT, note_interrupt);
}

static void allow_interrupt(signal_handler usual) {
    signal(SIGINT, usual);
    if (is_interrupt_due) {
        is_interrupt_due = false;
        raise(SIGINT);
    }
}

/* New bytes that wait beside the file that they are for. */
typedef struct {
    char *target;
    char *temporary; /* NULL unless there is such a file */
} staged_file;

static bool stage(staged_file *self, const char *path, const char *bytes, size_t length,
                  diagnostic_list *errors) {
    self->target = system_resolve(path);
    if (self->target && access(self->target, W_OK) != 0) {
        return fail_with_errno(errors, path, "write");
    }
    self->target = self->target ? self->target : copy_text(path);
    SCOPED char *temporary = format_text("%s.%ld.tmp", self->target, (long)getpid());
    FILE *stream = system_create_new(temporary);
    self->temporary = stream ? copy_text(temporary) : NULL;
    return write_and_close(stream, bytes, length) || fail_with_errno(errors, path, "write");
}

static bool put_in_place(staged_file *self, const char *path, diagnostic_list *errors) {
    if (!system_move_over(self->temporary, self->target)) {
        return fail_with_errno(errors, path, "write");
    }
    free(self->temporary);
    self->temporary = NULL;
    return true;
}

static void discard(staged_file *self) {
    if (self->temporary) {
        remove(self->temporary);
    }
    free(self->temporary);
    free(self->target);
}

static bool replace_file(const char *path, const char *bytes, size_t length,
                         diagnostic_list *errors) {
    SCOPED_BY(discard) staged_file file = {0};
    return stage(&file, path, bytes, length, errors) && put_in_place(&file, path, errors);
}

/* On Windows a file that another program has open cannot be replaced, which shows only at the last
 * step. The latest change goes first, so a copy that was made before it is lost only after it. */
static void undo_changes(const file_change *changes, size_t count, diagnostic_list *errors) {
    while (count-- > 0) {
        const file_change *change = &changes[count];
        if (!change->before.bytes) {
            remove(change->path);
        } else if (!replace_file(change->path, change->before.bytes, change->before.length,
                                 errors)) {
            return;
        }
    }
}

bool file_write_all(const file_change *changes, size_t count, diagnostic_list *errors) {
    signal_handler usual = put_off_interrupt();
    SCOPED staged_file *staged = allocate(count + 1, sizeof *staged);
    bool succeeds = true;
    for (size_t i = 0; succeeds && i < count; i++) {
        const file_change *change = &changes[i];
        SCOPED char *folder = path_dirname(change->path);
        succeeds =
            folder_make(folder, errors) &&
            stage(&staged[i], change->path, change->after.bytes, change->after.length, errors);
    }
    for (size_t i = 0; succeeds && i < count; i++) {
        succeeds = put_in_place(&staged[i], changes[i].path, errors);
        if (!succeeds) {
            undo_changes(changes, i, errors);
        }
    }
    for (size_t i = 0; i < count; i++) {
        discard(&staged[i]);
    }
    allow_interrupt(usual);
    return succeeds;
}

void file_changes_free(file_change_list *changes) {
    FOR_EACH (change, *changes) {
        free(change->path);
        free(change->before.bytes);
        free(change->after.bytes);
    }
    free(changes->items);
}

bool file_write(const char *path, const char *bytes, size_t length, diagnostic_list *errors) {
    if (is_folder(path)) {
        return fail_at(errors, path, 0, "this is a folder, not a file");
    }
    if (system_is_stream(path)) {
        fflush(NULL); /* It may be the terminal, and what was said should come first. */
        return write_and_close(fopen(path, "ab"), bytes, length) ||
               fail_with_errno(errors, path, "write");
    }
    if (FIND_AMONG(each, outputs, output_count, each->was_read && same_file(each->path, path))) {
        return fail_at(
            errors, path, 0,
            "this command reads this file, so it was not overwritten; choose another name");
    }
    signal_handler usual = put_off_interrupt();
    SCOPED char *folder = path_dirname(path);
    file_stamp before = stamp_of(folder);
    bool was_there = access(path, F_OK) == 0;
    bool is_written = replace_file(path, bytes, length, errors);
    allow_interrupt(usual);
    if (was_there) {
        keep_listing(folder, before);
    }
    return is_written;
}
