/* A match of several rounds. */
#ifndef TOOLS_MATCH_MATCH_H
#define TOOLS_MATCH_MATCH_H

#include "tools/events/event_log.h"

/* The score of a match, round by round: stopwatch, a campaign, or Last Man Standing. */

/* The two contestants are the Axis and the Allies, by ets_team; but in stopwatch, where the players
 * change sides, 0 are those who attack first. */
enum { MATCH_TIED = -1, MATCH_OPEN = -2 };

/* Fill in the first three fields of a zeroed one. */
typedef struct {
    int gametype;
    int length;      /* the rounds of a whole match; in Last Man Standing, the most */
    bool alternates; /* g_altStopwatchMode */

    int rounds;
    int points[2]; /* by contestant */

    /* Stopwatch: what the first round of the present pair leaves for the second. */
    float time_to_beat; /* minutes; 0 before the first */
    bool was_held;
} match_score;

/* The contestant who attacks in the next round of stopwatch. */
int match_attacker(const match_score *score);

/* Counts a round that has ended. Returns the contestant whom it gives a point, MATCH_TIED if it
 * gives none, or MATCH_OPEN after the first round of a stopwatch pair. */
int match_count(match_score *score, const ets_round *round, ets_team first_blood);

/* A contestant, MATCH_TIED, or MATCH_OPEN while the rounds to come can change that. */
int match_winner(const match_score *score);

/* What `match` is asked to play: each round with its event log, script and map, and the kind of
 * match that they make. */
enum { MAX_MATCH_ROUNDS = 100 };

typedef struct {
    event_log *log;
    log_case *events;
    const char *script; /* the last one before its log on the command line, or NULL */
    loaded_map loaded;
} planned_round;

typedef struct {
    const round_setup *options;
    LIST(planned_round) rounds;
    LIST(event_log *) logs;
    match_score score; /* before the first round */
    diagnostic_list problems;

    const char *campaign_path; /* or NULL */
    campaign_file campaigns;
    const campaign *campaign;
} match_plan;

/* `paths` are scripts, event logs and a campaign. `options` outrank the logs' headers, and
 * `campaign_name` may be NULL. Free the plan either way. */
bool match_plan_make(match_plan *plan, char *const *paths, int count, const round_setup *options,
                     const char *campaign_name, diagnostic_list *errors);
void match_plan_free(match_plan *plan);

#endif
