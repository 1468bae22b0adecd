#include "tools/search/model.h"

#include "tools/base/words.h"
#include "tools/search/zone.h"

enum {
    MAX_VALUES_OF_A_CELL = 20000,
    MAX_SETTLED_STARTS = 16,
    VALUE_WORDS =
        (ETS_MAX_VALUE_SIZE > MAX_HAPPENINGS / 8 ? ETS_MAX_VALUE_SIZE : MAX_HAPPENINGS / 8) / 8,
};

void model_note_gap(model *self, const char *format, ...) {
    if (!self->gap) {
        text_buffer text = {0};
        TEXT_ADD_FORMATTED(&text, format);
        self->gap = text_take(&text);
    }
}

/* ---- Values --------------------------------------------------------------------------------- */

static void note_too_many_values(model *self, int variable) {
    int entity = self->variables.items[variable].entity;
    if (variable == self->zone) {
        self->has_too_many_zones = true;
    } else {
        model_note_gap(self, "a counter of `%s` takes over %d values, and the rest were not tried",
                       entity == ETS_NONE ? "globalaccum"
                       : entity >= ets_vm_entity_count(self->shared->ready)
                           ? "a new entity"
                           : entity_label(self->shared->ready, entity),
                       MAX_VALUES_OF_A_CELL);
    }
}

value_id model_add_value(model *self, int variable, const void *value, size_t size,
                         value_id otherwise) {
    byte_pool *values = &self->variables.items[variable].values;
    uint32_t id = byte_pool_add(values, value, size);
    if (id < (variable == self->zone ? self->most_zones : MAX_VALUES_OF_A_CELL)) {
        return (value_id)id;
    }
    note_too_many_values(self, variable);
    return otherwise;
}

value_id model_read_variable(model *self, referee *judge, int variable, value_id otherwise) {
    const search_variable *read = &self->variables.items[variable];
    uint64_t room[VALUE_WORDS];
    uint8_t *value = (uint8_t *)room;
    if (read->source == OF_THE_VM) {
        ets_model_read(self->timeless, referee_driver(judge)->vm, variable, value);
    } else if (read->source == OF_A_RULE) {
        rule_memory memory = *referee_rule_memory(judge, (size_t)read->index);
        memory.due = memory.due != 0;
        memcpy(value, &memory, sizeof memory);
    } else if (read->source == OF_HAPPENINGS) {
        for (size_t i = 0; i < read->size; i++) {
            value[i] = referee_happenings(judge)[i] & read->bits[i];
        }
    } else {
        return read->source == OF_THE_STAGE && !is_running(referee_driver(judge)) ? IS_OVER : 0;
    }
    return model_add_value(self, variable, value, read->size, otherwise);
}

value_id *new_state(const model *self) {
    return allocate(self->variables.count, sizeof(value_id));
}

void model_read(model *self, referee *judge, value_id *state) {
    for (int variable = 0; variable < (int)self->variables.count; variable++) {
        state[variable] = model_read_variable(self, judge, variable, 0);
    }
}

/* Only charges, and a move that a handler can end early, can have two turns in a frame. */
static bool may_run_out_twice(const ets_clock *clock) {
    return !ets_is_clock_of_entity(clock->kind) ||
           (clock->kind == ETS_CLOCK_OF_MOVE && clock->first_turn < clock->last_turn);
}

bool has_turn_left(const model *self, int clock, value_id stage) {
    int last = stage - AFTER_A_CLOCK;
    if (clock == ETS_NONE || clock >= self->limit || last < 0) {
        return false;
    }
    return clock != last ? !runs_out_before(self, clock, last)
                         : may_run_out_twice(&self->clocks.items[clock]);
}

/* Clocks that leave the same turns to come have one stage. */
value_id stage_after(const model *self, int clock) {
    if (clock == ETS_NONE || clock >= self->limit) {
        return IS_OVER;
    }
    const ets_clock *own = &self->clocks.items[clock];
    const ets_clock *first = FIND(each, self->clocks,
                                  each->first_turn == own->first_turn && may_run_out_twice(each) &&
                                      may_run_out_twice(own));
    return (value_id)(AFTER_A_CLOCK + ((first ? first : own) - self->clocks.items));
}

