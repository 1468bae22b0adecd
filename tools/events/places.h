/* Where things are. A brush has no position of its own unless it has an origin brush, and the game
 * carries an attached entity along, which the VM leaves out. */
#ifndef TOOLS_EVENTS_PLACES_H
#define TOOLS_EVENTS_PLACES_H

#include "tools/load/loaded_map.h"

/* The entity that stands for this one on a map: the vehicle that it rides on, the
 * trigger_objective_info that targets it, or else itself. It looks at every entity, so keep it. */
int anchor_of(const loaded_map *loaded, const ets_vm *vm, int entity);

/* Where an entity is now; failing that, one that shares its name, or for an objective its target
 * or its marker. `models` is as in a map_file. Fails if the map does not tell. */
bool place_of(const ets_vm *vm, const box_list *models, int entity, float place[3]);

#endif
