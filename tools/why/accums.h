/* What a journal says of an accum: who wrote it, and which test of it decided something. */
#ifndef TOOLS_WHY_ACCUMS_H
#define TOOLS_WHY_ACCUMS_H

#include "tools/driver/journal.h"

/* What an accum is wanted to be. The test is CONDITION_BIT, a comparison, or else CONDITION_NUMBER
 * for any other value than it has. */
typedef struct {
    int entity; /* ETS_NONE for a global accum */
    int index;
    condition_kind test;
    int32_t operand;
    bool outcome; /* of the test */
} accum_wish;

typedef LIST(int) entry_list;

/* Whether an entry is a line that tests an accum; and what would let its handler go on, or make it
 * trigger. */
bool is_test(const journal *book, int entry);
accum_wish wish_of_test(const journal *book, int entry);
bool wish_holds(const accum_wish *wish, int32_t value);
/* Whether a line of the right block may bring it about. */
bool may_grant(const journal *book, int statement, const accum_wish *wish, int32_t value);

/* The lines before an entry that gave the accum its value, oldest first: the last that changed a
 * bit; or all since it was last set, with that one. Later lines that changed nothing are left out.
 */
void find_writes(const journal *book, const accum_wish *wish, int before, entry_list *writes);
/* The tests that the handler of a line has passed on its way there, last first. */
void find_passed_tests(const journal *book, int line, entry_list *tests);

/* A script often works a flag out and tests it at once. This follows such flags back from a test,
 * to the test of what was so before that moment. */
int deciding_test(const journal *book, int test);
/* The same for a discard; ETS_NONE if no test has let its cause happen. */
int test_behind_discard(const journal *book, int discard);

/* Adds "accum 1 bit 3 (stuck) is set" or "globalaccum 0 is 2". */
void add_accum_fact(text_buffer *text, const journal *book, int test);
/* The same in two steps. The name is a new string, or NULL. */
char *name_of_tested_accum(const journal *book, int test);
void add_named_accum_fact(text_buffer *text, const journal *book, int test, const char *name);

#endif
