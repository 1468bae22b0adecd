/* A round without time.
 *
 *   variables.c  which variables and clocks a slice has
 *   values.c     between a VM and the value of a variable
 *   lives.c      the same for an entity's life and its move
 *   clocks.c     when a clock runs out, and making it do so
 *   footprint.c  what a move reads and writes
 *
 * The model's VM always stands at one time, and all that is pending is put far off, so that nothing
 * happens but what is fired. A place that depends on time, such as that of a vehicle under way, is
 * not a number, and so is whatever is worked out from it. */
#ifndef ANALYSIS_MODEL_MODEL_H
#define ANALYSIS_MODEL_MODEL_H

#include "analysis/slice/slice.h"

enum {
    ETS_MODEL_NOW = 100000,
    ETS_PENDING = 1000000000,
    ETS_HARDLY_EVER = ETS_PENDING - 100000000, /* later times come from ETS_PENDING, or never */
    /* The lengths of a move of which only so much is known. */
    ETS_SHORT_MOVE_MS = 12347,
    ETS_LONG_MOVE_MS = 54323,
    ETS_NEAR_A_MARKER = 2,
    ETS_VERY_MANY = 1 << 29,
    ETS_MAX_STEPS = 4096,
};

typedef struct {
    ets_scope scope;
    uint32_t bits;
    bool is_one_bit;
    bool is_awaited;                    /* by a `wait_while_equal` */
    int32_t lowest, highest;            /* past which all values are alike, but for their `bits` */
    int32_t way_back_down, way_back_up; /* how many values it may come back to from there */
} ets_cell_layout;

/* The variables of a cell are numbered in a row. */
typedef struct {
    int first, count;
} ets_cell_variables;

typedef struct {
    int life, wait, move; /* or ETS_NONE */
    ets_cell_variables accums[ETS_ACCUM_COUNT];
    bool has_place, has_loose_things, awaits_cell, kills, may_be_pushed, moves_in_background;
} ets_entity_variables;

struct ets_model {
    ets_arena arena;
    ets_watcher watcher;
    const ets_slice *slice;
    ets_vm *vm, *side;
    void *base;
    int first_winner, later_winner; /* statements */
    int32_t
        longest_limit; /* in minutes; a script that keeps adding gets no further than one more */
    int most_charges;  /* that are counted on one objective */

    ETS_LIST(ets_variable) variables;
    ETS_LIST(ets_cell_layout) layouts; /* by variable */
    ETS_LIST(ets_clock) clocks;
    ets_entity_variables *entities;
    ets_cell_variables globals[ETS_ACCUM_COUNT], *cvars;
    int first_of_kind[ETS_OF_RESPAWN + 1]; /* for the round's own variables; or ETS_NONE */
    int *first_targeted, *first_scripted;  /* by symbol: 1 + an entity that has a life */
    int *next_targeted, *next_scripted;    /* by entity */
    ETS_LIST(int) renamed;                 /* the entities that may get other names */

    /* The move that is being made. */
    bool is_recording;
    uint8_t *uses;
    int *used, used_count;
    ets_cell_step *steps;
    int step_count;
    int32_t *due_before; /* by clock */
    int32_t limit_before;
    bool had_very_long_limit, was_sudden_death, only_looks, tests_clock;
    int fired;
    bool *was_live, *had_many;  /* by entity; the second for each of its two piles */
    ets_ref *markers_sought;    /* by entity: the definition of the last that it has set off for */
    ets_motion *motions_before; /* by entity */
    ets_clock_change *changes;
    int change_count;
    const char *gap;
};

static inline bool ets_has_very_long_limit(const ets_model *model, const ets_vm *vm) {
    return vm->cvars[ETS_CVAR_TIMELIMIT] > model->longest_limit;
}

/* lives.c */
size_t ets_life_size(void);
size_t ets_move_size(void);
void ets_read_life(ets_model *model, const ets_vm *vm, int entity, void *value);
void ets_write_life(ets_model *model, const void *value);
bool ets_life_exists(const void *value);
bool ets_loosen_life(const void *value, int index, void *nearer);
void ets_read_move(const ets_model *model, const ets_vm *vm, int entity, void *value);
bool ets_blur_move(void *value);
void ets_write_move(ets_model *model, int entity, const void *value);
/* Takes a move that ets_write_move has left under way to its end. */
void ets_end_move(const ets_model *model, ets_actor *actor);
void ets_lose_place(ets_actor *actor);
bool ets_timer_matters(const ets_model *model, const ets_actor *actor);
/* When it may next be used; that may be in the past. */
int32_t ets_rest_end(const ets_actor *actor);

/* values.c */
size_t ets_size_of_value(ets_variable_kind kind);

/* clocks.c */
bool ets_waits_a_time(const ets_instruction *at);
bool ets_is_under_way(const ets_vm *vm, const ets_actor *actor);
void ets_note_clocks_before(ets_model *model);
void ets_note_clock_changes(ets_model *model);

/* footprint.c */
void ets_watch_vms(ets_model *model, bool watches);
void ets_use_variable(ets_model *model, int variable, unsigned how);
void ets_use_entity(ets_model *model, int entity);
void ets_use_line(ets_model *model, const ets_actor *actor, const ets_instruction *at);

#endif
