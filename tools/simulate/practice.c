/* Nothing in a map says what an objective is worth, or that the Allies should not shoot their own
 * truck. So the bots find out: in each practice round they leave some jobs alone, by lot, and a job
 * is worth the difference that this makes to its team's score. */
#include "tools/base/threads.h"
#include "tools/simulate/simulation.h"

#include <math.h>

enum {
    SKIP_ONE_IN = 5,
    ROUNDS_AT_A_TIME = 384,
    MAX_ROUNDS = 4 * ROUNDS_AT_A_TIME,
    ENOUGH_PLAYS = 150000, /* long rounds get fewer turns of practice */
    STANDARD_ERRORS_OF_DOUBT = 3,
    POINTS_FOR_A_WIN = 100,
};

/* Uneven teams too, so that even a lopsided map is won by both sides. */
static const int team_sizes[][2] = {{5, 5}, {2, 6}, {6, 2}};

/* The same whatever the user's seed, so that the seed changes only luck, and not the bots. */
static const uint64_t practice_seed = UINT64_MAX;

typedef struct {
    simulation *self;
    bool *skipped;             /* by round, and then by job */
    double scores[MAX_ROUNDS]; /* the Allies' */
    int plays[MAX_ROUNDS];
} practice;

line_up practice_line_up(const int sizes[2]) {
    return (line_up){{sizes[ETS_AXIS], sizes[ETS_ALLIES]},
                     {1, 1},
                     {USUAL_TRAVEL_S, USUAL_TRAVEL_S},
                     {TEMPERAMENT_ROVING, TEMPERAMENT_ROVING}};
}

/* A win counts for more, and a loss against, the sooner it comes. */
static double allied_score(const bot_round *game) {
    round_end end = end_of_round(game);
    int32_t limit = ets_vm_round(game->vm).timelimit_ms;
    double time_left = limit <= ETS_MAX_TIME && end.ms < limit ? 1 - (double)end.ms / limit : 0;
    double side = end.outcome == OUTCOME_ALLIES ? 1 : end.outcome == OUTCOME_AXIS ? -1 : 0;
    return side * (1 + time_left) * POINTS_FOR_A_WIN / 2;
}

static void play_round(void *user, int thread, int index) {
    practice *session = user;
    const job_list *jobs = &session->self->jobs;
    bot_round *game = &session->self->games[thread];
    bool *skipped = &session->skipped[(size_t)index * jobs->all.count];
    dice luck = dice_for(practice_seed, (uint64_t)index);
    for (size_t i = 0; i < jobs->all.count; i++) {
        skipped[i] = dice_below(&luck, SKIP_ONE_IN) == 0;
    }
    bot_round_start(game, dice_next(&luck));
    line_up teams = practice_line_up(team_sizes[index % COUNT_OF(team_sizes)]);
    bots_play_round(game, jobs, skipped, &teams, luck);
    session->scores[index] = allied_score(game);
    session->plays[index] = (int)game->round->steps.count + game->tries;
}

/* Takes out what the sizes of the teams explain, and returns the variance that is left. */
static double centre_scores(double *scores, int rounds) {
    double squares = 0;
    for (int kind = 0; kind < (int)COUNT_OF(team_sizes); kind++) {
        double sum = 0;
        int count = 0;
        for (int i = kind; i < rounds; i += COUNT_OF(team_sizes)) {
            sum += scores[i];
            count++;
        }
        for (int i = kind; i < rounds; i += COUNT_OF(team_sizes)) {
            scores[i] -= sum / count;
            squares += scores[i] * scores[i];
        }
    }
    return squares / rounds;
}

static void weigh_job(const practice *session, int rounds, double variance, size_t index) {
    simulation *self = session->self;
    job *work = &self->jobs.all.items[index];
    double sums[2] = {0};
    int counts[2] = {0};
    for (int i = 0; i < rounds; i++) {
        bool skipped = session->skipped[(size_t)i * self->jobs.all.count + index];
        sums[skipped] += session->scores[i];
        counts[skipped]++;
    }
    if (counts[false] > 0 && counts[true] > 0) {
        double gain = sums[false] / counts[false] - sums[true] / counts[true];
        double error = sqrt(variance * (1.0 / counts[false] + 1.0 / counts[true]));
        work->worth = work->play.team == ETS_ALLIES ? gain : -gain;
        work->doubt = STANDARD_ERRORS_OF_DOUBT * error;
        self->avoided[index] = job_matters(work) && work->worth < 0;
    }
}

void practise(simulation *self) {
    size_t job_count = self->jobs.all.count;
    if (job_count == 0) {
        return;
    }
    SCOPED practice *session = allocate(1, sizeof *session);
    session->self = self;
    session->skipped = allocate(MAX_ROUNDS, job_count * sizeof(bool));
    int rounds = 0;
    for (int64_t plays = 0; rounds < MAX_ROUNDS && plays < ENOUGH_PLAYS && !interrupted();) {
        int reached = simulation_spread(self, "practice round", rounds, rounds + ROUNDS_AT_A_TIME,
                                        play_round, session);
        for (; rounds < reached; rounds++) {
            plays += session->plays[rounds];
        }
    }
    double variance = centre_scores(session->scores, rounds);
    for (size_t i = 0; i < job_count; i++) {
        weigh_job(session, rounds, variance, i);
    }
    free(session->skipped);
}
