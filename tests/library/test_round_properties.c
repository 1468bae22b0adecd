/* What must hold of every round, tried on made-up ones. ETS_SEEDS=N tries more of them. */
#include "random_round.h"
#include "small_host.h"

#include <string.h>

enum { USUAL_SEEDS = 200, MOVES = 60 };

/* Two VMs that get the same moves, each in its own way. */
typedef struct {
    uint64_t seed;
    random_round *round;
    ets_vm *plain, *other;
    void *snapshot;
} twins;

typedef void way_to_advance(twins *pair, int32_t ms);

static void ignore_notice(void *user, const ets_notice *notice) {
    (void)user, (void)notice;
}

static ets_vm *started_vm(const random_round *round, uint32_t notices) {
    ets_vm_config config = round->config;
    config.notices = notices;
    config.on_notice = ignore_notice;
    ets_vm *vm = NULL;
    assert_int_equal(ets_vm_new(&config, &vm), ETS_OK);
    ets_vm_start(vm);
    return vm;
}

static void assert_same(const twins *pair) {
    size_t size = 0;
    size_t other_size = 0;
    const void *state = ets_vm_state(pair->plain, &size);
    const void *other_state = ets_vm_state(pair->other, &other_size);
    if (size != other_size || memcmp(state, other_state, size) != 0) {
        fail_msg("seed %d: the states differ at %d ms", (int)pair->seed,
                 (int)ets_vm_clock(pair->plain));
    }
}

/* Returns the number of plays that were made. */
static int play_twins(twins *pair, way_to_advance *advance_other) {
    dice with = {pair->seed};
    int made = 0;
    for (int move = 0; move < MOVES && ets_vm_phase(pair->plain) == ETS_RUNNING; move++) {
        int32_t ms = ets_vm_clock(pair->plain) + any_pause(&with);
        ets_vm_advance(pair->plain, ms);
        advance_other(pair, ms);
        assert_same(pair);
        dice same_luck = with;
        made += make_any_move(&with, pair->round, pair->plain);
        make_any_move(&same_luck, pair->round, pair->other);
        assert_same(pair);
    }
    return made;
}

static void for_each_round(uint32_t others_notices, way_to_advance *advance_other) {
    int seeds = seed_count(USUAL_SEEDS);
    int made = 0;
    for (int seed = 1; seed <= seeds; seed++) {
        twins pair = {(uint64_t)seed, round_new((uint64_t)seed)};
        pair.plain = started_vm(pair.round, 0);
        pair.other = started_vm(pair.round, others_notices);
        pair.snapshot = test_malloc(ets_vm_snapshot_size(pair.plain));
        made += play_twins(&pair, advance_other);
        test_free(pair.snapshot);
        ets_vm_free(pair.plain);
        ets_vm_free(pair.other);
        round_free(pair.round);
    }
    assert_true(made > seeds * MOVES / 4); /* rounds that ended at once would show nothing */
}

static void jump(twins *pair, int32_t ms) {
    ets_vm_advance(pair->other, ms);
}

static void a_traced_round_goes_as_an_untraced_one(void **state) {
    (void)state;
    for_each_round(UINT32_MAX, jump);
}

/* Restoring works out every entity's next turn afresh, so a turn that a jump would miss is taken.
 */
static void step_every_frame(twins *pair, int32_t ms) {
    int32_t frame_ms = ets_vm_round(pair->other).frame_ms;
    for (int32_t now = ets_vm_clock(pair->other); now < ms; now += frame_ms) {
        ets_vm_advance(pair->other, now);
        ets_vm_save(pair->other, pair->snapshot);
        ets_vm_restore(pair->other, pair->snapshot);
    }
    ets_vm_advance(pair->other, ms);
}

static void jumping_time_is_stepping_every_frame(void **state) {
    (void)state;
    for_each_round(0, step_every_frame);
}

static void stray_and_return(twins *pair, int32_t ms) {
    ets_vm_save(pair->other, pair->snapshot);
    dice with = {(uint64_t)ms};
    if (roll(&with, 8) == 0) {
        ets_vm_start(pair->other);
    }
    for (int move = 0; move < 3; move++) {
        ets_vm_advance(pair->other, ets_vm_clock(pair->other) + any_pause(&with));
        make_any_move(&with, pair->round, pair->other);
    }
    ets_vm_restore(pair->other, pair->snapshot);
    ets_vm_advance(pair->other, ms);
}

static void a_restored_round_keeps_nothing_of_what_came_after(void **state) {
    (void)state;
    for_each_round(0, stray_and_return);
}

static void try_refused_plays(twins *pair, int32_t ms) {
    ets_vm_advance(pair->other, ms);
    dice with = {(uint64_t)ms};
    for (int i = 0; i < 50; i++) {
        ets_play play = any_play(&with, pair->other);
        ets_refusal refusal = {0};
        if (ets_vm_can_play(pair->other, &play, NULL)) {
            assert_true(ets_vm_play_fits(pair->other, &play));
        } else {
            assert_false(ets_vm_play(pair->other, &play, &refusal));
            assert_non_null(refusal.reason);
        }
    }
}

static void a_refused_play_changes_nothing(void **state) {
    (void)state;
    for_each_round(0, try_refused_plays);
}

/* Damage is listed only where it reaches a `pain` handler, and a guessed entity's plays only for
 * the likelier team. Every other play is listed exactly if it is possible. */
static void compare_listing(twins *pair, int32_t ms) {
    const ets_vm *vm = pair->other;
    ets_vm_advance(pair->other, ms);
    ets_play plays[MAX_LISTED_PLAYS];
    size_t count = ets_vm_plays(vm, plays, MAX_LISTED_PLAYS);
    assert_in_range(count, 0, MAX_LISTED_PLAYS);
    uint32_t listed[MAX_MADE_ENTITIES][2] = {{0}};
    for (size_t i = 0; i < count; i++) {
        assert_true(ets_vm_can_play(vm, &plays[i], NULL));
        listed[plays[i].entity][plays[i].team] |=
            plays[i].disguised ? 0 : ETS_VERB_BIT(plays[i].verb);
    }
    for (int entity = 0; pair->round->config.map && entity < ets_vm_entity_count(vm); entity++) {
        for (int i = 0; i < 2 * ETS_VERB_COUNT; i++) {
            ets_play play = {(ets_team)(i % 2), (ets_verb)(i / 2), entity, 1, ETS_NONE};
            if (play.verb != ETS_DAMAGE) {
                assert_int_equal(ets_vm_can_play(vm, &play, NULL),
                                 listed[entity][play.team] >> play.verb & 1);
            }
        }
    }
}

static void the_listed_plays_are_the_possible_ones(void **state) {
    (void)state;
    for_each_round(0, compare_listing);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_traced_round_goes_as_an_untraced_one),
        cmocka_unit_test(jumping_time_is_stepping_every_frame),
        cmocka_unit_test(a_restored_round_keeps_nothing_of_what_came_after),
        cmocka_unit_test(a_refused_play_changes_nothing),
        cmocka_unit_test(the_listed_plays_are_the_possible_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
