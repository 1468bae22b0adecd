/* All that changes in a round, as one block without pointers:
 *
 *   ets_state | cvar values | ets_name for each symbol | ets_actor for each slot
 *
 * Equal situations must be equal bytes, so no struct here has padding, and whatever falls out of
 * use is set back to zero. */
#ifndef VM_STATE_H
#define VM_STATE_H

#include "vm/format/program.h"

/* A slot or a definition, counted from 1 so that zero is none. */
typedef uint16_t ets_ref;

/* Who set off a use: nobody, a player, or an entity. */
typedef int32_t ets_user;
enum {
    ETS_NOBODY,
    ETS_AXIS_PLAYER,
    ETS_ALLIED_PLAYER,
    ETS_AXIS_SPY, /* a player in disguise */
    ETS_ALLIED_SPY,
    ETS_FIRST_ENTITY_USER,
};

/* What an entity's one timer will do. */
typedef enum {
    ETS_JOB_NONE,
    ETS_JOB_FREE,
    ETS_JOB_SET_UP, /* the second half of its class's set-up */
    ETS_JOB_THINK,
    ETS_JOB_ICON, /* the tick of the icon in a taken slot */
} ets_job;

/* Bits of ets_actor.bits. */
enum {
    ETS_LIVE = 1 << 0,
    ETS_LINKED = 1 << 1, /* in the world, for players to touch */
    ETS_DAMAGEABLE = 1 << 2,
    ETS_UNUSABLE = 1 << 3,       /* killed, or not set up yet */
    ETS_SHOWN = 1 << 4,          /* its class's own toggle, beside setstate */
    ETS_SPENT = 1 << 5,          /* players cannot touch it, for good or for now */
    ETS_DESTROYED = 1 << 6,      /* it is; a constructible has been, by damage */
    ETS_BUILDING = 1 << 7,       /* work on a stage is under way */
    ETS_READY = 1 << 8,          /* its late set-up has run */
    ETS_FOLLOWER = 1 << 9,       /* a mover in another's team, which gets no turn */
    ETS_RENAMED = 1 << 10,       /* its scriptname no longer names its block */
    ETS_UNFINDABLE = 1 << 11,    /* by its targetname */
    ETS_MOVE_IS_NEW = 1 << 12,   /* its turn at this clock is still to come, and begins it afresh */
    ETS_HAS_DESSTAGES = 1 << 13, /* a constructible with desstages */
    ETS_GUESSED = 1 << 14,       /* its class is a guess */
    ETS_SIDE_IS_GUESS = 1 << 15, /* and so is its team, until a play settles it */
    ETS_ACTIVATES = 1 << 16,     /* its name is guessed to cover an area or a switch as well */
    ETS_SURVIVES = 1 << 17,      /* or something else that goes on after its destruction */
    ETS_ARRIVES = 1 << 18,       /* a mover that notices the end of its travel */
    ETS_SWINGS = 1 << 19,        /* its travel is a turn */
    ETS_TURNS_EVENLY = 1 << 20,  /* and so the end of the turn counts as an arrival */
    ETS_BUSY = 1 << 21,          /* a player has opened it, and nobody can until it closes */
    ETS_LOCKED = 1 << 22,
    ETS_TOUCHABLE = 1 << 23, /* a door that opens for whoever comes near */
    ETS_HAD_PAIR = 1 << 24,  /* a trigger that has been bound to both halves of a command post */
    ETS_TAKEN = 1 << 25,     /* a free slot that the game has filled with an icon or the like */
};

typedef enum { ETS_AT_REST, ETS_LINEAR, ETS_ENDLESS, ETS_FORWARD, ETS_BACKWARD } ets_course;

/* The way between a mover's two places: a door's own, or that of the last gotomarker. */
typedef struct {
    float closed[3], open[3];
    int32_t opening_ms, closing_ms;
} ets_track;

typedef struct {
    float base[3];     /* where it rests, or where the move began */
    float velocity[3]; /* of the move, or of the last one */
    int32_t start, ms;
    int32_t turn_end;
    ets_ref spline;
    uint8_t course;
    bool in_background; /* the mark that holds up further moves */
} ets_motion;

