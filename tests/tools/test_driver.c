/* The driver, on seeded rounds of random plays: its log, its checkpoints, and going back. */
#include "tests/tools/scratch.h"
#include "tools/debugger/debugger.h"

enum { SEEDS = 40, PLAYS = 12, MAX_LISTED = 32 };

static const char script[] =
    "game_manager { spawn { accum 0 random 5\n wm_set_round_timelimit 20\n wait 700\n"
    " trigger self tick\n }\n"
    " trigger tick { globalaccum 1 random 9\n wait 900\n trigger self tick\n } }\n"
    "flag { trigger axis_capture { globalaccum 0 inc 1\n wait 1200\n accum 1 random 7\n }\n"
    " trigger allied_capture { globalaccum 0 inc 2\n accum 2 random 3\n } }\n"
    "bridge { built final { globalaccum 2 bitset 1\n } death { globalaccum 2 bitreset 1\n } }\n";

typedef struct {
    loaded_map loaded;
    driver round;
    uint64_t random;
    LIST(uint64_t) trace; /* the round as each action starts */
    checkpoint halfway;
    size_t actions_by_halfway;
} trial;

static uint32_t pick(trial *self, uint32_t count) {
    self->random = self->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)(self->random >> 33) % count;
}

static uint64_t fingerprint(const ets_vm *vm, const ets_notice *notice) {
    uint64_t sum = (uint64_t)ets_vm_clock(vm) * 100 + (uint64_t)(notice ? notice->statement : 0);
    for (int entity = ETS_NONE; entity < ets_vm_entity_count(vm); entity++) {
        for (int index = 0; index < ETS_ACCUM_COUNT; index++) {
            sum = sum * 31 + (uint64_t)ets_vm_accum(vm, entity, index);
        }
    }
    return sum;
}

static void note_action(void *user, const ets_vm *vm, const ets_notice *notice) {
    LIST_ADD(((trial *)user)->trace, fingerprint(vm, notice));
}

static draw_choice choose_draw(void *user, const ets_draw *draw, int32_t *value) {
    *value = (int32_t)pick(user, draw->outcomes);
    return DRAW_CHOSEN;
}

static void play_at_random(trial *self, int count) {
    for (int i = 0; i < count; i++) {
        driver_advance(&self->round, self->round.at.now + 600 + (int32_t)pick(self, 2000));
        ets_play plays[MAX_LISTED];
        size_t possible = ets_vm_plays(self->round.vm, plays, MAX_LISTED);
        assert_in_range(possible, 1, MAX_LISTED);
        assert_true(driver_apply(&self->round,
                                 &(round_step){STEP_PLAY, plays[pick(self, (uint32_t)possible)]}));
    }
    driver_advance(&self->round, self->round.at.now + 1500);
}

/* Half a round, a false start that is taken back, and the other half. */
static void play(trial *self, uint64_t seed, bool chooses_draws) {
    *self = (trial){.random = seed};
    char name[] = "seeded.script";
    file_hold(name, script, strlen(script));
    assert_true(load_map(&self->loaded, &(round_setup){name, .has_random = true, .seed = seed},
                         (surroundings){0}, &errors));
    assert_true(driver_open(&self->round, &self->loaded, NULL, &errors));
    self->round.keeps_log = true;
    driver_watch(&self->round,
                 (round_observer){self, ETS_NOTICE_BIT(ETS_NOTICE_ACTION), note_action,
                                  .on_draw = chooses_draws ? choose_draw : NULL});
    driver_start(&self->round);
    play_at_random(self, PLAYS / 2);
    driver_save(&self->round, &self->halfway);
    self->actions_by_halfway = self->trace.count;
    play_at_random(self, 3);
    driver_restore(&self->round, &self->halfway);
    self->trace.count = self->actions_by_halfway;
    play_at_random(self, PLAYS / 2);
    assert_int_equal(self->round.steps.count, PLAYS);
}

static void finish(trial *self) {
    driver_close(&self->round);
    checkpoint_free(&self->halfway);
    loaded_map_free(&self->loaded);
    free(self->trace.items);
}

static void its_log_replays_to_the_same_round(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        trial self;
        play(&self, seed, seed % 2);
        SCOPED text_buffer text = {0};
        SCOPED_BY(event_log_free) event_log log = {0};
        assert_true(driver_write_log(&self.round, &text));
        assert_true(event_log_parse(&log, "written", text.bytes, text.length, &errors));
        driver again;
        driver_open(&again, &self.loaded, NULL, NULL);
        replay_result result =
            replay_run(&again, log.cases.items, REPLAY_TO_TIME, self.round.at.now);
        assert_int_equal(result.problems[PROBLEM_REFUSED] + result.problems[PROBLEM_UNKNOWN_NAME],
                         0);
        assert_int_equal(fingerprint(again.vm, NULL), fingerprint(self.round.vm, NULL));
        driver_close(&again);
        finish(&self);
    }
}

static void going_back_meets_each_action_as_it_was(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS / 4; seed++) {
        trial self;
        play(&self, seed, seed % 2);
        SCOPED text_buffer text = {0};
        driver_write_log(&self.round, &text);
        file_hold("seeded.events", text.bytes, text.length);
        SCOPED_BY(debugger_close) debugger session;
        assert_true(debugger_open(&session, &self.loaded.setup, "seeded.events", NULL, &errors));
        size_t action = 0;
        for (int entry = 0; action < self.trace.count; entry++) {
            assert_true(entry < end_of_round(&session));
            const journal_entry *line = entry_of(&session.book, entry);
            if (line->kind == ETS_NOTICE_ACTION) {
                go_to(&session, entry);
                assert_int_equal(
                    fingerprint(session.view.vm, &(ets_notice){.statement = line->statement}),
                    self.trace.items[action++]);
            }
        }
        finish(&self);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(its_log_replays_to_the_same_round),
        cmocka_unit_test(going_back_meets_each_action_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
