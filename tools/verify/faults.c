/* Faults that a move has in itself, and the user's rules about states. */
#include "tools/verify/verifier.h"

static bool has_fault(const void *user, const transition *step) {
    return FIND(each, step->faults, same_fault(each, user));
}

static target aim_at_fault(void *user, space *in) {
    return target_of_step(in, (transition_filter){has_fault, user}, NO_STATES);
}

void seek_faults(verifier *self) {
    SCOPED violation_list faults = {0};
    FOR_EACH (step, self->found.rules.transitions) {
        FOR_EACH (each, step->faults) {
            if (!FIND(known, faults, same_fault(known, each))) {
                LIST_ADD(faults, *each);
            }
        }
    }
    FOR_EACH (fault, faults) {
        if (is_worth_asking(self, fault)) {
            seek_fault(self, &self->sound, &(question){aim_at_fault, shows_violation, fault},
                       *fault, NULL);
        }
    }
}

/* ---- Rules about states --------------------------------------------------------------------- */

static int64_t breaks_rule(void *user, model *in, referee *judge) {
    const rule *item = &in->shared->book->rules.items[((const violation *)user)->rule];
    bool holds = referee_value(judge, item->condition);
    return item->kind == RULE_NEVER
               ? holds
               : !holds && (item->kind == RULE_ALWAYS || !is_running(referee_driver(judge)));
}

/* Where the rule is broken; or, if it is a `possible`, met. */
static target aim_at_state(void *user, space *in) {
    if (in->is_guess) {
        target anywhere = target_of_states(in, in->reached, false);
        anywhere.test = (state_test){breaks_rule, user};
        return anywhere;
    }
    search *found = in->in;
    const rule *item = &found->rules.shared->book->rules.items[((const violation *)user)->rule];
    state_set judged = item->kind == RULE_AT_END ? set_without(found->sets, in->reached,
                                                               running_states(found, in->reached))
                                                 : in->reached;
    state_set met = states_meeting(found, judged, item->condition);
    bool must_hold = item->kind == RULE_ALWAYS || item->kind == RULE_AT_END;
    return target_of_states(in, must_hold ? set_without(found->sets, judged, met) : met, true);
}

static bool shows_possible(void *user, trial *round, bool is_through) {
    (void)is_through;
    return ets_vm_phase(round->vm) != ETS_FAULTED &&
           referee_judge_rule(round->judge, (size_t)((const violation *)user)->rule);
}

static void seek_possible(verifier *self, violation *fault) {
    if (FIND(way, self->result->ways,
             trial_run(&self->found.round, &way->plan, (trial_aim){shows_possible, fault}))) {
        return;
    }
    SCOPED_BY(round_plan_free) round_plan plan = {0};
    answer found = ask(&self->all, &(question){aim_at_state, shows_possible, fault}, &plan);
    if (found == IS_OPEN) {
        add_doubt(self, fault);
    } else if (found == CANNOT_HAPPEN && !has_found(self, FAULT_FATAL) && !self->found.rules.gap) {
        add_finding_without_log(self, *fault);
    }
}

static void seek_broken_rule(verifier *self, violation *fault) {
    seek_fault(self, &self->sound, &(question){aim_at_state, shows_violation, fault}, *fault, NULL);
}

static void seek_rules_of_kinds(verifier *self, unsigned kinds,
                                void (*seek)(verifier *self, violation *fault)) {
    const rulebook *book = self->shared->book;
    FOR_EACH (item, book->rules) {
        violation fault = violation_of(FAULT_BROKEN_RULE, 0);
        fault.rule = (int)(item - book->rules.items);
        if ((kinds >> item->kind & 1) && is_worth_asking(self, &fault)) {
            seek(self, &fault);
        }
    }
}

void seek_broken_rules(verifier *self) {
    seek_rules_of_kinds(self, 1U << RULE_NEVER | 1U << RULE_ALWAYS | 1U << RULE_AT_END,
                        seek_broken_rule);
}

void seek_what_is_possible(verifier *self) {
    seek_rules_of_kinds(self, 1U << RULE_POSSIBLE, seek_possible);
}
