#include "tools/files/zip.h"

#include "tools/files/reader.h"

#include <limits.h>
#include <minizip/unzip.h>

enum { MAX_NAME_BYTES = 1024, MAX_PIECE_BYTES = 1 << 20, EMPTY_ZIP_BYTES = 22, STORED = 0 };
enum { ENCRYPTED = 1 }; /* among an entry's flags */

/* Minizip reads its headers byte by byte, and seeks before each, so it reads through a window. */
enum { WINDOW_BYTES = 4096 };

typedef struct {
    file_reader file;
    uint64_t position, window_start, window_end;
    char window[WINDOW_BYTES];
} zip_archive;

struct zip_reader {
    zip_archive archive;
    unzFile zip;
    uint64_t bytes_left;
    bool has_failed;
};

/* ---- How minizip gets at a file_reader ------------------------------------------------------ */

static voidpf give_archive(voidpf archive, const void *name, int mode) {
    (void)name;
    (void)mode;
    return archive;
}

static size_t read_at(file_reader *file, uint64_t position, char *bytes, size_t count) {
    if (position >= file->size || (file->stream && position != file->position &&
                                   fseek(file->stream, (long)position, SEEK_SET) != 0)) {
        return 0;
    }
    file->position = position;
    return reader_take(file, bytes, count);
}

static uLong read_archive(voidpf user, voidpf stream, void *bytes, uLong count) {
    (void)user;
    zip_archive *self = stream;
    size_t taken = 0;
    if (count > WINDOW_BYTES) {
        taken = read_at(&self->file, self->position, bytes, count);
    } else {
        if (self->position < self->window_start || self->position + count > self->window_end) {
            self->window_start = self->position;
            self->window_end =
                self->position + read_at(&self->file, self->position, self->window, WINDOW_BYTES);
        }
        size_t left = (size_t)(self->window_end - self->position);
        taken = count < left ? count : left;
        memcpy(bytes, self->window + (self->position - self->window_start), taken);
    }
    self->position += taken;
    return (uLong)taken;
}

static ZPOS64_T tell_archive(voidpf user, voidpf archive) {
    (void)user;
    return ((const zip_archive *)archive)->position;
}

/* As in any file, a place past the end is no fault until it is read. */
static long seek_archive(voidpf user, voidpf stream, ZPOS64_T offset, int origin) {
    (void)user;
    zip_archive *archive = stream;
    uint64_t position = offset + (origin == ZLIB_FILEFUNC_SEEK_END   ? archive->file.size
                                  : origin == ZLIB_FILEFUNC_SEEK_CUR ? archive->position
                                                                     : 0);
    if (position > LONG_MAX) {
        return -1;
    }
    archive->position = position;
    return 0;
}

/* The reader is closed, and asked for its faults, by whoever opened it. */
static int leave_archive(voidpf user, voidpf archive) {
    (void)user;
    (void)archive;
    return 0;
}

static unzFile open_archive(zip_archive *archive) {
    zlib_filefunc64_def calls = {
        .zopen64_file = give_archive,
        .zread_file = read_archive,
        .ztell64_file = tell_archive,
        .zseek64_file = seek_archive,
        .zclose_file = leave_archive,
        .zerror_file = leave_archive,
        .opaque = archive,
    };
    return archive->file.size == UNKNOWN_SIZE ? NULL : unzOpen2_64("", &calls);
}

/* ---- The list of entries -------------------------------------------------------------------- */

static const char *obstacle_of(const unz_file_info64 *entry) {
    if (entry->flag & ENCRYPTED) {
        return "it has a password; pack it again without one";
    }
    return entry->compression_method == STORED || entry->compression_method == Z_DEFLATED
               ? NULL
               : "it is packed with bzip2, LZMA or another method that the game does not know; "
                 "pack it again with the method Deflate";
}

