#include "tools/verify/pass.h"

#include "tools/base/threads.h"

/* The graph stands still while this many walks are made. It does not depend on the number of
 * threads, so neither does the answer. */
enum { BATCH = 192 };

typedef struct {
    search_pass *pass;
    size_t count;
    atomic_size_t next;
    shared_limits allowed;
    search_stop stop;
    walk_entry_list seen[BATCH];
} batch;

static void work(void *shared, int worker) {
    batch *self = shared;
    search_pass *pass = self->pass;
    explorer *mine = &pass->explorers[worker];
    for (size_t job; explorer_may_go_on(mine) && (job = self->next++) < self->count;) {
        const waiting_round *waiting = &pass->queue.items[pass->queue_start + job];
        const search_node *node = &pass->graph.nodes.items[waiting->node];
        mine->seen = &self->seen[job];
        explore(mine, node, waiting->round);
    }
}

static move_list route_through(const search_pass *self, node_id node, const move *last) {
    move_list route = visited_route(&self->graph, node);
    LIST_ADD(route, *last);
    return route;
}

static void add_edge(search_pass *self, node_id from, node_id to) {
    if (self->keeps_edges && from != NO_NODE) {
        LIST_ADD(self->graph.edges, (search_edge){from, to});
    }
}

static void mark(search_pass *self, node_id node, unsigned marks) {
    if (node != NO_NODE) {
        self->graph.nodes.items[node].marks |= (uint8_t)marks;
    }
}

/* Returns the new node, or NO_NODE if an old one covers it. */
static node_id enter_move(search_pass *self, node_id from, const walk_entry *seen) {
    bool is_step = seen->kind == SEEN_STEP;
    node_id known = visited_find(&self->graph, seen->hash);
    if (known != NO_NODE && node_covers(&self->graph.nodes.items[known], seen->budget, is_step)) {
        add_edge(self, from, known);
        return NO_NODE;
    }
    node_id added =
        visited_add(&self->graph, (search_node){seen->hash, seen->step, from, seen->budget,
                                                is_step ? NODE_IS_WALKED : 0});
    add_edge(self, from, added);
    if (known != NO_NODE) { /* the same state, with more to try */
        add_edge(self, known, added);
    }
    return added;
}

static void enter_branch(search_pass *self, node_id from, walk_entry *seen) {
    node_id added = enter_move(self, from, seen);
    if (added != NO_NODE) {
        LIST_ADD(self->queue, (waiting_round){added, seen->round});
        self->queued_bytes += seen->round->size;
        seen->round = NULL;
    }
}

static void enter_ending(search_pass *self, node_id from, const walk_entry *seen) {
    const round_ending *ending = &seen->ending;
    if (!ending->by_clock && ending->winner != ETS_NO_TEAM) {
        mark(self, from, NODE_WINS_FOR_AXIS << ending->winner);
    }
    search_result *result = self->result;
    bool in_passing = ending->by_clock && !seen->step.leaves_rest;
    FOR_EACH (each, result->ways) {
        const round_ending *known = &each->ending;
        if (known->winner == ending->winner && known->by_clock == ending->by_clock &&
            known->statement == ending->statement && (!each->is_in_passing || in_passing)) {
            return;
        }
    }
    LIST_ADD(result->ways,
             (way_to_end){*ending, route_through(self, from, &seen->step), in_passing});
}

static void leave_open(search_pass *self, node_id node) {
    mark(self, node, NODE_IS_OPEN);
    self->left_lines_open = true;
}

static void enter_violation(search_pass *self, node_id from, const walk_entry *seen) {
    if (is_final(seen->fault.kind) && seen->step.kind != MOVE_TIME_UP) {
        leave_open(self, from);
    }
    /* Past the deadline, the first finding is the only one worth waiting for. */
    if (is_worth_a_witness(self->result, &seen->fault) &&
        (explorer_may_go_on(self->explorers) || self->result->findings.count == 0)) {
        SCOPED move_list route = route_through(self, from, &seen->step);
        take_up_fault(self, &route, &seen->fault);
    }
}

static void forget(walk_entry_list *seen) {
    FOR_EACH (each, *seen) {
        if (each->kind == SEEN_BRANCH) {
            free(each->round);
        }
    }
    seen->count = 0;
}

/* Enters a walk in the graph, as far as the point where it joins an earlier one. */
static void enter_walk(search_pass *self, node_id at, walk_entry_list *walk) {
    mark(self, at, NODE_IS_WALKED);
    FOR_EACH (seen, *walk) {
        seen->step.leaves_rest =
            at != NO_NODE && self->graph.nodes.items[at].budget > self->explorers->depth.bound;
        switch (seen->kind) {
        case SEEN_STEP:
            at = enter_move(self, at, seen);
            if (at == NO_NODE) {
                return;
            }
            break;
        case SEEN_BRANCH:
            enter_branch(self, at, seen);
            break;
        case SEEN_ENDING:
            enter_ending(self, at, seen);
            break;
        case SEEN_VIOLATION:
            enter_violation(self, at, seen);
            break;
        case SEEN_REST:
            mark(self, at, NODE_IS_AT_REST);
            break;
        case SEEN_CUT:
            leave_open(self, at);
            self->result->was_cut = true;
            break;
        }
    }
}

