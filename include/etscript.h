/* etscript: a compiler and virtual machine for the map scripts of Wolfenstein: Enemy Territory.
 *
 * Compile text into an ets_script, then play rounds of it in an ets_vm. The library opens no file,
 * prints nothing, never exits and has no mutable globals. A script never changes once compiled, so
 * any number of threads may share it; each VM belongs to one thread at a time.
 *
 * Text is bytes, as in the game, and need not be UTF-8. Names ignore ASCII case. Unless a comment
 * says otherwise, a returned pointer is borrowed and lives as long as the script or VM it came
 * from. Blocks, handlers, statements and entities are numbered from 0, and ETS_NONE stands for
 * none. */
#ifndef ETSCRIPT_H
#define ETSCRIPT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ETS_VERSION "0.1.0"

enum {
    ETS_NONE = -1,
    ETS_ACCUM_COUNT = 10,
    ETS_OBJECTIVE_COUNT = 8,
    ETS_MAX_PARAMETERS = 6,
    ETS_MAX_SCRIPT_BYTES = 8 * 1024 * 1024,
    ETS_MAX_SCRIPT_TOKENS = 1024 * 1024, /* words and line ends */
    /* The clock counts milliseconds and stops here, after a little under 25 days. */
    ETS_MAX_TIME = INT32_MAX - 100000,
    ETS_NEVER = INT32_MAX,
};

typedef enum {
    ETS_OK,
    ETS_NO_MEMORY, /* the allocator returned NULL; nothing has leaked */
    ETS_TOO_LARGE, /* past a limit that this header states */
    ETS_INVALID,   /* an argument makes no sense */
    ETS_NOT_FOUND,
} ets_status;

/* A few words on a status, for a message. */
const char *ets_status_text(ets_status status);

/* Where the library gets its memory. All zero means malloc and free. */
typedef struct {
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory);
    void *user;
} ets_allocator;

/* The values are those that scripts write. */
typedef enum { ETS_NO_TEAM = -1, ETS_AXIS = 0, ETS_ALLIES = 1 } ets_team;

/* No team has no enemy. */
static inline ets_team ets_enemy_of(int team) {
    return team == ETS_AXIS ? ETS_ALLIES : team == ETS_ALLIES ? ETS_AXIS : ETS_NO_TEAM;
}

/* The two games, and the mods. Each mod is ET 2.60 with changes. */
typedef enum {
    ETS_LEGACY,
    ETS_ET260,
    ETS_ETPRO,
    ETS_NOQUARTER,
    ETS_JAYMOD,
    ETS_ETPUB,
    ETS_ETRUN,
    ETS_ETJUMP,
    ETS_NITMOD,
    ETS_DIALECT_COUNT,
} ets_dialect;

/* What a server of a dialect is like. A text is NULL where there is no such thing. */
typedef struct {
    const char *word, *title;
    const char *folders;         /* the names that its folder may have, separated by spaces */
    const char *override_cvar;   /* it names a folder of scripts that is tried before maps/ */
    const char *override_folder; /* by default */
    const char *script_suffix;   /* like _lms, for a game type of its own */
    const char *sudden_death_cvar;
    uint32_t sudden_death_bits;   /* one of these turns it on */
    bool has_no_winner;           /* its rounds are not meant to end */
    const char *no_override_cvar; /* while it is set, no override is read */
} ets_dialect_facts;

const ets_dialect_facts *ets_facts_of(ets_dialect dialect);

/* The values of g_gametype. */
enum {
    ETS_GAMETYPE_OBJECTIVE = 2,
    ETS_GAMETYPE_STOPWATCH,
    ETS_GAMETYPE_CAMPAIGN,
    ETS_GAMETYPE_LAST_MAN_STANDING,
    ETS_GAMETYPE_MAP_VOTING,
};

/* Times that the game fixes. */
enum {
    ETS_STANDARD_FRAME_MS = 50,  /* at sv_fps 20, the default */
    ETS_FIRST_PLAY_MS = 600,     /* any earlier play is refused */
    ETS_WIPEOUT_DELAY_MS = 3000, /* from a team's last death to the end of Last Man Standing */
    ETS_FUSE_MS = 30000,         /* of dynamite */
    ETS_ARMING_MS = 1000,        /* until a charge can be defused */
    ETS_COUNTDOWN_MS = 10000,    /* a pause ends in the first frame past this, after unpausing */
};

/* ---- The vocabulary ------------------------------------------------------------------------- */

