/* Plays one round of a match, and finds any reason not to trust its result. */
#include "tools/base/times.h"
#include "tools/base/words.h"
#include "tools/match/match.h"

/* Two lengths that are each measured in whole seconds may differ by this much. */
enum { COARSE_SLACK_MS = 2000, MINUTE_MS = 60000 };

/* The first is the one to mend: the others may follow from it. */
static void add_doubt(played_round *self, source_place place, const char *reason) {
    if (self->doubts.count == 0) {
        problem_add(&self->doubts, ETS_ERROR, NULL, (source_place){place.file, place.line}, "%s",
                    reason);
    }
}

/* The variables that the server itself sets from round to round. */
static void set_match_cvars(played_round *self, float time_to_beat) {
    const match_score *score = self->score;
    setup_add_number(&self->match_cvars, "g_gametype", score->gametype);
    if (score->gametype == ETS_GAMETYPE_STOPWATCH) {
        /* The game writes it with six decimals. */
        SCOPED char *number = format_text("%f", (double)time_to_beat);
        setup_add_cvar(&self->match_cvars, "g_nextTimeLimit", number);
        setup_add_cvar(&self->match_cvars, "g_currentRound", score->rounds % 2 ? "1" : "0");
    }
    self->variant = with_cvars(&self->planned->loaded, &self->match_cvars, &self->all_cvars);
    self->variant.cvars = self->all_cvars;
}

/* ---- From an event log ---------------------------------------------------------------------- */

/* The second attack may be written out in full, to show that it was too slow. A time past even the
 * first round's limit is a slip. */
static bool is_cut_off_by_time_to_beat(const played_round *self, const ets_vm *vm,
                                       const replay_problem *problem) {
    ets_round round = ets_vm_round(vm);
    return is_second_attack(self->score) && round.phase == ETS_ENDED_BY_TIMELIMIT &&
           (problem->kind == PROBLEM_TOO_LATE || problem->kind == PROBLEM_TIMING) &&
           problem->ms - round.paused_ms <= self->score->full_limit_ms;
}

static void on_problem(void *user, const ets_vm *vm, const replay_problem *problem) {
    played_round *self = user;
    if (problem->kind == PROBLEM_REFUSED && problem->step->expects_refusal) {
        return;
    }
    diagnostic said = problem->said;
    SCOPED char *message = problem_message(problem);
    said.message = message;
    diagnostics_add(&self->problems, &said);
    if (problem->kind != PROBLEM_WAIT_AHEAD && !is_cut_off_by_time_to_beat(self, vm, problem)) {
        add_doubt(self, said.place, message);
    }
}

static bool play_events(played_round *self, diagnostic_list *errors) {
    log_case *events = self->planned->events;
    set_match_cvars(self, self->score->time_to_beat);
    if (events->doubt) {
        add_doubt(self, (source_place){events->file, events->doubt_line}, events->doubt);
    }
    if (!driver_open(&self->replay, &self->variant, NULL, errors)) {
        return false;
    }
    self->replay.reports_progress = true;
    driver_watch(&self->replay, (round_observer){self, .on_problem = on_problem});
    self->result = replay_run(&self->replay, events, REPLAY_TO_END, 0);
    self->first_blood = self->replay.at.first_blood;
    return true;
}

/* ---- From a server's log -------------------------------------------------------------------- */

/* After a first round in doubt it is not known, and 0 lets the log show it. */
static float logged_time_to_beat(const played_round *self) {
    const logged_round *logged = self->planned->logged;
    float minutes = self->score->is_in_doubt ? 0 : self->score->time_to_beat;
    int32_t length_ms = played_ms(logged);
    bool is_rounded = minutes > 0 && logged->is_coarse &&
                      logged->summary.ending == ENDING_TIMELIMIT &&
                      abs(length_ms - (int32_t)(minutes * MINUTE_MS)) <= COARSE_SLACK_MS;
    return is_rounded ? (float)(length_ms - 1) / MINUTE_MS : minutes;
}

static void on_logged_problem(void *user, const ets_vm *vm, const replay_problem *problem) {
    (void)vm;
    played_round *self = user;
    diagnostic said = problem->said;
    if (problem->kind == PROBLEM_WAIT_AHEAD) {
        said.place = (source_place){self->file, self->planned->logged->pauses.items[0].line};
        diagnostics_add(&self->problems, &said);
    }
}

