/* What keeps a part from going into a script: something of which the game has only one. */
#ifndef TOOLS_PARTS_CLASHES_H
#define TOOLS_PARTS_CLASHES_H

#include "tools/load/loaded_map.h"

/* `blocks` and `entities` are the part's alone. It fails with the reason. */
bool check_nothing_is_shared(const loaded_map *host, const ets_script *blocks,
                             const ets_map *entities, diagnostic_list *errors);

#endif
