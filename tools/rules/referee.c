#include "tools/rules/referee_parts.h"

violation violation_of(fault_kind kind, int32_t ms) {
    return (violation){kind,
                       ms,
                       ETS_NONE,
                       ETS_NONE,
                       ETS_NONE,
                       ETS_NONE,
                       false,
                       ETS_NO_TEAM,
                       ETS_NONE,
                       .restart = ETS_NONE,
                       .skipped = ETS_NONE};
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
    case FAULT_STRAY_ENDING:
        return a->statement == b->statement;
    case FAULT_WRONG_SPAWN:
        return a->entity == b->entity && (a->entity != ETS_NONE || a->team == b->team);
    case FAULT_DEAD_END:
    case FAULT_CANNOT_WIN:
    case FAULT_NEEDS_ENEMY:
    case FAULT_NO_SPAWN:
        return a->team == b->team;
    default:
        return a->rule == b->rule;
    }
}

const violation *referee_find(const referee *self, const violation *fault) {
    return FIND(each, self->violations, same_fault(each, fault));
}

void referee_record(referee *self, const violation *fault) {
    violation *known = FIND(each, self->violations, same_fault(each, fault));
    if (fault->kind != FAULT_BROKEN_RULE && self->shared->book->ignores[fault->kind]) {
        return;
    }
    if (!known) {
        LIST_ADD(self->violations, *fault);
    } else if (known->restart != ETS_NONE) { /* that one may have been started again */
        *known = *fault;
    }
}

static void on_notice(void *user, const ets_vm *vm, const ets_notice *notice) {
    (void)vm;
    referee *self = user;
    if (self->rule_notices & ETS_NOTICE_BIT(notice->kind)) {
        watch_rules(self, notice, NULL);
    }
    if (!self->overlooks_endings) {
        watch_endings(self, notice);
    }
}

static void on_apply(void *user, const ets_vm *vm, const round_step *step) {
    (void)vm;
    if (step->kind == STEP_PLAY) {
        watch_rules(user, NULL, &step->play);
    } else {
        count_event(user, step->handler);
    }
}

static int32_t next_alarm(void *user) {
    return next_rule_time(user);
}

static void play_assumed(referee *self, int32_t ms) {
    for (const ets_play *play = NULL; (play = take_assumed_play(self, ms));) {
        driver_apply(&self->round, &(round_step){STEP_PLAY, *play, .is_assumed = true});
    }
}

static void on_settled(void *user, int32_t ms, bool is_alarm) {
    referee *self = user;
    judge_endings(self);
    if (self->shared->book->rules.count > 0 && ets_vm_phase(self->vm) != ETS_FAULTED) {
        judge_rules(self, ms);
    }
    memset(self->answered, 0, self->shared->book->rules.count * sizeof *self->answered);
    if (is_alarm) {
        play_assumed(self, ms);
    }
}

static void on_restore(void *user) {
    ((referee *)user)->violations.count = 0;
}

referee *referee_new(const referee_input *shared, bool *started, bool blames_lines) {
    referee *self = allocate(1, sizeof *self);
    size_t rule_count = shared->book->rules.count;
    *self = (referee){
        .shared = shared,
        .blames_lines = blames_lines,
        .memory = allocate(referee_memory_size(shared) + 1, sizeof *self->memory),
        .rule_notices = conditions_notices(conditions_of_rules(shared->book)) |
                        (blames_lines ? ETS_NOTICE_BIT(ETS_NOTICE_ACTION) : 0),
        .seen = allocate(rule_count + 1, sizeof *self->seen),
        .answered = allocate(rule_count + 1, sizeof *self->answered),
        .blames = allocate(rule_count + 1, sizeof *self->blames),
    };
    driver_open(&self->round, shared->loaded, started, NULL);
    self->vm = self->round.vm;
    self->round.judge =
        (round_judge){self,       next_alarm,   on_settled,
                      on_restore, self->memory, referee_memory_size(shared) * sizeof *self->memory};
    driver_watch(&self->round, (round_observer){self, self->rule_notices | ending_notices(shared),
                                                on_notice, rule_count > 0 ? on_apply : NULL});
    self->ahead = lookahead_new(&shared->loaded->config, shared->flow);
    return self;
}

void referee_free(referee *self) {
    if (self) {
        driver_close(&self->round);
        lookahead_free(self->ahead);
        free(self->violations.items);
        free(self->suspicions.items);
        free(self->memory);
        free(self->seen);
        free(self->answered);
        free(self->blames);
        free(self);
    }
}

driver *referee_driver(referee *self) {
    return &self->round;
}

void referee_start(referee *self) {
    self->violations.count = 0;
    memset(self->memory, 0, referee_memory_size(self->shared) * sizeof *self->memory);
    begin_rules(self);
    driver_start(&self->round);
    judge_endings(self);
}

const violation_list *referee_violations(const referee *self) {
    return &self->violations;
}

void referee_limit_lookahead(referee *self, permit to_go_on) {
    self->to_look_ahead = to_go_on;
}

void referee_count_called_off(referee *self) {
    self->counts_called_off = true;
}

void referee_overlook_endings(referee *self) {
    self->overlooks_endings = true;
}

ets_vm *referee_step_aside(referee *self, referee_reader reader) {
    self->reader = reader;
    self->round.judge.on_settled = NULL;
    return lookahead_vm(self->ahead);
}

void referee_begin_move(referee *self, int decider) {
    self->decider = decider;
    self->violations.count = self->suspicions.count = 0;
    self->time_is_up = self->went_into_overtime = false;
    memset(self->answered, 0, self->shared->book->rules.count * sizeof *self->answered);
}

void referee_play_assumed(referee *self) {
    play_assumed(self, ets_vm_clock(self->vm));
}
