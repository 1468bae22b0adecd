#include "tools/import/import.h"

#include "tools/import/search.h"

enum { SECOND_MS = 1000, MINUTE_MS = 60000, DRAWS_TO_DOUBT = 4 };

static bool has_other_winner(const load_summary *summary, const ets_vm *vm) {
    ets_round round = ets_vm_round(vm);
    return summary->winner_line && round.phase != ETS_RUNNING && round.phase != ETS_FAULTED &&
           round.winner != summary->winner;
}

static disagreement judge(const rebuilt_round *rebuilt) {
    const matcher *marks = rebuilt->marks;
    int32_t until = rebuilt->now;
    disagreement found = {marks->tally.extras ? marks->tally.first_extra_ms : ETS_NEVER, SIZE_MAX,
                          marks->tally.extras};
    const logged_round *round = marks->round;
    for (size_t i = 0; i < round->marks.count && round->marks.items[i].ms <= until; i++) {
        if (matcher_misses(marks, i) && found.count++ == marks->tally.extras) {
            found.mark = i;
            found.ms = round->marks.items[i].ms < found.ms ? round->marks.items[i].ms : found.ms;
        }
    }
    if (found.count == 0 && has_other_winner(&round->summary, rebuilt->vm)) {
        return (disagreement){round->summary.length_ms, SIZE_MAX, 1, .is_about_winner = true};
    }
    return found;
}

/* The log says when each pause ended, so the game must not end one sooner by itself. */
static void allow_for_pauses(imported_round *self) {
    enum { USUAL_LONGEST_S = 180, MARGIN_S = 5 };
    const logged_round *round = self->marks.round;
    if (round->pauses.count == 0) {
        return;
    }
    int32_t last = round->pauses.items[round->pauses.count - 1].countdown;
    int32_t span_s =
        ((last == ETS_NONE ? round->summary.length_ms : last) - round->pauses.items[0].began) /
            SECOND_MS +
        MARGIN_S;
    if (span_s > USUAL_LONGEST_S) {
        setup_add_number(&self->assumed_setup, "match_timeoutlength", span_s);
    }
}

static void configure(imported_round *self, assumptions assumed) {
    setup_free(&self->assumed_setup);
    if (assumed.fps) {
        setup_add_number(&self->assumed_setup, "sv_fps", assumed.fps);
    }
    if (assumed.limit_cvar) {
        setup_add_number(&self->assumed_setup, assumed.limit_cvar, assumed.limit);
    }
    allow_for_pauses(self);
    self->variant = with_cvars(&self->variant, &self->assumed_setup, &self->cvars);
    self->assumed = assumed;
}

static bool attempt(imported_round *self, assumptions assumed, bool stops_early) {
    rebuilt_round_close(&self->rebuilt);
    configure(self, assumed);
    self->marks.tolerance = assumed.tolerance;
    for (size_t i = 0; i < self->marks.round->marks.count; i++) {
        self->marks.states[i].rough = false;
    }
    self->marks.work += self->marks.round->marks.count / 8;
    if (!rebuilt_round_open(&self->rebuilt, &self->variant, &self->marks, &self->draws,
                            self->errors)) {
        return false;
    }
    deduce_round(&self->rebuilt, stops_early);
    self->result = judge(&self->rebuilt);
    return true;
}

typedef struct {
    assumptions assumed;
    disagreement result;
    uint64_t work; /* that had been done before it */
    bool is_current;
} best_attempt;

static bool is_worth_going_on(const imported_round *self, const best_attempt *best) {
    return best->result.count > 0 && self->marks.work < MAX_WORK;
}

static void consider(imported_round *self, best_attempt *best, assumptions assumed) {
    if (is_worth_going_on(self, best)) {
        uint64_t work = self->marks.work;
        best->is_current = attempt(self, assumed, false) && self->result.count < best->result.count;
        if (best->is_current) {
            *best = (best_attempt){assumed, self->result, work, true};
        }
    }
}

