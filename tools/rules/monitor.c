/* The user's rules and assumptions, followed through a round. States are looked at after each step
 * (a frame or a play), and happenings as they happen. */
#include "tools/rules/referee_parts.h"

static const rulebook *book_of(const referee *self) {
    return self->shared->book;
}

rule_memory *referee_rule_memory(const referee *self, size_t index) {
    return (rule_memory *)self->memory + index;
}

static rule_memory *memory_of(const referee *self, size_t index) {
    if (self->reader.user) {
        self->reader.on_rule_memory(self->reader.user, index);
    }
    return referee_rule_memory(self, index);
}

uint8_t *referee_happenings(const referee *self) {
    return (uint8_t *)referee_rule_memory(self, book_of(self)->rules.count);
}

size_t referee_memory_size(const referee_input *shared) {
    size_t bytes = shared->book->rules.count * sizeof(rule_memory) +
                   conditions_memory_size(conditions_of_rules(shared->book));
    return (bytes + sizeof(int32_t) - 1) / sizeof(int32_t);
}

int64_t referee_value(const referee *self, int condition) {
    if (self->reader.user) {
        self->reader.on_condition(self->reader.user, condition);
    }
    return condition_value(conditions_of_rules(book_of(self)), condition, self->vm,
                           referee_happenings(self));
}

static bool holds(const referee *self, int condition) {
    return referee_value(self, condition) != 0;
}

void referee_describe(const referee *self, int condition, text_buffer *text) {
    condition_describe_actual(conditions_of_rules(book_of(self)), condition, self->vm,
                              referee_happenings(self), text);
}

static const condition_node *node_of(const referee *self, int condition) {
    return &conditions_of_rules(book_of(self))->nodes.items[condition];
}

/* A time ahead, rounded to whole frames: down for a deadline, and up for a period. */
static int32_t frames_from(const referee *self, int32_t now, const rule *item) {
    int32_t frame = ets_vm_round(self->shared->ready).frame_ms;
    int64_t ms =
        (item->number + (int64_t)(item->kind == ASSUME_EVERY ? frame - 1 : 0)) / frame * frame;
    int32_t first = ets_vm_frame_time(self->vm, 1) - frame; /* the frames before are longer */
    int32_t from = now > first ? now : first;
    return from + ms < ETS_MAX_TIME ? (int32_t)(from + ms) : ETS_NEVER;
}

void begin_rules(referee *self) {
    self->last_statement = ETS_NONE;
    for (size_t i = 0; i < book_of(self)->rules.count; i++) {
        const rule *item = &book_of(self)->rules.items[i];
        memory_of(self, i)->due = item->kind == ASSUME_EVERY ? frames_from(self, 0, item) : 0;
        self->blames[i] = (rule_blame){item->kind != RULE_NEVER, ETS_NONE};
    }
}

static void record(referee *self, size_t index, int statement) {
    violation fault = violation_of(FAULT_BROKEN_RULE, ets_vm_clock(self->vm));
    const rule *item = &book_of(self)->rules.items[index];
    fault.rule = (int)index;
    fault.is_repeat =
        self->blames_lines && item->kind == RULE_NEVER_WHILE && holds(self, item->condition);
    fault.statement = statement != ETS_NONE ? statement : self->last_statement;
    if (fault.statement == ETS_NONE && item->kind == RULE_AT_END) {
        fault.statement = ets_vm_round(self->vm).winner_statement;
    }
    referee_record(self, &fault);
}

/* Notes which line was the last to turn each condition. */
static void trace_blame(referee *self) {
    for (size_t i = 0; self->blames_lines && i < book_of(self)->rules.count; i++) {
        const rule *item = &book_of(self)->rules.items[i];
        bool is_state =
            item->kind == RULE_NEVER || item->kind == RULE_ALWAYS || item->kind == RULE_AT_END;
        if (is_state && holds(self, item->condition) != self->blames[i].held) {
            self->blames[i] = (rule_blame){!self->blames[i].held, self->last_statement};
        }
    }
}

/* The line that a happening is, or the first of the handler that it starts. */
static int statement_of(const referee *self, const ets_notice *notice) {
    if (!notice || notice->kind != ETS_NOTICE_HANDLER) {
        return notice ? notice->statement : ETS_NONE;
    }
    const ets_handler *handler = &self->shared->loaded->tree->handlers[notice->handler];
    return handler->statement_count > 0 ? handler->first_statement : ETS_NONE;
}

static void oblige(referee *self, size_t index, int statement) {
    if (!memory_of(self, index)->due && !self->answered[index]) {
        memory_of(self, index)->due =
            frames_from(self, ets_vm_clock(self->vm), &book_of(self)->rules.items[index]);
        self->blames[index].statement = statement;
    }
}

static bool is_delivery_to(const rule *item, const ets_play *play) {
    return play && play->verb == ETS_SECURE && play->goal == item->play.entity;
}

