/* An entity's life and its move as values: its record, less all that makes no difference. */
#include "analysis/model/model.h"
#include "vm/life/brush_hits.h"
#include "vm/life/dynamite.h"
#include "vm/life/items.h"
#include "vm/motion.h"
#include "vm/travel.h"

#include <math.h>
#include <string.h>

enum { MAX_DROPPED_COPIES = 8 };

/* These bits belong to the move. */
static const uint32_t bits_of_move = ETS_TURNS_EVENLY | ETS_MOVE_IS_NEW;

/* Charges or dropped copies, all alike. */
typedef struct {
    ets_item item;
    int16_t count;
    int16_t is_many; /* more than `count` */
} pile;

enum { WAITING, SPENT, PILE_COUNT };

typedef struct {
    ets_actor actor; /* `ready_at` is only whether it rests */
    pile piles[PILE_COUNT];
    uint8_t holders[2]; /* by team */
    uint16_t are_gunners;
} life;

_Static_assert(sizeof(life) <= ETS_MAX_VALUE_SIZE, "a life fits in a value");

size_t ets_life_size(void) {
    return sizeof(life);
}

bool ets_life_exists(const void *value) {
    return ets_has(&((const life *)value)->actor, ETS_LIVE);
}

static const ets_entity_facts *facts_of(const ets_model *model, const ets_actor *actor) {
    return &model->slice->entities[ets_number_of(actor)];
}

bool ets_timer_matters(const ets_model *model, const ets_actor *actor) {
    const ets_entity_facts *facts = facts_of(model, actor);
    bool is_idle_area = ets_role_of(actor) == ETS_ROLE_AREA && !facts->passes_on;
    return actor->job == ETS_JOB_FREE || actor->job == ETS_JOB_SET_UP ||
           (actor->job == ETS_JOB_THINK && facts->life_matters && !is_idle_area);
}

int32_t ets_rest_end(const ets_actor *actor) {
    if (!ets_has(actor, ETS_LIVE)) {
        return 0;
    }
    if (ets_reports_hits(actor)) {
        return ets_surely_reports_from(actor);
    }
    return actor->ready_at > 0 ? ets_later(actor->ready_at, ets_role_of(actor) == ETS_ROLE_SWITCH)
                               : 0;
}

/* Between two `pain` thresholds all health is alike, and the most stands for the rest. */
static int32_t health_that_counts(const ets_model *model, const ets_actor *actor) {
    const ets_entity_facts *facts = facts_of(model, actor);
    if (facts->health_is_read && !ets_is_tough_static(actor)) {
        return actor->health;
    }
    if (actor->health <= 0 || !(facts->verbs & ETS_VERB(DAMAGE))) {
        return ets_max(actor->health, 0);
    }
    const ets_script *script = model->slice->script;
    const ets_block *block = actor->block == ETS_NONE ? NULL : &script->tree.blocks[actor->block];
    int32_t most = ets_max(ets_max(actor->health, facts->original.health), actor->full_health);
    most = ets_role_of(actor) == ETS_ROLE_MOVER ? ets_max(most, actor->count) : most;
    for (int i = 0; block && i < block->handler_count; i++) {
        const ets_entry_point *entry = &script->entry_points[block->first_handler + i];
        if (entry->event == &ets_events[ETS_EVENT_PAIN] && entry->threshold > actor->health) {
            most = ets_min(most, entry->threshold - 1);
        }
    }
    return most;
}

static void boil_down_living(const ets_model *model, const ets_vm *vm, ets_actor *actor) {
    const ets_entity_facts *facts = facts_of(model, actor);
    const ets_actor *original = &facts->original;
    ets_role role = ets_role_of(actor);
    actor->ready_at = ets_rest_end(actor) > vm->state->now;
    actor->health = health_that_counts(model, actor);
    actor->bits = (actor->bits & ~ETS_SIDE_IS_GUESS) | (original->bits & ETS_SIDE_IS_GUESS);
    if (role == ETS_ROLE_CONSTRUCTIBLE && !(facts->verbs & ETS_VERB(DAMAGE)) &&
        actor->full_health <= ETS_BLAST_DAMAGE) {
        ets_mark(actor, ETS_DESTROYED, false); /* it only decides the health after a rebuilding */
        actor->health = 0;
    }
    ets_mark(actor, ETS_LINKED, ets_is_present(actor));
    actor->stage = role == ETS_ROLE_OBJECT ? actor->stage > 0 : actor->stage;
    if (!model->entities[ets_number_of(actor)].kills) {
        actor->destroyer = ETS_NO_TEAM;
    }
    if (!ets_has(actor, ETS_ARRIVES)) {
        actor->track = (ets_track){0};
        actor->stage = (ets_class_of(actor)->traits & ETS_IS_MOVER) && !facts->may_be_pushed
                           ? ETS_CLOSED
                           : actor->stage;
    }
}

