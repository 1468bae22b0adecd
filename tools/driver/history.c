/* A round's past: checkpoints, its steps as an event log, and a rerun of them. */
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
    bool is_whole = true;
    size_t draw = 0;
    FOR_EACH (step, self->named_steps) {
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

/* ---- Once more ------------------------------------------------------------------------------ */

typedef struct {
    const made_draw *draws;
    size_t next_draw;
    uint64_t actions, wanted;
    action_visitor *visit;
    void *user;
} rerun;

static void count_action(void *user, const ets_vm *vm, const ets_notice *notice) {
    rerun *self = user;
    if (++self->actions == self->wanted) {
        self->visit(self->user, vm, notice);
    }
}

static draw_choice draw_as_before(void *user, const ets_draw *draw, int32_t *value) {
    (void)draw;
    rerun *self = user;
    *value = self->draws[self->next_draw].value;
    return self->draws[self->next_draw++].choice;
}

bool driver_rerun(driver *self, const checkpoint *from, uint64_t action, action_visitor *visit,
                  void *user) {
    SCOPED_BY(checkpoint_free) checkpoint present = {0};
    driver_save(self, &present);
    rerun again = {self->draws.items, from ? from->draws : 0, 0, action, visit, user};
    driver_listen_alone(self, &(round_observer){&again, ETS_NOTICE_BIT(ETS_NOTICE_ACTION),
                                                count_action, .on_draw = draw_as_before});
    self->waiting_draws.count = 0;
    if (from) {
        ets_vm_restore(self->vm, from->state);
        self->at = from->at;
    } else {
        driver_start(self);
    }
    for (size_t i = from ? from->steps : 0; i < present.steps && again.actions < action; i++) {
        driver_advance(self, self->steps.items[i].ms);
        driver_apply(self, &self->steps.items[i]);
    }
    if (again.actions < action) {
        driver_advance(self, present.at.now);
    }
    self->waiting_draws.count = present.waiting_draws;
    driver_restore(self, &present);
    driver_listen_alone(self, NULL);
    return action > 0 && again.actions >= action;
}
