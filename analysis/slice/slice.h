/* A slice: the lines, accums and entities that can bear on what a search is after.
 *
 *   hazards.c  which lines may stop the server
 *   close.c    everything that the kept things depend on
 *   lives.c    the same among entities
 *
 * Wherever these cannot tell, they keep: too much costs time, and too little would hide faults. */
#ifndef ANALYSIS_SLICE_SLICE_H
#define ANALYSIS_SLICE_SLICE_H

#include "analysis/flow/flow.h"
#include "vm/entities.h"

/* How the kept lines look at an accum or a cvar, and how any line changes it. */
typedef struct {
    uint32_t tested_bits, settable_bits;
    int32_t lowest, highest; /* that it is compared with, if it is */
    int32_t lowest_set, highest_set;
    int64_t all_steps; /* the sum of what each line adds or takes away */
    bool compared;
    bool rises, falls;
    bool is_added_to;
    bool is_rewritten; /* in part, or from what it was, other than by adding */
} ets_cell_use;

static inline void ets_compare_cell(ets_cell_use *use, int32_t with) {
    use->lowest = use->compared ? ets_min(use->lowest, with) : with;
    use->highest = use->compared ? ets_max(use->highest, with) : with;
    use->compared = true;
}

typedef struct {
    bool kept;
    bool has_kept_rest; /* a later line of its handler is, or the end of its own wait */
    bool leads_to_ending;
    bool may_still_run; /* once the map has started */
} ets_line_facts;

typedef struct {
    bool has_entity, removes_itself;
    bool is_kept;       /* it has a kept handler or accum, so it matters that its entities exist */
    bool has_kept_wait; /* which any other wait of the entity would discard */
    bool has_kept_call; /* whose rest a wait of the entity, deeper in the chain, would discard */
    bool moves_matter, position_matters;
    bool may_be_pushed; /* any of its entities */
    bool life_matters;  /* of any of its entities */
    ets_cell_use accums[ETS_ACCUM_COUNT];
} ets_block_facts;

typedef struct {
    bool may_vanish, may_be_killed, may_be_used;
    bool is_kept;             /* whether it exists matters */
    bool life_matters;        /* and so do its state and its timer */
    bool passes_on;           /* to an entity whose life matters */
    bool may_be_pushed;       /* so its move is part of its life */
    bool health_is_read;      /* by a rule */
    bool is_missing_at_times; /* from one of the starts */
    uint32_t verbs;
    ets_actor original; /* as it is in the first start that has it */
} ets_entity_facts;

struct ets_slice {
    ets_arena arena;
    const ets_script *script;
    const ets_vm *vm; /* the start that is being added */
    int entity_count;
    bool sudden_death;

    ets_flow *flow;
    unsigned at_once; /* the edges of the flow that are followed before any time passes */
    int *slot_of;     /* by definition: 1 + its last live entity */

    ets_line_facts *lines; /* by address */
    bool *handlers;        /* kept */
    ets_block_facts *blocks;
    ets_entity_facts *entities;
    ets_cell_use globals[ETS_ACCUM_COUNT];
    ets_cell_use *cvars;
    bool keeps_settings, keeps_default_spawns, keeps_charges, keeps_start_up, keeps_everything;
    bool counts_dynamite, has_guns;
    bool changed;
};

static inline int ets_address_of(const ets_slice *slice, const ets_instruction *at) {
    return (int)(at - slice->script->code);
}

/* The live entity that a node of the flow is about, or NULL. */
static inline const ets_actor *ets_actor_of_node(const ets_slice *slice, int node) {
    int entity = slice->flow->nodes.items[node].entity;
    return entity == ETS_NONE ? NULL : ets_live_actor(slice->vm, slice->slot_of[entity] - 1);
}

/* Whether no earlier line of its handler always waits. */
static inline bool ets_is_immediate(const ets_slice *slice, const ets_instruction *at) {
    return at->op != ETS_OP_END && (slice->flow->lines[at->statement].when & slice->at_once);
}

/* hazards.c */
void ets_keep_fatal_lines(ets_slice *slice);
bool ets_vanishes_in_play(const ets_actor *actor);

/* close.c. The first returns whether it kept anything new. */
bool ets_spread(ets_slice *slice);
void ets_keep_line(ets_slice *slice, const ets_instruction *at);
ets_cell_use *ets_use_of_cell(ets_slice *slice, const ets_instruction *at);

/* lives.c */
/* Whether what happens at a node of the flow matters to the entity that it is about. */
bool ets_matters_at(const ets_slice *slice, int node);
void ets_keep_existence(ets_slice *slice, const ets_actor *actor);
void ets_keep_life(ets_slice *slice, const ets_actor *actor);
void ets_spread_among_entities(ets_slice *slice);

static inline void ets_set_flag(ets_slice *slice, bool *flag) {
    slice->changed |= !*flag;
    *flag = true;
}

#endif
