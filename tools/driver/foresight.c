/* A second VM, into which a round is copied to see what would come of it. */
#include "tools/driver/foresight.h"

#include "tools/base/memory.h"
#include "tools/base/words.h"

#include <stdlib.h>

enum { MOST_FRAMES_FORESEEN = 2000, MOST_LUCK_TRIED = 100 };

static const prospect nothing_ahead = {.winner_statement = ETS_NONE, .end_statement = ETS_NONE};

struct foresight {
    ets_vm *copy;
    const ets_tree *tree;
    const ets_flow *flow;
    prospect seen;
    uint32_t most_outcomes; /* of any `accum random` on the way */
};

static bool on_draw(void *user, const ets_draw *draw, int32_t *value) {
    foresight *self = user;
    bool is_dice = draw->statement != ETS_NONE && !draw->only_zero_matters;
    if (is_dice && draw->outcomes > self->most_outcomes) {
        self->most_outcomes = draw->outcomes;
    }
    *value = is_dice ? self->seen.luck : 0;
    return true;
}

static void on_foreseen(void *user, const ets_notice *notice) {
    foresight *self = user;
    prospect *seen = &self->seen;
    if (notice->kind == ETS_NOTICE_BLOCKED) {
        unsigned leads = self->flow ? ets_flow_leads(self->flow, notice->statement) : 0;
        seen->turns_away |= (leads & (ETS_LEADS_AROUND | ETS_IS_TRAVEL)) != 0;
        return;
    }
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

foresight *foresight_new(const ets_vm_config *config, const ets_flow *flow) {
    foresight *self = allocate(1, sizeof *self);
    self->tree = ets_script_tree(config->script);
    self->flow = flow;
    ets_vm_config own = *config;
    own.user = self;
    own.zero_draws = true;
    own.on_draw = config->zero_draws ? NULL : on_draw;
    own.on_notice = on_foreseen;
    if (ets_vm_new(&own, &self->copy) != ETS_OK) {
        out_of_memory();
    }
    return self;
}

void foresight_free(foresight *self) {
    if (self) {
        ets_vm_free(self->copy);
        free(self);
    }
}

ets_vm *foresight_copy(foresight *self, const ets_vm *vm, int32_t luck) {
    size_t size = 0;
    self->seen = nothing_ahead;
    self->seen.luck = luck;
    ets_vm_restore(self->copy, ets_vm_state(vm, &size));
    ets_vm_listen(self->copy, 0);
    return self->copy;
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
    for (int i = statement + 1; i < handler->first_statement + handler->statement_count; i++) {
        if (!is_unmet_call(vm, entity, &tree->statements[i])) {
            return false;
        }
    }
    return true;
}

static void play_out(foresight *self, int entity, int statement, int32_t horizon) {
    prospect *seen = &self->seen;
    ets_vm *copy = self->copy;
    ets_vm_listen(copy, ETS_NOTICE_BIT(ETS_NOTICE_WINNER) | ETS_NOTICE_BIT(ETS_NOTICE_ROUND_END) |
                            ETS_NOTICE_BIT(ETS_NOTICE_BLOCKED));
    ets_round before = ets_vm_round(copy);
    ets_vm_go_on_alone(copy, entity, statement);
    for (int frames = 0; !seen->turns_away && frames < MOST_FRAMES_FORESEEN; frames++) {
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

prospect foresee(foresight *self, const ets_vm *vm, int entity, int statement, int32_t horizon) {
    if (has_nothing_left(self->tree, vm, entity, statement)) {
        return nothing_ahead;
    }
    self->most_outcomes = 0;
    uint32_t luck = 0;
    do {
        foresight_copy(self, vm, (int32_t)luck);
        play_out(self, entity, statement, horizon);
    } while (prospect_ending(&self->seen) == ETS_NONE && ++luck < MOST_LUCK_TRIED &&
             luck < self->most_outcomes);
    return self->seen;
}

int prospect_ending(const prospect *seen) {
    return seen->winner_statement != ETS_NONE ? seen->winner_statement : seen->end_statement;
}

int32_t length_of_wait(const ets_script *script, int statement) {
    const ets_statement *line = &ets_script_tree(script)->statements[statement];
    int32_t ms = statement_is(line, "wait") && line->argument_count > 0
                     ? line->arguments[line->argument_count - 1].integer
                     : 0;
    return ms < 0 ? 0 : ms < LONGEST_PROSPECT_MS ? ms : LONGEST_PROSPECT_MS;
}
