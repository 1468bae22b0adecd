/* Appends a part to a script, and writes its entities. */
#ifndef TOOLS_PARTS_ADDITION_H
#define TOOLS_PARTS_ADDITION_H

#include "tools/load/loaded_map.h"
#include "tools/parts/part.h"

/* Empty when zeroed. */
typedef struct {
    int first_line; /* of the part in the script */
    char *prefab_path;
    char *entities_path; /* of the .ent that has got the entities too, or NULL */
    /* `diff` finds the old and the new script the same, on the map as it was. */
    bool is_shown_same;
    /* Nothing of the part can start an old line: on the map with its entities, if there is one. */
    bool is_shown_apart;
    diagnostic_list warnings;
} addition;

/* `host` is the script as it is. If this fails, every file is as it was. Free `done` either way. */
bool add_part(addition *done, const loaded_map *host, const part_order *order,
              diagnostic_list *errors);
void addition_free(addition *done);

#endif
