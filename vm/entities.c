#include "vm/entities.h"

#include "vm/interpreter.h"
#include "vm/life/constructible.h"
#include "vm/life/mover.h"
#include "vm/motion.h"
#include "vm/notices.h"
#include "vm/schedule.h"

#include <stdio.h>

static int first_gap(const ets_vm *vm, int index) {
    while (index < vm->state->actor_count && ets_has(&vm->actors[index], ETS_LIVE | ETS_TAKEN)) {
        index++;
    }
    return index;
}

ets_actor *ets_new_actor(ets_vm *vm, ets_ref definition, int class_id) {
    ets_state *state = vm->state;
    int index = state->free_slots > 0 ? first_gap(vm, vm->taken_below) : state->actor_count;
    vm->taken_below = index;
    if (index == vm->capacity) {
        return NULL;
    }
    state->free_slots -= index < state->actor_count;
    state->actor_count += index == state->actor_count;
    vm->actors[index] = (ets_actor){
        .address = ETS_NONE,
        .block = ETS_NONE,
        .bits = ETS_LIVE | ETS_LINKED,
        .slot = (ets_ref)(index + 1),
        .definition = definition,
        .class_id = (uint8_t)class_id,
        .team = ETS_NO_TEAM,
        .destroyer = ETS_NO_TEAM,
    };
    return &vm->actors[index];
}

ets_actor *ets_fill_gap(ets_vm *vm) {
    int index = vm->state->free_slots > 0 ? first_gap(vm, 0) : vm->state->actor_count;
    if (index == vm->state->actor_count) {
        return NULL;
    }
    ets_mark(&vm->actors[index], ETS_TAKEN, true);
    return &vm->actors[index];
}

/* The name under which an entity is listed, or none. */
static ets_symbol listed_name(const ets_actor *actor, bool scripted) {
    uint32_t unlisted = scripted ? 0 : ETS_UNFINDABLE;
    if ((actor->bits & (ETS_LIVE | unlisted)) != ETS_LIVE) {
        return ETS_NO_SYMBOL;
    }
    return scripted ? actor->scriptname : actor->targetname;
}

static ets_ref *link_of(ets_actor *actor, bool scripted) {
    return scripted ? &actor->next_scripted : &actor->next_targeted;
}

/* Finds the place where an entity stands, or would stand, in its list of namesakes. That is sought
 * along the list and back through the slots at once, so that neither a long list nor a long gap
 * makes it slow. */
static ets_ref *place_in_list(const ets_vm *vm, ets_actor *actor, ets_symbol name, bool scripted) {
    ets_ref *place = scripted ? &vm->names[name].first_scripted : &vm->names[name].first_targeted;
    for (ets_actor *before = actor; *place && *place < actor->slot;) {
        if (listed_name(--before, scripted) == name) {
            return link_of(before, scripted);
        }
        place = link_of(&vm->actors[*place - 1], scripted);
    }
    return place;
}

static void find_only_entity(const ets_vm *vm, ets_symbol name) {
    const ets_actor *first = ets_unwatched_actor(vm, vm->names[name].first_scripted);
    vm->names[name].only =
        first && !first->next_scripted && !ets_has(first, ETS_RENAMED) ? first->slot : 0;
}

static void enlist(const ets_vm *vm, ets_actor *actor, bool scripted, bool listed) {
    ets_symbol name = listed_name(actor, scripted);
    if (name == ETS_NO_SYMBOL) {
        return;
    }
    ets_ref *place = place_in_list(vm, actor, name, scripted);
    ets_ref *next = link_of(actor, scripted);
    ets_ref following = listed ? *place : *next;
    *place = listed ? actor->slot : following;
    *next = listed ? following : 0;
    if (scripted) {
        find_only_entity(vm, name);
    }
}

void ets_set_block(ets_vm *vm, ets_actor *actor, int block) {
    actor->block = block;
    ets_mark(actor, ETS_RENAMED, block != ets_block_named(vm->script, actor->scriptname));
    find_only_entity(vm, actor->scriptname);
}

void ets_set_scriptname(ets_vm *vm, ets_actor *actor, ets_symbol name) {
    /* The triggers that are under way may have another target now. */
    ets_spend_on_frames(vm);
    for (ets_frame *frame = vm->frames; frame < vm->top; frame++) {
        frame->standing &= ~ETS_PLAIN;
    }
    enlist(vm, actor, true, false);
    actor->scriptname = name;
    enlist(vm, actor, true, true);
    ets_set_block(vm, actor, actor->block);
}

void ets_set_targetname(ets_vm *vm, ets_actor *actor, ets_symbol name, bool findable) {
    enlist(vm, actor, false, false);
    actor->targetname = name;
    ets_mark(actor, ETS_UNFINDABLE, !findable);
    enlist(vm, actor, false, true);
}

