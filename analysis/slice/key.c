/* A state's key: what the slice has of it, with times counted from now. */
#include "analysis/slice/slice.h"
#include "vm/life/brush_hits.h"
#include "vm/life/dynamite.h"
#include "vm/motion.h"
#include "vm/schedule.h"
#include "vm/travel.h"
#include "vm/waits.h"

enum { WORDS_FOR_THE_ROUND = 32, WORDS_FOR_AN_ENTITY = 49, FAR = ETS_FAR_MS + 1 };

typedef struct {
    const ets_slice *slice;
    const ets_vm *vm;
    int32_t *end;
    int32_t now, next, far;
} writer;

static void put(writer *self, int32_t word) {
    *self->end++ = word;
}

static int32_t time_left(const writer *self, int32_t time) {
    return time <= self->now ? 0 : time - self->now < FAR ? time - self->now : FAR;
}

/* A time at which something will happen by itself. Times within one frame are alike. */
static void put_deadline(writer *self, int32_t time) {
    int32_t frame = ets_frame_at_or_after(self->vm, time > self->now ? time : self->now + 1);
    int32_t left = time_left(self, frame);
    int32_t *first = left == FAR ? &self->far : &self->next;
    *first = frame < *first ? frame : *first;
    put(self, frame == ETS_NEVER ? FAR + 1 : left);
}

static void put_cell(writer *self, const ets_cell_use *use, int32_t value) {
    if (use->compared) {
        bool is_past = !use->may_fall && !use->tested_bits && value > use->highest;
        put(self, is_past ? use->highest + 1 : value);
    } else if (use->tested_bits) {
        uint32_t bits = use->tested_bits;
        for (int shift = 1; use->is_added_to && shift < 32; shift *= 2) {
            bits |= bits >> shift; /* the lower ones carry into it */
        }
        put(self, (int32_t)((uint32_t)value & bits));
    }
}

static void put_wait(writer *self, const ets_actor *actor) {
    bool matters = actor->address != ETS_NONE && self->slice->lines[actor->address].has_kept_rest;
    put(self, matters ? actor->address : ETS_NONE);
    if (!matters) {
        return;
    }
    put_deadline(self, ets_has(actor, ETS_FOLLOWER) ? ETS_NEVER : ets_ready_time(self->vm, actor));
    const ets_instruction *at = &self->slice->script->code[actor->address];
    if (at->op == ETS_OP_WAIT_RANDOM) {
        put(self, time_left(self, ets_later(actor->started, at->operands[1].integer + (int64_t)1)));
    }
}

static void put_motion(writer *self, const ets_actor *actor, bool with_position) {
    const ets_motion *motion = &actor->motion;
    put(self, motion->in_background | motion->course << 1);
    if (motion->in_background) {
        put_deadline(self, ets_move_end(actor));
    }
    if (with_position && ets_has_map(self->vm)) {
        float position[3];
        ets_position_of(self->vm, actor, position);
        for (int axis = 0; axis < 3;
             axis++) { /* rounded, as errors pile up on the way to and fro */
            put(self, ets_truncate(position[axis] + (position[axis] < 0 ? -0.5F : 0.5F)));
        }
    }
}

static void put_timer(writer *self, const ets_actor *actor, const ets_entity_facts *facts) {
    bool is_idle_area = ets_role_of(actor) == ETS_ROLE_AREA && !facts->passes_on;
    bool matters =
        actor->job == ETS_JOB_FREE || (actor->job && facts->life_matters && !is_idle_area);
    bool runs = ets_timer_runs(actor) && !ets_has(actor, ETS_FOLLOWER);
    put(self, matters ? actor->job | runs << 8 : 0);
    if (matters && runs) {
        put_deadline(self, actor->timer_at);
    } else if (matters) {
        put(self, time_left(self, actor->timer_at));
    }
}

static void put_travel(writer *self, const ets_actor *actor) {
    int32_t arrival = ets_arrival_time(actor);
    if (arrival > self->now && arrival != ETS_NEVER && actor->state == ETS_STATE_DEFAULT) {
        put_deadline(self, arrival);
    } else if (arrival != ETS_NEVER) {
        put(self, time_left(self, arrival));
        put_deadline(self, ets_team_arrival_time(self->vm, actor));
    }
}

/* A tough static has thousands of points, which differ only in the `pain` handlers below them. */
static int32_t health_that_counts(const writer *self, const ets_actor *actor) {
    const ets_script *script = self->slice->script;
    if (!ets_is_tough_static(actor) || actor->health <= 1) {
        return actor->health;
    }
    int32_t next_threshold = 2;
    const ets_block *block = actor->block == ETS_NONE ? NULL : &script->tree.blocks[actor->block];
    for (int i = 0; block && i < block->handler_count; i++) {
        int32_t threshold = script->entry_points[block->first_handler + i].threshold;
        next_threshold =
            threshold <= actor->health ? ets_max(next_threshold, threshold) : next_threshold;
    }
    return next_threshold;
}

/* When it may next be used. */
static int32_t ready_time(const ets_actor *actor) {
    if (ets_reports_hits(actor)) {
        return ets_surely_reports_from(actor);
    }
    return actor->ready_at > 0 ? ets_later(actor->ready_at, ets_role_of(actor) == ETS_ROLE_SWITCH)
                               : 0;
}

