/* Keeps each line that may stop the server, with whatever decides whether it does. */
#include "analysis/slice/slice.h"
#include "vm/life/mover.h"
#include "vm/life/objective.h"

static void mark_killed(ets_slice *slice, const ets_actor *first) {
    bool is_new = first && !slice->entities[ets_number_of(first)].may_be_killed;
    ets_symbol name = is_new ? first->targetname : ETS_NO_SYMBOL;
    ETS_FOR_TARGETED (victim, slice->vm, name) {
        ets_entity_facts *facts = &slice->entities[ets_number_of(victim)];
        facts->may_be_killed = facts->may_vanish = ets_role_of(victim) != ETS_ROLE_CONSTRUCTIBLE;
    }
}

bool ets_vanishes_in_play(const ets_actor *actor) {
    switch (ets_role_of(actor)) {
    case ETS_ROLE_MOVER:
        return ets_health_at_rebirth(actor) && !(actor->spawnflags & ETS_MOVER_IS_REPAIRABLE);
    case ETS_ROLE_AREA:
        return actor->wait <= 0 && !ets_has(actor, ETS_GUESSED);
    case ETS_ROLE_GOAL:
        return actor->class_id == ETS_CLASS_SINGLE_GOAL;
    case ETS_ROLE_NONE:
    case ETS_ROLE_CONSTRUCTIBLE:
    case ETS_ROLE_OBJECT:
    case ETS_ROLE_CHECKPOINT:
    case ETS_ROLE_SWITCH:
    case ETS_ROLE_SPAWN_POINT:
    case ETS_ROLE_SPAWN_PAD:
    case ETS_ROLE_DOOR:
    case ETS_ROLE_BUTTON:
    case ETS_ROLE_STATIC:
    case ETS_ROLE_GUN:
        return false;
    default:
        return true;
    }
}

static bool may_be_removed(const ets_slice *slice, const ets_actor *actor) {
    return slice->entities[ets_number_of(actor)].may_be_killed || actor->job == ETS_JOB_FREE ||
           (actor->block != ETS_NONE && slice->blocks[actor->block].removes_itself);
}

static void find_what_may_vanish(ets_slice *slice) {
    const ets_script *script = slice->script;
    const ets_flow *flow = slice->flow;
    for (const ets_edge *edge = flow->edges.items; edge < flow->edges.items + flow->edges.count;
         edge++) {
        const ets_actor *actor = ets_actor_of_node(slice, edge->to);
        if (flow->nodes.items[edge->to].cause == ETS_CAUSE_KILL) {
            mark_killed(slice, actor);
        } else if (actor && flow->nodes.items[edge->to].cause == ETS_CAUSE_USE) {
            slice->entities[ets_number_of(actor)].may_be_used = true;
        }
    }
    for (const ets_instruction *at = script->code; at < script->code + script->code_length; at++) {
        slice->blocks[script->tree.handlers[at->handler].block].removes_itself |=
            at->op == ETS_OP_REMOVE;
    }
    ETS_FOR_LIVE (actor, slice->vm) {
        slice->entities[ets_number_of(actor)].may_vanish |=
            ets_vanishes_in_play(actor) || may_be_removed(slice, actor);
    }
}

/* Whether a time may come when no entity has the name. If so, that is kept in sight. */
static bool may_be_missing(ets_slice *slice, ets_symbol name) {
    const ets_vm *vm = slice->vm;

    ETS_FOR_TARGETED (actor, vm, name) {
        if (!slice->entities[ets_number_of(actor)].may_vanish) {
            return false;
        }
    }
    ETS_FOR_TARGETED (actor, vm, name) {
        ets_keep_existence(slice, actor);
    }
    return true;
}

/* Follows a use from entity to entity, to any that would crash for want of a player. */
static bool may_need_a_player(ets_slice *slice, const ets_instruction *at) {
    bool found = false;
    ets_walk walk = ets_begin_walk(slice->flow, ETS_SOONER_OR_LATER, false);
    ets_walk_from_line(&walk, at->statement);
    for (int node = ets_walk_on(&walk); node != ETS_NONE; node = ets_walk_on(&walk)) {
        const ets_actor *actor = ets_actor_of_node(slice, node);
        if (actor && ets_needs_activator(actor)) {
            ets_keep_life(slice, actor);
            found = true;
        }
    }
    return found;
}

static bool may_fail_to_alert(ets_slice *slice, const ets_instruction *at) {
    const ets_vm *vm = slice->vm;
    ets_symbol name = at->operands[0].integer;
    bool may_fail = may_be_missing(slice, name);
    ETS_FOR_TARGETED (actor, vm, name) {
        bool may_be_killed = slice->entities[ets_number_of(actor)].may_be_killed;
        if (may_be_killed) {
            ets_keep_existence(slice, actor);
        }
        may_fail |= may_be_killed || !ets_is_usable(actor) ||
                    ets_role_of(actor) == ETS_ROLE_SWITCH ||
                    (ets_class_of(actor)->traits & ETS_NEEDS_USER);
    }
    return may_need_a_player(slice, at) || may_fail;
}

