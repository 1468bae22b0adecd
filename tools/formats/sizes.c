/* The sizes of brush models, which the VM takes as the keys `_mins` and `_maxs`. */
#include "tools/base/words.h"
#include "tools/formats/map_builder.h"

bool slides_by_its_size(const char *classname) {
    return classname && is_one_of(classname, "func_door func_button func_plat func_secret");
}

const ets_map_entity *map_file_without_size(const map_file *file, bool if_wired) {
    return FIND(entity, file->entities,
                slides_by_its_size(key_of(entity, "classname")) && !key_of(entity, "_maxs") &&
                    (!if_wired || key_of(entity, "target")));
}

/* The game widens a model by one unit on every side. */
static ets_pair corner_pair(map_file *file, const char *key, brush_point corner, double margin) {
    SCOPED char *text = format_text("%.7g %.7g %.7g", corner.at[0] + margin, corner.at[1] + margin,
                                    corner.at[2] + margin);
    return (ets_pair){key, map_copy_text(&(map_builder){file}, text, strlen(text))};
}

const brush_box *box_of_model(const char *model, const box_list *boxes) {
    int32_t number = model && *model == '*' ? ets_integer_of(model + 1) : ETS_NONE;
    bool is_known = number >= 0 && (size_t)number < boxes->count && boxes->items[number].has_points;
    return is_known ? &boxes->items[number] : NULL;
}

/* They go first, to outrank any that the entity has. */
void map_file_set_sizes(map_file *file, box_list *boxes) {
    file->models = *boxes;
    *boxes = (box_list){0};
    FOR_EACH (box, file->models) {
        box->has_points &= is_in_range(box->low) && is_in_range(box->high);
    }
    ets_pair *old_pairs = file->pairs.items;
    memset(&file->pairs, 0, sizeof file->pairs);
    FOR_EACH (entity, file->entities) {
        const brush_box *box = slides_by_its_size(key_of(entity, "classname"))
                                   ? box_of_model(key_of(entity, "model"), &file->models)
                                   : NULL;
        if (box) {
            LIST_ADD(file->pairs, corner_pair(file, "_mins", box->low, -1));
            LIST_ADD(file->pairs, corner_pair(file, "_maxs", box->high, 1));
        }
        for (size_t i = 0; i < entity->pair_count; i++) {
            LIST_ADD(file->pairs, entity->pairs[i]);
        }
        entity->pair_count += box ? 2 : 0;
    }
    free(old_pairs);
    map_link_pairs(file);
}
