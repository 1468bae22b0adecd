/* The read-only input of referees: the loaded map, its rules and its slice. Threads share it. */
#ifndef TOOLS_RULES_REFEREE_INPUT_H
#define TOOLS_RULES_REFEREE_INPUT_H

#include "tools/driver/driver.h"
#include "tools/rules/rules.h"

/* A handler that only something outside the model starts, which may happen at any time. */
typedef struct {
    int entity, handler;
} outside_event;

typedef struct {
    const loaded_map *loaded;
    const rulebook *book;
    const ets_flow *flow;
    ets_slice *slice;
    driver idle;
    const ets_vm *ready;   /* its VM: the map has started, and nobody has played */
    int32_t first_play_ms; /* its clock, on the grid of regular frames */
    bool sudden_death;
    bool time_up_runs_lines;      /* through timelimit_hit or sudden death */
    LIST(int) deciders;           /* the entities that may wait on their way to a wm_setwinner */
    LIST(ets_draw) first_choices; /* a mod's, while the map started */
    LIST(outside_event) events;
    LIST(int)
    unplayed; /* entities that matter and that players work in ways that no play stands for */
} referee_input;

/* Resolves the book's names, and slices the round: wholly, if `unsliced`. The script must load, and
 * it and the book must outlive this. It must not move. Close it either way. */
bool referee_input_open(referee_input *self, const loaded_map *loaded, rulebook *book,
                        bool unsliced, diagnostic_list *errors);
void referee_input_close(referee_input *self);

/* Whether a handler that waits at this line has all but decided the round. A loop has not, and nor
 * has a vehicle that is still on its way. */
bool is_deciding_line(const referee_input *self, int statement);

/* outside_events.c: fills in `events` and `unplayed`. */
void find_outside_events(referee_input *self);
/* Whether it is one of a mod's file, and not the game's. `event` may be NULL. */
bool is_declared_event(const ets_event *event);

#endif
