/* Feeds one case of an event log to a driver, and tells its observers what comes of each line. */
#ifndef TOOLS_DRIVER_REPLAY_H
#define TOOLS_DRIVER_REPLAY_H

#include "tools/driver/driver.h"

/* How long a replay waits for a condition, or for a round that the clock cannot end. */
enum { REPLAY_HORIZON_MINUTES = 120, REPLAY_HORIZON_MS = REPLAY_HORIZON_MINUTES * 60000 };

enum { MAX_ESCORTS_AT_ONCE = 16 };

typedef enum {
    PROBLEM_UNKNOWN_NAME, /* a line names what the script or map lacks */
    PROBLEM_REFUSED,      /* a play or a pause is not possible */
    PROBLEM_EXPECTATION,  /* an expectation fails */
    PROBLEM_TIMING,       /* a line cannot happen at its time, or waits in vain */
    PROBLEM_TOO_LATE,     /* the round has ended, or the entity is gone */
    PROBLEM_WAIT_AHEAD,   /* a pause has let a wait get ahead of the round */
    PROBLEM_NEEDS_MAP,    /* a play runs no line, as only the map knows what it starts */
    PROBLEM_KIND_COUNT,
} problem_kind;

/* It lives until the callback returns. */
typedef struct replay_problem {
    problem_kind kind;
    const log_step *step; /* a refusal is no fault if the step expects it */
    diagnostic said;      /* an error for a failed expectation, and otherwise a warning */
    int32_t ms;           /* the time that the log has come to, which may be after the end */
    const ets_play *play; /* these two are NULL, but for a play that the game refuses */
    const ets_refusal *refusal;
} replay_problem;

bool fails_a_test(problem_kind kind, const log_step *step);

/* The code of its diagnostic, such as "unknown-name". */
const char *problem_code(problem_kind kind);

/* Its message as it reads away from the timeline, to be freed. */
char *problem_message(const replay_problem *problem);

typedef enum {
    REPLAY_TO_END,       /* of the round, or until it is clear that there is none */
    REPLAY_TO_LAST_LINE, /* which is the round's end if a line has the time `end` */
    REPLAY_TO_TIME,
} replay_extent;

/* Why a round that was to be played to its end has none. */
typedef enum {
    ENDLESS_NO,
    ENDLESS_AT_REST, /* nothing more will happen */
    ENDLESS_LOOPING, /* things go on happening, but no end came within the horizon */
} replay_endless;

typedef struct {
    const ets_vm *vm; /* the driver's */
    replay_endless endless;
    bool fault_expected; /* an expectation that reads `ended by error` held after the fault */
    int expectations;    /* how many were tested */
    int problems[PROBLEM_KIND_COUNT]; /* how many of each kind, less the expected refusals */
} replay_result;

/* Parses and resolves a condition that is all of `text`. It starts the round afresh for that, in
 * silence. On a fault it returns ETS_NONE, with the cause in `error`. */
int read_condition_for(driver *round, condition_set *set, const char *text, text_buffer *error);

/* Starts the round and plays `events`, whose conditions get resolved. */
replay_result replay_run(driver *round, log_case *events, replay_extent extent, int32_t until);

/* Plays none of the lines, and tells the observers only of the names in them that find nothing. */
void replay_look_up_names(driver *round, log_case *events);

#endif
