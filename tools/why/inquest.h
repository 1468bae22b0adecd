/* One question, as its files share it:
 *   why.c     replays the round, and takes the condition apart
 *   causes.c  tells what has happened: a chain of causes, a test, a discard
 *   goals.c   finds the lines and plays that would make something so
 *   misses.c  finds how near the round has come to those, and absences.c why it has not */
#ifndef TOOLS_WHY_INQUEST_H
#define TOOLS_WHY_INQUEST_H

#include "tools/why/accums.h"
#include "tools/why/why.h"

/* If there are too many lines, those of a later rank are left out. */
typedef enum { IS_THE_POINT, IS_NEEDED, IS_HELPFUL, IS_DETAIL } cause_rank;

typedef struct {
    told_cause told;
    int entry; /* that it tells of, or one past all of them */
    cause_rank rank;
} ranked_cause;

typedef struct {
    int entry; /* of the problem */
    ets_play play;
    ets_refusal refusal;
    char *message;
} noted_refusal;

typedef struct {
    const loaded_map *loaded;
    journal book;
    driver round;
    const ets_vm *vm;       /* as it stands at the time of the question */
    const ets_vm *playable; /* the same, or as it stood just before the round ended */
    int32_t ms;
    int next_line; /* the entry of the line that is about to run then, or 0 */
    LIST(noted_refusal) refusals;
    LIST(ranked_cause) causes;
    const char *part; /* of the condition, that is being explained; NULL if it has but one */
    int test_line;    /* of the test for whose sake a deeper miss is told, or 0 */
    int depth;        /* of the misses that are told because of other misses */
} inquest;

/* What would make something so. */
typedef struct {
    LIST(int) statements;
    int handler; /* whose start it is, or ETS_NONE */
    int entity;  /* on which `verbs` would do it, or ETS_NONE */
    uint32_t verbs;
    ets_team team; /* of those plays, or no team for either */
    int named;     /* the entity that the lines name, or ETS_NONE */
    int since;     /* the entry after which it has not been so */
    int overruled; /* the entry that has undone what all earlier lines did, or 0 */
    bool adds_up;  /* one run of a line need not be enough */
} goal;

static inline goal goal_since(int entry) {
    return (goal){.handler = ETS_NONE,
                  .entity = ETS_NONE,
                  .team = ETS_NO_TEAM,
                  .named = ETS_NONE,
                  .since = entry};
}

/* causes.c */
void tell_of_entry(inquest *self, int entry, cause_rank rank, const char *format, ...)
    PRINTF_LIKE(4, 5);
/* Of something that is so at the time of the question. */
void tell_of_state(inquest *self, int line, const char *format, ...) PRINTF_LIKE(3, 4);
void tell_chain(inquest *self, int entry);
void tell_origin(inquest *self, int entry, cause_rank rank);
/* Returns the last write, or 0. */
int tell_writes(inquest *self, const accum_wish *wish, int before, cause_rank rank);
/* Hands over as many as there is room for. */
void take_causes(inquest *self, size_t room, explanation *told);

/* goals.c: `wish` has the comparison that a number is wanted to meet. */
goal goal_of_condition(const inquest *self, const condition_node *node, const accum_wish *wish,
                       int since);
goal goal_of_wish(const inquest *self, const accum_wish *wish, int since);
goal goal_of_showing(const inquest *self, int entity, int since);

/* It frees the goal's list. */
void tell_miss(inquest *self, goal wanted);
void tell_why_refused(inquest *self, const ets_refusal *refusal, int before);

#endif
