/* Without a map, entities take the classes that were guessed for their blocks. */
#ifndef VM_GUESSES_H
#define VM_GUESSES_H

#include "vm/machine.h"

/* A bit of ets_guess.events. */
#define ETS_HANDLES(name) (UINT32_C(1) << ETS_EVENT_##name)

/* In a script of more blocks, the search for partners may be cut short. */
enum { ETS_MAX_MATCHED_BLOCKS = 2000 };

/* What a block's handlers suggest about its entity. */
typedef struct ets_guess {
    ets_role role;
    ets_team actor; /* who destroys, builds, steals or delivers */
    bool actor_is_certain;
    bool is_unmatched; /* the search was, so no guess of the script can be relied on */
    bool survives;     /* its destruction, to judge by the handlers that it has for other things */
    uint32_t events;   /* a bit for each that it has a handler for */
    int handler;       /* the one that tells most about it, or ETS_NONE */
    int partner;       /* a block: its goal, its repair or vehicle, its other half; or ETS_NONE */
    int32_t stages, health;
    int32_t copies; /* of an object; for a goal, the deliveries that it is known to take */
} ets_guess;

/* An object is taken for the Axis's here; whose it is, is settled when it is adopted. */
int ets_guessed_class(const ets_guess *guess);

/* Whether players are taken to activate it, whatever else it is. */
bool ets_guessed_to_activate(const ets_guess *guess);

/* Call once the load is over. Only plays notice. */
void ets_adopt_guesses(ets_vm *vm);

#endif
