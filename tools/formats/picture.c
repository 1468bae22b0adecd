#include "tools/formats/picture.h"

#include "tools/formats/tokens.h"

/* The analyzer is for our own code. */
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#endif
#define STBI_ONLY_TGA
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_THREAD_LOCALS
#define STBI_MAX_DIMENSIONS MAX_PICTURE_SIDE
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_image.h>

enum { PIXEL_BYTES = 4, MAX_PICTURE_BYTES = MEGABYTES(65), MAX_SHADER_BYTES = MEGABYTES(1) };

static bool fail_as_damaged(const found_file *file, diagnostic_list *errors) {
    return fail_at(errors, file->label, 0,
                   "this picture is not complete, or is damaged; copy it or save it again");
}

/* ---- TGA ------------------------------------------------------------------------------------ */

/* Offsets in the header. The file goes on with a comment, a palette and the pixels. */
enum {
    TGA_COMMENT_LENGTH = 0,
    TGA_HAS_PALETTE = 1,
    TGA_TYPE = 2,
    TGA_PALETTE_LENGTH = 5,
    TGA_PALETTE_BITS = 7,
    TGA_WIDTH = 12,
    TGA_HEIGHT = 14,
    TGA_PIXEL_BITS = 16,
    TGA_HEADER_BYTES = 18,
};
enum { TGA_IN_RUNS = 8 /* in the type */, RUN_REPEATS = 128 /* in the byte that starts a run */ };

static size_t number_at(const unsigned char *bytes, int offset) {
    return bytes[offset] | (size_t)bytes[offset + 1] << 8;
}

static size_t bytes_for(unsigned bits) {
    return (bits + 7) / 8;
}

/* stb_image does not notice that a file is cut short: it makes up the rest. */
static bool has_all_pixels(const unsigned char *bytes, size_t length) {
    size_t pixels = number_at(bytes, TGA_WIDTH) * number_at(bytes, TGA_HEIGHT);
    size_t pixel_bytes = bytes_for(bytes[TGA_PIXEL_BITS]);
    size_t colours = bytes[TGA_HAS_PALETTE] ? number_at(bytes, TGA_PALETTE_LENGTH) : 0;
    size_t at =
        TGA_HEADER_BYTES + bytes[TGA_COMMENT_LENGTH] + colours * bytes_for(bytes[TGA_PALETTE_BITS]);
    if (!(bytes[TGA_TYPE] & TGA_IN_RUNS)) {
        return at + pixels * pixel_bytes <= length;
    }
    while (pixels > 0 && at < length) {
        size_t run = bytes[at] % RUN_REPEATS + 1;
        run = run < pixels ? run : pixels;
        at += 1 + (bytes[at] & RUN_REPEATS ? 1 : run) * pixel_bytes;
        pixels -= run;
    }
    return pixels == 0 && at <= length;
}

static bool decode_tga(const found_file *file, const text_buffer *encoded, picture *read,
                       diagnostic_list *errors) {
    const unsigned char *bytes = (const unsigned char *)encoded->bytes;
    if (encoded->length < TGA_HEADER_BYTES || !has_all_pixels(bytes, encoded->length)) {
        return fail_as_damaged(file, errors);
    }
    if (number_at(bytes, TGA_WIDTH) > MAX_PICTURE_SIDE ||
        number_at(bytes, TGA_HEIGHT) > MAX_PICTURE_SIDE) {
        return fail_at(errors, file->label, 0,
                       "this picture is too large; save it with at most %d by %d pixels",
                       MAX_PICTURE_SIDE, MAX_PICTURE_SIDE);
    }
    SCOPED unsigned char *pixels = stbi_load_from_memory(bytes, (int)encoded->length, &read->width,
                                                         &read->height, NULL, PIXEL_BYTES);
    if (!pixels) {
        *read = (picture){0};
        return fail_as_damaged(file, errors);
    }
    size_t length = (size_t)read->width * (size_t)read->height * PIXEL_BYTES;
    for (size_t alpha = PIXEL_BYTES - 1; alpha < length; alpha += PIXEL_BYTES) {
        pixels[alpha] = UINT8_MAX;
    }
    text_add_bytes(&read->bytes, (const char *)pixels, length);
    return true;
}

/* ---- JPEG and PNG, which the browser decodes ------------------------------------------------ */

/* The offset of the last `mark` in a file, or 0. */
static size_t find_last(const text_buffer *file, const char *mark) {
    size_t length = strlen(mark);
    size_t at = file->length < length ? 0 : file->length - length;
    while (at > 0 && memcmp(file->bytes + at, mark, length) != 0) {
        at--;
    }
    return at;
}

/* A JPEG may hold a small picture of itself, so its end must come after its last scan. */
static bool is_whole_jpeg_or_png(const text_buffer *file) {
    static const char jpeg_start[] = "\xFF\xD8", jpeg_scan[] = "\xFF\xDA", jpeg_end[] = "\xFF\xD9";
    static const char png_start[] = "\x89PNG", png_end[] = "IEND\xAE\x42\x60\x82";
    if (has_prefix(file->bytes, jpeg_start)) {
        return find_last(file, jpeg_end) > find_last(file, jpeg_scan);
    }
    return has_prefix(file->bytes, png_start) && find_last(file, png_end) > 0;
}

bool picture_read(const found_file *file, picture *read, diagnostic_list *errors) {
    *read = (picture){0};
    SCOPED text_buffer encoded = {0};
    if (!read_found_file(file, MAX_PICTURE_BYTES, &encoded, errors)) {
        return false;
    }
    if (has_suffix(file->name, ".tga")) {
        return decode_tga(file, &encoded, read, errors);
    }
    if (!is_whole_jpeg_or_png(&encoded)) {
        return fail_as_damaged(file, errors);
    }
    read->bytes = encoded;
    encoded = (text_buffer){0};
    return true;
}

/* ---- Which picture -------------------------------------------------------------------------- */

/* The game tries each kind of file, whatever ending the name has. */
static bool find_image(file_source *files, const char *name, found_file *found) {
    static const char *const endings[] = {".tga", ".jpg", ".png"};
    int stem = (int)(path_extension(name) - name);
    return FIND_ROW(ending, endings, files_find(files, found, "%.*s%s", stem, name, *ending));
}

static bool find_in_shaders(file_source *files, const found_file *shaders, const char *shader,
                            found_file *found, diagnostic_list *problems) {
    SCOPED text_buffer text = {0};
    if (!read_found_file(shaders, MAX_SHADER_BYTES, &text, problems)) {
        return false;
    }
    token_reader tokens;
    tokens_open(&tokens, text.bytes, text.length);
    while (tokens_next(&tokens) && !same_name(tokens.text, shader)) {
    }
    while (tokens_next(&tokens) && !is_one_of(tokens.text, "map clampmap")) {
    }
    return tokens_next(&tokens) && find_image(files, tokens.text, found);
}

bool find_command_map(file_source *files, const char *map, found_file *found,
                      diagnostic_list *problems) {
    SCOPED char *shader = format_text("levelshots/%s_cc_automap", map);
    SCOPED char *usual = format_text("levelshots/%s_cc.tga", map);
    SCOPED char *shaders_own = format_text("%s.tga", shader);
    SCOPED found_file_list shaders = {0};
    files_list(files, "scripts", ".shader", &shaders);
    return FIND(each, shaders, find_in_shaders(files, each, shader, found, problems)) ||
           find_image(files, usual, found) || find_image(files, shaders_own, found) ||
           find_image(files, path_basename(usual), found);
}
