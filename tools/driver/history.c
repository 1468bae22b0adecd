/* A round's past: checkpoints, and its steps as an event log. */
#include "tools/driver/driver.h"

void driver_save(const driver *self, checkpoint *saved) {
    if (!saved->state) {
        saved->state = allocate(1, ets_vm_snapshot_size(self->vm));
        saved->memory = allocate(1, self->judge.memory_size + 1);
    }
    size_t size = 0;
    const void *state = ets_vm_state(self->vm, &size);
    memcpy(saved->state, state, size);
    if (self->judge.memory) {
        memcpy(saved->memory, self->judge.memory, self->judge.memory_size);
    }
    *saved = (checkpoint){saved->state,      saved->memory,     self->at,
                          self->steps.count, self->draws.count, self->waiting_draws.count};
}

static void forget_after(size_t *count, size_t kept) {
    *count = kept < *count ? kept : *count;
}

void driver_restore(driver *self, const checkpoint *saved) {
    ets_vm_restore(self->vm, saved->state);
    self->at = saved->at;
    forget_after(&self->steps.count, saved->steps);
    forget_after(&self->named_steps.count, saved->steps);
    forget_after(&self->draws.count, saved->draws);
    forget_after(&self->waiting_draws.count, saved->waiting_draws);
    if (self->judge.on_restore && !self->alone) {
        memcpy(self->judge.memory, saved->memory, self->judge.memory_size);
        self->judge.on_restore(self->judge.user);
    }
}

void driver_take_state(driver *self, const void *state) {
    ets_vm_restore(self->vm, state);
}

void checkpoint_free(checkpoint *saved) {
    free(saved->state);
    free(saved->memory);
}

/* ---- As a log ------------------------------------------------------------------------------- */

static void write_line(text_buffer *log, const log_step *step) {
    log_add_timed_step(log, step);
    text_add(log, "\n");
}

/* A log's draws are taken in order, so before one that is chosen, all of its time are written. */
static size_t write_draws_until(const driver *self, size_t next, int32_t ms, text_buffer *log) {
    const made_draw *draws = self->draws.items;
    for (size_t end = next; end < self->draws.count && draws[end].ms <= ms; end++) {
        next = draws[next].ms == draws[end].ms ? next : end;
        for (; draws[end].choice == DRAW_CHOSEN && next <= end; next++) {
            write_line(log,
                       &(log_step){STEP_DRAW, .ms = draws[next].ms, .number = draws[next].value});
        }
    }
    while (next < self->draws.count && draws[next].ms <= ms) {
        next++;
    }
    return next;
}

bool driver_write_log(const driver *self, text_buffer *log) {
    return driver_write_log_after(self, 0, 0, log);
}

bool driver_write_log_after(const driver *self, size_t steps, size_t draw, text_buffer *log) {
    bool is_whole = true;
    for (size_t i = steps; i < self->named_steps.count; i++) {
        const log_step *step = &self->named_steps.items[i];
        draw = write_draws_until(self, draw, step->ms, log);
        if (step->name || (step->kind != STEP_PLAY && step->kind != STEP_EVENT)) {
            write_line(log, step);
        } else {
            is_whole = false;
        }
    }
    write_draws_until(self, draw, ETS_NEVER, log);
    return is_whole;
}
