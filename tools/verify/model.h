/* What a search may do in a round: its moves, and one round in which to make them. */
#ifndef TOOLS_VERIFY_MODEL_H
#define TOOLS_VERIFY_MODEL_H

#include "tools/rules/referee.h"

typedef enum {
    MOVE_START,   /* the load, and the frames before anyone can play */
    MOVE_PLAY,    /* argument: the damage or the goal */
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
    const charter *shared;
    int32_t frame_ms;
    void *base; /* a snapshot of the charter's ready round, which others are packed against */
    LIST(int) playable; /* the entities on which some play matters */
    LIST(int) ignored;  /* those that take plays, none of which matter */

} model;

void model_open(model *opened, const charter *shared);
void model_close(model *opened);

/* ---- A round to make moves in --------------------------------------------------------------- */

enum { MOST_BRANCHING_DRAWS = 16, MOST_CHOICES = 1 << MOST_BRANCHING_DRAWS };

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
    uint32_t outcomes[MOST_BRANCHING_DRAWS];
    bool left_draws_out; /* ever */

} board;

/* It must not move once it is open. With `keeps_record` it can write its log, and blames lines. */
void board_open(board *opened, const model *rules, bool keeps_record);
void board_close(board *opened);

/* Adds the plays and events that are possible now: those that matter, or with `all`, every one. */
void board_list_moves(board *self, bool all, move_list *moves);

/* Makes a move, and fills in its time if that was not given. Fails if a play is not possible. */
bool board_make(board *self, move *step);

/* After a move: its next way for the draws to fall. Fails after the last. */
bool board_next_choice(const board *self, move *step);

/* A situation as the search tells it from others. */
typedef struct {
    uint64_t hash;
    int32_t next, far; /* as in ets_outlook */
} situation;

situation board_look(board *self);

#endif
