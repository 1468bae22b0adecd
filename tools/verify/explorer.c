#include "tools/verify/explorer.h"

#include "tools/base/threads.h"

enum {
    BUSY_AT_START_MS = 9000,
    MAX_WALK = 400,              /* in points */
    MAX_ENTRIES_PER_WALK = 2000, /* of one walk, give or take a point's */
    RUN_UP_TO_FAR_MS = 2000, /* played out before a far deadline, when loops keep the map busy */
    MOVES_BETWEEN_CHECKS = 32,
};

void explorer_open(explorer *self, const model *rules, const search_graph *graph) {
    *self = (explorer){
        .graph = graph,
        .room = round_pack_room(rules->shared),
    };
    search_round_open(&self->game, rules, false);
}

void explorer_close(explorer *self) {
    search_round_close(&self->game);
    checkpoint_free(&self->point);
    free(self->room);
    free(self->moves.items);
    free(self->trail.items);
}

bool is_final(fault_kind kind) {
    return kind != FAULT_ENDLESS_ROUND && kind != FAULT_BROKEN_RULE;
}

/* A walk may join a node of its own budget only once that has been walked. Otherwise two walks
 * could each leave it to the other to notice that they go round in a circle. */
bool node_covers(const search_node *node, int budget, bool as_step) {
    return node->budget > budget ||
           (node->budget == budget && (!as_step || (node->marks & NODE_IS_WALKED)));
}

static bool is_covered(const explorer *self, uint64_t hash, int budget, bool as_step) {
    node_id known = visited_find(self->graph, hash);
    return known != NO_NODE && node_covers(&self->graph->nodes.items[known], budget, as_step);
}

static int full_budget(const explorer *self) {
    return self->depth.bound + 1;
}

bool explorer_may_go_on(explorer *self) {
    shared_limits *allowed = self->allowed;
    long long bytes_left = atomic_fetch_sub(&allowed->bytes_left, self->bytes_taken);
    if (bytes_left < self->bytes_taken || interrupted() || clock_seconds() > allowed->deadline) {
        allowed->is_spent = true;
    }
    self->bytes_taken = 0;
    return !allowed->is_spent;
}

static void make(explorer *self, move *step) {
    if (!self->is_at_point && step->kind != MOVE_START) {
        driver_restore(self->game.round, &self->point);
    }
    self->is_at_point = false;
    if (++self->moves_made % MOVES_BETWEEN_CHECKS == 0) {
        explorer_may_go_on(self);
    }
    make_move(&self->game, step);
}

static void return_to_point(explorer *self) {
    if (!self->is_at_point) {
        driver_restore(self->game.round, &self->point);
        self->is_at_point = true;
    }
}

/* Writes down what a move has broken or ended. Returns whether there is more to explore after it.
 */
static bool goes_on_after(explorer *self, const move *step) {
    bool goes_on = true;
    FOR_EACH (fault, *referee_violations(self->game.judge)) {
        LIST_ADD(*self->seen, (walk_entry){SEEN_VIOLATION, *step, .fault = *fault});
        goes_on = goes_on && !is_final(fault->kind);
    }
    ets_phase phase = ets_vm_phase(self->game.vm);
    if (phase != ETS_RUNNING && phase != ETS_FAULTED) {
        ets_round round = ets_vm_round(self->game.vm);
        round_ending ending = {round.winner, round.ms >= round.timelimit_ms, round.end_statement};
        LIST_ADD(*self->seen, (walk_entry){SEEN_ENDING, *step, .ending = ending});
    }
    return goes_on && phase == ETS_RUNNING;
}

static void add_branch(explorer *self, const move *step, uint64_t hash, int budget) {
    bool is_new = !is_covered(self, hash, budget, false);
    packed_round *round = is_new ? round_pack(&self->game, self->room) : NULL;
    self->bytes_taken += is_new ? round->size : 0;
    LIST_ADD(*self->seen,
             (walk_entry){SEEN_BRANCH, *step, (uint8_t)budget, .hash = hash, .round = round});
}

/* Follows a move that has just been made. `from` is the state before it. */
static void follow(explorer *self, const move *step, uint64_t from, int budget) {
    if (goes_on_after(self, step)) {
        search_state there = look_at_state(&self->game);
        if (there.hash != from) {
            add_branch(self, step, there.hash,
                       there.next == ETS_NEVER ? full_budget(self) : budget);
        }
    }
}

/* Tries a move with every way in which its draws can fall. */
static void try_move(explorer *self, move step, uint64_t from, int budget) {
    do {
        make(self, &step);
        follow(self, &step, from, budget);
    } while (next_choice(&self->game, &step) && !self->allowed->is_spent);
}

void explore_start(explorer *self) {
    try_move(self, (move){.kind = MOVE_START}, 0, 0);
}

/* The state of a walk. */
typedef struct {
    search_state here;
    int32_t now, time_up;
    int32_t busy_until;
    int budget;
    int points;
} walk;

