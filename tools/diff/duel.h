/* Plays both versions in earnest by one plan, and finds where players would see them differ. The
 * plan has shared numbers for its entities. */
#ifndef TOOLS_DIFF_DUEL_H
#define TOOLS_DIFF_DUEL_H

#include "tools/diff/slices.h"
#include "tools/search/trial.h"

typedef struct {
    int32_t ms; /* 0 for all that comes before anyone can play */
    int step;   /* 0 for a frame; or else 1 + the place in the plan of a play */
} moment;

static inline int64_t moments_apart(moment earlier, moment later) {
    return later.ms != earlier.ms ? (int64_t)later.ms - earlier.ms : later.step - earlier.step;
}

typedef struct {
    observation seen;
    moment at;
    size_t order;
} history_entry;

/* The first time that one topic differs. */
typedef struct {
    int topic;
    const history_entry *of[SIDES]; /* what each shows of it next, or NULL */
    side first;                     /* whose entry is the earlier */
} mismatch;

static inline moment moment_of(const mismatch *found) {
    return found->of[found->first]->at;
}

typedef struct {
    struct duel *in;
    side of;
    trial round;
    round_plan plan;   /* in its own numbers */
    LIST(int) sources; /* by step of that: the place in the shared plan */
    size_t steps_made;
    bool has_started, is_after_play;
    observation_list pending;
    LIST(int) states;     /* by topic */
    LIST(uint32_t) looks; /* by entity */
    int *changed_by;      /* by entity: the line that has just changed it, or ETS_NONE */
    float limit;
    int limit_set_by;
    LIST(history_entry) history;
} duellist;

typedef struct duel {
    sight *eyes;
    duellist of[SIDES];
    LIST(mismatch) mismatches; /* in the order of time, up to where the two rounds split */
} duel;

/* It must not move once it is open. With `keeps_record` each round can write its log. */
void duel_open(duel *self, sight *eyes, const slices *sliced, bool keeps_record);
void duel_close(duel *self);

/* Plays the first `steps` of a plan, until a time or the end. */
void duel_play(duel *self, const round_plan *plan, size_t steps, int32_t until);
/* The plays of a plan whose times are partly guesses, at the times that fit the old version. Fails
 * if they do not. */
bool duel_fit(duel *self, const round_plan *plan, const ets_model *timeless, round_plan *fitted);

int state_of(const duellist *self, int topic);
/* Fails if that version has nothing that the step would start. */
bool own_step(const versions *both, side of, round_step shared, round_step *own);

#endif
