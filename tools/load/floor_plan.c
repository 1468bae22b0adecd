#include "tools/load/floor_plan.h"

#include "tools/base/words.h"

static void add_surroundings(file_source *files, const char *path) {
    if (!path) {
        return;
    }
    if (is_pk3_path(path)) {
        files_add_package(files, path);
        return;
    }
    SCOPED char *folder = path_dirname(path);
    SCOPED char *above = path_join(folder, "..");
    SCOPED char *package = file_beside(path, ".pk3");
    files_add_folder(files, folder);
    files_add_folder(files, above);
    if (package) {
        files_add_package(files, package);
    }
}

static file_source *open_surroundings(const loaded_map *loaded) {
    file_source *files = files_new();
    files_ignore_case(files);
    add_surroundings(files, loaded->map_origin);
    add_surroundings(files, loaded->script_origin);
    return files;
}

static bool has_entities(const loaded_map *loaded) {
    return loaded->config.map && loaded->config.map->entity_count > 0;
}

static void copy_models(const box_list *from, box_list *to) {
    FOR_EACH (model, *from) {
        LIST_ADD(*to, *model);
    }
}

static void read_models(const loaded_map *loaded, file_source *files, box_list *models,
                        diagnostic_list *problems) {
    copy_models(models_of(loaded), models);
    SCOPED_BY(map_file_free) map_file compiled = {0};
    found_file bsp;
    if (models->count == 0 &&
        (files_find(files, &bsp, "%s.bsp", loaded->name) ||
         files_find(files, &bsp, "maps/%s.bsp", loaded->name)) &&
        map_file_take_sizes(&compiled, &bsp, problems)) {
        copy_models(&compiled.models, models);
    }
}

static void read_corners(const ets_map_entity *world, floor_plan *self) {
    const char *top_left = key_of(world, "mapcoordsmins");
    const char *bottom_right = key_of(world, "mapcoordsmaxs");
    self->top_left = point_in_text(top_left);
    self->bottom_right = point_in_text(bottom_right);
    self->has_corners = top_left && bottom_right && is_in_range(self->top_left) &&
                        is_in_range(self->bottom_right) &&
                        self->top_left.at[0] != self->bottom_right.at[0] &&
                        self->top_left.at[1] != self->bottom_right.at[1];
}

box_list floor_plan_models(const loaded_map *loaded) {
    box_list models = {0};
    if (has_entities(loaded)) {
        file_source *files = open_surroundings(loaded);
        read_models(loaded, files, &models, NULL);
        files_close(files);
    }
    return models;
}

floor_plan floor_plan_read(const loaded_map *loaded, diagnostic_list *problems) {
    floor_plan self = {0};
    if (!has_entities(loaded)) {
        return self;
    }
    file_source *files = open_surroundings(loaded);
    read_models(loaded, files, &self.models, problems);
    read_corners(loaded->config.map->entities, &self);
    found_file image;
    if (self.has_corners && find_command_map(files, loaded->name, &image, problems)) {
        picture_read(&image, &self.image, problems);
    }
    files_close(files);
    return self;
}

void floor_plan_free(floor_plan *self) {
    free(self->models.items);
    free(self->image.bytes.bytes);
    *self = (floor_plan){0};
}
