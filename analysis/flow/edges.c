/* Finds the edges: a line's by its opcode's row, and an entity's by its class's reactions. A node
 * is made when it is first needed, and gets its edges when its turn comes. */
#include "analysis/flow/flow.h"
#include "vm/guesses.h"

enum { ANY_EVENT = ETS_NONE };

/* For a life cycle that does not say. */
static const ets_reaction any_reaction[] = {
    {UINT32_MAX, ETS_SENDS_EVENT, ETS_ITSELF, ANY_EVENT, ETS_ANY_WORD},
    {UINT32_MAX, ETS_SENDS_EVENT, ETS_THE_MANAGER, ANY_EVENT, ETS_ANY_WORD},
    {UINT32_MAX, ETS_USES_TARGETS},
    {UINT32_MAX, ETS_PASSES(ITS_TARGETS, KILL)},
    {UINT32_MAX, ETS_TESTS_CLOCK},
    {0},
};

static const ets_reaction spawning[] = {{ETS_ON(SPAWN), ETS_GETS(SPAWN)}, {0}};
static const ets_reaction guessed_activation[] = {
    {ETS_VERB(ENTER) | ETS_VERB(USE), ETS_GETS(ACTIVATE)}, {0}};

typedef struct {
    ets_flow *flow;
    const ets_script *script;
    unsigned when, sender;               /* of the edges that are being added */
    int *first_listener, *next_listener; /* by name, and by handler: 1 + a `trigger` handler */
} builder;

static inline void add_edge(builder *self, int to) {
    ets_flow *flow = self->flow;
    if (to != ETS_NONE && ets_may_work(flow, 1) && ETS_MAKE_ROOM(&flow->arena, flow->edges)) {
        flow->edges.items[flow->edges.count++] = (ets_edge){to, self->when};
        if (ets_is_handler_node(flow, to)) {
            flow->senders[to] |= (uint8_t)self->sender;
        }
    }
}

static int add_node(ets_flow *flow, int entity, int cause) {
    if (!ETS_MAKE_ROOM(&flow->arena, flow->nodes)) {
        return ETS_NONE;
    }
    flow->nodes.items[flow->nodes.count] = (ets_node){entity, cause, flow->edges.count};
    return flow->nodes.count++;
}

static int node_for(ets_flow *flow, int entity, int cause) {
    int *node = &flow->entities[entity].nodes[cause];
    *node = *node ? *node : add_node(flow, entity, cause);
    return *node;
}

static void send_to_block(builder *self, int index, int event, ets_symbol word) {
    const ets_block *block = &self->script->tree.blocks[index];
    if (!ets_may_work(self->flow, block->handler_count / 8)) {
        return;
    }
    if (word != ETS_ANY_WORD) {
        add_edge(self,
                 ets_select_handler(self->script, index, &(ets_message){&ets_events[event], word}));
        return;
    }
    const ets_event *wanted = event == ANY_EVENT ? NULL : &ets_events[event];
    const ets_entry_point *entries = self->script->entry_points;
    for (int i = block->first_handler, end = i + block->handler_count; i < end; i++) {
        if (entries[i].event == wanted || !wanted) {
            add_edge(self, i);
        }
    }
}

static void send(builder *self, int entity, int event, ets_symbol word) {
    ETS_FOR_WIRES (block, self->flow, entity, BLOCK) {
        send_to_block(self, block->value, event, word);
    }
}

/* ---- Entities ------------------------------------------------------------------------------- */

static void react_at(builder *self, int entity, const ets_reaction *reaction) {
    if (reaction->does != ETS_SENDS_EVENT) {
        add_edge(self, node_for(self->flow, entity, reaction->what));
    } else if (reaction->word != ETS_WORD_OF_TARGET) {
        send(self, entity, reaction->what, reaction->word);
    } else {
        ETS_FOR_WIRES (target, self->flow, entity, TARGET) {
            send(self, entity, reaction->what, target->value);
        }
    }
}

static void react_at_each(builder *self, ets_wire_kind kind, int value,
                          const ets_reaction *reaction) {
    for (const ets_wire *wire = self->flow->by_value[kind][value];
         wire && ets_may_work(self->flow, 1); wire = wire->next_of_value) {
        react_at(self, wire->entity, reaction);
    }
}

