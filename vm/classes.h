/* The classes of map entities: a row each in classes.def, which names a life cycle in vm/life/. */
#ifndef VM_CLASSES_H
#define VM_CLASSES_H

#include "vm/machine.h"
#include "vm/reactions.h"

/* How an entity came to be used. */
typedef struct {
    ets_user other;     /* the entity or player that used it */
    ets_user activator; /* whoever began the chain */
} ets_use;

/* A play with its entity looked up. */
typedef struct {
    const ets_vm *vm;
    const ets_actor *actor;
    ets_team team;
    ets_verb verb;
    int goal;
    bool disguised;
} ets_attempt;

/* A play is held against what never changes, then against the state of the round, and only then
 * made. Neither test gives a reason if nothing speaks against it. */
typedef struct {
    const char *(*why_never)(const ets_attempt *attempt); /* may be NULL */
    ets_refusal (*why_not_now)(const ets_attempt *attempt);
    void (*make)(ets_vm *vm, ets_actor *actor, const ets_play *play);
    bool is_sought_last; /* a name finds this class only if it finds no other that takes the verb */
} ets_play_rule;

/* Each function may be NULL. */
typedef struct {
    ets_role role;
    void (*set_up)(ets_vm *vm, ets_actor *actor, const ets_definition *keys);
    void (*finish_set_up)(ets_vm *vm, ets_actor *actor); /* for ETS_JOB_SET_UP */
    void (*think)(ets_vm *vm, ets_actor *actor);         /* for ETS_JOB_THINK */
    void (*use)(ets_vm *vm, ets_actor *actor, ets_use use);
    void (*arrive)(ets_vm *vm, ets_actor *actor); /* a mover, at the end of its travel */
    void (*hide)(ets_vm *vm, ets_actor *actor);   /* it leaves `default`, or is about to be freed */
    const ets_play_rule *plays[ETS_VERB_COUNT];   /* NULL for a verb that it does not take */
    /* What those functions may start. Left NULL, they are taken to start all that they could. */
    const ets_reaction *reactions;
} ets_life_cycle;

/* Bits of ets_class.traits. */
enum {
    ETS_GONE = 1 << 0, /* it takes no slot and runs no script */
    ETS_GONE_WITHOUT_NAME = 1 << 1,
    ETS_GONE_WITHOUT_TARGET = 1 << 2,
    ETS_GONE_WITHOUT_PURPOSE = 1 << 3, /* no scriptname, targetname or flags */
    ETS_IS_MARKER = 1 << 4,
    ETS_IS_SPLINE = 1 << 5,
    ETS_IS_ITEM = 1 << 6, /* its name ignores case, and it is gone in Last Man Standing */
    ETS_IS_MOVER = 1 << 7,
    ETS_NEEDS_BRUSH = 1 << 8,
    ETS_NEEDS_SCRIPTNAME = 1 << 9,
    ETS_NEEDS_TARGET_FOUND = 1 << 10, /* fatal, where others are merely removed */
    ETS_NEEDS_ACTIVATOR = 1 << 11,    /* crashes the server if used by nobody */
    ETS_IS_PREFIX = 1 << 12,          /* the row stands for every name that begins so */
    ETS_NEEDS_USER = 1 << 13,         /* crashes the server if alertentity uses it directly */
    ETS_IS_PART = 1 << 14,            /* a map cannot name it: another class turns into it */
    ETS_HAS_NO_PLAY = 1 << 15,        /* players can break or use it, but no play stands for that */
};

typedef struct {
    const ets_life_cycle *life;
    const char *name;
    unsigned traits;
    int32_t delay;           /* of its late set-up or its removal, where the life cycle has one */
    int32_t activator_flags; /* with any of these spawnflags it needs an activator */
    const char *needed_keys; /* without these the map does not load */
} ets_class;

enum {
#define CLASS(id, ...) ETS_CLASS_##id,
#include "vm/classes.def"
    ETS_CLASS_COUNT
};

#define CLASS(id, life, ...) extern const ets_life_cycle life;
#include "vm/classes.def"

extern const ets_class ets_classes[ETS_CLASS_COUNT];

/* Spawnflags that matter outside their class's own file. */
enum {
    ETS_AREA_FOR_AXIS = 1,
    ETS_AREA_FOR_ALLIES = 2,
    ETS_AREA_FOR_CARRIERS = 1024,
    ETS_SWITCH_IS_OFF = 1,
    ETS_PAD_IS_ACTIVE = 2,
    ETS_CHECKPOINT_SWITCHES_PADS = 1,
    ETS_CHECKPOINT_NEEDS_USE = 2
};

/* Among the script's own classes, and then the game's. `name` may be NULL. */
int ets_class_named(const ets_script *script, const char *name);

/* The most slots that an entity of the class can come to fill. */
int ets_slots_for(int class_id);

static inline const ets_class *ets_class_of(const ets_actor *actor) {
    return &ets_classes[actor->class_id];
}

static inline const ets_life_cycle *ets_life_of(const ets_actor *actor) {
    return ets_class_of(actor)->life;
}

static inline ets_role ets_role_of(const ets_actor *actor) {
    return ets_life_of(actor)->role;
}

/* A checkpoint that players cannot touch: another entity captures it for them. */
static inline bool ets_is_hold_flag(const ets_actor *actor) {
    enum { HOW_CAPTURED = ETS_CHECKPOINT_NEEDS_USE | ETS_CHECKPOINT_SWITCHES_PADS };
    return ets_role_of(actor) == ETS_ROLE_CHECKPOINT &&
           (actor->spawnflags & HOW_CAPTURED) == ETS_CHECKPOINT_NEEDS_USE;
}

/* Whether a use with no player behind it crashes the server. */
static inline bool ets_needs_activator(const ets_actor *actor) {
    const ets_class *kind = ets_class_of(actor);
    return (kind->traits & ETS_NEEDS_ACTIVATOR) || (actor->spawnflags & kind->activator_flags);
}

#endif
