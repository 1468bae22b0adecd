/* The parts that can be added to a map. Each is a row in part.c, and two files in parts/: its
 * blocks in KIND.script, and its entities in KIND.ent. Both have blanks to fill in:
 *
 *   <name>       the name that the user gives
 *   <title>      the same for players, with blanks in place of `_`
 *   <A|B>        A if the Axis own the part, and B if the Allies do
 *   <brush>      the next free brush model, such as *7
 *   <at X Y Z>   a point, measured from the middle of the map
 *
 * A part uses only the accums of its own entities, so none can clash with the script's. */
#ifndef TOOLS_PARTS_PART_H
#define TOOLS_PARTS_PART_H

#include "tools/base/diagnostic.h"

typedef struct {
    const char *kind;
    ets_team usual_owner; /* no team if both can use it */
    const char *summary;
    const char *other_names; /* what mappers may call it, with blanks between */
} part;

/* NULL past the last. */
const part *part_at(size_t index);

/* Letter case does not matter, and `-` may stand for `_`. It fails with a suggestion. */
const part *find_part(const char *kind, diagnostic_list *errors);

typedef struct {
    const part *what;
    const char *name;
    ets_team owner;
} part_order;

/* Each returns a new string. `map` is the one that the entities are for, or NULL. */
char *blocks_of_part(const part_order *order);
char *entities_of_part(const part_order *order, const ets_map *map);

#endif
