/* The answers of `why` on seeded maps and rounds, held to the rounds themselves. */
#include "tests/tools/seeded_map.h"
#include "tools/driver/replay.h"
#include "tools/why/why.h"

#include <setjmp.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

enum { MAX_POSSIBLE_PLAYS = 64, MOST_PLAYS = 6, MOST_SECONDS = 30 };

static const char *const conditions[] = {"ended by script",       "winner allies",
                                         "ran bell trigger ring", "globalaccum 0 >= 2",
                                         "globalaccum 1 bit 0",   "ran game_manager trigger step2"};

static void write_random_round(const seeded_map *map, uint64_t *seed, text_buffer *log) {
    SCOPED_BY(driver_close) driver round;
    driver_open(&round, &map->loaded, NULL, NULL);
    round.keeps_log = true;
    driver_start(&round);
    text_add(log, "");
    for (uint32_t left = pick(seed, MOST_PLAYS); left > 0 && is_running(&round); left--) {
        driver_advance(&round, round.at.now + 1000 + 100 * (int32_t)pick(seed, 4));
        ets_play plays[MAX_POSSIBLE_PLAYS];
        size_t count = ets_vm_plays(round.vm, plays, MAX_POSSIBLE_PLAYS);
        if (count > 0) {
            driver_apply(&round, &(round_step){STEP_PLAY, plays[pick(seed, (uint32_t)count)]});
        }
    }
    driver_write_log(&round, log);
}

static bool is_met(const seeded_map *map, const char *plays, int32_t ms, const char *condition) {
    SCOPED text_buffer text = {0};
    text_add(&text, plays);
    if (ms == ETS_NONE) {
        text_printf(&text, "end expect %s and time >= 0\n", condition);
    } else {
        text_printf(&text, "%d expect %s\n", ms, condition);
    }
    SCOPED_BY(event_log_free) event_log log = {0};
    assert_true(event_log_parse(&log, "checked", text.bytes, text.length, NULL));
    SCOPED_BY(driver_close) driver round;
    driver_open(&round, &map->loaded, NULL, NULL);
    replay_result result = replay_run(&round, log.cases.items, REPLAY_TO_LAST_LINE, 0);
    return result.expectations == 1 && result.problems[PROBLEM_EXPECTATION] == 0;
}

/* Returns whether further plays were found. */
static bool check_answer(const seeded_map *map, uint64_t seed, const char *plays,
                         const char *condition) {
    SCOPED_BY(event_log_free) event_log log = {0};
    SCOPED_BY(explanation_free) explanation told = {0};
    why_question asked = {condition, ETS_NONE};
    assert_true(event_log_parse(&log, "asked", plays, strlen(plays), NULL));
    assert_true(explain_condition(&told, &map->loaded, log.cases.items, asked, NULL, NULL));
    if (told.causes.count == 0 || told.causes.count > MOST_CAUSES ||
        (!told.holds && is_met(map, plays, ETS_NONE, condition))) {
        fail_for(map, seed, condition, plays);
    }
    SCOPED_BY(further_plays_free) further_plays way = {0};
    if (!told.holds) {
        way = find_further_plays(&map->loaded, &log, log.cases.items, asked,
                                 &(search_limits){MOST_SECONDS, MEGABYTES(1000)});
    }
    SCOPED char *all = way.events ? format_text("%s%s", plays, way.events) : NULL;
    if (all && !is_met(map, all, way.ms, condition)) {
        fail_for(map, seed, condition, all);
    }
    return all != NULL;
}

static void every_answer_has_a_cause_and_its_further_plays_work(void **state) {
    (void)state;
    int ways = 0;
    for (uint64_t seed = first_seed(); seed <= last_seed(100); seed++) {
        SCOPED_BY(seeded_map_close) seeded_map map;
        seeded_map_open(&map, seed, "1");
        SCOPED text_buffer plays = {0};
        write_random_round(&map, &(uint64_t){seed}, &plays);
        for (size_t i = 0; !ets_vm_fault(map.shared.ready) && i < COUNT_OF(conditions); i++) {
            ways += check_answer(&map, seed, plays.bytes, conditions[i]);
        }
    }
    assert_true(ways > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_answer_has_a_cause_and_its_further_plays_work)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
