#include "tools/base/threads.h"
#include "tools/base/words.h"
#include "tools/verify/verifier.h"

#include <math.h>

#define SHARE_FOR_PLAIN_FAULTS 0.05 /* of the time */

static bool is_new_fault(const verifier *self, const violation *fault) {
    return (fault->kind == FAULT_BROKEN_RULE || !self->shared->book->ignores[fault->kind]) &&
           !FIND(each, self->result->findings, same_fault(&each->fault, fault));
}

bool is_worth_asking(const verifier *self, const violation *fault) {
    /* The others follow from the ways to end the round, of which more may be known by now. */
    bool stands_alone = fault->kind != FAULT_DEAD_END && fault->kind != FAULT_NO_ENDING &&
                        fault->kind != FAULT_CANNOT_WIN && fault->kind != FAULT_NEEDS_ENEMY;
    return is_new_fault(self, fault) && self->found.stop == GOES_ON &&
           (self->found.effort == 0 || !stands_alone ||
            FIND(each, self->left_open, same_fault(each, fault)));
}

bool has_found(const verifier *self, fault_kind kind) {
    return FIND(each, self->result->findings, each->fault.kind == kind);
}

void add_doubt(verifier *self, const violation *fault) {
    if (!FIND(each, self->result->doubts, same_fault(each, fault))) {
        LIST_ADD(self->result->doubts, *fault);
    }
}

bool comes_by_itself(const void *user, const transition *step) {
    (void)user;
    return is_timer(step);
}

bool ends_by_script(const void *user, const transition *step) {
    (void)user;
    return step->ends && !step->ending.by_clock;
}

/* ---- What no search tries ------------------------------------------------------------------- */

/* An event log can address only the first entity of a name. */
static void note_unreachable_namesakes(model *rules) {
    const referee_input *shared = rules->shared;
    FOR_EACH (each, shared->events) {
        const ets_handler *handler = &shared->loaded->tree->handlers[each->handler];
        bool counts = is_declared_event(handler->event) &&
                      ets_slice_has_handler(shared->slice, each->handler);
        for (int other = 0; counts && other < ets_vm_entity_count(shared->ready); other++) {
            ets_entity facts = ets_vm_entity(shared->ready, other);
            if (other != each->entity && facts.live && facts.block == handler->block) {
                model_note_gap(rules,
                               "the mod's `%s` was tried only on the first entity called `%s`",
                               handler->name, facts.scriptname);
            }
        }
    }
}

static void note_wipeouts(model *rules) {
    const rulebook *book = rules->shared->book;
    bool reads_outcome = FIND(item, book->rules, item->kind == RULE_AT_END) ||
                         FIND(node, conditions_of_rules(book)->nodes,
                              node->kind == CONDITION_WINNER || node->kind == CONDITION_ENDED ||
                                  node->kind == CONDITION_PHASE);
    if (reads_outcome &&
        ets_vm_round(rules->shared->ready).gametype == ETS_GAMETYPE_LAST_MAN_STANDING) {
        model_note_gap(rules,
                       "a rule is about the end of the round, and wiping a team out was not tried");
    }
}

/* ---- All the questions ---------------------------------------------------------------------- */

static void note_faults_of_plan(verifier *self, const round_plan *plan) {
    trial *round = &self->found.round;
    trial_run(round, plan, (trial_aim){0});
    FOR_EACH (fault, *referee_violations(round->judge)) {
        violation sought = *fault;
        if (fault->restart == ETS_NONE && is_new_fault(self, fault) &&
            !add_finding(self, plan, (trial_aim){shows_violation, &sought}, sought)) {
            add_doubt(self, fault);
        }
    }
}

/* The search takes all frames to be of one length. The one after the first moment for a play is
 * longer, so waits that begin then may end together. */
static void seek_races_of_first_frame(verifier *self) {
    const ets_vm *ready = self->shared->ready;
    size_t count = ets_vm_plays(ready, NULL, 0);
    SCOPED ets_play *plays = allocate(count + 1, sizeof *plays);
    ets_vm_plays(ready, plays, count);
    for (size_t i = 0; i < count && search_may_go_on(&self->found); i++) {
        plan_step first = {ETS_FIRST_PLAY_MS, step_of_play(plays[i]), ETS_NONE};
        if (ets_slice_verbs(self->shared->slice, plays[i].entity) & ETS_VERB_BIT(plays[i].verb)) {
            note_faults_of_plan(
                self,
                &(round_plan){{&first, 1}, *self->shared->starts.items, .end_ms = ETS_FAR_MS});
        }
    }
}

/* Before anyone can play, a round is simply played. */
static void seek_faults_of_starts(verifier *self) {
    trial *round = &self->found.round;
    FOR_EACH (draws, self->shared->starts) {
        if (draws > self->shared->starts.items && !search_has_time(&self->found)) {
            break;
        }
        note_faults_of_plan(self, &(round_plan){.draws = *draws, .end_ms = ETS_FIRST_PLAY_MS});
    }
    trial_run(round, &(round_plan){.draws = *self->shared->starts.items, .end_ms = LEFT_ALONE_MS},
              (trial_aim){0});
    self->settled = ets_vm_round(round->vm);
}

