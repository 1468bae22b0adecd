/* misc_mg42. It turns into a tripod and a gun, which get its names but not its script. Players hit
 * the tripod, but the two share their fate, so the gun keeps the health here. */
#include "vm/interpreter.h"
#include "vm/life/damage.h"
#include "vm/life/items.h"
#include "vm/notices.h"
#include "vm/plays/plays.h"
#include "vm/schedule.h"

enum { NO_TRIPOD = 2, FULL_HEALTH = 350, GUN_TICK_MS = 50 };

static void set_up(ets_vm *vm, ets_actor *actor, const ets_definition *keys) {
    (void)keys;
    ets_set_timer(vm, actor, ETS_JOB_SET_UP, ETS_TICK_MS);
}

static void add_part(ets_vm *vm, const ets_actor *whole, int class_id) {
    ets_actor *part = ets_new_actor(vm, whole->definition, class_id);
    if (!part) {
        ets_stop_without_slot(vm, ets_keys_of(vm, whole));
        return;
    }
    part->target = whole->target;
    ets_set_targetname(vm, part, whole->targetname, true);
    if (class_id == ETS_CLASS_MG42_GUN) {
        part->classname = whole->classname;
        part->health = whole->health != 0 ? whole->health : FULL_HEALTH;
        ets_mark(part, ETS_DAMAGEABLE, true);
    }
}

static void replace_by_parts(ets_vm *vm, ets_actor *actor) {
    if (!(actor->spawnflags & NO_TRIPOD)) {
        add_part(vm, actor, ETS_CLASS_MG42_TRIPOD);
    }
    add_part(vm, actor, ETS_CLASS_MG42_GUN);
    ets_free_actor(vm, actor);
}

/* The parts have the whole's definition, which is all that the flow graph goes by. */
static const ets_reaction mounting_uses_targets[] = {{ETS_VERB(MOUNT), ETS_USES_TARGETS}, {0}};

const ets_life_cycle ets_mg42_life = {
    .set_up = set_up, .finish_set_up = replace_by_parts, .reactions = mounting_uses_targets};

static bool is_manned(const ets_vm *vm, const ets_actor *gun) {
    return ets_find_holder(vm, gun, ETS_NO_TEAM) != NULL;
}

/* The gun notices that its gunner has left only at its next tick. */
static void release_gunner(ets_vm *vm, ets_actor *gun) {
    if (!is_manned(vm, gun)) {
        return;
    }
    ets_remove_holder(vm, ets_find_holder(vm, gun, ETS_NO_TEAM));
    if (gun->job == ETS_JOB_NONE) {
        int32_t first_tick = ets_frame_at_or_after(vm, ETS_FIRST_PLAY_MS + GUN_TICK_MS);
        ets_set_timer(vm, gun, ETS_JOB_THINK, ets_time_to_tick(vm, first_tick, GUN_TICK_MS, 1));
    }
}

static void use(ets_vm *vm, ets_actor *gun, ets_use how) {
    (void)how;
    if (is_manned(vm, gun)) {
        ets_reject(vm, "gun-in-use", ETS_CRASHES, gun, "is used while a player is on it");
    }
}

static void restore(ets_actor *gun) {
    gun->health = FULL_HEALTH;
    ets_mark(gun, ETS_DESTROYED, false);
    ets_mark(gun, ETS_DAMAGEABLE, true);
}

ets_outcome ets_do_repair_gun(const ets_act *act) {
    ets_symbol name = ets_has_map(act->vm) ? ets_integer_operand(act, 0) : ETS_NO_SYMBOL;
    ETS_FOR_TARGETED (gun, act->vm, name) {
        if (ets_spend(act->vm, 1) && ets_role_of(gun) == ETS_ROLE_GUN &&
            ets_has(gun, ETS_DESTROYED)) {
            restore(gun);
        }
    }
    return ETS_DONE;
}

static ets_refusal unless_working(const ets_actor *gun) {
    return ets_is_open(gun) ? ets_unless(!ets_has(gun, ETS_DESTROYED), gun, "is broken")
                            : ets_unless_open(gun);
}

static ets_refusal to_hit(const ets_attempt *attempt) {
    const ets_actor *gun = attempt->actor;
    ets_refusal refusal = unless_working(gun);
    return refusal.reason ? refusal
                          : ets_unless(ets_has(gun, ETS_DAMAGEABLE), gun, "cannot be damaged now");
}

static void hit(ets_vm *vm, ets_actor *gun, const ets_play *play) {
    if (ets_lose_health(gun, ETS_BULLET, play->team, ets_damage_of(gun, play))) {
        ets_mark(gun, ETS_DESTROYED, true);
        release_gunner(vm, gun);
    }
}

static ets_refusal to_repair(const ets_attempt *attempt) {
    const ets_actor *gun = attempt->actor;
    return ets_is_open(gun) ? ets_unless(ets_has(gun, ETS_DESTROYED), gun, "is not broken")
                            : ets_unless_open(gun);
}

static void repair(ets_vm *vm, ets_actor *gun, const ets_play *play) {
    (void)vm;
    (void)play;
    restore(gun);
}

static ets_refusal to_mount(const ets_attempt *attempt) {
    const ets_actor *gun = attempt->actor;
    ets_refusal refusal = unless_working(gun);
    if (refusal.reason || is_manned(attempt->vm, gun)) {
        return refusal.reason ? refusal : ets_refuse(gun, "has a player on it already");
    }
    return gun->job == ETS_JOB_THINK ? ets_refuse(gun, "was left only a moment ago")
                                     : ets_unless_player_is_free(attempt);
}

static void mount(ets_vm *vm, ets_actor *gun, const ets_play *play) {
    ets_add_holder(vm, (ets_holder){gun->slot, (int8_t)play->team, true});
    ets_use_targets(vm, gun, ets_player_user(play->team));
}

static ets_refusal to_unmount(const ets_attempt *attempt) {
    return ets_unless(ets_find_holder(attempt->vm, attempt->actor, attempt->team), attempt->actor,
                      "has no player of this team on it");
}

static void unmount(ets_vm *vm, ets_actor *gun, const ets_play *play) {
    (void)play;
    release_gunner(vm, gun);
}

static const ets_play_rule hitting = {NULL, to_hit, hit, true};
static const ets_play_rule repairing = {NULL, to_repair, repair, true};
static const ets_play_rule mounting = {NULL, to_mount, mount, true};
static const ets_play_rule unmounting = {NULL, to_unmount, unmount, true};

/* clang-format off */
const ets_life_cycle ets_gun_life = {
    ETS_ROLE_GUN, .use = use, .hide = release_gunner,
    .plays = {[ETS_DESTROY] = &hitting, [ETS_DAMAGE] = &hitting, [ETS_REPAIR] = &repairing,
              [ETS_MOUNT] = &mounting, [ETS_UNMOUNT] = &unmounting},
    .reactions = mounting_uses_targets,
};
/* clang-format on */
