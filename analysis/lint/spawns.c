/* Where players appear, and the flags that change it. */
#include "analysis/lint/startup.h"
#include "vm/entities.h"
#include "vm/format/numbers.h"

#include <math.h>
#include <string.h>

static bool is_active_pad(const ets_actor *actor) {
    return ets_role_of(actor) == ETS_ROLE_SPAWN_PAD && (actor->spawnflags & ETS_PAD_IS_ACTIVE) &&
           actor->state == ETS_STATE_DEFAULT;
}

/* ---- At the start --- */

void ets_watch_pads(ets_checker *checker, int statement) {
    ets_startup *startup = checker->startup;
    const ets_instruction *at = ets_code_of(checker, statement);
    bool may_hide = at->op == ETS_OP_ALERT ||
                    (at->op == ETS_OP_SET_STATE && at->operands[1].integer != ETS_STATE_DEFAULT);
    int32_t now = ets_vm_clock(startup->vm);
    if (!may_hide || now <= ETS_FIRST_PLAY_MS) {
        return;
    }
    ETS_FOR_TARGETED (actor, startup->vm, at->operands[0].integer) {
        if (is_active_pad(actor)) {
            ETS_APPEND(&checker->scratch, startup->late_pads,
                       (ets_hiding_line){statement, ets_number_of(actor), now});
            return;
        }
    }
}

void ets_note_settled_pads(ets_checker *checker) {
    ets_startup *startup = checker->startup;
    ETS_FOR_LIVE (actor, startup->vm) {
        startup->is_whole_map |= ets_role_of(actor) == ETS_ROLE_SPAWN_PAD &&
                                 ets_field_of(ets_keys_of(startup->vm, actor), ETS_KEY_ORIGIN);
        if (is_active_pad(actor)) {
            startup->has_active_pad[actor->team] = true;
        }
    }
    int kept = 0;
    for (int i = 0; i < startup->late_pads.count; i++) {
        if (!is_active_pad(&startup->vm->actors[startup->late_pads.items[i].entity])) {
            startup->late_pads.items[kept++] = startup->late_pads.items[i];
        }
    }
    startup->late_pads.count = kept;
}

static void check_late_pads(ets_checker *checker) {
    const ets_startup *startup = checker->startup;
    for (int i = 0; i < startup->late_pads.count; i++) {
        const ets_hiding_line *late = &startup->late_pads.items[i];
        ets_draft *draft = ets_flag_line(
            checker, ETS_CODE_PADS_HIDDEN_LATE, late->statement, ETS_NONE,
            "the spawn pads '%.60s' start active, and this turns them off only after %g s",
            checker->tree->statements[late->statement].arguments[0].text, late->ms / 1000.0);
        draft->effect = "players can start the round there";
        draft->ending = "; do it after a 'wait 150' at most";
        draft->cause = "";
    }
}

/* ---- What the map lacks --- */

typedef struct {
    const ets_actor *pads[2], *marker, *fallback, *intermission;
} spawn_stock;

static spawn_stock take_stock(const ets_vm *vm) {
    spawn_stock stock = {0};
    ETS_FOR_LIVE (actor, vm) {
        int id = actor->class_id;
        const ets_actor **kind =
            id == ETS_CLASS_RED_PAD                    ? &stock.pads[ETS_AXIS]
            : id == ETS_CLASS_BLUE_PAD                 ? &stock.pads[ETS_ALLIES]
            : id == ETS_CLASS_TEAM_WOLF_OBJECTIVE      ? &stock.marker
            : id == ETS_CLASS_INFO_PLAYER_INTERMISSION ? &stock.intermission
            : id == ETS_CLASS_INFO_PLAYER_DEATHMATCH || id == ETS_CLASS_INFO_PLAYER_START
                ? &stock.fallback
                : NULL;
        if (kind && !*kind) {
            *kind = actor;
        }
    }
    return stock;
}

static ets_draft *flag_lack(ets_checker *checker, const char *what, const char *ending) {
    ets_draft *draft = ets_flag(checker, ETS_CODE_MISSING_SPAWN, ETS_NONE, (ets_span){0, 0},
                                "the map has no %s", what);
    draft->finding.map_line = 1;
    draft->failure = ETS_STOPS;
    draft->is_at_line = false;
    draft->ending = ending;
    return draft;
}

