#define _DEFAULT_SOURCE /* for mkdtemp */

#include "tests/tools/scratch.h"

#include <ftw.h>
#include <unistd.h>

diagnostic_list errors;

int enter_scratch(void **state) {
    const char *parent = getenv("TMPDIR");
    char *folder = path_join(parent ? parent : "/tmp", "etscript-XXXXXX");
    *state = folder;
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int leave_scratch(void **state) {
    int result = chdir("/") | nftw(*state, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return result;
}

void put_file(const char *path, const char *text) {
    char *folder = path_dirname(path);

    assert_true(folder_make(folder, &errors) && file_write(path, text, strlen(text), &errors));
    free(folder);
}

void assert_text(char *text, const char *expected) {
    assert_non_null(text);
    assert_string_equal(text, expected);
    free(text);
}

void assert_starts(char *text, const char *expected) {
    assert_non_null(text);
    assert_text(format_text("%.*s", (int)strlen(expected), text), expected);
    free(text);
}

char *take_error(void) {
    assert_true(errors.count > 0);
    char *line = diagnostic_as_line(errors.items);
    diagnostics_free(&errors);
    return line;
}
