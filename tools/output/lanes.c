/* Collects marks and changes of accums, lane by lane, and writes them as JSON. */
#include "tools/output/lanes.h"

#include "tools/base/words.h"
#include "tools/story/story.h"

enum {
    KEPT_AT_EACH_GRAIN = 200,
    EXACT_CHANGES = 2000, /* of an accum, before they are thinned like marks */
    FINEST_GRAIN_MS = 1000,
    MAX_MARKS = 100000,
    MAX_CHANGES = 100000,
    DEEPEST_CHAIN = 32,
    MAX_CHANGES_AT_ONE_TIME = 64,
};

/* As `MarkKind` in web/src/views/data.d.ts. */
typedef enum { MARK_START, MARK_WAIT, MARK_DISCARDED_WAIT, MARK_ENDLESS_WAIT } mark_kind;

typedef struct {
    mark_kind kind;
    int place; /* a handler that starts, or a statement that waits */
    int32_t ms, end;
    int count;
    int cause; /* for a start: the statement that triggered it, or ETS_NONE */
} lane_mark;

/* One change; or, where there are too many, a run of them that ends with this one. */
typedef struct {
    int32_t ms, value;
    int statement;
    bool is_run;
    int32_t since, low, high; /* of the run's first change, and of all its values */
    int32_t flipped;          /* the bits that change in it */
} accum_change;

typedef LIST(accum_change) accum_history;

/* The marks that a lane has for one place. */
typedef struct {
    size_t count, last;
} place_use;

typedef struct {
    char *name, *known_as;
    const ets_block *block; /* or NULL */
    LIST(lane_mark) marks;
    place_use *starts, *waits; /* by handler and by statement, from the block's first */
    int first_statement;
    int waiting_at; /* or ETS_NONE */
    int32_t waiting_since, removed_at;
    accum_history accums[ETS_ACCUM_COUNT];
} lane;

struct lane_set {
    const loaded_map *loaded;
    const ets_tree *tree;
    LIST(lane) lanes;
    LIST(int) lane_of; /* by entity, or ETS_NONE */
    accum_history globals[ETS_ACCUM_COUNT];
    ets_chain_link running[DEEPEST_CHAIN]; /* by depth: the line that is being carried out */
    size_t mark_count, change_count;
    int32_t full_at; /* when room for marks ran out, or ETS_NONE */
};

lane_set *lanes_new(const loaded_map *loaded) {
    lane_set *self = allocate(1, sizeof *self);
    self->loaded = loaded;
    self->tree = loaded->tree;
    self->full_at = ETS_NONE;
    return self;
}

static void free_histories(accum_history *histories) {
    for (int i = 0; i < ETS_ACCUM_COUNT; i++) {
        free(histories[i].items);
    }
}

void lanes_free(lane_set *self) {
    FOR_EACH (old, self->lanes) {
        free(old->name);
        free(old->known_as);
        free(old->marks.items);
        free(old->starts);
        free(old->waits);
        free_histories(old->accums);
    }
    free_histories(self->globals);
    free(self->lanes.items);
    free(self->lane_of.items);
    free(self);
}

static lane new_lane(const ets_tree *tree, const ets_vm *vm, int entity) {
    ets_entity found = ets_vm_entity(vm, entity);
    lane made = {
        .name = copy_text(entity_label(vm, entity)),
        .waiting_at = ETS_NONE,
        .removed_at = ETS_NONE,
    };
    if (found.block != ETS_NONE && tree->blocks[found.block].handler_count > 0) {
        made.block = &tree->blocks[found.block];
        const ets_handler *first = &tree->handlers[made.block->first_handler];
        const ets_handler *last = first + made.block->handler_count - 1;
        made.first_statement = first->first_statement;
        int statements = last->first_statement + last->statement_count - made.first_statement;
        made.starts = allocate((size_t)made.block->handler_count, sizeof(place_use));
        made.waits = allocate((size_t)statements + 1, sizeof(place_use));
    }
    return made;
}

