/* Which names a script and its map leave free. */
#ifndef TOOLS_PARTS_NAMES_H
#define TOOLS_PARTS_NAMES_H

#include "tools/load/loaded_map.h"

typedef enum { ENTITY_NAME, SPAWN_NAME, TRIGGER_NAME } name_kind;

/* The first line that uses a name. It has no `file` if there is none. A trigger's name belongs to
 * its block, so only a `trigger global` line takes it. */
source_place find_use(const loaded_map *host, name_kind kind, const char *name);

/* `wanted`, with a number after it if that is taken; to be freed. */
char *free_name(const loaded_map *host, name_kind kind, const char *wanted);

/* Whether the user's name for a part can be used. If it is taken, this fails with a free one. */
bool check_part_name(const loaded_map *host, const char *name, diagnostic_list *errors);

#endif
