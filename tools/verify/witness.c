#include "tools/verify/witness.h"

#include "tools/base/words.h"
#include "tools/driver/replay.h"

/* A loop on the map may have to stand just so when the plays begin, so a few starts are tried. */
enum { MAX_ANCHORS = 3, MAX_OFFSETS = 60, MAX_PLAYS_DESCRIBED = 12 };
enum { PAUSE_MS = 10000, MAX_ROUTE_SLOWED = 40 };

typedef struct {
    search_round game;
    const violation *sought;
    uint64_t dead_end; /* the state, if that is what is sought */
    text_buffer log;   /* of the last try */
} route_replay;

static const violation *shown_fault(const route_replay *self) {
    return referee_find(self->game.judge, self->sought);
}

static bool is_over(const route_replay *self) {
    return shown_fault(self) || ets_vm_phase(self->game.vm) != ETS_RUNNING;
}

/* Frame by frame, so as to stop where the fault shows. */
static void wait_until(route_replay *self, int32_t ms) {
    while (!is_over(self) && ets_vm_clock(self->game.vm) < ms) {
        int32_t next = ets_vm_next_activity(self->game.vm);
        driver_advance(self->game.round, next < ms ? next : ms);
    }
}

/* How a route is fitted to the real clock: the moves from `anchor` on come `delay` later. */
typedef struct {
    size_t anchor;
    int32_t delay;
} timing;

/* Plays a route up to, not including, the move `end`. Fails if a play is not possible. */
static bool play_route(route_replay *self, const move_list *route, size_t end, timing fit) {
    int32_t frame_ms = self->game.rules->frame_ms;

    for (size_t i = 0; i < end && (i == 0 || !is_over(self)); i++) {
        move step = route->items[i];
        step.ms += i >= fit.anchor ? fit.delay : 0;
        if (step.kind == MOVE_TIME_UP) {
            step.kind = MOVE_TIME;
            step.ms = ets_vm_round(self->game.vm).timelimit_ms;
        }
        if (step.kind != MOVE_START) {
            wait_until(self, step.kind == MOVE_TIME ? step.ms - frame_ms : step.ms);
        }
        if ((i == 0 || !is_over(self)) && !make_move(&self->game, &step)) {
            return false;
        }
    }
    self->log.length = 0;
    text_add(&self->log, "");
    return driver_write_log(self->game.round, &self->log);
}

static bool shows(route_replay *self, const move_list *route, timing fit) {
    if (!play_route(self, route, route->count, fit)) {
        return false;
    }
    if (self->sought->kind == FAULT_ENDLESS_ROUND) {
        referee_give_up(self->game.judge);
    }
    return self->sought->kind == FAULT_DEAD_END ? look_at_state(&self->game).hash == self->dead_end
                                                : shown_fault(self) != NULL;
}

static bool shows_at_time_up(route_replay *self, const move_list *route, size_t time_up) {
    int32_t frame_ms = self->game.rules->frame_ms;
    play_route(self, route, time_up, (timing){0});
    int32_t slack = ets_vm_round(self->game.vm).timelimit_ms - route->items[time_up].ms;
    int anchors = 0;
    for (size_t anchor = time_up; anchor > 0; anchor--) {
        bool is_worth_trying =
            anchor == 1 || (route->items[anchor].leaves_rest && anchors++ < MAX_ANCHORS);
        for (int32_t early = 0; is_worth_trying && early < MAX_OFFSETS && early * frame_ms <= slack;
             early++) {
            if (shows(self, route, (timing){anchor, slack - early * frame_ms})) {
                return true;
            }
        }
    }
    return false;
}

static bool route_shows(route_replay *self, const move_list *route) {
    for (size_t i = 0; i < route->count; i++) {
        if (route->items[i].kind == MOVE_TIME_UP) {
            return shows_at_time_up(self, route, i);
        }
    }
    return shows(self, route, (timing){0});
}

static bool is_act(const move *step) {
    return step->kind == MOVE_PLAY || step->kind == MOVE_EVENT;
}

/* Puts off each play that is made at rest by `pause`, and a last one that cuts in by `lag`. */
static void slow_down(const move_list *route, int32_t pause, int32_t lag, move *slower) {
    size_t last = route->count - 1;
    while (last > 0 && !is_act(&route->items[last])) {
        last--;
    }
    int32_t delay = 0;
    for (size_t i = 0; i < route->count; i++) {
        slower[i] = route->items[i];
        if (is_act(&slower[i])) {
            delay += slower[i].leaves_rest ? pause : i == last ? lag : 0;
        }
        slower[i].ms += delay;
    }
}

