/* Walks through a log's marks with the VM in step. Whatever the VM has not made by itself came from
 * outside the script, and is explained by the plainest idea that fits. */
#include "tools/base/threads.h"
#include "tools/import/search.h"

enum { GIVE_UP_AFTER_MS = 5000 };

/* After so many failures the script is plainly not the log's. First the costly ideas are dropped,
 * and then all of them. */
enum { FAILURES_TO_HURRY = 40, FAILURES_TO_STOP = 2000 };

/* The handlers that nothing in the script starts: without a map, those of buttons and the like. */
static void list_outside_events(const driver *round, step_list *events) {
    const ets_tree *tree = round->loaded->tree;
    const ets_flow *flow = flow_of(round->loaded, round->vm);
    events->count = 0;
    for (int i = 0; flow && i < tree->handler_count; i++) {
        const ets_handler *handler = &tree->handlers[i];
        bool is_outside = handler->event && !(ets_flow_senders(flow, i) & ETS_SENT_BY_SCRIPT) &&
                          !same_name(handler->name, "spawn") &&
                          handler->event->match != ETS_MATCH_THRESHOLD &&
                          !same_name(handler->parameters, "timelimit_hit");
        int entity =
            is_outside ? ets_vm_find(round->vm, tree->blocks[handler->block].name) : ETS_NONE;
        if (entity != ETS_NONE) {
            LIST_ADD(*events, step_of_handler(round->loaded->script, entity, i));
        }
    }
}

/* ---- From debug lines ----------------------------------------------------------------------- */

/* `pain NEW OLD` tells the very damage. */
static void add_hits(search *self, const char *name, const char *healths) {
    const char *old_health = strchr(healths, ' ');
    int64_t damage =
        old_health ? (int64_t)ets_integer_of(old_health + 1) - ets_integer_of(healths) : 0;
    int entity = ets_vm_find_playable(self->rebuilt->vm, ETS_DAMAGE, name);
    for (ets_team team = ETS_AXIS; team <= ETS_ALLIES; team++) {
        if (entity != ETS_NONE && damage > 0 && damage <= ETS_MAX_DAMAGE) {
            LIST_ADD(self->plays,
                     step_of_play((ets_play){team, ETS_DAMAGE, entity, (int32_t)damage, ETS_NONE}));
        }
    }
}

/* The words written are the script's own where it has them, so that no text of the log gets out. */
static void send_as_it_is(search *self, int handler, const char *parameters) {
    rebuilt_round *rebuilt = self->rebuilt;
    const ets_tree *tree = rebuilt->player.loaded->tree;
    const ets_handler *found = &tree->handlers[handler];
    SCOPED text_buffer words = {0};
    if (found->event->match == ETS_MATCH_TEXT && *found->parameters) {
        text_add(&words, found->parameters);
    } else if (!parameters[strspn(parameters, "0123456789- ")] && strlen(parameters) < 16) {
        text_add(&words, parameters);
    } else {
        bool is_team = same_name(parameters, "axis") || same_name(parameters, "allies");
        add_anonymous(&words, is_team ? NULL : rebuilt->marks->round, parameters);
    }
    int entity = ets_vm_find(rebuilt->vm, tree->blocks[found->block].name);
    round_step event = {STEP_EVENT, {.entity = entity}, found->event, words.bytes, handler};
    log_step step;
    if (entity != ETS_NONE && step_for_move(rebuilt, &event, &step) &&
        driver_apply(&rebuilt->player, &event)) {
        insert_step(rebuilt, step);
    }
}