/* What an argument means to its action. */
typedef enum {
    ETS_ARG_SURPLUS, /* nothing: the action does not read it */
    ETS_ARG_TEXT,
    ETS_ARG_MESSAGE, /* one token that players see */
    ETS_ARG_INTEGER,
    ETS_ARG_REAL,
    ETS_ARG_TEAM,
    ETS_ARG_KEYWORD,
    ETS_ARG_ACCUM,        /* the index of one of the entity's accums */
    ETS_ARG_GLOBAL_ACCUM, /* the index of one of the map's */
    ETS_ARG_CVAR,
    ETS_ARG_SCRIPT_NAME,  /* the name of a block */
    ETS_ARG_TRIGGER_NAME, /* the X of a `trigger X` handler */
    ETS_ARG_TARGET_NAME,
    ETS_ARG_MARKER,
    ETS_ARG_SPLINE,
    ETS_ARG_PARENT,      /* a targetname, or else a script name */
    ETS_ARG_SPAWN_POINT, /* the description of a team_WOLF_objective */
    ETS_ARG_SOUND,
    ETS_ARG_MODEL,
    ETS_ARG_SHADER,
    ETS_ARG_KEY, /* in the body of set, create or delete */
    ETS_ARG_VALUE,
} ets_argument_kind;

typedef struct {
    const char *name; /* as help shows it, such as "TEAM"; NULL ends a list */
    ets_argument_kind kind;
    bool optional;
    int32_t minimum, maximum; /* a number outside stops the server; both 0 allows any */
    const char *words;        /* for a keyword: those allowed, separated by spaces */
} ets_parameter;

/* Bits for the dialects that have an action or event. */
enum {
    ETS_IN_LEGACY = 1 << ETS_LEGACY,
    ETS_IN_ET260 = 1 << ETS_ET260,
    ETS_IN_BOTH = ETS_IN_LEGACY | ETS_IN_ET260,
    ETS_IN_ALL = (1 << ETS_DIALECT_COUNT) - 1,
};

/* Bits of ets_action.traits. An action with one of the MAY bits that applies to its line never
 * reaches `on_action`, and gives an ETS_NOTICE_EFFECT. Each time the VM asks `on_draw` whether it
 * does what it may. Without an answer it uses its entities, and neither aborts nor delays. */
enum {
    ETS_TAKES_BODY = 1 << 0, /* braces, which may nest, in place of arguments */
    ETS_MAY_ABORT = 1 << 1, /* if it has keywords that begin with "abort", only with one of those */
    ETS_MAY_USE = 1 << 2,   /* the entities of its first targetname, as a player would */
    ETS_MAY_DELAY = 1 << 3, /* its handler, by a frame */
    ETS_IS_UNKNOWN = 1 << 4, /* it passes for an effect, but might do anything */
};

typedef enum { ETS_NEVER_BLOCKS, ETS_MAY_BLOCK, ETS_ALWAYS_BLOCKS } ets_blocking;

typedef struct {
    const char *name;
    ets_parameter parameters[ETS_MAX_PARAMETERS];
    const char *help;
    const char *options; /* keywords that may follow the parameters, as help shows them, or NULL */
    ets_blocking blocking;
    unsigned dialects;             /* a host's own action is in all */
    const char *example, *remarks; /* for help; either may be NULL */
    unsigned traits;               /* of a host's or a mod's own action */
} ets_action;

/* How a handler's parameters select among the events of its name. */
typedef enum {
    ETS_MATCH_ANY,       /* they are ignored */
    ETS_MATCH_TEXT,      /* they must equal the event's */
    ETS_MATCH_THRESHOLD, /* a health value that the hit must cross */
} ets_match;

typedef struct {
    const char *name;
    ets_match match;
    const char *sent_with; /* the parameters that the game sends, separated by spaces, or NULL */
    const char *help;
    unsigned dialects;
    const char *example, *remarks;
    bool is_never_sent; /* by a multiplayer server */
} ets_event;

/* A class of entity that a mod adds. Letter case does not matter in its name. */
typedef struct {
    const char *name;
    const char *like; /* a class of the game that it works as, or NULL for one that does nothing */
    bool may_use;     /* without `like`: when it is used, it may use its targets */
    bool is_touched;  /* players set it off as well, and it then gets `activate` */
} ets_mod_class;

/* Whether the game itself has a class of this name. */
bool ets_is_class(const char *name);

/* The game's actions and events, of every dialect. NULL past the last. */
const ets_action *ets_action_at(size_t index);
const ets_event *ets_event_at(size_t index);

/* The words that may follow `accum INDEX`. NULL past the last. */
const char *ets_accum_command_at(size_t index);

/* The candidate that `word` is most likely a slip for. Offer candidates one at a time to a zeroed
 * struct with `word` filled in; `best` stays NULL if none is near. */
typedef struct {
    const char *word;
    const char *best;
    int distance;
    bool has_rival; /* another candidate is near as well */
} ets_nearest;

void ets_nearest_offer(ets_nearest *nearest, const char *candidate);

/* ---- Compiling ------------------------------------------------------------------------------ */

typedef struct ets_script ets_script;

