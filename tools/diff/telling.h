/* Puts what a plan shows into a mapper's words. */
#ifndef TOOLS_DIFF_TELLING_H
#define TOOLS_DIFF_TELLING_H

#include "tools/diff/comparison.h"
#include "tools/diff/duel.h"

enum { LONGEST_ROUND_MS = 60 * 60000 /* that is played without a play */ };

/* Adds a difference for each topic that the plan shows and that is not settled yet, and settles it.
 * The plan has only plays and events. */
void tell_differences(comparison *result, sight *eyes, const slices *sliced,
                      const round_plan *plan);
void tell_of_no_load(comparison *result, side of, const loaded_map *loaded, const ets_fault *fault);

/* examples.c: plays the first `steps` of a plan, in which the versions part at `ms`. `clues` are
 * the lines to add to the stories. */
typedef struct {
    const history_entry *entry;
    side of;
} clue;

typedef LIST(clue) clue_list;

example_round make_example(sight *eyes, const slices *sliced, const round_plan *plan, size_t steps,
                           const clue_list *clues);

#endif
