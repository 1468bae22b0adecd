/* Lays a slice out as variables and clocks. */
#include "analysis/model/model.h"
#include "vm/life/brush_hits.h"

#include "vm/plays/plays.h"
#include "vm/schedule.h"

#include <string.h>

enum {
    USUAL_MOST_CHARGES = 2,
    MAX_COUNTED_CHARGES = 12,
    MAX_WAYS_BACK = 1000,
    LONGEST_LIMIT_IN_RULES = 600
};

static int add_variable(ets_model *model, ets_variable_kind kind, int entity, int index,
                        ets_cell_layout layout) {
    ETS_APPEND(&model->arena, model->variables,
               (ets_variable){kind, entity, index, ets_size_of_value(kind)});
    ETS_APPEND(&model->arena, model->layouts, layout);
    return model->variables.count - 1;
}

static int add_plain_variable(ets_model *model, ets_variable_kind kind, int entity, int index) {
    return add_variable(model, kind, entity, index, (ets_cell_layout){0});
}

/* ---- Cells ---------------------------------------------------------------------------------- */

static uint32_t with_lower_bits(uint32_t bits) {
    for (int shift = 1; shift < 32; shift *= 2) {
        bits |= bits >> shift;
    }
    return bits;
}

/* A counter that may come back is exact for as far as all its lines together can take it, so that
 * one that only follows what is built or planted never gets to "very many". */
static void bound_counter(ets_cell_layout *layout, const ets_cell_use *use) {
    int32_t steps = use->all_steps < MAX_WAYS_BACK ? (int32_t)use->all_steps : 0;
    int32_t highest = use->falls ? ets_max(use->highest, use->highest_set) : use->highest;
    int32_t lowest = use->rises ? ets_min(use->lowest, use->lowest_set) : use->lowest;
    bool is_plain = !use->tested_bits && steps > 0;
    if (use->is_rewritten || layout->bits >= ETS_VERY_MANY / 2 || highest >= ETS_VERY_MANY / 2 ||
        lowest <= -ETS_VERY_MANY / 2) {
        layout->bits = UINT32_MAX;
        return;
    }
    if (!use->falls || is_plain) {
        layout->way_back_down = use->falls ? steps : 0;
        layout->highest = highest + layout->way_back_down;
    }
    if (!use->rises || is_plain) {
        layout->way_back_up = use->rises ? steps : 0;
        layout->lowest = lowest - layout->way_back_up;
    }
}

static ets_cell_variables add_cell(ets_model *model, const ets_cell_use *use, ets_scope scope,
                                   int entity, int index) {
    ets_cell_variables added = {model->variables.count, 0};
    ets_cell_layout layout = {scope, use->tested_bits, .lowest = INT32_MIN, .highest = INT32_MAX};
    if (use->compared || (use->tested_bits && (use->is_added_to || !~use->tested_bits))) {
        layout.bits = with_lower_bits(use->tested_bits); /* which carry into the tested ones */
        if (use->compared) {
            bound_counter(&layout, use);
        } else if (use->is_rewritten && !use->is_added_to) {
            layout.bits = UINT32_MAX;
        }
        if (!use->compared) {
            layout.lowest = layout.highest = ETS_VERY_MANY; /* only its bits count */
        }
        int variable = add_variable(model, ETS_OF_CELL, entity, index, layout);
        if (use->is_rewritten && scope != ETS_CVAR && !model->arena.failed) {
            model->variables.items[variable].flags = use->settable_bits;
        }
    } else {
        layout.is_one_bit = true;
        for (uint32_t bits = use->tested_bits; bits; bits &= bits - 1) {
            layout.bits = bits & -bits;
            add_variable(model, ETS_OF_CELL, entity, index, layout);
        }
    }
    added.count = model->variables.count - added.first;
    return added;
}

/* ---- Entities ------------------------------------------------------------------------------- */

typedef struct {
    bool moves, turns_or_moves, moves_by_offset, moves_in_background, awaits_cell, kills, renames;
} block_habits;

static bool renames(const ets_model *model, const ets_instruction *at) {
    const ets_definition *keys =
        at->op == ETS_OP_SET_KEYS ? &model->vm->definitions[at->operands[0].integer] : NULL;
    return keys && model->slice->lines[at - model->vm->code].may_still_run &&
           (ets_field_of(keys, ETS_KEY_SCRIPTNAME) || ets_field_of(keys, ETS_KEY_TARGETNAME) ||
            ets_field_of(keys, ETS_KEY_TARGET) || ets_field_of(keys, ETS_KEY_CLASSNAME) ||
            ets_field_of(keys, ETS_KEY_MESSAGE));
}