/* All zero compiles for ET: Legacy. The arrays must outlive the script. */
typedef struct {
    ets_allocator allocator;
    ets_dialect dialect;
    const ets_action *actions; /* the host's own, which reach it through `on_action` */
    size_t action_count;
    const ets_event *events; /* the host's own, which it sends with ets_vm_send */
    size_t event_count;
    const ets_mod_class *classes;
    size_t class_count;
    bool borrows_text; /* which then must outlive the script, and have a NUL after its length */
} ets_compile_options;

/* Compiles `text`, or by default a copy. Faults in it do not fail the call: they become
 * diagnostics, and stop a VM where they would stop the game. `options` may be NULL. Fails with
 * ETS_NO_MEMORY, with ETS_TOO_LARGE past ETS_MAX_SCRIPT_BYTES or _TOKENS, or with ETS_INVALID for
 * an unknown dialect. */
ets_status ets_compile(const char *text, size_t length, const ets_compile_options *options,
                       ets_script **result);
void ets_script_free(ets_script *script);

/* Byte offsets into the script's text; `end` is one past the last. */
typedef struct {
    uint32_t start, end;
} ets_span;

typedef struct {
    const char *text; /* without quotes */
    ets_span span;    /* with them */
    ets_argument_kind kind;
    union {              /* its value, if one of the action's parameters has read it */
        int32_t integer; /* a number, a team, an accum's index, or a keyword's place in `words` */
        float real;
    };
} ets_argument;

typedef struct {
    const char *name;         /* as written */
    const ets_action *action; /* NULL if the name is unknown */
    const ets_argument *arguments;
    int argument_count;
    int handler;
    int callee; /* the handler that it triggers in the block it names, hidden or not; or ETS_NONE */
    ets_span span, name_span;
} ets_statement;

typedef struct {
    const char *name;       /* as written */
    const ets_event *event; /* NULL if the name is unknown */
    const char *parameters; /* joined by single spaces; empty if there are none */
    int block;
    int first_statement, statement_count;
    ets_span span, name_span, parameter_span;
} ets_handler;

typedef enum {
    ETS_BLOCK_FOUND,     /* an entity of this name reads it */
    ETS_BLOCK_DUPLICATE, /* an earlier block has the name */
    ETS_BLOCK_HIDDEN,    /* something before it keeps the game from finding it */
} ets_block_standing;

typedef struct {
    const char *name;
    ets_block_standing standing;
    int first_handler, handler_count;
    ets_span span, name_span;
} ets_block;

typedef enum { ETS_ERROR, ETS_WARNING, ETS_NOTE } ets_severity;

/* When the game meets a fault. */
typedef enum {
    ETS_WHEN_READ,    /* at load, if an entity has the block's name */
    ETS_WHEN_SKIPPED, /* at load, if an entity looks past it for a later block or a missing one */
    ETS_WHEN_REACHED, /* at load, in either of those ways */
    ETS_WHEN_RUN,     /* when the line runs */
    ETS_WHEN_NEVER,   /* the game does not complain */
} ets_when;

typedef struct {
    const char *code; /* stable and readable, such as "unknown-action" */
    ets_severity severity;
    ets_when when;
    int block; /* the block that it lies in or follows, or ETS_NONE */
    ets_span span;
    const char *message;
    const char *note; /* a second place that matters, or NULL */
    ets_span note_span;
    const char *fix; /* text to put in place of `fix_span`, or NULL */
    ets_span fix_span;
    const char *problem; /* the start of `message`: what is wrong, without what comes of it */
    bool fix_is_sure;    /* nothing else can have been meant */
} ets_diagnostic;

typedef enum {
    ETS_TOKEN_WORD,
    ETS_TOKEN_OPEN,    /* any token whose text begins with { */
    ETS_TOKEN_CLOSE,   /* or with } */
    ETS_TOKEN_EMPTY,   /* "", which the game cannot tell from the end of the file */
    ETS_TOKEN_NEWLINE, /* one for a run of line ends, with an empty span at the first */
    ETS_TOKEN_END,
} ets_token_kind;

typedef struct {
    const char *text; /* as the game reads it: without quotes, and cut to 1,023 bytes */
    ets_span span;    /* as it is written */
    uint16_t length;  /* of `text` */
    uint8_t kind;     /* an ets_token_kind */
    bool is_quoted;
    uint8_t shape; /* for the parser's own use */
} ets_token;

/* The syntax tree, flat and in file order, with what is wrong in it. A broken text still has one.
 * Whatever lies in no token and no comment is white space, which to the game includes every byte
 * above 127. */
