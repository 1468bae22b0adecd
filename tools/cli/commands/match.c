/* `etscript match`: plays the rounds of a match from their event logs, and names its winner. */
#include "tools/match/match.h"
#include "tools/base/times.h"
#include "tools/base/words.h"
#include "tools/cli/cli.h"
#include "tools/story/story.h"

typedef struct {

    match_plan plan;
    match_score score;
    char *names[2]; /* by contestant */

    const planned_round *round; /* that is being played */
} match_job;

static bool is_stopwatch(const match_job *job) {
    return job->score.gametype == ETS_GAMETYPE_STOPWATCH;
}

static bool name_contestants(match_job *job, const char *teams) {
    const char *comma = teams ? strchr(teams, ',') : NULL;
    if (teams && (!comma || comma == teams || !comma[1])) {
        return fail(sink_errors(), "--teams takes two names with a comma between them, not `%s`",
                    teams);
    }
    for (int side = 0; side < 2; side++) {
        job->names[side] = teams ? side ? copy_text(comma + 1 + strspn(comma + 1, " "))
                                        : copy_bytes(teams, (size_t)(comma - teams))
                           : is_stopwatch(job) ? format_text("Team %c", 'A' + side)
                                               : copy_text(team_title((ets_team)side));
    }
    return true;
}

/* ---- Playing a round ------------------------------------------------------------------------ */

static void on_problem(void *user, const ets_vm *vm, const replay_problem *problem) {
    (void)user, (void)vm;
    if (problem->kind != PROBLEM_REFUSED || !problem->step->expects_refusal) {
        send_problem(problem, problem->said.severity);
    }
}

/* Adds the variables that the server itself sets from round to round. */
static void add_match_cvars(const match_job *job, round_setup *setup) {
    setup_add_number(setup, "g_gametype", job->score.gametype);
    if (is_stopwatch(job)) {
        /* The game writes it with six decimals. */
        SCOPED char *number = format_text("%f", (double)job->score.time_to_beat);
        setup_add_cvar(setup, "g_nextTimeLimit", number);
        setup_add_cvar(setup, "g_currentRound", job->score.rounds % 2 ? "1" : "0");
    }
}

/* ---- Telling of it -------------------------------------------------------------------------- */

static void print_heading(const match_job *job) {
    const planned_round *round = job->round;
    const char *title = round->events->title;
    say_styled(STYLE_BOLD, "\nRound %d: %s%s%s\n", job->score.rounds + 1, round->log->path,
               title ? ", " : "", title ? title : "");
    send_loaded_map(&round->loaded);
}

static void print_story(const match_job *job, const replay_result *result) {
    const loaded_map *loaded = &job->round->loaded;
    ets_round round = ets_vm_round(result->vm);
    if (round.phase == ETS_FAULTED) {
        send_fault(loaded, result->vm);
    }
    json_t *record = result_record(loaded->script, result);
    json_put(record, "{si so*}", "round", job->score.rounds + 1, "attackers",
             is_stopwatch(job) ? json_text(job->names[match_attacker(&job->score)]) : NULL);
    send_record(record);
    if (is_stopwatch(job) && round.phase != ETS_FAULTED) {
        say("Attacking as %s: %s", team_title(ets_enemy_of(round.defender)),
            job->names[match_attacker(&job->score)]);
        if (round.timelimit_ms != ETS_NEVER) {
            say(", with %s on the clock", format_time(round.timelimit_ms - round.paused_ms).text);
        }
        say(".\n");
    }
    SCOPED text_buffer story_text = {0};
    story_tell_result(loaded->script, result, &story_text);
    say("%s", story_text.bytes);
}

static void print_stopwatch_standing(const match_job *job, const ets_round *round, int attacker,
                                     int scorer) {
    const char *attackers = job->names[attacker];
    if (scorer == MATCH_OPEN && job->score.was_held) {
        say("%s defended until the end (a full hold). The teams change sides.\n",
            job->names[1 - attacker]);
    } else if (scorer == MATCH_OPEN) {
        say("The time to beat is %s, set by %s. The teams change sides.\n",
            format_time(clock_of(round)).text, attackers);
    } else if (scorer == MATCH_TIED) {
        say("Both teams defended until the end: a tie on this map.\n");
    } else if (scorer == attacker) {
        say("The attack succeeds in time: the map goes to %s.\n", attackers);
    } else {
        say("The attack does not beat the time: the map goes to %s.\n", job->names[scorer]);
    }
}

