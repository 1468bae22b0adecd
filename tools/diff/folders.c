#include "tools/diff/folders.h"

static char *name_of(const folder_map *map) {
    SCOPED char *stem = path_stem(map->setup.script);
    return map->setup.map_name
               ? format_text("%s%s", map->setup.map_name, map->is_last_man_standing ? "_lms" : "")
               : copy_text(stem);
}

static const char *path_within(const char *folder, const round_setup *setup) {
    const char *rest = setup->script + (has_prefix(setup->script, folder) ? strlen(folder) : 0);
    return rest + strspn(rest, "/\\");
}

void folder_pair_open(folder_pair *self, char *const folders[SIDES], const round_setup *options,
                      diagnostic_list *errors) {
    *self = (folder_pair){0};
    for (side of = OLD; of < SIDES; of++) {
        folder_maps_open(&self->of[of], folders[of], options, errors);
    }
    FOR_EACH (map, self->of[OLD].maps) {
        LIST_ADD(self->pairs, (map_pair){name_of(map), {&map->setup}});
    }
    SCOPED bool *is_paired = allocate(self->of[NEW].maps.count + 1, sizeof *is_paired);
    for (int by_name = 0; by_name < 2; by_name++) {
        for (size_t i = 0; i < self->of[NEW].maps.count; i++) {
            const folder_map *map = &self->of[NEW].maps.items[i];
            SCOPED char *name = name_of(map);
            map_pair *pair =
                FIND(each, self->pairs,
                     !is_paired[i] && !each->setups[NEW] && same_name(each->name, name) &&
                         (by_name || same_name(path_within(folders[OLD], each->setups[OLD]),
                                               path_within(folders[NEW], &map->setup))));
            if (pair) {
                pair->setups[NEW] = &map->setup;
            } else if (by_name && !is_paired[i]) {
                LIST_ADD(self->pairs, (map_pair){copy_text(name), {NULL, &map->setup}});
            }
            is_paired[i] |= pair != NULL;
        }
    }
}

void folder_pair_close(folder_pair *self) {
    FOR_EACH (pair, self->pairs) {
        free(pair->name);
    }
    free(self->pairs.items);
    folder_maps_close(&self->of[OLD]);
    folder_maps_close(&self->of[NEW]);
}
