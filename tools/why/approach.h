/* The ways to one goal. Every line that may lead there has a distance from it, in handlers. */
#ifndef TOOLS_WHY_APPROACH_H
#define TOOLS_WHY_APPROACH_H

#include "tools/why/inquest.h"

enum { FAR = 1 << 20, DEEPEST = 2 };

typedef struct {
    inquest *in;
    const journal *book;
    const ets_tree *tree;
    ets_flow *flow; /* or NULL */
    goal wanted;
    int *distances; /* by statement */
    int *leads_to;  /* by handler: the nearest of its lines, ETS_NONE, or FAR if it is the goal */
    LIST(int) handlers; /* that lead there, nearest first */
    int *starts;        /* by statement: the handler that it is marked for */
} approach;

static inline int distance_of(const approach *self, int handler) {
    return self->leads_to[handler] == FAR ? -1 : self->distances[self->leads_to[handler]];
}

/* misses.c: tells of the miss behind a miss, unless that goes too deep. It frees the goal's list.
 */
void go_deeper(inquest *self, goal wanted);
cause_rank rank_at(const inquest *self, cause_rank rank);

/* absences.c */
void tell_why_none_came_near(const approach *self);

#endif
