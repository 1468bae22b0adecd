/* The game drops a waiting handler without a word when another of its entity starts to wait. That
 * is behind its worst bugs, but it is also how every looping sound is stopped. */
#ifndef TOOLS_STORY_DISCARDS_H
#define TOOLS_STORY_DISCARDS_H

#include "tools/load/loaded_map.h"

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
