/* Sets of states as a decision diagram, and moves between them as relations.
 *
 * A set is a node: for each value of one variable, the set of what the later variables may then be.
 * Every path has every variable, and equal sets are one node. A relation is a node too: for each
 * effect on one variable, what the rest of those moves do; and then the moves that leave it alone.
 */
#ifndef TOOLS_SEARCH_DIAGRAM_H
#define TOOLS_SEARCH_DIAGRAM_H

#include "tools/search/effects.h"

typedef uint32_t state_set;
typedef uint32_t relation;
enum { NO_STATES = 0, NO_MOVES = 0 };

typedef struct diagram diagram;

/* What one level holds: a variable, or one bit of a variable whose values are numbers. */
typedef struct {
    int variable;
    uint32_t bit; /* or 0 */
} digit;

typedef LIST(digit) digit_list;
enum { MAX_BITS_OF_A_VARIABLE = 16 };

/* It takes `order` over, which has the levels from the top down. image.c explains
 * `looks_past_guards`. `may_go_on` is asked now and then; once it fails, and until diagram_go_on,
 * every result is meaningless. */
diagram *diagram_new(effect_table *effects, digit_list order, bool looks_past_guards,
                     bool (*may_go_on)(void *user), void *user);
void diagram_free(diagram *self);
void diagram_go_on(diagram *self);
/* The second takes back the room of all that was made since the first, if that is much. */
size_t diagram_mark(const diagram *self);
void diagram_forget(diagram *self, size_t mark);
/* The same for all but two sets, which get new numbers. Returns whether there was so much. */
bool diagram_keep_only(diagram *self, state_set *first, state_set *second);
size_t diagram_bytes(const diagram *self);
/* A measure of all the work so far, which is the same on every machine. */
uint64_t diagram_work(const diagram *self);

state_set set_of_state(diagram *self, const value_id *state);
/* All in which each variable is below its own one of `ends`. */
state_set set_below(diagram *self, const value_id *ends);
bool set_has(const diagram *self, state_set set, const value_id *state);
/* A number below `bound`, and a state of a set that is not empty, by a seed that they change. */
size_t roll(uint64_t *seed, size_t bound);
void set_pick(const diagram *self, state_set set, uint64_t *seed, value_id *state);
double set_size(const diagram *self, state_set set);

state_set set_union(diagram *self, state_set a, state_set b);
state_set set_common(diagram *self, state_set a, state_set b);
state_set set_without(diagram *self, state_set a, state_set b);

/* ---- Relations (relation.c, image.c) -------------------------------------------------------- */

/* One move's effects, each on another variable. */
typedef struct {
    const effect_id *items;
    size_t count;
} effect_list;

relation relation_of(diagram *self, const effect_list *moves, size_t count);
/* The moves of two relations. */
relation either(diagram *self, relation a, relation b);

/* The states of a set in which no move of the relation can be made, and those in which one can. */
state_set set_unmoved(diagram *self, state_set set, relation moves);
state_set set_moved(diagram *self, state_set set, relation moves);
/* Where one move leads, and where any number do, none included. */
state_set set_after(diagram *self, state_set set, relation moves);
state_set set_reached(diagram *self, state_set set, relation moves);
/* The states of `within` from which one move leads into `set`; and from which any number do, by way
 * of `within`, of which `set` is then a part. */
state_set set_before(diagram *self, state_set set, state_set within, relation moves);
state_set set_reaching(diagram *self, state_set set, state_set within, relation moves);

#endif
