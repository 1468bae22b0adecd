#include "tools/verify/search.h"

#include "tools/base/threads.h"
#include "tools/base/words.h"
#include "tools/verify/pass.h"

/* Work that is not needed for the verdict is bounded by a count of moves and not by the clock, so
 * that every run gives the same answer. */
enum {
    MOVES_AFTER_A_FINDING = 400000,
    MOVES_FOR_HIGHER_BOUNDS = 400000,
    LEAST_GROWTH = 2,
    HIGHEST_BOUND_UNASKED = 6,
    MAX_TRIES_AT_A_WITNESS = 12,
};

#define ANY_EXPLORER(pass, condition) \
    FIND_AMONG(one, (pass)->explorers, (pass)->limits->threads, condition)

static doubt *doubt_about(const search_result *result, const violation *fault) {
    return FIND(each, result->doubts, same_fault(&each->fault, fault));
}

bool is_worth_a_witness(const search_result *result, const violation *fault) {
    const doubt *known = doubt_about(result, fault);
    return !FIND(each, result->findings, same_fault(&each->fault, fault)) &&
           (!known || known->tries < MAX_TRIES_AT_A_WITNESS);
}

static void allow_moves(search_pass *self, uint64_t moves) {
    uint64_t last = self->result->moves + moves;
    self->last_move = last < self->last_move ? last : self->last_move;
}

void take_up_fault(search_pass *self, const move_list *route, const violation *fault) {
    search_result *result = self->result;
    doubt *known = doubt_about(result, fault);
    finding found;
    if (find_witness(self->rules, route, fault, &found)) {
        LIST_ADD(result->findings, found);
        if (known) {
            *known = result->doubts.items[--result->doubts.count];
        }
        if (self->limits->bound == 0) {
            allow_moves(self, MOVES_AFTER_A_FINDING);
        }
    } else if (known) {
        known->tries++;
    } else {
        LIST_ADD(result->doubts, (doubt){*fault, 1});
    }
}

static const way_to_end *scripted_win(const search_result *result, ets_team team) {
    return FIND(each, result->ways, !each->ending.by_clock && each->ending.winner == team);
}

/* What the last finished pass says of dead ends. A closer pass may yet find a way out of one. */
typedef struct {
    move_list routes[2]; /* by team; empty for none */
    bool left_lines_open;
} dead_ends;

static void seek_dead_ends(const search_pass *self, dead_ends *found) {
    found->left_lines_open = self->left_lines_open;
    for (ets_team team = ETS_AXIS; team <= ETS_ALLIES; team++) {
        node_id node = self->keeps_edges && scripted_win(self->result, team)
                           ? visited_find_dead_end(&self->graph, team)
                           : NO_NODE;
        free(found->routes[team].items);
        found->routes[team] = node == NO_NODE ? (move_list){0} : visited_route(&self->graph, node);
    }
}

static bool has_unreached_ending(const search_pass *self) {
    const ets_script *script = self->rules->shared->loaded->script;
    int ending = find_action(script, "wm_endround");
    return ending != ETS_NONE && ets_effects_of_line(script, ending).ends_round &&
           !FIND(each, self->result->ways, each->ending.statement != ETS_NONE);
}

/* The faults that lie in what cannot happen, which only a finished search can show. */
static void report_impossibilities(search_pass *self, const dead_ends *ends) {
    search_result *result = self->result;
    const rulebook *book = self->rules->shared->book;
    for (ets_team team = ETS_AXIS; team <= ETS_ALLIES; team++) {
        const move_list *route = &ends->routes[team];
        if (route->count > 0) {
            violation fault = violation_of(FAULT_DEAD_END, route->items[route->count - 1].ms);
            fault.team = team;
            fault.statement = scripted_win(result, team)->ending.statement;
            take_up_fault(self, route, &fault);
        }
    }
    /* What lies beyond a fault was not explored, and may well be what is missed here. */
    if (ends->left_lines_open && result->findings.count > 0) {
        return;
    }
    if (result->sought_dead_ends && !book->ignores[FAULT_NO_ENDING] && has_unreached_ending(self)) {
        violation fault = violation_of(FAULT_NO_ENDING, 0);
        LIST_ADD(result->findings, finding_without_log(self->rules, &fault));
    }
    for (size_t i = 0; i < book->rules.count; i++) {
        if (book->rules.items[i].kind == RULE_POSSIBLE &&
            !ANY_EXPLORER(self, referee_has_seen(one->game.judge, i))) {
            violation fault = violation_of(FAULT_BROKEN_RULE, 0);
            fault.rule = (int)i;
            LIST_ADD(result->findings, finding_without_log(self->rules, &fault));
        }
    }
}

