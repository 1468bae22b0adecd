/* Which moves a round has, and what comes of making one. */
#include "tools/search/maker.h"

enum { MAX_STEPS_OF_A_GUARD = 64 };

/* ---- Listening ------------------------------------------------------------------------------ */

static void note_die(transition *made, const ets_draw *draw, int32_t value) {
    bool is_die = draw->statement != ETS_NONE && !draw->only_zero_matters;
    if (!is_die || made->die == NO_DIE) {
        made->die = value == 0 ? made->die : NO_DIE;
    } else {
        made->die = made->die == ANY_DIE || made->die % (int32_t)draw->outcomes == value
                        ? (made->die > value ? made->die : value)
                        : NO_DIE;
    }
}

/* How long a wait or a timer lasts is its clock's business. */
static draw_choice on_draw(void *user, const ets_draw *draw, int32_t *value) {
    move_maker *self = user;
    const referee_input *shared = self->rules->shared;
    bool matters =
        draw->is_choice
            ? draw->statement == ETS_NONE || ets_slice_has_draw(shared->slice, draw)
            : !shared->loaded->config.zero_draws && ets_slice_has_draw(shared->slice, draw);
    *value = 0;
    if (matters && self->base && !is_spread(draw) &&
        !(draw->only_zero_matters && self->awaits_resume)) {
        *value = choose_draw(&self->choices, draw);
        LIST_ADD(self->draws, (planned_draw){draw->entity, draw->statement, *value});
        note_die(&self->made, draw, *value);
    }
    return DRAW_CHOSEN;
}

static void on_notice(void *user, const ets_vm *vm, const ets_notice *notice) {
    (void)vm;
    move_maker *self = user;
    if (notice->kind == ETS_NOTICE_RESUMED) {
        self->made.resumed = notice->statement;
        self->awaits_resume = false;
        return;
    }
    if (notice->kind == ETS_NOTICE_WINNER) {
        self->made.winners_set |= (uint8_t)(1U << (notice->team + 1));
        return;
    }
    self->made.ends = true;
    self->made.ending =
        (round_ending){notice->team, false, notice->statement,
                       self->base && ets_model_has_new_winner(self->rules->timeless)};
}

static void on_wait(void *user, int entity) {
    ets_model_note_read(((move_maker *)user)->rules->timeless, ETS_OF_WAIT, entity);
}

void maker_open(model *self, int first_winner) {
    move_maker *maker = self->maker = allocate(1, sizeof *maker);
    *maker =
        (move_maker){self, referee_new(self->shared, self->reached, false), .is_changed = true};
    maker->round = referee_driver(maker->judge);
    maker->vm = maker->round->vm;
    driver_watch(maker->round, (round_observer){maker,
                                                ETS_NOTICE_BIT(ETS_NOTICE_RESUMED) |
                                                    ETS_NOTICE_BIT(ETS_NOTICE_WINNER) |
                                                    ETS_NOTICE_BIT(ETS_NOTICE_ROUND_END),
                                                on_notice, .on_draw = on_draw});
    referee_limit_lookahead(maker->judge, self->to_go_on);
    referee_start(maker->judge);
    driver_advance(maker->round, ETS_FIRST_PLAY_MS);
    referee_count_called_off(maker->judge);
    ets_vm *side = referee_step_aside(
        maker->judge, (referee_reader){maker, maker_note_condition, maker_note_rule, on_wait});
    if (ets_model_new(self->shared->slice, maker->vm, side, first_winner, &self->timeless) !=
        ETS_OK) {
        out_of_memory();
    }
}

void model_watch_only(model *self, round_observer observer) {
    referee_overlook_endings(self->maker->judge);
    driver_watch(self->maker->round, observer);
}

void maker_close(model *self) {
    move_maker *maker = self->maker;
    if (!maker) {
        return;
    }
    ets_model_free(self->timeless);
    referee_free(maker->judge);
    for (size_t i = 0; maker->watched && i < self->shared->book->rules.count; i++) {
        free(maker->watched[i]);
    }
    void *lists[] = {(void *)maker->watched,
                     maker->base,
                     maker->loaded,
                     maker->own_reads.items,
                     maker->choices.made.items,
                     maker->draws.items,
                     maker->changes.items,
                     maker->plays.items,
                     maker->effects.items,
                     maker->guard.items,
                     maker->outcomes.items,
                     maker->ids.items,
                     maker};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        free(lists[i]);
    }
}

