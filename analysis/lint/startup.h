/* What a VM shows when it loads the script and plays the first seconds without any player. It is
 * the lints' only source on entities and their classes. */
#ifndef ANALYSIS_LINT_STARTUP_H
#define ANALYSIS_LINT_STARTUP_H

#include "analysis/lint/lint.h"

typedef struct {
    bool has_entity;           /* an entity has its name; without a map, one is taken to */
    bool survives;             /* one of its entities stays after its death */
    bool has_area, has_switch; /* the map gives it an entity of that role */
    const char *freed_class;   /* that of one that does not, or NULL */
    int32_t ms_after_death;    /* how long after its death that one is freed */
    ets_symbol targetname;     /* of one of them, as far as it is known; or ETS_NONE */
    int entity;                /* the last that is live after the start-up, or ETS_NONE */
} ets_block_use;

/* Bits for what became of a line. */
enum {
    ETS_LINE_RAN = 1,
    ETS_LINE_FAULTED = 2,
    ETS_LINE_MISSED = 4,  /* it ran during the load, and found nothing of its name */
    ETS_LINE_DELETED = 8, /* a delete that freed an entity */
};

/* Bits for what a symbol of the script is, or has been. */
enum {
    ETS_IS_TARGETNAME = 1,

    ETS_IS_NEW_NAME = 2,    /* a `set` gives it to an entity */
    ETS_MAY_BE_CREATED = 4, /* a `create` that has not run names it */
    ETS_WAS_REMOVED = 8,    /* an entity of this targetname or script name is gone */
};

typedef enum { ETS_LOADING, ETS_SETTLING, ETS_REVEALING, ETS_TRYING_LINES } ets_startup_stage;

typedef struct {
    int statement, entity;
    int32_t ms;
} ets_hiding_line;

typedef struct ets_startup {
    ets_vm *vm;
    ets_guess *guesses; /* where the caller gave neither these nor a map */
    void *snapshot;     /* of the VM once it has settled */
    ets_round round;
    ets_startup_stage stage;
    int statement;     /* the one that started last, or is being tried */
    int class_changer; /* a `set` that has changed a classname during the load, or ETS_NONE */
    int overflows;     /* of the game's tables, by the map's entities */
    bool faulted;
    bool load_is_unsure; /* a broken line has run in it, which may have been meant to wait */
    bool gave_up;        /* a chain of triggers had no end */
    bool uses_at_load;   /* an alertentity runs during the load */
    ets_block_use *blocks;
    uint8_t *lines;   /* by statement */
    uint8_t *symbols; /* by symbol */
    bool *met;        /* by diagnostic of the compiler: the map's load came upon it */
    ETS_LIST(const char *) without_block; /* the script names that have no block */
    ETS_LIST(ets_hiding_line)
    late_pads; /* lines that hid active pads when players could be there */
    /* Lines that hid a trigger_objective_info which still waits to be set up. */
    ETS_LIST(ets_hiding_line) early_hidings;
    bool is_whole_map; /* a pad has an origin, which one that is written to test a script seldom has
                        */
    bool has_active_pad[2]; /* by team, once it has settled */
    bool *is_used;          /* by entity of the flow: by more than its objective's blast */
    uint32_t junk_from;     /* the offset from which the text holds nothing like a block */
} ets_startup;

/* Fills in the checker's startup, flow and facts, and reports the faults that the VM meets. Fails
 * as ets_vm_new does. */
ets_status ets_start_up(ets_checker *checker);

/* Tries a line in the settled round, as an entity of its block if there is one. */
void ets_try_line(ets_checker *checker, int statement);

/* faults.c: makes a finding of what has stopped the VM. `user` is an ets_checker. */
void ets_take_fault(void *user, const ets_fault *fault);

/* names.c: the value of a common key, or "". */
const char *ets_map_value(const ets_map_entity *entity, const char *key);

/* names.c: says what else a name that was not found could be. */
void ets_explain_name(ets_checker *checker, ets_draft *draft, const ets_argument *name);

/* pairs.c: the class that a name is most likely a slip for. */
ets_nearest ets_nearest_class(ets_checker *checker, const char *name);

/* messages.c: the text that a line shows to all players, or NULL. */
const ets_argument *ets_announcement_of(const ets_checker *checker, int statement);

/* ---- entities.c --- */

/* Adds a finding at an entity: at its line in the map, or at `key` in the script's `create` or
 * `set`. The message follows the entity's class and name. */
ets_draft *ets_flag_entity(ets_checker *checker, ets_code code, const ets_actor *actor,
                           const char *key, const char *format, ...) ETS_PRINTF(5, 6);
/* Such as "the func_explosive 'gate'". */
const char *ets_entity_title(ets_checker *checker, const ets_actor *actor);
/* Whether the map is there, and has started as it would on a server. */
bool ets_knows_entities(const ets_checker *checker);
/* Whether any entity has this targetname, has had it or may get it. */
bool ets_is_ever_targeted(const ets_checker *checker, ets_symbol name);
/* Adds "did you mean" for a `target` that names nothing. */
void ets_propose_target(ets_checker *checker, ets_draft *draft, ets_symbol target);
/* Whether a line, or an entity other than a trigger_objective_info, may use it. */
bool ets_may_be_used(ets_checker *checker, const ets_actor *actor);
/* Its first handler for an event that has any lines, or ETS_NONE. */
int ets_handler_for(const ets_checker *checker, const ets_actor *actor, ets_event_id event);

/* spawns.c: the first is told of each line of the start-up before it runs; the second of its end.
 */
void ets_watch_pads(ets_checker *checker, int statement);
void ets_note_settled_pads(ets_checker *checker);

/* wiring.c: the same for triggers. */
void ets_watch_triggers(ets_checker *checker, int statement);
void ets_note_settled_triggers(ets_checker *checker);

/* ---- trial.c --------------------------------------------------------------------------------- */

/* Whether an action would now find a name of this kind: a script name, targetname, marker, spline,
 * parent or spawn point. */
bool ets_finds(const ets_vm *vm, ets_argument_kind kind, ets_symbol name);

/* The names of a kind, one at each call from a `cursor` of 0; then NULL. */
const char *ets_next_name(const ets_vm *vm, ets_argument_kind kind, int *cursor);

/* How long an entity outlives its `death`: ETS_NEVER if it stays, and ETS_NONE if that depends. */
int32_t ets_life_after_death(const ets_vm *vm, int entity);

/* The team that holds the spawn point of this description, if nothing can change that. */
ets_team ets_lasting_owner(const ets_vm *vm, ets_symbol description);

/* Shows the hidden entities that the script may show, and finishes their set-up. */
void ets_reveal_entities(ets_vm *vm);

/* Runs one action that is no accum command or trigger as `entity`, or as any entity for ETS_NONE.
 * `snapshot` holds the state as it is, and is put back afterwards. */
void ets_try_action(ets_vm *vm, int entity, int statement, const void *snapshot);

#endif
