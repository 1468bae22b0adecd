/* Which entities matter to a slice, and which plays on them. A play that only varies the way to the
 * same end (planting, where nothing hears of the charge; dropping an object) is left out. */
#include "analysis/slice/slice.h"
#include "vm/life/brush_hits.h"
#include "vm/life/damage.h"
#include "vm/life/dynamite.h"
#include "vm/life/mover.h"
#include "vm/life/objective.h"

static const uint32_t main_verbs = ETS_VERB(DESTROY) | ETS_VERB(BUILD) | ETS_VERB(STEAL) |
                                   ETS_VERB(SECURE) | ETS_VERB(CAPTURE) | ETS_VERB(ENTER) |
                                   ETS_VERB(USE) | ETS_VERB(REPAIR);
static const uint32_t dynamite_verbs = ETS_VERB(PLANT) | ETS_VERB(DEFUSE);
static const uint32_t dropping_verbs = ETS_VERB(DROP) | ETS_VERB(PICKUP) | ETS_VERB(RETURN);
static const uint32_t gun_verbs = ETS_VERB(MOUNT) | ETS_VERB(UNMOUNT);

static ets_entity_facts *facts_of(const ets_slice *slice, const ets_actor *actor) {
    return &slice->entities[ets_number_of(actor)];
}

void ets_keep_existence(ets_slice *slice, const ets_actor *actor) {
    ets_set_flag(slice, &facts_of(slice, actor)->is_kept);
    if (actor->block != ETS_NONE) {
        ets_set_flag(slice, &slice->blocks[actor->block].is_kept);
    }
}

void ets_keep_life(ets_slice *slice, const ets_actor *actor) {
    ets_slice_keep_entity(slice, ets_number_of(actor), 0);
}

/* There `destroy` is dynamite, which sends `death`, and a satchel charge does not. */
static bool may_break_unheard(const ets_actor *actor) {
    return ets_role_of(actor) == ETS_ROLE_EXPLOSIVE && actor->trigger &&
           actor->weapon_class == ETS_SATCHEL;
}

void ets_slice_keep_entity(ets_slice *slice, int entity, uint32_t verbs) {
    const ets_actor *actor = ets_live_actor(slice->vm, entity);
    if (!actor || entity >= slice->entity_count) {
        return;
    }
    ets_entity_facts *facts = facts_of(slice, actor);
    ets_keep_existence(slice, actor);
    ets_set_flag(slice, &facts->life_matters);
    verbs |= ets_role_of(actor) == ETS_ROLE_GUN                    ? gun_verbs
             : ets_reports_hits(actor) || may_break_unheard(actor) ? ETS_VERB(DAMAGE)
                                                                   : 0;
    verbs |= main_verbs | (verbs & dynamite_verbs ? dynamite_verbs : 0) |
             (verbs & dropping_verbs ? dropping_verbs : 0) | (verbs & gun_verbs ? gun_verbs : 0);
    slice->changed |= (verbs & ~facts->verbs) != 0;
    facts->verbs |= verbs;
    slice->has_guns |= (verbs & gun_verbs) && ets_role_of(actor) == ETS_ROLE_MOVER;
    if (actor->block != ETS_NONE) {
        slice->blocks[actor->block].life_matters = true;
    }
}

/* The plays, beyond the main ones, that make a difference to when an entity starts a handler. */
static uint32_t verbs_for(const ets_actor *actor, const ets_entry_point *entry) {
    static const uint32_t verbs[ETS_EVENT_COUNT] = {
        [ETS_EVENT_PAIN] = ETS_VERB(DAMAGE),     [ETS_EVENT_BUILDSTART] = ETS_VERB(START),
        [ETS_EVENT_DECAYED] = ETS_VERB(START),   [ETS_EVENT_FAILED] = ETS_VERB(START),
        [ETS_EVENT_DYNAMITED] = ETS_VERB(PLANT), [ETS_EVENT_DEFUSED] = ETS_VERB(PLANT),
        [ETS_EVENT_MG42] = ETS_VERB(MOUNT),
    };
    ets_event_id event = ets_event_id_of(entry->event);
    bool is_of_carrying = ets_role_of(actor) == ETS_ROLE_OBJECT && event == ETS_EVENT_TRIGGER &&
                          entry->parameters != ETS_WORD_CAPTURED;
    return is_of_carrying ? dropping_verbs : verbs[event];
}

