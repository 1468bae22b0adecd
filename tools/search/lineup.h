/* Puts groups of a diagram's levels in a row, with those that have to do with each other near. */
#ifndef TOOLS_SEARCH_LINEUP_H
#define TOOLS_SEARCH_LINEUP_H

#include "tools/base/byte_pool.h"
#include "tools/rules/referee.h"

/* Lists of groups, each with a weight for how much it matters that they are near. */
typedef struct {
    byte_pool lists;
    LIST(double) weights;
    size_t length; /* of all together */
} weighted_lists;

typedef struct {
    int count;
    double *bits;         /* by group: about how much it holds */
    bool *counts;         /* by group: it has a counter of many values that a timer drives */
    weighted_lists ties;  /* the groups that a move uses */
    weighted_lists bonds; /* two groups, and how many bits one tells of the other */
    int *order;           /* the result, from the top down */
    double *depth;        /* by group: the bits above it */
} lineup;

/* That of a new list is 0. */
double *weight_of(weighted_lists *self, const int *groups, size_t count);
void line_up_groups(lineup *self, permit to_go_on);
void lineup_free(lineup *self);

#endif
