/* The built-in rules about how a round ends.
 *
 * Whether a handler is "on its way" to an ending is not reasoned out but tried: a copy of the round
 * lets that handler go on alone. A second copy, left wholly alone, shows whether the round would
 * come to that ending all the same. */
#include "tools/base/times.h"
#include "tools/base/words.h"
#include "tools/rules/referee_parts.h"

uint32_t ending_notices(const referee_input *shared) {
    bool may_wait_too_late = shared->time_up_runs_lines && shared->deciders.count > 0;
    return ETS_NOTICE_BIT(ETS_NOTICE_DISCARDED) | ETS_NOTICE_BIT(ETS_NOTICE_TIME_UP) |
           ETS_NOTICE_BIT(ETS_NOTICE_WORLD) |
           (may_wait_too_late ? ETS_NOTICE_BIT(ETS_NOTICE_BLOCKED) : 0);
}

bool discards_on_purpose(const referee *self, int handler) {
    const ets_tree *tree = self->shared->loaded->tree;
    for (int i = 0; handler != ETS_NONE && i < tree->handlers[handler].statement_count; i++) {
        const ets_statement *line = &tree->statements[tree->handlers[handler].first_statement + i];
        if (line->action && line->action->blocking == ETS_ALWAYS_BLOCKS) {
            return statement_is(line, "resetscript");
        }
    }
    return false;
}

static void suspect(referee *self, violation fault, future lost) {
    fault.ending = future_ending(&lost);
    fault.team = lost.winner;
    if (fault.ending != ETS_NONE) {
        lost.takes_ms += length_of_wait(self->shared->loaded->script, fault.statement);
        LIST_ADD(self->suspicions, (suspicion){fault, lost});
    }
}

/* Scripts let a triggered handler cut off its caller to choose between branches, so a caller's loss
 * counts only if its ending was close at hand. */
static void watch_discard(referee *self, const ets_notice *notice) {
    unsigned wanted =
        notice->was_waiting ? ETS_LEADS_TO_WINNER | ETS_LEADS_TO_END : ETS_LEADS_NEARBY;
    if (notice->statement == ETS_NONE || ets_vm_phase(self->vm) != ETS_RUNNING ||
        !(ets_flow_leads(self->shared->flow, notice->statement) & wanted) ||
        !is_permitted(self->to_look_ahead)) {
        return;
    }
    future lost =
        self->counts_called_off && notice->was_waiting
            ? look_far_ahead_from(self->ahead, self->vm, notice->entity, notice->statement)
            : look_ahead_from(self->ahead, self->vm, notice->entity, notice->statement,
                              MAX_LOOKAHEAD_MS);
    bool is_called_off =
        lost.winner_statement != ETS_NONE && discards_on_purpose(self, notice->cause);
    if (notice->was_waiting ? is_called_off && !self->counts_called_off
                            : is_called_off || lost.depth > 1) {
        return;
    }
    violation fault = violation_of(FAULT_LOST_ENDING, notice->ms);
    fault.statement = notice->statement;
    fault.entity = notice->entity;
    fault.cause = notice->cause;
    fault.was_waiting = notice->was_waiting;
    fault.restart = lost.last_leg != ETS_NONE ? lost.last_leg
                    : is_called_off           ? notice->statement
                                              : ETS_NONE;
    suspect(self, fault, lost);
}

/* A handler that stands at `wait_while_equal` is waiting for something that has yet to be done. */
static bool awaits_a_change(const referee *self, int entity, int statement) {
    const ets_statement *line = &self->shared->loaded->tree->statements[statement];
    const ets_argument *words = line->arguments;
    if (line->argument_count < 3 || !same_name(words[1].text, "wait_while_equal")) {
        return false;
    }
    int owner = words[0].kind == ETS_ARG_ACCUM ? entity : ETS_NONE;
    return statement_is(line, "cvar") ||
           ets_vm_accum(self->vm, owner, words[0].integer) == words[2].integer;
}

