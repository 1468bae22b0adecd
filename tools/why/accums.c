#include "tools/why/accums.h"

#include "tools/base/accum_names.h"
#include "tools/base/words.h"

enum { MOST_FLAGS_FOLLOWED = 8 };

static const ets_statement *line_at(const journal *book, int statement) {
    return &book->loaded->tree->statements[statement];
}

/* A mod's line may take another accum in place of a number. */
static bool has_command(const ets_statement *line, const char *command) {
    return line->argument_count > 2 && same_name(line->arguments[1].text, command);
}

/* ---- Wishes --------------------------------------------------------------------------------- */

bool is_test(const journal *book, int entry) {
    const journal_entry *line = entry_of(book, entry);
    return line->kind == ETS_NOTICE_ACTION && effects_at(book, line->statement)->tests &&
           effects_at(book, line->statement)->accum != ETS_NONE;
}

accum_wish wish_of_test(const journal *book, int entry) {
    static const struct {
        const char *command;
        condition_kind test;
        bool outcome;
    } tests[] = {
        {"abort_if_equal", CONDITION_EQUAL, false},
        {"abort_if_not_equal", CONDITION_EQUAL, true},
        {"abort_if_not_equals", CONDITION_EQUAL, true},
        {"abort_if_less_than", CONDITION_LESS, false},
        {"abort_if_greater_than", CONDITION_GREATER, false},
        {"abort_if_bitset", CONDITION_BIT, false},
        {"abort_if_not_bitset", CONDITION_BIT, true},
        {"trigger_if_equal", CONDITION_EQUAL, true},
        {"wait_while_equal", CONDITION_EQUAL, false},
    };
    const journal_entry *test = entry_of(book, entry);
    const ets_statement *line = line_at(book, test->statement);
    const ets_line_effects *does = effects_at(book, test->statement);
    accum_wish wish = {does->is_global ? ETS_NONE : test->entity, does->accum, CONDITION_NUMBER};
    for (size_t i = 0; i < COUNT_OF(tests); i++) {
        if (has_command(line, tests[i].command)) {
            wish.test = tests[i].test;
            wish.outcome = tests[i].outcome;
            wish.operand = wish.test == CONDITION_BIT ? __builtin_ctz(does->bits | 1U << 31)
                                                      : ets_integer_of(line->arguments[2].text);
            break;
        }
    }
    return wish;
}

bool wish_holds(const accum_wish *wish, int32_t value) {
    condition_node test = {wish->test, .number = wish->operand};
    return wish->test != CONDITION_NUMBER &&
           (condition_combine(&test, value, wish->operand) != 0) == wish->outcome;
}

static uint32_t bits_of_wish(const accum_wish *wish) {
    return wish->test == CONDITION_BIT ? 1U << wish->operand : UINT32_MAX;
}

static inline bool writes_to(const journal *book, int statement, const accum_wish *wish) {
    const ets_line_effects *does = effects_at(book, statement);
    return does->writes && does->accum == wish->index && (does->bits & bits_of_wish(wish)) &&
           does->is_global == (wish->entity == ETS_NONE);
}

/* Whether a change goes the way that a comparison needs. */
static bool is_nearer(const accum_wish *wish, int32_t from, int64_t to) {
    bool needs_more =
        wish->test == CONDITION_EQUAL ? wish->operand > from : wish_holds(wish, INT32_MAX);
    return to != from &&
           ((wish->test == CONDITION_EQUAL && !wish->outcome) || (to > from) == needs_more);
}

bool may_grant(const journal *book, int statement, const accum_wish *wish, int32_t value) {
    const ets_statement *line = line_at(book, statement);
    uint32_t bits = effects_at(book, statement)->bits;
    if (!writes_to(book, statement, wish)) {
        return false;
    }
    if (wish->test == CONDITION_NUMBER) {
        return !has_command(line, "set") || ets_integer_of(line->arguments[2].text) != value;
    }
    if (has_command(line, "set")) {
        return wish_holds(wish, ets_integer_of(line->arguments[2].text));
    }
    if (has_command(line, "bitset") || has_command(line, "bitreset")) {
        int32_t after = (int32_t)(has_command(line, "bitset") ? (uint32_t)value | bits
                                                              : (uint32_t)value & ~bits);
        return wish->test == CONDITION_BIT ? wish_holds(wish, after)
                                           : is_nearer(wish, value, after);
    }
    return !has_command(line, "inc") || wish->test == CONDITION_BIT ||
           is_nearer(wish, value, (int64_t)value + ets_integer_of(line->arguments[2].text));
}

/* ---- The past ------------------------------------------------------------------------------- */

