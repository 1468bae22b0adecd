/* The instruction set, and what each instruction may do. The rows are in opcodes.def. The compiler,
 * the flow graph, the lints and the slice go by these columns, not by lists of their own. */
#ifndef VM_FORMAT_OPCODES_H
#define VM_FORMAT_OPCODES_H

#include "etscript.h"

/* The parts of a round that an instruction may read or write. */
enum {
    ETS_NO_PART = 1 << 0,  /* says that it writes none, which an empty column does not */
    ETS_CELL = 1 << 1,     /* the accum or cvar of its first operand */
    ETS_NAMED = 1 << 2,    /* the entities, markers or splines that it names */
    ETS_OWN_LIFE = 1 << 3, /* its entity's health, and what it takes to build or destroy */
    ETS_OWN_KEYS = 1 << 4, /* its entity's keys, and whether it exists */
    ETS_OWN_MOVE = 1 << 5,
    ETS_OWN_TURN = 1 << 6,
    ETS_OWN_PARENT = 1 << 7,
    ETS_ANY_ENTITY = 1 << 8,
    ETS_DYNAMITE_COUNT = 1 << 9,
    ETS_GUNS = 1 << 10, /* whether players may take and leave them */
    ETS_WINNER = 1 << 11,
    ETS_ENDING = 1 << 12,
    ETS_TIMELIMIT = 1 << 13,
    ETS_SETTINGS =
        1 << 14,           /* respawn times, default spawns, the defender, the objectives' status */
    ETS_LOOKS = 1 << 15,   /* sights and sounds */
    ETS_WORDS = 1 << 16,   /* messages, voice lines and the console */
    ETS_OUTSIDE = 1 << 17, /* what bears on play but is not in the VM, such as charge times */
    ETS_OTHER_CELL = 1 << 18, /* the accum of its second operand */
    ETS_EVERY_PART = (1 << 19) - 1,
};

/* How an instruction may start handlers. */
typedef enum {
    ETS_STARTS_NOTHING,
    ETS_STARTS_NAMED, /* a trigger in the entities of a script name */
    ETS_STARTS_OWN,
    ETS_STARTS_EVERYWHERE,
    ETS_STARTS_BY_USE, /* these three act on the entities of a targetname */
    ETS_STARTS_BY_KILL,
    ETS_STARTS_BY_CONSTRUCT,
    ETS_STARTS_BY_NEW_CLASS, /* its own entity may spawn again */
    ETS_STARTS_BY_CREATING,
    ETS_STARTS_ANYTHING,
} ets_starting;

typedef enum {
    ETS_NEVER_WAITS,
    ETS_RARELY_WAITS, /* only as the map starts, or on a line that is at fault */
    ETS_MAY_WAIT,
    ETS_WAITS_IF_ASKED, /* for certain with ETS_MOVE_WAITS, and otherwise it may */
    ETS_WAITS_FOR_MS,   /* for certain if its first operand is above 0 */
    ETS_WAITS_PAST_MS,  /* or is 0 */
    ETS_ALWAYS_WAITS,
    ETS_WAITS_AS_DECLARED, /* by the host */
} ets_waiting;

/* Bits of ets_opcode_row.traits. */
enum {
    ETS_TESTS = 1 << 0, /* its cell decides what it does */
    ETS_ADDS = 1 << 1,  /* to its cell */
    ETS_ABORTS = 1 << 2,
    ETS_HAS_BODY = 1 << 3,    /* keys and values in braces, which its first operand numbers */
    ETS_STARTS_MOVE = 1 << 4, /* for a marker or along a spline */
    ETS_AWAITS_MOVE = 1 << 5,
    ETS_NEEDS_NAMED = 1 << 6, /* the server stops if the map lacks what it names */
    ETS_MAY_STOP = 1 << 7,    /* the server, for some other reason */
    ETS_IS_WAIT = 1 << 8,     /* the action `wait`, which sudden death skips */
    ETS_DELETES = 1 << 9,
    ETS_IS_DECLARED = 1 << 10, /* by a host or a mod's file, so its row is a guess */
};

typedef struct {
    const char *name;
    /* A letter for each: c a cell, m a bit as a mask, n a name, i an integer, r a real, t a team,
     * o an ets_operation, x an integer or a cell, - unused. */
    const char *operands;
    uint32_t reads, writes;
    ets_starting starts;
    ets_waiting waits;
    unsigned traits;
} ets_opcode_row;

/* Those that the interpreter runs itself are numbered first, wherever their rows stand. */
typedef enum {
#define INLINE_OP(id, ...) ETS_OP_##id,
#define OP(...)
#include "vm/format/opcodes.def"
    ETS_INLINE_OPCODE_COUNT,
    ETS_LAST_INLINE_OPCODE = ETS_INLINE_OPCODE_COUNT - 1,
#define INLINE_OP(...)
#define OP(id, ...) ETS_OP_##id,
#include "vm/format/opcodes.def"
    ETS_OPCODE_COUNT
} ets_opcode;

extern const ets_opcode_row ets_opcodes[ETS_OPCODE_COUNT];
extern const ets_opcode_row ets_any_opcode;

#endif
