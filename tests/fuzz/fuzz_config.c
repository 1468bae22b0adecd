/* A .cfg, a .config and a .campaign: the same bytes as each, resolved for a map. */
#include "tests/fuzz/target.h"
#include "tools/server/overrides.h"
#include "tools/server/server_config.h"

#include <assert.h>
#include <stdlib.h>

static void resolve(const server_config *config) {
    cvar_history cvars = {0};
    problem_list problems = {0};
    server_config_resolve(config, "depot", NULL, 0, &cvars, &problems);
    note_idle_settings(&cvars, ETS_LEGACY, &problems);
    for (size_t i = 0; i < cvars.count; i++) {
        assert(!mentions_secret(cvars.items[i].name));
    }
    problems_free(&problems);
    cvars_free(&cvars);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const names[] = {"input.cfg", "input.config", "input.campaign"};
    text_buffer contents = {0};
    text_add_bytes(&contents, (const char *)data, size);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        server_config config = {0};
        char *error = NULL;
        if (server_config_add_text(&config, names[i], &contents, NULL, &error)) {
            resolve(&config);
        } else {
            assert(has_prefix(error, names[i]));
        }
        free(error);
        server_config_free(&config);
    }
    free(contents.bytes);
    return 0;
}
