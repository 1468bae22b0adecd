/* Notes what a move reads and writes, from the rows of the lines that run and from the VM's looks.
 * In the VM on the side, which the move cannot change, all is a read. */
#include "analysis/model/model.h"
#include "vm/dispatch.h"
#include "vm/schedule.h"

#include <string.h>

void ets_use_variable(ets_model *model, int variable, unsigned how) {
    if (variable == ETS_NONE || (model->uses[variable] & ETS_OVERWRITTEN)) {
        return;
    }
    if (!model->uses[variable]) {
        model->used[model->used_count++] = variable;
    }
    model->uses[variable] |= (uint8_t)how;
}

static void use_of_round(ets_model *model, ets_variable_kind kind, int index, unsigned how) {
    int first = model->first_of_kind[kind];
    ets_use_variable(model, first == ETS_NONE ? ETS_NONE : first + index, how);
}

static void use_clock(ets_model *model) {
    model->tests_clock = true;
    use_of_round(model, ETS_OF_LIMIT, 0, ETS_READ);
}

static bool is_modelled(const ets_model *model, int entity) {
    return entity >= 0 && entity < model->slice->entity_count;
}

/* ---- Entities ------------------------------------------------------------------------------- */

/* The move of a door is part of its life, and so are those of its team. A repairable vehicle is
 * never pushed, and only its own lines look at its move. */
void ets_use_entity(ets_model *model, int entity) {
    const ets_entity_variables *own = is_modelled(model, entity) ? &model->entities[entity] : NULL;
    if (!own || own->life == ETS_NONE || (model->uses[own->life] & ETS_READ)) {
        return;
    }
    const ets_entity_facts *facts = &model->slice->entities[entity];
    const ets_actor *actor = &facts->original;
    ets_use_variable(model, own->life, ETS_READ);
    if (own->may_be_pushed) {
        ets_use_variable(model, own->move, ETS_READ);
        ets_use_entity(model, actor->leader - 1);
        ets_use_entity(model, actor->next_in_team - 1);
    }
}

static void use_all_entities(ets_model *model, bool only_loose_things) {
    for (int entity = 0; entity < model->slice->entity_count; entity++) {
        if (!only_loose_things || model->entities[entity].has_loose_things) {
            ets_use_entity(model, entity);
        }
    }
}

static void use_existence(ets_model *model, int entity) {
    ets_use_variable(model, model->entities[entity].life, ETS_READ_CLASS);
}

/* With `keeps_everything` a line may rename entities, so any of them may have the name. */
static void use_name(ets_model *model, ets_symbol name, bool is_scriptname, bool in_full) {
    const int *first = is_scriptname ? model->first_scripted : model->first_targeted;
    const int *next = is_scriptname ? model->next_scripted : model->next_targeted;
    for (int slot = name ? first[name] : 0; slot; slot = next[slot - 1]) {
        (in_full ? ets_use_entity : use_existence)(model, slot - 1);
    }
    for (int i = 0; i < model->renamed.count; i++) {
        ets_use_entity(model, model->renamed.items[i]);
    }
}

/* ---- Cells ---------------------------------------------------------------------------------- */

static ets_cell_variables variables_of_accum(const ets_model *model, int entity, int index) {
    return entity == ETS_NONE           ? model->globals[index]
           : is_modelled(model, entity) ? model->entities[entity].accums[index]
                                        : (ets_cell_variables){0, 0};
}

static void read_cell(ets_model *model, ets_cell_variables cell) {
    for (int i = 0; i < cell.count; i++) {
        ets_use_variable(model, cell.first + i, ETS_READ);
    }
}

static void add_step(ets_model *model, int variable, const ets_instruction *at, int32_t cell) {
    if (model->uses[variable] & (ETS_READ | ETS_OVERWRITTEN)) {
        return;
    }
    bool is_taken = ets_step_cell(at->op, at->operands[1].integer, &cell);
    bool finds_equal = (at->op == ETS_OP_ABORT_IF_UNEQUAL) != is_taken &&
                       (at->op == ETS_OP_ABORT_IF_UNEQUAL || at->op == ETS_OP_ABORT_IF_EQUAL ||
                        at->op == ETS_OP_TRIGGER_IF_EQUAL);
    if (finds_equal || model->step_count == ETS_MAX_STEPS) {
        ets_use_variable(model, variable, ETS_READ);
        return;
    }
    ets_use_variable(model, variable, ETS_STEPPED);
    model->steps[model->step_count++] =
        (ets_cell_step){variable, at->op, at->operands[1].integer, is_taken,
                        ets_bits_of(at) == UINT32_MAX ? 0 : ets_bits_of(at)};
}

