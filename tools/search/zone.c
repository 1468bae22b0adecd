#include "tools/search/zone.h"

enum { MAX_TRACKED = 31, SIDE = MAX_TRACKED + 1 };
#define NO_BOUND (INT64_C(1) << 40)

/* Place 0 stands for no time at all, and place N + 1 for clock N of the list. */
typedef struct {
    bool is_frozen; /* the round has ended, so no more time passes */
    int count;
    int clocks[MAX_TRACKED];  /* in order */
    int64_t most[SIDE][SIDE]; /* that one has left, less what the other has */
} zone;

/* Then come the changes of the tracked clocks. */
typedef struct {
    int32_t fired; /* or ETS_NONE for a play or a look, which comes between frames */
    int32_t ends, numbering;
} zone_step;

bool is_tracked(const tracking *self, int clock) {
    return FIND(each, self->clocks, *each == clock);
}

bool track_clock(tracking *self, int clock) {
    if (clock == ETS_NONE || is_tracked(self, clock) || self->clocks.count == MAX_TRACKED) {
        return false;
    }
    LIST_ADD(self->clocks, clock);
    self->effects.count = 0;
    return true;
}

void tracking_free(tracking *self) {
    free(self->clocks.items);
    free(self->effects.items);
    *self = (tracking){0};
}

/* ---- As a value ----------------------------------------------------------------------------- */

static value_id pack(model *rules, const zone *self) {
    int32_t words[2 + MAX_TRACKED + SIDE * SIDE];
    int32_t *end = words;
    *end++ = self->is_frozen;
    *end++ = self->count;
    for (int i = 0; i < self->count; i++) {
        *end++ = self->clocks[i];
    }
    for (int i = 0; i <= self->count; i++) {
        for (int j = 0; j <= self->count; j++) {
            *end++ = self->most[i][j] >= ETS_NEVER ? ETS_NEVER : (int32_t)self->most[i][j];
        }
    }
    return model_add_value(rules, rules->zone, words, (size_t)(end - words) * sizeof *end,
                           NO_VALUE);
}

static void unpack(const int32_t *words, zone *self) {
    self->is_frozen = *words++;
    self->count = *words++;
    for (int i = 0; i < self->count; i++) {
        self->clocks[i] = *words++;
    }
    for (int i = 0; i <= self->count; i++) {
        for (int j = 0; j <= self->count; j++, words++) {
            self->most[i][j] = *words == ETS_NEVER ? NO_BOUND : *words;
        }
    }
}

bool zone_includes(const model *rules, value_id wide, value_id narrow) {
    const int32_t *a = value_of(rules, rules->zone, wide);
    const int32_t *b = value_of(rules, rules->zone, narrow);
    int bounds_from = 2 + a[1];
    for (int i = 0; i < bounds_from + (a[1] + 1) * (a[1] + 1); i++) {
        if (i < bounds_from ? a[i] != b[i] : a[i] < b[i]) {
            return false;
        }
    }
    return true;
}

/* ---- Bounds --------------------------------------------------------------------------------- */

static int64_t sum(int64_t a, int64_t b) {
    return a >= NO_BOUND || b >= NO_BOUND ? NO_BOUND : a + b;
}

static int64_t least_of(int64_t a, int64_t b) {
    return a < b ? a : b;
}

/* Every bound is kept as tight as the others make it. Fails if none can hold any more. */
static bool tighten(zone *self, int from, int to, int64_t most) {
    if (sum(most, self->most[to][from]) < 0) {
        return false;
    }
    for (int i = 0; most < self->most[from][to] && i <= self->count; i++) {
        for (int j = 0; j <= self->count; j++) {
            bool is_itself = i == from && j == to; /* which is set last */
            int64_t by_way = sum(sum(self->most[i][from], most), self->most[to][j]);
            self->most[i][j] = is_itself ? self->most[i][j] : least_of(self->most[i][j], by_way);
        }
    }
    self->most[from][to] = least_of(self->most[from][to], most);
    return true;
}

