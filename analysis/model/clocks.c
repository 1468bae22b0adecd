/* Each thing that is pending in a round, as a clock. */
#include "analysis/model/model.h"
#include "vm/life/brush_hits.h"
#include "vm/life/dynamite.h"
#include "vm/life/items.h"
#include "vm/motion.h"
#include "vm/notices.h"
#include "vm/round.h"
#include "vm/schedule.h"
#include "vm/travel.h"
#include "vm/waits.h"

#include <math.h>

enum { GUN_TICK_MS = 50 };

static bool awaits_an_entity(const ets_instruction *at) {
    return at->op == ETS_OP_SET_AUTOSPAWN || at->op == ETS_OP_DELETE_OR_WAIT;
}

bool ets_waits_a_time(const ets_instruction *at) {
    return !ets_awaits_move(at) && !awaits_an_entity(at) && at->op != ETS_OP_TURN &&
           at->op != ETS_OP_WAIT_WHILE_EQUAL;
}

/* ---- When ----------------------------------------------------------------------------------- */

static bool has_lost_its_way(const ets_vm *vm, const ets_actor *actor) {
    const ets_motion *motion = &actor->motion;
    return isnan(motion->base[0]) && motion->course == ETS_LINEAR && ets_has_map(vm) &&
           motion->start == vm->state->now && !ets_has(actor, ETS_ARRIVES);
}

bool ets_is_under_way(const ets_vm *vm, const ets_actor *actor) {
    return (ets_move_end(actor) > vm->state->now || has_lost_its_way(vm, actor)) &&
           (actor->motion.course != ETS_AT_REST || actor->motion.start > 0);
}

static bool ends_with_its_turn(const ets_actor *actor) {
    return ets_has(actor, ETS_TURNS_EVENLY) && actor->motion.course != ETS_LINEAR;
}

static int32_t move_due(const ets_vm *vm, const ets_actor *actor) {
    int32_t now = vm->state->now;
    if (ends_with_its_turn(actor) ? actor->motion.turn_end > now : ets_is_under_way(vm, actor)) {
        return ends_with_its_turn(actor) ? actor->motion.turn_end
                                         : ets_max(ets_move_end(actor), now + 1);
    }
    bool arrives = ets_arrival_time(actor) <= now &&
                   ets_team_arrival_time(vm, ets_leader_of(vm, actor)) <= now;
    return arrives || (actor->motion.in_background && !ets_has(actor, ETS_FOLLOWER)) ? now
                                                                                     : ETS_NEVER;
}

/* A handler that awaits a move goes on by the move's clock. */
static int32_t wait_due(const ets_model *model, const ets_vm *vm, const ets_actor *actor) {
    if (actor->address == ETS_NONE || !model->slice->lines[actor->address].has_kept_rest ||
        ets_has(actor, ETS_FOLLOWER)) {
        return ETS_NEVER;
    }
    const ets_instruction *at = &vm->code[actor->address];
    if (ets_awaits_move(at) && ets_is_under_way(vm, actor)) {
        return ETS_NEVER;
    }
    return actor->started == ETS_PENDING ? ETS_PENDING : ets_ready_time(vm, actor);
}

static ets_item *first_item(const ets_vm *vm, const ets_actor *actor, bool is_spent) {
    ets_item *first = NULL;
    for (int i = 0; i < vm->state->item_count; i++) {
        ets_item *item = &vm->state->items[i];
        if (item->subject == actor->slot && (!first || (is_spent && item->due < first->due)) &&
            is_spent == (item->kind == ETS_DEFUSED || item->kind == ETS_EXPLODED)) {
            first = item;
        }
    }
    return first;
}

int32_t ets_model_due(const ets_model *model, const ets_vm *vm, int clock) {
    const ets_clock *which = &model->clocks.items[clock];
    if (which->kind == ETS_CLOCK_OF_LIMIT) {
        return ets_vm_round(vm).timelimit_ms;
    }
    const ets_actor *actor = &vm->actors[which->entity];
    switch (which->kind) {
    case ETS_CLOCK_OF_REST:
        return ets_rest_end(actor) > vm->state->now ? ets_rest_end(actor) : ETS_NEVER;
    case ETS_CLOCK_OF_MOVE:
        return move_due(vm, actor);
    case ETS_CLOCK_OF_WAIT:
        return wait_due(model, vm, actor);
    case ETS_CLOCK_OF_TIMER:
        return ets_timer_matters(model, actor) && ets_timer_runs(actor) &&
                       !ets_has(actor, ETS_FOLLOWER)
                   ? actor->timer_at
                   : ETS_NEVER;
    default: {
        const ets_item *item = first_item(vm, actor, which->kind == ETS_CLOCK_OF_SPENT_CHARGE);
        return item ? item->due : ETS_NEVER;
    }
    }
}

