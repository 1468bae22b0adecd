/* The inside of a VM: its state, what never changes, and what can be worked out from those two. */
#ifndef VM_MACHINE_H
#define VM_MACHINE_H

#include "vm/definitions.h"
#include "vm/format/failures.h"
#include "vm/state.h"

enum {
    ETS_MAX_ENTITIES = 60000,
    ETS_GAME_SLOTS = 950, /* the game's 1022, less those of players and corpses */
    ETS_MAX_CHAIN = 32,
    ETS_TICK_MS = 100, /* the game's unit of "a moment later" */
    ETS_USUAL_HEALTH = 100,
    ETS_USUAL_WORK_MS = 5000,
};

/* Bits of ets_frame.standing. */
enum {
    ETS_PLAIN =
        1, /* alone: nothing needs looking at on the way back, and there is no further target */
    ETS_DEAD = 2,              /* its entity was freed, or took up another handler that waits */
    ETS_CALLEE_WAS_MOVING = 4, /* the background mark that the started handler's entity had */
};

/* A handler that is waiting for the one that it started, or for an action that may start one. */
typedef struct {
    const ets_instruction *at;
    ets_actor *self;
    unsigned standing;
} ets_frame;

/* What the VM may look at, beyond what the row of the running instruction declares. */
typedef enum {
    ETS_LOOK_AT_ENTITY,    /* the entity of that number, live or not */
    ETS_LOOK_AT_WAIT,      /* the same entity's waiting handler, to discard it */
    ETS_LOOK_AT_ACCUM,     /* of (entity + 1) * ETS_ACCUM_COUNT + index; no entity for a global */
    ETS_LOOK_FOR_NAME,     /* which entities have that targetname */
    ETS_LOOK_AT_NAMESAKES, /* all that have or had it */
    ETS_LOOK_AT_LOOSE_THINGS, /* every charge, dropped object and carrier */
    ETS_LOOK_AT_CLOCK,
    ETS_LOOK_AT_ALL,
} ets_look;

/* One who must know all that a step of the round depends on. The accessors below tell it, so that
 * no action or class has to. */
typedef struct ets_watcher {
    void (*on_look)(struct ets_watcher *self, const ets_vm *vm, ets_look what, int which);
    void (*on_line)(struct ets_watcher *self, const ets_vm *vm, const ets_actor *actor,
                    const ets_instruction *at);
} ets_watcher;

struct ets_vm {
    ets_arena arena; /* holds all the rest, and this struct too */
    ets_vm_config config;
    const ets_script *script;
    const ets_instruction *code; /* the script's */
    uint32_t notices;
    ets_watcher *watcher; /* or NULL */

    ets_state *state;
    size_t state_size;
    int32_t *cvars;
    ets_name *names;
    ets_actor *actors;
    int capacity;

    /* Fixed when the VM is made. The definitions are the script's bodies, then the entities that
     * spawn at the load, then a blank one. */
    ets_symbols symbols;
    ets_definition *definitions;
    int definition_count;
    int32_t *initial_cvars;
    float initial_timelimit, next_timelimit, mover_scale;
    int sudden_death_cvar;
    ets_symbol stand_in_manager; /* see ETS_STAND_IN_REPLACES_MANAGER */
    int32_t frame_ms;
    int gametype;
    bool adjusts_waits;
    bool has_doors_for_spies;        /* one that an entity can use lets disguised players in */
    const struct ets_guess *guesses; /* by block; NULL with a map */

    /* Worked out from the state: whose turn comes when. Indexed by place in the order of turns. */
    uint16_t *order, *place_of;
    int32_t *due;
    uint64_t *active;
    ets_ref *ordered_parents; /* by slot: what the order was worked out from */
    int ordered_count;        /* how many of those count; ETS_NONE before the first order */
    bool order_is_stale;
    int taken_below;         /* no slot before this one is free */
    float *spline_lengths;   /* two for each definition; 0 until measured */
    bool script_made_curves; /* so the lengths may not hold for another round */

    const ets_instruction *last_wait; /* that has ended, or NULL; only a notice tells of it */
    int32_t last_wait_ended;

    /* Meaningful only during a call. */
    ets_frame *frames, *top, *frames_end; /* one more lies below the first, and is never plain */
    const ets_frame *plain_frames_end;    /* `frames` while someone is watching handlers */
    int nesting;
    int32_t work;
    bool in_frame;
    uint32_t argument_reads; /* goes up when a handler starts that reads arguments */

    /* If set, a fault does not stop the round: it goes here, with the configuration's `user`, and
     * the action, spawn or turn that it arose in is given up. */
    void (*on_fault)(void *user, const ets_fault *fault);
    ets_fault fault;
    char fault_problem[360], fault_text[400]; /* its message, without and with the failure */
    ets_failure failure;
    ets_chain_link chain[ETS_MAX_CHAIN];
};

