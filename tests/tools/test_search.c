/* The search's reductions (the slice, relative times, plays only at certain points, a clock that
 * runs out on demand) against a plain search that has none: every play in every frame, up to the
 * real time limit, with whole states compared. The scripts are small and made from seeds. */
#include "tools/verify/search.h"

#include <setjmp.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { USUAL_SEEDS = 80, MAX_PLAYS = 3, MAX_POSSIBLE_PLAYS = 64 };

/* clang-format off */
#define ENTITY(...) {(const ets_pair[]){__VA_ARGS__}, COUNT_OF(((const ets_pair[]){__VA_ARGS__})), 0}
static const ets_map_entity entities[] = {
    ENTITY({"classname", "worldspawn"}),
    ENTITY({"classname", "script_multiplayer"}),
    ENTITY({"classname", "func_explosive"}, {"scriptname", "gate"}, {"targetname", "gate"}, {"constructible_class", "3"}),
    ENTITY({"classname", "trigger_objective_info"}, {"target", "gate"}, {"targetname", "gate_zone"}, {"track", "gate"}, {"spawnflags", "1"}),
    ENTITY({"classname", "func_constructible"}, {"scriptname", "tower"}, {"targetname", "tower"}, {"spawnflags", "4"}, {"model", "*1"}),
    ENTITY({"classname", "trigger_objective_info"}, {"target", "tower"}, {"targetname", "tower_zone"}, {"track", "tower"}),
    ENTITY({"classname", "trigger_multiple"}, {"scriptname", "yard"}, {"targetname", "yard"}, {"spawnflags", "2"}),
    ENTITY({"classname", "target_delay"}, {"targetname", "fuse"}, {"target", "bell"}, {"wait", "0.3"}),
    ENTITY({"classname", "target_script_trigger"}, {"scriptname", "bell"}, {"targetname", "bell"}, {"target", "ring"}),
};
/* clang-format on */

static uint32_t pick(uint64_t *seed, uint32_t count) {
    *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)(*seed >> 33) % count;
}

/* A script draws on only a few of these. With all of them, nearly everything would bear on
 * everything else, and the slice would leave nothing out. */
static const char *const families[][3] = {
    {"globalaccum 0 inc 1", "globalaccum 0 abort_if_less_than 2",
     "globalaccum 0 abort_if_greater_than 1"},
    {"globalaccum 1 bitset 0", "globalaccum 1 abort_if_not_bitset 0", "globalaccum 1 bitreset 0"},
    {"globalaccum 1 bitset 1", "globalaccum 1 inc 1", "globalaccum 1 abort_if_not_bitset 1"},
    {"accum 0 set 1", "accum 0 abort_if_equal 0", "wm_announce hello"},
    {"wait 100", "wait 200", "wait 400"},
    {"wm_setwinner 1", "wm_setwinner 0", "wait 200\nwm_setwinner 1"},
    {"setstate gate_zone invisible", "setstate gate_zone default", "setstate yard invisible"},
    {"alertentity fuse", "alertentity gate", "kill tower"},
};

typedef struct {
    text_buffer text;
    uint64_t seed;
    uint32_t chosen[3]; /* families */
} author;

/* Triggers lead only to later steps of game_manager, so most scripts end. */
static void add_handler(author *self, const char *header, uint32_t first_step,
                        const char *last_lines) {
    text_printf(&self->text, "%s {\n", header);
    for (uint32_t lines = pick(&self->seed, 3); lines > 0; lines--) {
        if (first_step < 4 && pick(&self->seed, 3) == 0) {
            text_printf(&self->text, "trigger game_manager step%u\n",
                        first_step + pick(&self->seed, 4 - first_step));
        } else {
            const char *const *family = families[self->chosen[pick(&self->seed, 3)]];
            text_printf(&self->text, "%s\n", family[pick(&self->seed, 3)]);
        }
    }
    text_printf(&self->text, "%s}\n", last_lines);
}

