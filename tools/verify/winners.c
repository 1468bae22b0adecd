/* The ways in which a round can end, and what can be wrong with them as a whole. */
#include "tools/base/words.h"
#include "tools/verify/verifier.h"

enum { ANY_STATEMENT = -2, WORK_OF_A_LARGE_SEARCH = 500000, WORK_FOR_OWN_PLAYS = 300000 };

typedef struct {
    verifier *of;
    round_ending ending; /* with ANY_STATEMENT, only its winner counts */
    bool needs_old_winner;
    answer found;
} sought_ending;

static bool is_same_ending(const round_ending *a, const round_ending *b) {
    return a->winner == b->winner && (a->statement == ANY_STATEMENT ||
                                      (a->statement == b->statement && a->by_clock == b->by_clock));
}

static bool ends_so(const void *user, const transition *step) {
    const sought_ending *self = user;
    return step->ends && is_same_ending(&self->ending, &step->ending) &&
           !(self->needs_old_winner && step->ending.has_new_winner);
}

static target aim_at_ending(void *user, space *in) {
    return target_of_step(in, (transition_filter){ends_so, user}, NO_STATES);
}

/* That the clock may cut into an ordinary ending is no way of its own. */
static target aim_at_quiet_ending(void *user, space *in) {
    target aimed = aim_at_ending(user, in);
    state_set quiet = hopeless_states(in, running_states(in->in, in->reached),
                                      &(game){{comes_by_itself}, {ends_by_script}});
    aimed.states = set_common(in->in->sets, aimed.states, quiet);
    return aimed;
}

/* A script may set another limit as time runs out, and end the round all the same. */
static bool is_by_clock(const sought_ending *self, const ets_round *now) {
    return now->end_statement == ETS_NONE || now->ms == now->timelimit_ms ||
           (self->ending.by_clock && now->ms >= self->of->settled.timelimit_ms);
}

static bool shows_ending(void *user, trial *round, bool is_through) {
    (void)is_through;
    const sought_ending *self = user;
    if (is_running(round->round) || ets_vm_phase(round->vm) == ETS_FAULTED) {
        return false;
    }
    ets_round now = ets_vm_round(round->vm);
    return is_same_ending(&self->ending,
                          &(round_ending){now.winner, is_by_clock(self, &now), now.end_statement});
}

/* ---- Who can win ---------------------------------------------------------------------------- */

typedef LIST(sought_ending) ending_list;

static bool is_by_team(const void *user, const transition *step) {
    return step->kind != MOVE_PLAY || step->step.play.team == *(const ets_team *)user;
}

static bool is_sound_and_by_team(const void *user, const transition *step) {
    return !step->is_left_out && is_by_team(user, step);
}

/* In a large search, the winners' own plays may reach far fewer states, and mostly have a way. */
static bool has_own_way(verifier *self, question asked, ets_team team, round_plan *plan) {
    search *found = &self->found;
    if (diagram_work(found->sets) < WORK_OF_A_LARGE_SEARCH || self->all.is_guess) {
        return false;
    }
    begin_attempt(found, WORK_FOR_OWN_PLAYS);
    space alone = narrow_space(found, NULL, (transition_filter){is_sound_and_by_team, &team});
    asked.is_optional = true;
    return end_attempt(found) && ask(&alone, &asked, plan) == IS_SHOWN;
}

