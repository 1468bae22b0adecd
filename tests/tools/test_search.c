/* The search against rounds that are really played, on small scripts that are made from seeds. */
#include "tests/tools/seeded_map.h"
#include "tools/events/playable.h"
#include "tools/simulate/batch.h"
#include "tools/verify/verification.h"

#include <setjmp.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    MAX_PLAYS = 3,
    MOST_PLAIN_STEPS = 100000,
    MAX_POSSIBLE_PLAYS = 64,
    SIMULATED_ROUNDS = 20,
    MOST_SECONDS = 30, /* one script in thousands is too hard, and is counted as not decided */
    WALKS = 6,
    STEPS_OF_A_WALK = 150
};

static search_result verify(const seeded_map *map) {
    search_result result;
    verify_round(&map->shared, &(search_limits){MOST_SECONDS, MEGABYTES(1000)}, &result);
    return result;
}

static bool has_finding(const search_result *result, fault_kind kind) {
    return FIND(each, result->findings, each->fault.kind == kind);
}

/* What follows a lost ending is left out, and that may be more than what the plain search leaves.
 */
static bool has_seen(const search_result *result, const violation *fault) {
    return FIND(each, result->findings, same_fault(&each->fault, fault)) ||
           FIND(each, result->doubts, same_fault(each, fault)) ||
           has_finding(result, FAULT_LOST_ENDING) || result->stop != GOES_ON;
}

static bool is_undecided(const search_result *result) {
    return result->stop != GOES_ON || (result->findings.count == 0 && !is_complete(result));
}

/* ---- The plain search: every play in every frame, with whole states compared ------------------
 */

typedef struct {
    const referee_input *shared;
    referee *judge;
    driver *round;
    choice_path *choices;
    byte_pool seen;
    int steps;
    int plays_tried; /* in every frame, to the end */
    violation_list faults;
    LIST(round_ending) endings;
} plain_search;

static draw_choice on_draw(void *user, const ets_draw *draw, int32_t *value) {
    plain_search *self = user;
    *value = is_spread(draw) ? (int32_t)(choose(self->choices, 3) * (draw->outcomes - 1) / 2)
                             : choose_draw(self->choices, draw);
    return DRAW_CHOSEN;
}

/* Notes what the last step has shown, and says whether to go on from it. */
static bool is_new_and_sound(plain_search *self, int plays_left) {
    bool goes_on = is_running(self->round);
    FOR_EACH (fault, *referee_violations(self->judge)) {
        goes_on = goes_on && fault->kind != FAULT_LOST_ENDING;
        if (!FIND(known, self->faults, same_fault(known, fault))) {
            LIST_ADD(self->faults, *fault);
        }
    }
    ets_round round = ets_vm_round(self->round->vm);
    if ((round.phase == ETS_ENDED_BY_SCRIPT || round.phase == ETS_ENDED_BY_TIMELIMIT) &&
        round.ms > ETS_FIRST_PLAY_MS &&
        !FIND(known, self->endings, known->winner == round.winner)) {
        LIST_ADD(self->endings, (round_ending){round.winner, false, round.end_statement});
    }
    size_t size = 0;
    const void *state = ets_vm_state(self->round->vm, &size);
    uint64_t hashes[] = {XXH3_64bits_withSeed(state, size, (uint64_t)plays_left),
                         XXH3_64bits(self->round->judge.memory, self->round->judge.memory_size)};
    size_t known = self->seen.runs.count;
    return goes_on && byte_pool_add(&self->seen, hashes, sizeof hashes) == known;
}

static void try_everything(plain_search *self, int plays_left) {
    if (++self->steps >= MOST_PLAIN_STEPS || !is_new_and_sound(self, plays_left)) {
        return;
    }
    driver *round = self->round;
    SCOPED_BY(checkpoint_free) checkpoint here = {0};
    driver_save(round, &here);
    ets_play plays[MAX_POSSIBLE_PLAYS];
    size_t count = plays_left > 0 ? ets_vm_plays(round->vm, plays, MAX_POSSIBLE_PLAYS) : 0;
    for (size_t i = 0; i <= count; i++) {
        SCOPED choice_path choices = {0};
        do {
            driver_restore(round, &here);
            self->choices = &choices;
            if (i == count) {
                driver_advance(
                    round,
                    ets_vm_frame_time(round->vm,
                                      ets_vm_frame_number(round->vm, ets_vm_clock(round->vm) + 1)));
            } else if (referee_allows(self->judge, &plays[i])) {
                assert_true(driver_apply(round, &(round_step){STEP_PLAY, plays[i]}));
            }
            try_everything(self, plays_left - (i < count));
        } while (self->steps < MOST_PLAIN_STEPS && choose_again(&choices));
        self->choices = NULL;
    }
}

