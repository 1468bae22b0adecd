/* A server's log: its last round is imported for a small map, and must give an event log that can
 * be read again. */
#include "tests/fuzz/load.h"
#include "tests/fuzz/target.h"
#include "tools/import/import.h"
#include "tools/import/server_log.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static const char SCRIPT[] = "game_manager { spawn { wm_set_round_timelimit 2 \n } }\n"
                             "bunker { trigger allied_capture { accum 0 random 3 \n"
                             "  accum 0 abort_if_equal 0 \n"
                             "  wm_announce \"The Allies have the bunker!\" \n } }\n"
                             "gate { death { wm_announce \"The gate has fallen!\" \n } }\n"
                             "gold { trigger captured { wait 1500 \n wm_endround \n } }\n";

static const char ENTITIES[] =
    "{ classname worldspawn } { classname script_multiplayer }\n"
    "{ classname team_WOLF_checkpoint scriptname bunker }\n"
    "{ classname func_explosive scriptname gate targetname gate model *1 }\n"
    "{ classname trigger_objective_info target gate track \"the Gate\" spawnflags 1 }\n"
    "{ classname team_CTF_redflag scriptname gold message \"the Gold\" }\n"
    "{ classname trigger_flagonly spawnflags 1 model *2 }\n";

static void check_event_log(const imported_round *imported) {
    text_buffer events = {0};
    text_add(&events, "");
    write_steps(&events, imported);
    event_log again;
    SCOPED_BY(diagnostics_free) diagnostic_list errors = {0};
    assert(event_log_parse(&again, "output", events.bytes, events.length, &errors));
    assert(again.cases.items[0].steps.count == imported->rebuilt.round.steps.count);
    event_log_free(&again);
    if (imported->result.count > 0) {
        describe_disagreement(&events, imported, &imported->variant);
    }
    free(events.bytes);
}

static void import(const logged_round *round) {
    SCOPED_BY(loaded_map_free) loaded_map loaded = {0};
    SCOPED_BY(imported_round_free) imported_round imported = {0};
    assert(load_texts(&loaded, SCRIPT, ENTITIES, (round_setup){0}));
    assert(import_round(&imported, round, &loaded, true, NULL));
    check_event_log(&imported);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    file_hold("input.log", size ? (const char *)data : "", size);
    server_log log;
    SCOPED_BY(diagnostics_free) diagnostic_list errors = {0};
    if (!server_log_read(&log, "input.log", (round_choice){0}, &errors)) {
        check_refusal(&errors, "input.log");
    } else if (log.has_chosen && log.chosen.has_times) {
        import(&log.chosen);
    }
    server_log_free(&log);

    return 0;
}
