/* A round's story in a mapper's words: which notices are news, how to say them, and how it ended.
 */
#ifndef TOOLS_STORY_STORY_H
#define TOOLS_STORY_STORY_H

#include "tools/driver/lookahead.h"
#include "tools/driver/replay.h"

/* What is said again within this time is counted, and not told again. */
enum { MAX_GAP_IN_A_RUN_MS = 2000 };

/* What has been told so far, so that a loop which repeats it is no news. */
typedef struct {
    const loaded_map *loaded;
    bool everything; /* tell of each handler and action too, and leave nothing out */
    bool winner_told;
    double settings[ETS_SETTING_DEFENDER + 1]; /* NaN until told */
    char *autospawn[2];
    bool *discard_told, *harmless_calls; /* by statement */
    lookahead *ahead;                    /* made when it is first needed */

    /* After telling of a discard or of time being up: the line at which a handler was stopped, and
     * the ending that it was on its way to; or ETS_NONE. */
    int stopped_at, lost_ending;
} story;

story story_begin(const loaded_map *loaded, bool everything);
void story_end(story *self);

/* The kinds of notice that story_tell needs. */
uint32_t story_notices(const story *self);

/* Adds a sentence about a notice, if it is news. Give it every notice of those kinds, in order. */
bool story_tell(story *self, const ets_vm *vm, const ets_notice *notice, text_buffer *text);

/* Adds a line of the log, with the name that players know its entity by. */
void story_tell_step(const ets_vm *vm, const log_step *step, int entity, text_buffer *text);

/* Adds what is wrong with a line of the log. */
void story_tell_problem(const replay_problem *problem, text_buffer *text);

/* Adds who won, when, and which lines decided it; or why the round has no end. It is one or more
 * lines, the first of which stands alone. */
void story_tell_result(const ets_script *script, const replay_result *result, text_buffer *text);

/* The game drops a waiting handler without a word when another of its entity starts to wait. That
 * is behind its worst bugs, but it is also how every looping sound is stopped. */
typedef enum {
    DISCARD_HARMLESS, /* a loop of sounds and looks, or a handler with nothing but calls left */
    DISCARD_NOTABLE,  /* worth telling once */
    DISCARD_MAY_LOSE_ENDING, /* the lost lines may set the winner or end the round */
} discard_weight;

/* ets_flow_leads; but for a script that is too large for the graph, any line may lead to an ending.
 */
unsigned leads_of(const loaded_map *loaded, const ets_vm *vm, int statement);

/* Both take an ETS_NOTICE_DISCARDED that has a statement. `ending` is the line that the handler
 * would have come to, or ETS_NONE. */
discard_weight weigh_discard(const loaded_map *loaded, const ets_vm *vm, const ets_notice *notice);
void describe_discard(const ets_script *script, const ets_vm *vm, const ets_notice *notice,
                      int ending, text_buffer *text);

#endif