static void explain_event(search *self) {
    rebuilt_round *rebuilt = self->rebuilt;
    const logged_round *round = rebuilt->marks->round;
    const ets_event *event = NULL;
    const char *parameters = NULL;
    int handler = handler_for_mark(rebuilt->marks, self->mark, &event, &parameters);
    /* Players shoot and touch things all the time; that matters only if a handler notices. */
    bool is_noise = !event || (handler == ETS_NONE && (event->match == ETS_MATCH_THRESHOLD ||
                                                       same_name(event->name, "activate")));
    if (is_noise) {
        return;
    }
    if (rebuilt->player.loaded->config.map && !is_out_of_work(self) &&
        self->failures < FAILURES_TO_STOP) {
        save_point(rebuilt, &self->present);
        list_plays(rebuilt, &self->plays);
        if (event->match == ETS_MATCH_THRESHOLD) {
            add_hits(self, pool_text(&round->strings, round->marks.items[self->mark].name),
                     parameters);
        }
        /* A play keeps the map in step, which a bare event does not; even if the script differs. */
        if (explain_by_move(self, &self->plays, false) ||
            (handler != ETS_NONE && self->failures < FAILURES_TO_HURRY &&
             explain_by_unseen_plays(self))) {
            return;
        }
        self->failures += handler != ETS_NONE;
    }
    if (handler != ETS_NONE) {
        send_as_it_is(self, handler, parameters);
    }
}

/* ---- From ordinary lines -------------------------------------------------------------------- */

static bool explain_now(search *self) {
    save_point(self->rebuilt, &self->present);
    list_plays(self->rebuilt, &self->plays);
    return explain_by_move(self, &self->plays, false);
}

/* Times that are rounded may put a play a moment before the game allows it. */
static bool explain_a_moment_later(search *self) {
    rebuilt_round *rebuilt = self->rebuilt;
    const log_mark *mark = &rebuilt->marks->round->marks.items[self->mark];
    int32_t step_ms = rebuilt->marks->tolerance / 4;
    int32_t began = rebuilt->now;
    import_point start = {0};
    save_point(rebuilt, &start);
    bool explained = false;
    while (!explained && step_ms > 0 &&
           rebuilt->now + step_ms <= mark->ms + rebuilt->marks->tolerance) {
        rebuilt->now += step_ms;
        rebuilt_round_advance(rebuilt, rebuilt->now);
        explained = explain_now(self);
    }
    if (!explained) {
        rebuilt->now = began;
        return_to_point(rebuilt, &start);
        save_point(rebuilt, &self->present);
        list_plays(rebuilt, &self->plays);
    }
    checkpoint_free(&start.round);
    return explained;
}

static void explain_line(search *self, mark_kind kind) {
    if (explain_now(self) || kind == MARK_DROP || self->failures >= FAILURES_TO_HURRY ||
        explain_a_moment_later(self) || explain_by_earlier_move(self, &self->plays) ||
        explain_by_unseen_plays(self)) {
        return;
    }
    /* An ending must follow from the log: to force one would be to pick the winner. */
    if (kind == MARK_EXIT || explain_by_move(self, &self->plays, true)) {
        return;
    }
    list_outside_events(&self->rebuilt->player, &self->events);
    if ((kind == MARK_ANNOUNCE || kind == MARK_AUTOSPAWN) &&
        !explain_by_move(self, &self->events, false)) {
        explain_by_earlier_move(self, &self->events);
    }
}

/* ---- The walk ------------------------------------------------------------------------------- */

static bool comes_by_itself(search *self, int32_t ms) {
    rebuilt_round *rebuilt = self->rebuilt;
    if (rebuilt->marks->tolerance == 0) {
        return false;
    }
    save_point(rebuilt, &self->present);
    rebuilt_round_advance(rebuilt, ms + rebuilt->marks->tolerance);
    bool does = is_explained(self);
    return_to_point(rebuilt, &self->present);
    return does;
}

static bool needs_a_cause(const matcher *marks, size_t index) {
    const log_mark *mark = &marks->round->marks.items[index];
    const mark_state *state = &marks->states[index];
    if (state->ticked || matcher_is_by_chance(marks, index) || matcher_is_foreign(marks, index)) {
        return false;
    }
    if (marks->round->is_debug) {
        return mark->kind == MARK_EVENT && !state->inside;
    }
    if (mark->kind == MARK_EXIT) {
        return marks->round->summary.ending == ENDING_SCRIPT;
    }
    return state->needed || mark->kind == MARK_DROP;
}

