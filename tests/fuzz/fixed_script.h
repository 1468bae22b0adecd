/* For the targets that try their input on one small script, without a map. */
#ifndef FUZZ_FIXED_SCRIPT_H
#define FUZZ_FIXED_SCRIPT_H

#include "tools/replay/setup.h"

#include <assert.h>
#include <string.h>

/* `text` is compiled at the first call, and kept. The result borrows from `setup`. */
static inline ets_vm_config config_for_fixed_script(const char *text, const round_setup *setup) {
    static ets_script *script;
    if (!script) {
        ets_status status = ets_compile(text, strlen(text), NULL, &script);
        assert(status == ETS_OK);
    }
    ets_vm_config config;
    ets_vm_defaults(&config);
    config.script = script;
    config.cvars = setup->cvars.items;
    config.cvar_count = setup->cvars.count;
    static ets_guess *guesses;
    ets_guesses_free(guesses);
    ets_guess_classes(script, setup->hints.items, setup->hints.count, &guesses);
    config.guesses = guesses;
    return config;
}

#endif
