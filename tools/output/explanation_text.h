/* The answers of tools/why. */
#ifndef TOOLS_OUTPUT_EXPLANATION_TEXT_H
#define TOOLS_OUTPUT_EXPLANATION_TEXT_H

#include "tools/driver/replay.h"
#include "tools/why/why.h"

/* The second may come much later, as its way takes a search. */
void send_explanation(const explanation *self, const char *condition);
void send_answer(const explanation *self, const char *condition, const further_plays *way);
/* Says in short why an expectation has failed or a play is refused, and adds that to `copy` unless
 * that is NULL. `left` counts how many more will be explained, as each takes a replay. */
void send_causes_of_problem(const loaded_map *loaded, log_case *events,
                            const replay_problem *problem, int *left, text_buffer *copy);

enum { MOST_PROBLEMS_EXPLAINED = 3 /* of one case */ };

#endif
