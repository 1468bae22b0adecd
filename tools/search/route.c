/* Two queues take turns. One has the states by the fewest plays in all, so it finds the shortest
 * route and in the end tries everything. The other has those that have shown the most that is new,
 * with only the plays that bring the target nearer: that gets a vehicle down its track. */
#include "tools/search/route.h"

enum {
    WORK_FOR_LAYERS = 1500000,
    SPARE_LAYERS = 1,
    TURNS_OF_THE_SHORTEST_ALONE = 200,
    LONGEST_ROUTE_TRIMMED = 600,
    MAX_ZONES_COMPARED = 200,
};

/* ---- Targets and guides --------------------------------------------------------------------- */

static bool is_look(const void *user, const transition *step) {
    (void)user;
    return step->kind == MOVE_LOOK;
}

/* Of all thinkable states, those that allow a step make a huge set, and tell a route nothing. */
static target guess_at_step(space *in, transition_filter step) {
    bool is_known = FIND(each, in->in->rules.transitions,
                         filter_takes(step, each) && filter_takes(in->allowed, each));
    return (target){is_known ? in->reached : NO_STATES, step, .is_whole = true};
}

target target_of_step(space *in, transition_filter step, state_set after) {
    diagram *sets = in->in->sets;
    if (in->is_guess && !after) {
        return guess_at_step(in, step);
    }
    return (target){after ? set_before(sets, after, in->reached, allowed_moves(in, step))
                          : set_moved(sets, in->reached, allowed_guards(in, step)),
                    step, after, .is_whole = true};
}

target target_of_states(space *in, state_set states, bool is_whole) {
    transition_filter look = {is_look};
    return (target){set_moved(in->in->sets, states, guards_of(in, look)), look,
                    .is_whole = is_whole};
}

/* A count's coming back from "very many" may well be impossible, and so may all that is to follow
 * the end of time. So these are avoided like plays. */
static bool costs_a_play(const void *user, const transition *step) {
    (void)user;
    return is_play(step) || step->kind == MOVE_LOOSEN || step->kind == MOVE_TIME_UP;
}

static bool is_free(const void *user, const transition *step) {
    return !costs_a_play(user, step);
}

static value_id *put_start(const route_guide *self, tracking *tracked, const round_start *start,
                           value_id *state) {
    model *rules = &self->in->in->rules;
    memcpy(state, start->state, rules->variables.count * sizeof *state);
    state[rules->zone] = zone_of_start(rules, tracked, start);
    return state;
}

static bool has_start(const route_guide *self, state_set states, bool is_settled) {
    model *rules = &self->in->in->rules;
    SCOPED value_id *state = new_state(rules);
    return FIND(
        start, rules->starts,
        start->is_settled == is_settled &&
            set_has(self->in->in->sets, states, put_start(self, &self->in->tracked, start, state)));
}

route_guide guide_to(space *in, target sought) {
    diagram *sets = in->in->sets;
    route_guide made = {in, sought};
    if (in->is_guess) {
        LIST_ADD(made.layers, in->reached);
        return made;
    }
    state_set running = running_states(in->in, in->reached);
    state_set all = set_reaching(sets, sought.states,
                                 set_without(sets, sought.states, running) ? in->reached : running,
                                 allowed_moves(in, (transition_filter){0}));
    relation plays = allowed_moves(in, (transition_filter){costs_a_play});
    relation timers = allowed_moves(in, (transition_filter){is_free});
    bool is_settled = has_start(&made, all, true);
    begin_attempt(in->in, WORK_FOR_LAYERS);
    state_set layer = set_reaching(sets, sought.states, all, timers);
    for (int spare = SPARE_LAYERS; layer != all && search_may_go_on(in->in);) {
        LIST_ADD(made.layers, layer);
        if (has_start(&made, layer, is_settled) && spare-- == 0) {
            break;
        }
        layer = set_reaching(sets, set_union(sets, layer, set_before(sets, layer, all, plays)), all,
                             timers);
    }
    end_attempt(in->in);
    LIST_ADD(made.layers, all);
    return made;
}

void guide_free(route_guide *self) {
    free(self->layers.items);
    *self = (route_guide){0};
}

/* ---- The queues ----------------------------------------------------------------------------- */