/* Of an entity that matters only by being there. */
static ets_actor bare_life(const ets_model *model, const ets_actor *actor) {
    const ets_entity_facts *facts = facts_of(model, actor);
    ets_actor bare = facts->original;
    bare.bits = (bare.bits & ~ETS_UNUSABLE) | (actor->bits & ETS_UNUSABLE);
    bare.state = actor->state;
    bare.job = actor->job;
    bare.ready_at = 0;
    return bare;
}

static void read_piles(ets_model *model, const ets_vm *vm, life *value) {
    const ets_state *state = vm->state;
    bool spent_ones_count = model->slice->sudden_death || model->slice->counts_dynamite;
    for (const ets_item *item = state->items; item < state->items + state->item_count; item++) {
        bool is_spent = item->kind == ETS_DEFUSED || item->kind == ETS_EXPLODED;
        if (item->subject != value->actor.slot || (is_spent && !spent_ones_count)) {
            continue;
        }
        pile *heap = &value->piles[is_spent];
        ets_item plain = {
            0,          item->subject, item->trigger, is_spent ? ETS_EXPLODED : item->kind,
            item->team, item->counted};
        if (heap->count++ == 0) {
            heap->item = plain;
        } else if (heap->item.team != plain.team || heap->item.trigger != plain.trigger) {
            model->gap = "charges of both teams, or in two triggers, can lie on one objective";
        }
    }
    for (int i = 0; i < PILE_COUNT; i++) {
        pile *heap = &value->piles[i];
        bool are_copies = heap->item.kind == ETS_DROPPED_OBJECT;
        int most = are_copies ? MAX_DROPPED_COPIES : model->most_charges;
        bool had_many = vm == model->vm && model->had_many[2 * ets_number_of(&value->actor) + i];
        heap->is_many = (int16_t)(heap->count > most || (had_many && heap->count == most));
        heap->count = (int16_t)ets_min(heap->count, most);
    }
}

void ets_read_life(ets_model *model, const ets_vm *vm, int entity, void *value) {
    const ets_actor *actor = &vm->actors[entity];
    bool matters = facts_of(model, actor)->life_matters;
    life *read = value;
    memset(read, 0, sizeof *read);
    ets_actor *own = &read->actor;
    *own = matters || !ets_has(actor, ETS_LIVE) ? *actor : bare_life(model, actor);
    if (!ets_has(actor, ETS_LIVE)) { /* an icon may have taken its slot */
        own->bits &= ETS_GUESSED |
                     (matters && ets_role_of(actor) != ETS_ROLE_CONSTRUCTIBLE ? ETS_DESTROYED : 0);
        own->partner = 0;
        own->ready_at = 0;
    } else if (matters) {
        boil_down_living(model, vm, own);
    }
    own->job = ets_timer_matters(model, own) ? own->job : ETS_JOB_NONE;
    own->bits &= ~bits_of_move;
    memset(own->accums, 0, sizeof own->accums);
    own->address = own->started = own->retry_at = own->timer_at = 0;
    own->next_scripted = own->next_targeted = own->parent = 0;
    own->motion = (ets_motion){0};
    if (!matters) {
        return;
    }
    read_piles(model, vm, read);
    for (int i = 0; i < vm->state->holder_count; i++) {
        const ets_holder *holder = &vm->state->holders[i];
        if (holder->subject == actor->slot) {
            read->holders[holder->team]++;
            read->are_gunners = holder->is_gunner;
        }
    }
}