/* ---- Which moves there are ------------------------------------------------------------------ */

static void read_every_part(move_maker *self, int condition) {
    const condition_set *set = conditions_of_rules(self->rules->shared->book);
    if (condition != ETS_NONE) {
        maker_note_condition(self, condition);
        condition_value(set, condition, self->vm, referee_happenings(self->judge));
        read_every_part(self, set->nodes.items[condition].left);
        read_every_part(self, set->nodes.items[condition].right);
    }
}

static void find_what_rules_watch(move_maker *self) {
    model *rules = self->rules;
    const rulebook *book = rules->shared->book;
    const value_id *state = rules->starts.items->state;
    self->watched = allocate(book->rules.count + 1, sizeof *self->watched);
    FOR_EACH (item, book->rules) {
        if (item->kind == RULE_WHENEVER) {
            size_t index = (size_t)(item - book->rules.items);
            maker_begin(self, state, true);
            maker_note_rule(self, index);
            read_every_part(self, item->condition);
            read_every_part(self, item->second);
            maker_finish(self, state);
            self->watched[index] = allocate(rules->variables.count, sizeof(bool));
            FOR_EACH (does, self->effects) {
                self->watched[index][does->variable] = true;
            }
        }
    }
}

/* The clock may overtake each decider on its own, and so need not read them all at once. */
static void add_time_up(model *self, int clock) {
    add_move(self, (search_move){MOVE_TIME_UP, clock, .decider = ETS_NONE});
    FOR_EACH (decider, self->shared->deciders) {
        if (FIND(each, self->clocks,
                 each->kind != ETS_CLOCK_OF_LIMIT && each->entity == *decider)) {
            add_move(self, (search_move){MOVE_TIME_UP, clock, .decider = *decider});
        }
    }
}

/* The plainer of two plays comes first: destroy before plant, build before start. */
static void add_plays(model *self) {
    const referee_input *shared = self->shared;
    for (int entity = 0; entity < ets_vm_entity_count(shared->ready); entity++) {
        for (int verb = ETS_VERB_COUNT - 1; verb >= 0; verb--) {
            if (ets_model_takes(self->timeless, entity, (ets_verb)verb)) {
                add_move(self, (search_move){MOVE_PLAY, entity, (ets_verb)verb, ETS_NONE});
            }
        }
    }
    FOR_EACH (event, shared->events) {
        if (ets_slice_has_handler(shared->slice, event->handler)) {
            add_move(self, (search_move){MOVE_EVENT, (int)(event - shared->events.items),
                                         .decider = ETS_NONE});
        }
    }
}

void maker_list_moves(model *self) {
    if (self->starts.count == 0) {
        return;
    }
    find_what_rules_watch(self->maker);
    note_sums_of_health(self);
    add_plays(self);
    for (int clock = 0; clock < (int)self->clocks.count; clock++) {
        if (clock != self->limit) {
            add_move(self, (search_move){MOVE_TIMER, clock, .decider = ETS_NONE});
        }
    }
    add_time_up(self, self->limit);
    for (int variable = 0; variable < self->vm_variables; variable++) {
        if (ets_model_may_loosen(self->timeless, variable)) {
            add_move(self, (search_move){MOVE_LOOSEN, variable, .decider = ETS_NONE});
        }
    }
}

/* ---- Making one ----------------------------------------------------------------------------- */

