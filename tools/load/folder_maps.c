#include "tools/load/folder_maps.h"

static void add_map(void *user, round_setup *setup, bool is_last_man_standing) {
    folder_maps *self = user;
    folder_map map = {.is_last_man_standing = is_last_man_standing};
    setup_override(&map.setup, setup);
    LIST_ADD(self->maps, map);
}

/* For a folder that is no server's, or that has scripts without their maps. */
static void add_files(folder_maps *self, const char *folder, const round_setup *options,
                      diagnostic_list *errors) {
    SCOPED_BY(string_list_free) string_list files = {0};
    self->nearby = (nearby_maps){folder, SIZE_MAX};
    self->around.nearby = &self->nearby;
    folder_walk(folder, &files, errors);
    FOR_EACH (path, files) {
        if (is_map_script(*path) || has_suffix(*path, ".pk3")) {
            visit_scripts(*path, options, add_map, self, errors);
        }
    }
}

static void add_server_maps(folder_maps *self, const round_setup *options,
                            diagnostic_list *errors) {
    round_setup setup = *options;
    setup.script = self->server.path;
    self->around.server = &self->server;
    FOR_EACH (name, self->server.maps) {
        setup.map_name = *name;
        add_map(self, &setup, false);
    }
    files_open_all(self->server.files, errors);
}

void folder_maps_open(folder_maps *self, const char *folder, const round_setup *options,
                      diagnostic_list *errors) {
    *self = (folder_maps){.around.kept = &self->kept};
    size_t known = errors->count;
    if (options->map) {
        fail(errors, "--map is for one script; the maps of a folder are found by their names");
    } else if (open_server(&self->kept, options, folder, &self->server, errors)) {
        if (self->server.maps.count > 0 && is_server_folder(folder, &self->server.config.options)) {
            add_server_maps(self, options, errors);
        } else {
            add_files(self, folder, options, errors);
        }
    }
    if (self->maps.count == 0 && errors->count == known) {
        fail_at(errors, folder, 0, "there is no map or script in this folder");
    }
}

void folder_maps_close(folder_maps *self) {
    FOR_EACH (each, self->maps) {
        setup_free(&each->setup);
    }
    free(self->maps.items);
    game_server_close(&self->server);
    nearby_maps_free(&self->nearby);
    kept_files_free(&self->kept);
}