typedef struct {
    const char *text; /* up to the first NUL, where the game stops reading */
    size_t length;
    ets_dialect dialect;
    const ets_block *blocks;
    const ets_handler *handlers;
    const ets_statement *statements;
    const ets_diagnostic *diagnostics;
    const ets_token *tokens;  /* the last two are a NEWLINE and the END */
    const ets_span *comments; /* with their marks, and without the LF that ends one */
    int block_count, handler_count, statement_count, diagnostic_count, token_count, comment_count;
} ets_tree;

const ets_tree *ets_script_tree(const ets_script *script);

/* Lines and columns count from 1; a column counts bytes. */
typedef struct {
    int line, column;
    ets_span line_span; /* without its line end */
} ets_position;

ets_position ets_script_position(const ets_script *script, uint32_t offset);

/* The block that an entity of this script name reads, or ETS_NONE. */
int ets_script_find_block(const ets_script *script, const char *name);

/* The game's or the host's event of this name, or NULL. */
const ets_event *ets_script_find_event(const ets_script *script, const char *name);

/* The handler that an event starts in a block, or ETS_NONE. `parameters` may be NULL. */
int ets_script_find_handler(const ets_script *script, int block, const ets_event *event,
                            const char *parameters);

/* ---- Maps ----------------------------------------------------------------------------------- */

typedef struct {
    const char *key, *value; /* as the entity text has them, without quotes */
} ets_pair;

typedef struct {
    const ets_pair *pairs;
    size_t pair_count;
    int line; /* where the host read it; only handed back */
} ets_map_entity;

/* A compiled map's entities in spawn order, worldspawn first. How far a door or a button travels
 * depends on the size of its brush, which the host gives as the keys `_mins` and `_maxs`. */
typedef struct {
    const ets_map_entity *entities;
    size_t entity_count;
} ets_map;

/* What an entity is to players. */
typedef enum {
    ETS_ROLE_NONE,
    ETS_ROLE_EXPLOSIVE,     /* func_explosive */
    ETS_ROLE_CONSTRUCTIBLE, /* func_constructible */
    ETS_ROLE_OBJECT,        /* team_CTF_redflag, team_CTF_blueflag */
    ETS_ROLE_GOAL,          /* trigger_flagonly, trigger_flagonly_multiple */
    ETS_ROLE_CHECKPOINT,    /* team_WOLF_checkpoint */
    ETS_ROLE_MOVER,         /* script_mover */
    ETS_ROLE_AREA,          /* trigger_multiple, trigger_once */
    ETS_ROLE_SWITCH,        /* func_invisible_user */
    ETS_ROLE_OBJECTIVE,     /* trigger_objective_info */
    ETS_ROLE_SPAWN_POINT,   /* team_WOLF_objective */
    ETS_ROLE_SPAWN_PAD,     /* team_CTF_redspawn, team_CTF_bluespawn */
    ETS_ROLE_DOOR,          /* func_door, func_door_rotating */
    ETS_ROLE_BUTTON,        /* func_button */
    ETS_ROLE_STATIC,        /* func_static */
    ETS_ROLE_GUN,           /* the gun of a misc_mg42 */
    ETS_ROLE_COUNT,
} ets_role;

/* ---- Running -------------------------------------------------------------------------------- */

typedef struct ets_vm ets_vm;

/* The comments name the fields of ets_notice that a kind fills in, beyond `ms` and its place. */
typedef enum {
    ETS_NOTICE_EVENT,     /* one is sent, handled or not: event, text (parameters), handler */
    ETS_NOTICE_HANDLER,   /* a handler starts */
    ETS_NOTICE_ACTION,    /* an action starts: once, however long it blocks */
    ETS_NOTICE_ACCUM,     /* an accum changes: index, value, previous, global */
    ETS_NOTICE_BLOCKED,   /* a handler begins to wait at `statement` */
    ETS_NOTICE_RESUMED,   /* that wait is over */
    ETS_NOTICE_FINISHED,  /* a handler reaches its end, or aborts at `statement` */
    ETS_NOTICE_DISCARDED, /* a handler at `statement` will never go on: cause, was_waiting */
    ETS_NOTICE_EFFECT,    /* an action that only looks or sounds, for the host to carry out */
    ETS_NOTICE_ANNOUNCE,  /* text */
    ETS_NOTICE_PRINT,     /* a line on the server's console: text */
    ETS_NOTICE_OBJECTIVE, /* wm_objective_status runs: index (from 1), team, value, previous */
    ETS_NOTICE_WINNER,    /* wm_setwinner runs: team, previous */
    ETS_NOTICE_SETTING, /* an action sets index (an ets_setting); text: the cvar that won or NULL */
    ETS_NOTICE_AUTOSPAWN,   /* setautospawn runs: team, text */
    ETS_NOTICE_STATE,       /* setstate changes `entity`: value, previous (ets_entity_state) */
    ETS_NOTICE_REMOVED,     /* `entity` is about to be freed */
    ETS_NOTICE_WORLD,       /* time brings something about: index (an ets_happening), team */
    ETS_NOTICE_ROUND_END,   /* team (the winner); `statement` is the wm_endround, if it was one */
    ETS_NOTICE_TIME_UP,     /* the clock is about to end the round; timelimit_hit is still to run */
    ETS_NOTICE_FIRST_START, /* a handler starts whose flag in ets_vm_config.started was clear */
    ETS_NOTICE_SET_OFF,     /* `entity` is used, or its timer is set */
    ETS_NOTICE_DUE, /* the timer of `entity` runs out, or it comes to the end of its way as a door
                     */
    /* These follow BLOCKED and RESUMED for a line that moves its entity, at much less cost. */
    ETS_NOTICE_SETS_OUT, /* cause: the handler that has last gone on in this frame, or ETS_NONE */
    ETS_NOTICE_ARRIVES,
} ets_notice_kind;

