/* Finds the frames for a route. The start is moment 0, and each step is one more. Two steps keep
 * their order only if one writes what the other uses. That, and every wait, fuse and limit, says
 * that one moment is at least so many frames after another, and the earliest frames that meet all
 * such bounds are found as longest paths. A circle that gains is a route that cannot be. */
#include "tools/search/route.h"

enum { MAX_PLAYS_SPACED = 40, SPREAD_STEPS = 32767 };

typedef struct {
    int from, to;
    int64_t frames;
    int clock; /* that calls for it, or ETS_NONE */
} time_bound;

typedef struct {
    int since; /* a moment; ETS_NONE if it is not running */

    ets_clock_change length;
} running_clock;

/* A clock whose length a draw decides. */
typedef struct {
    int since, until; /* the second is ETS_NONE if it never runs out */
    ets_clock_change length;
} drawn_clock;

typedef struct {
    int written;    /* the last moment that has */
    LIST(int) read; /* since then */
} variable_use;

typedef struct {
    const model *rules;
    const route *way;
    pace how;
    int moments;
    LIST(time_bound) bounds;
    running_clock *running;
    variable_use *uses;
    LIST(drawn_clock) drawn;
    int64_t *frames;
    int *pushed_by; /* by moment: the bound */
} schedule;

static const transition *step_at(const schedule *self, int moment) {
    return &self->rules->transitions.items[moment > 0 ? self->way->steps.items[moment - 1] : 0];
}

static bool is_between_frames(const transition *step) {
    return step->clock == ETS_NONE && step->kind != MOVE_LOOSEN;
}

static void require(schedule *self, int from, int to, int64_t frames, int clock) {
    LIST_ADD(self->bounds, (time_bound){from, to, frames, clock});
}

/* ---- The bounds ----------------------------------------------------------------------------- */

static bool counts_as_first(const schedule *self, int clock, int other) {
    return self->how.is_careful ? clock != other && !is_timed_before(self->rules, other, clock)
                                : is_timed_before(self->rules, clock, other);
}

/* The clock has not run out when that step is taken. */
static void hold_until(schedule *self, int clock, int moment) {
    const running_clock *timer = &self->running[clock];
    const transition *step = step_at(self, moment);
    bool would_be_first = is_between_frames(step) ||
                          (step->clock != ETS_NONE && counts_as_first(self, clock, step->clock));
    bool may_be_short = self->how.is_careful && !timer->length.is_drawn &&
                        timer->length.least > 0 && step->clock != clock;
    int32_t frames = may_be_short ? timer->length.least : timer->length.most;
    if (frames != ETS_NEVER && moment > timer->since) {
        require(self, moment, timer->since, (int64_t)would_be_first - frames, clock);
    }
}

static void stop_clock(schedule *self, int clock, int moment, bool runs_out) {
    running_clock *timer = &self->running[clock];
    if (timer->since == ETS_NONE) {
        return;
    }
    if (runs_out && !(clock == self->rules->limit && self->how.has_free_limit)) {
        require(self, timer->since, moment, timer->length.least, clock);
    }
    if (runs_out || self->how.holds == HOLDS_EVERY_CLOCK || clock == self->rules->limit) {
        bool is_over = clock >= self->rules->limit && step_at(self, moment)->kind == MOVE_LOOK &&
                       step_at(self, moment - 1)->ends;
        hold_until(self, clock, moment - is_over);
    }
    if (timer->length.is_drawn) {
        LIST_ADD(self->drawn,
                 (drawn_clock){timer->since, runs_out ? moment : ETS_NONE, timer->length});
    }
    timer->since = ETS_NONE;
}

static void change_clock(schedule *self, const ets_clock_change *change, int moment) {
    running_clock *timer = &self->running[change->clock];
    if (change->kind == ETS_CLOCK_STARTS || change->kind == ETS_CLOCK_STOPS) {
        stop_clock(self, change->clock, moment, false);
        *timer = (running_clock){change->kind == ETS_CLOCK_STARTS ? moment : ETS_NONE, *change};
    } else if (timer->since == ETS_NONE) {
        return;
    } else if (change->kind == ETS_CLOCK_IS_BELOW) {
        bool is_free = change->clock == self->rules->limit && self->how.has_free_limit;
        require(self, timer->since, moment,
                is_free ? 0 : (int64_t)timer->length.least - change->most, change->clock);
    } else if (change->kind == ETS_CLOCK_HURRIES) {
        timer->length.least = 0;
    } else {
        hold_until(self, change->clock, moment);
        timer->length.least += change->least;
        timer->length.most += change->least;
        if (change->least < 0 && timer->length.most < self->frames[moment] + 1) {
            *timer = (running_clock){moment, {change->clock, ETS_CLOCK_STARTS, 1, 1}};
        }
    }
}

