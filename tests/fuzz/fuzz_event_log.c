/* Event logs: parsed, and then replayed on a small script without a map. */
#include "tests/fuzz/fixed_script.h"
#include "tests/fuzz/target.h"
#include "tools/replay/replay.h"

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
    log_add_time(&line, step->ms);
    log_add_step(&line, step);
    event_log log;
    log_error error;
    bool parsed = event_log_parse(&log, "written", line.bytes, line.length, &error);
    assert(parsed && log.cases.items[0].steps.items[0].kind == step->kind);
    event_log_free(&log);
    free(line.bytes);
}

static void on_problem(void *user, const ets_vm *vm, const replay_problem *problem) {
    (void)vm;
    assert(*problem->message && place_of_step(user, problem->step).source_length > 0);
}

static void replay_cases(event_log *log) {
    ets_vm_config config = config_for_fixed_script(script_text, &log->setup);
    replay_observer observer = {.user = log, .on_step = on_step, .on_problem = on_problem};
    for (size_t i = 0; i < log->cases.count && i < CASES_REPLAYED; i++) {
        replay_plan plan = {&config, &log->cases.items[i], REPLAY_TO_TIME, REPLAYED_MS, &observer,
                            1};
        replay_result result;
        if (replay_run(&plan, &result) == ETS_OK) {
            ets_vm_free(result.vm);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    event_log log;
    log_error error;
    if (event_log_parse(&log, "input.events", (const char *)data, size, &error)) {
        replay_cases(&log);
    } else {
        assert(error.message && *error.message);
        source_place place =
            place_in_text(log.path, log.text, log.length, error.line, error.column);
        assert(error.line == 0 || (size_t)error.column <= place.source_length + 1);
    }
    free(error.message);
    event_log_free(&log);
    return 0;
}
