/* What can be known about a script without playing it, for tools that reason about one. A game that
 * only runs scripts needs none of this. The rules at the top of etscript.h hold here too. */
#ifndef ETSCRIPT_ANALYSIS_H
#define ETSCRIPT_ANALYSIS_H

#include "etscript.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Lines and codes ------------------------------------------------------------------------ */

/* What a line may do, by the table of actions. */
typedef struct {
    bool sets_winner, ends_round, may_abort;
    bool is_trigger;  /* `trigger`, or `trigger_if_equal` */
    bool is_cosmetic; /* it only waits, turns, or changes what is seen or heard */
    bool only_speaks; /* to players or on the console */
    bool starts_move;
    bool waits_a_time;        /* and not for a move, a turn or a value */
    bool tests, writes, adds; /* an accum or a cvar */
    int accum;                /* the index of that accum, or ETS_NONE */
    bool is_global;
    uint32_t bits;         /* of it */
    ets_blocking blocking; /* by itself, and outside sudden death */
} ets_line_effects;

ets_line_effects ets_effects_of_line(const ets_script *script, int statement);

/* Writes a statement's instruction as one line of text, cut to fit `size`. Returns its address.
 * Each handler's last statement is followed by an `end` instruction at the next address. */
int ets_script_disassemble(const ets_script *script, int statement, char *buffer, size_t size);

/* What the code of a diagnostic or a fault means. */
typedef struct {
    const char *name;
    ets_severity severity; /* as a rule */
    const char *summary;   /* one line */
    const char *explanation;
    const char *example;     /* a script that draws it, or NULL */
    const char *example_map; /* the entities, after worldspawn, that the example needs; or NULL */
    ets_dialect example_dialect;
} ets_code_help;

/* NULL past the last, and for a name that is no code. */
const ets_code_help *ets_code_at(size_t index);
const ets_code_help *ets_find_code(const char *name);

/* ---- The flow graph ------------------------------------------------------------------------- */

/* What each line, entity and play may start. It holds for every round of one script and map: what
 * it leaves out cannot happen, but a test in the script may keep what it has from happening. */
typedef struct ets_flow ets_flow;

enum { ETS_MAX_FLOW_WORK = 8000000 }; /* edges, and handlers looked at in finding them */

/* The graph suits any VM of the same script and map, and outlives `vm`, which need not have
 * started. Fails with ETS_NO_MEMORY, or with ETS_TOO_LARGE past ETS_MAX_FLOW_WORK. */
ets_status ets_flow_new(const ets_vm *vm, ets_flow **flow);
void ets_flow_free(ets_flow *flow);

/* Bits for when one thing starts another. */
enum {
    ETS_AT_ONCE = 1 << 0,
    ETS_AT_ONCE_IN_SUDDEN_DEATH = 1 << 1, /* and otherwise after a wait */
    ETS_LATER = 1 << 2,                   /* after a wait, a timer or a fuse */
    ETS_IF_TIME_IS_UP = 1 << 3,           /* whatever earns points has the game test the clock */
    ETS_SOONER_OR_LATER = ETS_AT_ONCE | ETS_AT_ONCE_IN_SUDDEN_DEATH | ETS_LATER,
};

typedef struct {
    const int *items; /* nearest first */
    int count;
} ets_handlers;

/* The handlers that something may start, by way of any entities but of no other handler. Each list
 * lasts until the next call, so these four are for one thread at a time. */
ets_handlers ets_flow_from_line(ets_flow *flow, int statement, unsigned when);
ets_handlers ets_flow_from_plays(ets_flow *flow, const ets_vm *vm, int entity, uint32_t verbs,
                                 unsigned when);
ets_handlers ets_flow_from_use(ets_flow *flow, const ets_vm *vm, int entity, unsigned when);
ets_handlers ets_flow_from_load(ets_flow *flow, unsigned when);

/* Bits for who may start a handler. The game counts for every event but `trigger`, and for the
 * triggers that have one of its own names. */
enum { ETS_SENT_BY_SCRIPT = 1 << 0, ETS_SENT_BY_GAME = 1 << 1 };

unsigned ets_flow_senders(const ets_flow *flow, int handler);

