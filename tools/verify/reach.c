/* The search makes only the plays that can bear on a rule, so on its own it would call handlers
 * unreached that are merely beside the point. This makes all plays, from the start and from along
 * each way to end the round, and goes on from wherever it has met something new. */
#include "tools/base/threads.h"
#include "tools/base/times.h"
#include "tools/verify/verification.h"

enum {
    MAX_MOVES = 10000,
    MAX_STOPS_A_WAY = 20,
    PAUSE_MS = 1500,
    LONG_PAUSE_MS = 31000, /* for fuses, decay and dropped objects */
    IDLE_MS = 3600000,
};

/* What this has, even if the search has used up all the time. */
#define LEAST_SECONDS 0.5

typedef struct {
    trial game;
    choice_path choices;
    LIST(checkpoint) stops;
    uint32_t *verbs_made; /* by entity, for each team */
    const bool *reached;
    size_t handler_count, reached_count;
    int moves_left;
    double deadline;
    size_t bytes_left; /* for stops */
} handler_search;

static bool has_time(const handler_search *self) {
    return !interrupted() && clock_seconds() < self->deadline;
}

static bool may_move(const handler_search *self) {
    return self->moves_left > 0 && has_time(self) && self->reached_count < self->handler_count;
}

static void add_stop(handler_search *self) {
    size_t size = ets_vm_snapshot_size(self->game.vm);
    if (is_running(self->game.round) && self->bytes_left >= size) {
        self->bytes_left -= size;
        LIST_ADD(self->stops, (checkpoint){0});
        driver_save(self->game.round, &self->stops.items[self->stops.count - 1]);
    }
}

static bool has_reached_more(handler_search *self) {
    size_t before = self->reached_count;
    self->reached_count = 0;
    for (size_t handler = 0; handler < self->handler_count; handler++) {
        self->reached_count += self->reached[handler];
    }
    return self->reached_count > before;
}

static void pause_for(handler_search *self, int32_t ms) {
    driver_advance(self->game.round, later_by(ets_vm_clock(self->game.vm), ms));
}

/* Without a step, time is up. */
static void try_step(handler_search *self, checkpoint from, const round_step *step) {
    do {
        self->moves_left--;
        driver_restore(self->game.round, &from);
        bool is_new = false;
        self->game.choices = &self->choices;
        if (step) {
            uint32_t *made = &self->verbs_made[2 * step->play.entity + step->play.team];
            is_new = step->kind == STEP_PLAY && !(*made >> step->play.verb & 1);
            *made |= step->kind == STEP_PLAY ? ETS_VERB_BIT(step->play.verb) : 0;
            driver_apply(self->game.round, step);
        } else {
            ets_vm_set_time_up(self->game.vm, ets_vm_clock(self->game.vm));
        }
        self->game.choices = NULL;
        pause_for(self, PAUSE_MS);
        if (has_reached_more(self) || is_new) {
            add_stop(self);
            pause_for(self, LONG_PAUSE_MS);
            has_reached_more(self);
            add_stop(self);
        }
    } while (choose_again(&self->choices) && may_move(self));
}

static void go_on_from(handler_search *self, checkpoint stop) {
    const referee_input *shared = self->game.shared;
    SCOPED LIST(round_step) steps = {0};
    driver_restore(self->game.round, &stop);
    size_t count = ets_vm_plays(self->game.vm, NULL, 0);
    SCOPED ets_play *plays = allocate(count + 1, sizeof *plays);
    ets_vm_plays(self->game.vm, plays, count);
    for (size_t i = 0; i < count; i++) {
        if (referee_allows(self->game.judge, &plays[i])) {
            LIST_ADD(steps, step_of_play(plays[i]));
        }
    }
    FOR_EACH (event, shared->events) {
        if (referee_allows_event(self->game.judge, event->handler)) {
            LIST_ADD(steps, step_of_handler(shared->loaded->script, event->entity, event->handler));
        }
    }
    if (ets_vm_round(self->game.vm).timelimit_ms != ETS_NEVER) {
        try_step(self, stop, NULL);
    }
    for (size_t i = 0; i < steps.count && may_move(self); i++) {
        try_step(self, stop, &steps.items[i]);
    }
}

static void follow_way(handler_search *self, round_plan plan) {
    size_t plays = plan.steps.count;
    size_t stride = plays / MAX_STOPS_A_WAY + 1;
    for (plan.steps.count = plays; plan.steps.count > 0 && has_time(self);
         plan.steps.count -= stride < plan.steps.count ? stride : plan.steps.count) {
        plan.end_ms = plan.steps.items[--plan.steps.count].ms;
        trial_run(&self->game, &plan, (trial_aim){0});
        add_stop(self);
        plan.steps.count++;
    }
}

/* A round that nobody plays in, to its end or for an hour. */
static void stand_idle(handler_search *self) {
    trial_run(&self->game, &(round_plan){.end_ms = LONG_PAUSE_MS}, (trial_aim){0});
    add_stop(self);
    for (int32_t ms = 0; ms < IDLE_MS && has_time(self); ms += LONG_PAUSE_MS) {
        pause_for(self, LONG_PAUSE_MS);
    }
}

void reach_more_handlers(const referee_input *shared, const search_limits *limits,
                         search_result *result) {
    double seconds = limits->seconds - limits->spent - result->seconds;
    handler_search self = {
        .verbs_made =
            allocate(2 * (size_t)ets_vm_entity_count(shared->ready) + 2, sizeof(uint32_t)),
        .reached = result->reached,
        .handler_count = (size_t)shared->loaded->tree->handler_count,
        .moves_left = MAX_MOVES,
        .deadline = clock_seconds() + (seconds > LEAST_SECONDS ? seconds : LEAST_SECONDS),
        .bytes_left = limits->bytes / 2,
    };
    trial_open(&self.game, shared, result->reached, false);
    referee_overlook_endings(self.game.judge);
    stand_idle(&self);
    FOR_EACH (way, result->ways) {
        follow_way(&self, way->plan);
    }
    for (size_t i = 0; i < self.stops.count; i++) {
        if (may_move(&self)) {
            go_on_from(&self, self.stops.items[i]);
        }
        checkpoint_free(&self.stops.items[i]);
    }
    trial_close(&self.game);
    free(self.choices.made.items);
    free(self.stops.items);
    free(self.verbs_made);
}