/* Whether a waiting handler may go on depends on such a cell, so a write of it reads the wait. */
static void use_awaited_cell(ets_model *model, int variable) {
    int owner = model->variables.items[variable].entity;
    ets_use_variable(model, variable, ETS_READ);
    for (int entity = 0; entity < model->slice->entity_count; entity++) {
        if (model->entities[entity].awaits_cell && (owner == ETS_NONE || owner == entity)) {
            ets_use_variable(model, model->entities[entity].wait, ETS_READ);
        }
    }
}

static void use_cell_variable(ets_model *model, const ets_vm *vm, const ets_actor *actor,
                              const ets_instruction *at, int variable) {
    const ets_cell_layout *layout = &model->layouts.items[variable];
    bool writes = ets_writes(at, ETS_CELL);
    bool reads = ets_reads(at) & ETS_CELL;
    if (layout->is_one_bit && !(layout->bits & ets_bits_of(at))) {
        return;
    }
    if (vm != model->vm) {
        if (reads && (!writes || !ets_is_inline(at))) {
            ets_use_variable(model, variable, ETS_READ);
        }
    } else if (writes && layout->is_awaited) {
        use_awaited_cell(model, variable);
    } else if (!reads && (layout->is_one_bit || ets_bits_of(at) == UINT32_MAX)) {
        ets_use_variable(model, variable, ETS_OVERWRITTEN);
    } else if (layout->is_one_bit || !ets_is_inline(at)) {
        ets_use_variable(model, variable, ETS_READ);
    } else {
        add_step(model, variable, at, *ets_cell(vm, actor, at));
    }
}

static void use_known_cvar(ets_model *model, int cvar) {
    for (int team = ETS_AXIS; team <= ETS_ALLIES; team++) {
        if (cvar == ets_respawn_cvar(team)) {
            use_of_round(model, ETS_OF_RESPAWN, team, ETS_READ);
            return;
        }
    }
    use_of_round(model, ETS_OF_SETTINGS, 0, ETS_READ);
}

static ets_cell_variables variables_of_cell(ets_model *model, const ets_actor *actor,
                                            const ets_instruction *at) {
    int index = at->operands[0].integer;
    if (at->scope == ETS_CVAR && index < ETS_KNOWN_CVAR_COUNT) {
        use_known_cvar(model, index);
        if (index == ETS_CVAR_TIMELIMIT && ets_writes(at, ETS_CELL) && !ets_is_inline(at) &&
            actor == &model->vm->actors[ets_number_of(actor)]) {
            use_of_round(model, ETS_OF_LIMIT, 0, ETS_READ);
        }
    }
    return at->scope == ETS_CVAR
               ? model->cvars[index]
               : variables_of_accum(
                     model, at->scope == ETS_OWN_ACCUM ? ets_number_of(actor) : ETS_NONE, index);
}

/* ---- Lines ---------------------------------------------------------------------------------- */

static void use_setting(ets_model *model, const ets_instruction *at, unsigned how) {
    int second_team = at->operands[1].integer ? ETS_ALLIES : ETS_AXIS;
    if (at->op == ETS_OP_SET_OBJECTIVE) {
        use_of_round(model, ETS_OF_OBJECTIVE,
                     second_team * ETS_OBJECTIVE_COUNT + at->operands[0].integer - 1, how);
    } else if (at->op == ETS_OP_SET_AUTOSPAWN) {
        use_of_round(model, ETS_OF_DEFAULT_SPAWN, second_team, how);
    } else if (at->op == ETS_OP_SET_RESPAWN && model->first_of_kind[ETS_OF_RESPAWN] != ETS_NONE) {
        use_of_round(model, ETS_OF_SETTINGS, 0, ETS_READ);
        use_of_round(model, ETS_OF_RESPAWN, at->operands[0].integer, how);
    }
}

static void use_own_parts(ets_model *model, const ets_actor *actor, const ets_instruction *at) {
    enum { OF_MOVE = ETS_OWN_MOVE | ETS_OWN_TURN };
    const ets_opcode_row *row = ets_effects_of(at);
    uint32_t parts = ets_reads(at) | row->writes | (ets_awaits_move(at) ? OF_MOVE : 0);
    int entity = ets_number_of(actor);
    if (!is_modelled(model, entity)) {
        return;
    }
    if ((parts & (OF_MOVE | ETS_OWN_LIFE | ETS_OWN_KEYS)) || row->starts == ETS_STARTS_BY_KILL) {
        ets_use_entity(model, entity);
    }
    if (parts & (OF_MOVE | ETS_OWN_KEYS)) {
        ets_use_variable(model, model->entities[entity].move, ETS_READ);
    }
    if ((row->writes & ETS_OWN_TURN) &&
        row->waits == ETS_NEVER_WAITS) { /* a handler may await the turn */
        ets_use_variable(model, model->entities[entity].wait, ETS_READ);
    }
}

