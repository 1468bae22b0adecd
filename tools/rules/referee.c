#include "tools/rules/referee_parts.h"

#include <stdlib.h>
#include <string.h>

violation violation_of(fault_kind kind, int32_t ms) {
    return (violation){kind,     ms,    ETS_NONE,    ETS_NONE, ETS_NONE,
                       ETS_NONE, false, ETS_NO_TEAM, ETS_NONE};
}

bool same_fault(const violation *a, const violation *b) {
    if (a->kind != b->kind) {
        return false;
    }
    switch (a->kind) {
    case FAULT_LOST_ENDING:
    case FAULT_WRONG_WINNER:
        return a->ending == b->ending || a->statement == b->statement;
    case FAULT_FATAL:
        return a->statement == b->statement;
    case FAULT_DEAD_END:
        return a->team == b->team;
    default:
        return a->rule == b->rule;
    }
}

void referee_record(referee *self, const violation *fault) {
    bool is_new = fault->kind == FAULT_BROKEN_RULE || !self->shared->book->ignores[fault->kind];
    for (size_t i = 0; is_new && i < self->violations.count; i++) {
        is_new = !same_fault(fault, &self->violations.items[i]);
    }
    if (is_new) {
        LIST_ADD(self->violations, *fault);
    }
}

static void on_notice(void *user, const ets_notice *notice) {
    referee *self = user;
    uint32_t bit = ETS_NOTICE_BIT(notice->kind);
    if (notice->kind == ETS_NOTICE_FIRST_START) {
        self->hooks.on_first_start(self->hooks.user, notice->ms);
    }
    if (self->rule_notices & bit) {
        watch_rules(self, notice, NULL);
    }
    watch_endings(self, notice);
}

static bool on_draw(void *user, const ets_draw *draw, int32_t *value) {
    const referee *self = user;
    return self->hooks.on_draw(self->hooks.user, draw, value);
}

referee *referee_new(const charter *shared, const referee_hooks *hooks) {
    referee *self = allocate(1, sizeof *self);
    size_t rule_count = shared->book->rules.count;
    *self = (referee){
        .shared = shared,
        .hooks = *hooks,
        .memory = allocate(referee_memory_size(shared) + 1, sizeof *self->memory),
        .rule_notices = conditions_notices(conditions_of_rules(shared->book)) |
                        (hooks->blames_lines ? ETS_NOTICE_BIT(ETS_NOTICE_ACTION) : 0),
        .seen = allocate(rule_count + 1, sizeof *self->seen),
        .blames = allocate(rule_count + 1, sizeof *self->blames),
    };
    ets_vm_config config = shared->config;
    config.user = self;
    config.notices = self->rule_notices | ending_notices(shared) |
                     (hooks->on_first_start ? ETS_NOTICE_BIT(ETS_NOTICE_FIRST_START) : 0);
    config.on_notice = on_notice;
    config.started = hooks->started;
    config.on_draw = hooks->on_draw ? on_draw : NULL;
    if (ets_vm_new(&config, &self->vm) != ETS_OK) { /* the charter has made one like it */
        out_of_memory();
    }
    self->seer = foresight_new(&shared->config, shared->flow);
    return self;
}

void referee_free(referee *self) {
    if (self) {
        ets_vm_free(self->vm);
        foresight_free(self->seer);
        free(self->violations.items);
        free(self->suspicions.items);
        free(self->memory);
        free(self->seen);
        free(self->blames);
        free(self);
    }
}

ets_vm *referee_vm(const referee *self) {
    return self->vm;
}

/* After the load, a frame, a play or an event. */
static void judge(referee *self, int32_t now) {
    judge_endings(self);
    if (self->shared->book->rules.count > 0 && ets_vm_phase(self->vm) != ETS_FAULTED) {
        judge_rules(self, now);
    }
}

static bool is_running(const referee *self) {
    return ets_vm_phase(self->vm) == ETS_RUNNING;
}

void referee_start(referee *self) {
    self->violations.count = 0;
    memset(self->memory, 0, referee_memory_size(self->shared) * sizeof *self->memory);
    begin_rules(self);
    ets_vm_start(self->vm);
    judge_endings(self);
}

static void make_assumed_plays(referee *self, int32_t now) {
    for (const ets_play *play = take_assumed_play(self, now); play;
         play = take_assumed_play(self, now)) {
        if (self->hooks.on_assumed_play && ets_vm_can_play(self->vm, play, NULL)) {
            self->hooks.on_assumed_play(self->hooks.user, play);
        }
        referee_play(self, play);
    }
}

void referee_advance(referee *self, int32_t ms) {
    while (is_running(self)) {
        int32_t deadline = next_rule_time(self);
        bool ran = ets_vm_step(self->vm, deadline < ms ? deadline : ms);
        if (!ran && deadline > ms) {
            return;
        }
        int32_t now = ran ? ets_vm_clock(self->vm) : deadline;
        judge(self, now);
        if (now == deadline) {
            make_assumed_plays(self, now);
        }
    }
}

bool referee_play(referee *self, const ets_play *play) {
    if (self->shared->book->rules.count > 0 && ets_vm_can_play(self->vm, play, NULL)) {
        watch_rules(self, NULL, play);
    }
    if (!ets_vm_play(self->vm, play, NULL)) {
        return false;
    }
    judge(self, ets_vm_clock(self->vm));
    return true;
}

void referee_send(referee *self, int entity, int handler) {
    const ets_handler *header = &ets_script_tree(self->shared->config.script)->handlers[handler];
    if (is_running(self)) {
        count_event(self, handler);
        ets_vm_send(self->vm, entity, header->event, header->parameters);
        judge(self, ets_vm_clock(self->vm));
    }
}

const violation *referee_violations(const referee *self, size_t *count) {
    *count = self->violations.count;
    return self->violations.items;
}

const int32_t *referee_memory(const referee *self) {
    return self->memory;
}

void referee_restore(referee *self, const void *state, const int32_t *memory) {
    ets_vm_restore(self->vm, state);
    memcpy(self->memory, memory, referee_memory_size(self->shared) * sizeof *memory);
    self->violations.count = 0;
}

bool referee_minds_the_clock(const referee *self) {
    return self->shared->time_up_runs_lines || self->shared->book->rules.count > 0 ||
           ets_vm_round(self->vm).winner == ETS_NO_TEAM || has_deciding_handler(self);
}