static void react_at_triggers(builder *self, int entity, const ets_reaction *reaction) {
    for (const ets_wire *trigger = self->flow->by_value[ETS_WIRE_CLASS][ETS_CLASS_OBJECTIVE];
         trigger && ets_may_work(self->flow, 1); trigger = trigger->next_of_value) {
        ETS_FOR_WIRES (target, self->flow, trigger->entity, TARGET) {
            ETS_FOR_WIRES (name, self->flow, entity, TARGETNAME) {
                if (name->value == target->value) {
                    react_at(self, trigger->entity, reaction);
                }
            }
        }
    }
}

static void react_at_partners(builder *self, int entity, const ets_reaction *reaction) {
    const ets_guess *guesses = self->flow->vm->guesses;
    ETS_FOR_WIRES (block, self->flow, entity, BLOCK) {
        if (guesses && guesses[block->value].partner != ETS_NONE) {
            react_at_each(self, ETS_WIRE_BLOCK, guesses[block->value].partner, reaction);
        }
    }
}

static void react_at_team(builder *self, int entity, const ets_reaction *reaction) {
    if (reaction->whom == ETS_ITS_TEAM) {
        react_at(self, entity, reaction);
    }
    for (int other = self->flow->entities[entity].next_in_team;
         other != entity && ets_may_work(self->flow, 1);
         other = self->flow->entities[other].next_in_team) {
        react_at(self, other, reaction);
    }
}

static void react(builder *self, int entity, const ets_reaction *reaction) {
    bool is_guessed = self->flow->vm->guesses != NULL;
    self->when = reaction->does == ETS_PASSES_LATER  ? ETS_LATER
                 : reaction->does == ETS_TESTS_CLOCK ? ETS_IF_TIME_IS_UP
                                                     : ETS_AT_ONCE;
    if (reaction->does == ETS_TESTS_CLOCK) {
        add_edge(self, ets_clock_node(self->flow));
    } else if (reaction->whom == ETS_ITS_TARGETS) {
        ETS_FOR_WIRES (target, self->flow, entity, TARGET) {
            react_at_each(self, ETS_WIRE_TARGETNAME, target->value, reaction);
        }
    } else if (reaction->whom == ETS_ITS_TRIGGERS && !is_guessed) {
        react_at_triggers(self, entity, reaction);
    } else if (reaction->whom == ETS_ITS_GUESSED_PARTNER) {
        react_at_partners(self, entity, reaction);
    } else if (reaction->whom == ETS_ITS_TEAM || reaction->whom == ETS_ITS_TEAMMATES) {
        react_at_team(self, entity, reaction);
    } else if (reaction->whom == ETS_THE_GOALS) {
        react_at_each(self, ETS_WIRE_CLASS, ETS_CLASS_GOAL, reaction);
        react_at_each(self, ETS_WIRE_CLASS, ETS_CLASS_SINGLE_GOAL, reaction);
    } else if (reaction->whom == ETS_THE_MANAGER) {
        react_at_each(self, ETS_WIRE_SCRIPTNAME, ETS_WORD_GAME_MANAGER, reaction);
    } else if (reaction->whom == ETS_ITSELF || is_guessed) {
        react_at(self, entity, reaction);
    }
}

/* Carries out those of a list that one of `causes` sets off. Returns all the causes in the list. */
static uint32_t react_by(builder *self, int entity, uint32_t causes, const ets_reaction *list) {
    uint32_t all = 0;
    for (; list->on; list++) {
        all |= list->on;
        if (list->on & causes) {
            react(self, entity, list);
        }
    }
    return all;
}

/* The same for every list that an entity has. */
static uint32_t react_to(builder *self, int entity, uint32_t causes) {
    const ets_guess *guesses = self->flow->vm->guesses;
    uint32_t all = 0;
    ETS_FOR_WIRES (kind, self->flow, entity, CLASS) {
        const ets_reaction *list = ets_classes[kind->value].life->reactions;
        all |= react_by(self, entity, causes, list ? list : any_reaction);
    }
    ETS_FOR_WIRES (block, self->flow, entity, BLOCK) {
        if (guesses && ets_guessed_to_activate(&guesses[block->value])) {
            all |= react_by(self, entity, causes, guessed_activation);
        }
    }
    react_by(self, entity, causes, spawning);
    return all;
}

