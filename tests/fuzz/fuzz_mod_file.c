/* A mod's declarations. What is accepted must also be safe to compile with. */
#include "tests/fuzz/target.h"
#include "tools/formats/mod_file.h"

#include <assert.h>
#include <stdlib.h>

#define INPUT_NAME "input.actions"

static void compile_a_use_of_each(const mod_file *mod) {
    text_buffer text = {0};
    text_add(&text, "a {\nspawn {\n");
    for (size_t i = 0; i < mod->actions.count; i++) {
        const char *name = mod->actions.items[i].name;
        text_printf(&text, "%s\n%s on -1\n%s 1 2 3 4 5 6 7\n", name, name, name);
    }
    text_add(&text, "}\n}\n");
    ets_compile_options options = mod_compile_options(mod);
    ets_script *script = NULL;
    assert(ets_compile(text.bytes, text.length, &options, &script) == ETS_OK);
    ets_script_free(script);
    free(text.bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    mod_file mod = {0};
    SCOPED_BY(diagnostics_free) diagnostic_list errors = {0};
    if (mod_file_parse(INPUT_NAME, (const char *)data, size, &mod, &errors)) {
        assert(errors.count == 0);
        compile_a_use_of_each(&mod);
    } else {
        check_refusal(&errors, INPUT_NAME);
        assert(mod.actions.count == 0);
    }
    mod_file_free(&mod);
    return 0;
}