static void write_loose_things(ets_model *model, const life *value) {
    ets_vm *vm = model->vm;
    ets_state *state = vm->state;
    ets_ref slot = value->actor.slot;
    for (int i = state->item_count - 1; i >= 0; i--) {
        if (state->items[i].subject == slot) {
            ets_remove_item(vm, &state->items[i]);
        }
    }
    for (int i = state->holder_count - 1; i >= 0; i--) {
        if (state->holders[i].subject == slot) {
            ets_remove_holder(vm, &state->holders[i]);
        }
    }
    for (int kind = 0; kind < PILE_COUNT; kind++) {
        const pile *heap = &value->piles[kind];
        model->had_many[2 * (slot - 1) + kind] = heap->is_many;
        for (int i = 0; i < heap->count + heap->is_many; i++) {
            if (state->item_count >= ETS_MAX_ITEMS - 1) {
                model->gap = "there can be too many charges on the map at once";
                break;
            }
            ets_item *item = ets_add_item(vm, heap->item);
            item->due = ETS_PENDING + i;
            item->was_paused = true; /* so that it can be defused */
        }
    }
    for (int team = ETS_AXIS; team <= ETS_ALLIES; team++) {
        for (int i = 0;
             i < value->holders[team] && state->holder_count < 2 * ETS_MAX_HOLDERS_PER_TEAM - 1;
             i++) {
            ets_add_holder(vm, (ets_holder){slot, (int8_t)team, value->are_gunners});
        }
    }
}

void ets_write_life(ets_model *model, const void *value) {
    const life *written = value;
    ets_actor actor = written->actor;
    const ets_actor *present = &model->vm->actors[ets_number_of(&actor)];
    memcpy(actor.accums, present->accums, sizeof actor.accums);
    actor.address = present->address;
    actor.started = present->started;
    actor.motion = present->motion;
    actor.parent = present->parent;
    actor.bits |= present->bits & bits_of_move;
    actor.timer_at = actor.job ? ETS_PENDING : 0;
    actor.ready_at = actor.ready_at ? ETS_PENDING : 0;
    if (!ets_has(&actor, ETS_ARRIVES)) {
        actor.track =
            (ets_track){{NAN, NAN, NAN}, {NAN, NAN, NAN}, ETS_SHORT_MOVE_MS, ETS_SHORT_MOVE_MS};
    }
    ets_replace_actor(model->vm, &actor);
    write_loose_things(model, written);
}

bool ets_loosen_life(const void *value, int index, void *nearer) {
    life *fewer = nearer;
    *fewer = *(const life *)value;
    for (int kind = 0; kind < PILE_COUNT; kind++) {
        if (fewer->piles[kind].is_many && index-- == 0) {
            fewer->piles[kind].is_many = false;
            return true;
        }
    }
    return false;
}

/* ---- Moves ---------------------------------------------------------------------------------- */

typedef enum { NO_TURN, TURN_IS_OVER, TURN_IS_PENDING } turn_stage;

typedef struct {
    float end[3]; /* where it rests, or will */
    uint8_t course;
    uint8_t turn; /* a turn_stage */
    bool in_background, is_pending, is_long, turns_evenly;
    uint16_t unused;
} move;

size_t ets_move_size(void) {
    return sizeof(move);
}

void ets_lose_place(ets_actor *actor) {
    for (int axis = 0; axis < 3; axis++) {
        actor->motion.base[axis] = NAN;
    }
}

static bool snap_to_marker(const ets_vm *vm, ets_ref marker, float place[3], bool if_near) {
    ets_value origin = ets_value_of(ets_definition_at(vm, marker), ETS_KEY_ORIGIN);
    float way[3] = {origin.vector[0] - place[0], origin.vector[1] - place[1],
                    origin.vector[2] - place[2]};
    bool snaps = !if_near || ets_length_of(way) < ETS_NEAR_A_MARKER;
    if (snaps) {
        memcpy(place, origin.vector, sizeof origin.vector);
    }
    return snaps;
}