static void explain(search *self, const log_mark *mark) {
    rebuilt_round *rebuilt = self->rebuilt;
    bool is_debug = rebuilt->marks->round->is_debug;
    if (is_spent(rebuilt) || (!is_debug && self->failures >= FAILURES_TO_STOP) ||
        comes_by_itself(self, mark->ms)) {
        return;
    }
    if (is_debug) {
        explain_event(self);
    } else {
        explain_line(self, mark->kind);
        self->failures += matcher_misses(rebuilt->marks, self->mark);
    }
}

static void advance_and_mend(search *self, int32_t ms) {
    rebuilt_round *rebuilt = self->rebuilt;
    matcher *marks = rebuilt->marks;
    size_t next = marks->doubts.count;
    rebuilt->now = ms;
    rebuilt_round_advance(rebuilt, ms);
    while (next < marks->doubts.count && !is_out_of_work(self)) {
        next += !undo_blast(rebuilt, marks->doubts.items[next]);
    }
}

/* The endings of Last Man Standing come from the players alone. */
static void add_ending(rebuilt_round *rebuilt) {
    const load_summary *summary = &rebuilt->marks->round->summary;
    log_step step = {.ms = summary->length_ms, .team = summary->ending_team};
    if (ets_vm_round(rebuilt->vm).gametype != ETS_GAMETYPE_LAST_MAN_STANDING ||
        step.team == ETS_NO_TEAM || step.ms < ETS_WIPEOUT_DELAY_MS ||
        summary->ending >= ENDING_SURRENDER) {
        return;
    }
    step.ms -= ETS_WIPEOUT_DELAY_MS;
    step.kind = summary->ending == ENDING_ELIMINATED  ? STEP_WIPE_OUT
                : summary->ending == ENDING_SURVIVORS ? STEP_SURVIVORS
                                                      : STEP_FIRST_BLOOD;
    step.survivors[ETS_AXIS] = step.survivors[ETS_ALLIES] = 1;
    step.survivors[step.team]++;
    size_t index = insert_step(rebuilt, step);
    if (step.kind != STEP_WIPE_OUT) {
        remark_on(rebuilt, index, copy_text("the log tells only which team was ahead at the end"));
    }
}

void deduce_round(rebuilt_round *rebuilt, bool stops_early) {
    matcher *marks = rebuilt->marks;
    const logged_round *round = marks->round;
    search self = {rebuilt};

    int32_t first_miss_ms = ETS_MAX_TIME;
    for (; self.mark < round->marks.count; self.mark++) {
        const log_mark *mark = &round->marks.items[self.mark];
        report_progress("looking for the plays: %zu of %zu lines", self.mark, round->marks.count);
        if (mark->ms > rebuilt->now || self.mark == 0) {
            advance_and_mend(&self, mark->ms);
        }
        if (needs_a_cause(marks, self.mark) && ets_vm_phase(rebuilt->vm) == ETS_RUNNING) {
            explain(&self, mark);
        }
        if (stops_early && marks->tolerance == 0 && mark->ms < first_miss_ms &&
            matcher_misses(marks, self.mark)) {
            first_miss_ms = mark->ms;
        }
        if (mark->ms > first_miss_ms + GIVE_UP_AFTER_MS) {
            break;
        }
    }
    if (self.mark == round->marks.count) {
        int32_t end = round->summary.length_ms + (round->summary.ending ? marks->tolerance : 0);
        advance_and_mend(&self, end > rebuilt->now ? end : rebuilt->now);
        add_ending(rebuilt);
    }
    rebuilt_round_replay(rebuilt);
    free(self.plays.items);
    free(self.events.items);
    checkpoint_free(&self.present.round);
}