typedef struct {
    uint32_t parent; /* or its start */
    transition_id step;
    uint32_t plays, steps;
    uint32_t distance; /* in plays, by the guide */
    uint32_t news;     /* how many steps on the way to it showed something new */
    uint32_t state;    /* without its zone */
    uint32_t earlier;  /* 1 + the last point before it with that state */
    value_id zone;
    bool is_start, is_direct, is_visited;
} waypoint;

typedef struct {
    uint64_t rank;
    uint32_t point;
} queued;

typedef LIST(queued) queue;

static bool comes_before(queued a, queued b) {
    return a.rank != b.rank ? a.rank < b.rank : a.point < b.point;
}

static void enqueue(queue *heap, queued item) {
    size_t place = heap->count;
    LIST_ADD(*heap, item);
    for (; place > 0 && comes_before(item, heap->items[(place - 1) / 2]); place = (place - 1) / 2) {
        heap->items[place] = heap->items[(place - 1) / 2];
    }
    heap->items[place] = item;
}

static uint32_t dequeue(queue *heap) {
    uint32_t first = heap->items->point;
    queued last = heap->items[--heap->count];
    size_t place = 0;
    for (size_t child = 1; child < heap->count; place = child, child = 2 * child + 1) {
        child +=
            child + 1 < heap->count && comes_before(heap->items[child + 1], heap->items[child]);
        if (!comes_before(heap->items[child], last)) {
            break;
        }
        heap->items[place] = heap->items[child];
    }
    heap->items[place] = last;
    return first;
}

/* ---- Going from state to state -------------------------------------------------------------- */

/* Here a state has one more value: whether the target's step is behind it. */
typedef struct {
    const route_guide *guide;
    model *rules;
    tracking *tracked;
    size_t past, size; /* that value's place, and the bytes of such a state */
    value_id *here, *next;
    byte_pool states, values_seen;
    LIST(uint32_t) last_point; /* by state: 1 + its number */
    LIST(waypoint) points;
    queue shortest, newest;
    uint32_t nearest;
} pathfinder;

static bool is_among(const pathfinder *self, state_set states, value_id *state) {
    value_id zone = state[self->rules->zone];
    state[self->rules->zone] = self->guide->in->tracked.clocks.count > 0 ? zone : 0;
    bool has_it = set_has(self->guide->in->in->sets, states, state);
    state[self->rules->zone] = zone;
    return has_it;
}

/* Fails if it leads nowhere. */
static bool find_distance(const pathfinder *self, value_id *state, uint32_t *distance) {
    const route_guide *guide = self->guide;
    if (state[self->past]) {
        *distance = 0;
        return true;
    }
    uint32_t last = (uint32_t)guide->layers.count - 1;
    while (*distance > 0 && is_among(self, guide->layers.items[*distance - 1], state)) {
        if (--*distance < last && *distance + 1 < last) {
            return true; /* no step brings it nearer by more than one */
        }
    }
    while (*distance <= last && !is_among(self, guide->layers.items[*distance], state)) {
        ++*distance;
    }
    return *distance <= last;
}

static bool take_step(pathfinder *self, transition_id id, value_id *state) {
    model *rules = self->rules;
    effect_id on_zone = zone_effect(rules, self->tracked, id);
    if (on_zone != NO_EFFECT) {
        state[rules->zone] = apply_effect(&rules->effects, on_zone, state[rules->zone]);
    }
    return state[rules->zone] != NO_VALUE &&
           take_transition(rules, &rules->transitions.items[id], state);
}

static bool shows_news(pathfinder *self, const waypoint *point, const value_id *state) {
    size_t known = self->values_seen.runs.count;
    FOR_EACH (does, self->rules->transitions.items[point->step].effects) {
        uint32_t variable = effect_at(&self->rules->effects, *does)->variable;
        byte_pool_add(&self->values_seen,
                      (uint32_t[]){variable, state[variable], state[self->past]},
                      3 * sizeof variable);
    }
    bool is_nearer = point->distance < self->nearest;
    self->nearest = is_nearer ? point->distance : self->nearest;
    return is_nearer || self->values_seen.runs.count > known;
}

/* Fails if the state has been met with as much time. */
static bool is_new_point(pathfinder *self, waypoint *point, value_id *state) {
    point->zone = state[self->rules->zone];
    state[self->rules->zone] = 0;
    point->state = byte_pool_add(&self->states, state, self->size);
    state[self->rules->zone] = point->zone;
    if (point->state == self->last_point.count) {
        LIST_ADD(self->last_point, 0);
    }
    point->earlier = self->last_point.items[point->state];
    uint32_t other = point->earlier;
    for (int compared = 0; other && compared < MAX_ZONES_COMPARED; compared++) {
        const waypoint *known = &self->points.items[other - 1];
        if (zone_includes(self->rules, known->zone, point->zone)) {
            return false;
        }
        other = known->earlier;
    }
    return true;
}

