/* Command maps: what is read, what is refused, and which file is taken. */
#include "tests/tools/scratch.h"
#include "tools/formats/picture.h"

#include <unistd.h>

#define DAMAGED ": this picture is not complete"

enum { PLAIN = 2, IN_RUNS = 10, FROM_THE_TOP = 32 };

/* Of three bytes a pixel. */
static text_buffer tga(int type, int width, int height, const char *pixels) {
    const unsigned char header[] = {[2] = (unsigned char)type,
                                    [12] = (unsigned char)width,
                                    (unsigned char)(width >> 8),
                                    (unsigned char)height,
                                    (unsigned char)(height >> 8),
                                    24,
                                    FROM_THE_TOP};
    text_buffer file = {0};
    text_add_bytes(&file, (const char *)header, sizeof header);
    text_add(&file, pixels);
    return file;
}

/* The picture's bytes, or why there are none. */
static char *read_file(const char *name) {
    picture read;
    return picture_read(&(found_file){name, name}, &read, &errors) ? read.bytes.bytes
                                                                   : take_error();
}

static char *read_bytes(const char *name, const char *bytes, size_t length) {
    assert_true(file_write(name, bytes, length, &errors));
    return read_file(name);
}

static void assert_only_whole_is_read(const char *name, const char *bytes, size_t length,
                                      const char *expected) {
    SCOPED char *refusal = format_text("%s" DAMAGED, name);
    assert_text(read_bytes(name, bytes, length), expected);
    while (length-- > 0) {
        assert_starts(read_bytes(name, bytes, length), refusal);
    }
}

static void a_picture_that_is_cut_short_anywhere_is_refused(void **state) {
    (void)state;
    SCOPED text_buffer plain = tga(PLAIN, 2, 1, "zyxwvu");
    SCOPED text_buffer runs = tga(IN_RUNS, 2, 2, "\201zyx\001wvutsr");
    assert_only_whole_is_read("a.tga", plain.bytes, plain.length, "xyz\377uvw\377");
    assert_only_whole_is_read("a.tga", runs.bytes, runs.length, "xyz\377xyz\377uvw\377rst\377");
    const char *jpeg = "\xFF\xD8 scan \xFF\xDA pixels \xFF\xD9";
    const char *png = "\x89PNG pixels IEND\xAE\x42\x60\x82";
    assert_only_whole_is_read("a.jpg", jpeg, strlen(jpeg), jpeg);
    assert_only_whole_is_read("a.png", png, strlen(png), png);
}

static void the_end_of_a_thumbnail_is_not_that_of_its_jpeg(void **state) {
    (void)state;
    put_file("a.jpg", "\xFF\xD8 small \xFF\xD8\xFF\xDA one \xFF\xD9 scan \xFF\xDA pix");
    assert_starts(read_file("a.jpg"), "a.jpg" DAMAGED);
}

static char *read_row_of(int width) {
    SCOPED char *pixels = format_text("%*s", 3 * width, "");
    SCOPED text_buffer file = tga(PLAIN, width, 1, pixels);
    return read_bytes("a.tga", file.bytes, file.length);
}

static void each_limit_is_named(void **state) {
    (void)state;
    assert_starts(read_row_of(MAX_PICTURE_SIDE), "   \377");
    assert_text(read_row_of(MAX_PICTURE_SIDE + 1),
                "a.tga: this picture is too large; save it with at most 4096 by 4096 pixels");
    assert_int_equal(truncate("a.tga", MEGABYTES(65) + 1), 0);
    assert_text(read_file("a.tga"), "a.tga: too large; the limit for this kind of file is 65 MB");
}

static char *command_map(void) {
    file_source *files = files_new();
    files_add_folder(files, "m");
    found_file found;
    char *name = find_command_map(files, "yard", &found, &errors) ? copy_text(found.name) : NULL;
    files_close(files);
    return name;
}

static void a_shader_names_the_picture_unless_it_is_too_large(void **state) {
    (void)state;
    put_file("m/levelshots/yard_cc.tga", "");
    put_file("m/levelshots/above.jpg", "");
    put_file("m/scripts/a.shader", "levelshots/yard_cc_automap { { map levelshots/above.tga } }");
    assert_text(command_map(), "levelshots/above.jpg");
    assert_int_equal(truncate("m/scripts/a.shader", MEGABYTES(1) + 1), 0);
    assert_text(command_map(), "levelshots/yard_cc.tga");
    assert_text(take_error(),
                "m/scripts/a.shader: too large; the limit for this kind of file is 1 MB");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_picture_that_is_cut_short_anywhere_is_refused),
        SCRATCH_TEST(the_end_of_a_thumbnail_is_not_that_of_its_jpeg),
        SCRATCH_TEST(each_limit_is_named),
        SCRATCH_TEST(a_shader_names_the_picture_unless_it_is_too_large),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
