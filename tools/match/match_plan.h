/* What `match` is asked to play: each round with its event log, script and map, and the kind of
 * match that they make. */
#ifndef TOOLS_MATCH_MATCH_PLAN_H
#define TOOLS_MATCH_MATCH_PLAN_H

#include "tools/events/event_log.h"
#include "tools/load/loaded_map.h"
#include "tools/match/match_score.h"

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
