/* Makes up small scripts, maps and rounds from a seed, for the property tests. The map has one or
 * two entities of each class that does anything, in any order and with varied keys. */
#ifndef TESTS_LIBRARY_RANDOM_ROUND_H
#define TESTS_LIBRARY_RANDOM_ROUND_H

#include <etscript_analysis.h>

enum { MAX_MADE_ENTITIES = 100, MAX_MADE_PAIRS = 12, MAX_LISTED_PLAYS = 256 };

typedef struct {
    uint64_t state;
} dice;

/* A number below `bound`. */
int roll(dice *with, int bound);

typedef struct {
    dice luck;
    ets_dialect dialect;
    char text[40000];
    size_t length;
    char map_text[6000]; /* the keys and values, each ended by a NUL */
    size_t map_length;
    ets_pair pairs[MAX_MADE_ENTITIES][MAX_MADE_PAIRS];
    ets_map_entity entities[MAX_MADE_ENTITIES];
    ets_map map;
    ets_pair cvars[3];
    ets_script *script;
    ets_guess *guesses;
    ets_vm_config config; /* one seed in four has no map, and so plays on guessed classes */
} random_round;

random_round *round_new(uint64_t seed);
void round_free(random_round *round);

/* A play that may or may not be possible. */
ets_play any_play(dice *with, const ets_vm *vm);

/* Mostly one of the plays that are possible. */
ets_play likely_play(dice *with, const ets_vm *vm);

/* How long to let pass before the next move: mostly little, but enough for fuses and decay. */
int32_t any_pause(dice *with);

/* Makes a possible play, tries any play, sends a raw event, or pauses or unpauses. Returns whether
 * a play was made. */
bool make_any_move(dice *with, const random_round *round, ets_vm *vm);

/* How many rounds a test should try: `usual`, unless ETS_SEEDS is set. */
int seed_count(int usual);

#endif
