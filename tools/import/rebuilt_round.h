/* A round that is being rebuilt from a log: the steps found so far, and a VM that has taken them
 * and stands at the moment of the log that is being explained. */
#ifndef TOOLS_IMPORT_REBUILT_ROUND_H
#define TOOLS_IMPORT_REBUILT_ROUND_H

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
    log_case round;               /* a step's `line` is the number of its remark, from 1, or is 0 */
    LIST(round_step) pause_steps; /* the log's own, which are among those from the start */
    string_list remarks;          /* on what the log leaves open about a step */
    int refusals;                 /* steps that came to nothing in the last replay */
    string_pool words;            /* the steps' text */
    const draw_list *fixed_draws;
    draw_list draws_made; /* those of `accum random`, which a log can tell the result of */
    draw_slot last_draw;
    bool has_drawn;
    bool is_replaying; /* and then the steps have the draws */
} rebuilt_round;

/* Starts the round. It borrows `marks` and `fixed_draws`, and must stay where it is. Close it
 * either way. */
bool rebuilt_round_open(rebuilt_round *self, const loaded_map *loaded, matcher *marks,
                        const draw_list *fixed_draws, diagnostic_list *errors);
void rebuilt_round_close(rebuilt_round *self);

void rebuilt_round_advance(rebuilt_round *self, int32_t ms);

/* `saved` starts zeroed and may be used again. Free its `round`. */
void save_point(rebuilt_round *self, import_point *saved);
void return_to_point(rebuilt_round *self, const import_point *saved);

/* The step for a move, while the VM can still name its entity. Fails if no name finds that. */
bool step_for_move(rebuilt_round *self, const round_step *made, log_step *step);

/* Puts a step among the others by its time, and returns where. The VM does not take it. */
size_t insert_step(rebuilt_round *self, log_step step);
void remove_step(rebuilt_round *self, size_t index);

/* Adds to the remark on a step, and frees `remark`. */
void remark_on(rebuilt_round *self, size_t index, char *remark);

/* Plays all the steps from the start, as `run` would, and leaves the VM at `now`. */
void rebuilt_round_replay(rebuilt_round *self);

#endif
