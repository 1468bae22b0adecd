/* Picks the entity text and the sizes of the brush models out of a compiled map. The rest, which
 * may be a hundred times larger, is never held.
 *
 *     "IBSP", version 47, 17 x (offset, length), then the lumps.
 *     Lump 0 is the entity text. Lump 7 has 40 bytes for each model, starting with two corners.
 *
 * All numbers are little-endian: int32, or float in a corner. */
#include "tools/formats/map_file.h"

#include <errno.h>
#include <inttypes.h>

enum { BSP_VERSION = 47, BSP_LUMP_COUNT = 17, BSP_HEADER_BYTES = 8 + 8 * BSP_LUMP_COUNT };
enum { ENTITY_LUMP = 0, MODEL_LUMP = 7, MODEL_BYTES = 40, MAX_MODELS = 65536 };

typedef struct {
    unsigned char header[BSP_HEADER_BYTES];
    size_t header_length;
    text_buffer text;
    box_list models;
} bsp_reader;

typedef struct {
    uint64_t start, end;
} byte_range;

static uint32_t little_endian(const unsigned char *bytes) {
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static uint32_t number_at(const bsp_reader *reader, int offset) {
    return little_endian(reader->header + offset);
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
    byte_range text = lump(reader, ENTITY_LUMP);
    if (text.start < text.end && text.start < BSP_HEADER_BYTES) {
        return fail_at(errors, name, 0, "the file is damaged: its entities lie inside its header");
    }
    if (text.end - text.start > MAX_ENTITY_TEXT_BYTES) {
        return fail_at(errors, name, 0,
                       "its entity text is damaged or too large; the limit is %zu MB",
                       MAX_ENTITY_TEXT_BYTES / MEGABYTES(1));
    }
    byte_range models = lump(reader, MODEL_LUMP);
    if ((models.end - models.start) / MODEL_BYTES > MAX_MODELS) {
        return fail_at(errors, name, 0,
                       "its list of brush models is damaged or too long; the limit is %d",
                       MAX_MODELS);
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

static void read_text(bsp_reader *reader, file_reader *bytes) {
    byte_range range = lump(reader, ENTITY_LUMP);
    size_t length = (size_t)(range.end - range.start);
    reader->text.bytes = allocate(length + 1, 1);
    reader_skip_to(bytes, range.start < range.end ? range.start : 0);
    reader->text.length = reader_take(bytes, reader->text.bytes, length);
}

static brush_point corner_at(const unsigned char *bytes) {
    brush_point corner;
    for (size_t axis = 0; axis < 3; axis++) {
        uint32_t bits = little_endian(bytes + axis * sizeof bits);
        float real = 0;
        memcpy(&real, &bits, sizeof real);
        corner.at[axis] = real;
    }
    return corner;
}

static void read_models(bsp_reader *reader, file_reader *bytes) {
    byte_range range = lump(reader, MODEL_LUMP);
    byte_range text = lump(reader, ENTITY_LUMP);
    bool is_own =
        range.start >= BSP_HEADER_BYTES && (range.end <= text.start || range.start >= text.end);
    uint64_t count = is_own ? (range.end - range.start) / MODEL_BYTES : 0;
    reader_skip_to(bytes, count > 0 ? range.start : 0);
    unsigned char model[MODEL_BYTES];
    while (reader->models.count < count &&
           reader_take(bytes, (char *)model, sizeof model) == sizeof model) {
        LIST_ADD(reader->models,
                 (brush_box){true, corner_at(model), corner_at(model + 3 * sizeof(float))});
    }
}

static void bsp_reader_free(bsp_reader *reader) {
    free(reader->text.bytes);
    free(reader->models.items);
}

static bool read_lumps(bsp_reader *reader, const found_file *source, diagnostic_list *errors) {
    file_reader bytes;
    if (!reader_open(&bytes, source, SIZE_MAX, errors)) {
        return false;
    }
    reader->header_length = reader_take(&bytes, (char *)reader->header, BSP_HEADER_BYTES);
    if (check_header(reader, bytes.name, NULL)) { /* a package can be read only forwards */
        bool models_first = lump(reader, MODEL_LUMP).start < lump(reader, ENTITY_LUMP).start;
        (models_first ? read_models : read_text)(reader, &bytes);
        (models_first ? read_text : read_models)(reader, &bytes);
    }
    reader_skip_to(&bytes, promised_size(reader));
    /* Damage to a package comes first, as it explains the rest. */
    if (!reader_close(&bytes, errors) || !check_header(reader, bytes.name, errors)) {
        return false;
    }
    if (bytes.position < promised_size(reader)) {
        return fail_at(errors, bytes.name, 0,
                       "the file is not complete, or is damaged: it has %" PRIu64
                       " bytes, but its header says that it has at least %" PRIu64,
                       bytes.position, promised_size(reader));
    }
    return true;
}

bool map_file_from_bsp(const found_file *source, map_file *file, diagnostic_list *errors) {
    SCOPED_BY(bsp_reader_free) bsp_reader reader = {0};
    if (!read_lumps(&reader, source, errors) ||
        !map_file_from_entity_text(file_display_name(source->label), reader.text.bytes,
                                   reader.text.length, file, errors)) {
        return false;
    }
    map_file_set_sizes(file, &reader.models);
    return true;
}

bool map_file_take_sizes(map_file *file, const found_file *bsp, diagnostic_list *errors) {
    SCOPED_BY(bsp_reader_free) bsp_reader reader = {0};
    bool read = read_lumps(&reader, bsp, errors);
    if (read) {
        map_file_set_sizes(file, &reader.models);
    }
    return read;
}
