/* Seeded scripts that spawn, remove, send and block from inside each other's handlers. A round must
 * not depend on whether it is traced, on how its time is cut up, or on which VM holds it. */
#include "random_round.h"
#include "small_host.h"

#include <stdio.h>
#include <string.h>

enum { SEEDS = 1500, STEPS = 25, MAX_ENTITIES = 7 };

static const char *const names[] = {"ant", "bee", "cow"};

static void append(char *text, size_t size, const char *start, const char *name, const char *end) {
    size_t used = strlen(text);
    snprintf(text + used, size - used, "%s%s%s\n", start, name, end);
}

static void write_script(dice *luck, char *text, size_t size) {
    static const char *const headers[] = {"spawn {", "poke {", "trigger go {"};
    static const char *const plain[] = {
        "hold 25",
        "wait 10",
        "await",
        "remove",
        "accum 0 random 3",
        "accum 0 abort_if_equal 1",
        "globalaccum 0 inc 1",
        "accum 0 wait_while_equal 2",
        "trigger self go",
        "wait 30",
    };
    static const char *const naming[] = {"hatch ", "vanish ", "prod ", "say ", "trigger "};
    *text = '\0';
    for (int block = 0; block < 3; block++) {
        append(text, size, "", names[block], " {");
        for (int handler = 0; handler < 3; handler++) {
            append(text, size, headers[handler], "", "");
            for (int lines = roll(luck, 5); lines > 0; lines--) {
                int kind = roll(luck, 10);
                if (kind < 5) {
                    append(text, size, naming[kind], names[roll(luck, 3)], kind == 4 ? " go" : "");
                } else {
                    append(text, size, plain[roll(luck, 10)], "", "");
                }
            }
            append(text, size, "}", "", "");
        }
        append(text, size, "}", "", "");
    }
}

/* `stride` is how far the clock is moved at a time. */
static void take_step(small_host *host, dice luck, int stride) {
    int entity = roll(&luck, MAX_ENTITIES);
    host->gate_open = roll(&luck, 2);
    host->log[0] = '\0';
    switch (roll(&luck, 4)) {
    case 0:
        ets_vm_spawn(host->vm, names[roll(&luck, 3)], &entity);
        break;
    case 1:
        ets_vm_remove(host->vm, entity);
        break;
    default:
        ets_vm_send(host->vm, entity, &host_events[POKE], NULL);
    }
    for (int passed = 0; passed < 40; passed += stride) {
        ets_vm_advance(host->vm, ets_vm_clock(host->vm) + stride);
    }
}

static void assert_names_find_the_first_live_entity(const ets_vm *vm) {
    for (int name = 0; name < 3; name++) {
        int first = ETS_NONE;
        for (int entity = ets_vm_entity_count(vm) - 1; entity >= 0; entity--) {
            ets_entity found = ets_vm_entity(vm, entity);
            first = found.live && strcmp(found.scriptname, names[name]) == 0 ? entity : first;
        }
        assert_int_equal(ets_vm_find(vm, names[name]), first);
    }
}

static void ignore_notice(void *user, const ets_notice *notice) {
    (void)user, (void)notice;
}

static void a_round_is_the_same_traced_stepped_or_restored(void **state) {
    small_host *plain = *state;
    small_host traced;
    host_prepare(&traced);
    traced.config.notices = UINT32_MAX;
    traced.config.on_notice = ignore_notice;
    int finished = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        dice luck = {seed};
        char text[2000];
        write_script(&luck, text, sizeof text);
        size_t size = ets_vm_snapshot_size(host_start(plain, text));
        host_start(&traced, text);
        char *ours = test_malloc(2 * size);
        char *theirs = ours + size;
        for (int step = 0; step < STEPS && ets_vm_phase(plain->vm) == ETS_RUNNING; step++) {
            ets_vm_save(plain->vm, ours);
            ets_vm_restore(traced.vm, ours);
            roll(&luck, 1);
            take_step(plain, luck, 40);
            take_step(&traced, luck, 10);
            assert_int_equal(ets_vm_phase(plain->vm), ets_vm_phase(traced.vm));
            if (ets_vm_phase(plain->vm) == ETS_RUNNING) {
                assert_string_equal(plain->log, traced.log);
                ets_vm_save(plain->vm, ours);
                ets_vm_save(traced.vm, theirs);
                assert_memory_equal(ours, theirs, size);
                assert_names_find_the_first_live_entity(plain->vm);
            }
        }
        finished += ets_vm_phase(plain->vm) == ETS_RUNNING;
        test_free(ours);
    }
    assert_true(finished > SEEDS / 3); /* the others recursed without end */
    host_close(&traced);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HOST_TEST(a_round_is_the_same_traced_stepped_or_restored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
