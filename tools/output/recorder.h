/* Watches a replay, and turns it into the `Round` of web/report/data.d.ts. */
#ifndef TOOLS_OUTPUT_RECORDER_H
#define TOOLS_OUTPUT_RECORDER_H

#include "tools/driver/replay.h"
#include "tools/output/json.h"

typedef struct recorder recorder;

recorder *recorder_begin(driver *round);

/* Frees the recorder.  */
json_t *recorder_end(recorder *self, const replay_result *result);

#endif
