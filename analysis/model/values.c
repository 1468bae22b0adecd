/* Reads each kind of variable from a VM, and writes it into the model's. */
#include "analysis/model/model.h"
#include "vm/dispatch.h"
#include "vm/round.h"

#include <string.h>

typedef struct {
    int8_t phase, winner, has_new_winner;
} outcome;

/* Bits of the value of ETS_OF_LIMIT. */
enum { HAS_LIMIT = 1, TIME_IS_UP = 2, IN_OVERTIME = 4, IN_SUDDEN_DEATH = 8 };

typedef struct {
    float minutes;
    int32_t cvars[ETS_KNOWN_CVAR_COUNT]; /* but for the respawn times */
} settings;

_Static_assert(sizeof(settings) <= ETS_MAX_VALUE_SIZE, "the settings fit in a value");

size_t ets_size_of_value(ets_variable_kind kind) {
    return kind == ETS_OF_LIFE       ? ets_life_size()
           : kind == ETS_OF_MOVE     ? ets_move_size()
           : kind == ETS_OF_OUTCOME  ? sizeof(outcome)
           : kind == ETS_OF_SETTINGS ? sizeof(settings)
                                     : sizeof(int32_t);
}

/* ---- Cells ---------------------------------------------------------------------------------- */

static int32_t *cell_of(const ets_model *model, const ets_vm *vm, int index) {
    const ets_variable *variable = &model->variables.items[index];
    ets_scope scope = model->layouts.items[index].scope;
    int32_t *cells = scope == ETS_OWN_ACCUM      ? vm->actors[variable->entity].accums
                     : scope == ETS_GLOBAL_ACCUM ? vm->state->globals
                                                 : vm->cvars;
    return &cells[variable->index];
}

/* The one value that stands for all that the script cannot tell from this. */
static int32_t boil_down(const ets_cell_layout *layout, int32_t value) {
    int32_t bits = (int32_t)((uint32_t)value & layout->bits);
    if (layout->is_one_bit || layout->lowest == ETS_VERY_MANY) {
        return bits;
    }
    return value > layout->highest  ? ETS_VERY_MANY | bits
           : value < layout->lowest ? -ETS_VERY_MANY | bits
                                    : value;
}

bool ets_model_step(const ets_model *model, const ets_cell_step *steps, int count, int32_t *value) {
    int32_t before = *value;
    for (const ets_cell_step *step = steps; step < steps + count; step++) {
        if (step->op == ETS_NONE) {
            *value = before;
        } else if (ets_step_cell((ets_opcode)step->op, step->operand, value) != step->is_taken) {
            return false;
        }
    }
    *value = boil_down(&model->layouts.items[steps->variable], *value);
    return true;
}

bool ets_model_may_loosen(const ets_model *model, int variable) {
    const ets_cell_layout *layout = &model->layouts.items[variable];
    bool has_items = false;
    for (int i = 0; i < model->clocks.count; i++) {
        const ets_clock *clock = &model->clocks.items[i];
        has_items |= clock->variable == variable &&
                     (clock->kind == ETS_CLOCK_OF_FUSE || clock->kind == ETS_CLOCK_OF_SPENT_CHARGE);
    }
    return has_items || layout->way_back_down > 0 || layout->way_back_up > 0;
}

bool ets_model_loosen(const ets_model *model, int variable, const void *value, int index,
                      void *nearer) {
    ets_variable_kind kind = model->variables.items[variable].kind;
    if (kind != ETS_OF_CELL) {
        return kind == ETS_OF_LIFE && ets_loosen_life(value, index, nearer);
    }
    const ets_cell_layout *layout = &model->layouts.items[variable];
    int32_t number = 0;
    memcpy(&number, value, sizeof number);
    bool is_above = number > layout->highest && index < layout->way_back_down;
    bool is_below = number < layout->lowest && index < layout->way_back_up;
    number = is_above ? layout->highest - index : is_below ? layout->lowest + index : 0;
    memcpy(nearer, &number, sizeof number);
    return is_above || is_below;
}

