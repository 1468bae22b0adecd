/* Random draws that are not left to chance: every way for them to fall, or one that is planned. */
#ifndef TOOLS_DRIVER_DRAWS_H
#define TOOLS_DRIVER_DRAWS_H

#include "tools/base/memory.h"

#include "etscript.h"

enum { MAX_CHOICES = 65536 };

typedef struct {
    uint32_t taken, outcomes;
} made_choice;

/* Runs something again and again until it has gone every way. It starts zeroed. */
typedef struct {
    LIST(made_choice) made;
    size_t next;
    uint32_t ways; /* so far */
} choice_path;

/* Which of some outcomes this run takes. */
uint32_t choose(choice_path *path, uint32_t outcomes);
/* Prepares the next run. Fails after the last, and is then as new. */
bool choose_again(choice_path *path);

/* Whether a draw is for a spread of time. */
bool is_spread(const ets_draw *draw);
/* A number for a draw: each that may make a difference, and of a spread the two ends. */
int32_t choose_draw(choice_path *path, const ets_draw *draw);

typedef struct {
    int32_t entity, statement, value;
} planned_draw;

typedef LIST(planned_draw) draw_plan;

/* Takes the first number out of a plan that is for this draw. Fails if there is none. */
bool take_planned_draw(draw_plan *plan, const ets_draw *draw, int32_t *value);
void add_planned_draws(draw_plan *plan, const planned_draw *draws, size_t count);

#endif
