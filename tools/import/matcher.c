/* Turns what a replay does into marks, and ticks the log's marks off. */
#include "tools/import/matcher.h"

#include "tools/base/words.h"

/* Work that was begun decays after its last stroke, and a log shows only the first. */
enum { DECAY_REACH_MS = 300000, MAX_DOUBTS = 64 };
/* Alike marks at about one time: more than the game has entities to make them. */
enum { MAX_ALIKE = 2048 };

typedef struct {
    mark_kind kind;
    int32_t ms;
    ets_team team;
    const char *name, *text;
    bool needed;
    int statement;
} made_mark;

void matcher_rewind(matcher *self, match_tally tally) {
    while (self->trail.count > tally.ticked) {
        self->states[self->trail.items[--self->trail.count]].ticked = false;
    }
    self->doubts.count = tally.doubts;
    self->tally = tally;
    self->watched_ms = ETS_NEVER;
    self->blast.ms = self->decay_ms = ETS_NEVER;
    self->under_chance = false;
}

void matcher_leave_to_chance(matcher *self, int statement) {
    const ets_tree *tree = ets_script_tree(self->config->script);
    self->by_chance[tree->handlers[tree->statements[statement].handler].block] = true;
}

bool matcher_is_by_chance(const matcher *self, size_t mark) {
    return self->key_states[self->states[mark].key].by_chance;
}

bool matcher_misses(const matcher *self, size_t mark) {
    const mark_state *state = &self->states[mark];
    if (state->ticked || !state->needed || matcher_is_by_chance(self, mark)) {
        return false;
    }
    const log_mark *logged = &self->round->marks.items[mark];
    int block =
        ets_script_find_block(self->config->script, pool_text(&self->round->strings, logged->name));
    return block == ETS_NONE || !self->by_chance[block];
}

/* ---- Ticking off ---------------------------------------------------------------------------- */