/* An entity. (ets_entity is its public description.) */
typedef struct {
    int32_t accums[ETS_ACCUM_COUNT];

    /* The handler that waits. One that is running lives on the interpreter's stack instead. */
    int32_t address; /* of the blocked instruction, or ETS_NONE */
    int32_t started;
    int32_t retry_at; /* for a host's action */

    int32_t timer_at;
    int32_t ready_at; /* when a switch or a building site may next be used */
    ets_user activator;
    int32_t block;
    uint32_t bits;

    ets_symbol classname, scriptname, targetname, target, message;
    int32_t spawnflags, health, full_health, count;
    int32_t work_ms; /* that building it takes */
    float build_charge, wait, delay, random;
    ets_motion motion;
    ets_track track;

    ets_ref slot;
    ets_ref next_scripted, next_targeted; /* the next live entity of the same name */
    ets_ref definition, last_set; /* the keys that it has no field for are read from these */
    ets_ref parent;               /* the entity whose tag it rides on */
    ets_ref trigger;              /* the trigger_objective_info that is bound to it */
    ets_ref partner; /* a command post's other half; what a trigger is bound to, or an icon shows */
    ets_ref leader, next_in_team; /* among movers with one `team` key */

    uint8_t class_id, state, job, weapon_class;
    uint8_t stage, stage_count;
    int8_t team;      /* its owner */
    int8_t destroyer; /* the team whose damage last destroyed it */
} ets_actor;

/* Who answers to a symbol. */
typedef struct {
    ets_ref first_scripted, first_targeted;
    ets_ref only; /* the first of the script name, if it is the only one and runs that block */
    ets_ref marker, spline; /* definitions */
    uint16_t marks;
} ets_name;

/* Bits of ets_name.marks: the game's tables that hold the name. */
enum { ETS_IS_SOUND = 1, ETS_IS_MODEL = 2, ETS_IS_SHADER = 4, ETS_IS_BRUSH_MODEL = 8 };

typedef enum { ETS_DROPPED_OBJECT, ETS_ARMED, ETS_DEFUSED, ETS_EXPLODED } ets_item_kind;

/* Dynamite or a dropped object. */
typedef struct {
    int32_t due;
    ets_ref subject; /* the objective that it lies on, or the object that it is a copy of */
    ets_ref trigger; /* for dynamite at an explosive: the trigger that it lies in */
    uint8_t kind;
    int8_t team;
    bool counted;    /* set_to_dynamitecount sees it */
    bool was_paused; /* so it has lain longer than `due` shows */
} ets_item;

/* A player who carries an object or mans a gun. */
typedef struct {
    ets_ref subject;
    int8_t team;
    bool is_gunner;
} ets_holder;

/* The game looks in on each pause every 15 seconds, and may go on doing so into a later one. */
typedef struct {
    int32_t due, expires;
} ets_pause_check;

enum { ETS_MAX_PAUSE_CHECKS = 16 };

typedef struct {
    int32_t phase;    /* an ets_pause_phase */
    int32_t total_ms; /* of all paused frames so far */
    int32_t began, ends;
    int32_t check_count;
    ets_pause_check checks[ETS_MAX_PAUSE_CHECKS];
} ets_pause;

enum { ETS_MAX_ITEMS = 128, ETS_MAX_HOLDERS_PER_TEAM = 31, ETS_MAX_TRIGGERS = 18 };

typedef struct {
    uint64_t random;
    int32_t now;
    int32_t globals[ETS_ACCUM_COUNT];

    float timelimit;      /* the cvar, whose integer part is among the cvar values */
    float timelimit_seen; /* as of the start of the frame */
    int32_t time_is_up_at;
    int32_t wiped_out_at;
    int32_t winner_statement, end_statement;
    ets_symbol autospawn[2];
    uint8_t objectives[2][ETS_OBJECTIVE_COUNT];

    int32_t actor_count, free_slots;
    int32_t item_count, holder_count;
    ets_ref manager;
    uint16_t table_sizes[3]; /* sounds, models, shaders */
    int32_t handlers_read;   /* by all entities together */
    uint16_t marker_count, spawn_points, trigger_count;
    ets_ref triggers[ETS_MAX_TRIGGERS]; /* each trigger_objective_info, in slot order */

    uint8_t phase, objective_count;
    int8_t winner, defender, wiped_out, first_blood, most_survivors;
    bool loading, spawning_over, first_frame_run, overtime, sudden_death;
    bool guns_locked[2]; /* against mounting, and against leaving */
    ets_pause pause;

    ets_item items[ETS_MAX_ITEMS]; /* both oldest first */
    ets_holder holders[2 * ETS_MAX_HOLDERS_PER_TEAM];
} ets_state;

#endif
