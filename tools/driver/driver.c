#include "tools/driver/driver.h"

#include "tools/base/threads.h"
#include "tools/base/times.h"

round_step step_of_handler(const ets_script *script, int entity, int handler) {
    const ets_handler *header = &ets_script_tree(script)->handlers[handler];
    return (round_step){STEP_EVENT, {.entity = entity}, header->event, header->parameters, handler};
}

log_step name_step(const ets_vm *vm, const round_step *step) {
    log_step named = {step->kind, .team = step->play.team, .number = step->number,
                      .survivors = {step->survivors[0], step->survivors[1]}};
    if (step->kind == STEP_PLAY) {
        named = name_play(vm, &step->play);
    } else if (step->kind == STEP_EVENT) {
        named.name = ets_vm_entity(vm, step->play.entity).scriptname;
        named.event = step->event->name;
        named.argument = step->parameters && *step->parameters ? step->parameters : NULL;
    }
    named.ms = step->ms;
    named.condition = ETS_NONE;
    return named;
}

/* ---- Observers ------------------------------------------------------------------------------ */

#define FOR_EACH_LISTENER(self)                                                           \
    for (const round_observer *each = (self)->alone ? (self)->alone : (self)->observers,  \
                              *end = each + ((self)->alone ? 1 : (self)->observer_count); \
         each < end; each++)

__attribute__((noinline)) static void tell_all(const driver *self, const ets_notice *notice) {
    FOR_EACH_LISTENER (self) {
        if (each->notices & ETS_NOTICE_BIT(notice->kind)) {
            each->on_notice(each->user, self->vm, notice);
        }
    }
}

static void on_notice(void *user, const ets_notice *notice) {
    const driver *self = user;
    if (self->only_hearer) {
        self->only_hearer->on_notice(self->only_hearer->user, self->vm, notice);
    } else {
        tell_all(self, notice);
    }
}

static bool on_draw(void *user, const ets_draw *draw, int32_t *value) {
    driver *self = user;
    draw_choice choice = DRAW_BY_SEED;
    if (self->at.draws_used < self->waiting_draws.count) {
        *value = self->waiting_draws.items[self->at.draws_used++];
        choice = DRAW_CHOSEN;
    }
    FOR_EACH_LISTENER (self) {
        bool is_asked = each->on_draw && choice == DRAW_BY_SEED;
        choice = is_asked ? each->on_draw(each->user, draw, value) : choice;
    }
    if (self->keeps_log && !self->alone) {
        LIST_ADD(self->draws, (made_draw){draw->ms, choice == DRAW_BY_SEED ? 0 : *value, choice});
    }
    return choice != DRAW_BY_SEED;
}

void driver_listen_alone(driver *self, const round_observer *alone) {
    uint32_t notices = 0;
    self->alone = alone;
    self->hears_steps = false;
    self->only_hearer = NULL;
    FOR_EACH_LISTENER (self) {
        if (each->notices) {
            self->only_hearer = notices ? NULL : each;
        }
        notices |= each->notices;
        self->hears_steps |= each->on_apply != NULL;
    }
    ets_vm_listen(self->vm, notices);
}

void driver_watch(driver *self, round_observer observer) {
    self->observers[self->observer_count++] = observer;
    driver_listen_alone(self, NULL);
}

void driver_drop_last_observer(driver *self) {
    self->observer_count--;
    driver_listen_alone(self, NULL);
}

void driver_change_notices(driver *self, const void *user, uint32_t notices) {
    round_observer *own =
        FIND_AMONG(each, self->observers, self->observer_count, each->user == user);
    if (own && own->notices != notices) {
        own->notices = notices;
        driver_listen_alone(self, self->alone);
    }
}

/* ---- Playing -------------------------------------------------------------------------------- */

bool driver_open(driver *self, const loaded_map *loaded, bool *started, diagnostic_list *errors) {
    *self = (driver){loaded};
    ets_vm_config config = loaded->config;
    config.user = self;
    config.on_notice = on_notice;
    config.on_draw = on_draw;
    config.started = started;
    ets_status status = ets_vm_new(&config, &self->vm);
    if (status != ETS_OK && !errors) {
        out_of_memory();
    }
    return is_ok(status, loaded, errors);
}

void driver_close(driver *self) {
    ets_vm_free(self->vm);
    free(self->steps.items);
    free(self->named_steps.items);
    free(self->draws.items);
    free(self->waiting_draws.items);
    *self = (driver){0};
}

void driver_start(driver *self) {
    self->at = (round_progress){0, ETS_NO_TEAM, ETS_NO_TEAM};
    if (!self->alone) {
        self->steps.count = self->named_steps.count = self->draws.count = 0;
    }
    ets_vm_start(self->vm);
}