static int place_of(const zone *self, int clock) {
    const int *found = FIND_AMONG(each, self->clocks, (size_t)self->count, *each == clock);
    return found ? (int)(found - self->clocks) + 1 : 0;
}

static void swap_with_next(zone *self, int place) {
    int clock = self->clocks[place - 1];
    self->clocks[place - 1] = self->clocks[place];
    self->clocks[place] = clock;
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i <= self->count; i++) {
            int64_t *a = pass ? &self->most[i][place] : &self->most[place][i];
            int64_t *b = pass ? &self->most[i][place + 1] : &self->most[place + 1][i];
            int64_t bound = *a;
            *a = *b;
            *b = bound;
        }
    }
}

static void stop_clock(zone *self, int clock) {
    int place = place_of(self, clock);
    for (int at = place; place && at < self->count; at++) {
        swap_with_next(self, at);
    }
    self->count -= place > 0;
}

static void start_clock(zone *self, int clock, int64_t least, int64_t most) {
    stop_clock(self, clock);
    int place = ++self->count;
    self->clocks[place - 1] = clock;
    for (int other = 0; other < place; other++) {
        self->most[place][other] = sum(most >= ETS_NEVER ? NO_BOUND : most, self->most[0][other]);
        self->most[other][place] = sum(self->most[other][0], -least);
    }
    self->most[place][place] = 0;
    while (--place > 0 && self->clocks[place - 1] > clock) {
        swap_with_next(self, place);
    }
}

/* A deadline that is moved into the past comes in the next frame. */
static void shift_clock(zone *self, int place, int64_t frames) {
    bool may_be_past = frames - self->most[0][place] < 1;
    for (int other = 0; other <= self->count; other++) {
        if (other != place) {
            int64_t shifted = sum(self->most[place][other], frames);
            int64_t at_once = may_be_past ? 1 + self->most[0][other] : shifted;
            self->most[place][other] = shifted > at_once ? shifted : at_once;
            self->most[other][place] =
                least_of(sum(self->most[other][place], -frames), self->most[other][0]);
        }
    }
}

static bool change_clock(zone *self, const ets_clock_change *change, bool is_between_frames) {
    int place = place_of(self, change->clock);
    if (change->kind == ETS_CLOCK_STARTS) {
        start_clock(self, change->clock, is_between_frames && change->least < 1 ? 1 : change->least,
                    change->most);
    } else if (change->kind == ETS_CLOCK_STOPS) {
        stop_clock(self, change->clock);
    } else if (change->kind == ETS_CLOCK_HURRIES && place) {
        start_clock(self, change->clock, 0, self->most[place][0]);
    } else if (change->kind == ETS_CLOCK_SHIFTS && place) {
        shift_clock(self, place, change->least);
    } else if (change->kind == ETS_CLOCK_IS_BELOW && place) {
        return tighten(self, place, 0, change->most);
    }
    return true;
}

/* Until the first clock runs out. */
static void let_time_pass(zone *self) {
    for (int i = 1; i <= self->count && !self->is_frozen; i++) {
        self->most[0][i] = 0;
        for (int j = 1; j <= self->count; j++) {
            self->most[0][i] = least_of(self->most[0][i], self->most[j][i]);
        }
    }
}

/* Otherwise a loop beside a long wait makes a zone of each of its turns. */
static void blur_long_times(zone *self, int32_t horizon) {
    bool has_changed = false;
    for (int i = 0; i <= self->count; i++) {
        for (int j = 0; j <= self->count; j++) {
            int64_t bound = self->most[i][j];
            self->most[i][j] = bound > horizon ? NO_BOUND : bound < -horizon ? -horizon : bound;
            has_changed |= self->most[i][j] != bound;
        }
    }
    for (int by = 0; has_changed && by <= self->count; by++) {
        for (int i = 0; i <= self->count; i++) {
            for (int j = 0; j <= self->count; j++) {
                self->most[i][j] =
                    least_of(self->most[i][j], sum(self->most[i][by], self->most[by][j]));
            }
        }
    }
}

