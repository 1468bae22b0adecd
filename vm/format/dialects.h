/* What differs between the games and their mods: a row each in dialects.def. Which actions, events
 * and keys a dialect has is a column of their own tables. The many small ways in which ET: Legacy
 * differs from all the others have no column, since no mod shares them. */
#ifndef VM_FORMAT_DIALECTS_H
#define VM_FORMAT_DIALECTS_H

#include "vm/format/symbols.h"

#define ETS_IN(dialect) (1U << ETS_##dialect)
#define ETS_IN_ALL_BUT(dialects) (ETS_IN_ALL & ~(unsigned)(dialects))

/* Bits of ets_dialect_row.traits. */
enum {
    ETS_NAMES_BY_CHECKSUM = 1 << 0,
    ETS_SKIPS_BOT_SECTIONS = 1 << 1,
    ETS_COMPARES_ALL_PARAMETERS = 1 << 2, /* as text, so that `pain 50` and `death x` never start */
    ETS_SCALES_MOVERS = 1 << 3,
    ETS_HAS_CLASSNAME_NOSPAWN = 1 << 4,
    ETS_SETS_OBJECTIVES_UP_AGAIN = 1 << 5, /* after a `set` */
    ETS_FAKE_BRUSHES_START_SHOWN = 1 << 6, /* so a use destroys one that is meant to start hidden */
    ETS_NUMBERS_BRUSH_MODELS = 1 << 7,     /* setmodelfrombrushmodel *N */
    ETS_CHECKS_VOICE_TEAM = 1 << 8,
    ETS_HAS_PRIVATE_SOUNDS = 1 << 9,
    ETS_HAS_ARITHMETIC = 1 << 10, /* more commands for accums */
    ETS_STORES_CVARS = 1 << 11,
    ETS_PROTECTS_CVARS = 1 << 12,
    ETS_OVERLAYS_GLOBAL_ACCUMS = 1 << 13, /* past its last, where others stop the server */
    ETS_DELETE_WAITS = 1 << 14,           /* until it has something to delete */
    ETS_DELETE_IGNORES_OTHER_KEYS = 1 << 15,
    /* The stand-in comes whenever there is no script_multiplayer, gets a bare `trigger` in place of
     * `spawn`, and lets `create` work for good. Otherwise it comes if nothing has a script name. */
    ETS_STAND_IN_REPLACES_MANAGER = 1 << 16,
};

typedef enum {
    ETS_DELETES_ALL_THAT_MATCH,
    ETS_DELETES_THE_ONLY_MATCH,
    ETS_DELETES_BY_ANY_KEY,
    ETS_DELETES_FIRST_OF_EACH_KEY, /* a moment later */
} ets_deletion;

/* Lists of words are separated by spaces, and may be NULL. */
typedef struct {
    ets_dialect_facts facts;
    int memory_mb; /* for the handlers of all entities */
    int global_accums;
    unsigned traits;
    ets_deletion deletion;
    const char *delete_keys;     /* NULL for all the common ones */
    const char *idle_actions;    /* these do nothing and check nothing */
    const char *checked_at_load; /* the arguments of these actions are */
    const char *stand_in;        /* the script name of an entity that it adds to a bare map */
} ets_dialect_row;

extern const ets_dialect_row ets_dialects[ETS_DIALECT_COUNT];

static inline bool ets_dialect_has(ets_dialect dialect, unsigned traits) {
    return (ets_dialects[dialect].traits & traits) != 0;
}

static inline bool ets_is_listed(const char *names, const ets_action *action) {
    return names && ets_word_index(names, action->name) != ETS_NONE;
}

/* How many handlers fill the game's memory, if nothing else takes any. */
static inline int ets_most_handlers(ets_dialect dialect) {
    enum { HANDLER_BYTES = 3200 };
    return (ets_dialects[dialect].memory_mb << 20) / HANDLER_BYTES;
}

/* With no bit set, a thing is in every dialect. */
static inline bool ets_is_in_dialect(unsigned dialects, ets_dialect dialect) {
    return dialects == 0 || (dialects >> dialect & 1U);
}

#endif
