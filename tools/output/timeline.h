/* Sends a replay as it happens: as a timeline to read, or as JSON records. */
#ifndef TOOLS_OUTPUT_TIMELINE_H
#define TOOLS_OUTPUT_TIMELINE_H

#include "tools/driver/replay.h"

/* Replays a case as replay_run does, and tells its story, any fault and the result. With `trace` it
 * tells of each handler and action too. */
replay_result send_replay(driver *round, log_case *events, replay_extent extent, int32_t until,
                          bool trace);
/* Sends a problem as a diagnostic at the log's line. */
void send_problem(const replay_problem *problem, ets_severity severity);

#endif
