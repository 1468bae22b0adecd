/* The amounts of damage that a search tries, besides those that the VM lists for `pain` handlers.
 */
#include "tools/search/maker.h"

static bool is_health(const condition_set *set, int condition) {
    const condition_node *node = condition == ETS_NONE ? NULL : &set->nodes.items[condition];
    return node && node->kind == CONDITION_ENTITY && node->property == PROPERTY_HEALTH;
}

/* The number that a node compares a health with, or NULL. */
static const condition_node *bound_of(const condition_set *set, const condition_node *node) {
    const condition_node *other =
        is_comparison(node) && (is_health(set, node->left) || is_health(set, node->right))
            ? &set->nodes.items[is_health(set, node->left) ? node->right : node->left]
            : NULL;
    return other && other->kind == CONDITION_NUMBER ? other : NULL;
}

void note_sums_of_health(model *self) {
    const condition_set *set = conditions_of_rules(self->shared->book);
    if (FIND(node, set->nodes,
             (is_health(set, node->left) || is_health(set, node->right)) && !bound_of(set, node) &&
                 node->kind != CONDITION_NOT && node->kind != CONDITION_AND &&
                 node->kind != CONDITION_OR)) {
        model_note_gap(self, "a rule does more with a health than to compare it with a number, and "
                             "not every amount of damage was tried");
    }
}

static void add_hit(move_maker *self, int entity, int64_t amount) {
    for (ets_team team = ETS_AXIS; team <= ETS_ALLIES && amount > 0 && amount <= INT32_MAX;
         team++) {
        ets_play play = {.team = team,
                         .verb = ETS_DAMAGE,
                         .entity = entity,
                         .amount = (int32_t)amount,
                         .goal = ETS_NONE};
        if (!FIND(each, self->plays, each->team == team && each->amount == amount) &&
            ets_vm_can_play(self->vm, &play, NULL)) {
            LIST_ADD(self->plays, play);
        }
    }
}

void add_telling_hits(move_maker *self, int entity) {
    const condition_set *set = conditions_of_rules(self->rules->shared->book);
    ets_entity facts = ets_vm_entity(self->vm, entity);
    if (facts.role ==
        ETS_ROLE_EXPLOSIVE) { /* a satchel charge breaks it, and yet it gets no `death` */
        add_hit(self, entity, facts.health);
    }
    FOR_EACH (node, set->nodes) {
        const condition_node *bound = bound_of(set, node);
        if (bound &&
            set->nodes.items[is_health(set, node->left) ? node->left : node->right].entity ==
                entity) {
            for (int beside = -1; beside <= 1; beside++) {
                add_hit(self, entity, facts.health - bound->number + beside);
            }
        }
        bool is_watched =
            node->entity == entity &&
            (node->kind == CONDITION_PLAYED ? node->verb == ETS_DAMAGE
                                            : is_health(set, (int)(node - set->nodes.items)));
        if (is_watched) {
            add_hit(self, entity, facts.health);
            add_hit(self, entity,
                    facts.health >= ets_vm_entity(self->rules->shared->ready, entity).health);
        }
    }
}
