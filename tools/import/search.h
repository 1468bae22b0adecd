/* Looks for what players did to cause a mark of the log that the replay has not made by itself.
 * Nothing here knows the language: each idea is tried on the VM and judged by the marks it makes.
 */
#ifndef TOOLS_IMPORT_SEARCH_H
#define TOOLS_IMPORT_SEARCH_H

#include "tools/import/rebuilt_round.h"

/* Past this much of the matcher's work, which takes seconds, only the plainest ideas are tried. */
#define MAX_WORK UINT64_C(40000000)

/* An event log of this many lines is well within what can be read again. */
enum { MAX_STEPS = 100000 };

typedef LIST(round_step) step_list;

typedef struct {
    rebuilt_round *rebuilt;
    size_t mark; /* the one to explain */
    step_list plays, events;
    import_point present;
    int failures; /* marks for which nothing was found */
} search;

/* The plays that are possible now. */
void list_plays(const rebuilt_round *rebuilt, step_list *plays);

/* Whether nothing more is tried at all. */
bool is_spent(const rebuilt_round *rebuilt);

bool is_explained(const search *self);
bool is_out_of_work(const search *self);

/* Each of these adds steps and returns true, or else changes nothing. They start from `present`. */

/* One of `moves`, made now. Unless `may_disagree`, it must do nothing that the log lacks. */
bool explain_by_move(search *self, const step_list *moves, bool may_disagree);

/* A play that leaves no trace in the log, once or a few times, and then another. */
bool explain_by_unseen_plays(search *self);

/* One of `moves` made earlier, whose handler waits; or an escort that ends now. */
bool explain_by_earlier_move(search *self, const step_list *moves);

/* A charge that a teammate defuses, or that the game removes, leaves no line. If the replay agrees
 * better without this blast, takes the charge away. */
bool undo_blast(rebuilt_round *rebuilt, doubtful_blast blast);

/* Takes the round to the end of the log, explaining each mark on the way. With `stops_early` it
 * gives up soon after the first disagreement. */
void deduce_round(rebuilt_round *rebuilt, bool stops_early);

/* Writes runs of touches as escorts, if the replay then agrees with the log just as well. */
void join_escorts(rebuilt_round *rebuilt);

#endif