/* Bits that say where the lines after a statement may lead, and what the statement itself is. */
enum {
    ETS_LEADS_TO_WINNER = 1 << 0, /* to a wm_setwinner */
    ETS_LEADS_TO_END = 1 << 1,    /* to a wm_endround */
    ETS_LEADS_NEARBY = 1 << 2,    /* to either, in its own handler or one that it triggers */
    ETS_LEADS_AROUND = 1 << 3,    /* by triggers back to its own handler */
    ETS_IS_TRAVEL = 1 << 4,       /* one leg of a vehicle's way */
    ETS_CLOSES_LOOP = 1 << 5,     /* a trigger that leads back to its own handler */
    ETS_IS_IN_LOOP = 1 << 6,      /* a line of a handler that has such a trigger */
};

unsigned ets_flow_leads(const ets_flow *flow, int statement);

/* ---- Classes without a map ------------------------------------------------------------------ */

typedef struct ets_guess ets_guess;

/* Corrects the guess about one block. */
typedef struct {
    const char *scriptname;
    ets_role role;  /* none, a goal, or one that takes plays */
    ets_team team;  /* who destroys, builds, steals or delivers here; ETS_NO_TEAM keeps the guess */
    int deliveries; /* how many a goal takes; 0 keeps the guess */
} ets_class_hint;

/* Guesses from each block's handlers what its entity is to players, for ets_vm_config.guesses.
 * They must not outlive the script. Fails with ETS_NO_MEMORY. */
ets_status ets_guess_classes(const ets_script *script, const ets_class_hint *hints,
                             size_t hint_count, ets_guess **guesses);
void ets_guesses_free(ets_guess *guesses);

/* ---- Searching ------------------------------------------------------------------------------ */

/* The state where it lies, less the zeros that pad a snapshot. Its first `*size` bytes, or a copy
 * of them, may be restored like a snapshot. It changes as the round goes on. */
const void *ets_vm_state(const ets_vm *vm, size_t *size);

/* Has time be up from `ms` on, or ETS_NEVER, until a script changes the time limit. */
void ets_vm_set_time_up(ets_vm *vm, int32_t ms);

/* Shows what a handler is on its way to: stops the clock and every handler, timer and fuse, and has
 * `entity` go on from the line after `statement`, which must be of its block. With ETS_NONE for
 * that, its own timer runs on instead. */
void ets_vm_go_on_alone(ets_vm *vm, int entity, int statement);

/* The part of a round that can bear on how it ends, on a fatal error, or on whatever else is kept
 * in it. States with the same key go the same way in that part, whatever the players do. */
typedef struct ets_slice ets_slice;

/* `vm` has run its start-up frames. The slice suits any VM of the same script, map and settings.
 * Fails as ets_flow_new does. */
ets_status ets_slice_new(const ets_vm *vm, ets_slice **slice);
void ets_slice_free(ets_slice *slice);

void ets_slice_keep_statement(ets_slice *slice, int statement);
void ets_slice_keep_handler(ets_slice *slice, int handler);
/* Either some bits of an accum, or its value as far as `highest`, past which all are alike. */
void ets_slice_keep_bits(ets_slice *slice, int entity, int index, uint32_t bits);
void ets_slice_keep_accum(ets_slice *slice, int entity, int index, int32_t highest);
/* `verbs` has a bit for each play on it that is wanted even if no kept handler hears of it. */
void ets_slice_keep_entity(ets_slice *slice, int entity, uint32_t verbs);
/* Keeps the objectives' status, the default spawns, the respawn times and the time limit. */
void ets_slice_keep_settings(ets_slice *slice);
void ets_slice_keep_everything(ets_slice *slice);

/* Adds all that the kept things depend on. Call it once, before the functions below; after that
 * any number of threads may share the slice. */
void ets_slice_close(ets_slice *slice, const ets_vm *vm);

/* A bit for each verb that matters on an entity. */
uint32_t ets_slice_verbs(const ets_slice *slice, int entity);
bool ets_slice_has_handler(const ets_slice *slice, int handler);
bool ets_slice_has_draw(const ets_slice *slice, const ets_draw *draw);

/* A key has no absolute times, and does not tell apart those that are further off than this. */
enum { ETS_FAR_MS = 35000 };

typedef struct {
    size_t length;
    int32_t next; /* the first frame in which time alone changes the slice, or ETS_NEVER */
    int32_t far;  /* the same for what is further off than ETS_FAR_MS */
} ets_outlook;

/* Writes a state's key, of at most ets_slice_key_size words. */
size_t ets_slice_key_size(const ets_slice *slice);
ets_outlook ets_slice_key(const ets_slice *slice, const ets_vm *vm, int32_t *key);

#ifdef __cplusplus
}
#endif

#endif