int lanes_find(lane_set *self, const ets_vm *vm, int entity) {
    if (entity == ETS_NONE) {
        return ETS_NONE;
    }
    while (self->lane_of.count <= (size_t)entity) {
        LIST_ADD(self->lane_of, ETS_NONE);
    }
    ets_entity found = ets_vm_entity(vm, entity);
    int *index = &self->lane_of.items[entity];
    lane *former = *index == ETS_NONE ? NULL : &self->lanes.items[*index];
    bool is_gone = former && former->removed_at != ETS_NONE;
    /* A slot may pass to another entity, and `set` may give an entity another block. */
    if (!former || (is_gone && found.live) ||
        (found.block != ETS_NONE && self->tree->blocks[found.block].handler_count > 0 &&
         former->block != &self->tree->blocks[found.block])) {
        lane made = new_lane(self->tree, vm, entity);
        if (former && !is_gone) {
            memcpy(made.accums, former->accums, sizeof made.accums);
            memset(former->accums, 0, sizeof former->accums);
        }
        *index = (int)self->lanes.count;
        LIST_ADD(self->lanes, made);
    }
    lane *own = &self->lanes.items[*index];
    if (found.display_name && !own->known_as) {
        own->known_as = comparable_text(found.display_name);
    }
    return *index;
}

/* ---- Recording ------------------------------------------------------------------------------ */

/* How close two of a kind must be to count as one, once there are `count` of them. */
static int64_t grain_after(size_t count) {
    size_t doublings = count / KEPT_AT_EACH_GRAIN;
    return doublings == 0 ? 0 : (int64_t)FINEST_GRAIN_MS << (doublings < 32 ? doublings - 1 : 31);
}

static void add_mark(lane_set *self, lane *own, place_use *use, lane_mark mark) {
    lane_mark *last = use && use->count > 0 ? &own->marks.items[use->last] : NULL;
    if (last && last->kind == mark.kind && mark.ms - last->end <= grain_after(use->count) &&
        (mark.kind == MARK_START || use->count >= KEPT_AT_EACH_GRAIN)) {
        last->end = mark.end;
        last->count++;
        last->cause = last->cause == mark.cause ? mark.cause : ETS_NONE;
    } else if (self->mark_count == MAX_MARKS) {
        self->full_at = self->full_at == ETS_NONE ? mark.ms : self->full_at;
    } else {
        self->mark_count++;
        if (use) {
            *use = (place_use){use->count + 1, own->marks.count};
        }
        LIST_ADD(own->marks, mark);
    }
}

/* An entity's calls to itself are steps of one piece of work, and get no mark. */
static void note_start(lane_set *self, lane *own, const ets_notice *notice) {
    bool has_caller = notice->depth > 0 && notice->depth <= DEEPEST_CHAIN;
    ets_chain_link caller =
        has_caller ? self->running[notice->depth - 1] : (ets_chain_link){ETS_NONE, ETS_NONE};
    if (caller.entity != notice->entity) {
        add_mark(
            self, own, &own->starts[notice->handler - own->block->first_handler],
            (lane_mark){MARK_START, notice->handler, notice->ms, notice->ms, 1, caller.statement});
    }
}

static void end_wait(lane_set *self, lane *own, const ets_vm *vm, const ets_notice *notice) {
    bool matters = notice->kind == ETS_NOTICE_DISCARDED &&
                   weigh_discard(self->loaded, vm, notice) != DISCARD_HARMLESS;
    if (own->waiting_at != ETS_NONE) {
        add_mark(self, own, &own->waits[own->waiting_at - own->first_statement],
                 (lane_mark){matters ? MARK_DISCARDED_WAIT : MARK_WAIT, own->waiting_at,
                             own->waiting_since, notice->ms, 1, ETS_NONE});
    }
    own->waiting_at = ETS_NONE;
}

/* A script that works something out in an accum may leave it as it was. That is no change. */
static bool undoes_changes(lane_set *self, accum_history *history, const ets_notice *notice) {
    size_t oldest =
        history->count > MAX_CHANGES_AT_ONE_TIME ? history->count - MAX_CHANGES_AT_ONE_TIME : 0;
    for (size_t i = history->count; i-- > oldest && history->items[i].since == notice->ms;) {
        if (notice->value == (i > 0 ? history->items[i - 1].value : 0)) {
            self->change_count -= history->count - i;
            history->count = i;
            return true;
        }
    }
    return false;
}

/* With no room left every change joins a run, since one left out would leave a stale value. */
static bool joins_run(const lane_set *self, const accum_history *history, int32_t ms) {
    return self->change_count >= MAX_CHANGES ||
           (history->count >= EXACT_CHANGES && ms - history->items[history->count - 1].since <
                                                   grain_after(history->count - EXACT_CHANGES));
}

