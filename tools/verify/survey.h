/* Verifies many maps, each on a thread of its own. */
#ifndef TOOLS_VERIFY_SURVEY_H
#define TOOLS_VERIFY_SURVEY_H

#include "tools/load/folder_maps.h"
#include "tools/verify/verdict.h"

/* It owns its text. */
typedef struct {
    char *name, *script_file, *map_file, *rules_file; /* the last two may be NULL */
    verdict_kind kind, news;
    int known_findings;
    char *headline; /* NULL if it has errors, and so no verdict */
    diagnostic_list findings, errors, warnings;
    bool ran_out_of_memory;
} surveyed_map;

typedef LIST(surveyed_map) survey;

/* In the order of the maps. Each has the time of `limits`, and the rules in the file NAME.rules
 * beside its script. The threads share the memory, and a map that needs more is done again alone.
 * After Ctrl-C, those that were not begun are left out. `known` may be NULL. */
survey survey_maps(const folder_maps *all, const search_limits *limits, baseline *known,
                   int threads);
void survey_free(survey *done);

#endif
