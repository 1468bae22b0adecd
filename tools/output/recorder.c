/* Keeps the round's story, in the words that `run` prints, and which lines ran. lanes.c keeps the
 * rest. */
#include "tools/base/words.h"
#include "tools/output/lanes.h"
#include "tools/output/report.h"
#include "tools/story/standings.h"
#include "tools/story/story.h"

/* Past the first limit, only what goes wrong and the winner are kept. */
enum { MAX_ENTRIES = 10000, MAX_WEIGHTY_ENTRIES = 11000 };

struct recorder {
    const loaded_map *loaded;
    story story;
    lane_set *lanes;
    standings standings;
    text_buffer text;
    json_t *entries;
    json_t *last_play; /* in `entries`, or NULL */
    json_t *escorts;   /* the entries of those under way, by the number of their line */
    json_t *pauses;    /* the start and the end of each */
    int left_out;
    int64_t *line_runs, *handler_runs;
};

/* ---- The story ------------------------------------------------------------------------------ */

static void set_integer(json_t *record, const char *key, json_int_t value) {
    json_object_set_new(record, key, json_integer(value));
}

static json_int_t integer_at(const json_t *record, const char *key) {
    return json_integer_value(json_object_get(record, key));
}

/* Counts the text as one more of `earlier`, if it says the same. */
static bool repeats(const recorder *self, json_t *earlier, int32_t ms) {
    json_auto_t *text = json_text(self->text.bytes);
    bool same = earlier && json_equal(json_object_get(earlier, "text"), text) &&
                ms - integer_at(earlier, "end") <= MAX_GAP_IN_A_RUN_MS;

    if (same) {
        set_integer(earlier, "count", integer_at(earlier, "count") + 1);
        set_integer(earlier, "end", ms);
    }
    return same;
}

/* Makes an entry of the text. Returns it, unless it is a repeat or there is no room. */
static json_t *add_entry(recorder *self, const char *kind, bool weighty, int32_t ms, int lane,
                         int statement) {
    size_t count = json_array_size(self->entries);
    if (repeats(self, count > 0 ? json_array_get(self->entries, count - 1) : NULL, ms)) {
        return NULL;
    }
    if (count >= (weighty ? MAX_WEIGHTY_ENTRIES : MAX_ENTRIES)) {
        self->left_out++;
        return NULL;
    }
    json_t *entry =
        json_pack("{ss si si si si si so}", "kind", kind, "ms", ms, "end", ms, "count", 1, "lane",
                  lane, "statement", statement, "text", json_text(self->text.bytes));
    json_array_append_new(self->entries, entry);
    return entry;
}

static void add_discard(recorder *self, const ets_notice *notice, int lane) {
    bool grave = self->story.lost_ending != ETS_NONE;
    json_t *entry = add_entry(self, "discard", grave, notice->ms, lane, notice->statement);
    if (entry) {
        json_t *chain = lanes_chain(self->lanes, notice->cause == ETS_NONE ? -1 : notice->depth);
        json_put(entry, "{s{sb si so}}", "discard", "wasWaiting", notice->was_waiting, "lostEnding",
                 self->story.lost_ending, "chain", chain);
    }
}

static void add_news(recorder *self, const ets_vm *vm, const ets_notice *notice) {
    int lane = lanes_find(self->lanes, vm, notice->entity);
    if (notice->kind == ETS_NOTICE_DISCARDED) {
        add_discard(self, notice, lane);
    } else if (notice->kind == ETS_NOTICE_TIME_UP) {
        add_entry(self, "late", true, notice->ms, ETS_NONE, self->story.stopped_at);
    } else if (notice->kind == ETS_NOTICE_WORLD) {
        add_entry(self, "world", false, notice->ms, lane, ETS_NONE);
    } else if (notice->kind == ETS_NOTICE_WINNER) {
        json_t *entry = add_entry(self, "winner", true, notice->ms, lane, notice->statement);
        json_object_set_new(entry, "team", json_string(team_word(notice->team)));
    } else {
        add_entry(self, notice->kind == ETS_NOTICE_ANNOUNCE ? "announce" : "news", false,
                  notice->ms, lane, notice->statement);
    }
}

static void on_notice(void *user, const ets_vm *vm, const ets_notice *notice) {
    recorder *self = user;
    if (notice->kind == ETS_NOTICE_ACTION) {
        self->line_runs[notice->statement]++;
    } else if (notice->kind == ETS_NOTICE_HANDLER) {
        self->handler_runs[notice->handler]++;
    }
    if (notice->kind == ETS_NOTICE_WORLD && notice->index == ETS_HAPPENING_PAUSE_ENDS) {
        set_integer(json_array_get(self->pauses, json_array_size(self->pauses) - 1), "end",
                    notice->ms);
    }
    /* The news of a removal belongs to the lane that the removal ends. */
    if (story_tell(&self->story, vm, notice, text_clear(&self->text))) {
        add_news(self, vm, notice);
    }
    if (LANE_NOTICES & ETS_NOTICE_BIT(notice->kind)) {
        lanes_note(self->lanes, vm, notice);
    }
}