static void note_change(lane_set *self, accum_history *history, const ets_notice *notice) {
    int32_t value = notice->value;
    accum_change change = {notice->ms,
                           value,
                           notice->statement,
                           .since = notice->ms,
                           .low = value,
                           .high = value,
                           .flipped = value ^ notice->previous};
    if (undoes_changes(self, history, notice)) {
        return;
    }
    accum_change *last = history->count > 0 ? &history->items[history->count - 1] : NULL;
    if (last && last->since == notice->ms && last->statement == notice->statement &&
        !last->is_run) {
        change.flipped |= last->flipped;
        *last = change;
    } else if (last && joins_run(self, history, notice->ms)) {
        *last = (accum_change){notice->ms,
                               value,
                               notice->statement,
                               true,
                               last->since,
                               value < last->low ? value : last->low,
                               value > last->high ? value : last->high,
                               last->flipped | change.flipped};
    } else {
        self->change_count++;
        LIST_ADD(*history, change);
    }
}

void lanes_note(lane_set *self, const ets_vm *vm, const ets_notice *notice) {
    if (notice->kind == ETS_NOTICE_ACTION) {
        if (notice->depth < DEEPEST_CHAIN) {
            self->running[notice->depth] = (ets_chain_link){notice->entity, notice->statement};
        }
        return;
    }
    if (notice->kind == ETS_NOTICE_REMOVED) {
        int known = (size_t)notice->entity < self->lane_of.count
                        ? self->lane_of.items[notice->entity]
                        : ETS_NONE;
        if (known != ETS_NONE && self->lanes.items[known].removed_at == ETS_NONE) {
            self->lanes.items[known].removed_at = notice->ms;
        }
        return;
    }
    int index = lanes_find(self, vm, notice->entity);
    lane *own = &self->lanes.items[index];
    if (notice->kind == ETS_NOTICE_HANDLER) {
        note_start(self, own, notice);
    } else if (notice->kind == ETS_NOTICE_ACCUM) {
        note_change(self, &(notice->global ? self->globals : own->accums)[notice->index], notice);
    } else if (notice->kind == ETS_NOTICE_BLOCKED) {
        own->waiting_at = notice->statement;
        own->waiting_since = notice->ms;
    } else if (notice->kind == ETS_NOTICE_RESUMED || notice->was_waiting) {
        end_wait(self, own, vm, notice);
    }
}

/* ---- As JSON -------------------------------------------------------------------------------- */

json_t *lanes_chain(const lane_set *self, int depth) {
    return JSON_RANGE(i, depth < DEEPEST_CHAIN ? depth + 1 : DEEPEST_CHAIN,
                      json_integer(self->running[i].statement));
}

static json_t *mark_record(const lane_mark *mark) {
    return json_pack("[iiiiii]", mark->kind, mark->place, mark->ms, mark->end, mark->count,
                     mark->cause);
}

static json_t *change_record(const accum_change *change) {
    json_t *record = json_pack("[iii]", change->ms, change->value, change->statement);
    if (change->is_run) {
        json_add(record, "[iiii]", change->since, change->low, change->high, change->flipped);
    }
    return record;
}

static json_t *history_record(const accum_history *history, int index) {
    return json_pack("{si so}", "index", index, "changes",
                     JSON_EACH(change, *history, change_record(change)));
}

static json_t *histories_record(const accum_history *all) {
    return JSON_RANGE(i, ETS_ACCUM_COUNT, all[i].count ? history_record(&all[i], i) : NULL);
}

static json_t *lane_record(const lane_set *self, const lane *own, int32_t ms) {
    json_t *marks = JSON_EACH(each, own->marks, mark_record(each));
    if (own->waiting_at != ETS_NONE) {
        lane_mark last = {MARK_ENDLESS_WAIT, own->waiting_at, own->waiting_since, ms, 1, ETS_NONE};
        json_array_append_new(marks, mark_record(&last));
    }
    return json_pack("{so so si si so so}", "name", json_text(own->name), "knownAs",
                     json_text(own->known_as), "block",
                     own->block ? (int)(own->block - self->tree->blocks) : ETS_NONE, "removedAt",
                     own->removed_at, "marks", marks, "accums", histories_record(own->accums));
}

void lanes_add_to(const lane_set *self, int32_t ms, json_t *round) {
    json_put(round, "{so so si}", "lanes",
             JSON_EACH(each, self->lanes, lane_record(self, each, ms)), "globals",
             histories_record(self->globals), "fullAt", self->full_at);
}
