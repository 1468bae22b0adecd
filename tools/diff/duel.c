#include "tools/diff/duel.h"

#include "tools/base/words.h"

/* ---- A plan for one version ----------------------------------------------------------------- */

bool own_step(const versions *both, side of, round_step shared, round_step *own) {
    const version *mine = &both->of[of];
    int entity = own_number(both, of, shared.play.entity);
    *own = shared;
    own->play.entity = entity;
    if (entity == ETS_NONE || shared.kind == STEP_PLAY) {
        own->play.goal = own_number(both, of, shared.play.goal);
        return entity != ETS_NONE;
    }
    int handler =
        find_handler(mine->loaded->script, ets_vm_entity(mine->idle.vm, entity).scriptname,
                     shared.event->name, shared.parameters);
    *own = handler == ETS_NONE ? *own : step_of_handler(mine->loaded->script, entity, handler);
    return handler != ETS_NONE;
}

/* Each version has draws of its own, but the old one's timers stand for their twins. */
static void take_draws(duellist *self, const round_plan *plan) {
    const versions *both = self->in->eyes->both;
    FOR_EACH (each, plan->draws) {
        planned_draw draw = *each;
        draw.entity = own_number(both, self->of, draw.entity);
        if ((each->entity >= NEW_ONLY) == (self->of == NEW) ||
            (self->of == NEW && draw.statement == ETS_NONE)) {
            LIST_ADD(self->plan.draws, draw);
        }
    }
    FOR_EACH (each, plan->waits) {
        LIST_ADD(self->plan.waits,
                 (planned_wait){own_number(both, self->of, each->entity), each->from, each->until});
    }
}

/* A step that only sees a clock run out is kept if that clock is below `clocks`. */
static void take_plan(duellist *self, const round_plan *plan, size_t steps, int clocks) {
    round_plan_free(&self->plan);
    self->sources.count = 0;
    take_draws(self, plan);
    for (size_t i = 0; i < steps; i++) {
        plan_step step = plan->steps.items[i];
        if (step.clock == ETS_NONE ? own_step(self->in->eyes->both, self->of, step.step, &step.step)
                                   : step.clock < clocks) {
            LIST_ADD(self->plan.steps, step);
            LIST_ADD(self->sources, (int)i);
        }
    }
}

/* ---- What is seen of it --------------------------------------------------------------------- */

int state_of(const duellist *self, int topic) {
    return (size_t)topic < self->states.count ? self->states.items[topic] : AS_AT_START;
}

static void see_state(duellist *self, int topic, int phrase, int statement) {
    LIST_ADD(self->pending, (observation){topic, phrase, phrase, SETS, statement});
}

static void look_around(duellist *self) {
    sight *eyes = self->in->eyes;
    const ets_vm *vm = self->round.vm;
    for (int entity = 0; entity < (int)self->looks.count; entity++) {
        int topic = eyes->looks[self->of][entity];
        uint32_t look = is_watched(eyes, topic) ? look_at(vm, entity) : 0;
        uint32_t before = self->looks.items[entity];
        if (look != before) {
            const char *label = entity_label(vm, entity);
            self->looks.items[entity] = look;
            LIST_ADD(self->pending,
                     (observation){
                         topic,
                         phrase_of_look(eyes, label, look, before ? before : plain_look(look)),
                         phrase_of_look(eyes, label, look, 0), SETS, self->changed_by[entity]});
        }
        self->changed_by[entity] = ETS_NONE;
    }
    ets_round round = ets_vm_round(vm);
    if (round.timelimit != self->limit) {
        self->limit = round.timelimit;
        see_state(self, TOPIC_OF_LIMIT,
                  phrase_of(eyes, "the time limit becomes %g minutes", (double)round.timelimit),
                  self->limit_set_by);
    }
    if (round.phase != ETS_RUNNING) {
        see_state(self, TOPIC_OF_ENDING, ending_of(eyes, round.phase, round.winner),
                  ets_vm_fault(vm) ? ets_vm_fault(vm)->statement : round.end_statement);
    }
}

static void record(duellist *self, observation_list *seen, moment at) {
    sum_up(self->in->eyes, seen);
    FOR_EACH (each, *seen) {
        if (each->form != SETS || each->state != state_of(self, each->topic)) {
            LIST_ADD(self->history, (history_entry){*each, at, self->history.count});
        }
        while (self->states.count <= (size_t)each->topic) {
            LIST_ADD(self->states, AS_AT_START);
        }
        self->states.items[each->topic] = each->state;
    }
    seen->count = 0;
}

