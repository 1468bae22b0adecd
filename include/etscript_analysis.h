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

/* Whether a cvar is a setting of the server, and not a value of the script's own. */
bool ets_is_server_cvar(const char *name);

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

/* ---- Checking with a map's other files --- */

/* What ships with a script. Zeroed, nothing is known of any of it. */
typedef struct {
    bool has_texts, has_sound_scripts,
        has_speakers;              /* its .objdata, .sounds and .sps are at hand */
    uint8_t texts[2];              /* by team: a bit for each objective that has one */
    const ets_pair *sound_scripts; /* a name, and its first file or "" */
    size_t sound_script_count;
    const char *const *speakers;
    size_t speaker_count;
    /* The paths of all its sounds in the folders that the script names. */
    const char *const *sound_files;
    size_t sound_file_count;
} ets_assets;

/* As ets_check. */
ets_status ets_check_with(const ets_vm_config *config, const ets_assets *assets,
                          ets_findings **findings);

/* Whether the game takes a sound's name for a file, and not for a sound script. */
bool ets_is_sound_file(const char *name);
/* Whether a file is missing from a folder that only the map can have. `nearest` may then be set,
 * unless it is NULL, which is faster. */
bool ets_lacks_sound_file(const ets_assets *assets, const char *path, const char **nearest);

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

/* `lines` has a flag for each statement. To those that are set it adds every line that may run
 * differently, or not at all, if they do; and it flags the entities of `vm` that those may change.
 * For one thread at a time. Fails with ETS_NO_MEMORY. */
ets_status ets_flow_influence(ets_flow *flow, const ets_vm *vm, bool *lines, bool *entities);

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

void ets_vm_position(const ets_vm *vm, int entity, float position[3]);
/* The team_WOLF_objective that `setautospawn` has named for a team, or ETS_NONE. */
int ets_vm_default_spawn(const ets_vm *vm, ets_team team);

/* Has time be up from `ms` on, or ETS_NEVER, until a script changes the time limit. */
void ets_vm_set_time_up(ets_vm *vm, int32_t ms);

/* The regular frames are numbered from 1. The first gives the number of the frame at or after a
 * time, which is below 1 at ETS_FIRST_PLAY_MS; the second gives that time for all such numbers. */
int32_t ets_vm_frame_number(const ets_vm *vm, int32_t ms);
int32_t ets_vm_frame_time(const ets_vm *vm, int32_t number);

/* These show what a handler is on its way to. The first makes a VM a copy of another of the same
 * configuration, with the clock and every handler, move, timer and fuse stopped; but the timer of
 * `due_entity`, which may be ETS_NONE, runs out at once. The second has `entity` go on from the
 * line after `statement`, which must be of its block or ETS_NONE. */
void ets_vm_copy_at_rest(ets_vm *vm, const ets_vm *original, int due_entity);
void ets_vm_go_on_after(ets_vm *vm, int entity, int statement);

/* A wait or a move that is longer than this is a countdown: players know that they must see it out.
 */
enum { ETS_FAR_MS = 35000 };

/* The part of a round that can bear on how it ends, on a fatal error, or on whatever else is kept
 * in it. */
typedef struct ets_slice ets_slice;

/* `vm` has run its start-up frames. The slice suits any VM of the same script, map and settings.
 * Fails as ets_flow_new does. */
ets_status ets_slice_new(const ets_vm *vm, ets_slice **slice);
void ets_slice_free(ets_slice *slice);

/* These speak of the entities of the VM that was given last. */
void ets_slice_keep_statement(ets_slice *slice, int statement);
void ets_slice_keep_handler(ets_slice *slice, int handler);
/* Either some bits of an accum, or its value as far as `highest`, past which all are alike. */
void ets_slice_keep_bits(ets_slice *slice, int entity, int index, uint32_t bits);
void ets_slice_keep_accum(ets_slice *slice, int entity, int index, int32_t highest);
/* `verbs` has a bit for each play on it that is wanted even if no kept handler hears of it. */
void ets_slice_keep_entity(ets_slice *slice, int entity, uint32_t verbs);
/* Keeps the objectives' status, the default spawns, the respawn times and the time limit. */
void ets_slice_keep_settings(ets_slice *slice);
void ets_slice_keep_default_spawns(ets_slice *slice);
void ets_slice_keep_health(ets_slice *slice, int entity);
/* Keeps `plant` even where `destroy` would do the same to the script. */
void ets_slice_keep_charges(ets_slice *slice);
/* Keeps whatever may remove an entity, or stop the server, while the map starts. */
void ets_slice_keep_start_up(ets_slice *slice);
void ets_slice_keep_everything(ets_slice *slice);

