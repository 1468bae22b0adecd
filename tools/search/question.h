/* Can a round come to something? "Yes" is a plan that has been played and has shown it. "No" is a
 * space that lacks it. Between the two, each route that cannot be timed names clocks to track. */
#ifndef TOOLS_SEARCH_QUESTION_H
#define TOOLS_SEARCH_QUESTION_H

#include "tools/search/route.h"

typedef struct {
    /* It is called first for the space that is asked, and then for ones with clocks. */
    target (*aim)(void *user, space *in);
    bool (*shows)(void *user, trial *round, bool is_through);
    void *user;
    bool is_optional; /* so it is not worth much work */
    /* If not NULL, it plays each plan itself, in place of `shows`. */
    bool (*tries)(void *user, const round_plan *plan);
} question;

typedef enum { CANNOT_HAPPEN, IS_SHOWN, IS_OPEN } answer;

/* With IS_SHOWN, the search's own trial stands where `plan` has brought it. */
answer ask(space *in, const question *asked, round_plan *plan);

#endif
