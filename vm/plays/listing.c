/* The plays that are possible now. */
#include "vm/guesses.h"
#include "vm/life/brush_hits.h"
#include "vm/life/dynamite.h"
#include "vm/life/items.h"
#include "vm/plays/plays.h"

typedef struct {
    const ets_vm *vm;
    ets_play *plays;
    size_t capacity, count;
} listing;

static void offer(listing *list, ets_play play) {
    if (ets_vm_can_play(list->vm, &play, NULL) && list->count++ < list->capacity) {
        list->plays[list->count - 1] = play;
    }
}

static void offer_hits(listing *list, const ets_actor *actor, ets_play play) {
    const ets_script *script = list->vm->script;
    const ets_block *block = actor->block == ETS_NONE ? NULL : &script->tree.blocks[actor->block];
    bool has_lightest = ets_reports_hits(actor) && actor->target && actor->health > 1;
    if (has_lightest) {
        play.amount = 1;
        offer(list, play);
    }
    for (int i = 0; block && i < block->handler_count; i++) {
        const ets_entry_point *entry = &script->entry_points[block->first_handler + i];
        int64_t amount = entry->parameters ? (int64_t)actor->health - entry->threshold + 1 : 1;
        if (entry->event == &ets_events[ETS_EVENT_PAIN] && amount > has_lightest &&
            amount < actor->health) {
            play.amount = (int32_t)amount;
            offer(list, play);
        }
    }
}

/* A disguise counts at the entity itself, and at any door that the use is passed on to. */
static void offer_uses(listing *list, const ets_actor *actor, ets_play play) {
    const ets_vm *vm = list->vm;
    offer(list, play);
    play.disguised = true;
    if (!ets_allows_user(vm, actor, ets_player_user(play.team)) ||
        (vm->has_doors_for_spies && actor->target)) {
        offer(list, play);
    }
}

static void offer_goals(listing *list, const ets_actor *object, ets_play play) {
    const ets_vm *vm = list->vm;
    if (!ets_find_holder(vm, object, play.team)) {
        return;
    }
    if (ets_has(object, ETS_GUESSED)) {
        play.goal = ets_number_of(ets_live_actor_at(vm, object->partner));
        offer(list, play);
        return;
    }
    for (play.goal = 0; play.goal < vm->state->actor_count; play.goal++) {
        if (ets_role_of(&vm->actors[play.goal]) == ETS_ROLE_GOAL) {
            offer(list, play);
        }
    }
}

static bool activates(const ets_play *play) {
    return play->verb == ETS_ENTER || play->verb == ETS_USE;
}

static int activate_handler(const ets_vm *vm, const ets_actor *actor, ets_team team) {
    ets_message message = {&ets_events[ETS_EVENT_ACTIVATE],
                           ets_by_team(team, ETS_WORD_AXIS, ETS_WORD_ALLIES), 0, 0};
    return ets_select_handler(vm->script, actor->block, &message);
}

bool ets_vm_play_is_likely(const ets_vm *vm, const ets_play *play) {
    const ets_actor *actor = ets_live_actor(vm, play->entity);
    if (!actor || !ets_has(actor, ETS_GUESSED)) {
        return actor != NULL;
    }
    if (activates(play)) {
        return (play->verb == ETS_USE) == (ets_role_of(actor) == ETS_ROLE_SWITCH) &&
               activate_handler(vm, actor, play->team) != ETS_NONE;
    }
    ets_side side = ets_side_of(play->verb);
    return side == ETS_BY_ANYONE || (play->team == actor->team) == (side == ETS_BY_OWNER);
}

/* Of a guessed entity's likely plays, those that no other play stands for. */
static bool is_worth_listing(const ets_vm *vm, const ets_actor *actor, const ets_play *play) {
    if (!ets_vm_play_is_likely(vm, play)) {
        return false;
    }
    if (activates(play)) {
        return play->team == vm->guesses[actor->block].actor ||
               vm->script->entry_points[activate_handler(vm, actor, play->team)].parameters;
    }
    return play->verb != ETS_PLANT || ets_takes_dynamite(vm, actor);
}

static void offer_all(listing *list, const ets_actor *actor, uint32_t verbs) {
    for (verbs &= ETS_VERB_BIT(ETS_VERB_COUNT) - 1; verbs; verbs &= verbs - 1) {
        ets_verb verb = (ets_verb)__builtin_ctz(verbs);
        for (ets_team team = ETS_AXIS; team <= ETS_ALLIES && ets_rule_for(actor, verb); team++) {
            ets_play play = {team, verb, ets_number_of(actor), 0, ETS_NONE};
            if (ets_has(actor, ETS_GUESSED) && !is_worth_listing(list->vm, actor, &play)) {
                continue;
            }
            if (verb == ETS_DAMAGE) {
                offer_hits(list, actor, play);
            } else if (verb == ETS_SECURE) {
                offer_goals(list, actor, play);
            } else if (verb == ETS_USE) {
                offer_uses(list, actor, play);
            } else {
                offer(list, play);
            }
        }
    }
}

size_t ets_vm_plays_on(const ets_vm *vm, int entity, uint32_t verbs, ets_play *plays,
                       size_t capacity) {
    listing list = {vm, plays, capacity, 0};
    const ets_actor *actor = ets_live_actor(vm, entity);
    if (actor) {
        offer_all(&list, actor, verbs);
    }
    return list.count;
}

size_t ets_vm_plays(const ets_vm *vm, ets_play *plays, size_t capacity) {
    listing list = {vm, plays, capacity, 0};
    const ets_actor *end = vm->actors + vm->state->actor_count;
    for (const ets_actor *actor = vm->actors; actor < end; actor++) {
        if (ets_role_of(actor) != ETS_ROLE_NONE && ets_has(actor, ETS_LIVE)) {
            offer_all(&list, actor, UINT32_MAX);
        }
    }
    return list.count;
}
