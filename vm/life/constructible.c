#include "vm/life/constructible.h"

#include "vm/interpreter.h"
#include "vm/life/damage.h"
#include "vm/life/dynamite.h"
#include "vm/life/icon.h"
#include "vm/life/objective.h"
#include "vm/notices.h"
#include "vm/plays/plays.h"
#include "vm/round.h"
#include "vm/schedule.h"

#include <string.h>

enum {
    BUILT_BY_AXIS = 4,
    BUILT_BY_ALLIES = 8,
    MAX_NAMED_STAGES = 3,
    STROKE_MS = 102, /* of the duration that one stroke does */
    PAUSE_MS = 500,
    DECAY_MS = 30000,
    HEALTH_ONCE_DESTROYED = 4,
};

static void set_up(ets_vm *vm, ets_actor *actor, const ets_definition *keys) {
    actor->team = (int8_t)ets_team_in_flags(actor->spawnflags, BUILT_BY_AXIS, BUILT_BY_ALLIES);
    if (actor->team == ETS_NO_TEAM) {
        ets_reject(vm, "bad-map-entity", ETS_NO_LOAD, actor,
                   "needs spawnflag 4 or 8, to say who builds it");
    }
    ets_read_strength(actor, keys);
    actor->stage_count = 1;
    ets_mark(actor, ETS_LINKED, false);
    ets_mark(actor, ETS_UNUSABLE, true);
    ets_set_timer(vm, actor, ETS_JOB_SET_UP, 2 * ETS_TICK_MS);
}

/* Counts the names in a list such as "a;b;" that an entity has. */
static int count_stages(ets_vm *vm, const ets_actor *actor, const char *list) {
    int count = 0;
    for (const char *end = NULL; list && count < MAX_NAMED_STAGES && (end = strchr(list, ';'));
         list = end + 1) {
        char name[128] = "";
        size_t length = (size_t)(end - list);
        memcpy(name, list, length < sizeof name ? length : 0);
        ets_symbol symbol = ets_symbols_find(&vm->symbols, name);
        const ets_actor *model = symbol == ETS_NONE ? NULL : ets_first_targeted(vm, symbol);
        if (model && model->class_id != ETS_CLASS_BRUSH_MODEL) {
            ets_reject(vm, "bad-map-entity", ETS_STOPS, actor,
                       "has a stage '%.60s' that is not a func_brushmodel", name);
        }
        count += model != NULL;
    }
    return count;
}

static bool ends_its_list(const char *list) {
    const char *last = strrchr(list, ';');
    list = last ? last + 1 : list;
    return !list[strspn(list, " ")];
}

static void finish_set_up(ets_vm *vm, ets_actor *actor) {
    const ets_definition *keys = ets_keys_of(vm, actor);
    const char *model = ets_text_of(keys, ETS_KEY_MODEL);
    const char *falling = ets_text_of(keys, ETS_KEY_DESSTAGES);
    const char *rising = ets_text_of(keys, ETS_KEY_CONSTAGES);
    int named = count_stages(vm, actor, rising);
    const ets_actor *trigger = ets_next_trigger_for(vm, actor, NULL);
    int kind = actor->spawnflags & (ETS_STARTS_BUILT | ETS_IS_INDESTRUCTIBLE);
    if (!model || *model != '*') {
        ets_reject(vm, "bad-map-entity", ETS_STOPS, actor,
                   "must be a brush, with a 'model' such as *12");
    } else if (rising && falling && count_stages(vm, actor, falling) != named) {
        const char *cut = !ends_its_list(rising)    ? "constages"
                          : !ends_its_list(falling) ? "desstages"
                                                    : NULL;
        ets_reject(vm, "bad-map-entity", ETS_STOPS, actor,
                   cut ? "needs as many desstages as constages, and its %s lack the last ';'"
                       : "needs as many desstages as constages",
                   cut);
    } else if (kind == ETS_STARTS_BUILT && trigger) {
        actor->trigger = trigger->slot;
        ets_add_icon(vm, trigger, actor);
    } else if (kind == ETS_STARTS_BUILT) {
        ets_reject(vm, "bad-map-entity", ETS_STOPS, actor,
                   "starts built, but no trigger_objective_info targets it");
    }
    actor->stage_count = (uint8_t)(named + 1);
    ets_mark(actor, ETS_HAS_DESSTAGES, falling != NULL);
    ets_mark(actor, ETS_READY, true);
    ets_mark(actor, ETS_UNUSABLE, false);
    if (kind & ETS_STARTS_BUILT) {
        actor->stage = actor->stage_count;
        ets_mark(actor, ETS_SHOWN | ETS_LINKED, true);
        ets_mark(actor, ETS_DAMAGEABLE, kind == ETS_STARTS_BUILT);
    }
}