static block_habits habits_of(const ets_model *model, int index) {
    const ets_script *script = model->slice->script;
    block_habits habits = {0};
    const ets_block *block = index == ETS_NONE ? NULL : &script->tree.blocks[index];
    for (int i = 0; block && i < block->handler_count; i++) {
        for (const ets_instruction *at = ets_first_of(script, block->first_handler + i);
             at->op != ETS_OP_END; at++) {
            habits.moves |= ets_writes(at, ETS_OWN_MOVE);
            habits.turns_or_moves |=
                ets_writes(at, ETS_OWN_MOVE | ETS_OWN_TURN) || ets_awaits_move(at);
            habits.moves_by_offset |= at->op == ETS_OP_GO_TO_MARKER && at->operands[2].integer;
            habits.awaits_cell |= at->op == ETS_OP_WAIT_WHILE_EQUAL;
            habits.moves_in_background |=
                ets_has_trait(at, ETS_STARTS_MOVE) && !(at->flags & ETS_MOVE_WAITS);
            habits.kills |= ets_effects_of(at)->starts == ETS_STARTS_BY_KILL;
            habits.renames |= renames(model, at);
        }
    }
    return habits;
}

/* A `delete` may name it by where it stands. */
static bool is_sought_by_place(const ets_model *model, const ets_actor *actor) {
    const ets_script *script = model->slice->script;
    const float *place = actor->motion.base;
    for (int i = 0; model->slice->keeps_everything && i < script->code_length; i++) {
        const ets_instruction *at = &script->code[i];
        const ets_field *origin =
            ets_has_trait(at, ETS_DELETES)
                ? ets_field_of(&model->vm->definitions[at->operands[0].integer], ETS_KEY_ORIGIN)
                : NULL;
        if (origin && origin->value.vector[0] == place[0] && origin->value.vector[1] == place[1] &&
            origin->value.vector[2] == place[2]) {
            return true;
        }
    }
    return false;
}

static void link_names(ets_model *model, const ets_actor *actor) {
    int entity = ets_number_of(actor);
    model->next_targeted[entity] = model->first_targeted[actor->targetname];
    model->first_targeted[actor->targetname] = entity + 1;
    model->next_scripted[entity] = model->first_scripted[actor->scriptname];
    model->first_scripted[actor->scriptname] = entity + 1;
}

static void add_entity(ets_model *model, int entity) {
    static const ets_block_facts no_block = {0};
    const ets_slice *slice = model->slice;
    const ets_entity_facts *facts = &slice->entities[entity];
    const ets_actor *actor = &facts->original;
    ets_entity_variables *own = &model->entities[entity];
    *own = (ets_entity_variables){ETS_NONE, ETS_NONE, ETS_NONE};
    if (!actor->slot) {
        return;
    }
    const ets_block_facts *block =
        actor->block == ETS_NONE ? &no_block : &slice->blocks[actor->block];
    block_habits habits = habits_of(model, actor->block);
    bool needs_place =
        (block->moves_matter && block->position_matters) || is_sought_by_place(model, actor);
    own->has_place =
        facts->is_kept && needs_place && ets_has_map(model->vm) && !habits.moves_by_offset;
    if (!own->has_place && (habits.moves || (ets_class_of(actor)->traits & ETS_IS_MOVER))) {
        ets_lose_place(&model->vm->actors[entity]);
    }
    if (!facts->is_kept) {
        return;
    }
    if (facts->life_matters || facts->may_vanish || actor->job == ETS_JOB_SET_UP) {
        own->life = add_plain_variable(model, ETS_OF_LIFE, entity, 0);
        link_names(model, actor);
    }
    if ((block->moves_matter && habits.turns_or_moves) || facts->may_be_pushed) {
        own->move = add_plain_variable(model, ETS_OF_MOVE, entity, 0);
    }
    if (block->has_kept_wait ||
        (actor->address != ETS_NONE && slice->lines[actor->address].has_kept_rest)) {
        own->wait = add_plain_variable(model, ETS_OF_WAIT, entity, 0);
        own->awaits_cell = habits.awaits_cell;
    }
    for (int index = 0; index < ETS_ACCUM_COUNT; index++) {
        own->accums[index] = add_cell(model, &block->accums[index], ETS_OWN_ACCUM, entity, index);
    }
    ets_role role = ets_role_of(actor);
    own->has_loose_things =
        facts->life_matters &&
        (role == ETS_ROLE_OBJECT ||
         (slice->sudden_death && (role == ETS_ROLE_EXPLOSIVE || role == ETS_ROLE_CONSTRUCTIBLE)));
    own->kills = habits.kills;
    own->moves_in_background = habits.moves_in_background;
    own->may_be_pushed = facts->may_be_pushed;
    if (habits.renames) {
        ETS_APPEND(&model->arena, model->renamed, entity);
    }
}

