/* Shows that a part keeps to itself. */
#ifndef TOOLS_PARTS_ISOLATION_H
#define TOOLS_PARTS_ISOLATION_H

#include "tools/load/loaded_map.h"

/* Whether the flow graph has no way from a line of the part, or from a play on one of its entities,
 * to a line of `old`. `whole` is `old` with the part at its end, and `entities` are the part's. */
bool starts_no_old_line(const loaded_map *old, const loaded_map *whole, const ets_map *entities);

#endif
