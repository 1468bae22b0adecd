/* What the parts of the bots' model share in one round. bots.c runs the round, choices.c says where
 * a bot goes next, and fights.c whether it gets there. */
#ifndef TOOLS_SIMULATE_BOT_TEAMS_H
#define TOOLS_SIMULATE_BOT_TEAMS_H

#include "tools/simulate/bots.h"

typedef enum { BOT_DEAD, BOT_TRAVELLING, BOT_DELIVERING, BOT_BUILDING, BOT_STAYING } bot_state;

typedef struct {
    ets_team team;
    temperament temperament;
    bool is_guard; /* it stays back, and only undoes the enemy's work */
    int lane;      /* which of several ways in it prefers, modulo their number */
    bot_state state;
    int32_t due; /* when that state is over, or has its next step */
    int32_t since;
    int job;      /* or ETS_NONE, on patrol */
    int aim;      /* the job that it last chose, which may lie behind that one; or ETS_NONE */
    int carrying; /* the job in which it took an object, or ETS_NONE */
    int goal;     /* the entity to which it is taking that */
    spot at, to;  /* where it last stood, and where it is going */
    spot spawn;
    int32_t spawned_at;
} bot;

typedef struct {
    int place;    /* in its team's order */
    double worth; /* as the team judges it in this round */
    int32_t touched_at;
    int32_t left_at;  /* when a bot last left it because nothing new happened; or 0 */
    int tried_at;     /* the round's count of changes when it was last tried on the side, plus 1 */
    bool brings_news; /* what that showed */
    spot dropped_at;
} job_use;

typedef struct {
    LIST(int) order; /* its jobs, shuffled for each round */
    int alive;
    int32_t wave_offset;
    spot front; /* where the last of its bots to choose a job has gone */
} team_state;

typedef struct {
    bot_round *game;
    const job_list *jobs;
    const bool *skipped;
    const line_up *teams;
    dice luck;
    job_use *uses;
    bot bots[2 * MAX_BOTS_A_TEAM];
    int bot_count;
    team_state sides[2];
    int32_t timers_due; /* or ETS_NEVER, while no vehicle has been escorted of late */
} bot_teams;

static inline const job *job_at(const bot_teams *self, int index) {
    return &self->jobs->all.items[index];
}

static inline int32_t time_now(const bot_teams *self) {
    return self->game->round->at.now;
}

/* ---- bots.c --------------------------------------------------------------------------------- */

/* A job's entity as it is now, and a play on that. */
ets_entity target_of(const bot_teams *self, int index);
ets_play play_of(const bot_teams *self, int index, ets_verb verb);
/* The first step of a job. */
round_step step_of_job(const bot_teams *self, int index);
bool make_play(bot_teams *self, int index, ets_verb verb);
void leave_post(bot_teams *self, const bot *who);

/* ---- choices.c ------------------------------------------------------------------------------ */

void make_plans(bot_teams *self, ets_team team);
/* How long a team takes on average. */
int32_t trip_ms(const bot_teams *self, ets_team team, spot from, spot to);
/* Whether a bot may do a job now. */
bool is_open(const bot_teams *self, const bot *who, int index);
/* Chooses among the goals that would take what a bot carries, and keeps to the last choice. */
bool find_delivery(bot_teams *self, bot *who, ets_play *chosen);
/* Sends a bot on its next trip, from a spawn if it is dead. */
void set_out(bot_teams *self, bot *who);
/* The enemy hears of dynamite and of a dropped object, and turns back for it. */
void raise_alarm(bot_teams *self, int index);

/* ---- fights.c ------------------------------------------------------------------------------- */

bool survives_the_way(bot_teams *self, bot *who);

#endif
