/* What a search has come to, in words. */
#ifndef TOOLS_VERIFY_VERDICT_H
#define TOOLS_VERIFY_VERDICT_H

#include "tools/verify/verification.h"

typedef struct {
    const referee_input *shared;
    const search_limits *limits;
    const search_result *result;
} verdict;

typedef enum { VERDICT_VERIFIED, VERDICT_VIOLATED, VERDICT_INCOMPLETE } verdict_kind;

#define HEADLINE_OF_NO_LOAD "Violated: the map does not load."

verdict_kind kind_of_verdict(const verdict *self);
/* As that, but VERDICT_VERIFIED if a baseline knows all that keeps it from being so. */
verdict_kind news_in_verdict(const verdict *self);
/* What tells a fault from others at its line, for a baseline. */
const char *subject_of_fault(const referee_input *shared, const violation *fault);
/* Takes out the findings that it knows. `known` may be NULL. */
void apply_baseline(baseline *known, const referee_input *shared, search_result *result);
const char *verdict_word(verdict_kind kind);

/* Each is new text, with a paragraph on each line. */
char *verdict_headline(const verdict *self);
char *verdict_winners(const verdict *self);
char *verdict_model(const verdict *self);

/* In a few words, such as "allies destroy gate, allies enter truck_trigger (12 times)". */
char *describe_plays(const referee_input *shared, const round_plan *plan);

#endif