/* A wait or a move that is longer than a fuse is a countdown, which players know that they must see
 * out. */
static bool is_deciding(const referee *self, int entity, int line) {
    if (line == ETS_NONE || !is_deciding_line(self->shared, line)) {
        return false;
    }
    const ets_script *script = self->shared->loaded->script;
    int32_t ms = ets_effects_of_line(script, line).starts_move
                     ? ets_vm_entity(self->vm, entity).move_ms
                     : length_of_wait(script, line);
    return ms <= ETS_FAR_MS && !awaits_a_change(self, entity, line);
}

static bool is_short_delay(const ets_entity *facts) {
    return facts->delay_ms > 0 && facts->delay_ms <= ETS_FAR_MS;
}

/* `statement` is the wait, or ETS_NONE if the entity is a target_delay. */
static void suspect_late_winner(referee *self, int entity, int statement, int32_t ms) {
    if (!is_permitted(self->to_look_ahead)) {
        return;
    }
    future late = look_ahead_from(self->ahead, self->vm, entity, statement, ETS_FAR_MS);
    if (late.winner_statement != ETS_NONE && late.winner != ETS_NO_TEAM) {
        violation fault = violation_of(FAULT_WRONG_WINNER, ms);
        fault.entity = entity;
        fault.statement = statement == ETS_NONE ? late.winner_statement : statement;
        suspect(self, fault, late);
    }
}

static void watch_late_wait(referee *self, int entity, int statement, int32_t ms) {
    if (ets_vm_phase(self->vm) == ETS_RUNNING && is_deciding(self, entity, statement)) {
        suspect_late_winner(self, entity, statement, ms);
    }
}

static void watch_time_up(referee *self, const ets_notice *notice) {
    for (size_t i = 0; i < self->shared->deciders.count; i++) {
        int entity = self->shared->deciders.items[i];
        if (self->reader.user && entity != self->decider) {
            continue;
        }
        if (self->reader.user) {
            self->reader.on_wait(self->reader.user, entity);
        }
        ets_entity facts = ets_vm_entity(self->vm, entity);
        watch_late_wait(self, entity, facts.waiting_at, notice->ms);
        if (ets_vm_phase(self->vm) == ETS_RUNNING && is_short_delay(&facts)) {
            suspect_late_winner(self, entity, ETS_NONE, notice->ms);
        }
    }
    self->time_is_up = true; /* next comes `timelimit_hit`, in which any wait is too long */
}

void watch_endings(referee *self, const ets_notice *notice) {
    if (notice->kind == ETS_NOTICE_DISCARDED) {
        watch_discard(self, notice);
    } else if (notice->kind == ETS_NOTICE_TIME_UP) {
        watch_time_up(self, notice);
    } else if (notice->kind == ETS_NOTICE_BLOCKED && self->time_is_up) {
        watch_late_wait(self, notice->entity, notice->statement, notice->ms);
    } else if (notice->kind == ETS_NOTICE_WORLD && notice->index == ETS_HAPPENING_OVERTIME) {
        self->went_into_overtime = true;
    }
}

static bool is_made_up_for(const referee *self, const future *lost) {
    ets_vm *copy = lookahead_copy(self->ahead, self->vm, lost->draw);
    ets_vm_set_time_up(copy, ETS_NEVER);
    int32_t until = later_by(ets_vm_clock(self->vm), lost->takes_ms + GRACE_MS);
    while (lost->end_statement != ETS_NONE ||
           !lookahead_has_had_winner(self->ahead, lost->winner)) {
        int32_t next = ets_vm_next_activity(copy);
        if (next > until) {
            return ets_vm_phase(copy) == ETS_ENDED_BY_SCRIPT;
        }
        ets_vm_advance(copy, next);
    }
    return true;
}