/* ---- How long ------------------------------------------------------------------------------- */

/* Times, of which the last may be ETS_NEVER. */
typedef struct {
    int32_t first, last;
    bool is_drawn;
} span;

static bool is_stand_in_length(int32_t ms) {
    return ms == ETS_SHORT_MOVE_MS || ms == ETS_LONG_MOVE_MS;
}

static span span_of_move(const ets_vm *vm, const ets_actor *actor, int32_t due) {
    const ets_motion *motion = &actor->motion;
    int32_t now = vm->state->now;
    if (has_lost_its_way(vm, actor) ||
        (!ends_with_its_turn(actor) && is_stand_in_length(motion->ms) && due > now)) {
        return (span){now, ETS_NEVER};
    }
    if (due <= now && ets_has(actor, ETS_ARRIVES)) { /* it may have been turned round */
        return (span){now,
                      ets_later(now, ets_max(actor->track.opening_ms, actor->track.closing_ms))};
    }
    /* The model has rounded the place from which it set off. */
    float speed = ets_length_of(motion->velocity);
    int32_t error =
        motion->course == ETS_LINEAR && ets_has_map(vm) && !ets_has(actor, ETS_ARRIVES) && speed > 0
            ? ets_truncate(fminf(1000 * ETS_NEAR_A_MARKER / speed, ETS_FAR_MS)) + 1
            : 0;
    return (span){due - error, ets_later(due, error)};
}

static span span_of_wait(const ets_vm *vm, const ets_actor *actor, int32_t due) {
    const ets_instruction *at = &vm->code[actor->address];
    int32_t now = vm->state->now;
    if (at->op == ETS_OP_WAIT_RANDOM) {
        int32_t last = ets_wait_deadline(vm, actor->started, at->operands[1].integer);
        return (span){due, ets_max(due, ets_later(last, 1)), true};
    }
    bool is_unknown =
        awaits_an_entity(at) || (at->op == ETS_OP_TURN && is_stand_in_length(due - now));
    return is_unknown ? (span){now, ETS_NEVER} : (span){due, due};
}

/* The model's own VM draws the lowest number, and another may have drawn any. */
static span span_of_timer(const ets_model *model, const ets_vm *vm, const ets_actor *actor,
                          int32_t due) {
    const ets_life_cycle *life = ets_life_of(actor);
    bool is_drawn = actor->job == ETS_JOB_THINK && actor->random != 0 && !vm->config.zero_draws &&
                    (life == &ets_area_life || life == &ets_delay_life || life == &ets_timer_life);
    if (!is_drawn) {
        bool ticks = life->role == ETS_ROLE_GUN && actor->job == ETS_JOB_THINK;
        return ticks ? (span){vm->state->now + 1, ets_later(vm->state->now, GUN_TICK_MS)}
                     : (span){due, due};
    }
    int32_t spread = ets_truncate((actor->wait + actor->random) * 1000) -
                     ets_truncate((actor->wait - actor->random) * 1000);
    int32_t other = ets_later(due, spread);
    return vm == model->vm ? (span){ets_min(due, other), ets_max(due, other), true}
                           : (span){due - (spread < 0 ? -spread : spread),
                                    ets_later(due, spread < 0 ? -spread : spread)};
}

static bool has_other_spent_charge(const ets_vm *vm, const ets_actor *actor, int32_t due) {
    for (const ets_item *item = vm->state->items; item < vm->state->items + vm->state->item_count;
         item++) {
        if (item->subject == actor->slot && item->due != due &&
            (item->kind == ETS_DEFUSED || item->kind == ETS_EXPLODED)) {
            return true;
        }
    }
    return false;
}

static span span_of(const ets_model *model, const ets_vm *vm, const ets_clock *clock, int32_t due) {
    int32_t now = vm->state->now;
    const ets_actor *actor = &vm->actors[clock->entity];
    if (clock->kind == ETS_CLOCK_OF_SPENT_CHARGE &&
        (due >= ETS_HARDLY_EVER || has_other_spent_charge(vm, actor, due))) {
        return (span){now, now + ETS_SPENT_LINGERS_MS};
    }
    if (due >= ETS_HARDLY_EVER) {
        return (span){now, clock->kind == ETS_CLOCK_OF_FUSE ? now + ETS_FUSE_MS : ETS_NEVER};
    }
    switch (clock->kind) {
    case ETS_CLOCK_OF_REST:
        return (span){due - (ets_reports_hits(actor) ? ETS_REPORT_SPREAD_MS : 0), due};
    case ETS_CLOCK_OF_MOVE:
        return span_of_move(vm, actor, due);
    case ETS_CLOCK_OF_WAIT:
        return span_of_wait(vm, actor, due);
    case ETS_CLOCK_OF_TIMER:
        return span_of_timer(model, vm, actor, due);
    default:
        return (span){due, due};
    }
}

