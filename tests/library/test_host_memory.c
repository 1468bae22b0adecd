/* The host's allocator: any allocation may fail, nothing leaks, and a round in play takes none. */
#include "busy_colony.h"
#include "etscript_analysis.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct {
    int calls, outstanding;
    int fails_at;       /* the call to refuse, counted from 1; 0 for none */
    bool keeps_failing; /* refuse the later ones too */
} ledger;

static void *allocate(void *user, size_t size) {
    ledger *books = user;
    books->calls++;
    if (books->calls == books->fails_at ||
        (books->keeps_failing && books->calls > books->fails_at)) {
        return NULL;
    }
    books->outstanding++;
    return memset(malloc(size), 0xA5, size); /* an allocator need not give zeros */
}

static void release(void *user, void *memory) {
    ((ledger *)user)->outstanding--;
    free(memory);
}

static void use_ledger(small_host *host, ledger *books) {
    host->options.allocator = host->config.allocator = (ets_allocator){allocate, release, books};
}

/* Blocks that between them need every kind of thing that the library allocates. The library takes
 * memory in large pieces, so `copies` moves the edges of the pieces from one kind to another. */
static const char *script_of(int copies, bool broken) {
    static char text[200000];
    size_t length = 0;
    for (int i = 0; i < copies; i++) {
        length += (size_t)snprintf(
            text + length, sizeof text - length,
            "gate%d {\n spawn {\n create { classname info_notnull scriptname made%d }\n"
            "set { health %d }\n wait 200\n constructible_class 3\n cvar c%d inc 1\n }\n"
            "death {\n say \"a\tb\"\n playsound s%d\n setstate wall%d invisible\n"
            "wm_announce no quotes\n trigger gate%d opne\n accum 3 abort_if_equal 1\n%s}\n"
            "trigger open {\n gotomarker corner 100\n } }\n",
            i, i, i, i, i, i, i + 1, broken ? "piant 1\n paint 9 1 gren\n accum 10 set\n}\n" : "");
    }
    assert_in_range(length, 1, sizeof text - 1);
    return text;
}

#define ENTITY(...) \
    { (const ets_pair[]){__VA_ARGS__}, COUNT_OF(((const ets_pair[]){__VA_ARGS__})) }

static const ets_map_entity entities[] = {
    ENTITY({"classname", "worldspawn"}),
    ENTITY({"classname", "script_multiplayer"}),
    ENTITY({"classname", "path_corner"}, {"targetname", "corner"}, {"origin", "0 64 0"}),
    ENTITY({"classname", "func_explosive"}, {"scriptname", "gate0"}, {"targetname", "gate0"},
           {"model", "*1"}),
    ENTITY({"classname", "trigger_objective_info"}, {"target", "gate0"}, {"track", "the\\ngate"},
           {"spawnflags", "1"}),
};
static const ets_map map = {entities, COUNT_OF(entities)};
static const ets_pair cvars[] = {{"c0", "5"}, {"unheard_of", "1"}};

/* Everything in the library that allocates. */
static ets_status use_library(small_host *host, const char *text) {
    ets_status status = host_open(host, text);
    ets_findings *findings = NULL;
    if (status == ETS_OK) {
        status = ets_check(&host->config, &findings);
    }
    assert_int_equal(findings != NULL, status == ETS_OK);
    ets_findings_free(findings);
    ets_slice *slice = NULL;
    if (status == ETS_OK) {
        ets_vm_advance(host->vm, 1000);
        status = ets_slice_new(host->vm, &slice);
    }
    assert_int_equal(slice != NULL, status == ETS_OK);
    if (slice) {
        ets_slice_add_start(slice, host->vm);
        status = ets_slice_status(slice);
    }
    ets_slice_free(slice);
    host_close(host);
    return status;
}

static void fail_each_allocation(small_host *host, const char *text) {
    ledger books = {0};
    use_ledger(host, &books);
    assert_int_equal(use_library(host, text), ETS_OK);
    assert_int_equal(books.outstanding, 0);
    int needed = books.calls;
    assert_true(needed >= 3);
    for (int i = 0; i < 2 * needed; i++) {
        books = (ledger){.fails_at = i / 2 + 1, .keeps_failing = i % 2};
        assert_int_equal(use_library(host, text), ETS_NO_MEMORY);
        assert_int_equal(books.outstanding, 0);
    }
}

static void each_failed_allocation_is_a_status_and_leaks_nothing(void **state) {
    small_host *host = *state;
    host->config.cvars = cvars;
    host->config.cvar_count = COUNT_OF(cvars);
    host->config.frame_ms = 0;
    for (int copies = 1; copies <= 120; copies += 1 + copies / 3) {
        for (int variant = 0; variant < 4; variant++) {
            host->config.map = variant & 1 ? &map : NULL;
            fail_each_allocation(host, script_of(copies, variant & 2));
        }
    }
}

static void a_round_of_another_game_allocates_nothing(void **state) {
    small_host *host = *state;
    ledger books = {0};
    use_ledger(host, &books);
    ets_vm *vm = host_start(host, busy_colony);
    ets_vm_free(vm);
    assert_int_equal(ets_vm_new(&host->config, &host->vm), ETS_OK);
    int calls = books.calls;
    vm = host->vm;
    void *snapshot = test_malloc(ets_vm_snapshot_size(vm));
    ets_vm_start(vm);
    ets_vm_save(vm, snapshot);
    play_colony(host, 20000);
    assert_true(ets_vm_accum(vm, ETS_NONE, 0) > 1000);
    ets_vm_restore(vm, snapshot);
    host_poke(host, "nobody_of_this_name", "words that the script never had");
    assert_int_equal(books.calls, calls);
    test_free(snapshot);
    host_close(host);
}

static void ignore_notice(void *user, const ets_notice *notice) {
    (void)user, (void)notice;
}

static void a_traced_round_on_a_map_allocates_nothing_even_to_fault(void **state) {
    small_host *host = *state;
    ledger books = {0};
    use_ledger(host, &books);
    host->config.map = &map;
    host->config.frame_ms = 0;
    host->config.notices = UINT32_MAX;
    host->config.on_notice = ignore_notice;
    ets_vm *vm = host_start(host, "gate0 { spawn {\n create { classname info_notnull }\n wait 200\n"
                                  "constructible_class 3\n set { message new }\n }\n"
                                  "death {\n wm_announce gone\n alertentity nothing\n } }");
    int calls = books.calls;
    for (int round = 0; round < 1000; round++) {
        ets_vm_start(vm);
        ets_vm_advance(vm, 1000);
        ets_play plant = {ETS_ALLIES, ETS_PLANT, ets_vm_find(vm, "gate0")};
        assert_true(ets_vm_play(vm, &plant, NULL));
        ets_vm_advance(vm, 60000);
        assert_non_null(strstr(ets_vm_fault(vm)->message, "nothing"));
    }
    assert_int_equal(books.calls, calls);
    host_close(host);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HOST_TEST(each_failed_allocation_is_a_status_and_leaks_nothing),
        HOST_TEST(a_round_of_another_game_allocates_nothing),
        HOST_TEST(a_traced_round_on_a_map_allocates_nothing_even_to_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
