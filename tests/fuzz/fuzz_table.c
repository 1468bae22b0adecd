/* A round's table. What is accepted must give a script that compiles without an error. */
#include "tests/fuzz/target.h"
#include "tools/files/file.h"
#include "tools/generate/generate.h"

#include <assert.h>

#define INPUT_NAME "input.ini"

static void generate_everything(const round_table *table) {
    round_order order = {table, "input", NULL};
    SCOPED text_buffer text = {0};
    write_script(&order, &text);
    write_own_blocks(&order, &text);
    ets_script *script = NULL;
    assert(ets_compile(text.bytes, text.length, &(ets_compile_options){0}, &script) == ETS_OK);
    const ets_tree *tree = ets_script_tree(script);
    assert(!FIND_AMONG(each, tree->diagnostics, (size_t)tree->diagnostic_count,
                       each->severity == ETS_ERROR));
    ets_script_free(script);

    write_entities(&order, &text);
    write_objective_texts(&order, &text);
    write_arena(&order, &text);
    write_rules(&order, &text);
    write_tests(&order, &text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    file_hold(INPUT_NAME, size ? (const char *)data : "", size);
    SCOPED_BY(diagnostics_free) diagnostic_list errors = {0};
    SCOPED_BY(table_free) round_table table = {0};
    if (table_read(&table, INPUT_NAME, &errors)) {
        assert(errors.count == 0);
        generate_everything(&table);
    } else {
        check_refusal(&errors, INPUT_NAME);
    }
    return 0;
}
