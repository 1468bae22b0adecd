/* Many rounds of one loaded map, on several threads. Each round has dice of its own, so the results
 * depend on the seed alone. */
#ifndef TOOLS_SIMULATE_SIMULATION_H
#define TOOLS_SIMULATE_SIMULATION_H

#include "tools/simulate/bots.h"

/* The first two are the teams' own numbers. */
typedef enum {
    OUTCOME_AXIS,
    OUTCOME_ALLIES,
    OUTCOME_DRAW,
    OUTCOME_ENDLESS,
    OUTCOME_ERROR,
    OUTCOME_COUNT,
} outcome;

typedef struct {
    outcome outcome;
    ets_phase phase;
    int statement; /* the wm_setwinner that counted, or the line that stopped the server */
    int32_t ms;
} round_end;

typedef struct {
    const loaded_map *loaded;
    referee_input rules;
    line_up teams;
    ground land;
    job_list jobs;
    bool *avoided; /* by job */
    int thread_count;
    bot_round *games; /* by thread */
} simulation;

/* Surveys the map in `settled`, which has run until SETTLED_MS, and lets the bots practise. It
 * must not be moved while it is open. Close it either way. */
bool simulation_open(simulation *self, const driver *settled, rulebook *book, const line_up *teams,
                     int threads, diagnostic_list *errors);
void simulation_close(simulation *self);

/* Plays round `number`, from 1, on a thread's round. */
round_end simulation_play(const simulation *self, int thread, int number);

/* What seeds the script's own draws in that round. */
uint64_t simulation_script_seed(const simulation *self, int number);

/* Adds that round as an event log, with a header for a file at `log_path` (see log_write_header).
 */
void simulation_write_round(const simulation *self, int number, const char *log_path,
                            text_buffer *log);

/* ---- For scouting.c, practice.c and batch.c ------------------------------------------------ */

/* Calls `play` for each index from `first` to below `end`, on all threads. Returns `end`; or after
 * Ctrl-C, the index before which all are done. */
int simulation_spread(const simulation *self, const char *what, int first, int end,
                      void (*play)(void *user, int thread, int index), void *user);

round_end end_of_round(const bot_round *game);

/* Adds the jobs whose entities appear during a round, and drops a breach that no round comes to. */
void scout(simulation *self);

line_up practice_line_up(const int sizes[2]);
/* Finds each job's worth, and which to avoid. */
void practise(simulation *self);

#endif
