/* What the studio asks about the round that a user is playing. */
#include "tools/base/words.h"
#include "tools/editor/studio_server.h"
#include "tools/scene/log_edits.h"
#include "tools/story/story.h"

#include <math.h>

static int32_t time_asked(const json_t *asked) {
    json_int_t ms = json_integer_value(json_object_get(asked, "ms"));
    return ms < 0 ? 0 : ms > ETS_MAX_TIME ? ETS_MAX_TIME : (int32_t)ms;
}

static json_t *team_record(ets_team team) {
    return json_text(team == ETS_NO_TEAM ? NULL : team_word(team));
}

/* ---- The whole round ------------------------------------------------------------------------ */

void studio_forget_round(studio_server *self) {
    chronicle_free(&self->story);
    inventory_free(&self->known);
    driver_close(&self->round);
    event_log_free(&self->log);
    self->round = (driver){0};
    self->log = (event_log){0};
}

static bool load_for_log(studio_server *self) {
    SCOPED_BY(loaded_map_free) loaded_map former = self->loaded;
    SCOPED_BY(setup_free) round_setup setup = setup_of_case(&self->log, self->log.cases.items);
    setup_override(&setup, self->options);
    return load_map(&self->loaded, &setup, (surroundings){.former = &former}, &self->problems);
}

static json_t *entry_record(const chronicle_entry *entry) {
    static const char *const kinds[] = {[TOLD_STEP] = "step",
                                        [TOLD_ANNOUNCE] = "announce",
                                        [TOLD_NEWS] = "news",
                                        [TOLD_WINNER] = "winner",
                                        [TOLD_TROUBLE] = "trouble"};
    return json_pack("{ss si so so si}", "kind", kinds[entry->kind], "ms", entry->ms, "text",
                     json_text(entry->text), "team", team_record(entry->team), "count",
                     entry->count);
}

static json_t *fault_record(const studio_server *self) {
    const ets_fault *fault = ets_vm_fault(self->round.vm);
    if (!fault) {
        return json_null();
    }
    diagnostic located = locate_fault(&self->loaded, fault);
    return json_pack("{so si}", "message", json_text(located.message), "line",
                     same_name(located.place.file, self->loaded.script_file) ? located.place.line
                                                                             : 0);
}

json_t *studio_round(studio_server *self, const json_t *asked) {
    const char *events = text_asked(asked, "events");
    studio_forget_round(self);
    if (!event_log_parse(&self->log, text_asked(asked, "path"), events, strlen(events),
                         &self->problems) ||
        !load_for_log(self) || !driver_open(&self->round, &self->loaded, NULL, &self->problems)) {
        studio_forget_round(self);
        return NULL;
    }
    if (!self->has_plan) {
        self->plan = floor_plan_read(&self->loaded, &self->problems);
        self->has_plan = true;
    }
    self->known = inventory_of(&self->round, &self->plan.models);
    replay_result result = chronicle_replay(&self->story, &self->round, self->log.cases.items);
    self->end = ets_vm_round(self->round.vm);
    text_buffer ending = {0};
    story_tell_result(self->loaded.script, &result, &ending);
    return json_pack("{si ss so so so si}", "ms", self->end.ms, "reason",
                     phase_word(self->end.phase), "result", json_taken(text_take(&ending)), "fault",
                     fault_record(self), "story",
                     JSON_EACH(entry, self->story.entries, entry_record(entry)), "leftOut",
                     self->story.left_out);
}

/* JSON has no infinity, which a map may have. */
static json_t *point_record(double x, double y) {
    return isfinite(x) && isfinite(y) ? json_pack("[ff]", x, y) : json_null();
}

json_t *studio_plan(studio_server *self, const json_t *asked) {
    (void)asked;
    const floor_plan *plan = &self->plan;
    const picture *image = &plan->image;
    self->attachment = &image->bytes;
    return json_pack("{so so si si}", "topLeft",
                     point_record(plan->top_left.at[0], plan->top_left.at[1]), "bottomRight",
                     point_record(plan->bottom_right.at[0], plan->bottom_right.at[1]), "width",
                     image->width, "height", image->height);
}

/* Scenes stop the replay early, and an edit needs the time of every line. */
static void play_whole_round(studio_server *self) {
    replay_run(&self->round, self->log.cases.items, REPLAY_TO_END, 0);
}

