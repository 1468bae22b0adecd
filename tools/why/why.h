/* Why a condition holds in a round, or why not; and why a play is refused. */
#ifndef TOOLS_WHY_WHY_H
#define TOOLS_WHY_WHY_H

#include "tools/verify/verification.h"

enum { MOST_CAUSES = 13, MOST_CAUSES_IN_SHORT = 5 };

typedef struct {
    int32_t ms;
    int line, log_line; /* in the script and in the event log; either may be 0 */
    char *message;
} told_cause;

typedef struct {
    bool holds;
    int32_t ms;              /* at which it was asked */
    char *facts;             /* how what it reads stands then */
    LIST(told_cause) causes; /* in the order of time */
} explanation;

void explanation_free(explanation *self);
/* "line 12", "log line 3" or "", to be freed. */
char *place_of_cause(const told_cause *self);
/* Adds each after a line end. */
void add_causes(text_buffer *text, const explanation *self);

typedef struct {
    const char *condition;
    int32_t ms; /* or ETS_NONE for the end of the round */
    int entry;  /* of the round's journal, at which to stop within that time; or 0 */
} why_question;

/* The case gets the condition's nodes. Problems of the log that make the answer doubtful are added
 * to `warnings`. */
bool explain_condition(explanation *self, const loaded_map *loaded, log_case *events,
                       why_question asked, diagnostic_list *warnings, diagnostic_list *errors);
/* The same in short, for a step of the case whose expectation has failed or whose play is refused.
 * It may find nothing to add to the problem's own message. */
void explain_problem(explanation *self, const loaded_map *loaded, log_case *events,
                     const log_step *step);

/* ---- further_plays.c ------------------------------------------------------------------------ */

typedef enum {
    WAY_IS_UNKNOWN,
    WAY_IS_FOUND,
    THERE_IS_NO_WAY,
    WAY_DESTROYS_TWICE /* the thing in `plays`, whose `death` the log has */
} way_outcome;

typedef struct {
    way_outcome outcome;
    int32_t from, ms; /* when they begin, and when the condition then holds */
    char *plays;      /* in a few words; empty if time alone does it */
    char *events;     /* as lines of an event log */
} further_plays;

/* The fewest plays that were found to make a condition hold, from the question's time on, or else
 * from the case's last play. */
further_plays find_further_plays(const loaded_map *loaded, const event_log *log, log_case *events,
                                 why_question asked, const search_limits *limits);
void further_plays_free(further_plays *self);

#endif
