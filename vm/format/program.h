/* A compiled script: what the compiler hands to the VM.
 *
 * Each statement is one instruction, and each handler is followed by an `end`, so statement S of
 * handler H lies at address S + H. Names are symbols and arguments are numbers by now. */
#ifndef VM_FORMAT_PROGRAM_H
#define VM_FORMAT_PROGRAM_H

#include "vm/format/dialects.h"
#include "vm/format/events.h"
#include "vm/format/opcodes.h"
#include "vm/format/symbols.h"

/* Where a cell lies. */
typedef enum { ETS_OWN_ACCUM, ETS_GLOBAL_ACCUM, ETS_CVAR, ETS_SCOPE_COUNT } ets_scope;

/* The cvars that the VM itself reads, with the game's defaults. A script's own follow them. */
#define ETS_KNOWN_CVARS(CVAR)                                 \
    CVAR(TIMELIMIT, "timelimit", "0")                         \
    CVAR(AXIS_RESPAWN, "g_redlimbotime", "30000")             \
    CVAR(ALLIES_RESPAWN, "g_bluelimbotime", "30000")          \
    CVAR(USER_TIMELIMIT, "g_userTimeLimit", "0")              \
    CVAR(NEXT_TIMELIMIT, "g_nextTimeLimit", "0")              \
    CVAR(USER_AXIS_RESPAWN, "g_userAxisRespawnTime", "0")     \
    CVAR(USER_ALLIES_RESPAWN, "g_userAlliedRespawnTime", "0") \
    CVAR(GAMETYPE, "g_gametype", "2")                         \
    CVAR(FPS, "sv_fps", "20")                                 \
    CVAR(MOVER_SCALE, "g_moverScale", "1")                    \
    CVAR(SUDDEN_DEATH, "g_suddenDeath", "0")                  \
    CVAR(DYNAMITE_RULES, "g_dyno", "0")                       \
    CVAR(PAUSE_LENGTH, "match_timeoutlength", "180")          \
    CVAR(DEBUG_LEVEL, "g_scriptDebugLevel", "0")

enum {
#define CVAR(id, name, initial) ETS_CVAR_##id,
    ETS_KNOWN_CVARS(CVAR)
#undef CVAR
        ETS_KNOWN_CVAR_COUNT
};

static inline int ets_respawn_cvar(int team) {
    return ets_by_team(team, ETS_CVAR_AXIS_RESPAWN, ETS_CVAR_ALLIES_RESPAWN);
}

/* Bits of ets_instruction.flags. */
enum {
    ETS_MOVE_WAITS = 1 << 0,
    ETS_MOVE_EASES = 1 << 1,          /* accel or deccel, also in a turn */
    ETS_DIRECTION_IN_CELL = 1 << 2,   /* followspline accum N */
    ETS_TURN_LASTS_THE_MOVE = 1 << 3, /* faceangles ... gototime */
    ETS_TRAP_NEEDS_MANAGER = 1 << 4,  /* fatal only once there is a script_multiplayer */
    ETS_TRAP_NEEDS_EQUAL = 1 << 5,    /* only if the cell equals the operand */
    ETS_TRAP_IS_WAIT = 1 << 6,        /* not in sudden death */
    ETS_TRAP_IS_MOVE = 1 << 7,        /* not if an earlier move holds it up */
    ETS_LOADS_SOUND = 1 << 8,         /* its first operands fill one of the game's tables at load */
    ETS_LOADS_MODEL = 1 << 9,
    ETS_LOADS_SHADERS = 1 << 10,
    ETS_OPERAND_IS_CELL = 1 << 11, /* the second, whose scope is the fourth */
};

/* The third operand of `compute` and `compare`, which only mods need. */
typedef enum {
    ETS_ASSIGN,
    ETS_PLUS,
    ETS_MINUS,
    ETS_TIMES,
    ETS_DIVIDED_BY,
    ETS_DRAW_BELOW,
    ETS_COUNT_PLAYERS,
    ETS_IS_EQUAL,
    ETS_IS_UNEQUAL,
    ETS_IS_LESS,
    ETS_IS_GREATER,
} ets_operation;

/* The interpreter's way to an instruction. One that it runs itself has a route for each scope.
 *
 * A ladder is a run of trigger_if_equal on one cell, whose values go up by one. Each rung's `flags`
 * count the rungs from there on, so the right one is found without trying the others. */
#define ETS_ROUTE(op, scope) ((op)*ETS_SCOPE_COUNT + (scope))

