/* A table, taken apart into what each team has to do; and text with its words filled in. */
#ifndef TOOLS_GENERATE_TASKS_H
#define TOOLS_GENERATE_TASKS_H

#include "tools/generate/generate.h"

/* One objective for one team. */
typedef struct {
    const round_table *table;
    const table_objective *of;
    int index; /* of the objective, from 0 */
    ets_team team;
} task;

typedef struct {
    task items[2 * ETS_OBJECTIVE_COUNT];
    size_t count;
} task_list;

/* By objective, and then by team. */
task_list tasks_of(const round_table *table);

static inline ets_team enemy_of(ets_team team) {
    return team == ETS_AXIS ? ETS_ALLIES : ETS_AXIS;
}

static inline task task_for(const round_table *table, int index, ets_team team) {
    return (task){table, &table->objectives[index], index, team};
}

static inline bool is_for_both(const table_objective *objective) {
    return objective->is_for[ETS_AXIS] && objective->is_for[ETS_ALLIES];
}

static inline bool can_be_lost(const table_objective *objective) {
    return objective->verb == TO_BUILD || objective->verb == TO_CAPTURE;
}

static inline bool is_dual(const round_table *table) {
    return table->defender == ETS_NO_TEAM;
}

static inline bool is_scored(const task *self) {
    return is_dual(self->table) && !self->of->is_optional;
}

/* The defenders start with every flag. */
static inline bool is_held_at_start(const task *self) {
    return self->of->verb == TO_CAPTURE && self->team == self->table->defender;
}

/* Both teams' tasks at a flag have one entity, which the first stands for. */
static inline bool has_own_entity(const task *self) {
    return self->of->verb != TO_CAPTURE || !is_for_both(self->of) || self->team == ETS_AXIS;
}

/* Whose the entity is: a team builds and escorts its own, and destroys or steals the enemy's. */
ets_team owner_of(const task *self);
/* These have a bit for each objective: those that it waits for, and those that win the round. */
unsigned waits_for(const task *self);
unsigned needed_by(const round_table *table, ets_team team);
/* Those of the needed that the script has to keep track of. Without a score, one that counts for
 * good need not be tracked if a later one cannot be done without it. */
unsigned deciding_for(const round_table *table, ets_team team);
bool decides(const task *self);
/* Whether doing it ends the round, with nothing else to look at. */
bool wins_alone(const task *self);
/* Its place in the tie-break: the heaviest has the highest, and the lightest 1. */
int rank_of(const round_table *table, int index);
/* Of an escort: how many barriers it has; and the leg that a barrier holds up. */
int barriers_of(const task *self);
int legs_of(const task *self);
int leg_blocked_by(const task *barrier);
/* Of a flag: whether it is there for one team while the other must still wait. */
bool is_open_to_one_first(const task *self);

/* Adds a pattern, in which these stand for words of the task:
 *   <name> <title> <number> <bit> <weight>   of the objective
 *   <spawn>                                  of a flag that has one
 *   <entity> <the>                           its entity's name; and as in "the Axis radio"
 *   <team> <Team> <teams> <t>                "allies", "Allies", "allied" and 1
 *   <enemy> <Enemy> <e>                      the same of the other team
 * The pattern is first a format for printf, whose arguments must have no such words. */
void fill(text_buffer *text, const task *self, const char *pattern, ...) PRINTF_LIKE(3, 4);
char *filled(const task *self, const char *pattern);

/* "Axis Base" or "Allied Base". */
const char *base_of(ets_team team);
/* One line about the round. */
const char *summary_of(const round_table *table);
/* The limbo menu's sentence for a team, which may be the one that has to prevent it; to be freed.
 */
char *text_for(const task *self);

/* manager.c and blocks.c: the two halves of the script, not yet laid out. */
void write_manager(const round_order *order, text_buffer *text);
void write_blocks(const round_order *order, text_buffer *text);

/* manager.c: an entity's lines for a task that is done or lost. In a round with a score, the last
 * of them must be followed by the judgement. `call` is as below. */
void report_gain(const round_order *order, const task *self, text_buffer *text);
void report_loss(const round_order *order, const task *self, const char *call, text_buffer *text);
void ask_for_judgement(const task *self, text_buffer *text);

/* blocks.c: the line that makes a task possible, once all that it waits for is done. */
void write_opening(const task *self, text_buffer *text);

/* script.c: calls the mapper's own handler, unless they have removed that. `call` is "trigger", or
 * an accum's command that takes the same names. */
void call_own_handler(const round_order *order, const task *self, const char *call,
                      const char *what, text_buffer *text);

#endif
