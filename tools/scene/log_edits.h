/* Changes to the text of an event log. Each keeps the user's own lines and comments, and returns a
 * new text, to be freed. */
#ifndef TOOLS_SCENE_LOG_EDITS_H
#define TOOLS_SCENE_LOG_EDITS_H

#include "tools/driver/replay.h"

/* One case as a log of its own, without the lines that name its script and map. */
char *log_of_case(const event_log *log, size_t index);

/* With one more step at `ms` in its first case, which has been replayed. Later steps keep their
 * times. */
char *log_with_step(const event_log *log, int32_t ms, const char *step);

/* Without the steps after `ms`. */
char *log_up_to(const event_log *log, int32_t ms);

/* Its first case as a test that is saved at `path`, with `setup` in place of its header. It expects
 * the result in `end`, unless it has an `end` line already. */
char *log_as_test(const event_log *log, const round_setup *setup, const char *path,
                  const ets_round *end);

#endif