static bool is_confirmed(const referee *self, const suspicion *doubt) {
    if (doubt->fault.kind == FAULT_LOST_ENDING) {
        return ets_vm_phase(self->vm) == ETS_RUNNING && is_permitted(self->to_look_ahead) &&
               !is_made_up_for(self, &doubt->lost);
    }
    return ets_vm_phase(self->vm) != ETS_FAULTED &&
           ets_vm_round(self->vm).winner != doubt->fault.team;
}

/* In Last Man Standing it is the players who break a tie. */
static bool clock_must_decide(const referee_input *shared) {
    return ets_vm_round(shared->ready).gametype != ETS_GAMETYPE_LAST_MAN_STANDING &&
           !ets_facts_of(shared->loaded->setup.dialect)->has_no_winner;
}

static bool is_endless(const referee *self, violation *fault) {
    ets_round round = ets_vm_round(self->vm);
    *fault = violation_of(FAULT_ENDLESS_ROUND, round.ms);
    fault->statement = round.timelimit_ms == ETS_NEVER ? ETS_NONE : round.winner_statement;
    return round.phase == ETS_RUNNING && clock_must_decide(self->shared);
}

static void record_endless_round(referee *self) {
    violation fault;
    if (is_endless(self, &fault)) {
        referee_record(self, &fault);
    }
}

/* A map with neither a limit nor an ending is for practice. */
bool needs_time_limit(const referee_input *shared) {
    return clock_must_decide(shared) &&
           find_action(shared->loaded->script, "wm_endround") != ETS_NONE;
}

void referee_give_up(referee *self) {
    if (ets_vm_round(self->vm).timelimit_ms == ETS_NEVER && needs_time_limit(self->shared)) {
        record_endless_round(self);
    }
}

static void record_fatal_error(referee *self) {
    const ets_fault *cause = ets_vm_fault(self->vm);
    violation fault = violation_of(FAULT_FATAL, ets_vm_clock(self->vm));
    fault.statement = cause->statement;
    fault.entity = cause->entity;
    /* A cycle of triggers may be cut at any of its lines. */
    for (int i = 0; cause->depth > cause->chain_length && i < cause->chain_length; i++) {
        int statement = cause->chain[i].statement;
        fault.statement = statement < fault.statement ? statement : fault.statement;
    }
    referee_record(self, &fault);
}

void judge_endings(referee *self) {
    self->time_is_up = false;
    FOR_EACH (each, self->suspicions) {
        if (is_confirmed(self, each)) {
            referee_record(self, &each->fault);
        }
    }
    self->suspicions.count = 0;
    if (self->went_into_overtime) {
        self->went_into_overtime = false;
        ets_vm *copy = lookahead_copy(self->ahead, self->vm, 0);
        ets_vm_advance(copy, later_by(ets_vm_clock(self->vm), GRACE_MS));
        if (ets_vm_phase(copy) == ETS_RUNNING) {
            record_endless_round(self);
        }
    }
    if (ets_vm_phase(self->vm) == ETS_FAULTED) {
        record_fatal_error(self);
    }
}

const suspicion_list *referee_end_move(referee *self) {
    FOR_EACH (each, self->suspicions) {
        if (each->fault.kind != FAULT_LOST_ENDING && is_confirmed(self, each)) {
            referee_record(self, &each->fault);
        }
    }
    const bool *ignores = self->shared->book->ignores;
    LIST_KEEP(each, self->suspicions,
              each->fault.kind == FAULT_LOST_ENDING && !ignores[FAULT_LOST_ENDING] &&
                  is_running(&self->round));
    suspicion overtime = {0};
    if (self->went_into_overtime && !ignores[FAULT_ENDLESS_ROUND] &&
        is_endless(self, &overtime.fault)) {
        LIST_ADD(self->suspicions, overtime);
    }
    if (ets_vm_phase(self->vm) == ETS_FAULTED) {
        record_fatal_error(self);
    }
    return &self->suspicions;
}
