/* The few moves that have most to do with one transition. Where there are too many states for sets
 * to guide a route, it is far likelier to be found among those. */
#ifndef TOOLS_SEARCH_CONCERN_H
#define TOOLS_SEARCH_CONCERN_H

#include "tools/search/space.h"

typedef struct {
    const model *rules;
    bool *is_read;      /* by variable */
    LIST(int) entities; /* whose moves change any of those */
} concern;

concern concern_of(const model *rules, const transition *sought);
void concern_free(concern *self);
/* For a transition_filter. */
bool is_of_concern(const void *user, const transition *step);

#endif
