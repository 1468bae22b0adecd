/* What the readers of entity text and of .map files share: collecting entities into a map_file, and
 * refusing those that the game's own reader would. */
#ifndef TOOLS_FORMATS_MAP_BUILDER_H
#define TOOLS_FORMATS_MAP_BUILDER_H

#include "tools/formats/map_file.h"
#include "tools/formats/tokens.h"

typedef struct {
    map_file *file;
    token_reader tokens;
    diagnostic_list *errors;
    int entity_line;   /* where the entity being read opens */
    size_t first_pair; /* its first in `file->pairs` */
} map_builder;

/* Calls `read_entity` after each entity's opening brace. That reads up to the closing brace, and
 * ends with map_keep_entity or map_drop_entity. */
bool map_build(map_builder *builder, const char *name, const char *bytes, size_t length,
               bool (*read_entity)(map_builder *builder));

/* Points each entity at its pairs, once those have stopped moving. */
void map_link_pairs(map_file *file);

/* A copy that lives as long as the map_file. `length` is at most MAX_TOKEN_BYTES. */
char *map_copy_text(map_builder *builder, const char *bytes, size_t length);

/* Reads the value of the key that is the current token, and adds the pair to the entity. */
bool map_read_pair(map_builder *builder);

/* The entity's last pair with this key, or NULL. */
ets_pair *map_find_pair(const map_builder *builder, const char *key);

bool map_keep_entity(map_builder *builder);
void map_drop_entity(map_builder *builder);

/* These set the error and return false. */
bool map_fail(map_builder *builder, int line, const char *format, ...) PRINTF_LIKE(3, 4);
bool map_fail_unclosed(map_builder *builder);

/* The one piece of geometry that a .map needs: the box around a brush. A brush is the space behind
 * all of its faces. */
enum { MAX_BRUSH_FACES = 64 };

/* Three points of a plane, clockwise when seen from outside. */
typedef struct {
    brush_point points[3];
} brush_face;

/* Grows a box to hold a brush. False if the faces enclose nothing, or leave it open. `count` is at
 * most MAX_BRUSH_FACES. */
bool box_add_brush(brush_box *box, const brush_face *faces, int count);
void box_add_point(brush_box *box, brush_point point);

#endif
