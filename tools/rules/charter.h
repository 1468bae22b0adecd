/* What any number of referees share: a subject, its rules, and what is known of its script. */
#ifndef TOOLS_RULES_CHARTER_H
#define TOOLS_RULES_CHARTER_H

#include "tools/rules/rules.h"

typedef struct {
    ets_vm_config config;
    const rulebook *book;
    ets_flow *flow;
    ets_slice *slice;
    ets_vm *ready;         /* a round in which the map has started and nobody has played */
    int32_t first_play_ms; /* its clock, on the grid of regular frames */
    bool sudden_death;
    bool time_up_runs_lines; /* through timelimit_hit or sudden death */
    LIST(int) deciders;      /* the entities that may wait on their way to a wm_setwinner */
} charter;

typedef enum {
    CHARTER_OPEN,
    CHARTER_NO_LOAD,   /* `ready` has the fault */
    CHARTER_NO_VM,     /* `status` says why */
    CHARTER_BAD_NAMES, /* in the rules; it has said which */
} charter_result;

/* Resolves the book's names, and slices the round: wholly, if `unsliced`. The book, and what the
 * configuration points to, must outlive the charter. Close it whatever the result. */
charter_result charter_open(charter *opened, const ets_vm_config *config, rulebook *book,
                            bool unsliced, bool json, ets_status *status);
void charter_close(charter *opened);

/* Whether a handler that waits at this line has all but decided the round. A loop has not, and nor
 * has a vehicle that is still on its way. */
bool charter_is_deciding(const charter *self, int statement);

#endif