static bool make_play(move_maker *self, const search_move *move) {
    size_t count = 0;
    if (self->only_play) {
        self->made.step = step_of_play(*self->only_play);
        return driver_apply(self->round, &self->made.step);
    }
    do {
        self->plays.items =
            reserve(self->plays.items, &self->plays.capacity, count + 1, sizeof(ets_play));
        count = ets_vm_plays_on(self->vm, move->subject, ETS_VERB_BIT(move->verb),
                                self->plays.items, self->plays.capacity);
    } while (count > self->plays.capacity);
    self->plays.count = count;
    if (move->verb == ETS_DAMAGE) {
        add_telling_hits(self, move->subject);
    }
    LIST_KEEP(play, self->plays, referee_allows(self->judge, play));
    if (self->plays.count == 0) {
        return false;
    }
    size_t last = self->plays.count - 1;
    self->made.step =
        step_of_play(self->plays.items[last - choose(&self->choices, (uint32_t)self->plays.count)]);
    return driver_apply(self->round, &self->made.step);
}

static bool send_event(move_maker *self, const search_move *move) {
    const referee_input *shared = self->rules->shared;
    outside_event event = shared->events.items[move->subject];
    self->made.step = step_of_handler(shared->loaded->script, event.entity, event.handler);
    return referee_allows_event(self->judge, event.handler) &&
           driver_apply(self->round, &self->made.step);
}

static bool reach_deadline(move_maker *self, size_t index) {
    rule_memory *memory = referee_rule_memory(self->judge, index);
    maker_note_rule(self, index);
    if (!memory->due) {
        return false;
    }
    memory->due = ets_vm_clock(self->vm);
    if (self->rules->shared->book->rules.items[index].kind == ASSUME_EVERY) {
        referee_play_assumed(self->judge);
    }
    return true;
}

static bool fire(move_maker *self, const search_move *move) {
    model *rules = self->rules;
    const ets_clock *clock = &rules->clocks.items[move->subject];
    self->made.clock = move->subject;
    if (move->subject > rules->limit) {
        return reach_deadline(self, (size_t)clock->entity);
    }
    self->awaits_resume = clock->kind == ETS_CLOCK_OF_WAIT;
    return ets_model_fire(rules->timeless, move->subject, move->kind == MOVE_TIME_UP);
}

static int timer_of(const search_move *move) {
    return move->kind == MOVE_TIMER ? move->subject : ETS_NONE;
}

static bool fits_the_stage(move_maker *self, const search_move *move, const value_id *state) {
    const model *rules = self->rules;
    maker_note_read(self, rules->stage);
    return rules->stage == ETS_NONE || state[rules->stage] == IS_RUNNING ||
           has_turn_left(rules, timer_of(move), state[rules->stage]);
}

static void judge_watchful_rules(move_maker *self) {
    const model *rules = self->rules;
    for (size_t index = 0; index < rules->shared->book->rules.count; index++) {
        const bool *watched = self->watched[index];
        bool is_touched = watched && FIND(each, self->own_reads, watched[*each]);
        for (int variable = 0; watched && !is_touched && variable < rules->vm_variables;
             variable++) {
            is_touched = watched[variable] && (self->vm_uses[variable] & ~ETS_READ_CLASS);
        }
        if (is_touched && ets_vm_phase(self->vm) != ETS_FAULTED) {
            ets_model_note_read(rules->timeless, ETS_OF_OUTCOME, 0);
            referee_judge_rule(self->judge, index);
        }
    }
}

/* ---- What has come of it -------------------------------------------------------------------- */

