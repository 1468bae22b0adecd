/* Evaluates resolved conditions, and keeps their memory of happenings. */
#include "tools/events/condition.h"

#include "tools/base/times.h"
#include "tools/base/words.h"

#include <inttypes.h>
#include <math.h>

bool is_single_happening(const condition_node *node) {
    return node->kind == CONDITION_ANNOUNCED || node->kind == CONDITION_RAN ||
           node->kind == CONDITION_DID || node->kind == CONDITION_PLAYED;
}

bool reads_a_number(const condition_node *node) {
    condition_kind kind = node->kind;
    return kind == CONDITION_ENTITY
               ? node->property == PROPERTY_HEALTH || node->property == PROPERTY_STAGE
               : kind == CONDITION_NUMBER || kind == CONDITION_CLOCK || kind == CONDITION_ACCUM ||
                     kind == CONDITION_OBJECTIVE || kind == CONDITION_TIMELIMIT ||
                     kind == CONDITION_RESPAWN || kind == CONDITION_NEGATE ||
                     kind == CONDITION_ADD || kind == CONDITION_SUBTRACT ||
                     kind == CONDITION_MULTIPLY;
}

bool is_comparison(const condition_node *node) {
    condition_kind kind = node->kind;
    return kind == CONDITION_EQUAL || kind == CONDITION_UNEQUAL || kind == CONDITION_LESS ||
           kind == CONDITION_AT_MOST || kind == CONDITION_GREATER || kind == CONDITION_AT_LEAST;
}

bool condition_reads(const condition_set *set, int condition, condition_kind kind) {
    if (condition == ETS_NONE) {
        return false;
    }
    const condition_node *node = &set->nodes.items[condition];
    return node->kind == kind || condition_reads(set, node->left, kind) ||
           condition_reads(set, node->right, kind);
}

/* ---- The memory ----------------------------------------------------------------------------- */

size_t conditions_memory_size(const condition_set *set) {
    return (set->remembered.count + 7) / 8;
}

static const condition_node *node_of_bit(const condition_set *set, size_t bit) {
    return &set->nodes.items[set->remembered.items[bit]];
}

uint32_t conditions_notices(const condition_set *set) {
    uint32_t notices = 0;
    for (size_t bit = 0; bit < set->remembered.count; bit++) {
        condition_kind kind = node_of_bit(set, bit)->kind;
        notices |= kind == CONDITION_ANNOUNCED ? ETS_NOTICE_BIT(ETS_NOTICE_ANNOUNCE) : 0;
        notices |= kind == CONDITION_RAN ? ETS_NOTICE_BIT(ETS_NOTICE_HANDLER) : 0;
        notices |= kind == CONDITION_DID ? ETS_NOTICE_BIT(ETS_NOTICE_ACTION) : 0;
    }
    return notices;
}

