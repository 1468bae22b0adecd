#include "tools/search/question.h"

#include "tools/base/threads.h"
#include "tools/base/times.h"

enum {
    MAX_ROUNDS = 40,
    LONGEST_DELAY_MS = 24 * 3600000,
    MAX_FRAMES_OUT_OF_STEP = 200,
};

static const struct {
    size_t states; /* to look at for a route */
    uint64_t work; /* for ruling all routes out */
    size_t zones;
    int32_t horizon_ms;
} efforts[EFFORTS] = {
    {3000, 1000000, 4000, 6000},
    {30000, 8000000, 20000, 70000},
    {3000, 1000000, 4000, ETS_MAX_TIME},
    {300000, 40000000, MAX_VALUES, ETS_MAX_TIME},
};

typedef struct {
    search *in;
    const question *asked;
    round_plan *plan;
    route_guide timeless, timed;
    space with_clocks;
    tracking tracked;
    byte_pool plans_tried; /* for this route */
    route way;             /* the last that was found */
    size_t clocks_in_proof;
    size_t mark;            /* in the diagram, after what has no clocks */
    bool skips_settled;     /* no route from a settled start has shown it */
    bool has_tried_in_vain; /* a plan that was timed for a route */
} inquiry;

/* Several paces often come to the same plan. */
static bool is_new_plan(inquiry *self) {
    SCOPED LIST(int32_t) times = {0};
    LIST_ADD(times, self->plan->end_ms);
    FOR_EACH (each, self->plan->steps) {
        LIST_ADD(times, each->ms);
    }
    size_t known = self->plans_tried.runs.count;
    return byte_pool_add(&self->plans_tried, times.items, times.count * sizeof *times.items) ==
           known;
}

static bool try_plan(inquiry *self) {
    if (!is_new_plan(self) || !search_may_go_on(self->in)) {
        return false;
    }
    self->has_tried_in_vain = true;
    return self->asked->tries ? self->asked->tries(self->asked->user, self->plan)
                              : trial_fit(&self->in->round, self->plan, self->in->rules.timeless,
                                          (trial_aim){self->asked->shows, self->asked->user});
}

static bool stands_as_at_start(const inquiry *self) {
    const ets_model *timeless = self->in->rules.timeless;
    int clocks = 0;
    ets_model_clocks(timeless, &clocks);
    return !FIND(left, self->way.start->clocks,
                 left->clock < clocks - 1 && is_tracked(&self->tracked, left->clock) &&
                     ets_model_time_left(timeless, self->in->round.vm, left->clock).least !=
                         left->least);
}

/* How long a plan can be put off so that the loops of an idle map stand as they did; at most `ms`.
 */
static int32_t delay_in_step(inquiry *self, int32_t ms) {
    const round_start *start = self->way.start;
    int32_t frame_ms = self->in->rules.frame_ms;
    int32_t first =
        ms > MAX_FRAMES_OUT_OF_STEP * frame_ms ? ms - MAX_FRAMES_OUT_OF_STEP * frame_ms : ms;
    int32_t best = ms;
    trial_run(&self->in->round,
              &(round_plan){.draws = self->in->rules.shared->starts.items[start->draws],
                            .end_ms = start->ms + first},
              (trial_aim){0});
    for (int32_t delay = first; delay <= ms; delay += frame_ms) {
        driver_advance(self->in->round.round, start->ms + delay);
        best = stands_as_at_start(self) ? delay : best;
    }
    return best;
}

/* To track the round's clock is to follow each loop of the map for the whole round. So a route that
 * ends with that clock is first timed without it, and then put off until time really is up. */