/* Afterwards the step's entity may be gone, and its name with it. */
static void note_step(driver *self, const round_step *step) {
    FOR_EACH_LISTENER (self) {
        if (each->on_apply && (step->kind == STEP_PLAY || step->kind == STEP_EVENT)) {
            each->on_apply(each->user, self->vm, step);
        }
    }
    if (!self->alone && (self->keeps_steps || self->keeps_log)) {
        LIST_ADD(self->steps, *step);
        self->steps.items[self->steps.count - 1].ms = self->at.now;
    }
    if (!self->alone && self->keeps_log) {
        LIST_ADD(self->named_steps, name_step(self->vm, &self->steps.items[self->steps.count - 1]));
    }
}

static void tell_of_survivors(driver *self, const round_step *step) {
    round_progress *at = &self->at;
    int32_t lead = step->survivors[ETS_AXIS] - step->survivors[ETS_ALLIES];
    if (step->kind == STEP_WIPE_OUT) {
        ets_vm_wipe_out(self->vm, step->play.team);
        return;
    }
    if (step->kind == STEP_SURVIVORS) {
        at->most_survivors = lead > 0 ? ETS_AXIS : lead < 0 ? ETS_ALLIES : ETS_NO_TEAM;
    } else if (at->first_blood == ETS_NO_TEAM) {
        at->first_blood = step->play.team;
    }
    ets_vm_set_lead(self->vm, at->first_blood, at->most_survivors);
}

static bool notes_steps(const driver *self) {
    return self->hears_steps || self->keeps_steps || self->keeps_log;
}

static void let_judge_look(driver *self) {
    if (self->judge.on_settled && !self->alone) {
        self->judge.on_settled(self->judge.user, ets_vm_clock(self->vm), false);
    }
}

static inline bool post(driver *self, int entity, const ets_letter *letter) {
    bool has_started = ets_vm_send_letter(self->vm, entity, letter) != ETS_NONE;
    let_judge_look(self);
    return has_started;
}

bool driver_send(driver *self, int entity, const ets_letter *letter) {
    if (notes_steps(self)) {
        note_step(self,
                  &(round_step){
                      STEP_EVENT, {.entity = entity}, letter->event, letter->parameters, ETS_NONE});
    }
    return post(self, entity, letter);
}

bool driver_apply(driver *self, const round_step *step) {
    bool is_noted = notes_steps(self);
    if (step->kind == STEP_DRAW) {
        LIST_ADD(self->waiting_draws, step->number);
        return true;
    }
    if (is_pause_step(step->kind)) {
        bool is_made = (step->kind == STEP_PAUSE ? ets_vm_pause : ets_vm_unpause)(self->vm);
        if (is_made) {
            note_step(self, step);
        }
        return is_made;
    }
    if (is_noted && step->kind == STEP_PLAY && !ets_vm_can_play(self->vm, &step->play, NULL)) {
        return false;
    }
    if (is_noted) {
        note_step(self, step);
    }
    if (step->kind == STEP_EVENT) {
        ets_letter letter = ets_vm_write_letter(self->vm, NULL, step->event, step->parameters);
        return post(self, step->play.entity, &letter);
    }
    if (step->kind != STEP_PLAY) {
        tell_of_survivors(self, step);
        return true;
    }
    if (!ets_vm_play(self->vm, &step->play, NULL)) {
        return false;
    }
    let_judge_look(self);
    return true;
}

static void advance_with_progress(driver *self, int32_t ms) {
    enum { STRIDE_MS = 60000 };
    for (int64_t at = (self->at.now / STRIDE_MS + 1LL) * STRIDE_MS; at <= ms && is_running(self);
         at += STRIDE_MS) {
        ets_vm_advance(self->vm, (int32_t)at);
        report_progress("the round is at %s", format_time((int32_t)at).text);
    }
}

void driver_advance(driver *self, int32_t ms) {
    const round_judge *judge = self->judge.on_settled && !self->alone ? &self->judge : NULL;
    if (!judge && self->reports_progress && ms > self->at.now) {
        advance_with_progress(self, ms);
    }
    if (!judge) {
        ets_vm_advance(self->vm, ms);
    }
    while (judge && is_running(self)) {
        int32_t alarm = judge->next_alarm(judge->user);
        bool has_run = ets_vm_step(self->vm, alarm < ms ? alarm : ms);
        if (!has_run && alarm > ms) {
            break;
        }
        self->at.now = ets_vm_clock(self->vm);
        judge->on_settled(judge->user, has_run ? self->at.now : alarm,
                          !has_run || self->at.now == alarm);
    }
    self->at.now = ms > self->at.now ? ms : self->at.now;
}