/* The search makes each play as early as it can, often all in one instant. That is hard to believe,
 * and hard to follow, so the same order is first tried at the pace of a real round. */
static bool shows_at_a_human_pace(route_replay *self, const move_list *route) {
    static const int32_t lags[] = {1000, 200, 0};
    const rulebook *book = self->game.rules->shared->book;
    bool may_be_slowed =
        route->count <= MAX_ROUTE_SLOWED && route->items[route->count - 1].ms < ETS_MAX_TIME / 2;
    FOR_EACH (each, book->rules) {
        may_be_slowed = may_be_slowed && each->kind != ASSUME_EVERY;
    }
    int32_t frame_ms = self->game.rules->frame_ms;
    move slower[MAX_ROUTE_SLOWED];
    for (size_t i = 0; may_be_slowed && i < COUNT_OF(lags); i++) {
        slow_down(route, PAUSE_MS / frame_ms * frame_ms, lags[i] / frame_ms * frame_ms, slower);
        if (route_shows(self, &(move_list){slower, route->count})) {
            return true;
        }
    }
    return false;
}

/* Whether the log's text, replayed as `run` would, brings the round to where this one is. */
static bool replays_alike(route_replay *self) {
    const referee_input *shared = self->game.rules->shared;
    SCOPED_BY(event_log_free) event_log log = {0};
    SCOPED_BY(driver_close) driver plain = {0};
    if (!event_log_parse(&log, "-", self->log.bytes, self->log.length, NULL)) {
        return false;
    }
    driver_open(&plain, shared->loaded, NULL, NULL);
    replay_result result =
        replay_run(&plain, log.cases.items, REPLAY_TO_TIME, ets_vm_clock(self->game.vm));
    SCOPED int32_t *key = allocate(ets_slice_key_size(shared->slice), sizeof *key);
    size_t length = ets_slice_key(shared->slice, plain.vm, key).length;
    return result.problems[PROBLEM_REFUSED] + result.problems[PROBLEM_UNKNOWN_NAME] == 0 &&
           length == ets_slice_key(shared->slice, self->game.vm, self->game.key).length &&
           memcmp(key, self->game.key, length * sizeof *key) == 0;
}

bool find_witness(const model *rules, const move_list *route, const violation *fault,
                  finding *found) {
    route_replay self = {.sought = fault};
    search_round_open(&self.game, rules, true);

    if (fault->kind == FAULT_DEAD_END) {
        play_route(&self, route, route->count, (timing){0});
        self.dead_end = look_at_state(&self.game).hash;
    }
    bool shown =
        (shows_at_a_human_pace(&self, route) || route_shows(&self, route)) && replays_alike(&self);
    if (shown) {
        *found =
            describe_violation(self.game.judge, shown_fault(&self) ? shown_fault(&self) : fault);
        found->events = text_take(&self.log);
    }
    free(self.log.bytes);
    search_round_close(&self.game);
    return shown;
}

finding finding_without_log(const model *rules, const violation *fault) {
    referee *judge = referee_new(rules->shared, NULL, false);
    finding found = describe_violation(judge, fault);
    referee_free(judge);
    return found;
}

static bool is_same_act(const move *a, const move *b) {
    return a->kind == b->kind && a->entity == b->entity && a->verb == b->verb && a->team == b->team;
}

static void add_act(text_buffer *text, const model *rules, const move *step) {
    const ets_vm *vm = rules->shared->ready;
    if (step->kind == MOVE_EVENT) {
        add_handler_name(text, rules->shared->loaded->script, step->argument);
        return;
    }
    const char *name = ets_vm_play_name(vm, (ets_verb)step->verb, step->entity);
    text_printf(text, "%s %s %s", team_word((ets_team)step->team),
                ets_verb_name((ets_verb)step->verb), name ? name : entity_label(vm, step->entity));
}

char *describe_route(const model *rules, const move_list *route) {
    text_buffer text = {0};
    int described = 0;
    for (size_t i = 0; i < route->count; i++) {
        const move *step = &route->items[i];
        int times = 0;
        bool is_first = is_act(step);
        for (size_t other = 0; is_first && other < route->count; other++) {
            times += is_same_act(step, &route->items[other]);
            is_first = other >= i || times == 0;
        }
        if (!is_first) {
            continue;
        }
        if (++described > MAX_PLAYS_DESCRIBED) {
            text_add(&text, ", ...");
            break;
        }
        text_add(&text, described > 1 ? ", " : "");
        add_act(&text, rules, step);
        if (times > 1) {
            text_printf(&text, " (%d times)", times);
        }
    }
    return text_take(&text);
}
