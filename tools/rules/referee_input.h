/* The read-only input of referees: the loaded map, its rules and its slice. Threads share it. */
#ifndef TOOLS_RULES_REFEREE_INPUT_H
#define TOOLS_RULES_REFEREE_INPUT_H

#include "tools/driver/draws.h"
#include "tools/driver/driver.h"
#include "tools/rules/rules.h"
#include "tools/rules/spawns.h"

/* A handler that only something outside the model starts, which may happen at any time. */
typedef struct {
    int entity, handler;
} outside_event;

typedef enum { FOR_SIMULATION, FOR_SEARCH, FOR_UNSLICED_SEARCH } referee_purpose;

enum { MAX_STARTS = 1024 };

/* Adds to a slice what its caller is after, beyond the rules. `keep` may be NULL. */
typedef struct {
    void (*keep)(const void *user, ets_slice *slice);
    const void *user;
} slice_wish;

typedef struct {
    const loaded_map *loaded;
    const rulebook *book;
    referee_purpose purpose;
    slice_wish wish;
    /* The caller may set this to a round that has kept its log. A search then goes on from where
     * that stands, and not from the start. */
    const driver *past;
    const ets_flow *flow;
    ets_slice *slice;
    driver idle;
    const ets_vm *ready; /* its VM: the map has started, and nobody has played */
    /* For a search: each way for the draws to fall until then, and the spawns that it looks at. */
    LIST(draw_plan) starts;
    bool has_more_starts;
    spawn_layout spawns;
    bool time_up_runs_lines; /* through timelimit_hit or sudden death */
    LIST(int) deciders;      /* the entities that may wait on their way to a wm_setwinner */
    LIST(outside_event) events;
    LIST(int)
    unplayed; /* entities that matter and that players work in ways that no play stands for */
} referee_input;

/* Resolves the book's names, and slices the round. The script must load, and
 * it and the book must outlive this. It must not move. Close it either way. */
bool referee_input_open(referee_input *self, const loaded_map *loaded, rulebook *book,
                        referee_purpose purpose, diagnostic_list *errors);
bool referee_input_open_with(referee_input *self, const loaded_map *loaded, rulebook *book,
                             referee_purpose purpose, slice_wish wish, diagnostic_list *errors);
void referee_input_close(referee_input *self);

/* Whether a handler that waits at this line has all but decided the round. A loop has not, and nor
 * has a vehicle that is still on its way. */
bool is_deciding_line(const referee_input *self, int statement);

/* starts.c: fills in `starts` and `slice`. */
ets_status slice_every_start(referee_input *input);
void starts_free(referee_input *input);

/* outside_events.c: fills in `events` and `unplayed`. */
void find_outside_events(referee_input *self);
/* Whether it is one of a mod's file, and not the game's. `event` may be NULL. */
bool is_declared_event(const ets_event *event);

#endif