/* With one more play each time, for as long as that takes few enough steps. */
static void search_plainly(plain_search *self, const referee_input *shared) {
    *self = (plain_search){shared, referee_new(shared, NULL, false)};
    self->round = referee_driver(self->judge);
    driver_watch(self->round, (round_observer){self, .on_draw = on_draw});
    for (int plays = 1; self->plays_tried == plays - 1 && plays <= MAX_PLAYS; plays++) {
        SCOPED choice_path choices = {0};
        do {
            self->choices = &choices;
            referee_start(self->judge);
            driver_advance(self->round, ETS_FIRST_PLAY_MS);
            try_everything(self, plays);
        } while (self->steps < MOST_PLAIN_STEPS && choose_again(&choices));
        self->choices = NULL;
        self->plays_tried += self->steps < MOST_PLAIN_STEPS;
    }
    referee_free(self->judge);
    byte_pool_free(&self->seen);
}

static void the_search_finds_all_that_a_plain_one_does(void **state) {
    (void)state;
    int by_plays[MAX_PLAYS + 1] = {0};
    int kinds[FAULT_BROKEN_RULE + 1] = {0};
    int verified = 0;
    int undecided = 0;
    for (uint64_t seed = first_seed(); seed <= last_seed(60); seed++) {
        seeded_map map;
        plain_search plain;
        seeded_map_open(&map, seed, "0.025");
        search_plainly(&plain, &map.shared);
        SCOPED_BY(search_result_free) search_result result = verify(&map);
        by_plays[plain.plays_tried]++;
        FOR_EACH (fault, plain.faults) {
            kinds[fault->kind]++;
            if (!has_seen(&result, fault)) {
                fail_for(&map, seed, "a fault was missed", fault_code(fault->kind));
            }
        }
        FOR_EACH (way, plain.endings) {
            if (result.cannot_win[way->winner]) {
                fail_for(&map, seed, "a win was missed", "");
            }
        }
        verified += result.findings.count == 0 && is_complete(&result);
        undecided += is_undecided(&result);
        free(plain.faults.items);
        free(plain.endings.items);
        seeded_map_close(&map);
    }
    print_message("the plain search finished 0, 1, 2 and 3 plays in %d, %d, %d and %d scripts\n",
                  by_plays[0], by_plays[1], by_plays[2], by_plays[3]);
    print_message("%d scripts were verified, and %d were not decided\n", verified, undecided);
    assert_true(10 * undecided <= verified);
    /* Or there was nothing to miss. */
    assert_true(kinds[FAULT_LOST_ENDING] && kinds[FAULT_WRONG_WINNER] && kinds[FAULT_FATAL] &&
                kinds[FAULT_BROKEN_RULE]);
}

/* ---- Bots ----------------------------------------------------------------------------------- */

static batch simulate(seeded_map *map) {
    SCOPED_BY(driver_close) driver settled = {0};
    SCOPED_BY(simulation_close) simulation played = {0};
    line_up teams = {
        {3, 3}, {5, 5}, {MIN_TRAVEL_S, MIN_TRAVEL_S}, {TEMPERAMENT_MIXED, TEMPERAMENT_MIXED}};
    assert_true(driver_open(&settled, &map->loaded, NULL, NULL));
    driver_start(&settled);
    driver_advance(&settled, SETTLED_MS);
    assert_true(simulation_open(&played, &settled, &map->book, &teams, 1, NULL));
    return batch_play(&played, SIMULATED_ROUNDS);
}

static void no_simulated_round_breaks_what_is_verified(void **state) {
    (void)state;
    int verified = 0;
    int undecided = 0;
    int broken = 0;
    for (uint64_t seed = first_seed(); seed <= last_seed(100); seed++) {
        seeded_map map;
        seeded_map_open(&map, seed, "3");
        SCOPED_BY(search_result_free) search_result result = verify(&map);
        /* Bots are slow where endings are lost, and all that they could find there has been seen.
         */
        SCOPED_BY(batch_free)
        batch rounds = has_finding(&result, FAULT_LOST_ENDING) ? (batch){0} : simulate(&map);
        FOR_EACH (seen, rounds.faults) {
            if (!has_seen(&result, &seen->fault)) {
                fail_for(&map, seed, "bots found a fault that was missed",
                         fault_code(seen->fault.kind));
            }
        }
        broken += rounds.faults.count > 0;
        verified += result.findings.count == 0 && is_complete(&result);
        undecided += is_undecided(&result);
        seeded_map_close(&map);
    }
    print_message("%d scripts were verified, %d were not decided, and bots broke %d\n", verified,
                  undecided, broken);
    assert_true(10 * undecided <= verified && broken > 0);
}

