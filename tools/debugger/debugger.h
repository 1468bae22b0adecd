/* A round that can be gone through in both directions. It is played once, with a journal. A place
 * in it is an entry of that, and the round is played again up to there to see how things stand. */
#ifndef TOOLS_DEBUGGER_DEBUGGER_H
#define TOOLS_DEBUGGER_DEBUGGER_H

#include "tools/driver/journal.h"

typedef struct {
    int line;
    char *condition; /* or NULL */
} line_breakpoint;

typedef struct {
    int entity, index; /* ETS_NONE for a global accum */
    uint32_t bits;
} accum_breakpoint;

typedef struct {
    LIST(line_breakpoint) lines;
    LIST(accum_breakpoint) accums;
    bool on_discard, on_fault, on_problem;
} breakpoint_set;

void forget_line_breakpoints(breakpoint_set *self);
/* The line that a breakpoint stops at: its own, or the next of its handler. ETS_NONE if none. */
int statement_for_breakpoint(const ets_script *script, int line);

typedef struct {
    int entry;
    char *message;
} noted_problem;

typedef struct {
    int entry; /* the first that came after it */
    int32_t ms;
} step_taken;

typedef struct {
    loaded_map loaded;
    event_log log;
    log_case *events;
    condition_set definitions; /* the case's conditions before they were resolved */
    LIST(event_log) typed;     /* which own the strings of the plays that were added */

    driver round; /* at its end */
    replay_result result;
    journal book;
    LIST(noted_problem) problems;
    LIST(step_taken) taken; /* by step of the case; the entry is ETS_NONE for one that was not */

    int cursor;  /* an entry, or their number for the end of the round */
    driver view; /* its VM stands as at the cursor */

    driver again; /* for going over the round once more */
    journal second_book;
    bool *meets_line_breakpoint; /* by entry; NULL until it is needed */
} debugger;

/* `events` and `title` may be NULL. `setup` outranks the log's header. It must not move once it is
 * open. Close it either way. */
bool debugger_open(debugger *self, const round_setup *setup, const char *events, const char *title,
                   diagnostic_list *errors);
void debugger_close(debugger *self);

static inline int end_of_round(const debugger *self) {
    return (int)self->book.entries.count;
}

void go_to(debugger *self, int entry);
/* Plays the round again as far as an entry, and calls `visit` at each, with the memory of `set`. */
typedef void entry_visitor(void *user, const ets_vm *vm, int entry, const uint8_t *memory);
void revisit(debugger *self, int last, const condition_set *set, entry_visitor *visit, void *user);

/* In a condition, `accum 3` stands for that of `block`, which may be ETS_NONE. This spells it out.
 */
char *with_block_names(const debugger *self, const char *text, int block);
/* Reads such a condition. It returns ETS_NONE on a fault, with the cause in `error`. */
int read_own_condition(debugger *self, condition_set *set, const char *text, int block,
                       text_buffer *error);
/* Each adds the answer, or why there is none. The play is made once the present moment is over, or
 * at the time that it begins with. */
bool evaluate(debugger *self, const char *condition, int block, text_buffer *answer);
bool add_play(debugger *self, const char *line, text_buffer *answer);

/* ---- stepping.c ----------------------------------------------------------------------------- */

typedef enum { STEP_IN, STEP_OVER, STEP_OUT, STEP_BACK, RUN_ON, RUN_BACK } motion_kind;
typedef enum {
    AFTER_STEP,
    AT_BREAKPOINT,
    AT_ACCUM,
    AT_DISCARD,
    AT_PROBLEM,
    AT_FAULT,
    AT_START,
    AT_END
} stop_reason;

/* The line that runs at an entry, or ETS_NONE; and the line whose trigger is waiting for that one
 * to come back, or ETS_NONE. */
int line_at_entry(const debugger *self, int entry);
int caller_of(const debugger *self, int line);
/* `entity` is the one whose waiting handler is meant, or ETS_NONE for the one that runs. */
stop_reason move_cursor(debugger *self, motion_kind how, int entity, const breakpoint_set *breaks);
/* Call it when the line breakpoints have changed. */
void forget_hits(debugger *self);

#endif
