/* A round that is being rebuilt from a log: the steps found so far, and a VM that has taken them
 * and stands at the moment of the log that is being explained. */
#ifndef TOOLS_IMPORT_REENACTMENT_H
#define TOOLS_IMPORT_REENACTMENT_H

#include "tools/import/matcher.h"

/* The `ordinal`-th random draw at a time. */
typedef struct {
    int32_t ms;
    int ordinal;
    int32_t value; /* for one that was made, the number of outcomes */
} draw_slot;

typedef LIST(draw_slot) draw_list;

typedef struct {
    checkpoint round;
    match_tally tally;
    draw_slot last_draw;
    size_t draws_made;
} import_point;

typedef struct {
    driver player;
    const ets_vm *vm; /* the driver's */
    matcher *marks;
    int32_t now;
    log_case round;      /* a step's `line` is the number of its remark, from 1, or is 0 */
    string_list remarks; /* on what the log leaves open about a step */
    int refusals;        /* steps that came to nothing in the last replay */
    string_pool words;   /* the steps' text */
    const draw_list *fixed_draws;
    draw_list draws_made; /* those of `accum random`, which a log can tell the result of */
    draw_slot last_draw;
    bool has_drawn;
    bool is_replaying; /* and then the steps have the draws */
} reenactment;

/* Starts the round. It borrows `marks` and `fixed_draws`, and must stay where it is. Close it
 * either way. */
bool reenactment_open(reenactment *self, const subject *opened, matcher *marks,
                      const draw_list *fixed_draws, diagnostic_list *errors);
void reenactment_close(reenactment *self);

void reenactment_advance(reenactment *self, int32_t ms);

/* `saved` starts zeroed and may be used again. Free its `round`. */
void save_point(reenactment *self, import_point *saved);
void return_to_point(reenactment *self, const import_point *saved);

/* The step for a move, while the VM can still name its entity. Fails if no name finds that. */
bool step_for_move(reenactment *self, const round_step *made, log_step *step);

/* Puts a step among the others by its time, and returns where. The VM does not take it. */
size_t insert_step(reenactment *self, log_step step);
void remove_step(reenactment *self, size_t index);

/* Adds to the remark on a step, and frees `remark`. */
void remark_on(reenactment *self, size_t index, char *remark);

/* Plays all the steps from the start, as `run` would, and leaves the VM at `now`. */
void reenactment_replay(reenactment *self);

#endif