static void try_moves(explorer *self, const walk *at) {
    ets_round round = ets_vm_round(self->game.vm);
    bool can_run_out = round.timelimit_ms != ETS_NEVER && round.timelimit_ms > at->now;
    bool minds_the_clock = can_run_out && referee_minds_the_clock(self->game.judge);
    self->moves.count = 0;
    if (at->budget > 0) {
        list_moves(&self->game, false, &self->moves);
    }
    self->withheld |= at->budget == 0;
    for (size_t i = 0; i < self->moves.count && !self->allowed->is_spent; i++) {
        try_move(self, self->moves.items[i], at->here.hash, at->budget - 1);
    }
    if (minds_the_clock) {
        try_move(self, (move){.kind = MOVE_TIME_UP}, at->here.hash, at->budget);
    } else if (can_run_out) {
        move step = {.ms = at->now + self->game.rules->frame_ms, .kind = MOVE_TIME_UP};
        LIST_ADD(*self->seen,
                 (walk_entry){SEEN_ENDING, step, .ending = {round.winner, true, ETS_NONE}});
    }
}

static void come_to_rest(explorer *self, const walk *at) {
    return_to_point(self);
    if (at->now < at->time_up) {
        LIST_ADD(*self->seen, (walk_entry){SEEN_REST});
    }
    referee_give_up(self->game.judge);
    goes_on_after(self, &(move){.ms = at->now, .kind = MOVE_TIME});
}

/* The walk has come round in a circle, which it leaves only when a far deadline draws near. */
static void close_circle(explorer *self, const walk *at) {
    int32_t frame_ms = self->game.rules->frame_ms;
    if (at->here.far == ETS_NEVER) {
        come_to_rest(self, at);
        return;
    }
    move step = {.ms = at->here.far - RUN_UP_TO_FAR_MS / frame_ms * frame_ms - frame_ms,
                 .kind = MOVE_TIME};
    if (at->now < at->time_up && step.ms >= at->time_up) {
        come_to_rest(self, at);
    } else {
        try_move(self, step, at->here.hash, full_budget(self));
    }
}

static int32_t next_point(const explorer *self, const walk *at) {
    int32_t frame_ms = self->game.rules->frame_ms;
    int32_t next = at->here.next < at->here.far ? at->here.next : at->here.far;
    if (next == ETS_NEVER || at->budget == 0 || next - at->now <= frame_ms) {
        return next;
    }
    return self->depth.every_frame && at->here.next != ETS_NEVER ? at->now + frame_ms
           : self->depth.late                                    ? next - frame_ms
                                                                 : next;
}

/* Lets time pass. The walk goes on with every draw 0; the other ways are branches. */
static bool let_time_pass(explorer *self, const walk *at, move *step) {
    make(self, step);
    move other = *step;
    if (next_choice(&self->game, &other)) {
        try_move(self, other, at->here.hash, at->budget);
        make(self, step);
    }
    if (at->now < at->time_up && ets_vm_clock(self->game.vm) >= at->time_up) {
        LIST_ADD(*self->seen, (walk_entry){SEEN_CUT});
    }
    return goes_on_after(self, step);
}

/* Takes the walk to its next point. Fails at its end. */
static bool walk_on(explorer *self, walk *at, size_t first_entry) {
    move step = {.ms = next_point(self, at), .kind = MOVE_TIME};
    /* A far deadline that lies past the time limit never comes. */
    if (step.ms == ETS_NEVER ||
        (at->here.next == ETS_NEVER && step.ms >= at->time_up && at->now < at->time_up)) {
        come_to_rest(self, at);
        return false;
    }
    if (!let_time_pass(self, at, &step)) {
        return false;
    }
    search_state there = look_at_state(&self->game);
    bool circles = FIND(hash, self->trail, *hash == there.hash);
    if (circles && at->budget == full_budget(self)) {
        close_circle(self, at);
        LIST_ADD(*self->seen,
                 (walk_entry){SEEN_STEP, step, (uint8_t)at->budget, .hash = there.hash});
        return false;
    }
    if (++at->points == MAX_WALK || self->seen->count - first_entry > MAX_ENTRIES_PER_WALK) {
        add_branch(self, &step, there.hash, full_budget(self));
        return false;
    }
    if (at->budget < full_budget(self) &&
        (circles || there.next == ETS_NEVER || step.ms >= at->busy_until)) {
        at->budget = full_budget(self);
        self->trail.count = 0;
    }
    LIST_ADD(*self->seen, (walk_entry){SEEN_STEP, step, (uint8_t)at->budget, .hash = there.hash});
    if (is_covered(self, there.hash, at->budget, true)) {
        return false;
    }
    at->here = there;
    driver_save(self->game.round, &self->point);
    return true;
}

void explore(explorer *self, const search_node *from, const packed_round *round) {
    round_unpack(round, &self->game, &self->point);
    int64_t busy_until =
        (int64_t)from->step.ms + (from->step.kind == MOVE_START ? BUSY_AT_START_MS : BUSY_MS);
    walk at = {
        .here = look_at_state(&self->game),
        .busy_until = busy_until < ETS_NEVER ? (int32_t)busy_until : ETS_NEVER,
        .budget = from->budget,
    };
    size_t first_entry = self->seen->count;
    self->trail.count = 0;
    do {
        /* Only a restore makes the referee forget its violations. */
        self->is_at_point = referee_violations(self->game.judge)->count == 0;
        return_to_point(self);
        at.now = ets_vm_clock(self->game.vm);
        at.time_up = ets_vm_round(self->game.vm).timelimit_ms;
        LIST_ADD(self->trail, at.here.hash);
        try_moves(self, &at);
    } while (!self->allowed->is_spent && walk_on(self, &at, first_entry));
}