static int compare_numbers(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

static bool has_statement(const condition_node *node, int statement) {
    return node->statements.count > 0 &&
           bsearch(&statement, node->statements.items, node->statements.count, sizeof statement,
                   compare_numbers);
}

bool condition_matches(const condition_node *node, const ets_notice *notice, const ets_play *play) {
    if (!notice) {
        return node->kind == CONDITION_PLAYED && node->team == play->team &&
               node->verb == play->verb && node->entity == play->entity;
    }
    switch (node->kind) {
    case CONDITION_ANNOUNCED:
        return notice->kind == ETS_NOTICE_ANNOUNCE && has_statement(node, notice->statement);
    case CONDITION_RAN:
        return notice->kind == ETS_NOTICE_HANDLER && notice->handler == node->handler;
    case CONDITION_DID:
        return notice->kind == ETS_NOTICE_ACTION && has_statement(node, notice->statement);
    default:
        return false;
    }
}

static bool recalls(const uint8_t *memory, size_t bit) {
    return (memory[bit / 8] >> (bit % 8)) & 1;
}

static void remember(uint8_t *memory, size_t bit) {
    memory[bit / 8] |= (uint8_t)(1U << (bit % 8));
}

/* A `before` has a later bit than its operands, so one pass settles nested ones too. */
void conditions_note(const condition_set *set, uint8_t *memory, const ets_notice *notice,
                     const ets_play *play) {
    bool changed = false;
    for (size_t bit = 0; bit < set->remembered.count; bit++) {
        const condition_node *node = node_of_bit(set, bit);
        bool happens = node->kind != CONDITION_BEFORE
                           ? condition_matches(node, notice, play)
                           : changed && condition_value(set, node->left, NULL, memory) &&
                                 !condition_value(set, node->right, NULL, memory);
        if (happens && !recalls(memory, bit)) {
            remember(memory, bit);
            changed = true;
        }
    }
}

/* ---- Values --------------------------------------------------------------------------------- */

static bool is_built(const ets_entity *entity) {
    return entity->stage >= entity->stage_count && entity->stage > 0 && !entity->building;
}

static int64_t property_value(const condition_node *node, const ets_vm *vm) {
    ets_entity entity = ets_vm_entity(vm, node->entity);
    switch (node->property) {
    case PROPERTY_VISIBLE:
        return entity.live && entity.present && entity.state == ETS_STATE_DEFAULT;
    case PROPERTY_INVISIBLE:
        return entity.live && (!entity.present || entity.state == ETS_STATE_INVISIBLE);
    case PROPERTY_UNDER_CONSTRUCTION:
        return entity.live && entity.state == ETS_STATE_UNDER_CONSTRUCTION;
    case PROPERTY_REMOVED:
        return !entity.live;
    case PROPERTY_BUILT:
        return is_built(&entity);
    case PROPERTY_DESTROYED:
        return entity.destroyed;
    case PROPERTY_CARRIED:
        return entity.carried > 0;
    case PROPERTY_DROPPED:
        return entity.dropped > 0;
    case PROPERTY_SECURED:
        return entity.secured > 0;
    case PROPERTY_ACTIVE:
        return entity.live && entity.active;
    case PROPERTY_INACTIVE:
        return !(entity.live && entity.active);
    case PROPERTY_OWNER:
        return entity.owner == node->team;
    case PROPERTY_HEALTH:
        return entity.health;
    case PROPERTY_STAGE:
        return entity.stage;
    }
    return 0;
}

static bool same_text(const char *a, const char *b) {
    if (!a || same_name(a, b)) {
        return a != NULL;
    }
    SCOPED char *plain_a = comparable_text(a);
    SCOPED char *plain_b = comparable_text(b);
    return same_name(plain_a, plain_b);
}

static int64_t round_value(const condition_node *node, const ets_vm *vm) {
    ets_round round = ets_vm_round(vm);
    switch (node->kind) {
    case CONDITION_WINNER:
        return round.winner == node->team;
    case CONDITION_OBJECTIVE:
        return round.objectives[node->team][node->number - 1];
    case CONDITION_AUTOSPAWN:
        return same_text(round.autospawn[node->team], node->text);
    case CONDITION_TIMELIMIT:
        return (int64_t)fmax(fmin(rint(round.timelimit * 60000.0), INT32_MAX), INT32_MIN);
    default:
        return round.respawn_ms[node->team];
    }
}

/* Arithmetic wraps, which takes factors far beyond any score. */
int64_t condition_combine(const condition_node *node, int64_t left, int64_t right) {
    switch (node->kind) {
    case CONDITION_BIT:
        return (int64_t)((uint64_t)left >> node->number) & 1;
    case CONDITION_NOT:
        return !left;
    case CONDITION_NEGATE:
        return (int64_t) - (uint64_t)left;
    case CONDITION_AND:
        return left && right;
    case CONDITION_OR:
        return left || right;
    case CONDITION_EQUAL:
        return left == right;
    case CONDITION_UNEQUAL:
        return left != right;
    case CONDITION_LESS:
        return left < right;
    case CONDITION_AT_MOST:
        return left <= right;
    case CONDITION_GREATER:
        return left > right;
    case CONDITION_AT_LEAST:
        return left >= right;
    case CONDITION_ADD:
        return (int64_t)((uint64_t)left + (uint64_t)right);
    case CONDITION_SUBTRACT:
        return (int64_t)((uint64_t)left - (uint64_t)right);
    default:
        return (int64_t)((uint64_t)left * (uint64_t)right);
    }
}

int64_t condition_value(const condition_set *set, int condition, const ets_vm *vm,
                        const uint8_t *memory) {
    const condition_node *node = &set->nodes.items[condition];
    if (node->bit != ETS_NONE) {
        return recalls(memory, (size_t)node->bit);
    }
    int64_t left = node->left == ETS_NONE ? 0 : condition_value(set, node->left, vm, memory);
    switch (node->kind) {
    case CONDITION_NUMBER:
        return node->number;
    case CONDITION_ENDED:
        return ets_vm_phase(vm) != ETS_RUNNING && ets_vm_phase(vm) != ETS_FAULTED;
    case CONDITION_PHASE:
        return ets_vm_phase(vm) == node->number;
    case CONDITION_CLOCK:
        return ets_vm_clock(vm);
    case CONDITION_ACCUM:
        return ets_vm_accum(vm, node->entity, (int)node->number);
    case CONDITION_ENTITY:
        return property_value(node, vm);
    case CONDITION_WINNER:
    case CONDITION_OBJECTIVE:
    case CONDITION_AUTOSPAWN:
    case CONDITION_TIMELIMIT:
    case CONDITION_RESPAWN:
        return round_value(node, vm);
    default:
        return condition_combine(
            node, left,
            node->right == ETS_NONE ? 0 : condition_value(set, node->right, vm, memory));
    }
}

/* ---- Describing ----------------------------------------------------------------------------- */

enum { MAX_FACTS = 16 };

typedef struct {
    const condition_set *set;
    const ets_vm *vm;
    const uint8_t *memory;
    string_list facts;
} description;

static const char *standing_of(const ets_entity *entity, entity_property property) {
    switch (property) {
    case PROPERTY_BUILT:
        return is_built(entity) ? "built" : entity->building ? "being built" : "not built";
    case PROPERTY_DESTROYED:
        return entity->destroyed ? "destroyed" : "not destroyed";
    case PROPERTY_CARRIED:
        return entity->carried ? "carried" : "not carried";
    case PROPERTY_DROPPED:
        return entity->dropped ? "dropped" : "not dropped";
    case PROPERTY_SECURED:
        return entity->secured ? "secured" : "not secured";
    case PROPERTY_ACTIVE:
    case PROPERTY_INACTIVE:
        return entity->live && entity->active ? "active" : "inactive";
    default:
        if (!entity->live) {
            return "removed";
        }
        return state_word(entity->present ? entity->state : ETS_STATE_INVISIBLE);
    }
}

static char *entity_fact(const condition_node *node, const ets_vm *vm) {
    ets_entity entity = ets_vm_entity(vm, node->entity);
    if (node->property == PROPERTY_HEALTH || node->property == PROPERTY_STAGE) {
        return format_text("%s is %" PRId64, node->source, property_value(node, vm));
    }
    if (node->property == PROPERTY_OWNER) {
        return format_text("%s is owned by %s", node->name,
                           entity.owner == ETS_NO_TEAM ? "nobody" : team_word(entity.owner));
    }
    return format_text("%s is %s", node->name, standing_of(&entity, node->property));
}

static char *phase_fact(const ets_round *round) {
    if (round->phase == ETS_RUNNING) {
        return format_text("the round is running at %s", format_time(round->ms).text);
    }
    return format_text("the round ended by %s at %s", phase_word(round->phase),
                       format_time(round->ms).text);
}

static char *order_fact(const description *self, const condition_node *node, bool holds) {
    if (!condition_value(self->set, node->left, self->vm, self->memory) ||
        !condition_value(self->set, node->right, self->vm, self->memory)) {
        return NULL;
    }
    return copy_text(holds ? "they came in that order" : "they did not come in that order");
}

/* NULL for a node that only combines others. */
static char *fact_about(const description *self, int index) {
    const condition_node *node = &self->set->nodes.items[index];
    int64_t value = condition_value(self->set, index, self->vm, self->memory);
    ets_round round = ets_vm_round(self->vm);
    switch (node->kind) {
    case CONDITION_WINNER:
        return format_text("the winner is %s", team_word(round.winner));
    case CONDITION_ENDED:
    case CONDITION_PHASE:
    case CONDITION_CLOCK:
        return phase_fact(&round);
    case CONDITION_ACCUM:
        if (node->name && !ets_vm_entity(self->vm, node->entity).live) {
            return format_text("%s is removed", node->name);
        }
        return format_text("%s is %" PRId64, node->source, value);
    case CONDITION_BIT:
        return format_text("bit %" PRId64 " is %s", node->number, value ? "set" : "clear");
    case CONDITION_OBJECTIVE:
        return format_text("%s is %s", node->source, objective_word((int)value));
    case CONDITION_ENTITY:
        return entity_fact(node, self->vm);
    case CONDITION_AUTOSPAWN:
        if (!round.autospawn[node->team]) {
            return format_text("autospawn %s is not set", team_word(node->team));
        }
        return format_text("autospawn %s is \"%s\"", team_word(node->team),
                           round.autospawn[node->team]);
    case CONDITION_TIMELIMIT:
        return format_text("timelimit is %g", round.timelimit);
    case CONDITION_RESPAWN:
        return format_text("%s is %gs", node->source, (double)value / 1000);
    case CONDITION_BEFORE:
        return order_fact(self, node, value != 0);
    default:
        if (node->bit == ETS_NONE) {
            return NULL;
        }
        return format_text("`%s` has %s", node->source, value ? "happened" : "not happened");
    }
}

static void add_fact(description *self, char *fact) {
    if (fact && self->facts.count < MAX_FACTS &&
        !FIND(each, self->facts, strcmp(fact, *each) == 0)) {
        LIST_ADD(self->facts, fact);
    } else {
        free(fact);
    }
}

/* A definition is given by its value; its parts would bury the answer. */
static void gather_facts(description *self, int index) {
    if (index == ETS_NONE || self->facts.count == MAX_FACTS) {
        return;
    }
    const condition_node *node = &self->set->nodes.items[index];
    const condition_definition *named = FIND(each, self->set->definitions, each->node == index);
    if (named && !node->source) {
        const char *name = named->name;
        int64_t value = condition_value(self->set, index, self->vm, self->memory);
        add_fact(self, reads_a_number(node)
                           ? format_text("%s is %" PRId64, name, value)
                           : format_text("%s is %s", name, value ? "true" : "false"));
        return;
    }
    gather_facts(self, node->left);
    gather_facts(self, node->right);
    add_fact(self, fact_about(self, index));
}

void condition_describe_actual(const condition_set *set, int condition, const ets_vm *vm,
                               const uint8_t *memory, text_buffer *text) {
    description self = {.set = set, .vm = vm, .memory = memory};
    gather_facts(&self, condition);
    if (self.facts.count == 0) {
        text_add(text, condition_value(set, condition, vm, memory) ? "it is true" : "it is false");
    }
    for (size_t i = 0; i < self.facts.count; i++) {
        text_printf(text, "%s%s", i ? ", " : "", self.facts.items[i]);
    }
    string_list_free(&self.facts);
}