static void put_life(writer *self, const ets_actor *actor, const ets_entity_facts *facts) {
    ets_role role = ets_role_of(actor);
    bool counts_health = facts->verbs & ETS_VERB(DAMAGE);
    uint32_t ignored = ETS_MOVE_IS_NEW | ETS_SIDE_IS_GUESS |
                       (role == ETS_ROLE_CONSTRUCTIBLE && !counts_health ? ETS_DESTROYED : 0);
    int stage = role == ETS_ROLE_OBJECT ? actor->stage > 0 : actor->stage;
    put(self, (int32_t)(actor->bits & ~ignored));
    put(self, actor->state | stage << 2 | actor->weapon_class << 10 | (actor->team + 1) << 18 |
                  ets_min(actor->activator, ETS_FIRST_ENTITY_USER) << 20);
    put(self, counts_health ? health_that_counts(self, actor)
                            : role == ETS_ROLE_MOVER && actor->health > 0);
    put(self, actor->spawnflags);
    put(self, actor->count);
    put(self, actor->work_ms);
    put_travel(self, actor);
    if (ready_time(actor) > self->now) {
        put_deadline(self, ready_time(actor));
    } else {
        put(self, 0);
    }
}

static void put_entity(writer *self, int entity) {
    const ets_actor *actor = &self->vm->actors[entity];
    const ets_entity_facts *facts = &self->slice->entities[entity];
    put(self, (int32_t)(actor->bits & (ETS_LIVE | ETS_UNUSABLE)));
    if (!ets_has(actor, ETS_LIVE)) {
        put(self, facts->life_matters && ets_has(actor, ETS_DESTROYED));
        return;
    }
    if (actor->block != ETS_NONE) {
        const ets_block_facts *block = &self->slice->blocks[actor->block];
        for (int index = 0; index < ETS_ACCUM_COUNT; index++) {
            put_cell(self, &block->accums[index], actor->accums[index]);
        }
        put_wait(self, actor);
        if (block->moves_matter) {
            put_motion(self, actor, block->position_matters);
        }
    }
    put_timer(self, actor, facts);
    if (facts->life_matters) {
        put_life(self, actor, facts);
    } else if (facts->may_vanish) {
        put(self, actor->state);
    }
    if (self->slice->keeps_everything) {
        put(self, actor->scriptname);
        put(self, actor->targetname);
        put(self, actor->target);
        put(self, actor->last_set);
    }
}

static void put_loose_things(writer *self) {
    const ets_slice *slice = self->slice;
    const ets_state *state = self->vm->state;
    bool spent_charges_count = slice->sudden_death || slice->counts_dynamite;
    for (const ets_item *item = state->items; item < state->items + state->item_count; item++) {
        if (ets_slice_verbs(slice, item->subject - 1) &&
            (item->kind == ETS_DROPPED_OBJECT || item->kind == ETS_ARMED || spent_charges_count)) {
            put(self, item->subject << 8 | item->kind << 2 | item->team);
            put_deadline(self, item->due);
            int32_t defusable_at = ets_defusable_from(item);
            if (item->kind == ETS_ARMED && defusable_at > self->now) {
                put_deadline(self, defusable_at);
            }
        }
    }
    put(self, ETS_NONE);
    /* The order in which different things were taken up makes no difference. */
    uint32_t holders = 0;
    for (int i = 0; i < state->holder_count; i++) {
        const ets_holder *holder = &state->holders[i];
        uint32_t mixed =
            ((uint32_t)holder->subject * 2 + (uint32_t)holder->team) * UINT32_C(0x9E3779B1);
        holders += ets_slice_verbs(slice, holder->subject - 1)
                       ? (mixed ^ mixed >> 15) * UINT32_C(0x85EBCA6B)
                       : 0;
    }
    put(self, (int32_t)holders);
}

static void put_round(writer *self) {
    const ets_slice *slice = self->slice;
    const ets_state *state = self->vm->state;
    bool guns_locked[2] = {slice->has_guns && state->guns_locked[0],
                           slice->has_guns && state->guns_locked[1]};
    put(self, state->phase | (state->winner + 1) << 4 | state->sudden_death << 6 |
                  (state->now >= state->time_is_up_at) << 7 | (state->timelimit == 0) << 8 |
                  guns_locked[0] << 9 | guns_locked[1] << 10);
    for (int index = 0; index < ETS_ACCUM_COUNT; index++) {
        put_cell(self, &slice->globals[index], state->globals[index]);
    }
    for (int index = 0; index < slice->script->cvar_count; index++) {
        put_cell(self, &slice->cvars[index], self->vm->cvars[index]);
    }
    for (int team = ETS_AXIS; slice->keeps_settings && team <= ETS_ALLIES; team++) {
        int32_t objectives = 0;
        for (int i = 0; i < ETS_OBJECTIVE_COUNT; i++) {
            objectives = objectives * 4 + state->objectives[team][i];
        }
        put(self, objectives);
        put(self, state->autospawn[team]);
        put(self, self->vm->cvars[ets_respawn_cvar(team)]);
        put(self, ets_truncate(state->timelimit * 60));
    }
}

size_t ets_slice_key_size(const ets_slice *slice) {
    return WORDS_FOR_THE_ROUND + (size_t)slice->script->cvar_count + 3 * (size_t)ETS_MAX_ITEMS +
           WORDS_FOR_AN_ENTITY * (size_t)slice->keyed_count;
}

ets_outlook ets_slice_key(const ets_slice *slice, const ets_vm *vm, int32_t *key) {
    writer self = {slice, vm, key, vm->state->now, ETS_NEVER, ETS_NEVER};
    put_round(&self);
    for (int i = 0; i < slice->keyed_count; i++) {
        put_entity(&self, slice->keyed[i]);
    }
    put_loose_things(&self);
    return (ets_outlook){(size_t)(self.end - key), self.next, self.far};
}
