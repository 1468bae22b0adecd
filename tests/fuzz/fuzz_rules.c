/* Rules files: parsed, and then held against a few plays on a small script without a map. */
#include "tests/fuzz/load.h"
#include "tests/fuzz/target.h"
#include "tools/rules/finding.h"

#include <assert.h>
#include <stdlib.h>

enum { PLAYS_MADE = 12, PAUSE_MS = 700, MAX_PLAYS_LISTED = 32 };

static const char script_text[] =
    "game_manager { spawn { wm_set_round_timelimit 0.15\n }\n"
    " trigger win { wm_announce \"^1Won\"\n wait 500\n wm_setwinner 1\n } }\n"
    "gate { spawn { constructible_class 3\n } death { trigger game_manager win\n } }\n"
    "gold { trigger stolen { globalaccum 0 bitset 3\n } }\n"
    "truck { death { accum 0 inc 1\n } }\n"
    "bridge { built final { wm_objective_status 1 1 1\n } }\n"
    "zone { activate { accum 0 inc 1\n } }\n";

static void play_a_round(const referee_input *shared) {
    referee *judge = referee_new(shared, NULL, true);
    driver *round = referee_driver(judge);
    referee_start(judge);
    for (size_t turn = 0; turn < PLAYS_MADE; turn++) {
        driver_advance(round, ets_vm_clock(round->vm) + PAUSE_MS);
        ets_play plays[MAX_PLAYS_LISTED];
        size_t count = ets_vm_plays(round->vm, plays, MAX_PLAYS_LISTED);
        const ets_play *play = count > 0 ? &plays[turn * 7 % count % MAX_PLAYS_LISTED] : NULL;
        if (play && referee_allows(judge, play)) {
            driver_apply(round, &(round_step){STEP_PLAY, *play});
        }
    }
    driver_advance(round, ets_vm_clock(round->vm) + PLAYS_MADE * PAUSE_MS);
    FOR_EACH (fault, *referee_violations(judge)) {
        finding found = describe_violation(judge, fault);
        assert(*found.said.message);
        finding_free(&found);
    }
    referee_free(judge);
}

static void apply(rulebook *book) {
    SCOPED_BY(loaded_map_free) loaded_map loaded = {0};
    SCOPED_BY(diagnostics_free) diagnostic_list errors = {0};
    SCOPED_BY(referee_input_close) referee_input shared = {0};
    if (load_texts(&loaded, script_text, NULL, book->file.setup) &&
        referee_input_open(&shared, &loaded, book, FOR_SEARCH, &errors)) {
        play_a_round(&shared);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    rulebook book;
    SCOPED_BY(diagnostics_free) diagnostic_list errors = {0};
    file_hold("input.rules", size > 0 ? (const char *)data : "", size);
    if (rules_load(&book, "input.rules", &errors)) {
        apply(&book);
    } else {
        check_refusal(&errors, "input.rules");
    }
    rules_free(&book);
    return 0;
}