static void drop_from_queue(search_pass *self, size_t count) {
    for (; count > 0; count--) {
        SCOPED packed_round *round = self->queue.items[self->queue_start++].round;
        self->queued_bytes -= round->size;
    }
    if (self->queue_start > self->queue.count / 2) {
        self->queue.count -= self->queue_start;
        memmove(self->queue.items, self->queue.items + self->queue_start,
                self->queue.count * sizeof(waiting_round));
        self->queue_start = 0;
    }
}

static size_t bytes_held(const search_pass *self) {
    return visited_bytes(&self->graph) + self->queued_bytes +
           self->queue.capacity * sizeof(waiting_round);
}

static void run_batch(batch *jobs, worker_pool *others) {
    search_pass *self = jobs->pass;
    size_t waiting = self->queue.count - self->queue_start;
    jobs->count = waiting < BATCH ? waiting : BATCH;
    jobs->next = 0;
    jobs->allowed.bytes_left = (long long)self->limits->bytes - (long long)bytes_held(self);
    pool_run_batch(others);
    for (size_t job = 0; job < jobs->count; job++) {
        if (!jobs->allowed.is_spent) {
            enter_walk(self, self->queue.items[self->queue_start + job].node, &jobs->seen[job]);
        }
        forget(&jobs->seen[job]);
    }
    drop_from_queue(self, jobs->count);
    for (int worker = 0; worker < self->limits->threads; worker++) {
        self->result->moves += self->explorers[worker].moves_made;
        self->explorers[worker].moves_made = 0;
    }
}

static search_stop reason_to_stop(search_pass *self, const batch *jobs) {
    search_result *result = self->result;
    size_t bytes = bytes_held(self);
    if (bytes > result->bytes) {
        result->bytes = bytes;
    }
    if (!self->limits->is_one_of_many) {
        report_progress("searching at bound %d: %llu situations, %llu waiting, %d found",
                        self->explorers->depth.bound, (unsigned long long)self->graph.state_count,
                        (unsigned long long)(self->queue.count - self->queue_start),
                        (int)result->findings.count);
    }
    if (jobs->allowed.is_spent) {
        return interrupted()                  ? SEARCH_INTERRUPTED
               : jobs->allowed.bytes_left < 0 ? SEARCH_OUT_OF_MEMORY
                                              : SEARCH_OUT_OF_TIME;
    }
    bytes += visited_coming_bytes(&self->graph);
    return self->queue.count == self->queue_start ? SEARCH_DONE
           : bytes > self->limits->bytes          ? SEARCH_OUT_OF_MEMORY
           : result->moves > self->last_move      ? SEARCH_HAS_ENOUGH
                                                  : SEARCH_DONE;
}

static void run_batches(void *shared, worker_pool *others) {
    batch *jobs = shared;
    while (jobs->stop == SEARCH_DONE && jobs->pass->queue.count > jobs->pass->queue_start) {
        run_batch(jobs, others);
        jobs->stop = reason_to_stop(jobs->pass, jobs);
    }
}

void pass_clear(search_pass *self) {
    drop_from_queue(self, self->queue.count - self->queue_start);
    visited_free(&self->graph);
    self->left_lines_open = false;
}

search_stop pass_run(search_pass *self, search_depth depth) {
    pass_clear(self);
    SCOPED batch *jobs = allocate(1, sizeof *jobs);
    jobs->pass = self;
    jobs->allowed.deadline = self->deadline;
    jobs->allowed.bytes_left = (long long)self->limits->bytes;
    for (int worker = 0; worker < self->limits->threads; worker++) {
        self->explorers[worker].depth = depth;
        self->explorers[worker].withheld = false;
        self->explorers[worker].allowed = &jobs->allowed;
    }
    self->explorers->seen = jobs->seen;
    explore_start(self->explorers);
    enter_walk(self, NO_NODE, jobs->seen);
    forget(jobs->seen);
    self->explorers->bytes_taken = 0; /* the queue has them now */
    jobs->stop = jobs->allowed.is_spent ? reason_to_stop(self, jobs) : SEARCH_DONE;
    run_worker_pool(self->limits->threads, run_batches, work, jobs);
    search_stop stop = jobs->stop;
    for (size_t job = 0; job < BATCH; job++) {
        free(jobs->seen[job].items);
    }
    self->result->states += self->graph.state_count;
    return stop;
}
