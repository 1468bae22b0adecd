/* What a search may do in a round: its moves, and one round in which to make them. */
#ifndef TOOLS_VERIFY_MODEL_H
#define TOOLS_VERIFY_MODEL_H

#include "tools/rules/referee.h"

typedef enum {
    MOVE_START,   /* the load, and the frames before anyone can play */
    MOVE_PLAY,    /* argument: the damage, the goal, or whether in disguise */
    MOVE_EVENT,   /* argument: the handler */
    MOVE_TIME,    /* passes */
    MOVE_TIME_UP, /* the clock runs out in the next frame */
} move_kind;

typedef struct {
    int32_t ms; /* the clock after it */
    int32_t argument;
    uint16_t entity;
    uint16_t choice; /* how its random draws fall: a digit for each, the first draw's lowest */
    uint8_t kind, team, verb;
    bool leaves_rest; /* in a route: the map was at rest before it */
} move;

typedef LIST(move) move_list;

typedef struct {
    const referee_input *shared;
    int32_t frame_ms;
    void *base; /* a snapshot of the referee input's ready round, which others are packed against */
    LIST(int) playable; /* the entities on which some play matters */
    LIST(int) ignored;  /* those that take plays, none of which matter */

    char *gap; /* what a mod may do that no search tries, or NULL */
} model;

void model_open(model *self, const referee_input *shared);
void model_close(model *self);

/* ---- A round to make moves in --------------------------------------------------------------- */

enum { MAX_BRANCHING_DRAWS = 16, MAX_CHOICES = 1 << MAX_BRANCHING_DRAWS };

typedef struct {
    const model *rules;
    referee *judge;
    driver *round; /* the referee's */
    ets_vm *vm;
    bool *reached; /* by handler */
    LIST(ets_play) plays;
    int32_t *key;

    /* The draws of the move being made. */
    bool chooses;
    uint32_t choice, weight;
    int draw_count;
    uint32_t outcomes[MAX_BRANCHING_DRAWS];
    bool left_draws_out; /* ever */

} search_round;

/* It must not move once it is open. With `keeps_record` it can write its log, and blames lines. */
void search_round_open(search_round *self, const model *rules, bool keeps_record);
void search_round_close(search_round *self);

/* Adds the plays and events that are possible now: those that matter, or with `all`, every one. */
void list_moves(search_round *self, bool all, move_list *moves);

/* Makes a move, and fills in its time if that was not given. Fails if a play is not possible. */
bool make_move(search_round *self, move *step);

/* After a move: its next way for the draws to fall. Fails after the last. */
bool next_choice(const search_round *self, move *step);

/* A state as the search tells it from others. */
typedef struct {
    uint64_t hash;
    int32_t next, far; /* as in ets_outlook */
} search_state;

search_state look_at_state(search_round *self);

#endif