/* It is rounded, as errors pile up on the way to and fro. */
static void find_end(const ets_model *model, const ets_vm *vm, const ets_actor *actor,
                     float end[3]) {
    const ets_motion *motion = &actor->motion;
    ets_actor arrived = *actor;
    arrived.motion.start = vm->state->now - motion->ms;
    ets_position_of(vm, &arrived, end);
    ets_ref sought = vm == model->vm ? model->markers_sought[ets_number_of(actor)] : 0;
    if (motion->start == ETS_PENDING) {
        memcpy(end, motion->velocity, sizeof motion->velocity);
    } else if (motion->course == ETS_ENDLESS && ets_length_of(motion->velocity) != 0) {
        end[0] = NAN;
    } else if (sought && motion->course == ETS_LINEAR && isnan(end[0])) {
        snap_to_marker(vm, sought, end, false);
    }
    bool is_known = isfinite(end[0] + end[1] + end[2]);
    for (int name = 0; is_known && name < vm->symbols.count; name++) {
        if (vm->names[name].marker && snap_to_marker(vm, vm->names[name].marker, end, true)) {
            return;
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        end[axis] = is_known ? roundf(end[axis]) + 0.0F : NAN;
    }
}

bool ets_blur_move(void *value) {
    move *vague = value;
    bool has_place = !isnan(vague->end[0]);
    vague->end[0] = vague->end[1] = vague->end[2] = NAN;
    return has_place;
}

void ets_read_move(const ets_model *model, const ets_vm *vm, int entity, void *value) {
    const ets_actor *actor = &vm->actors[entity];
    const ets_motion *motion = &actor->motion;
    int32_t now = vm->state->now;
    bool is_linear = motion->course == ETS_LINEAR && ets_has(actor, ETS_ARRIVES);
    move read = {
        .end = {NAN, NAN, NAN},
        .course = is_linear                       ? ETS_LINEAR
                  : motion->course == ETS_AT_REST ? ETS_AT_REST
                                                  : ETS_ENDLESS,
        .turn = motion->turn_end > now ? TURN_IS_PENDING
                : motion->turn_end     ? TURN_IS_OVER
                                       : NO_TURN,
        .in_background = motion->in_background,
        .is_pending = ets_is_under_way(vm, actor),
        .turns_evenly = ets_has(actor, ETS_TURNS_EVENLY),
    };
    /* One that has been turned round is on its way, for a time that the model cannot tell. */
    read.is_pending |= is_linear;
    read.turn = read.turns_evenly && !is_linear ? TURN_IS_PENDING : read.turn;
    read.is_long = read.is_pending && motion->ms > ETS_FAR_MS && !is_linear;
    if (!model->entities[entity].may_be_pushed) { /* only a handler that awaits its turn can tell */
        read.course = read.is_pending ? ETS_ENDLESS : ETS_AT_REST;
        read.turn = NO_TURN;
    }
    if (model->entities[entity].has_place) {
        find_end(model, vm, actor, read.end);
    }
    memcpy(value, &read, sizeof read);
}

/* A move that is under way keeps its end in its velocity, which it has no other use for. */
void ets_write_move(ets_model *model, int entity, const void *value) {
    move written;
    memcpy(&written, value, sizeof written);
    ets_actor *actor = &model->vm->actors[entity];
    int32_t now = model->vm->state->now;
    int32_t turn_end = written.turn == TURN_IS_PENDING ? ETS_PENDING : written.turn ? now : 0;
    actor->motion = (ets_motion){
        .start = ETS_PENDING,
        .ms = written.is_long ? ETS_LONG_MOVE_MS : ETS_SHORT_MOVE_MS,
        .turn_end = model->entities[entity].may_be_pushed ? turn_end : actor->motion.turn_end,
        .course = written.course,
        .in_background = written.in_background,
    };
    memcpy(actor->motion.velocity, written.end, sizeof written.end);
    ets_lose_place(actor);
    ets_mark(actor, bits_of_move, false);
    ets_mark(actor, ETS_TURNS_EVENLY, written.turns_evenly);
    if (!written.is_pending) {
        ets_end_move(model, actor);
    }
}

void ets_end_move(const ets_model *model, ets_actor *actor) {
    ets_motion *motion = &actor->motion;
    memcpy(motion->base, motion->velocity, sizeof motion->base);
    memset(motion->velocity, 0, sizeof motion->velocity);
    motion->start = model->vm->state->now - motion->ms;
}
