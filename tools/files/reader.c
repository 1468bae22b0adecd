#include "tools/files/reader.h"

#include <sys/stat.h>

#include "tools/files/system.h"
#include "tools/files/zip.h"

enum { PIECE_BYTES = 65536 };

static bool fail_as_too_large(diagnostic_list *errors, const char *name, size_t limit) {
    return fail_at(errors, name, 0, "too large; the limit for this kind of file is %g MB",
                   (double)limit / (double)MEGABYTES(1));
}

static bool open_stream(file_reader *self, const char *path, diagnostic_list *errors) {
    static bool is_input_used_up;
    bool is_input = strcmp(path, "-") == 0;
    note_input(path);
    if (is_input && is_input_used_up) {
        return fail_at(
            errors, self->name, 0,
            "it is needed twice, but can be read only once; give a file in place of one `-`");
    }
    if (!*path) {
        return fail(errors, "a file's name is empty");
    }
    if (!is_input && is_folder(path)) {
        return fail_at(errors, path, 0, "this is a folder, not a file");
    }
    is_input_used_up |= is_input;
    self->stream = is_input ? stdin : fopen(path, "rb");
    struct stat status;
    if (self->stream && !is_input && fstat(fileno(self->stream), &status) == 0 &&
        S_ISREG(status.st_mode)) {
        self->size = (uint64_t)status.st_size;
    }
    return self->stream || fail_with_errno(errors, path, "read");
}

bool reader_open(file_reader *self, const found_file *file, size_t limit, diagnostic_list *errors) {
    *self = (file_reader){file_display_name(file->label), UNKNOWN_SIZE};
    const text_buffer *held = held_file(file->label);
    bool is_packed = file->pk3 && file->pk3->is_zip;
    if (is_packed) {
        self->size = file->entry->size;
        limit = limit < MAX_PK3_ENTRY_BYTES ? limit : MAX_PK3_ENTRY_BYTES;
    } else if (held) {
        self->held = held->bytes;
        self->size = held->length;
    } else if (!open_stream(self, file->label, errors)) {
        return false;
    }
    if (self->size != UNKNOWN_SIZE && self->size > limit) {
        reader_close(self, NULL);
        return fail_as_too_large(errors, self->name, limit);
    }
    self->packed = is_packed ? zip_reader_open(file->pk3, file->entry, self->name, errors) : NULL;
    return !is_packed || self->packed;
}

size_t reader_take(file_reader *self, char *bytes, size_t count) {
    size_t taken = 0;
    if (self->stream) {
        taken = fread(bytes, 1, count, self->stream);
    } else if (self->held) {
        taken = count < self->size - self->position ? count : (size_t)(self->size - self->position);
        memcpy(bytes, self->held + self->position, taken);
    } else {
        taken = zip_reader_take(self->packed, bytes, count);
    }
    self->position += taken;
    return taken;
}

void reader_skip_to(file_reader *self, uint64_t position) {
    uint64_t reached = position < self->size ? position : self->size;
    if (!self->packed && self->size != UNKNOWN_SIZE && reached > self->position &&
        (self->held || fseek(self->stream, (long)reached, SEEK_SET) == 0)) {
        self->position = reached;
    }
    char piece[PIECE_BYTES];
    for (size_t taken = 1; self->position < position && taken > 0;) {
        uint64_t left = position - self->position;
        taken = reader_take(self, piece, left < sizeof piece ? (size_t)left : sizeof piece);
    }
}

bool reader_close(file_reader *self, diagnostic_list *errors) {
    bool read =
        !self->stream || !ferror(self->stream) || fail_with_errno(errors, self->name, "read");
    if (self->stream && self->stream != stdin) {
        fclose(self->stream);
    }
    if (self->packed) {
        reader_skip_to(self, UNKNOWN_SIZE); /* The checksum is of the whole file. */
        const char *fault = zip_reader_close(self->packed);
        read = !fault || fail_at(errors, self->name, 0, "the package is damaged here: %s", fault);
    }
    return read;
}

bool read_found_file(const found_file *file, size_t limit, text_buffer *contents,
                     diagnostic_list *errors) {
    *contents = (text_buffer){0};
    file_reader reader;
    if (!reader_open(&reader, file, limit, errors)) {
        return false;
    }
    size_t step = reader.size == UNKNOWN_SIZE ? PIECE_BYTES : (size_t)reader.size + 1;
    for (bool is_full = true; is_full && contents->length <= limit; step = PIECE_BYTES) {
        contents->bytes =
            reserve(contents->bytes, &contents->capacity, contents->length + step + 1, 1);
        size_t taken = reader_take(&reader, contents->bytes + contents->length, step);
        contents->length += taken;
        is_full = taken == step;
    }
    text_add(contents, "");
    if (reader_close(&reader, errors) &&
        (contents->length <= limit || fail_as_too_large(errors, reader.name, limit))) {
        return true;
    }
    free(text_take(contents));
    return false;
}

bool file_read(const char *path, size_t limit, text_buffer *contents, diagnostic_list *errors) {
    return read_found_file(&(found_file){path, path}, limit, contents, errors);
}

bool is_empty_file(const found_file *file) {
    SCOPED text_buffer contents = {0};
    return read_found_file(file, 0, &contents, NULL);
}

const char *path_on_disk(const found_file *file) {
    return file->pk3 && file->pk3->is_zip ? file->pk3->path : file->label;
}