static inline void ets_note_look(const ets_vm *vm, ets_look what, int which) {
    if (__builtin_expect(vm->watcher != NULL, 0)) {
        vm->watcher->on_look(vm->watcher, vm, what, which);
    }
}

/* For what never changes about an entity, or what a watcher learns of in another way. */
static inline ets_actor *ets_unwatched_actor(const ets_vm *vm, ets_ref slot) {
    return slot ? &vm->actors[slot - 1] : NULL;
}

static inline ets_actor *ets_actor_at(const ets_vm *vm, ets_ref slot) {
    if (!slot) {
        return NULL;
    }
    ets_note_look(vm, ETS_LOOK_AT_ENTITY, slot - 1);
    return &vm->actors[slot - 1];
}

/* The entity with a public number, or NULL if it is not live. */
static inline ets_actor *ets_live_actor(const ets_vm *vm, int entity) {
    if (entity < 0 || entity >= vm->state->actor_count) {
        return NULL;
    }
    ets_note_look(vm, ETS_LOOK_AT_ENTITY, entity);
    return vm->actors[entity].bits & ETS_LIVE ? &vm->actors[entity] : NULL;
}

/* The same for a reference, which may be zero. */
static inline ets_actor *ets_live_actor_at(const ets_vm *vm, ets_ref slot) {
    return ets_live_actor(vm, slot - 1);
}

static inline int ets_number_of(const ets_actor *actor) {
    return actor ? actor->slot - 1 : ETS_NONE;
}

static inline bool ets_has(const ets_actor *actor, uint32_t bit) {
    return (actor->bits & bit) != 0;
}

static inline void ets_mark(ets_actor *actor, uint32_t bits, bool on) {
    actor->bits = on ? actor->bits | bits : actor->bits & ~bits;
}

static inline const ets_definition *ets_definition_at(const ets_vm *vm, ets_ref definition) {
    return &vm->definitions[definition - 1];
}

static inline ets_ref ets_blank_definition(const ets_vm *vm) {
    return (ets_ref)vm->definition_count;
}

static inline const ets_definition *ets_keys_of(const ets_vm *vm, const ets_actor *actor) {
    return ets_definition_at(vm, actor->definition);
}

static inline const char *ets_spelling(const ets_vm *vm, ets_symbol symbol) {
    return vm->symbols.entries[symbol].text;
}

/* The accum or cvar that an instruction works on. */
static inline int32_t *ets_cell(const ets_vm *vm, const ets_actor *self,
                                const ets_instruction *at) {
    int32_t *cells = at->scope == ETS_OWN_ACCUM      ? vm->actors[self - vm->actors].accums
                     : at->scope == ETS_GLOBAL_ACCUM ? vm->state->globals
                                                     : vm->cvars;
    return &cells[at->operands[0].integer];
}

static inline bool ets_has_faulted(const ets_vm *vm) {
    return vm->state->phase == ETS_FAULTED;
}

static inline bool ets_is_paused(const ets_vm *vm) {
    return vm->state->pause.phase != ETS_NOT_PAUSED;
}

static inline const ets_dialect_row *ets_dialect_of(const ets_vm *vm) {
    return &ets_dialects[vm->script->tree.dialect];
}

static inline bool ets_plays_by(const ets_vm *vm, unsigned traits) {
    return ets_dialect_has(vm->script->tree.dialect, traits);
}

static inline bool ets_is_legacy(const ets_vm *vm) {
    return vm->script->tree.dialect == ETS_LEGACY;
}

/* Without a map, every name that an action looks for exists, and is none of the round's entities.
 */
static inline bool ets_has_map(const ets_vm *vm) {
    return vm->config.map != NULL;
}

/* A time that far ahead, or ETS_NEVER if the clock cannot get there. */
static inline int32_t ets_later(int32_t time, int64_t ms) {
    return time + ms > ETS_MAX_TIME ? ETS_NEVER : time + ms < 0 ? -1 : (int32_t)(time + ms);
}

/* machine.c: how much of a state, or of a snapshot, is not all zero. */
size_t ets_used_size(const ets_vm *vm, const void *state);
/* To be called once another state has been written over one of that size. */
void ets_adopt_state(ets_vm *vm, size_t used_before);

/* cvars.c */
void ets_read_cvars(ets_vm *vm);
const char *ets_known_cvar_name(int cvar);

/* random.c: a number from 0 up, for an action or, without `at`, for a map entity. */
int32_t ets_draw_number(ets_vm *vm, const ets_actor *actor, const ets_instruction *at,
                        uint32_t outcomes);
/* One of the things that a mod may do. It is 0 unless the host chooses, and leaves the seed alone.
 */
int32_t ets_draw_choice(ets_vm *vm, const ets_actor *actor, const ets_instruction *at,
                        int32_t outcomes);
/* `seconds`, give or take up to `spread`, in ms. */
int32_t ets_draw_delay(ets_vm *vm, const ets_actor *actor, float seconds, float spread);

#endif
