#include "tools/files/text_file.h"

#include "tools/files/system.h"

enum { UNIT_BYTES = 2, MOST_UTF8_BYTES_PER_UNIT = 3 };

/* `mark` is the start of the file that `text` is a piece of. */
static void decode(text_buffer *text, const char mark[UNIT_BYTES]) {
    bool is_big_endian = memcmp(mark, "\xFE\xFF", UNIT_BYTES) == 0;
    if (is_big_endian || memcmp(mark, "\xFF\xFE", UNIT_BYTES) == 0) {
        size_t units = text->length / UNIT_BYTES;
        size_t room = units * MOST_UTF8_BYTES_PER_UNIT + 1;
        SCOPED char *wide = text->bytes;
        *text = (text_buffer){allocate(room, 1), 0, room};
        text->length = system_decode_utf16(wide, units, is_big_endian, text->bytes, room - 1);
    }
}

bool file_read_text(const char *path, size_t limit, text_buffer *contents,
                    diagnostic_list *errors) {
    bool read = file_read(path, limit, contents, errors);
    if (read && contents->length >= UNIT_BYTES) {
        decode(contents, contents->bytes);
    }
    return read;
}

void text_reader_take(text_reader *self, text_buffer *piece, size_t count) {
    bool is_first = self->file.position == 0;
    piece->bytes = reserve(piece->bytes, &piece->capacity, count + 1, 1);
    piece->length = reader_take(&self->file, piece->bytes, count - count % UNIT_BYTES);
    piece->bytes[piece->length] = '\0';
    if (is_first && piece->length >= UNIT_BYTES) {
        memcpy(self->mark, piece->bytes, UNIT_BYTES);
    }
    decode(piece, self->mark);
}