/* A write of an accum that is followed by a test of one, or a test by a write, is run in one go. */
#define ETS_ON_ACCUM(op, scope) ((op)*2 + ((scope) == ETS_GLOBAL_ACCUM))
#define ETS_PAIR_ROUTE(first, second) (ETS_FIRST_PAIR_ROUTE + (first)*ETS_ON_ACCUM_COUNT + (second))

enum {
    ETS_ROUTE_TO_FUNCTION = ETS_ROUTE(ETS_INLINE_OPCODE_COUNT, 0),
    ETS_ROUTE_TO_SEARCH, /* a trigger whose handlers the compiler could not name */
    ETS_ROUTE_TO_LADDER,
    ETS_FIRST_PAIR_ROUTE,
    ETS_ON_ACCUM_COUNT = ETS_ON_ACCUM(ETS_INLINE_OPCODE_COUNT, ETS_OWN_ACCUM),
    ETS_ROUTE_COUNT = ETS_PAIR_ROUTE(ETS_ON_ACCUM_COUNT, 0),
    ETS_MAX_LADDER = 255, /* so that the count is never taken for an ETS_LOADS flag */
};

enum { ETS_OPERAND_COUNT = 4, ETS_NAME_OPERAND = 2, ETS_TRIGGER_OPERAND = 3 };

typedef union {
    int32_t integer; /* or a symbol */
    float real;
} ets_operand;

typedef struct ets_instruction {
    uint16_t route;
    uint8_t op;    /* an ets_opcode */
    uint8_t scope; /* of the cell, whose index is the first operand */
    unsigned flags;
    ets_operand operands[ETS_OPERAND_COUNT];
    /* For a trigger, the address that it starts in the block that it names, or ETS_NONE. For a
     * trap, its diagnostic. */
    int32_t link;
    int32_t statement; /* ETS_NONE for `end` */
    int32_t handler;
    const struct ets_instruction *callee; /* the one at a trigger's `link` */
} ets_instruction;

/* A row that does not say what it writes is taken to do everything. That costs time, not truth. */
static inline const ets_opcode_row *ets_effects_of(const ets_instruction *at) {
    const ets_opcode_row *row = &ets_opcodes[at->op];
    return __builtin_expect(row->writes != 0, 1) ? row : &ets_any_opcode;
}

static inline bool ets_has_trait(const ets_instruction *at, unsigned traits) {
    return (ets_effects_of(at)->traits & traits) != 0;
}

static inline bool ets_writes(const ets_instruction *at, uint32_t parts) {
    return (ets_effects_of(at)->writes & parts) != 0;
}

/* The parts that it reads, by its row and by its options. */
uint32_t ets_reads(const ets_instruction *at);

/* What the instruction itself does, leaving aside sudden death and the handlers that it starts. */
ets_blocking ets_blocking_of(const ets_script *script, const ets_instruction *at);

static inline bool ets_is_inline(const ets_instruction *at) {
    return at->op < ETS_INLINE_OPCODE_COUNT;
}

static inline bool ets_has_cell(const ets_instruction *at) {
    return *ets_opcodes[at->op].operands == 'c';
}

/* An instruction whose cell is the one that `at` has as its second operand. */
static inline ets_instruction ets_with_other_cell(const ets_instruction *at) {
    ets_instruction other = *at;
    other.operands[0] = at->operands[1];
    other.scope = (uint8_t)at->operands[3].integer;
    return other;
}

/* The bits of its cell that it works on. */
static inline uint32_t ets_bits_of(const ets_instruction *at) {
    return ets_has_cell(at) && ets_opcodes[at->op].operands[1] == 'm'
               ? (uint32_t)at->operands[1].integer
               : UINT32_MAX;
}

/* Of a line that writes a cell: the bits that may be set there because of it. */
static inline uint32_t ets_bits_set_by(const ets_instruction *at) {
    return at->op == ETS_OP_SET || at->op == ETS_OP_SET_BIT ? (uint32_t)at->operands[1].integer
           : at->op == ETS_OP_CLEAR_BIT                     ? 0
                                                            : UINT32_MAX;
}

static inline bool ets_is_trigger(const ets_instruction *at) {
    ets_starting starts = ets_opcodes[at->op].starts;
    return starts == ETS_STARTS_NAMED || starts == ETS_STARTS_OWN ||
           starts == ETS_STARTS_EVERYWHERE;
}

static inline bool ets_may_abort(const ets_instruction *at) {
    return ets_has_trait(at, ETS_ABORTS);
}

/* Whether it may do more than write and wait: test, abort, start a handler or be at fault. */
static inline bool ets_affects_flow(const ets_instruction *at) {
    return ets_has_trait(at, ETS_TESTS | ETS_ABORTS) || ets_effects_of(at)->starts ||
           at->op == ETS_OP_TRAP;
}