/* ---- Random rounds -------------------------------------------------------------------------- */

static draw_choice draw_by_seed(void *user, const ets_draw *draw, int32_t *value) {
    *value = (int32_t)pick(user, draw->outcomes);
    return DRAW_CHOSEN;
}

/* A play that the slice leaves out on an entity that it has leads to states that only stand for
 * others. */
static void make_any_step(referee *judge, const referee_input *shared, uint64_t *seed) {
    driver *round = referee_driver(judge);
    ets_play plays[MAX_POSSIBLE_PLAYS];
    size_t count = ets_vm_plays(round->vm, plays, MAX_POSSIBLE_PLAYS);
    const ets_play *play = count > 0 && pick(seed, 2) ? &plays[pick(seed, (uint32_t)count)] : NULL;
    uint32_t verbs = play ? ets_slice_verbs(shared->slice, play->entity) : 0;
    if (play && (verbs == 0 || verbs >> play->verb & 1) && referee_allows(judge, play)) {
        driver_apply(round, &(round_step){STEP_PLAY, *play});
    } else {
        driver_advance(round, round->at.now + (pick(seed, 8) ? 100 : 10000));
    }
}

static void walk_among_the_states_of(uint64_t seed) {
    seeded_map map;
    seeded_map_open(&map, seed, "1");
    search found;
    search_open(&found, &map.shared, (search_bounds){INFINITY, MEGABYTES(1000)});
    state_set reached = found.rules.starts.count > 0 ? explore(&found).reached : NO_STATES;
    referee *judge = referee_new(&map.shared, NULL, false);
    driver *round = referee_driver(judge);
    uint64_t luck = seed;
    driver_watch(round, (round_observer){&luck, .on_draw = draw_by_seed});
    for (int walk = 0; walk < WALKS; walk++) {
        referee_start(judge);
        driver_advance(round, ETS_FIRST_PLAY_MS);
        for (int step = 0; step < STEPS_OF_A_WALK && is_running(round); step++) {
            if (!stands_in(&found, judge, reached) && !found.rules.gap) {
                fail_for(&map, seed, "a state was missed", "");
            }
            make_any_step(judge, &map.shared, &luck);
        }
    }
    referee_free(judge);
    search_close(&found);
    seeded_map_close(&map);
}

static void every_state_of_a_round_is_among_those_reached(void **state) {
    enum { MOVE_ENDED_BY_ANOTHER_HANDLER = 3413 };
    (void)state;
    for (uint64_t seed = first_seed(); seed <= last_seed(300); seed++) {
        walk_among_the_states_of(seed);
    }
    walk_among_the_states_of(MOVE_ENDED_BY_ANOTHER_HANDLER);
}

typedef struct {
    search *in;
    int moves_left; /* until its deadline is past */
} stopper;

static uint32_t count_move(void *user) {
    stopper *self = user;
    if (--self->moves_left == 0) {
        self->in->bounds.deadline = -INFINITY;
    }
    return 0;
}

static void a_stopped_search_makes_no_more_moves(void **state) {
    (void)state;
    for (uint64_t seed = first_seed(); seed <= last_seed(100); seed++) {
        seeded_map map;
        seeded_map_open(&map, seed, "1");
        search found;
        search_open(&found, &map.shared, (search_bounds){INFINITY, MEGABYTES(1000)});
        stopper watch = {&found, .moves_left = 1 + (int)(seed % 20)};
        found.rules.owner = (model_owner){&watch, count_move};
        if (found.rules.starts.count > 0) {
            explore(&found);
        }
        if (watch.moves_left < 0) {
            fail_for(&map, seed, "a move was made after the search had stopped", "");
        }
        search_close(&found);
        seeded_map_close(&map);
    }
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_state_of_a_round_is_among_those_reached),
        cmocka_unit_test(a_stopped_search_makes_no_more_moves),
        cmocka_unit_test(the_search_finds_all_that_a_plain_one_does),
        cmocka_unit_test(no_simulated_round_breaks_what_is_verified),
    };
    cmocka_set_test_filter(count > 1 ? arguments[1] : "*");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
