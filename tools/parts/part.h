/* The parts that can be added to a map. Each is a row in part.c, and two files in parts/: its
 * blocks in KIND.script, and its entities in KIND.ent. Both have blanks to fill in:
 *
 *   <name>       the name that the user gives
 *   <title>      the same for players, with blanks in place of `_`
 *   <name_END>   the name of one of its other entities, such as gate_END
 *   <spawn>      the title, for a spawn point
 *   <own WORD>   the name of one of its own triggers
 *   <A|B>        A if the Axis own the part, and B if the Allies do
 *   <brush>      the next free brush model, such as *7
 *   <at X Y Z>   a point, measured from the middle of the map
 *
 * <name_END>, <spawn> and <own WORD> get a number if they are taken, as in gate_END_2.
 * A part uses only the accums of its own entities, so none can clash with the script's. */
#ifndef TOOLS_PARTS_PART_H
#define TOOLS_PARTS_PART_H

#include "tools/load/loaded_map.h"

typedef struct {
    const char *kind;
    ets_team usual_owner; /* no team if both can use it */
    const char *summary;
    const char *other_names; /* what mappers may call it, with blanks between */
    const char *side_effect; /* on the round as a whole, as a sentence; or NULL */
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

/* Each returns a new string. `host` is the script that it is for. */
char *blocks_of_part(const part_order *order, const loaded_map *host);
char *entities_of_part(const part_order *order, const loaded_map *host);

#endif
