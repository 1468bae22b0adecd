/* A referee watches a driver of its own, and holds its round to the built-in rules and the user's.
 * `verify` and `simulate` both play through one, so they judge alike. Each thread needs its own. */
#ifndef TOOLS_RULES_REFEREE_H
#define TOOLS_RULES_REFEREE_H

#include "tools/rules/referee_input.h"

/* A field that does not apply is ETS_NONE, or no team. */
typedef struct {
    fault_kind kind;
    int32_t ms;
    int statement; /* the line to blame */
    int entity;    /* whose handler that is */
    int ending;    /* the wm_setwinner or wm_endround that was lost, or came too late */
    int cause;     /* the handler that discarded it; none if the entity was removed */
    bool was_waiting;
    ets_team team; /* that should have won, or no longer can */
    int rule;      /* in the book */
} violation;

violation violation_of(fault_kind kind, int32_t ms);

/* Whether two are the same fault of the script, however they came about. */
bool same_fault(const violation *a, const violation *b);

typedef struct referee referee;

/* `shared` must outlive it. `started` is as in ets_vm_config. With `blames_lines` it finds the line
 * that broke a user's rule, at the price of tracing every action. */
referee *referee_new(const referee_input *shared, bool *started, bool blames_lines);
void referee_free(referee *self);
/* Play, advance, save and restore through this. A restore forgets the violations. */
driver *referee_driver(referee *self);
/* Starts the round afresh, with no violations. */
void referee_start(referee *self);

/* Whether players, and the rules' assumptions about them, could make this possible play now. */
bool referee_allows(const referee *self, const ets_play *play);
/* The same for the event that starts a handler. */
bool referee_allows_event(const referee *self, int handler);

/* Call it when a round has gone on for as long as it is worth waiting. */
void referee_give_up(referee *self);

/* Those since the start or the last restore, in order. The same fault is listed once. */
typedef LIST(violation) violation_list;
const violation_list *referee_violations(const referee *self);

/* The one that is the same fault as this, or NULL. */
const violation *referee_find(const referee *self, const violation *fault);
/* Whether the condition of a `possible` rule has held in any round of this referee's. */
bool referee_has_seen(const referee *self, size_t rule_index);

/* Adds how the things that a condition reads stand now. */
void referee_describe(const referee *self, int condition, text_buffer *text);

/* ---- For a search --------------------------------------------------------------------------- */

/* What the referee remembers of a round, in words.  */
size_t referee_memory_size(const referee_input *shared);

/* Writes the memory with its times counted from now. Returns the first of them, or ETS_NEVER. */
int32_t referee_key(const referee *self, int32_t *key);

/* Whether the clock's running out now could show more than who is ahead. */
bool referee_minds_the_clock(const referee *self);

#endif