/* ---- Lines ---------------------------------------------------------------------------------- */

/* A handler without a name hears every trigger that no earlier one takes. */
static void add_listeners(builder *self, ets_symbol listed, ets_symbol name) {
    for (int next = self->first_listener[listed]; next && ets_may_work(self->flow, 1);
         next = self->next_listener[next - 1]) {
        int block = self->script->tree.handlers[next - 1].block;
        if (ets_may_work(self->flow, self->script->tree.blocks[block].handler_count / 8) &&
            ets_select_trigger(self->script, block, name) == next - 1) {
            add_edge(self, next - 1);
        }
    }
}

static void add_trigger(builder *self, const ets_instruction *at, ets_wire_kind kind, int value) {
    add_edge(self, self->script->tree.statements[at->statement].callee);
    if (self->flow->has_renames) {
        ets_symbol name = at->operands[ETS_TRIGGER_OPERAND].integer;
        react_at_each(self, kind, value,
                      &(ets_reaction){.whom = ETS_ITSELF, .what = ETS_EVENT_TRIGGER, .word = name});
    }
}

static void add_named(builder *self, const ets_instruction *at, ets_cause cause) {
    if (self->flow->vm && ets_has_map(self->flow->vm)) {
        react_at_each(self, ETS_WIRE_TARGETNAME, at->operands[0].integer,
                      &(ets_reaction){.does = ETS_PASSES_NOW, .what = cause});
    }
}

static void add_new_class(builder *self, int block, const ets_definition *body) {
    ets_flow *flow = self->flow;
    for (const ets_wire *wire = flow->by_value[ETS_WIRE_BLOCK][block];
         wire && ets_field_of(body, ETS_KEY_CLASSNAME) && ets_may_work(flow, 1);
         wire = wire->next_of_value) {
        if (flow->entities[wire->entity].may_spawn_again) {
            add_edge(self, node_for(flow, wire->entity, ETS_CAUSE_SPAWN));
            /* A timer that the old class has set now does the new one's work. */
            add_edge(self, node_for(flow, wire->entity, ETS_CAUSE_TIMER));
        }
    }
}

static void add_line(builder *self, const ets_instruction *at, ets_starting starts) {
    ets_flow *flow = self->flow;
    int block = self->script->tree.handlers[at->handler].block;
    self->sender = ETS_SENT_BY_SCRIPT;
    switch (starts) {
    case ETS_STARTS_NAMED:
        add_trigger(self, at, ETS_WIRE_SCRIPTNAME, at->operands[ETS_NAME_OPERAND].integer);
        break;
    case ETS_STARTS_OWN:
        add_trigger(self, at, ETS_WIRE_BLOCK, block);
        break;
    case ETS_STARTS_EVERYWHERE:
        add_listeners(self, at->operands[ETS_TRIGGER_OPERAND].integer,
                      at->operands[ETS_TRIGGER_OPERAND].integer);
        add_listeners(self, ETS_NO_SYMBOL, at->operands[ETS_TRIGGER_OPERAND].integer);
        break;
    case ETS_STARTS_BY_USE:
        add_named(self, at, ETS_CAUSE_USE);
        break;
    case ETS_STARTS_BY_KILL:
        add_named(self, at, ETS_CAUSE_KILL);
        break;
    case ETS_STARTS_BY_CONSTRUCT:
        add_named(self, at, ETS_CAUSE_CONSTRUCT);
        break;
    case ETS_STARTS_BY_NEW_CLASS:
        if (flow->vm) {
            add_new_class(self, block, &flow->vm->definitions[at->operands[0].integer]);
        }
        break;
    case ETS_STARTS_BY_CREATING:
        add_edge(self,
                 flow->vm ? node_for(flow, at->operands[0].integer, ETS_CAUSE_SPAWN) : ETS_NONE);
        break;
    default:
        for (int handler = 0; handler < self->script->tree.handler_count; handler++) {
            add_edge(self, handler);
        }
    }
}