static uint32_t class_of_turn(int clock, bool is_left) {
    return 2 * (uint32_t)(clock + 1) + is_left;
}

static uint32_t class_of_stage(const model *self, int clock, value_id stage) {
    return class_of_turn(clock, has_turn_left(self, clock, stage));
}

effect guard_on_stage(const model *self, int clock, value_id stage) {
    return (effect){(uint32_t)self->stage, class_of_stage(self, clock, stage), FOR_A_CLASS,
                    NO_VALUE};
}

effect passing_of_turn(const model *self, int clock) {
    return (effect){(uint32_t)self->stage, class_of_turn(clock, true), FOR_A_CLASS,
                    stage_after(self, clock)};
}

static uint32_t number_of(void *user, int variable, value_id value) {
    return *(const uint32_t *)value_of(user, variable, value);
}

static value_id value_for(void *user, int variable, uint32_t number) {
    return model_add_value(user, variable, &number, sizeof number, 0);
}

cell_steps steps_of_effect(const model *self, const effect *does) {
    const pooled_bytes *operand = &self->effects.operands.runs.items[does->operand];
    return (cell_steps){operand->bytes, operand->size / sizeof(ets_cell_step)};
}

static bool take_steps(void *user, const effect *does, uint32_t *number) {
    const model *self = user;
    cell_steps steps = steps_of_effect(self, does);
    return ets_model_step(self->variables.items[does->variable].timeless, steps.items,
                          (int)steps.count, (int32_t *)number);
}

static value_id work_out(void *user, const effect *does, value_id value) {
    model *self = user;
    int variable = (int)does->variable;
    if (does->kind == BY_ZONE_STEP) {
        return step_zone(self, &self->effects.operands.runs.items[does->operand], value);
    }
    if (does->kind == BY_CELL_STEPS) {
        uint32_t number = number_of(self, variable, value);
        return take_steps(self, does, &number)
                   ? model_add_value(self, variable, &number, sizeof number, value)
                   : NO_VALUE;
    }
    bool is_of_the_class =
        variable == self->stage
            ? value != IS_RUNNING &&
                  class_of_stage(self, (int)(does->operand / 2) - 1, value) == does->operand
            : ets_model_class(self->variables.items[variable].timeless,
                              self->variables.items[variable].own,
                              value_of(self, variable, value)) == does->operand;
    return is_of_the_class ? value : NO_VALUE;
}

/* ---- Variables ------------------------------------------------------------------------------ */

static int add_variable(model *self, variable_source source, int index, size_t size) {
    LIST_ADD(self->variables, (search_variable){source, ETS_NONE, index, size});
    return (int)self->variables.count - 1;
}

static int root_of(int *tied, int bit) {
    while (tied[bit] != bit) {
        bit = tied[bit] = tied[tied[bit]];
    }
    return bit;
}

static void tie_happenings(const condition_set *set, int condition, int bit, int *tied) {
    const condition_node *node = condition == ETS_NONE ? NULL : &set->nodes.items[condition];
    if (node && node->bit != ETS_NONE && node->bit != bit) {
        tied[root_of(tied, node->bit)] = root_of(tied, bit);
    } else if (node) {
        tie_happenings(set, node->left, bit, tied);
        tie_happenings(set, node->right, bit, tied);
    }
}

static void add_happenings(model *self, const condition_set *set) {
    int count = (int)set->remembered.count;
    size_t size = conditions_memory_size(set);
    SCOPED int *tied = allocate((size_t)count + 1, sizeof *tied);
    for (int bit = 0; bit < count; bit++) {
        tied[bit] = bit;
    }
    for (int bit = 0; bit < count; bit++) {
        tie_happenings(set, set->remembered.items[bit], bit, tied);
    }
    for (int root = 0; root < count; root++) {
        if (tied[root] == root) {
            int variable = add_variable(self, OF_HAPPENINGS, ETS_NONE, size);
            uint8_t *bits = self->variables.items[variable].bits = allocate(size, 1);
            for (int bit = 0; bit < count; bit++) {
                bits[bit / 8] |= (uint8_t)((root_of(tied, bit) == root) << (bit % 8));
            }
        }
    }
}

