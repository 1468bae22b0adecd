/* The comparison against rounds that are really played, on scripts and changes made from seeds. */
#include "tests/tools/seeded_map.h"
#include "tools/base/words.h"
#include "tools/diff/comparison.h"

#include <setjmp.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdio.h>

enum {
    MOST_SECONDS = 30,
    MAX_POSSIBLE_PLAYS = 64,
    WALKS = 20,
    STEPS_OF_A_WALK = 150,
    FRAME_MS = 100,
    EVEN_FRAMES_FROM_MS = 800,
    ROUND_MS = 70000
};

/* ---- Changes -------------------------------------------------------------------------------- */

typedef void change(string_list *lines, uint64_t *seed);

static void insert_line(string_list *lines, size_t place, const char *text) {
    LIST_ADD(*lines, NULL);
    memmove((void *)&lines->items[place + 1], (const void *)&lines->items[place],
            (lines->count - 1 - place) * sizeof *lines->items);
    lines->items[place] = copy_text(text);
}

static void replace_line(string_list *lines, size_t place, char *text) {
    free(lines->items[place]);
    lines->items[place] = text;
}

static void replace_everywhere(string_list *lines, const char *old, const char *new) {
    for (size_t i = 0; i < lines->count; i++) {
        const char *line = lines->items[i];
        const char *at = strstr(line, old);
        if (at) {
            replace_line(lines, i,
                         format_text("%.*s%s%s", (int)(at - line), line, new, at + strlen(old)));
        }
    }
}

static bool is_action(const char *line) {
    return *line && !strpbrk(line, "{}");
}

static size_t any_action(const string_list *lines, uint64_t *seed) {
    size_t place = 0;
    while (!is_action(lines->items[place])) {
        place = pick(seed, (uint32_t)lines->count);
    }
    return place;
}

static void renumber_an_accum(string_list *lines, uint64_t *seed) {
    SCOPED char *old = format_text("accum %u ", pick(seed, 4));
    SCOPED char *new = format_text("accum %u ", 4 + pick(seed, 3));
    if (!FIND(line, *lines, strstr(*line, new))) {
        replace_everywhere(lines, old, new);
    }
}

static void rename_a_trigger(string_list *lines, uint64_t *seed) {
    uint32_t number = pick(seed, 4);
    SCOPED char *old = format_text("step%u", number);
    SCOPED char *new = format_text("stage%u", number);
    replace_everywhere(lines, old, new);
}

static void count_what_nobody_reads(string_list *lines, uint64_t *seed) {
    insert_line(lines, any_action(lines, seed), "globalaccum 7 inc 1");
}

static void add_a_guard_that_never_holds(string_list *lines, uint64_t *seed) {
    insert_line(lines, any_action(lines, seed), "accum 7 abort_if_equal 1");
}

static void add_a_handler_that_nothing_starts(string_list *lines, uint64_t *seed) {
    SCOPED char *handler = format_text("trigger spare%u {\nwm_endround\n}", pick(seed, 1000));
    insert_line(lines, 1, handler);
}

static void repeat_a_setting(string_list *lines, uint64_t *seed) {
    size_t place = any_action(lines, seed);
    if (has_prefix(lines->items[place], "wm_setwinner") || strstr(lines->items[place], "set ")) {
        insert_line(lines, place, lines->items[place]);
    }
}

/* Each wait lasts a frame longer than it says. */
static void split_the_long_waits(string_list *lines, uint64_t *seed) {
    replace_everywhere(lines, "wait 400",
                       pick(seed, 2) ? "wait 100\nwait 200" : "wait 200\nwait 100");
}

static void drop_a_line(string_list *lines, uint64_t *seed) {
    replace_line(lines, any_action(lines, seed), copy_text(""));
}

static void copy_a_line_elsewhere(string_list *lines, uint64_t *seed) {
    const char *line = lines->items[any_action(lines, seed)];
    bool fits_anywhere = !strstr(line, "marker") && !has_prefix(line, "trigger");
    insert_line(lines, any_action(lines, seed), fits_anywhere ? line : "");
}

static void swap_two_lines(string_list *lines, uint64_t *seed) {
    size_t place = any_action(lines, seed);
    char *line = lines->items[place];
    if (is_action(lines->items[place + 1])) {
        lines->items[place] = lines->items[place + 1];
        lines->items[place + 1] = line;
    }
}

static void add_a_wait(string_list *lines, uint64_t *seed) {
    insert_line(lines, any_action(lines, seed), "wait 100");
}

