/* The inside of a verification. Each file asks one kind of question:
 *
 *   lost_endings.c  is an ending lost, or the round stuck in overtime?
 *   faults.c        does a move or a state break a rule?
 *   winners.c       who can win, and how?
 *   at_rest.c       can the map be left in a state that nothing mends?
 *
 * evidence.c turns a plan into a finding, and culprits.c finds the line for those of the last kind.
 */
#ifndef TOOLS_VERIFY_VERIFIER_H
#define TOOLS_VERIFY_VERIFIER_H

#include "tools/search/game.h"
#include "tools/search/question.h"
#include "tools/verify/verification.h"

typedef struct {
    const referee_input *shared;
    search_result *result;
    search found;
    space all;
    space sound;              /* without what follows a lost ending */
    ets_round settled;        /* the round, once it has started and nobody has played */
    violation_list left_open; /* by a lesser effort; a greater one asks only about these */
    trial recorder;           /* opened when it is first needed */
} verifier;

/* verification.c */
bool is_worth_asking(const verifier *self, const violation *fault);
bool has_found(const verifier *self, fault_kind kind);
void add_doubt(verifier *self, const violation *fault);

void seek_lost_endings(verifier *self);
void seek_faults(verifier *self);
void seek_broken_rules(verifier *self);
void seek_winners(verifier *self);
void seek_what_is_possible(verifier *self); /* which the ways to win often show */
void seek_dead_ends(verifier *self);
void seek_faults_at_rest(verifier *self);

/* Filters that several of those use. */
bool comes_by_itself(const void *user, const transition *step);
bool ends_by_script(const void *user, const transition *step);

/* ---- evidence.c ----------------------------------------------------------------------------- */

/* Asks whether a fault can come about, and notes a finding or a doubt. If the referee records it,
 * the finding has that record. `name_culprit` may be NULL; it fills the fault in from the plan. */
typedef void culprit_finder(verifier *self, const round_plan *plan, violation *fault);
answer seek_fault(verifier *self, space *in, const question *asked, violation fault,
                  culprit_finder *name_culprit);
/* The same once there is a plan. Fails if no event log can show it. */
bool add_finding(verifier *self, const round_plan *plan, trial_aim aim, violation fault);
/* For a fault that lies in what cannot happen. */
void add_finding_without_log(verifier *self, violation fault);

/* For a question's `shows`, with a violation as its user: whether the referee has recorded that. */
bool shows_violation(void *user, trial *round, bool is_through);

/* ---- culprits.c ----------------------------------------------------------------------------- */

culprit_finder blame_for_dead_end, blame_for_spawns, blame_for_no_limit;
const way_to_end *scripted_win(const search_result *result, ets_team team);

#endif
