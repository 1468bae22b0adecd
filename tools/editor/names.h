/* The names in a script, and the entities that bear them. All of it borrows from a script and a
 * map, so it is gathered for one request and freed after it. */
#ifndef TOOLS_EDITOR_NAMES_H
#define TOOLS_EDITOR_NAMES_H

#include "etscript_analysis.h"
#include "tools/base/memory.h"

/* A place where a script declares or uses a name. */
typedef struct {
    ets_argument_kind kind; /* markers, splines and most parents count as ETS_ARG_TARGET_NAME */
    const char *name;
    const char *owner; /* the block's name for a trigger or an accum; NULL for `trigger global` */
    ets_span span;     /* without quotes */
    ets_span declared; /* the whole block, handler or `create` that this names; empty for a use */
} mention;

/* One of the map's, or one that the script creates. A key that it lacks is NULL. */
typedef struct {
    const char *classname, *scriptname, *targetname, *target, *description;
    int map_line;  /* 0 if it is created */
    int statement; /* the `create`, or ETS_NONE */
} known_entity;

typedef struct {
    bool has_map;
    LIST(mention) mentions; /* in file order */
    LIST(known_entity) entities;
} name_index;

/* `map` may be empty. */
name_index names_gather(const ets_script *script, const ets_map *map);
void names_free(name_index *names);

/* The mention under a cursor, or NULL. */
const mention *mention_at(const name_index *names, size_t cursor);

bool is_declaration(const mention *named);

/* Whether two mentions mean one thing. `trigger global X` means the X of every block. */
bool same_thing(const mention *a, const mention *b);

/* The name by which an argument of this kind finds an entity, or NULL if it cannot. */
const char *entity_name(const known_entity *entity, ets_argument_kind kind);

/* Whether an entity has the name that is mentioned, or sends that trigger to itself. */
bool entity_bears(const known_entity *entity, const mention *named);

/* The block whose handler an ETS_ARG_TRIGGER_NAME argument starts, or NULL for any block. */
const char *trigger_owner(const ets_tree *tree, const ets_statement *line, int argument);

/* The triggers that the game itself may send to a block, one for each `index` from 0; then NULL. */
const char *game_trigger_at(const name_index *names, const char *block, size_t index);

#endif
