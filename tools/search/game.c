#include "tools/search/game.h"

typedef enum { ANY_MOVER, BY_TIMER, BY_PLAY } mover;
typedef enum { ANY_WAY, FIRES_IT, CHANGES_IT, LEAVES_IT } dealing;

/* Picks transitions by who makes them, and by what they do with a clock. */
typedef struct {
    const struct match *of;
    mover by;
    bool wins;
    dealing how;
    int clock;
} selection;

typedef struct {
    relation firing, winning;
    relation changing, leaving, plays; /* made when they are first needed */
    bool is_prepared;
} clock_moves;

typedef struct match {
    space *in;
    diagram *sets;
    const game *rules;
    state_set within, unsure;
    relation plays, spoiling;
    clock_moves *clocks;
    int32_t *longest; /* by transition: how long its clock can have run, in ms */
    int64_t ms_left;
} match;

static bool is_selected(const void *user, const transition *step) {
    const selection *wanted = user;
    const game *rules = wanted->of->rules;
    bool is_players = rules->has_plays && is_play(step);
    if (!(is_players ? wanted->by != BY_TIMER
                     : wanted->by != BY_PLAY && filter_takes(rules->timers, step))) {
        return false;
    }
    if (wanted->how != ANY_WAY) {
        dealing how = step->clock == wanted->clock ? FIRES_IT
                      : FIND(change, step->changes,
                             change->clock == wanted->clock && change->kind != ETS_CLOCK_IS_BELOW)
                          ? CHANGES_IT
                          : LEAVES_IT;
        const int32_t *longest = wanted->of->longest;
        if (how != wanted->how ||
            (how == FIRES_IT && longest &&
             longest[step - wanted->of->in->in->rules.transitions.items] > rules->ms)) {
            return false;
        }
    }
    return filter_takes(rules->wins, step) == wanted->wins;
}

static relation select_moves(const match *self, mover by, bool wins, dealing how, int clock) {
    selection wanted = {self, by, wins, how, clock};
    transition_filter filter = {is_selected, &wanted};
    return wins ? guards_of(self->in, filter)
                : running_moves(self->in, filter, (transition_filter){0});
}

state_set hopeless_states(space *in, state_set within, const game *rules) {
    diagram *sets = in->in->sets;
    match self = {in, sets, rules};
    state_set there =
        set_union(sets, set_common(sets, rules->goal, within),
                  set_moved(sets, within, select_moves(&self, ANY_MOVER, true, ANY_WAY, ETS_NONE)));
    return set_without(sets, within,
                       set_reaching(sets, there, within,
                                    select_moves(&self, ANY_MOVER, false, ANY_WAY, ETS_NONE)));
}

/* ---- How long a clock runs ------------------------------------------------------------------ */

typedef LIST(int32_t) lengths;

/* Taken for a move that sets off from where another was cut short. */
enum { REST_OF_A_MOVE_MS = 10000 };

/* Each line has a wait of its own length. All else is known only by its clock. */
static int32_t *length_for(const model *rules, lengths *by_clock, int clock, value_id value) {
    size_t place = rules->clocks.items[clock].kind == ETS_CLOCK_OF_WAIT ? value : 0;
    while (by_clock[clock].count <= place) {
        LIST_ADD(by_clock[clock], 1);
    }
    return &by_clock[clock].items[place];
}

static void note_length(const model *rules, lengths *by_clock, const ets_clock_change *change,
                        value_id value) {
    if (change->kind == ETS_CLOCK_STARTS && change->clock != rules->limit && value != NO_VALUE) {
        int32_t *frames = length_for(rules, by_clock, change->clock, value);
        bool is_unknown = change->most == ETS_NEVER &&
                          rules->clocks.items[change->clock].kind == ETS_CLOCK_OF_MOVE;
        int32_t most = is_unknown ? REST_OF_A_MOVE_MS / rules->frame_ms : change->most;
        *frames = most > *frames ? most : *frames;
    }
}

static const effect *effect_on_clock(const model *rules, const transition *step, int clock) {
    uint32_t variable = (uint32_t)rules->clocks.items[clock].variable;
    const effect_id *found =
        FIND(does, step->effects, effect_at(&rules->effects, *does)->variable == variable);
    return found ? effect_at(&rules->effects, *found) : NULL;
}

static int32_t *find_longest(const model *rules) {
    SCOPED lengths *by_clock = allocate(rules->clocks.count, sizeof *by_clock);
    FOR_EACH (start, rules->starts) {
        FOR_EACH (left, start->clocks) {
            note_length(rules, by_clock, left,
                        start->state[rules->clocks.items[left->clock].variable]);
        }
    }
    FOR_EACH (step, rules->transitions) {
        FOR_EACH (change, step->changes) {
            const effect *does = effect_on_clock(rules, step, change->clock);
            note_length(rules, by_clock, change, does ? does->written : NO_VALUE);
        }
    }
    int32_t *longest = allocate(rules->transitions.count, sizeof *longest);
    FOR_EACH (step, rules->transitions) {
        const effect *does =
            step->clock == ETS_NONE ? NULL : effect_on_clock(rules, step, step->clock);
        int64_t ms = does ? *length_for(rules, by_clock, step->clock, (value_id)does->operand) *
                                (int64_t)rules->frame_ms
                          : 0;
        longest[step - rules->transitions.items] = ms < ETS_NEVER ? (int32_t)ms : ETS_NEVER;
    }
    for (size_t clock = 0; clock < rules->clocks.count; clock++) {
        free(by_clock[clock].items);
    }
    return longest;
}

