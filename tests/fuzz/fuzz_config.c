/* A .cfg, a .config and a .campaign: the same bytes as each, resolved for a map. */
#include "tests/fuzz/target.h"
#include "tools/server/overrides.h"
#include "tools/server/server_config.h"

#include <assert.h>
#include <stdlib.h>

static void resolve(const server_config *config) {
    diagnostic_list problems = {0};
    cvar_history cvars = server_config_resolve(config, &(map_request){"depot"}, &problems);
    note_idle_settings(&cvars, ETS_LEGACY, &problems);
    for (size_t i = 0; i < cvars.count; i++) {
        assert(!mentions_secret(cvars.items[i].name));
    }
    diagnostics_free(&problems);
    cvars_free(&cvars);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const names[] = {"input.cfg", "input.config", "input.campaign"};

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        server_config config = {.server = files_new()}; /* which has no file to include */
        SCOPED_BY(diagnostics_free) diagnostic_list errors = {0};
        file_hold(names[i], size ? (const char *)data : "", size);
        if (server_config_add(&config, &(found_file){names[i], names[i]}, &errors)) {
            server_config_start(&config, NULL);
            resolve(&config);
        } else {
            check_refusal(&errors, names[i]);
        }
        files_close(config.server);
        server_config_free(&config);
    }

    return 0;
}
