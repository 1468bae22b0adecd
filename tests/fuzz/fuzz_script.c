/* Script text: compiles it, checks it and plays it. Its size picks the dialect, and whether there
 * is a map. */
#include "etscript_analysis.h"
#include "tests/fuzz/target.h"
#include "tools/base/memory.h"

#include <assert.h>
#include <string.h>

enum { PLAYS = 8, MS_BETWEEN_PLAYS = 700 };

/* clang-format off */
#define ENTITY(...) {(const ets_pair[]){__VA_ARGS__}, COUNT_OF(((const ets_pair[]){__VA_ARGS__})), __LINE__}
static const ets_map_entity entities[] = {
    ENTITY({"classname", "worldspawn"}),
    ENTITY({"classname", "script_multiplayer"}),
    ENTITY({"classname", "func_explosive"}, {"model", "*1"}, {"scriptname", "gate"}, {"targetname", "gate"}),
    ENTITY({"classname", "script_mover"}, {"model", "*2"}, {"scriptname", "truck"}, {"targetname", "truck"}, {"health", "100"}, {"spawnflags", "8"}),
    ENTITY({"classname", "target_script_trigger"}, {"scriptname", "lamp"}, {"targetname", "lamp"}, {"target", "go"}),
    ENTITY({"classname", "path_corner_2"}, {"targetname", "top"}, {"origin", "0 0 64"}),
    ENTITY({"classname", "team_WOLF_objective"}, {"description", "Keep"}, {"spawnflags", "1"}),
};
/* clang-format on */

static void check_span(const ets_tree *tree, ets_span span) {
    assert(span.start <= span.end && span.end <= tree->length);
}

/* Returns whether there is an error, or a comment that may have silenced one. */
static bool check(const ets_vm_config *config) {
    ets_findings *findings = NULL;
    if (ets_check(config, &findings) != ETS_OK) {
        return true;
    }
    const ets_tree *tree = ets_script_tree(config->script);
    for (int i = 0; i < findings->count; i++) {
        const ets_diagnostic *found = &findings->items[i].diagnostic;
        assert(ets_find_code(found->code) && strlen(found->message) > 0);
        check_span(tree, found->span);
        check_span(tree, found->note_span);
        check_span(tree, found->fix_span);
    }
    bool refused = findings->silenced > 0;
    for (int i = 0; i < findings->count; i++) {
        refused |= findings->items[i].diagnostic.severity == ETS_ERROR;
    }
    ets_findings_free(findings);
    return refused;
}

static void check_and_play(const ets_vm_config *config) {
    bool refused = check(config);
    ets_vm *vm = NULL;
    if (ets_vm_new(config, &vm) != ETS_OK) {
        return;
    }
    ets_vm_start(vm);
    assert(refused || !config->map || !ets_vm_fault(vm));
    for (size_t i = 1; i <= PLAYS; i++) {
        ets_vm_advance(vm, (int32_t)i * MS_BETWEEN_PLAYS);
        ets_play plays[PLAYS];
        size_t count = ets_vm_plays(vm, plays, PLAYS);
        if (count > 0) {
            ets_vm_play(vm, &plays[i % (count < PLAYS ? count : PLAYS)], NULL);
        }
    }
    ets_vm_free(vm);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const ets_map map = {entities, COUNT_OF(entities)};
    ets_compile_options options = {
        .dialect = size % 2 == 0 ? (ets_dialect)(size / 4 % ETS_DIALECT_COUNT) : ETS_LEGACY};
    ets_script *script = NULL;
    if (ets_compile((const char *)data, size, &options, &script) != ETS_OK) {
        return 0;
    }
    ets_vm_config config;
    ets_vm_defaults(&config);
    config.script = script;
    config.map = size % 3 == 0 ? NULL : &map;
    config.max_depth = 50; /* so that endless chains are met quickly */
    config.max_work = 2000;
    check_and_play(&config);
    ets_script_free(script);
    return 0;
}