/* A finished construction that falls has its trigger bind again. */
static void fall_to(ets_vm *vm, ets_actor *actor, int stage) {
    bool rebinds = ets_is_finished(actor) && actor->trigger && !ets_has(actor, ETS_GUESSED);
    ets_actor *trigger = ets_live_actor_at(vm, actor->trigger);
    actor->stage = (uint8_t)stage;
    if (rebinds && trigger && ets_role_of(trigger) == ETS_ROLE_OBJECTIVE) {
        ets_bind_trigger(vm, trigger);
    } else if (rebinds) {
        ets_reject(
            vm, "removed-too-soon", ETS_STOPS, actor,
            "falls after its trigger_objective_info has been removed: hide that with setstate");
    }
}

/* The game has one switch for showing it and for tearing it down. A script that throws that switch
 * when it is not built leaves it out of step. */
static void toggle(ets_vm *vm, ets_actor *actor) {
    bool shows = !ets_has(actor, ETS_SHOWN);
    ets_mark(actor, ETS_SHOWN | ETS_LINKED, shows && ets_has(actor, ETS_LIVE));
    if (!shows) {
        fall_to(vm, actor, 0);
        ets_mark(actor, ETS_BUILDING | ETS_DAMAGEABLE, false);
        ets_review_icons(vm, actor);
    }
}

static void use(ets_vm *vm, ets_actor *actor, ets_use how) {
    (void)how;
    toggle(vm, actor);
}

static void send_for_stage(ets_vm *vm, ets_actor *actor, ets_event_id event) {
    static const ets_symbol words[MAX_NAMED_STAGES] = {ETS_WORD_STAGE1, ETS_WORD_STAGE2,
                                                       ETS_WORD_STAGE3};
    if (actor->stage > 0) {
        bool is_named = actor->stage != actor->stage_count && actor->stage <= MAX_NAMED_STAGES;
        ets_send(vm, actor, event, is_named ? words[actor->stage - 1] : ETS_WORD_FINAL);
    }
}

static void decay(ets_vm *vm, ets_actor *actor) {
    if (!ets_has(actor, ETS_BUILDING)) {
        return;
    }
    ets_notify_happening(vm, ETS_HAPPENING_DECAY, actor, actor->team);
    send_for_stage(vm, actor, ETS_EVENT_DECAYED);
    actor->stage = (uint8_t)(actor->stage - (actor->stage > 0));
    ets_mark(actor, ETS_BUILDING, false);
    ets_send(vm, actor, ETS_EVENT_FAILED, ETS_NO_SYMBOL);
    ets_set_state(vm, actor, ETS_STATE_DEFAULT);
    if (actor->stage == 0) {
        toggle(vm, actor);
    }
    actor->ready_at = ets_later(vm->state->now, PAUSE_MS);
    ets_clear_timer(vm, actor);
}

/* The game looks at unfinished work a tick after each look, so its looks drift with the frames. */
static void time_decay(ets_vm *vm, ets_actor *actor, int32_t first_look, int32_t left_ms) {
    ets_set_timer(vm, actor, ETS_JOB_THINK, ets_time_to_tick(vm, first_look, ETS_TICK_MS, left_ms));
}

/* A look that is due in the first paused frame still happens, and the later ones count from it. */
void ets_pause_site(ets_vm *vm, ets_actor *actor) {
    int32_t now = vm->state->now;
    int32_t left_ms = actor->ready_at - PAUSE_MS - vm->state->pause.began + DECAY_MS;
    if (actor->job == ETS_JOB_THINK && ets_has(actor, ETS_BUILDING) &&
        (actor->timer_at - now) % ets_whole_frames(vm, ETS_TICK_MS) == 0) {
        time_decay(vm, actor, ets_later(now, ets_whole_frames(vm, ETS_TICK_MS)), left_ms);
        actor->timer_at -= now - vm->state->pause.began; /* this frame's hold is still to come */
    }
}

void ets_unpause_site(ets_vm *vm, ets_actor *actor) {
    int32_t began = vm->state->pause.began;
    if (actor->ready_at > began || ets_has(actor, ETS_BUILDING)) {
        actor->ready_at = ets_later(actor->ready_at, vm->state->now - began);
    }
}

