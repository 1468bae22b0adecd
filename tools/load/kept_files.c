#include "tools/load/kept_files.h"

static void put_first(kept_files *kept, size_t place, kept_thing item) {
    memmove(kept->items + 1, kept->items, place * sizeof item);
    kept->items[0] = item;
}

static void drop_last(kept_files *kept) {
    kept_thing *last = &kept->items[--kept->count];
    last->release(last->thing);
    free(last->key);
}

void *kept_find(kept_files *kept, const char *key) {
    const kept_thing *found =
        kept ? FIND_AMONG(each, kept->items, kept->count, strcmp(each->key, key) == 0) : NULL;
    if (!found) {
        return NULL;
    }
    put_first(kept, (size_t)(found - kept->items), *found);
    return kept->items->thing;
}

void kept_add(kept_files *kept, const char *key, void *thing, void (*release)(void *thing)) {
    if (kept->count == MAX_KEPT_THINGS) {
        drop_last(kept);
    }
    put_first(kept, kept->count++, (kept_thing){copy_text(key), thing, release});
}

void kept_files_free(kept_files *kept) {
    while (kept->count > 0) {
        drop_last(kept);
    }
}

/* ---- Packages and servers ------------------------------------------------------------------- */

static void release_files(void *files) {
    files_close(files);
}

static file_source *keep_open(kept_files *kept, const char *key, file_source *files) {
    if (kept && files) {
        kept_add(kept, key, files_share(files), release_files);
    }
    return files;
}

file_source *open_package(kept_files *kept, const char *path, diagnostic_list *errors) {
    SCOPED char *key = format_text("package %s", path);
    file_source *files = kept_find(kept, key);
    if (files) {
        return files_share(files);
    }
    files = files_new();
    if (!files_open_package(files, path, errors)) {
        files_close(files);
        return NULL;
    }
    return keep_open(kept, key, files);
}

static void add_to_key(text_buffer *key, const char *text) {
    text_printf(key, " %zu:%s", text ? strlen(text) + 1 : 0, text ? text : "");
}

static text_buffer key_of_server(const char *kind, const char *path,
                                 const server_options *options) {
    text_buffer key = {0};
    text_printf(&key, "%s %d %d %d", kind, options->dialect, options->has_dialect,
                options->ignores_case);
    add_to_key(&key, path);
    add_to_key(&key, options->home);
    add_to_key(&key, options->mod);
    return key;
}

file_source *open_server_files(kept_files *kept, const char *path, const server_options *options,
                               diagnostic_list *errors) {
    SCOPED text_buffer key = key_of_server(errors ? "certain" : "likeliest", path, options);
    file_source *files = kept_find(kept, key.bytes);
    return files ? files_share(files)
                 : keep_open(kept, key.bytes, server_open(path, options, errors));
}

bool open_server(kept_files *kept, const round_setup *setup, const char *path, game_server *server,
                 diagnostic_list *errors) {
    server_options options = setup_server_at(setup, path);
    return game_server_open(server, path, open_server_files(kept, path, &options, errors),
                            &setup->configs, &setup->cvars, &options, errors);
}

typedef struct {
    round_setup setup;
    game_server server;
} started_server;

static void release_server(void *thing) {
    started_server *started = thing;
    game_server_close(&started->server);
    setup_free(&started->setup);
    free(started);
}

game_server *kept_server(kept_files *kept, const round_setup *setup, diagnostic_list *errors) {
    server_options options = setup_server_at(setup, setup->script);
    SCOPED text_buffer key = key_of_server("started", setup->script, &options);
    FOR_EACH (path, setup->configs) {
        add_to_key(&key, *path);
    }
    FOR_EACH (cvar, setup->cvars) {
        text_add(&key, " set");
        add_to_key(&key, cvar->key);
        add_to_key(&key, cvar->value);
    }
    started_server *started = kept_find(kept, key.bytes);
    if (started) {
        return &started->server;
    }
    started = allocate(1, sizeof *started);
    setup_override(&started->setup, setup);
    if (!open_server(kept, &started->setup, setup->script, &started->server, errors)) {
        release_server(started);
        return NULL;
    }
    kept_add(kept, key.bytes, started, release_server);
    return &started->server;
}
