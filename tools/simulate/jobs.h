/* What a bot can set out to do on a map: a job is one team's business with one entity. */
#ifndef TOOLS_SIMULATE_JOBS_H
#define TOOLS_SIMULATE_JOBS_H

#include "tools/rules/referee_input.h"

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

typedef struct {
    job_kind kind;
    ets_play play; /* the one that begins it; for JOB_SEND, only a team and an entity */
    char *name;    /* that play, as a log has it */
    int answer;    /* the enemy's job that undoes it, or ETS_NONE */
    int handler;   /* for JOB_SEND */

    /* What practice has shown. */
    double worth;
    double doubt; /* how far off that may be by chance */
} job;

typedef struct {
    LIST(job) all;
    int first[2], count[2]; /* by team: where its jobs lie in `all` */
} job_list;

/* Surveys a VM that has run until SETTLED_MS. */
job_list jobs_find(const referee_input *shared, const ets_vm *vm);
void jobs_free(job_list *jobs);

/* Whether its worth is too far from 0 to be chance. */
bool job_matters(const job *work);

#endif
