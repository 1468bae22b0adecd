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

/* Whether the rule is broken; or, if it is a `possible`, met. */
static bool is_met_or_broken(void *user, model *in, referee *judge) {
    const violation *fault = user;
    if (in->shared->book->rules.items[fault->rule].kind == RULE_AT_END) {
        ets_model_note_read(in->timeless, ETS_OF_OUTCOME, 0);
    }
    return referee_judge_rule(judge, (size_t)fault->rule) || referee_violations(judge)->count > 0;
}

static target aim_at_state(void *user, space *in) {
    return target_of_states(
        in, states_where(in->in, in->reached, (state_test){is_met_or_broken, user}), true);
}

static bool shows_possible(void *user, trial *round, bool is_through) {
    (void)is_through;
    return ets_vm_phase(round->vm) != ETS_FAULTED &&
           referee_judge_rule(round->judge, (size_t)((const violation *)user)->rule);
}

static void seek_possible(verifier *self, violation *fault) {
    SCOPED_BY(round_plan_free) round_plan plan = {0};
    answer found = ask(&self->all, &(question){aim_at_state, shows_possible, fault}, &plan);
    if (found == IS_OPEN) {
        add_doubt(self, fault);
    } else if (found == CANNOT_HAPPEN && !has_found(self, FAULT_FATAL) && !self->found.rules.gap) {
        add_finding_without_log(self, *fault);
    }
}

void seek_broken_rules(verifier *self) {
    const rulebook *book = self->shared->book;
    FOR_EACH (item, book->rules) {
        violation fault = violation_of(FAULT_BROKEN_RULE, 0);
        fault.rule = (int)(item - book->rules.items);
        if (!is_worth_asking(self, &fault)) {
            continue;
        }
        if (item->kind == RULE_POSSIBLE) {
            seek_possible(self, &fault);
        } else if (item->kind == RULE_NEVER || item->kind == RULE_ALWAYS ||
                   item->kind == RULE_AT_END) {
            seek_fault(self, &self->sound, &(question){aim_at_state, shows_violation, &fault},
                       fault, NULL);
        }
    }
}
