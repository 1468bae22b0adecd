/* Slots, names, and what can be done to an entity of any class. */
#ifndef VM_ENTITIES_H
#define VM_ENTITIES_H

#include "vm/classes.h"

/* Takes the lowest free slot for a blank entity. NULL if there is none. */
ets_actor *ets_new_actor(ets_vm *vm, ets_ref definition, int class_id);
/* Takes the lowest free slot for something of the game's own that runs no script, and that matters
 * only by lying between others. The slot stays free to a host, and still tells of its last entity.
 * NULL if there is no such slot. */
ets_actor *ets_fill_gap(ets_vm *vm);
void ets_free_actor(ets_vm *vm, ets_actor *actor);
/* Puts another record in an entity's place, with no effect but on the lists of namesakes. */
void ets_replace_actor(ets_vm *vm, const ets_actor *record);
void ets_free_soon(ets_vm *vm, ets_actor *actor);

/* These keep the lists of namesakes, which are in slot order. */
void ets_set_scriptname(ets_vm *vm, ets_actor *actor, ets_symbol name);
void ets_set_block(ets_vm *vm, ets_actor *actor, int block);
void ets_set_targetname(ets_vm *vm, ets_actor *actor, ets_symbol name, bool findable);

static inline ets_actor *ets_first_targeted(const ets_vm *vm, ets_symbol name) {
    ets_note_look(vm, ETS_LOOK_FOR_NAME, name);
    return ets_actor_at(vm, vm->names[name].first_targeted);
}

/* The next of a name after `visited`, which may have been freed or renamed meanwhile. */
ets_actor *ets_next_targeted(const ets_vm *vm, ets_symbol name, const ets_actor *visited);

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument names the loop's variable. */
#define ETS_FOR_TARGETED(actor, vm, name)                        \
    for (ets_actor *actor = ets_first_targeted(vm, name); actor; \
         actor = ets_next_targeted(vm, name, actor))
#define ETS_FOR_LIVE(actor, vm) \
    for (ets_actor *actor = ets_next_live(vm, NULL); actor; actor = ets_next_live(vm, actor))
/* NOLINTEND(bugprone-macro-parentheses) */

/* The first live entity after `visited`, or the very first if that is NULL. */
static inline ets_actor *ets_next_live(const ets_vm *vm, const ets_actor *visited) {
    int entity = ets_number_of(visited) + 1;
    if (!visited) {
        ets_note_look(vm, ETS_LOOK_AT_ALL, 0);
    }
    while (entity < vm->state->actor_count && !ets_has(&vm->actors[entity], ETS_LIVE)) {
        entity++;
    }
    return entity < vm->state->actor_count ? &vm->actors[entity] : NULL;
}

static inline ets_actor *ets_next_scripted(const ets_vm *vm, ets_symbol name,
                                           const ets_actor *visited) {
    if (visited->scriptname == name && ets_has(visited, ETS_LIVE)) {
        return ets_unwatched_actor(vm, visited->next_scripted);
    }
    ets_actor *next = ets_unwatched_actor(vm, vm->names[name].first_scripted);
    while (next && next <= visited) {
        next = ets_unwatched_actor(vm, next->next_scripted);
    }
    return next;
}

/* The next entity that has any script name; the first if `visited` is NULL. */
ets_actor *ets_next_with_script(const ets_vm *vm, const ets_actor *visited);
ets_actor *ets_with_message(const ets_vm *vm, ets_symbol message);

/* The first entity of a targetname. If there is none, the round stops. */
ets_actor *ets_require(ets_vm *vm, ets_symbol name);
void ets_stop_missing(ets_vm *vm, const char *what, ets_symbol name);

/* Stops the round because of what an entity is: `problem` follows its class and name. */
void ets_reject(ets_vm *vm, const char *code, ets_failure failure, const ets_actor *actor,
                const char *problem, ...) ETS_PRINTF(5, 6);

void ets_reject_target(ets_vm *vm, const ets_actor *actor); /* for naming nothing */
void ets_stop_without_slot(ets_vm *vm, const ets_definition *keys);

static inline bool ets_is_present(const ets_actor *actor) {
    return ets_has(actor, ETS_LINKED) && actor->state != ETS_STATE_INVISIBLE;
}

/* Whether players can have to do with it. */
static inline bool ets_is_open(const ets_actor *actor) {
    return ets_has(actor, ETS_LINKED) && actor->state == ETS_STATE_DEFAULT;
}

/* With both flags set, the Axis. */
static inline ets_team ets_team_in_flags(int32_t spawnflags, int32_t axis, int32_t allies) {
    return spawnflags & axis ? ETS_AXIS : spawnflags & allies ? ETS_ALLIES : ETS_NO_TEAM;
}

/* The parameter of an event that says who caused it. ET 2.60 never says. */
static inline ets_symbol ets_team_word(const ets_vm *vm, ets_team team) {
    return team != ETS_NO_TEAM && ets_is_legacy(vm)
               ? ets_by_team(team, ETS_WORD_AXIS, ETS_WORD_ALLIES)
               : ETS_NO_SYMBOL;
}

static inline bool ets_is_usable(const ets_actor *actor) {
    return ets_life_of(actor)->use && !ets_has(actor, ETS_UNUSABLE);
}

static inline ets_user ets_entity_user(const ets_actor *actor) {
    return ETS_FIRST_ENTITY_USER + ets_number_of(actor);
}

static inline ets_user ets_player_user(ets_team team) {
    return team == ETS_NO_TEAM ? ETS_NOBODY : ets_by_team(team, ETS_AXIS_PLAYER, ETS_ALLIED_PLAYER);
}

static inline ets_user ets_player_in(ets_team team, bool disguise) {
    return disguise ? ets_by_team(team, ETS_AXIS_SPY, ETS_ALLIED_SPY) : ets_player_user(team);
}

/* ETS_NO_TEAM unless the user is a player. */
static inline ets_team ets_team_of_user(ets_user user) {
    return user == ETS_AXIS_PLAYER || user == ETS_AXIS_SPY       ? ETS_AXIS
           : user == ETS_ALLIED_PLAYER || user == ETS_ALLIED_SPY ? ETS_ALLIES
                                                                 : ETS_NO_TEAM;
}

/* Whether its `allowteams` key lets the user pass. */
bool ets_allows_user(const ets_vm *vm, const ets_actor *actor, ets_user user);
void ets_use_actor(ets_vm *vm, ets_actor *actor, ets_use use);
void ets_use_targets(ets_vm *vm, ets_actor *actor, ets_user activator);

void ets_set_state(ets_vm *vm, ets_actor *actor, ets_entity_state state);

/* `killer` is the entity whose script asks, or NULL for a target_kill. */
void ets_kill_named(ets_vm *vm, ets_symbol name, ets_user spared, const ets_actor *killer);

/* Sends `trigger NAME` to the script_multiplayer, if the map has one. */
void ets_tell_manager(ets_vm *vm, ets_symbol trigger);

#endif