/* A rule's deadline is looked at once the frame is over. */
static void add_rules(model *self, const rulebook *book) {
    int turn = self->clocks.items[self->limit].last_turn + 1;
    FOR_EACH (item, book->rules) {
        int index = (int)(item - book->rules.items);
        bool has_clock = item->kind == RULE_WHENEVER || item->kind == ASSUME_EVERY;
        if (has_clock || item->kind == ASSUME_DELIVERIES || item->kind == ASSUME_EVENT) {
            int variable = add_variable(self, OF_A_RULE, index, sizeof(rule_memory));
            if (has_clock) {
                int own_turn = turn + (item->kind == ASSUME_EVERY);
                LIST_ADD(self->clocks,
                         (ets_clock){ETS_CLOCK_OF_LIMIT, index, variable, own_turn, own_turn});
            }
        }
    }
    add_happenings(self, conditions_of_rules(book));
    if (FIND(item, book->rules, !is_assumption(item->kind) && item->kind != RULE_WHENEVER)) {
        self->stage = add_variable(self, OF_THE_STAGE, ETS_NONE, sizeof(int));
        for (int stage = IS_RUNNING; stage < AFTER_A_CLOCK + self->limit; stage++) {
            model_add_value(self, self->stage, &stage, sizeof stage, 0);
        }
    }
}

void model_add_zone(model *self) {
    self->zone = add_variable(self, OF_THE_ZONE, ETS_NONE, 0);
    zone_of_clocks(self, NULL, 0);
}

static void add_variables(model *self) {
    const ets_variable *variables = ets_model_variables(self->timeless, &self->vm_variables);
    for (int i = 0; i < self->vm_variables; i++) {
        LIST_ADD(self->variables,
                 (search_variable){OF_THE_VM, variables[i].entity, ETS_NONE, variables[i].size,
                                   variables[i].flags, .timeless = self->timeless, .own = i});
    }
    int count = 0;
    const ets_clock *clocks = ets_model_clocks(self->timeless, &count);
    for (int i = 0; i < count; i++) {
        LIST_ADD(self->clocks, clocks[i]);
    }
    self->limit = count - 1;
    add_rules(self, self->shared->book);
    model_add_zone(self);
}

/* ---- Starts --------------------------------------------------------------------------------- */

static void play_start(const model *self, trial *round, size_t draws, int32_t ms) {
    trial_run(round, &(round_plan){.draws = self->shared->starts.items[draws], .end_ms = ms},
              (trial_aim){0});
}

static ets_clock_change time_left(const model *self, trial *round, int clock) {
    if (clock <= self->limit) {
        return ets_model_time_left(self->timeless, round->vm, clock);
    }
    int32_t due = referee_rule_memory(round->judge, (size_t)self->clocks.items[clock].entity)->due;
    int32_t frames = ets_vm_frame_number(round->vm, due) -
                     ets_vm_frame_number(round->vm, ets_vm_clock(round->vm));
    return (ets_clock_change){clock, due ? ETS_CLOCK_STARTS : ETS_CLOCK_STOPS, frames, frames};
}

static void add_start(model *self, trial *round, size_t draws, bool is_settled) {
    if (!is_running(round->round) || (is_settled && referee_violations(round->judge)->count > 0)) {
        return;
    }
    round_start start = {new_state(self), .draws = draws, .ms = ets_vm_clock(round->vm),
                         .is_settled = is_settled};
    model_read(self, round->judge, start.state);
    for (int clock = 0; clock < (int)self->clocks.count; clock++) {
        ets_clock_change left = time_left(self, round, clock);
        if (left.kind == ETS_CLOCK_STARTS) {
            LIST_ADD(start.clocks, left);
        }
    }
    LIST_ADD(self->starts, start);
}

