/* Handlers for events that no entity of their block can get. The flow graph knows that by class;
 * what depends on an entity's keys is worked out here. */
#include "analysis/lint/startup.h"
#include "vm/entities.h"
#include "vm/life/constructible.h"
#include "vm/life/mover.h"
#include "vm/life/objective.h"

typedef struct {
    const char *reason;  /* follows the entity's title; NULL if it may get the event */
    const char *header;  /* that would work, or NULL */
    bool may_be_to_come; /* what it lacks is nowhere in the map yet */
} obstacle;

static obstacle obstacle_of_construction(const ets_actor *actor, const ets_handler *handler,
                                         ets_event_id event) {
    int stage = ets_word_index("stage1 stage2 stage3", handler->parameters) + 1;
    if (event == ETS_EVENT_DESTROYED && !ets_has(actor, ETS_HAS_DESSTAGES)) {
        return (obstacle){"has no desstages, so it gets 'death' and never 'destroyed'", "death"};
    }
    if (handler->event->match == ETS_MATCH_TEXT && stage >= actor->stage_count) {
        return (obstacle){
            actor->stage_count == 1 ? "has no constages, so its only stage is 'final'"
                                    : "has too few constages for that stage; its last is 'final'",
            event == ETS_EVENT_BUILT && stage == actor->stage_count ? "built final" : NULL};
    }
    return (obstacle){0};
}

static bool has_wired_objective(const ets_flow *flow) {
    const ets_wire *trigger = flow->by_value[ETS_WIRE_CLASS][ETS_CLASS_OBJECTIVE];
    while (trigger && !flow->entities[trigger->entity].wires[ETS_WIRE_TARGET]) {
        trigger = trigger->next_of_value;
    }
    return trigger != NULL;
}

static obstacle obstacle_of_explosive(ets_checker *checker, const ets_actor *actor,
                                      ets_event_id event) {
    if (event == ETS_EVENT_DYNAMITED || event == ETS_EVENT_DESTROYED) {
        return (obstacle){"does not get it, but its trigger_objective_info does; move the handler "
                          "to the block of that"};
    }
    bool lacks_trigger = checker->startup->is_whole_map &&
                         !ets_next_trigger_for(checker->startup->vm, actor, NULL) &&
                         !actor->trigger;
    return (obstacle){event == ETS_EVENT_DEATH && lacks_trigger && !ets_may_be_used(checker, actor)
                          ? "gets it only from dynamite in a trigger_objective_info, or when it is "
                            "used, and it has neither"
                          : NULL,
                      .may_be_to_come =
                          actor->weapon_class == 0 && !has_wired_objective(checker->flow)};
}

static bool has_set(const ets_checker *checker, int index) {
    const ets_block *block = &checker->tree->blocks[index];
    const ets_handler *first = &checker->tree->handlers[block->first_handler];
    for (int i = first->first_statement; i < ets_end_of(first + block->handler_count - 1); i++) {
        if (ets_code_of(checker, i)->op == ETS_OP_SET_KEYS) {
            return true;
        }
    }
    return false;
}

static bool may_be_made_damageable(const ets_checker *checker, const ets_actor *actor) {
    for (int i = 0; actor->targetname && i < checker->tree->statement_count; i++) {
        const ets_instruction *at = ets_code_of(checker, i);
        if (at->op == ETS_OP_SET_DAMAGEABLE && at->operands[0].integer == actor->targetname) {
            return true;
        }
    }
    return false;
}

static obstacle obstacle_of_mover(const ets_checker *checker, const ets_actor *actor,
                                  ets_event_id event) {
    if (event == ETS_EVENT_REBIRTH && !(actor->spawnflags & ETS_MOVER_IS_REPAIRABLE)) {
        return (obstacle){"cannot be repaired without spawnflag 8"};
    }
    bool needs_health = event == ETS_EVENT_DEATH || event == ETS_EVENT_PAIN;
    return (obstacle){
        needs_health &&
                ets_value_of(ets_keys_of(checker->startup->vm, actor), ETS_KEY_HEALTH).integer ==
                    0 &&
                !may_be_made_damageable(checker, actor)
            ? "has no health, so nothing can harm it"
            : NULL};
}

static obstacle obstacle_of_area(const ets_actor *actor, const ets_handler *handler) {
    ets_team only = ets_team_in_flags(actor->spawnflags, ETS_AREA_FOR_AXIS, ETS_AREA_FOR_ALLIES);
    return (obstacle){only == ETS_AXIS && ets_same_name(handler->parameters, "allies")
                          ? "has spawnflag 1, and so reacts only to the Axis"
                      : only == ETS_ALLIES && ets_same_name(handler->parameters, "axis")
                          ? "has spawnflag 2, and so reacts only to the Allies"
                          : NULL};
}

