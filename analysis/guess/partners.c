/* Which guessed entities belong together: an object and its goal, a vehicle and its repair, and the
 * two halves of a command post. */
#include "analysis/guess/guess.h"

#include <string.h>

enum { MAX_COPIES = 8 };

static void note_scoring(void *user, const ets_instruction *at) {
    ets_scoring *found = user;
    int32_t operand = at->operands[1].integer;
    found->counts |= at->op == ETS_OP_ADD;
    found->ends |= ets_writes(at, ETS_WINNER | ETS_ENDING);
    bool compares = at->op == ETS_OP_ABORT_IF_LESS || at->op == ETS_OP_ABORT_IF_UNEQUAL ||
                    at->op == ETS_OP_TRIGGER_IF_EQUAL;
    if (found->counts && compares && operand > found->wanted && operand <= MAX_COPIES) {
        found->wanted = operand;
    }
}

ets_scoring ets_scoring_of(ets_flow *flow, int handler) {
    ets_scoring found = {0};
    ets_visit_nearby(flow, handler, note_scoring, &found);
    return found;
}

/* How alike two names are at their ends, and at their beginnings. */
static int shared_ending(const char *a, const char *b) {
    size_t a_length = strlen(a);
    size_t b_length = strlen(b);
    size_t shared = 0;
    while (shared < a_length && shared < b_length &&
           ets_lower(a[a_length - shared - 1]) == ets_lower(b[b_length - shared - 1])) {
        shared++;
    }
    return (int)shared;
}

static int shared_beginning(const char *a, const char *b) {
    int shared = 0;
    while (a[shared] && ets_lower(a[shared]) == ets_lower(b[shared])) {
        shared++;
    }
    return shared;
}

typedef struct {
    ets_symbol name;
    bool alerts, alerts_name;
} alerting;

static void note_alert(void *user, const ets_instruction *at) {
    alerting *found = user;
    found->alerts |= at->op == ETS_OP_ALERT;
    found->alerts_name |= at->op == ETS_OP_ALERT && at->operands[0].integer == found->name;
}

/* How well another block suits as a block's partner: an object's goal, a vehicle's repair, or the
 * other team's half of a command post. 0 is not at all. */
static int affinity(const ets_guesser *self, int block, int other) {
    const ets_guess *mine = &self->guesses[block];
    const ets_guess *its = &self->guesses[other];
    const char *name = self->script->tree.blocks[block].name;
    const char *its_name = self->script->tree.blocks[other].name;
    bool seeks_goal = mine->role == ETS_ROLE_OBJECT;
    if (seeks_goal ? its->role != ETS_ROLE_GOAL
                   : its->role != ETS_ROLE_CONSTRUCTIBLE || its->partner != ETS_NONE) {
        return 0;
    }
    int likeness = shared_beginning(name, its_name) + shared_ending(name, its_name);
    if (seeks_goal) {
        return 1 + likeness + 1000 * (its->actor == mine->actor);
    }
    if (mine->role == ETS_ROLE_MOVER) {
        alerting found = {.name = ets_symbols_find(&self->script->symbols, name)};
        ets_visit_nearby(self->flow, its->handler, note_alert, &found);
        bool may_be = found.alerts && (likeness > 3 || !(its->events & ETS_HANDLES(DEATH)));
        return found.alerts_name ? 1000 + likeness : may_be ? 1 + likeness : 0;
    }
    bool differs_in_team_only = (size_t)likeness + strlen("llied") >= strlen(name) &&
                                (size_t)likeness + strlen("llied") >= strlen(its_name);
    ets_team team = differs_in_team_only ? ets_team_in_name(name) : ETS_NO_TEAM;
    return team != ETS_NO_TEAM && ets_team_in_name(its_name) == ets_enemy_of(team) &&
           (ets_name_contains(name, "post") || ets_name_contains(name, "cp"));
}

static void find_partner(const ets_guesser *self, int block) {
    ets_guess *guess = &self->guesses[block];
    int best = 0;
    for (int other = 0; other < self->script->tree.block_count; other++) {
        int score = other != block && self->guesses[other].role ? affinity(self, block, other) : 0;
        if (score > best) {
            best = score;
            guess->partner = other;
        }
    }
    if (best > 0 && guess->role != ETS_ROLE_OBJECT) {
        self->guesses[guess->partner].partner = block;
    }
}

/* A team's only object has as many copies as the script counts deliveries. If a goal is known to
 * take more deliveries than there are objects, the first object has the rest. */
static void count_copies(const ets_guesser *self, int block) {
    const ets_script *script = self->script;
    ets_guess *guess = &self->guesses[block];
    int others = 0;
    bool is_first = true;
    for (int other = 0; other < script->tree.block_count; other++) {
        if (other != block && self->guesses[other].role == ETS_ROLE_OBJECT &&
            self->guesses[other].actor == guess->actor) {
            others++;
            is_first = is_first && block < other;
        }
    }
    int32_t deliveries = guess->partner == ETS_NONE ? 0 : self->guesses[guess->partner].copies;
    if (deliveries > 1 || others > 0) {
        guess->copies = is_first && deliveries > others ? deliveries - others : 1;
        return;
    }
    ets_scoring score =
        ets_scoring_of(self->flow, ets_select_trigger(script, block, ETS_WORD_CAPTURED));
    if (!score.counts && guess->partner != ETS_NONE) {
        score = ets_scoring_of(self->flow, self->guesses[guess->partner].handler);
    }
    guess->copies = score.wanted > 1 ? score.wanted : 1;
}

static bool seeks_partner(const ets_guess *guess) {
    return guess->partner == ETS_NONE &&
           (guess->role == ETS_ROLE_OBJECT || guess->role == ETS_ROLE_CONSTRUCTIBLE ||
            (guess->role == ETS_ROLE_MOVER && (guess->events & ETS_HANDLES(REBIRTH))));
}

void ets_find_partners(const ets_guesser *self) {
    int count = self->script->tree.block_count;
    /* Each of these looks at every other block, so that work is bounded. */
    int looks_left = ETS_MAX_MATCHED_BLOCKS * ETS_MAX_MATCHED_BLOCKS;
    for (int block = 0; block < count && looks_left >= 0; block++) {
        if (seeks_partner(&self->guesses[block]) && (looks_left -= count) >= 0) {
            find_partner(self, block);
            if (self->guesses[block].role == ETS_ROLE_OBJECT) {
                count_copies(self, block);
            }
        }
    }
    for (int block = 0; block < count && looks_left < 0; block++) {
        self->guesses[block].is_unmatched = true;
    }
}
