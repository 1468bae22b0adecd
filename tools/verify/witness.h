/* Turns a line of play from the search into an event log, and sees that the log shows the fault. */
#ifndef TOOLS_VERIFY_WITNESS_H
#define TOOLS_VERIFY_WITNESS_H

#include "tools/rules/finding.h"
#include "tools/verify/model.h"

/* The search lets the clock run out whenever it likes. Here the plays are put off until it really
 * does, and the round is played again from the load: first by a referee, then from the log's text.
 * Fails if the fault does not show then. */
bool find_witness(const model *rules, const move_list *route, const violation *fault,
                  finding *found);

/* For a fault that no log can show. */
finding finding_without_log(const model *rules, const violation *fault);

/* A route's plays in a few words, such as "destroy gate, enter truck_trigger (12 times)". */
char *describe_route(const model *rules, const move_list *route);

#endif