static void note_unknown_actions(model *rules) {
    const loaded_map *loaded = rules->shared->loaded;
    for (int i = 0; i < loaded->tree->statement_count; i++) {
        const ets_statement *line = &loaded->tree->statements[i];
        unsigned traits = line->action ? line->action->traits : 0;
        if ((traits & ETS_IS_UNKNOWN) ||
            ((traits & ETS_MAY_DELAY) &&
             ets_slice_has_handler(rules->shared->slice, line->handler))) {
            model_note_gap(rules, "the mod's `%s` at line %d may %s", line->name,
                           statement_line(loaded->script, i),
                           traits & ETS_IS_UNKNOWN ? "do anything" : "wait for any length of time");
        }
    }
}

void model_open_empty(model *self, const referee_input *shared, model_owner owner) {
    *self =
        (model){shared,
                .stage = ETS_NONE,
                .owner = owner,
                .frame_ms = ets_vm_round(shared->ready).frame_ms,
                .most_zones = 1,
                .effects = {.work_out = work_out, number_of, value_for, take_steps, self},
                .reached = allocate((size_t)shared->loaded->tree->handler_count + 1, sizeof(bool))};
    LIST_ADD(self->transitions, (transition){MOVE_LOOK, ETS_NONE, .die = ANY_DIE,
                                             .resumed = ETS_NONE, .goes_on = true});
    byte_pool_add(&self->known_transitions, "", 0);
}

void model_open(model *self, const referee_input *shared, trial *round, permit to_go_on) {
    model_open_empty(self, shared, (model_owner){0});
    self->to_go_on = to_go_on;
    referee_limit_lookahead(round->judge, to_go_on);
    play_start(self, round, 0, LEFT_ALONE_MS);
    maker_open(self, ets_vm_round(round->vm).winner_statement);
    add_variables(self);
    for (int clock = 0; clock < (int)self->clocks.count; clock++) {
        LIST_ADD(self->usual_turns, clock < self->limit
                                        ? ets_model_turn(self->timeless, round->vm, clock)
                                        : self->clocks.items[clock].last_turn);
    }
    for (size_t draws = 0; draws < (shared->past ? 1 : shared->starts.count); draws++) {
        if (draws > 0 && !is_permitted(to_go_on)) {
            break;
        }
        play_start(self, round, draws, ETS_FIRST_PLAY_MS);
        add_start(self, round, draws, false);
        if (draws < MAX_SETTLED_STARTS && !shared->past) {
            driver_advance(round->round, LEFT_ALONE_MS);
            add_start(self, round, draws, true);
        }
    }
    if (shared->has_more_starts && !shared->past) {
        model_note_gap(
            self, "random draws can start the map in over %d ways, and the rest were not tried",
            MAX_STARTS);
    }
    maker_list_moves(self);
    note_unknown_actions(self);
}

size_t model_bytes(const model *self) {
    size_t bytes =
        self->spans.bytes + self->known_transitions.bytes + self->effects.index.bytes +
        self->effects.operands.bytes + self->effects.known.capacity * sizeof(known_effect) +
        self->transitions.capacity * sizeof(transition) + self->cases.capacity * sizeof(case_node);
    FOR_EACH (variable, self->variables) {
        bytes += variable->values.bytes;
    }
    return bytes;
}

void model_close(model *self) {
    maker_close(self);
    free(self->usual_turns.items);
    FOR_EACH (variable, self->variables) {
        free(variable->bits);
        byte_pool_free(&variable->values);
    }
    FOR_EACH (start, self->starts) {
        free(start->state);
        free(start->clocks.items);
    }
    FOR_EACH (move, self->moves) {
        free(move->guards.items);
    }
    free(self->variables.items);
    free(self->clocks.items);
    free(self->starts.items);
    free(self->moves.items);
    free(self->transitions.items);
    free(self->cases.items);
    free(self->reached);
    free(self->gap);
    effects_free(&self->effects);
    byte_pool_free(&self->spans);
    byte_pool_free(&self->known_transitions);
}
