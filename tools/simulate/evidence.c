/* Bots make hundreds of moves, of which a fault needs a few. Stretches of moves are left out, from
 * halves down to single ones, for as long as the referee still finds the fault. */
#include "tools/base/threads.h"
#include "tools/simulate/batch.h"

#include <inttypes.h>

enum { MAX_TRIES = 1500 };

typedef struct {
    bot_round game;
    uint64_t seed;
    int32_t end; /* of the bots' round */
    LIST(round_step) moves;
} trial;

/* Makes the moves but for those from `from` to below `to`, and tells whether the fault shows. */
static bool shows_without(trial *self, size_t from, size_t to) {
    bot_round *game = &self->game;
    bot_round_start(game, self->seed);
    for (size_t i = 0; i < self->moves.count; i++) {
        const round_step *next = &self->moves.items[i];
        if (i >= from && i < to) {
            continue;
        }
        if (!bot_round_advance(game, next->ms)) {
            break;
        }
        bot_round_apply(game, *next);
    }
    if (bot_round_advance(game, self->end) && game->sought->kind == FAULT_ENDLESS_ROUND) {
        bot_round_give_up(game);
    }
    return game->found.title != NULL;
}

/* A driver keeps only the moves that were possible, and has none from after the fault. */
static void adopt_moves(trial *self, const bot_round *from) {
    self->moves.count = 0;
    FOR_EACH (each, from->round->steps) {
        if (!each->is_assumed) {
            LIST_ADD(self->moves, *each);
        }
    }
}

static void shorten(trial *self) {
    int tries = 0;
    for (size_t stretch = self->moves.count; stretch > 0; stretch /= 2) {
        for (size_t from = 0; from < self->moves.count && tries++ < MAX_TRIES && !interrupted();) {
            if (shows_without(self, from, from + stretch)) {
                adopt_moves(self, &self->game);
            } else {
                from += stretch;
            }
        }
    }
}

/* Leaving a move out may make an earlier one needless. */
static void shorten_fully(trial *self) {
    enum { MAX_PASSES = 3 };
    size_t before = SIZE_MAX;
    for (int pass = 0; pass < MAX_PASSES && self->moves.count < before; pass++) {
        before = self->moves.count;
        shorten(self);
    }
}

/* Its log starts with `header`, and then with the `random` line that it needs. */
static finding gather_evidence(const simulation *played, const fault_count *seen,
                               const char *header) {
    trial self = {.seed = simulation_script_seed(played, seen->example)};
    simulation_play(played, 0, seen->example);
    self.end = played->games[0].round->at.now;
    adopt_moves(&self, &played->games[0]);
    bot_round_open(&self.game, &played->rules, false);
    self.game.sought = &seen->fault;
    shorten_fully(&self);
    bot_round_close(&self.game);

    text_buffer log = {0};
    text_add(&log, header);
    if (!played->loaded->config.zero_draws) {
        text_printf(&log, "random %" PRIu64 "\n", self.seed);
    }
    bot_round_open(&self.game, &played->rules, true);
    self.game.sought = &seen->fault;
    self.game.round->keeps_log = true;
    shows_without(&self, 0, 0);
    driver_write_log(self.game.round, &log);
    finding gathered = self.game.found;
    gathered.events = text_take(&log);
    self.game.found = (finding){0};
    bot_round_close(&self.game);
    free(self.moves.items);
    return gathered;
}

void gather_findings(finding_list *findings, const simulation *played, const batch *results,
                     const char *setting, const char *cvar, const char *value) {
    SCOPED char *header = cvar ? format_text("set %s %s\n", cvar, value) : copy_text("");
    SCOPED char *where = value ? format_text(" at %s %s", setting, value) : copy_text("");
    FOR_EACH (seen, results->faults) {
        if (!FIND(known, *findings,
                  same_fault(&known->fault, &seen->fault) &&
                      strcmp(known->loaded->script_file, played->loaded->script_file) == 0)) {
            finding found = gather_evidence(played, seen, header);
            found.rounds = seen->rounds;
            found.example = seen->example;
            found.how_often = format_text("This happened in %d of %d rounds%s, first in round %d.",
                                          seen->rounds, results->rounds, where, seen->example);
            LIST_ADD(*findings, found);
        }
    }
}
