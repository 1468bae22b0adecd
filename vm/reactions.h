/* What an entity may start, as data: "on these causes, this goes to those entities". A life cycle
 * lists its reactions beside the functions that carry them out, and the flow graph reads the list.
 * A property test holds the two together. */
#ifndef VM_REACTIONS_H
#define VM_REACTIONS_H

#include "vm/format/events.h"
#include "vm/format/symbols.h"

/* What happens to an entity: a play, by its verb, or one of these. */
typedef enum {
    ETS_CAUSE_USE = ETS_VERB_COUNT, /* by alertentity, or by an entity that targets it */
    ETS_CAUSE_KILL,
    ETS_CAUSE_CONSTRUCT,
    ETS_CAUSE_SPAWN,
    ETS_CAUSE_TIMER,  /* its own, that of a dropped copy, or the end of its travel */
    ETS_CAUSE_FUSE,   /* dynamite goes off at it */
    ETS_CAUSE_CHANGE, /* another entity changes it, and that starts nothing */
    ETS_CAUSE_PUSH,   /* a mover of its team is set going */
    ETS_CAUSE_TRY,    /* someone opens a door of its team */
    /* What an explosive passes on to its trigger_objective_info */
    ETS_CAUSE_ARMING,
    ETS_CAUSE_DISARMING,
    ETS_CAUSE_BLAST,
    ETS_CAUSE_LOSS,
    ETS_CAUSE_COUNT,
} ets_cause;

/* For sets of causes, together with ETS_VERB. */
#define ETS_ON(name) (UINT32_C(1) << ETS_CAUSE_##name)

typedef enum {
    ETS_ITSELF,
    ETS_ITSELF_IF_GUESSED, /* without a map it also stands in for its trigger and its other parts */
    ETS_ITS_GUESSED_PARTNER,
    ETS_ITS_TARGETS,
    ETS_ITS_TRIGGERS,  /* each trigger_objective_info that targets it; if guessed, itself */
    ETS_ITS_TEAMMATES, /* the others with its `team` key */
    ETS_ITS_TEAM,      /* and itself too */
    ETS_THE_GOALS,
    ETS_THE_MANAGER,
} ets_whom;

/* In place of an event's parameter. */
enum { ETS_ANY_WORD = -1, ETS_WORD_OF_TARGET = -2 };

typedef struct {
    uint32_t on; /* the causes; 0 ends a list */
    enum { ETS_SENDS_EVENT, ETS_PASSES_NOW, ETS_PASSES_LATER, ETS_TESTS_CLOCK } does;
    ets_whom whom;
    int what; /* an ets_event_id to send, or an ets_cause to pass on */
    ets_symbol word;
} ets_reaction;

/* clang-format off */
#define ETS_REACTIONS(...)            (const ets_reaction[]){__VA_ARGS__, {0}}
#define ETS_NO_REACTIONS              (const ets_reaction[]){{0}}
#define ETS_SENDS(whom, event, word)  ETS_SENDS_EVENT, ETS_##whom, ETS_EVENT_##event, ETS_##word
#define ETS_GETS(event)               ETS_SENDS(ITSELF, event, ANY_WORD)
#define ETS_PASSES(whom, cause)       ETS_PASSES_NOW, ETS_##whom, ETS_CAUSE_##cause
#define ETS_USES_TARGETS              ETS_PASSES(ITS_TARGETS, USE)
#define ETS_SETS(cause)               ETS_PASSES_LATER, ETS_ITSELF, ETS_CAUSE_##cause
/* clang-format on */

#endif
