/* Where players appear, and what can be wrong with that. A pad belongs to the marker (the
 * team_WOLF_objective) that is nearest to it. */
#ifndef TOOLS_RULES_SPAWNS_H
#define TOOLS_RULES_SPAWNS_H

#include "tools/base/memory.h"

#include "etscript_analysis.h"

/* It stands for all the pads that no line can tell from it. */
typedef struct {
    int entity, marker;
    ets_team team;
} spawn_pad;

/* Empty when zeroed, and without a map. */
typedef struct {
    LIST(spawn_pad) pads;
    LIST(int) markers;
} spawn_layout;

spawn_layout spawns_of(const ets_vm *vm);
void spawns_free(spawn_layout *self);
void spawns_keep(const spawn_layout *self, ets_slice *slice);

/* Whether a team has pads, and none of them is active. */
bool lacks_spawn(const spawn_layout *self, const ets_vm *vm, ets_team team);
/* Whether the command map offers a marker to a team, though only the enemy has pads there. */
bool is_marker_wrong(const spawn_layout *self, const ets_vm *vm, int marker);
/* The marker of a team's default spawn, if the enemy holds that and is not sent there itself; or
 * ETS_NONE. Some maps send both teams to one place, so that each gets its nearest pad. */
int find_wrong_default(const spawn_layout *self, const ets_vm *vm, ets_team team);

#endif
