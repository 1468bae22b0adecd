/* Replays one case of an event log on a VM, and tells observers what happens. It prints nothing. */
#ifndef TOOLS_REPLAY_REPLAY_H
#define TOOLS_REPLAY_REPLAY_H

#include "etscript_analysis.h"
#include "tools/replay/event_log.h"

/* How long a replay waits for a condition, or for a round that the clock cannot end. */
enum { REPLAY_HORIZON_MINUTES = 120, REPLAY_HORIZON_MS = REPLAY_HORIZON_MINUTES * 60000 };

enum { MAX_ESCORTS_AT_ONCE = 16 };

typedef enum {
    PROBLEM_UNKNOWN_NAME, /* a line names what the script or map lacks */
    PROBLEM_REFUSED,      /* a play is not possible */
    PROBLEM_EXPECTATION,  /* an expectation fails */
    PROBLEM_TIMING,       /* a line cannot happen at its time, or waits in vain */
    PROBLEM_TOO_LATE,     /* the round has ended, or the entity is gone: no fault of a test */
} problem_kind;

/* It lives until the callback returns. */
typedef struct {
    problem_kind kind;
    const log_step *step; /* a refusal is no fault if the step expects it */
    const char *message;
} replay_problem;

/* The code of its diagnostic, such as "unknown-name". */
const char *problem_code(problem_kind kind);

/* Each callback may be NULL, and may read the VM. */
typedef struct {
    void *user;
    uint32_t notices; /* an ETS_NOTICE_BIT for each kind wanted */
    void (*on_notice)(void *user, const ets_vm *vm, const ets_notice *notice);
    /* A step is about to be carried out, on `entity` or ETS_NONE. Not for a refused play; once for
     * an escort; for an expectation, if it holds. */
    void (*on_step)(void *user, const ets_vm *vm, const log_step *step, int entity);
    /* A play is about to be made; also each touch of an escort. */
    void (*on_play)(void *user, const ets_vm *vm, const ets_play *play);
    /* An escort or a wait is over. */
    void (*on_step_end)(void *user, const ets_vm *vm, const log_step *step);
    void (*on_problem)(void *user, const ets_vm *vm, const replay_problem *problem);
} replay_observer;

typedef enum {
    REPLAY_TO_END,       /* of the round, or until it is clear that there is none */
    REPLAY_TO_LAST_LINE, /* which is the round's end if a line has the time `end` */
    REPLAY_TO_TIME,      /* `until` */
} replay_extent;

typedef struct {
    const ets_vm_config *config; /* the replay puts in its own callbacks */
    log_case *round;             /* NULL for no events; its conditions get resolved */
    replay_extent extent;
    int32_t until;
    const replay_observer *observers;
    size_t observer_count;
} replay_plan;

/* Why a round that was to be played to its end has none. */
typedef enum {
    ENDLESS_NO,
    ENDLESS_AT_REST, /* nothing more will happen */
    ENDLESS_LOOPING, /* things go on happening, but no end came within the horizon */
} replay_endless;

typedef struct {
    ets_vm *vm; /* as the replay left it; free it with ets_vm_free, but do not advance it */
    replay_endless endless;
    bool fault_expected; /* an expectation that reads `ended by error` held after the fault */
    int expectations;    /* how many were tested */
    int problems[PROBLEM_TOO_LATE + 1]; /* how many of each kind, less the expected refusals */
} replay_result;

/* Fails as ets_vm_new does. What `plan->config` points to must outlive the result's VM. */
ets_status replay_run(const replay_plan *plan, replay_result *result);

#endif
