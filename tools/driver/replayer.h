/* The state of a replay, shared by its files: replay.c keeps time, deliver.c carries out events and
 * plays, pause_watch.c sees what pauses do to waits, and ending.c plays a round to its end. */
#ifndef TOOLS_DRIVER_REPLAYER_H
#define TOOLS_DRIVER_REPLAYER_H

#include "tools/driver/replay.h"

/* An escort or a wait that is under way. */
typedef struct {
    const log_step *step;
    int32_t deadline;
    bool touched; /* one of an escort's touches has been accepted */
} ongoing_step;

/* Steps that say the same often share their words, which are then looked up once. */
typedef struct {
    const log_step *step; /* or NULL */
    ets_letter letter;
} known_event;

enum { KNOWN_EVENT_PLACES = 64 };

typedef struct {
    driver *round;
    const loaded_map *loaded;
    const ets_vm *vm;
    log_case *events;
    replay_result result;
    uint8_t *memory; /* of the case's conditions */

    int32_t now;   /* in the log's time, which may lie between frames */
    int32_t limit; /* nothing happens after this */
    LIST(ongoing_step) ongoing;
    int32_t last_touch; /* when the ongoing steps last had their turn */

    LIST(int) told_idle; /* the entities whose plays need the map */
    bool told_too_late;
    const ets_play *refused; /* these two while that is reported */
    const ets_refusal *refusal;
    const log_step *last_pause; /* or NULL */
    known_event known_events[KNOWN_EVENT_PLACES];
} replayer;

void report_problem(replayer *self, problem_kind kind, const log_step *step, const char *format,
                    ...) PRINTF_LIKE(4, 5);
void report_step(const replayer *self, const log_step *step, int entity);

void deliver_event(replayer *self, const log_step *step);
void deliver_play(replayer *self, const log_step *step);
void deliver_pause(replayer *self, const log_step *step);
/* Makes a step's play if it is possible, and reports nothing if it is not. */
bool try_play(replayer *self, const log_step *step);
/* Reports why a step's play is not possible. */
void report_refusal(replayer *self, const log_step *step);
/* Reports what a step names in vain, without carrying it out. */
void look_up_names(replayer *self, const log_step *step);

void play_to_end(replayer *self);

/* It is the driver's last observer until it ends. */
typedef struct pause_watch pause_watch;
pause_watch *pause_watch_begin(replayer *replay);
void pause_watch_end(pause_watch *self);

#endif
