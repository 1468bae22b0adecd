/* The search makes only the plays that can bear on a rule, so on its own it would call handlers
 * unreached that are merely beside the point. This one makes all plays, from the start and from
 * along each way to end the round, and goes on from wherever it has met something new. */
#include "tools/base/threads.h"
#include "tools/base/times.h"
#include "tools/verify/search.h"

enum {
    MAX_MOVES = 30000,
    MAX_STOPS_A_ROUTE = 40,
    PAUSE_MS = 1500,
    LONG_PAUSE_MS = 31000, /* for fuses, decay and dropped objects */
    IDLE_MS = 3600000,
};

/* What this search has, even if the search has used up all the time. */
#define LEAST_SECONDS 0.5

typedef struct {
    search_round game;
    uint32_t *room;
    checkpoint point;
    LIST(packed_round *) stops;
    uint32_t *verbs_made; /* by entity, for each team */
    size_t handler_count, reached_count;
    int moves_left;
    double deadline;
    size_t bytes_left; /* for stops */
} reach_search;

static bool has_time(const reach_search *self) {
    return !interrupted() && clock_seconds() < self->deadline;
}

static bool may_move(const reach_search *self) {
    return self->moves_left > 0 && has_time(self);
}

static void add_stop(reach_search *self) {
    if (ets_vm_phase(self->game.vm) == ETS_RUNNING && self->bytes_left > 0) {
        packed_round *stop = round_pack(&self->game, self->room);
        self->bytes_left -= stop->size < self->bytes_left ? stop->size : self->bytes_left;
        LIST_ADD(self->stops, stop);
    }
}

static bool has_reached_more(reach_search *self) {
    size_t before = self->reached_count;
    self->reached_count = 0;
    for (size_t handler = 0; handler < self->handler_count; handler++) {
        self->reached_count += self->game.reached[handler];
    }
    return self->reached_count > before;
}

static void pause_for(reach_search *self, int32_t ms) {
    driver_advance(self->game.round, later_by(ets_vm_clock(self->game.vm), ms));
}

static void try_move(reach_search *self, move step) {
    do {
        self->moves_left--;
        driver_restore(self->game.round, &self->point);
        make_move(&self->game, &step);
        uint32_t *made = &self->verbs_made[2 * step.entity + step.team];
        bool is_new = step.kind == MOVE_PLAY && !(*made >> step.verb & 1);
        *made |= step.kind == MOVE_PLAY ? ETS_VERB_BIT(step.verb) : 0;
        pause_for(self, PAUSE_MS);
        if (has_reached_more(self) || is_new) {
            add_stop(self);
            pause_for(self, LONG_PAUSE_MS);
            has_reached_more(self);
            add_stop(self);
        }
    } while (next_choice(&self->game, &step) && may_move(self));
}

static void go_on_from(reach_search *self, const packed_round *stop) {
    round_unpack(stop, &self->game, &self->point);
    SCOPED move_list moves = {0};
    list_moves(&self->game, true, &moves);
    if (ets_vm_round(self->game.vm).timelimit_ms != ETS_NEVER) {
        LIST_ADD(moves, (move){.kind = MOVE_TIME_UP});
    }
    for (size_t i = 0; i < moves.count && may_move(self); i++) {
        try_move(self, moves.items[i]);
    }
}

static void follow_route(reach_search *self, const move_list *route) {
    size_t stride = route->count / MAX_STOPS_A_ROUTE + 1;
    for (size_t i = 0; i < route->count && has_time(self); i++) {
        move step = route->items[i];
        make_move(&self->game, &step);
        if (i % stride == 0 || i + 2 == route->count) {
            add_stop(self);
        }
    }
}

/* A round that nobody plays in, to its end or for an hour. */
static void stand_idle(reach_search *self) {
    make_move(&self->game, &(move){.kind = MOVE_START});
    pause_for(self, LONG_PAUSE_MS);
    add_stop(self);
    for (int32_t ms = 0; ms < IDLE_MS && has_time(self); ms += LONG_PAUSE_MS) {
        pause_for(self, LONG_PAUSE_MS);
    }
}

void reach_more_handlers(const model *rules, const search_limits *limits, search_result *result) {
    const referee_input *shared = rules->shared;
    double seconds = limits->seconds - limits->spent - result->seconds;
    reach_search self = {
        .room = round_pack_room(shared),
        .verbs_made =
            allocate(2 * (size_t)ets_vm_entity_count(shared->ready) + 2, sizeof(uint32_t)),
        .handler_count = (size_t)shared->loaded->tree->handler_count,
        .moves_left = MAX_MOVES,
        .deadline = clock_seconds() + (seconds > LEAST_SECONDS ? seconds : LEAST_SECONDS),
        .bytes_left = limits->bytes,
    };
    search_round_open(&self.game, rules, false);
    stand_idle(&self);
    for (size_t i = 0; i < result->ways.count; i++) {
        follow_route(&self, &result->ways.items[i].route);
    }
    for (size_t i = 0; i < self.stops.count; i++) {
        if (may_move(&self)) {
            go_on_from(&self, self.stops.items[i]);
        }
        free(self.stops.items[i]);
    }
    for (size_t handler = 0; handler < self.handler_count; handler++) {
        result->reached[handler] |= self.game.reached[handler];
    }
    search_round_close(&self.game);
    checkpoint_free(&self.point);
    free(self.stops.items);
    free(self.room);
    free(self.verbs_made);
}
