/* Gathers and merges what a round is played with. */
#include "tools/load/setup.h"

#include "tools/base/words.h"

#include <errno.h>

void setup_free(round_setup *setup) {
    FOR_EACH (each, setup->cvars) {
        free((void *)each->key);
        free((void *)each->value);
    }
    FOR_EACH (each, setup->hints) {
        free((void *)each->scriptname);
    }
    free(setup->cvars.items);
    free(setup->hints.items);
    free(setup->script);
    free(setup->map);
    string_list_free(&setup->configs);
    free(setup->map_name);
    free(setup->actions);
    free(setup->home);
    free(setup->mod);
    *setup = (round_setup){0};
}

void setup_replace(char **field, const char *text) {
    char *copy = copy_text(text);
    free(*field);
    *field = copy;
}

void setup_add_cvar(round_setup *setup, const char *name, const char *value) {
    LIST_ADD(setup->cvars, (ets_pair){copy_text(name), copy_text(value)});
}

void setup_add_number(round_setup *setup, const char *name, double value) {
    LIST_ADD(setup->cvars, (ets_pair){copy_text(name), format_text("%.8g", value)});
}

void setup_add_hint(round_setup *setup, ets_class_hint hint) {
    hint.scriptname = copy_text(hint.scriptname);
    LIST_ADD(setup->hints, hint);
}

bool setup_read_random(round_setup *setup, const char *word) {
    setup->has_random = true;
    setup->zero_draws = same_name(word, "min");
    errno = 0;
    setup->seed = strtoull(word, NULL, 10);
    return setup->zero_draws || (*word && !word[strspn(word, "0123456789")] && errno == 0);
}

bool setup_read_dialect(round_setup *setup, const char *word) {
    for (ets_dialect dialect = 0; dialect < ETS_DIALECT_COUNT; dialect++) {
        if (same_name(word, ets_facts_of(dialect)->word)) {
            setup->has_dialect = true;
            setup->dialect = dialect;
            return true;
        }
    }
    return false;
}

server_options setup_server_at(const round_setup *setup, const char *path) {
    server_options options = {setup->dialect, setup->has_dialect, setup->home, setup->mod,
                              setup->is_on_windows};
    if (!setup->has_dialect) {
        options.dialect = dialect_at(path, &options);
        for (size_t i = 0; options.dialect == ETS_LEGACY && i < setup->configs.count; i++) {
            options.dialect = dialect_at(setup->configs.items[i], &options);
        }
    }
    return options;
}

ets_dialect setup_dialect_at(const round_setup *setup, const char *path) {
    return setup_server_at(setup, path).dialect;
}

static void override_text(char **field, const char *stronger) {
    if (stronger) {
        setup_replace(field, stronger);
    }
}

void setup_override(round_setup *setup, const round_setup *stronger) {
    override_text(&setup->script, stronger->script);
    if (stronger->configs.count > 0) {
        string_list_free(&setup->configs);
    }
    for (size_t i = 0; i < stronger->configs.count; i++) {
        LIST_ADD(setup->configs, copy_text(stronger->configs.items[i]));
    }
    override_text(&setup->map_name, stronger->map_name);
    override_text(&setup->actions, stronger->actions);
    override_text(&setup->home, stronger->home);
    override_text(&setup->mod, stronger->mod);
    setup->is_on_windows |= stronger->is_on_windows;
    if (stronger->map || stronger->no_map) {
        setup_replace(&setup->map, stronger->map);
        setup->no_map = stronger->no_map;
    }
    FOR_EACH (each, stronger->cvars) {
        setup_add_cvar(setup, each->key, each->value);
    }
    for (size_t i = 0; i < stronger->hints.count; i++) {
        setup_add_hint(setup, stronger->hints.items[i]);
    }
    if (stronger->has_dialect) {
        setup->has_dialect = true;
        setup->dialect = stronger->dialect;
    }
    if (stronger->has_random) {
        setup->has_random = true;
        setup->zero_draws = stronger->zero_draws;
        setup->seed = stronger->seed;
    }
}