void find_writes(const journal *book, const accum_wish *wish, int before, entry_list *writes) {
    int idle_write = ETS_NONE;
    writes->count = 0;
    for (int entry = before; entry-- > 0;) {
        const journal_entry *line = entry_of(book, entry);
        if (line->kind != ETS_NOTICE_ACTION || !writes_to(book, line->statement, wish) ||
            (wish->entity != ETS_NONE && line->entity != wish->entity)) {
            continue;
        }
        const ets_line_effects *does = effects_at(book, line->statement);
        bool is_bit = wish->test == CONDITION_BIT;
        bool counts = (!is_bit && writes->count > 0) ||
                      ((uint32_t)(line->previous ^ line->value) & bits_of_wish(wish));
        idle_write = counts || is_bit ? idle_write : entry;
        if (counts) {
            LIST_ADD(*writes, entry);
        }
        if (counts && (is_bit || (!does->adds && does->bits == UINT32_MAX))) {
            break;
        }
    }
    if (writes->count == 0 && idle_write != ETS_NONE) {
        LIST_ADD(*writes, idle_write);
    }
    for (size_t i = 0; 2 * i + 1 < writes->count; i++) {
        int later = writes->items[i];
        writes->items[i] = writes->items[writes->count - 1 - i];
        writes->items[writes->count - 1 - i] = later;
    }
}

void find_passed_tests(const journal *book, int line, entry_list *tests) {
    int run = entry_of(book, line)->run;
    tests->count = 0;
    for (int entry = line; run != ETS_NONE && entry > run; entry--) {
        const journal_entry *each = entry_of(book, entry);
        bool is_passed = each->run == run && is_test(book, entry) &&
                         (entry == line) == effects_at(book, each->statement)->is_trigger;
        if (is_passed) {
            LIST_ADD(*tests, entry);
        }
        entry = each->kind == ETS_NOTICE_RESUMED && each->run == run ? each->cause + 1 : entry;
    }
}

/* The test at which the handler of a line aborts, before another entry; or ETS_NONE. */
static int abort_after(const journal *book, int line, int before) {
    for (int entry = line; entry < before; entry++) {
        const journal_entry *each = entry_of(book, entry);
        if (each->kind == ETS_NOTICE_FINISHED && each->run == entry_of(book, line)->run) {
            return each->statement != ETS_NONE && is_test(book, each->cause) ? each->cause
                                                                             : ETS_NONE;
        }
    }
    return ETS_NONE;
}

static int last_passed_test(const journal *book, int line) {
    SCOPED entry_list tests = {0};
    find_passed_tests(book, line, &tests);
    return tests.count > 0 ? *tests.items : ETS_NONE;
}

int deciding_test(const journal *book, int test) {
    SCOPED entry_list writes = {0};
    for (int steps = 0; steps < MOST_FLAGS_FOLLOWED; steps++) {
        accum_wish wish = wish_of_test(book, test);
        find_writes(book, &wish, test, &writes);
        int write = writes.count > 0 ? writes.items[writes.count - 1] : ETS_NONE;
        /* A flag that is set again to what it was is worked out anew all the same. */
        for (int entry = test; entry-- > 0 &&
                               entry_of(book, entry)->ms == entry_of(book, test)->ms &&
                               entry > write;) {
            const journal_entry *line = entry_of(book, entry);
            bool is_write = line->kind == ETS_NOTICE_ACTION &&
                            writes_to(book, line->statement, &wish) &&
                            (wish.entity == ETS_NONE || line->entity == wish.entity);
            write = is_write ? entry : write;
        }
        if (write == ETS_NONE || effects_at(book, entry_of(book, write)->statement)->adds ||
            entry_of(book, write)->origin != entry_of(book, test)->origin ||
            entry_of(book, write)->ms != entry_of(book, test)->ms) {
            break;
        }
        int earlier = abort_after(book, write, test);
        earlier = earlier == ETS_NONE ? last_passed_test(book, write) : earlier;
        if (earlier == ETS_NONE) {
            break;
        }
        test = earlier;
    }
    return test;
}

int test_behind_discard(const journal *book, int discard) {
    const journal_entry *lost = entry_of(book, discard);
    int test = lost->value || entry_of(book, lost->cause)->kind != ETS_NOTICE_ACTION
                   ? ETS_NONE
                   : last_passed_test(book, lost->cause);
    return test == ETS_NONE ? ETS_NONE : deciding_test(book, test);
}

char *name_of_tested_accum(const journal *book, int test) {
    accum_wish wish = wish_of_test(book, test);
    int handler = entry_of(book, test)->handler;
    int block = wish.entity == ETS_NONE ? ETS_NONE : book->loaded->tree->handlers[handler].block;
    return accum_name(book->loaded->script, block, wish.index,
                      wish.test == CONDITION_BIT ? wish.operand : ETS_NONE);
}

void add_accum_fact(text_buffer *text, const journal *book, int test) {
    SCOPED char *name = name_of_tested_accum(book, test);
    add_named_accum_fact(text, book, test, name);
}

void add_named_accum_fact(text_buffer *text, const journal *book, int test, const char *name) {
    const journal_entry *line = entry_of(book, test);
    accum_wish wish = wish_of_test(book, test);
    bool is_bit = wish.test == CONDITION_BIT;
    text_printf(text, "%saccum %d", wish.entity == ETS_NONE ? "global" : "", wish.index);
    if (is_bit) {
        text_printf(text, " bit %d", wish.operand);
    }
    if (name) {
        text_printf(text, " (%s)", name);
    }
    if (is_bit) {
        text_add(text, (uint32_t)line->previous >> wish.operand & 1 ? " is set" : " is clear");
    } else {
        text_printf(text, " is %d", line->previous);
    }
}