static bool try_at_the_limit(inquiry *self, pace how, tracking *culprits) {
    const model *rules = &self->in->rules;
    const ets_clock_change *limit =
        FIND(left, self->way.start->clocks, left->clock == rules->limit);
    SCOPED_BY(round_plan_free) round_plan early = {0};
    how.has_free_limit = true;
    if (!limit || !schedule_route(rules, &self->way, how, &early, culprits)) {
        return false;
    }
    int64_t frames = (int64_t)limit->least - (early.end_ms - self->way.start->ms) / rules->frame_ms;
    int32_t most = frames > 0 && frames * rules->frame_ms < LONGEST_DELAY_MS
                       ? (int32_t)frames * rules->frame_ms
                       : 0;
    int32_t in_step = delay_in_step(self, most);
    for (int attempt = 0; attempt < 2; attempt++) {
        round_plan_free(self->plan);
        *self->plan = round_plan_copy(&early);
        put_plan_off(self->plan, 0, attempt == 0 ? in_step : most);
        self->plan->end_ms = later_by(early.end_ms, most);
        if (try_plan(self)) {
            return true;
        }
    }
    return false;
}

/* `culprits` is left empty if the route can be timed so. */
static bool try_pace(inquiry *self, pace how, tracking *culprits) {
    const model *rules = &self->in->rules;
    move_kind last =
        rules->transitions.items[self->way.steps.items[self->way.steps.count - 1]].kind;
    tracking_free(culprits);
    if (schedule_route(rules, &self->way, how, self->plan, culprits)) {
        return try_plan(self);
    }
    if (!is_tracked(culprits, rules->limit) || (last != MOVE_TIME_UP && last != MOVE_LOOK)) {
        return false;
    }
    SCOPED_BY(tracking_free) tracking others = {0};
    bool is_shown = try_at_the_limit(self, how, &others);
    if (others.clocks.count > 0 || how.holds < HOLDS_EVERY_CLOCK) {
        tracking_free(culprits);
        *culprits = others;
        others = (tracking){0};
    }
    return is_shown;
}

/* The clocks that a route leaves running will mostly run out without harm. So it is first tried as
 * if they all did, and at a human pace; and then more and more strictly. */
static bool try_route(inquiry *self) {
    SCOPED_BY(tracking_free) tracking culprits = {0};
    byte_pool_free(&self->plans_tried);
    for (strictness holds = HOLDS_NO_CLOCK;
         holds <= HOLDS_EVERY_CLOCK && culprits.clocks.count == 0; holds++) {
        const pace paces[] = {{holds, true, true}, {holds, false, true}, {holds}};
        for (size_t i = 0; i < COUNT_OF(paces); i++) {
            if (try_pace(self, paces[i], &culprits)) {
                return true;
            }
        }
    }
    FOR_EACH (clock, culprits.clocks) {
        track_clock(&self->tracked, *clock);
    }
    return false;
}

static const route_guide *guide_for(const inquiry *self) {
    return self->timed.in && self->with_clocks.tracked.clocks.count == self->tracked.clocks.count
               ? &self->timed
               : &self->timeless;
}

/* A route from a map that has settled is easier to believe than one that begins at once. */
static route_outcome seek(inquiry *self) {
    const route_guide *guide = guide_for(self);
    route_outcome outcome =
        self->skips_settled
            ? THERE_IS_NO_ROUTE
            : find_route(guide, &self->tracked, true, efforts[self->in->effort].states, &self->way);
    self->skips_settled = outcome == THERE_IS_NO_ROUTE;
    bool is_hopeless = outcome == ROUTE_IS_TOO_HARD && self->in->effort == 0;
    return outcome == ROUTE_IS_FOUND || is_hopeless
               ? outcome
               : find_route(guide, &self->tracked, false, efforts[self->in->effort].states,
                            &self->way);
}

static void forget_clocks(inquiry *self) {
    guide_free(&self->timed);
    space_free(&self->with_clocks);
    self->tracked.effects.count = 0;
    forget_zones(&self->in->rules);
    diagram_forget(self->in->sets, self->mark);
}

/* Returns whether the tracked clocks rule it out. */
static bool is_ruled_out(inquiry *self) {
    forget_clocks(self);
    begin_attempt(self->in, efforts[self->in->effort].work / (self->asked->is_optional ? 4 : 1));
    self->with_clocks = narrow_space(self->in, &self->tracked, self->timeless.in->allowed);
    target sought = self->asked->aim(self->asked->user, &self->with_clocks);
    if (!end_attempt(self->in)) {
        forget_clocks(self);
        return false;
    }
    if (sought.states != NO_STATES) {
        self->timed = guide_to(&self->with_clocks, sought);
    }
    return sought.states == NO_STATES;
}