static void list_changes(move_maker *self, const ets_footprint *used, const value_id *state) {
    const model *rules = self->rules;
    const transition *made = &self->made;
    self->changes.count = 0;
    if (made->kind == MOVE_TIME_UP && made->clock != rules->limit) {
        LIST_ADD(self->changes, (ets_clock_change){rules->limit, ETS_CLOCK_IS_BELOW});
        LIST_ADD(self->changes, (ets_clock_change){rules->limit, ETS_CLOCK_STOPS});
    }
    for (int clock = 0;
         made->kind == MOVE_PLAY && made->step.play.verb == ETS_DEFUSE && clock < rules->limit;
         clock++) {
        const ets_clock *fuse = &rules->clocks.items[clock];
        if (fuse->kind == ETS_CLOCK_OF_FUSE && fuse->entity == made->step.play.entity) {
            LIST_ADD(self->changes,
                     (ets_clock_change){clock, ETS_CLOCK_IS_BELOW, 0,
                                        (ETS_FUSE_MS - ETS_ARMING_MS) / rules->frame_ms +
                                            (ETS_FUSE_MS % rules->frame_ms != 0)});
        }
    }
    for (int i = 0; i < used->change_count; i++) {
        LIST_ADD(self->changes, used->changes[i]);
    }
    for (int clock = rules->limit + 1; clock < (int)rules->clocks.count; clock++) {
        const ets_clock *deadline = &rules->clocks.items[clock];
        int32_t due = referee_rule_memory(self->judge, (size_t)deadline->entity)->due;
        const rule_memory *before = value_of(rules, deadline->variable, state[deadline->variable]);
        int32_t frames = (due - ets_vm_clock(self->vm)) / rules->frame_ms;
        if (due != (before->due ? RULE_IS_PENDING : 0)) {
            LIST_ADD(self->changes,
                     (ets_clock_change){clock, due ? ETS_CLOCK_STARTS : ETS_CLOCK_STOPS,
                                        due ? frames : 0, due ? frames : 0});
        }
    }
}

static void set_stage(move_maker *self) {
    const model *rules = self->rules;
    transition *made = &self->made;
    made->goes_on =
        ets_vm_phase(self->vm) != ETS_FAULTED && (!made->ends || rules->stage != ETS_NONE);
    made->ends = made->ends && ets_vm_phase(self->vm) != ETS_FAULTED;
    made->ending.by_clock = made->kind == MOVE_TIME_UP || made->ending.statement == ETS_NONE;
    effect *stage = FIND(does, self->effects, (int)does->variable == rules->stage);
    made->is_late = stage && stage->kind == FOR_A_CLASS;
    if (stage && (made->ends || made->is_late)) {
        stage->written = stage_after(rules, made->clock);
    }
}

static void keep_transition(move_maker *self, int move) {
    model *rules = self->rules;
    transition *made = &self->made;
    made->effects = keep_effects(self, &self->effects);
    KEEP_SPAN(rules, made->changes, self->changes);
    KEEP_SPAN(rules, made->draws, self->draws);
    LIST_ADD(self->outcomes, add_transition(rules, move, made));
}

/* A guard that holds where two on one variable do. */
static effect both_guards(model *rules, effect a, effect b, value_id value) {
    effect exact = {a.variable, value, FOR_ONE_VALUE, value};
    if (a.kind != BY_CELL_STEPS || b.kind != BY_CELL_STEPS) {
        return exact;
    }
    SCOPED LIST(ets_cell_step) steps = {0};
    FOR_EACH (step, steps_of_effect(rules, &a)) {
        LIST_ADD(steps, *step);
    }
    LIST_ADD(steps, (ets_cell_step){(int32_t)a.variable, ETS_NONE});
    FOR_EACH (step, steps_of_effect(rules, &b)) {
        LIST_ADD(steps, *step);
    }
    if (steps.count > MAX_STEPS_OF_A_GUARD) {
        return exact;
    }
    a.operand =
        byte_pool_add(&rules->effects.operands, steps.items, steps.count * sizeof *steps.items);
    return a;
}

/* A case holds where every one of its ways does. */
static void narrow_guard(move_maker *self, const value_id *state) {
    size_t place = 0;
    FOR_EACH (does, self->effects) {
        effect needed = guard_of(*does);
        while (place < self->guard.count && self->guard.items[place].variable < needed.variable) {
            place++;
        }
        if (needed.kind == FOR_ANY_VALUE) {
            continue;
        }
        if (place == self->guard.count || self->guard.items[place].variable != needed.variable) {
            LIST_ADD(self->guard, needed);
            effect *gap = self->guard.items + place;
            memmove(gap + 1, gap, (self->guard.count - 1 - place) * sizeof *gap);
            *gap = needed;
        }
        effect *known = self->guard.items + place;
        if (known->kind != needed.kind || known->operand != needed.operand) {
            *known = both_guards(self->rules, *known, needed, state[needed.variable]);
        }
    }
}

