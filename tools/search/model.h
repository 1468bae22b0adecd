/* A round as a search sees it: states without time, and the moves between them. What a move does is
 * learnt by making it in the VM, once for all the states that agree in what it reads.
 *
 *   model.c   the variables, the clocks, and the states in which a round starts
 *   moves.c   making a move
 *   cases.c   what is known of each */
#ifndef TOOLS_SEARCH_MODEL_H
#define TOOLS_SEARCH_MODEL_H

#include "tools/search/diagram.h"
#include "tools/search/trial.h"

typedef enum {
    OF_THE_VM,
    OF_A_RULE,     /* the referee's memory for it */
    OF_HAPPENINGS, /* its memory of some that `before` ties together */
    OF_THE_STAGE,  /* whether the round is over: only if rules may look at it then */
    OF_THE_ZONE,   /* the time that is left on the clocks that are tracked */
} variable_source;

typedef struct {
    variable_source source;
    int entity; /* or ETS_NONE */
    int index;  /* of the rule */
    size_t size;
    uint32_t flags; /* as in an ets_variable */
    uint8_t *bits;  /* of the happenings */
    byte_pool values;
    const ets_model *timeless; /* of the VM that has it, with */
    int own;                   /* its number there */
    bool is_twin;              /* of the one before it, with which it mostly agrees */
} search_variable;

/* Once a round has ended, the clocks whose turn is still to come in that frame may run out. Its
 * stage is then AFTER_A_CLOCK plus the last that has. */
enum { IS_RUNNING, IS_OVER, AFTER_A_CLOCK };

typedef enum {
    MOVE_LOOK, /* changes nothing: it is only that a frame is over */
    MOVE_PLAY,
    MOVE_EVENT,
    MOVE_TIMER,   /* a clock of an entity or a rule runs out */
    MOVE_TIME_UP, /* that of the round does, perhaps in the frame of such a one */
    MOVE_LOOSEN,  /* a count comes back from "very many" */
} move_kind;

typedef struct {
    move_kind kind;
    int subject; /* an entity, an outside event, a clock or a variable */
    ets_verb verb;
    int decider;         /* whom the clock may overtake, or ETS_NONE */
    bool has_last_frame; /* it has been given moves for that */

    uint32_t cases;           /* the root of their tree */
    LIST(effect_list) guards; /* one for each */
} search_move;

typedef struct {
    ets_team winner;
    bool by_clock;
    int statement; /* the wm_endround, or the line that stops the server; or ETS_NONE */
    bool has_new_winner;
} round_ending;

#define SPAN_OF(type)      \
    struct {               \
        const type *items; \
        size_t count;      \
    }

/* Has a span hold the model's own copy of a list. */
#define KEEP_SPAN(rules, span, list) \
    ((span).count = (list).count,    \
     (span).items =                  \
         byte_pool_copy(&(rules)->spans, (list).items, (list).count * sizeof *(list).items))

enum { ANY_DIE = -1 /* it throws none */, NO_DIE = -2 /* no one number does */ };

/* One way for a move to go. */
typedef struct {
    move_kind kind;
    int clock;       /* that runs out, or ETS_NONE */
    round_step step; /* of a play or an event */
    effect_list effects;
    SPAN_OF(ets_clock_change) changes;
    SPAN_OF(planned_draw) draws;
    int32_t
        die; /* the lowest number that gives its dice if each draw is that; or one of those below */
    int resumed;         /* the wait that it ends, or ETS_NONE */
    uint8_t winners_set; /* a bit for each team + 1, also if a later line sets another */

    SPAN_OF(violation) faults;
    SPAN_OF(suspicion) suspicions;
    bool ends;    /* the round, as `ending` says */
    bool is_late; /* it comes after the end, in the same frame */
    bool goes_on; /* to a state that is worth having */
    round_ending ending;
    uint32_t mark;    /* from the model's `owner` */
    bool is_left_out; /* the caller's, for what has been shown to be a fault */
} transition;

typedef uint32_t transition_id;
typedef SPAN_OF(transition_id) transition_span;

enum { LEFT_ALONE_MS = 10000 /* in which a map settles */ };

typedef struct {
    value_id *state;
    LIST(ets_clock_change) clocks; /* those that run */
    size_t draws;                  /* which of the referee input's starts it comes from */
    int32_t ms;
    bool is_settled; /* it has been left alone for a while, so it is no start of its own */
} round_start;

typedef struct {
    effect_id does;
    uint32_t first_child, next; /* 0 for none */
    uint32_t outcomes;          /* 1 + their number in the model's pool, if a case ends here */
} case_node;

/* For one who builds on a model. Each function may be NULL. */
typedef struct {
    void *user;
    /* After each way that a move goes in the VM: a number for what else it has shown. */
    uint32_t (*mark_move)(void *user);
    /* In place of a VM, for a model that is made of others. */
    transition_span (*learn)(void *user, int move, const value_id *state);
} model_owner;