static inline bool ets_has_body(const ets_instruction *at) {
    return ets_opcodes[at->op].traits & ETS_HAS_BODY;
}

static inline bool ets_starts_move(const ets_instruction *at) {
    return ets_opcodes[at->op].traits & ETS_STARTS_MOVE;
}

static inline bool ets_awaits_move(const ets_instruction *at) {
    return at->op == ETS_OP_TRAP ? at->flags & ETS_TRAP_IS_MOVE
                                 : ets_has_trait(at, ETS_AWAITS_MOVE);
}

/* Whether it acts on the entities of a targetname, and is content to find none. */
static inline bool ets_may_match_nothing(const ets_instruction *at) {
    return (ets_opcodes[at->op].writes & ETS_NAMED) && !ets_has_trait(at, ETS_NEEDS_NAMED);
}

/* Sets of the kinds of argument. The game cuts a short name to ETS_MAX_SHORT_NAME bytes. */
#define ETS_KIND(name) (1 << ETS_ARG_##name)
enum {
    ETS_NUMBERS = ETS_KIND(INTEGER) | ETS_KIND(REAL) | ETS_KIND(TEAM) | ETS_KIND(ACCUM) |
                  ETS_KIND(GLOBAL_ACCUM),
    ETS_SHORT_NAMES = ETS_KIND(CVAR) | ETS_KIND(SCRIPT_NAME) | ETS_KIND(TRIGGER_NAME),
    ETS_ENTITY_NAMES =
        ETS_KIND(TARGET_NAME) | ETS_KIND(MARKER) | ETS_KIND(SPLINE) | ETS_KIND(PARENT),
    ETS_MAP_NAMES = ETS_ENTITY_NAMES | ETS_KIND(SPAWN_POINT),
    ETS_MAX_SHORT_NAME = 63,
};

static inline bool ets_is_among(ets_argument_kind kind, unsigned kinds) {
    return kinds >> kind & 1;
}

/* What the VM needs of a handler's header. */
typedef struct {
    const ets_event *event;
    ets_symbol parameters; /* ETS_NO_SYMBOL accepts every event of the name */
    int32_t threshold;
    int32_t address;
} ets_entry_point;

/* An event on its way to an entity. */
typedef struct {
    const ets_event *event;
    ets_symbol parameters; /* ETS_NONE for a text that no handler has */
    int32_t health, health_before;
} ets_message;

struct ets_script {
    ets_arena arena; /* holds all the rest, and this struct too */
    ets_compile_options options;
    ets_tree tree;
    const uint32_t *line_starts;
    int line_count;

    ets_symbols symbols;
    const ets_instruction *code;
    int code_length;
    const ets_entry_point *entry_points; /* one for each handler */
    const int32_t *block_named;          /* by symbol: the block that is found, or ETS_NONE */
    const int32_t *block_written; /* the same, or else one of that name that the game cannot find */
    const ets_symbol *cvars;      /* their names */
    int cvar_count;
    const int32_t *bodies; /* the statements of set, create and delete */
    int body_count;

    /* Whether the map loads depends on how far its entities read. These are diagnostics, or
     * ETS_NONE: for the entity of each block, and for one that finds no block. */
    const int32_t *block_faults;
    int32_t search_fault;

    /* The words outside all braces, each once: the entities of a run without a map. */
    const ets_symbol *outer_names;
    int outer_name_count;
};

/* The block that an entity of this name reads, or ETS_NONE. The symbol may be a VM's own. */
static inline int ets_block_named(const ets_script *script, ets_symbol name) {
    return name > ETS_NO_SYMBOL && name < script->symbols.count ? script->block_named[name]
                                                                : ETS_NONE;
}

static inline bool ets_handles(const ets_script *script, int handler, ets_event_id event) {
    return script->entry_points[handler].event == &ets_events[event];
}

static inline const ets_instruction *ets_first_of(const ets_script *script, int handler) {
    return &script->code[script->entry_points[handler].address];
}

static inline const ets_instruction *ets_instruction_of(const ets_script *script, int statement) {
    return &script->code[statement + script->tree.statements[statement].handler];
}

/* Reads an event's parameter text, which may be NULL. */
ets_message ets_message_of(const ets_script *script, const ets_event *event,
                           const char *parameters);

/* The first handler of a block that accepts the message, or ETS_NONE. The block may be none. */
int ets_select_handler(const ets_script *script, int block, const ets_message *message);

/* The same for `trigger NAME`. */
int ets_select_trigger(const ets_script *script, int block, ets_symbol name);

#endif
