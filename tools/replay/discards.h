/* The game drops a waiting handler without a word when another of its entity starts to wait. That
 * is behind its worst bugs, but it is also how every looping sound is stopped. */
#ifndef TOOLS_REPLAY_DISCARDS_H
#define TOOLS_REPLAY_DISCARDS_H

#include "etscript_analysis.h"
#include "tools/base/text.h"

typedef enum {
    DISCARD_HARMLESS, /* a loop of sounds and looks, or a handler with nothing but calls left */
    DISCARD_NOTABLE,  /* worth telling once */
    DISCARD_GRAVE,    /* the lost lines may set the winner or end the round */
} discard_weight;

/* Whether the lines after a statement, or those that they trigger, have a wm_setwinner or a
 * wm_endround. A test may yet stand in the way. */
bool may_lead_to_ending(const ets_script *script, int statement);

/* Whether a statement's handler comes to start itself again. */
bool is_in_loop(const ets_script *script, int statement);

/* Both take an ETS_NOTICE_DISCARDED that has a statement. `ending` is the line that the handler
 * would have come to, or ETS_NONE. */
discard_weight weigh_discard(const ets_script *script, const ets_notice *notice);
void describe_discard(const ets_script *script, const ets_vm *vm, const ets_notice *notice,
                      int ending, text_buffer *text);

#endif