static void hide(ets_vm *vm, ets_actor *actor) {
    if (ets_life_of(actor)->hide) {
        ets_life_of(actor)->hide(vm, actor);
    }
}

/* A free slot keeps only what says who was in it. */
void ets_free_actor(ets_vm *vm, ets_actor *actor) {
    if (!ets_has(actor, ETS_LIVE)) {
        return;
    }
    ets_discard_handlers(vm, actor, ETS_NONE);
    ets_notify_at(vm, ETS_NOTICE_REMOVED, actor, NULL);
    hide(vm, actor);
    enlist(vm, actor, true, false);
    enlist(vm, actor, false, false);
    vm->order_is_stale = vm->order_is_stale || actor->parent;
    *actor = (ets_actor){
        .address = ETS_NONE,
        .block = actor->block,
        .bits = actor->bits & (ETS_DESTROYED | ETS_GUESSED),
        .classname = actor->classname,
        .scriptname = actor->scriptname,
        .targetname = actor->targetname,
        .target = actor->target,
        .message = actor->message,
        .slot = actor->slot,
        .definition = actor->definition,
        .trigger = actor->trigger,
        .class_id = actor->class_id,
        .team = actor->team,
        .destroyer = ETS_NO_TEAM,
    };
    vm->state->free_slots++;
    vm->taken_below = actor->slot <= vm->taken_below ? actor->slot - 1 : vm->taken_below;
    ets_reschedule(vm, actor);
}

void ets_replace_actor(ets_vm *vm, const ets_actor *record) {
    ets_actor *actor = &vm->actors[record->slot - 1];
    enlist(vm, actor, true, false);
    enlist(vm, actor, false, false);
    vm->state->free_slots += ets_has(actor, ETS_LIVE) - ets_has(record, ETS_LIVE);
    *actor = *record;
    enlist(vm, actor, true, true);
    enlist(vm, actor, false, true);
}

void ets_free_soon(ets_vm *vm, ets_actor *actor) {
    ets_set_timer(vm, actor, ETS_JOB_FREE, ETS_TICK_MS);
}

ets_actor *ets_next_targeted(const ets_vm *vm, ets_symbol name, const ets_actor *visited) {
    if (visited->targetname == name && (visited->bits & (ETS_LIVE | ETS_UNFINDABLE)) == ETS_LIVE) {
        return ets_actor_at(vm, visited->next_targeted);
    }
    ets_actor *next = ets_first_targeted(vm, name);
    while (next && next <= visited) {
        next = ets_actor_at(vm, next->next_targeted);
    }
    return next;
}

ets_actor *ets_next_with_script(const ets_vm *vm, const ets_actor *visited) {
    for (int entity = ets_number_of(visited) + 1; entity < vm->state->actor_count; entity++) {
        if (vm->actors[entity].scriptname && ets_has(&vm->actors[entity], ETS_LIVE)) {
            return &vm->actors[entity];
        }
    }
    return NULL;
}

ets_actor *ets_with_message(const ets_vm *vm, ets_symbol message) {
    for (int entity = 0; entity < vm->state->actor_count; entity++) {
        if (vm->actors[entity].message == message && ets_live_actor(vm, entity)) {
            return &vm->actors[entity];
        }
    }
    return NULL;
}

void ets_stop_missing(ets_vm *vm, const char *what, ets_symbol name) {
    ets_stop(vm, "missing-entity", ETS_STOPS, NULL, "there is no %s '%.80s'%s", what,
             ets_spelling(vm, name), vm->state->loading ? " yet, while the map is loading" : "");
}

ets_actor *ets_require(ets_vm *vm, ets_symbol name) {
    ets_actor *actor = ets_first_targeted(vm, name);
    if (!actor) {
        ets_stop_missing(vm, "entity with the targetname", name);
    }
    return actor;
}

void ets_reject(ets_vm *vm, const char *code, ets_failure failure, const ets_actor *actor,
                const char *problem, ...) {
    char text[sizeof vm->fault_problem / 2];
    va_list arguments;
    va_start(arguments, problem);
    vsnprintf(text, sizeof text, problem, arguments);
    va_end(arguments);
    ets_symbol name = actor->targetname ? actor->targetname : actor->scriptname;
    const char *quote = name ? "'" : "";
    ets_stop(vm, code, failure, ets_keys_of(vm, actor), "%s %.40s%s%s%.80s%s %s",
             name ? "the" : "a",
             actor->classname ? ets_spelling(vm, actor->classname) : ets_class_of(actor)->name,
             name ? " " : "", quote, ets_spelling(vm, name), quote, text);
}