/* Adds all that the kept things depend on in a round that has started like `vm`. Returns whether
 * the slice has grown: where draws make several starts, add them all until it no longer does. Then,
 * unless its status is ETS_NO_MEMORY, any number of threads may use the functions below. */
bool ets_slice_add_start(ets_slice *slice, const ets_vm *vm);
ets_status ets_slice_status(const ets_slice *slice);

/* A bit for each verb that matters on an entity. */
uint32_t ets_slice_verbs(const ets_slice *slice, int entity);
bool ets_slice_has_handler(const ets_slice *slice, int handler);
bool ets_slice_has_statement(const ets_slice *slice, int statement);
bool ets_slice_has_draw(const ets_slice *slice, const ets_draw *draw);
bool ets_slice_has_sudden_death(const ets_slice *slice);

/* ---- A round without time ------------------------------------------------------------------- */

/* A model sees a slice as variables, which hold no times, and clocks, which may run out in any
 * order. To make a move, write the variables into its VM, begin, play or fire a clock, and finish:
 * the footprint then says what the move depended on, and so for which other states it holds. */
typedef struct ets_model ets_model;

typedef enum {
    ETS_OF_CELL, /* an accum, a bit of one, or a cvar */
    ETS_OF_WAIT,
    ETS_OF_MOVE,
    ETS_OF_LIFE,     /* all else about an entity, with its charges and carriers */
    ETS_OF_OUTCOME,  /* the winner, and whether the round is over */
    ETS_OF_LIMIT,    /* whether there is one, and whether time is up */
    ETS_OF_SETTINGS, /* how long it is, and the other cvars that the game reads */
    ETS_OF_GUNS,
    ETS_OF_OBJECTIVE,     /* index: team * ETS_OBJECTIVE_COUNT + its number from 0 */
    ETS_OF_DEFAULT_SPAWN, /* index: the team */
    ETS_OF_RESPAWN,       /* the same */
} ets_variable_kind;

enum { ETS_MAX_VALUE_SIZE = 320 };

typedef struct {
    ets_variable_kind kind;
    int entity; /* or ETS_NONE */
    int index;
    size_t size; /* of a value; equal values are equal bytes */
    uint32_t
        flags; /* of a cell that is set bit by bit but compared as a whole: all that it may have */
} ets_variable;

typedef enum {
    ETS_CLOCK_OF_REST, /* until a switch or a building site may be used again */
    ETS_CLOCK_OF_MOVE,
    ETS_CLOCK_OF_WAIT,
    ETS_CLOCK_OF_TIMER,
    ETS_CLOCK_OF_FUSE, /* of the oldest charge, or dropped copy of an object */
    ETS_CLOCK_OF_SPENT_CHARGE,
    ETS_CLOCK_OF_LIMIT,
} ets_clock_kind;

/* Whether it runs out in an entity's own turn. The others come after all of those in a frame. */
static inline bool ets_is_clock_of_entity(ets_clock_kind kind) {
    return kind == ETS_CLOCK_OF_REST || kind == ETS_CLOCK_OF_MOVE || kind == ETS_CLOCK_OF_WAIT ||
           kind == ETS_CLOCK_OF_TIMER;
}

typedef struct {
    ets_clock_kind kind;
    int entity, variable;
    /* Within a frame, it runs out after each clock whose turns are lower. */
    int first_turn, last_turn;
} ets_clock;

typedef enum {
    ETS_CLOCK_STOPS,
    ETS_CLOCK_STARTS,   /* to run out in `least` to `most` frames, which may be ETS_NEVER */
    ETS_CLOCK_SHIFTS,   /* by `least` frames */
    ETS_CLOCK_IS_BELOW, /* no change: the move needs it to have at most `most` frames left */
    ETS_CLOCK_HURRIES,  /* it may now run out at once */
} ets_clock_change_kind;

