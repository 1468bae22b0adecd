/* A replay's story as a list, for a front end that shows it beside a clock. */
#ifndef TOOLS_STORY_CHRONICLE_H
#define TOOLS_STORY_CHRONICLE_H

#include "tools/driver/replay.h"

enum { MAX_CHRONICLE_ENTRIES = 5000 };

typedef enum { TOLD_STEP, TOLD_ANNOUNCE, TOLD_NEWS, TOLD_WINNER, TOLD_TROUBLE } chronicle_kind;

typedef struct {
    chronicle_kind kind;
    int32_t ms;
    char *text;
    int entity;    /* that it is about, or ETS_NONE */
    ets_team team; /* that plays, or is set to win */
    int count;     /* of times in a row that it was said */
} chronicle_entry;

/* Empty when zeroed. */
typedef struct {
    LIST(chronicle_entry) entries; /* in order of time */
    int left_out;
} chronicle;

/* Replays a case to the end of its round, as replay_run does. */
replay_result chronicle_replay(chronicle *self, driver *round, log_case *events);
void chronicle_free(chronicle *self);

#endif
