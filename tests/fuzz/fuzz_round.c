/* A whole round: a script, its entities and an event log, parted by lines of "%%". Without
 * entities, the classes are guessed. By the input's size, either the script is checked, graphed and
 * briefly searched; or the log's story is told and recorded, and then whatever is possible is
 * played, on a traced and an untraced VM that must agree. */
#include "tests/fuzz/load.h"
#include "tests/fuzz/target.h"
#include "tools/graph/graph.h"
#include "tools/output/report.h"
#include "tools/output/results.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { REPLAYED_MS = 40000, FURTHER_PLAYS = 24, MS_BETWEEN_PLAYS = 1500, MAX_LISTED = 64 };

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
        ets_play plays[MAX_LISTED];
        size_t count = ets_vm_plays(vm, plays, MAX_LISTED);
        count = count < MAX_LISTED ? count : MAX_LISTED;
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

static void tell_story(driver *round, log_case *events) {
    recorder *watcher = recorder_begin(round);
    replay_result result = send_replay(round, events, REPLAY_TO_TIME, REPLAYED_MS, false);
    json_decref(recorder_end(watcher, &result));
    size_t size = 0;
    play_on_twice(&round->loaded->config, ets_vm_state(result.vm, &size));
}

static void verify_briefly(const loaded_map *loaded) {
    rulebook book = {0};
    referee_input shared;
    if (referee_input_open(&shared, loaded, &book, FOR_SEARCH, sink_errors())) {
        search_result result;
        search_limits limits = {SEARCH_SECONDS, SEARCH_BYTES};
        verify_round(&shared, &limits, &result);
        send_verdict(&(verdict){&shared, &limits, &result}, true);
        search_result_free(&result);
    }
    referee_input_close(&shared);
}

static void check_and_graph(const loaded_map *loaded, const ets_vm *vm) {
    ets_findings *findings = NULL;
    if (ets_check(&loaded->config, &findings) == ETS_OK) {
        ets_findings_free(findings);
    }
    trigger_graph graph = graph_build(loaded, vm);
    graph_free(&graph);
}

static void use(loaded_map *loaded, log_case *events, size_t size) {
    loaded->config.max_depth = 30; /* so that endless chains are met quickly */
    loaded->config.max_work = 200;
    SCOPED_BY(driver_close) driver round = {0};
    if (!driver_open(&round, loaded, NULL, sink_errors())) {
        return;
    }
    if (size % 3 != 0) {
        tell_story(&round, events);
        return;
    }
    driver_start(&round);
    check_and_graph(loaded, round.vm);
    if (is_running(&round)) {
        verify_briefly(loaded);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    part rest = {(const char *)data, size};
    part text = take_part(&rest);
    part entities = take_part(&rest);
    SCOPED char *script = copy_bytes(text.bytes, text.length);
    SCOPED char *map = copy_bytes(entities.bytes, entities.length);
    SCOPED_BY(event_log_free) event_log log = {0};
    SCOPED_BY(loaded_map_free) loaded_map loaded = {0};
    if (event_log_parse(&log, "input", rest.bytes, rest.length, NULL) && log.cases.count > 0) {
        log.setup.dialect =
            size % 2 == 0 ? (ets_dialect)(size / 4 % ETS_DIALECT_COUNT) : ETS_LEGACY;
        sink_open((sink_options){size % 3 == 1 ? FORM_JSON : FORM_TEXT});
        if (load_texts(&loaded, script, map, log.setup) ||
            load_texts(&loaded, script, NULL, log.setup)) {
            use(&loaded, log.cases.items, size);
        }
        sink_close(true);
    }
    return 0;
}