#define ETS_NOTICE_BIT(kind) (UINT32_C(1) << (kind))

typedef enum {
    ETS_SETTING_TIMELIMIT,
    ETS_SETTING_AXIS_RESPAWN,
    ETS_SETTING_ALLIES_RESPAWN,
    ETS_SETTING_DEFENDER,
} ets_setting;

typedef enum {
    ETS_HAPPENING_BLAST,         /* team's dynamite goes off at `entity` */
    ETS_HAPPENING_DECAY,         /* unfinished work on `entity` falls down */
    ETS_HAPPENING_GOES_HOME,     /* a dropped `entity` has lain too long */
    ETS_HAPPENING_SUDDEN_DEATH,  /* time is up, but team's dynamite keeps the round going */
    ETS_HAPPENING_OVERTIME,      /* time is up, but no winner is set */
    ETS_HAPPENING_PAUSE_EXPIRES, /* the game begins the countdown by itself */
    ETS_HAPPENING_PAUSE_ENDS,    /* this is the last paused frame */
} ets_happening;

/* Something that happened in a round. It and its text live until the callback returns. */
typedef struct {
    ets_notice_kind kind;
    int32_t ms;
    int entity, handler, statement; /* its place; ETS_NONE where there is none */
    int depth;                      /* how many handlers further out are waiting for this one */
    const ets_event *event;
    const char *text;
    int32_t index, value, previous;
    ets_team team;
    bool global;
    bool was_waiting; /* false if the discarded handler was itself in the chain of triggers */
    int cause;        /* the handler that took its place; ETS_NONE if the entity was removed */
} ets_notice;

/* A random draw that is about to be made. */
typedef struct {
    int32_t ms;
    int entity, statement; /* `statement` is ETS_NONE for a draw by a map entity */
    /* The draws 0 to outcomes - 1 give every result there is. A map entity's draw with more than 32
     * is for a spread of time, from the shortest to the longest. */
    uint32_t outcomes;
    bool only_zero_matters; /* a try of `wait random`: 0 ends the wait, and the rest are alike */
    bool is_choice; /* it is not luck, but stands for what a mod may do. Unanswered, it is 0 */
} ets_draw;

/* One try of a host's action. */
typedef struct {
    const ets_action *action;
    const ets_statement *statement;
    int entity;
    int32_t ms;
    int32_t started;     /* the time of the first try */
    int32_t retry_at;    /* set with ETS_ACTION_BLOCKS; left alone, it is the next frame */
    const char *failure; /* set with ETS_ACTION_FAILS; it is copied */
} ets_call;

typedef enum { ETS_ACTION_DONE, ETS_ACTION_BLOCKS, ETS_ACTION_FAILS } ets_action_result;

/* An argument as the game reads it: text that is no number, or none at all, gives 0. */
int32_t ets_integer_of(const char *text);
float ets_real_of(const char *text);

/* Fill it in with ets_vm_defaults first. What it points to must outlive the VM. */
typedef struct {
    ets_allocator allocator;
    const ets_script *script;
    /* NULL runs the script alone: an entity for each block, and every other name exists. */
    const ets_map *map;
    const ets_pair *cvars; /* set in order before the load */
    size_t cvar_count;
    /* Without a map: NULL, or what ets_guess_classes takes each block for. Only plays notice. */
    const struct ets_guess *guesses;
    uint64_t seed;
    bool zero_draws; /* every draw is 0 */

    /* For other games. With frame_ms above 0, frames come evenly from time 0 and `wait N` lasts N
     * ms, rounded up to a frame. */
    int32_t frame_ms;
    bool spawn_blocks;  /* without a map, spawn an entity for each block (the default) */
    int spare_entities; /* room for ets_vm_spawn */

    /* Past either bound the round stops with a fault. */
    int max_depth;    /* handlers that may be nested in a chain of triggers */
    int32_t max_work; /* handlers started, roughly, in one frame or event */

    /* NULL, or a flag for each handler, which is set when that starts. This costs far less than
     * ETS_NOTICE_HANDLER. */
    bool *started;

    /* Callbacks may read the VM. Only on_action may change it, and it may not advance, start,
     * restore or free it. Each may be NULL. */
    void *user;
    uint32_t notices; /* an ETS_NOTICE_BIT for each kind wanted; the others cost nothing */
    void (*on_notice)(void *user, const ets_notice *notice);
    /* Returns true to decide a draw itself, with a value from 0 up. */
    bool (*on_draw)(void *user, const ets_draw *draw, int32_t *value);
    ets_action_result (*on_action)(void *user, ets_vm *vm, ets_call *call);
} ets_vm_config;

