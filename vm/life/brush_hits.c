#include "vm/life/brush_hits.h"

#include "vm/format/numbers.h"
#include "vm/interpreter.h"
#include "vm/plays/plays.h"
#include "vm/travel.h"

enum { ONLY_EXPLOSIVES_HURT = 4, ONLY_FLAMES_HURT = 1024 };
enum { SHORTEST_REST_MS = 500, SPREAD_MS = ETS_REPORT_SPREAD_MS };

void ets_push_as_player(ets_vm *vm, ets_actor *actor, const ets_play *play) {
    ets_push(vm, actor, ets_player_in(play->team, play->disguised));
}

static bool takes_damage(const ets_actor *actor) {
    return actor->scriptname || ets_is_tough_static(actor);
}

static const char *against_hit(const ets_attempt *attempt) {
    const ets_actor *actor = attempt->actor;
    if (!ets_has(actor, ETS_DAMAGEABLE) && actor->health == 0) {
        return "cannot be damaged";
    }
    if (takes_damage(actor)) {
        return NULL;
    }
    return actor->class_id == ETS_CLASS_ROTATING_DOOR ? "does nothing when it is hit"
                                                      : ets_against_other_teams(attempt);
}

static ets_refusal to_hit(const ets_attempt *attempt) {
    const ets_actor *actor = attempt->actor;
    if (!ets_is_open(actor)) {
        return ets_unless_open(actor);
    }
    return ets_has(actor, ETS_DAMAGEABLE)
               ? ets_unless(takes_damage(actor) || actor->stage == ETS_CLOSED, actor,
                            "has moved, and is not back yet")
               : ets_refuse(actor, "cannot be damaged now");
}

int32_t ets_surely_reports_from(const ets_actor *actor) {
    int64_t delay = actor->delay != 0 ? ets_truncate(actor->delay * 1000) : 1000;
    return ets_later(actor->ready_at, delay + SHORTEST_REST_MS + SPREAD_MS);
}

static void report_hit(ets_vm *vm, ets_actor *actor) {
    int32_t now = vm->state->now;
    int64_t early = (int64_t)ets_surely_reports_from(actor) - now;
    if (early <= 0 ||
        (early < SPREAD_MS &&
         ets_draw_number(vm, actor, NULL, SPREAD_MS) % SPREAD_MS < SPREAD_MS - early)) {
        ets_use_targets(vm, actor, ETS_NOBODY);
        actor->ready_at = ets_has(actor, ETS_LIVE) ? now : 0;
    }
}

static void hit(ets_vm *vm, ets_actor *actor, const ets_play *play) {
    if (!takes_damage(actor)) {
        (ets_role_of(actor) == ETS_ROLE_STATIC ? ets_use_as_player : ets_push_as_player)(vm, actor,
                                                                                         play);
        return;
    }
    int32_t damage = ets_damage_of(actor, play);
    bool needs_blast =
        ets_role_of(actor) != ETS_ROLE_STATIC &&
        (actor->spawnflags & (ONLY_EXPLOSIVES_HURT | ONLY_FLAMES_HURT)) == ONLY_EXPLOSIVES_HURT;
    if (ets_lose_health(actor, needs_blast ? ETS_GRENADE : ETS_BULLET, play->team, damage)) {
        ets_send(vm, actor, ETS_EVENT_DEATH, ETS_NO_SYMBOL);
    } else if (ets_reports_hits(actor)) {
        report_hit(vm, actor);
    }
    ets_send_pain(vm, actor, damage);
}

const ets_play_rule ets_hitting_a_brush = {against_hit, to_hit, hit, true};