/* ---- The round ------------------------------------------------------------------------------ */

static bool has_new_winner(const ets_model *model, const ets_vm *vm) {
    const ets_tree *tree = &vm->script->tree;
    int statement = vm->state->winner_statement;
    return statement != ETS_NONE && statement != model->first_winner &&
           tree->handlers[tree->statements[statement].handler].event !=
               &ets_events[ETS_EVENT_SPAWN];
}

bool ets_model_has_new_winner(const ets_model *model) {
    return has_new_winner(model, model->vm);
}

static bool is_respawn_cvar(int cvar) {
    return cvar == ets_respawn_cvar(ETS_AXIS) || cvar == ets_respawn_cvar(ETS_ALLIES);
}

static void read_settings(const ets_model *model, const ets_vm *vm, void *value) {
    settings read = {vm->state->timelimit};
    for (int cvar = 0; cvar < ETS_KNOWN_CVAR_COUNT; cvar++) {
        read.cvars[cvar] = is_respawn_cvar(cvar) ? 0 : vm->cvars[cvar];
    }
    if (ets_has_very_long_limit(model, vm)) {
        read.cvars[ETS_CVAR_TIMELIMIT] = model->longest_limit + 1;
        read.minutes = (float)read.cvars[ETS_CVAR_TIMELIMIT];
    }
    memcpy(value, &read, sizeof read);
}

static void write_settings(ets_vm *vm, const void *value) {
    settings written;
    memcpy(&written, value, sizeof written);
    for (int cvar = 0; cvar < ETS_KNOWN_CVAR_COUNT; cvar++) {
        vm->cvars[cvar] = is_respawn_cvar(cvar) ? vm->cvars[cvar] : written.cvars[cvar];
    }
    vm->state->timelimit = vm->state->timelimit_seen = written.minutes;
}

static int32_t read_limit(const ets_vm *vm) {
    const ets_state *state = vm->state;
    bool is_new = state->timelimit != state->timelimit_seen;
    return (ets_vm_round(vm).timelimit_ms != ETS_NEVER ? HAS_LIMIT : 0) |
           (!is_new && state->now >= state->time_is_up_at ? TIME_IS_UP : 0) |
           (state->overtime ? IN_OVERTIME : 0) | (state->sudden_death ? IN_SUDDEN_DEATH : 0);
}

static void write_limit(ets_state *state, int32_t limit) {
    state->time_is_up_at = limit & TIME_IS_UP  ? state->now
                           : limit & HAS_LIMIT ? ETS_PENDING
                                               : ETS_NEVER;
    state->overtime = limit & IN_OVERTIME;
    state->sudden_death = limit & IN_SUDDEN_DEATH;
}

/* ---- Any variable --------------------------------------------------------------------------- */

static int32_t read_number(const ets_model *model, const ets_vm *vm, int index) {
    const ets_variable *variable = &model->variables.items[index];
    const ets_state *state = vm->state;
    switch (variable->kind) {
    case ETS_OF_CELL:
        return boil_down(&model->layouts.items[index], *cell_of(model, vm, index));
    case ETS_OF_WAIT: {
        int32_t address = vm->actors[variable->entity].address;
        return address != ETS_NONE && model->slice->lines[address].has_kept_rest ? address
                                                                                 : ETS_NONE;
    }
    case ETS_OF_LIMIT:
        return read_limit(vm);
    case ETS_OF_GUNS:
        return state->guns_locked[0] | state->guns_locked[1] << 1;
    case ETS_OF_OBJECTIVE:
        return state->objectives[variable->index / ETS_OBJECTIVE_COUNT]
                                [variable->index % ETS_OBJECTIVE_COUNT];
    case ETS_OF_DEFAULT_SPAWN:
        return state->autospawn[variable->index];
    default:
        return vm->cvars[ets_respawn_cvar(variable->index)];
    }
}

