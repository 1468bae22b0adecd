/* Where the bots' work and their spawns are. Places are whole units, so that every machine comes to
 * the same distances. */
#ifndef TOOLS_SIMULATE_GROUND_H
#define TOOLS_SIMULATE_GROUND_H

#include "tools/load/loaded_map.h"
#include "tools/rules/spawns.h"

/* A trip of this many units in a straight line takes as long as `--travel` says. */
enum { USUAL_DISTANCE = 3000 };

/* Zeroed, it is a place that the map does not tell. */
typedef struct {
    bool is_known;
    int32_t at[3];
} spot;

/* Where an entity is worked. */
typedef struct {
    spot first;
    bool is_guess; /* it has no place itself, and this is that of what its lines switch */
    int vehicle;   /* that it moves with, or ETS_NONE */
} site;

typedef struct {
    int entity;
    site where;
} goal_site;

typedef struct {
    const loaded_map *loaded;
    box_list models;
    spawn_layout spawns;
    spot *pad_spots; /* by pad, as the round begins */
    LIST(goal_site) goals;
} ground;

/* Surveys a VM that has run until SETTLED_MS. */
ground ground_survey(const loaded_map *loaded, const ets_vm *vm);
void ground_free(ground *self);

/* It looks at every entity, so keep the result. */
site site_of(const ground *self, const ets_vm *vm, int entity);
spot spot_of_site(const ets_vm *vm, const site *where);
spot spot_of_goal(const ground *self, const ets_vm *vm, int goal);

/* The team's active pad that is nearest to a place, or any if that is not known. */
spot nearest_spawn(const ground *self, const ets_vm *vm, ets_team team, spot to);

/* USUAL_DISTANCE unless both are known. */
int32_t distance_between(spot a, spot b);
spot halfway_between(spot a, spot b);

#endif
