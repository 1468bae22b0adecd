/* `etscript match`: plays the rounds of a match from their event logs or from a server's log, and
 * names its winner. */
#include "tools/match/match.h"
#include "tools/base/threads.h"
#include "tools/base/times.h"
#include "tools/base/words.h"
#include "tools/cli/cli.h"
#include "tools/story/story.h"

enum { MAX_LOADS_SHOWN = 40 };

typedef struct {
    match_plan plan;
    match_score score;
    char *names[2]; /* by contestant */
    diagnostic_list doubts;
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

/* ---- A round -------------------------------------------------------------------------------- */

static void print_heading(const match_job *job, const planned_round *round) {
    say_styled(STYLE_BOLD, "\nRound %d: %s", job->score.rounds + 1,
               file_of_round(&job->plan, round));
    if (round->logged) {
        say_styled(STYLE_BOLD, ", from line %d", round->logged->summary.first_line);
    } else if (round->events->title) {
        say_styled(STYLE_BOLD, ", %s", round->events->title);
    }
    say("\n");
    send_loaded_map(&round->loaded);
}

static void print_story(const match_job *job, const played_round *played) {
    const loaded_map *loaded = &played->planned->loaded;
    const replay_result *result = &played->result;
    const logged_round *logged = played->planned->logged;
    /* What such a replay does would pass for what the server did. */
    bool is_misleading = logged && played->doubts.count > 0;
    ets_round round = ets_vm_round(result->vm);
    if (round.phase == ETS_FAULTED) {
        send_fault(loaded, result->vm);
    }
    json_t *record = result_record(loaded->script, result);
    json_put(record, "{si so* so*}", "round", job->score.rounds + 1, "attackers",
             is_stopwatch(job) ? json_text(job->names[match_attacker(&job->score)]) : NULL,
             "log_line", logged ? json_integer(logged->summary.first_line) : NULL);
    send_record(record);
    if (is_stopwatch(job) && round.phase != ETS_FAULTED) {
        say("Attacking as %s: %s", team_title(ets_enemy_of(round.defender)),
            job->names[match_attacker(&job->score)]);
        if (round.timelimit_ms != ETS_NEVER && !is_misleading) {
            say(", with %s on the clock", format_time(round.timelimit_ms - round.paused_ms).text);
        }
        say(".\n");
    }
    if (is_misleading) {
        return;
    }
    SCOPED text_buffer story_text = {0};
    story_tell_result(loaded->script, result, &story_text);
    say("%s", story_text.bytes);
    if (logged) {
        say("  The replay agrees with the log%s.\n",
            logged->summary.winner_line ? ", which names the same winner" : "");
    }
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
    if (scorer == MATCH_IN_DOUBT) {
        say("This %s is not counted.\n", is_stopwatch(job) ? "map" : "round");
    } else if (is_stopwatch(job)) {
        print_stopwatch_standing(job, round, attacker, scorer);
    } else if (round->winner == ETS_NO_TEAM && scorer >= 0) {
        say("The draw counts for %s, %s.\n", job->names[scorer],
            first_blood == ETS_NO_TEAM ? "because no team got the first kill"
                                       : "who got the first kill");
    }
}

static exit_status play_round(match_job *job, const planned_round *planned) {
    print_heading(job, planned);
    report_progress("round %d of %zu", job->score.rounds + 1, job->plan.rounds.count);
    SCOPED_BY(played_round_free) played_round played = {0};
    if (!match_play_round(&played, &job->plan, &job->score, sink_errors())) {
        return STATUS_UNUSABLE;
    }
    FOR_EACH (each, played.problems) {
        send_diagnostics(each, 1);
    }
    print_story(job, &played);
    diagnostics_add_all(&job->doubts, &played.doubts);
    ets_round round = ets_vm_round(played.result.vm);
    /* A round of a server's log is over, whatever its replay does. */
    if (round.phase != ETS_FAULTED && (round.phase != ETS_RUNNING || planned->logged)) {
        count_round(job, &round, played.first_blood);
    }
    if (played.may_hide_pause) {
        say("A game log does not show pauses. If there was one, this time is too long.\n");
    }
    return round.phase == ETS_FAULTED || played.doubts.count > 0 ? STATUS_FAULT : STATUS_OK;
}

/* ---- The match ------------------------------------------------------------------------------ */

/* Lists the rounds of a server's log, so that the user sees what was left out. */
static void print_logged_rounds(const match_plan *plan) {
    const server_log *log = &plan->server_log;
    int hidden = log->round_count - MAX_LOADS_SHOWN;
    say("%s has %d round%s, not counting warm-up%s\n", plan->server_log_path, log->round_count,
        log->round_count == 1 ? "" : "s", hidden > 0 ? ". `etscript import` lists them all:" : ":");
    FOR_EACH (load, log->loads) {
        bool is_taken = FIND(each, plan->rounds, each->logged->summary.number == load->number);
        if (load->kind == LOAD_ROUND && (load->number > hidden || is_taken)) {
            SCOPED text_buffer line = {0};
            describe_load(&line, load);
            say("  %s%s\n", line.bytes, is_taken ? "" : " (left out)");
        }
    }
    say("\n");
}

static void print_record(const match_job *job, int winner) {
    const match_score *score = &job->score;
    json_auto_t *teams = JSON_RANGE(
        side, 2,
        json_pack("{so si}", "name", json_text(job->names[side]), "points", score->points[side]));
    json_auto_t *doubts =
        JSON_EACH(each, job->doubts,
                  json_pack("{so si so}", "file", json_text(each->place.file), "line",
                            each->place.line, "message", json_text(each->message)));
    const char *word = winner == MATCH_OPEN || winner == MATCH_IN_DOUBT ? NULL
                       : winner == MATCH_TIED                           ? "draw"
                       : is_stopwatch(job) ? (winner ? "second" : "first")
                                           : team_word((ets_team)winner);
    send_as("match", "{si si so so sO sO}", "gametype", score->gametype, "rounds", score->rounds,
            "winner", json_text(word), "winner_name",
            json_text(winner >= 0 ? job->names[winner] : NULL), "teams", teams, "doubts", doubts);
}

static void print_doubts(const match_job *job) {
    say_styled(
        STYLE_BOLD,
        "\nNo winner is named, because the replay may not be what was played. Correct this:\n");
    FOR_EACH (each, job->doubts) {
        SCOPED char *line = diagnostic_as_line(each);
        say("  %s\n", line);
    }
}

static void print_outcome(const match_job *job, int winner, bool broke_off) {
    const match_score *score = &job->score;
    if (winner == MATCH_IN_DOUBT) {
        print_doubts(job);
        return;
    }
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
        const planned_round *round = &plan->rounds.items[played];
        if (score->gametype == ETS_GAMETYPE_LAST_MAN_STANDING &&
            match_winner(score) >= MATCH_TIED) {
            int line = round->logged ? round->logged->summary.first_line : round->events->line;
            send_diagnostics(&(diagnostic){ETS_WARNING,
                                           problem_code(PROBLEM_TOO_LATE),
                                           "the match is already over, so this round is not played",
                                           {file_of_round(plan, round), line}},
                             1);
            break;
        }
        worst = worse_of(worst, play_round(job, round));
    }
    if (worst != STATUS_UNUSABLE) {
        print_record(job, match_winner(score));
        print_outcome(job, match_winner(score), (size_t)score->rounds < played);
    }
    return worst;
}

exit_status command_match(const invocation *call) {
    match_request request = {call->operands, call->operand_count, &call->setup,
                             option_text(call, OPTION_CAMPAIGN)};
    const char *numbers = option_text(call, OPTION_ROUND);
    if (numbers && !round_numbers_read(&request.numbers, numbers)) {
        return complain(
            "--round takes up to %d rounds of the log, such as 3-6 or 1,2,5,6, not `%s`",
            MAX_MATCH_ROUNDS, numbers);
    }
    match_job job = {0};
    bool usable = match_plan_make(&job.plan, &request, sink_errors());
    if (job.plan.server_log.round_count > 0) {
        print_logged_rounds(&job.plan);
    }
    job.score = job.plan.score;
    usable = usable && name_contestants(&job, option_text(call, OPTION_TEAMS));
    exit_status status = usable ? play_match(&job) : STATUS_UNUSABLE;
    free(job.names[0]);
    free(job.names[1]);
    diagnostics_free(&job.doubts);
    match_plan_free(&job.plan);
    return status;
}