static bool play_logged(played_round *self, diagnostic_list *errors) {
    const logged_round *logged = self->planned->logged;
    imported_round *imported = &self->imported;
    set_match_cvars(self, logged_time_to_beat(self));
    if (!import_round(imported, logged, &self->variant, !self->variant.setup.has_random, errors)) {
        return false;
    }
    if (logged->pauses.count > 0) {
        driver_watch(&imported->rebuilt.player,
                     (round_observer){self, .on_problem = on_logged_problem});
        rebuilt_round_replay(&imported->rebuilt);
    }
    self->result = (replay_result){imported->rebuilt.vm};
    self->first_blood = imported->rebuilt.player.at.first_blood;
    SCOPED text_buffer reason = {0};
    if (imported->result.count > 0) {
        int line = describe_disagreement(&reason, imported, &self->variant);
        source_place place = {self->file, line};
        problem_add(&self->problems, ETS_ERROR, "log-disagrees", place, "%s", reason.bytes);
        add_doubt(self, place, reason.bytes);
    } else if (describe_lack_of_result(&reason, imported)) {
        add_doubt(self, (source_place){self->file, logged->summary.first_line}, reason.bytes);
    }
    return true;
}

/* A config that is not at hand may set another limit, but only in whole minutes. */
static bool has_odd_limit(const played_round *self) {
    const assumptions *assumed = &self->imported.assumed;
    int32_t past_a_minute = (played_ms(self->planned->logged) + COARSE_SLACK_MS) % MINUTE_MS;
    return assumed->limit_cvar &&
           (past_a_minute > 2 * COARSE_SLACK_MS || names_server(self->planned->script));
}

/* Which team attacks first on a later map is the league's choice, which only the players show. */
static void follow_sides(played_round *self, match_score *score) {
    const planned_round *round = self->planned;
    source_place place = {self->file, round->logged->summary.first_line};
    ets_team attackers = ets_enemy_of(ets_vm_round(self->result.vm).defender);
    score->first_side = score->rounds == 0 ? attackers : score->first_side;
    bool is_known = round->sides == SIDES_SAME || round->sides == SIDES_SWAPPED;
    int attacker = (attackers == score->first_side) == (round->sides == SIDES_SAME) ? 0 : 1;
    bool is_odd = !is_second_attack(score) && has_odd_limit(self);
    if (is_odd && self->imported.outlasts_limit && !round->logged->shows_pauses) {
        add_doubt(self, place,
                  "this round lasts longer than its time limit; " PAUSE_IS_LIKELY
                  ", or give the server's config with --config");
    } else if (is_odd) {
        add_doubt(self, place,
                  "time runs out before the limit, so this may be the second round of another "
                  "match; choose the rounds, as in --round 2-3, or give the config with --config");
    } else if (round->sides == SIDES_OTHER_PLAYERS) {
        add_doubt(self, place,
                  "other teams play this round than the one before, so it may be of another match; "
                  "choose the rounds, as in --round 3-6");
    } else if (is_known && !is_second_attack(score)) {
        score->opener = attacker;
    } else if (is_known && attacker != match_attacker(score)) {
        add_doubt(self, place,
                  "the same players attack as in the round before, so the two are no stopwatch "
                  "pair; choose the rounds, as in --round 2-3");
    }
}

/* If time runs out in the second round of a pair, that shows the first one's true time. The warning
 * about a first round does for the second too. */
static bool may_hide_pause(const played_round *self, const match_plan *plan) {
    const planned_round *next = self->planned + 1;
    ets_round round = ets_vm_round(self->result.vm);
    if (self->planned->logged->shows_pauses || round.winner == round.defender ||
        self->doubts.count > 0 || self->score->is_in_doubt) {
        return false;
    }
    return is_second_attack(self->score) ? self->score->was_held
                                         : next == plan->rounds.items + plan->rounds.count ||
                                               next->logged->summary.ending != ENDING_TIMELIMIT;
}

bool match_play_round(played_round *self, const match_plan *plan, match_score *score,
                      diagnostic_list *errors) {
    const planned_round *round = &plan->rounds.items[score->rounds];
    *self = (played_round){.planned = round, .score = score, .file = file_of_round(plan, round)};
    if (!(round->logged ? play_logged : play_events)(self, errors)) {
        return false;
    }
    if (round->logged && score->gametype == ETS_GAMETYPE_STOPWATCH) {
        follow_sides(self, score);
        self->may_hide_pause = may_hide_pause(self, plan);
    }
    score->is_in_doubt |= self->doubts.count > 0;
    return true;
}

void played_round_free(played_round *self) {
    driver_close(&self->replay);
    imported_round_free(&self->imported);
    diagnostics_free(&self->problems);
    diagnostics_free(&self->doubts);
    setup_free(&self->match_cvars);
    free(self->all_cvars.items);
}