static void seek_way(verifier *self, sought_ending *sought, bool is_needed) {
    const round_ending *ending = &sought->ending;
    const way_to_end *other = FIND(way, self->result->ways,
                                   way->ending.winner == ending->winner && !way->ending.by_clock);
    bool is_cut_short = FIND(way, self->result->ways,
                             ending->by_clock && ending->statement != ETS_NONE &&
                                 way->ending.statement == ending->statement &&
                                 way->ending.winner == ending->winner);
    if (FIND(way, self->result->ways,
             is_same_ending(&way->ending, ending))) { /* by a lesser effort */
        sought->found = IS_SHOWN;
        return;
    }
    round_plan plan = {0};
    question asked = {ending->by_clock && other && !self->all.is_guess ? aim_at_quiet_ending
                                                                       : aim_at_ending,
                      shows_ending, sought, !is_needed || other};
    sought->found = is_cut_short ? CANNOT_HAPPEN
                    : has_own_way(self, asked, ending->winner, &plan)
                        ? IS_SHOWN
                        : ask(&self->sound, &asked, &plan);
    if (sought->found == CANNOT_HAPPEN && !is_cut_short &&
        self->sound.reached != self->all.reached) {
        sought->found = ask(&self->all, &asked, &plan);
    }
    if (sought->found == IS_OPEN && !ending->by_clock) {
        LIST_ADD(self->result->open_ways, *ending);
    }
    if (sought->found == IS_SHOWN) {
        plan.end_ms = ets_vm_clock(self->found.round.vm);
        LIST_ADD(self->result->ways, (way_to_end){*ending, plan});
    } else {
        round_plan_free(&plan);
    }
}

static ending_list seek_ways(verifier *self) {
    ending_list endings = {0};
    for (int by_clock = 0; by_clock < 2; by_clock++) {
        FOR_EACH (step, self->found.rules.transitions) {
            if (step->ends && step->ending.by_clock == by_clock &&
                !FIND(each, endings, is_same_ending(&each->ending, &step->ending))) {
                LIST_ADD(endings, (sought_ending){self, step->ending});
            }
        }
    }
    self->result->open_ways.count = 0;
    FOR_EACH (each, endings) {
        seek_way(self, each, self->result->sought_dead_ends);
    }
    for (ets_team team = ETS_AXIS; team <= ETS_ALLIES; team++) {
        self->result->cannot_win[team] =
            self->found.stop == GOES_ON && !self->found.rules.gap && !self->all.is_guess &&
            self->settled.gametype != ETS_GAMETYPE_LAST_MAN_STANDING &&
            !FIND(each, endings, each->ending.winner == team && each->found != CANNOT_HAPPEN);
    }
    return endings;
}

const way_to_end *scripted_win(const search_result *result, ets_team team) {
    return FIND(each, result->ways, !each->ending.by_clock && each->ending.winner == team);
}

/* ---- What is wrong with that ---------------------------------------------------------------- */

static void judge_reach_of_endings(verifier *self, const ending_list *endings) {
    const ets_script *script = self->shared->loaded->script;
    int first = find_action(script, "wm_endround");
    violation fault = violation_of(FAULT_NO_ENDING, 0);
    if (first == ETS_NONE || !ets_effects_of_line(script, first).ends_round ||
        FIND(each, self->result->ways, each->ending.statement != ETS_NONE)) {
        return;
    }
    if (FIND(each, *endings, each->ending.statement != ETS_NONE && each->found == IS_OPEN)) {
        add_doubt(self, &fault);
    } else {
        fault.is_too_late = FIND(each, *endings, each->ending.statement != ETS_NONE) != NULL;
        add_finding_without_log(self, fault);
    }
}

static const plan_step *enemy_play(const round_plan *plan, ets_team team) {
    return FIND(each, plan->steps, each->step.kind == STEP_PLAY && each->step.play.team != team);
}

