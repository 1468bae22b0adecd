/* What a map looks like from above: its command map, and where its brushes are. */
#ifndef TOOLS_LOAD_FLOOR_PLAN_H
#define TOOLS_LOAD_FLOOR_PLAN_H

#include "tools/formats/picture.h"
#include "tools/load/loaded_map.h"

/* Empty when zeroed. */
typedef struct {
    box_list models;  /* by number; none if only entity text is at hand */
    picture image;    /* without bytes if there is none, or nothing says where it lies */
    bool has_corners; /* `mapcoordsmins` and `mapcoordsmaxs` */
    brush_point top_left, bottom_right;
} floor_plan;

/* What cannot be read is left out, and the cause added to `problems`. */
floor_plan floor_plan_read(const loaded_map *loaded, diagnostic_list *problems);
void floor_plan_free(floor_plan *self);

/* Only its `models`. The caller frees `items`. */
box_list floor_plan_models(const loaded_map *loaded);

#endif