static bool may_lack_marker(ets_slice *slice, ets_symbol name) {
    return !slice->vm->names[name].marker && may_be_missing(slice, name);
}

static bool may_fail_to_turn(ets_slice *slice, const ets_instruction *at) {
    const ets_script *script = slice->script;
    int block = script->tree.handlers[at->handler].block;
    ets_symbol name = ets_symbols_find(&script->symbols, script->tree.blocks[block].name);
    bool may_fail = false;
    for (const ets_actor *actor = ets_actor_at(slice->vm, slice->vm->names[name].first_scripted);
         actor && !(at->flags & ETS_MOVE_EASES);
         actor = ets_actor_at(slice->vm, actor->next_scripted)) {
        if (ets_has(actor, ETS_ARRIVES)) {
            ets_keep_life(slice, actor);
            slice->blocks[block].moves_matter = may_fail = true;
        }
    }
    return may_fail;
}

static bool may_fail_with_map(ets_slice *slice, const ets_instruction *at) {
    const ets_vm *vm = slice->vm;
    ets_symbol name = at->operands[0].integer;
    switch (at->op) {
    case ETS_OP_ALERT:
        return may_fail_to_alert(slice, at);
    case ETS_OP_CONSTRUCT: {
        const ets_actor *actor = ets_first_targeted(vm, name);
        return may_be_missing(slice, name) || !actor->trigger || !ets_has(actor, ETS_READY);
    }
    case ETS_OP_NEED_MOVER:
        return may_be_missing(slice, name) ||
               !(ets_class_of(ets_first_targeted(vm, name))->traits & ETS_IS_MOVER);
    case ETS_OP_NEED_ENTITY:
        return may_be_missing(slice, name);
    case ETS_OP_ATTACH:
        return !vm->names[name].first_scripted && may_be_missing(slice, name);
    case ETS_OP_COUNT_DYNAMITE:
        return may_be_missing(slice, at->operands[1].integer);
    case ETS_OP_NEED_BRUSH_MODEL:
        return !(vm->names[name].marks & ETS_IS_BRUSH_MODEL);
    case ETS_OP_SET_AUTOSPAWN: {
        const ets_actor *point = ets_with_message(vm, name);
        if (point && slice->entities[ets_number_of(point)].may_vanish) {
            ets_keep_existence(slice, point);
        }
        return !point || point->count == 0 || slice->entities[ets_number_of(point)].may_vanish;
    }
    case ETS_OP_GO_TO_MARKER:
        return may_lack_marker(slice, name) ||
               (at->operands[2].integer && may_lack_marker(slice, at->operands[2].integer));
    case ETS_OP_TURN:
        return may_fail_to_turn(slice, at);
    case ETS_OP_SET_POSITION:
        return may_lack_marker(slice, name);
    case ETS_OP_FOLLOW_SPLINE:
    case ETS_OP_FOLLOW_PATH:
        return !vm->names[at->operands[1].integer].spline;
    default:
        return ets_has_trait(at, ETS_NEEDS_NAMED | ETS_MAY_STOP);
    }
}

static bool may_fail(ets_slice *slice, const ets_instruction *at) {
    enum { SAFE_SPREAD_MS = 100 };
    if (at->op == ETS_OP_WAIT_RANDOM) {
        return (int64_t)at->operands[1].integer - at->operands[0].integer < SAFE_SPREAD_MS;
    }
    return ets_has_map(slice->vm) ? may_fail_with_map(slice, at)
                                  : ets_has_trait(at, ETS_MAY_STOP) && at->op != ETS_OP_SET_KEYS;
}

/* The slice goes by the names that entities have now, so it is void if play can change those. */
static bool may_rewire(const ets_slice *slice, const ets_instruction *at) {
    if (at->op != ETS_OP_SET_KEYS && !ets_has_trait(at, ETS_DELETES)) {
        return false;
    }
    const ets_definition *keys = &slice->vm->definitions[at->operands[0].integer];
    return (ets_has_trait(at, ETS_DELETES) && ets_has_map(slice->vm)) ||
           ets_field_of(keys, ETS_KEY_SCRIPTNAME) || ets_field_of(keys, ETS_KEY_TARGETNAME) ||
           ets_field_of(keys, ETS_KEY_TARGET) || ets_field_of(keys, ETS_KEY_CLASSNAME) ||
           ets_field_of(keys, ETS_KEY_ALLOWTEAMS);
}