void watch_rules(referee *self, const ets_notice *notice, const ets_play *play) {
    if (notice && notice->kind == ETS_NOTICE_ACTION && self->blames_lines) {
        trace_blame(self);
        self->last_statement = notice->statement;
    }
    for (size_t i = 0; i < book_of(self)->rules.count; i++) {
        const rule *item = &book_of(self)->rules.items[i];
        if (item->kind == RULE_NEVER_WHILE &&
            condition_matches(node_of(self, item->condition), notice, play) &&
            holds(self, item->second)) {
            record(self, i, statement_of(self, notice));
        } else if (item->kind == RULE_WHENEVER &&
                   condition_matches(node_of(self, item->second), notice, play)) {
            memory_of(self, i)->due = 0;
            self->answered[i] = true;
        } else if (item->kind == RULE_WHENEVER &&
                   condition_matches(node_of(self, item->condition), notice, play)) {
            oblige(self, i, statement_of(self, notice));
        } else if (item->kind == ASSUME_DELIVERIES && is_delivery_to(item, play)) {
            memory_of(self, i)->count++;
        }
    }
    FOR_EACH (node, conditions_of_rules(book_of(self))->remembered) {
        if (self->reader.user && condition_matches(node_of(self, *node), notice, play)) {
            self->reader.on_condition(self->reader.user, *node);
        }
    }
    conditions_note(conditions_of_rules(book_of(self)), referee_happenings(self), notice, play);
}

static void judge_whenever(referee *self, size_t index, int32_t now) {
    const rule *item = &book_of(self)->rules.items[index];
    rule_memory *memory = memory_of(self, index);
    if (!is_single_happening(node_of(self, item->condition))) {
        bool is_true = holds(self, item->condition);
        if (is_true && !memory->count) {
            oblige(self, index, self->last_statement);
        }
        memory->count = is_true;
    }
    if (memory->due && !is_single_happening(node_of(self, item->second)) &&
        holds(self, item->second)) {
        memory->due = 0;
    }
    if (memory->due && memory->due <= now) {
        memory->due = 0;
        if (ets_vm_phase(self->vm) == ETS_RUNNING) {
            record(self, index, self->blames[index].statement);
        }
    }
}

static void judge_rule(referee *self, size_t index, int32_t now) {
    const rule *item = &book_of(self)->rules.items[index];
    bool must_hold =
        item->kind == RULE_ALWAYS || (item->kind == RULE_AT_END && !is_running(&self->round));
    if ((must_hold || item->kind == RULE_NEVER) && holds(self, item->condition) != must_hold) {
        record(self, index, self->blames[index].statement);
    } else if (item->kind == RULE_POSSIBLE && !self->seen[index]) {
        self->seen[index] = holds(self, item->condition);
    } else if (item->kind == RULE_WHENEVER) {
        judge_whenever(self, index, now);
    }
}

bool referee_judge_rule(referee *self, size_t index) {
    self->seen[index] = false;
    judge_rule(self, index, ets_vm_clock(self->vm));
    return self->seen[index];
}

bool referee_has_seen(const referee *self, size_t rule_index) {
    return self->seen[rule_index];
}

void judge_rules(referee *self, int32_t now) {
    trace_blame(self);
    /* Entities are still being set up before anyone can play. */
    bool has_begun = now >= ETS_FIRST_PLAY_MS || !is_running(&self->round);
    for (size_t i = 0; has_begun && i < book_of(self)->rules.count; i++) {
        judge_rule(self, i, now);
    }
    self->last_statement = ETS_NONE;
}

int32_t next_rule_time(const referee *self) {
    const rulebook *book = book_of(self);
    bool is_early = book->rules.count > 0 && ets_vm_clock(self->vm) < ETS_FIRST_PLAY_MS;
    int32_t next = is_early ? ETS_FIRST_PLAY_MS : ETS_NEVER;
    for (size_t i = 0; i < book->rules.count; i++) {
        int32_t due = memory_of(self, i)->due;
        next = due && due < next ? due : next;
    }
    return next;
}

const ets_play *take_assumed_play(referee *self, int32_t now) {
    for (size_t i = 0; i < book_of(self)->rules.count; i++) {
        const rule *item = &book_of(self)->rules.items[i];
        if (item->kind == ASSUME_EVERY && memory_of(self, i)->due <= now) {
            memory_of(self, i)->due = frames_from(self, now, item);
            return &item->play;
        }
    }
    return NULL;
}

/* An event log may blow an explosive up again in the 100 ms before it is removed. Players cannot,
 * as the first blast removes the other charges. */
static bool is_second_blast(const referee *self, const ets_play *play) {
    if (play->verb != ETS_PLANT && play->verb != ETS_DESTROY) {
        return false;
    }
    ets_entity target = ets_vm_entity(self->vm, play->entity);
    return target.role == ETS_ROLE_EXPLOSIVE && target.destroyed;
}

bool referee_allows(const referee *self, const ets_play *play) {
    for (size_t i = 0; i < book_of(self)->rules.count; i++) {
        const rule *item = &book_of(self)->rules.items[i];
        bool is_barred =
            item->kind == ASSUME_DELIVERIES
                ? is_delivery_to(item, play) && memory_of(self, i)->count >= item->number
                : is_assumption(item->kind) && assumption_covers(item, play) &&
                      (item->kind != ASSUME_ONLY_IF || !holds(self, item->condition));
        if (is_barred) {
            return false;
        }
    }
    return !is_second_blast(self, play);
}

void count_event(referee *self, int handler) {
    for (size_t i = 0; i < book_of(self)->rules.count; i++) {
        const rule *item = &book_of(self)->rules.items[i];
        if (item->kind == ASSUME_EVENT && item->handler == handler && item->number > 0) {
            memory_of(self, i)->count++;
        }
    }
}

bool referee_allows_event(const referee *self, int handler) {
    const rulebook *book = book_of(self);
    return !FIND(item, book->rules,
                 item->kind == ASSUME_EVENT && item->handler == handler &&
                     memory_of(self, item - book->rules.items)->count > 0);
}