/* Nobody is there to see the start, but a move that begins later also ends later. */
static bool on_settled(void *user, trial *round, bool is_through) {
    (void)is_through;
    duellist *self = user;
    moment at = {round->round->at.now,
                 self->is_after_play ? 1 + self->sources.items[self->steps_made - 1] : 0};
    self->is_after_play = false;
    if (!self->has_started) {
        SCOPED observation_list moves = {0};
        FOR_EACH (each, self->pending) {
            if (each->form == MOVES) {
                LIST_ADD(moves, *each);
            }
        }
        LIST_KEEP(each, self->pending, each->form != MOVES);
        record(self, &moves, at);
        self->has_started = at.ms >= ETS_FIRST_PLAY_MS || !is_running(round->round);
        at.ms = 0;
    }
    if (self->has_started) {
        look_around(self);
        record(self, &self->pending, at);
    }
    return false;
}

static void on_notice(void *user, const ets_vm *vm, const ets_notice *notice) {
    (void)vm;
    duellist *self = user;
    if (notice->kind == ETS_NOTICE_ACTION) {
        see_line(self->in->eyes, self->of, notice->statement, &self->pending);
    } else if (notice->kind == ETS_NOTICE_SETTING) {
        self->limit_set_by =
            notice->index == ETS_SETTING_TIMELIMIT ? notice->statement : self->limit_set_by;
    } else if ((size_t)notice->entity < self->looks.count) {
        self->changed_by[notice->entity] = notice->statement;
    }
}

static void on_apply(void *user, const ets_vm *vm, const round_step *step) {
    (void)vm;
    (void)step;
    duellist *self = user;
    self->is_after_play = true;
    self->steps_made++;
}

static void see_refusal(duellist *self, const round_plan *plan, size_t place) {
    sight *eyes = self->in->eyes;
    const plan_step *step = &plan->steps.items[place];
    see_state(self, topic_of_plays(eyes, step->step.play.entity),
              phrase_of(eyes, "that is not possible"), ETS_NONE);
    record(self, &self->pending, (moment){step->ms, 1 + (int)place});
}

static void play(duellist *self, const round_plan *plan, size_t steps, int32_t until) {
    const versions *both = self->in->eyes->both;
    take_plan(self, plan, steps, 0);
    self->plan.end_ms = until;
    self->history.count = self->states.count = self->pending.count = self->steps_made = 0;
    self->has_started = self->is_after_play = false;
    self->limit = 0;
    self->limit_set_by = ETS_NONE;
    memset(self->changed_by, ETS_NONE, self->looks.count * sizeof *self->changed_by);
    memset(self->looks.items, 0, self->looks.count * sizeof *self->looks.items);
    trial_run(&self->round, &self->plan, (trial_aim){on_settled, self});
    size_t made = self->steps_made - self->is_after_play;
    if (made < self->plan.steps.count && is_running(self->round.round)) {
        see_refusal(self, plan, (size_t)self->sources.items[made]);
    }
    for (size_t i = 0; both->of[self->of].loaded->config.map && i < steps; i++) {
        const plan_step *step = &plan->steps.items[i];
        if (step->clock == ETS_NONE && step->step.kind == STEP_PLAY &&
            own_number(both, self->of, step->step.play.entity) == ETS_NONE) {
            see_refusal(self, plan, i);
        }
    }
}

/* ---- The two together ----------------------------------------------------------------------- */

static int order_by_topic(const void *a, const void *b) {
    const history_entry *first = a;
    const history_entry *second = b;
    return first->seen.topic != second->seen.topic
               ? first->seen.topic - second->seen.topic
               : (first->order > second->order) - (first->order < second->order);
}

static int order_by_moment(const void *a, const void *b) {
    int64_t apart = moments_apart(moment_of(b), moment_of(a));
    return apart ? (apart > 0) - (apart < 0)
                 : ((const mismatch *)a)->topic - ((const mismatch *)b)->topic;
}

static const history_entry *entry_at(const duellist *self, size_t place, int topic) {
    return place < self->history.count && self->history.items[place].seen.topic == topic
               ? &self->history.items[place]
               : NULL;
}

static void compare_topic(duel *self, size_t places[SIDES], int topic) {
    bool is_found = false;
    for (;;) {
        const history_entry *old = entry_at(&self->of[OLD], places[OLD], topic);
        const history_entry *new = entry_at(&self->of[NEW], places[NEW], topic);
        if (!old && !new) {
            return;
        }
        int64_t apart = !old ? -1 : !new ? 1 : moments_apart(old->at, new->at);
        if (!is_found && (apart != 0 || !look_alike(&old->seen, &new->seen))) {
            LIST_ADD(self->mismatches, (mismatch){topic, {old, new}, apart < 0 ? NEW : OLD});
            is_found = true;
        }
        places[OLD] += old != NULL;
        places[NEW] += new != NULL;
    }
}