static change *const refactorings[] = {renumber_an_accum,
                                       rename_a_trigger,
                                       count_what_nobody_reads,
                                       add_a_guard_that_never_holds,
                                       add_a_handler_that_nothing_starts,
                                       repeat_a_setting,
                                       split_the_long_waits};
static change *const slips[] = {drop_a_line, copy_a_line_elsewhere, swap_two_lines, add_a_wait};

typedef struct {
    seeded_map of[SIDES];
} map_versions;

static void versions_from(map_versions *self, uint64_t seed, change *const *changes, uint32_t kinds,
                          int count) {
    seeded_map_open(&self->of[OLD], seed, "1");
    SCOPED_BY(string_list_free) string_list lines = {0};
    for (const char *at = self->of[OLD].script.bytes; *at; at += strcspn(at, "\n") + 1) {
        LIST_ADD(lines, format_text("%.*s", (int)strcspn(at, "\n"), at));
    }
    uint64_t luck = seed;
    for (int i = 0; i < count; i++) {
        changes[pick(&luck, kinds)](&lines, &luck);
    }
    SCOPED text_buffer script = {0};
    FOR_EACH (line, lines) {
        text_printf(&script, "%s\n", *line);
    }
    seeded_map_open_as(&self->of[NEW], seed, "1", script.bytes);
}

static void versions_free(map_versions *self) {
    seeded_map_close(&self->of[OLD]);
    seeded_map_close(&self->of[NEW]);
}

static comparison_verdict compare(const map_versions *both) {
    SCOPED_BY(comparison_free) comparison compared;
    assert_true(compare_versions(
        &compared, (const loaded_map *[]){&both->of[OLD].loaded, &both->of[NEW].loaded},
        &(search_limits){MOST_SECONDS, MEGABYTES(1000)}, NULL));
    return verdict_of(&compared);
}

static void fail_for_both(const map_versions *both, uint64_t seed, comparison_verdict result) {
    fprintf(stderr, "%s\nbecomes\n", both->of[OLD].script.bytes);
    fail_for(&both->of[NEW], seed, "the verdict is wrong", comparison_word(result));
}

static bool loads(const seeded_map *map) {
    return !ets_vm_fault(map->shared.ready);
}

static void harmless_refactorings_are_the_same(void **state) {
    (void)state;
    for (uint64_t seed = first_seed(); seed <= last_seed(150); seed++) {
        SCOPED_BY(versions_free) map_versions both;
        versions_from(&both, seed, refactorings, COUNT_OF(refactorings), 3);
        comparison_verdict result = compare(&both);
        if (result != ARE_THE_SAME && loads(&both.of[OLD])) {
            fail_for_both(&both, seed, result);
        }
    }
}

/* ---- Random rounds, with nothing of the comparison's own ------------------------------------ */

typedef struct {
    referee *judge;
    driver *round;
    uint64_t luck;
    text_buffer heard;
} onlooker;

/* Both versions have the same luck at the same time. */
static draw_choice on_draw(void *user, const ets_draw *draw, int32_t *value) {
    const onlooker *self = user;
    uint64_t seed =
        (self->luck + (uint64_t)draw->ms) * UINT64_C(0x9E3779B97F4A7C15) + (uint64_t)draw->entity;
    *value = (int32_t)pick(&seed, draw->outcomes);
    return DRAW_CHOSEN;
}

static void on_announcement(void *user, const ets_vm *vm, const ets_notice *notice) {
    (void)vm;
    onlooker *self = user;
    text_printf(&self->heard, "%d %s\n", notice->ms, notice->text);
}

static char *end_of(ets_round round) {
    return round.phase == ETS_RUNNING
               ? copy_text("")
               : format_text("%d %s", round.ms,
                             round.phase == ETS_FAULTED ? "stops" : team_word(round.winner));
}

static sight_level how_they_differ(onlooker rounds[SIDES]) {
    const ets_vm *old = rounds[OLD].round->vm;
    const ets_vm *new = rounds[NEW].round->vm;
    SCOPED char *old_end = end_of(ets_vm_round(old));
    SCOPED char *new_end = end_of(ets_vm_round(new));
    bool differs = strcmp(old_end, new_end) != 0;
    for (int entity = 0; !*old_end && entity < ets_vm_entity_count(old); entity++) {
        differs |= look_at(old, entity) != look_at(new, entity);
    }
    bool sounds_alike = strcmp(rounds[OLD].heard.bytes, rounds[NEW].heard.bytes) == 0;
    return differs ? GAMEPLAY : sounds_alike ? UNSEEN : PRESENTATION;
}

