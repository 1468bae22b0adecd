/* What a bot can set out to do on a map: a job is one team's business with one entity. */
#ifndef TOOLS_SIMULATE_JOBS_H
#define TOOLS_SIMULATE_JOBS_H

#include "tools/rules/referee_input.h"
#include "tools/simulate/ground.h"

typedef enum {
    /* Attacks. */
    JOB_DYNAMITE,
    JOB_SHOOT, /* what takes no dynamite */
    JOB_STEAL, /* or pick up, and then deliver */

    JOB_BUILD,
    JOB_CAPTURE,
    JOB_STAND, /* in an area, as for an escort */
    JOB_PRESS,
    JOB_GUN,
    JOB_REPAIR, /* a gun */
    JOB_SEND,   /* an event that no play stands for */

    /* These undo the enemy's work. */
    JOB_DEFUSE,
    JOB_RETURN,
} job_kind;

/* Where one vehicle opens the way and another ends the round, each has its time. */
typedef enum { NEEDED_ALWAYS, NEEDED_UNTIL_BREACH, NEEDED_AFTER_BREACH } time_of_need;

typedef LIST(int) number_list;

typedef struct {
    job_kind kind;
    ets_play play; /* the one that begins it; for JOB_SEND, only a team and an entity */
    char *name;    /* that play, as a log has it */
    int answer;    /* the enemy's job that undoes it, or an escort's timer; or ETS_NONE */
    int handler;   /* for JOB_SEND */

    /* What stands in for a missing map. */
    bool is_escort;     /* an event that is sent for as long as a bot stays */
    bool is_for_nobody; /* a timer's event, or the escort of the enemy's vehicle */
    bool is_wreck;      /* the script means it to be destroyed from the start */

    site where;
    number_list walls, controls; /* of the jobs in each, one must be done first */
    time_of_need needed;
    bool is_barrier;
    bool is_prize;        /* an object to steal, or a target whose fall counts towards the win */
    bool bears_on_ending; /* by the script; practice finds what helps in other ways */
    bool can_wait;        /* it scores nothing itself, and may be undone before it is of use */

    /* What practice has shown. */
    double worth;
    double doubt; /* how far off that may be by chance */
} job;

typedef LIST(job) job_array;

typedef struct {
    job_array all;
    const ground *land;
    /* By team: the line that says that its vehicle has opened the way to the prizes, or ETS_NONE.
     */
    int breach[2];
    bool both_attack;
} job_list;

/* Surveys a VM that has run until SETTLED_MS. The jobs borrow `land`. */
job_list jobs_find(const referee_input *shared, const ground *land, const ets_vm *vm);
/* Adds those that a round has come to have since. */
void jobs_add_late(job_list *jobs, const ets_vm *vm);
void jobs_free(job_list *jobs);

/* aims.c: fills in `bears_on_ending`, `needed` and `breach`, from a VM whose map has just started.
 */
void find_aims(job_list *jobs, const ets_vm *vm);
/* Whether a team's prizes no longer wait for a vehicle. */
bool is_breached(const job_list *jobs, const ets_vm *vm, ets_team team);
/* A flag for each handler, to be freed: whether those in `waiting`, which it empties, may lead to
 * it by way of none that is `barred`. That may be NULL. */
bool *handlers_reached(const loaded_map *loaded, ets_flow *flow, number_list *waiting,
                       const bool *barred);
/* The handlers that a job starts when it is done. */
number_list handlers_started_by(ets_flow *flow, const ets_vm *vm, const job *work);
bool handler_has(const ets_tree *tree, int handler, const char *action);

/* escorts.c: fills in what stands in for a missing map. */
void find_escorts(job_list *jobs, const ets_vm *vm);

/* barriers.c: fills in what must wait for what, from a VM that has run until SETTLED_MS. */
void find_barriers(job_list *jobs, const ets_vm *vm);

static inline bool is_answer(const job *work) {
    return work->kind == JOB_DEFUSE || work->kind == JOB_RETURN;
}

static inline bool is_an_area(const job *work) {
    return work->kind == JOB_STAND || work->is_escort;
}

/* Whether its worth is too far from 0 to be chance. */
bool job_matters(const job *work);

#endif