static void judge_chances(verifier *self, ets_team team) {
    const search_result *result = self->result;
    const way_to_end *others = scripted_win(result, ets_enemy_of(team));
    way_to_end *way = FIND(each, result->ways, each->ending.winner == team);
    violation fault = violation_of(way ? FAULT_NEEDS_ENEMY : FAULT_CANNOT_WIN, 0);
    fault.team = team;
    if (!way && others && result->cannot_win[team]) {
        fault.ending = others->ending.statement;
        sought_ending theirs = {self, others->ending};
        trial_run(&self->found.round, &others->plan, (trial_aim){0});
        fault.statement = ets_vm_round(self->found.round.vm).winner_statement;
        if (is_worth_asking(self, &fault) &&
            !add_finding(self, &others->plan, (trial_aim){shows_ending, &theirs}, fault)) {
            add_finding_without_log(self, fault);
        }
    } else if (!way && others) {
        add_doubt(self, &fault);
    }
    if (!way || !is_worth_asking(self, &fault) ||
        FIND(each, result->ways, each->ending.winner == team && !enemy_play(&each->plan, team))) {
        return;
    }
    space alone = narrow_space(&self->found, NULL, (transition_filter){is_by_team, &team});
    sought_ending any = {self, {team, false, ANY_STATEMENT}};
    SCOPED_BY(round_plan_free) round_plan plan = {0};
    answer found = ask(&alone, &(question){aim_at_ending, shows_ending, &any}, &plan);
    fault.statement = way->ending.statement;
    fault.entity = enemy_play(&way->plan, team)->step.play.entity;
    fault.verb = enemy_play(&way->plan, team)->step.play.verb;
    if (found == IS_OPEN ||
        (found == CANNOT_HAPPEN &&
         !add_finding(self, &way->plan, (trial_aim){shows_ending, &any}, fault))) {
        add_doubt(self, &fault);
    }
}

static bool is_no_play(const void *user, const transition *step) {
    (void)user;
    return !is_play(step);
}

static bool is_own_play(const void *user, const transition *step) {
    return step->kind != MOVE_EVENT && is_by_team(user, step);
}

/* The side that wins on time may end the round on purpose: then it sets the winner first. */
static void judge_defenders(verifier *self, const ending_list *endings) {
    ets_team team = self->settled.winner;
    FOR_EACH (each, *endings) {
        sought_ending stray = {self, each->ending, .needs_old_winner = true};
        violation fault = violation_of(FAULT_STRAY_ENDING, 0);
        fault.team = team;
        fault.statement = each->ending.statement;
        if (team == ETS_NO_TEAM || each->ending.winner != team || each->ending.by_clock ||
            !is_worth_asking(self, &fault) ||
            !FIND(step, self->found.rules.transitions, ends_so(&stray, step))) {
            continue;
        }
        space idle = narrow_space(&self->found, NULL, (transition_filter){is_no_play});
        space alone = narrow_space(&self->found, NULL, (transition_filter){is_own_play, &team});
        if (target_of_step(&idle, (transition_filter){ends_so, &stray}, NO_STATES).states ==
            NO_STATES) {
            seek_fault(self, &alone, &(question){aim_at_ending, shows_ending, &stray}, fault, NULL);
        }
    }
}

void seek_winners(verifier *self) {
    SCOPED ending_list endings = seek_ways(self);
    /* What lies beyond these faults may well be what is missed here. */
    if (!self->result->sought_dead_ends || self->all.is_guess || has_found(self, FAULT_FATAL) ||
        has_found(self, FAULT_LOST_ENDING)) {
        return;
    }
    judge_reach_of_endings(self, &endings);
    FOR_EACH (each, endings) { /* if it cannot be, there may be a dead end that it hides */
        violation fault = violation_of(FAULT_DEAD_END, 0);
        fault.team = each->ending.winner;
        if (each->found == IS_OPEN && !each->ending.by_clock && fault.team != ETS_NO_TEAM &&
            !scripted_win(self->result, fault.team)) {
            add_doubt(self, &fault);
        }
    }
    if (self->settled.gametype == ETS_GAMETYPE_LAST_MAN_STANDING ||
        ets_facts_of(self->shared->loaded->setup.dialect)->has_no_winner) {
        return;
    }
    for (ets_team team = ETS_AXIS; team <= ETS_ALLIES; team++) {
        /* Without a limit the defenders cannot win either, which is said already, or meant. */
        if (team != self->settled.winner || self->settled.timelimit_ms != ETS_NEVER) {
            judge_chances(self, team);
        }
    }
    judge_defenders(self, &endings);
}