static void complete(ets_vm *vm, ets_actor *actor, int32_t health) {
    bool can_fall = !(actor->spawnflags & ETS_IS_INDESTRUCTIBLE);
    ets_mark(actor, ETS_BUILDING, false);
    ets_set_state(vm, actor, ETS_STATE_DEFAULT);
    ets_mark(actor, ETS_LINKED | (can_fall ? ETS_DAMAGEABLE : 0), true);
    actor->health = can_fall ? health : actor->health;
    ets_clear_timer(vm, actor);
    send_for_stage(vm, actor, ETS_EVENT_BUILT);
    ets_actor *trigger = ets_live_actor_at(vm, actor->trigger);
    if (trigger) {
        ets_review_icons(vm, trigger);
    }
    if (trigger && can_fall && actor->weapon_class > 0 && actor->stage == 1) {
        ets_add_icon(vm, trigger, actor);
    }
}

/* All of an engineer's strokes on a stage but the first. */
static void finish_stage(ets_vm *vm, ets_actor *actor) {
    if (actor->work_ms > 2 * STROKE_MS) {
        actor->ready_at = ets_later(vm->state->now, PAUSE_MS);
    }
    ets_check_round(vm);
    if (!ets_has(actor, ETS_BUILDING)) {
        return;
    }
    complete(vm, actor, ets_has(actor, ETS_DESTROYED) ? HEALTH_ONCE_DESTROYED : 0);
    /* Without a map the script's own `alertentity` cannot bring a repaired vehicle back. */
    ets_actor *vehicle = ets_has(actor, ETS_GUESSED) ? ets_live_actor_at(vm, actor->partner) : NULL;
    if (vehicle && ets_role_of(vehicle) == ETS_ROLE_MOVER) {
        ets_use_actor(vm, vehicle, (ets_use){ETS_NOBODY, ETS_NOBODY});
    }
}

static void start_stage(ets_vm *vm, ets_actor *actor) {
    actor->stage++;
    ets_mark(actor, ETS_BUILDING, true);
    ets_set_state(vm, actor, ETS_STATE_UNDER_CONSTRUCTION);
    send_for_stage(vm, actor, ETS_EVENT_BUILDSTART);
    /* The stroke goes on, whatever the handler did. */
    bool is_staged = actor->stage_count > 1;
    if (!is_staged || actor->stage == 1) {
        ets_mark(actor, ETS_BUILDING, ets_has(actor, ETS_LIVE));
        toggle(vm, actor);
    }
    actor->stage = is_staged ? actor->stage : actor->stage_count;
    ets_mark(actor, ETS_BUILDING, ets_has(actor, ETS_LIVE));
    time_decay(vm, actor, ets_frame_at_or_after(vm, ets_later(vm->state->now, ETS_TICK_MS)),
               DECAY_MS);
    if (actor->work_ms <= STROKE_MS) {
        finish_stage(vm, actor);
    } else {
        actor->ready_at = ets_later(vm->state->now, PAUSE_MS);
        ets_check_round(vm);
    }
}

static void lose_a_step(ets_vm *vm, ets_actor *actor, bool earns_points) {
    bool keeps_a_stage = ets_has(actor, ETS_HAS_DESSTAGES) && actor->stage > 1;
    if (keeps_a_stage) {
        send_for_stage(vm, actor, ETS_EVENT_DESTROYED);
    } else if (ets_has(actor, ETS_HAS_DESSTAGES)) {
        ets_send(vm, actor, ETS_EVENT_DEATH, ETS_NO_SYMBOL);
    }
    if (earns_points) {
        ets_check_round(vm);
    }
    if (keeps_a_stage) {
        fall_to(vm, actor, actor->stage - (actor->stage > 0));
    } else {
        toggle(vm, actor);
    }
}

void ets_destroy_constructible(ets_vm *vm, ets_actor *actor) {
    ets_mark(actor, ETS_DESTROYED, true);
    lose_a_step(vm, actor, true);
    if (!ets_has(actor, ETS_HAS_DESSTAGES)) {
        ets_send(vm, actor, ETS_EVENT_DEATH, ETS_NO_SYMBOL);
    }
}

void ets_kill_constructible(ets_vm *vm, ets_actor *actor, ets_team team) {
    lose_a_step(vm, actor, actor->weapon_class == 0 || team != ETS_NO_TEAM);
}

void ets_construct(ets_vm *vm, ets_actor *actor) {
    if (ets_role_of(actor) != ETS_ROLE_CONSTRUCTIBLE) {
        ets_reject(vm, "wrong-class", ETS_STOPS, actor, "is not a func_constructible");
    } else if (!ets_has(actor, ETS_READY)) {
        ets_reject(vm, "wrong-class", ETS_STOPS, actor,
                   "is not set up until 200 ms after the load");
    } else {
        actor->stage = actor->stage_count == 1 ? 1 : actor->stage;
        complete(vm, actor, actor->full_health);
        if (!actor->trigger) {
            ets_reject(vm, "wrong-class", ETS_CRASHES, actor,
                       "has no trigger_objective_info, or not yet (they are joined 300 ms after "
                       "the load)");
        }
    }
}

