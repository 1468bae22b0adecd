/* Puts a scene together, and adds what is about the whole round. */
#include "tools/scene/scene.h"

#include "tools/base/times.h"
#include "tools/base/words.h"
#include "tools/story/standings.h"

static void add_winner(scene *self, driver *round) {
    static const shown_state without_winner[] = {
        [STANDING_GOES_ON] = {"The round goes on", "ended"},
        [STANDING_BY_CHANCE] = {"Chance decides", "ended"},
        [STANDING_ERROR] = {"The server stops", "ended by error"},
    };
    ets_round now = ets_vm_round(round->vm);
    standing end = now.phase == ETS_RUNNING   ? standing_now(round)
                   : now.phase == ETS_FAULTED ? (standing){now.ms, STANDING_ERROR, ETS_NO_TEAM}
                                              : (standing){now.ms, STANDING_ENDS, now.winner};
    self->winning_team = end.winner;
    if (end.kind != STANDING_ENDS) {
        self->winner = without_winner[end.kind];
        return;
    }
    self->winner = (shown_state){
        end.winner == ETS_NO_TEAM ? "A draw" : SCENE_TEXT(self, "%s win", team_title(end.winner)),
        SCENE_TEXT(self, "winner %s", team_word(end.winner))};
    if (now.phase == ETS_RUNNING && end.statement != now.winner_statement) {
        self->winner.condition = NULL; /* it does not hold yet */
        self->winner.reason = SCENE_TEXT(
            self, "When time runs out, `timelimit_hit` runs, and line %d sets the winner.",
            statement_line(round->loaded->script, end.statement));
    }
}

static void add_objectives(scene *self, const ets_round *round) {
    for (int i = 0; i < ETS_OBJECTIVE_COUNT; i++) {
        bool is_used = i < round->objective_count || round->objectives[ETS_AXIS][i] ||
                       round->objectives[ETS_ALLIES][i];
        for (ets_team team = ETS_AXIS; is_used && team <= ETS_ALLIES; team++) {
            int status = round->objectives[team][i];
            self->objectives[team][i] =
                (shown_state){objective_word(status),
                              SCENE_TEXT(self, "objective %d %s %s", i + 1, team_word(team),
                                         objective_word(status ? status : 1))};
        }
    }
}

static void add_settings(scene *self, const ets_round *round) {
    bool has_limit = round->timelimit > 0 && round->timelimit_ms <= ETS_MAX_TIME;
    self->limit_ms = has_limit ? (int32_t)(round->timelimit * 60000 + 0.5F) : 0;
    time_text limit = format_time(self->limit_ms);
    LIST_ADD(self->settings, (shown_state){has_limit ? SCENE_TEXT(self, "time limit %s", limit.text)
                                                     : "no time limit",
                                           SCENE_TEXT(self, "timelimit == %s", limit.text)});
    for (ets_team team = ETS_AXIS; team <= ETS_ALLIES; team++) {
        LIST_ADD(self->settings,
                 (shown_state){SCENE_TEXT(self, "%s respawn every %g s", team_title(team),
                                          round->respawn_ms[team] / 1000.0),
                               SCENE_TEXT(self, "respawn %s == %dms", team_word(team),
                                          round->respawn_ms[team])});
    }
}

static void add_values(scene *self, const ets_vm *vm, const inventory *known) {
    FOR_EACH (each, known->values) {
        int entity = each->owner ? ets_vm_find(vm, each->owner) : ETS_NONE;
        if (each->owner && entity == ETS_NONE) {
            continue;
        }
        shown_value shown = *each;
        const char *accum =
            each->owner ? SCENE_TEXT(self, "accum %s %d",
                                     spelt_for_condition(&self->strings, each->owner), each->index)
                        : SCENE_TEXT(self, "globalaccum %d", each->index);
        shown.value = ets_vm_accum(vm, entity, each->index);
        if (each->bit == ETS_NONE) {
            shown.condition = SCENE_TEXT(self, "%s == %d", accum, shown.value);
        } else {
            shown.value = (int32_t)((uint32_t)shown.value >> each->bit & 1);
            shown.condition = SCENE_TEXT(self, "%s bit %d", accum, each->bit);
        }
        LIST_ADD(self->values, shown);
    }
}

static void add_pause(scene *self, const ets_round *round) {
    const char *step = round->pause == ETS_NOT_PAUSED ? "pause" : "unpause";
    if (round->phase == ETS_RUNNING && round->pause != ETS_COUNTING_DOWN) {
        LIST_ADD(self->plays, (offered_play){step, step, ETS_NO_TEAM});
    }
}

scene scene_of(driver *round, const inventory *known, const chronicle *story) {
    scene self = {0};
    SCOPED_BY(inventory_free) inventory present = {known->models};
    FOR_EACH (member, known->members) {
        LIST_ADD(present.members, *member);
    }
    if (ets_vm_clock(round->vm) >= SETTLED_MS) {
        inventory_add_newcomers(&present, round->loaded, round->vm);
    }
    FOR_EACH (member, present.members) {
        scene_add_thing(&self, round, known, member, story);
    }
    if (!round->loaded->config.map) {
        scene_add_outside_triggers(&self, round);
    }
    ets_round now = ets_vm_round(round->vm);
    add_winner(&self, round);
    add_objectives(&self, &now);
    add_settings(&self, &now);
    add_values(&self, round->vm, known);
    add_pause(&self, &now);
    return self;
}

void scene_free(scene *self) {
    FOR_EACH (thing, self->things) {
        free(thing->states.items);
        free(thing->plays.items);
    }
    free(self->things.items);
    free(self->values.items);
    free(self->plays.items);
    free(self->settings.items);
    string_list_free(&self->strings);
    *self = (scene){0};
}