static obstacle obstacle_of(ets_checker *checker, const ets_actor *actor,
                            const ets_handler *handler) {
    ets_event_id event = (ets_event_id)(handler->event - ets_events);
    switch (ets_role_of(actor)) {
    case ETS_ROLE_CONSTRUCTIBLE:
        return ets_has(actor, ETS_READY) ? obstacle_of_construction(actor, handler, event)
                                         : (obstacle){0};
    case ETS_ROLE_EXPLOSIVE:
        return obstacle_of_explosive(checker, actor, event);
    case ETS_ROLE_MOVER:
        return obstacle_of_mover(checker, actor, event);
    case ETS_ROLE_AREA:
        return event == ETS_EVENT_ACTIVATE ? obstacle_of_area(actor, handler) : (obstacle){0};
    default:
        return (obstacle){0};
    }
}

static bool leads_to(const ets_flow *flow, const ets_actor *actor, int handler) {
    for (int cause = 0; cause < ETS_CAUSE_COUNT; cause++) {
        int node = flow->entities[actor->definition - 1].nodes[cause];
        if (node && ets_has_edge_to(ets_edges_of_node(flow, node), handler)) {
            return true;
        }
    }
    return false;
}

static bool is_from_the_game(const ets_checker *checker, int index) {
    const ets_handler *handler = &checker->tree->handlers[index];
    const ets_entry_point *entry = &checker->script->entry_points[index];
    if (!entry->event || handler->statement_count == 0 || checker->facts[index].is_flagged ||
        handler->event < ets_events || handler->event >= ets_events + ETS_EVENT_COUNT) {
        return false;
    }
    return handler->event == &ets_events[ETS_EVENT_TRIGGER]
               ? entry->parameters < ETS_WORD_COUNT &&
                     ets_receiver_of(entry->parameters) != ETS_FOR_NOBODY &&
                     !ets_is_called(checker, index)
               : handler->event != &ets_events[ETS_EVENT_SPAWN] &&
                     handler->event != &ets_events[ETS_EVENT_EXPLODED];
}

/* All that may ever run the block must be there to look at. */
static obstacle common_obstacle(ets_checker *checker, const ets_handler *handler) {
    const ets_vm *vm = checker->startup->vm;
    obstacle first = {0};
    int unseen = 0;
    for (const ets_wire *wire = checker->flow->by_value[ETS_WIRE_BLOCK][handler->block]; wire;
         wire = wire->next_of_value) {
        unseen++;
    }
    const ets_actor *last = &vm->actors[checker->startup->blocks[handler->block].entity];
    for (const ets_actor *actor = ets_live_actor_at(vm, vm->names[last->scriptname].first_scripted);
         actor; actor = ets_live_actor_at(vm, actor->next_scripted), unseen--) {
        obstacle own = obstacle_of(checker, actor, handler);
        bool sends_to_others =
            ets_role_of(actor) == ETS_ROLE_OBJECTIVE || ets_role_of(actor) == ETS_ROLE_GOAL;
        if (!own.reason &&
            (sends_to_others ||
             leads_to(checker->flow, actor, (int)(handler - checker->tree->handlers)))) {
            return own;
        }
        if (own.reason && !first.reason) {
            first = (obstacle){ets_arena_format(&checker->scratch, "%s %s",
                                                ets_entity_title(checker, actor), own.reason),
                               own.header, own.may_be_to_come};
        }
    }
    return unseen == 0 ? first : (obstacle){0};
}

void ets_lint_events(ets_checker *checker) {
    bool is_known = ets_knows_entities(checker) && checker->config->frame_ms == 0;
    for (int i = 0; is_known && i < checker->tree->handler_count; i++) {
        const ets_handler *handler = &checker->tree->handlers[i];
        int entity = checker->startup->blocks[handler->block].entity;
        if (entity == ETS_NONE || !is_from_the_game(checker, i)) {
            continue;
        }
        obstacle found = common_obstacle(checker, handler);
        if (found.reason && has_set(checker, handler->block)) { /* which may change any key */
            continue;
        }
        if (!found.reason && !checker->flow->senders[i]) {
            found.reason =
                ets_arena_format(&checker->scratch, "the game does not send it to %s",
                                 ets_entity_title(checker, &checker->startup->vm->actors[entity]));
        }
        if (!found.reason) {
            continue;
        }
        ets_draft *draft =
            ets_flag(checker, ETS_CODE_EVENT_NEVER_SENT, handler->block,
                     *handler->parameters ? ets_header_of(handler) : handler->name_span,
                     "'%s%s%.40s' never runs: %s", handler->event->name,
                     *handler->parameters ? " " : "", handler->parameters, found.reason);
        if (found.may_be_to_come) {
            ets_set_severity(draft, ETS_NOTE);
        }
        if (found.header) {
            ets_add_fix(draft, draft->finding.diagnostic.span, found.header);
        }
    }
}
