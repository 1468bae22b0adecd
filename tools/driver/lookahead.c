/* A second VM, into which a round is copied to see what would come of it. */
#include "tools/driver/lookahead.h"

#include "tools/base/words.h"

enum { MAX_FRAMES_AHEAD = 2000, MAX_DRAWS_TRIED = 100 };

static const future nothing_ahead = {
    .winner_statement = ETS_NONE, .end_statement = ETS_NONE, .last_leg = ETS_NONE};

struct lookahead {
    ets_vm *copy;
    const ets_tree *tree;
    const ets_flow *flow;
    future seen;
    uint32_t most_outcomes; /* of any `accum random` on the way */
    unsigned winners_set;
    bool goes_far;
    int hopeful_waits; /* that are pending, and may lead to an ending */
};

static bool on_draw(void *user, const ets_draw *asked, int32_t *value) {
    lookahead *self = user;
    bool is_dice = asked->statement != ETS_NONE && !asked->only_zero_matters;
    if (is_dice && asked->outcomes > self->most_outcomes) {
        self->most_outcomes = asked->outcomes;
    }
    *value = is_dice ? self->seen.draw : 0;
    return true;
}

static void note_wait(lookahead *self, const ets_notice *notice) {
    future *seen = &self->seen;
    unsigned leads = self->flow ? ets_flow_leads(self->flow, notice->statement) : 0;
    bool is_hopeful = leads & (ETS_LEADS_TO_WINNER | ETS_LEADS_TO_END);
    bool is_leg = leads & (ETS_LEADS_AROUND | ETS_IS_TRAVEL);
    if (notice->kind == ETS_NOTICE_BLOCKED) {
        self->hopeful_waits += is_hopeful;
        seen->loops_or_travels |= is_leg;
        return;
    }
    bool goes_on = notice->kind == ETS_NOTICE_RESUMED;
    self->hopeful_waits -= is_hopeful && (goes_on || notice->was_waiting);
    if (goes_on && is_leg && is_hopeful && future_ending(seen) == ETS_NONE) {
        seen->last_leg = notice->statement;
    }
}

static void on_notice_ahead(void *user, const ets_notice *notice) {
    lookahead *self = user;
    future *seen = &self->seen;
    if (notice->kind != ETS_NOTICE_WINNER && notice->kind != ETS_NOTICE_ROUND_END) {
        note_wait(self, notice);
        return;
    }
    self->winners_set |= 1U << (notice->team + 1);
    bool is_first = seen->winner_statement == ETS_NONE && seen->end_statement == ETS_NONE;
    if (notice->kind == ETS_NOTICE_ROUND_END) {
        seen->end_statement = notice->statement;
    } else if (notice->team != notice->previous && seen->end_statement == ETS_NONE) {
        seen->winner_statement = notice->statement;
    } else {
        return;
    }
    seen->winner = notice->team;
    seen->depth = is_first ? notice->depth : seen->depth;
}

lookahead *lookahead_new(const ets_vm_config *config, const ets_flow *flow) {
    lookahead *self = allocate(1, sizeof *self);
    self->tree = ets_script_tree(config->script);
    self->flow = flow;
    ets_vm_config own = *config;
    own.user = self;
    own.zero_draws = true;
    own.on_draw = config->zero_draws ? NULL : on_draw;
    own.on_notice = on_notice_ahead;
    if (ets_vm_new(&own, &self->copy) != ETS_OK) {
        out_of_memory();
    }
    return self;
}

void lookahead_free(lookahead *self) {
    if (self) {
        ets_vm_free(self->copy);
        free(self);
    }
}

ets_vm *lookahead_vm(const lookahead *self) {
    return self->copy;
}

static void begin_look(lookahead *self, const ets_vm *vm, int32_t draw) {
    self->seen = nothing_ahead;
    self->seen.draw = draw;
    self->winners_set = 1U << (ets_vm_round(vm).winner + 1);
}

ets_vm *lookahead_copy(lookahead *self, const ets_vm *vm, int32_t draw) {
    begin_look(self, vm, draw);
    ets_vm_restore(self->copy, ets_vm_state(vm, &(size_t){0}));
    ets_vm_listen(self->copy, ETS_NOTICE_BIT(ETS_NOTICE_WINNER));
    return self->copy;
}