static char *make_script(uint64_t seed) {
    static const char *const calls[] = {"", "", "trigger game_manager step2\n",
                                        "trigger game_manager step3\n"};
    author self = {.seed = seed};
    for (size_t i = 0; i < COUNT_OF(self.chosen); i++) {
        self.chosen[i] = pick(&self.seed, COUNT_OF(families));
    }
    text_add(&self.text, "game_manager {\n");
    add_handler(&self, "trigger step0", 1, "");
    add_handler(&self, "trigger step1", 2, "");
    add_handler(&self, "trigger step2", 4, "wait 100\n");
    add_handler(&self, "trigger step3", 4, "wm_setwinner 1\nwait 200\nwm_endround\n");
    add_handler(&self, "trigger timelimit_hit", 4, "");
    text_add(&self.text, "}\ngate {\n");
    add_handler(&self, "death", 0, calls[pick(&self.seed, 4)]);
    text_add(&self.text, "}\ntower {\n");
    add_handler(&self, "built final", 0, calls[pick(&self.seed, 4)]);
    add_handler(&self, "death", 0, calls[pick(&self.seed, 4)]);
    text_add(&self.text, "}\nyard {\n");
    add_handler(&self, "activate", 0, calls[pick(&self.seed, 4)]);
    text_add(&self.text, "}\nbell {\n");
    add_handler(&self, "trigger ring", 0, calls[pick(&self.seed, 4)]);
    text_add(&self.text, "}\n");
    return text_take(&self.text);
}

typedef struct {
    loaded_map loaded;
    ets_map map;
    rulebook book;
    referee_input shared;
} trial;

static void open_trial(trial *self, const char *text, const char *minutes) {
    static const char rules[] =
        "never (globalaccum 1 bit 1 or globalaccum 0 == 2) and tower is built\n"
        "never ran bell trigger ring after ran tower death\n";
    *self = (trial){.map = {entities, COUNT_OF(entities)}};
    SCOPED_BY(setup_free) round_setup setup = {copy_text("seeded.script"), .no_map = true};
    file_hold(setup.script, text, strlen(text));
    setup_add_cvar(&setup, "timelimit", minutes);
    setup_add_cvar(&setup, "sv_fps", "10");
    assert_true(load_map(&self->loaded, &setup, (surroundings){0}, NULL));
    self->loaded.config.map = &self->map;
    self->loaded.config.guesses = NULL;
    SCOPED_BY(diagnostics_free) diagnostic_list errors = {0};
    /* Most scripts go without rules, which would keep much in the slice. */
    file_hold("rules", rules, strlen(text) % 4 ? 0 : strlen(rules));
    assert_true(rules_load(&self->book, "rules", &errors));
    assert_true(referee_input_open(&self->shared, &self->loaded, &self->book, false, &errors));
}

static void close_trial(trial *self) {
    referee_input_close(&self->shared);
    rules_free(&self->book);
    loaded_map_free(&self->loaded);
}

/* ---- The plain search ----------------------------------------------------------------------- */

typedef struct {
    const referee_input *shared;
    referee *judge;
    search_graph seen;
    LIST(violation) faults;
    LIST(round_ending) endings;
} plain_search;

static bool has_fault(const plain_search *self, const violation *fault) {
    for (size_t i = 0; i < self->faults.count; i++) {
        if (same_fault(&self->faults.items[i], fault)) {
            return true;
        }
    }
    return false;
}

/* Notes what the last step has shown, and says whether to go on from it. */
static bool is_new_and_sound(plain_search *self, int plays_left) {
    const ets_vm *vm = referee_driver(self->judge)->vm;
    bool goes_on = true;
    FOR_EACH (fault, *referee_violations(self->judge)) {
        goes_on = goes_on && !is_final(fault->kind);
        if (!has_fault(self, fault)) {
            LIST_ADD(self->faults, *fault);
        }
    }
    ets_round round = ets_vm_round(vm);
    if (round.phase == ETS_ENDED_BY_SCRIPT || round.phase == ETS_ENDED_BY_TIMELIMIT) {
        LIST_ADD(self->endings, (round_ending){round.winner, false, round.end_statement});
    }
    size_t size = 0;
    const void *state = ets_vm_state(vm, &size);
    uint64_t hash = XXH3_64bits_withSeed(state, size, (uint64_t)plays_left) ^
                    XXH3_64bits(referee_driver(self->judge)->judge.memory,
                                referee_memory_size(self->shared) * 4);
    if (!goes_on || round.phase != ETS_RUNNING || visited_find(&self->seen, hash) != NO_NODE) {
        return false;
    }
    visited_add(&self->seen, (search_node){.hash = hash});
    return true;
}