static void write_number(ets_model *model, int index, int32_t number) {
    const ets_variable *variable = &model->variables.items[index];
    const ets_cell_layout *layout = &model->layouts.items[index];
    ets_vm *vm = model->vm;
    ets_state *state = vm->state;
    switch (variable->kind) {
    case ETS_OF_CELL: {
        int32_t *cell = cell_of(model, vm, index);
        *cell = layout->is_one_bit ? (int32_t)((uint32_t)*cell & ~layout->bits) | number : number;
        break;
    }
    case ETS_OF_WAIT: {
        ets_actor *actor = &vm->actors[variable->entity];
        actor->address = number;
        actor->started = number == ETS_NONE                    ? 0
                         : ets_waits_a_time(&vm->code[number]) ? ETS_PENDING
                                                               : state->now - 1;
        if (!model->entities[variable->entity].may_be_pushed) {
            actor->motion.turn_end =
                number != ETS_NONE && vm->code[number].op == ETS_OP_TURN ? ETS_PENDING : 0;
        }
        break;
    }
    case ETS_OF_LIMIT:
        write_limit(state, number);
        break;
    case ETS_OF_GUNS:
        state->guns_locked[0] = number & 1;
        state->guns_locked[1] = number & 2;
        break;
    case ETS_OF_OBJECTIVE:
        state->objectives[variable->index / ETS_OBJECTIVE_COUNT]
                         [variable->index % ETS_OBJECTIVE_COUNT] = (uint8_t)number;
        break;
    case ETS_OF_DEFAULT_SPAWN:
        state->autospawn[variable->index] = number;
        break;
    default:
        vm->cvars[ets_respawn_cvar(variable->index)] = number;
    }
}

void ets_model_read(ets_model *model, const ets_vm *vm, int variable, void *value) {
    const ets_variable *read = &model->variables.items[variable];
    if (read->kind == ETS_OF_LIFE) {
        ets_read_life(model, vm, read->entity, value);
    } else if (read->kind == ETS_OF_MOVE) {
        ets_read_move(model, vm, read->entity, value);
    } else if (read->kind == ETS_OF_SETTINGS) {
        read_settings(model, vm, value);
    } else if (read->kind == ETS_OF_OUTCOME) {
        outcome now = {(int8_t)vm->state->phase, vm->state->winner,
                       (int8_t)has_new_winner(model, vm)};
        memcpy(value, &now, sizeof now);
    } else {
        int32_t number = read_number(model, vm, variable);
        memcpy(value, &number, sizeof number);
    }
}

void ets_model_write(ets_model *model, int variable, const void *value) {
    const ets_variable *written = &model->variables.items[variable];
    ets_state *state = model->vm->state;
    if (written->kind == ETS_OF_LIFE) {
        ets_write_life(model, value);
    } else if (written->kind == ETS_OF_MOVE) {
        ets_write_move(model, written->entity, value);
    } else if (written->kind == ETS_OF_SETTINGS) {
        write_settings(model->vm, value);
    } else if (written->kind == ETS_OF_OUTCOME) {
        const outcome *now = value;
        state->phase = (uint8_t)now->phase;
        state->winner = now->winner;
        state->winner_statement = now->has_new_winner ? model->later_winner : model->first_winner;
    } else {
        int32_t number = 0;
        memcpy(&number, value, sizeof number);
        write_number(model, variable, number);
    }
}

bool ets_model_blur(const ets_model *model, int variable, void *value) {
    return model->variables.items[variable].kind == ETS_OF_MOVE && ets_blur_move(value);
}

bool ets_model_class(const ets_model *model, int variable, const void *value) {
    if (model->variables.items[variable].kind == ETS_OF_LIFE) {
        return ets_life_exists(value);
    }
    int32_t address = 0;
    memcpy(&address, value, sizeof address);
    return address != ETS_NONE && model->slice->lines[address].leads_to_ending;
}
