/* Event logs: parsed, and then replayed on a small script without a map. */
#include "tests/fuzz/load.h"
#include "tests/fuzz/target.h"
#include "tools/driver/replay.h"

#include <assert.h>
#include <stdlib.h>

enum { CASES_REPLAYED = 4, REPLAYED_MS = 40000 };

static const char script_text[] =
    "game_manager { spawn { wm_set_round_timelimit 0.5\n accum 1 random 9\n }\n"
    " trigger win { wm_announce \"^1Won\"\n wm_setwinner 1\n wait 500\n wm_endround\n }\n"
    " trigger crash { accum 0 random 0\n } }\n"
    "gate { spawn { constructible_class 3\n } death { trigger game_manager win\n } }\n"
    "gold { trigger stolen { globalaccum 0 bitset 3\n } }\n"
    "bridge { built final { wm_objective_status 1 1 1\n } }\n"
    "zone { activate { accum 0 inc 1\n } }\n";

/* A step that is written out must read back as a step of the same kind. */
static void on_step(void *user, const ets_vm *vm, const log_step *step, int entity) {
    (void)user, (void)vm, (void)entity;
    if (step->condition != ETS_NONE) {
        return;
    }
    text_buffer line = {0};
    log_add_timed_step(&line, step);
    event_log log;
    SCOPED_BY(diagnostics_free) diagnostic_list errors = {0};
    bool parsed = event_log_parse(&log, "written", line.bytes, line.length, &errors);
    assert(parsed && log.cases.items[0].steps.items[0].kind == step->kind);
    event_log_free(&log);
    free(line.bytes);
}

static void on_problem(void *user, const ets_vm *vm, const replay_problem *problem) {
    (void)user, (void)vm;
    assert(*problem->said.message && problem->said.place.source_length > 0);
}

static void replay_cases(event_log *log) {
    SCOPED_BY(loaded_map_free) loaded_map loaded = {0};
    SCOPED_BY(diagnostics_free) diagnostic_list errors = {0};
    bool is_loaded = load_texts(&loaded, script_text, NULL, log->setup);
    for (size_t i = 0; is_loaded && i < log->cases.count && i < CASES_REPLAYED; i++) {
        SCOPED_BY(driver_close) driver round = {0};
        if (driver_open(&round, &loaded, NULL, &errors)) {
            driver_watch(&round, (round_observer){.on_step = on_step, .on_problem = on_problem});
            replay_run(&round, &log->cases.items[i], REPLAY_TO_TIME, REPLAYED_MS);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    event_log log;
    SCOPED_BY(diagnostics_free) diagnostic_list errors = {0};
    if (event_log_parse(&log, "input.events", (const char *)data, size, &errors)) {
        replay_cases(&log);
    } else {
        check_refusal(&errors, "input.events");
        assert((size_t)errors.items->place.column <= errors.items->place.source_length + 1);
    }
    event_log_free(&log);
    return 0;
}