/* Makes the best attempt the current one again. */
static void return_to(imported_round *self, best_attempt *best) {
    if (!best->is_current) {
        uint64_t work = self->marks.work;
        self->marks.work = best->work;
        attempt(self, best->assumed, false);
        self->marks.work = work > self->marks.work ? work : self->marks.work;
        best->result = self->result;
        best->is_current = true;
    }
}

static bool is_given(const imported_round *self, const char *name) {
    bool is = false;
    for (size_t i = 0; i < self->given->cvar_count; i++) {
        const ets_pair *cvar = &self->given->cvars[i];
        is = same_name(cvar->key, name) ? ets_real_of(cvar->value) != 0 : is;
    }
    return is;
}

/* The next usual frame rate above `fps` on whose frames all the log's times lie, or 0. */
static int next_fps(const logged_round *round, int fps) {
    static const int rates[] = {20, 40, 50, 100, 125};
    const int *next =
        FIND_ROW(rate, rates, *rate > fps && round->time_grid % (SECOND_MS / *rate) == 0);
    return next ? *next : 0;
}

/* A round that lasts other than the script says was played under an admin's limit, or in the second
 * half of a stopwatch match. */
static void consider_limits(imported_round *self, best_attempt *best) {
    const load_summary *summary = &self->marks.round->summary;
    if (is_given(self, "g_nextTimeLimit")) {
        return;
    }
    bool is_limit_open = !is_given(self, "g_userTimeLimit");
    return_to(self, best);
    ets_round round = ets_vm_round(self->rebuilt.vm);
    assumptions assumed = best->assumed;
    int32_t slack =
        assumed.tolerance > ETS_STANDARD_FRAME_MS ? assumed.tolerance : ETS_STANDARD_FRAME_MS;
    int32_t length_ms = played_ms(self->marks.round);
    int32_t minutes = (length_ms + slack) / MINUTE_MS;
    bool ran_out = summary->ending == ENDING_TIMELIMIT;
    self->outlasts_limit = round.phase == ETS_ENDED_BY_TIMELIMIT &&
                           round.timelimit_ms - round.paused_ms + slack < length_ms;
    assumed.limit_cvar = "g_userTimeLimit";
    if (is_limit_open && ran_out && minutes > 0 && length_ms - minutes * MINUTE_MS < slack) {
        assumed.limit = (float)minutes;
    } else if (ran_out && round.gametype == ETS_GAMETYPE_STOPWATCH) {
        assumed.limit_cvar = "g_nextTimeLimit";
        assumed.limit = (float)(length_ms - 1) / MINUTE_MS;
    } else if (is_limit_open && !ran_out && round.phase == ETS_ENDED_BY_TIMELIMIT) {
        assumed.limit = (float)(minutes + 1);
    } else {
        return;
    }
    consider(self, best, assumed);
}

/* Whether a charge that is burning at `ms` takes longer than its fuse. */
static bool has_slow_fuse(const logged_round *round, int32_t ms) {
    const log_mark *blast = FIND(each, round->marks, each->kind == MARK_BLAST && each->ms >= ms);
    for (const log_mark *mark = blast; mark && mark > round->marks.items;) {
        mark--;
        if (mark->kind >= MARK_PLANT && mark->kind <= MARK_BLAST && mark->text == blast->text) {
            return mark->kind == MARK_PLANT && mark->ms <= ms &&
                   blast->ms - mark->ms > ETS_FUSE_MS + 2 * SECOND_MS;
        }
    }
    return false;
}

bool gives_pause_away(const imported_round *self) {
    const logged_round *logged = self->marks.round;
    ets_round round = ets_vm_round(self->rebuilt.vm);
    int32_t ms = self->result.ms;
    if (logged->shows_pauses || self->result.is_about_winner) {
        return false;
    }
    bool runs_on = round.phase == ETS_ENDED_BY_TIMELIMIT && round.ms == ms &&
                   ms + self->assumed.tolerance < logged->summary.length_ms;
    bool has_other_time_to_beat =
        is_given(self, "g_nextTimeLimit") && logged->summary.ending == ENDING_TIMELIMIT &&
        round.phase != ETS_ENDED_BY_SCRIPT && logged->summary.length_ms == ms;
    return runs_on || has_other_time_to_beat || has_slow_fuse(logged, ms);
}