static void check_team(ets_checker *checker, const spawn_stock *stock, ets_team team) {
    const char *class = ets_classes[team == ETS_AXIS ? ETS_CLASS_RED_PAD : ETS_CLASS_BLUE_PAD].name;
    const char *title = ets_team_title(team);
    if (!stock->pads[team]) {
        ets_draft *draft = flag_lack(
            checker, class,
            ets_arena_format(&checker->scratch, " when the first of the %s spawns", title));
        if (stock->fallback) {
            ets_set_severity(draft, ETS_WARNING);
            draft->failure = 0;
            draft->ending = ets_arena_format(&checker->scratch, ", so all the %s spawn at an %s",
                                             title, ets_class_of(stock->fallback)->name);
        }
    } else if (!checker->startup->has_active_pad[team]) {
        ets_flag_entity(checker, ETS_CODE_NO_ACTIVE_PAD, stock->pads[team], "spawnflags",
                        "is where all the %s appear, because none of their pads is active at the "
                        "start; give their first pads spawnflag 2",
                        title);
    }
}

static void check_stock(ets_checker *checker) {
    spawn_stock stock = take_stock(checker->startup->vm);
    check_team(checker, &stock, ETS_AXIS);
    check_team(checker, &stock, ETS_ALLIES);
    if (!stock.marker) {
        flag_lack(checker, "team_WOLF_objective", " when the first player joins a team");
    }
    if (!stock.intermission && !stock.fallback) {
        flag_lack(checker, "info_player_intermission", " when the first player connects");
    }
}

/* ---- Single entities --- */

/* The command map's corners are top left and bottom right. It may be cut close, so there is a
 * margin. */
static void check_places(ets_checker *checker) {
    const ets_vm *vm = checker->startup->vm;
    float corners[2][2];
    for (int i = 0; i < 2; i++) {
        const char *text =
            ets_map_value(checker->config->map->entities, i ? "mapcoordsmaxs" : "mapcoordsmins");
        const char *second = strchr(text + strspn(text, " "), ' ');
        if (!second) {
            return;
        }
        corners[i][0] = ets_real_of(text);
        corners[i][1] = ets_real_of(second);
    }
    ETS_FOR_LIVE (pad, vm) {
        float place[3];
        ets_vm_position(vm, ets_number_of(pad), place);
        for (int axis = 0; axis < 2 && ets_role_of(pad) == ETS_ROLE_SPAWN_PAD; axis++) {
            float width = fabsf(corners[1][axis] - corners[0][axis]);
            float from_middle = fabsf(place[axis] - (corners[0][axis] + corners[1][axis]) / 2);
            if (width > 0 && from_middle > width * 0.75F) {
                ets_flag_entity(checker, ETS_CODE_PAD_OUTSIDE_MAP, pad, "origin",
                                "lies %.0f units outside the map's mapcoordsmins and "
                                "mapcoordsmaxs; check its origin, and its minus signs",
                                (double)(from_middle - width / 2))
                    ->cause = "";
                break;
            }
        }
    }
}

static ets_team team_of_nearest_pad(const ets_vm *vm, const ets_actor *marker) {
    float from[3];
    float least = INFINITY;
    ets_team team = ETS_NO_TEAM;
    ets_vm_position(vm, ets_number_of(marker), from);
    ETS_FOR_LIVE (pad, vm) {
        float to[3];
        ets_vm_position(vm, ets_number_of(pad), to);
        float distance = hypotf(hypotf(to[0] - from[0], to[1] - from[1]), to[2] - from[2]);
        if (ets_role_of(pad) == ETS_ROLE_SPAWN_PAD && distance < least) {
            least = distance;
            team = (ets_team)pad->team;
        }
    }
    return team;
}

static void check_marker(ets_checker *checker, const ets_actor *marker) {
    enum { BOTH_TEAMS = 3 };
    const ets_vm *vm = checker->startup->vm;
    if ((marker->spawnflags & BOTH_TEAMS) == BOTH_TEAMS && !ets_may_be_used(checker, marker) &&
        team_of_nearest_pad(vm, marker) != ETS_AXIS) {
        ets_flag_entity(checker, ETS_CODE_ODD_SPAWN_POINT, marker, "spawnflags",
                        "has both spawnflags 1 and 2, which the game reads as Axis, so the Allies "
                        "cannot choose it; write 1 for the Axis or 2 for the Allies");
    } else if (!(marker->spawnflags & BOTH_TEAMS)) {
        ets_flag_entity(checker, ETS_CODE_ODD_SPAWN_POINT, marker, "spawnflags",
                        "belongs to no team, so nobody can choose it; give it spawnflag 1 for the "
                        "Axis or 2 for the Allies");
    }
    const ets_actor *first = marker->message ? ets_with_message(vm, marker->message) : marker;
    for (int i = 0;
         first != marker && first->team != marker->team && i < checker->tree->statement_count;
         i++) {
        const ets_instruction *at = ets_code_of(checker, i);
        if (at->op == ETS_OP_SET_AUTOSPAWN && at->operands[0].integer == marker->message) {
            ets_flag_entity(checker, ETS_CODE_ODD_SPAWN_POINT, marker, "description",
                            "has the description of an earlier one, so setautospawn never finds "
                            "it; give it another");
            return;
        }
    }
}