/* ---- Steps ---------------------------------------------------------------------------------- */

value_id zone_of_clocks(model *rules, const ets_clock_change *running, size_t count) {
    zone made = {0};
    for (size_t i = 0; i < count; i++) {
        change_clock(&made, &running[i], true);
    }
    let_time_pass(&made);
    blur_long_times(&made, rules->horizon);
    return pack(rules, &made);
}

void forget_zones(model *rules) {
    byte_pool_free(&rules->variables.items[rules->zone].values);
    FOR_EACH (known, rules->effects.known) {
        if (known->does.kind == BY_ZONE_STEP) {
            rules->effects.operands.bytes -= known->results.count * sizeof(value_id);
            free(known->results.items);
            *known = (known_effect){known->does};
        }
    }
    rules->zone_numbering++;
    rules->has_too_many_zones = false;
    zone_of_clocks(rules, NULL, 0);
}

value_id zone_of_start(model *rules, const tracking *tracked, const round_start *start) {
    SCOPED LIST(ets_clock_change) running = {0};
    FOR_EACH (left, start->clocks) {
        if (is_tracked(tracked, left->clock)) {
            LIST_ADD(running, *left);
        }
    }
    return zone_of_clocks(rules, running.items, running.count);
}

value_id step_zone(model *rules, const pooled_bytes *operand, value_id zone_id) {
    const zone_step *step = operand->bytes;
    const ets_clock_change *changes = (const ets_clock_change *)(step + 1);
    zone now = {0};
    unpack(value_of(rules, rules->zone, zone_id), &now);
    bool fits = true;
    for (int place = 1; fits && place <= now.count; place++) {
        int clock = now.clocks[place - 1];
        if (clock == step->fired) {
            fits = tighten(&now, place, 0, 0);
        } else if (step->fired == ETS_NONE || is_timed_before(rules, clock, step->fired)) {
            fits = tighten(&now, 0, place, -1) || (now.is_frozen && clock >= rules->limit);
        }
    }
    stop_clock(&now, step->fired);
    for (size_t i = 0; fits && i < (operand->size - sizeof *step) / sizeof *changes; i++) {
        fits = change_clock(&now, &changes[i], step->fired == ETS_NONE);
    }
    now.is_frozen |= step->ends;
    if (!fits) {
        return NO_VALUE;
    }
    let_time_pass(&now);
    blur_long_times(&now, rules->horizon);
    return pack(rules, &now);
}

static effect_id find_zone_effect(model *rules, const tracking *tracked, const transition *step) {
    struct {
        zone_step head;
        ets_clock_change changes[2 * MAX_TRACKED + 2];
    } made = {{step->clock, step->ends && step->goes_on, rules->zone_numbering}};
    size_t count = 0;
    FOR_EACH (change, step->changes) {
        if (is_tracked(tracked, change->clock)) {
            made.changes[count++] = *change;
        }
    }
    bool is_unseen = step->kind == MOVE_LOOSEN ||
                     (step->clock != ETS_NONE && !is_tracked(tracked, step->clock) && count == 0 &&
                      !made.head.ends);
    if (is_unseen || tracked->clocks.count == 0) {
        return NO_EFFECT;
    }
    uint32_t operand = byte_pool_add(&rules->effects.operands, &made,
                                     sizeof made.head + count * sizeof *made.changes);
    return effect_of(&rules->effects,
                     (effect){(uint32_t)rules->zone, operand, BY_ZONE_STEP, NO_VALUE});
}

effect_id zone_effect(model *rules, tracking *tracked, transition_id id) {
    while (tracked->effects.count <= id) {
        effect_id found =
            find_zone_effect(rules, tracked, &rules->transitions.items[tracked->effects.count]);
        LIST_ADD(tracked->effects, found);
    }
    return tracked->effects.items[id];
}