void ets_vm_defaults(ets_vm_config *config);

/* Takes all the memory that the VM will ever use. Fails with ETS_NO_MEMORY, ETS_TOO_LARGE (over
 * 60,000 entities) or ETS_INVALID (no script, max_depth or max_work below 1, spare_entities or
 * frame_ms below 0, or sv_fps outside 1 to 1000). */
ets_status ets_vm_new(const ets_vm_config *config, ets_vm **result);
void ets_vm_free(ets_vm *vm);

/* Begins a round afresh: the entities spawn, with the clock at 0. The frame at 0 has not run yet.
 */
void ets_vm_start(ets_vm *vm);

/* Runs the frames at or before `ms`, or up to the end of the round. Idle frames cost nothing. */
void ets_vm_advance(ets_vm *vm, int32_t ms);

/* The same, but stops after the first frame in which anything happens. False if there was none. */
bool ets_vm_step(ets_vm *vm, int32_t ms);

/* The time of the next frame in which anything happens if the VM is left alone, or ETS_NEVER. */
int32_t ets_vm_next_activity(const ets_vm *vm);

/* Sends an event between frames; `parameters` may be NULL. Returns the handler that it started, or
 * ETS_NONE. Once the round is over nothing is delivered. */
int ets_vm_send(ets_vm *vm, int entity, const ets_event *event, const char *parameters);

/* An event that is sent often, with its words looked up once. The numbers are the VM's own. */
typedef struct {
    const ets_event *event;
    const char *parameters;
    int32_t receiver, word, health, health_before;
} ets_letter;

/* It holds for as long as the VM and `parameters`. Either text may be NULL. */
ets_letter ets_vm_write_letter(const ets_vm *vm, const char *scriptname, const ets_event *event,
                               const char *parameters);
/* Like ets_vm_find and ets_vm_send. */
int ets_vm_find_receiver(const ets_vm *vm, const ets_letter *letter);
int ets_vm_send_letter(ets_vm *vm, int entity, const ets_letter *letter);

/* The referee's commands, between frames. In a pause nobody plays, and the round's clock, timers,
 * fuses and movers stand still; but scripts and their waits run on. Unpausing starts a countdown of
 * ten seconds, which is still part of the pause. Each fails if it is not its turn. */
bool ets_vm_pause(ets_vm *vm);
bool ets_vm_unpause(ets_vm *vm);

/* Changes which notices are wanted. Not for use inside a callback. */
void ets_vm_listen(ets_vm *vm, uint32_t notices);
void ets_vm_reseed(ets_vm *vm, uint64_t seed);

typedef enum {
    ETS_RUNNING,
    ETS_ENDED_BY_SCRIPT,
    ETS_ENDED_BY_TIMELIMIT,
    ETS_ENDED_BY_WIPEOUT,
    ETS_FAULTED, /* the game would have stopped, crashed or hung: see ets_vm_fault */
} ets_phase;

typedef enum { ETS_NOT_PAUSED, ETS_PAUSED, ETS_COUNTING_DOWN } ets_pause_phase;

typedef struct {
    ets_phase phase;
    int32_t ms;           /* the server's clock: the time of the last frame */
    int32_t frame_ms;     /* the length of a frame */
    int gametype;         /* g_gametype */
    ets_team winner;      /* as it stands, or as it stood when the round ended; no team is a draw */
    int winner_statement; /* the wm_setwinner that made it so, or ETS_NONE */
    int end_statement;    /* the wm_endround that ended the round, or ETS_NONE */
    ets_team defender;
    float timelimit;      /* minutes; 0 is none */
    int32_t timelimit_ms; /* the first frame in which time is up, or ETS_NEVER */
    bool sudden_death;
    int32_t respawn_ms[2]; /* by team, like the arrays below */
    int objective_count;
    uint8_t objectives[2][ETS_OBJECTIVE_COUNT]; /* 0 open, 1 done, 2 failed; [0] is objective 1 */
    const char *autospawn[2];                   /* NULL until setautospawn names one */
    ets_pause_phase pause;
    int32_t paused_ms; /* so far; the clock that players see is behind the server's by this */
} ets_round;

