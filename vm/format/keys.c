#include "vm/format/keys.h"

#include "vm/format/dialects.h"
#include "vm/format/symbols.h"

enum {
    WITH_BASES = ETS_IN(LEGACY) | ETS_IN(NOQUARTER) | ETS_IN(NITMOD),
    WITH_PATHS = ETS_IN(JAYMOD) | ETS_IN(ETPUB),
    WITH_FLAGS = WITH_BASES | WITH_PATHS | ETS_IN(ETPRO),
    WITH_BOXES = WITH_FLAGS | ETS_IN(ETRUN),
};

static const ets_key keys[] = {
    {"_color", ETS_VECTOR_KEY, ETS_KEY_COLOR},
    {"allowteams", ETS_INTEGER_KEY, ETS_KEY_ALLOWTEAMS, WITH_PATHS},
    {"angle", ETS_YAW_KEY, ETS_KEY_ANGLES},
    {"angles", ETS_VECTOR_KEY, ETS_KEY_ANGLES},
    {"apos_trdelta", ETS_VECTOR_KEY, ETS_KEY_OTHER, ETS_IN(ETPUB)},
    {"apos_trtype", ETS_INTEGER_KEY, ETS_KEY_OTHER, WITH_PATHS},
    {"baseangle", ETS_VECTOR_KEY, ETS_KEY_OTHER, WITH_BASES},
    {"baseorigin", ETS_VECTOR_KEY, ETS_KEY_OTHER, WITH_BASES},
    {"book", ETS_TEXT_KEY, ETS_KEY_MESSAGE},
    {"classname", ETS_TEXT_KEY, ETS_KEY_CLASSNAME},
    {"clipmask", ETS_INTEGER_KEY, ETS_KEY_OTHER, WITH_FLAGS},
    {"closespeed", ETS_REAL_KEY, ETS_KEY_CLOSESPEED},
    {"color", ETS_VECTOR_KEY, ETS_KEY_COLOR},
    {"constages", ETS_TEXT_KEY, ETS_KEY_CONSTAGES},
    {"contents", ETS_INTEGER_KEY, ETS_KEY_CONTENTS, WITH_BOXES},
    {"count", ETS_INTEGER_KEY, ETS_KEY_COUNT},
    {"count2", ETS_INTEGER_KEY, ETS_KEY_OTHER, WITH_FLAGS},
    {"cursorhint", ETS_TEXT_KEY, ETS_KEY_OTHER, ETS_IN(ETJUMP)},
    {"damageparent", ETS_TEXT_KEY, ETS_KEY_DAMAGEPARENT},
    {"degrees", ETS_REAL_KEY, ETS_KEY_OTHER},
    {"delay", ETS_REAL_KEY, ETS_KEY_DELAY},
    {"desstages", ETS_TEXT_KEY, ETS_KEY_DESSTAGES},
    {"dmg", ETS_INTEGER_KEY, ETS_KEY_OTHER},
    {"duration", ETS_REAL_KEY, ETS_KEY_OTHER},
    {"eflags", ETS_INTEGER_KEY, ETS_KEY_EFLAGS, WITH_FLAGS},
    {"end_size", ETS_INTEGER_KEY, ETS_KEY_OTHER},
    {"harc", ETS_REAL_KEY, ETS_KEY_OTHER},
    {"health", ETS_INTEGER_KEY, ETS_KEY_HEALTH},
    {"id", ETS_INTEGER_KEY, ETS_KEY_OTHER, ETS_IN(LEGACY)},
    {"key", ETS_INTEGER_KEY, ETS_KEY_KEY},
    {"light", ETS_INTEGER_KEY, ETS_KEY_LIGHT},
    {"maxs", ETS_VECTOR_KEY, ETS_KEY_MAXS, WITH_BOXES},
    {"message", ETS_TEXT_KEY, ETS_KEY_MESSAGE},
    {"mins", ETS_VECTOR_KEY, ETS_KEY_MINS, WITH_BOXES},
    {"missionlevel", ETS_INTEGER_KEY, ETS_KEY_OTHER},
    {"model", ETS_TEXT_KEY, ETS_KEY_MODEL},
    {"model2", ETS_TEXT_KEY, ETS_KEY_OTHER},
    {"numplayers", ETS_INTEGER_KEY, ETS_KEY_NUMPLAYERS, WITH_BASES},
    {"origin", ETS_VECTOR_KEY, ETS_KEY_ORIGIN},
    {"override", ETS_TEXT_KEY, ETS_KEY_OVERRIDE},
    {"partofstage", ETS_INTEGER_KEY, ETS_KEY_OTHER},
    {"popup", ETS_TEXT_KEY, ETS_KEY_MESSAGE},
    {"pos_trdelta", ETS_VECTOR_KEY, ETS_KEY_OTHER, WITH_PATHS},
    {"pos_trtype", ETS_INTEGER_KEY, ETS_KEY_OTHER, WITH_PATHS},
    {"radius", ETS_INTEGER_KEY, ETS_KEY_OTHER},
    {"random", ETS_REAL_KEY, ETS_KEY_RANDOM},
    {"rotate", ETS_VECTOR_KEY, ETS_KEY_OTHER},
    {"scriptname", ETS_TEXT_KEY, ETS_KEY_SCRIPTNAME},
    {"shader", ETS_TEXT_KEY, ETS_KEY_OTHER},
    {"shard", ETS_INTEGER_KEY, ETS_KEY_OTHER},
    {"shortname", ETS_TEXT_KEY, ETS_KEY_MESSAGE},
    {"skin", ETS_TEXT_KEY, ETS_KEY_OTHER},
    {"spawnflags", ETS_INTEGER_KEY, ETS_KEY_SPAWNFLAGS},
    {"spawnitem", ETS_TEXT_KEY, ETS_KEY_SPAWNITEM},
    {"speed", ETS_REAL_KEY, ETS_KEY_SPEED},
    {"start_size", ETS_INTEGER_KEY, ETS_KEY_OTHER},
    {"stylestring", ETS_TEXT_KEY, ETS_KEY_OTHER},
    {"svflags", ETS_INTEGER_KEY, ETS_KEY_OTHER, WITH_FLAGS},
    {"target", ETS_TEXT_KEY, ETS_KEY_TARGET},
    {"targetname", ETS_TEXT_KEY, ETS_KEY_TARGETNAME},
    {"targetshadername", ETS_TEXT_KEY, ETS_KEY_OTHER, ETS_IN(ETJUMP)},
    {"targetshadernewname", ETS_TEXT_KEY, ETS_KEY_OTHER, ETS_IN(ETJUMP)},
    {"team", ETS_TEXT_KEY, ETS_KEY_TEAM},
    {"time", ETS_REAL_KEY, ETS_KEY_OTHER},
    {"track", ETS_TEXT_KEY, ETS_KEY_TRACK},
    {"varc", ETS_REAL_KEY, ETS_KEY_OTHER},
    {"wait", ETS_REAL_KEY, ETS_KEY_WAIT},
};

const ets_key *ets_key_at(size_t index) {
    return index < ETS_COUNT_OF(keys) ? &keys[index] : NULL;
}

const ets_key *ets_find_key(ets_dialect dialect, const char *name) {
    char initial = ets_lower(*name);
    for (const ets_key *key = keys; key < keys + ETS_COUNT_OF(keys); key++) {
        if (*key->name == initial && ets_same_name(key->name, name)) {
            return ets_is_in_dialect(key->dialects, dialect) ? key : NULL;
        }
    }
    return NULL;
}

bool ets_delete_compares(ets_dialect dialect, const char *name) {
    const char *only = ets_dialects[dialect].delete_keys;
    return only ? ets_word_index(only, name) != ETS_NONE : ets_find_key(dialect, name) != NULL;
}
