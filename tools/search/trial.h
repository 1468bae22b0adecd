/* A round that is played in earnest, from the load and by a plan, to see whether it shows
 * something. */
#ifndef TOOLS_SEARCH_TRIAL_H
#define TOOLS_SEARCH_TRIAL_H

#include "tools/rules/referee.h"

typedef struct {
    int32_t ms;
    round_step step;
    int clock; /* if not ETS_NONE, the step is only to see this clock run out */
} plan_step;

/* A `wait random` that is to last for so long. */
typedef struct {
    int entity;
    int32_t from, until;
} planned_wait;

/* Empty when zeroed. */
typedef struct {
    LIST(plan_step) steps;
    draw_plan draws; /* any other is 0 */
    LIST(planned_wait) waits;
    int32_t end_ms;
} round_plan;

round_plan round_plan_copy(const round_plan *plan);
/* Moves a step, and all that come after it. */
void put_plan_off(round_plan *plan, size_t first, int32_t ms);
void round_plan_free(round_plan *plan);

typedef struct trial trial;

/* It is asked after each frame and play, and once more when the plan is through. */
typedef struct {
    bool (*shows)(void *user, trial *round, bool is_through);
    void *user;
} trial_aim;

struct trial {
    const referee_input *shared;
    referee *judge;
    driver *round; /* the referee's */
    ets_vm *vm;

    const round_plan *plan;
    draw_plan draws_left;
    const made_draw *past_draws; /* the next one, while the shared past is played */
    choice_path *choices;        /* if set, they decide the draws */
};

/* It must not move once it is open. `started` is as in ets_vm_config. With `keeps_record` it can
 * write its log, and blames lines. */
void trial_open(trial *self, const referee_input *shared, bool *started, bool keeps_record);
void trial_close(trial *self);

/* Plays until the aim is shown, and stays there. Fails if it is not, or if a play is refused. */
bool trial_run(trial *self, const round_plan *plan, trial_aim aim);
/* The same for a plan whose times are partly guesses. It is fitted to the clocks of `timeless` as
 * they really run out, and then has only the plays that were made. */
bool trial_fit(trial *self, round_plan *plan, const ets_model *timeless, trial_aim aim);

#endif