static void keep_order(schedule *self, int earlier, int later) {
    int first = step_at(self, earlier)->clock;
    int second = step_at(self, later)->clock;
    bool needs_new_frame =
        second != ETS_NONE && step_at(self, earlier)->kind != MOVE_LOOSEN &&
        (first == ETS_NONE || first == second || counts_as_first(self, second, first));
    require(self, earlier, later, needs_new_frame, needs_new_frame ? second : ETS_NONE);
}

static void hold_clocks_of(schedule *self, uint32_t variable, int moment) {
    for (int clock = 0; clock < (int)self->rules->clocks.count; clock++) {
        if ((uint32_t)self->rules->clocks.items[clock].variable == variable &&
            self->running[clock].since != ETS_NONE) {
            hold_until(self, clock, moment);
        }
    }
}

static void order_by_use(schedule *self, int moment) {
    const transition *step = step_at(self, moment);
    FOR_EACH (id, step->effects) {
        const effect *does = effect_at(&self->rules->effects, *id);
        variable_use *use = &self->uses[does->variable];
        bool writes = does->kind == FOR_ONE_VALUE
                          ? does->written != does->operand
                          : does->kind != FOR_A_CLASS || does->written != NO_VALUE;
        writes |= FIND(change, step->changes,
                       (uint32_t)self->rules->clocks.items[change->clock].variable ==
                           does->variable) != NULL;
        keep_order(self, use->written, moment);
        if (does->kind == FOR_ONE_VALUE && self->how.holds >= HOLDS_THOSE_READ) {
            hold_clocks_of(self, does->variable, moment);
        }
        if (!writes) {
            LIST_ADD(use->read, moment);
            continue;
        }
        FOR_EACH (reader, use->read) {
            keep_order(self, *reader, moment);
        }
        use->written = moment;
        use->read.count = 0;
    }
}

static void add_bounds(schedule *self) {
    const model *rules = self->rules;
    for (size_t clock = 0; clock < rules->clocks.count; clock++) {
        self->running[clock].since = ETS_NONE;
    }
    FOR_EACH (left, self->way->start->clocks) {
        change_clock(self, left, 0);
    }
    int ending = ETS_NONE;
    int follows_the_rest = 0; /* the last moment that comes after all before it */
    for (int moment = 1; moment < self->moments; moment++) {
        const transition *step = step_at(self, moment);
        bool follows_all = step->ends || step->kind == MOVE_TIME_UP || step->suspicions.count > 0 ||
                           moment + 1 == self->moments;
        keep_order(self, 0, moment);
        for (int earlier = follows_the_rest; follows_all && earlier < moment; earlier++) {
            keep_order(self, earlier, moment);
        }
        follows_the_rest = follows_all ? moment : follows_the_rest;
        if (ending != ETS_NONE) {
            require(self, moment, ending, 0, step->clock);
        }
        self->frames[moment] = self->frames[moment - 1];
        order_by_use(self, moment);
        if (step->clock != ETS_NONE) {
            const running_clock *timer = &self->running[step->clock];
            int64_t due =
                timer->since == ETS_NONE ? 0 : self->frames[timer->since] + timer->length.least;
            self->frames[moment] = due > self->frames[moment] ? due : self->frames[moment];
            stop_clock(self, step->clock, moment, true);
        }
        FOR_EACH (change, step->changes) {
            change_clock(self, change, moment);
        }
        ending = step->ends ? moment : ending;
    }
    for (int clock = 0; clock < (int)rules->clocks.count; clock++) {
        stop_clock(self, clock, self->moments - 1, false);
    }
}

/* ---- Solving them --------------------------------------------------------------------------- */

/* A moment that lies on a circle of the bounds that have pushed the moments on, or ETS_NONE. */
static int find_circle(const schedule *self) {
    SCOPED int *met_from = allocate((size_t)self->moments, sizeof *met_from);
    for (int first = 0; first < self->moments; first++) {
        int moment = first;
        for (; !met_from[moment] && self->pushed_by[moment] != ETS_NONE;
             moment = self->bounds.items[self->pushed_by[moment]].from) {
            met_from[moment] = first + 1;
        }
        if (met_from[moment] == first + 1) {
            return moment;
        }
    }
    return ETS_NONE;
}

static bool solve(schedule *self, tracking *culprits) {
    for (int moment = 0; moment < self->moments; moment++) {
        self->frames[moment] = moment == 0 ? 0 : INT32_MIN;
        self->pushed_by[moment] = ETS_NONE;
    }
    for (bool has_moved = true; has_moved;) {
        has_moved = false;
        FOR_EACH (bound, self->bounds) {
            if (self->frames[bound->from] + bound->frames > self->frames[bound->to]) {
                self->frames[bound->to] = self->frames[bound->from] + bound->frames;
                self->pushed_by[bound->to] = (int)(bound - self->bounds.items);
                has_moved = true;
            }
        }
        int circle = find_circle(self);
        for (int moment = circle; circle != ETS_NONE && self->bounds.items;) {
            const time_bound *bound = &self->bounds.items[self->pushed_by[moment]];
            if (culprits) {
                track_clock(culprits, bound->clock);
            }
            moment = bound->from;
            if (moment == circle) {
                return false;
            }
        }
    }
    return true;
}