static void use_receivers(ets_model *model, const ets_instruction *at) {
    if (at->op != ETS_OP_TRIGGER_GLOBAL) {
        use_name(model, at->op == ETS_OP_TRIGGER_SELF ? 0 : at->operands[ETS_NAME_OPERAND].integer,
                 true, false);
        return;
    }
    const ets_slice *slice = model->slice;
    for (int entity = 0; entity < slice->entity_count; entity++) {
        int block = slice->entities[entity].original.block;
        if (model->entities[entity].life != ETS_NONE &&
            ets_select_trigger(slice->script, block, at->operands[ETS_TRIGGER_OPERAND].integer) !=
                ETS_NONE) {
            use_existence(model, entity);
        }
    }
}

static bool is_held_back(const ets_vm *vm, const ets_actor *actor, const ets_instruction *at) {
    return at->op == ETS_OP_TRIGGER_IF_EQUAL && *ets_cell(vm, actor, at) != at->operands[1].integer;
}

static void use_line(ets_model *model, const ets_vm *vm, const ets_actor *actor,
                     const ets_instruction *at) {
    const ets_opcode_row *row = ets_effects_of(at);
    bool is_kept = model->slice->lines[at - vm->code].kept;
    if (row == &ets_any_opcode) {
        for (int variable = 0; variable < model->variables.count; variable++) {
            ets_use_variable(model, variable, ETS_READ);
        }
        return;
    }
    if ((is_kept && (ets_reads(at) & ETS_CELL)) || (row->writes & ETS_CELL)) {
        ets_cell_variables cell = variables_of_cell(model, actor, at);
        for (int i = 0; i < cell.count; i++) {
            use_cell_variable(model, vm, actor, at, cell.first + i);
        }
    }
    if (is_kept && ets_is_trigger(at) && !is_held_back(vm, actor, at)) {
        use_receivers(model, at);
    }
    if (ets_is_inline(at)) {
        return;
    }
    if (ets_reads(at) & ETS_OTHER_CELL) {
        ets_instruction other = ets_with_other_cell(at);
        read_cell(model, variables_of_cell(model, actor, &other));
    }
    use_own_parts(model, actor, at);
    if (ets_writes(at, ETS_OWN_MOVE) && vm == model->vm &&
        is_modelled(model, ets_number_of(actor)) && !actor->motion.in_background) {
        model->markers_sought[ets_number_of(actor)] =
            at->op == ETS_OP_GO_TO_MARKER ? vm->names[at->operands[0].integer].marker : 0;
    }
    if (at->op == ETS_OP_ATTACH) {
        use_name(model, at->operands[0].integer, true, false);
    }
    if (row->writes & (ETS_WINNER | ETS_ENDING)) {
        use_of_round(model, ETS_OF_OUTCOME, 0, ETS_READ);
    }
    if ((row->writes & ETS_TIMELIMIT) && vm == model->vm) {
        use_of_round(model, ETS_OF_LIMIT, 0, ETS_READ);
        use_of_round(model, ETS_OF_SETTINGS, 0, ETS_READ);
    }
    if (row->writes & ETS_GUNS) {
        use_of_round(model, ETS_OF_GUNS, 0, ETS_READ);
    }
    if ((row->writes & ETS_SETTINGS) && vm == model->vm) {
        use_setting(model, at, ETS_OVERWRITTEN);
    }
}

void ets_use_line(ets_model *model, const ets_actor *actor, const ets_instruction *at) {
    use_line(model, model->vm, actor, at);
}

/* ---- The watcher ---------------------------------------------------------------------------- */

static ets_model *model_of(ets_watcher *watcher) {
    return (ets_model *)((char *)watcher - offsetof(ets_model, watcher));
}

static void on_line(ets_watcher *watcher, const ets_vm *vm, const ets_actor *actor,
                    const ets_instruction *at) {
    if (model_of(watcher)->is_recording && at->op != ETS_OP_END) {
        use_line(model_of(watcher), vm, actor, at);
    }
}

/* Which handler is discarded matters only if it may lead to an ending. */
static void discard_wait(ets_model *model, int entity) {
    int variable = is_modelled(model, entity) ? model->entities[entity].wait : ETS_NONE;
    if (variable != ETS_NONE) {
        int32_t address = model->vm->actors[entity].address;
        bool leads = address != ETS_NONE && model->slice->lines[address].leads_to_ending;
        ets_use_variable(model, variable, leads ? ETS_READ : ETS_READ_CLASS);
        ets_use_variable(model, variable, ETS_OVERWRITTEN);
    }
}

