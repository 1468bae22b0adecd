/* Makes up a small script from a seed, with a map and sometimes rules, and loads them. */
#ifndef TESTS_TOOLS_SEEDED_MAP_H
#define TESTS_TOOLS_SEEDED_MAP_H

#include "tools/rules/referee_input.h"

typedef struct {
    text_buffer script, entities, rules;
    loaded_map loaded;
    rulebook book;
    referee_input shared;
} seeded_map;

/* A number below `count`. */
uint32_t pick(uint64_t *seed, uint32_t count);

/* The round has ten frames a second, and a limit of `minutes`. It must not move once it is open. */
void seeded_map_open(seeded_map *self, uint64_t seed, const char *minutes);
/* The same map, with another script and no rules. */
void seeded_map_open_as(seeded_map *self, uint64_t seed, const char *minutes, const char *script);
void seeded_map_close(seeded_map *self);
/* Fails the test, and prints all that was made up. */
void fail_for(const seeded_map *self, uint64_t seed, const char *what, const char *detail);

/* The seeds that a test should try: 1 to `usual`, unless ETS_SEEDS or ETS_FIRST_SEED is set. */
uint64_t first_seed(void);
uint64_t last_seed(uint64_t usual);

#endif