void ets_reject_target(ets_vm *vm, const ets_actor *actor) {
    ets_reject(vm, "bad-map-entity", ETS_STOPS, actor,
               "targets '%.80s', but no entity has that targetname",
               ets_spelling(vm, actor->target));
}

void ets_stop_without_slot(ets_vm *vm, const ets_definition *keys) {
    ets_stop(vm, "table-full", ETS_NO_LOAD, keys, "there are too many entities: the limit is %d",
             ETS_GAME_SLOTS);
}

bool ets_allows_user(const ets_vm *vm, const ets_actor *actor, ets_user user) {
    const ets_field *written =
        actor->last_set ? ets_field_of(ets_definition_at(vm, actor->last_set), ETS_KEY_ALLOWTEAMS)
                        : NULL;
    unsigned allowed =
        written ? (unsigned)written->value.integer : ets_keys_of(vm, actor)->allowed_teams;
    ets_team team = ets_team_of_user(user);
    if (team == ETS_NO_TEAM || !allowed || (allowed & (unsigned)ETS_ALLOWS_AXIS << team)) {
        return true;
    }
    return user == ets_player_in(team, true) && (allowed & ETS_ALLOWS_DISGUISED) &&
           (allowed & (unsigned)ETS_ALLOWS_AXIS << ets_enemy_of(team));
}

void ets_use_actor(ets_vm *vm, ets_actor *actor, ets_use use) {
    if (use.activator == ETS_NOBODY && ets_needs_activator(actor)) {
        ets_reject(vm, "needs-activator", ETS_CRASHES, actor,
                   "acts on a player, but no player has used it");
    }
    if (ets_allows_user(vm, actor, use.activator) && ets_enter(vm)) {
        ets_notify_at(vm, ETS_NOTICE_SET_OFF, actor, NULL);
        ets_life_of(actor)->use(vm, actor, use);
        ets_leave(vm);
    }
}

void ets_use_targets(ets_vm *vm, ets_actor *actor, ets_user activator) {
    ets_symbol name = actor->target;
    for (ets_actor *target = ets_first_targeted(vm, name);
         target && ets_has(actor, ETS_LIVE) && ets_spend(vm, 1);
         target = ets_next_targeted(vm, name, target)) {
        if (target != actor && ets_is_usable(target)) {
            ets_use_actor(vm, target, (ets_use){ets_entity_user(actor), activator});
        }
    }
}

void ets_set_state(ets_vm *vm, ets_actor *actor, ets_entity_state state) {
    ets_entity_state previous = actor->state;
    if (previous == state || !ets_has(actor, ETS_LIVE)) {
        return;
    }
    actor->state = (uint8_t)state;
    ets_mark(actor, ETS_LINKED, state != ETS_STATE_INVISIBLE);
    if (actor->job != ETS_JOB_NONE || ets_is_in_motion(actor)) {
        ets_reschedule(vm, actor);
    }
    if (state != ETS_STATE_DEFAULT) {
        hide(vm, actor);
    }
    if (ets_wants(vm, ETS_NOTICE_STATE)) {
        ets_notice notice = ets_notice_at(vm, ETS_NOTICE_STATE, actor, ets_current_instruction(vm));
        notice.value = state;
        notice.previous = previous;
        ets_notify(vm, &notice);
    }
}

void ets_kill_named(ets_vm *vm, ets_symbol name, ets_user spared, const ets_actor *killer) {
    uint32_t reads = vm->argument_reads;
    ets_team team = killer ? (ets_team)killer->destroyer : ETS_NO_TEAM;
    for (ets_actor *victim = ets_first_targeted(vm, name); victim && ets_spend(vm, 1);
         victim = ets_next_targeted(vm, name, victim)) {
        if (ets_entity_user(victim) == spared) {
            continue;
        }
        ets_clear_timer(vm, victim);
        if (ets_role_of(victim) == ETS_ROLE_MOVER && ets_mover_can_die(victim)) {
            ets_kill_mover(vm, victim, team);
        } else if (ets_role_of(victim) == ETS_ROLE_CONSTRUCTIBLE && ets_has(victim, ETS_READY)) {
            ets_kill_constructible(vm, victim, team);
        } else {
            ets_mark(victim, ETS_LINKED, false);
            ets_mark(victim, ETS_UNUSABLE, true);
            ets_free_soon(vm, victim);
        }
        /* The action keeps the name in a buffer that any other action's arguments overwrite. */
        if (killer && vm->argument_reads != reads) {
            return;
        }
    }
}

void ets_tell_manager(ets_vm *vm, ets_symbol trigger) {
    ets_actor *manager = ets_actor_at(vm, vm->state->manager);
    ets_send(vm, manager, ETS_EVENT_TRIGGER, trigger);
}