/* The open mark of a key that is nearest in time, or SIZE_MAX. */
static size_t nearest_open(matcher *self, const key_state *key, const made_mark *made) {
    const log_mark *marks = self->round->marks.items;
    const size_t *list = self->by_key + key->first;
    int32_t early = self->tolerance;
    int32_t late = made->ms == self->decay_ms ? DECAY_REACH_MS : self->tolerance + ROUGH_MS;
    size_t low = 0;
    for (size_t high = key->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (marks[list[middle]].ms < made->ms - early) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    size_t best = SIZE_MAX;
    size_t end = key->count - low > MAX_ALIKE ? low + MAX_ALIKE : key->count;
    for (; low < end && marks[list[low]].ms - made->ms <= late; low++) {
        self->work += low % 32 == 31;
        const log_mark *mark = &marks[list[low]];
        const mark_state *state = &self->states[list[low]];
        int32_t distance = abs(mark->ms - made->ms);
        if (!state->ticked &&
            (distance <= self->tolerance || state->rough || made->ms == self->decay_ms) &&
            (mark->team == made->team || mark->team == ETS_NO_TEAM || made->team == ETS_NO_TEAM) &&
            (best == SIZE_MAX || distance < abs(marks[best].ms - made->ms))) {
            best = list[low];
        }
        if (best != SIZE_MAX && mark->ms >= made->ms) {
            break;
        }
    }
    return best;
}

static bool tick_off(matcher *self, const made_mark *made, const char *text) {
    self->work++;
    int key = pool_find(&self->keys, key_for(self, made->kind, made->name, text));
    if (key < 0) {
        return false;
    }
    self->key_states[key].by_chance |= self->under_chance && made->kind != MARK_EXIT;
    size_t mark = nearest_open(self, &self->key_states[key], made);
    if (self->watched != SIZE_MAX && self->states[self->watched].key == key &&
        mark >= self->watched && self->watched_ms == ETS_NEVER) {
        self->watched_ms = made->ms;
    }
    if (mark != SIZE_MAX) {
        self->states[mark].ticked = true;
        LIST_ADD(self->trail, mark);
        self->tally.ticked++;
    }
    return mark != SIZE_MAX;
}

static void count_extra(matcher *self, const made_mark *made) {
    const logged_round *round = self->round;
    /* A log that breaks off may do so in the middle of a frame. */
    int32_t last_ms = round->summary.length_ms - (round->summary.ending ? 0 : self->tolerance + 1);
    if (made->ms > last_ms || (round->cut_at_line && round->marks.count > 0 &&
                               made->ms >= round->marks.items[round->marks.count - 1].ms)) {
        return;
    }
    if (!made->needed || !self->has_kind[made->kind] || self->under_chance ||
        (!round->has_start && made->ms < 1000)) {
        self->tally.strays += self->has_kind[made->kind];
        return;
    }
    if (self->tally.extras++ == 0) {
        self->tally.first_extra_ms = made->ms;
        self->first_extra_statement = made->statement;
        self->first_extra.length = 0;
        SCOPED char *plain = comparable_text(made->text);
        describe_mark(&self->first_extra, NULL, made->kind, made->team, made->name, plain);
    }
    if (self->blast.ms == made->ms && self->doubts.count < MAX_DOUBTS) {
        LIST_ADD(self->doubts, self->blast);
        self->tally.doubts++;
        self->blast.ms = ETS_NEVER;
    }
}

static void make(matcher *self, made_mark made) {
    if (!tick_off(self, &made, made.text)) {
        count_extra(self, &made);
    }
}

/* A log calls an objective by the `track` of a trigger around it, and an object by its `message`.
 * ET 2.60's gives no name at all. */
static void make_at(matcher *self, const ets_vm *vm, int index, made_mark made) {
    ets_entity entity = ets_vm_entity(vm, index);
    made.name = "";
    made.text = entity.display_name ? entity.display_name : "";
    made.statement = ETS_NONE;
    if (tick_off(self, &made, made.text)) {
        return;
    }
    const ets_map *map = self->config->map;
    for (size_t i = 0; map && made.kind <= MARK_BLAST && i < map->entity_count; i++) {
        const char *track = key_of(&map->entities[i], "track");
        if (track &&
            (map->entities[i].line == entity.map_line ||
             same_name(key_of(&map->entities[i], "target"), entity.targetname)) &&
            tick_off(self, &made, track)) {
            return;
        }
    }
    made.needed &= map != NULL;
    if (!tick_off(self, &made, "")) {
        count_extra(self, &made);
    }
}

/* ---- What the replay makes ------------------------------------------------------------------ */

static void on_debug_notice(matcher *self, const ets_vm *vm, const ets_notice *notice) {
    const char *name = ets_vm_entity(vm, notice->entity).scriptname;
    /* The log may be limited to some names, and the map may lack an entity for a block. */
    if (!name || pool_find(&self->keys, key_for_name(self, name)) < 0) {
        return;
    }
    self->words.length = 0;
    bool is_event = notice->kind == ETS_NOTICE_EVENT;
    if (is_event) {
        const char *parameters = notice->text ? notice->text : "";
        text_printf(&self->words, "%s%s%s", notice->event->name, *parameters ? " " : "",
                    parameters);
    } else {
        add_statement(&self->words, self->config->script, notice->statement);
    }
    make(self, (made_mark){is_event ? MARK_EVENT : MARK_ACTION, notice->ms, ETS_NO_TEAM, name,
                           self->words.bytes, !is_event || notice->handler != ETS_NONE,
                           is_event ? ETS_NONE : notice->statement});
}

static void on_world_notice(matcher *self, const ets_vm *vm, const ets_notice *notice) {
    made_mark made = {.ms = notice->ms, .team = ETS_NO_TEAM};
    if (notice->index == ETS_HAPPENING_BLAST) {
        self->blast = (doubtful_blast){notice->ms, notice->entity, notice->team};
        made.kind = MARK_BLAST;
        made.needed = ets_vm_entity(vm, notice->entity).role != ETS_ROLE_CONSTRUCTIBLE;
        make_at(self, vm, notice->entity, made);
    } else if (notice->index == ETS_HAPPENING_GOES_HOME) {
        made.kind = MARK_RETURN;
        make_at(self, vm, notice->entity, made);
    } else if (notice->index == ETS_HAPPENING_DECAY && self->round->is_debug) {
        self->decay_ms = notice->ms;
    }
}

static void on_notice(void *user, const ets_vm *vm, const ets_notice *notice) {
    matcher *self = user;
    if (notice->depth == 0 && notice->kind != ETS_NOTICE_ROUND_END) {
        const ets_tree *tree = ets_script_tree(self->config->script);
        self->under_chance = notice->kind != ETS_NOTICE_EVENT && notice->handler != ETS_NONE &&
                             self->by_chance[tree->handlers[notice->handler].block] &&
                             (notice->kind == ETS_NOTICE_RESUMED || self->under_chance);
    }
    made_mark made = {MARK_ANNOUNCE, notice->ms, ETS_NO_TEAM,      "",
                      notice->text,  true,       notice->statement};
    switch (notice->kind) {
    case ETS_NOTICE_EVENT:
    case ETS_NOTICE_ACTION:
        on_debug_notice(self, vm, notice);
        break;
    case ETS_NOTICE_WORLD:
        on_world_notice(self, vm, notice);
        break;
    case ETS_NOTICE_AUTOSPAWN:
        made.kind = MARK_AUTOSPAWN;
        made.team = notice->team;
        make(self, made);
        break;
    case ETS_NOTICE_ANNOUNCE:
        make(self, made);
        break;
    case ETS_NOTICE_ROUND_END:
        made.kind = MARK_EXIT;
        made.text = ending_words(notice->statement == ETS_NONE ? ENDING_TIMELIMIT : ENDING_SCRIPT);
        made.needed = self->round->summary.ending <= ENDING_TIMELIMIT ||
                      notice->ms < self->round->summary.length_ms - self->tolerance;
        make(self, made);
        break;
    default:
        break;
    }
}

static void on_apply(void *user, const ets_vm *vm, const round_step *step) {
    static const mark_kind kinds[ETS_VERB_COUNT] = {
        [ETS_PLANT] = MARK_PLANT,   [ETS_DEFUSE] = MARK_DEFUSE, [ETS_BUILD] = MARK_REPAIR,
        [ETS_STEAL] = MARK_STEAL,   [ETS_PICKUP] = MARK_STEAL,  [ETS_DROP] = MARK_DROP,
        [ETS_RETURN] = MARK_RETURN, [ETS_REPAIR] = MARK_REPAIR,
    };
    if (step->kind != STEP_PLAY) {
        return;
    }
    matcher *self = user;
    const ets_play *play = &step->play;
    mark_kind kind = kinds[play->verb];
    self->work++;
    self->under_chance = false;
    if (kind != MARK_EVENT && !self->round->is_debug) {
        bool always_logged = kind == MARK_PLANT || kind == MARK_STEAL || kind == MARK_RETURN;
        make_at(self, vm, play->entity,
                (made_mark){kind, ets_vm_clock(vm), play->team, .needed = always_logged});
    }
}

round_observer matcher_observer(matcher *self) {
    uint32_t notices = ETS_NOTICE_BIT(ETS_NOTICE_WORLD) | ETS_NOTICE_BIT(ETS_NOTICE_ROUND_END) |
                       ETS_NOTICE_BIT(ETS_NOTICE_RESUMED);
    if (!self->round->is_debug) {
        notices |= ETS_NOTICE_BIT(ETS_NOTICE_ANNOUNCE) | ETS_NOTICE_BIT(ETS_NOTICE_AUTOSPAWN);
    } else {
        notices |= ETS_NOTICE_BIT(ETS_NOTICE_EVENT);
        notices |= self->has_kind[MARK_ACTION] ? ETS_NOTICE_BIT(ETS_NOTICE_ACTION) : 0;
    }
    return (round_observer){self, notices, on_notice, on_apply};
}