static void try_everything(plain_search *self, int plays_left) {
    if (!is_new_and_sound(self, plays_left)) {
        return;
    }
    const ets_vm *vm = referee_driver(self->judge)->vm;
    driver *round = referee_driver(self->judge);
    SCOPED_BY(checkpoint_free) checkpoint here = {0};
    driver_save(round, &here);
    ets_play plays[MAX_POSSIBLE_PLAYS];
    size_t count = plays_left > 0 ? ets_vm_plays(vm, plays, MAX_POSSIBLE_PLAYS) : 0;
    for (size_t i = 0; i <= count; i++) {
        driver_restore(round, &here);
        if (i < count && !referee_allows(self->judge, &plays[i])) {
            continue;
        }
        if (i < count) {
            assert_true(driver_apply(round, &(round_step){STEP_PLAY, plays[i]}));
        } else {
            driver_advance(round, ets_vm_clock(vm) + ets_vm_round(vm).frame_ms);
        }
        try_everything(self, plays_left - (i < count));
    }
}

static plain_search search_plainly(const referee_input *shared) {
    plain_search self = {shared, referee_new(shared, NULL, false)};
    referee_start(self.judge);
    driver_advance(referee_driver(self.judge), shared->first_play_ms);
    try_everything(&self, MAX_PLAYS);
    referee_free(self.judge);
    visited_free(&self.seen);
    return self;
}

/* ---- The comparison ------------------------------------------------------------------------- */

static bool was_found(const search_result *result, const violation *fault) {
    for (size_t i = 0; i < result->findings.count; i++) {
        if (same_fault(&result->findings.items[i].fault, fault)) {
            return true;
        }
    }
    return false;
}

static bool was_reached(const search_result *result, const round_ending *ending) {
    for (size_t i = 0; i < result->ways.count; i++) {
        const round_ending *way = &result->ways.items[i].ending;
        if (way->winner == ending->winner && way->statement == ending->statement) {
            return true;
        }
    }
    return false;
}

static search_result search_reduced(const referee_input *shared) {
    model rules;
    search_result result;
    model_open(&rules, shared);
    search_run(&rules, &(search_limits){600, MEGABYTES(1000), 1, MAX_PLAYS - 1, true}, &result);
    model_close(&rules);
    assert_true(result.is_complete);
    return result;
}

static void the_search_finds_all_that_a_plain_one_does(void **state) {
    (void)state;
    const char *asked = getenv("ETSCRIPT_SEEDS");
    uint64_t seeds = asked ? strtoull(asked, NULL, 10) : USUAL_SEEDS;
    int kinds[FAULT_BROKEN_RULE + 1] = {0};
    for (uint64_t seed = 1; seed <= seeds; seed++) {
        char *text = make_script(seed);
        trial brief;
        trial whole;
        open_trial(&brief, text, "0.03");
        open_trial(&whole, text, "30");
        plain_search plain = search_plainly(&brief.shared);
        search_result result = search_reduced(&whole.shared);
        for (size_t i = 0; i < plain.faults.count; i++) {
            kinds[plain.faults.items[i].kind]++;
            if (!was_found(&result, &plain.faults.items[i])) {
                fail_msg("seed %d: a %s was missed in\n%s", (int)seed,
                         fault_code(plain.faults.items[i].kind), text);
            }
        }
        for (size_t i = 0; i < plain.endings.count; i++) {
            if (!was_reached(&result, &plain.endings.items[i])) {
                fail_msg("seed %d: an ending was missed in\n%s", (int)seed, text);
            }
        }
        search_result_free(&result);
        free(plain.faults.items);
        free(plain.endings.items);
        close_trial(&brief);
        close_trial(&whole);
        free(text);
    }
    /* Or there was nothing to miss. */
    assert_true(kinds[FAULT_LOST_ENDING] && kinds[FAULT_WRONG_WINNER] && kinds[FAULT_FATAL] &&
                kinds[FAULT_BROKEN_RULE]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_search_finds_all_that_a_plain_one_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
