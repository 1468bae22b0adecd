/* Plays a batch of rounds, and sums them up. */
#ifndef TOOLS_SIMULATE_BATCH_H
#define TOOLS_SIMULATE_BATCH_H

#include "tools/simulate/simulation.h"

enum { MAX_ROUNDS = 1000000, MAX_BINS = 16 };

/* Rounds that were decided in the same way. */
typedef struct {
    round_end end; /* that of the example */
    int rounds;
    int example; /* the first of them */
} ending;

/* Rounds that showed the same fault. */
typedef struct {
    violation fault; /* as it was in the example */
    int rounds;
    int example;
} fault_count;

typedef struct {
    int rounds; /* fewer than were asked for after Ctrl-C; if 0, the rest means nothing */
    int outcomes[OUTCOME_COUNT];
    int32_t median_ms;
    int32_t bin_ms; /* a bin takes the lengths above its start, up to its end */
    int bin_count;
    int bins[MAX_BINS][OUTCOME_COUNT];
    LIST(ending) endings; /* the commonest first */
    LIST(fault_count) faults;
    int *handler_rounds; /* by handler: the rounds that started it */
} batch;

batch batch_play(const simulation *played, int rounds);
void batch_free(batch *self);

typedef struct {
    double low, high;
} interval;

/* Wilson's 95% interval for the share of which `count` in `rounds` is a sample. */
interval share_interval(int count, int rounds);

/* evidence.c: adds the batch's faults that are new, each with a short log that shows it. In a
 * sweep, `setting` is what is swept and `cvar` the variable behind that, if any; otherwise all are
 * NULL. */
void gather_findings(finding_list *findings, const simulation *played, const batch *results,
                     const char *setting, const char *cvar, const char *value);

#endif
