/* All that happens in a round, in order, each thing with its cause. An entry is known by its
 * number, which is the same whenever the same round is played. */
#ifndef TOOLS_DRIVER_JOURNAL_H
#define TOOLS_DRIVER_JOURNAL_H

#include "tools/driver/replay.h"

enum { MAX_JOURNAL_ENTRIES = 4000000 };

/* Any other kind of entry is an ets_notice_kind. */
enum { ENTRY_OF_LOAD = 100, ENTRY_OF_STEP, ENTRY_OF_PROBLEM };

typedef struct {
    int kind;
    int32_t ms;
    int entity, handler, statement;
    /* For a line, that is the start of its handler or the end of its last wait. For the end of a
     * wait it is the line that waited. Each may be ETS_NONE. */
    int cause;
    int origin; /* the first of its causes: a step, the load, or something of the map's own */
    int run;    /* the start of the handler that it is part of */
    /* For a line that tests or writes an accum, that accum before and after it. `previous` is also
     * a play's verb or a happening's kind, and `value` a problem's kind, or whether a discarded
     * handler was waiting. */
    int32_t previous, value;
    const log_step *step; /* of a step or a problem, or NULL */
} journal_entry;

typedef struct journal journal;

struct journal {
    const loaded_map *loaded;
    LIST(journal_entry) entries;
    bool is_full;    /* it takes no more; the caller may set this to end it early */
    int context;     /* the entry to which a change is now due */
    LIST(int) waits; /* by entity: the line that waits, or ETS_NONE */

    /* The caller may set these. The memory is fed with the happenings of the set. */
    const condition_set *conditions;
    uint8_t *memory;
    void *user;
    /* `earlier_context` is what the round's state has changed by since the last call. */
    void (*on_entry)(void *user, const ets_vm *vm, int entry, int earlier_context);
    void (*on_problem)(void *user, const replay_problem *problem);

    /* The rest is private. */
    ets_line_effects *effects; /* by statement, for those that have been asked about */
    bool *knows_effects;
    LIST(int) stretches, lines; /* by depth: the latest start or end of a wait, and line */
    LIST(int) set_off_by;       /* by entity */
    int outermost;              /* what the handlers of depth 0 now come of */
    const log_step *announced;  /* the line of the log that is about to be carried out */
    LIST(const log_step *) escorts;
};

/* It must not move once it is open. */
void journal_open(journal *self, const loaded_map *loaded);
void journal_close(journal *self);
/* Forgets all entries, and becomes the driver's last observer. */
void journal_watch(journal *self, driver *round);
/* The same for the length of a replay. The journal's own conditions must be resolved. */
replay_result journal_replay(journal *self, driver *round, log_case *events, replay_extent extent,
                             int32_t until);

static inline const journal_entry *entry_of(const journal *self, int entry) {
    return &self->entries.items[entry];
}

static inline const ets_line_effects *effects_at(const journal *self, int statement) {
    if (!self->knows_effects[statement]) {
        self->effects[statement] = ets_effects_of_line(self->loaded->script, statement);
        self->knows_effects[statement] = true;
    }
    return &self->effects[statement];
}

/* The line that started the handler which an entry is part of, or ETS_NONE. */
int calling_line(const journal *self, int entry);

#endif