typedef struct {
    int32_t clock, kind; /* an ets_clock_change_kind */
    int32_t least, most;
    int32_t is_drawn; /* a draw decides, and not something that the model has left out */
} ets_clock_change;

/* Bits for how a move used a variable. */
enum {
    ETS_READ = 1 << 0,
    ETS_READ_CLASS = 1 << 1, /* only its ets_model_class */
    ETS_STEPPED = 1 << 2,    /* through its steps alone */
    ETS_OVERWRITTEN = 1 << 3,
};

/* What one line did with a cell, and whether it then aborted or triggered. An `op` of ETS_NONE goes
 * back to the value before the first step. */
typedef struct {
    int32_t variable, op, operand, is_taken;
    uint32_t bits; /* that it names, if any */
} ets_cell_step;

typedef struct {
    const uint8_t *uses;  /* by variable */
    const int *variables; /* those that were used */
    int variable_count;
    const ets_cell_step *steps;
    int step_count;
    const ets_clock_change *changes;
    int change_count;
    bool tests_clock; /* so it would go another way in the frame in which time is up */
    const char *gap;  /* what it did that no value can hold, or NULL */
} ets_footprint;

/* The model borrows the slice, and takes over `vm`, which has started. `side` is a VM in which the
 * host looks ahead during a move, or NULL. A winner counts as the one that was set at the start if
 * `first_winner` is the statement that set it. Fails with ETS_NO_MEMORY. */
ets_status ets_model_new(const ets_slice *slice, ets_vm *vm, ets_vm *side, int first_winner,
                         ets_model **model);
void ets_model_free(ets_model *model);

const ets_variable *ets_model_variables(const ets_model *model, int *count);
const ets_clock *ets_model_clocks(const ets_model *model, int *count);

/* These three take any VM of the same script and map. The second gives an ETS_CLOCK_STOPS for a
 * clock that does not run; the third the time at which it runs out, or ETS_NEVER. */
void ets_model_read(ets_model *model, const ets_vm *vm, int variable, void *value);
ets_clock_change ets_model_time_left(const ets_model *model, const ets_vm *vm, int clock);
int32_t ets_model_due(const ets_model *model, const ets_vm *vm, int clock);
/* The one turn that a clock has as that round stands now. */
int ets_model_turn(const ets_model *model, const ets_vm *vm, int clock);

/* A move may stop where the model cannot tell. Makes a value as vague as that, or fails if it is.
 */
bool ets_model_blur(const ets_model *model, int variable, void *value);
/* Of a life, whether the entity exists; of a wait, whether it may lead to an ending. */
bool ets_model_class(const ets_model *model, int variable, const void *value);
/* Takes a cell's value through the same steps. Fails if a test would go the other way. */
bool ets_model_step(const ets_model *model, const ets_cell_step *steps, int count, int32_t *value);
/* Whether a play matters on an entity, and its class may ever take it. */
bool ets_model_takes(const ets_model *model, int entity, ets_verb verb);
/* A count that goes past all that the script tells apart stays at "very many", and may really have
 * come back at any time. Gives each value that it may have then, and fails after the last. */
bool ets_model_may_loosen(const ets_model *model, int variable);
bool ets_model_loosen(const ets_model *model, int variable, const void *value, int index,
                      void *nearer);

/* The first makes the VM as it is now the one that the second goes back to. */
void ets_model_keep_base(ets_model *model);
void ets_model_reset(ets_model *model);
void ets_model_write(ets_model *model, int variable, const void *value);
/* With `only_looks`, nothing may happen in the VM before the finish. */
void ets_model_begin(ets_model *model, bool only_looks);
/* For what the host reads without the VM's knowledge. `which` is an entity, or else the index. */
void ets_model_note_read(ets_model *model, ets_variable_kind kind, int which);
/* Has a clock run out now. Fails if it is not running. With `is_last_frame` time is up as well, and
 * it also fails if that makes no difference to the move. */
bool ets_model_fire(ets_model *model, int clock, bool is_last_frame);
ets_footprint ets_model_finish(ets_model *model);

/* Whether a line that is no part of the start has set the winner. */
bool ets_model_has_new_winner(const ets_model *model);

#ifdef __cplusplus
}
#endif

#endif