static int32_t frames_until(const ets_vm *vm, int32_t time) {
    int32_t now = vm->state->now;
    return time <= now ? 0 : ets_vm_frame_number(vm, time) - ets_vm_frame_number(vm, now);
}

/* A round without a limit has one that never comes, so that any change of it is a shift. */
ets_clock_change ets_model_time_left(const ets_model *model, const ets_vm *vm, int clock) {
    const ets_clock *which = &model->clocks.items[clock];
    int32_t due = ets_model_due(model, vm, clock);
    bool is_limit = which->kind == ETS_CLOCK_OF_LIMIT;
    if (is_limit ? due <= vm->state->now : due == ETS_NEVER) {
        return (ets_clock_change){clock, ETS_CLOCK_STOPS};
    }
    span times =
        is_limit ? (span){due, ets_min(due, ETS_MAX_TIME)} : span_of(model, vm, which, due);
    int32_t next_frame = frames_until(vm, vm->state->now + 1);
    return (ets_clock_change){
        clock, ETS_CLOCK_STARTS, frames_until(vm, times.first),
        times.last == ETS_NEVER ? ETS_NEVER : ets_max(frames_until(vm, times.last), next_frame),
        times.is_drawn};
}

/* ---- What a move changes -------------------------------------------------------------------- */

static int32_t limit_in_frames(const ets_vm *vm) {
    return ets_vm_frame_number(vm, ets_limit_in_ms(vm->state->timelimit));
}

void ets_note_clocks_before(ets_model *model) {
    for (int clock = 0; clock < model->clocks.count - 1; clock++) {
        model->due_before[clock] = ets_model_due(model, model->vm, clock);
    }
    model->limit_before = limit_in_frames(model->vm);
    model->had_very_long_limit = ets_has_very_long_limit(model, model->vm);
    model->was_sudden_death = model->vm->state->sudden_death;
}

static void note_limit_change(ets_model *model) {
    ets_vm *vm = model->vm;
    ets_state *state = vm->state;
    if (state->timelimit != state->timelimit_seen) {
        bool is_known = !model->had_very_long_limit || ets_has_very_long_limit(model, vm);
        ets_reread_timelimit(vm);
        state->time_is_up_at = state->time_is_up_at == ETS_NEVER ? ETS_NEVER : ETS_PENDING;
        model->changes[model->change_count++] = (ets_clock_change){
            model->clocks.count - 1, is_known ? ETS_CLOCK_SHIFTS : ETS_CLOCK_STOPS,
            limit_in_frames(vm) - model->limit_before};
    }
}

void ets_note_clock_changes(ets_model *model) {
    const ets_vm *vm = model->vm;
    note_limit_change(model);
    for (int clock = 0; clock < model->clocks.count - 1; clock++) {
        const ets_clock *which = &model->clocks.items[clock];
        unsigned use = model->uses[which->variable];
        if ((use & ETS_OVERWRITTEN) || clock == model->fired ||
            ((use & ETS_READ) && ets_model_due(model, vm, clock) != model->due_before[clock])) {
            model->changes[model->change_count++] = ets_model_time_left(model, vm, clock);
        } else if (which->kind == ETS_CLOCK_OF_WAIT && vm->state->sudden_death &&
                   !model->was_sudden_death) {
            model->changes[model->change_count++] = (ets_clock_change){clock, ETS_CLOCK_HURRIES};
        }
    }
}

/* ---- Firing --------------------------------------------------------------------------------- */

/* A handler that hides its own entity cannot hold up a timer that is due in the same frame. */
static void resume(ets_model *model, ets_actor *actor) {
    ets_vm *vm = model->vm;
    int life = model->entities[ets_number_of(actor)].life;
    bool timer_was_running = ets_timer_runs(actor);
    ets_resume(vm, actor);
    if (life != ETS_NONE && (model->uses[life] & ETS_READ) && timer_was_running &&
        !ets_timer_runs(actor) && actor->timer_at == ETS_PENDING && !ets_has_faulted(vm) &&
        ets_draw_choice(vm, actor, NULL, 2)) {
        ets_run_timer(vm, actor);
    }
}

