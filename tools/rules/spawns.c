#include "tools/rules/spawns.h"

#include "tools/base/words.h"

static float squared_distance(const ets_vm *vm, int first, int second) {
    float a[3];
    float b[3];
    ets_vm_position(vm, first, a);
    ets_vm_position(vm, second, b);
    return (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]) +
           (a[2] - b[2]) * (a[2] - b[2]);
}

static int nearest_marker(const spawn_layout *self, const ets_vm *vm, int pad) {
    int nearest = ETS_NONE;
    FOR_EACH (marker, self->markers) {
        if (nearest == ETS_NONE ||
            squared_distance(vm, pad, *marker) < squared_distance(vm, pad, nearest)) {
            nearest = *marker;
        }
    }
    return nearest;
}

static bool are_alike(const ets_vm *vm, const spawn_pad *a, const spawn_pad *b) {
    if (a->team != b->team || a->marker != b->marker) {
        return false;
    }
    ets_entity first = ets_vm_entity(vm, a->entity);
    ets_entity second = ets_vm_entity(vm, b->entity);
    return first.targetname == second.targetname && first.block == second.block &&
           first.active == second.active && first.state == second.state;
}

spawn_layout spawns_of(const ets_vm *vm) {
    spawn_layout self = {0};
    for (int entity = 0; entity < ets_vm_entity_count(vm); entity++) {
        if (ets_vm_entity(vm, entity).role == ETS_ROLE_SPAWN_POINT) {
            LIST_ADD(self.markers, entity);
        }
    }
    for (int entity = 0; entity < ets_vm_entity_count(vm); entity++) {
        ets_entity facts = ets_vm_entity(vm, entity);
        if (facts.role != ETS_ROLE_SPAWN_PAD) {
            continue;
        }
        spawn_pad pad = {entity, nearest_marker(&self, vm, entity), facts.owner};
        if (!FIND(each, self.pads, are_alike(vm, each, &pad))) {
            LIST_ADD(self.pads, pad);
        }
    }
    return self;
}

void spawns_free(spawn_layout *self) {
    free(self->pads.items);
    free(self->markers.items);
}

void spawns_keep(const spawn_layout *self, ets_slice *slice) {
    FOR_EACH (pad, self->pads) {
        ets_slice_keep_entity(slice, pad->entity, 0);
    }
    FOR_EACH (marker, self->markers) {
        ets_slice_keep_entity(slice, *marker, 0);
        ets_slice_keep_default_spawns(slice);
    }
}

static bool is_active(const ets_vm *vm, int pad) {
    ets_entity facts = ets_vm_entity(vm, pad);
    return facts.live && facts.active && facts.state == ETS_STATE_DEFAULT;
}

static bool spawns_at(const spawn_layout *self, const ets_vm *vm, ets_team team, int marker) {
    return FIND(pad, self->pads,
                pad->team == team && pad->marker == marker && is_active(vm, pad->entity));
}

static bool is_only_for(const spawn_layout *self, const ets_vm *vm, ets_team team, int marker) {
    return spawns_at(self, vm, team, marker) && !spawns_at(self, vm, ets_enemy_of(team), marker);
}

bool lacks_spawn(const spawn_layout *self, const ets_vm *vm, ets_team team) {
    return FIND(pad, self->pads, pad->team == team) &&
           !FIND(pad, self->pads, pad->team == team && is_active(vm, pad->entity));
}

static ets_team owner_of(const ets_vm *vm, int marker) {
    ets_entity facts = ets_vm_entity(vm, marker);
    return facts.live && facts.state == ETS_STATE_DEFAULT ? facts.owner : ETS_NO_TEAM;
}

bool is_marker_wrong(const spawn_layout *self, const ets_vm *vm, int marker) {
    ets_team owner = owner_of(vm, marker);
    return owner != ETS_NO_TEAM && is_only_for(self, vm, ets_enemy_of(owner), marker);
}

int find_wrong_default(const spawn_layout *self, const ets_vm *vm, ets_team team) {
    ets_team enemy = ets_enemy_of(team);
    int marker = ets_vm_default_spawn(vm, team);
    return marker != ETS_NONE && marker != ets_vm_default_spawn(vm, enemy) &&
                   owner_of(vm, marker) == enemy && is_only_for(self, vm, enemy, marker)
               ? marker
               : ETS_NONE;
}