/* The passes, in order: plays only at rest; then one inside a wait, at its beginning; then at
 * either end of it; then more and more. */
static search_depth depth_of_pass(int index, const search_limits *limits) {
    return (search_depth){index < 2 ? index : index - 1, index >= 2,
                          index >= 2 && limits->every_frame};
}

static void run_passes(search_pass *self) {
    search_result *result = self->result;
    int asked = self->limits->bound;
    dead_ends ends = {0};
    uint64_t last_pass = 0; /* its moves */
    for (int index = 0; result->stop == SEARCH_DONE && !result->is_unbounded; index++) {
        search_depth depth = depth_of_pass(index, self->limits);
        if (depth.bound > (asked ? asked : HIGHEST_BOUND_UNASKED)) {
            break;
        }
        /* Each pass takes several times the moves of the last, and one that is cut short proves
         * nothing. */
        if (result->is_complete && result->moves + LEAST_GROWTH * last_pass > self->last_move) {
            break;
        }
        last_pass = result->moves;
        result->stop = pass_run(self, depth);
        last_pass = result->moves - last_pass;
        if (result->stop != SEARCH_DONE) {
            break;
        }
        result->covered = depth;
        result->is_unbounded = depth.late && !ANY_EXPLORER(self, one->withheld);
        result->is_complete =
            result->is_unbounded || (asked ? depth.late && depth.bound == asked : index > 0);
        if (index > 0) {
            seek_dead_ends(self, &ends);
        }
        if (!asked && index == 1) {
            allow_moves(self, MOVES_FOR_HIGHER_BOUNDS);
        }
    }
    if (result->is_complete && ANY_EXPLORER(self, one->game.left_draws_out)) {
        result->is_complete = false;
        result->stop = SEARCH_LEFT_DRAWS_OUT;
    }
    if (result->is_complete && self->rules->gap) {
        result->is_complete = false;
        result->stop = SEARCH_HAS_A_GAP;
    }
    if (result->is_complete) {
        report_impossibilities(self, &ends);
    }
    free(ends.routes[ETS_AXIS].items);
    free(ends.routes[ETS_ALLIES].items);
}

void search_run(const model *rules, const search_limits *limits, search_result *result) {
    const referee_input *shared = rules->shared;
    size_t handlers = (size_t)shared->loaded->tree->handler_count;
    double started = clock_seconds();
    *result = (search_result){
        .reached = allocate(handlers + 1, sizeof(bool)),
        .covered.bound = -1,
        .sought_dead_ends =
            shared->loaded->config.map && shared->unplayed.count == 0 && !rules->gap,
    };
    search_pass pass = {
        .rules = rules,
        .limits = limits,
        .result = result,
        .deadline = started + limits->seconds - limits->spent,
        .explorers = allocate((size_t)limits->threads, sizeof(explorer)),
        .last_move = UINT64_MAX,
        .keeps_edges = result->sought_dead_ends && !shared->book->ignores[FAULT_DEAD_END],
    };
    for (int worker = 0; worker < limits->threads; worker++) {
        explorer_open(&pass.explorers[worker], rules, &pass.graph);
    }
    run_passes(&pass);
    for (int worker = 0; worker < limits->threads; worker++) {
        const search_round *game = &pass.explorers[worker].game;
        for (size_t handler = 0; handler < handlers; handler++) {
            result->reached[handler] |= game->reached[handler];
        }
        explorer_close(&pass.explorers[worker]);
    }
    pass_clear(&pass);
    free(pass.queue.items);
    free(pass.explorers);
    result->seconds = clock_seconds() - started;
}

void search_result_free(search_result *result) {
    findings_free(&result->findings);
    FOR_EACH (each, result->ways) {
        free(each->route.items);
    }

    free(result->doubts.items);
    free(result->ways.items);
    free(result->reached);
}