static void add_several(ets_model *model, ets_variable_kind kind, int count) {
    model->first_of_kind[kind] = count > 0 ? model->variables.count : ETS_NONE;
    for (int index = 0; index < count; index++) {
        add_plain_variable(model, kind, ETS_NONE, index);
    }
}

/* Where a script adds minutes, their sum matters only to the clock, unless something tests it. */
static int32_t longest_exact_limit(const ets_model *model) {
    const ets_slice *slice = model->slice;
    const ets_cell_use *use = &slice->cvars[ETS_CVAR_TIMELIMIT];
    if (!use->is_added_to || use->falls || use->tested_bits || use->highest >= ETS_VERY_MANY) {
        return INT32_MAX;
    }
    int32_t longest = ets_max(ets_max(use->highest, model->vm->cvars[ETS_CVAR_TIMELIMIT]),
                              slice->keeps_settings ? LONGEST_LIMIT_IN_RULES : 0);
    for (const ets_instruction *at = model->vm->code;
         at < model->vm->code + slice->script->code_length; at++) {
        longest =
            at->op == ETS_OP_SET_TIMELIMIT ? ets_max(longest, at->operands[1].integer) : longest;
    }
    return longest;
}

static void add_round(ets_model *model) {
    const ets_slice *slice = model->slice;
    for (int index = 0; index < ETS_ACCUM_COUNT; index++) {
        model->globals[index] =
            add_cell(model, &slice->globals[index], ETS_GLOBAL_ACCUM, ETS_NONE, index);
    }
    for (int index = ETS_KNOWN_CVAR_COUNT; index < slice->script->cvar_count; index++) {
        model->cvars[index] = add_cell(model, &slice->cvars[index], ETS_CVAR, ETS_NONE, index);
    }
    bool reads_respawn = false;
    for (int team = ETS_AXIS; team <= ETS_ALLIES; team++) {
        const ets_cell_use *use = &slice->cvars[ets_respawn_cvar(team)];
        reads_respawn |= use->compared || use->tested_bits;
    }
    add_several(model, ETS_OF_OUTCOME, 1);
    add_several(model, ETS_OF_LIMIT, 1);
    add_several(model, ETS_OF_SETTINGS, 1);
    model->longest_limit = longest_exact_limit(model);
    add_several(model, ETS_OF_GUNS, slice->has_guns);
    add_several(model, ETS_OF_OBJECTIVE, slice->keeps_settings ? 2 * ETS_OBJECTIVE_COUNT : 0);
    add_several(model, ETS_OF_DEFAULT_SPAWN,
                slice->keeps_settings || slice->keeps_default_spawns ? 2 : 0);
    add_several(model, ETS_OF_RESPAWN, slice->keeps_settings || reads_respawn ? 2 : 0);
}

/* ---- Clocks --------------------------------------------------------------------------------- */

enum { TURNS_OF_AN_ENTITY = ETS_CLOCK_OF_TIMER + 1 };

static void add_clock(ets_model *model, ets_clock_kind kind, int entity, int variable,
                      bool may_be_early) {
    int after_all = model->slice->entity_count * TURNS_OF_AN_ENTITY;
    int turn = kind == ETS_CLOCK_OF_REST       ? 0
               : kind == ETS_CLOCK_OF_LIMIT    ? after_all + 1
               : !ets_is_clock_of_entity(kind) ? after_all
                                               : entity * TURNS_OF_AN_ENTITY + (int)kind;
    if (variable != ETS_NONE) {
        ETS_APPEND(&model->arena, model->clocks,
                   (ets_clock){kind, entity, variable, may_be_early ? 0 : turn, turn});
    }
}

