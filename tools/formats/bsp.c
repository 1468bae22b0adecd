/* Picks the entity text out of a compiled map. The rest, which may be a hundred times larger, is
 * never held.
 *
 *     "IBSP", version 47, 17 x (offset, length), then the lumps; lump 0 is the entity text.
 *
 * All numbers are little-endian int32. */
#include "tools/formats/map_file.h"

#include <errno.h>
#include <inttypes.h>

enum { BSP_VERSION = 47, BSP_LUMP_COUNT = 17, BSP_HEADER_BYTES = 8 + 8 * BSP_LUMP_COUNT };

typedef struct {
    unsigned char header[BSP_HEADER_BYTES];
    size_t header_length;
} bsp_reader;

typedef struct {
    uint64_t start, end;
} byte_range;

static uint32_t number_at(const bsp_reader *reader, int offset) {
    const unsigned char *bytes = reader->header + offset;
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static byte_range lump(const bsp_reader *reader, int index) {
    uint64_t start = number_at(reader, 8 + 8 * index);
    return (byte_range){start, start + number_at(reader, 12 + 8 * index)};
}

static bool check_header(const bsp_reader *reader, const char *name, diagnostic_list *errors) {
    if (memcmp(reader->header, "IBSP", 4) != 0) {
        return fail_at(errors, name, 0,
                       "this is not a compiled map: it does not start with \"IBSP\"");
    }
    if (reader->header_length < BSP_HEADER_BYTES) {
        return fail_at(
            errors, name, 0,
            "the file is not complete: it ends inside its header; copy or compile the map again");
    }
    if (number_at(reader, 4) != BSP_VERSION) {
        return fail_at(errors, name, 0,
                       "this map is for another game: its version is %" PRIu32
                       ", and Enemy Territory's is %d",
                       number_at(reader, 4), BSP_VERSION);
    }
    byte_range text = lump(reader, 0);
    if (text.start < text.end && text.start < BSP_HEADER_BYTES) {
        return fail_at(errors, name, 0, "the file is damaged: its entities lie inside its header");
    }
    if (text.end - text.start > MAX_ENTITY_TEXT_BYTES) {
        return fail_at(errors, name, 0,
                       "its entity text is damaged or too large; the limit is %zu MB",
                       MAX_ENTITY_TEXT_BYTES / MEGABYTES(1));
    }
    return true;
}

static uint64_t promised_size(const bsp_reader *reader) {
    uint64_t size = BSP_HEADER_BYTES;
    for (int i = 0; i < BSP_LUMP_COUNT; i++) {
        byte_range range = lump(reader, i);
        size = range.start < range.end && range.end > size ? range.end : size;
    }
    return size;
}

bool map_file_from_bsp(const found_file *source, map_file *file, diagnostic_list *errors) {
    file_reader bytes;
    if (!reader_open(&bytes, source, SIZE_MAX, errors)) {
        return false;
    }
    bsp_reader reader = {0};
    reader.header_length = reader_take(&bytes, (char *)reader.header, BSP_HEADER_BYTES);
    byte_range range = check_header(&reader, bytes.name, NULL) ? lump(&reader, 0) : (byte_range){0};
    SCOPED char *text = allocate(range.end - range.start + 1, 1);
    reader_skip_to(&bytes, range.start < range.end ? range.start : 0);
    size_t length = reader_take(&bytes, text, range.end - range.start);
    reader_skip_to(&bytes, promised_size(&reader));
    /* Damage to a package comes first, as it explains the rest. */
    if (!reader_close(&bytes, errors) || !check_header(&reader, bytes.name, errors)) {
        return false;
    }
    if (bytes.position < promised_size(&reader)) {
        return fail_at(errors, bytes.name, 0,
                       "the file is not complete, or is damaged: it has %" PRIu64
                       " bytes, but its header says that it has at least %" PRIu64,
                       bytes.position, promised_size(&reader));
    }
    return map_file_from_entity_text(bytes.name, text, length, file, errors);
}
