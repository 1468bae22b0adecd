/* Compares a replay with a log. What the VM does is turned into marks, and each is ticked off
 * against the log's mark of the same meaning and time. The order within one instant does not
 * matter, as it depends on entity slots, which no replay can reproduce. */
#ifndef TOOLS_IMPORT_MATCHER_H
#define TOOLS_IMPORT_MATCHER_H

#include "tools/driver/replay.h"
#include "tools/import/logged_round.h"

/* How far off an escort may bring a mark about. */
enum { ROUGH_MS = 2000 };

/* All that changes as a replay goes on, so that a trial can be taken back. */
typedef struct {
    size_t ticked;
    int extras; /* marks that the replay makes, and that the log should have and lacks */
    int strays; /* likewise, of kinds that a log may leave out */
    int32_t first_extra_ms;
    size_t doubts;
} match_tally;

/* A blast after which the replay did what the log does not show. */
typedef struct {
    int32_t ms;
    int entity;
    ets_team team;
} doubtful_blast;

typedef struct {
    int key;
    bool ticked;
    bool needed; /* a replay that lacks it disagrees */
    bool inside; /* an event that the script or the game itself sent */
    bool rough;  /* it may be met up to ROUGH_MS off */
} mark_state;

typedef struct {
    const logged_round *round;
    const ets_vm_config *config;
    int32_t tolerance;
    mark_state *states; /* by mark */
    match_tally tally;
    text_buffer first_extra; /* in words */
    int first_extra_statement;
    LIST(doubtful_blast) doubts;

    /* When the replay first made what this mark says, other than for an earlier mark. */
    size_t watched;
    int32_t watched_ms;

    uint64_t work; /* a rough count of all that was done */

    /* The rest is private. */
    string_pool keys;
    struct key_state *key_states;
    size_t *by_key; /* the marks, sorted by key and then time */
    LIST(size_t) trail;
    bool has_kind[MARK_KIND_COUNT];
    bool *by_chance; /* by block: it waits for a random time */
    bool under_chance;
    doubtful_blast blast;
    int32_t decay_ms;
    text_buffer scratch, words;
} matcher;

/* It borrows both. */
void matcher_open(matcher *self, const logged_round *round, const ets_vm_config *config);
void matcher_close(matcher *self);

/* Takes back all that came after `tally` was copied; a zeroed one starts afresh. */
void matcher_rewind(matcher *self, match_tally tally);

round_observer matcher_observer(matcher *self);

/* The block that `statement` is in waits for a random time, so what it does cannot be compared. */
void matcher_leave_to_chance(matcher *self, int statement);
bool matcher_is_by_chance(const matcher *self, size_t mark);

/* Whether a mark is an announcement that no line of the script could make. */
bool matcher_is_foreign(const matcher *self, size_t mark);

/* Whether a mark is needed and not ticked off. */
bool matcher_misses(const matcher *self, size_t mark);

/* The handler that the script has for an event mark, or ETS_NONE. Sets `event`, which may come out
 * NULL, and `parameters`. */
int handler_for_mark(const matcher *self, size_t mark, const ets_event **event,
                     const char **parameters);

/* The matcher's own: marks that mean the same have one key, whatever their time. */
typedef struct key_state {
    size_t first, count; /* in by_key */
    bool by_chance;
    bool is_scripted; /* some line of the script announces it */
} key_state;

/* These live until the next call of either. */
const char *key_for(matcher *self, mark_kind kind, const char *name, const char *text);
const char *key_for_name(matcher *self, const char *name);

#endif
