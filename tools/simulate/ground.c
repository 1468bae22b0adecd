#include "tools/simulate/ground.h"

#include "tools/base/words.h"
#include "tools/events/places.h"
#include "tools/load/floor_plan.h"

#include <math.h>

enum { EDGE_OF_THE_WORLD = 131072 };

static spot spot_at(const float place[3]) {
    spot found = {true};
    for (int axis = 0; axis < 3; axis++) {
        if (!(fabsf(place[axis]) <= EDGE_OF_THE_WORLD)) {
            return (spot){0};
        }
        found.at[axis] = (int32_t)place[axis];
    }
    return found;
}

static spot position_of(const ets_vm *vm, int entity) {
    float place[3];
    ets_vm_position(vm, entity, place);
    return spot_at(place);
}

static spot spot_of_entity(const ground *self, const ets_vm *vm, int entity) {
    float place[3];
    return place_of(vm, &self->models, entity, place) ? spot_at(place) : (spot){0};
}

int32_t distance_between(spot a, spot b) {
    if (!a.is_known || !b.is_known) {
        return USUAL_DISTANCE;
    }
    int64_t squares = 0;
    for (int axis = 0; axis < 3; axis++) {
        squares += (int64_t)(a.at[axis] - b.at[axis]) * (a.at[axis] - b.at[axis]);
    }
    return (int32_t)sqrt((double)squares);
}

spot halfway_between(spot a, spot b) {
    spot middle = {a.is_known && b.is_known};
    for (int axis = 0; axis < 3; axis++) {
        middle.at[axis] = (a.at[axis] + b.at[axis]) / 2;
    }
    return middle;
}

/* ---- Brushes without bounds ----------------------------------------------------------------- */

typedef LIST(spot) spot_list;

/* A wall's lines show its rubble, and a goal's the object that was brought. Spawns lie anywhere. */
static void add_switched(const ground *self, const ets_vm *vm, const ets_statement *line,
                         spot_list *spots) {
    const ets_argument *name =
        FIND_AMONG(each, line->arguments, line->argument_count, each->kind == ETS_ARG_TARGET_NAME);
    for (int i = 0; name && i < ets_vm_entity_count(vm); i++) {
        ets_entity other = ets_vm_entity(vm, i);
        if (same_name(other.targetname, name->text)) {
            spot found = spot_of_entity(self, vm, i);
            if (found.is_known && other.role != ETS_ROLE_SPAWN_PAD &&
                other.role != ETS_ROLE_SPAWN_POINT) {
                LIST_ADD(*spots, found);
            }
            return;
        }
    }
}

/* The one that is nearest to all the others, so that a stray does not count. */
static spot most_central(const spot_list *spots) {
    spot best = {0};
    int64_t least = INT64_MAX;
    FOR_EACH (each, *spots) {
        int64_t sum = 0;
        FOR_EACH (other, *spots) {
            sum += distance_between(*each, *other);
        }
        if (sum < least) {
            least = sum;
            best = *each;
        }
    }
    return best;
}

static spot guess_from_lines(const ground *self, const ets_vm *vm, int entity) {
    enum { ENOUGH_SPOTS = 32 };
    const ets_tree *tree = self->loaded->tree;
    int block = ets_vm_entity(vm, entity).block;
    SCOPED spot_list spots = {0};
    for (int i = 0; block != ETS_NONE && i < tree->statement_count && spots.count < ENOUGH_SPOTS;
         i++) {
        if (tree->handlers[tree->statements[i].handler].block == block) {
            add_switched(self, vm, &tree->statements[i], &spots);
        }
    }
    return most_central(&spots);
}

/* ---- Sites ---------------------------------------------------------------------------------- */

site site_of(const ground *self, const ets_vm *vm, int entity) {
    site found = {.vehicle = ETS_NONE};
    if (!self->loaded->config.map) {
        return found;
    }
    int anchor = anchor_of(self->loaded, vm, entity);
    found.first = spot_of_entity(self, vm, anchor);
    if (found.first.is_known && ets_vm_entity(vm, anchor).role == ETS_ROLE_MOVER &&
        distance_between(found.first, position_of(vm, anchor)) == 0) {
        found.vehicle = anchor;
    }
    if (!found.first.is_known) {
        found.first = spot_of_entity(self, vm, entity);
    }
    if (!found.first.is_known) {
        found.first = guess_from_lines(self, vm, entity);
        found.is_guess = true;
    }
    return found;
}

spot spot_of_site(const ets_vm *vm, const site *where) {
    bool moves = where->vehicle != ETS_NONE && where->vehicle < ets_vm_entity_count(vm);
    return moves ? position_of(vm, where->vehicle) : where->first;
}

spot spot_of_goal(const ground *self, const ets_vm *vm, int goal) {
    const goal_site *found = FIND(each, self->goals, each->entity == goal);
    return found ? spot_of_site(vm, &found->where) : (spot){0};
}

/* Asking the VM about a pad costs most, so only those that would be nearer are asked about. */
spot nearest_spawn(const ground *self, const ets_vm *vm, ets_team team, spot to) {
    int best = ETS_NONE;
    int32_t least = INT32_MAX;
    FOR_EACH (pad, self->spawns.pads) {
        if (pad->team != team) {
            continue;
        }
        int32_t distance = distance_between(self->pad_spots[pad - self->spawns.pads.items], to);
        spawn_layout only_this = {.pads = {pad, 1}};
        if (distance < least && !lacks_spawn(&only_this, vm, team)) {
            best = pad->entity;
            least = distance;
        }
    }
    return best == ETS_NONE ? (spot){0} : position_of(vm, best);
}

ground ground_survey(const loaded_map *loaded, const ets_vm *vm) {
    ground self = {loaded, floor_plan_models(loaded), spawns_of(vm)};
    self.pad_spots = allocate(self.spawns.pads.count + 1, sizeof *self.pad_spots);
    for (size_t i = 0; i < self.spawns.pads.count; i++) {
        self.pad_spots[i] = position_of(vm, self.spawns.pads.items[i].entity);
    }
    for (int i = 0; i < ets_vm_entity_count(vm); i++) {
        if (ets_vm_entity(vm, i).role == ETS_ROLE_GOAL) {
            LIST_ADD(self.goals, (goal_site){i, site_of(&self, vm, i)});
        }
    }
    return self;
}

void ground_free(ground *self) {
    free(self->models.items);
    spawns_free(&self->spawns);
    free(self->pad_spots);
    free(self->goals.items);
}
