/* Turns a logged round into an event log. A log does not state its frame rate, its random draws or
 * the admin's time limit, so the round is deduced under several assumptions, and the best is kept.
 */
#ifndef TOOLS_IMPORT_IMPORT_H
#define TOOLS_IMPORT_IMPORT_H

#include "tools/import/rebuilt_round.h"

typedef struct {
    int fps;                /* or 0 to leave it as it is set */
    int32_t tolerance;      /* how far times may be off */
    const char *limit_cvar; /* or NULL */
    float limit;
} assumptions;

/* Where the replay and the log first disagree. */
typedef struct {
    int32_t ms;           /* ETS_NEVER if they do not */
    size_t mark;          /* the first that the replay lacks, or SIZE_MAX */
    int count;            /* of all such marks, and of those that the log lacks */
    bool is_about_winner; /* all marks agree, but the log names another winner */
} disagreement;

/* It must stay where it is. */
typedef struct {
    matcher marks;
    rebuilt_round rebuilt; /* at the end of the log */
    assumptions assumed;
    draw_list draws;
    disagreement result;
    bool outlasts_limit; /* the log goes on after the time limit that was given */
    bool was_cut_short;  /* the search ran out of time, so more might have been worked out */

    const ets_vm_config *given;
    loaded_map variant;        /* the loaded map, with the assumptions */
    round_setup assumed_setup; /* the assumptions as variables */
    cvar_pairs cvars;
    diagnostic_list *errors;
} imported_round;

/* It borrows `round`, and `loaded`, whose script loads. With `solves_draws` each random draw is 0
 * unless the log shows otherwise. Free it either way. */
bool import_round(imported_round *self, const logged_round *round, const loaded_map *loaded,
                  bool solves_draws, diagnostic_list *errors);
void imported_round_free(imported_round *self);

/* Adds the steps, with comments on all that is open or unexplained. */
void write_steps(text_buffer *out, const imported_round *self);

#define PAUSE_IS_LIKELY \
    "a pause is the likely cause, and a game log does not show it; use the console log"

/* Whether a game log has one of the game's own clocks run out at the wrong time. */
bool gives_pause_away(const imported_round *self);

/* Adds a sentence on the first disagreement, and returns the log's line for it. */
int describe_disagreement(text_buffer *out, const imported_round *self, const loaded_map *loaded);

/* Even a replay that agrees may say nothing of who won. If so, this adds why and returns true. */
bool describe_lack_of_result(text_buffer *out, const imported_round *self);

#endif