json_t *studio_play(studio_server *self, const json_t *asked) {
    play_whole_round(self);
    return json_taken(log_with_step(&self->log, time_asked(asked), text_asked(asked, "step")));
}

json_t *studio_cut(studio_server *self, const json_t *asked) {
    play_whole_round(self);
    return json_taken(log_up_to(&self->log, time_asked(asked)));
}

json_t *studio_test(studio_server *self, const json_t *asked) {
    SCOPED_BY(setup_free) round_setup setup = {0};
    setup_override(&setup, &self->loaded.setup);
    setup_replace(&setup.script, text_asked(asked, "script"));
    if (setup.map && same_file(setup.map, setup.script)) {
        setup_replace(&setup.map, NULL);
    }
    return json_taken(log_as_test(&self->log, &setup, text_asked(asked, "path"), &self->end));
}

/* ---- One moment ----------------------------------------------------------------------------- */

static json_t *state_record(const shown_state *state) {
    return json_pack("{so sb so so}", "text", json_text(state->text), "isDetail", state->is_detail,
                     "condition", json_text(state->condition), "reason", json_text(state->reason));
}

static json_t *play_record(const offered_play *play) {
    return json_pack("{so so so si so}", "step", json_text(play->step), "label",
                     json_text(play->label), "team", team_record(play->team), "lastsMs",
                     play->lasts_ms, "refusal", json_text(play->refusal));
}

static json_t *thing_record(const shown_thing *thing) {
    return json_pack(
        "{si so so ss so si sb sb sb so so so}", "anchor", thing->anchor, "title",
        json_text(thing->title), "name", json_text(thing->name), "role", role_word(thing->role),
        "owner", team_record(thing->owner), "line", thing->line, "isMinor", thing->is_minor,
        "isThere", thing->is_there, "isBegun", thing->is_begun, "place",
        thing->has_place ? point_record(thing->place[0], thing->place[1]) : json_null(), "states",
        JSON_EACH(each, thing->states, state_record(each)), "plays",
        JSON_EACH(each, thing->plays, play_record(each)));
}

static json_t *value_record(const shown_value *value) {
    return json_pack("{so si si so sb si so}", "owner", json_text(value->owner), "index",
                     value->index, "bit", value->bit, "caption", json_text(value->caption),
                     "isScore", value->is_score, "value", value->value, "condition",
                     json_text(value->condition));
}

static json_t *objectives_record(const loaded_map *loaded, const scene *shown, ets_team team) {
    json_t *list = json_array();
    for (int i = 0; i < ETS_OBJECTIVE_COUNT; i++) {
        if (shown->objectives[team][i].text) {
            const char *coloured = loaded->objective_texts[team][i];
            text_buffer title = {0};
            add_without_colours(&title, coloured ? coloured : "");
            json_add(list, "{si so so}", "number", i + 1, "title", json_taken(text_take(&title)),
                     "state", state_record(&shown->objectives[team][i]));
        }
    }
    return list;
}

json_t *studio_scene(studio_server *self, const json_t *asked) {
    replay_run(&self->round, self->log.cases.items, REPLAY_TO_TIME, time_asked(asked));
    ets_round now = ets_vm_round(self->round.vm);
    SCOPED_BY(scene_free) scene shown = scene_of(&self->round, &self->known, &self->story);
    return json_pack("{si si ss sb sb so so so so so so s{so so}}", "clockMs", clock_of(&now),
                     "limitMs", shown.limit_ms, "reason", phase_word(now.phase), "isPaused",
                     now.pause != ETS_NOT_PAUSED, "isSuddenDeath", now.sudden_death, "winner",
                     state_record(&shown.winner), "winningTeam", team_record(shown.winning_team),
                     "settings", JSON_EACH(each, shown.settings, state_record(each)), "things",
                     JSON_EACH(thing, shown.things, thing_record(thing)), "values",
                     JSON_EACH(value, shown.values, value_record(value)), "plays",
                     JSON_EACH(each, shown.plays, play_record(each)), "objectives", "axis",
                     objectives_record(&self->loaded, &shown, ETS_AXIS), "allies",
                     objectives_record(&self->loaded, &shown, ETS_ALLIES));
}