/* When a route can be timed and still shows nothing: first the clocks that it leaves running, then
 * all that it has to do with, and then all there are. */
static bool track_more(inquiry *self) {
    const model *rules = &self->in->rules;
    enum { UNUSED, STOPPED, RUNNING };
    SCOPED uint8_t *states = allocate(rules->clocks.count, 1);
    for (size_t i = 0; self->way.start && i < self->way.start->clocks.count; i++) {
        states[self->way.start->clocks.items[i].clock] = RUNNING;
    }
    FOR_EACH (id, self->way.steps) {
        const transition *step = &rules->transitions.items[*id];
        if (step->clock != ETS_NONE) {
            states[step->clock] = STOPPED;
        }
        FOR_EACH (change, step->changes) {
            states[change->clock] = change->kind != ETS_CLOCK_STOPS ? RUNNING
                                    : states[change->clock]         ? STOPPED
                                                                    : UNUSED;
        }
    }
    states[rules->limit] = UNUSED;
    bool has_grown = false;
    for (int wanted = RUNNING; wanted >= UNUSED && !has_grown; wanted--) {
        FOR_EACH (step, rules->transitions) {
            has_grown |= step->clock != ETS_NONE && step->clock != rules->limit &&
                         states[step->clock] == wanted && track_clock(&self->tracked, step->clock);
        }
    }
    return has_grown || track_clock(&self->tracked, rules->limit);
}

static answer inquire(inquiry *self) {
    for (int round = 0; round < MAX_ROUNDS && search_may_go_on(self->in); round++) {
        size_t tracked = self->tracked.clocks.count;
        route_outcome outcome = seek(self);
        if (outcome == THERE_IS_NO_ROUTE && guide_for(self)->sought.is_whole) {
            return self->in->stop == GOES_ON ? CANNOT_HAPPEN : IS_OPEN;
        }
        if (outcome == ROUTE_IS_FOUND && try_route(self)) {
            return IS_SHOWN;
        }
        if (self->tracked.clocks.count > tracked) {
            continue;
        }
        if (self->timeless.in->is_guess || self->in->rules.guesses_turns) {
            break;
        }
        if (self->clocks_in_proof < tracked) {
            self->clocks_in_proof = tracked;
            if (is_ruled_out(self)) {
                return CANNOT_HAPPEN;
            }
        } else if (outcome == ROUTE_IS_TOO_HARD || (tracked > 0 && !self->timed.in) ||
                   self->asked->is_optional || !track_more(self)) {
            break;
        }
    }
    return IS_OPEN;
}

/* Of two clocks that run out in one frame, a route may count on either to be first if one is of a
 * vehicle that something can ride on. A real round has only one order. */
static bool is_shown_by_usual_turns(inquiry *self) {
    model *rules = &self->in->rules;
    if (!self->has_tried_in_vain ||
        !FIND(clock, self->tracked.clocks,
              rules->clocks.items[*clock].first_turn < rules->clocks.items[*clock].last_turn)) {
        return false;
    }
    forget_clocks(self);
    self->skips_settled = false;
    rules->guesses_turns = true;
    bool is_shown = inquire(self) == IS_SHOWN;
    rules->guesses_turns = false;
    return is_shown;
}

answer ask(space *in, const question *asked, round_plan *plan) {
    target sought = asked->aim(asked->user, in);
    if (!search_may_go_on(in->in) || sought.states == NO_STATES) {
        return in->in->stop == GOES_ON ? CANNOT_HAPPEN : IS_OPEN;
    }
    inquiry self = {in->in, asked, plan, guide_to(in, sought)};
    in->in->rules.most_zones = efforts[in->in->effort].zones;
    in->in->rules.horizon = efforts[in->in->effort].horizon_ms / in->in->rules.frame_ms;
    self.mark = diagram_mark(in->in->sets);
    answer found = inquire(&self);
    found = found == IS_OPEN && is_shown_by_usual_turns(&self) ? IS_SHOWN : found;
    forget_clocks(&self);
    guide_free(&self.timeless);
    tracking_free(&self.tracked);
    free(self.way.steps.items);
    byte_pool_free(&self.plans_tried);
    return found;
}