bool ets_matters_at(const ets_slice *slice, int node) {
    const ets_actor *actor = ets_actor_of_node(slice, node);
    const ets_entity_facts *facts = actor ? facts_of(slice, actor) : NULL;
    return facts && (facts->life_matters ||
                     (facts->is_kept && slice->flow->nodes.items[node].cause == ETS_CAUSE_KILL));
}

/* An entity matters if it may start a kept handler, or pass something on to one that matters. */
static void keep_for_edges(ets_slice *slice, const ets_actor *actor, int node) {
    const ets_flow *flow = slice->flow;
    ETS_FOR_EDGES (edge, ets_edges_of_node(flow, node)) {
        int to = edge->to;
        if (ets_is_handler_node(flow, to)) {
            if (slice->handlers[to] && !ets_handles(slice->script, to, ETS_EVENT_SPAWN)) {
                ets_slice_keep_entity(slice, ets_number_of(actor),
                                      verbs_for(actor, &slice->script->entry_points[to]));
            }
        } else if (ets_actor_of_node(slice, to) != actor && ets_matters_at(slice, to)) {
            facts_of(slice, actor)->passes_on = true;
            ets_slice_keep_entity(slice, ets_number_of(actor),
                                  ets_role_of(actor) == ETS_ROLE_OBJECT ? dropping_verbs : 0);
        }
    }
}

/* What has a part in the life of an entity that matters. */
static void keep_companions(ets_slice *slice, const ets_actor *actor) {
    uint32_t verbs = facts_of(slice, actor)->verbs & dynamite_verbs;
    if (ets_role_of(actor) != ETS_ROLE_OBJECTIVE) {
        ets_slice_keep_entity(slice, actor->partner - 1, 0);
        return;
    }
    ETS_FOR_TARGETED (target, slice->vm, actor->target) {
        if (ets_role_of(target) == ETS_ROLE_EXPLOSIVE) {
            ets_slice_keep_entity(slice, ets_number_of(target),
                                  verbs | (slice->counts_dynamite ? dynamite_verbs : 0));
        }
    }
}

/* Deliveries tie objects to goals, and so does an area that notices only carriers. */
static void keep_deliveries(ets_slice *slice) {
    bool objects_matter = false;
    uint32_t verbs = 0;
    for (int pass = 0; pass < 2; pass++) {
        ETS_FOR_LIVE (actor, slice->vm) {
            ets_role role = ets_role_of(actor);
            bool takes_part = role == ETS_ROLE_OBJECT || role == ETS_ROLE_GOAL;
            bool wants_carriers =
                role == ETS_ROLE_AREA && (actor->spawnflags & ETS_AREA_FOR_CARRIERS);
            if (pass == 0 && facts_of(slice, actor)->life_matters) {
                objects_matter |= takes_part || wants_carriers;
                verbs |= wants_carriers ? dropping_verbs : 0;
            } else if (pass == 1 && takes_part && objects_matter) {
                ets_slice_keep_entity(slice, ets_number_of(actor), verbs);
            }
        }
    }
}

static bool may_be_pushed_off_course(const ets_slice *slice, const ets_actor *actor) {
    bool is_vehicle =
        ets_role_of(actor) == ETS_ROLE_MOVER && (actor->spawnflags & ETS_MOVER_IS_REPAIRABLE);
    return actor->block != ETS_NONE && slice->blocks[actor->block].moves_matter &&
           (ets_class_of(actor)->traits & ETS_IS_MOVER) && !is_vehicle &&
           (facts_of(slice, actor)->may_be_used || ets_role_of(actor) == ETS_ROLE_DOOR ||
            ets_role_of(actor) == ETS_ROLE_BUTTON || actor->next_in_team);
}

