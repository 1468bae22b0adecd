#include "tools/search/maker.h"

/* ---- In ------------------------------------------------------------------------------------- */

static void write_variable(move_maker *self, int index, value_id id) {
    const search_variable *variable = &self->rules->variables.items[index];
    const uint8_t *value = value_of(self->rules, index, id);
    if (variable->source == OF_THE_VM) {
        ets_model_write(self->rules->timeless, index, value);
    } else if (variable->source == OF_A_RULE) {
        rule_memory *memory = referee_rule_memory(self->judge, (size_t)variable->index);
        memcpy(memory, value, sizeof *memory);
        memory->due = memory->due ? RULE_IS_PENDING : 0;
    } else if (variable->source == OF_HAPPENINGS) {
        uint8_t *happenings = referee_happenings(self->judge);
        for (size_t i = 0; i < variable->size; i++) {
            happenings[i] = (uint8_t)((happenings[i] & ~variable->bits[i]) | value[i]);
        }
    }
}

static void load(move_maker *self, const value_id *state) {
    model *rules = self->rules;
    size_t size = rules->variables.count * sizeof *state;
    if (!self->base) {
        self->base = memcpy(new_state(rules), state, size);
        self->loaded = new_state(rules);
        for (int variable = 0; variable < rules->vm_variables; variable++) {
            write_variable(self, variable, state[variable]);
        }
        ets_model_keep_base(rules->timeless);
    }
    if (self->is_changed) {
        ets_model_reset(rules->timeless);
        memcpy(self->loaded, self->base, size);
    }
    for (int variable = 0; variable < rules->zone; variable++) {
        if (state[variable] != self->loaded[variable] ||
            (self->is_changed && variable >= rules->vm_variables)) {
            write_variable(self, variable, self->loaded[variable] = state[variable]);
        }
    }
}

void maker_begin(move_maker *self, const value_id *state, bool only_looks) {
    load(self, state);
    self->is_changed = !only_looks;
    self->own_reads.count = 0;
    self->rules->runs++;
    ets_model_begin(self->rules->timeless, only_looks);
}

/* ---- What the referee reads ----------------------------------------------------------------- */

void maker_note_read(move_maker *self, int variable) {
    if (variable != ETS_NONE && !FIND(each, self->own_reads, *each == variable)) {
        LIST_ADD(self->own_reads, variable);
    }
}

static void note_own(move_maker *self, variable_source source, int index) {
    const model *rules = self->rules;
    for (int i = rules->vm_variables; i < (int)rules->variables.count; i++) {
        const search_variable *each = &rules->variables.items[i];
        if (each->source == source &&
            (source == OF_A_RULE ? each->index == index
                                 : each->bits[index / 8] >> (index % 8) & 1)) {
            maker_note_read(self, i);
            return;
        }
    }
}

void maker_note_rule(void *user, size_t index) {
    note_own(user, OF_A_RULE, (int)index);
}

/* The VM itself tells of accums and entities. */
void maker_note_condition(void *user, int condition) {
    move_maker *self = user;
    if (condition == ETS_NONE) {
        return;
    }
    ets_model *timeless = self->rules->timeless;
    const condition_node *node =
        &conditions_of_rules(self->rules->shared->book)->nodes.items[condition];
    if (node->bit != ETS_NONE) {
        note_own(self, OF_HAPPENINGS, node->bit);
        return;
    }
    switch (node->kind) {
    case CONDITION_WINNER:
    case CONDITION_ENDED:
    case CONDITION_PHASE:
        ets_model_note_read(timeless, ETS_OF_OUTCOME, 0);
        break;
    case CONDITION_OBJECTIVE:
        ets_model_note_read(timeless, ETS_OF_OBJECTIVE,
                            node->team * ETS_OBJECTIVE_COUNT + (int)node->number - 1);
        break;
    case CONDITION_AUTOSPAWN:
    case CONDITION_RESPAWN:
        ets_model_note_read(timeless,
                            node->kind == CONDITION_RESPAWN ? ETS_OF_RESPAWN : ETS_OF_DEFAULT_SPAWN,
                            node->team);
        break;
    case CONDITION_TIMELIMIT:
        ets_model_note_read(timeless, ETS_OF_SETTINGS, 0);
        break;
    default:
        maker_note_condition(self, node->left);
        maker_note_condition(self, node->right);
    }
}

/* ---- Out ------------------------------------------------------------------------------------ */

static uint32_t steps_of(model *rules, const ets_footprint *used, int variable) {
    SCOPED LIST(ets_cell_step) steps = {0};
    for (int i = 0; i < used->step_count; i++) {
        if (used->steps[i].variable == variable) {
            LIST_ADD(steps, used->steps[i]);
        }
    }
    return byte_pool_add(&rules->effects.operands, steps.items, steps.count * sizeof *steps.items);
}

static void add_effect(move_maker *self, const ets_footprint *used, int variable, value_id before) {
    model *rules = self->rules;
    unsigned use = variable < rules->vm_variables ? used->uses[variable] : ETS_READ;
    effect does = {(uint32_t)variable, 0, FOR_ANY_VALUE, NO_VALUE};
    if (use & (ETS_READ | ETS_OVERWRITTEN)) {
        does.written = self->is_changed && variable != rules->stage
                           ? model_read_variable(rules, self->judge, variable, before)
                           : before;
    }
    if (use & ETS_READ) {
        does.kind = FOR_ONE_VALUE;
        does.operand = before;
    } else if (use & ETS_STEPPED) {
        does.kind = BY_CELL_STEPS;
        does.operand = steps_of(rules, used, variable);
    } else if (use & ETS_READ_CLASS) {
        does.kind = FOR_A_CLASS;
        does.operand =
            ets_model_class(rules->timeless, variable, value_of(rules, variable, before));
    }
    size_t place = self->effects.count;
    LIST_ADD(self->effects, does);
    for (; place > 0 && self->effects.items[place - 1].variable > does.variable; place--) {
        self->effects.items[place] = self->effects.items[place - 1];
    }
    self->effects.items[place] = does;
}

ets_footprint maker_finish(move_maker *self, const value_id *state) {
    ets_footprint used = ets_model_finish(self->rules->timeless);
    self->vm_uses = used.uses;
    self->effects.count = 0;
    for (int i = 0; i < used.variable_count; i++) {
        add_effect(self, &used, used.variables[i], state[used.variables[i]]);
    }
    FOR_EACH (variable, self->own_reads) {
        add_effect(self, &used, *variable, state[*variable]);
    }
    if (used.gap) {
        model_note_gap(self->rules, "%s", used.gap);
    }
    return used;
}

effect guard_of(effect does) {
    does.written = does.kind == FOR_ONE_VALUE ? (value_id)does.operand : NO_VALUE;
    return does;
}

effect_list keep_effects(move_maker *self, const effect_draft *draft) {
    self->ids.count = 0;
    FOR_EACH (does, *draft) {
        LIST_ADD(self->ids, effect_of(&self->rules->effects, *does));
    }
    return (effect_list){
        byte_pool_copy(&self->rules->spans, self->ids.items, self->ids.count * sizeof(effect_id)),
        self->ids.count};
}

int64_t model_test(model *self, state_test test, const value_id *state, effect_list *guard) {
    move_maker *maker = self->maker;
    maker_begin(maker, state, true);
    referee_begin_move(maker->judge, ETS_NONE);
    int64_t value = test.value(test.user, self, maker->judge);
    maker_finish(maker, state);
    *guard = keep_effects(maker, &maker->effects);
    return value;
}