static bool list_entries(unzFile zip, pk3_file *pk3) {
    int status = unzGoToFirstFile(zip);
    unz_global_info64 whole = {0};
    unzGetGlobalInfo64(zip, &whole);
    for (uint64_t i = 0; i < whole.number_entry; i++, status = unzGoToNextFile(zip)) {
        char name[MAX_NAME_BYTES + 1] = {0};
        unz_file_info64 entry;
        unz64_file_pos place;
        if (status != UNZ_OK || unzGetFilePos64(zip, &place) != UNZ_OK ||
            unzGetCurrentFileInfo64(zip, &entry, name, MAX_NAME_BYTES, NULL, 0, NULL, 0) !=
                UNZ_OK) {
            return false;
        }
        LIST_ADD(pk3->entries, (pk3_entry){copy_text(name), entry.uncompressed_size,
                                           place.pos_in_zip_directory, obstacle_of(&entry)});
    }
    return true;
}

/* Minizip cannot open a zip file without entries. The game passes over it, and nothing is lost. */
static bool is_empty_zip(file_reader *archive) {
    char start[4];
    return archive->size == EMPTY_ZIP_BYTES &&
           read_at(archive, 0, start, sizeof start) == sizeof start &&
           memcmp(start, "PK\5\6", sizeof start) == 0;
}

bool zip_list(pk3_file *pk3, diagnostic_list *errors) {
    zip_archive archive = {0};
    if (!reader_open(&archive.file, &(found_file){pk3->path, pk3->path}, SIZE_MAX, errors)) {
        return false;
    }
    unzFile zip = open_archive(&archive);
    bool is_listed = zip ? list_entries(zip, pk3) : is_empty_zip(&archive.file);
    unzClose(zip);
    return reader_close(&archive.file, errors) &&
           (is_listed || fail_at(errors, pk3->path, 0,
                                 "this .pk3 cannot be opened: it is not complete, is damaged, or "
                                 "is not a zip file"));
}

/* ---- One entry ------------------------------------------------------------------------------ */

zip_reader *zip_reader_open(const pk3_file *pk3, const pk3_entry *entry, const char *label,
                            diagnostic_list *errors) {
    if (entry->obstacle) {
        fail_at(errors, label, 0, "the game cannot unpack this file: %s", entry->obstacle);
        return NULL;
    }
    zip_reader *self = allocate(1, sizeof *self);
    if (!reader_open(&self->archive.file, &(found_file){pk3->path, pk3->path}, SIZE_MAX, errors)) {
        free(self);
        return NULL;
    }
    self->zip = open_archive(&self->archive);
    self->bytes_left = entry->size;
    if (unzGoToFilePos64(self->zip, &(unz64_file_pos){entry->index}) != UNZ_OK ||
        unzOpenCurrentFile(self->zip) != UNZ_OK) {
        zip_reader_close(self);
        fail_at(errors, label, 0, "the package is damaged here: the file's header is wrong");
        return NULL;
    }
    return self;
}

size_t zip_reader_take(zip_reader *self, char *bytes, size_t count) {
    size_t taken = 0;
    while (taken < count && self->bytes_left > 0 && !self->has_failed) {
        size_t piece = count - taken < MAX_PIECE_BYTES ? count - taken : MAX_PIECE_BYTES;
        int unpacked = unzReadCurrentFile(self->zip, bytes + taken, (unsigned)piece);
        self->has_failed = unpacked <= 0 || (uint64_t)unpacked > self->bytes_left;
        taken += self->has_failed ? 0 : (size_t)unpacked;
        self->bytes_left -= self->has_failed ? 0 : (uint64_t)unpacked;
    }
    return taken;
}

const char *zip_reader_close(zip_reader *self) {
    bool has_right_sum = unzCloseCurrentFile(self->zip) == UNZ_OK;
    const char *fault = self->bytes_left > 0 ? "the file cannot be unpacked to its end"
                        : has_right_sum      ? NULL
                                             : "the file's checksum is wrong";
    unzClose(self->zip);
    reader_close(&self->archive.file, NULL);
    free(self);
    return fault;
}