bool lookahead_has_had_winner(const lookahead *self, ets_team team) {
    return self->winners_set >> (team + 1) & 1;
}

static bool is_unmet_call(const ets_vm *vm, int entity, const ets_statement *line) {
    const ets_argument *words = line->arguments;
    return line->callee != ETS_NONE && line->argument_count > 2 &&
           (words[0].kind == ETS_ARG_ACCUM || words[0].kind == ETS_ARG_GLOBAL_ACCUM) &&
           ets_vm_accum(vm, words[0].kind == ETS_ARG_ACCUM ? entity : ETS_NONE, words[0].integer) !=
               words[2].integer;
}

/* At every leg a vehicle loses the rest of a ladder of `trigger_if_equal`, which needs no copy. */
static bool has_nothing_left(const ets_tree *tree, const ets_vm *vm, int entity, int statement) {
    const ets_handler *handler = &tree->handlers[tree->statements[statement].handler];
    int left = handler->first_statement + handler->statement_count - statement - 1;
    return !FIND_AMONG(line, tree->statements + statement + 1, left,
                       !is_unmet_call(vm, entity, line));
}

static bool is_worth_going_on(const lookahead *self) {
    return !self->seen.loops_or_travels ||
           (self->goes_far && self->hopeful_waits > 0 && future_ending(&self->seen) == ETS_NONE);
}

static void play_out(lookahead *self, int entity, int statement, int32_t horizon) {
    future *seen = &self->seen;
    ets_vm *copy = self->copy;
    ets_vm_listen(copy, ETS_NOTICE_BIT(ETS_NOTICE_WINNER) | ETS_NOTICE_BIT(ETS_NOTICE_ROUND_END) |
                            ETS_NOTICE_BIT(ETS_NOTICE_BLOCKED) |
                            ETS_NOTICE_BIT(ETS_NOTICE_RESUMED) |
                            ETS_NOTICE_BIT(ETS_NOTICE_DISCARDED));
    self->hopeful_waits = 0;
    ets_round before = ets_vm_round(copy);
    ets_vm_go_on_after(copy, entity, statement);
    for (int frames = 0; is_worth_going_on(self) && frames < MAX_FRAMES_AHEAD; frames++) {
        int32_t next = ets_vm_next_activity(copy);
        if (next == ETS_NEVER || next - before.ms > horizon) {
            break;
        }
        ets_vm_advance(copy, next);
    }
    seen->takes_ms = ets_vm_clock(copy) - before.ms;
    if (seen->winner == before.winner) { /* it was changed, and changed back */
        seen->winner_statement = ETS_NONE;
    }
}

future look_ahead_from(lookahead *self, const ets_vm *vm, int entity, int statement,
                       int32_t horizon) {
    if (statement != ETS_NONE && has_nothing_left(self->tree, vm, entity, statement)) {
        return nothing_ahead;
    }
    self->most_outcomes = 0;
    uint32_t draw = 0;
    do {
        begin_look(self, vm, (int32_t)draw);
        ets_vm_copy_at_rest(self->copy, vm, statement == ETS_NONE ? entity : ETS_NONE);
        play_out(self, entity, statement, horizon);
    } while (future_ending(&self->seen) == ETS_NONE && ++draw < MAX_DRAWS_TRIED &&
             draw < self->most_outcomes);
    return self->seen;
}

future look_far_ahead_from(lookahead *self, const ets_vm *vm, int entity, int statement) {
    self->goes_far = true;
    future seen = look_ahead_from(self, vm, entity, statement, MAX_LOOKAHEAD_MS);
    self->goes_far = false;
    return seen;
}

int future_ending(const future *seen) {
    return seen->winner_statement != ETS_NONE ? seen->winner_statement : seen->end_statement;
}

int32_t length_of_wait(const ets_script *script, int statement) {
    const ets_statement *line = &ets_script_tree(script)->statements[statement];
    int32_t ms = statement_is(line, "wait") && line->argument_count > 0
                     ? line->arguments[line->argument_count - 1].integer
                     : 0;
    return ms < 0 ? 0 : ms < MAX_LOOKAHEAD_MS ? ms : MAX_LOOKAHEAD_MS;
}
