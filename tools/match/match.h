/* A match of several rounds. */
#ifndef TOOLS_MATCH_MATCH_H
#define TOOLS_MATCH_MATCH_H

#include "tools/import/import.h"
#include "tools/import/server_log.h"

/* The score of a match, round by round: stopwatch, a campaign, or Last Man Standing. */

/* The two contestants are the Axis and the Allies, by ets_team; but in stopwatch, where the players
 * change sides, 0 are those who attack first. */
enum { MATCH_TIED = -1, MATCH_OPEN = -2, MATCH_IN_DOUBT = -3 };

/* Fill in the first three fields of a zeroed one. */
typedef struct {
    int gametype;
    int length;      /* the rounds of a whole match; in Last Man Standing, the most */
    bool alternates; /* g_altStopwatchMode */

    int rounds;
    int points[2];    /* by contestant */
    bool is_in_doubt; /* the present round or pair, which then gives no point */
    bool had_doubts;

    /* Stopwatch: what the first round of the present pair leaves for the second. */
    float time_to_beat; /* minutes; 0 before the first */
    int32_t full_limit_ms;
    bool was_held;
    int opener;          /* the contestant who attacks in that first round */
    ets_team first_side; /* the side that attacks in the first round of all */
} match_score;

static inline bool is_second_attack(const match_score *score) {
    return score->gametype == ETS_GAMETYPE_STOPWATCH && score->rounds % 2 == 1;
}

/* The contestant who attacks in the next round of stopwatch. */
int match_attacker(const match_score *score);

/* Counts a round that has ended. Returns the contestant whom it gives a point, MATCH_TIED if it
 * gives none, MATCH_OPEN after the first round of a stopwatch pair, or MATCH_IN_DOUBT. */
int match_count(match_score *score, const ets_round *round, ets_team first_blood);

/* A contestant, MATCH_TIED, MATCH_IN_DOUBT, or MATCH_OPEN while the rounds to come can change that.
 */
int match_winner(const match_score *score);

/* What `match` is asked to play: each round with its log, script and map, and the kind of match
 * that they make. */
enum { MAX_MATCH_ROUNDS = 100 };

/* It has either an event log and its case, or a round of the server's log. */
typedef struct {
    event_log *log;
    log_case *events;
    const char *script; /* from the command line, or NULL */
    loaded_map loaded;
    const logged_round *logged;
    side_change sides; /* since the first round */
} planned_round;

typedef struct {
    const round_setup *options;
    LIST(planned_round) rounds;
    LIST(const char *) scripts;
    LIST(event_log *) logs;
    kept_files kept;
    const char *server_log_path; /* in place of those logs, or NULL */
    server_log server_log;
    match_score score; /* before the first round */
    diagnostic_list problems;

    const char *campaign_path; /* or NULL */
    campaign_file campaigns;
    const campaign *campaign;
} match_plan;

/* The rounds of a server's log that make the match. Zeroed, it asks for all. */
typedef struct {
    int items[MAX_MATCH_ROUNDS];
    int count;
} round_numbers;

/* Reads such as "3-6" or "1,2,5-6". */
bool round_numbers_read(round_numbers *numbers, const char *text);

typedef struct {
    char *const *paths; /* scripts, a campaign, and event logs or a server's log */
    int path_count;
    const round_setup *options; /* which outrank the logs */
    const char *campaign_name;  /* or NULL */
    round_numbers numbers;
} match_request;

/* Free the plan either way. */
bool match_plan_make(match_plan *plan, const match_request *request, diagnostic_list *errors);
void match_plan_free(match_plan *plan);
/* The part of match_plan_make that reads `server_log_path` and loads its rounds' maps. */
bool plan_logged_rounds(match_plan *plan, const round_numbers *numbers, diagnostic_list *errors);

static inline const char *file_of_round(const match_plan *plan, const planned_round *round) {
    return round->logged ? plan->server_log_path : round->log->path;
}

/* It must stay where it is. */
typedef struct {
    const planned_round *planned;
    replay_result result;
    ets_team first_blood;
    diagnostic_list problems;
    diagnostic_list doubts; /* at most one: why its result may not be that of the real round */
    bool may_hide_pause;    /* its stopwatch time is from a game log, and nothing confirms it */

    /* The rest is private. */
    const match_score *score;
    const char *file;
    round_setup match_cvars;
    cvar_pairs all_cvars;
    loaded_map variant;
    driver replay;
    imported_round imported;
} played_round;

/* Plays the round that is next by `score`, and notes there who attacks and whether there is a
 * doubt; it does not count the round. Free it either way. */
bool match_play_round(played_round *self, const match_plan *plan, match_score *score,
                      diagnostic_list *errors);
void played_round_free(played_round *self);

#endif