typedef struct {
    const ets_vm *vm;
    bool swaps_marker, switches_pads;
} capture_effects;

static void note_named(capture_effects *seen, ets_symbol name, bool may_swap) {
    ETS_FOR_TARGETED (actor, seen->vm, name) {
        seen->swaps_marker |= may_swap && ets_role_of(actor) == ETS_ROLE_SPAWN_POINT;
        seen->switches_pads |= ets_role_of(actor) == ETS_ROLE_SPAWN_PAD;
    }
}

static void note_capture_line(void *user, const ets_instruction *at) {
    capture_effects *seen = user;
    if (at->op == ETS_OP_ALERT || at->op == ETS_OP_SET_STATE) {
        note_named(seen, at->operands[0].integer, at->op == ETS_OP_ALERT);
    }
    if (at->op == ETS_OP_ALERT) { /* perhaps by way of a relay */
        ETS_FOR_TARGETED (actor, seen->vm, at->operands[0].integer) {
            note_named(seen, actor->target, false);
        }
    }
    seen->switches_pads |= at->op == ETS_OP_SET_KEYS;
}

static bool has_pads_of_both(const ets_vm *vm, ets_symbol name) {
    bool has_pad[2] = {false};
    ETS_FOR_TARGETED (pad, vm, name) {
        if (is_active_pad(pad)) {
            has_pad[pad->team] = true;
        }
    }
    return has_pad[ETS_AXIS] && has_pad[ETS_ALLIES];
}

static void check_flag(ets_checker *checker, const ets_actor *flag) {
    const ets_vm *vm = checker->startup->vm;
    capture_effects by_script = {vm};
    capture_effects by_target = {vm};
    note_named(&by_target, flag->target, false);
    for (ets_team team = ETS_AXIS; team <= ETS_ALLIES; team++) {
        ets_symbol word = ets_by_team(team, ETS_WORD_AXIS_CAPTURE, ETS_WORD_ALLIED_CAPTURE);
        ets_visit_nearby(checker->flow, ets_select_trigger(checker->script, flag->block, word),
                         note_capture_line, &by_script);
    }
    bool has_flag = flag->spawnflags & ETS_CHECKPOINT_SWITCHES_PADS;
    if (has_flag && has_pads_of_both(vm, flag->target)) {
        ets_flag_entity(checker, ETS_CODE_ODD_SPAWN_POINT, flag, "target",
                        "has active pads of both teams at the start, so both can spawn there; take "
                        "spawnflag 2 from the pads of the team that does not hold it");
    }
    if (by_script.switches_pads || (by_target.switches_pads ? has_flag : !by_script.swaps_marker)) {
        return;
    }
    if (by_target.switches_pads) {
        ets_flag_entity(checker, ETS_CODE_FLAG_SWITCHES_NO_PAD, flag, "spawnflags",
                        "targets spawn pads, but lacks spawnflag 1, so a capture does not switch "
                        "them; set spawnflag 1");
    } else if (flag->target) {
        ets_draft *draft = ets_flag_entity(checker, ETS_CODE_FLAG_SWITCHES_NO_PAD, flag, "target",
                                           "targets '%.60s', which is no spawn pad",
                                           ets_spelling(vm, flag->target));
        draft->effect = "a capture hands over the place but none of its pads";
        ets_propose_target(checker, draft, flag->target);
    } else {
        ets_flag_entity(checker, ETS_CODE_FLAG_SWITCHES_NO_PAD, flag, "target",
                        "hands over a spawn point but none of its pads; give it spawnflag 1, and "
                        "their targetname as its target");
    }
}

void ets_lint_spawns(ets_checker *checker) {
    if (!ets_knows_entities(checker)) {
        return;
    }
    const ets_vm *vm = checker->startup->vm;
    if (checker->startup->is_whole_map) {
        check_stock(checker);
        check_places(checker);
    }
    check_late_pads(checker);
    ETS_FOR_LIVE (actor, vm) {
        if (ets_role_of(actor) == ETS_ROLE_SPAWN_POINT) {
            check_marker(checker, actor);
        } else if (ets_role_of(actor) == ETS_ROLE_CHECKPOINT && checker->startup->is_whole_map) {
            check_flag(checker, actor);
        }
    }
}