static void count_round(match_job *job, const ets_round *round, ets_team first_blood) {
    int attacker = match_attacker(&job->score);
    int scorer = match_count(&job->score, round, first_blood);

    if (is_stopwatch(job)) {
        print_stopwatch_standing(job, round, attacker, scorer);
    } else if (round->winner == ETS_NO_TEAM && scorer >= 0) {
        say("The draw counts for %s, %s.\n", job->names[scorer],
            first_blood == ETS_NO_TEAM ? "because no team got the first kill"
                                       : "who got the first kill");
    }
}

static exit_status play_round(match_job *job) {
    const loaded_map *loaded = &job->round->loaded;
    SCOPED_BY(setup_free) round_setup cvars = {0};
    SCOPED cvar_pairs all = {0};
    add_match_cvars(job, &cvars);
    loaded_map variant = with_cvars(loaded, &cvars, &all);
    print_heading(job);
    SCOPED_BY(driver_close) driver played = {0};
    if (!driver_open(&played, &variant, NULL, sink_errors())) {
        return STATUS_UNUSABLE;
    }
    driver_watch(&played, (round_observer){.on_problem = on_problem});
    replay_result result = replay_run(&played, job->round->events, REPLAY_TO_END, 0);
    print_story(job, &result);
    ets_round round = ets_vm_round(result.vm);
    if (round.phase != ETS_RUNNING && round.phase != ETS_FAULTED) {
        count_round(job, &round, played.at.first_blood);
    }
    bool at_fault = round.phase == ETS_FAULTED || result.problems[PROBLEM_EXPECTATION] > 0;
    return at_fault ? STATUS_FAULT : STATUS_OK;
}

/* ---- The match ------------------------------------------------------------------------------ */

static void print_record(const match_job *job, int winner) {
    const match_score *score = &job->score;
    json_auto_t *teams = JSON_RANGE(
        side, 2,
        json_pack("{so si}", "name", json_text(job->names[side]), "points", score->points[side]));
    const char *word = winner == MATCH_OPEN   ? NULL
                       : winner == MATCH_TIED ? "draw"
                       : is_stopwatch(job)    ? (winner ? "second" : "first")
                                              : team_word((ets_team)winner);
    send_as("match", "{si si so so sO}", "gametype", score->gametype, "rounds", score->rounds,
            "winner", json_text(word), "winner_name",
            json_text(winner >= 0 ? job->names[winner] : NULL), "teams", teams);
}

static void print_outcome(const match_job *job, int winner, bool broke_off) {
    const match_score *score = &job->score;
    if (winner >= 0) {
        say_styled(STYLE_BOLD, "\nThe match goes to %s", job->names[winner]);
    } else if (winner == MATCH_TIED) {
        say_styled(STYLE_BOLD, "\nThe match is a tie");
    } else {
        say_styled(STYLE_BOLD, "\nThe match is not decided, because round %d has no %s",
                   score->rounds + 1, broke_off ? "result" : "log");
    }
    if (!is_stopwatch(job) || score->length > 2) {
        say(": %s %d, %s %d", job->names[0], score->points[0], job->names[1], score->points[1]);
    }
    say(".\n");
}

static exit_status play_match(match_job *job) {
    const match_plan *plan = &job->plan;
    const match_score *score = &job->score;
    send_warnings(&job->plan.problems);
    say("%s, %s%d round%s\n", gametype_name(score->gametype),
        score->gametype == ETS_GAMETYPE_LAST_MAN_STANDING ? "best of " : "", score->length,
        score->length == 1 ? "" : "s");
    exit_status worst = STATUS_OK;
    size_t played = 0;
    for (; played < plan->rounds.count && (size_t)score->rounds == played; played++) {
        job->round = &plan->rounds.items[played];
        if (score->gametype == ETS_GAMETYPE_LAST_MAN_STANDING &&
            match_winner(score) != MATCH_OPEN) {
            send_diagnostics(&(diagnostic){ETS_WARNING,
                                           problem_code(PROBLEM_TOO_LATE),
                                           "the match is already over, so this round is not played",
                                           {job->round->log->path, job->round->events->line}},
                             1);
            break;
        }
        worst = worse_of(worst, play_round(job));
    }
    if (worst != STATUS_UNUSABLE) {
        print_record(job, match_winner(score));
        print_outcome(job, match_winner(score), (size_t)score->rounds < played);
    }
    return worst;
}

exit_status command_match(const invocation *call) {
    match_job job = {0};
    bool usable = match_plan_make(&job.plan, call->operands, call->operand_count, &call->setup,
                                  option_text(call, OPTION_CAMPAIGN), sink_errors());
    job.score = job.plan.score;
    usable = usable && name_contestants(&job, option_text(call, OPTION_TEAMS));
    exit_status status = usable ? play_match(&job) : STATUS_UNUSABLE;
    free(job.names[0]);
    free(job.names[1]);
    match_plan_free(&job.plan);
    return status;
}
