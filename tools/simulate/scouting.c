/* A script may give an entity a new class, or make it fit for a play, at any time. So a few rounds
 * are played just to look around, shortly after each line that might do so has first run. */
#include "tools/base/threads.h"
#include "tools/events/playable.h"
#include "tools/simulate/simulation.h"

enum {
    QUIET_ROUNDS = 18, /* so many without a new job end the search */
    MAX_ROUNDS = 300,
    SKIP_ONE_IN = 8, /* or a job that ends the round at once would hide all else */
    SETTLING_MS = 1000,
};

static const uint64_t scouting_seed = UINT64_MAX - 1;

typedef struct {
    job_list *jobs;
    bool *has_run;                 /* by statement, in any round */
    int32_t first_look, last_look; /* each is due then, or ETS_NEVER */
    bool has_breached[2];
} lookout;

static void look_if_due(lookout *self, const ets_vm *vm, int32_t ms) {
    if (self->first_look <= ms && self->first_look != ETS_NEVER) {
        jobs_add_late(self->jobs, vm);
        self->first_look = self->last_look > ms ? self->last_look : ETS_NEVER;
    }
}

static void on_line(void *user, const ets_vm *vm, const ets_notice *notice) {
    lookout *self = user;
    look_if_due(self, vm, notice->ms);
    if (notice->ms < SETTLED_MS - SETTLING_MS || self->has_run[notice->statement]) {
        return;
    }
    self->has_run[notice->statement] = true;
    ets_line_effects line =
        ets_effects_of_line(self->jobs->land->loaded->script, notice->statement);
    if (!line.is_cosmetic && !line.is_trigger && !line.starts_move && line.accum == ETS_NONE) {
        self->last_look = notice->ms + SETTLING_MS;
        self->first_look = self->first_look == ETS_NEVER ? self->last_look : self->first_look;
    }
}

static void play_round(bot_round *game, lookout *watch, int number) {
    /* A team that nobody stops gets furthest. */
    static const int sizes[][2] = {{0, 6}, {6, 0}, {4, 4}};
    line_up teams = practice_line_up(sizes[(size_t)number % COUNT_OF(sizes)]);
    dice luck = dice_for(scouting_seed, (uint64_t)number);
    /* The bots keep to the jobs that they began with, while the list grows. */
    job_list known = *watch->jobs;
    known.all = (job_array){0};
    SCOPED bool *skipped = allocate(watch->jobs->all.count + 1, sizeof *skipped);
    FOR_EACH (work, watch->jobs->all) {
        skipped[known.all.count] = dice_below(&luck, SKIP_ONE_IN) == 0;
        LIST_ADD(known.all, *work);
    }
    bot_round_start(game, dice_next(&luck));
    bots_play_round(game, &known, skipped, &teams, luck);
    look_if_due(watch, game->vm, ETS_NEVER);
    free(known.all.items);
    for (ets_team team = ETS_AXIS; team <= ETS_ALLIES; team++) {
        watch->has_breached[team] |= is_breached(&known, game->vm, team);
    }
}

void scout(simulation *self) {
    bot_round *game = &self->games[0];
    SCOPED bool *has_run = allocate((size_t)self->loaded->tree->statement_count + 1, sizeof(bool));
    lookout watch = {&self->jobs, has_run, ETS_NEVER};
    driver_watch(game->round, (round_observer){&watch, ETS_NOTICE_BIT(ETS_NOTICE_ACTION), on_line});
    for (int number = 0, quiet = 0; quiet < QUIET_ROUNDS && number < MAX_ROUNDS && !interrupted();
         number++) {
        size_t before = self->jobs.all.count;
        play_round(game, &watch, number);
        quiet = self->jobs.all.count > before ? 0 : quiet + 1;
    }
    driver_drop_last_observer(game->round);
    /* A vehicle that bots cannot get there must not lock every round. */
    for (ets_team team = ETS_AXIS; team <= ETS_ALLIES; team++) {
        self->jobs.breach[team] = watch.has_breached[team] ? self->jobs.breach[team] : ETS_NONE;
    }
}
