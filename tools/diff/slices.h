/* Each version, sliced for the topics that are watched. Both take the same plays and events. */
#ifndef TOOLS_DIFF_SLICES_H
#define TOOLS_DIFF_SLICES_H

#include "tools/diff/sight.h"
#include "tools/rules/referee_input.h"

typedef struct {
    const sight *eyes;
    side of;
    uint32_t *verbs; /* by entity: those that matter in the other version */
} slice_request;

typedef struct {
    rulebook book; /* which asks for nothing */
    slice_request requests[SIDES];
    referee_input of[SIDES];
} slices;

/* It must not move once it is open. Close it either way. */
bool slices_open(slices *self, const sight *eyes, diagnostic_list *errors);
void slices_close(slices *self);
/* Whether the change touches any line that they have. */
bool slices_are_touched(const slices *self);

#endif
