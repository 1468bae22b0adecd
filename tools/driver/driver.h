/* The one way to play a round. `run`, `test` and `match` feed it an event log (replay.h); `verify`,
 * `simulate` and `import` make up steps of their own. It applies a step, lets time pass, saves and
 * restores the round, and writes what it has done as an event log. */
#ifndef TOOLS_DRIVER_DRIVER_H
#define TOOLS_DRIVER_DRIVER_H

#include "tools/events/event_log.h"

/* One thing that is done to a round from outside: a step of a log, with its names looked up. */
typedef struct {
    step_kind kind; /* any but an escort, a wait or an expectation */
    ets_play play; /* of an event only the entity, and of a wipe-out or first blood only the team */
    const ets_event *event;
    const char *parameters; /* or NULL */
    int handler;            /* that the event is meant for, or ETS_NONE */
    int32_t number;         /* of a draw, which waits until the round needs one */
    int32_t survivors[2];
    bool is_assumed; /* a rule calls for it, and so would make it again */
    int32_t ms;      /* the driver fills this in */
} round_step;

static inline round_step step_of_play(ets_play play) {
    return (round_step){STEP_PLAY, play};
}
/* The event that starts a handler of an entity. */
round_step step_of_handler(const ets_script *script, int entity, int handler);
/* The step as a log has it; without a `name` if it needs one and none finds its entity. */
log_step name_step(const ets_vm *vm, const round_step *step);

typedef enum {
    DRAW_BY_SEED,
    DRAW_CHOSEN,    /* and a log must say so */
    DRAW_NO_MATTER, /* it is chosen, but any other would do as well */
} draw_choice;

struct replay_problem;

/* Each callback may be NULL, and may read the VM. */
typedef struct {
    void *user;
    uint32_t notices; /* an ETS_NOTICE_BIT for each kind wanted */
    void (*on_notice)(void *user, const ets_vm *vm, const ets_notice *notice);
    /* A play that is possible, or an event, is about to be made. */
    void (*on_apply)(void *user, const ets_vm *vm, const round_step *step);
    draw_choice (*on_draw)(void *user, const ets_draw *draw, int32_t *value);

    /* Only a replay calls the rest. A line of the log is about to be carried out, on `entity` or
     * ETS_NONE: not for a refused play; once for an escort; for an expectation, if it holds. */
    void (*on_step)(void *user, const ets_vm *vm, const log_step *step, int entity);
    /* An escort or a wait is over. */
    void (*on_step_end)(void *user, const ets_vm *vm, const log_step *step);
    void (*on_problem)(void *user, const ets_vm *vm, const struct replay_problem *problem);
} round_observer;

/* For one who must look at the round between its frames, and may apply steps then. */
typedef struct {
    void *user;
    /* When it must be called even if nothing happens, or ETS_NEVER. */
    int32_t (*next_alarm)(void *user);
    /* After each play, event and alarm, and each frame in which anything happens. */
    void (*on_settled)(void *user, int32_t ms, bool is_alarm);
    void (*on_restore)(void *user);
    void *memory; /* saved and restored with the round */
    size_t memory_size;
} round_judge;

/* How far a round has come, apart from its VM. */
typedef struct {
    int32_t now;                          /* which may lie between frames */
    ets_team first_blood, most_survivors; /* in Last Man Standing */
    size_t draws_used;
} round_progress;

typedef struct {
    int32_t ms, value;
    draw_choice choice;
} made_draw;

enum { MAX_OBSERVERS = 5 };

typedef struct {
    const loaded_map *loaded;
    ets_vm *vm; /* Read it, reseed it or move its time limit; but play only through the driver. */
    round_progress at;

    /* The caller may set these. */
    round_judge judge;
    bool keeps_steps;
    bool keeps_log;        /* the steps with their names, and every draw */
    bool reports_progress; /* for a round that a user waits for */

    LIST(round_step) steps; /* since the start, if they are kept */

    /* The rest is private. */
    LIST(log_step) named_steps;
    LIST(made_draw) draws;
    LIST(int32_t) waiting_draws;
    round_observer observers[MAX_OBSERVERS];
    size_t observer_count;
    const round_observer *only_hearer; /* of notices, if there is just one */
    bool hears_steps;
    const round_observer *alone;
} driver;

/* It borrows `loaded`, and must not move while it is open. `started` is as in ets_vm_config.
 * Without `errors` it cannot fail: use that once another driver of the map has opened. Close it
 * either way. */
bool driver_open(driver *self, const loaded_map *loaded, bool *started, diagnostic_list *errors);
void driver_close(driver *self);
void driver_watch(driver *self, round_observer observer);
void driver_drop_last_observer(driver *self);
/* Has the observer with this `user` hear other notices from now on. */
void driver_change_notices(driver *self, const void *user, uint32_t notices);
/* For a try on the side: until it is called with NULL, only this observer hears anything, the judge
 * is left out, and nothing is kept. */
void driver_listen_alone(driver *self, const round_observer *alone);

/* Begins the round afresh. Draws that were applied before still wait, for the entities' spawning.
 */
void driver_start(driver *self);
/* Applies a step now. It fails for a play or a pause that is not possible, which changes nothing,
 * and for an event that starts no handler. */
bool driver_apply(driver *self, const round_step *step);
/* The same for an event whose words are looked up already. */
bool driver_send(driver *self, int entity, const ets_letter *letter);
void driver_advance(driver *self, int32_t ms);
/* Whether the round has stopped where the game would go on. */
static inline bool is_past_limit(const ets_vm *vm) {
    return ets_vm_fault(vm) && strcmp(ets_vm_fault(vm)->code, ETS_PAST_LIMIT) == 0;
}

static inline bool is_running(const driver *self) {
    return ets_vm_phase(self->vm) == ETS_RUNNING;
}
static inline void driver_forget_draws(driver *self) {
    self->waiting_draws.count = self->at.draws_used = 0;
}

/* ---- Going back (history.c) ----------------------------------------------------------------- */

/* It starts zeroed, and may be used again. */
typedef struct {
    void *state, *memory; /* the VM's and the judge's */
    round_progress at;
    size_t steps, draws, waiting_draws;
} checkpoint;

void driver_save(const driver *self, checkpoint *saved);
/* Forgets the steps that came after it. */
void driver_restore(driver *self, const checkpoint *saved);
void checkpoint_free(checkpoint *saved);
/* Makes its VM a copy of another's, to be looked at or tried out. `state` is from ets_vm_state. */
void driver_take_state(driver *self, const void *state);

/* These two need `keeps_log`. The first adds the steps so far as lines of an event log, and fails
 * if it had to leave out one that no name finds. */
bool driver_write_log(const driver *self, text_buffer *log);
/* The same, without so many steps and draws from its start. */
bool driver_write_log_after(const driver *self, size_t steps, size_t draw, text_buffer *log);

#endif