static void on_step(void *user, const ets_vm *vm, const log_step *step, int entity) {
    recorder *self = user;
    int32_t ms = ets_vm_clock(vm);
    standings_note_step(&self->standings);
    if (step->kind == STEP_PAUSE) {
        json_add(self->pauses, "{si si}", "ms", ms, "end", ETS_NEVER);
    }
    story_tell_step(vm, step, entity, text_clear(&self->text));
    if (repeats(self, self->last_play, ms)) {
        return;
    }
    bool is_play = step->kind == STEP_PLAY || step->kind == STEP_ESCORT;
    json_t *entry = add_entry(self, is_play || step->kind == STEP_EVENT ? "play" : "step", false,
                              ms, lanes_find(self->lanes, vm, entity), ETS_NONE);
    self->last_play = entry;
    if (is_play) {
        json_object_set_new(entry, "team", json_string(team_word(step->team)));
    }
    if (entry && step->kind == STEP_ESCORT) {
        set_integer(entry, "end", ETS_NEVER);
        SCOPED char *key = format_text("%d", step->line);
        json_object_set(self->escorts, key, entry);
    }
}

static void end_escort(void *user, const ets_vm *vm, const log_step *step) {
    recorder *self = user;
    SCOPED char *key = format_text("%d", step->line);
    set_integer(json_object_get(self->escorts, key), "end", ets_vm_clock(vm));
    json_object_del(self->escorts, key);
}

static void on_problem(void *user, const ets_vm *vm, const replay_problem *problem) {
    recorder *self = user;
    const log_step *step = problem->step;
    bool refused = problem->kind == PROBLEM_REFUSED;
    end_escort(self, vm, step);
    story_tell_problem(problem, text_clear(&self->text));
    const char *kind = problem->kind == PROBLEM_EXPECTATION ? "failure"
                       : refused && step->expects_refusal   ? "step"
                                                            : "problem";
    add_entry(self, kind, problem->kind == PROBLEM_EXPECTATION, ets_vm_clock(vm), ETS_NONE,
              ETS_NONE);
}

recorder *recorder_begin(driver *round) {
    const loaded_map *loaded = round->loaded;
    const ets_tree *tree = loaded->tree;
    recorder *self = allocate(1, sizeof *self);
    *self = (recorder){
        .loaded = loaded,
        .story = story_begin(loaded, false),
        .lanes = lanes_new(loaded),
        .entries = json_array(),
        .escorts = json_object(),
        .pauses = json_array(),
        .line_runs = allocate((size_t)tree->statement_count + 1, sizeof(int64_t)),
        .handler_runs = allocate((size_t)tree->handler_count + 1, sizeof(int64_t)),
    };
    standings_open(&self->standings, round);
    driver_watch(round, (round_observer){self, story_notices(&self->story) | LANE_NOTICES,
                                         on_notice, .on_step = on_step, .on_step_end = end_escort,
                                         .on_problem = on_problem});
    return self;
}

/* ---- The end -------------------------------------------------------------------------------- */

static json_t *fault_record(const loaded_map *loaded, const ets_fault *fault) {
    if (!fault) {
        return json_null();
    }
    source_place place = locate_fault(loaded, fault).place;
    json_t *chain = json_array();
    for (int i = fault->chain_length - 1; i >= 0; i--) {
        if (fault->chain[i].statement != ETS_NONE) {
            json_array_append_new(chain, json_integer(fault->chain[i].statement));
        }
    }
    bool in_script = fault->diagnostic || fault->statement != ETS_NONE;
    return json_pack("{so si si so}", "message", public_text(fault->message), "line",
                     in_script ? place.line : 0, "mapLine", fault->map_line, "chain", chain);
}

static json_t *standing_record(const standing *each) {
    static const char *const words[] = {[STANDING_GOES_ON] = "endless",
                                        [STANDING_BY_CHANCE] = "chance",
                                        [STANDING_ERROR] = "error",
                                        [STANDING_UNKNOWN] = "unknown"};
    return json_pack("[isi]", each->ms,
                     each->kind == STANDING_ENDS ? team_word(each->winner) : words[each->kind],
                     each->statement);
}

static json_t *round_record(recorder *self, const replay_result *result) {
    const ets_script *script = self->loaded->script;
    const ets_tree *tree = ets_script_tree(script);
    ets_round round = ets_vm_round(result->vm);
    const char *key = NULL;
    json_t *escort = NULL;
    json_object_foreach(self->escorts, key, escort) {
        set_integer(escort, "end", round.ms);
    }
    story_tell_result(script, result, text_clear(&self->text));
    json_t *record = json_pack(
        "{ss si ss ss si so so sO si so so}", "type", "round", "ms", round.ms, "reason",
        phase_word(round.phase), "winner", team_word(round.winner), "timelimit",
        round.timelimit_ms > ETS_MAX_TIME ? ETS_NONE : round.timelimit_ms, "result",
        public_text(self->text.bytes), "fault",
        fault_record(self->loaded, ets_vm_fault(result->vm)), "story", self->entries, "leftOut",
        self->left_out, "lineRuns",
        JSON_RANGE(i, tree->statement_count, json_integer(self->line_runs[i])), "handlerRuns",
        JSON_RANGE(i, tree->handler_count, json_integer(self->handler_runs[i])));
    json_put(
        record, "{sO so}", "pauses", self->pauses, "standings",
        JSON_EACH(each, self->standings.list, each->ms <= round.ms ? standing_record(each) : NULL));
    lanes_add_to(self->lanes, round.ms, record);
    return record;
}

json_t *recorder_end(recorder *self, const replay_result *result) {
    json_t *record = round_record(self, result);
    story_end(&self->story);
    lanes_free(self->lanes);
    standings_close(&self->standings);
    json_decref(self->entries);
    json_decref(self->escorts);
    json_decref(self->pauses);
    free(self->text.bytes);
    free(self->line_runs);
    free(self->handler_runs);
    free(self);
    return record;
}