ets_round ets_vm_round(const ets_vm *vm);
ets_phase ets_vm_phase(const ets_vm *vm);
int32_t ets_vm_clock(const ets_vm *vm);

typedef struct {
    int entity, statement;
} ets_chain_link;

/* Why a round has the phase ETS_FAULTED. It lives until the VM is started or restored. */
typedef struct {
    const char *code;
    const char *message;
    const ets_diagnostic *diagnostic; /* the compiler's own, if it saw this coming; else NULL */
    int statement;                    /* or ETS_NONE, if the fault is the map's or a load error */
    int entity;                       /* the one that was spawning or acting, or ETS_NONE */
    int map_line;                     /* of the map entity at fault, or 0 */
    const ets_chain_link *chain;      /* the lines that led here, innermost first */
    int chain_length;                 /* at most 32, of... */
    int depth;                        /* ...this many */
} ets_fault;

/* The code of a fault that is not the script's: the VM has met a limit that the game does not have.
 */
#define ETS_PAST_LIMIT "past-limit"

/* NULL unless the round has faulted. */
const ets_fault *ets_vm_fault(const ets_vm *vm);

/* Last Man Standing: `team` has nobody left, and loses three seconds later. */
void ets_vm_wipe_out(ets_vm *vm, ets_team team);
/* Last Man Standing: who drew first blood, and who has more survivors now. Either may be no team.
 */
void ets_vm_set_lead(ets_vm *vm, ets_team first_blood, ets_team most_survivors);

/* ---- Entities ------------------------------------------------------------------------------- */

typedef enum {
    ETS_STATE_DEFAULT,
    ETS_STATE_INVISIBLE,
    ETS_STATE_UNDER_CONSTRUCTION
} ets_entity_state;

/* Text that an entity lacks is NULL. */
typedef struct {
    bool live; /* false for a free slot, which still tells of the last entity in it */
    const char *classname, *scriptname, *targetname, *target, *model;
    const char *display_name; /* what players know it as: its own message, or its trigger's track */
    int32_t spawnflags;
    int block;    /* the one that it read, or ETS_NONE */
    int map_line; /* 0 unless the map has it */
    ets_role role;
    bool guessed; /* its role comes from its handlers, for want of a map */
    ets_entity_state state;
    bool present;   /* not invisible, hidden or about to be removed */
    bool active;    /* a spawn pad, switch or timer that is on; a door or button that is not shut */
    ets_team owner; /* who defends, builds or holds it */
    int32_t health;
    bool destroyed;         /* an explosive, a mover or a gun */
    int stage, stage_count; /* finished stages of a constructible */
    bool building;
    int charges;                   /* dynamite that is ticking at it */
    int carried, dropped, secured; /* copies of an object */
    int waiting_at;                /* the statement at which its handler waits, or ETS_NONE */
    /* When its first charge goes off, and when a move that a pause would hold ends; or ETS_NEVER.
     */
    int32_t blast_ms, arrival_ms;
    /* How long, in all, the move or the target_delay lasts that is under way; or 0. */
    int32_t move_ms, delay_ms;
    bool is_delay;    /* a target_delay, or of a mod's class that is like one */
    bool has_no_play; /* players can break or use it, but no play stands for that */
} ets_entity;

/* Entities are numbered in slot order, below this count. */
int ets_vm_entity_count(const ets_vm *vm);
ets_entity ets_vm_entity(const ets_vm *vm, int entity);

/* The first live entity of this script name, or ETS_NONE. */
int ets_vm_find(const ets_vm *vm, const char *scriptname);
/* The same, or else the first removed one. */
int ets_vm_find_ever(const ets_vm *vm, const char *scriptname);

/* An `entity` of ETS_NONE means the global accums. Out of range, 0 is read and nothing written. */
int32_t ets_vm_accum(const ets_vm *vm, int entity, int index);
void ets_vm_set_accum(ets_vm *vm, int entity, int index, int32_t value);
/* All ETS_ACCUM_COUNT of them where they lie; NULL for an entity that is not live. */
const int32_t *ets_vm_accums(const ets_vm *vm, int entity);

/* Spawns an entity that runs the block `scriptname`, in the lowest free slot, and sends it `spawn`.
 * `*entity` is set before that handler runs.
 * Fails with ETS_NOT_FOUND if there is no such block, or ETS_TOO_LARGE if no slot is free. */
ets_status ets_vm_spawn(ets_vm *vm, const char *scriptname, int *entity);
/* Frees an entity at once, with its handler and accums. */
void ets_vm_remove(ets_vm *vm, int entity);

/* ---- Plays ---------------------------------------------------------------------------------- */