static void make_one_way(move_maker *self, int index, const value_id *state) {
    model *rules = self->rules;
    search_move move = rules->moves.items[index];
    maker_begin(self, state, false);
    referee_begin_move(self->judge, move.decider);
    self->made = (transition){move.kind, ETS_NONE, .die = ANY_DIE, .resumed = ETS_NONE};
    self->draws.count = 0;
    self->awaits_resume = false;
    bool is_made =
        fits_the_stage(self, &move, state) && (move.kind == MOVE_PLAY    ? make_play
                                               : move.kind == MOVE_EVENT ? send_event
                                                                         : fire)(self, &move);
    if (is_made) {
        judge_watchful_rules(self);
        if (ets_vm_fault(self->vm)) {
            self->made.ending.statement = ets_vm_fault(self->vm)->statement;
        }
        const suspicion_list *suspicions = referee_end_move(self->judge);
        KEEP_SPAN(rules, self->made.suspicions, *suspicions);
        KEEP_SPAN(rules, self->made.faults, *referee_violations(self->judge));
    }
    self->made.mark = rules->owner.mark_move ? rules->owner.mark_move(rules->owner.user) : 0;
    ets_footprint used = maker_finish(self, state);
    effect *stage = FIND(does, self->effects, (int)does->variable == rules->stage);
    if (stage && state[rules->stage] != IS_RUNNING) {
        *stage = guard_on_stage(rules, timer_of(&move), state[rules->stage]);
    }
    narrow_guard(self, state);
    if (!is_made) {
        return;
    }
    list_changes(self, &used, state);
    set_stage(self);
    keep_transition(self, index);
    if (move.kind == MOVE_TIMER && used.tests_clock && move.subject < rules->limit &&
        !move.has_last_frame) {
        rules->moves.items[index].has_last_frame = true;
        add_time_up(rules, move.subject);
    }
}

static void loosen(move_maker *self, int index, const value_id *state) {
    model *rules = self->rules;
    int variable = rules->moves.items[index].subject;
    effect does = {(uint32_t)variable, state[variable], FOR_ONE_VALUE, state[variable]};
    uint64_t nearer[ETS_MAX_VALUE_SIZE / sizeof(uint64_t)];
    LIST_ADD(self->guard, does);
    self->changes.count = self->draws.count = 0;
    for (int i = 0; ets_model_loosen(rules->timeless, variable,
                                     value_of(rules, variable, state[variable]), i, nearer);
         i++) {
        does.written = model_add_value(rules, variable, nearer,
                                       rules->variables.items[variable].size, state[variable]);
        self->effects.count = 0;
        LIST_ADD(self->effects, does);
        self->made = (transition){MOVE_LOOSEN, ETS_NONE, .die = ANY_DIE, .resumed = ETS_NONE,
                                  .goes_on = true};
        keep_transition(self, index);
    }
}

transition_span model_try(model *self, int move, const ets_play *only, const value_id *state,
                          effect_list *guard) {
    move_maker *maker = self->maker;
    maker->only_play = only;
    maker->guard.count = maker->outcomes.count = 0;
    if (self->moves.items[move].kind == MOVE_LOOSEN) {
        loosen(maker, move, state);
    } else {
        do {
            make_one_way(maker, move, state);
        } while (choose_again(&maker->choices) && maker->choices.ways < MAX_CHOICES &&
                 is_permitted(self->to_go_on));
    }
    if (maker->choices.ways >= MAX_CHOICES) {
        model_note_gap(self,
                       "the random numbers of one moment can fall in over %d ways, and the rest "
                       "were not tried",
                       MAX_CHOICES);
    }
    maker->choices.made.count = maker->choices.ways = 0;
    *guard = keep_effects(maker, &maker->guard);
    return (transition_span){maker->outcomes.items, maker->outcomes.count};
}

transition_span model_learn(model *self, int move, const value_id *state) {
    if (self->owner.learn) {
        return self->owner.learn(self->owner.user, move, state);
    }
    effect_list guard;
    transition_span outcomes = model_try(self, move, NULL, state, &guard);
    return add_case(self, move, guard, outcomes);
}
