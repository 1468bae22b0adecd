/* Hits on doors, buttons and statics. One that has a script takes damage, and outlives its health.
 * Any other takes none, and is set going instead. */
#ifndef VM_LIFE_BRUSH_HITS_H
#define VM_LIFE_BRUSH_HITS_H

#include "vm/life/damage.h"

enum { ETS_STATIC_REPORTS_HITS = 2, ETS_STATIC_ONLY_FLINCHES = 4 };

extern const ets_play_rule ets_hitting_a_brush;
#define ETS_BRUSH_HITS [ETS_DESTROY] = &ets_hitting_a_brush, [ETS_DAMAGE] = &ets_hitting_a_brush

static inline bool ets_is_tough_static(const ets_actor *actor) {
    return ets_role_of(actor) == ETS_ROLE_STATIC &&
           (actor->spawnflags & (ETS_STATIC_REPORTS_HITS | ETS_STATIC_ONLY_FLINCHES));
}

/* Whether a hit that it survives may use its targets. */
static inline bool ets_reports_hits(const ets_actor *actor) {
    return ets_is_tough_static(actor) && !(actor->spawnflags & ETS_STATIC_ONLY_FLINCHES);
}

/* It does so at most once in its `delay` and a random 0.5 to 1.5 seconds. */
enum { ETS_REPORT_SPREAD_MS = 1000 };
int32_t ets_surely_reports_from(const ets_actor *actor);

/* A play that only pushes. */
void ets_push_as_player(ets_vm *vm, ets_actor *actor, const ets_play *play);

#endif