typedef enum {
    ETS_PLANT,
    ETS_DEFUSE,
    ETS_DESTROY,
    ETS_DAMAGE,
    ETS_START,
    ETS_BUILD,
    ETS_STEAL,
    ETS_DROP,
    ETS_PICKUP,
    ETS_RETURN,
    ETS_SECURE,
    ETS_CAPTURE,
    ETS_ENTER,
    ETS_USE,
    ETS_MOUNT,
    ETS_UNMOUNT,
    ETS_REPAIR,
    ETS_VERB_COUNT,
} ets_verb;

/* For sets of verbs: ETS_VERB_BIT(play.verb), or by name, as in ETS_VERB(PLANT). */
#define ETS_VERB_BIT(verb) (UINT32_C(1) << (verb))
#define ETS_VERB(name) ETS_VERB_BIT(ETS_##name)

/* The verb as event logs write it. */
const char *ets_verb_name(ets_verb verb);

enum { ETS_MAX_DAMAGE = 1000000 };

typedef struct {
    ets_team team;
    ets_verb verb;
    int entity;
    int32_t amount; /* for ETS_DAMAGE: from 1 to ETS_MAX_DAMAGE */
    int goal;       /* for ETS_SECURE; ETS_NONE takes the first that will do */
    bool disguised; /* for ETS_USE: by a covert ops in the enemy's uniform */
} ets_play;

typedef struct {
    const char *reason; /* a clause about `entity`, such as "is hidden"; static text */
    int entity;  /* the play's own, its trigger or its goal; ETS_NONE if `reason` is a whole clause
                  */
    bool hidden; /* a setstate or alertentity on `entity` would lift it */
} ets_refusal;

/* The first live entity that suits the verb and has `name` as its scriptname; failing that as its
 * targetname, target, model or classname. Doors, buttons, statics and guns are sought only if
 * nothing else is found. ETS_NONE if there is none. */
int ets_vm_find_playable(const ets_vm *vm, ets_verb verb, const char *name);
int ets_vm_find_goal(const ets_vm *vm, const char *name);

/* A name by which the functions above find `entity`, or NULL if an earlier one has all its names.
 * For a goal, `verb` does not matter. */
const char *ets_vm_play_name(const ets_vm *vm, ets_verb verb, int entity);

/* Whether a play's verb and team could ever apply to its entity, whatever state that is in. */
bool ets_vm_play_fits(const ets_vm *vm, const ets_play *play);
/* A guessed entity fits more than is likely: either team, and both ways to activate it. */
bool ets_vm_play_is_likely(const ets_vm *vm, const ets_play *play);

/* Whether a play is possible now. If not, `refusal`, which may be NULL, says why. */
bool ets_vm_can_play(const ets_vm *vm, const ets_play *play, ets_refusal *refusal);

/* Makes a play between frames, if it is possible. A refused play changes nothing. */
bool ets_vm_play(ets_vm *vm, const ets_play *play, ets_refusal *refusal);

/* Lists the plays that are possible now, and returns their number, which may exceed `capacity`.
 * Damage is listed once for each `pain` threshold below the entity's health, and `secure` once for
 * each goal, and `use` again in disguise if that may open a door. Where a class is guessed, only
 * the likelier team is listed. */
size_t ets_vm_plays(const ets_vm *vm, ets_play *plays, size_t capacity);

/* The same for one entity, and only the verbs that have an ETS_VERB bit in `verbs`. */
size_t ets_vm_plays_on(const ets_vm *vm, int entity, uint32_t verbs, ets_play *plays,
                       size_t capacity);

/* ---- Checking ------------------------------------------------------------------------------- */

typedef struct {
    ets_diagnostic diagnostic;
    int map_line; /* above 0, the fault is the map's: it lies at this entity, not at the span */
    /* Findings with one cause form a group. Each is complete, and leads to the next in the file. */
    bool is_repeat;
    int next_repeat; /* or ETS_NONE */
} ets_finding;

typedef struct {
    const ets_finding *items; /* the map's first, then in the order of the script */
    int count;
    int silenced; /* left out at the wish of a comment in the script */
} ets_findings;

/* Finds all that is wrong with the script of `config`, as it is loaded with that map (which may be
 * NULL) and those cvars. It includes the compiler's diagnostics, weighed against the map: an error
 * means that the game stops. No callback is called. The findings must not outlive the script.
 * Fails as ets_vm_new does. */
ets_status ets_check(const ets_vm_config *config, ets_findings **findings);
void ets_findings_free(ets_findings *findings);

/* ---- Snapshots ------------------------------------------------------------------------------ */

/* A round's whole state is one block without pointers, and equal states are equal bytes. It may be
 * restored into any VM that was made from the same script, map and settings. */
size_t ets_vm_snapshot_size(const ets_vm *vm);
void ets_vm_save(const ets_vm *vm, void *snapshot);
void ets_vm_restore(ets_vm *vm, const void *snapshot);

#ifdef __cplusplus
}
#endif

#endif