/* What is no race is the widest of all. */
static void put_widest_first(finding_list *findings) {
    for (size_t sorted = 1; sorted < findings->count; sorted++) {
        finding next = findings->items[sorted];
        size_t place = sorted;
        for (; place > 0 && (uint32_t)(findings->items[place - 1].window_ms - 1) <
                                (uint32_t)(next.window_ms - 1);
             place--) {
            findings->items[place] = findings->items[place - 1];
        }
        findings->items[place] = next;
    }
}

static void ask_everything(verifier *self) {
    seek_lost_endings(self);
    seek_faults(self);
    seek_broken_rules(self);
    seek_faults_at_rest(self);
    seek_winners(self);
    seek_what_is_possible(self);
    seek_dead_ends(self);
}

/* The search may never get to its questions, so the likeliest fault is sought at once. */
static void seek_plain_lost_endings(void *user) {
    verifier *self = user;
    size_t doubts = self->result->doubts.count;
    self->all = self->sound = guessed_space(&self->found);
    seek_lost_endings(self);
    self->result->doubts.count = doubts;
}

/* For a search that cannot finish: from state to state, with the moves that are known. What a log
 * shows is true anyway, and no other answer is kept. */
static void seek_plain_faults(verifier *self, double deadline) {
    search *found = &self->found;
    size_t doubts = self->result->doubts.count;
    search_stop stop = found->stop;
    found->stop = GOES_ON;
    found->effort = 0;
    found->bounds.deadline = deadline;
    self->all = self->sound = begin_guessing(found);
    seek_lost_endings(self);
    seek_faults(self);
    seek_broken_rules(self);
    seek_winners(self);
    self->result->doubts.count = doubts;
    LIST_KEEP(doubt, self->result->doubts, is_new_fault(self, doubt));
    found->stop = found->stop == INTERRUPTED ? INTERRUPTED : stop;
}

/* All questions are first given a little work, so that a hard one keeps no other waiting. The most
 * is for when the verdict hangs on it. */
static void search_and_ask(verifier *self) {
    search_result *result = self->result;
    search *found = &self->found;
    found->on_large = seek_plain_lost_endings;
    found->user = self;
    self->sound = self->all = explore(found);
    result->states =
        found->stop == GOES_ON ? set_size(found->sets, self->all.reached) : found->states_so_far;
    result->sought_dead_ends =
        self->shared->loaded->config.map && self->shared->unplayed.count == 0 && !found->rules.gap;
    do {
        free(self->left_open.items);
        self->left_open = result->doubts;
        result->doubts = (violation_list){0};
        ask_everything(self);
        LIST_KEEP(doubt, result->doubts, is_new_fault(self, doubt));
    } while (result->doubts.count > 0 && found->stop == GOES_ON &&
             ++found->effort < EFFORTS - (result->findings.count > 0));
    if (found->stop != GOES_ON) { /* then what is open is that which a whole pass has left so */
        free(result->doubts.items);
        result->doubts = self->left_open;
        self->left_open = (violation_list){0};
        LIST_KEEP(doubt, result->doubts, is_new_fault(self, doubt));
    }
    free(self->left_open.items);
}

void verify_round(const referee_input *shared, const search_limits *limits, search_result *result) {
    double started = clock_seconds();
    double deadline = started + limits->seconds - limits->spent;
    double plain_seconds = SHARE_FOR_PLAIN_FAULTS * fmin(limits->seconds, 60);
    *result = (search_result){0};
    verifier self = {shared, result};
    model *rules = &self.found.rules;
    search_open(&self.found, shared,
                (search_bounds){deadline - plain_seconds, limits->bytes, !limits->is_one_of_many});
    note_wipeouts(rules);
    note_unreachable_namesakes(rules);
    seek_faults_of_starts(&self);
    if (rules->starts.count > 0) {
        search_and_ask(&self);
        seek_races_of_first_frame(&self);
    }
    if (self.found.stop == OUT_OF_TIME || self.found.stop == OUT_OF_MEMORY) {
        seek_plain_faults(&self, fmin(deadline, clock_seconds() + plain_seconds));
    }
    put_widest_first(&result->findings);
    result->stop = self.found.stop;
    result->moves = rules->runs;
    result->bytes = self.found.peak_bytes;
    result->gap = rules->gap;
    result->reached = rules->reached;
    rules->gap = NULL;
    rules->reached = NULL;
    if (self.recorder.judge) {
        trial_close(&self.recorder);
    }
    search_close(&self.found);
    result->seconds = clock_seconds() - started;
}

void search_result_free(search_result *result) {
    findings_free(&result->findings);
    FOR_EACH (each, result->ways) {
        round_plan_free(&each->plan);
    }
    free(result->doubts.items);
    free(result->ways.items);
    free(result->open_ways.items);
    free(result->reached);
    free(result->gap);
}