static void add_handler(builder *self, int handler) {
    ets_flow *flow = self->flow;
    flow->nodes.items[handler].first_edge = flow->edges.count;
    self->when = ETS_AT_ONCE;
    ets_flow_line *line = &flow->lines[self->script->tree.handlers[handler].first_statement];
    for (const ets_instruction *at = ets_first_of(self->script, handler); at->op != ETS_OP_END;
         at++) {
        const ets_opcode_row *effects = ets_effects_of(at);
        *line++ = (ets_flow_line){flow->edges.count, (uint8_t)self->when};
        if (effects->starts != ETS_STARTS_NOTHING) {
            add_line(self, at, effects->starts);
        }
        if (effects->waits && self->when != ETS_LATER &&
            ets_blocking_of(self->script, at) == ETS_ALWAYS_BLOCKS) {
            self->when = effects->traits & ETS_IS_WAIT ? ETS_AT_ONCE_IN_SUDDEN_DEATH : ETS_LATER;
        }
    }
}

/* ---- The whole ------------------------------------------------------------------------------ */

static void add_load(builder *self) {
    ets_flow *flow = self->flow;
    self->when = ETS_AT_ONCE;
    for (int block = 0; block < self->script->tree.block_count; block++) {
        send_to_block(self, block, ETS_EVENT_SPAWN, ETS_ANY_WORD);
    }
    if (flow->vm->stand_in_manager) {
        send_to_block(self, ets_block_named(self->script, flow->vm->stand_in_manager),
                      ETS_EVENT_TRIGGER, ETS_NO_SYMBOL);
    }
    for (int entity = 0; entity < flow->entity_count; entity++) {
        uint32_t causes = react_to(self, entity, 0) & ((UINT32_C(1) << ETS_CAUSE_COUNT) - 1);
        add_edge(self, causes & ETS_ON(SPAWN) ? node_for(flow, entity, ETS_CAUSE_SPAWN) : ETS_NONE);
        for (; causes; causes &= causes - 1) {
            node_for(flow, entity, __builtin_ctz(causes));
        }
    }
    self->when = ETS_IF_TIME_IS_UP;
    add_edge(self, ets_clock_node(flow));
}

static void add_entities(builder *self) {
    static const ets_reaction time_up = {0, ETS_SENDS(THE_MANAGER, TRIGGER, WORD_TIMELIMIT_HIT)};
    ets_flow *flow = self->flow;
    self->sender = ETS_SENT_BY_GAME;
    for (int node = ets_load_node(flow); node < flow->nodes.count; node++) {
        ets_node *from = &flow->nodes.items[node];
        from->first_edge = flow->edges.count;
        if (!flow->vm || !ets_may_work(flow, 1)) {
            continue;
        }
        if (node == ets_load_node(flow)) {
            add_load(self);
        } else if (node == ets_clock_node(flow)) {
            react(self, ETS_NONE, &time_up);
        } else {
            react_to(self, from->entity, UINT32_C(1) << from->cause);
        }
    }
}

void ets_find_edges(ets_flow *flow) {
    const ets_script *script = flow->script;
    const ets_tree *tree = &script->tree;
    ets_arena *arena = &flow->arena;
    builder self = {
        flow,
        script,
        .first_listener = ets_arena_zeroed(arena, script->symbols.count, sizeof(int)),
        .next_listener = ets_arena_take(arena, tree->handler_count, sizeof(int)),
    };
    flow->lines = ets_arena_take(arena, (size_t)tree->statement_count + 1, sizeof *flow->lines);
    flow->senders = ets_arena_zeroed(arena, tree->handler_count, 1);
    for (int node = 0; node <= ets_clock_node(flow); node++) {
        add_node(flow, ETS_NONE, 0);
    }
    if (!ETS_MAKE_ROOM(arena, flow->edges) || !self.next_listener || arena->failed) {
        return;
    }
    for (int handler = tree->handler_count - 1; handler >= 0; handler--) {
        const ets_entry_point *entry = &script->entry_points[handler];
        if (entry->event == &ets_events[ETS_EVENT_TRIGGER]) {
            self.next_listener[handler] = self.first_listener[entry->parameters];
            self.first_listener[entry->parameters] = handler + 1;
        }
    }
    for (int handler = 0; handler < tree->handler_count; handler++) {
        add_handler(&self, handler);
    }
    flow->lines[tree->statement_count].first_edge = flow->edges.count;
    add_entities(&self);
    flow->nodes.count -= add_node(flow, ETS_NONE, 0) != ETS_NONE;
}