static bool comes_after(draw_slot a, draw_slot b) {
    return a.ms > b.ms || (a.ms == b.ms && a.ordinal > b.ordinal);
}

static bool gets_further(disagreement a, disagreement b) {
    return a.ms > b.ms || (a.ms == b.ms && a.mark > b.mark);
}

/* Tries the other results of the last few draws before the disagreement. */
static bool mend_a_draw(imported_round *self, assumptions assumed) {
    disagreement before = self->result;
    draw_slot doubted[DRAWS_TO_DOUBT];
    size_t count = 0;
    const draw_list *made = &self->rebuilt.draws_made;
    for (size_t i = made->count; i-- > 0 && count < DRAWS_TO_DOUBT;) {
        if (made->items[i].ms <= before.ms &&
            (self->draws.count == 0 ||
             comes_after(made->items[i], self->draws.items[self->draws.count - 1]))) {
            doubted[count++] = made->items[i];
        }
    }
    for (size_t i = 0; i < count; i++) {
        LIST_ADD(self->draws, doubted[i]);
        int32_t *value = &self->draws.items[self->draws.count - 1].value;
        int32_t best_value = 0;
        disagreement best = before;
        for (*value = 1; *value < doubted[i].value && self->marks.work < MAX_WORK; ++*value) {
            if (attempt(self, assumed, true) && gets_further(self->result, best)) {
                best = self->result;
                best_value = *value;
            }
        }
        *value = best_value;
        if (best_value > 0) {
            return attempt(self, assumed, true);
        }
        self->draws.count--;
    }
    return false;
}

static void solve_draws(imported_round *self, best_attempt *best) {
    return_to(self, best);
    if (self->rebuilt.draws_made.count == 0 || best->result.count == 0) {
        return;
    }
    while (self->result.count > 0 && mend_a_draw(self, best->assumed)) {
    }
    best->is_current = false;
    return_to(self, best);
}

bool import_round(imported_round *self, const logged_round *round, const loaded_map *loaded,
                  bool solves_draws, diagnostic_list *errors) {
    *self = (imported_round){.given = &loaded->config, .variant = *loaded, .errors = errors};
    self->variant.config.zero_draws |= solves_draws;
    matcher_open(&self->marks, round, self->given);

    int fitting_fps = next_fps(round, 0);
    bool is_rounded = round->is_coarse || (!fitting_fps && !round->is_debug);
    assumptions assumed = {.tolerance = is_rounded ? SECOND_MS : 0};
    bool finds_fps = !is_given(self, "sv_fps") && !round->is_coarse;
    assumed.fps = finds_fps && fitting_fps > 20 ? fitting_fps : 0;
    if (!attempt(self, assumed, false)) {
        return false;
    }
    best_attempt best = {assumed, self->result, 0, true};
    if (finds_fps && fitting_fps == 20) {
        assumed.fps = next_fps(round, fitting_fps);
        consider(self, &best, assumed);
    }
    if (is_worth_going_on(self, &best) && solves_draws) {
        solve_draws(self, &best);
    }
    if (is_worth_going_on(self, &best)) {
        consider_limits(self, &best);
    }
    /* Builds of the game round the lengths of moves differently. */
    assumed = best.assumed;
    if (assumed.tolerance == 0) {
        assumed.tolerance = ETS_STANDARD_FRAME_MS;
        consider(self, &best, assumed);
    }
    return_to(self, &best);
    self->was_cut_short =
        self->result.count > 0 && (self->marks.work > MAX_WORK || is_spent(&self->rebuilt));
    if (round->is_debug) {
        join_escorts(&self->rebuilt);
    }
    return true;
}

void imported_round_free(imported_round *self) {
    rebuilt_round_close(&self->rebuilt);
    matcher_close(&self->marks);
    setup_free(&self->assumed_setup);
    free(self->cvars.items);
    free(self->draws.items);
}