static bool is_the_one(const void *user, const transition *step) {
    return user == step;
}

/* The longest that the clock can take to run out in some states. */
static int32_t time_to_fire(const match *self, int clock, state_set states) {
    const model *rules = &self->in->in->rules;
    int32_t most = 0;
    FOR_EACH (step, rules->transitions) {
        int32_t ms = self->longest[step - rules->transitions.items];
        if (step->clock == clock && ms > most && ms <= self->rules->ms &&
            set_moved(self->sets, states,
                      guards_of(self->in, (transition_filter){is_the_one, step}))) {
            most = ms;
        }
    }
    return most;
}

/* ---- The game ------------------------------------------------------------------------------- */

/* The unsure states in which this clock's running out makes the goal sure, whatever comes before.
 */
static state_set saved_by(match *self, int clock, state_set sure) {
    diagram *sets = self->sets;
    clock_moves *moves = &self->clocks[clock];
    state_set saved = set_union(sets, set_moved(sets, self->unsure, moves->winning),
                                set_before(sets, sure, self->unsure, moves->firing));
    if (!self->rules->has_plays) {
        saved = set_without(sets, saved, set_before(sets, self->unsure, saved, moves->firing));
    }
    if (saved != NO_STATES && !moves->is_prepared) {
        moves->changing = select_moves(self, BY_TIMER, false, CHANGES_IT, clock);
        moves->leaving = select_moves(self, BY_TIMER, false, LEAVES_IT, clock);
        moves->plays = select_moves(self, BY_PLAY, false, LEAVES_IT, clock);
        moves->is_prepared = true;
    }
    saved = set_without(sets, saved, set_before(sets, self->unsure, saved, moves->changing));
    saved = set_unmoved(sets, saved, self->spoiling);
    while (set_before(sets, set_without(sets, self->unsure, saved), saved, moves->leaving) !=
           NO_STATES) {
        state_set astray =
            set_without(sets, self->unsure, set_reaching(sets, saved, self->unsure, moves->plays));
        state_set lost = set_before(sets, astray, saved, moves->leaving);
        if (lost == NO_STATES) {
            break;
        }
        saved = set_without(sets, saved, lost);
    }
    return saved;
}

/* Gives each clock a turn. With a time to keep, they all start from what was sure before. */
static void let_clocks_run(match *self) {
    diagram *sets = self->sets;
    state_set all_saved = NO_STATES;
    int32_t taken = 0;
    for (int clock = 0; clock < (int)self->in->in->rules.clocks.count && self->unsure != NO_STATES;
         clock++) {
        state_set saved = saved_by(self, clock, set_without(sets, self->within, self->unsure));
        if (saved == NO_STATES) {
            continue;
        }
        int32_t ms = self->longest ? time_to_fire(self, clock, saved) : 0;
        if (!self->longest) {
            state_set sure = set_union(sets, saved, set_without(sets, self->within, self->unsure));
            self->unsure = set_without(sets, self->within,
                                       set_reaching(sets, sure, self->within, self->plays));
        } else if (ms <= self->ms_left) {
            all_saved = set_union(sets, all_saved, saved);
            taken = ms > taken ? ms : taken;
        }
    }
    self->unsure = set_without(sets, self->unsure, all_saved);
    self->ms_left -= taken;
}

static bool spoils_it(const void *user, const transition *step) {
    const game *rules = user;
    return rules->spoils(NULL, step) && filter_takes(rules->timers, step) &&
           !filter_takes(rules->wins, step);
}

state_set unsure_states(space *in, state_set within, const game *rules) {
    diagram *sets = in->in->sets;
    const model *known = &in->in->rules;
    SCOPED clock_moves *clocks = allocate(known->clocks.count, sizeof *clocks);
    SCOPED int32_t *longest = rules->ms == ETS_NEVER ? NULL : find_longest(known);
    match self = {
        in, sets, rules, within, .clocks = clocks, .longest = longest, .ms_left = rules->ms};
    self.plays = select_moves(&self, BY_PLAY, false, ANY_WAY, ETS_NONE);
    self.spoiling = rules->spoils ? guards_of(in, (transition_filter){spoils_it, rules}) : NO_MOVES;
    state_set sure =
        set_union(sets, set_common(sets, rules->goal, within),
                  set_moved(sets, within, select_moves(&self, BY_PLAY, true, ANY_WAY, ETS_NONE)));
    self.unsure = set_without(sets, within, set_reaching(sets, sure, within, self.plays));
    for (int clock = 0; clock < (int)known->clocks.count && self.unsure != NO_STATES; clock++) {
        clocks[clock].firing = select_moves(&self, BY_TIMER, false, FIRES_IT, clock);
        clocks[clock].winning = select_moves(&self, BY_TIMER, true, FIRES_IT, clock);
    }
    for (state_set before = NO_STATES;
         self.unsure != before && self.unsure != NO_STATES && search_may_go_on(in->in);) {
        before = self.unsure;
        let_clocks_run(&self);
    }
    return self.unsure;
}