int ets_model_turn(const ets_model *model, const ets_vm *vm, int clock) {
    const ets_clock *which = &model->clocks.items[clock];
    bool goes_by_entity = which->kind != ETS_CLOCK_OF_REST && ets_is_clock_of_entity(which->kind);
    return goes_by_entity ? vm->place_of[which->entity] * TURNS_OF_AN_ENTITY + (int)which->kind
                          : which->last_turn;
}

/* Whatever something rides on takes its turn before that. */
static bool may_carry(const ets_model *model, const ets_actor *actor, const bool *is_attached_to) {
    return is_attached_to[actor->targetname] || is_attached_to[actor->scriptname] ||
           model->slice->keeps_everything;
}

static void add_clocks_of(ets_model *model, int entity, const bool *is_attached_to) {
    const ets_entity_facts *facts = &model->slice->entities[entity];
    const ets_entity_variables *own = &model->entities[entity];
    const ets_actor *actor = &facts->original;
    ets_role role = ets_role_of(actor);
    bool is_early = may_carry(model, actor, is_attached_to);
    bool takes_dynamite = role == ETS_ROLE_EXPLOSIVE || role == ETS_ROLE_CONSTRUCTIBLE;
    if (facts->life_matters &&
        (role == ETS_ROLE_SWITCH || role == ETS_ROLE_CONSTRUCTIBLE || ets_reports_hits(actor))) {
        add_clock(model, ETS_CLOCK_OF_REST, entity, own->life, false);
    }
    /* A handler that starts in a mover ends its move in the background, if that is due. */
    add_clock(model, ETS_CLOCK_OF_MOVE, entity, own->move,
              is_early || own->moves_in_background || actor->leader);
    add_clock(model, ETS_CLOCK_OF_WAIT, entity, own->wait, is_early);
    add_clock(model, ETS_CLOCK_OF_TIMER, entity, own->life, is_early);
    if (facts->verbs & (takes_dynamite            ? ETS_VERB(PLANT)
                        : role == ETS_ROLE_OBJECT ? ETS_VERB(DROP)
                                                  : 0)) {
        add_clock(model, ETS_CLOCK_OF_FUSE, entity, own->life, false);
    }
    if (facts->life_matters && takes_dynamite &&
        (model->slice->sudden_death || model->slice->counts_dynamite)) {
        add_clock(model, ETS_CLOCK_OF_SPENT_CHARGE, entity, own->life, false);
    }
}

/* ---- The model ------------------------------------------------------------------------------ */

static void study_line(ets_model *model, const ets_instruction *at, bool *is_attached_to) {
    const ets_slice *slice = model->slice;
    const ets_handler *handler = &slice->script->tree.handlers[at->handler];
    if (at->op == ETS_OP_ATTACH) {
        is_attached_to[at->operands[0].integer] = true;
    } else if (at->op == ETS_OP_SET_WINNER && at->statement != model->first_winner &&
               handler->event != &ets_events[ETS_EVENT_SPAWN]) {
        model->later_winner = at->statement;
    } else if (at->op == ETS_OP_COUNT_DYNAMITE) {
        const ets_cell_use *use = ets_use_of_cell((ets_slice *)slice, at);
        int32_t most = use->tested_bits ? MAX_COUNTED_CHARGES : ets_min(use->highest, 99) + 1;
        model->most_charges = ets_min(ets_max(model->most_charges, most), MAX_COUNTED_CHARGES);
    } else if (at->op == ETS_OP_WAIT_WHILE_EQUAL) {
        for (int i = 0; i < model->variables.count; i++) {
            ets_cell_layout *layout = &model->layouts.items[i];
            const ets_variable *variable = &model->variables.items[i];
            layout->is_awaited |=
                variable->kind == ETS_OF_CELL && layout->scope == at->scope &&
                variable->index == at->operands[0].integer &&
                (variable->entity == ETS_NONE ||
                 slice->entities[variable->entity].original.block == handler->block);
        }
    }
}