static const value_id *state_at(const pathfinder *self, uint32_t point) {
    return self->states.runs.items[self->points.items[point].state].bytes;
}

static void add_point(pathfinder *self, waypoint point, value_id *state) {
    uint32_t before = point.distance;
    if (!is_new_point(self, &point, state) || !find_distance(self, state, &point.distance)) {
        return;
    }
    uint32_t index = (uint32_t)self->points.count;
    uint32_t last = (uint32_t)self->guide->layers.count - 1;
    point.is_direct = point.is_start ||
                      !costs_a_play(NULL, &self->rules->transitions.items[point.step]) ||
                      point.distance < before || before == last;
    point.news += point.is_direct && shows_news(self, &point, state);
    LIST_ADD(self->points, point);
    self->last_point.items[point.state] = index + 1;
    uint64_t distance = point.distance;
    enqueue(&self->shortest,
            (queued){(point.plays + distance) << 44 | distance << 24 | point.steps, index});
    if (point.is_direct) {
        enqueue(&self->newest,
                (queued){(uint64_t)~point.news << 32 | distance << 20 | (~point.steps & 0xFFFFF),
                         index});
    }
}

/* Takes a step as the target's, or after it. Returns whether that is still on the way. */
static bool take_last_step(pathfinder *self, transition_id id, value_id *state) {
    const target *sought = &self->guide->sought;
    const transition *step = &self->rules->transitions.items[id];
    bool fits = state[self->past]
                    ? step->goes_on && filter_takes(sought->timers, step)
                    : filter_takes(sought->step, step) &&
                          filter_takes(self->guide->in->allowed, step) &&
                          is_among(self, sought->states, state) &&
                          (!sought->test.value ||
                           model_test(self->rules, sought->test, state, &(effect_list){0}));
    state[self->past] = true;
    return fits && take_step(self, id, state) &&
           (!sought->after || is_among(self, sought->after, state));
}

static bool has_arrived(const pathfinder *self, value_id *state) {
    return !self->guide->sought.finally || is_among(self, self->guide->sought.finally, state);
}

static bool take_earlier_step(pathfinder *self, transition_id id, value_id *state) {
    const transition *step = &self->rules->transitions.items[id];
    return !state[self->past] && step->goes_on && step->kind != MOVE_LOOK &&
           filter_takes(self->guide->in->allowed, step) && take_step(self, id, state);
}

/* Returns whether the step is the route's last. */
static bool try_step(pathfinder *self, uint32_t from, transition_id id) {
    const value_id *state = self->here;
    waypoint point = self->points.items[from];
    point = (waypoint){from,
                       id,
                       point.plays + costs_a_play(NULL, &self->rules->transitions.items[id]),
                       point.steps + 1,
                       point.distance,
                       point.news};
    if (point.distance == 0 && take_last_step(self, id, memcpy(self->next, state, self->size))) {
        if (has_arrived(self, self->next)) {
            return true;
        }
        add_point(self, point, self->next);
    }
    if (take_earlier_step(self, id, memcpy(self->next, state, self->size)) &&
        memcmp(self->next, state, self->size) != 0) {
        add_point(self, point, self->next);
    }
    return false;
}

/* Gives the route's last step, if that is one from here. */
static bool visit(pathfinder *self, uint32_t from, transition_id *last) {
    self->points.items[from].is_visited = true;
    memcpy(self->here, state_at(self, from), self->size);
    self->here[self->rules->zone] = self->points.items[from].zone;
    *last = 0; /* the look */
    if (try_step(self, from, *last)) {
        return true;
    }
    for (int move = 0; move < (int)self->rules->moves.count; move++) {
        transition_span outcomes;
        find_case(self->rules, move, self->here, &outcomes);
        FOR_EACH (id, outcomes) {
            if (try_step(self, from, *last = *id)) {
                return true;
            }
        }
    }
    return false;
}

/* ---- The route ------------------------------------------------------------------------------ */