/* As early as can be, the plays often come all in one instant. That is hard to believe, and to
 * follow. */
static void space_plays(schedule *self) {
    static const int32_t pauses[] = {10000, 1000, 200};
    int previous = 0;
    for (int moment = 1, spaced = 0; moment < self->moments && spaced < MAX_PLAYS_SPACED;
         moment++) {
        if (!is_play(step_at(self, moment))) {
            continue;
        }
        for (size_t i = spaced++ == 0; i < COUNT_OF(pauses); i++) {
            require(self, previous, moment, pauses[i] / self->rules->frame_ms, ETS_NONE);
            if (solve(self, NULL)) {
                break;
            }
            self->bounds.count--;
        }
        previous = moment;
    }
    solve(self, NULL);
}

/* ---- The plan ------------------------------------------------------------------------------- */

static int32_t time_after(const schedule *self, int moment, int64_t frames) {
    const ets_vm *vm = self->rules->shared->ready;
    int64_t number = ets_vm_frame_number(vm, self->way->start->ms) + self->frames[moment] + frames;
    return ets_vm_frame_time(vm, number < INT32_MAX ? (int32_t)number : INT32_MAX);
}

static void plan_draws(const schedule *self, int moment, round_plan *plan) {
    const transition *step = step_at(self, moment);
    add_planned_draws(&plan->draws, step->draws.items, step->draws.count);
    FOR_EACH (timer, self->drawn) {
        const ets_clock *clock = &self->rules->clocks.items[timer->length.clock];
        int64_t frames = timer->until == ETS_NONE
                             ? timer->length.most
                             : self->frames[timer->until] - self->frames[timer->since];
        int64_t spread = timer->length.most - timer->length.least;
        if (timer->since == moment && clock->kind == ETS_CLOCK_OF_WAIT) {
            LIST_ADD(plan->waits, (planned_wait){clock->entity, time_after(self, moment, 0),
                                                 time_after(self, moment, frames)});
        } else if (timer->since == moment && spread > 0) {
            LIST_ADD(plan->draws, (planned_draw){clock->entity, ETS_NONE,
                                                 (int32_t)((frames - timer->length.least) *
                                                           SPREAD_STEPS / spread)});
        }
    }
}

typedef struct {
    int64_t half_frames; /* plays come after their frame */
    int moment;
} timed_moment;

static int compare_moments(const void *a, const void *b) {
    const timed_moment *first = a;
    const timed_moment *second = b;
    return first->half_frames == second->half_frames  ? first->moment - second->moment
           : first->half_frames < second->half_frames ? -1
                                                      : 1;
}

static void write_plan(const schedule *self, round_plan *plan) {
    const draw_plan *start = &self->rules->shared->starts.items[self->way->start->draws];
    round_plan_free(plan);
    add_planned_draws(&plan->draws, start->items, start->count);
    SCOPED bool *is_unsure = allocate(self->rules->clocks.count, sizeof *is_unsure);
    SCOPED timed_moment *in_time = allocate((size_t)self->moments, sizeof *in_time);
    for (int moment = 0; moment < self->moments; moment++) {
        in_time[moment] = (timed_moment){
            2 * self->frames[moment] + is_between_frames(step_at(self, moment)), moment};
    }
    qsort(in_time, (size_t)self->moments, sizeof *in_time, compare_moments);
    for (int i = 0; i < self->moments; i++) {
        int moment = in_time[i].moment;
        const transition *step = step_at(self, moment);
        plan_draws(self, moment, plan);
        if (is_play(step) || (step->clock != ETS_NONE && is_unsure[step->clock])) {
            LIST_ADD(plan->steps,
                     (plan_step){time_after(self, moment, 0), step->step, step->clock});
        }
        FOR_EACH (change, step->changes) {
            if (change->kind == ETS_CLOCK_STARTS) {
                is_unsure[change->clock] = change->least < change->most && !change->is_drawn;
            }
        }
    }
    plan->end_ms = time_after(self, self->moments - 1, 0);
}

bool schedule_route(const model *rules, const route *way, pace how, round_plan *plan,
                    tracking *culprits) {
    size_t moments = way->steps.count + 1;
    schedule self = {rules,
                     way,
                     how,
                     (int)moments,
                     .running = allocate(rules->clocks.count, sizeof *self.running),
                     .uses = allocate(rules->variables.count, sizeof *self.uses),
                     .frames = allocate(moments, sizeof *self.frames),
                     .pushed_by = allocate(moments, sizeof(int))};
    add_bounds(&self);
    bool is_solved = solve(&self, culprits);
    if (is_solved && how.is_slow) {
        space_plays(&self);
    }
    if (is_solved) {
        write_plan(&self, plan);
    }
    for (size_t i = 0; i < rules->variables.count; i++) {
        free(self.uses[i].read.items);
    }
    free(self.uses);
    free(self.bounds.items);
    free(self.running);
    free(self.drawn.items);
    free(self.frames);
    free(self.pushed_by);
    return is_solved;
}
