/* Time, brought back for a few clocks. A zone bounds the frames that are left on each, and the
 * difference between each two. It is the value of one more variable. */
#ifndef TOOLS_SEARCH_ZONE_H
#define TOOLS_SEARCH_ZONE_H

#include "tools/search/model.h"

#define NO_EFFECT UINT32_MAX

/* Tracks no clock when it is zeroed. */
typedef struct {
    LIST(int) clocks;
    LIST(effect_id) effects; /* by transition, as far as they have been asked for */
} tracking;

bool is_tracked(const tracking *self, int clock);
/* Returns whether it is new. */
bool track_clock(tracking *self, int clock);
void tracking_free(tracking *self);

/* Numbers the zones afresh. No set or tracking with clocks can be used after that. */
void forget_zones(model *rules);
value_id zone_of_clocks(model *rules, const ets_clock_change *running, size_t count);
value_id zone_of_start(model *rules, const tracking *tracked, const round_start *start);
/* Whether every time that the second allows, the first does too. */
bool zone_includes(const model *rules, value_id wide, value_id narrow);
/* What a transition does to the zone, or NO_EFFECT. */
effect_id zone_effect(model *rules, tracking *tracked, transition_id id);
/* Works such an effect out. */
value_id step_zone(model *rules, const pooled_bytes *operand, value_id zone);

#endif