/* `spawn` has had its turn, unless it is still waiting somewhere before the line. */
static bool is_over(const ets_slice *slice, const ets_instruction *at) {
    const ets_vm *vm = slice->vm;
    const ets_handler *handler = &slice->script->tree.handlers[at->handler];
    if (!slice->blocks[handler->block].has_entity ||
        handler->event != &ets_events[ETS_EVENT_SPAWN]) {
        return !slice->blocks[handler->block].has_entity;
    }
    ets_symbol name =
        ets_symbols_find(&vm->symbols, slice->script->tree.blocks[handler->block].name);
    for (const ets_actor *actor = ets_actor_at(vm, vm->names[name].first_scripted); actor;
         actor = ets_actor_at(vm, actor->next_scripted)) {
        if (actor->address != ETS_NONE &&
            slice->script->code[actor->address].handler == at->handler &&
            actor->address <= ets_address_of(slice, at)) {
            return false;
        }
    }
    return true;
}

/* Destroying an objective tests the time limit, which starts timelimit_hit. So that may start
 * itself. */
static void keep_what_time_up_destroys(ets_slice *slice) {
    ets_walk walk = ets_begin_walk(slice->flow, slice->at_once, true);
    ets_walk_to(&walk, ets_clock_node(slice->flow));
    for (int node = ets_walk_on(&walk); node != ETS_NONE; node = ets_walk_on(&walk)) {
        const ets_actor *actor = ets_actor_of_node(slice, node);
        if (actor && ets_role_of(actor) != ETS_ROLE_NONE) {
            ets_keep_life(slice, actor);
        }
    }
}

static bool may_vanish(const ets_slice *slice, ets_ref slot) {
    return slot && (slice->entities[slot - 1].may_vanish || !ets_live_actor_at(slice->vm, slot));
}

/* Play removes the trigger of an explosive, but only a script removes that of a construction. */
static bool may_lose_trigger(const ets_slice *slice, const ets_actor *site) {
    const ets_actor *trigger = ets_live_actor_at(slice->vm, site->trigger);
    const ets_actor *bound = trigger && ets_role_of(trigger) == ETS_ROLE_OBJECTIVE
                                 ? ets_bound_to(slice->vm, trigger)
                                 : NULL;
    return bound && ets_role_of(bound) == ETS_ROLE_CONSTRUCTIBLE ? may_be_removed(slice, trigger)
                                                                 : may_vanish(slice, site->trigger);
}

/* Where it is a play that stops the server, after the script has prepared the way. */
static void keep_fatal_plays(ets_slice *slice, const ets_actor *actor) {
    int entity = ets_number_of(actor);
    ets_role role = ets_role_of(actor);
    if ((role == ETS_ROLE_GUN || ets_is_hold_flag(actor)) && slice->entities[entity].may_be_used) {
        ets_keep_life(slice, actor);
    } else if (role == ETS_ROLE_OBJECT && may_vanish(slice, actor->slot)) {
        ets_slice_keep_entity(slice, entity, ETS_VERB(DROP));
    } else if (role == ETS_ROLE_CONSTRUCTIBLE &&
               (may_lose_trigger(slice, actor) || may_vanish(slice, actor->partner))) {
        ets_keep_life(slice, actor);
        ets_slice_keep_entity(slice, actor->trigger - 1, 0);
    }
}

void ets_keep_fatal_lines(ets_slice *slice) {
    const ets_script *script = slice->script;
    ets_flow *flow = slice->flow;
    ets_cycles cycles = ets_find_cycles(flow, slice->at_once, true);
    if (!cycles.of_node) {
        return;
    }
    find_what_may_vanish(slice);
    keep_what_time_up_destroys(slice);
    for (const ets_instruction *at = script->code; at < script->code + script->code_length; at++) {
        if (at->op == ETS_OP_END || (is_over(slice, at) && !slice->keeps_start_up)) {
            continue;
        }
        slice->keeps_everything |= may_rewire(slice, at) && !slice->keeps_start_up;
        ets_line_facts *line = &slice->lines[ets_address_of(slice, at)];
        line->may_still_run = true;
        if (may_fail(slice, at) || (slice->keeps_start_up && may_rewire(slice, at))) {
            ets_keep_line(slice, at);
            line->has_kept_rest |= at->op == ETS_OP_WAIT_RANDOM; /* it fails only on waking */
        } else if (ets_stays_in_cycle(ets_edges_of_line(flow, at->statement), slice->at_once,
                                      &cycles, at->handler)) {
            ets_keep_line(slice, at);
        }
    }
    ETS_FOR_LIVE (actor, slice->vm) {
        slice->keeps_everything |= ets_has(actor, ETS_RENAMED);
        if (slice->keeps_start_up && slice->entities[ets_number_of(actor)].may_vanish) {
            ets_keep_existence(slice, actor);
        }
        if (ets_has_map(slice->vm)) {
            keep_fatal_plays(slice, actor);
        }
    }
    for (int node = 0; node < flow->nodes.count; node++) {
        const ets_actor *actor = ets_actor_of_node(slice, node);
        if (actor &&
            ets_stays_in_cycle(ets_edges_of_node(flow, node), slice->at_once, &cycles, node)) {
            ets_keep_life(slice, actor);
        }
    }
}
