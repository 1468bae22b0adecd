/* A round packed small, to wait in a queue. */
#ifndef TOOLS_VERIFY_PACKED_ROUND_H
#define TOOLS_VERIFY_PACKED_ROUND_H

#include "tools/verify/model.h"

/* Only the words in which a round differs from its model's base. Free it with free(). */
typedef struct {
    uint32_t size;  /* of all this, in bytes */
    uint32_t words; /* in the state */
    uint32_t data[];
} packed_round;

/* `room` comes from round_pack_room. */
packed_round *round_pack(const search_round *from, uint32_t *room);
/* Makes it the round of `into`, and saves that in `point`. */
void round_unpack(const packed_round *packed, search_round *into, checkpoint *point);

/* Scratch space that is large enough for round_pack. */
uint32_t *round_pack_room(const referee_input *shared);

#endif
