#include "vm/format/keys.h"

#include "vm/format/symbols.h"

static const ets_key keys[] = {
    {"_color", ETS_VECTOR_KEY, ETS_KEY_COLOR},
    {"angle", ETS_YAW_KEY, ETS_KEY_ANGLES},
    {"angles", ETS_VECTOR_KEY, ETS_KEY_ANGLES},
    {"baseangle", ETS_VECTOR_KEY, ETS_KEY_OTHER, true},
    {"baseorigin", ETS_VECTOR_KEY, ETS_KEY_OTHER, true},
    {"book", ETS_TEXT_KEY, ETS_KEY_MESSAGE},
    {"classname", ETS_TEXT_KEY, ETS_KEY_CLASSNAME},
    {"clipmask", ETS_INTEGER_KEY, ETS_KEY_OTHER, true},
    {"closespeed", ETS_REAL_KEY, ETS_KEY_CLOSESPEED},
    {"color", ETS_VECTOR_KEY, ETS_KEY_COLOR},
    {"constages", ETS_TEXT_KEY, ETS_KEY_CONSTAGES},
    {"contents", ETS_INTEGER_KEY, ETS_KEY_CONTENTS, true},
    {"count", ETS_INTEGER_KEY, ETS_KEY_COUNT},
    {"count2", ETS_INTEGER_KEY, ETS_KEY_OTHER, true},
    {"damageparent", ETS_TEXT_KEY, ETS_KEY_DAMAGEPARENT},
    {"degrees", ETS_REAL_KEY, ETS_KEY_OTHER},
    {"delay", ETS_REAL_KEY, ETS_KEY_DELAY},
    {"desstages", ETS_TEXT_KEY, ETS_KEY_DESSTAGES},
    {"dmg", ETS_INTEGER_KEY, ETS_KEY_OTHER},
    {"duration", ETS_REAL_KEY, ETS_KEY_OTHER},
    {"eflags", ETS_INTEGER_KEY, ETS_KEY_EFLAGS, true},
    {"end_size", ETS_INTEGER_KEY, ETS_KEY_OTHER},
    {"harc", ETS_REAL_KEY, ETS_KEY_OTHER},
    {"health", ETS_INTEGER_KEY, ETS_KEY_HEALTH},
    {"id", ETS_INTEGER_KEY, ETS_KEY_OTHER, true},
    {"key", ETS_INTEGER_KEY, ETS_KEY_KEY},
    {"light", ETS_INTEGER_KEY, ETS_KEY_LIGHT},
    {"maxs", ETS_VECTOR_KEY, ETS_KEY_MAXS, true},
    {"message", ETS_TEXT_KEY, ETS_KEY_MESSAGE},
    {"mins", ETS_VECTOR_KEY, ETS_KEY_MINS, true},
    {"missionlevel", ETS_INTEGER_KEY, ETS_KEY_OTHER},
    {"model", ETS_TEXT_KEY, ETS_KEY_MODEL},
    {"model2", ETS_TEXT_KEY, ETS_KEY_OTHER},
    {"numplayers", ETS_INTEGER_KEY, ETS_KEY_NUMPLAYERS, true},
    {"origin", ETS_VECTOR_KEY, ETS_KEY_ORIGIN},
    {"override", ETS_TEXT_KEY, ETS_KEY_OVERRIDE},
    {"partofstage", ETS_INTEGER_KEY, ETS_KEY_OTHER},
    {"popup", ETS_TEXT_KEY, ETS_KEY_MESSAGE},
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
    {"svflags", ETS_INTEGER_KEY, ETS_KEY_OTHER, true},
    {"target", ETS_TEXT_KEY, ETS_KEY_TARGET},
    {"targetname", ETS_TEXT_KEY, ETS_KEY_TARGETNAME},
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
            return key->legacy_only && dialect != ETS_LEGACY ? NULL : key;
        }
    }
    return NULL;
}
