/* A whole round: a script, its entities and an event log, parted by lines of "%%". Without
 * entities, the classes are guessed. By the input's size, either the script is checked, graphed and
 * briefly searched; or the log's story is told and recorded, and then whatever is possible is
 * played, on a traced and an untraced VM that must agree. */
#include "tests/fuzz/target.h"
#include "tools/formats/map_file.h"
#include "tools/replay/timeline.h"
#include "tools/report/graph.h"
#include "tools/report/recorder.h"
#include "tools/search/verdict.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { REPLAYED_MS = 40000, FURTHER_PLAYS = 24, MS_BETWEEN_PLAYS = 1500, MOST_LISTED = 64 };

/* The search is bounded by its memory and not by the clock, so that an input fails every time. */
enum { SEARCH_BYTES = 20000, SEARCH_SECONDS = 600 };

typedef struct {
    const char *bytes;
    size_t length;
} part;

static part take_part(part *rest) {
    static const char parting[] = "\n%%\n";
    part taken = *rest;
    for (size_t i = 0; i + strlen(parting) <= rest->length; i++) {
        if (memcmp(rest->bytes + i, parting, strlen(parting)) == 0) {
            taken.length = i + 1;
            *rest = (part){rest->bytes + i + strlen(parting), rest->length - i - strlen(parting)};
            return taken;
        }
    }
    rest->length = 0;
    return taken;
}

static void read_notice(void *user, const ets_notice *notice) {
    const ets_tree *tree = ets_script_tree(user);
    assert(notice->statement < tree->statement_count && notice->handler < tree->handler_count);
}

static void play_on(ets_vm *vm) {
    for (size_t i = 0; i < FURTHER_PLAYS; i++) {
        ets_vm_advance(vm, ets_vm_clock(vm) + MS_BETWEEN_PLAYS);
        ets_play plays[MOST_LISTED];
        size_t count = ets_vm_plays(vm, plays, MOST_LISTED);
        count = count < MOST_LISTED ? count : MOST_LISTED;
        assert(count == 0 || ets_vm_play(vm, &plays[i * 7 % count], NULL));
    }
}

static void play_on_twice(const ets_vm_config *config, const void *saved) {
    ets_vm_config traced_config = *config;
    traced_config.notices = UINT32_MAX;
    traced_config.on_notice = read_notice;
    traced_config.user = (void *)config->script;
    ets_vm *plain = NULL;
    ets_vm *traced = NULL;
    if (ets_vm_new(config, &plain) == ETS_OK && ets_vm_new(&traced_config, &traced) == ETS_OK) {
        ets_vm_restore(plain, saved);
        ets_vm_restore(traced, saved);
        play_on(plain);
        play_on(traced);
        size_t size = 0;
        const void *state = ets_vm_state(plain, &size);
        assert(memcmp(state, ets_vm_state(traced, &size), size) == 0);
    }
    ets_vm_free(plain);
    ets_vm_free(traced);
}

static void tell_story(const subject *opened, const event_log *log, bool json) {
    log_case *round = log->cases.items;
    timeline shown = timeline_begin(opened, log, round, json, false);
    recorder *watcher = recorder_begin(opened);
    replay_observer observers[] = {timeline_observer(&shown), recorder_observer(watcher)};
    replay_plan plan = {&opened->config, round,     REPLAY_TO_TIME,
                        REPLAYED_MS,     observers, COUNT_OF(observers)};
    replay_result result;
    if (replay_run(&plan, &result) != ETS_OK) {
        recorder_end(watcher, NULL);
        timeline_free(&shown);
        return;
    }
    json_decref(recorder_end(watcher, &result));
    timeline_end(&shown, &result);
    size_t size = 0;
    play_on_twice(&opened->config, ets_vm_state(result.vm, &size));
    ets_vm_free(result.vm);
}

static void search(const subject *opened) {
    rulebook book = {0};
    charter shared;
    ets_status status = ETS_OK;
    if (charter_open(&shared, &opened->config, &book, false, false, &status) == CHARTER_OPEN) {
        model rules;
        search_result result;
        search_limits limits = {SEARCH_SECONDS, SEARCH_BYTES, .threads = 1};
        model_open(&rules, &shared);
        search_run(&rules, &limits, &result);
        verdict_print(&(verdict){opened, &rules, &limits, &result}, false, true);
        search_result_free(&result);
        model_close(&rules);
    }
    charter_close(&shared);
}

static void check_and_graph(const subject *opened) {
    ets_findings *findings = NULL;
    if (ets_check(&opened->config, &findings) == ETS_OK) {
        ets_findings_free(findings);
    }
    trigger_graph graph;
    if (graph_build(&opened->config, &graph) == ETS_OK) {
        graph_free(&graph);
    }
}

static void use(ets_script *script, const ets_map *map, const event_log *log, size_t size) {
    char name[] = "input";
    subject opened = {
        .script = script, .name = name, .script_file = name, .map_file = map ? name : NULL};
    ets_vm_config *config = &opened.config;
    ets_vm_defaults(config);
    config->script = script;
    config->map = map;
    config->cvars = log->setup.cvars.items;
    config->cvar_count = log->setup.cvars.count;
    ets_guess *guesses = NULL;
    if (!map) {
        ets_guess_classes(script, log->setup.hints.items, log->setup.hints.count, &guesses);
    }
    config->guesses = guesses;
    config->max_depth = 30; /* so that endless chains are met quickly */
    config->max_work = 200;
    if (size % 3 == 0) {
        check_and_graph(&opened);
        search(&opened);
    } else {
        tell_story(&opened, log, size % 3 == 1);
    }
    ets_guesses_free(guesses);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    part rest = {(const char *)data, size};
    part text = take_part(&rest);
    part entities = take_part(&rest);
    ets_compile_options options = {.dialect = size % 4 == 0 ? ETS_ET260 : ETS_LEGACY};
    ets_script *script = NULL;
    map_file file;
    char *map_error = NULL;
    bool has_map =
        map_file_from_entity_text("input", entities.bytes, entities.length, &file, &map_error);
    event_log log;
    log_error error;
    if (event_log_parse(&log, "input", rest.bytes, rest.length, &error) && log.cases.count > 0 &&
        ets_compile(text.bytes, text.length, &options, &script) == ETS_OK) {
        use(script, has_map ? &file.map : NULL, &log, size);
    }
    ets_script_free(script);
    event_log_free(&log);
    free(error.message);
    map_file_free(&file);
    free(map_error);
    return 0;
}
