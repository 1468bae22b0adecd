/* The JSON records that several commands share. docs/commands.md lists their keys. */
#ifndef TOOLS_OUTPUT_RECORDS_H
#define TOOLS_OUTPUT_RECORDS_H

#include "tools/driver/replay.h"
#include "tools/output/json.h"

/* With the `count - 1` repeats that follow it. */
json_t *diagnostic_record(const diagnostic *message, size_t count);

/* `message` is the story's sentence about the notice. NULL for a kind that has no record. */
json_t *notice_record(const ets_script *script, const ets_vm *vm, const ets_notice *notice,
                      const char *message);

/* A time limit as the user wrote it, without the digits that widening a float would add. */
json_t *minutes_record(float timelimit);

json_t *result_record(const ets_script *script, const replay_result *result);

#endif