/* `destroy` stands for `plant` only where a blast can do nothing that it could not at that moment.
 */
static bool may_outlast_planting(const ets_slice *slice, const ets_actor *actor) {
    const ets_actor *trigger = ets_next_trigger_for(slice->vm, actor, NULL);
    if (slice->keeps_charges || actor->health > ETS_BLAST_DAMAGE ||
        (trigger && ets_next_trigger_for(slice->vm, actor, trigger))) {
        return true;
    }
    const ets_script *script = slice->script;
    for (const ets_instruction *at = script->code;
         trigger && at < script->code + script->code_length; at++) {
        if (at->op == ETS_OP_SET_STATE && at->operands[0].integer == trigger->targetname &&
            at->operands[1].integer == ETS_STATE_UNDER_CONSTRUCTION) {
            return true;
        }
    }
    return false;
}

/* A move also links an entity into the world, which counts where something may have unlinked it. */
static void keep_moves_of_life(ets_slice *slice, const ets_actor *actor) {
    ets_entity_facts *facts = facts_of(slice, actor);
    bool is_vehicle =
        ets_role_of(actor) == ETS_ROLE_MOVER && (actor->spawnflags & ETS_MOVER_IS_REPAIRABLE);
    bool may_be_pushed = (ets_class_of(actor)->traits & ETS_IS_MOVER) &&
                         (ets_has(actor, ETS_ARRIVES) || actor->leader || actor->next_in_team ||
                          (facts->may_be_used && !is_vehicle));
    facts->may_be_pushed |= may_be_pushed;
    if (actor->block != ETS_NONE &&
        (may_be_pushed || !ets_has(actor, ETS_LINKED) || (facts->may_be_killed && !is_vehicle))) {
        ets_set_flag(slice, &slice->blocks[actor->block].moves_matter);
        ets_set_flag(slice, &slice->blocks[actor->block].may_be_pushed);
    }
    if (may_be_pushed) {
        ets_slice_keep_entity(slice, actor->leader - 1, 0);
        ets_slice_keep_entity(slice, actor->next_in_team - 1, 0);
    }
}

static void spread_from(ets_slice *slice, const ets_actor *actor) {
    const ets_entity_facts *facts = facts_of(slice, actor);
    ets_role role = ets_role_of(actor);
    bool takes_dynamite = role == ETS_ROLE_EXPLOSIVE || role == ETS_ROLE_CONSTRUCTIBLE;
    if (slice->keeps_everything || (slice->sudden_death && takes_dynamite)) {
        ets_slice_keep_entity(slice, ets_number_of(actor),
                              slice->keeps_everything ? UINT32_MAX : dynamite_verbs);
    }
    if (facts->life_matters && takes_dynamite && !(facts->verbs & dynamite_verbs) &&
        may_outlast_planting(slice, actor)) {
        ets_slice_keep_entity(slice, ets_number_of(actor), dynamite_verbs);
    }
    if (actor->block != ETS_NONE && slice->blocks[actor->block].is_kept) {
        ets_keep_existence(slice, actor);
    }
    if ((facts->is_kept &&
         (ets_vanishes_in_play(actor) || (facts->may_be_killed && role == ETS_ROLE_MOVER))) ||
        may_be_pushed_off_course(slice, actor)) {
        ets_keep_life(slice, actor);
    }
    const int *nodes = slice->flow->entities[actor->definition - 1].nodes;
    for (int cause = 0; cause < ETS_CAUSE_COUNT; cause++) {
        if (nodes[cause]) {
            keep_for_edges(slice, actor, nodes[cause]);
        }
    }
    if (facts->life_matters) {
        keep_companions(slice, actor);
        keep_moves_of_life(slice, actor);
    }
}

void ets_spread_among_entities(ets_slice *slice) {
    ETS_FOR_LIVE (actor, slice->vm) {
        spread_from(slice, actor);
    }
    keep_deliveries(slice);
}