static bool end_wait(ets_model *model, ets_actor *actor) {
    ets_vm *vm = model->vm;
    int32_t now = vm->state->now;
    if (actor->address == ETS_NONE) {
        return false;
    }
    const ets_instruction *at = &vm->code[actor->address];
    ets_use_line(model, actor, at);
    if (wait_due(model, vm, actor) == ETS_NEVER) {
        return false;
    }
    if (ets_waits_a_time(at)) {
        actor->started = now;
        int32_t ready = ets_max(ets_ready_time(vm, actor), now + 1);
        if (ready >= ETS_HARDLY_EVER) {
            return false;
        }
        actor->started = now - (ets_frame_at_or_after(vm, ready) - now);
    } else if (at->op == ETS_OP_TURN && actor->motion.turn_end) {
        actor->motion.turn_end = now;
    }
    resume(model, actor);
    return true;
}

static bool end_move(ets_model *model, ets_actor *actor) {
    ets_vm *vm = model->vm;
    const ets_entity_variables *own = &model->entities[ets_number_of(actor)];
    if (move_due(vm, actor) == ETS_NEVER) {
        return false;
    }
    ets_use_entity(model, ets_number_of(actor));
    if (ends_with_its_turn(actor)) {
        actor->motion.turn_end = vm->state->now;
    } else if (actor->motion.start == ETS_PENDING) {
        ets_end_move(model, actor);
    }
    ets_actor *leader = ets_leader_of(vm, actor);
    if (ets_has(leader, ETS_ARRIVES) || leader->next_in_team) {
        ets_run_arrivals(vm, leader);
    }
    /* Another handler may end such a move earlier in the frame, so the wait goes by its own clock.
     */
    bool was_in_background = actor->motion.in_background && !ets_has(actor, ETS_FOLLOWER);
    if (was_in_background) {
        ets_try_arrival(vm, actor);
    }
    ets_use_variable(model, own->wait, ETS_READ);
    if (!was_in_background && actor->address != ETS_NONE &&
        ets_awaits_move(&vm->code[actor->address]) &&
        wait_due(model, vm, actor) <= vm->state->now && !ets_has_faulted(vm)) {
        resume(model, actor);
    }
    return true;
}

static bool run_out(ets_model *model, const ets_clock *clock, int index) {
    ets_vm *vm = model->vm;
    ets_actor *actor = &vm->actors[clock->entity];
    if (clock->kind == ETS_CLOCK_OF_WAIT || clock->kind == ETS_CLOCK_OF_MOVE) {
        if (clock->kind == ETS_CLOCK_OF_MOVE && model->entities[clock->entity].may_be_pushed) {
            ets_use_entity(model, clock->entity);
        }
        return (clock->kind == ETS_CLOCK_OF_WAIT ? end_wait : end_move)(model, actor);
    }
    if (ets_model_due(model, vm, index) == ETS_NEVER) {
        return false;
    }
    if (clock->kind == ETS_CLOCK_OF_REST) {
        actor->ready_at = 0;
    } else if (clock->kind == ETS_CLOCK_OF_TIMER) {
        ets_run_timer(vm, actor);
    } else {
        first_item(vm, actor, clock->kind == ETS_CLOCK_OF_SPENT_CHARGE)->due = vm->state->now;
        ets_run_items(vm);
    }
    return true;
}

static bool may_end_overtime(const ets_vm *vm) {
    ets_note_look(vm, ETS_LOOK_AT_CLOCK, 0);
    return ets_round_due_time(vm) <= vm->state->now;
}

bool ets_model_fire(ets_model *model, int clock, bool is_last_frame) {
    ets_vm *vm = model->vm;
    ets_state *state = vm->state;
    const ets_clock *which = &model->clocks.items[clock];
    bool is_limit = which->kind == ETS_CLOCK_OF_LIMIT;
    model->fired = clock;
    if (model->variables.items[which->variable].kind == ETS_OF_LIFE) {
        ets_use_entity(model, which->entity);
    }
    ets_use_variable(model, which->variable, ETS_READ);
    if (is_limit || is_last_frame) {
        ets_model_note_read(model, ETS_OF_LIMIT, 0);
        if (state->time_is_up_at == ETS_PENDING) {
            state->time_is_up_at = state->now;
        } else if (!is_limit || state->time_is_up_at == ETS_NEVER || !may_end_overtime(vm)) {
            return false;
        }
    }
    ets_begin_step(vm);
    vm->in_frame = true;
    bool has_run =
        is_limit || (run_out(model, which, clock) && (!is_last_frame || model->tests_clock));
    vm->in_frame = false;
    if (has_run && (is_limit || is_last_frame)) {
        ets_check_round(vm);
    }
    return has_run;
}
