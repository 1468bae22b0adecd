/* What each entity does in a round, for the report's timeline: the handlers that it starts, their
 * waits, and its accums. A loop is thinned out the longer it runs, so the page stays small. */
#ifndef TOOLS_OUTPUT_LANES_H
#define TOOLS_OUTPUT_LANES_H

#include "tools/load/loaded_map.h"
#include "tools/output/json.h"

#define LANE_NOTICES                                                             \
    (ETS_NOTICE_BIT(ETS_NOTICE_HANDLER) | ETS_NOTICE_BIT(ETS_NOTICE_ACTION) |    \
     ETS_NOTICE_BIT(ETS_NOTICE_ACCUM) | ETS_NOTICE_BIT(ETS_NOTICE_BLOCKED) |     \
     ETS_NOTICE_BIT(ETS_NOTICE_RESUMED) | ETS_NOTICE_BIT(ETS_NOTICE_DISCARDED) | \
     ETS_NOTICE_BIT(ETS_NOTICE_REMOVED))

typedef struct lane_set lane_set;

lane_set *lanes_new(const loaded_map *loaded);
void lanes_free(lane_set *self);

/* Give it every notice of the kinds above, in order. */
void lanes_note(lane_set *self, const ets_vm *vm, const ets_notice *notice);

/* The number of an entity's lane, which is made if need be; ETS_NONE for no entity. */
int lanes_find(lane_set *self, const ets_vm *vm, int entity);

/* The lines that led to the handler which is running, outermost first, as a list of statements. */
json_t *lanes_chain(const lane_set *self, int depth);

/* Puts `lanes` and `globals` into a round that is over at `ms`. */
void lanes_add_to(const lane_set *self, int32_t ms, json_t *round);

#endif
