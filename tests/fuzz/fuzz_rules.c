/* Rules files: parsed, and then held against a few plays on a small script without a map. */
#include "tests/fuzz/fixed_script.h"
#include "tests/fuzz/target.h"
#include "tools/rules/wording.h"

#include <assert.h>
#include <stdlib.h>

enum { PLAYS_MADE = 12, PAUSE_MS = 700, MOST_PLAYS_LISTED = 32 };

static const char script_text[] =
    "game_manager { spawn { wm_set_round_timelimit 0.15\n }\n"
    " trigger win { wm_announce \"^1Won\"\n wait 500\n wm_setwinner 1\n } }\n"
    "gate { spawn { constructible_class 3\n } death { trigger game_manager win\n } }\n"
    "gold { trigger stolen { globalaccum 0 bitset 3\n } }\n"
    "truck { death { accum 0 inc 1\n } }\n"
    "bridge { built final { wm_objective_status 1 1 1\n } }\n"
    "zone { activate { accum 0 inc 1\n } }\n";

static void play_a_round(const charter *shared) {
    referee *judge = referee_new(shared, &(referee_hooks){.blames_lines = true});
    referee_start(judge);
    for (size_t turn = 0; turn < PLAYS_MADE; turn++) {
        referee_advance(judge, ets_vm_clock(referee_vm(judge)) + PAUSE_MS);
        ets_play plays[MOST_PLAYS_LISTED];
        size_t count = ets_vm_plays(referee_vm(judge), plays, MOST_PLAYS_LISTED);
        const ets_play *play = count > 0 ? &plays[turn * 7 % count % MOST_PLAYS_LISTED] : NULL;
        if (play && referee_allows(judge, play)) {
            referee_play(judge, play);
        }
    }
    referee_advance(judge, ets_vm_clock(referee_vm(judge)) + PLAYS_MADE * PAUSE_MS);
    size_t count = 0;
    const violation *faults = referee_violations(judge, &count);
    for (size_t i = 0; i < count; i++) {
        wording words = word_violation(shared, judge, &faults[i]);
        assert(*words.message);
        wording_free(&words);
    }
    referee_free(judge);
}

static void apply(rulebook *book) {
    ets_vm_config config = config_for_fixed_script(script_text, &book->file.setup);
    charter shared;
    ets_status status = ETS_OK;
    if (charter_open(&shared, &config, book, false, false, &status) == CHARTER_OPEN) {
        play_a_round(&shared);
    }
    charter_close(&shared);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    rulebook book;
    log_error error;
    if (rules_parse(&book, "input.rules", (const char *)data, size, &error)) {
        apply(&book);
    } else {
        assert(error.message && *error.message);
    }
    free(error.message);
    rules_free(&book);
    return 0;
}