static void on_look(ets_watcher *watcher, const ets_vm *vm, ets_look what, int which) {
    ets_model *model = model_of(watcher);
    if (!model->is_recording) {
        return;
    }
    switch (what) {
    case ETS_LOOK_AT_ENTITY:
        ets_use_entity(model, which);
        break;
    case ETS_LOOK_AT_WAIT:
        if (vm == model->vm) {
            discard_wait(model, which);
        }
        break;
    case ETS_LOOK_AT_ACCUM:
        read_cell(model,
                  variables_of_accum(model, which / ETS_ACCUM_COUNT - 1, which % ETS_ACCUM_COUNT));
        break;
    case ETS_LOOK_FOR_NAME:
    case ETS_LOOK_AT_NAMESAKES:
        use_name(model, which, false, what == ETS_LOOK_AT_NAMESAKES);
        break;
    case ETS_LOOK_AT_CLOCK:
        if (vm == model->vm) { /* on the side, time is never up */
            use_clock(model);
        }
        if (vm->state->now >= vm->state->time_is_up_at) {
            use_of_round(model, ETS_OF_OUTCOME, 0, ETS_READ);
            if (model->slice->sudden_death) {
                use_of_round(model, ETS_OF_SETTINGS, 0, ETS_READ);
            }
        }
        break;
    default:
        use_all_entities(model, what == ETS_LOOK_AT_LOOSE_THINGS);
    }
}

static void watch(ets_vm *vm, ets_watcher *watcher) {
    if (vm) {
        vm->watcher = watcher;
        ets_vm_listen(vm, vm->notices);
    }
}

void ets_watch_vms(ets_model *model, bool watches) {
    model->watcher = (ets_watcher){on_look, on_line};
    watch(model->vm, watches ? &model->watcher : NULL);
    watch(model->side, watches ? &model->watcher : NULL);
}

/* ---- A move --------------------------------------------------------------------------------- */

void ets_model_begin(ets_model *model, bool only_looks) {
    for (int i = 0; i < model->used_count; i++) {
        model->uses[model->used[i]] = 0;
    }
    model->used_count = model->step_count = model->change_count = 0;
    model->fired = ETS_NONE;
    model->only_looks = only_looks;
    model->tests_clock = false;
    if (!only_looks) {
        ets_note_clocks_before(model);
        for (int entity = 0; entity < model->slice->entity_count; entity++) {
            model->was_live[entity] = ets_has(&model->vm->actors[entity], ETS_LIVE);
            if (model->entities[entity].move != ETS_NONE) {
                model->markers_sought[entity] = 0;
                model->motions_before[entity] = model->vm->actors[entity].motion;
            }
        }
    }
    model->is_recording = true;
    if (model->slice->sudden_death && !only_looks) { /* every wait depends on it */
        use_of_round(model, ETS_OF_LIMIT, 0, ETS_READ);
    }
}

void ets_model_note_read(ets_model *model, ets_variable_kind kind, int which) {
    if (kind == ETS_OF_WAIT) { /* with the move that it may await */
        const ets_entity_variables *own = &model->entities[which];
        int32_t address = model->vm->actors[which].address;
        ets_use_variable(model, own->wait, ETS_READ);
        if (address != ETS_NONE && ets_awaits_move(&model->vm->code[address])) {
            ets_use_variable(model, own->move, ETS_READ);
        }
    } else {
        use_of_round(model, kind, which, ETS_READ);
    }
}

/* Freeing an entity wipes all that it had. */
static void use_if_freed(ets_model *model, int entity) {
    const ets_entity_variables *own = &model->entities[entity];
    if (!model->was_live[entity] || ets_has(&model->vm->actors[entity], ETS_LIVE)) {
        return;
    }
    ets_use_entity(model, entity);
    ets_use_variable(model, own->move, ETS_OVERWRITTEN);
    for (int index = 0; index < ETS_ACCUM_COUNT; index++) {
        for (int i = 0; i < own->accums[index].count; i++) {
            ets_use_variable(model, own->accums[index].first + i, ETS_OVERWRITTEN);
        }
    }
}

static bool has_changed_move(const ets_model *model, int entity) {
    const ets_motion *before = &model->motions_before[entity];
    const ets_motion *after = &model->vm->actors[entity].motion;
    return before->start != after->start || before->ms != after->ms ||
           before->turn_end != after->turn_end || before->in_background != after->in_background;
}

ets_footprint ets_model_finish(ets_model *model) {
    for (int entity = 0; !model->only_looks && entity < model->slice->entity_count; entity++) {
        const ets_entity_variables *own = &model->entities[entity];
        use_if_freed(model, entity);
        if (own->move != ETS_NONE && model->uses[own->move] && has_changed_move(model, entity)) {
            ets_use_variable(model, own->wait, ETS_READ); /* it may be waiting for that */
        }
    }
    model->is_recording = false;
    if (!model->only_looks) {
        ets_note_clock_changes(model);
    }
    return (ets_footprint){model->uses,         model->used,        model->used_count,
                           model->steps,        model->step_count,  model->changes,
                           model->change_count, model->tests_clock, model->gap};
}