/* `turn` is the place of the target's step. */
static bool leads_there(pathfinder *self, const route *way, size_t turn, const bool *is_dropped) {
    value_id *state = put_start(self->guide, self->tracked, way->start, self->next);
    state[self->past] = false;
    for (size_t i = 0; i < way->steps.count; i++) {
        if (!is_dropped[i] &&
            !(i < turn ? take_earlier_step : take_last_step)(self, way->steps.items[i], state)) {
            return false;
        }
    }
    return has_arrived(self, state);
}

/* Leaves out what has nothing to do with the target: all that one clock does, and then single
 * steps. */
static void trim(pathfinder *self, route *way, size_t turn) {
    size_t count = way->steps.count;
    SCOPED bool *is_dropped = allocate(count, sizeof *is_dropped);
    SCOPED bool *tried = allocate(count, sizeof *tried);
    size_t clocks = self->rules->clocks.count;
    for (size_t choice = 0; choice < clocks + (count <= LONGEST_ROUTE_TRIMMED ? count : 0);
         choice++) {
        bool drops_more = false;
        for (size_t i = 0; i < count; i++) {
            bool drops =
                choice < clocks
                    ? self->rules->transitions.items[way->steps.items[i]].clock == (int)choice
                    : i == count - 1 - (choice - clocks);
            tried[i] = is_dropped[i] || (drops && i != turn);
            drops_more |= tried[i] != is_dropped[i];
        }
        if (drops_more && search_has_time(self->guide->in->in) &&
            leads_there(self, way, turn, tried)) {
            memcpy(is_dropped, tried, count * sizeof *tried);
        }
    }
    LIST_KEEP(step, way->steps, !is_dropped[step - way->steps.items]);
}

static void trace_back(pathfinder *self, uint32_t from, transition_id last, route *way) {
    way->steps.count = self->points.items[from].steps + 1;
    way->steps.items =
        reserve(way->steps.items, &way->steps.capacity, way->steps.count, sizeof last);
    size_t turn = way->steps.count - 1;
    way->steps.items[turn] = last;
    for (; !self->points.items[from].is_start; from = self->points.items[from].parent) {
        way->steps.items[self->points.items[from].steps - 1] = self->points.items[from].step;
        turn -= state_at(self, from)[self->past];
    }
    way->start = &self->rules->starts.items[self->points.items[from].parent];
    trim(self, way, turn);
}

static route_outcome search_route(pathfinder *self, size_t effort, route *found) {
    search *in = self->guide->in->in;
    for (size_t turn = 0; self->shortest.count > 0;) {
        bool takes_newest =
            turn > TURNS_OF_THE_SHORTEST_ALONE && turn % 3 != 0 && self->newest.count > 0;
        uint32_t from = dequeue(takes_newest ? &self->newest : &self->shortest);
        transition_id last = 0;
        if (self->points.items[from].is_visited) {
            continue;
        }
        if (visit(self, from, &last)) {
            trace_back(self, from, last, found);
            return ROUTE_IS_FOUND;
        }
        in->other_bytes =
            self->states.bytes + self->points.capacity * (sizeof(waypoint) + 2 * sizeof(queued));
        if (++turn > effort || !may_take_turn(in, turn)) {
            return ROUTE_IS_TOO_HARD;
        }
    }
    return self->rules->has_too_many_zones ? ROUTE_IS_TOO_HARD : THERE_IS_NO_ROUTE;
}

route_outcome find_route(const route_guide *guide, tracking *tracked, bool from_settled,
                         size_t effort, route *found) {
    model *rules = &guide->in->in->rules;
    size_t count = rules->variables.count;
    pathfinder self = {guide,
                       rules,
                       tracked,
                       count,
                       (count + 1) * sizeof(value_id),
                       allocate(count + 1, sizeof(value_id)),
                       allocate(count + 1, sizeof(value_id)),
                       .nearest = UINT32_MAX};
    FOR_EACH (start, rules->starts) {
        if (start->is_settled == from_settled &&
            put_start(guide, tracked, start, self.next)[rules->zone] != NO_VALUE) {
            add_point(&self, (waypoint){(uint32_t)(start - rules->starts.items), .is_start = true},
                      self.next);
        }
    }
    route_outcome outcome = search_route(&self, effort, found);
    guide->in->in->other_bytes = 0;
    free(self.here);
    free(self.next);
    free(self.last_point.items);
    byte_pool_free(&self.states);
    byte_pool_free(&self.values_seen);
    free(self.points.items);
    free(self.shortest.items);
    free(self.newest.items);
    return outcome;
}
