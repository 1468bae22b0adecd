/* Conditions: the language of `expect` lines and of rules. docs/event-logs.md has its grammar.
 *
 * A condition is parsed into a tree, then resolved against a started VM, and can then be evaluated
 * on any VM of the same script and map. Every node has an integer value; a true condition counts 1,
 * and any value but 0 is true. A state is read from the VM. A happening is read from a memory of
 * bits that the caller owns, zeroes when a round starts, and feeds with notices and plays. */
#ifndef TOOLS_EVENTS_CONDITION_H
#define TOOLS_EVENTS_CONDITION_H

#include "tools/load/loaded_map.h"

enum {
    MAX_CONDITION_NESTING = 100, /* parentheses and prefixes */
    MAX_CONDITION_SIZE = 5000,   /* nodes, with each definition written out */
    MAX_DEFINITIONS = 1000,
    MAX_HAPPENINGS = 4096, /* bits in one memory */
};

/* The comments name the fields that a kind uses. */
typedef enum {
    CONDITION_NUMBER, /* number */

    CONDITION_WINNER,    /* team; no team is a draw */
    CONDITION_ENDED,     /* in any way but a fault */
    CONDITION_PHASE,     /* number: an ets_phase */
    CONDITION_CLOCK,     /* in ms */
    CONDITION_ACCUM,     /* entity (ETS_NONE for a global accum), number: the index */
    CONDITION_OBJECTIVE, /* its status; team, number: from 1 */
    CONDITION_ENTITY,    /* entity, property, and team for PROPERTY_OWNER */
    CONDITION_AUTOSPAWN, /* team, text */
    CONDITION_TIMELIMIT, /* in ms */
    CONDITION_RESPAWN,   /* in ms; team */

    /* These five have a `bit` in the memory, and stay true once they are. */
    CONDITION_ANNOUNCED, /* statements */
    CONDITION_RAN,       /* handler */
    CONDITION_DID,       /* statements */
    CONDITION_PLAYED,    /* team, verb, entity */
    CONDITION_BEFORE,    /* left, right: happenings, alone or joined by `and` and `or` */

    CONDITION_BIT,    /* left, number */
    CONDITION_NOT,    /* left */
    CONDITION_NEGATE, /* left */
    /* The rest have left and right. */
    CONDITION_AND,
    CONDITION_OR,
    CONDITION_EQUAL,
    CONDITION_UNEQUAL,
    CONDITION_LESS,
    CONDITION_AT_MOST,
    CONDITION_GREATER,
    CONDITION_AT_LEAST,
    CONDITION_ADD,
    CONDITION_SUBTRACT,
    CONDITION_MULTIPLY,
} condition_kind;

typedef enum {
    PROPERTY_VISIBLE,
    PROPERTY_INVISIBLE,
    PROPERTY_UNDER_CONSTRUCTION,
    PROPERTY_REMOVED,
    PROPERTY_BUILT,
    PROPERTY_DESTROYED,
    PROPERTY_CARRIED,
    PROPERTY_DROPPED,
    PROPERTY_SECURED,
    PROPERTY_ACTIVE,
    PROPERTY_INACTIVE,
    PROPERTY_OWNER,
    PROPERTY_HEALTH, /* a number, like the next */
    PROPERTY_STAGE,
} entity_property;

typedef struct {
    condition_kind kind;
    int left, right; /* earlier nodes, or ETS_NONE */
    int64_t number;
    ets_team team;
    ets_verb verb;
    entity_property property;
    char *name, *word, *text; /* as written: an entity, its event or action, and a text; or NULL */
    char *source; /* a state or happening as it was written, for messages; otherwise NULL */
    int size;     /* nodes, with each definition written out */
    int bit;      /* its place in the memory, or ETS_NONE */

    /* Filled in by condition_resolve. */
    bool resolved;
    int entity, handler;
    LIST(int) statements; /* in order */
} condition_node;

/* A single happening counts each time that it comes; anything else is a state. */
bool is_single_happening(const condition_node *node);
bool is_comparison(const condition_node *node);
/* Whether its value is more than true or false. */
bool reads_a_number(const condition_node *node);

typedef struct {
    char *name;
    int node;
} condition_definition;

/* Conditions that share definitions and one memory. A condition is the number of its root node;
 * the use of a definition is that definition's root. Empty when zeroed. */
typedef struct {
    LIST(condition_node) nodes;
    LIST(condition_definition) definitions;
    LIST(int) remembered; /* the node of each bit */
} condition_set;

void conditions_free(condition_set *set);
/* A copy of a set that has not been resolved. */
condition_set conditions_copy(const condition_set *set);

/* Parses a condition at *text, and moves *text to the first word that cannot continue it, such as
 * `then` or `within`, or to the NUL. The text must have no comment. On a fault it returns ETS_NONE,
 * with *text at the fault and the cause added to `error`. */
int condition_parse(condition_set *set, const char **text, text_buffer *error);

/* Likewise parses "NAME = CONDITION", which is what follows `let`. */
int condition_define(condition_set *set, const char **text, text_buffer *error);

/* Looks up the names in a condition. `vm` was made from `loaded` and has just been started. Fails
 * on a name that does not exist, with the cause and the nearest name added to `error`. */
bool condition_resolve(condition_set *set, int condition, const loaded_map *loaded,
                       const ets_vm *vm, text_buffer *error);

/* A name by which a condition on this property finds the entity, or NULL. */
const char *name_in_condition(const ets_vm *vm, int entity, entity_property property);

/* A name as a condition must have it, in quotes if need be. It is kept in `strings`. */
const char *spelt_for_condition(string_list *strings, const char *name);

/* The words that start a condition, and the states of an entity. NULL past the last. */
const char *condition_keyword_at(size_t index);
const char *entity_state_word_at(size_t index);

/* The text of a line that an `announced` or an `autospawn` condition may name; or NULL. */
const char *text_for_condition(const ets_statement *statement, condition_kind kind);

/* Whether any node of a condition is of this kind. */
bool condition_reads(const condition_set *set, int condition, condition_kind kind);

/* The size of the memory in bytes, which may be 0, and the kinds of notice that it needs. */
size_t conditions_memory_size(const condition_set *set);
uint32_t conditions_notices(const condition_set *set);

/* These two take a notice, or else a play that is possible and about to be made. */
void conditions_note(const condition_set *set, uint8_t *memory, const ets_notice *notice,
                     const ets_play *play);
/* Whether it is the happening of a node. False for other nodes. */
bool condition_matches(const condition_node *node, const ets_notice *notice, const ets_play *play);

/* For a node that has operands and no bit in the memory. */
int64_t condition_combine(const condition_node *node, int64_t left, int64_t right);
int64_t condition_value(const condition_set *set, int condition, const ets_vm *vm,
                        const uint8_t *memory);

/* Adds how each thing that a condition reads stands now, such as "accum flag 0 is 2". */
void condition_describe_actual(const condition_set *set, int condition, const ets_vm *vm,
                               const uint8_t *memory, text_buffer *text);

#endif