typedef struct model {
    const referee_input *shared;
    ets_model *timeless;
    LIST(search_variable) variables;
    int vm_variables, stage, zone; /* the first is a count; the second may be ETS_NONE */
    LIST(ets_clock) clocks;        /* a rule's has the rule as its `entity` */
    int limit;                     /* the round's clock; those of the rules follow it */
    LIST(round_start) starts;
    int32_t frame_ms;

    effect_table effects;
    LIST(search_move) moves;
    LIST(transition) transitions;
    bool *reached;   /* by handler */
    uint64_t runs;   /* of the VM */
    char *gap;       /* the first thing that it could not hold or try, or NULL */
    int32_t horizon; /* in frames: a zone tells no longer times apart */
    size_t most_zones;
    bool has_too_many_zones;
    LIST(int) usual_turns;  /* by clock: as on a map that is left alone */
    bool guesses_turns;     /* routes go by those, and so prove nothing */
    int32_t zone_numbering; /* goes up when they are forgotten */

    model_owner owner;
    permit to_go_on; /* once it has failed, starts and ways of a move may be missing */

    /* The rest is private. */
    struct move_maker *maker;
    LIST(case_node) cases;
    byte_pool spans, known_transitions;
} model;

/* ---- model.c -------------------------------------------------------------------------------- */

/* It must not move once it is open. `round` is used to find its starts. */
void model_open(model *self, const referee_input *shared, trial *round, permit to_go_on);
/* One without variables, clocks, starts or moves. Its owner adds those; the zone comes last. */
void model_open_empty(model *self, const referee_input *shared, model_owner owner);
void model_add_zone(model *self);
void model_close(model *self);
size_t model_bytes(const model *self);
void model_note_gap(model *self, const char *format, ...) PRINTF_LIKE(2, 3);

value_id *new_state(const model *self);
/* The state that a round of any referee is in. Its zone is 0. */
void model_read(model *self, referee *judge, value_id *state);
/* One variable of that; `otherwise` if it has too many values already. */
value_id model_read_variable(model *self, referee *judge, int variable, value_id otherwise);
value_id model_add_value(model *self, int variable, const void *value, size_t size,
                         value_id otherwise);

typedef SPAN_OF(ets_cell_step) cell_steps;
cell_steps steps_of_effect(const model *self, const effect *does);

/* For a round that has ended: whether `clock`, which may be ETS_NONE, can still run out; and an
 * effect that holds in all the stages in which that is the same. */
value_id stage_after(const model *self, int clock);
bool has_turn_left(const model *self, int clock, value_id stage);
effect guard_on_stage(const model *self, int clock, value_id stage);
/* What a clock that has a turn left does to the stage. */
effect passing_of_turn(const model *self, int clock);

/* Whether, of two clocks that run out in one frame, the first comes first for certain. */
static inline bool runs_out_before(const model *self, int first, int second) {
    return self->clocks.items[first].last_turn < self->clocks.items[second].first_turn;
}

static inline bool is_timed_before(const model *self, int first, int second) {
    return self->guesses_turns ? self->usual_turns.items[first] < self->usual_turns.items[second]
                               : runs_out_before(self, first, second);
}

static inline const void *value_of(const model *self, int variable, value_id value) {
    return self->variables.items[variable].values.runs.items[value].bytes;
}

/* ---- moves.c -------------------------------------------------------------------------------- */

/* The first makes `timeless`. The second follows once there are variables and starts. */
void maker_open(model *self, int first_winner);
void maker_list_moves(model *self);
void maker_close(model *self);

/* Has an observer hear every move from now on, in place of a referee that judges endings. */
void model_watch_only(model *self, round_observer observer);

/* Makes a move in every way that it can go in a state, and keeps that as a case. */
transition_span model_learn(model *self, int move, const value_id *state);

/* The same, but it keeps no case, and gives what that would need. With `only` it makes just that
 * play. The result lasts until the next call. */
transition_span model_try(model *self, int move, const ets_play *only, const value_id *state,
                          effect_list *guard);

/* Something to ask of a state, through the referee and its VM, which it must not change. */
typedef struct {
    int64_t (*value)(void *user, model *in, referee *judge);
    void *user;
} state_test;

/* Also gives what the answer depends on. */
int64_t model_test(model *self, state_test test, const value_id *state, effect_list *guard);

/* ---- cases.c -------------------------------------------------------------------------------- */

void add_move(model *self, search_move move);
/* Returns its number, which is that of an earlier one of the move that is the same. Its spans must
 * be the model's own. */
transition_id add_transition(model *self, int move, const transition *made);
transition_span add_case(model *self, int move, effect_list guard, transition_span outcomes);
/* Fails if no case of the move fits the state. */
bool find_case(model *self, int move, const value_id *state, transition_span *outcomes);
/* Fails if the state is not one for it. */
bool take_transition(model *self, const transition *step, value_id *state);

static inline bool is_play(const transition *step) {
    return step->kind == MOVE_PLAY || step->kind == MOVE_EVENT;
}

/* The entity that is played on, or whose clock runs out; or ETS_NONE. */
static inline int mover_of(const model *self, const transition *step) {
    return step->kind == MOVE_PLAY ? step->step.play.entity
           : step->clock != ETS_NONE && step->clock < self->limit
               ? self->clocks.items[step->clock].entity
               : ETS_NONE;
}

/* Whether it comes by itself, while there is time. */
static inline bool is_timer(const transition *step) {
    return step->kind == MOVE_TIMER || step->kind == MOVE_LOOSEN;
}

#endif
