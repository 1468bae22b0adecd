/* A referee watches a driver of its own, and holds its round to the built-in rules and the user's.
 * `verify` and `simulate` both play through one, so they judge alike. Each thread needs its own. */
#ifndef TOOLS_RULES_REFEREE_H
#define TOOLS_RULES_REFEREE_H

#include "tools/driver/lookahead.h"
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
    ets_team team;    /* that should have won, or no longer can */
    int rule;         /* in the book */
    ets_verb verb;    /* of a play on `entity` that is to blame */
    int restart;      /* the wait that would start a lost ending again, if that may be called off */
    int skipped;      /* a line that the one to blame keeps from running */
    bool is_too_late; /* handlers lead to an ending, but never in time */
    bool is_repeat;   /* the happening of a `never ... while` has come before */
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

/* Whether it is a fault of this map to have no time limit. */
bool needs_time_limit(const referee_input *shared);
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

/* Says whether a long job may go on. Zeroed, it always may. */
typedef struct {
    bool (*holds)(void *user);
    void *user;
} permit;

static inline bool is_permitted(permit to_go_on) {
    return !to_go_on.holds || to_go_on.holds(to_go_on.user);
}

/* From now on it looks ahead only with this. Without it, it may miss a fault but invents none. */
void referee_limit_lookahead(referee *self, permit to_go_on);
/* From now on it also counts an ending that is lost with a loop or a vehicle, or to `resetscript`.
 * Those are faults only if players cannot start them again, which a referee cannot tell. */
void referee_count_called_off(referee *self);
/* From now on it sees to the rules and assumptions only, which is quicker. */
void referee_overlook_endings(referee *self);

/* A lost ending, unless the round makes up for it by itself within `lost.takes_ms` + GRACE_MS. */
typedef struct {
    violation fault;
    future lost;
} suspicion;

enum { GRACE_MS = 60000 };

typedef LIST(suspicion) suspicion_list;

/* For each rule, in the referee's memory. */
typedef struct {
    int32_t due;   /* of a `whenever` or an `every`; 0 for none */
    int32_t count; /* deliveries or events; or whether a `whenever` state held last time */
} rule_memory;

/* What the referee remembers of a round: its size in words, and its parts. */
size_t referee_memory_size(const referee_input *shared);
rule_memory *referee_rule_memory(const referee *self, size_t index);
uint8_t *referee_happenings(const referee *self);

/* A search makes one move at a time, in a round without time, and must know what is read. */
typedef struct {
    void *user;
    void (*on_condition)(void *user, int condition);
    void (*on_rule_memory)(void *user, size_t index);
    void (*on_wait)(void *user, int entity);
} referee_reader;

/* From now on the referee judges only when it is asked to, by the functions below. Returns the VM
 * in which it looks ahead. */
ets_vm *referee_step_aside(referee *self, referee_reader reader);
/* Forgets the last move. If time runs out in this one, only `decider`, or ETS_NONE, can be late. */
void referee_begin_move(referee *self, int decider);
/* Records the move's violations, and returns what time would have to tell. An endless round is
 * among those. */
const suspicion_list *referee_end_move(referee *self);
int64_t referee_value(const referee *self, int condition);
/* Returns whether it is a `possible` rule that holds now. */
bool referee_judge_rule(referee *self, size_t index);
/* Makes the play of an `every` line that is due. */
void referee_play_assumed(referee *self);

#endif
