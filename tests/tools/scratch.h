/* What the tests of files and formats share: a scratch folder, and cmocka with what it needs. */
#ifndef TESTS_TOOLS_SCRATCH_H
#define TESTS_TOOLS_SCRATCH_H

#include "tools/files/reader.h"

#include <setjmp.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* A test that runs in a new, empty working directory. */
#define SCRATCH_TEST(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)
int enter_scratch(void **state);
int leave_scratch(void **state);

/* Writes a file, with any folders above it. */
void put_file(const char *path, const char *text);

/* These free the text that they are given. */
void assert_text(char *text, const char *expected);
void assert_starts(char *text, const char *expected);

/* The list for whatever can fail, and its first as "FILE:LINE: message", which empties it. */
extern diagnostic_list errors;
char *take_error(void);

#endif
