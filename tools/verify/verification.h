/* Asks a search about each thing that can be wrong with a round. */
#ifndef TOOLS_VERIFY_VERIFICATION_H
#define TOOLS_VERIFY_VERIFICATION_H

#include "tools/load/baseline.h"
#include "tools/rules/finding.h"
#include "tools/search/space.h"

typedef struct {
    double seconds;
    size_t bytes;
    double spent;        /* of the seconds, in getting ready */
    bool is_one_of_many; /* so it leaves reports of progress to its caller */
} search_limits;

typedef struct {
    round_ending ending;
    round_plan plan; /* with the fewest plays that were found */
} way_to_end;

typedef struct {
    finding_list findings;
    violation_list doubts; /* faults that could be neither shown nor ruled out */
    LIST(way_to_end) ways;
    LIST(round_ending) open_ways; /* by script, and neither shown nor ruled out */
    bool cannot_win[2];           /* by team: it is known */
    bool *reached;                /* by handler */

    search_stop stop;
    char *gap; /* what could not be tried, or NULL */
    bool sought_dead_ends;
    int known_findings; /* that a baseline has taken out of `findings` */
    bool is_known_to_be_incomplete;

    double states;
    uint64_t moves; /* that were made in the VM */
    size_t bytes;   /* at the peak */
    double seconds;
} search_result;

static inline bool is_complete(const search_result *result) {
    return result->stop == GOES_ON && !result->gap && result->doubts.count == 0;
}

void verify_round(const referee_input *shared, const search_limits *limits, search_result *result);
void search_result_free(search_result *result);

/* reach.c: tries every play, whether it matters or not, to see which further handlers it reaches.
 */
void reach_more_handlers(const referee_input *shared, const search_limits *limits,
                         search_result *result);

/* evidence.c: adds a case that passes for each way to end the round. */
void add_ways_as_cases(const referee_input *shared, const search_result *result, text_buffer *log);

#endif
