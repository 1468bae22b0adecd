#include "tools/base/words.h"
#include "tools/match/match.h"

int match_attacker(const match_score *score) {
    return (score->opener + score->rounds) % 2;
}

/* The game has no result of its own for two full holds. Leagues call that a tie. */
static int count_stopwatch(match_score *score, const ets_round *round) {
    bool held = round->winner == round->defender;
    int attacker = match_attacker(score);
    if (score->rounds % 2 == 0) {
        score->time_to_beat = held ? round->timelimit : (float)clock_of(round) / 60000.0F;
        score->was_held = held;
        score->full_limit_ms = round->timelimit_ms - round->paused_ms;
        return MATCH_OPEN;
    }
    score->time_to_beat = 0;
    /* Players change sides within a pair of rounds; between pairs only if they alternate. */
    score->opener = score->alternates ? score->opener : attacker;
    return !held ? attacker : score->was_held ? MATCH_TIED : 1 - attacker;
}

int match_count(match_score *score, const ets_round *round, ets_team first_blood) {
    int scorer = round->winner == ETS_NO_TEAM ? MATCH_TIED : (int)round->winner;
    if (score->gametype == ETS_GAMETYPE_STOPWATCH) {
        scorer = count_stopwatch(score, round);
    } else if (score->gametype == ETS_GAMETYPE_LAST_MAN_STANDING && scorer == MATCH_TIED) {
        scorer = first_blood == ETS_NO_TEAM ? ETS_ALLIES : first_blood;
    }
    scorer = score->is_in_doubt ? MATCH_IN_DOUBT : scorer;
    if (scorer >= 0) {
        score->points[scorer]++;
    }
    score->rounds++;
    score->had_doubts |= score->is_in_doubt;
    score->is_in_doubt &= is_second_attack(score);
    return scorer;
}

int match_winner(const match_score *score) {
    if (score->had_doubts || score->is_in_doubt) {
        return MATCH_IN_DOUBT;
    }
    int left = score->length - score->rounds;
    int points_left = score->gametype == ETS_GAMETYPE_STOPWATCH ? (left + 1) / 2 : left;
    int lead = score->points[0] - score->points[1];
    if (lead > points_left || -lead > points_left) {
        return lead > 0 ? 0 : 1;
    }
    return left > 0 ? MATCH_OPEN : MATCH_TIED;
}
