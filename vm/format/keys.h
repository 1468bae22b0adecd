/* The keys that every class of entity has: those that `set` writes and `delete` compares. */
#ifndef VM_FORMAT_KEYS_H
#define VM_FORMAT_KEYS_H

#include "etscript.h"

typedef enum {
    ETS_TEXT_KEY,
    ETS_INTEGER_KEY,
    ETS_REAL_KEY,
    ETS_VECTOR_KEY,
    ETS_YAW_KEY
} ets_key_type;

/* The fields that bear on what the VM does. */
typedef enum {
    ETS_KEY_CLASSNAME,
    ETS_KEY_SCRIPTNAME,
    ETS_KEY_TARGETNAME,
    ETS_KEY_TARGET,
    ETS_KEY_MESSAGE,
    ETS_KEY_MODEL,
    ETS_KEY_TRACK,
    ETS_KEY_TEAM,
    ETS_KEY_CONSTAGES,
    ETS_KEY_DESSTAGES,
    ETS_KEY_OVERRIDE,
    ETS_KEY_DAMAGEPARENT,
    ETS_KEY_SPAWNITEM,
    ETS_KEY_SPAWNFLAGS,
    ETS_KEY_HEALTH,
    ETS_KEY_COUNT,
    ETS_KEY_KEY,
    ETS_KEY_CONTENTS,
    ETS_KEY_NUMPLAYERS,
    ETS_KEY_WAIT,
    ETS_KEY_DELAY,
    ETS_KEY_RANDOM,
    ETS_KEY_SPEED,
    ETS_KEY_CLOSESPEED,
    ETS_KEY_EFLAGS,
    ETS_KEY_ALLOWTEAMS,
    ETS_KEY_ORIGIN,
    ETS_KEY_ANGLES,
    ETS_KEY_MINS,
    ETS_KEY_MAXS,
    ETS_KEY_LIGHT, /* known, but stored nowhere */
    ETS_KEY_COLOR,
    ETS_KEY_OTHER, /* a field of the key's own, which only `delete` reads */
    ETS_KEY_FIELD_COUNT,
} ets_key_field;

typedef struct {
    const char *name;
    ets_key_type type;
    ets_key_field field; /* keys that share one are spellings of each other */
    unsigned dialects;   /* 0 for all */
} ets_key;

/* NULL past the last. */
const ets_key *ets_key_at(size_t index);
const ets_key *ets_find_key(ets_dialect dialect, const char *name);

bool ets_delete_compares(ets_dialect dialect, const char *name);

static inline bool ets_same_field(const ets_key *a, const ets_key *b) {
    return a->field == ETS_KEY_OTHER ? a == b : a->field == b->field;
}

#endif
