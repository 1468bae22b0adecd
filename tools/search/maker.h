/* The round in which a model makes its moves. maker.c puts states into it and takes effects out of
 * it, and moves.c says what to do in between. */
#ifndef TOOLS_SEARCH_MAKER_H
#define TOOLS_SEARCH_MAKER_H

#include "tools/search/model.h"

enum { RULE_IS_PENDING = 1000000000 /* as its `due` */ };

typedef LIST(effect) effect_draft;

typedef struct move_maker {
    model *rules;
    referee *judge;
    driver *round;
    ets_vm *vm;
    value_id *base, *loaded;
    bool is_changed;        /* since it was loaded */
    LIST(int) own_reads;    /* of the variables that are not the VM's */
    const uint8_t *vm_uses; /* as in a footprint */
    bool **watched;         /* by rule, for a `whenever`: the variables that it looks at */

    /* The move that is being made. */
    const ets_play *only_play; /* or NULL, for each that is possible */
    choice_path choices;
    transition made;
    draw_plan draws;
    LIST(ets_clock_change) changes;
    LIST(ets_play) plays;
    effect_draft effects, guard;
    LIST(transition_id) outcomes;
    LIST(effect_id) ids;
    bool awaits_resume; /* a wait's clock has run out, and its handler is about to go on */
} move_maker;

/* Puts a state in, and begins to note what is read. */
void maker_begin(move_maker *self, const value_id *state, bool only_looks);
void maker_note_read(move_maker *self, int variable);
void maker_note_condition(void *user, int condition);
void maker_note_rule(void *user, size_t index);
/* Fills in `effects`, in the order of the variables. */
ets_footprint maker_finish(move_maker *self, const value_id *state);

/* hits.c: the first adds to `plays`. */
void add_telling_hits(move_maker *self, int entity);
void note_sums_of_health(model *self);

/* What an effect needs, without what it does. */
effect guard_of(effect does);
/* The model's own copy of a list. */
effect_list keep_effects(move_maker *self, const effect_draft *draft);

#endif