static ets_refusal unless_site_is_free(const ets_attempt *attempt) {
    const ets_vm *vm = attempt->vm;
    const ets_actor *actor = attempt->actor;
    const ets_actor *trigger = ets_trigger_for(vm, actor);
    const ets_actor *other = ets_live_actor_at(vm, actor->partner);
    const ets_actor *bound = ets_bound_to(vm, trigger);
    if (!bound || (bound->slot != actor->slot && bound != other)) {
        return ets_refuse(trigger, "belongs to another entity of the same name");
    }
    if (!ets_has(trigger, ETS_READY)) {
        return ets_refuse(actor, "was hidden while the game joined it to its trigger, 300 ms after "
                                 "the load, so nobody can ever build it");
    }
    return ets_unless(!other || ets_role_of(other) != ETS_ROLE_CONSTRUCTIBLE || other->stage == 0,
                      actor, "cannot be built while the other team has built its own there");
}

static ets_refusal to_build(const ets_attempt *attempt) {
    const ets_actor *actor = attempt->actor;
    bool is_under_way = ets_has(actor, ETS_BUILDING);
    if (actor->stage == actor->stage_count && !is_under_way) {
        return ets_refuse(actor, "is built already");
    }
    if (is_under_way && attempt->verb == ETS_START) {
        return ets_refuse(actor, "has been started already");
    }
    if (!ets_has(actor, ETS_READY)) { /* hidden before its set-up, which is still to run */
        return (ets_refusal){"was hidden before the game had set it up", ets_number_of(actor),
                             true};
    }
    ets_refusal refusal = ets_unless_trigger_is_open(attempt);
    refusal = refusal.reason ? refusal : unless_site_is_free(attempt);
    if (refusal.reason) {
        return refusal;
    }
    if (!is_under_way && attempt->vm->state->now < actor->ready_at) {
        return ets_refuse(actor, "needs a pause of 500 ms after the last work on it");
    }
    return ets_unless(actor->work_ms <= 0 ||
                          actor->build_charge * ETS_TICK_MS <= (float)actor->work_ms,
                      actor, "needs more than a full charge bar for one step of work");
}

static void build(ets_vm *vm, ets_actor *actor, const ets_play *play) {
    if (ets_has(ets_trigger_for(vm, actor), ETS_HAD_PAIR) && !actor->partner) {
        ets_reject(vm, "removed-too-soon", ETS_CRASHES, actor,
                   "is built again after the other half of its command post has been removed");
        return;
    }
    if (!ets_has(actor, ETS_BUILDING)) {
        start_stage(vm, actor);
    }
    if (play->verb == ETS_BUILD && ets_has(actor, ETS_BUILDING) && ets_trigger_for(vm, actor)) {
        finish_stage(vm, actor);
    }
}

static const ets_play_rule building = {ets_against_enemy, to_build, build};

#define WORK (ETS_VERB(START) | ETS_VERB(BUILD))

/* clang-format off */
const ets_life_cycle ets_constructible_life = {
    ETS_ROLE_CONSTRUCTIBLE, set_up, finish_set_up, decay, use, .hide = ets_review_icons,
    .plays = {ETS_DEMOLITION_PLAYS, [ETS_START] = &building, [ETS_BUILD] = &building},
    .reactions = ETS_REACTIONS(
        {WORK, ETS_GETS(BUILDSTART)},
        {WORK | ETS_ON(CONSTRUCT), ETS_GETS(BUILT)},
        {WORK, ETS_PASSES(ITS_GUESSED_PARTNER, USE)},
        {WORK, ETS_SETS(TIMER)},
        {ETS_ON(TIMER), ETS_GETS(DECAYED)},
        {ETS_ON(TIMER), ETS_GETS(FAILED)},
        {ETS_HITS | ETS_ON(KILL), ETS_GETS(DEATH)},
        {ETS_HITS | ETS_ON(KILL), ETS_GETS(DESTROYED)},
        {ETS_HITS, ETS_GETS(PAIN)},
        {ETS_VERB(PLANT), ETS_GETS(DYNAMITED)},
        {ETS_VERB(PLANT), ETS_SETS(FUSE)},
        {ETS_VERB(DEFUSE), ETS_GETS(DEFUSED)},
        {WORK | ETS_HITS | ETS_ON(KILL) | ETS_VERB(DEFUSE), ETS_TESTS_CLOCK}),
};
/* clang-format on */
