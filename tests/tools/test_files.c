/* Paths, files and folders. */
#include "tests/tools/scratch.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static char *contents_of(const char *path) {
    text_buffer contents;
    assert_true(file_read(path, MEGABYTES(1), &contents, &errors));
    return contents.bytes;
}

static char *joined(string_list *paths) {
    text_buffer text = {0};
    for (size_t i = 0; i < paths->count; i++) {
        text_printf(&text, "%s%s", i > 0 ? " " : "", paths->items[i]);
    }
    string_list_free(paths);
    return text_take(&text);
}

static void takes_paths_apart(void **state) {
    (void)state;
    assert_string_equal(path_basename("a/b.c/oasis.script"), "oasis.script");
    assert_string_equal(path_extension("a/b.c/oasis"), "");
    assert_string_equal(path_extension("oasis.v2.script"), ".script");
    assert_text(path_stem("maps/oasis.v2.script"), "oasis.v2");
    assert_text(path_dirname("maps//oasis.script"), "maps");
    assert_text(path_dirname("oasis.script"), ".");
    assert_text(path_dirname("/oasis.script"), "/");
    assert_text(path_join("maps/", "a"), "maps/a");
    assert_text(path_join(".", "a"), "a");
    assert_text(path_join("maps", "/a"), "/a");
    assert_text(path_beside("tests/a.events", "..\\maps\\a.script"), "tests/../maps/a.script");
    assert_text(path_beside("-", "a.script"), "a.script");
}

static void names_the_file_that_it_cannot_read(void **state) {
    (void)state;
    text_buffer contents;
    assert_false(file_read("gone.ent", 10, &contents, &errors));
    assert_text(take_error(), "gone.ent: cannot read it: No such file or directory");
    put_file("maps/a", "");
    assert_false(file_read("maps", 10, &contents, &errors));
    assert_text(take_error(), "maps: this is a folder, not a file");
    assert_text(contents_of("maps/a"), "");
}

static void reads_up_to_the_limit_and_no_further(void **state) {
    (void)state;
    put_file("ten", "0123456789");
    text_buffer contents;
    assert_true(file_read("ten", 10, &contents, &errors));
    assert_text(contents.bytes, "0123456789");
    assert_false(file_read("ten", 9, &contents, &errors));
    assert_starts(take_error(), "ten: too large");
    assert_false(file_read("/dev/zero", MEGABYTES(1), &contents, &errors));
    assert_text(take_error(), "/dev/zero: too large; the limit for this kind of file is 1 MB");
    assert_null(contents.bytes);
}

static void a_failed_write_leaves_the_old_file_and_nothing_else(void **state) {
    (void)state;
    put_file("report.html", "good");
    struct rlimit former;
    getrlimit(RLIMIT_FSIZE, &former);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){5, former.rlim_max});
    bool written = file_write("report.html", "far too long", 12, &errors);
    setrlimit(RLIMIT_FSIZE, &former);

    assert_false(written);
    assert_starts(take_error(), "report.html: cannot write it: ");
    assert_text(contents_of("report.html"), "good");
    string_list files = {0};
    assert_true(folder_list(".", &files, &errors));
    assert_text(joined(&files), "report.html");
}

static void writing_keeps_links_and_permissions(void **state) {
    (void)state;
    put_file("real", "old");
    assert_int_equal(chmod("real", 0640) | symlink("real", "link"), 0);
    put_file("link", "new");
    struct stat status;
    assert_int_equal(stat("real", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0640);
    assert_text(contents_of("real"), "new");
    assert_true(same_file("link", "./real"));
    assert_false(same_file("real", "."));
}

static void writing_goes_into_a_pipe(void **state) {
    (void)state;
    assert_int_equal(mkfifo("pipe", 0600), 0);
    FILE *far_end = fopen("pipe", "r+");
    put_file("pipe", "hello\n");
    struct stat status;
    assert_int_equal(stat("pipe", &status), 0);
    assert_true(S_ISFIFO(status.st_mode));
    char line[16];
    assert_string_equal(fgets(line, sizeof line, far_end), "hello\n");
    fclose(far_end);
}

static void walks_folders_in_order_and_once(void **state) {
    (void)state;
    put_file("top/b/2", "");
    put_file("top/b/1", "");
    put_file("top/a", "");
    put_file("top/.git/hidden", "");
    assert_int_equal(symlink("..", "top/b/up") | symlink("b", "top/c") | symlink("no", "top/d"), 0);
    assert_int_equal(mkfifo("top/pipe", 0600), 0);
    string_list files = {0};
    assert_true(folder_walk("top", &files, &errors));
    assert_text(joined(&files), "top/a top/b/1 top/b/2");
    assert_false(folder_walk("gone", &files, &errors));
    assert_starts(take_error(), "gone: cannot read it");
}

static void finds_names_in_any_case(void **state) {
    (void)state;
    put_file("etmain/Maps/Oasis.BSP", "");
    assert_text(folder_find("etmain", "maps/oasis.bsp"), "etmain/Maps/Oasis.BSP");
    assert_null(folder_find("etmain", "maps/radar.bsp"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(takes_paths_apart),
        SCRATCH_TEST(names_the_file_that_it_cannot_read),
        SCRATCH_TEST(reads_up_to_the_limit_and_no_further),
        SCRATCH_TEST(a_failed_write_leaves_the_old_file_and_nothing_else),
        SCRATCH_TEST(writing_keeps_links_and_permissions),
        SCRATCH_TEST(writing_goes_into_a_pipe),
        SCRATCH_TEST(walks_folders_in_order_and_once),
        SCRATCH_TEST(finds_names_in_any_case),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
