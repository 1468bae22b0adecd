/* Entities as a Radiant .map that a mapper can import and drag into place. */
#ifndef TOOLS_FORMATS_PREFAB_H
#define TOOLS_FORMATS_PREFAB_H

#include "etscript.h"
#include "tools/base/text.h"

/* Adds the text of the .map. The first entity must be the worldspawn. Each one whose `model` is
 * `*N` gets a box for a brush, and an origin brush if it has an `origin` or the game needs one. */
void write_prefab(const ets_map *map, text_buffer *text);

#endif
