/* Finds the things and the accums that are worth showing. */
#include "tools/base/accum_names.h"
#include "tools/base/name_pool.h"
#include "tools/base/words.h"
#include "tools/events/places.h"
#include "tools/scene/scene.h"

enum { MAX_VALUES = 1000, BITS_OF_AN_ACCUM = 32 };

bool is_still_in_its_slot(const known_thing *member, const ets_entity *now) {
    const ets_entity *seen = &member->seen.entity;
    return now->live && now->map_line == seen->map_line && now->block == seen->block &&
           now->role == seen->role;
}

static entity_property main_property(ets_role role) {
    switch (role) {
    case ETS_ROLE_EXPLOSIVE:
    case ETS_ROLE_MOVER:
    case ETS_ROLE_GUN:
        return PROPERTY_DESTROYED;
    case ETS_ROLE_CONSTRUCTIBLE:
        return PROPERTY_BUILT;
    case ETS_ROLE_OBJECT:
        return PROPERTY_CARRIED;
    case ETS_ROLE_SWITCH:
    case ETS_ROLE_DOOR:
    case ETS_ROLE_BUTTON:
        return PROPERTY_ACTIVE;
    default:
        return PROPERTY_OWNER;
    }
}

static void add_member(inventory *self, const loaded_map *loaded, const ets_vm *vm, playable seen) {
    if (FIND(each, self->members,
             each->seen.number == seen.number && is_still_in_its_slot(each, &seen.entity))) {
        return;
    }
    known_thing member = {seen, anchor_of(loaded, vm, seen.number),
                          name_in_condition(vm, seen.number, main_property(seen.entity.role)),
                          name_in_condition(vm, seen.number, PROPERTY_VISIBLE)};
    member.shown_name = member.shown_name ? member.shown_name : seen.entity.targetname;
    member.has_place = place_of(vm, self->models, member.anchor, member.place) ||
                       place_of(vm, self->models, seen.number, member.place);
    LIST_ADD(self->members, member);
    ets_entity anchor = ets_vm_entity(vm, member.anchor);
    if (anchor.role == ETS_ROLE_MOVER) {
        add_member(self, loaded, vm, (playable){member.anchor, anchor, .started = ETS_NONE});
    }
}

void inventory_add_newcomers(inventory *self, const loaded_map *loaded, const ets_vm *vm) {
    SCOPED playable_list found = find_playables(loaded, vm);
    FOR_EACH (each, found) {
        if (each->entity.role == ETS_ROLE_MOVER) { /* before a rider adds it, without its plays */
            add_member(self, loaded, vm, *each);
        }
    }
    FOR_EACH (each, found) {
        add_member(self, loaded, vm, *each);
    }
    for (int i = 0; i < ets_vm_entity_count(vm); i++) {
        ets_entity facts = ets_vm_entity(vm, i);
        if (facts.live && !facts.guessed &&
            (facts.role == ETS_ROLE_SPAWN_POINT || facts.role == ETS_ROLE_GOAL)) {
            add_member(self, loaded, vm, (playable){i, facts, .started = ETS_NONE});
        }
    }
}

/* ---- Accums --------------------------------------------------------------------------------- */

static bool speaks_of_a_score(const char *caption) {
    SCOPED char *small = in_small_letters(caption);
    return strstr(small, "score") || strstr(small, "points") || strstr(small, "captures");
}

static void add_value(inventory *self, const ets_script *script, int block, int index, int bit,
                      bool decides) {
    if (self->values.count == MAX_VALUES) {
        return;
    }
    char *caption = accum_name(script, block, index, bit);
    shown_value value = {block == ETS_NONE ? NULL : ets_script_tree(script)->blocks[block].name,
                         index, bit, caption ? string_list_keep(&self->strings, caption) : NULL,
                         bit == ETS_NONE && (decides || (caption && speaks_of_a_score(caption)))};
    LIST_ADD(self->values, value);
}

typedef struct {
    bool is_written, is_counted, guards_a_win;
    uint32_t bits; /* that are set one by one */
} accum_use;

static void find_values(inventory *self, const loaded_map *loaded, const ets_vm *vm) {
    const ets_tree *tree = loaded->tree;
    /* The global accums come first. */
    SCOPED accum_use *uses =
        allocate((size_t)(tree->block_count + 1) * ETS_ACCUM_COUNT, sizeof *uses);
    const ets_flow *flow = flow_of(loaded, vm);
    for (int i = 0; i < tree->statement_count; i++) {
        ets_line_effects does = ets_effects_of_line(loaded->script, i);
        if (does.accum < 0 || does.accum >= ETS_ACCUM_COUNT) {
            continue;
        }
        int block = does.is_global ? ETS_NONE : tree->handlers[tree->statements[i].handler].block;
        bool is_central = block == ETS_NONE || same_name(tree->blocks[block].name, "game_manager");
        accum_use *use = &uses[(block + 1) * ETS_ACCUM_COUNT + does.accum];
        use->is_written |= does.writes;
        use->is_counted |= does.adds && is_central;
        use->guards_a_win |= does.tests && flow && (ets_flow_leads(flow, i) & ETS_LEADS_TO_WINNER);
        use->bits |= !does.writes || does.bits & (does.bits - 1) ? 0 : does.bits;
    }
    for (int place = 0; place < (tree->block_count + 1) * ETS_ACCUM_COUNT; place++) {
        int block = place / ETS_ACCUM_COUNT - 1;
        if (!uses[place].is_written ||
            (block != ETS_NONE &&
             ets_vm_entity(vm, ets_vm_find(vm, tree->blocks[block].name)).block != block)) {
            continue;
        }
        add_value(self, loaded->script, block, place % ETS_ACCUM_COUNT, ETS_NONE,
                  uses[place].is_counted && uses[place].guards_a_win);
        for (int bit = 0; bit < BITS_OF_AN_ACCUM; bit++) {
            if (uses[place].bits >> bit & 1) {
                add_value(self, loaded->script, block, place % ETS_ACCUM_COUNT, bit, false);
            }
        }
    }
}

inventory inventory_of(driver *round, const box_list *models) {
    inventory self = {models};
    driver_start(round);
    driver_advance(round, SETTLED_MS);
    inventory_add_newcomers(&self, round->loaded, round->vm);
    find_values(&self, round->loaded, round->vm);
    return self;
}

void inventory_free(inventory *self) {
    free(self->members.items);
    free(self->values.items);
    string_list_free(&self->strings);
    *self = (inventory){0};
}