static void advance_both(onlooker rounds[SIDES], int32_t ms) {
    driver_advance(rounds[OLD].round, rounds[OLD].round->at.now + ms);
    driver_advance(rounds[NEW].round, rounds[NEW].round->at.now + ms);
}

static sight_level walk(onlooker rounds[SIDES], uint64_t *seed) {
    for (side of = OLD; of < SIDES; of++) {
        rounds[of].luck = *seed;
        referee_start(rounds[of].judge);
        driver_advance(rounds[of].round, EVEN_FRAMES_FROM_MS);
        text_add(text_clear(&rounds[of].heard), "");
    }
    for (int step = 0; how_they_differ(rounds) != GAMEPLAY && is_running(rounds[OLD].round);
         step++) {
        ets_play plays[MAX_POSSIBLE_PLAYS];
        size_t count = ets_vm_plays(rounds[OLD].round->vm, plays, MAX_POSSIBLE_PLAYS);
        const ets_play *chosen =
            count > 0 && pick(seed, 3) == 0 ? &plays[pick(seed, (uint32_t)count)] : NULL;
        if (step < STEPS_OF_A_WALK && chosen && referee_allows(rounds[OLD].judge, chosen)) {
            round_step play = step_of_play(*chosen);
            if (driver_apply(rounds[OLD].round, &play) != driver_apply(rounds[NEW].round, &play)) {
                return GAMEPLAY;
            }
        } else {
            advance_both(rounds, step < STEPS_OF_A_WALK ? FRAME_MS : ROUND_MS);
        }
        if (step == STEPS_OF_A_WALK) {
            break;
        }
    }
    return how_they_differ(rounds);
}

/* `log` gets a round that shows it. */
static sight_level what_plays_show(const map_versions *both, uint64_t seed, text_buffer *log) {
    onlooker rounds[SIDES] = {0};
    for (side of = OLD; of < SIDES; of++) {
        rounds[of].judge = referee_new(&both->of[of].shared, NULL, false);
        rounds[of].round = referee_driver(rounds[of].judge);
        referee_overlook_endings(rounds[of].judge);
        driver_watch(rounds[of].round,
                     (round_observer){&rounds[of], ETS_NOTICE_BIT(ETS_NOTICE_ANNOUNCE),
                                      on_announcement, .on_draw = on_draw});
    }
    rounds[OLD].round->keeps_log = rounds[OLD].round->keeps_steps = true;
    sight_level gravest = UNSEEN;
    for (int i = 0; i < WALKS && gravest < GAMEPLAY; i++) {
        sight_level shown = walk(rounds, &seed);
        if (shown > gravest) {
            gravest = shown;
            driver_write_log(rounds[OLD].round, text_clear(log));
        }
    }
    for (side of = OLD; of < SIDES; of++) {
        referee_free(rounds[of].judge);
        free(rounds[of].heard.bytes);
    }
    return gravest;
}

static void what_plays_tell_apart_is_never_the_same(void **state) {
    (void)state;
    int told_apart = 0;
    int undecided = 0;
    for (uint64_t seed = first_seed(); seed <= last_seed(150); seed++) {
        SCOPED_BY(versions_free) map_versions both;
        versions_from(&both, seed, slips, COUNT_OF(slips), 1 + (int)(seed % 3));
        SCOPED text_buffer log = {0};
        sight_level shown = what_plays_show(&both, seed, &log);
        if (shown == UNSEEN) {
            continue;
        }
        comparison_verdict result = compare(&both);
        if (result == ARE_THE_SAME || (result == DIFFER_IN_PRESENTATION && shown == GAMEPLAY)) {
            fprintf(stderr, "%s\n", log.bytes ? log.bytes : "");
            fail_for_both(&both, seed, result);
        }
        told_apart++;
        undecided += result == ARE_UNDECIDED;
    }
    print_message("plays told %d pairs apart, of which %d were not decided\n", told_apart,
                  undecided);
    assert_true(told_apart > 0 && 10 * undecided <= told_apart);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(harmless_refactorings_are_the_same),
        cmocka_unit_test(what_plays_tell_apart_is_never_the_same),
    };
    cmocka_set_test_filter(count > 1 ? arguments[1] : "*");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