static void lay_out(ets_model *model) {
    const ets_slice *slice = model->slice;
    const ets_script *script = slice->script;
    ets_arena *arena = &model->arena;
    size_t symbols = (size_t)model->vm->symbols.count;
    size_t entities = (size_t)slice->entity_count;
    bool *is_attached_to = ets_arena_zeroed(arena, symbols, sizeof(bool));
    model->entities = ets_arena_zeroed(arena, entities, sizeof *model->entities);
    model->cvars = ets_arena_zeroed(arena, script->cvar_count, sizeof *model->cvars);
    model->first_targeted = ets_arena_zeroed(arena, symbols, sizeof(int));
    model->first_scripted = ets_arena_zeroed(arena, symbols, sizeof(int));
    model->next_targeted = ets_arena_zeroed(arena, entities, sizeof(int));
    model->next_scripted = ets_arena_zeroed(arena, entities, sizeof(int));
    for (int entity = 0; !arena->failed && entity < slice->entity_count; entity++) {
        add_entity(model, entity);
    }
    if (!arena->failed) {
        add_round(model);
    }
    for (int address = 0; !arena->failed && address < script->code_length; address++) {
        study_line(model, &script->code[address], is_attached_to);
    }
    for (int entity = 0; !arena->failed && entity < slice->entity_count; entity++) {
        is_attached_to[ETS_NO_SYMBOL] = false;
        add_clocks_of(model, entity, is_attached_to);
    }
    add_clock(model, ETS_CLOCK_OF_LIMIT, ETS_NONE, model->first_of_kind[ETS_OF_LIMIT], false);
}

static void take_memory_for_moves(ets_model *model) {
    ets_arena *arena = &model->arena;
    size_t clocks = (size_t)model->clocks.count;
    model->base = ets_arena_take(arena, ets_vm_snapshot_size(model->vm), 1);
    model->uses = ets_arena_zeroed(arena, model->variables.count, 1);
    model->used = ets_arena_take(arena, model->variables.count, sizeof(int));
    model->steps = ets_arena_take(arena, ETS_MAX_STEPS, sizeof *model->steps);
    model->due_before = ets_arena_take(arena, clocks, sizeof(int32_t));
    model->changes = ets_arena_take(arena, 2 * clocks + 1, sizeof *model->changes);
    model->was_live = ets_arena_zeroed(arena, model->slice->entity_count, sizeof(bool));
    model->motions_before = ets_arena_take(arena, model->slice->entity_count, sizeof(ets_motion));
    model->markers_sought = ets_arena_zeroed(arena, model->slice->entity_count, sizeof(ets_ref));
    model->had_many = ets_arena_zeroed(arena, 2 * (size_t)model->slice->entity_count, sizeof(bool));
}

ets_status ets_model_new(const ets_slice *slice, ets_vm *vm, ets_vm *side, int first_winner,
                         ets_model **model) {
    *model = NULL;
    ets_model *made = ets_arena_owner(vm->config.allocator, sizeof *made);
    if (!made) {
        return ETS_NO_MEMORY;
    }
    made->slice = slice;
    made->vm = vm;
    made->side = side;
    made->first_winner = first_winner;
    made->later_winner = ETS_NONE;
    made->most_charges = USUAL_MOST_CHARGES;
    lay_out(made);
    take_memory_for_moves(made);
    if (made->arena.failed) {
        ets_model_free(made);
        return ETS_NO_MEMORY;
    }
    vm->state->now = ets_frame_at_or_after(vm, ETS_MODEL_NOW);
    for (int entity = 0; entity < vm->state->actor_count; entity++) {
        ets_actor *actor = &vm->actors[entity];
        actor->address = ETS_NONE;
        actor->motion.in_background = false;
    }
    ets_watch_vms(made, true);
    ets_model_keep_base(made);
    *model = made;
    return ETS_OK;
}

void ets_model_free(ets_model *model) {
    if (model) {
        ets_watch_vms(model, false);
        ets_arena_free(&model->arena);
    }
}

const ets_variable *ets_model_variables(const ets_model *model, int *count) {
    *count = model->variables.count;
    return model->variables.items;
}

const ets_clock *ets_model_clocks(const ets_model *model, int *count) {
    *count = model->clocks.count;
    return model->clocks.items;
}

bool ets_model_takes(const ets_model *model, int entity, ets_verb verb) {
    if (!(ets_slice_verbs(model->slice, entity) & ETS_VERB_BIT(verb))) {
        return false;
    }
    bool may_change_class = false;
    for (int i = 0; i < model->renamed.count; i++) {
        may_change_class |= model->renamed.items[i] == entity;
    }
    return may_change_class || ets_rule_for(&model->slice->entities[entity].original, verb);
}

void ets_model_keep_base(ets_model *model) {
    ets_vm_save(model->vm, model->base);
}

void ets_model_reset(ets_model *model) {
    ets_vm_restore(model->vm, model->base);
    memset(model->had_many, 0, 2 * (size_t)model->slice->entity_count * sizeof(bool));
}
