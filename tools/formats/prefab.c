#include "tools/formats/prefab.h"

#include "tools/base/words.h"
#include "tools/formats/map_file.h"

/* These turn or travel about their origin. */
#define NEED_AN_ORIGIN "script_mover func_door_rotating func_rotating func_pendulum func_train"
/* The compiler works these out from an entity's brushes. */
#define MADE_FROM_BRUSHES "model origin _mins _maxs"

/* In the map's units. A trigger is the larger box, so that players can stand in it. */
enum {
    ORIGIN_RADIUS = 8,
    SOLID_RADIUS = 32,
    TRIGGER_RADIUS = 96,
    GRID_STEP = 256,
    GRID_COLUMNS = 8,
};

static bool has_brush(const ets_map_entity *entity) {
    const char *model = key_of(entity, "model");
    return model && model[0] == '*';
}

static bool is_trigger(const ets_map_entity *entity) {
    const char *classname = key_of(entity, "classname");
    return classname &&
           (has_prefix(classname, "trigger_") || same_name(classname, "func_invisible_user"));
}

static bool has_origin_brush(const ets_map_entity *entity) {
    const char *classname = key_of(entity, "classname");
    return key_of(entity, "origin") || (classname && is_one_of(classname, NEED_AN_ORIGIN));
}

/* As in the game, a number that is not there is 0. */
static brush_point point_of(const ets_map_entity *entity, const char *key) {
    brush_point point = {{0}};
    const char *rest = key_of(entity, key);
    for (int axis = 0; rest && axis < 3; axis++) {
        char *end;
        point.at[axis] = strtod(rest, &end);
        rest = end;
    }
    return point;
}

/* The first solid that a trigger targets, or else the entity itself. */
static const ets_map_entity *anchor_of(const ets_map *map, const ets_map_entity *entity) {
    const char *target = is_trigger(entity) ? key_of(entity, "target") : NULL;
    const ets_map_entity *solid = FIND_AMONG(each, map->entities, map->entity_count,
                                             has_brush(each) && !is_trigger(each) &&
                                                 same_name(key_of(each, "targetname"), target));
    return solid && !has_origin_brush(entity) ? solid : entity;
}

/* The grid lies south of 0 0 0, where entities without an `origin` stand. */
static brush_point centre_of(const ets_map *map, const ets_map_entity *entity) {
    const ets_map_entity *anchor = anchor_of(map, entity);
    if (has_origin_brush(anchor)) {
        return point_of(anchor, "origin");
    }
    int place = 0;
    for (const ets_map_entity *each = map->entities; each < anchor; each++) {
        place += has_brush(each) && !has_origin_brush(each) && anchor_of(map, each) == each;
    }
    int column = place % GRID_COLUMNS;
    int row = 1 + place / GRID_COLUMNS;
    return (brush_point){{column * GRID_STEP, -row * GRID_STEP, SOLID_RADIUS}};
}

static brush_box cube(brush_point centre, double radius) {
    brush_box box = {true, centre, centre};
    for (int axis = 0; axis < 3; axis++) {
        box.low.at[axis] -= radius;
        box.high.at[axis] += radius;
    }
    return box;
}

/* A door or a button keeps its size, since that says how far it slides. */
static brush_box placeholder(const ets_map_entity *entity, brush_point centre) {
    brush_box box = cube(centre, is_trigger(entity) ? TRIGGER_RADIUS : SOLID_RADIUS);
    brush_point low = point_of(entity, "_mins");
    brush_point high = point_of(entity, "_maxs");
    for (int axis = 0; axis < 3; axis++) {
        double size = high.at[axis] - low.at[axis] - 2; /* the game adds a unit on each side */
        if (size > 0) {
            box.high.at[axis] = box.low.at[axis] + size;
        }
    }
    return box;
}

static void write_point(brush_point point, text_buffer *text) {
    text_printf(text, "( %.9g %.9g %.9g ) ", point.at[0], point.at[1], point.at[2]);
}

/* A face is three of its corners, clockwise when seen from outside. */
static void write_brush(brush_box box, const char *texture, text_buffer *text) {
    text_add(text, "{\n");
    for (int face = 0; face < 6; face++) {
        int axis = face / 2;
        bool is_high = face % 2;
        brush_point corner = box.low;
        corner.at[axis] = is_high ? box.high.at[axis] : box.low.at[axis];
        for (int i = 0; i < 3; i++) {
            brush_point point = corner;
            if (i != 1) {
                int along = (axis + ((i == 0) == is_high ? 1 : 2)) % 3;
                point.at[along] = box.high.at[along];
            }
            write_point(point, text);
        }
        text_printf(text, "%s 0 0 0 0.5 0.5 0 0 0\n", texture);
    }
    text_add(text, "}\n");
}

/* A pair must stay on one line, and the game reads `\n` as a line end. */
static void write_pair(const ets_pair *pair, text_buffer *text) {
    text_printf(text, "\"%s\" \"", pair->key);
    for (const char *c = pair->value; *c; c++) {
        *c == '\n' ? text_add(text, "\\n") : text_add_bytes(text, c, 1);
    }
    text_add(text, "\"\n");
}

static void write_entity(const ets_map *map, const ets_map_entity *entity, text_buffer *text) {
    text_printf(text, "// entity %d\n{\n", (int)(entity - map->entities));
    for (size_t i = 0; i < entity->pair_count; i++) {
        if (!has_brush(entity) || !is_one_of(entity->pairs[i].key, MADE_FROM_BRUSHES)) {
            write_pair(&entity->pairs[i], text);
        }
    }
    if (has_brush(entity)) {
        brush_point centre = centre_of(map, entity);
        write_brush(placeholder(entity, centre),
                    is_trigger(entity) ? "common/trigger" : "common/caulk", text);
        if (has_origin_brush(entity)) {
            write_brush(cube(centre, ORIGIN_RADIUS), "common/origin", text);
        }
    }
    text_add(text, "}\n");
}

void write_prefab(const ets_map *map, text_buffer *text) {
    text_add(text, "// Written by etscript. This prefab has not been compiled or played.\n"
                   "// Import it in Radiant, and move each entity to its place. The boxes only "
                   "stand in for\n"
                   "// your own brushes: caulk cannot be seen in the game. Keep the keys and the "
                   "origin brushes.\n");
    for (size_t i = 0; i < map->entity_count; i++) {
        write_entity(map, &map->entities[i], text);
    }
}
