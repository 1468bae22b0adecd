/* Compares what two versions of a script do under the same plays. A difference counts only once a
 * round has shown it, and "the same" only once a search has ruled out all the rest. */
#ifndef TOOLS_DIFF_COMPARISON_H
#define TOOLS_DIFF_COMPARISON_H

#include "tools/diff/sight.h"
#include "tools/verify/verification.h"

typedef struct {
    int32_t ms;
    char *text;
} story_line;

/* A round that shows some differences. */
typedef struct {
    char *events;                    /* lines of an event log */
    char *expectations;              /* more lines, which hold for the new version */
    bool ends_in_refusal;            /* by the new version */
    int32_t ms;                      /* of the first difference */
    LIST(story_line) stories[SIDES]; /* from where they part */
} example_round;

typedef struct {
    sight_level level;
    char *message;
    int lines[SIDES]; /* or 0 */
    int32_t ms;
    bool quotes_line; /* those in plain words come first */
    int example;      /* or ETS_NONE, if it lies in the map's other files */
} difference;

/* Something that `check` or `verify` says of one version only. */
typedef struct {
    diagnostic_list only_in[SIDES];
} changed_findings;

typedef enum {
    ARE_THE_SAME,
    DIFFER_IN_PRESENTATION,
    DIFFER_IN_GAMEPLAY,
    ARE_UNDECIDED
} comparison_verdict;

typedef struct {
    LIST(difference) differences; /* gameplay first */
    LIST(example_round) examples;
    char *doubts[GAMEPLAY + 1]; /* by level: why there may be more, or NULL */
    changed_findings findings;
} comparison;

/* Each version's entities must be of the same classes: see share_guesses. Free it either way. */
bool compare_versions(comparison *self, const loaded_map *const loaded[SIDES],
                      const search_limits *limits, diagnostic_list *errors);
void comparison_free(comparison *self);

comparison_verdict verdict_of(const comparison *self);
const char *comparison_word(comparison_verdict result);
const char *level_word(sight_level level);

/* version_pair.c: loads two versions. Both get the same map if only one has any, and without one
 * the same guesses. Free them either way. */
typedef struct {
    const round_setup *setup;
    surroundings around;
} version_source;

bool load_versions(loaded_map loaded[SIDES], const version_source sources[SIDES],
                   diagnostic_list *errors);

/* findings.c: `verifies` says whether the search is worth making. */
void compare_findings(changed_findings *self, const loaded_map *const loaded[SIDES], bool verifies,
                      const search_limits *limits);

/* map_changes.c: adds how the entities and objective texts differ. Returns whether entities do. */
bool compare_maps(comparison *self, const loaded_map *const loaded[SIDES]);

#endif