/* The clock ends the round at another time because the limit is another, and lines come in
 * another order because they are others. */
static bool follows_from_another(const duel *self, const mismatch *found) {
    const history_entry *old = found->of[OLD];
    const history_entry *new = found->of[NEW];
    const topic_facts *topics = self->eyes->topics.items;
    if (topics[found->topic].is_order) {
        return FIND(each, self->mismatches,
                    !topics[each->topic].is_order &&
                        topics[each->topic].level >= topics[found->topic].level &&
                        moments_apart(moment_of(each), moment_of(found)) >= 0);
    }
    return found->topic == TOPIC_OF_ENDING && found->of[found->first]->seen.statement == ETS_NONE &&
           (!old || !new || old->seen.phrase == new->seen.phrase) &&
           FIND(each, self->mismatches, each->topic == TOPIC_OF_LIMIT);
}

static void compare(duel *self) {
    sight *eyes = self->eyes;
    size_t places[SIDES] = {0};
    self->mismatches.count = 0;
    LIST_SORT(self->of[OLD].history, order_by_topic);
    LIST_SORT(self->of[NEW].history, order_by_topic);
    for (int topic = 0; topic < (int)eyes->topics.count; topic++) {
        compare_topic(self, places, topic);
    }
    LIST_SORT(self->mismatches, order_by_moment);
    const mismatch *split = FIND(each, self->mismatches, eyes->topics.items[each->topic].splits);
    moment last = split ? moment_of(split) : (moment){ETS_NEVER};
    SCOPED LIST(mismatch) own = {0};
    FOR_EACH (each, self->mismatches) {
        if (moments_apart(moment_of(each), last) >= 0 && !follows_from_another(self, each)) {
            LIST_ADD(own, *each);
            own.items[own.count - 1].topic =
                each->topic == TOPIC_OF_ENDING
                    ? topic_of_ending(eyes, each->first, each->of[each->first]->seen.statement)
                    : each->topic;
        }
    }
    self->mismatches.count = 0;
    FOR_EACH (each, own) {
        LIST_ADD(self->mismatches, *each);
    }
}

void duel_play(duel *self, const round_plan *plan, size_t steps, int32_t until) {
    play(&self->of[OLD], plan, steps, until);
    play(&self->of[NEW], plan, steps, until);
    compare(self);
}

bool duel_fit(duel *self, const round_plan *plan, const ets_model *timeless, round_plan *fitted) {
    duellist *old = &self->of[OLD];
    int clocks = 0;
    ets_model_clocks(timeless, &clocks);
    take_plan(old, plan, plan->steps.count, clocks - 1);
    old->plan.end_ms = plan->end_ms;
    size_t plays = 0;
    FOR_EACH (each, old->plan.steps) {
        plays += each->clock == ETS_NONE;
    }
    old->steps_made = 0;
    trial_fit(&old->round, &old->plan, timeless, (trial_aim){0});
    *fitted = round_plan_copy(plan);
    fitted->steps.count = 0;
    fitted->end_ms = old->plan.end_ms;
    for (size_t i = 0; i < plays && old->steps_made >= plays; i++) {
        LIST_ADD(fitted->steps, old->plan.steps.items[i]);
    }
    return old->steps_made >= plays;
}

void duel_open(duel *self, sight *eyes, const slices *sliced, bool keeps_record) {
    uint32_t notices = ETS_NOTICE_BIT(ETS_NOTICE_ACTION) | ETS_NOTICE_BIT(ETS_NOTICE_SETTING) |
                       ETS_NOTICE_BIT(ETS_NOTICE_STATE) | ETS_NOTICE_BIT(ETS_NOTICE_REMOVED);
    *self = (duel){eyes};
    for (side of = OLD; of < SIDES; of++) {
        duellist *own = &self->of[of];
        size_t entities = (size_t)eyes->both->of[of].entity_count;
        *own = (duellist){self, of, .looks = {allocate(entities + 1, sizeof(uint32_t)), entities},
                          .changed_by = allocate(entities + 1, sizeof(int))};
        trial_open(&own->round, &sliced->of[of], NULL, keeps_record);
        referee_overlook_endings(own->round.judge);
        driver_watch(own->round.round, (round_observer){own, notices, on_notice, on_apply});
    }
}

void duel_close(duel *self) {
    for (side of = OLD; of < SIDES; of++) {
        duellist *own = &self->of[of];
        trial_close(&own->round);
        round_plan_free(&own->plan);
        void *lists[] = {own->sources.items, own->pending.items, own->states.items,
                         own->looks.items,   own->changed_by,    own->history.items};
        for (size_t i = 0; i < COUNT_OF(lists); i++) {
            free(lists[i]);
        }
    }
    free(self->mismatches.items);
}
